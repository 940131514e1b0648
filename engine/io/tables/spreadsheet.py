"""CSV files for spreadsheets: UTF-8 with a byte-order mark, and escaped against formula injection."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

# A leading apostrophe marks a cell as text. A formula that already has apostrophes gains another, so that escaping
# is reversible.
_FORMULA_PREFIX = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


def _is_formula(text: str) -> bool:
    return bool(_FORMULA_PREFIX.match(text)) and not _NEGATIVE_NUMBER.fullmatch(text)


def _to_cell(value: object) -> object:
    if isinstance(value, str):
        return "'" + value if _is_formula(value) else value
    return value if value == value else None  # NaN is not equal to itself.


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `write_csv` puts before text that a spreadsheet would evaluate."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write `header` and `rows` to `path`. None and NaN become empty cells."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_to_cell, header))
        writer.writerows(map(_to_cell, row) for row in rows)


def read_csv(path: Path) -> list[dict[str, str]]:
    """Read a file written by `write_csv`, as one {heading: cell} per row."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = ([unescape_formula(cell) for cell in row] for row in csv.reader(file) if row)
        header = next(rows, [])
        return [dict(zip(header, row, strict=False)) for row in rows]
