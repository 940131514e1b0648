"""The effect of each kind of stroke on the cells within its radius."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray, isin_sorted
from ..geostatistics.fault_barriers import FaultBarriers
from ..observations.observation_table import LINE
from .context import EditContext
from .edited_map import EditedMap, Effect
from .neighbourhood import (
    LineNeighbourhood,
    compute_taper,
    find_boundary_cells,
    find_line_neighbourhood,
    find_neighbourhood,
)
from .operations import NOT_IN_COLUMN, Assignment, Fading, Resampling, SoftOperation, Spreading, normalise_votes
from .shapes import NO_CLASS, Shape
from .stroke import WITHDRAWN_STATION

_PROFILE_WIDTH_CELLS = 1.5  # Along a contact. A profile this wide is a connected strip in any direction.
_OBLIQUE_SLOPES = (-2, 2)  # Of the paths from a cell to a contact, in distance along it per distance across it.
_INLIER_RADIUS_FRACTION = 0.5  # Of the default radius: the ground that a sample keeps when a contact moves past it.
_LINE_TAPER_EXPONENT = 3  # A painted line stands for a thin unit, so it spreads less than a point or a polygon.
_INFILL_SOURCE_COUNT = 24
_INFILL_WEIGHT_SCALE = 1000
_FAULT_SHIFT_FRACTION = 0.5  # Of the radius: a contact this near a drawn fault moves onto it.


@dataclass(frozen=True)
class EffectBuilder:
    """Builds the effect of `shape`, whose radius is above 0. No effect crosses one of `fault_traces`."""

    shape: Shape
    earlier_map: EditedMap  # Only a contact depends on its effects.
    fault_traces: Sequence[FloatArray]

    @property
    def _context(self) -> EditContext:
        return self.earlier_map.context

    @property
    def _profile_width_m(self) -> float:
        return _PROFILE_WIDTH_CELLS * max(self._context.grid.cell_size_m)

    def build_effect(self) -> Effect:
        match self.shape.stroke.kind:
            case "contact":
                return self._build_contact_effect()
            case "fault":
                return Effect(self.shape, (self._build_fault_resampling(),))
            case "bedding":
                return Effect(self.shape, (self._build_bedding_resampling(),))
            case kind if kind == WITHDRAWN_STATION:
                return Effect(self.shape, (self._build_infill_resampling(),))
            case _:
                return Effect(self.shape, (self._build_halo(),), self.shape.assignments)

    def _build_halo(self) -> SoftOperation:
        """Return the spreading around a painted shape, or the fading around an exclusion."""
        grid = self._context.grid
        (assignment,) = self.shape.assignments
        boundary_cells = find_boundary_cells(assignment.flat_indices, grid)
        flat_indices, distances_m, nearest_indices = find_neighbourhood(boundary_cells, self.shape.radius_m, grid)
        weights = compute_taper(distances_m / self.shape.radius_m)
        if self.shape.geometry.GetDimension() == LINE:
            weights **= _LINE_TAPER_EXPONENT
        weights *= ~self._is_across_fault(flat_indices, boundary_cells[nearest_indices])
        is_other_class = self._context.hard_data.target != assignment.class_index
        weights *= self._compute_shielding(flat_indices, distances_m, is_other_class != assignment.is_exclusion)
        operation_class = Fading if assignment.is_exclusion else Spreading
        return operation_class(flat_indices[weights > 0], assignment.class_index, weights[weights > 0])

    def _build_contact_effect(self) -> Effect:
        """Move the nearest contact onto the line: each side's class extends from its nearest occurrence to the line."""
        # A contact just at the radius is found too, so that it leaves no sliver.
        search_radius_m = self.shape.capture_radius_m + self._profile_width_m
        neighbourhood = find_line_neighbourhood(self.shape.lines, search_radius_m, self._context.grid)
        left_index, right_index = self.shape.class_indices
        operations = []
        for is_left, class_index, opposite_index in ((True, left_index, right_index), (False, right_index, left_index)):
            side = self._select_reached_cells(neighbourhood.select_cells(neighbourhood.is_left == is_left))
            if class_index != NO_CLASS and len(side.flat_indices):
                operations.append(self._build_contact_side(side, class_index, opposite_index))
        spreadings = tuple(spreading for spreading, _ in operations)
        return Effect(self.shape, spreadings, (*(fill for _, fill in operations), *self.shape.assignments))

    def _select_reached_cells(self, side: LineNeighbourhood) -> LineNeighbourhood:
        """Drop the cells that a fault separates from the line. One that only crosses the line hides no cell from it."""
        cell_size_m = max(self._context.grid.cell_size_m)
        # The test starts a cell away from the line, so that a contact can follow a fault.
        starts = side.nearest_points + side.normals * cell_size_m
        is_hidden = self._is_across_fault(side.flat_indices, starts)
        if is_hidden.any():
            order = np.argsort(side.chainages_cells)
            for slope in _OBLIQUE_SLOPES:
                chainages_cells = (side.chainages_cells + slope * side.distances_m / cell_size_m)[is_hidden]
                indices = order[np.searchsorted(side.chainages_cells[order], chainages_cells).clip(max=len(order) - 1)]
                is_hidden[is_hidden] = self._is_across_fault(side.flat_indices[is_hidden], starts[indices])
        return side.select_cells(~is_hidden)

    def _build_contact_side(
        self, side: LineNeighbourhood, class_index: int, opposite_index: int
    ) -> tuple[Spreading, Assignment]:
        context = self._context
        flat_indices = side.flat_indices
        unedited_map = self.earlier_map.unedited_map
        unedited_votes = unedited_map.sample("probabilities", flat_indices)
        _, codes = self.earlier_map.apply(
            flat_indices, unedited_votes, unedited_map.sample("prediction", flat_indices)[0]
        )
        class_indices = codes.astype(np.int64) - 1

        # Along each profile across the line, the class first occurs from `starts_m` to `stops_m`.
        profile_indices = (side.chainages_cells / _PROFILE_WIDTH_CELLS).astype(np.int64)
        is_own_class = class_indices == class_index
        is_opposite_class = (class_indices == opposite_index) & (opposite_index != NO_CLASS)
        starts_m = _compute_group_minima(side.distances_m, profile_indices, is_own_class)
        stops_m = _compute_group_minima(
            side.distances_m, profile_indices, ~is_own_class & (side.distances_m > starts_m)
        )
        is_at_contact = is_opposite_class & (np.abs(starts_m - side.distances_m) <= self._profile_width_m)
        starts_m, max_distances_m = self._limit_profiles(side, profile_indices, starts_m, is_at_contact)
        stops_m = np.minimum(stops_m, max_distances_m)

        # A unit outside the column, such as a sill or cover, is not displaced by the contact of two others.
        is_in_gap = side.distances_m < starts_m
        # A ragged contact can cross one profile more than once.
        is_in_gap |= is_at_contact & (starts_m > 0) & (side.distances_m < max_distances_m)
        is_displaced = is_opposite_class | (context.column_positions[class_indices] != NOT_IN_COLUMN)
        is_filled = is_in_gap & (is_displaced | (opposite_index == NO_CLASS))
        is_filled[is_filled] = ~context.compute_forbidden_mask(flat_indices[is_filled])[class_index]
        is_filled[is_filled] = ~self._find_inliers(flat_indices[is_filled], side.distances_m[is_filled])

        is_spread = ~is_in_gap & (side.distances_m < stops_m)
        weights = np.zeros(len(flat_indices))
        weights[is_spread] = compute_taper((side.distances_m - starts_m)[is_spread] / (stops_m - starts_m)[is_spread])
        weights *= self._compute_shielding(flat_indices, side.distances_m, context.hard_data.target != class_index)
        spreading = Spreading(flat_indices[weights > 0], class_index, weights[weights > 0], context.column_positions)
        return spreading, Assignment(flat_indices[is_filled], class_index)

    def _limit_profiles(
        self, side: LineNeighbourhood, profile_indices: IntArray, starts_m: FloatArray, is_at_contact: BoolArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return, for each cell's profile, the distances at which the gap to fill ends and at which all change ends.

        A class that first occurs at `starts_m` beyond the radius is extended only in a profile with a cell
        marked by `is_at_contact`, where the opposite class adjoins it.
        """
        radius_m = self.shape.radius_m
        capture_radius_m = self.shape.capture_radius_m
        has_contact = np.isin(profile_indices, profile_indices[is_at_contact])
        max_gaps_m = np.where(has_contact, capture_radius_m, radius_m)
        gaps_m = np.where(starts_m < max_gaps_m + self._profile_width_m, np.minimum(starts_m, max_gaps_m), 0)

        # A profile that a bend of the line or a fault cuts short follows its neighbours.
        is_far = side.distances_m >= capture_radius_m
        is_complete = np.isfinite(starts_m) | np.isin(profile_indices, profile_indices[is_far])
        if is_complete.any():
            complete_profiles, indices = np.unique(profile_indices[is_complete], return_index=True)
            gaps_m = np.interp(profile_indices, complete_profiles, gaps_m[is_complete][indices])
        return gaps_m, np.where(gaps_m > radius_m, np.minimum(gaps_m + radius_m, capture_radius_m), radius_m)

    def _find_inliers(self, flat_indices: IntArray, distances_m: FloatArray) -> BoolArray:
        """Return which of `flat_indices` are near a hard datum among them, and nearer to it than `distances_m`."""
        context = self._context
        coordinates_m = context.grid.unravel_indices(flat_indices) * np.array(context.grid.cell_size_m)
        is_sampled = isin_sorted(flat_indices, self.earlier_map.protected_flat_indices)
        max_distance_m = _INLIER_RADIUS_FRACTION * context.default_radius_m
        tree = KDTree(coordinates_m[is_sampled])
        return tree.query(coordinates_m, distance_upper_bound=max_distance_m)[0] < distances_m

    def _build_fault_resampling(self) -> Resampling:
        """Stretch the map on each side up to the fault. The stretch tapers off toward the tips."""
        radius_m = self.shape.radius_m
        neighbourhood = find_line_neighbourhood(self.shape.lines, radius_m, self._context.grid)
        tip_factors = 1 - compute_taper(neighbourhood.end_distances_m / radius_m)
        shifts_m = _FAULT_SHIFT_FRACTION * (radius_m - neighbourhood.distances_m) * tip_factors
        return self._build_resampling(neighbourhood.flat_indices, neighbourhood.normals * shifts_m[:, np.newaxis])

    def _build_bedding_resampling(self) -> Resampling:
        """Stretch the map along the strike, in proportion to the sine of the dip: relief governs gentle beds."""
        grid = self._context.grid
        centre = grid.unravel_indices(self.shape.flat_indices)
        flat_indices, distances_m, _ = find_neighbourhood(centre, self.shape.radius_m, grid)
        azimuth = np.radians(self.shape.dip_direction)
        strike = np.array([np.sin(azimuth), np.cos(azimuth)])  # South and east.
        along_strike_m = ((grid.unravel_indices(flat_indices) - centre) * grid.cell_size_m * strike).sum(axis=1)
        dip = 90 if self.shape.stroke.dip is None else self.shape.stroke.dip
        shifts_m = -along_strike_m * compute_taper(distances_m / self.shape.radius_m) * np.sin(np.radians(dip))
        return self._build_resampling(flat_indices, np.outer(shifts_m, strike / grid.cell_size_m))

    def _build_infill_resampling(self) -> Resampling:
        """Fill the disc around a withdrawn station from its circumference, by inverse squared distance."""
        grid = self._context.grid
        unedited_map = self.earlier_map.unedited_map
        centre = grid.unravel_indices(self.shape.flat_indices[:1])
        angles = np.linspace(0, 2 * np.pi, _INFILL_SOURCE_COUNT, endpoint=False)
        offsets = self.shape.radius_m * np.column_stack([np.sin(angles), np.cos(angles)]) / grid.cell_size_m
        source_cells = np.rint(centre + offsets).astype(np.int64).clip(0, np.array(grid.shape) - 1)
        source_indices = np.setdiff1d(grid.ravel_cells(source_cells), self.shape.flat_indices)
        is_usable = unedited_map.sample("prediction", source_indices)[0] > 0
        source_indices = source_indices[is_usable & ~self._is_across_fault(source_indices, centre)]

        flat_indices = find_neighbourhood(centre, self.shape.radius_m, grid).flat_indices
        flat_indices = flat_indices[~self._is_across_fault(flat_indices, centre) & (len(source_indices) > 0)]
        coordinates_m = (grid.unravel_indices(indices) * grid.cell_size_m for indices in (source_indices, flat_indices))
        weights = 1 / (cdist(*coordinates_m, "sqeuclidean") + min(grid.cell_size_m) ** 2)
        weights = np.ceil(_INFILL_WEIGHT_SCALE * weights / weights.sum(axis=0)).astype(np.int64)
        votes = unedited_map.sample("probabilities", source_indices).astype(np.int64) @ weights
        return Resampling(flat_indices, normalise_votes(votes))

    def _build_resampling(self, flat_indices: IntArray, shifts: FloatArray) -> Resampling:
        """Return the operation that gives each cell the unedited votes at `shifts` (cell_count, 2) cells from it."""
        grid = self._context.grid
        unedited_map = self.earlier_map.unedited_map
        source_cells = (grid.unravel_indices(flat_indices) + np.rint(shifts)).astype(np.int64)
        source_cells = source_cells.clip(0, np.array(grid.shape) - 1)
        source_indices = grid.ravel_cells(source_cells)
        is_moved = (source_indices != flat_indices) & ~self._is_across_fault(flat_indices, source_cells)
        is_moved[is_moved] = unedited_map.sample("prediction", source_indices[is_moved])[0] > 0
        return Resampling(flat_indices[is_moved], unedited_map.sample("probabilities", source_indices[is_moved]))

    def _is_across_fault(self, flat_indices: IntArray, points: AnyArray) -> BoolArray:
        """Return whether a fault separates each cell from its row of `points` (cell_count or 1, 2)."""
        if not self.fault_traces:
            return np.zeros(len(flat_indices), bool)
        cells = self._context.grid.unravel_indices(flat_indices)
        return FaultBarriers(self.fault_traces).find_separated_points(
            cells, np.broadcast_to(points, (1, *cells.shape))
        )[0]

    def _compute_shielding(self, flat_indices: IntArray, distances_m: FloatArray, is_opposed: BoolArray) -> FloatArray:
        """Return factors that fall from 1, halfway to each hard datum marked by `is_opposed`, to 0 at that datum."""
        context = self._context
        coordinates_m = context.grid.unravel_indices(flat_indices) * np.array(context.grid.cell_size_m)
        tree = KDTree(context.hard_data.coordinates_m[is_opposed], balanced_tree=False)
        sample_distances_m, _ = tree.query(coordinates_m, distance_upper_bound=self.shape.radius_m)
        return np.minimum(sample_distances_m / np.maximum(distances_m, min(context.grid.cell_size_m)), 1) ** 2


def _compute_group_minima(values: FloatArray, group_indices: IntArray, is_selected: BoolArray) -> FloatArray:
    """Return, for each of `values`, the least selected value in its group, or infinity if there is none."""
    minima = np.full(group_indices.max() + 1, np.inf)
    np.minimum.at(minima, group_indices[is_selected], values[is_selected])
    return minima[group_indices]
