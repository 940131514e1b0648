"""Selection of the fields of a bedding or fault table, and the errors that name them."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import BoolArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...io.tables.coordinates import parse_axis_name
from ...io.tables.field_names import tokenise_heading
from ...io.tables.geometry_column import is_geometry_heading
from ...io.vector.read import VectorLayer
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.evidence import NO_FIELD, STROKE_MARKER_FIELD, StructuralInputs
from ...settings.samples import CoordinateOptions
from ..labels import is_blank
from .features import FeatureSet

_GENERIC_HEADING_TOKENS = ("deg", "degree", "degrees", "val", "value", "fault")


def resolve_layer_options(
    inputs: StructuralInputs, layer_option: str, tables: Sequence[AttributeTable]
) -> list[StructuralInputs]:
    """Return the options that apply to each of `tables`, which are the layers of the option `layer_option`.

    A named field applies to the tables that have it, and `UserError` is raised if none does. Drawn strokes have fixed
    conventions, so no option applies to them.
    """
    defaults = {name: option.default for name, option in inputs.get_options().items() if option.layer == layer_option}
    user_tables = [table for table in tables if not is_drawn(table)]
    named_fields = {name: getattr(inputs, name) for name in defaults if name.endswith("_field")}
    named_fields = {name: field for name, field in named_fields.items() if field not in ("", NO_FIELD)}
    for field in named_fields.values():
        if user_tables and not any(table.find_field(field) for table in user_tables):
            user_tables[0].require_field(field)

    layer_options = []
    for table in tables:
        absent_fields = [name for name, field in named_fields.items() if not table.find_field(field)]
        unset_names = defaults if is_drawn(table) else absent_fields
        layer_options.append(replace(inputs, **{name: defaults[name] for name in unset_names}))
    return layer_options


def list_pending_rows(feature_set: FeatureSet) -> list[BoolArray]:
    """Return for each layer a mask `(row_count,)` of the rows with a position and the required type of geometry."""
    observations = feature_set.observations
    masks = []
    for layer_index, layer in enumerate(observations.layers):
        row_indices = observations.row_indices[feature_set.is_pending & (observations.layer_indices == layer_index)]
        masks.append(np.isin(np.arange(len(layer.table)), row_indices))
    return masks


def is_drawn(table: AttributeTable) -> bool:
    return STROKE_MARKER_FIELD in table.field_names


def get_option_label(name: str) -> str:
    return StructuralInputs.get_options()[name].label


def get_heading_key(heading: str) -> str:
    """Return `heading` in lower case, without separators, the unit or generic words: Dip_Value gives dip."""
    return "".join(token for token in tokenise_heading(heading) if token not in _GENERIC_HEADING_TOKENS)


def find_field(table: AttributeTable, headings: Sequence[str], user_field: str = "") -> str:
    """Return `user_field` if it is set, otherwise the field that matches the earliest of `headings`, or "".

    Raise `UserError` if several fields match that heading.
    """
    if user_field:
        return "" if user_field == NO_FIELD else table.require_field(user_field)
    for heading in headings:
        fields = [field for field in table.columns if get_heading_key(field) == heading]
        if len(fields) > 1:
            message = tr("{layer} has both “{field}” and “{other_field}”. Name the one to use, or rename the other.")
            raise UserError(message.format(layer=table.name, field=fields[0], other_field=fields[1]))
        if fields:
            return table.require_field(fields[0])
    return ""


def list_other_fields(layer: VectorLayer, options: CoordinateOptions, used_fields: Collection[str]) -> list[str]:
    """Return the fields of `layer` that are not in `used_fields`, and hold no position or geometry."""
    table = layer.table
    position_names = (options.x_field, options.y_field, layer.source.x_field, layer.source.y_field)
    excluded_fields = {*used_fields, *map(table.find_field, position_names)}
    return [
        field
        for field in table.columns
        if not (field in excluded_fields or parse_axis_name(field) or is_geometry_heading(field))
    ]


def get_texts(table: AttributeTable, field: str) -> ObjectArray:
    """Return the texts `(row_count,)` of `field`, with "" for a missing value. They are all "" if `field` is."""
    if not field:
        return np.full(len(table), "", object)
    # Unlike a field that is used, one that is only inspected may have a repeated heading.
    texts = replace(table, duplicate_headings=frozenset()).get_strings(field)
    return map_unique_values(lambda text: "" if is_blank(text) else text, texts)


def clear_rows(table: AttributeTable, mask: BoolArray) -> AttributeTable:
    """Return `table` with NULL in every field of the rows in `mask`."""
    columns = {
        field: np.where(mask, "" if column.dtype == object else np.nan, column)
        for field, column in table.columns.items()
    }
    return replace(table, columns=columns)


def split_words(text: str) -> list[str]:
    """Return the words of `text` in lower case and without accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


def check_understood(table: AttributeTable, field: str, is_understood: BoolArray, option: str, expected: str) -> None:
    """Raise `UserError` unless `is_understood` in every row. `option` names the option that selects `field`."""
    row_indices = np.flatnonzero(~is_understood)
    if not len(row_indices):
        return
    message = tr(
        "In {layer}, “{field}” has “{text}” in row {row}, which is not understood. Such rows: {count}. {expected} "
        "Correct them, or set “{option}” to another field or to none."
    )
    raise UserError(
        message.format(
            layer=table.name,
            field=field,
            text=table.get_strings(field)[row_indices[0]],
            row=table.feature_ids[row_indices[0]],
            count=len(row_indices),
            expected=expected,
            option=get_option_label(option),
        )
    )


def log_used_fields(table: AttributeTable, fields_by_role: Mapping[str, str], feedback: Feedback) -> None:
    descriptions = [f"{role} “{field}”" for role, field in fields_by_role.items() if field]
    if descriptions and not is_drawn(table):
        message = tr("Fields used in {layer}: {fields}.")
        feedback.info(message.format(layer=table.name, fields="; ".join(descriptions)))
