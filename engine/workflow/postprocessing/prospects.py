"""The layer `targets` of a prospectivity run: ranked polygons of high percentile that hold no known occurrence."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from ...core.arrays import AnyArray, IntArray
from ...core.samples import SampleTable
from ...core.windows import Window, select_cells_in_strip
from ...file_results import Polygons
from ...io.grid import Grid
from ...io.raster.read import read_raster_window
from ...io.vector.geometry import create_grid_polygon
from ...io.vector.symbology import build_prospects_style
from ...io.vector.write import write_layer
from ...observations.occurrences import BARREN_CLASS, OCCURRENCE_CLASS
from ...report.run_summary import format_prospectivity_skill
from ...runs.directory import RunDirectory
from ...runs.files import PROSPECTIVITY_RASTER_NAMES
from ...runs.fingerprints import verify_run_rasters
from ...runs.maps import split_into_strips
from ...runs.metadata import ProspectivityMetadata
from ...runs.samples import read_sample_table
from ...runs.transaction import open_layer_transaction
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.units import format_area
from ...settings.postprocessing import PolygonsSettings
from ...vectorisation.components import ConnectedComponents
from .outlines import iterate_with_progress, resolve_min_area, trace_smoothed_boundaries
from .targets import TARGET_CODE, label_targets

DEFAULT_MIN_PERCENTILE = 95.0
_CLEARANCE_FRACTION = 0.5  # Of the district distance: no target comes closer to an occurrence.
_MIN_CLEARANCE_CELLS = 2
_TARGET_LAYERS = {"targets": ("rank", "percentile", "spread")}
_OTHER_CODE = 1


@dataclass(frozen=True)
class RankedProspects:
    components: ConnectedComponents
    component_indices: IntArray  # (target_count,), in the order of rank.
    peak_cells: IntArray  # (target_count, 2), the cell with the highest percentile.
    columns: dict[str, AnyArray]  # Each is (target_count,).


class ProspectFinder:
    """Finds the connected regions from `min_percentile` upward, without the surroundings of known occurrences."""

    def __init__(
        self,
        grid: Grid,
        raster_paths: Mapping[str, Path],
        samples: SampleTable,
        district_distance_m: float,
        min_percentile: float = DEFAULT_MIN_PERCENTILE,
    ) -> None:
        self._grid = grid
        self._raster_paths = raster_paths
        self._samples = samples
        self.min_percentile = min_percentile
        self.clearance_m = max(_CLEARANCE_FRACTION * district_distance_m, _MIN_CLEARANCE_CELLS * max(grid.cell_size_m))
        self._occurrence_cells = samples.cells[samples.target == OCCURRENCE_CLASS]
        self._occurrence_tree = KDTree(self._occurrence_cells * grid.cell_size_m)

    def find_prospects(self, min_area_m2: float, feedback: Feedback) -> RankedProspects:
        """Rank the targets by their area times the mean excess of their percentile over `min_percentile`."""
        components = label_targets(
            self._grid, self._read_codes, min_area_m2, self._occurrence_cells, feedback.create_subrange(0, 0.6)
        )
        sums = np.zeros((len(PROSPECTIVITY_RASTER_NAMES), len(components)))
        peaks = np.full(len(components), -np.inf)
        peak_cells = np.zeros((len(components), 2), np.int64)
        for window in split_into_strips(self._grid):
            feedback.check_cancelled()
            rasters = np.vstack(
                [read_raster_window(self._raster_paths[name], window) for name in PROSPECTIVITY_RASTER_NAMES]
            )
            valid_mask = np.isfinite(rasters[0])
            cells = np.argwhere(valid_mask) + window.origin
            labels = components.find_cell_components(cells)
            sums += [np.bincount(labels, raster[valid_mask], len(components)) for raster in rasters]
            percentiles = rasters[0, valid_mask].astype(float)
            np.maximum.at(peaks, labels, percentiles)
            is_peak = percentiles == peaks[labels]
            peak_cells[labels[is_peak]] = cells[is_peak]

        mean_percentiles, mean_spreads = sums / components.cell_counts
        order = np.argsort(components.areas_m2 * (self.min_percentile - mean_percentiles), kind="stable")
        order = order[components.codes[order] == TARGET_CODE]
        training_samples = self._samples.training_samples
        barren_counts = components.count_contained_cells(
            training_samples.cells[training_samples.target == BARREN_CLASS]
        )
        peak_x, peak_y = self._grid.get_cell_centres(peak_cells[order]).T
        distances_m, _ = self._occurrence_tree.query(peak_cells[order] * self._grid.cell_size_m)
        columns = {
            "rank": np.arange(1, len(order) + 1),
            "area_m2": components.areas_m2[order],
            "percentile": mean_percentiles[order].round(2),
            "spread": mean_spreads[order].round(2),
            "peak_percentile": peaks[order].round(2),
            "peak_x": peak_x,
            "peak_y": peak_y,
            "occurrence_distance_m": np.round(distances_m),
            "barren_sites": barren_counts[order],
        }
        return RankedProspects(components, order, peak_cells[order], columns)

    def _read_codes(self, window: Window) -> AnyArray:
        percentiles = read_raster_window(self._raster_paths["prospectivity"], window)[0]
        codes = np.where(np.isfinite(percentiles), np.uint8(_OTHER_CODE), np.uint8(0))
        cells = np.argwhere(percentiles >= self.min_percentile)
        coordinates_m = (cells + window.origin) * self._grid.cell_size_m
        distances_m, _ = self._occurrence_tree.query(coordinates_m, distance_upper_bound=self.clearance_m)
        codes[tuple(cells[np.isinf(distances_m)].T)] = TARGET_CODE
        # This removes barren outlines. The sieve fills the hole of a single site again.
        codes[tuple(select_cells_in_strip(self._samples.cells, window).T)] = _OTHER_CODE
        return codes


def write_prospect_polygons(
    run_directory: RunDirectory, skill: ProspectivityMetadata, settings: PolygonsSettings, feedback: Feedback
) -> Polygons:
    grid = run_directory.grid
    verify_run_rasters(run_directory, PROSPECTIVITY_RASTER_NAMES)
    with open_layer_transaction(
        settings.out, _TARGET_LAYERS, run_directory.file_paths, sources=[], overwrite=settings.overwrite
    ) as path:
        if not skill.has_skill:
            feedback.warn(format_prospectivity_skill(skill.to_json()))
        finder = ProspectFinder(
            grid,
            {name: run_directory.get_raster_path(name) for name in PROSPECTIVITY_RASTER_NAMES},
            read_sample_table(run_directory),
            skill.district_distance_m,
            DEFAULT_MIN_PERCENTILE if settings.min_percentile is None else settings.min_percentile,
        )
        min_area_m2 = resolve_min_area(settings.min_area, grid)
        feedback.start_stage(tr("Outlining targets"), 0.3)
        prospects = finder.find_prospects(min_area_m2, feedback)
        # The smoothed outline keeps each peak inside it.
        boundaries = trace_smoothed_boundaries(prospects.components, prospects.peak_cells + 0.5, min_area_m2, feedback)
        areas_m2 = boundaries.compute_areas(feedback)[prospects.component_indices]

        feedback.start_stage(tr("Writing polygons"), 1)
        # There is no polygon for component 0, which is NoData.
        polygons = list(iterate_with_progress(boundaries.iter_polygons(), len(prospects.components), feedback))
        geometries = (create_grid_polygon(grid, polygons[index - 1]) for index in prospects.component_indices)
        columns = prospects.columns | {"area_m2": areas_m2}
        write_layer(path, "targets", grid.crs, "Polygon", geometries, columns, build_prospects_style(), feedback)

        message = tr(
            "Targets from percentile {percentile:g}, at least {distance:,.0f} m from a known occurrence: {count}, "
            "on {area}."
        )
        log = feedback.info if len(areas_m2) else feedback.warn
        area = format_area(float(areas_m2.sum()))
        log(
            message.format(
                percentile=finder.min_percentile, distance=finder.clearance_m, count=len(areas_m2), area=area
            )
        )
    return Polygons(out=settings.out, units=f"{settings.out}|layername=targets")
