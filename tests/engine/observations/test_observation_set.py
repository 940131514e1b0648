"""Rejected observations, and the roles that decide which of the others are hard data."""

import pytest
from observation_cases import make_predictor_with_nodata, write_class_table_text
from samples import SampleWorkspace, format_wkt_coordinates, make_box_wkt

from exactforest.engine.runtime.errors import UserError


@pytest.fixture
def workspace(tmp_path):
    return SampleWorkspace(tmp_path)


@pytest.fixture(scope="module")
def rejection_case(tmp_path_factory):
    """Three usable points, of which one is outside the mask, one point on NoData and 300 outside the grid."""
    workspace = SampleWorkspace(tmp_path_factory.mktemp("rejection"), values=make_predictor_with_nodata((4, 4)))
    cells = [(0, 0), (1, 1), (4, 4), (10, 10), *((row, 500) for row in range(300))]
    source = workspace.write_points(cells, ["a", "b", "nodata", "masked", *range(300)])
    triangle = f"POLYGON (({format_wkt_coordinates((0, 0), (0, 19), (19, 0), (0, 0))}))"
    return workspace, workspace.load_inputs(source, mask=workspace.write_geometries([triangle], [1]))


def test_rejected_observations_add_no_class(rejection_case):
    _, inputs = rejection_case
    assert inputs.legend.names == ("a", "b", "masked")


def test_rejected_observations_are_counted_by_status(rejection_case):
    workspace, inputs = rejection_case
    assert inputs.status_counts == {"binding": 3, "no_data": 1, "outside": 300}
    assert "Outside the area: 300" in workspace.log.text


def test_statuses_are_plain_strings(rejection_case):
    _, inputs = rejection_case
    statuses = [*inputs.gridded_observations.observation_set.status, *inputs.status_counts]
    assert {type(status) for status in statuses} == {str}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        pytest.param({"layer_roles": ("training",)}, [False, False, False], id="layer_role"),
        pytest.param({"training_classes": ("SAND",)}, [True, False, True], id="training_class"),
        pytest.param({"role_field": "sure"}, [False, True, True], id="yes_no_field"),
        pytest.param({"role_field": "role"}, [True, False, True], id="role_labels"),
        pytest.param({"role_field": "kind", "training_values": ("float",)}, [True, True, False], id="training_value"),
    ],
)
def test_assign_roles_marks_training_only(workspace, options, expected):
    source = workspace.write_points(
        [(0, 0), (0, 1), (0, 2)],
        ["a", "Sand", "a"],
        sure=["no", "Yes", ""],
        kind=["outcrop", "", "Float"],
        role=["Hard data", "Soft data", ""],
    )
    assert workspace.load_inputs(source, **options).training_set.is_hard_data.tolist() == expected


@pytest.mark.parametrize(
    ("cover_label", "cover_role"),
    [
        pytest.param(None, "binding", id="no_class"),
        pytest.param("till", "ignored", id="ignored"),
        pytest.param("till", "training", id="training_only"),
    ],
)
def test_assign_roles_large_cover_polygon_leaves_outcrops_hard(workspace, cover_label, cover_role):
    class_table = write_class_table_text(workspace, f"name,role\ntill,{cover_role}")
    polygons = [make_box_wkt(0, 0, 2, 2), make_box_wkt(0, 2, 2, 4), make_box_wkt(2, 0, 20, 20)]
    source = workspace.write_geometries(polygons, ["a", "b", cover_label])
    assert workspace.load_inputs(source, class_table=class_table).training_set.is_hard_data.sum() == 8


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param({"role_field": "kind"}, "holds: float, outcrop", id="unknown_roles"),
        pytest.param({"role_field": "kind", "training_values": ("flaot",)}, "holds: float, outcrop", id="absent_value"),
        pytest.param({"training_values": ("float",)}, "needs a “Role field”", id="no_role_field"),
        pytest.param(
            {"layer_roles": ("binding", "training")}, "each of the 1 layers.*: binding, training", id="role_count"
        ),
        pytest.param({"more_fields": ("rock",)}, "each of the 0 further layers", id="field_count"),
        pytest.param({"group_field": "hole"}, "no field “hole”", id="absent_group_field"),
    ],
)
def test_load_inputs_options_mismatch_layers_raises(workspace, options, expected_message):
    source = workspace.write_points([(0, 0), (0, 1)], ["a", "b"], kind=["outcrop", "float"])
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(source, **options)
