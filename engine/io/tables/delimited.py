"""Reading of delimited text and GSLIB files, with detection of the encoding and the delimiter."""

import csv
import io
import locale
import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from .attribute_table import DECIMAL_MARK_PROBE_ROWS, AttributeTable, FieldPredicate
from .numerals import DECIMAL_MARKS, detect_decimal_marks, parse_number
from .text_rows import MAX_HEADER_SEARCH_ROWS, NumberedRow, find_header, parse_table_rows

if TYPE_CHECKING:
    from _csv import Reader

_WINDOWS_CODE_PAGE = locale.getpreferredencoding(do_setlocale=False) if os.name == "nt" else "cp1252"
_DELIMITERS = (",", ";", "\t", "|", " ")  # In order of preference.
_FORMAT_PROBE_CHARACTERS = 200_000
_ZIP_SIGNATURE = b"PK\3\4"  # Also .xlsx and .ods.
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # .xls
_DOS_END_OF_FILE = "\x1a"
_MAX_CSV_FIELD_SIZE = 2**31 - 1  # The limit is a C long, which has 32 bits on Windows.
_GSLIB_PREAMBLE_LINES = 2  # The title and the field count.


class _DelimiterScore(NamedTuple):
    """How well a delimiter parses the start of a file. Scores are compared lexicographically."""

    header_score: int = 0
    splits_header: bool = False  # Always False for the space, which also splits ordinary text.
    aligned_cell_count: int = 0  # Cells in the rows that are as long as the header.


def decode_text(data: bytes, layer_name: str, encoding: str, feedback: Feedback) -> str:
    """Decode `data` as Unicode, falling back to `encoding` or, if that is empty, to the Windows code page.

    Unicode is tried even if `encoding` is set, because the option applies to all the files of a run.
    """
    from charset_normalizer import from_bytes  # Deferred: the dock must open without this package.

    if encoding.lower().startswith("utf"):
        candidate_encodings = [encoding]
    else:
        candidate_encodings = ["utf_8", "utf_16", encoding or _WINDOWS_CODE_PAGE]
    # A one-character probe without a threshold disables the plausibility heuristics, which can reject valid UTF-8.
    best_match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=candidate_encodings,
        preemptive_behaviour=False,
        enable_fallback=False,
    ).best()
    if best_match is None:
        raise _create_encoding_error(layer_name)
    if not encoding and not best_match.encoding.startswith("utf"):
        message = tr(
            "{layer} is not in UTF-8, and is read as {encoding}. If its letters look wrong, set “Text encoding”."
        )
        feedback.warn(message.format(layer=layer_name, encoding=best_match.encoding))
    return str(best_match).removeprefix("\ufeff")


def _create_encoding_error(layer_name: str) -> UserError:
    message = tr("{layer} is not readable text. Set “Text encoding”, or save it as UTF-8.")
    return UserError(message.format(layer=layer_name))


def read_delimited_table(
    path: Path, layer_name: str, is_required: FieldPredicate, encoding: str, feedback: Feedback
) -> AttributeTable:
    """Read the text table at `path`. `is_required` selects the fields that are always read and identify the header."""
    text = _read_text(path, layer_name, encoding, feedback)
    line_count = max(text.count("\n"), text.count("\r"))
    probe_text = text[:_FORMAT_PROBE_CHARACTERS]
    if _is_gslib(probe_text.splitlines()):
        return parse_table_rows(layer_name, _iter_gslib_rows(text.splitlines()), line_count, is_required, feedback)

    # The WKT of a polygon can exceed the default field size limit.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), _MAX_CSV_FIELD_SIZE)))
    delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(probe_text, candidate, is_required))
    rows = _iter_delimited_rows(text, delimiter, layer_name)
    table = parse_table_rows(layer_name, rows, line_count, is_required, feedback)

    # With semicolons, or a decimal comma in any column, the point in "1.234" may be a thousands separator.
    return replace(table, is_decimal_point_implied=delimiter != ";" and not _has_decimal_comma(table))


def _read_text(path: Path, layer_name: str, encoding: str, feedback: Feedback) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        message = tr("{layer} cannot be read: {cause}.")
        raise UserError(message.format(layer=layer_name, cause=error.strerror)) from error
    if data.startswith((_ZIP_SIGNATURE, _OLE_SIGNATURE)):
        message = tr("{layer} is a workbook or an archive, not text. Save it as CSV.")
        raise UserError(message.format(layer=layer_name))

    text = decode_text(data, layer_name, encoding, feedback).rstrip(_DOS_END_OF_FILE)
    if "\0" in text:
        raise _create_encoding_error(layer_name)
    if not text.strip():
        raise UserError(tr("{layer} is empty. Choose another file.").format(layer=layer_name))
    return text


def _has_decimal_comma(table: AttributeTable) -> bool:
    cells = (cell for column in table.columns.values() for cell in column[:DECIMAL_MARK_PROBE_ROWS] if "," in cell)
    return "," in detect_decimal_marks(cells)


def _is_gslib(lines: Sequence[str]) -> bool:
    """Return whether `lines` are GSLIB (Geo-EAS): a title, the field count, one line per heading, then the rows."""
    if len(lines) <= _GSLIB_PREAMBLE_LINES:
        return False
    count_match = re.fullmatch(r"\s*(\d{1,4})(\s[\s\d.]*)?", lines[1])
    if not count_match:
        return False
    field_count = int(count_match[1])
    first_row_index = _GSLIB_PREAMBLE_LINES + field_count
    if field_count == 0 or first_row_index >= len(lines):
        return False
    headings = lines[_GSLIB_PREAMBLE_LINES:first_row_index]
    headings_start_with_letter = all(re.match(r"\s*[^\W\d]", heading) for heading in headings)
    return headings_start_with_letter and len(lines[first_row_index].split()) == field_count


def _iter_gslib_rows(lines: Sequence[str]) -> Iterator[NumberedRow]:
    field_count = int(lines[1].split()[0])
    first_row_index = _GSLIB_PREAMBLE_LINES + field_count
    # A unit may follow a heading, after a tab or several spaces.
    headings = [re.split(r"\s{2,}|\t", line.strip())[0] for line in lines[_GSLIB_PREAMBLE_LINES:first_row_index]]
    yield first_row_index, headings
    for index in range(first_row_index, len(lines)):
        yield index + 1, lines[index].split()


def _create_csv_reader(text: str, delimiter: str) -> "Reader":
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _score_delimiter(text: str, delimiter: str, is_required: FieldPredicate) -> _DelimiterScore:
    try:
        rows = list(islice(_create_csv_reader(text, delimiter), MAX_HEADER_SEARCH_ROWS))
    except csv.Error:
        return _DelimiterScore()
    if not rows:
        return _DelimiterScore()
    header_index, header_score = find_header(rows, is_required)
    header = rows[header_index]
    aligned_row_count = sum(len(cells) == len(header) for cells in rows[header_index + 1 :])
    return _DelimiterScore(
        header_score=header_score,
        splits_header=delimiter != " " and len(header) > 1,
        aligned_cell_count=aligned_row_count * len(header),
    )


def _iter_delimited_rows(text: str, delimiter: str, layer_name: str) -> Iterator[NumberedRow]:
    reader = _create_csv_reader(text, delimiter)
    first_line = 1
    try:
        for cells in reader:
            last_line = reader.line_num
            # A quoted note may span lines, but a cell that contains data rows results from an unbalanced quote.
            if last_line > first_line and any(_contains_data_row(cell, delimiter, len(cells)) for cell in cells):
                raise csv.Error
            yield first_line, cells
            first_line = last_line + 1
    except csv.Error as error:
        message = tr("Line {line} of {layer} opens a quotation mark that is not closed. Remove or close it.")
        raise UserError(message.format(line=first_line, layer=layer_name)) from error


def _contains_data_row(cell: str, delimiter: str, field_count: int) -> bool:
    """Return whether a continuation line of `cell` has at least `field_count` values, two of them numeric."""
    rows = [line.split(delimiter) for line in cell.split("\n")[1:]]
    return any(len(values) >= field_count and sum(map(_is_number, values)) >= 2 for values in rows)


def _is_number(text: str) -> bool:
    return any(not math.isnan(parse_number(text, mark)) for mark in DECIMAL_MARKS)
