"""Matching of the class texts in evidence layers to the units of the samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import BoolArray, ObjectArray
from ...io.tables.attribute_table import map_unique_values
from ...io.tables.numerals import parse_number
from ...runtime.feedback import Feedback
from ...settings.statuses import Status
from ..intervals import format_interval_names
from ..label_encoding import LabelEncoding
from ..labels import match_labels
from .features import FeatureSet


@dataclass
class LabelMatcher:
    """Spells and groups labels as `label_encoding` does for the samples."""

    label_encoding: LabelEncoding
    known_units: list[str]  # Extended by each layer, so that later layers follow the spelling of earlier ones.
    feedback: Feedback

    def assign_units(self, feature_set: FeatureSet, texts_by_column: Mapping[str, ObjectArray]) -> FeatureSet:
        """Return `feature_set` with a column of units for each of `texts_by_column`. Reject features without a unit."""
        columns = {}
        has_unit = np.zeros(len(feature_set.status), bool)
        has_ignored_label = np.zeros(len(feature_set.status), bool)
        for column_name, texts in texts_by_column.items():
            units, is_ignored = self._match_units(texts)
            columns[column_name] = units
            has_unit |= units != ""
            has_ignored_label |= is_ignored
        return (
            replace(feature_set, columns=columns)
            .assign_status(~has_unit & has_ignored_label, Status.IGNORED)
            .assign_status(~has_unit, Status.NO_CLASS)
        )

    def _match_units(self, texts: ObjectArray) -> tuple[ObjectArray, BoolArray]:
        """Return the unit of each of `texts`, or "" for none, and whether the class table ignores it."""
        entries_by_label = {entry.name: entry for entry in self.label_encoding.class_table}
        entries_by_label |= self.label_encoding.entries_by_label
        units_by_label = {label: entry.unit or label for label, entry in entries_by_label.items()}
        ignored_labels = {label for label, entry in entries_by_label.items() if entry.role == "ignored"}

        texts = map_unique_values(self._discretise_number, texts)
        labels = match_labels(texts, [*entries_by_label, *self.known_units], self.feedback)
        is_ignored = map_unique_values(lambda label: label in ignored_labels, labels).astype(bool)
        raw_units = map_unique_values(lambda label: units_by_label.get(label, label), labels)
        units = np.where(is_ignored, "", match_labels(raw_units, self.known_units))
        self.known_units += sorted(set(units) - {"", *self.known_units})
        return units, is_ignored

    def _discretise_number(self, text: str) -> str:
        """Return the name of the interval that holds `text` if it is a number and the classes are intervals."""
        breaks = self.label_encoding.breaks
        if not breaks:
            return text
        value = parse_number(text, ".")
        return format_interval_names(breaks)[np.searchsorted(breaks, value)] if np.isfinite(value) else text
