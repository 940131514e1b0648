"""The attributes that the class table gives to units: descriptions and domain restrictions."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from ...core.samples import PredictorGrid
from ...io.tables.numerals import parse_number
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.class_table import DESCRIPTION_COLUMNS, Entry
from ..labels import match_labels
from .exclusion_mask import DomainRestrictions

type ClassDescriptions = dict[str, list[str]]  # By column heading, one text per class.


def collect_class_descriptions(
    class_table: Sequence[Entry], class_names: Sequence[str], previous_rows: Sequence[Mapping[str, str]]
) -> ClassDescriptions:
    """Return the non-empty description columns.

    A column that is empty in `class_table` comes from `previous_rows`, the rows of a previous run's classes.csv.
    """
    entries_by_class = _group_entries(class_table, class_names)
    previous_rows_by_class = {row["class"]: row for row in previous_rows}
    descriptions = {}
    for heading in DESCRIPTION_COLUMNS:
        if any(getattr(entry, heading) for entry in class_table):
            texts = [_get_first_text(entries, heading) for entries in entries_by_class]
        else:
            texts = [previous_rows_by_class.get(name, {}).get(heading, "") for name in class_names]
        if any(texts):
            descriptions[heading] = texts
    return descriptions


def parse_domain_restrictions(
    class_table: Sequence[Entry], class_names: Sequence[str], predictor_grid: PredictorGrid, feedback: Feedback
) -> DomainRestrictions:
    """Return the restrictions in the column "only_on". The codes of all the entries of a class are merged."""
    predictor_names = predictor_grid.predictor_names
    restrictions = {}
    for class_index, entries in enumerate(_group_entries(class_table, class_names)):
        rules = [_parse_restriction(entry, predictor_grid) for entry in entries if entry.only_on]
        if not rules:
            continue
        predictor_indices = sorted({predictor_index for predictor_index, _ in rules})
        if len(predictor_indices) > 1:
            message = tr(
                "In the class table, “only_on” confines {name} by several predictors: {predictors}. Keep one of them."
            )
            predictors = format_list([predictor_names[index] for index in predictor_indices])
            raise UserError(message.format(name=class_names[class_index], predictors=predictors))

        (predictor_index,) = predictor_indices
        codes = sorted({code for _, rule_codes in rules for code in rule_codes})
        restrictions[class_index] = (predictor_index, codes)
        if not np.isin(predictor_grid.overview[predictor_index], codes).any():
            message = tr("{name} is confined to codes of {predictor} that are rare or absent in the area.")
            feedback.warn(message.format(name=class_names[class_index], predictor=predictor_names[predictor_index]))
    return restrictions


def _group_entries(class_table: Sequence[Entry], class_names: Sequence[str]) -> list[list[Entry]]:
    """Return the entries that are grouped into each of `class_names`. An entry named as its unit comes first."""
    entries = [entry for entry in class_table if entry.role != "ignored"]
    entries.sort(key=lambda entry: entry.unit not in ("", entry.name))
    units = match_labels(np.array([entry.unit or entry.name for entry in entries], object), class_names)
    entries_by_class: dict[str, list[Entry]] = {name: [] for name in class_names}
    for unit, entry in zip(units, entries, strict=True):
        if unit in entries_by_class:
            entries_by_class[unit].append(entry)
    return list(entries_by_class.values())


def _get_first_text(entries: list[Entry], heading: str) -> str:
    texts = (getattr(entry, heading) for entry in entries)
    return next((text for text in texts if text), "")


def _parse_restriction(entry: Entry, predictor_grid: PredictorGrid) -> tuple[int, list[float]]:
    """Return the predictor index and the category codes in `entry.only_on`, such as "landform: 1, 2"."""
    name_text, _, codes_text = entry.only_on.rpartition(":")
    predictor_name = name_text.strip()
    codes = [parse_number(text, ".") for text in re.split(r"[,;\s]+", codes_text.strip())]
    categorical_names = list(compress(predictor_grid.predictor_names, predictor_grid.is_categorical))
    if predictor_name not in categorical_names or np.isnan(codes).any():
        message = tr(
            "In the class table, “only_on” of {name} is “{text}”. Write a categorical predictor and its codes, as in "
            "“landform: 1, 2”. The categorical predictors are: {names}."
        )
        names = format_list(categorical_names, MAX_LISTED_NAMES) or "–"
        raise UserError(message.format(name=entry.name, text=entry.only_on, names=names))
    return predictor_grid.predictor_names.index(predictor_name), codes
