"""Faults, elevation and stratigraphic order."""

import numpy as np
import pytest
from evidence_workspace import EvidenceWorkspace, get_statuses, make_line, make_point

from exactforest.engine.runtime.errors import UserError


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("structure"))


@pytest.fixture(scope="module")
def fault_layer(workspace):
    features = [(make_line((0, 1), (0, 1), (20.5, 7)), "Normal fault"), (make_point(3, 3), "Shale")]
    return workspace.write_layer(["unit"], features)


@pytest.fixture(scope="module")
def fault_inputs(workspace, fault_layer):
    return workspace.load_inputs(faults=fault_layer, elevation="dem")


def test_fault_has_distinct_vertices(fault_inputs):
    (fault,) = fault_inputs.training_set.evidence.faults
    assert np.allclose(fault.vertices, [[0, 1], [20.5, 7]])


def test_fault_layer_rejects_points(fault_inputs):
    assert get_statuses(fault_inputs, "faults") == ["used", "wrong_shape"]


def test_elevation_name_gives_predictor_index(fault_inputs):
    assert fault_inputs.training_set.evidence.elevation_predictor_index == 0


def test_faults_unsupported_method_raises(workspace, fault_layer):
    with pytest.raises(UserError, match="applies only to exact, kriging"):
        workspace.load_inputs(faults=fault_layer, method="forest")


@pytest.mark.parametrize("option", ["more_samples", "strokes"])
def test_line_with_fault_label_raises(workspace, fault_layer, option):
    with pytest.raises(UserError, match="“Faults”"):
        workspace.load_inputs(**{option: fault_layer})


def test_line_with_fault_rock_label_is_class(workspace):
    layer = workspace.write_layer(["unit"], [(make_line((0, 1), (9, 1)), "Fault breccia")])
    assert "Fault breccia" in workspace.load_inputs(more_samples=layer).legend.names


def test_stratigraphic_order_follows_classes_and_omits_cover(workspace):
    edits = workspace.write_layer(["unit"], [(make_point(0, 0), "Till")])
    class_table = workspace.write_class_table("name,order,cover\nShale,2,\nGranite,3.5,no\nTill,1,yes\n")
    training_set = workspace.load_inputs(class_table=class_table, strokes=edits).training_set
    assert training_set.class_names == ("Shale", "Granite", "Till")
    assert np.array_equal(training_set.evidence.column.ranks, [2, 3.5, np.nan], equal_nan=True)
