"""The rasters, exceedance areas and report sections of a map of values."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass, replace
from functools import partial
from pathlib import Path
from typing import override

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray
from ..core.model import ProbabilisticRegressor, Regressor
from ..core.samples import TrainingSet
from ..core.windows import Window
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.read import read_raster_cells, read_raster_overview
from ..io.raster.write import RasterWriter, create_fraction_raster, create_value_raster
from ..io.tables.numerals import format_number
from ..models.exact.error_simulation import ErrorSimulator
from ..models.exact.parameters import DEFAULT_REALISATION_COUNT
from ..models.exact.regressor import ConditionedRegressor
from ..models.exact.simulation import ErrorGeometry
from ..models.hyperparameters import DEFAULT_CONSTANTS
from ..report.elements import ReportSection
from ..runs.class_rasters import create_untested_raster
from ..runs.metadata import ExceedanceMetadata, RunMetadata
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.memory import require_memory
from ..runtime.messages import tr
from ..runtime.threads import limit_blas_threads, resolve_thread_count
from ..settings.predict import PredictValuesSettings
from ..validation.cross_validation import predict_in_batches
from .assessment import AccuracyAssessment
from .exceedance import compute_realisation_areas, sum_exceedance_areas, summarise_exceedance_areas
from .inputs import ModelInputs
from .mapping import OutputWriter, TileTotals
from .realisation_areas import AreaSample
from .value_scale import compute_logarithms

PROBABILISTIC_RASTER_NAMES = ("mean", "standard_deviation", "quantiles")  # In the order of the regressor's outputs.

_REALISATION_BYTES_PER_CELL = 32  # For each realisation: float32 values, in the several tiles that a thread holds.
_HARD_DATA_TOLERANCE = 1e-6  # Relative; about the precision of float32.
_COLOUR_LIMIT_PERCENTILES = (0.5, 99.5)


@dataclass(frozen=True)
class _ValueTileFunction:
    """A `TileFunction` whose statistics, if there are cut-offs, are `exceedance_areas` and `valid_area`."""

    regressor: Regressor
    band_counts: Mapping[str, int]  # By raster name, in the order of the regressor's outputs.
    cell_areas_m2: FloatArray  # (row_count,) of the whole grid
    simulate_tile: Callable[[FloatArray, Window], FloatArray] | None  # None unless the realisations are written.

    def __call__(self, features: FloatArray, window: Window) -> dict[str, AnyArray]:
        outputs = self.regressor.predict_tile(features, window).astype(np.float32)
        layers: dict[str, AnyArray] = {}
        first_band = 0
        for raster_name, band_count in self.band_counts.items():
            layers[raster_name] = outputs[first_band : first_band + band_count]
            first_band += band_count
        if "exceedance" in layers:
            cell_areas_m2 = self.cell_areas_m2[window.slices[0]]
            layers["exceedance_areas"] = sum_exceedance_areas(layers["exceedance"], cell_areas_m2)
            layers["valid_area"] = np.isfinite(features[0]).sum(axis=1) @ cell_areas_m2
        if self.simulate_tile:
            layers["realisations"] = self.simulate_tile(features, window)
        return layers


class RegressionWriter(OutputWriter):
    model: Regressor

    def __init__(
        self,
        settings: PredictValuesSettings,
        inputs: ModelInputs,
        model: Regressor,
        raster_names: Sequence[str],
        feedback: Feedback,
        source_set: TrainingSet | None = None,
    ) -> None:
        """`model` predicts in the target's own units. `source_set` is the training set of a transferred run."""
        self.model = model
        self._grid = inputs.predictors.map_area.grid
        self._inputs = inputs
        self._cell_areas_m2 = inputs.predictors.grid.cell_areas_m2
        self._training_set = inputs.training_set
        self._field_name = inputs.gridded_observations.observation_set.observations.target_name
        self._cutoffs = sorted(set(settings.cutoffs))
        self._feedback = feedback
        self._execution = settings.method_options.execution
        self._realisation_count = settings.method_options.simulation.realisations or DEFAULT_REALISATION_COUNT
        self._exceedance: list[ExceedanceMetadata] = []
        self._band_names = {
            "mean": [self._field_name],
            "standard_deviation": ["standard_deviation"],
            "quantiles": [f"P{100 * level:g}" for level in get_quantile_levels(settings)],
            "exceedance": [f"{self._field_name} > {format_number(cutoff)}" for cutoff in self._cutoffs],
        }

        if self._cutoffs:
            if not isinstance(model, ProbabilisticRegressor):
                raise TypeError(f"Cut-offs need a ProbabilisticRegressor, got {type(model).__name__}.")
            fitted_set = self._training_set if source_set is None else source_set
            thresholds = self._transform_cutoffs()
            self._warn_about_extrapolated_cutoffs(thresholds, np.r_[fitted_set.intervals, self._training_set.intervals])
            self.model = model.with_cutoffs(tuple(thresholds))
        band_counts = {name: len(names) for name, names in self._band_names.items() if name in raster_names}
        simulate_tile = self._create_tile_simulator() if "realisations" in raster_names else None
        self.compute_tile = _ValueTileFunction(self.model, band_counts, self._cell_areas_m2, simulate_tile)

    @override
    def create_raster(self, raster_name: str, path: Path) -> AbstractContextManager[RasterWriter]:
        match raster_name:
            case "exceedance":
                return create_fraction_raster(path, self._grid, self._band_names[raster_name])
            case "untested":
                return create_untested_raster(path, self._grid)
            case "realisations":
                band_names = [f"realisation_{index + 1}" for index in range(self._realisation_count)]
                return create_value_raster(path, self._grid, band_names)
            case _:
                return create_value_raster(path, self._grid, self._band_names[raster_name])

    @override
    def check_hard_data(self, raster_paths: Mapping[str, Path], hard_data: TrainingSet) -> BoolArray:
        mean = read_raster_cells(raster_paths["mean"], hard_data.cells)[:, 0]
        standard_deviation = read_raster_cells(raster_paths["standard_deviation"], hard_data.cells)[:, 0]
        magnitudes = np.abs(hard_data.target)
        tolerances = _HARD_DATA_TOLERANCE * (magnitudes + magnitudes.mean()) + 1e-30
        quantiles = read_raster_cells(raster_paths["quantiles"], hard_data.cells)
        lower, upper = hard_data.intervals.T
        outputs = np.column_stack([mean, quantiles])
        is_honoured = (lower - tolerances <= outputs.min(axis=1)) & (outputs.max(axis=1) <= upper + tolerances)
        return is_honoured & (hard_data.is_limit | (standard_deviation == 0))

    @override
    def finalise_outputs(self, run_writer: RunWriter, totals: TileTotals, metadata: RunMetadata) -> RunMetadata:
        if not self._cutoffs:
            return metadata
        sample = AreaSample.from_training_set(self._training_set, self._cell_areas_m2, float(totals["valid_area"]))
        _, expected_areas_m2 = totals["exceedance_areas"]
        with limit_blas_threads():
            outputs = predict_in_batches(self.model, sample.features, sample.cells, self._feedback)
            normal_scores = self._simulate_errors(sample, outputs[:, 0])
        areas_m2 = compute_realisation_areas(
            sample, normal_scores, outputs[:, -len(self._cutoffs) :], expected_areas_m2
        )
        self._exceedance = summarise_exceedance_areas(
            self._cutoffs, totals["exceedance_areas"], areas_m2, self._feedback
        )
        return replace(metadata, exceedance=self._exceedance)

    @override
    def build_report_sections(
        self, raster_paths: Mapping[str, Path], totals: TileTotals, assessment: AccuracyAssessment
    ) -> list[ReportSection]:
        from ..report import accuracy, maps, values  # They need matplotlib, which is optional.

        figure_builder = maps.MapFigureBuilder(self._inputs.crop_to_map(self._training_set), self._grid.bounds)
        styles = {"mean": (tr("Mean"), "viridis"), "standard_deviation": (tr("Standard deviation"), "YlOrBr")}
        figures = []
        for raster_name, (title, colour_map) in styles.items():
            if raster_name in raster_paths:
                image = read_raster_overview(raster_paths[raster_name], maps.MAX_IMAGE_SIZE)[0]
                limits = tuple(np.nanpercentile(image, _COLOUR_LIMIT_PERCENTILES))
                figures.append(figure_builder.build_value_map(title, image, self._field_name, colour_map, limits))
        if "untested" in raster_paths:
            image = read_raster_overview(raster_paths["untested"], maps.MAX_IMAGE_SIZE)[0]
            label = tr("Extrapolation: not validated")
            figures.append(figure_builder.build_value_map(tr("Extrapolation zone"), image, label, "Greys", (0, 1)))
        sections = [ReportSection(tr("Maps"), figures)]

        if self._cutoffs:
            band_names = self._band_names["exceedance"]
            images = read_raster_overview(raster_paths["exceedance"], maps.MAX_IMAGE_SIZE)
            exceedance_figures = [
                figure_builder.build_value_map(band_name, image, tr("Exceedance probability"), "Blues", (0, 1))
                for band_name, image in zip(band_names, images, strict=True)
            ]
            areas_m2 = np.array([astuple(entry)[1:] for entry in self._exceedance])  # The first field is the cut-off.
            area_table = values.build_exceedance_area_table(band_names, areas_m2)
            sections.append(ReportSection(tr("Cut-offs"), [area_table, *exceedance_figures]))
        if result := assessment.evaluation_result:
            score_elements = values.build_regression_score_elements(result.split, {tr("This method"): result})
            distance_elements = accuracy.build_distance_elements(result.split)
            sections.append(ReportSection(tr("Accuracy"), [*score_elements, *distance_elements]))
        return sections

    def _transform_cutoffs(self) -> FloatArray:
        """Return the cut-offs on the modelled scale."""
        cutoffs = np.array(self._cutoffs)
        return compute_logarithms(cutoffs) if self._training_set.is_log_transformed else cutoffs

    def _warn_about_extrapolated_cutoffs(self, thresholds: FloatArray, sample_intervals: FloatArray) -> None:
        lower, upper = sample_intervals.T
        for cutoff, threshold in zip(self._cutoffs, thresholds, strict=True):
            is_below = upper <= threshold
            is_above = (lower >= threshold) & ~is_below
            if not (is_above.any() and is_below.any()):
                message = tr(
                    "All samples lie on one side of the cut-off {cutoff}, so its exceedance probabilities are "
                    "extrapolated. Check that it is in the units of “{field}”."
                )
                self._feedback.warn(message.format(cutoff=format_number(cutoff), field=self._field_name))

    def _create_tile_simulator(self) -> Callable[[FloatArray, Window], FloatArray]:
        if not isinstance(self.model, ConditionedRegressor):
            raise TypeError(f"Realisations need a ConditionedRegressor, got {type(self.model).__name__}.")
        cell_count = resolve_thread_count(self._execution.threads) * min(TILE_SIZE**2, self._grid.cell_count)
        require_memory(_REALISATION_BYTES_PER_CELL * self._realisation_count * cell_count)
        return partial(self.model.simulate_tile, realisation_count=self._realisation_count)

    def _simulate_errors(self, sample: AreaSample, means: FloatArray) -> FloatArray:
        """Return the model's errors at `sample`, or ones with the default correlation if it has no realisations."""
        if isinstance(self.model, ConditionedRegressor):
            return self.model.simulate_errors(sample.features, sample.cells, self._realisation_count)
        samples = self._training_set.training_samples
        geometry = ErrorGeometry.from_samples(samples, samples.sample_spacing_m, DEFAULT_CONSTANTS)
        simulator = ErrorSimulator.from_geometry(geometry, samples.predictor_grid, self._execution.seed)
        return simulator.simulate(sample.cells, (means - means.mean()) / (means.std() or 1), self._realisation_count)


def get_quantile_levels(settings: PredictValuesSettings) -> tuple[float, ...]:
    """Return the distinct levels in ascending order, or the default levels if `settings` has none."""
    return tuple(sorted(set(settings.quantiles))) or PredictValuesSettings.quantiles
