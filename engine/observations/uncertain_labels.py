"""Parsing of labels that name several classes: alternatives in the class field, or one share field for each class."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import FloatArray, ObjectArray
from ..io.tables.attribute_table import AttributeTable, map_unique_values, to_object_array
from ..io.tables.field_names import normalise_name
from ..runtime.errors import UserError
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.class_table import Entry
from ..settings.samples import ClassOptions
from ..settings.statuses import Status
from .labels import is_blank, match_labels, normalise_label, sort_naturally
from .observation_set import ObservationSet
from .observation_table import ObservationTable

_SHARE_TOTALS = np.array([1, 100])
_SHARE_TOTAL_TOLERANCE = 0.1  # Relative. It allows for rounding.


class UncertainLabel(NamedTuple):
    shares: Mapping[str, float]  # Positive, by label or by unit. Alternatives have equal shares.
    is_alternative: bool

    def format_text(self) -> str:
        """Return "A | B" for alternatives, and "A 70% + B 30%" for shares."""
        if self.is_alternative:
            return " | ".join(self.shares)
        total = sum(self.shares.values())
        return " + ".join(f"{name} {share / total:.0%}" for name, share in self.shares.items())


type LabelsByObservation = dict[int, UncertainLabel]


def check_uncertain_label_options(options: ClassOptions) -> None:
    if (options.alternative_separator or options.share_fields) and (options.breaks or options.quantile_classes):
        raise UserError(tr("A numeric field that is cut into classes has no alternatives or shares. Leave them unset."))
    field_count = len({normalise_name(field) for field in options.share_fields})
    if field_count == 1 or field_count < len(options.share_fields):
        message = tr("“Share fields” needs two or more different fields, but it is: {fields}.")
        raise UserError(message.format(fields=format_list(options.share_fields)))


def parse_uncertain_labels(
    observation_set: ObservationSet, options: ClassOptions, reference_labels: Collection[str], requires_fields: bool
) -> tuple[ObjectArray, LabelsByObservation]:
    """Return the text `(observation_count,)` of each certain label, and the pending observations' uncertain labels.

    The text of an uncertain label is "". One of `reference_labels` is never split. Unless `requires_fields`, the
    layers may lack all the share fields.
    """
    observations = observation_set.observations
    is_pending = observation_set.is_pending
    texts = observations.target_texts
    labels: LabelsByObservation = {}
    if options.share_fields:
        shares = _read_shares(observations, options.share_fields, requires_fields)
        share_names = {normalise_name(field) for field in options.share_fields}
        is_share_field = np.array([normalise_name(field) in share_names for field in observations.target_fields])
        texts[is_share_field[observations.layer_indices]] = ""
        for index in np.flatnonzero(is_pending & shares.any(axis=1)).tolist():
            _validate_shares(shares[index], observations, index)
            row_shares = zip(options.share_fields, shares[index].tolist(), strict=True)
            labels[index] = UncertainLabel({name: share for name, share in row_shares if share}, is_alternative=False)
    if options.alternative_separator.strip():
        split_text = _create_splitter(options.alternative_separator, reference_labels)
        names_by_text = {text: split_text(text) for text in set(texts)}
        for index in np.flatnonzero(map_unique_values(lambda text: len(names_by_text[text]) > 1, texts)).tolist():
            if is_pending[index]:
                labels.setdefault(index, UncertainLabel(dict.fromkeys(names_by_text[texts[index]], 1), True))
            texts[index] = ""
    texts[list(labels)] = ""
    return texts, labels


def match_uncertain_labels(
    labels: LabelsByObservation, known_labels: set[str], share_fields: Sequence[str], observations: ObservationTable
) -> LabelsByObservation:
    """Spell the names in `labels` as in `known_labels`. Raise `UserError` if an alternative is no class."""
    if not labels:
        return labels
    known_labels = {*known_labels, *match_labels(to_object_array(share_fields), known_labels)} - {""}
    names = sorted({name for label in labels.values() for name in label.shares})
    spellings = dict(zip(names, match_labels(to_object_array(names), known_labels), strict=True))
    for index, label in labels.items():
        if unknown_names := [name for name in label.shares if spellings[name] not in known_labels]:
            message = tr(
                "{layer}, sample {sample}: the alternative “{name}” is no class. The classes are: {classes}. "
                "Correct it, or list it or the whole label in a class table."
            )
            classes = format_list(sort_naturally(known_labels), MAX_LISTED_NAMES)
            raise UserError(message.format(**_identify(observations, index), name=unknown_names[0], classes=classes))
    return {index: _rename_classes(label, spellings) for index, label in labels.items()}


def group_uncertain_labels(
    labels: ObjectArray, uncertain_labels: LabelsByObservation, entries_by_label: Mapping[str, Entry]
) -> LabelsByObservation:
    """Return by unit those `uncertain_labels` that still have several. Set an entry of `labels` for each, in place.

    That entry is a name with the label's weakest role. An ignored alternative may be the true one, so it makes the
    observation ignored, whereas an ignored share is only left out.
    """
    units = {name: entry.unit for name, entry in entries_by_label.items() if entry.role != "ignored"}
    grouped_labels = {}
    for index, label in uncertain_labels.items():
        names = list(label.shares)
        if not label.is_alternative:
            names = [name for name in names if name in units] or names
        labels[index] = min(names, key=lambda name: (name in units, entries_by_label[name].role == "binding", name))
        grouped_label = _rename_classes(label, units)
        if labels[index] in units and len(grouped_label.shares) > 1:
            grouped_labels[index] = grouped_label
    return grouped_labels


def ignore_uncertain_prior_map(observation_set: ObservationSet, labels: LabelsByObservation) -> ObservationSet:
    """Ignore the polygons of a prior map that have `labels`, since that predictor holds one unit in each cell."""
    status = observation_set.status.copy()
    status[[index for index in labels if status[index] == Status.PRIOR_MAP]] = Status.IGNORED.value
    return replace(observation_set, status=status)


def _rename_classes(label: UncertainLabel, new_names: Mapping[str, str]) -> UncertainLabel:
    """Return `label` with the shares summed by new name. A name without one is dropped."""
    shares: dict[str, float] = defaultdict(float)
    for name in filter(new_names.__contains__, label.shares):
        shares[new_names[name]] += label.shares[name]
    return label._replace(shares=dict.fromkeys(shares, 1) if label.is_alternative else dict(shares))


def _create_splitter(separator: str, reference_labels: Collection[str]) -> Callable[[str], list[str]]:
    """Return a function that splits a label. A separator such as "or" counts only as a whole word, in any case."""
    separator = normalise_label(separator)
    is_word = separator.lower() != separator.upper()  # Scripts without case, such as Chinese, have no spaces either.
    pattern = re.compile(rf"\s{re.escape(separator)}\s" if is_word else re.escape(separator), re.IGNORECASE)

    def split_text(text: str) -> list[str]:
        (label,) = match_labels(to_object_array([text]), reference_labels)
        if not label or label in reference_labels:
            return [text]
        return [name.strip() for name in pattern.split(label)]

    return split_text


def _read_shares(observations: ObservationTable, fields: Sequence[str], requires_fields: bool) -> FloatArray:
    """Return the shares `(observation_count, field_count)`: 0 for a blank or an absent field, and NaN for a text."""
    tables = [layer.table for layer in observations.layers]
    absent_fields = [field for field in fields if not any(table.find_field(field) for table in tables)]
    if absent_fields and (requires_fields or len(absent_fields) < len(fields)):
        tables[0].require_field(absent_fields[0])
    columns = [observations.gather_layer_values([_read_column(table, field) for table in tables]) for field in fields]
    return np.column_stack(columns)


def _read_column(table: AttributeTable, field: str) -> FloatArray:
    if not table.find_field(field):
        return np.zeros(len(table))
    is_empty = map_unique_values(is_blank, table.get_strings(field)).astype(bool)
    return np.where(is_empty, 0, table.get_numbers(field))


def _validate_shares(shares: FloatArray, observations: ObservationTable, index: int) -> None:
    is_whole = np.isclose(shares.sum(), _SHARE_TOTALS, rtol=_SHARE_TOTAL_TOLERANCE).any()
    if not is_whole or shares.min() < 0:
        message = tr(
            "{layer}, sample {sample}: the shares must be numbers that are not negative and sum to 1 or to 100, but "
            "they are {shares}. Correct them, or add the missing class to “Share fields”."
        )
        share_list = ", ".join(f"{share:g}" for share in shares)
        raise UserError(message.format(**_identify(observations, index), shares=share_list))


def _identify(observations: ObservationTable, index: int) -> dict[str, str]:
    (name,) = observations.get_display_names(np.array([index]))
    return {"layer": observations.get_layer_name(index), "sample": name}
