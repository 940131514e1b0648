"""Transfer of a run from its source area to a target area, which may have no samples."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import override

import numpy as np

from ..core.alternative_mask import exclude_other_classes
from ..core.arrays import AnyArray, BoolArray, FloatArray
from ..core.evidence import Evidence
from ..core.samples import Legend, TrainingSet
from ..core.windows import Window
from ..io.raster.write import RasterWriter
from ..io.tables.attribute_table import AttributeTable, to_object_array
from ..io.vector.read import VectorLayer, check_coordinate_fields
from ..observations.evidence.class_attributes import collect_class_descriptions
from ..observations.evidence.exclusions import build_exclusion_mask
from ..observations.evidence.log import EvidenceLog
from ..observations.gridding import GriddedObservations, aggregate_classes, aggregate_values
from ..observations.intervals import parse_interval_names
from ..observations.label_encoding import read_class_labels
from ..observations.observation_set import ObservationSet, read_observation_set
from ..observations.observation_table import collect_observations
from ..observations.palette import assign_class_colours
from ..observations.position_checks import check_sample_positions
from ..predictors.stack import PredictorStack
from ..report.elements import ReportSection
from ..runs.class_rasters import create_applicability_raster
from ..runs.directory import RunDirectory
from ..runs.metadata import RunMetadata
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..settings.apply import ApplySettings
from ..settings.predict import MapSettings, PredictSettings, PredictValuesSettings
from ..settings.samples import ValueOptions
from ..settings.sources import VectorSource
from ..validation.applicability import AreaOfApplicability
from .assessment import AccuracyAssessment
from .class_checks import validate_class_labels
from .classification import OUTSIDE_APPLICABILITY_CODE, compute_applicability_codes
from .inheritance import read_transferred_options
from .inputs import ModelInputs
from .mapping import OutputWriter, TileFunction, TileTotals
from .value_scale import apply_target_transform

_MAX_TARGET_AREA_SAMPLES = 2000  # That are added to the area of applicability.


def build_prediction_settings(
    settings: ApplySettings, source_run: RunDirectory, source_set: TrainingSet
) -> MapSettings:
    """Return the settings of a prediction that reads the target area's samples as `source_run` read its own."""
    recorded_values = source_run.metadata.settings
    values = settings.to_flat_dict()
    values = read_transferred_options(source_run, values) | values
    field_name = settings.sample_field or recorded_values.get("class_field") or recorded_values.get("value_field", "")
    if source_set.is_regression:
        values["value_field"] = field_name
        values["log"] = source_set.is_log_transformed
        return PredictValuesSettings.from_flat_dict(values)

    if values.pop("quantile_classes", None):
        values["breaks"] = tuple(source_run.metadata.class_breaks or parse_interval_names(source_set.class_names))
    values["class_field"] = field_name
    return PredictSettings.from_flat_dict(values)


def load_target_area_inputs(
    settings: MapSettings,
    predictors: PredictorStack,
    source_run: RunDirectory,
    source_set: TrainingSet,
    feedback: Feedback,
) -> ModelInputs:
    """Read the samples of the target area. Unlike in `load_inputs`, any number of samples and classes is enough."""
    legend = _build_source_legend(source_run, source_set)
    if settings.observations.samples:
        inputs = _read_samples(settings, predictors, legend, feedback)
    else:
        inputs = _create_empty_inputs(settings, predictors, source_set, legend)
    return inputs if source_set.is_regression else _inherit_class_attributes(inputs, source_run)


def _build_source_legend(source_run: RunDirectory, source_set: TrainingSet) -> Legend:
    """Return the legend of `source_set`. It differs from the run's if that mapped one class against the rest."""
    if source_set.is_regression:
        return Legend((), ())
    run_legend = source_run.legend
    colours = dict(zip(run_legend.names, run_legend.colours, strict=True))
    return Legend(source_set.class_names, tuple(assign_class_colours(list(source_set.class_names), colours)))


def _read_samples(settings: MapSettings, predictors: PredictorStack, legend: Legend, feedback: Feedback) -> ModelInputs:
    sample_inputs = settings.observations
    target = settings.target
    observation_set = read_observation_set(
        [sample_inputs.samples],
        [target.target_field],
        sample_inputs,
        predictors,
        feedback,
        extra_fields=target.extra_fields,
    )
    check_coordinate_fields(observation_set.observations.layers, sample_inputs.coordinate_options)
    check_sample_positions(observation_set.observations, predictors.grid, feedback)
    if isinstance(target, ValueOptions):
        gridded_observations = aggregate_values(observation_set, sample_inputs, feedback)
        training_set = apply_target_transform(gridded_observations.training_set, target)
        return ModelInputs(settings, gridded_observations, training_set)
    label_encoding = read_class_labels(observation_set, target, sample_inputs, legend, feedback)
    validate_class_labels(label_encoding, target)
    seed = settings.method_options.execution.seed
    gridded_observations = aggregate_classes(label_encoding, "", legend, seed, feedback)
    return ModelInputs(settings, gridded_observations, gridded_observations.training_set, label_encoding.breaks)


def _create_empty_inputs(
    settings: MapSettings, predictors: PredictorStack, source_set: TrainingSet, legend: Legend
) -> ModelInputs:
    field_name = settings.target.target_field
    no_indices = np.zeros(0, dtype=int)
    no_points = np.zeros((0, 2))
    table = AttributeTable("", no_indices, (field_name,), {field_name: to_object_array([])})
    layer = VectorLayer(VectorSource(""), table, xy=no_points, geometries={}, source_xy=no_points, source_crs="")
    observation_set = ObservationSet(
        observations=collect_observations([layer], [field_name], Feedback()),
        predictors=predictors,
        status=to_object_array([]),
        is_hard_data=np.zeros(0, dtype=bool),
        point_flat_indices=no_indices,
        point_features=no_points,
        training_observations=None,
    )
    training_set = replace(
        source_set.select_rows(no_indices), predictor_grid=predictors.predictor_grid, evidence=Evidence()
    )
    if isinstance(settings.target, ValueOptions):
        training_set = apply_target_transform(training_set, settings.target)
    gridded_observations = GriddedObservations(
        observation_set=observation_set,
        training_set=training_set,
        legend=legend,
        targets=to_object_array([]),
        sample_indices=no_indices,
        observation_indices=no_indices,
    )
    return ModelInputs(settings, gridded_observations, training_set)


def _inherit_class_attributes(inputs: ModelInputs, source_run: RunDirectory) -> ModelInputs:
    """Add the class descriptions and domain restrictions of `source_run` to `inputs`."""
    training_set = inputs.training_set
    predictors = inputs.predictors
    # A prior map is the last predictor and is not transferred, so a restriction to its units is dropped.
    domain_restrictions = {
        class_index: (predictor_index, category_codes)
        for class_index, (predictor_index, category_codes) in source_run.domain_restrictions.items()
        if predictor_index < len(predictors.names)
    }
    if domain_restrictions:
        exclusions = build_exclusion_mask([], domain_restrictions, training_set, predictors.grid, predictors.read_cells)
        training_set = replace(training_set, evidence=replace(training_set.evidence, exclusions=exclusions))
    descriptions = collect_class_descriptions([], training_set.class_names, source_run.class_rows)
    evidence_log = EvidenceLog(class_descriptions=descriptions, domain_restrictions=domain_restrictions)
    return replace(inputs, training_set=exclude_other_classes(training_set), evidence_log=evidence_log)


class ApplicabilityWriter(OutputWriter):
    """Adds to another writer the area of applicability of the samples of both areas."""

    def __init__(
        self, base_writer: OutputWriter, source_set: TrainingSet, inputs: ModelInputs, seed: int, feedback: Feedback
    ) -> None:
        self._base_writer = base_writer
        self._grid = inputs.predictors.grid
        self.model = base_writer.model
        applicability = AreaOfApplicability.fit(source_set, seed, feedback.create_silent())
        target_samples = inputs.training_set.training_samples.subsample_rows(_MAX_TARGET_AREA_SAMPLES, seed)
        applicability = _add_samples(applicability, target_samples.features)
        self.compute_tile = partial(_compute_tile_with_applicability, base_writer.compute_tile, applicability)

    @override
    def create_raster(self, raster_name: str, path: Path) -> AbstractContextManager[RasterWriter]:
        if raster_name == "applicability":
            return create_applicability_raster(path, self._grid)
        return self._base_writer.create_raster(raster_name, path)

    @override
    def check_hard_data(self, raster_paths: Mapping[str, Path], hard_data: TrainingSet) -> BoolArray:
        return self._base_writer.check_hard_data(raster_paths, hard_data)

    @override
    def finalise_outputs(self, run_writer: RunWriter, totals: TileTotals, metadata: RunMetadata) -> RunMetadata:
        return self._base_writer.finalise_outputs(run_writer, totals, metadata)

    @override
    def build_report_sections(
        self, raster_paths: Mapping[str, Path], totals: TileTotals, assessment: AccuracyAssessment
    ) -> list[ReportSection]:
        return self._base_writer.build_report_sections(raster_paths, totals, assessment)


def compute_outside_fraction(totals: TileTotals) -> float:
    """Return the fraction of valid cells outside the area of applicability, from an `ApplicabilityWriter`'s totals."""
    outside_count, valid_count = totals["applicability_counts"]
    return float(outside_count / valid_count)


def _add_samples(applicability: AreaOfApplicability, features: FloatArray) -> AreaOfApplicability:
    """Extend `applicability` by samples with `features` (sample_count, predictor_count), keeping its threshold."""
    weighted_features = applicability.encoding(features) * applicability.feature_weights
    sampled_categories = {
        predictor_index: np.union1d(category_codes, features[:, predictor_index])
        for predictor_index, category_codes in applicability.sampled_categories.items()
    }
    weighted_samples = np.vstack([applicability.weighted_samples, weighted_features])
    return replace(applicability, weighted_samples=weighted_samples, sampled_categories=sampled_categories)


def _compute_tile_with_applicability(
    compute_tile: TileFunction, applicability: AreaOfApplicability, features: FloatArray, window: Window
) -> dict[str, AnyArray]:
    codes = compute_applicability_codes(applicability, features, np.isfinite(features[0]))
    counts = np.array([np.count_nonzero(codes == OUTSIDE_APPLICABILITY_CODE), np.count_nonzero(codes)])
    return compute_tile(features, window) | {"applicability": codes, "applicability_counts": counts}
