"""Selection of the rows that are bedding or faults, in a table that may also list other structures.

A row is only ever left out because an option says so. The vocabularies decide when that option is not needed, so a
word that they lack stops the run rather than changing its result.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...core.arrays import BoolArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...io.tables.field_names import tokenise_heading
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.evidence import NO_FIELD, StructuralInputs
from ..labels import normalise_label
from .structure_fields import find_field, get_option_label, get_texts, is_drawn, split_words

_BEDDING_NOUNS = frozenset({"bedding", "bed", "beds", "s0", "strata", "stratification", "estratificacion", "层理"})
_FAULT_NOUNS = frozenset({
    "fault", "faults", "thrust", "shear", "detachment", "reverse", "dextral", "sinistral", "falla", "断层",
})  # fmt: skip
_STRUCTURE_NOUNS = _BEDDING_NOUNS | _FAULT_NOUNS | {
    "joint", "joints", "vein", "veins", "fracture", "foliation", "cleavage", "schistosity", "lineation", "slickenline",
    "fold", "axis", "anticline", "syncline", "contact", "contacts", "unconformity", "boundary", "border", "lineament",
    "diaclasa", "veta", "foliacion", "lineacion", "contacto", "节理",
}  # fmt: skip
# Words that describe a structure without changing its type.
_QUALIFIERS = frozenset({
    "inclined", "vertical", "horizontal", "upright", "overturned", "inverted", "normal", "top", "tops", "facing",
    "younging", "way", "up", "known", "unknown", "strike", "dip", "slip", "oblique", "left", "right", "lateral", "zone",
    "major", "minor", "defined", "observed", "certain", "accurate", "approximate", "inferred", "concealed", "showing",
    "and", "with", "of", "map", "plane",
})  # fmt: skip

_TYPE_HEADING_PATTERN = re.compile(r"typ|tipo|kind|feat|struct|categor|symbol|code|类型")
# A heading with one of these words describes something other than the structure, even beside "type".
_OTHER_SUBJECT_PATTERN = re.compile(
    r"\b(rock|roca|lith|lito|unit|unidad|formaci|formation|fm\b|member|strat|age\b|outcrop|exposure|station|estaci|site"
    r"|sample|local|geolog[io]st|observer|mapper|author|source|ref|sheet|project|date|time|conf|certain|accura|qual"
    r"|method|device|colou?r|岩性|地层)"
)
_DESCRIPTIVE_HEADING_PATTERN = re.compile(
    r"\b(name|nombre|label|id\b|class|group|map|layer|status|note|comment|remark|desc|observ|名称|备注)"
)
_MEASUREMENT_PATTERN = re.compile(r"[\W\d]*[NESWO]{0,3}")  # A number, a date or a compass point.
_MAX_TYPE_COUNT = 12  # For a field whose heading does not say that it holds types.


@dataclass(frozen=True)
class StructureType:
    nouns: frozenset[str]
    field_option: str
    values_option: str

    def matches(self, text: str) -> bool:
        """Return whether every word of `text` names or qualifies this type."""
        words = set(split_words(text))
        return bool(words) and words <= self.nouns | _QUALIFIERS

    def is_named_in(self, text: str) -> bool:
        return not self.nouns.isdisjoint(split_words(text))


BEDDING = StructureType(_BEDDING_NOUNS, "bedding_type_field", "bedding_types")
FAULT = StructureType(_FAULT_NOUNS, "fault_type_field", "fault_types")


class RowSelection(NamedTuple):
    is_selected: BoolArray  # (row_count,)
    type_field: str  # Empty if the table has none.


def check_listed_types(tables: Sequence[AttributeTable], inputs: StructuralInputs, structure: StructureType) -> None:
    """Raise `UserError` if the options list a type that is not in `tables`."""
    user_field = getattr(inputs, structure.field_option)
    tables = [table for table in tables if not is_drawn(table)]
    for listed_type in getattr(inputs, structure.values_option) if tables else ():
        if not any(
            _match_rows(table, field, [listed_type]).any()
            for table in tables
            for field in table.columns
            if not user_field or field == table.find_field(user_field)
        ):
            message = tr("No row of {layer} has the type “{value}”. Correct “{option}” or “{field_option}”.")
            raise UserError(
                message.format(
                    layer=format_list([table.name for table in tables]),
                    value=listed_type,
                    option=get_option_label(structure.values_option),
                    field_option=get_option_label(structure.field_option),
                )
            )


def select_structure_rows(
    table: AttributeTable,
    is_pending: BoolArray,
    fields: Sequence[str],
    inputs: StructuralInputs,
    structure: StructureType,
) -> RowSelection:
    """Select the rows of the type `structure` among those in `is_pending` `(row_count,)`.

    Raise `UserError` if one of `fields` may distinguish other types, and the options do not settle it.
    """
    user_field = getattr(inputs, structure.field_option)
    listed_types = getattr(inputs, structure.values_option)
    if user_field == NO_FIELD or is_drawn(table):
        return RowSelection(is_pending, "")
    if user_field:
        fields = [find_field(table, (), user_field)]

    if listed_types and fields:
        masks = {field: _match_rows(table, field, listed_types) for field in fields}
        field = max(fields, key=lambda field: (masks[field].any(), _is_type_heading(field), masks[field].sum()))
        if user_field or masks[field].any():
            return RowSelection(is_pending & masks[field], field)

    table = table.select_rows(np.flatnonzero(is_pending))
    values = {field: set(get_texts(table, field)) for field in fields}
    is_type_stated = any(
        all(structure.matches(text) and structure.is_named_in(text) for text in texts) for texts in values.values()
    )
    type_fields = [field for field in fields if user_field or _has_type_heading(table, field, values[field])]
    for field in sorted(fields, key=lambda field: field not in type_fields):
        texts = values[field] - {""}
        is_type_field = field in type_fields
        may_hold_types = is_type_field or _is_unexplained_category(table, field, texts)
        if _has_other_types(texts, structure, is_type_field, may_hold_types and not is_type_stated):
            raise _create_mixed_types_error(table, field, texts, structure)

    def count_described_types(field: str) -> int:
        return sum(structure.matches(text) or structure.is_named_in(text) for text in values[field])

    return RowSelection(is_pending, max(type_fields, key=count_described_types, default=""))


def _has_other_types(texts: set[str], structure: StructureType, is_type_field: bool, may_hold_types: bool) -> bool:
    """Return whether one of a field's distinct `texts` names another structure, or leaves the type in doubt."""
    other_texts = [text for text in texts if not structure.matches(text)]
    for text in other_texts:
        words = set(split_words(text))
        is_type_name = is_type_field or words <= _STRUCTURE_NOUNS | _QUALIFIERS
        if is_type_name and words & (_STRUCTURE_NOUNS - structure.nouns):
            return True
    has_own_type = any(structure.matches(text) and structure.is_named_in(text) for text in texts)
    is_mixed = bool(other_texts) and len(set(map(_get_type_key, texts))) > 1
    # Under any heading, a few values that include "bedding" or "fault" are types.
    return is_mixed and (may_hold_types or (has_own_type and not is_type_field and len(texts) <= _MAX_TYPE_COUNT))


def _get_type_key(text: str) -> str:
    """Return a key that ignores case, spacing, character width and trailing punctuation."""
    return normalise_label(unicodedata.normalize("NFKC", text)).casefold().rstrip(".,;")


def _match_rows(table: AttributeTable, field: str, listed_types: Sequence[str]) -> BoolArray:
    keys = set(map(_get_type_key, listed_types))
    return map_unique_values(lambda text: _get_type_key(text) in keys, get_texts(table, field)).astype(bool)


def _is_type_heading(field: str) -> bool:
    tokens = tokenise_heading(field)
    heading = " ".join(tokens)
    is_flag = bool(tokens) and set(tokens) <= {"is", "fault", "bedding"}
    return is_flag or bool(_TYPE_HEADING_PATTERN.search(heading) and not _OTHER_SUBJECT_PATTERN.search(heading))


def _has_type_heading(table: AttributeTable, field: str, texts: set[str]) -> bool:
    """Return whether the heading says that `field` holds types, unless its distinct `texts` are identifiers."""
    is_identifier = len(texts) == len(table) and (len(texts) > _MAX_TYPE_COUNT or "id" in tokenise_heading(field))
    return _is_type_heading(field) and not is_identifier


def _is_unexplained_category(table: AttributeTable, field: str, texts: set[str]) -> bool:
    """Return whether `field` repeats a few words, under a heading that does not tell what they describe."""
    heading = " ".join(tokenise_heading(field))
    if _OTHER_SUBJECT_PATTERN.search(heading) or _DESCRIPTIVE_HEADING_PATTERN.search(heading):
        return False
    is_category = len(texts) <= _MAX_TYPE_COUNT and len(texts) < sum(map(bool, get_texts(table, field)))
    return is_category and not all(map(_MEASUREMENT_PATTERN.fullmatch, texts))


def _create_mixed_types_error(
    table: AttributeTable, field: str, texts: set[str], structure: StructureType
) -> UserError:
    message = tr(
        "In {layer}, “{field}” may distinguish types of structure: {values}. List those to use under “{option}”, "
        "or set “{field_option}” to none to use every row."
    )
    return UserError(
        message.format(
            layer=table.name,
            field=field,
            values=format_list([f"“{text}”" for text in sorted(texts)], MAX_LISTED_NAMES),
            option=get_option_label(structure.values_option),
            field_option=get_option_label(structure.field_option),
        )
    )
