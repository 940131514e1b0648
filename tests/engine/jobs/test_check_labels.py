"""The labels and problems that the check task reports."""

import pytest
from rasters import compute_cell_centres
from samples import RecordingFeedback, SampleWorkspace

from exactforest.engine.tasks import CHECK


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return SampleWorkspace(tmp_path_factory.mktemp("check"), (50, 50))


@pytest.fixture(scope="module")
def source(workspace):
    xy = compute_cell_centres([(0, 0), (0, 1), (99, 0), (0, 2), (0, 3)])
    return workspace.write_geometries(xy, ["b", "a", "far", None, "b"])


@pytest.fixture(scope="module")
def result(workspace, source):
    return CHECK.run(workspace.make_options(source), RecordingFeedback())


def test_check_reports_grid(result):
    assert result.grid == {"rows": 50, "columns": 50, "cell": (10, 10)}


def test_check_lists_labels_with_feature_ids(result):
    actual = [(entry["name"], entry["features"]) for entry in result.names]
    assert actual == [("a", {"0": [2]}), ("b", {"0": [1, 5]})]


def test_check_colours_match_legend(workspace, source, result):
    assert tuple(entry["colour"] for entry in result.names) == workspace.load_inputs(source).legend.colours


def test_check_lists_problems_with_feature_ids(result):
    actual = {problem["status"]: problem["features"]["0"] for problem in result.problems}
    assert actual == {"outside": [3], "no_class": [4]}


def test_check_single_class_reports_error_and_labels(workspace):
    source = workspace.write_points([(0, 0), (0, 1)], ["a", "a"])
    result = CHECK.run(workspace.make_options(source), RecordingFeedback())
    assert result.names[0]["count"] == 2
    assert "a map needs two" in result.error
