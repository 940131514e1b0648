"""Translation of stations, drill intervals, bedding, faults and a prior map into observations of potential fields.

Points are metres south and east of the first cell's centre, and the elevation in metres, which is 0 without a DEM.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

from ...core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ...core.evidence import Fault
from ...core.polylines import densify_polyline
from ...core.samples import TrainingSet
from ...core.stratigraphy import NOT_MODELLED, StratigraphicColumn
from ...geostatistics.fault_surfaces import FaultSurfaces
from ...geostatistics.potential_field import FieldObservations
from ..hyperparameters import MethodConstants

type PriorMapReader = Callable[[FloatArray], IntArray]  # From predictor bands to class indices, negative if blank.

_MIN_PRIOR_MAP_POINT_COUNT = 200
_MIN_PRIOR_MAP_VOTE_COUNT = 4  # Stations in one class of the prior map, from which they can widen its interval.
_MAX_TRACE_VERTEX_COUNT = 2000  # That are added to a dipping fault, so that it follows the relief.
_MIN_FAULT_DIP = 2.0  # Degrees.
_COMPASS_STEP = 45.0  # Degrees. A multiple of it may be a compass point, and not a measured azimuth.


class ColumnEvidence:
    """The evidence of `samples` for the `column`."""

    def __init__(
        self,
        column: StratigraphicColumn,
        samples: TrainingSet,
        read_prior_map: PriorMapReader | None,
        sample_spacing_m: float,
        constants: MethodConstants,
    ) -> None:
        self.column = column
        self.samples = samples
        self.sample_spacing_m = sample_spacing_m
        self.constants = constants
        self._grid = samples.predictor_grid
        self._evidence = samples.evidence
        self._read_prior_map = read_prior_map
        self._scales = np.array([*self._grid.cell_size_m, 1])
        self.station_points = self._to_points(samples.cells, self._evidence.get_elevations_m(samples.features.T))
        self._prior_map_points, self._prior_map_classes = self._sample_prior_map()

    @property
    def observed_unit_mask(self) -> BoolArray:
        drill_intervals = self._evidence.drill_intervals
        drilled_units = np.zeros(0, dtype=int) if drill_intervals is None else drill_intervals.class_indices
        observed_units = np.concatenate([self.samples.target, self._prior_map_classes, drilled_units])
        return np.isin(np.arange(len(self.column.unit_names)), observed_units)

    @cached_property
    def faults(self) -> FaultSurfaces:
        faults = self._evidence.faults
        shears = np.array([compute_fault_shear(fault, self._grid.cell_size_m) for fault in faults]).reshape(-1, 2)
        traces = [
            self._drape_trace(fault.vertices, bool(shear.any())) for fault, shear in zip(faults, shears, strict=True)
        ]
        lengths_m = np.array([np.linalg.norm(np.diff(trace[:, :2], axis=0), axis=1).sum() for trace in traces])
        relative_lengths = np.minimum(lengths_m / (self.constants.full_throw_fault_length * self.sample_spacing_m), 1)
        return FaultSurfaces.from_traces(traces, shears, np.sqrt(relative_lengths))

    def build_observations(self, unit_layers: IntArray, is_in_series: BoolArray, is_tabular: bool) -> FieldObservations:
        """Return the observations of one series. The first are its stations, in the order of `samples`.

        `unit_layers` `(unit_count,)` is the layer of each unit, or `NOT_MODELLED` if it does not constrain the field.
        `is_in_series` is False for the units of other series, even if their layer is the one below the unconformity.
        """
        station_layers = unit_layers[self.samples.target]
        stations = FieldObservations.from_values(self.station_points, station_layers + np.array([[0], [1]]))
        observations = stations.select_rows(station_layers != NOT_MODELLED)
        for further_observations in (
            self._observe_prior_map(unit_layers),
            self._observe_drill_intervals(unit_layers, is_tabular),
            self._observe_bedding(is_in_series, is_tabular),
        ):
            if further_observations is not None:
                observations = observations.concatenate(further_observations)
        return observations

    def get_measured_poles(self, is_in_series: BoolArray) -> FloatArray:
        """Return the poles `(measurement_count, 3)` of the dips that are measured in a series, all pointing up."""
        bedding = self._evidence.bedding
        if bedding is None:
            return np.zeros((0, 3))
        poles = bedding.poles[self._select_bedding(self._drape(bedding.positions), is_in_series) & bedding.has_dip]
        return np.where(poles[:, 2:] < 0, -poles, poles)

    def compute_hole_steepness(self, is_in_series: BoolArray) -> float:
        """Return the vertical extent of a series' drill intervals divided by their length, or NaN if it has none."""
        intervals = self._evidence.drill_intervals
        if intervals is None or not is_in_series[intervals.class_indices].any():
            return np.nan
        steps_m = (intervals.tops - intervals.bases)[is_in_series[intervals.class_indices]] * self._scales
        length_m = np.linalg.norm(steps_m, axis=1).sum()
        return float(np.abs(steps_m[:, 2]).sum() / length_m) if length_m else 1.0

    def interpolate_elevations_m(self, positions: FloatArray | IntArray) -> FloatArray:
        """Return the ground's elevations at the fractional cells `positions`, which may lie outside the grid."""
        stride = self._grid.overview_stride
        nodes = (positions.T - stride // 2) / stride
        return ndimage.map_coordinates(self._overview_elevations_m, nodes, order=1, mode="nearest")

    def _to_points(self, positions: FloatArray | IntArray, elevations_m: FloatArray) -> FloatArray:
        return np.column_stack([positions, elevations_m]) * self._scales

    @cached_property
    def _overview_elevations_m(self) -> FloatArray:
        """The elevations on the overview, on which a NoData cell has that of the nearest valid cell."""
        elevations_m = self._evidence.get_elevations_m(self._grid.overview)
        nearest = ndimage.distance_transform_edt(np.isnan(elevations_m), return_distances=False, return_indices=True)
        return np.nan_to_num(elevations_m[tuple(nearest)])

    def _drape(self, positions: FloatArray) -> FloatArray:
        return self._to_points(positions, self.interpolate_elevations_m(positions))

    def _drape_trace(self, vertices: FloatArray, should_densify: bool) -> FloatArray:
        if should_densify:
            vertices = densify_polyline(vertices, self._grid.overview_stride, _MAX_TRACE_VERTEX_COUNT)
        return self._drape(vertices)

    def _sample_prior_map(self) -> tuple[FloatArray, IntArray]:
        """Return a regular sample of the prior map, about as dense as the stations: its points and its classes."""
        if self._read_prior_map is None:
            return np.zeros((0, 3)), np.zeros(0, dtype=int)
        cells = self._grid.sample_valid_cells()
        step = max(1, round((len(cells) / max(len(self.samples), _MIN_PRIOR_MAP_POINT_COUNT)) ** 0.5))
        cells = cells[(cells // self._grid.overview_stride % step == step // 2).all(axis=1)]
        bands = self._grid.get_overview_features(cells).T
        classes = self._read_prior_map(bands)
        return self._to_points(cells, self._evidence.get_elevations_m(bands))[classes >= 0], classes[classes >= 0]

    def _observe_prior_map(self, unit_layers: IntArray) -> FieldObservations | None:
        """A class of the map spans its own layer and the interquartile range of its stations, as it may lump units."""
        if self._read_prior_map is None:
            return None
        station_layers = unit_layers[self.samples.target]
        mapped_classes = self._read_prior_map(self.samples.features.T)
        layer_ranges = np.array([unit_layers, unit_layers])
        for class_index in np.unique(self._prior_map_classes):
            layers = station_layers[(mapped_classes == class_index) & (station_layers != NOT_MODELLED)]
            if len(layers) >= _MIN_PRIOR_MAP_VOTE_COUNT:
                extremes = [*np.quantile(layers, (0.25, 0.75), method="nearest"), unit_layers[class_index]]
                layer_ranges[:, class_index] = min(extremes), max(extremes)
        bound_indices = layer_ranges[:, self._prior_map_classes] + [[0], [1]]
        observations = FieldObservations.from_values(self._prior_map_points, bound_indices, is_from_prior_map=True)
        return observations.select_rows(unit_layers[self._prior_map_classes] != NOT_MODELLED)

    def _observe_drill_intervals(self, unit_layers: IntArray, is_tabular: bool) -> FieldObservations | None:
        """Two intervals meet on their contact, or in the layers that they omit. Any other end is like a station.

        In a tabular field the omitted layers pinch out, so all their contacts pass through the junction.
        """
        intervals = self._evidence.drill_intervals
        if intervals is None:
            return None
        # Each interval has two rows: its top, then its base.
        points = np.stack([intervals.tops, intervals.bases], axis=1).reshape(-1, 3) * self._scales
        hole_indices = intervals.hole_indices.repeat(2)
        layers = unit_layers[intervals.class_indices].repeat(2)
        bound_indices = layers + np.array([[0], [1]])
        is_used = layers != NOT_MODELLED

        bases = np.arange(1, len(points) - 1, 2)
        is_junction = (points[bases] == points[bases + 1]).all(axis=1) & is_used[bases] & is_used[bases + 1]
        bases = bases[is_junction & (hole_indices[bases] == hole_indices[bases + 1])]
        bound_indices[:, bases] = np.sort([layers[bases], layers[bases + 1]], axis=0) + np.array([[1], [0]])
        is_used[bases] = layers[bases] != layers[bases + 1]
        is_used[bases + 1] = False
        observations = FieldObservations.from_values(points, bound_indices, hole_indices)
        if not is_tabular:
            return observations.select_rows(is_used)

        bases = bases[layers[bases] > layers[bases + 1]]
        counts = is_used.astype(int)
        counts[bases] = layers[bases] - layers[bases + 1]
        observations = observations.select_rows(np.arange(len(points)).repeat(counts))
        upper_indices = -concatenate_ranges(-bound_indices[1], counts)
        is_contact = np.isin(np.arange(len(points)), bases).repeat(counts)
        lower_indices = np.where(is_contact, upper_indices, observations.lower_indices)
        return replace(observations, lower_indices=lower_indices, upper_indices=upper_indices)

    def _observe_bedding(self, is_in_series: BoolArray, is_tabular: bool) -> FieldObservations | None:
        """The derivative is 0 along the strike, 0 down a measured dip, and 1 along a pole whose way up is known."""
        bedding = self._evidence.bedding
        if bedding is None:
            return None
        points = self._drape(bedding.positions)
        is_selected = self._select_bedding(points, is_in_series)
        if not is_selected.any():
            return None
        is_pole_observed = bedding.is_way_up_known & (not is_tabular)  # Whose vertical gradient sets the scale.
        # (measurement_count, 3) whether the derivative along the strike, the dip and the pole is observed.
        is_observed = np.column_stack([np.ones(len(points), dtype=bool), bedding.has_dip, is_pole_observed])
        block_size_m = self.constants.bedding_block_size * self.sample_spacing_m
        block_size_m *= min(1, len(self.samples) / len(points)) ** 0.5
        points, poles, is_observed = _average_in_blocks(
            points[is_selected], bedding.poles[is_selected], is_observed[is_selected], block_size_m
        )

        # Poles that disagree have a short mean, as the gradient has in tight folds.
        lengths = np.linalg.norm(poles, axis=1)
        azimuths = np.arctan2(poles[:, 1], poles[:, 0])
        dips = np.arctan2(np.hypot(poles[:, 0], poles[:, 1]), poles[:, 2])
        strikes = np.column_stack([-np.sin(azimuths), np.cos(azimuths), np.zeros(len(poles))])
        normals = np.column_stack([np.sin(dips) * np.cos(azimuths), np.sin(dips) * np.sin(azimuths), np.cos(dips)])
        directions = np.stack([strikes, np.cross(normals, strikes), normals], axis=1)
        return FieldObservations.from_derivatives(
            points.repeat(is_observed.sum(axis=1), axis=0),
            directions[is_observed],
            np.outer(lengths, [0, 0, 1])[is_observed],
        )

    def _select_bedding(self, points: FloatArray, is_in_series: BoolArray) -> BoolArray:
        """Return whether each of `points` is clearly nearer to an outcrop of the series than to one of any other."""
        positions = np.vstack([self.station_points, self._prior_map_points])[:, :2]
        units = np.concatenate([self.samples.target, self._prior_map_classes])
        is_in_other_series = np.isfinite(self.column.ranks) & ~is_in_series
        own_distances, other_distances = (
            cKDTree(positions[mask[units]]).query(points[:, :2])[0] for mask in (is_in_series, is_in_other_series)
        )
        return own_distances <= self.constants.max_bedding_distance_ratio * other_distances


def compute_fault_shear(fault: Fault, cell_size_m: tuple[float, float]) -> FloatArray:
    """Return the displacement of `fault` south and east per metre of descent, or 0 unless its dip is known."""
    if np.isnan(fault.dip + fault.dip_direction) or fault.dip == 90:
        return np.zeros(2)
    azimuth = fault.dip_direction
    if azimuth % _COMPASS_STEP == 0:
        south, east = (fault.vertices[-1] - fault.vertices[0]) * cell_size_m
        strike = np.degrees(np.arctan2(east, -south))
        azimuth += np.clip((strike - azimuth) % 180 - 90, -_COMPASS_STEP, _COMPASS_STEP)
    direction = np.array([-np.cos(np.radians(azimuth)), np.sin(np.radians(azimuth))])
    return direction / np.tan(np.radians(max(fault.dip, _MIN_FAULT_DIP)))


def _average_in_blocks(
    points: FloatArray, poles: FloatArray, is_observed: BoolArray, block_size_m: float
) -> tuple[FloatArray, FloatArray, BoolArray]:
    """Average the measurements that share a square block and a row of `is_observed`, whose errors are correlated."""
    keys = np.column_stack([points[:, :2] // block_size_m, is_observed])
    _, first_indices, labels, counts = np.unique(
        keys, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    labels = labels.ravel()
    is_reversed = ~is_observed[:, 2] & (np.einsum("ij,ij->i", poles, poles[first_indices[labels]]) < 0)
    columns = np.hstack([points, np.where(is_reversed[:, np.newaxis], -poles, poles)]).T
    means = np.column_stack([np.bincount(labels, column) / counts for column in columns])
    return means[:, :3], means[:, 3:], is_observed[first_indices]
