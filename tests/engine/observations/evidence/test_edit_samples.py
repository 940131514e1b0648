"""Contacts and edits as hard data."""

import csv

import numpy as np
import pytest
from evidence_workspace import STATION_COUNT, EvidenceWorkspace, get_statuses, make_box, make_line, make_point
from hypothesis import given, settings
from hypothesis import strategies as st
from osgeo import ogr
from samples import get_targets_by_cell

from exactforest import api
from exactforest.engine.core.constraints import Origin
from exactforest.engine.io.grid import Grid
from exactforest.engine.observations.evidence.geometry_cells import find_contact_cells


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("edits"))


def get_hard_data_classes(training_set, origin):
    """Return {cell: class name} for the samples of `origin`, after asserting that all of them are hard data."""
    samples = training_set.select_rows(training_set.origins == origin)
    assert samples.is_hard_data.all()
    return get_targets_by_cell(samples)


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.sampled_from([(10, 10), (3, 25), (0.002, 0.0005)]))
def test_find_contact_cells_ring_separates_inside_from_outside(seed, cell_size):
    generator = np.random.default_rng(seed)
    cell_height, cell_width = cell_size
    grid = Grid((5, cell_width, 0, 50, 0, -cell_height), (20, 20), "")
    angles = (np.arange(12) + generator.random(12)) * np.pi / 6  # Anticlockwise, so the inside is on the left.
    ring = 10 + generator.uniform(2, 13, (12, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    coordinates = ", ".join(f"{5 + x * cell_width} {50 - (20 - y) * cell_height}" for x, y in [*ring, ring[0]])
    polygon = ogr.CreateGeometryFromWkt(f"POLYGON (({coordinates}))")
    flat_indices = np.arange(grid.cell_count)
    centres = grid.get_cell_centres(grid.unravel_indices(flat_indices))
    is_inside = np.array([polygon.Contains(ogr.CreateGeometryFromWkt(f"POINT ({x} {y})")) for x, y in centres])

    left_cells, right_cells = find_contact_cells(ogr.CreateGeometryFromWkt(f"LINESTRING ({coordinates})"), grid)

    assert is_inside[left_cells].all()
    assert not is_inside[right_cells].any()
    inside_mask = is_inside.reshape(grid.shape)
    contact_mask = np.isin(flat_indices, [*left_cells, *right_cells]).reshape(grid.shape)
    for inside_lines, contact_lines in ((inside_mask, contact_mask), (inside_mask.T, contact_mask.T)):
        is_separated_pair = inside_lines[1:] != inside_lines[:-1]
        is_contact_pair = contact_lines[1:] & contact_lines[:-1]
        assert is_contact_pair[is_separated_pair].all()


@pytest.fixture(scope="module")
def contact_inputs(workspace):
    """A northward contact between columns 24 and 25, which contradicts the stations in column 25."""
    contact = (make_line((39.5, 24.5), (-0.5, 24.5)), "GRANITE", "shale")
    return workspace.load_inputs(contacts=workspace.write_layer(["left_class", "right_class"], [contact]))


def test_contact_assigns_both_sides_except_stations(contact_inputs):
    expected = {(row, 24): "Granite" for row in range(40)} | {(row, 25): "Shale" for row in range(40) if row % 10 != 5}
    assert get_hard_data_classes(contact_inputs.training_set, Origin.CONTACT) == expected
    assert get_statuses(contact_inputs, "contacts") == ["partly_overruled"]


def test_contact_has_few_training_samples(contact_inputs):
    training_set = contact_inputs.training_set
    assert 2 <= (training_set.is_training_sample & training_set.is_digitised).sum() <= 8


def test_contact_is_one_group(contact_inputs):
    training_set = contact_inputs.training_set
    assert len(set(training_set.groups[training_set.is_digitised])) == 1


def test_contact_keeps_stations_linked_to_their_samples(contact_inputs):
    station_cells = contact_inputs.training_set.cells[contact_inputs.gridded_observations.sample_indices]
    assert (station_cells % 10 == 5).all()


def test_contacts_that_disagree_leave_cell_unassigned(workspace):
    contacts = [
        (make_line((3.5, 10.5), (-0.5, 10.5)), "Granite", "Shale"),
        (make_line((3.5, 11.5), (-0.5, 11.5)), "Granite", "Shale"),
        (None, "Granite", "Shale"),
    ]
    inputs = workspace.load_inputs(
        contacts=workspace.write_layer(["a", "b"], contacts), left_field="a", right_field="b"
    )
    assert {column for _, column in get_hard_data_classes(inputs.training_set, Origin.CONTACT)} == {10, 12}
    assert get_statuses(inputs, "contacts") == ["partly_overruled", "partly_overruled", "no_position"]


@pytest.fixture(scope="module")
def edit_run(workspace, tmp_path_factory):
    """A box around a station, a point on a station, a point outside the grid, and a later line across the box."""
    earlier_edits = [(make_box(4, 4, 6, 6), "Shale"), (make_point(15, 15), "Typo"), (make_point(-9, 0), "Far")]
    later_edits = [(make_line((4, 4), (4, 6)), "Dyke")]
    layers = [workspace.write_layer(["class"], earlier_edits), workspace.write_layer(["unit"], later_edits)]
    return api.predict(**workspace.options, strokes=layers, method="kriging", out=tmp_path_factory.mktemp("edits"))


def test_edit_overrides_earlier_edit_but_not_station(edit_run):
    names = np.array(edit_run.class_names)[edit_run.read("prediction")[4:7, 4:7] - 1]
    assert names.tolist() == [["Dyke"] * 3, ["Shale", "Granite", "Shale"], ["Shale"] * 3]


def test_edit_outside_grid_adds_no_class(edit_run):
    assert "Far" not in edit_run.class_names


def test_edit_statuses_are_counted(edit_run):
    expected = {"binding": 1, "overruled": 1, "partly_overruled": 1, "outside": 1}
    assert edit_run.record["evidence"]["strokes"] == expected


@pytest.fixture(scope="module")
def edit_layer(workspace):
    """An edit of 40 cells, none of which has a station."""
    return workspace.write_layer(["unit"], [(make_box(0, 0, 3, 9), "Shale")])


def test_edits_are_no_samples_of_model(workspace, edit_layer):
    assert len(workspace.load_inputs(strokes=edit_layer).training_set) == STATION_COUNT


def test_validate_with_edits_scores_only_stations(workspace, edit_layer, tmp_path):
    result = api.validate(**workspace.options, strokes=edit_layer, methods=["kriging", "forest"], out=tmp_path / "out")
    score_rows = csv.DictReader(result.scores.read_text("utf-8-sig").splitlines())
    assert {row["samples"] for row in score_rows} == {str(STATION_COUNT)}
