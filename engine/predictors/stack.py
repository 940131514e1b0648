"""The predictors as the models receive them: on the output grid, screened and imputed."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.overview import compute_overview_stride, get_strided_cells
from ..core.samples import PredictorGrid
from ..core.windows import Window
from ..io.raster import limits
from ..io.raster.file import RasterFile
from ..io.raster.mosaic import merge_mosaic_tiles
from ..io.raster.opening import list_dataset_files
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.rasters import RasterInputs
from ..settings.sources import get_layer_paths
from . import coverage
from .fill_policy import FillPolicy, SampleLocator
from .fingerprint import compute_stack_fingerprint
from .grid_layout import GridLayout, ModelExtent, build_grid_layout
from .imputation import RegressionImputer
from .naming import deduplicate_predictor_names, define_file_predictors
from .raster_sources import create_raster_sources
from .ratios import create_ratio_sources
from .screening import check_category_codes, select_informative_bands
from .source import FILL_SENTINEL, Predictor, PredictorSource
from .source_stack import SourceStack
from .surfaces import define_surface_predictors
from .vector_sources import create_distance_sources, create_polygon_sources

type BandSelector = Callable[[Sequence[Predictor]], list[int]]  # Returns the indices of the bands to use, in order.
type BandCalibrator = Callable[[Predictor], Predictor]  # Adapts a band of a file, before others are derived from it.

_LISTED_GAP_BAND_COUNT = 2


class PredictorSources(NamedTuple):
    file_sources: Sequence[PredictorSource]  # The bands of the input rasters.
    computed_sources: Sequence[PredictorSource]  # Derived from those bands, or from vector layers.
    layout: GridLayout
    measured_names: Container[str] = ()  # That of the sources' `FillPolicy`, which is final after `read_overview`.


class PredictorStack:
    """The selected bands of `sources`. A valid cell has a value in every band, and any other cell is NaN in all.

    Fill is always imputed. NoData is imputed if `fill_gaps` is True, and otherwise invalidates the cell. By default,
    `select_bands` selects the informative bands. The stack is thread-safe, and a pickled copy reopens the files.
    """

    def __init__(
        self,
        sources: PredictorSources,
        threads: int | None,
        feedback: Feedback,
        *,
        fill_gaps: bool,
        select_bands: BandSelector | None = None,
    ) -> None:
        all_sources = [*sources.file_sources, *sources.computed_sources]
        self.grid = sources.layout.grid
        self.map_area = sources.layout.map_area
        self._layout = sources.layout
        self._feedback = feedback.create_silent()
        self._fill_gaps = fill_gaps
        self._measured_names = sources.measured_names
        self._source_fingerprints = [source.fingerprint for source in all_sources]
        self._format_2_fingerprints = [source.format_2_fingerprint for source in all_sources]

        self._source_stack = SourceStack(all_sources, self._layout, threads)
        raw_overview = self._source_stack.read_overview(feedback)
        all_bands = self._source_stack.bands
        if select_bands is None:
            band_indices = select_informative_bands(self._source_stack, raw_overview, feedback)
        else:
            band_indices = select_bands(all_bands)
        uses_all_bands = band_indices == list(range(len(all_bands)))
        self._band_selection = slice(None) if uses_all_bands else band_indices  # A slice avoids a copy in each read.
        self.bands = [all_bands[index] for index in band_indices]
        self.names = tuple(band.name for band in self.bands)
        self.is_categorical = tuple(band.is_categorical for band in self.bands)

        # Computed bands inherit their gaps from the files, so if every file band is used, the files define validity.
        self._file_stack = SourceStack(sources.file_sources, self._layout, threads)
        file_band_count = len(self._file_stack.bands)
        uses_all_file_bands = band_indices[:file_band_count] == list(range(file_band_count))
        self._files_define_validity = select_bands is None and uses_all_file_bands

        raw_overview = raw_overview[self._band_selection]
        check_category_codes(raw_overview, self.bands)
        self._overview_gaps = coverage.compute_partial_nodata_mask(raw_overview)
        # `_imputer` is fitted to `_overview` on first use, so it must never find imputed values there.
        self._overview = raw_overview
        self._overview = self._resolve_missing_values(raw_overview.copy())

        is_excluded = np.isnan(self._overview[0])
        coverage.log_fill_values(all_sources, self.bands, raw_overview, is_excluded, feedback, fill_gaps=fill_gaps)
        if is_excluded.all():
            raise self._create_no_valid_cells_error()
        self._map_cells = self._sample_map_cells(is_excluded) if self.map_area.model_window else None

    def _sample_map_cells(self, is_excluded: BoolArray) -> IntArray:
        """Return a regular sample (cell_count, 2) of the map's cells whose overview cell is not in `is_excluded`."""
        window = self.map_area.window
        cells = get_strided_cells(window, compute_overview_stride(window.shape)).reshape(-1, 2)
        cells = cells[self.map_area.contains(cells)]
        rows, columns = (cells // self._source_stack.overview_stride).T
        is_valid = ~is_excluded[rows, columns]
        if not is_valid.any() and np.isnan(self.read_cells(cells)[:, 0]).all():
            raise self._create_no_valid_cells_error()
        return cells[is_valid]

    def _create_no_valid_cells_error(self) -> UserError:
        gap_counts = self._overview_gaps.sum(axis=(1, 2))
        band_indices = np.argsort(-gap_counts, kind="stable")[:_LISTED_GAP_BAND_COUNT]
        message = tr(
            "No cell has every predictor; the largest gaps are in {layers}. Leave one out, or set “Fill gaps”."
        )
        return UserError(message.format(layers=coverage.format_layer_names(self.bands, band_indices)))

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_feedback": Feedback()}  # The caller's feedback need not be picklable.

    @property
    def predictor_grid(self) -> PredictorGrid:
        calculator_names = tuple(band.calculator_reference for band in self.bands)
        return PredictorGrid(
            shape=self.grid.shape,
            cell_size_m=self.grid.cell_size_m,
            predictor_names=self.names,
            is_categorical=self.is_categorical,
            overview=self._overview,
            overview_stride=self._source_stack.overview_stride,
            read_window=self.read,
            # A computed predictor, such as a sine, has no band in the raster calculator.
            raster_calculator_names=calculator_names if all(calculator_names) else (),
            map_cells=self._map_cells,
        )

    def read(self, window: Window) -> FloatArray:
        """Read `window`, which must be inside the grid, as float32 (band_count, row_count, column_count)."""
        return self._resolve_missing_values(self._source_stack.read(window)[self._band_selection])

    def read_valid_mask(self, window: Window) -> BoolArray:
        """Return the mask (row_count, column_count) of valid cells in `window`, if possible from the files alone."""
        if not self._files_define_validity:
            return np.isfinite(self.read(window)[0])
        values = self._file_stack.read(window)
        # Both are finite only if some band is. `fmin` ignores NoData, whereas `minimum` propagates it.
        minimum = np.fmin.reduce(values) if self._fill_gaps else np.minimum.reduce(values)
        return np.isfinite(minimum)

    def read_cells(self, cells: IntArray) -> FloatArray:
        """Return the float32 features (cell_count, band_count) at `cells` (cell_count, 2), or NaN outside the grid.

        The values are exactly those that `read` returns.
        """
        values = self._source_stack.read_cells(cells, self._feedback)[self._band_selection]
        return np.ascontiguousarray(self._resolve_missing_values(values).T)

    def is_outside_mask(self, cells: IntArray) -> BoolArray:
        """Return which `cells` (cell_count, 2) of the grid are outside the mask's polygons, (cell_count,)."""
        return self._source_stack.is_outside_mask(cells, self._feedback)

    @cached_property
    def _imputer(self) -> RegressionImputer:
        sample = self._overview.reshape(len(self.bands), -1)
        return RegressionImputer(np.where(sample == FILL_SENTINEL, np.nan, sample), np.array(self.is_categorical))

    def _resolve_missing_values(self, values: FloatArray) -> FloatArray:
        """Return `values` (band_count, ...) with each cell either complete or NaN in all bands, overwriting them."""
        flat_values = values.reshape(len(values), -1)
        maximum = flat_values.max(axis=0)  # NaN if any band is NoData, and otherwise `FILL_SENTINEL` if any is fill.
        has_nodata = np.isnan(maximum)
        has_fill = maximum == FILL_SENTINEL
        if has_nodata.any() and not self._fill_gaps:
            np.copyto(flat_values, np.nan, where=has_nodata)
        if has_fill.any() or (has_nodata.any() and self._fill_gaps):
            flat_values[flat_values == FILL_SENTINEL] = np.nan
            self._imputer.impute_in_place(flat_values)
        return flat_values.reshape(values.shape)

    def log_coverage(self, excluded_cells: IntArray, sample_features: FloatArray, feedback: Feedback) -> None:
        """Log the grid's size, the cells and samples that each layer excludes, and the categories without samples.

        `excluded_cells` (excluded_count, 2) holds the cells, on or off the grid, of the samples without predictors.
        `sample_features` (sample_count, band_count) holds the predictors of the other samples.
        """
        row_count, column_count = self.map_area.grid.shape
        height, width = self.map_area.grid.cell_size_m
        message = tr("Predictors: {count}. Grid: {columns:,} × {rows:,} cells of {width:.4g} × {height:.4g} m.")
        feedback.info(
            message.format(count=len(self.bands), columns=column_count, rows=row_count, width=width, height=height)
        )

        excluded_values = self._source_stack.read_cells(excluded_cells, feedback)[self._band_selection]
        sample_gaps = coverage.compute_partial_nodata_mask(excluded_values)
        if not self._fill_gaps:
            coverage.log_limiting_layers(self._layout, self.bands, excluded_cells, feedback)
        coverage.log_nodata_gaps(
            self.bands, self._overview_gaps, sample_gaps, self.grid.cell_count, feedback, fill_gaps=self._fill_gaps
        )
        coverage.log_unsampled_categories(self.bands, self._overview, sample_features, feedback)

    def compute_format_2_fingerprint(self) -> str:
        """Return the fingerprint as format 2 stores it, which depends on the order of the rows of vector layers."""
        return compute_stack_fingerprint(self.grid, self.bands, self._overview, self._format_2_fingerprints)

    def to_metadata(self) -> dict[str, Any]:
        """Return the entry "inputs" of `run.json`. Its keys are part of the stored format."""
        return {
            "predictors": [_serialise_predictor(band, self._measured_names) for band in self.bands],
            "fingerprint": compute_stack_fingerprint(self.grid, self.bands, self._overview, self._source_fingerprints),
        }


def _serialise_predictor(predictor: Predictor, measured_names: Container[str]) -> dict[str, object]:
    record: dict[str, object] = {
        "name": predictor.name,
        "path": predictor.path,
        "band": predictor.band_number,
        "categorical": predictor.is_categorical,
        "unit": predictor.unit,
    }
    if predictor.measure:
        record["cell_size"] = predictor.analysis_cell_size_m
    if predictor.name in measured_names:
        record["flat_values_measured"] = True
    if predictor.category_labels:
        record["categories"] = dict(predictor.category_labels)
    return record


def open_predictors(
    settings: RasterInputs,
    threads: int | None,
    feedback: Feedback,
    select_bands: BandSelector | None = None,
    calibrate_band: BandCalibrator | None = None,
    *,
    measured_names: Iterable[str] = (),
    locate_samples: SampleLocator | None = None,
    model_extent: ModelExtent = None,
) -> PredictorStack:
    """Open the predictors of `settings`, select the output grid, and read and screen their overview.

    `measured_names` and `locate_samples` are those of `FillPolicy`, and `model_extent` is that of `build_grid_layout`.
    """
    sources = open_predictor_sources(settings, feedback, calibrate_band, measured_names, locate_samples, model_extent)
    return PredictorStack(sources, threads, feedback, fill_gaps=settings.fill_gaps, select_bands=select_bands)


def open_predictor_sources(
    settings: RasterInputs,
    feedback: Feedback,
    calibrate_band: BandCalibrator | None = None,
    measured_names: Iterable[str] = (),
    locate_samples: SampleLocator | None = None,
    model_extent: ModelExtent = None,
) -> PredictorSources:
    """Select the output grid, and create the sources of all predictors of `settings` on it, with unique names."""
    files = _open_raster_files(settings, feedback)
    predictors_by_file = define_file_predictors(files, settings, feedback)
    if calibrate_band:
        predictors_by_file = [list(map(calibrate_band, predictors)) for predictors in predictors_by_file]
    file_inputs = list(zip(files, predictors_by_file, strict=True))
    layout = build_grid_layout(files, settings, feedback, model_extent)
    surface_inputs = [
        surface_input
        for file, predictors in file_inputs
        for surface_input in define_surface_predictors(file, predictors, settings, feedback)
    ]

    fill_policy = FillPolicy(layout.grid, settings.keep_flat_edges, set(measured_names), locate_samples)
    raster_sources = create_raster_sources([*file_inputs, *surface_inputs], layout.grid, fill_policy=fill_policy)
    file_sources = raster_sources[: len(files)]
    surface_sources = raster_sources[len(files) :]
    computed_sources = [
        *surface_sources,
        *create_ratio_sources(file_sources, layout.grid),
        *create_polygon_sources(settings, layout.grid, feedback),
        *create_distance_sources(settings, layout.grid, feedback),
    ]

    all_sources = [*file_sources, *computed_sources]
    limits.check_band_count(sum(len(source.bands) for source in all_sources))
    deduplicate_predictor_names(all_sources)
    return PredictorSources(file_sources, computed_sources, layout, fill_policy.measured_names)


def _open_raster_files(settings: RasterInputs, feedback: Feedback) -> list[RasterFile]:
    if not settings.predictors:
        raise UserError(tr("Choose at least one predictor."))
    files = merge_mosaic_tiles([RasterFile(source) for source in settings.predictors], feedback)
    name_counts = Counter(file.name for file in files)
    for file in files:
        if name_counts[file.name] > 1:
            file.name = file.source.name or file.source.path  # So that messages distinguish the files.
    limits.check_band_count(sum(len(file.bands) for file in files))
    return files


def list_predictor_paths(settings: RasterInputs) -> list[Path | str]:
    """Return every file of the predictors, the reference grid and the mask, once. Only headers are read."""
    rasters = list(settings.predictors)
    if settings.reference_grid:
        rasters.append(settings.reference_grid)
    raster_paths = [path for source in rasters for path in list_dataset_files(source)]
    vector_paths = get_layer_paths(settings.mask, *settings.polygons.polygon_layers, *settings.distance_to)
    return list(dict.fromkeys([*raster_paths, *vector_paths]))
