"""The layer `targets`: ranked polygons around the cells whose value probably exceeds a cut-off."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from ...core.arrays import AnyArray, FloatArray, IntArray
from ...core.windows import Window, select_cells_in_strip
from ...file_results import Polygons
from ...io.grid import Grid
from ...io.raster.read import read_raster_window
from ...io.tables.numerals import format_number
from ...io.vector.coverage import GridPolygon
from ...io.vector.geometry import create_grid_polygon
from ...io.vector.read import read_layer
from ...io.vector.symbology import build_targets_style
from ...io.vector.write import write_layer
from ...runs.directory import RunDirectory
from ...runs.maps import ExceedanceMap, open_exceedance_map, split_into_strips
from ...runs.realisations import RealisationStack, open_realisations
from ...runs.samples import read_sample_table
from ...runs.transaction import open_layer_transaction
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.units import SQUARE_KILOMETRE, format_area
from ...settings.postprocessing import PolygonsSettings
from ...settings.sources import VectorSource
from ...vectorisation.components import ConnectedComponents
from ...vectorisation.sieve import despeckle_strip, sieve_components
from .outlines import PROBABILITY_TOLERANCE, iterate_with_progress, resolve_min_area, trace_smoothed_boundaries
from .zonal_statistics import compute_percentiles, compute_zonal_sums

DEFAULT_MIN_PROBABILITY = 0.5
_TARGET_LAYERS = {"targets": ("cutoff", "expected_grade", "chance")}
TARGET_CODE = 2  # Other valid cells have the code 1.

type _Columns = dict[str, AnyArray]
type _Polygon = list[FloatArray]  # Rings (vertex_count, 2) in fractional rows and columns, the outer one first.


def write_target_polygons(run_directory: RunDirectory, settings: PolygonsSettings, feedback: Feedback) -> Polygons:
    """Write the targets for `settings.cutoff`, or for each of the run's cut-offs, to `settings.out`."""
    exceedance_map = open_exceedance_map(run_directory, settings.cutoff)
    cutoffs = exceedance_map.cutoffs
    grid = run_directory.grid
    with open_layer_transaction(
        settings.out, _TARGET_LAYERS, run_directory.file_paths, sources=[], overwrite=settings.overwrite
    ) as path:
        samples = read_sample_table(run_directory)
        sample_xy, sample_values = _read_point_samples(run_directory)
        extractor = _TargetExtractor(
            exceedance_map=exceedance_map,
            realisations=open_realisations(run_directory) if run_directory.has_raster("realisations") else None,
            min_probability=DEFAULT_MIN_PROBABILITY if settings.min_chance is None else settings.min_chance,
            min_area_m2=resolve_min_area(settings.min_area, grid),
            hard_data_cells=samples.cells[samples.is_hard_data],
            sample_xy=sample_xy,
            sample_values=sample_values,
        )
        polygons = []
        tables = []
        for cutoff_index, cutoff in enumerate(cutoffs):
            feedback.start_stage(tr("Outlining targets"), 0.95 * (cutoff_index + 1) / len(cutoffs))
            cutoff_polygons, table = extractor.extract_targets(cutoff_index, feedback)
            polygons += cutoff_polygons
            tables.append(table)
            _log_targets(cutoff, extractor.min_probability, table["area_m2"], feedback)
        if extractor.realisations is None:
            message = tr(
                "Targets are ranked by their expected area above the cut-off. For P10, P50 and P90, make the map with "
                "“Write the realisations” (--realisation-bands)."
            )
            feedback.info(message)

        feedback.start_stage(tr("Writing polygons"), 1)
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        style = build_targets_style([format_number(cutoff) for cutoff in cutoffs])
        geometries = (create_grid_polygon(grid, rings) for rings in polygons)
        write_layer(path, "targets", grid.crs, "Polygon", geometries, columns, style, feedback)
    return Polygons(out=settings.out, units=f"{settings.out}|layername=targets")


def label_targets(
    grid: Grid,
    read_codes: Callable[[Window], AnyArray],
    min_area_m2: float,
    protected_cells: IntArray,
    feedback: Feedback,
) -> ConnectedComponents:
    """Label and sieve the raster that `read_codes` returns by strip. No component with a protected cell is removed."""
    silent_feedback = feedback.create_silent()
    strips = []
    for window in split_into_strips(grid):
        feedback.report_progress(window.row / grid.shape[0])
        row_slice, _ = window.slices
        cell_areas_m2 = grid.cell_areas_m2[row_slice]
        strip_cells = select_cells_in_strip(protected_cells, window)
        strips.append(despeckle_strip(read_codes(window), cell_areas_m2, min_area_m2, strip_cells, silent_feedback))
    return sieve_components(ConnectedComponents.from_strips(strips), min_area_m2, protected_cells, silent_feedback)


@dataclass(frozen=True)
class _TargetExtractor:
    exceedance_map: ExceedanceMap
    realisations: RealisationStack | None
    min_probability: float
    min_area_m2: float
    hard_data_cells: IntArray  # (cell_count, 2) The sieve removes neither a target nor a hole that contains one.
    sample_xy: FloatArray  # (point_count, 2)
    sample_values: FloatArray  # (point_count,)

    def extract_targets(self, cutoff_index: int, feedback: Feedback) -> tuple[list[_Polygon], _Columns]:
        """Return the polygons and the attributes of the targets, in descending order of area above the cut-off.

        That area is the median over the realisations. Its expectation breaks ties, and serves if there are none.
        """
        grid = self.exceedance_map.grid
        cutoff = self.exceedance_map.cutoffs[cutoff_index]
        read_codes = partial(self._read_codes, cutoff_index)
        components = label_targets(
            grid, read_codes, self.min_area_m2, self.hard_data_cells, feedback.create_subrange(0, 0.3)
        )
        sample_points = grid.to_fractional_cells(self.sample_xy)
        boundaries = trace_smoothed_boundaries(components, sample_points, self.min_area_m2, feedback.create_silent())
        component_columns = {
            "area_m2": boundaries.compute_areas(feedback),
            **self._compute_means(components, cutoff_index, feedback.create_subrange(0.3, 0.5)),
            **self._summarise_samples(components),
        }

        is_target = components.codes == TARGET_CODE
        all_rings = iterate_with_progress(
            boundaries.iter_polygons(), len(components), feedback.create_subrange(0.5, 0.6)
        )
        polygons = list(compress(all_rings, is_target[1:]))
        target_columns = {name: values[is_target] for name, values in component_columns.items()}
        sort_keys = [-target_columns["area_m2"] * target_columns["chance"]]
        if self.realisations is not None:
            target_columns |= _compute_ranges(self.realisations, polygons, cutoff, feedback.create_subrange(0.6, 1))
            sort_keys.append(-target_columns["above_p50_km2"])
        order = np.lexsort(sort_keys)
        columns = {
            "rank": np.arange(1, len(order) + 1),
            "cutoff": np.full(len(order), cutoff),
            **{name: values[order] for name, values in target_columns.items()},
        }
        return [polygons[index] for index in order], columns

    def _read_codes(self, cutoff_index: int, window: Window) -> AnyArray:
        probabilities = self.exceedance_map.read_probabilities(window)[cutoff_index]
        codes = np.isfinite(probabilities).astype(np.uint8)
        codes[probabilities >= self.min_probability - PROBABILITY_TOLERANCE] = TARGET_CODE
        return codes

    def _compute_means(self, components: ConnectedComponents, cutoff_index: int, feedback: Feedback) -> _Columns:
        """Return the predicted value and the exceedance probability, averaged over the cells of each component."""
        grid = self.exceedance_map.grid
        component_count = len(components)
        value_sums = np.zeros(component_count)
        probability_sums = np.zeros(component_count)
        for window in split_into_strips(grid):
            feedback.report_progress(window.row / grid.shape[0])
            values = read_raster_window(self.exceedance_map.mean_path, window)[0]
            probabilities = self.exceedance_map.read_probabilities(window)[cutoff_index]
            valid_mask = np.isfinite(probabilities)
            labels = components.find_cell_components(np.argwhere(valid_mask) + window.origin)
            value_sums += np.bincount(labels, weights=values[valid_mask], minlength=component_count)
            probability_sums += np.bincount(labels, weights=probabilities[valid_mask], minlength=component_count)
        return {
            "expected_grade": value_sums / components.cell_counts,
            "chance": (probability_sums / components.cell_counts).round(3),
        }

    def _summarise_samples(self, components: ConnectedComponents) -> _Columns:
        cells = self.exceedance_map.grid.to_cells(self.sample_xy)
        max_values = np.full(len(components), np.nan)
        np.fmax.at(max_values, components.find_cell_components(cells), self.sample_values)
        return {
            "samples": components.count_contained_cells(cells),
            "highest_sample": max_values,
        }


def _compute_ranges(
    realisations: RealisationStack, polygons: list[_Polygon], cutoff: float, feedback: Feedback
) -> _Columns:
    """Return the percentiles of the area above `cutoff` and of the mean value in each of `polygons`."""
    grid_polygons = [GridPolygon.from_rings([rings]) for rings in polygons]
    sums = compute_zonal_sums(realisations, grid_polygons, [cutoff], feedback)
    areas_km2 = sums.areas_m2[:, 0] / SQUARE_KILOMETRE.square_metres
    area_columns = {f"above_{name}_km2": values for name, values in compute_percentiles(areas_km2).items()}
    return area_columns | {f"grade_{name}": values for name, values in compute_percentiles(sums.means).items()}


def _read_point_samples(run_directory: RunDirectory) -> tuple[FloatArray, FloatArray]:
    """Return the coordinates (point_count, 2) and the values of the point samples on the grid that have a value."""
    if not run_directory.has_samples:
        return np.zeros((0, 2)), np.zeros(0)
    grid = run_directory.grid
    layer = read_layer(VectorSource(str(run_directory.samples_path), "samples"), grid.crs, Feedback(), ("value",))
    values = layer.table.get_numbers("value")
    is_valid = grid.contains(grid.to_cells(layer.xy)) & np.isfinite(values)
    return layer.xy[is_valid], values[is_valid]


def _log_targets(cutoff: float, min_probability: float, areas_m2: FloatArray, feedback: Feedback) -> None:
    message = tr("Targets above {cutoff} with a probability of at least {chance:.0%}: {count}, on {area}.")
    text = message.format(
        cutoff=format_number(cutoff),
        chance=min_probability,
        count=len(areas_m2),
        area=format_area(float(areas_m2.sum())),
    )
    if len(areas_m2) > 0:
        feedback.info(text)
    else:
        feedback.warn(text)
