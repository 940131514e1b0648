"""Assignment of samples to folds."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_training_set, sample_random_cells
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

from exactforest.engine.validation.folds import assign_block_folds, assign_matched_folds, assign_random_folds

GRID_SIZE = 150
STACK = np.zeros((1, GRID_SIZE, GRID_SIZE), np.float32)
MAP_CELLS = np.argwhere(STACK[0] == 0)[::7]


def make_samples(positions, cell_size=(1.0, 1.0)):
    """Return one sample for each distinct cell that is nearest to one of `positions`."""
    cells = np.unique(np.clip(np.round(positions), 0, GRID_SIZE - 1).astype(int), axis=0)
    return make_training_set(STACK, cells, np.arange(len(cells)) % 2, cell_size=cell_size)


def make_clustered_samples(seed):
    rng = np.random.default_rng(seed)
    cluster_centres = rng.uniform(0, GRID_SIZE, size=(25, 1, 2))
    offsets = rng.normal(0, 2, size=(25, 16, 2))
    return make_samples((cluster_centres + offsets).reshape(-1, 2))


def make_traverse_samples(cell_size):
    positions = [(row, column) for row in range(12, GRID_SIZE, 25) for column in range(0, GRID_SIZE, 2)]
    return make_samples(positions, cell_size)


def compute_held_out_distances(samples, fold_indices):
    is_other_fold = fold_indices[:, np.newaxis] != fold_indices
    return np.where(is_other_fold, cdist(samples.coordinates_m, samples.coordinates_m), np.inf).min(axis=1)


def compute_distance_mismatch(samples, fold_indices):
    """Return the Wasserstein distance between held-out and map distances, relative to the mean map distance."""
    map_distances = cdist(samples.predictor_grid.to_coordinates_m(MAP_CELLS), samples.coordinates_m).min(axis=1)
    return wasserstein_distance(compute_held_out_distances(samples, fold_indices), map_distances) / map_distances.mean()


UNEVEN_SAMPLE_PATTERNS = [
    pytest.param(make_clustered_samples(seed=0), id="clusters_seed_0"),
    pytest.param(make_clustered_samples(seed=1), id="clusters_seed_1"),
    pytest.param(make_traverse_samples(cell_size=(1.0, 1.0)), id="traverses"),
    pytest.param(make_traverse_samples(cell_size=(30.0, 10.0)), id="traverses_rectangular_cells"),
]


@pytest.mark.parametrize("samples", UNEVEN_SAMPLE_PATTERNS)
def test_matched_folds_uneven_samples_match_map_distances(samples):
    assert compute_distance_mismatch(samples, assign_matched_folds(samples, fold_count=5, seed=0)) < 0.3


@pytest.mark.parametrize("samples", UNEVEN_SAMPLE_PATTERNS)
def test_random_folds_uneven_samples_mismatch_map_distances(samples):
    assert compute_distance_mismatch(samples, assign_random_folds(samples, fold_count=5, seed=0)) > 0.6


def test_matched_folds_random_samples_approximate_leave_one_out():
    samples = make_samples(sample_random_cells(0, STACK, 400))
    leave_one_out_distances = compute_held_out_distances(samples, np.arange(len(samples)))
    distances = compute_held_out_distances(samples, assign_matched_folds(samples, fold_count=5, seed=0))
    assert distances.mean() < 1.06 * leave_one_out_distances.mean()


def test_block_folds_block_size_is_in_metres():
    samples = make_samples([(0, column) for column in range(GRID_SIZE)], cell_size=(10.0, 10.0))
    fold_indices = assign_block_folds(samples, fold_count=100, seed=0, block_size_m=200.0)
    block_edges = np.flatnonzero(np.diff(fold_indices))
    assert set(np.diff(block_edges)) == {20}


@pytest.mark.parametrize("assign_fold_indices", [assign_matched_folds, assign_random_folds, assign_block_folds])
@settings(max_examples=60)
@given(
    sample_count=st.integers(1, 60),
    max_group_count=st.integers(1, 60),
    fold_count=st.integers(2, 12),
    seed=st.integers(0, 99),
    row_count=st.integers(1, GRID_SIZE),
)
def test_folds_are_reproducible_partition_of_groups(
    assign_fold_indices, sample_count, max_group_count, fold_count, seed, row_count
):
    groups = 7 * np.random.default_rng(seed).integers(max_group_count, size=sample_count)
    samples = replace(make_samples(sample_random_cells(seed, STACK[:, :row_count], sample_count)), groups=groups)

    fold_indices = assign_fold_indices(samples, fold_count, seed)

    assert np.bincount(fold_indices).all(), "A fold is empty."
    assert fold_indices.max() < fold_count
    assert len(set(zip(groups, fold_indices, strict=True))) == len(set(groups)), "A group is split between folds."
    np.testing.assert_array_equal(assign_fold_indices(samples, fold_count, seed), fold_indices)
    if assign_fold_indices is not assign_block_folds:  # Several groups can lie in one block.
        assert fold_indices.any() == (len(set(groups)) > 1)
