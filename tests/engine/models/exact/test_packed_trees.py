"""Bit-parallel inference, compared with traversing each tree for each cell."""

import numpy as np
import pytest

from exactforest.engine.models.exact.forest import create_tree_estimator, fit_classification_tree
from exactforest.engine.models.exact.packed_trees import CELLS_PER_BLOCK, PackedForest, unpack_bits
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS

FEATURE_COUNT = 5
CLASS_COUNT = 4


def traverse_tree(tree, features):
    node = 0
    while tree.feature_indices[node] >= 0:
        is_above = features[tree.feature_indices[node]] > tree.thresholds[node]
        node = tree.children[node, int(is_above)]
    return tree.labels[node]


@pytest.fixture(scope="module")
def predictions():
    """The packed votes of six trees, and their labels `(tree_count, cell_count)` by traversal."""
    rng = np.random.default_rng(0)
    features = rng.normal(size=(FEATURE_COUNT, 200)).astype(np.float32).T
    query_features = rng.normal(size=(FEATURE_COUNT, 2 * CELLS_PER_BLOCK)).astype(np.float32).T
    target = (features[:, 0] > 0) + 2 * (features[:, 1] + features[:, 2] > 0)
    trees = []
    for configuration in DEFAULT_CONSTANTS.spatial_tree_configurations[:6]:
        estimator = create_tree_estimator(configuration, FEATURE_COUNT, DEFAULT_CONSTANTS, rng, is_regression=False)
        trees.append(fit_classification_tree(estimator, features, np.arange(FEATURE_COUNT), target, np.ones(200), rng))

    forest = PackedForest.from_trees(trees, max_threshold_counts=np.full(FEATURE_COUNT, 1000))
    votes = forest.predict_packed(query_features, np.ones(len(query_features), dtype=bool))
    return votes, np.array([[traverse_tree(tree, row) for row in query_features] for tree in trees])


def test_predict_packed_matches_traversal(predictions):
    votes, expected = predictions
    np.testing.assert_array_equal(votes.labels[unpack_bits(votes.bit_planes).argmax(axis=0)], expected)


def test_count_votes_matches_traversal(predictions):
    votes, labels = predictions
    expected = np.column_stack([(labels == label).sum(axis=0) for label in range(CLASS_COUNT)])
    np.testing.assert_array_equal(votes.count_votes(), expected)
