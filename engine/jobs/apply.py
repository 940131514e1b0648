"""The task `apply`: a map of a target area from a finished run of a source area."""

from dataclasses import replace
from pathlib import Path

from ..core.samples import TrainingSet
from ..models.registry import fit_across_areas
from ..observations.observation_set import create_sample_locator
from ..predictors.stack import list_predictor_paths
from ..results import Applied, build_run_result
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.files import CLASS_RASTER_NAMES
from ..runs.metadata import TransferMetadata
from ..runs.training_set import read_training_set
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.apply import ApplySettings
from ..settings.predict import MapSettings, PredictValuesSettings
from ..settings.sources import get_layer_paths
from ..workflow.assessment import AccuracyAssessment
from ..workflow.inputs import ModelInputs
from ..workflow.predictor_matching import open_matched_predictors
from ..workflow.regression import PROBABILISTIC_RASTER_NAMES
from ..workflow.run_output import RunOutput, create_output_writer, open_map_run, prepare_output_model
from ..workflow.transfer import (
    ApplicabilityWriter,
    build_prediction_settings,
    compute_outside_fraction,
    load_target_area_inputs,
)


def run(settings: ApplySettings, feedback: Feedback) -> Applied:
    source_run = open_run_directory(settings.run)
    source_set = read_training_set(source_run, settings.execution.threads, feedback)
    map_settings = build_prediction_settings(settings, source_run, source_set)
    raster_names = list(PROBABILISTIC_RASTER_NAMES if source_set.is_regression else CLASS_RASTER_NAMES)
    if isinstance(map_settings, PredictValuesSettings) and map_settings.cutoffs:
        raster_names.append("exceedance")
    if settings.realisation_bands:
        raster_names.append("realisations")
    raster_paths = dict.fromkeys([*raster_names, "applicability"])

    with open_map_run(map_settings, raster_paths, _list_input_paths(settings, source_run), feedback) as run_writer:
        feedback.start_stage(tr("Reading the inputs"), 0.05)
        inputs = _load_inputs(settings, map_settings, source_run, source_set, feedback)

        feedback.start_stage(tr("Fitting the model"), 0.3)
        model = fit_across_areas(source_set, inputs.training_set, settings.execution, feedback)
        output_model, description = prepare_output_model(model, map_settings, inputs.training_set, feedback)
        base_writer = create_output_writer(map_settings, inputs, output_model, raster_names, feedback, source_set)
        output_writer = ApplicabilityWriter(base_writer, source_set, inputs, settings.execution.seed, feedback)
        empty_assessment = AccuracyAssessment(inputs.training_set)
        output = RunOutput(run_writer, output_writer, map_settings, inputs, description, empty_assessment, feedback)

        totals = output.write_rasters()
        outside_fraction = compute_outside_fraction(totals)
        message = tr(
            "This map's accuracy is unknown, and may be far below the first area's, whatever its uncertainty shows. "
            "{share:.0%} of it is outside the area of applicability."
        )
        feedback.warn(message.format(share=outside_fraction))

        # Later steps learn the kind of map from the source run's task name and from `map_settings`.
        metadata = output.write_tables(source_run.metadata.task_name, totals, sample_columns={})
        metadata = replace(
            metadata,
            settings=settings.to_flat_dict() | map_settings.to_flat_dict(),
            transfer=TransferMetadata(outside_fraction=round(outside_fraction, 4)),
        )
        output.finish(metadata, totals)
    return build_run_result(Applied, open_run_directory(settings.out))


def _list_input_paths(settings: ApplySettings, source_run: RunDirectory) -> list[Path | str]:
    paths = [*source_run.file_paths, *list_predictor_paths(settings.rasters), *get_layer_paths(settings.samples)]
    if settings.class_table:
        paths.append(settings.class_table)
    return paths


def _load_inputs(
    settings: ApplySettings,
    map_settings: MapSettings,
    source_run: RunDirectory,
    source_set: TrainingSet,
    feedback: Feedback,
) -> ModelInputs:
    sample_inputs = map_settings.observations
    locate_samples = None
    if sample_inputs.samples:
        target_field = map_settings.target.target_field
        locate_samples = create_sample_locator([sample_inputs.samples], [target_field], sample_inputs, feedback)
    predictors = open_matched_predictors(source_run, source_set.predictor_grid, settings, feedback, locate_samples)
    inputs = load_target_area_inputs(map_settings, predictors, source_run, source_set, feedback)
    if new_class_names := inputs.training_set.class_names[len(source_set.class_names) :]:
        message = tr("The first area lacks these classes: {names}.")
        feedback.warn(message.format(names=format_list(new_class_names, MAX_LISTED_NAMES)))
    return inputs
