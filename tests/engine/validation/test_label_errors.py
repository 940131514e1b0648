"""Ranking of likely label errors."""

import numpy as np
import pytest
from arrays import make_training_set, sample_random_cells

from exactforest.engine.validation.label_errors import rank_label_errors

STACK = np.zeros((1, 120, 120), np.float32)
MISLABELLED_INDEX = 70


def corrupt_labels(training_set, sample_indices):
    training_set.target[sample_indices] = (training_set.target[sample_indices] + 1) % 3


@pytest.fixture
def cluster_ranks():
    """The ranks in nine clusters of one class each, with one wrong label and uninformative probabilities."""
    cluster_origins = 40 * np.argwhere(np.ones((3, 3)))
    cells = (cluster_origins[:, np.newaxis] + np.argwhere(np.ones((4, 4)))).reshape(-1, 2)
    training_set = make_training_set(STACK, cells, target=cells.sum(axis=1) // 40 % 3)
    corrupt_labels(training_set, [MISLABELLED_INDEX])
    return rank_label_errors(training_set, np.full((len(cells), 3), 1 / 3))


def test_rank_label_errors_contradicting_neighbours_ranks_first(cluster_ranks):
    assert cluster_ranks[MISLABELLED_INDEX] == 1


def test_rank_label_errors_returns_permutation(cluster_ranks):
    assert sorted(cluster_ranks) == list(range(1, len(cluster_ranks) + 1))


def test_rank_label_errors_contradicting_probabilities_ranks_first():
    random_class_map = np.random.default_rng(0).integers(3, size=STACK.shape[1:])  # Neighbours are uninformative.
    cells = sample_random_cells(0, STACK, 200)
    training_set = make_training_set(STACK, cells, random_class_map[cells[:, 0], cells[:, 1]])
    held_out_probabilities = 0.1 + 0.7 * np.eye(3)[training_set.target]
    mislabelled_indices = [5, 99]
    corrupt_labels(training_set, mislabelled_indices)

    ranks = rank_label_errors(training_set, held_out_probabilities)

    assert set(ranks[mislabelled_indices]) == {1, 2}
