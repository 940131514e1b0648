"""Bulk edits of the class table: stratigraphic order, grouping by keyword, and attributes of the prior map."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from qgis.core import Qgis, QgsFeatureRequest, QgsVariantUtils, QgsVectorLayer
from qgis.gui import QgsFieldComboBox
from qgis.PyQt.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from ..engine.runtime.messages import tr
from ..engine.settings.class_table import Entry
from ..processing_provider.layers import get_renderer_colours

type TableChanges = dict[str, dict[str, str]]  # {sample label: {class table column: new value}}

# Colon, comma and semicolon in ASCII and in full width, and the ideographic comma.
_RULE_SEPARATOR_PATTERN = re.compile("[:,;\uff1a\uff0c\uff1b\u3001]")


def shift_units(units: list[str], selected_units: Collection[str], step: int) -> list[str]:
    """Return `units` with each of `selected_units` moved by `step`, which is -1 or 1.

    Selected units do not pass each other or the ends of the list.
    """
    shifted_units = list(units)
    # Starting at the leading end lets adjacent selected units move as a block.
    indices = range(1, len(units)) if step < 0 else reversed(range(len(units) - 1))
    for index in indices:
        unit = shifted_units[index]
        neighbour = shifted_units[index + step]
        if unit in selected_units and neighbour not in selected_units:
            shifted_units[index] = neighbour
            shifted_units[index + step] = unit
    return shifted_units


def match_units_by_keywords(labels: Iterable[str], rules: str) -> tuple[dict[str, str], list[str]]:
    """Return {label: unit} for the `labels` that contain keywords of one unit, and the labels that match several.

    `rules` has one rule per line, such as "Granite: granit, pegmatite". A unit without keywords is its own keyword.
    """
    keywords_by_unit = _parse_keyword_rules(rules)
    units_by_label = {}
    ambiguous_labels = []
    for label in labels:
        matching_units = [
            unit
            for unit, keywords in keywords_by_unit.items()
            if any(keyword in label.casefold() for keyword in keywords)
        ]
        if len(matching_units) == 1:
            units_by_label[label] = matching_units[0]
        elif matching_units:
            ambiguous_labels.append(label)
    return units_by_label, ambiguous_labels


def _parse_keyword_rules(rules: str) -> dict[str, list[str]]:
    keywords_by_unit = defaultdict[str, list[str]](list)
    for line in rules.splitlines():
        unit, *tokens = [token.strip() for token in _RULE_SEPARATOR_PATTERN.split(line)]
        if unit:
            keywords = [token.casefold() for token in tokens if token]
            keywords_by_unit[unit].extend(keywords or [unit.casefold()])
    return keywords_by_unit


def read_prior_map_attributes(
    layer: QgsVectorLayer, unit_field: str, fields_by_column: dict[str, str], entries: Iterable[Entry]
) -> tuple[TableChanges, list[str]]:
    """Return the changes to `entries` on which all polygons of a unit agree, and a description of each disagreement.

    An entry is matched to `unit_field` by its unit or else by its name, ignoring case. Colours come from the
    renderer of `layer`, and the other columns from the fields in `fields_by_column`.
    """
    values_by_unit = _collect_unit_values(layer, unit_field, fields_by_column)
    changes = defaultdict[str, dict[str, str]](dict)
    conflicts = []
    for entry in entries:
        values_by_column = values_by_unit.get(entry.unit.casefold()) or values_by_unit.get(entry.name.casefold(), {})
        for column, values in values_by_column.items():
            if len(values) == 1:
                (changes[entry.name][column],) = values
            else:
                conflicts.append(f"{entry.name} ({fields_by_column.get(column, column)})")
    return changes, conflicts


def _collect_unit_values(
    layer: QgsVectorLayer, unit_field: str, fields_by_column: dict[str, str]
) -> dict[str, dict[str, set[str]]]:
    """Return {case-folded unit: {class table column: distinct non-empty values}} for the features of `layer`."""
    values_by_unit: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    if unit_field:
        request = QgsFeatureRequest().setFlags(Qgis.FeatureRequestFlag.NoGeometry)
        for feature in layer.getFeatures(request):
            for column, field_name in fields_by_column.items():
                if value := _format_attribute(feature[field_name]):
                    unit = _format_attribute(feature[unit_field])
                    values_by_unit[unit.casefold()][column].add(value)
    for unit, colour in get_renderer_colours(layer).get(unit_field, {}).items():
        values_by_unit[_format_attribute(unit).casefold()]["colour"].add(colour)
    return values_by_unit


def _format_attribute(value: object) -> str:
    """Return `value` as text with normalised whitespace, or "" for NULL."""
    return "" if QgsVariantUtils.isNull(value) else " ".join(str(value).split())


def prompt_field_mapping(parent: QWidget, layer: QgsVectorLayer) -> dict[str, str] | None:
    """Ask which field of `layer` fills each column of the class table. Return None if the user cancels."""
    dialog = QDialog(parent, windowTitle=tr("Fill from the old map…"))
    layout = QFormLayout(dialog)
    column_labels = {"title": tr("Title"), "age": tr("Age"), "description": tr("Description"), "order": tr("Order")}
    field_combos = {}
    for column, label in column_labels.items():
        matching_fields = (field_name for field_name in layer.fields().names() if field_name.casefold() == column)
        field_combo = QgsFieldComboBox()
        field_combo.setAllowEmptyFieldName(True)
        field_combo.setLayer(layer)
        field_combo.setField(next(matching_fields, ""))
        layout.addRow(label, field_combo)
        field_combos[column] = field_combo

    button_box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    button_box.accepted.connect(dialog.accept)
    button_box.rejected.connect(dialog.reject)
    layout.addRow(button_box)
    if not dialog.exec():
        return None
    return {column: combo.currentField() for column, combo in field_combos.items() if combo.currentField()}
