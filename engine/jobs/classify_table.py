"""The task `classify-table`: a classifier fitted to the labelled rows of a table, and applied to the others."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, FloatArray
from ..core.model import Classifier
from ..core.samples import Legend, TrainingSet
from ..io.tables.field_names import prefix_conflicting_columns
from ..io.tables.spreadsheet import write_csv
from ..io.vector.geometry import unify_geometry_type
from ..io.vector.qml import (
    QmlSymbol,
    build_categorised_style,
    create_fill_symbol,
    create_line_symbol,
    create_marker_symbol,
)
from ..io.vector.raw_layer import RawLayer, read_raw_layer
from ..io.vector.write import write_layer
from ..models.registry import fit_and_condition
from ..observations.palette import assign_class_colours, get_style_colours
from ..observations.table_training_set import TableRowStatus, build_table_training_set
from ..report.accuracy import build_class_score_tables
from ..report.elements import ModelDescription, ReportSection, SectionItem
from ..report.models.description import describe_model
from ..report.page import write_html_report
from ..report.run_summary import format_lack_of_skill, format_worst_recall
from ..results import ClassedTable
from ..runs.metadata import RUN_FORMAT_VERSION, TableClassificationMetadata, write_run_metadata
from ..runs.transaction import open_output_transaction
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.classify_table import ClassifyTableSettings
from ..settings.sources import get_layer_paths
from ..validation.cross_validation import evaluate_method, predict_in_batches
from ..validation.evaluation import EvaluationSplit
from ..validation.folds import assign_random_folds

_RESULT_FILENAMES = {"units": "units.gpkg", "units_csv": "units.csv", "report": "units.html"}  # By result field.
_METADATA_FILENAME = "units.json"
# Every method writes this one name, so that the rules of an earlier method cannot remain beside new results.
_METHOD_FILENAME = "method.txt"
_FOLD_COUNT = 10
_LARGE_TABLE_FOLD_COUNT = 5
_LARGE_TABLE_ROW_COUNT = 2000
_PROBABILITY_DECIMALS = 4
_SYMBOL_FACTORIES: dict[str, Callable[[str], QmlSymbol]] = {
    "Point": create_marker_symbol,
    "LineString": create_line_symbol,
    "Polygon": create_fill_symbol,
}


def run(settings: ClassifyTableSettings, feedback: Feedback) -> ClassedTable:
    paths = {key: settings.out / filename for key, filename in _RESULT_FILENAMES.items()}
    metadata_path = settings.out / _METADATA_FILENAME
    method_path = settings.out / _METHOD_FILENAME
    output_paths = [*paths.values(), metadata_path, method_path]
    sources = [settings.known, settings.unknown] if settings.unknown else [settings.known]
    with open_output_transaction(output_paths, get_layer_paths(*sources), settings.overwrite) as transaction:
        feedback.start_stage(tr("Reading the inputs"), 0.2)
        field_names = (*settings.fields, *settings.categorical)
        layers = [
            read_raw_layer(source, lambda _: True, field_names, settings.table_format, feedback) for source in sources
        ]
        tables = [layer.table for layer in layers]
        training_set, features, statuses, category_keys = build_table_training_set(tables, settings, feedback)

        feedback.start_stage(tr("Fitting the model"), 0.3)
        classifier = _fit_classifier(training_set, settings, feedback)
        description = describe_model(classifier)
        feedback.info(description.text)
        class_names = classifier.output_class_names or training_set.class_names
        style_colours = get_style_colours(settings.known, settings.class_field, class_names)
        legend = Legend(class_names, assign_class_colours(class_names, style_colours))

        feedback.start_stage(tr("Estimating the accuracy"), 0.7)
        accuracy, accuracy_elements = _cross_validate(training_set, legend, settings, feedback)

        feedback.start_stage(tr("Writing the results"), 1)
        output_layer = layers[-1]  # The unknown units if there are any, otherwise the known ones.
        output_rows = slice(-len(output_layer.table), None)
        predictions = _predict_columns(classifier, class_names, features[output_rows], statuses[output_rows], feedback)
        columns = prefix_conflicting_columns(predictions, output_layer.table.to_typed_columns()) | predictions
        _write_units_layer(transaction.stage_file(paths["units"]), output_layer, columns, legend)
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        write_csv(transaction.stage_file(paths["units_csv"]), list(columns), rows)
        _write_method_file(transaction.stage_file(method_path), description, category_keys)

        sections = [
            ReportSection(tr("Method"), [description.text, *description.elements, *category_keys]),
            ReportSection(tr("Accuracy"), accuracy_elements),
            ReportSection(tr("Warnings"), feedback.warnings),
        ]
        title = tr("Units classed by “{field}”").format(field=settings.class_field)
        write_html_report(transaction.stage_file(paths["report"]), title, sections, feedback)
        metadata = TableClassificationMetadata(
            format_version=RUN_FORMAT_VERSION,
            task_name="classify-table",
            settings=settings.to_flat_dict(),
            selected_parameters=classifier.get_selected_parameters(),
            estimated_accuracy=accuracy,
        )
        write_run_metadata(transaction.stage_file(metadata_path), metadata)
    feedback.info(tr("The results are in {folder}.").format(folder=settings.out))
    return ClassedTable(out=settings.out, estimated_accuracy=accuracy, **paths)


def _fit_classifier(training_set: TrainingSet, settings: ClassifyTableSettings, feedback: Feedback) -> Classifier:
    model = fit_and_condition(settings.method, training_set, settings.method_options, feedback)
    if not isinstance(model, Classifier):
        raise TypeError(f"method {settings.method!r} must give a Classifier, got {type(model).__name__}.")
    return model


def _cross_validate(
    training_set: TrainingSet, legend: Legend, settings: ClassifyTableSettings, feedback: Feedback
) -> tuple[float | None, list[SectionItem]]:
    """Return the accuracy on random folds and the report's elements on it, or None and no elements if a fit fails."""
    fold_count = _FOLD_COUNT if len(training_set) < _LARGE_TABLE_ROW_COUNT else _LARGE_TABLE_FOLD_COUNT
    fold_indices = assign_random_folds(training_set, fold_count, settings.method_options.execution.seed)
    fit_fold = partial(_fit_classifier, settings=settings, feedback=feedback.create_silent())
    try:
        result = evaluate_method(fit_fold, EvaluationSplit(training_set, fold_indices), feedback)
    except UserError as error:
        feedback.warn(tr("The accuracy could not be estimated: {reason}").format(reason=error))
        return None, []

    accuracy = result.scores.accuracy
    baseline_accuracy = result.scores.confusion_matrix.sum(axis=1).max() / len(training_set)
    summary = tr(
        "Held out in turn, {accuracy:.0%} ± {error:.0%} of the known units were classed right. "
        "Guessing the commonest class scores {guess:.0%}."
    ).format(accuracy=accuracy.value, error=accuracy.standard_error, guess=baseline_accuracy)
    summary += " " + format_worst_recall(*result.worst_recall)
    if result.has_skill:
        feedback.info(summary)
    else:
        summary = f"{format_lack_of_skill(is_regression=False)} {summary}"
        feedback.warn(summary)
    return round(float(accuracy.value), 4), [summary, *build_class_score_tables(result, legend)]


def _predict_columns(
    classifier: Classifier, class_names: tuple[str, ...], features: FloatArray, statuses: AnyArray, feedback: Feedback
) -> dict[str, AnyArray]:
    """Return the output fields for `features` (row_count, predictor_count). They are NULL in incomplete rows."""
    is_complete = statuses != TableRowStatus.INCOMPLETE
    if not is_complete.any():
        raise UserError(tr("No unknown unit has all the predictor fields filled in."))
    complete_features = features[is_complete]
    dummy_cells = np.zeros((len(complete_features), 2), dtype=int)  # A table has no grid.
    probabilities = np.full((len(features), len(class_names)), np.nan)
    probabilities[is_complete] = predict_in_batches(classifier, complete_features, dummy_cells, feedback)
    extra_values = np.full((len(features), len(classifier.extra_raster_names)), np.nan)
    if classifier.extra_raster_names:
        extra_values[is_complete] = classifier.predict_extra_rasters(complete_features, dummy_cells)

    predicted_names = np.array(class_names, dtype=object)[probabilities.argmax(axis=1)]
    predicted_names[~is_complete] = None
    columns = {
        "status": statuses,
        "predicted": predicted_names,
        "probability": probabilities.max(axis=1).round(_PROBABILITY_DECIMALS),
    }
    columns.update(zip(classifier.extra_raster_names, extra_values.T, strict=True))
    for class_name, class_probabilities in zip(class_names, probabilities.T, strict=True):
        columns[f"p_{class_name}"] = class_probabilities.round(_PROBABILITY_DECIMALS)
    return columns


def _write_units_layer(path: Path, layer: RawLayer, columns: dict[str, AnyArray], legend: Legend) -> None:
    """Write `columns` with the geometries of `layer`, if it has any, styled by predicted class."""
    geometry_type, geometries = unify_geometry_type(layer)
    style = ""
    if create_symbol := _SYMBOL_FACTORIES.get(geometry_type.removeprefix("Multi")):
        categories = [
            (name, name, create_symbol(colour)) for name, colour in zip(legend.names, legend.colours, strict=True)
        ]
        style = build_categorised_style("predicted", categories)
    write_layer(path, "units", layer.crs, geometry_type, geometries, columns, style)


def _write_method_file(path: Path, description: ModelDescription, category_keys: Sequence[str]) -> None:
    """Write the model's own files, or else its description, followed by the keys to the coded text fields."""
    content = b"".join(description.files.values()) or f"{description.text}\n".encode()
    path.write_bytes(content + "".join(f"\n{key}\n" for key in category_keys).encode())
