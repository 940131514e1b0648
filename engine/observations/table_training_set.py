"""Conversion of attribute tables into a training set, with each row treated as one cell of a single-column grid."""

import re
from enum import StrEnum
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray, ObjectArray
from ..core.constraints import Origin
from ..core.samples import PredictorGrid, TrainingSet
from ..io.tables.attribute_table import AttributeTable, map_unique_values
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.classify_table import ClassifyTableSettings
from .assays import parse_measurements
from .labels import clear_missing_labels, find_label_indices, match_labels, sort_naturally
from .target_checks import validate_class_field

_INTEGER_CODE_PATTERN = re.compile("-?[0-9]{1,7}")  # float32 cannot represent all longer integers.


class TableRowStatus(StrEnum):
    """The values of the "status" field of a classified table."""

    LABELLED = "known"
    PREDICTED = "classed"
    IMPUTED = "imputed"
    INCOMPLETE = "incomplete"


class TableTrainingData(NamedTuple):
    training_set: TrainingSet
    features: FloatArray  # (row_count, predictor_count) for the rows of all tables; an incomplete row has NaN.
    status: ObjectArray  # (row_count,), the value of a `TableRowStatus`.
    code_descriptions: list[str]  # Such as "rock: 1 = basalt; 2 = granite", for each categorical field of text.


def build_table_training_set(
    tables: list[AttributeTable], settings: ClassifyTableSettings, feedback: Feedback
) -> TableTrainingData:
    """Concatenate the rows of `tables`. Those of the first table that have a class become the training samples."""
    labelled_table = tables[0]
    is_categorical_by_field = _validate_predictor_fields(labelled_table, settings)
    fields = tuple(is_categorical_by_field)
    is_categorical = tuple(is_categorical_by_field.values())

    labels = np.full(sum(len(table) for table in tables), "", object)
    labels[: len(labelled_table)] = match_labels(labelled_table.get_strings(settings.class_field), feedback=feedback)
    clear_missing_labels(labels, settings.value_parsing.missing_values)
    is_labelled = labels != ""
    features, code_descriptions = _read_features(tables, is_categorical_by_field, is_labelled, settings, feedback)

    unlabelled_count = len(labelled_table) - is_labelled.sum()
    if len(tables) > 1 and unlabelled_count:
        message = tr("{count} units of {layer} have no class and are not used.")
        feedback.warn(message.format(count=unlabelled_count, layer=labelled_table.name))
    validate_class_field(labels[is_labelled], settings.class_field)

    has_missing_value = np.isnan(features).any(axis=1)
    if has_missing_value.any() and is_labelled.any():
        features = _handle_missing_values(features, is_categorical_by_field, is_labelled, settings, feedback)
    is_complete = np.isfinite(features).all(axis=1)
    status = np.full(len(labels), TableRowStatus.PREDICTED.value, object)
    status[is_labelled] = TableRowStatus.LABELLED.value
    status[has_missing_value & is_complete] = TableRowStatus.IMPUTED.value
    status[has_missing_value & ~is_complete] = TableRowStatus.INCOMPLETE.value

    class_names = tuple(sort_naturally(set(labels[is_labelled & is_complete])))
    if dropped_classes := set(labels[is_labelled]) - set(class_names):
        message = tr("Every known unit of these classes lacks a value, so none is predicted: {names}.")
        feedback.warn(message.format(names=format_list(sort_naturally(dropped_classes), MAX_LISTED_NAMES)))
    if len(class_names) < 2:
        message = tr("The usable units of {layer} have fewer than two classes. Check “{field}”.")
        raise UserError(message.format(layer=labelled_table.name, field=settings.class_field))

    is_predicted = (~is_labelled & is_complete)[-len(tables[-1]) :]
    message = tr("{known:,} known units train the method, and {unknown:,} unknown units are classed.")
    feedback.info(message.format(known=(is_labelled & is_complete).sum(), unknown=is_predicted.sum()))
    target = find_label_indices(labels[is_complete], class_names)
    training_set = _arrange_as_grid(features[is_complete], target, class_names, fields, is_categorical)
    return TableTrainingData(training_set, features, status, code_descriptions)


def _validate_predictor_fields(table: AttributeTable, settings: ClassifyTableSettings) -> dict[str, bool]:
    """Return whether each predictor field is categorical, keyed by its spelling in `table`."""
    is_categorical_by_field = {table.require_field(field): False for field in settings.fields}
    is_categorical_by_field |= {table.require_field(field): True for field in settings.categorical}
    if not is_categorical_by_field or table.require_field(settings.class_field) in is_categorical_by_field:
        raise UserError(tr("Choose at least one predictor field, and leave the class field out of them."))
    return is_categorical_by_field


def _read_features(
    tables: list[AttributeTable],
    is_categorical_by_field: dict[str, bool],
    is_labelled: BoolArray,
    settings: ClassifyTableSettings,
    feedback: Feedback,
) -> tuple[FloatArray, list[str]]:
    """Return the features `(row_count, predictor_count)`, NaN where missing, and the descriptions of their codes."""
    features = np.empty((len(is_labelled), len(is_categorical_by_field)), np.float32)
    code_descriptions = []
    for column_index, (field, is_categorical) in enumerate(is_categorical_by_field.items()):
        if is_categorical:
            codes, description = _encode_categories(tables, field, is_labelled, settings, feedback)
            features[:, column_index] = codes
            if description:
                code_descriptions.append(f"{field}: {description}")
        else:
            columns = parse_measurements([(table, field) for table in tables], settings.value_parsing, feedback)
            features[:, column_index] = np.concatenate([column.values for column in columns])
    return features, code_descriptions


def _encode_categories(
    tables: list[AttributeTable],
    field: str,
    is_labelled: BoolArray,
    settings: ClassifyTableSettings,
    feedback: Feedback,
) -> tuple[ObjectArray, str]:
    """Return the codes `(row_count,)` of the categorical `field`, NaN where missing, and a description of them.

    If every category is an integer, it is its own code and the description is empty.
    """
    texts = np.concatenate([table.get_strings(field) for table in tables])
    reference_labels = set(match_labels(texts[is_labelled])) - {""}
    labels = match_labels(texts, reference_labels, feedback)
    clear_missing_labels(labels, settings.value_parsing.missing_values)
    categories = sort_naturally(set(labels) - {""})
    has_integer_categories = all(_INTEGER_CODE_PATTERN.fullmatch(category) for category in categories)
    if has_integer_categories:
        codes_by_category = {category: int(category) for category in categories}
    else:
        codes_by_category = {category: code for code, category in enumerate(categories, start=1)}

    training_codes = {codes_by_category.get(label) for label in set(labels[is_labelled])}
    unseen_categories = [category for category, code in codes_by_category.items() if code not in training_codes]
    if unseen_categories:
        message = tr("No known unit has these values of “{field}”: {names}.")
        feedback.warn(message.format(field=field, names=format_list(unseen_categories, MAX_LISTED_NAMES)))

    codes = map_unique_values(lambda label: codes_by_category.get(label, np.nan), labels)
    if has_integer_categories:
        return codes, ""
    pairs = [f"{code} = {category}" for category, code in codes_by_category.items() if code in training_codes]
    return codes, "; ".join(pairs)


def _handle_missing_values(
    features: FloatArray,
    is_categorical_by_field: dict[str, bool],
    is_labelled: BoolArray,
    settings: ClassifyTableSettings,
    feedback: Feedback,
) -> FloatArray:
    """Warn of the NaNs in `features` `(row_count, predictor_count)`, and impute them if `settings.missing` says so."""
    is_missing = np.isnan(features)
    empty_fields = list(compress(is_categorical_by_field, is_missing[is_labelled].all(axis=0)))
    if empty_fields:
        message = tr("No known unit has a value of {fields}. Leave that out.")
        raise UserError(message.format(fields=format_list(empty_fields)))

    if settings.missing == "impute":
        fill_values = _compute_fill_values(features[is_labelled], tuple(is_categorical_by_field.values()))
        is_empty_row = is_missing.all(axis=1, keepdims=True)  # Such a row gives no basis for a prediction.
        features = np.where(is_missing & ~is_empty_row, fill_values, features)
        message = tr("{count} units lack a value of {fields}, which was imputed.")
    else:
        message = tr("{count} units lack a value of {fields} and are left out. “Missing values” can impute it.")
    incomplete_fields = list(compress(is_categorical_by_field, is_missing.any(axis=0)))
    feedback.warn(message.format(count=is_missing.any(axis=1).sum(), fields=format_list(incomplete_fields)))
    return features


def _compute_fill_values(features: FloatArray, is_categorical: tuple[bool, ...]) -> FloatArray:
    """Return the mode of each categorical column of `features` and the median of each other, ignoring NaN."""
    fill_values = []
    for column, is_categorical_column in zip(features.T, is_categorical, strict=True):
        if is_categorical_column:
            codes, counts = np.unique(column[np.isfinite(column)], return_counts=True)
            fill_values.append(codes[counts.argmax()])
        else:
            fill_values.append(np.nanmedian(column))
    return np.array(fill_values, features.dtype)


def _arrange_as_grid(
    features: FloatArray,
    target: IntArray,
    class_names: tuple[str, ...],
    predictor_names: tuple[str, ...],
    is_categorical: tuple[bool, ...],
) -> TrainingSet:
    """Make each row of `features` `(row_count, predictor_count)` a cell, and a sample too if its `target` is not -1.

    The rows are sorted, so that the table's order cannot matter, and then shuffled, so that position is uninformative.
    """
    order = np.random.default_rng(0).permutation(np.lexsort([*features.T, target]))
    features = features[order]
    target = target[order]
    raster = features.T[:, :, np.newaxis]
    predictor_grid = PredictorGrid(
        shape=(len(features), 1),
        cell_size_m=(1.0, 1.0),
        predictor_names=predictor_names,
        is_categorical=is_categorical,
        overview=raster,
        overview_stride=1,
        read_window=lambda window: raster[:, window.row : window.row + window.row_count],
    )
    sample_rows = np.flatnonzero(target >= 0)
    sample_count = len(sample_rows)
    return TrainingSet(
        cells=np.column_stack([sample_rows, np.zeros_like(sample_rows)]),
        target=target[sample_rows],
        is_hard_data=np.zeros(sample_count, bool),
        is_training_sample=np.ones(sample_count, bool),
        groups=np.arange(sample_count),
        origins=np.full(sample_count, Origin.FIELD),
        features=features[sample_rows],
        predictor_grid=predictor_grid,
        class_names=class_names,
    )
