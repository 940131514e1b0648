"""Detection of the columns of drilling tables, and of their length units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import BoolArray, FloatArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...io.tables.field_names import normalise_name, tokenise_heading
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.drilling import HoleColumnOptions
from ..labels import is_blank, normalise_label
from .labels import is_unlogged_label

METRES_PER_UNIT = {"metres": 1.0, "feet": 0.3048}

_LENGTH_UNIT_BY_TOKEN = {
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), "metres"),
    **dict.fromkeys(("ft", "feet", "foot"), "feet"),
}
_UNIT_TOKENS = {*_LENGTH_UNIT_BY_TOKEN, "deg", "degrees"}
# Conventional headings by field of `HoleColumnOptions`, in lower case and without units or separators.
_HEADING_PATTERNS = {
    "hole_fields": r"(bore|drill)?(hole|well|collar|bh|dd?h|sondeo|sondaje)(id|name|no|number)?|钻孔(编)?号",
    "elevation_field": r"(collar|ground|surface)?(z|rl|elev|elevation|height|altitude|cota)|高程",
    "from_field": r"(depth|geol|samp)?(from|top|desde)(depth)?",
    "to_field": r"(depth|geol|samp)?(to|base|bottom|hasta)(depth)?",
    "depth_field": r"(survey|measured)?depth|at|md|distance|profundidad",
    "azimuth_field": r"(collar)?(az|azi|azm|azim|azimuth?|bearing|brg)|方位角",
    "dip_field": r"(collar)?(dip|plunge|inc|incl|inclination|inclinaci[oó]n)|倾角",
}


@dataclass
class DrillTable:
    """A collar, interval or survey table, with the columns that have been chosen so far by option name."""

    table: AttributeTable
    columns: dict[str, str] = field(default_factory=dict)

    def resolve_column(self, option_name: str, user_heading: str) -> str:
        """Choose and return the field `user_heading` or, if that is empty, the only conventional one."""
        candidates = [user_heading] if user_heading else find_candidate_columns(self.table, option_name)
        if len(candidates) != 1:
            message = tr("{layer} does not show which column to use. Set “{option}”, from: {fields}.")
            choices = format_list(candidates or self.table.field_names, MAX_LISTED_NAMES)
            raise UserError(message.format(layer=self.table.name, option=_get_label(option_name), fields=choices))
        self.columns[option_name] = self.table.require_field(candidates[0])
        return self.columns[option_name]

    def parse_hole_ids(self) -> ObjectArray:
        """Return the identifiers (row_count,). A row without one becomes a separate hole, named "table:row"."""
        hole_ids = map_unique_values(normalise_label, self.table.get_strings(self.columns["hole_fields"]))
        for index in np.flatnonzero(hole_ids == ""):
            hole_ids[index] = f"{self.table.name}:{self.table.feature_ids[index]}"
        return hole_ids

    def parse_numbers(self, option_name: str, is_needed: BoolArray | bool = True) -> FloatArray:
        """Return the column (row_count,) of `option_name`, with NaN for blanks.

        Raise `UserError` if it has other text in one of the rows `is_needed`.
        """
        column = self.columns[option_name]
        if self.table.columns[column].dtype != object:
            return self.table.get_numbers(column)
        texts = self.table.get_strings(column)
        values = self.table.parse_numbers(map_unique_values(lambda text: text.rstrip("°º "), texts))
        for index in np.flatnonzero(np.isnan(values) & is_needed):
            if not (is_blank(texts[index]) or is_unlogged_label(texts[index])):
                message = tr(
                    "In {layer}, “{field}” needs plain numbers, but row {row} has “{text}”. Correct it, leave it "
                    "blank, or set “{option}” to another column."
                )
                row = self.table.feature_ids[index]
                option = _get_label(option_name)
                raise UserError(
                    message.format(layer=self.table.name, field=column, row=row, text=texts[index], option=option)
                )
        return values

    def describe_columns(self) -> str:
        names = "; ".join(f"{_get_label(option_name)}: “{column}”" for option_name, column in self.columns.items())
        return tr("Columns used in {layer}. {names}.").format(layer=self.table.name, names=names)


def _get_label(option_name: str) -> str:
    return HoleColumnOptions.get_options()[option_name].label


def _is_conventional_heading(heading: str, option_name: str) -> bool:
    compact_heading = "".join(token for token in tokenise_heading(heading) if token not in _UNIT_TOKENS)
    return re.fullmatch(_HEADING_PATTERNS[option_name], compact_heading) is not None


def is_candidate_column(heading: str, options: HoleColumnOptions) -> bool:
    """Return whether `heading` is named in `options`, or is conventional for any drilling column."""
    user_headings = list(options.hole_fields)
    user_headings += [getattr(options, name) for name in _HEADING_PATTERNS if name != "hole_fields"]
    if normalise_name(heading) in map(normalise_name, user_headings):
        return True
    return any(_is_conventional_heading(heading, option_name) for option_name in _HEADING_PATTERNS)


def find_candidate_columns(table: AttributeTable, option_name: str) -> list[str]:
    """Return the headings of `table` that are conventional for the option `option_name`."""
    return [heading for heading in table.columns if _is_conventional_heading(heading, option_name)]


def resolve_hole_id_columns(drill_tables: Sequence[DrillTable], user_headings: Sequence[str]) -> None:
    """Choose the hole identifier field of each of `drill_tables`. `user_headings` has no item, one, or one per table.

    Among several conventional headings, the join key is the only one that all tables share.
    """
    tables = [drill_table.table for drill_table in drill_tables]
    if len(user_headings) not in (0, 1, len(tables)):
        message = tr("“Hole columns” needs one heading, or one for each of the {count} tables, but has: {headings}.")
        raise UserError(message.format(count=len(tables), headings=format_list(user_headings)))

    headings = list(user_headings)
    if not headings:
        shared_headings = [
            heading
            for heading in find_candidate_columns(tables[0], "hole_fields")
            if all(table.find_field(heading) for table in tables)
        ]
        headings = shared_headings if len(shared_headings) == 1 else [""]
    if len(headings) == 1:
        headings *= len(tables)
    for drill_table, heading in zip(drill_tables, headings, strict=True):
        drill_table.resolve_column("hole_fields", heading)


def infer_length_unit(heading: str, default_unit: str = "auto") -> str | None:
    """Return the unit in `heading` ("metres" or "feet"), else `default_unit`, or None if that is "auto"."""
    for token in tokenise_heading(heading):
        if token in _LENGTH_UNIT_BY_TOKEN:
            return _LENGTH_UNIT_BY_TOKEN[token]
    return default_unit if default_unit in METRES_PER_UNIT else None


def require_length_unit(heading: str, default_unit: str) -> str:
    """Return `infer_length_unit(heading, default_unit)`. Raise `UserError` if the unit is unknown."""
    unit = infer_length_unit(heading, default_unit)
    if unit is None:
        message = tr("“{field}” can be in metres or in feet, and the samples depend on which. Set “Unit of depths”.")
        raise UserError(message.format(field=heading))
    return unit


def compute_unit_factor(source_heading: str, target_heading: str, default_unit: str = "auto") -> float:
    """Return the factor that converts one column's lengths to another's unit. Two unknown units are assumed equal."""
    if infer_length_unit(source_heading, default_unit) == infer_length_unit(target_heading, default_unit):
        return 1.0
    source_unit = require_length_unit(source_heading, default_unit)
    target_unit = require_length_unit(target_heading, default_unit)
    return METRES_PER_UNIT[source_unit] / METRES_PER_UNIT[target_unit]
