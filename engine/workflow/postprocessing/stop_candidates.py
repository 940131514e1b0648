"""Random subsamples of a map's cells: those that the next stops should inform, and those where a stop can be."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.windows import select_cells_in_strip
from ...io.grid import Grid
from ...io.vector.geometry import buffer_geometries, get_layer_polygons
from ...io.vector.longitudes import wrap_layer_longitudes
from ...io.vector.rasterise import PolygonMask
from ...io.vector.read import VectorLayer, read_layer
from ...observations.observation_table import LINE, POLYGON
from ...runs.maps import split_into_strips
from ...runtime.feedback import Feedback
from ...sampling.search_region import SearchRegion
from ...settings.postprocessing import NextStopsSettings
from ...settings.sources import VectorSource
from .sampling_objectives import SamplingObjective

MAX_SUBSAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class StopConstraints:
    """The optional limits on the location of a stop."""

    access: VectorLayer | None
    roads: VectorLayer | None
    access_masks: list[PolygonMask]  # A stop must be inside each: the polygons of `access`, the buffers of `roads`.
    area_of_interest: PolygonMask | None  # Also limits the cells to inform.
    search_region: SearchRegion | None  # None unless the stops are on a route.

    @classmethod
    def from_settings(
        cls, settings: NextStopsSettings, grid: Grid, search_region: SearchRegion | None, feedback: Feedback
    ) -> Self:
        access = _read_optional_layer(settings.access, POLYGON, grid, feedback)
        roads = _read_optional_layer(settings.roads, LINE, grid, feedback)
        area = _read_optional_layer(settings.area, POLYGON, grid, feedback)
        access_masks = []
        if access is not None:
            access_masks.append(_create_polygon_mask(access))
        if roads is not None:
            buffers = buffer_geometries(roads, settings.road_distance, grid, feedback)
            access_masks.append(PolygonMask(roads.table.name, buffers))
        area_of_interest = None if area is None else _create_polygon_mask(area)
        return cls(access, roads, access_masks, area_of_interest, search_region)


class CellSubsamples(NamedTuple):
    """Two arrays (cell_count, 2), each in random order and of at most `MAX_SUBSAMPLE_CELLS`."""

    cells_of_interest: IntArray
    candidate_cells: IntArray


def subsample_cells(
    objective: SamplingObjective, constraints: StopConstraints, sampled_cells: IntArray, feedback: Feedback
) -> CellSubsamples:
    """Subsample the valid cells in the area of interest, and those of them that are accessible and not yet sampled."""
    grid = objective.source_map.grid
    row_count, column_count = grid.shape
    generator = np.random.default_rng(0)
    interest_reservoir = _Reservoir()
    candidate_reservoir = _Reservoir()
    for window in split_into_strips(grid):
        feedback.report_progress(window.row / row_count)
        subgrid = grid.get_subgrid(window)
        is_of_interest = objective.read_valid_mask(window)
        if constraints.area_of_interest is not None:
            is_of_interest &= constraints.area_of_interest.rasterise(subgrid, feedback) > 0

        is_candidate = is_of_interest.copy()
        for access_mask in constraints.access_masks:
            is_candidate &= access_mask.rasterise(subgrid, feedback) > 0
        if constraints.search_region is not None:
            is_candidate &= constraints.search_region.compute_mask(subgrid)
        sampled_rows, sampled_columns = select_cells_in_strip(sampled_cells, window).T
        is_candidate[sampled_rows, sampled_columns] = False

        keys = generator.random(is_of_interest.size)
        first_flat_index = window.row * column_count
        interest_reservoir.add_cells(is_of_interest.ravel(), keys, first_flat_index)
        candidate_reservoir.add_cells(is_candidate.ravel(), keys, first_flat_index)
    return CellSubsamples(
        cells_of_interest=grid.unravel_indices(interest_reservoir.flat_indices),
        candidate_cells=grid.unravel_indices(candidate_reservoir.flat_indices),
    )


class _Reservoir:
    """Reservoir sampling: retains the `MAX_SUBSAMPLE_CELLS` cells with the lowest random keys, sorted by key."""

    def __init__(self) -> None:
        self.flat_indices: IntArray = np.empty(0, dtype=int)
        self._keys: FloatArray = np.empty(0)

    def add_cells(self, mask: BoolArray, keys: FloatArray, first_flat_index: int) -> None:
        """Offer the cells in `mask` with their `keys` in [0, 1). Both arrays start at the cell `first_flat_index`."""
        max_key = self._keys[-1] if len(self._keys) == MAX_SUBSAMPLE_CELLS else 1
        new_indices = np.flatnonzero(mask & (keys < max_key))
        merged_flat_indices = np.concatenate([self.flat_indices, first_flat_index + new_indices])
        merged_keys = np.concatenate([self._keys, keys[new_indices]])
        order = np.argsort(merged_keys)[:MAX_SUBSAMPLE_CELLS]
        self.flat_indices = merged_flat_indices[order]
        self._keys = merged_keys[order]


def _read_optional_layer(
    source: VectorSource | None, geometry_type: int, grid: Grid, feedback: Feedback
) -> VectorLayer | None:
    if source is None:
        return None
    return wrap_layer_longitudes(read_layer(source, grid.crs, feedback, dimension=geometry_type), grid)


def _create_polygon_mask(layer: VectorLayer) -> PolygonMask:
    return PolygonMask(layer.table.name, get_layer_polygons(layer).values())
