"""What a run records about its evidence, and the fingerprints by which an update decides to refit."""

import csv
import hashlib
import json
import struct
from dataclasses import replace

import numpy as np
import pytest
from evidence_workspace import EvidenceWorkspace, make_box, make_line, make_point
from samples import read_features

from exactforest.engine.core.evidence import BeddingMeasurements, Evidence, Fault, PriorMap
from exactforest.engine.core.stratigraphy import StratigraphicColumn
from exactforest.engine.observations.evidence.log import EvidenceLog

HAS_DIP = np.array([True])
COLUMN = StratigraphicColumn(("Shale", "Till", "Granite"), np.array([2, np.nan, 3.5]), ("",) * 3, np.full(3, np.nan))


@pytest.mark.parametrize(
    ("evidence", "key", "hashed_bytes"),
    [
        pytest.param(
            Evidence(prior_map=PriorMap(2, ("O'Neill", "砂岩"))),
            "old_map",
            """abc|OldMap(predictor=2, names=("O'Neill", '砂岩'), trust=None)""".encode(),
            id="prior_map",
        ),
        pytest.param(
            Evidence(prior_map=PriorMap(np.int64(2), (np.str_("Tuff"),), np.float64(1))),
            "old_map",
            b"abc|OldMap(predictor=2, names=('Tuff',), trust=1.0)",
            id="prior_map_numpy_scalars",
        ),
        pytest.param(
            Evidence(faults=(Fault(np.array([[0.12344, 1], [2, 3]])), Fault(np.array([[4.0, 5], [6, 7]])))),
            "faults",
            struct.pack("4d", 0.1234, 1, 2, 3) + b"|" + struct.pack("4d", 4, 5, 6, 7),
            id="faults",
        ),
        pytest.param(
            Evidence(
                bedding=BeddingMeasurements(np.array([[3.0, 4]]), np.array([[0, 0.6, 0.8]]), np.array([True]), HAS_DIP)
            ),
            "bedding",
            struct.pack("2d", 3, 4) + b"|" + struct.pack("3d", 0, 0.6, 0.8),
            id="bedding",
        ),
        pytest.param(
            Evidence(faults=(Fault(np.array([[4.0, 5], [6, 7]]), dip=60, name="Great"),)),
            "faults",
            struct.pack("6d", 4, 5, 6, 7, 60, -1),
            id="fault_dip",
        ),
        pytest.param(
            Evidence(
                bedding=BeddingMeasurements(np.array([[3.0, 4]]), np.array([[0, 0.6, 0.8]]), np.array([False]), HAS_DIP)
            ),
            "bedding",
            struct.pack("2d", 3, 4) + b"|" + struct.pack("3d", 0, 0.6, 0.8) + b"|\0",
            id="unknown_way_up",
        ),
        pytest.param(Evidence(elevation_predictor_index=0), "elevation", b"0", id="elevation"),
        pytest.param(
            Evidence(column=COLUMN),
            "order",
            b"('Shale', 2.0)|('Granite', 3.5)",
            id="order",
        ),
        pytest.param(
            Evidence(column=replace(COLUMN, series_names=("A", "", ""), thicknesses_m=np.array([np.nan, 1, 20]))),
            "order",
            b"('Shale', 2.0)('A', nan)|('Granite', 3.5)('', 20.0)",
            id="series_and_thickness",
        ),
    ],
)
def test_compute_fingerprints_matches_stored_format(evidence, key, hashed_bytes):
    actual = EvidenceLog(prior_map_hash="abc").compute_fingerprints(evidence)
    assert actual == {key: hashlib.sha256(hashed_bytes).hexdigest()}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("evidence_log"))


@pytest.fixture(scope="module")
def layers(workspace):
    prior_map = [(make_box(0, 0, 39, 29), "Granite"), (make_box(0, 30, 39, 59), "Shale")]
    contacts = [(make_line((12, 29.5), (0, 29.5)), "Granite", "Shale")]
    exclusions = [(make_box(4, 4, 6, 6), "Granite"), (make_point(20, 20), "Shale")]
    return {
        "old_map": workspace.write_layer(["unit"], prior_map),
        "contacts": workspace.write_layer(["left_class", "right_class"], contacts),
        "exclusions": workspace.write_layer(["unit"], exclusions),
        "faults": workspace.write_layer(["name"], [(make_line((0, 0), (39, 59)), "F")]),
        "bedding": workspace.write_layer(["dip", "strike"], [(make_point(3, 3), 30, 0)]),
    }


@pytest.fixture(scope="module")
def run(workspace, layers):
    class_table = workspace.write_class_table("name,order,age\nGranite,2,Archaean\nShale,1,\n")
    return workspace.predict("first", **layers, class_table=class_table, report=True)


@pytest.fixture(scope="module")
def updated_layers(workspace, layers):
    """`layers` with changes that affect only the conditioning."""
    edits = workspace.write_layer(["unit"], [(make_box(30, 0, 32, 2), "Shale")])
    return layers | {"strokes": edits, "contacts": (), "exclusions": ()}


@pytest.fixture(scope="module")
def updated_run(workspace, updated_layers, run):
    return workspace.predict("second", **updated_layers, previous=run.out)


@pytest.mark.parametrize(
    ("layer_name", "field", "expected"),
    [
        pytest.param("old_map", "class", ["Granite", "Shale"], id="prior_map_units"),
        pytest.param("exclusions", "status", ["partly_overruled", "binding"], id="exclusion_statuses"),
        pytest.param("conflicts", "evidence", ["exclusions"], id="conflict_evidence"),
        pytest.param("conflicts", "overruled_by", ["samples"], id="conflict_winner"),
        pytest.param("bedding", "dip_direction", [pytest.approx(86.9, abs=0.1)], id="grid_dip_direction"),
    ],
)
def test_run_writes_evidence_layers(run, layer_name, field, expected):
    assert [feature[field] for feature in read_features(run.samples, layer_name)] == expected


def test_run_metadata_counts_evidence_statuses(run):
    assert json.loads((run.out / "run.json").read_text())["evidence"]["contacts"] == {"binding": 1}


def test_run_report_lists_evidence(run):
    assert "Exclusions" in run.report.read_text()


def test_update_changed_constraints_skips_refit(updated_run):
    assert not updated_run.record["update"]["full_fit"]


def test_update_edits_are_not_blind_tested(updated_run):
    assert updated_run.record["update"]["blind_test"] == {"samples": 0}


def test_update_inherits_class_descriptions(updated_run):
    rows = csv.DictReader(updated_run.classes.read_text("utf-8-sig").splitlines())
    assert [(row["order"], row["age"]) for row in rows] == [("2", "Archaean"), ("1", "")]


def test_update_removed_faults_refits_with_warning(workspace, updated_layers, updated_run):
    layers = updated_layers | {"faults": ()}
    record = workspace.predict("third", **layers, previous=updated_run.out).record
    assert record["update"]["full_fit"]
    assert any("full fit: Faults" in warning for warning in record["warnings"])
