"""Tests that text in CSV output cannot be interpreted as a spreadsheet formula."""

import csv

from hypothesis import given
from hypothesis import strategies as st

from exactforest.engine.io.tables.spreadsheet import read_csv, write_csv

FORMULA_PREFIXES = ("=", "+", "-", "@")
NAME_LISTS = st.lists(st.text("=+-@' \t\r\n,\"1.aé岩", min_size=1, max_size=5), min_size=1, max_size=4)


def write_names(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    write_csv(path, ["name", "value"], [(name, -0.5) for name in names])
    return path


@given(NAME_LISTS)
def test_write_csv_text_round_trips(tmp_path_factory, names):
    path = write_names(tmp_path_factory, names)
    assert read_csv(path) == [{"name": name, "value": "-0.5"} for name in names]


@given(NAME_LISTS)
def test_write_csv_leaves_only_numbers_unescaped(tmp_path_factory, names):
    with write_names(tmp_path_factory, names).open(encoding="utf-8-sig", newline="") as file:
        unescaped_cells = [cell for cell, _ in csv.reader(file) if cell.lstrip().startswith(FORMULA_PREFIXES)]
    assert all(float(cell) <= 0 for cell in unescaped_cells)
