"""Fitting of single scikit-learn trees, and their conversion to plain arrays that can be stored without pickle."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray

if TYPE_CHECKING:
    from sklearn.tree import BaseDecisionTree


class TreeNodes(NamedTuple):
    """The nodes of a decision tree. The feature index and the children of a leaf are −1."""

    feature_indices: IntArray  # (node_count,)
    thresholds: FloatArray  # (node_count,)
    children: IntArray  # (node_count, 2): for values at most the threshold, and for values above it.
    labels: IntArray  # (node_count,)

    @classmethod
    def from_estimator(cls, estimator: "BaseDecisionTree", column_indices: IntArray, labels: AnyArray) -> "TreeNodes":
        """Convert an `estimator` that was fitted to the `column_indices` of a design matrix, with node `labels`."""
        tree = estimator.tree_
        children = np.column_stack([tree.children_left, tree.children_right]).astype(np.int32)
        is_leaf = children[:, 0] < 0
        feature_indices = np.where(is_leaf, -1, column_indices[np.maximum(tree.feature, 0)]).astype(np.int32)
        return cls(feature_indices, tree.threshold.copy(), children, labels.astype(np.int16))


def fit_weighted_tree(
    estimator: "BaseDecisionTree",
    design_matrix: FloatArray,
    column_indices: IntArray,
    target: AnyArray,
    sample_weights: AnyArray,
) -> "BaseDecisionTree":
    """Fit `estimator` to the `column_indices` of the float32 `design_matrix`, on the rows with non-zero weights."""
    from sklearn import config_context

    in_bag = np.flatnonzero(sample_weights)
    in_bag_features = design_matrix.T[np.ix_(column_indices, in_bag)].T  # Column-major, as the splitter reads it.
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return estimator.fit(in_bag_features, target[in_bag], sample_weight=sample_weights[in_bag], check_input=False)


def concatenate_trees(trees: Sequence[TreeNodes]) -> tuple[IntArray, TreeNodes]:
    """Return the index of each tree's root, and the nodes of all `trees`, whose `children` is `(2, node_count)`."""
    node_counts = [len(tree.labels) for tree in trees]
    roots = np.cumsum([0, *node_counts[:-1]])
    nodes = TreeNodes(*map(np.concatenate, zip(*trees, strict=True)))
    node_offsets = np.repeat(roots, node_counts)[:, np.newaxis]
    children = np.where(nodes.children < 0, -1, nodes.children + node_offsets)
    return roots, nodes._replace(children=np.ascontiguousarray(children.T, dtype=np.int32))


def validate_tree_nodes(roots: IntArray, children: IntArray, labels: IntArray) -> None:
    """Raise `ValueError` unless every path from `roots` through `children` `(2, node_count)` ends at a leaf."""
    node_count = len(labels)
    if children.shape != (2, node_count):
        raise ValueError(f"children must have the shape (2, {node_count}), got {children.shape}.")
    if roots.min() < 0 or max(roots.max(), children.max()) >= node_count:
        raise ValueError(f"roots and children must be indices of the {node_count} nodes.")
    split_nodes = np.flatnonzero(children[0] >= 0)
    if not (children[:, split_nodes] > split_nodes).all():
        raise ValueError("children must have greater indices than their parents.")
    if labels.min() < 0:
        raise ValueError(f"labels must be non-negative, got {labels.min()}.")
