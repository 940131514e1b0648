"""A prediction run for classes or values: read the inputs, fit, condition, cross-validate and write the outputs."""

import math
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..core.model import Classifier, FittedModel, PredictiveModel, SerialisableModel
from ..core.samples import SampleTable, TrainingSet
from ..models.exact.classifier import ConditionedClassifier
from ..models.exact.incremental import confine_update
from ..models.registry import condition_model, fit_method
from ..report.elements import ModelDescription
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.files import (
    CHANGE_RASTER_FILENAME,
    CHANGE_TABLE_FILENAME,
    MODEL_FILENAME,
    OUT_OF_FOLD_FILENAME,
    REVISIONS_FILENAME,
    SAMPLES_FILENAME,
    TRAINING_SET_FILENAME,
)
from ..runs.map_state import PreviousMap
from ..runs.maps import ClassMap
from ..runs.metadata import RevisionsMetadata
from ..runs.model import write_model
from ..runs.out_of_fold import write_out_of_fold_predictions
from ..runs.training_set import write_training_set
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.predict import MapSettings
from .assessment import AccuracyAssessment, assess_accuracy
from .inherited_layers import store_inputs
from .inputs import ModelInputs, list_input_paths, load_inputs
from .revisions import write_revisions
from .run_output import RunOutput, create_output_writer, open_map_run, prepare_output_model
from .stratigraphy import write_stratigraphic_field
from .tile_plan import plan_tiles

if TYPE_CHECKING:
    from .edit_plan import EditPlan
    from .update import RunUpdater, UpdatePlan

_READING_PROGRESS = 0.05  # The fraction of the progress bar that reading the inputs fills.
_MAX_FITTING_PROGRESS = 0.85
_FITTING_COST_PER_SAMPLE = 5000  # In units of the time to predict one cell.


class _AssessedModel(NamedTuple):
    fitted_model: FittedModel
    fitted_samples: SampleTable  # In an update, these are the previous run's samples.
    output_model: PredictiveModel
    description: ModelDescription
    assessment: AccuracyAssessment
    previous_map: PreviousMap | None  # Set if `output_model` keeps that map where it hardly changes.


def run_prediction(
    task_name: str,
    settings: MapSettings,
    raster_paths: Mapping[str, Path | None],
    feedback: Feedback,
    updater: "RunUpdater | None" = None,
    map_bedrock: Callable[[RunWriter, ModelInputs], None] | None = None,
    edit_plan: "EditPlan | None" = None,
) -> RunDirectory:
    """Write a run to `settings.out`. `raster_paths` names its rasters, each with its path or None for the default."""
    input_paths = list_input_paths(settings)
    update_filenames = []
    if updater:
        input_paths += updater.list_protected_paths(settings.out)
        if updater.get_legend(settings):
            update_filenames = [CHANGE_RASTER_FILENAME, CHANGE_TABLE_FILENAME]

    with (
        open_map_run(settings, raster_paths, input_paths, feedback, update_filenames) as run_writer,
        ExitStack() as stack,
    ):
        feedback.start_stage(tr("Reading the inputs"), _READING_PROGRESS)
        previous_legend = updater.get_legend(settings) if updater else None
        inputs = load_inputs(settings, settings.method_options.execution, feedback, previous_legend)
        has_prior_map = inputs.training_set.evidence.prior_map is not None
        if has_prior_map:
            run_writer.stage_file(REVISIONS_FILENAME)  # So that a clash is reported before the fit.
        all_samples = inputs.training_set
        edits = stack.enter_context(edit_plan.prepare(inputs, feedback)) if edit_plan else None
        inputs = edits.inputs if edits else inputs
        update_plan = updater.plan_update(inputs, all_samples, settings, feedback) if updater else None
        if map_bedrock:
            map_bedrock(run_writer, inputs)

        model = _fit_and_assess(inputs.training_set, settings, update_plan, feedback)
        validated_distance_m = _get_validated_distance(model.assessment, updater if update_plan else None)
        if isinstance(model.output_model, Classifier):
            for raster_name in model.output_model.extra_raster_names:
                run_writer.add_raster(raster_name)
        if validated_distance_m:
            run_writer.add_raster("untested")

        store_inputs(run_writer, inputs, feedback)
        output_model = model.output_model
        edit_output = None
        if edits and isinstance(output_model, ConditionedClassifier):
            from .edit_output import EditOutput

            is_fit_reused = bool(update_plan and update_plan.reusable_fit)
            edit_output = EditOutput.build(edits, output_model, run_writer, feedback, is_fit_reused=is_fit_reused)
            output_model = edit_output.model
            inputs = edit_output.inputs

        raster_names = list(run_writer.raster_paths)
        output_writer = create_output_writer(settings, inputs, output_model, raster_names, feedback)
        output = RunOutput(run_writer, output_writer, settings, inputs, model.description, model.assessment, feedback)
        tile_plan = plan_tiles(model.output_model, inputs, settings, raster_names, model.previous_map, feedback)
        totals = output.write_rasters(validated_distance_m, tile_plan.kept_tiles)
        tile_plan.write_state(run_writer)
        metadata = output.write_tables(task_name, totals, update_plan.sample_columns if update_plan else {})
        write_training_set(run_writer.stage_file(TRAINING_SET_FILENAME), inputs.build_transferable_set())
        revisions = _write_revisions(run_writer, inputs, updater, feedback) if has_prior_map else None
        model_checksum = _write_model_files(run_writer, model)
        update = updater.write_changes(run_writer, update_plan, inputs, feedback) if updater and update_plan else None
        metadata = replace(
            metadata,
            class_breaks=list(inputs.class_breaks) or None,
            revisions=revisions,
            model_checksum=model_checksum,
            update=update,
            validated_distance_m=validated_distance_m,
            edits=edit_output.write_strokes(run_writer, feedback) if edit_output else None,
        )
        output.finish(metadata, totals)
    return open_run_directory(settings.out)


def _fit_and_assess(
    training_set: TrainingSet, settings: MapSettings, update_plan: "UpdatePlan | None", feedback: Feedback
) -> _AssessedModel:
    """Fit a model, or reuse the one in `update_plan`. Then condition and cross-validate it."""
    options = settings.method_options
    progress_span = _MAX_FITTING_PROGRESS * _estimate_fitting_time_fraction(settings.method, training_set)
    fitting_fraction = 0.6 if settings.map_options.report else 0.8  # A report lengthens the cross-validation.
    feedback.start_stage(tr("Fitting the model"), _READING_PROGRESS + progress_span * fitting_fraction)
    fitted_model: FittedModel
    if update_plan and update_plan.reusable_fit:
        fitted_model, fitted_samples, previous_map = update_plan.reusable_fit
    else:
        fitted_model = fit_method(settings.method, training_set, options, feedback.create_subrange(0, 0.7))
        fitted_samples = training_set.training_samples
        previous_map = None
    model = condition_model(fitted_model, training_set, options.execution.threads, feedback.create_subrange(0.7, 1))
    if previous_map and isinstance(model, ConditionedClassifier):
        model = confine_update(model, previous_map.state.lattice_images, training_set, feedback.create_silent())
    output_model, description = prepare_output_model(model, settings, training_set, feedback)

    feedback.start_stage(tr("Estimating the accuracy"), _READING_PROGRESS + progress_span)
    reused_result = update_plan.evaluation_result if update_plan else None
    assessment = assess_accuracy(training_set, fitted_model, model, settings, feedback, reused_result)
    return _AssessedModel(fitted_model, fitted_samples, output_model, description, assessment, previous_map)


def _estimate_fitting_time_fraction(method: str, training_set: TrainingSet) -> float:
    """Return roughly the fraction of a run's time that fitting takes, so that the progress bar moves evenly."""
    if method == "exact-published":
        return 1.0
    fitting_cost = _FITTING_COST_PER_SAMPLE * len(training_set)
    return fitting_cost / (fitting_cost + math.prod(training_set.predictor_grid.shape))


def _get_validated_distance(assessment: AccuracyAssessment, updater: "RunUpdater | None") -> float | None:
    """Return the distance in metres beyond which cells are untested. An update without an estimate inherits it."""
    if assessment.evaluation_result:
        return assessment.validated_distance_m
    return updater.validated_distance_m if updater else None


def _write_revisions(
    run_writer: RunWriter, inputs: ModelInputs, updater: "RunUpdater | None", feedback: Feedback
) -> RevisionsMetadata:
    raster_paths = run_writer.staged_raster_paths
    map_area = inputs.predictors.map_area
    class_map = ClassMap(map_area.grid, inputs.legend, raster_paths["prediction"], raster_paths["probabilities"])
    revisions_path = run_writer.stage_file(REVISIONS_FILENAME)
    samples_path = run_writer.stage_file(SAMPLES_FILENAME)
    samples = map_area.crop_samples(inputs.training_set)
    # The accepted changes are inherited from the run that is updated, and from any that is overwritten.
    previous_directories = [run_writer.directory, updater.previous_run.path] if updater else [run_writer.directory]
    previous_paths = [directory / REVISIONS_FILENAME for directory in previous_directories]
    return write_revisions(revisions_path, samples_path, class_map, samples, feedback, previous_paths)


def _write_model_files(run_writer: RunWriter, model: _AssessedModel) -> str | None:
    """Write what an update reuses, and return the model's checksum. Return None if the model cannot be stored."""
    if not isinstance(model.fitted_model, SerialisableModel):
        return None
    checksum = write_model(run_writer.stage_file(MODEL_FILENAME), model.fitted_model, model.fitted_samples)
    write_stratigraphic_field(run_writer, model.output_model)
    if predictions := model.assessment.out_of_fold_predictions:
        write_out_of_fold_predictions(run_writer.stage_file(OUT_OF_FOLD_FILENAME), predictions)
    return checksum
