"""The published method, from samples to realisations. The tests of the conditioning package compare it to the paper."""

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options
from hypothesis import given, settings
from hypothesis import strategies as st

from exactforest.engine.report.models.description import describe_model
from exactforest.engine.runtime.errors import UserError

METHOD = "exact-published"


def make_noisy_training_set(seed, sample_count=30, cell_size=(1, 1)):
    """Return samples of three noisy classes, on a grid with a hole of NoData."""
    stack = make_random_fields(seed, count=3, shape=(24, 20), smoothing_sigma=2)
    noise = make_random_fields(seed + 1, count=3, shape=(24, 20), smoothing_sigma=1)
    class_map = (stack + noise).argmax(axis=0)
    stack[:, 5:9, 5:9] = np.nan
    cells = sample_random_cells(seed, stack, sample_count)
    return make_training_set(stack, cells, class_map[cells[:, 0], cells[:, 1]], cell_size=cell_size)


def predict_map_realisations(model, training_set):
    """Return class indices (valid_cell_count, realisation_count)."""
    grid = training_set.predictor_grid
    cells = grid.sample_valid_cells()
    return model.predict_realisations(grid.overview[:, cells[:, 0], cells[:, 1]].T, cells)


def assert_honours_samples(model, training_set):
    realisations = model.predict_realisations(training_set.features, training_set.cells)
    assert (realisations == training_set.target[:, np.newaxis]).all()


@pytest.fixture(scope="module")
def boosted_training_set():
    return make_noisy_training_set(seed=0, sample_count=20)


@pytest.fixture(scope="module")
def boosted_model(boosted_training_set):
    return fit_with_options(METHOD, boosted_training_set, trees=60, realisations=10, ensemble="boosted")


@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    sampler=st.sampled_from(["programs", "gibbs"]),
    cell_size=st.sampled_from([(1, 1), (30, 12)]),
)
def test_published_realisations_are_distinct_and_honour_samples(seed, sampler, cell_size):
    training_set = make_noisy_training_set(seed, cell_size=cell_size)

    model = fit_with_options(METHOD, training_set, trees=150, realisations=20, sampler=sampler, seed=seed)

    assert_honours_samples(model, training_set)
    distinct_realisations = np.unique(predict_map_realisations(model, training_set), axis=1)
    assert distinct_realisations.shape[1] == 20


def test_published_boosted_ensemble_honours_samples(boosted_model, boosted_training_set):
    assert_honours_samples(boosted_model, boosted_training_set)


def test_published_boosted_ensemble_is_described(boosted_model):
    assert "boosted" in describe_model(boosted_model).text


def test_published_realisations_are_independent_of_threads():
    training_set = make_noisy_training_set(seed=1)
    serial_model = fit_with_options(METHOD, training_set, trees=100, realisations=10, threads=1)
    parallel_model = fit_with_options(METHOD, training_set, trees=100, realisations=10, threads=3)
    np.testing.assert_array_equal(
        predict_map_realisations(parallel_model, training_set), predict_map_realisations(serial_model, training_set)
    )


def test_published_too_few_trees_raises_with_remedy():
    training_set = make_noisy_training_set(seed=2, sample_count=200)
    with pytest.raises(UserError, match=r"no solution for “c\d”.*more trees.*“exact”"):
        fit_with_options(METHOD, training_set, trees=3, realisations=5)


def test_published_grid_above_memory_limit_raises():
    stack = np.broadcast_to(np.float32(1), (1, 2000, 2000))
    with pytest.raises(UserError, match=r"needs 30\.\d.*“exact”"):
        fit_with_options(METHOD, make_training_set(stack, [[0, 0], [5, 5]], [0, 1]))
