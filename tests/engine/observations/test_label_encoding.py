"""Class labels: their normalisation, their validation and the legend."""

from dataclasses import replace

import pytest
from observation_cases import (
    CONSECUTIVE_GRID_SHAPE,
    get_targets,
    make_predictor_with_nodata,
    write_class_table_text,
    write_consecutive_points,
)
from rasters import compute_cell_centres
from samples import RecordingFeedback, SampleWorkspace, get_targets_by_cell, make_box_wkt

from exactforest.engine.core.samples import Legend
from exactforest.engine.runtime.errors import UserError


@pytest.fixture
def workspace(tmp_path):
    return SampleWorkspace(tmp_path, CONSECUTIVE_GRID_SHAPE)


@pytest.fixture
def styled_source(workspace):
    source = write_consecutive_points(workspace, ["1", "Sand", "z"])
    return replace(source, colours={"class": {"1.0": "#AA0000", "sand": "#00bb00"}})


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        pytest.param(["0", "1", "1.0", "1,00", "10", "2"], ["0", "1", "1", "1", "10", "2"], id="integers"),
        pytest.param(["Granite", " granite ", "Granite", "GRANITE", "Qa"], ["Granite"] * 4 + ["Qa"], id="word"),
        pytest.param(["Unit Pg", "UNIT Pg", "Unit Pg", "a"], ["Unit Pg"] * 3 + ["a"], id="word_beside_symbol"),
        pytest.param(
            ["Red sand of Mull", "RED SAND OF MULL", "Red sand of Mull", "a"],
            ["Red sand of Mull"] * 3 + ["a"],
            id="short_words",
        ),
        pytest.param(
            ["Gre\u0300s  fin", "Grès\xa0fin", "砂岩, 细"], ["Grès fin", "Grès fin", "砂岩, 细"], id="unicode"
        ),
    ],
)
def test_match_labels_merges_spellings(workspace, texts, expected):
    assert get_targets(workspace.load_inputs(write_consecutive_points(workspace, texts))) == expected


@pytest.mark.parametrize(
    "texts",
    [
        pytest.param(["1.1", "1.10", "01", "1"], id="numbered_units"),
        pytest.param(["Qa", "QA", "PzGr", "Pzgr", "None", "Na"], id="short_symbols"),
        pytest.param(
            ["Unit PG", "Unit Pg", "Kgra", "KGRA", "Qalo", "qalo", "And", "AND", "PzMzgra", "Pzmzgra"],
            id="word_like_symbols",
        ),
    ],
)
def test_match_labels_keeps_symbols_distinct(workspace, texts):
    assert get_targets(workspace.load_inputs(write_consecutive_points(workspace, texts))) == texts


def test_match_labels_drops_missing_values(workspace):
    source = write_consecutive_points(workspace, ["a", "", " ", "NULL", "#N/A", "-", "-9999", "-999", "b"])
    assert get_targets(workspace.load_inputs(source)) == ["a", "b"]


def test_match_labels_logs_merges_and_case_variants(workspace):
    workspace.load_inputs(write_consecutive_points(workspace, ["Clay", "clay", "Clay", "Qa", "QA"]))
    assert "“clay” → “Clay”" in workspace.log.text
    assert "QA / Qa" in workspace.log.warnings[0]


@pytest.mark.parametrize(
    "classes", [pytest.param([10, 0, None, 2], id="integer"), pytest.param([10.0, 0.0, None, 2.0], id="real")]
)
def test_read_class_labels_numeric_field_keeps_zero_and_rejects_null(workspace, classes):
    xy = compute_cell_centres([(0, column) for column in range(4)])
    inputs = workspace.load_inputs(workspace.write_geometries(xy, classes))
    assert inputs.legend.names == ("0", "2", "10")
    assert workspace.export_statuses(inputs) == ["binding", "binding", "no_class", "binding"]


@pytest.mark.parametrize(
    ("classes", "expected_message"),
    [
        pytest.param(["a", "a"], "have the class “a”", id="one_class"),
        pytest.param(["", ""], "No class: 2", id="no_class"),
        pytest.param([f"S{index}" for index in range(40)], "like an id or a measurement", id="identifiers"),
        pytest.param([index % 80 + 0.5 for index in range(400)], "like an id or a measurement", id="measurements"),
        pytest.param([f"c{index // 2}" for index in range(2002)], "1001 classes, and the limit is 1000", id="too_many"),
    ],
)
def test_load_inputs_unusable_class_field_raises(workspace, classes, expected_message):
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(write_consecutive_points(workspace, classes))


def test_validate_class_field_one_polygon_per_unit_passes(workspace):
    strips = [make_box_wkt(row, 0, row + 1, 50) for row in range(30)]
    inputs = workspace.load_inputs(workspace.write_geometries(strips, range(30)))
    assert len(inputs.legend.names) == 30


@pytest.fixture(scope="module")
def many_classes_case(tmp_path_factory):
    """300 numbered classes with two samples each."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("many_classes"), CONSECUTIVE_GRID_SHAPE)
    source = write_consecutive_points(workspace, [index // 2 for index in range(600)])
    return workspace, workspace.load_inputs(source).legend


def test_build_legend_sorts_numbers_by_value(many_classes_case):
    _, legend = many_classes_case
    assert legend.names == tuple(map(str, range(300)))


def test_build_legend_many_classes_have_distinct_colours(many_classes_case):
    _, legend = many_classes_case
    assert len(set(legend.colours)) == 300


def test_load_inputs_many_rare_classes_warns(many_classes_case):
    workspace, _ = many_classes_case
    assert "300 of 300 classes have under three samples" in workspace.log.warnings[0]


def test_build_legend_uses_style_colours(workspace, styled_source):
    assert workspace.load_inputs(styled_source).legend.colours[:2] == ("#aa0000", "#00bb00")


def test_build_legend_keeps_previous_codes(workspace, styled_source):
    inputs = workspace.load_inputs(styled_source, Legend(("absent", "SAND"), ("#111111", "#222222")))
    assert inputs.legend.names == ("absent", "SAND", "1", "z")
    assert inputs.training_set.target.tolist() == [2, 1, 3]


def test_build_legend_style_overrides_previous_colours(workspace, styled_source):
    inputs = workspace.load_inputs(styled_source, Legend(("absent", "SAND"), ("#111111", "#222222")))
    assert inputs.legend.colours[:3] == ("#111111", "#00bb00", "#aa0000")


def test_load_inputs_class_without_cell_warns_with_status(tmp_path):
    workspace = SampleWorkspace(tmp_path, values=make_predictor_with_nodata((4, 4)))
    class_table = write_class_table_text(workspace, "name,unit,role\ndyke,Dolerite,\nsoil,,ignored\nClay,,\nb,,")
    xy = [*compute_cell_centres([(0, 0), (1, 1), (4, 4), (90, 0), (90, 1), (90, 2)]), None]
    source = workspace.write_geometries(xy, ["Clay", "b", "dyke", "far", "soil", "clay", "nowhere"])
    workspace.load_inputs(source, Legend(("far",), ("#111111",)), class_table=class_table)
    actual = [warning.partition(": ")[2] for warning in workspace.log.warnings if "lacks them" in warning]
    assert actual == ["nowhere (No position).", "Dolerite (No predictor data).", "far (Outside the area)."]


def test_load_test_set_new_class_is_appended_with_warning(workspace):
    inputs = workspace.load_inputs(write_consecutive_points(workspace, ["Clay", "Sand"]))
    feedback = RecordingFeedback()
    test_source = workspace.write_points([(5, 0), (5, 1), (90, 1)], ["sand", "Ash", "Clay"])
    test_set = inputs.load_test_set(test_source, feedback)
    assert test_set.class_names == ("Clay", "Sand", "Ash")
    assert get_targets_by_cell(test_set) == {(5, 0): "Sand", (5, 1): "Ash"}
    assert "gets them wrong: Ash." in feedback.warnings[0]
