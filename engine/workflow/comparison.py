"""Comparison of methods on the same held-out samples, for classes or values."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..core.arrays import AnyArray
from ..io.tables.spreadsheet import write_csv
from ..models.registry import fit_and_condition
from ..report.comparison import build_comparison_sections
from ..report.elements import ReportSection
from ..report.page import write_html_report
from ..report.run_summary import format_score_line
from ..report.samples import build_status_tables
from ..runs.metadata import ComparisonMetadata, write_run_metadata
from ..runs.transaction import open_output_transaction
from ..runs.writer import build_job_metadata
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.sources import get_layer_paths
from ..settings.validate import ComparisonSettings
from ..validation.comparison import MethodComparison
from ..validation.cross_validation import assign_folds, evaluate_method
from ..validation.evaluation import EvaluationSplit
from ..validation.scores import BootstrapScore, PredictionScores
from .assessment import log_evaluation_caveats, scatter_to_all_samples, warn_about_leakage
from .inputs import ModelInputs, list_input_paths, load_inputs

# By field of the result. A run uses none of these names, so a comparison can share its directory.
_FILENAMES = {"scores": "validation.csv", "samples": "validation_samples.gpkg", "report": "validation.html"}
_METADATA_FILENAME = "validation.json"
# The columns of validation.csv, each with its attribute of `PredictionScores`.
_CLASSIFICATION_SCORES = {
    "accuracy": "accuracy",
    "rand_index": "rand_index",
    "brier": "brier_score",
    "calibration": "calibration_error",
}
_REGRESSION_SCORES = {"rmse": "rmse", "r2": "r2", "bias": "bias", "coverage": "coverage"}


class ExtraTableSpec(NamedTuple):
    filename: str
    header: Sequence[str]
    build_rows: Callable[[MethodComparison], Iterable[Sequence[Any]]]


class ComparisonOutputs(NamedTuple):
    paths: dict[str, Path]  # By field of the result.
    best_method: str


def compare_methods(
    task_name: str, settings: ComparisonSettings, extra_tables: Mapping[str, ExtraTableSpec], feedback: Feedback
) -> ComparisonOutputs:
    """Evaluate `settings.methods`, and write the scores, the samples, the report and `extra_tables`."""
    output_directory = settings.comparison.out
    filenames = _FILENAMES | {key: table.filename for key, table in extra_tables.items()}
    paths = {key: output_directory / filename for key, filename in filenames.items()}
    metadata_path = output_directory / _METADATA_FILENAME
    input_paths = [*list_input_paths(settings), *get_layer_paths(settings.comparison.test_samples)]
    if not settings.methods:
        raise UserError(tr("Choose at least one method."))

    output_paths = [*paths.values(), metadata_path]
    with open_output_transaction(output_paths, input_paths, settings.comparison.overwrite) as transaction:
        feedback.start_stage(tr("Reading the inputs"), 0.05)
        inputs = load_inputs(settings, settings.method_options.execution, feedback)
        comparison = _evaluate_methods(_create_split(inputs, settings, feedback), settings, feedback)

        feedback.start_stage(tr("Writing the report"), 1)
        _write_scores(transaction.stage_file(paths["scores"]), comparison)
        for key, table in extra_tables.items():
            write_csv(transaction.stage_file(paths[key]), table.header, table.build_rows(comparison))
        sample_columns = scatter_to_all_samples(inputs.training_set, _build_sample_columns(comparison))
        inputs.write_status_layers(transaction.stage_file(paths["samples"]), sample_columns, feedback)
        job_metadata = build_job_metadata(task_name, settings, inputs.predictors)
        metadata = ComparisonMetadata(**vars(job_metadata), evidence=inputs.evidence_metadata)
        write_run_metadata(transaction.stage_file(metadata_path), metadata)
        _write_report(transaction.stage_file(paths["report"]), comparison, inputs, settings, feedback)
    return ComparisonOutputs(paths, comparison.ranked_methods[0])


def _create_split(inputs: ModelInputs, settings: ComparisonSettings, feedback: Feedback) -> EvaluationSplit:
    """Return cross-validation folds, or the separate test samples if `settings` has any."""
    training_set = inputs.training_set
    if not settings.comparison.test_samples:
        seed = settings.method_options.execution.seed
        fold_indices = assign_folds(training_set.evaluation_samples, settings.comparison.cross_validation, seed)
        return EvaluationSplit(training_set, fold_indices)

    test_set = inputs.load_test_set(settings.comparison.test_samples, feedback).training_samples
    is_training_cell = training_set.contains_cells(test_set.cells)
    if is_training_cell.all():
        raise UserError(tr("Every test sample shares its cell with a training sample. Choose a separate test layer."))
    if is_training_cell.any():
        message = tr("Test cells that also hold a training sample, and are not scored: {count}.")
        feedback.warn(message.format(count=is_training_cell.sum()))
    return EvaluationSplit(training_set, test_set=test_set.select_rows(~is_training_cell))


def _evaluate_methods(split: EvaluationSplit, settings: ComparisonSettings, feedback: Feedback) -> MethodComparison:
    """Evaluate each distinct method on `split`. Raise `UserError` only if all of them fail."""
    comparison = MethodComparison(split)
    methods = list(dict.fromkeys(settings.methods))
    for method_number, method in enumerate(methods, start=1):
        feedback.start_stage(tr("Testing {method}").format(method=method), 0.05 + 0.9 * method_number / len(methods))
        # With folds, the progress counts the folds. Without them there is one fit, which reports its own.
        fit_feedback = feedback.create_subrange(0, 1) if split.fold_indices is None else feedback.create_silent()
        fit_model = partial(fit_and_condition, method, options=settings.method_options, feedback=fit_feedback)
        try:
            result = evaluate_method(fit_model, split, feedback)
        except UserError as error:
            comparison.failures[method] = str(error)
            feedback.warn(f"{method}: {comparison.format_note(method)}")
        else:
            comparison.results[method] = result
            score_line = format_score_line(method, result.scores, split.evaluation_samples)
            feedback.info(f"{score_line} {comparison.format_note(method)}".strip())
    if not comparison.results:
        raise UserError("\n".join(f"{method}: {comparison.format_note(method)}" for method in methods))

    for baseline_name, scores in split.baselines.items():
        feedback.info(format_score_line(baseline_name, scores, split.evaluation_samples))
    log_evaluation_caveats(split, feedback)
    warn_about_leakage(split.training_set, feedback)
    return comparison


def _write_scores(path: Path, comparison: MethodComparison) -> None:
    """Write one row for each method and baseline. A score that is not available is left empty."""
    samples = comparison.split.evaluation_samples
    attribute_by_column = _REGRESSION_SCORES if samples.is_regression else _CLASSIFICATION_SCORES
    scale_column = {}
    if samples.is_regression:
        scale_column["scale"] = "ln" if samples.is_log_transformed else "value"

    def build_row(method: str, scores: PredictionScores | None, note: str) -> list[Any]:
        column_scores: list[BootstrapScore | None] = [
            getattr(scores, attribute) if scores else None for attribute in attribute_by_column.values()
        ]
        values = [float(f"{score.value:.5g}") if score else None for score in column_scores]
        standard_errors = [float(f"{score.standard_error:.5g}") if score else None for score in column_scores]
        sample_count = len(samples) if scores else None
        return [method, *values, *standard_errors, sample_count, *scale_column.values(), note]

    rows = [build_row(name, result.scores, comparison.format_note(name)) for name, result in comparison.results.items()]
    rows += [build_row(name, None, comparison.format_note(name)) for name in comparison.failures]
    rows += [build_row(name, scores, tr("Baseline")) for name, scores in comparison.split.baselines.items()]
    error_columns = [f"{column}_error" for column in attribute_by_column]
    write_csv(path, ["method", *attribute_by_column, *error_columns, "samples", *scale_column, "note"], rows)


def _build_sample_columns(comparison: MethodComparison) -> dict[str, AnyArray]:
    """Return each evaluation sample's fold number and each method's out-of-fold prediction."""
    if comparison.split.fold_indices is None:
        return {}
    columns: dict[str, AnyArray] = {"fold": comparison.split.fold_indices + 1}
    for method, result in comparison.results.items():
        columns["expected_" + method.replace("-", "_")] = result.predicted_target
    return columns


def _write_report(
    path: Path, comparison: MethodComparison, inputs: ModelInputs, settings: ComparisonSettings, feedback: Feedback
) -> None:
    target_name = inputs.gridded_observations.observation_set.observations.target_name
    title = tr("Methods compared for “{field}”").format(field=target_name)
    sections = build_comparison_sections(comparison, settings, inputs.legend, inputs.predictors.grid.bounds)
    status_tables = build_status_tables(inputs.status_counts, feedback.warnings, inputs.evidence_log.status_counts)
    write_html_report(path, title, [*sections, ReportSection(tr("Samples"), status_tables)], feedback)
