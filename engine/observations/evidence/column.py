"""The stratigraphic column of the class table: the order, the series and the thickness of its units."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from ...core.arrays import FloatArray
from ...core.stratigraphy import StratigraphicColumn
from ...io.tables.numerals import parse_number, parse_rank
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.class_table import Entry
from ..labels import match_labels
from .class_attributes import ClassDescriptions, collect_class_descriptions


def build_stratigraphic_column(
    class_table: Sequence[Entry],
    class_names: Sequence[str],
    drilled_units: Collection[str],
    previous_rows: Sequence[Mapping[str, str]],
    feedback: Feedback,
) -> StratigraphicColumn | None:
    """Return the column, or None if no unit has an order. `previous_rows` are those of a previous run's classes.csv.

    A unit of `class_table` that is not one of `class_names` is included if it is drilled or has a thickness.
    """
    entries = [entry for entry in class_table if entry.role != "ignored" and entry.order]
    known_units = [*class_names, *sorted(drilled_units)]
    units = match_labels(np.array([entry.unit or entry.name for entry in entries], object), known_units)
    located_units = {
        unit for unit, entry in zip(units, entries, strict=True) if entry.thickness or unit in drilled_units
    }
    unit_names = (*class_names, *sorted(located_units - set(class_names)))

    descriptions = collect_class_descriptions(class_table, unit_names, previous_rows)
    ranks = _parse_ranks(descriptions, feedback)
    if not np.isfinite(ranks).any():
        return None
    blank_texts = [""] * len(unit_names)
    thicknesses_m = [
        _parse_thickness(text, name) if text and np.isfinite(rank) else np.nan
        for text, name, rank in zip(descriptions.get("thickness", blank_texts), unit_names, ranks, strict=True)
    ]
    series_names = tuple(descriptions.get("series", blank_texts))
    column = StratigraphicColumn(unit_names, ranks, series_names, np.array(thicknesses_m))
    _check_series_are_consecutive(column)
    return column


def _parse_ranks(descriptions: ClassDescriptions, feedback: Feedback) -> FloatArray:
    """Return the rank of each unit, or NaN. Cover can lie on any unit, so it has no rank, whatever its age."""
    texts = descriptions.get("order", [])
    ranks = np.array([parse_rank(text) for text in texts])
    invalid_texts = [text for text, rank in zip(texts, ranks, strict=True) if text and np.isnan(rank)]
    if invalid_texts:
        message = tr("In the class table, “order” holds “{text}”. For a column, number the units from the youngest.")
        if np.isfinite(ranks).any():
            raise UserError(message.format(text=invalid_texts[0]))
        feedback.warn(message.format(text=invalid_texts[0]))
    if texts and "cover" in descriptions:
        ranks[np.array(descriptions["cover"]) == "yes"] = np.nan
    return ranks


def _parse_thickness(text: str, unit_name: str) -> float:
    thickness_m = parse_number(text.removesuffix("m").strip(), ".")
    if not 0 < thickness_m < np.inf:
        message = tr(
            "In the class table, “thickness” of {name} is “{text}”. Write a number of metres above 0, such as 12.5, "
            "or leave it empty to have it estimated."
        )
        raise UserError(message.format(name=unit_name, text=text))
    return thickness_m


def _check_series_are_consecutive(column: StratigraphicColumn) -> None:
    """Raise `UserError` unless every unit of a series is younger than every unit of the next."""
    series_names = np.array(column.series_names)
    for younger_series, older_series in pairwise(column.list_series()):
        oldest_index = np.nanargmax(np.where(series_names == younger_series, column.ranks, np.nan))
        youngest_index = np.nanargmin(np.where(series_names == older_series, column.ranks, np.nan))
        if column.ranks[oldest_index] >= column.ranks[youngest_index]:
            message = tr(
                "In the class table, {first} and {second} are in different series, whose values of “order” overlap. "
                "Number the units from the youngest through all series, and give each unit its series."
            )
            raise UserError(
                message.format(first=column.unit_names[oldest_index], second=column.unit_names[youngest_index])
            )
