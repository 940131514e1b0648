"""Detection of a prior map that was drawn from the samples."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields, make_training_set
from scipy.interpolate import NearestNDInterpolator

from exactforest.engine.core.evidence import Evidence, PriorMap
from exactforest.engine.validation.prior_map_dependence import is_prior_map_dependent

SHAPE = (120, 120)
ALL_CELLS = list_all_cells(SHAPE)
DESIGNS = ("random", "grid", "clusters", "traverses")


def make_class_map(seed):
    return make_random_fields(seed, 4, SHAPE, smoothing_sigma=5).argmax(axis=0)


def sample_cells(design, seed):
    rng = np.random.default_rng(seed)
    if design == "random":
        return rng.permutation(ALL_CELLS)[:150]
    if design == "clusters":
        centres = rng.integers(8, 112, (15, 1, 2))
        return np.unique((centres + rng.integers(-8, 8, (15, 10, 2))).reshape(-1, 2), axis=0)
    spacing = (10, 10) if design == "grid" else (20, 5)
    return ALL_CELLS[(ALL_CELLS % spacing == rng.integers(spacing)).all(axis=1)]


def interpolate_classes(class_map, cells):
    return NearestNDInterpolator(cells, class_map[*cells.T])(ALL_CELLS).reshape(SHAPE)


def build_training_set(class_map, cells, unit_codes):
    stack = unit_codes[np.newaxis].astype(np.float32)
    training_set = make_training_set(stack, cells, class_map[*cells.T], categorical_indices=[0])
    return replace(training_set, evidence=Evidence(prior_map=PriorMap(0, ("a", "b", "c", "d"))))


@pytest.mark.parametrize("design", DESIGNS)
def test_is_prior_map_dependent_interpolated_samples_returns_true(design):
    for seed in range(5):
        class_map = make_class_map(seed)
        cells = sample_cells(design, seed)
        assert is_prior_map_dependent(build_training_set(class_map, cells, interpolate_classes(class_map, cells) + 1))


@pytest.mark.parametrize("design", DESIGNS)
def test_is_prior_map_dependent_true_map_rarely_returns_true(design):
    results = []
    for seed in range(40):
        class_map = make_class_map(seed)
        results.append(is_prior_map_dependent(build_training_set(class_map, sample_cells(design, seed), class_map + 1)))
    assert sum(results) <= 1


def test_is_prior_map_dependent_map_from_other_samples_returns_false():
    class_map = make_class_map(0)
    unit_codes = interpolate_classes(class_map, sample_cells("random", 1)) + 1
    assert not is_prior_map_dependent(build_training_set(class_map, sample_cells("random", 2), unit_codes))


def test_is_prior_map_dependent_partial_map_from_most_samples_returns_true():
    class_map = make_class_map(0)
    cells = sample_cells("random", 0)
    unit_codes = interpolate_classes(class_map, cells[:110]) + 1
    unit_codes[:, 90:] = 0
    assert is_prior_map_dependent(build_training_set(class_map, cells, unit_codes))


@pytest.mark.parametrize("sample_count", [2, 150])
def test_is_prior_map_dependent_map_without_contacts_returns_false(sample_count):
    cells = sample_cells("random", 0)[:sample_count]
    assert not is_prior_map_dependent(build_training_set(make_class_map(0), cells, np.ones(SHAPE)))
