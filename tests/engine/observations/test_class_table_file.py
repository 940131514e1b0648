"""Reading, writing and applying a class table."""

import pytest
from observation_cases import CONSECUTIVE_GRID_SHAPE, write_class_table_text, write_consecutive_points
from samples import RecordingFeedback, SampleWorkspace

from exactforest.engine.observations.class_table import read_class_table, write_class_table
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.class_table import Entry

ENTRIES = [
    Entry("=schist, grey", unit="Schist", colour="#112233"),
    Entry("granite", unit="Granitoid"),
    Entry("granite float", unit="Granitoid", colour="#445566", role="training"),
    Entry("sand", role="ignored"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.csv"


def test_class_table_round_trips(path):
    write_class_table(path, ENTRIES)
    assert read_class_table(path) == ENTRIES


def test_write_class_table_escapes_formulas(path):
    write_class_table(path, ENTRIES)
    assert "'=schist" in path.read_text("utf-8")


def test_read_class_table_spreadsheet_dialect_is_normalised(path):
    path.write_bytes("Name;Role;Color\r\nLöß;Training only;AABBCC\r\n;;\r\n".encode("cp1252"))
    assert read_class_table(path) == [Entry("Löß", colour="#aabbcc", role="training")]


def test_read_class_table_role_labels_give_stored_roles(path):
    path.write_text("name,role\noutcrop,Hard data\nfloat,Soft data\n")
    assert [entry.role for entry in read_class_table(path)] == ["binding", "training"]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        pytest.param("name,role\na,maybe", "Row 2 .* role “maybe”", id="role"),
        pytest.param("name,colour\na,reddish", "Row 2 .* colour", id="colour"),
        pytest.param("name,unit\na,b\na,c", "Row 3 .* contradicts", id="duplicate_name"),
        pytest.param("rock,unit\na,b", "no field “name”", id="no_name_column"),
        pytest.param("", "is empty", id="empty"),
        pytest.param("name,Map unit\na,b", "“Map unit”, and none called unit", id="misnamed_unit"),
        pytest.param("name,unit,Farbe\na,b,#112233", "“Farbe”, and none called colour", id="misnamed_colour"),
        pytest.param("name,unit,use\na,b,ignored", "“use”, and none called role", id="misnamed_role"),
    ],
)
def test_read_class_table_invalid_raises(path, text, expected_message):
    path.write_text(text)
    with pytest.raises(UserError, match=expected_message):
        read_class_table(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "name,order,title,age,description\na,1,A,Permian,grey",
            Entry("a", order="1", title="A", age="Permian", description="grey"),
            id="descriptions",
        ),
        pytest.param("code,class,colour,cells,area_km2\n1,a,,575,0.05", Entry("a"), id="run_output"),
    ],
)
def test_read_class_table_standard_columns_do_not_warn(path, text, expected):
    path.write_text(text)
    feedback = RecordingFeedback()
    assert read_class_table(path, feedback) == [expected]
    assert feedback.warnings == []


@pytest.mark.parametrize(
    ("text", "unread_field"),
    [
        pytest.param("name,unit,source\na,,Smith", "source", id="unknown"),
        pytest.param("name,notes\na,check", "notes", id="notes"),
    ],
)
def test_read_class_table_unread_column_warns(path, text, unread_field):
    path.write_text(text)
    feedback = RecordingFeedback()
    assert read_class_table(path, feedback) == [Entry("a")]
    (warning,) = feedback.warnings
    assert f"not read: {unread_field}." in warning


@pytest.mark.parametrize("file_encoding", ["gbk", "utf-8", "utf-8-sig"])
def test_class_table_encoding_option_applies_unless_unicode(tmp_path, file_encoding):
    workspace = SampleWorkspace(tmp_path, CONSECUTIVE_GRID_SHAPE)
    class_table = write_class_table_text(workspace, "name,unit\n花岗岩,侵入岩\n砂岩,沉积岩", file_encoding)
    source = write_consecutive_points(workspace, ["花岗岩", "砂岩"])
    assert workspace.load_inputs(source, class_table=class_table, encoding="gbk").legend.names == ("侵入岩", "沉积岩")


@pytest.fixture(scope="module")
def applied_case(tmp_path_factory):
    """A sample for each of `ENTRIES`, and one that the table lacks."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("applied"), CONSECUTIVE_GRID_SHAPE)
    class_table = workspace.make_unique_path(".csv")
    write_class_table(class_table, ENTRIES)
    source = write_consecutive_points(workspace, ["Granite", "granite float", "sand", "=schist, grey", "tuff"])
    return workspace, workspace.load_inputs(source, class_table=class_table)


def test_class_table_groups_and_orders_units(applied_case):
    _, inputs = applied_case
    assert inputs.legend.names == ("Schist", "Granitoid", "tuff")


def test_class_table_sets_colours(applied_case):
    _, inputs = applied_case
    assert inputs.legend.colours[:2] == ("#112233", "#445566")


def test_class_table_sets_roles(applied_case):
    workspace, inputs = applied_case
    assert workspace.export_statuses(inputs) == ["binding", "training", "ignored", "binding", "binding"]


def test_class_table_unlisted_label_warns(applied_case):
    workspace, _ = applied_case
    assert "mapped as they are: tuff" in workspace.log.warnings[0]
