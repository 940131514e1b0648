"""Areas and totals inside polygons, in each realisation. A cell counts by the fraction that a polygon covers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import AnyArray, FloatArray
from ...core.windows import Window, get_relative_slices, intersect_windows, iterate_tiles
from ...io.raster.block_cache import TILE_SIZE
from ...io.vector.coverage import GridPolygon
from ...runs.realisations import RealisationStack, compute_exceedance_mask
from ...runtime.feedback import Feedback
from ...runtime.memory import require_memory

PERCENTILES = {"p10": 10, "p50": 50, "p90": 90}  # By field name.


@dataclass(frozen=True)
class ZonalSums:
    mapped_cell_counts: FloatArray  # (polygon_count,) The part of each polygon that is on the grid and not NoData.
    mapped_areas_m2: FloatArray  # (polygon_count,)
    areas_m2: FloatArray  # (polygon_count, class_count or cutoff_count, realisation_count)
    totals: FloatArray  # (polygon_count, realisation_count) The integral of the value over m², or 0 for classes.

    @property
    def means(self) -> FloatArray:
        """(polygon_count, realisation_count) The area-weighted mean value, or NaN where nothing is mapped."""
        with np.errstate(invalid="ignore"):
            return self.totals / self.mapped_areas_m2[:, np.newaxis]


def compute_zonal_sums(
    stack: RealisationStack, polygons: Sequence[GridPolygon], cutoffs: Sequence[float], feedback: Feedback
) -> ZonalSums:
    """Sum the realisations over each of `polygons`, which may overlap. Only the tiles that they touch are read."""
    polygon_count = len(polygons)
    area_count = len(stack.class_names or cutoffs)
    require_memory(polygon_count * (area_count + 1) * stack.realisation_count * np.dtype(float).itemsize)
    sums = ZonalSums(
        mapped_cell_counts=np.zeros(polygon_count),
        mapped_areas_m2=np.zeros(polygon_count),
        areas_m2=np.zeros((polygon_count, area_count, stack.realisation_count)),
        totals=np.zeros((polygon_count, stack.realisation_count)),
    )

    windows = [polygon.window for polygon in polygons]
    origins, shapes = np.hsplit(np.array(windows, dtype=float).reshape(-1, 4), 2)
    tiles = list(iterate_tiles(stack.grid.shape, TILE_SIZE))
    for tile_index, tile in enumerate(tiles):
        feedback.report_progress(tile_index / len(tiles))
        is_near = ((origins < np.add(tile.origin, tile.shape)) & (origins + shapes > tile.origin)).all(axis=1)
        overlaps = {
            polygon_index: overlap
            for polygon_index in np.flatnonzero(is_near).tolist()
            if (overlap := intersect_windows(windows[polygon_index], tile))
        }
        if overlaps:
            _add_tile(sums, stack, tile, polygons, overlaps, cutoffs, feedback)
    return sums


def _add_tile(
    sums: ZonalSums,
    stack: RealisationStack,
    tile: Window,
    polygons: Sequence[GridPolygon],
    overlaps: dict[int, Window],
    cutoffs: Sequence[float],
    feedback: Feedback,
) -> None:
    """Add the cells of `tile` to `sums`. `overlaps` holds, by polygon index, the part of `tile` around that polygon."""
    for realisations, tile_values in stack.iter_batches(tile):
        for polygon_index, window in overlaps.items():
            feedback.check_cancelled()
            window_values = tile_values[get_relative_slices(window, tile)]
            fractions = polygons[polygon_index].compute_fractions(window) * stack.compute_valid_mask(window_values[0])
            is_covered = fractions > 0
            row_slice, _ = window.slices
            cell_areas_m2 = (fractions * stack.grid.cell_areas_m2[row_slice, np.newaxis])[is_covered]
            values = window_values[:, is_covered]

            if realisations.start == 0:
                sums.mapped_cell_counts[polygon_index] += fractions.sum()
                sums.mapped_areas_m2[polygon_index] += cell_areas_m2.sum()
            areas_m2 = sums.areas_m2[polygon_index, :, realisations]
            if stack.class_names:
                areas_m2 += _sum_class_areas(values, cell_areas_m2, len(stack.class_names))
            else:
                sums.totals[polygon_index, realisations] += values @ cell_areas_m2
                for cutoff_index, cutoff in enumerate(cutoffs):
                    areas_m2[cutoff_index] += compute_exceedance_mask(values, cutoff) @ cell_areas_m2


def _sum_class_areas(codes: AnyArray, cell_areas_m2: FloatArray, class_count: int) -> FloatArray:
    """Sum `cell_areas_m2` (cell_count,) by `codes` (batch_size, cell_count), giving (class_count, batch_size)."""
    areas_by_code = [np.bincount(row, weights=cell_areas_m2, minlength=class_count + 1) for row in codes]
    return np.transpose(areas_by_code)[1:]


def compute_percentiles(outcomes: FloatArray) -> dict[str, FloatArray]:
    """Return each of `PERCENTILES` (...) of `outcomes` (..., realisation_count), by field name."""
    return dict(zip(PERCENTILES, np.percentile(outcomes, list(PERCENTILES.values()), axis=-1), strict=True))
