"""Aggregation of points, lines and polygons into one sample per cell."""

import runpy
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from observation_cases import SAMPLE_TABLE_COLUMNS, get_class_cells
from profiles import REPOSITORY_ROOT
from rasters import compute_cell_centres
from samples import SampleWorkspace, format_wkt_coordinates, get_targets_by_cell, make_box_wkt, write_sample_csv

from exactforest.engine.runtime.errors import UserError

CELLS = st.tuples(st.integers(-1, 5), st.integers(0, 5))
FEATURES = st.fixed_dictionaries(
    {
        "geometry_type": st.sampled_from(["point", "line", "box"]),
        "first_cell": CELLS,
        "second_cell": CELLS,
        "label": st.sampled_from("123"),
        "is_hard_data": st.booleans(),
    }
)


@pytest.fixture
def workspace(tmp_path):
    return SampleWorkspace(tmp_path)


@pytest.fixture(scope="module")
def majority_case(tmp_path_factory):
    """Two points of class a and one of class b in the same cell."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("majority"))
    offsets = np.array([(0, 0), (1, 0), (-3, 0), (0, 0)])
    xy = compute_cell_centres([(3, 3), (3, 3), (3, 3), (9, 9)]) + offsets
    source = write_sample_csv(workspace.make_unique_path(".csv"), xy, {"class": ["a", "a", "b", "b"]})
    return workspace, workspace.load_inputs(source)


def test_aggregate_classes_majority_wins(majority_case):
    workspace, inputs = majority_case
    assert get_targets_by_cell(inputs.training_set) == {(3, 3): "a", (9, 9): "b"}
    assert workspace.export_statuses(inputs) == ["binding", "binding", "overruled", "binding"]


def test_aggregate_classes_outvoted_point_suggests_cell_size(majority_case):
    workspace, _ = majority_case
    assert "A cell size of 2.5 " in workspace.log.warnings[0]


@pytest.fixture(scope="module")
def tie_case(tmp_path_factory):
    """Three cells with a tied vote, among stations of the classes west and east."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("tie"))
    cells = [(row, column) for row in range(0, 20, 2) for column in (0, 2, 17, 19)]
    classes = ["west" if column < 10 else "east" for _, column in cells]
    tied_cells = [(5, 1), (5, 1), (5, 18), (5, 18), (7, 1), (7, 1)]
    tied_classes = ["east", "west", "east", "west", "p", "q"]
    return workspace, workspace.load_inputs(workspace.write_points(cells + tied_cells, classes + tied_classes))


def test_break_class_ties_selects_predicted_class(tie_case):
    _, inputs = tie_case
    targets = get_targets_by_cell(inputs.training_set)
    assert targets[5, 1] == "west"
    assert targets[5, 18] == "east"


def test_break_class_ties_unseen_candidates_selects_one(tie_case):
    _, inputs = tie_case
    assert get_targets_by_cell(inputs.training_set)[7, 1] in ("p", "q")


def test_aggregate_classes_coincident_points_warns(tie_case):
    workspace, _ = tie_case
    assert "as in a drill hole: 3" in workspace.log.text


def test_aggregate_classes_class_without_cell_warns(tie_case):
    workspace, _ = tie_case
    assert "the map lacks them" in workspace.log.text


@pytest.fixture(scope="module")
def overlap_case(tmp_path_factory):
    """A point on a line that crosses two nested polygons."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("overlap"))
    polygons = workspace.write_geometries([make_box_wkt(0, 0, 4, 4), make_box_wkt(1, 1, 2, 2)], ["polygon", "hidden"])
    line = workspace.write_geometries([f"LINESTRING ({format_wkt_coordinates((1.5, 0.2), (1.5, 5.8))})"], ["line"])
    point = workspace.write_points([(1, 2)], [""], rock=["point"])
    return workspace, workspace.load_inputs(polygons, more_samples=(line, point), more_fields=("class", "rock"))


def test_aggregate_classes_overlap_ranks_point_line_polygon(overlap_case):
    _, inputs = overlap_case
    training_set = inputs.training_set
    assert get_class_cells(training_set, "point") == {(1, 2)}
    assert get_class_cells(training_set, "line") == {(1, column) for column in (0, 1, 3, 4, 5)}
    assert get_class_cells(training_set, "polygon") == {(row, column) for row in (0, 2, 3) for column in range(4)}


@pytest.mark.parametrize("step", [1, -1])
def test_aggregate_classes_nested_polygon_prevails(tmp_path, step):
    workspace = SampleWorkspace(tmp_path)
    geometries = [make_box_wkt(0, 0, 8, 8), make_box_wkt(2, 2, 4, 4), make_box_wkt(15, 15, 17, 17)]
    targets = workspace.load_targets(
        workspace.write_geometries(geometries[::step], ["granite", "tuff", "shale"][::step])
    )
    assert [cell for cell, name in targets.items() if name == "tuff"] == [(2, 2), (2, 3), (3, 2), (3, 3)]


def test_aggregate_classes_overlap_reports_overridden_geometries(overlap_case):
    workspace, inputs = overlap_case
    assert workspace.export_statuses(inputs) == ["partly_overruled", "overruled", "partly_overruled", "binding"]
    assert "overruled by other observations: 3, in 4 cells" in workspace.log.text


def test_aggregate_classes_overlap_groups_by_geometry(overlap_case):
    _, inputs = overlap_case
    assert len(set(inputs.training_set.groups)) == 3


def test_aggregate_classes_overlap_exports_original_geometries(overlap_case):
    workspace, inputs = overlap_case
    assert [feature["geometry"].GetArea() for feature in workspace.export_features(inputs, "polygons")] == [1600, 100]
    assert [feature["kind"] for feature in workspace.export_features(inputs) if feature["geometry"]] == ["point"]


def test_aggregate_classes_hard_data_overrides_training_only(workspace):
    points = workspace.write_points([(1, 1), (1, 1), (9, 9)], ["b", "b", "b"])
    outcrop = workspace.write_geometries([make_box_wkt(1, 1, 2, 2)], ["a"])
    inputs = workspace.load_inputs(points, more_samples=(outcrop,), layer_roles=("training", "auto"))
    assert get_targets_by_cell(inputs.training_set.hard_data) == {(1, 1): "a"}
    assert workspace.export_statuses(inputs) == ["overruled", "overruled", "training", "binding"]
    assert not any("Lines or polygons" in warning for warning in workspace.log.warnings)


def test_aggregate_classes_group_field_sets_groups(workspace):
    cells = [(0, column) for column in range(5)]
    source = workspace.write_points(cells, list("ababa"), hole=["H2", "", "H2", "H1", ""])
    assert workspace.load_inputs(source, group_field="hole").training_set.groups.tolist() == [0, 1, 0, 2, 3]


def test_identify_observations_uses_station_name_or_feature_id(workspace):
    cells = [(0, 0), (0, 0), (0, 0), (0, 1)]
    points = workspace.write_points(cells, list("abba"), rock_name=list("wxyz"), StationID=["7", "K8", "K9", ""])
    outcrop = workspace.write_geometries([make_box_wkt(5, 5, 6, 8)], ["a"])
    inputs = workspace.load_inputs(points, more_samples=(outcrop,))
    actual = inputs.gridded_observations.identify_observations(np.array([0, 1, 4]))
    assert actual == [("layer1.csv", "point", "K8"), ("layer1.csv", "point", "5"), ("layer2.gpkg", "polygon", "1")]


@pytest.fixture(scope="module")
def grades_case(tmp_path_factory):
    """Repeated, censored, missing and unreadable grades."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("grades"))
    cells = [(0, column) for column in (0, 0, 0, 1, 2, 3, 4, 5, 6, 6, 6)]
    grades = ["1", "4", "<0.5", "< 0,5", ">100", "bdl", "-9999", "lost", "0.7", "0.7", "0.7"]
    return workspace, workspace.load_inputs(workspace.write_points(cells, grades), value_field="class")


def test_aggregate_values_averages_uncensored_values(grades_case):
    _, inputs = grades_case
    expected = [[2.5, 2.5], [-np.inf, 0.5], [100, np.inf], [-np.inf, 0.5], [0.7, 0.7]]
    assert inputs.training_set.intervals.tolist() == expected


def test_aggregate_values_limits_bind_but_are_not_scored(grades_case):
    _, inputs = grades_case
    assert inputs.training_set.is_hard_data.all()
    assert inputs.training_set.is_evaluable.tolist() == [True, False, False, False, True]


@pytest.mark.parametrize(
    ("grades", "expected_interval", "expected_statuses"),
    [
        pytest.param([">3", ">8"], [8, np.inf], ["censored", "censored"], id="two_lower_limits"),
        pytest.param([">3", "<8"], [3, 8], ["censored", "censored"], id="both_sides"),
        pytest.param([">8", "<3"], [3, 8], ["averaged", "averaged"], id="contradicting_limits"),
        pytest.param([">3", "8"], [8, 8], ["censored", "binding"], id="agreeing_measurement"),
        pytest.param([">8", "3"], [3, 3], ["overruled", "binding"], id="contradicting_measurement"),
    ],
)
def test_aggregate_values_limits_in_one_cell_are_combined(workspace, grades, expected_interval, expected_statuses):
    source = workspace.write_points([(0, 0), (0, 0), (0, 1)], [*grades, "20"])
    inputs = workspace.load_inputs(source, value_field="class")
    assert inputs.training_set.intervals[0].tolist() == expected_interval
    assert workspace.export_statuses(inputs)[:2] == expected_statuses


def test_aggregate_values_assigns_statuses(grades_case):
    workspace, inputs = grades_case
    expected = ["averaged"] * 2 + ["overruled"] + ["censored"] * 3 + ["no_value"] * 2 + ["binding"] * 3
    assert workspace.export_statuses(inputs) == expected


def test_aggregate_values_unreadable_text_warns(grades_case):
    workspace, _ = grades_case
    assert "row 9 has “lost”" in workspace.log.warnings[0]


def make_geometry(feature):
    row, column = feature["first_cell"]
    other_row, other_column = feature["second_cell"]
    if feature["geometry_type"] == "point":
        return compute_cell_centres([(row, column)])[0]
    if feature["geometry_type"] == "line":
        coordinates = format_wkt_coordinates((row + 0.5, column + 0.5), (other_row + 0.5, other_column + 0.5))
        return f"LINESTRING ({coordinates})"
    return make_box_wkt(row, column, row + 2 + other_row, column + 1 + other_column)


def load_in_order(workspace, features, order, target_option):
    """Return the legend, the status by feature index and the sample table, or None if the input is refused."""
    features = [features[index] for index in order]
    source = workspace.write_geometries(
        [make_geometry(feature) for feature in features],
        [feature["label"] for feature in features],
        role=[feature["is_hard_data"] for feature in features],
    )
    try:
        inputs = workspace.load_inputs(source, role_field="role", **{target_option: "class"})
    except UserError:
        return None
    statuses = dict(zip(order, workspace.export_statuses(inputs), strict=True))
    columns = [getattr(inputs.training_set, name).tolist() for name in SAMPLE_TABLE_COLUMNS]
    return inputs.legend, statuses, columns


@settings(max_examples=40)
@given(st.lists(FEATURES, min_size=2, max_size=14), st.randoms(), st.sampled_from(["class_field", "value_field"]))
def test_aggregate_shuffled_features_gives_same_result(features, random, target_option):
    order = list(range(len(features)))
    with tempfile.TemporaryDirectory() as directory:
        workspace = SampleWorkspace(Path(directory))
        expected = load_in_order(workspace, features, order, target_option)
        actual = load_in_order(workspace, features, random.sample(order, len(order)), target_option)
    assert actual == expected


def test_predict_real_outcrops_honours_every_cell(shared, tmp_path):
    benchmark = runpy.run_path(str(REPOSITORY_ROOT / "benchmarks" / "polygon_samples.py"))
    outcrop_cell_count, honoured_cell_count = benchmark["count_outcrop_cells"](shared / "data", tmp_path)
    assert honoured_cell_count == outcrop_cell_count > 1000
