"""The class table editor, on stations with the labels basalt, granite and shale."""

import csv
import json

import pytest
from qgis_layers import run_algorithm

from exactforest.ui.class_table_editor import ClassTableEditor

KEYWORD_RULES = "Igneous: GRAN, bas\n\nSoft: shal, salt"  # "basalt" matches both rules.
PRIOR_MAP_RECORDS = [("Shale", "Permian"), ("Shale", None), ("basalt", "Eocene"), ("basalt", "Recent")]


@pytest.fixture
def run_check(area):
    """A function that runs `check` with an editor's table, and then displays and returns the resulting rows."""
    raster_layer, station_layer = area

    def run_with_editor(editor):
        inputs = {"PREDICTORS": [raster_layer], "SAMPLES": station_layer, "CLASS_FIELD": "rock"}
        results = run_algorithm("check", **inputs, **editor.get_parameters())
        rows = json.loads(results["SUMMARY"])["names"]
        editor.set_rows(rows)
        return rows

    return run_with_editor


@pytest.fixture
def editor(run_check):
    editor = ClassTableEditor()
    run_check(editor)
    return editor


@pytest.fixture
def error_messages(editor):
    messages = []
    editor.failed.connect(messages.append)
    return messages


def select_rows(editor, row_indices):
    for row_index in row_indices:
        editor.table.topLevelItem(row_index).setSelected(True)


def get_column(rows, column):
    return [row[column] for row in rows]


def test_move_selected_units_past_top_stops_at_youngest(editor, run_check):
    select_rows(editor, [2])
    for _ in range(3):
        editor.move_selected_units(-1)
    actual = [(row["name"], row["order"]) for row in run_check(editor)]
    assert actual == [("shale", "1"), ("basalt", "2"), ("granite", "3")]


def test_save_table_after_move_writes_order(editor, run_check, tmp_path):
    select_rows(editor, [2])
    editor.move_selected_units(-1)
    run_check(editor)
    editor.save_table(tmp_path / "table.csv")
    with open(tmp_path / "table.csv", encoding="utf-8-sig") as table_file:
        assert get_column(csv.DictReader(table_file), "order") == ["1", "2", "3"]


def test_group_by_keywords_unambiguous_labels_are_grouped(editor, run_check):
    editor.group_by_keywords(KEYWORD_RULES)
    assert get_column(run_check(editor), "unit") == ["basalt", "Igneous", "Soft"]


def test_group_by_keywords_ambiguous_label_is_reported(editor, error_messages):
    editor.group_by_keywords(KEYWORD_RULES)
    assert "basalt" in error_messages[0]


def test_search_unit_name_hides_other_rows(editor):
    editor.group_by_keywords(KEYWORD_RULES)
    editor.search_edit.setText("igne")
    assert [editor.table.topLevelItem(index).isHidden() for index in range(3)] == [True, False, True]


def test_fill_from_prior_map_consistent_values_are_copied(editor, run_check, add_prior_map):
    editor.set_inputs("", (add_prior_map(PRIOR_MAP_RECORDS), "code"))
    editor.fill_from_prior_map({"age": "era"})
    assert get_column(run_check(editor), "age") == ["", "", "Permian"]


def test_fill_from_prior_map_conflicting_values_are_reported(editor, error_messages, add_prior_map):
    editor.set_inputs("", (add_prior_map(PRIOR_MAP_RECORDS), "code"))
    editor.fill_from_prior_map({"age": "era"})
    assert "basalt" in error_messages[0]


def test_set_unit_new_unit_takes_first_colour(editor, run_check):
    basalt_colour, granite_colour, _ = get_column(run_check(editor), "colour")
    select_rows(editor, [0, 2])
    editor.set_unit("cover")
    assert get_column(run_check(editor), "colour") == [basalt_colour, granite_colour, basalt_colour]


def test_load_table_saved_table_round_trips(editor, run_check, tmp_path):
    unit = "=cover, 第四系"  # It has a formula prefix, the delimiter and non-ASCII characters.
    select_rows(editor, [0, 2])
    editor.set_unit(unit)
    editor.save_table(tmp_path / "table.csv")

    other_editor = ClassTableEditor()
    other_editor.load_table(tmp_path / "table.csv")
    actual = run_check(other_editor)
    assert actual == run_check(editor)
    assert get_column(actual, "unit") == [unit, "granite", unit]


def test_load_table_invalid_role_reports_error_and_keeps_table(editor, error_messages, tmp_path):
    select_rows(editor, [0, 2])
    editor.set_unit("cover")
    expected_state = editor.get_state()

    (tmp_path / "invalid.csv").write_text("name,role\nshale,sometimes\n")
    editor.load_table(tmp_path / "invalid.csv")
    assert "sometimes" in error_messages[0]
    assert editor.get_state() == expected_state
