"""Fault layers: their types of line, and the attributes that each fault keeps."""

import numpy as np
import pytest
from evidence_workspace import EvidenceWorkspace, get_statuses, make_line
from samples import read_features

from exactforest import api
from exactforest.engine.runtime.errors import UserError

GRID_NORTH_CORRECTION = -3.1


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("faults"))


def write_lines(workspace, fields, rows):
    features = [(make_line((0, 10 * index + 9), (39, 10 * index + 9)), *row) for index, row in enumerate(rows)]
    return workspace.write_layer(fields, features)


@pytest.mark.parametrize(
    ("heading", "types"),
    [
        ("Type", ["normal fault", "contact", "map boundary"]),
        ("Type", ["fault", "fault-line scarp", "fault-line scarp"]),
        ("Name", ["fault", "contact", "edge"]),
        ("is_fault", ["1", "0", "0"]),
        ("Linienart", ["Störung", "Grenze", "Grenze"]),
    ],
)
def test_faults_mixed_types_need_listed_types(workspace, heading, types):
    layer = write_lines(workspace, [heading], [(name,) for name in types])
    with pytest.raises(UserError, match=f"“{heading}” may distinguish.*“Fault types”"):
        workspace.load_inputs(faults=layer)

    inputs = workspace.load_inputs(faults=layer, fault_types=types[0])
    assert get_statuses(inputs, "faults") == ["used", "ignored", "ignored"]
    assert len(inputs.training_set.evidence.faults) == 1


def test_faults_record_keeps_attributes(workspace):
    fields = ["FEATURE", "SUBFEATURE", "NAME", "CONFIDENCE", "Dip", "DipDir"]
    rows = [
        ("fault", "thrust", "Pass Thrust", "inferred", 30, "W"),
        ("fault", "transverse", "", "", "vertical", ""),
        ("fault", "normal", "", "", 0, 0),
    ]
    inputs = workspace.load_inputs(faults=write_lines(workspace, fields, rows))
    faults = sorted(inputs.training_set.evidence.faults, key=lambda fault: fault.vertices[0, 1])
    assert [fault.type for fault in faults] == ["thrust", "transverse", "normal"]
    assert (faults[0].name, faults[0].confidence) == ("Pass Thrust", "inferred")
    expected_angles = [(30, 270 + GRID_NORTH_CORRECTION), (90, np.nan), (np.nan, np.nan)]
    assert np.allclose(
        [(fault.dip, fault.dip_direction) for fault in faults], expected_angles, atol=0.1, equal_nan=True
    )


@pytest.mark.parametrize(
    ("fields", "row", "option", "expected_message"),
    [
        (["dip", "azimut"], (60, 90), "fault_dip_direction_field", "dips in “dip”.*“Fault dip direction field”"),
        (["echado", "dipdir"], (60, 90), "fault_dip_field", "“Fault dip field” to one of echado"),
        (["dip", "dipdir"], ("steep", 90), "fault_dip_field", "“steep”.*“Fault dip field”"),
    ],
)
def test_faults_unclear_orientation_needs_option(workspace, fields, row, option, expected_message):
    layer = write_lines(workspace, fields, [row])
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(faults=layer)

    (fault,) = workspace.load_inputs(faults=layer, **{option: "none"}).training_set.evidence.faults
    assert np.isnan(getattr(fault, option.removeprefix("fault_").removesuffix("_field")))


def test_polygons_faults_have_attributes_and_omit_other_lines(workspace):
    rows = [("contact", "", "", "", ""), ("thrust", "Pass Thrust", "inferred", 30, 90)]
    layer = write_lines(workspace, ["Type", "Name", "Confidence", "dip", "dip_direction"], rows)
    workspace.predict("run", faults=layer, fault_types="thrust")
    output_path = workspace.directory / "map.gpkg"
    api.polygons(run=workspace.directory / "run", out=output_path)

    (fault,) = read_features(output_path, "faults")
    assert [fault[field] for field in ("type", "name", "confidence", "dip")] == [
        "thrust",
        "Pass Thrust",
        "inferred",
        30,
    ]
    assert fault["dip_direction"] == pytest.approx(90 + GRID_NORTH_CORRECTION, abs=0.1)
