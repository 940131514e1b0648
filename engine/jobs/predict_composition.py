"""The task `predict-composition`: a map of the parts of a whole, such as sand, silt and clay."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import starmap

from ..core.arrays import AnyArray
from ..core.model import FittedModel
from ..core.samples import TrainingSet
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.read import read_raster_overview
from ..io.vector.read import check_coordinate_fields
from ..models.exact.composition import CompositionCopula
from ..observations.compositions import CompositionSamples, aggregate_compositions, validate_composition_options
from ..observations.position_checks import check_sample_positions
from ..observations.status_layers import write_sample_layers
from ..predictors.stack import list_predictor_paths
from ..report.elements import ReportSection
from ..report.run_summary import format_lack_of_skill, format_score_line
from ..results import CompositionRun, build_run_result
from ..runs.directory import open_run_directory
from ..runs.files import REPORT_FILENAME, SAMPLES_FILENAME
from ..runs.metadata import CompositionMetadata, PartScoresMetadata
from ..runs.writer import RunWriter, build_run_metadata
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.memory import require_memory
from ..runtime.messages import tr
from ..runtime.threads import resolve_thread_count
from ..settings.composition import DEFAULT_REALISATION_COUNT, PredictCompositionSettings
from ..settings.sources import get_layer_paths
from ..validation.evaluation import EvaluationResult
from ..workflow.assessment import scatter_to_all_samples
from ..workflow.composition import (
    STATISTIC_RASTER_NAMES,
    TEXTURE_RASTER_NAMES,
    CompositionMap,
    condition_part_models,
    cross_validate_parts,
    find_texture_indices,
    fit_part_models,
)
from ..workflow.inputs import load_observation_set
from ..workflow.mapping import TileTask, verify_hard_data, write_tiles
from ..workflow.run_output import open_map_run

_REALISATION_BYTES_PER_CELL = 64  # For each part of each realisation, in the several arrays that a thread holds.


def run(settings: PredictCompositionSettings, feedback: Feedback) -> CompositionRun:
    sample_inputs = settings.observations
    validate_composition_options(settings.target, sample_inputs)
    texture_indices = find_texture_indices(settings.target)
    realisation_count = _get_realisation_count(settings)
    raster_names = [*STATISTIC_RASTER_NAMES, *(TEXTURE_RASTER_NAMES if texture_indices else ())]
    if realisation_count:
        raster_names.append("realisations")
    input_paths = [
        *list_predictor_paths(settings.rasters),
        *get_layer_paths(sample_inputs.samples, *sample_inputs.more_samples),
    ]
    with open_map_run(settings, dict.fromkeys(raster_names), input_paths, feedback) as run_writer:
        feedback.start_stage(tr("Reading the inputs"), 0.05)
        samples = _load_samples(settings, realisation_count, feedback)
        observation_set = samples.gridded_observations.observation_set
        training_set = samples.gridded_observations.training_set

        feedback.start_stage(tr("Fitting the model"), 0.5)
        fitted_models = fit_part_models(training_set, settings.execution, feedback.create_subrange(0, 0.7))
        composition_map = CompositionMap(
            regressors=condition_part_models(fitted_models, training_set, settings.execution.threads, feedback),
            copula=CompositionCopula.fit(training_set.training_samples),
            part_names=settings.target.value_fields,
            total=samples.total,
            texture_indices=texture_indices,
            realisation_count=realisation_count,
        )
        feedback.start_stage(tr("Estimating the accuracy"), 0.6)
        results = _assess_parts(training_set, fitted_models, composition_map, settings, feedback)

        feedback.start_stage(tr("Mapping"), 0.95)
        predictors = observation_set.predictors
        paths = run_writer.staged_raster_paths
        rasters = {name: composition_map.create_raster(name, paths[name], predictors.map_area.grid) for name in paths}
        task = TileTask(composition_map, predictors)
        write_tiles(task, rasters, settings.map_options.scheduler, settings.execution.threads, feedback)
        hard_data = predictors.map_area.crop_samples(training_set.hard_data)
        verify_hard_data(composition_map.check_hard_data, paths, hard_data, feedback)

        feedback.start_stage(tr("Writing the results"), 1)
        columns = _build_sample_columns(samples, settings.target.value_fields, results)
        write_sample_layers(run_writer.stage_file(SAMPLES_FILENAME), samples.gridded_observations, columns, feedback)
        if settings.map_options.report:
            _write_report(run_writer, samples, settings.target.value_fields, results, feedback)
        metadata = build_run_metadata(
            "predict-composition",
            settings,
            predictors,
            run_writer.raster_paths,
            run_writer.directory,
            estimated_accuracy=None,
            sample_status_counts=observation_set.count_statuses(),
            composition=CompositionMetadata(
                total=samples.total, scores=list(starmap(_build_part_scores, results.items()))
            ),
            warnings=feedback.warnings,
        )
        run_writer.write_metadata(metadata)
    return build_run_result(CompositionRun, open_run_directory(settings.out, allow_composition=True))


def _get_realisation_count(settings: PredictCompositionSettings) -> int:
    if settings.realisations and not settings.realisation_bands:
        raise UserError(tr("“Realisations” needs “Write the realisations”. Turn that on, or leave the option unset."))
    return (settings.realisations or DEFAULT_REALISATION_COUNT) if settings.realisation_bands else 0


def _load_samples(
    settings: PredictCompositionSettings, realisation_count: int, feedback: Feedback
) -> CompositionSamples:
    observation_set = load_observation_set(settings, settings.execution.threads, feedback)
    grid = observation_set.predictors.grid
    check_coordinate_fields(observation_set.observations.layers, settings.observations.coordinate_options)
    check_sample_positions(observation_set.observations, grid, feedback)
    cell_count = resolve_thread_count(settings.execution.threads) * min(TILE_SIZE**2, grid.cell_count)
    require_memory(_REALISATION_BYTES_PER_CELL * realisation_count * len(settings.target.value_fields) * cell_count)
    return aggregate_compositions(observation_set, settings.target, settings.observations, feedback)


def _assess_parts(
    training_set: TrainingSet,
    fitted_models: Sequence[FittedModel],
    composition_map: CompositionMap,
    settings: PredictCompositionSettings,
    feedback: Feedback,
) -> dict[str, EvaluationResult]:
    """Log the held-out scores, and return the results by part. There are none if the samples form no folds."""
    try:
        results = cross_validate_parts(training_set, fitted_models, composition_map, settings.execution, feedback)
    except UserError as error:
        feedback.warn(tr("The accuracy could not be estimated: {reason}").format(reason=error))
        return {}
    results_by_part = dict(zip(composition_map.part_names, results, strict=True))
    for name, result in results_by_part.items():
        feedback.info(format_score_line(name, result.scores, result.split.evaluation_samples))
        if not result.has_skill:
            feedback.warn(f"{name}: {format_lack_of_skill(is_regression=True)}")
    return results_by_part


def _build_part_scores(name: str, result: EvaluationResult) -> PartScoresMetadata:
    scores = result.scores
    coverage = float(scores.coverage.value) if scores.coverage else None
    return PartScoresMetadata(
        part_name=name, has_skill=result.has_skill, rmse=float(scores.rmse.value), coverage=coverage
    )


def _build_sample_columns(
    samples: CompositionSamples, part_names: Sequence[str], results: Mapping[str, EvaluationResult]
) -> dict[str, AnyArray]:
    """Return each part as it was modelled, and its held-out prediction, all `(sample_count,)`."""
    training_set = samples.gridded_observations.training_set
    columns = {f"used_{name}": samples.total * training_set.target[:, index] for index, name in enumerate(part_names)}
    predictions = {f"expected_{name}": result.predicted_target for name, result in results.items()}
    return columns | scatter_to_all_samples(training_set, predictions)


def _write_report(
    run_writer: RunWriter,
    samples: CompositionSamples,
    part_names: Sequence[str],
    results: Mapping[str, EvaluationResult],
    feedback: Feedback,
) -> None:
    from ..report import composition, maps  # They need matplotlib and Jinja2, which are optional.
    from ..report.page import write_html_report
    from ..report.samples import build_status_tables

    observation_set = samples.gridded_observations.observation_set
    map_area = observation_set.predictors.map_area
    training_set = map_area.crop_samples(samples.gridded_observations.training_set)
    predictor_grid = replace(training_set.predictor_grid, shape=map_area.grid.shape)
    figure_builder = maps.MapFigureBuilder(replace(training_set, predictor_grid=predictor_grid), map_area.grid.bounds)
    images = {
        name: read_raster_overview(path, maps.MAX_IMAGE_SIZE)
        for name, path in run_writer.staged_raster_paths.items()
        if name not in ("quantiles", "realisations")
    }
    status_tables = build_status_tables(observation_set.count_statuses(), feedback.warnings, {})
    sections = [
        *composition.build_composition_sections(figure_builder, images, part_names, results),
        ReportSection(tr("Samples"), [*samples.notes, *status_tables]),
        ReportSection(tr("Method"), [composition.describe_composition_method()]),
    ]
    title = tr("Predicted map of “{field}”").format(field=", ".join(part_names))
    write_html_report(run_writer.stage_file(REPORT_FILENAME), title, sections, feedback)
