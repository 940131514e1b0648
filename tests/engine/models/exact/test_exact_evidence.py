"""The effect of bedding, faults, a stratigraphic column and a prior map on the default method."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import list_all_cells, make_training_set, sample_random_cells
from datasets import fit_with_options

from exactforest.engine.core.evidence import BeddingMeasurements, Evidence, Fault, PriorMap
from exactforest.engine.core.stratigraphy import StratigraphicColumn

SHAPE = (90, 90)
CELL_SIZE_M = 10.0
ROWS, COLUMNS = np.indices(SHAPE)
NOISE = np.random.default_rng(0).normal(size=(1, *SHAPE)).astype(np.float32)
MEASUREMENT_COUNT = 40
DIPPING_POLE = np.array([0.6, 0, 0.8])
VALLEY_ELEVATIONS_M = np.abs(COLUMNS - 45) * CELL_SIZE_M + NOISE


def predict_class_map(stack, true_classes, sample_count, evidence, **training_set_options):
    cells = sample_random_cells(1, stack, sample_count)
    training_set = make_training_set(
        stack, cells, true_classes[*cells.T], cell_size=(CELL_SIZE_M, CELL_SIZE_M), **training_set_options
    )
    model = fit_with_options("exact", replace(training_set, evidence=evidence), trees=16)
    probabilities = model.predict(stack.reshape(len(stack), -1).T, list_all_cells(SHAPE))
    return probabilities.argmax(axis=1).reshape(SHAPE)


def predict_with_prior_map(prior_classes, unit_names, true_classes, sample_count, class_names=None):
    stack = np.vstack([NOISE, prior_classes[np.newaxis] + 1], dtype=np.float32)
    evidence = Evidence(prior_map=PriorMap(predictor_index=1, unit_names=unit_names))
    return predict_class_map(
        stack, true_classes, sample_count, evidence, categorical_indices=[1], class_names=class_names
    )


def make_bedding(poles):
    positions = np.random.default_rng(2).uniform(0, 89, (MEASUREMENT_COUNT, 2))
    return BeddingMeasurements(
        positions, np.broadcast_to(poles, (MEASUREMENT_COUNT, 3)), *np.ones((2, MEASUREMENT_COUNT), bool)
    )


def make_dipping_beds():
    """Return the outcrop pattern of four repeating beds, each 90 m thick, across a V-shaped valley."""
    stratigraphic_heights_m = DIPPING_POLE[0] * ROWS * CELL_SIZE_M + DIPPING_POLE[2] * VALLEY_ELEVATIONS_M[0]
    return stratigraphic_heights_m.astype(int) // 90 % 4


def predict_dipping_beds(elevation_unit_m):
    stack = (VALLEY_ELEVATIONS_M / elevation_unit_m).astype(np.float32)
    evidence = Evidence(
        bedding=make_bedding(DIPPING_POLE), elevation_predictor_index=0, elevation_unit_m=elevation_unit_m
    )
    return predict_class_map(stack, make_dipping_beds(), 70, evidence)


@pytest.fixture(scope="module")
def dipping_beds_prediction():
    return predict_dipping_beds(elevation_unit_m=1.0)


def test_bedding_dipping_across_valley_improves_accuracy(dipping_beds_prediction):
    true_classes = make_dipping_beds()
    baseline = predict_class_map(VALLEY_ELEVATIONS_M.astype(np.float32), true_classes, 70, Evidence())
    assert (dipping_beds_prediction == true_classes).mean() > (baseline == true_classes).mean() + 0.1


def test_bedding_elevation_in_feet_gives_same_map(dipping_beds_prediction):
    assert (predict_dipping_beds(elevation_unit_m=0.3048) == dipping_beds_prediction).mean() > 0.99


def test_bedding_vertical_with_random_polarity_improves_accuracy():
    true_classes = (ROWS + COLUMNS) // 14 % 3
    polarities = np.random.default_rng(0).choice([-1, 1], (MEASUREMENT_COUNT, 1))
    bedding = make_bedding(np.array([1, 1, 0]) / 2**0.5 * polarities)
    actual = predict_class_map(NOISE, true_classes, 60, Evidence(bedding=bedding))
    baseline = predict_class_map(NOISE, true_classes, 60, Evidence())
    assert (actual == true_classes).mean() > (baseline == true_classes).mean() + 0.1


def test_fault_with_bend_bounds_units():
    fault = np.array([[-5, 30.0], [45, 60.5], [95, 30]])
    is_east = COLUMNS > np.interp(ROWS, fault[:, 0], fault[:, 1])
    true_classes = 2 * is_east + (ROWS > np.where(is_east, 30, 60))

    def compute_wrong_side_fraction(evidence):
        has_eastern_class = predict_class_map(NOISE, true_classes, 40, evidence) >= 2
        return (has_eastern_class != is_east).mean()

    assert compute_wrong_side_fraction(Evidence(faults=(Fault(fault),))) < 0.01
    assert compute_wrong_side_fraction(Evidence()) > 0.03


def test_stratigraphic_order_halves_out_of_sequence_contacts():
    true_classes = np.clip((ROWS + 12 * np.sin(COLUMNS / 9)) // 9, 0, 8).astype(int)

    def count_out_of_sequence_contacts(evidence):
        class_map = predict_class_map(NOISE, true_classes, 70, evidence)
        return (np.abs(np.diff(class_map, axis=0)) > 1).sum()

    column = StratigraphicColumn(tuple("abcdefghi"), np.arange(9.0), ("",) * 9, np.full(9, np.nan))
    actual = count_out_of_sequence_contacts(Evidence(column=column))
    assert actual < count_out_of_sequence_contacts(Evidence()) / 2


@pytest.mark.parametrize(
    "unit_names", [pytest.param(("c0", "c1", "c2"), id="same_legend"), pytest.param(("x", "y", "z"), id="other_legend")]
)
def test_prior_map_confirmed_by_samples_is_reproduced(unit_names):
    true_classes = (ROWS // 30 + (np.sin(COLUMNS / 2) * 4 + ROWS > 50) + (COLUMNS == 7)) % 3
    np.testing.assert_array_equal(predict_with_prior_map(true_classes, unit_names, true_classes, 60), true_classes)


@pytest.fixture(scope="module")
def contradicted_unit():
    """The prediction from a prior map of three bands whose middle one is wrong in the east, and that region's mask."""
    prior_classes = ROWS // 30
    is_wrong = (prior_classes == 1) & (COLUMNS > 55)
    true_classes = np.where(is_wrong, 0, prior_classes)
    return predict_with_prior_map(prior_classes, ("c0", "c1", "c2"), true_classes, 150), is_wrong


def test_prior_map_contradicted_region_is_revised(contradicted_unit):
    class_map, is_wrong = contradicted_unit
    assert (class_map[is_wrong] == 0).mean() > 0.8


def test_prior_map_confirmed_region_is_preserved(contradicted_unit):
    class_map, _ = contradicted_unit
    assert (class_map == ROWS // 30)[:, :45].mean() > 0.99


DISPLACED_BANDS = (ROWS + 10) // 34
DYKE_CLASS = 3


@pytest.fixture(scope="module")
def unsampled_dyke():
    """The prediction from a prior map with displaced contacts and a dyke that has no sample, and the dyke's mask."""
    class_names = ("c0", "c1", "c2", "dyke")
    is_dyke = (COLUMNS == 40) & (ROWS < 60)
    is_dyke[*sample_random_cells(1, NOISE, 80).T] = False
    prior_classes = np.where(is_dyke, DYKE_CLASS, DISPLACED_BANDS)
    return predict_with_prior_map(prior_classes, class_names, ROWS // 30, 80, class_names), is_dyke


def test_prior_map_displaced_contacts_are_revised(unsampled_dyke):
    class_map, _ = unsampled_dyke
    assert (class_map != DISPLACED_BANDS).mean() > 0.05  # 9% of the prior map is wrong.


def test_prior_map_unsampled_unit_is_preserved(unsampled_dyke):
    class_map, is_dyke = unsampled_dyke
    assert (class_map[is_dyke] == DYKE_CLASS).mean() > 0.8


def test_prior_map_unsampled_unit_does_not_spread(unsampled_dyke):
    class_map, is_dyke = unsampled_dyke
    assert not (class_map[~is_dyke] == DYKE_CLASS).any()
