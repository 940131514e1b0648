"""Conversion of rows of strings to a table, allowing for titles above the header and for blank rows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from .attribute_table import AttributeTable, FieldPredicate, select_field_indices, to_object_array
from .field_names import deduplicate_names

type NumberedRow = tuple[int, Sequence[str]]  # Line number and cells.

MAX_HEADER_SEARCH_ROWS = 60
_MAX_HEADER_SCORE = 2  # A higher limit would favour a data row with flags such as Y, N and E.
_MIN_HEADER_FILL_RATIO = 0.7  # Relative to the modal number of non-blank cells in a row.
_CANCELLATION_INTERVAL_ROWS = 20_000
# A cell that starts with a number. It also matches WKT, and a line that was split at the wrong delimiter.
_NUMERIC_CELL_PATTERN = re.compile(r"(^|[,;\t|(])\s*[-+<>]?\d")


def find_header(rows: Sequence[Sequence[str]], is_required: FieldPredicate) -> tuple[int, int]:
    """Return the index and the score of the first row with the best score, preferring rows as full as the data rows.

    The score is the number of distinct required fields, up to `_MAX_HEADER_SCORE`. That of a data row is 0, whatever
    words its free text contains.
    """
    filled_counts = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    # The order is reversed so that a tie goes to the data rows, not to the titles.
    count_frequencies = Counter(count for count in reversed(filled_counts) if count)
    modal_count = max(count_frequencies, key=count_frequencies.__getitem__, default=0)

    def rank_row(index: int) -> tuple[int, bool]:
        is_full = filled_counts[index] > _MIN_HEADER_FILL_RATIO * modal_count
        score = min(_MAX_HEADER_SCORE, sum(map(is_required, set(rows[index]))))
        if score and _is_data_row(rows[index], rows[index + 1 :], is_required):
            score = 0
        return score, is_full

    ranks = [rank_row(index) for index in range(len(rows))]
    header_index = ranks.index(max(ranks))
    header_score, _ = ranks[header_index]
    return header_index, header_score


def _is_data_row(cells: Sequence[str], later_rows: Sequence[Sequence[str]], is_required: FieldPredicate) -> bool:
    """Return whether `cells` include a number, and no required field above a column of numbers.

    The second condition admits a header with numeric headings, such as years or wavelengths.
    """
    is_numeric = _NUMERIC_CELL_PATTERN.search
    for index, cell in enumerate(cells):
        if is_required(cell) and not is_numeric(cell):
            column = [row[index] for row in later_rows if index < len(row) and row[index].strip()]
            if sum(bool(is_numeric(value)) for value in column) > len(column) / 2:
                return False
    return any(map(is_numeric, cells))


def parse_table_rows(
    layer_name: str, rows: Iterable[NumberedRow], row_count: int, is_required: FieldPredicate, feedback: Feedback
) -> AttributeTable:
    """Find the header in `rows` and read the rows after it as strings. `row_count` may be an estimate."""
    rows = iter(rows)
    leading_rows = list(islice(rows, MAX_HEADER_SEARCH_ROWS)) or [(0, [])]
    header_index, _ = find_header([cells for _, cells in leading_rows], is_required)
    _, header = leading_rows[header_index]

    headings = [cell.strip() or f"field_{index + 1}" for index, cell in enumerate(header)]
    duplicate_headings = frozenset(heading for heading, count in Counter(headings).items() if count > 1)
    # Trailing blank headings come from trailing separators.
    field_count = max((index + 1 for index, cell in enumerate(header) if cell.strip()), default=0)
    field_names = tuple(deduplicate_names(headings)[:field_count])
    field_indices = select_field_indices(layer_name, field_names, row_count, is_required)

    line_numbers: list[int] = []
    flat_values: list[str] = []
    for line_number, cells in chain(leading_rows[header_index + 1 :], rows):
        if line_number % _CANCELLATION_INTERVAL_ROWS == 0:
            feedback.check_cancelled()
        if cells == header or not "".join(cells).strip():
            continue
        if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
            message = tr(
                "Line {line} of {layer} has {count} values under {width} headings. "
                "Add the missing heading, or put quotation marks around values that hold the separator."
            )
            raise UserError(message.format(line=line_number, layer=layer_name, count=len(cells), width=len(header)))
        if len(cells) < field_count:
            cells = list(cells) + [""] * (field_count - len(cells))
        line_numbers.append(line_number)
        flat_values += [cells[index].strip() for index in field_indices]

    values = to_object_array(flat_values).reshape(len(line_numbers), len(field_indices))
    columns = {field_names[index]: column for index, column in zip(field_indices, values.T, strict=True)}
    feature_ids = np.array(line_numbers, dtype=np.int64)
    return AttributeTable(layer_name, feature_ids, field_names, columns, duplicate_headings=duplicate_headings)
