"""Exclusion layers and the domain restrictions of the class table."""

import pickle

import numpy as np
import pytest
from evidence_workspace import (
    GRID_SHAPE,
    STATION_COUNT,
    EvidenceWorkspace,
    get_statuses,
    make_box,
    make_line,
    make_point,
)

from exactforest.engine.core.windows import Window, iterate_tiles
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.validation.cross_validation import fit_fold_models

GRANITE = 0
SHALE = 1
RESTRICTION_TABLE = 'name,only_on\nGranite,\nShale,"landform: 2, 7"\n'


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return EvidenceWorkspace(tmp_path_factory.mktemp("exclusions"))


@pytest.fixture(scope="module")
def inputs(workspace):
    exclusions = [
        (make_box(-500, -500, 9, 19), "Granite"),
        (make_line((30, 0), (30, 9)), "Shale"),
        (make_point(20, 40), "shale"),
        (make_point(0, 0), "Shale"),
        (make_point(1, 1), "Marble"),
        (make_box(50, 0, 60, 9), "Shale"),
    ]
    return workspace.load_inputs(exclusions=workspace.write_layer(["unit"], exclusions))


@pytest.fixture(scope="module")
def exclusion_mask(inputs):
    """The mask of `inputs` after pickling, as a cluster worker receives it."""
    return pickle.loads(pickle.dumps(inputs.training_set.evidence.exclusions))


@pytest.fixture(scope="module")
def expected_masks():
    masks = np.zeros((2, *GRID_SHAPE), bool)
    masks[GRANITE, :10, :20] = True
    masks[GRANITE, 5, [5, 15]] = False  # Granite stations.
    masks[GRANITE, 0, 0] = False  # This cell would exclude both classes.
    masks[SHALE, 30, :10] = True
    masks[SHALE, 20, 40] = True
    return masks


def test_compute_window_masks_tiles_match_expected(inputs, exclusion_mask, expected_masks):
    actual = np.zeros_like(expected_masks)
    for window in iterate_tiles(GRID_SHAPE, 17):
        block = inputs.training_set.predictor_grid.read_window(window)
        for class_index, mask in exclusion_mask.compute_window_masks(block, window).items():
            actual[class_index][window.slices] = mask
    np.testing.assert_array_equal(actual, expected_masks)


def test_compute_point_masks_match_expected(inputs, exclusion_mask, expected_masks):
    cells = np.argwhere(np.ones(GRID_SHAPE))
    masks = exclusion_mask.compute_point_masks(inputs.predictors.read_cells(cells), cells)
    np.testing.assert_array_equal([masks[GRANITE], masks[SHALE]], expected_masks.reshape(2, -1))


def test_control_cells_are_excluded_cells(exclusion_mask, expected_masks):
    rows, columns = exclusion_mask.control_cells.T
    assert set(exclusion_mask.control_classes) == {GRANITE, SHALE}
    assert expected_masks[exclusion_mask.control_classes, rows, columns].all()


def test_exclusion_of_unknown_class_adds_no_class(inputs):
    assert inputs.training_set.class_names == ("Granite", "Shale")


def test_evaluate_exclusions_assigns_statuses(inputs):
    expected = ["partly_overruled", "binding", "binding", "overruled", "unknown_class", "outside"]
    assert get_statuses(inputs, "exclusions") == expected


def test_held_out_station_does_not_lift_exclusion(workspace):
    first_station_exclusion = workspace.write_layer(["unit"], [(make_point(5, 5), "Granite")])
    training_set = workspace.load_inputs(exclusions=first_station_exclusion).training_set
    folds = np.arange(STATION_COUNT) % 2
    fold_masks = fit_fold_models(lambda samples: samples.evidence.exclusions, training_set, folds, Feedback())
    actual = [mask.compute_point_masks(training_set.features, training_set.cells)[GRANITE][0] for _, mask in fold_masks]
    assert actual == [True, False]


@pytest.fixture(scope="module")
def restricted_inputs(workspace):
    return workspace.load_inputs(class_table=workspace.write_class_table(RESTRICTION_TABLE))


def test_domain_restriction_excludes_other_codes_except_stations(restricted_inputs):
    expected = np.zeros(GRID_SHAPE, bool)
    expected[:20] = True
    expected[5:20:10, 35::10] = False
    window = Window(0, 0, *GRID_SHAPE)
    exclusion_mask = restricted_inputs.training_set.evidence.exclusions
    masks = exclusion_mask.compute_window_masks(restricted_inputs.predictors.read(window), window)
    assert list(masks) == [SHALE]
    np.testing.assert_array_equal(masks[SHALE], expected)


def test_domain_restriction_counts_stations_as_conflicts(restricted_inputs):
    assert restricted_inputs.evidence_log.conflict_cell_count == 6


def test_domain_restriction_unsupported_method_raises(workspace):
    with pytest.raises(UserError, match="applies only to"):
        workspace.load_inputs(class_table=workspace.write_class_table(RESTRICTION_TABLE), method="forest")


def test_domain_restriction_continuous_predictor_raises(workspace):
    with pytest.raises(UserError, match="are: landform"):
        workspace.load_inputs(class_table=workspace.write_class_table("name,only_on\nShale,dem: 2\n"))
