"""The class table: a CSV file that groups the samples' labels into units and gives them colours and roles."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..core.arrays import ObjectArray
from ..io.tables.attribute_table import AttributeTable
from ..io.tables.delimited import read_delimited_table
from ..io.tables.field_names import normalise_name
from ..io.tables.spreadsheet import unescape_formula, write_csv
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.class_table import ROLES, Entry
from .labels import normalise_label

_BASIC_HEADINGS = ("name", "unit", "colour", "role")  # Written even if they are empty.
_ALTERNATIVE_HEADINGS = {"name": "class", "colour": "color"}
_RUN_OUTPUT_HEADINGS = ("code", "cells", "area_km2")  # The other columns of a run's classes.csv.
_NOTE_HEADINGS = ("note", "notes", "comment", "comments", "remark", "remarks")
_ROLE_ALIASES = {
    "": "binding",
    "binds": "binding",
    "hard data": "binding",
    "training only": "training",
    "soft data": "training",
    "ignore": "ignored",
}
_COVER_ALIASES = {
    "": "",
    **dict.fromkeys(("yes", "y", "true", "1"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0"), "no"),
}


def write_class_table(path: Path, entries: Iterable[Entry]) -> None:
    entries = list(entries)
    headings = [
        heading
        for heading in Entry._fields
        if heading in _BASIC_HEADINGS or any(getattr(entry, heading) for entry in entries)
    ]
    rows = [[getattr(entry, heading) for heading in headings] for entry in entries]
    write_csv(path, headings, rows)


def read_class_table(path: Path, feedback: Feedback | None = None, encoding: str = "") -> list[Entry]:
    """Return the entries at `path` in file order, which becomes the legend's order. Only `name` is required."""
    feedback = feedback or Feedback()
    table = read_delimited_table(path, path.name, _is_class_table_heading, encoding, feedback)
    columns = [_read_column(table, heading) for heading in Entry._fields]
    _check_unread_columns(table, feedback)

    entries_by_name: dict[str, Entry] = {}
    for row_number, *texts in zip(table.feature_ids, *columns, strict=True):
        entry = _validate_entry(Entry(*texts), row_number, table.name)
        if not entry.name:
            if entry != Entry(name=""):
                message = tr("Row {row} of {table} has no name, and is not used.")
                feedback.warn(message.format(row=row_number, table=table.name))
        elif entry.name not in entries_by_name:
            entries_by_name[entry.name] = entry
        elif entry != entries_by_name[entry.name]:
            message = tr("Row {row} of {table} contradicts an earlier row for “{value}”. Keep one of them.")
            raise UserError(message.format(row=row_number, table=table.name, value=entry.name))
    return list(entries_by_name.values())


def _validate_entry(entry: Entry, row_number: int, table_name: str) -> Entry:
    """Return `entry` with its cover, role and colour in canonical form. Raise `UserError` if one is invalid."""
    cover = _COVER_ALIASES.get(normalise_name(entry.cover))
    if cover is None:
        message = tr("Row {row} of {table} has “{value}” under cover. Write yes or no.")
        raise UserError(message.format(row=row_number, table=table_name, value=entry.cover))

    role = re.sub(r"[\s_-]+", " ", entry.role.casefold())
    role = _ROLE_ALIASES.get(role, role)
    if role not in ROLES:
        message = tr("Row {row} of {table} has the role “{value}”. Write binding, training or ignored.")
        raise UserError(message.format(row=row_number, table=table_name, value=role))

    colour = entry.colour
    if colour:
        colour = "#" + colour.lower().removeprefix("#")
        if not re.fullmatch("#[0-9a-f]{6}", colour):
            message = tr("Row {row} of {table} has the colour “{value}”. Write it like #e8b84a.")
            raise UserError(message.format(row=row_number, table=table_name, value=colour))
    return entry._replace(colour=colour, role=role, cover=cover)


def _is_class_table_heading(field: str) -> bool:
    return normalise_name(field) in (*Entry._fields, *_ALTERNATIVE_HEADINGS.values())


def _find_field(table: AttributeTable, heading: str) -> str | None:
    field = table.find_field(heading)
    if field is None and heading in _ALTERNATIVE_HEADINGS:
        return table.find_field(_ALTERNATIVE_HEADINGS[heading])
    return field


def _read_column(table: AttributeTable, heading: str) -> list[str]:
    """Return the normalised texts under `heading`. A missing column is blank, or an error if it is `name`."""
    field = _find_field(table, heading)
    if field is None and heading != "name":
        return [""] * len(table)
    return [normalise_label(unescape_formula(text)) for text in table.get_strings(field or heading)]


def _check_unread_columns(table: AttributeTable, feedback: Feedback) -> None:
    """Warn of the columns that are not read. Raise `UserError` if one may be a missing column under another name."""
    fields_by_heading = {heading: _find_field(table, heading) for heading in Entry._fields}
    unread_fields = [
        field
        for field, texts in table.columns.items()
        if field not in fields_by_heading.values() and any(texts) and normalise_name(field) not in _RUN_OUTPUT_HEADINGS
    ]
    for field in unread_fields:
        if normalise_name(field) in _NOTE_HEADINGS:
            continue
        heading = _infer_heading(table.columns[field])
        if fields_by_heading[heading] is None:
            message = tr(
                "{table} has the column “{field}”, and none called {heading}. "
                "Call it {heading} to use it, or notes to leave it unread."
            )
            raise UserError(message.format(table=table.name, field=field, heading=heading))
    if unread_fields:
        message = tr("These columns of {table} are not read: {fields}. It takes: {headings}.")
        fields = format_list(unread_fields, MAX_LISTED_NAMES)
        headings = format_list(Entry._fields, MAX_LISTED_NAMES)
        feedback.warn(message.format(table=table.name, fields=fields, headings=headings))


def _infer_heading(column: ObjectArray) -> str:
    """Return the heading that best fits the texts in `column`: "colour", "role" or "unit"."""
    texts = {normalise_name(text) for text in column if text}
    if all(re.fullmatch("#?[0-9a-f]{6}", text) for text in texts):
        return "colour"
    return "unit" if texts.isdisjoint((*ROLES, *_ROLE_ALIASES)) else "role"
