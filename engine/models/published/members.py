"""The ensemble of the published method as plain arrays. A member is one tree or a small gradient-boosted model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.samples import TrainingSet
from ...core.storage import StorageKey
from ..plain_forest import TreeParameters, fit_bootstrap_tree
from ..trees import TreeNodes, concatenate_trees, validate_tree_nodes

_BOOSTING_STAGE_COUNT = 12
_BOOSTING_LEARNING_RATE = 0.3
_BOOSTING_MAX_DEPTH = 4
_MAX_DENSE_NODE_COUNT = 255  # Of a subtree that is evaluated at all its points. A uint8 indexes its nodes.


class MemberTree(NamedTuple):
    nodes: TreeNodes
    node_scores: FloatArray  # (node_count,) in a boosted member; empty in a member that is a single tree


type EnsembleMember = list[MemberTree]


@dataclass(frozen=True)
class TreeEnsemble:
    """The concatenated trees of all members.

    A member with one tree predicts the label of the leaf. In a boosted member each tree scores one class, and the
    class with the largest sum of leaf scores is predicted.
    """

    member_offsets: Annotated[IntArray, StorageKey("firsts")]  # (member_count + 1,) indices into `roots`
    roots: Annotated[IntArray, StorageKey("roots")]  # (tree_count,) node indices
    feature_indices: Annotated[IntArray, StorageKey("feature")]  # (node_count,); -1 in a leaf
    thresholds: Annotated[FloatArray, StorageKey("threshold")]  # (node_count,)
    children: Annotated[IntArray, StorageKey("children")]  # (2, node_count)
    labels: Annotated[IntArray, StorageKey("label")]  # (node_count,) class indices
    node_scores: Annotated[FloatArray, StorageKey("vote")]  # (node_count,), or empty unless boosted

    def __post_init__(self) -> None:
        validate_tree_nodes(self.roots, self.children, self.labels)

    @classmethod
    def from_members(cls, members: Sequence[EnsembleMember]) -> Self:
        trees = [tree for member in members for tree in member]
        roots, nodes = concatenate_trees([tree.nodes for tree in trees])
        return cls(
            member_offsets=np.cumsum([0] + [len(member) for member in members]),
            roots=roots,
            feature_indices=nodes.feature_indices,
            thresholds=nodes.thresholds,
            children=nodes.children,
            labels=nodes.labels,
            node_scores=np.concatenate([tree.node_scores for tree in trees]),
        )

    def __len__(self) -> int:
        return len(self.member_offsets) - 1

    def predict_member(self, member_index: int, design: FloatArray, class_count: int) -> IntArray:
        """Return one member's class indices (point_count,). The float32 `design` is fastest in Fortran order."""
        roots = self.roots[self.member_offsets[member_index] : self.member_offsets[member_index + 1]]
        if len(roots) == 1:
            return self.labels.take(self._find_leaves(roots[0], design))
        class_scores = np.full((class_count, len(design)), -np.inf)
        class_scores[self.labels[roots]] = 0
        for root in roots:
            class_scores[self.labels[root]] += self.node_scores.take(self._find_leaves(root, design))
        return class_scores.argmax(axis=0)

    def _find_leaves(self, root: int, design: FloatArray) -> IntArray:
        """Return the index of the leaf (point_count,) that each row of `design` reaches from `root`.

        The rows are partitioned until the subtree is small enough for `_find_leaves_densely`.
        """
        leaf_indices = np.empty(len(design), np.intp)
        pending_nodes: list[tuple[int, IntArray]] = [(root, np.arange(len(design)))]
        while pending_nodes:
            node, point_indices = pending_nodes.pop()
            subtree = list(islice(self._iter_subtree(node), _MAX_DENSE_NODE_COUNT + 1))
            if len(subtree) <= _MAX_DENSE_NODE_COUNT:
                columns = design.T if node == root else design.T.take(point_indices, axis=1)
                leaf_indices[point_indices] = self._find_leaves_densely(subtree, columns)
            else:
                is_right = design[:, self.feature_indices[node]].take(point_indices) > self._float32_thresholds[node]
                pending_nodes.append((self.children[0, node], point_indices.compress(~is_right)))
                pending_nodes.append((self.children[1, node], point_indices.compress(is_right)))
        return leaf_indices

    def _find_leaves_densely(self, subtree: list[int], columns: FloatArray) -> IntArray:
        """Return the leaf of each point of `columns` (column_count, point_count), or a scalar if there is one leaf.

        `subtree` lists the nodes in preorder. Every split is evaluated at every point, from the leaves up. That needs
        no indexing and no branches, and is several times faster than a partition of the points.
        """
        positions: list[Any] = []  # For each evaluated branch, the position in `subtree` of each point's leaf.
        for position, node in reversed(list(enumerate(subtree))):
            column = self.feature_indices[node]
            if column < 0:
                positions.append(np.uint8(position))
                continue
            left_positions = positions.pop()
            right_positions = positions.pop()
            is_right = (columns[column] > self._float32_thresholds[node]).view(np.uint8)
            positions.append(left_positions + is_right * (right_positions - left_positions))
        return np.take(subtree, positions.pop())

    def _iter_subtree(self, root: int) -> Iterator[int]:
        """Yield `root` and its descendants in preorder."""
        pending_nodes = [root]
        while pending_nodes:
            node = pending_nodes.pop()
            yield node
            if self.feature_indices[node] >= 0:
                pending_nodes += (self.children[1, node], self.children[0, node])

    @cached_property
    def _float32_thresholds(self) -> FloatArray:
        """The thresholds rounded down, which every float32 value exceeds if and only if it exceeds the original."""
        nearest = self.thresholds.astype(np.float32)
        return np.where(nearest > self.thresholds, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def fit_tree_member(
    design: FloatArray, samples: TrainingSet, tree_parameters: TreeParameters, seed: tuple[int, int]
) -> EnsembleMember:
    """Fit one tree to a bootstrap sample of `samples`, whose encoded features are `design`."""
    tree = fit_bootstrap_tree(design, samples, tree_parameters, seed)
    node_labels = tree.node_predictions.argmax(axis=1)
    nodes = TreeNodes.from_estimator(tree.estimator, np.arange(design.shape[1]), node_labels)
    return [MemberTree(nodes, node_scores=np.empty(0))]


def fit_boosted_member(design: FloatArray, target: IntArray, seed: tuple[int, int]) -> EnsembleMember:
    """Fit a gradient-boosted classifier to a bootstrap sample of `design` and `target`."""
    from sklearn.ensemble import GradientBoostingClassifier

    rng = np.random.default_rng(seed)
    bootstrap_indices = rng.integers(len(design), size=len(design))
    class_indices, class_sizes = np.unique(target[bootstrap_indices], return_counts=True)
    member = [_build_prior_tree(index, size) for index, size in zip(class_indices, class_sizes, strict=True)]
    if len(class_indices) == 1:
        return member

    estimator = GradientBoostingClassifier(
        n_estimators=_BOOSTING_STAGE_COUNT,
        learning_rate=_BOOSTING_LEARNING_RATE,
        max_depth=_BOOSTING_MAX_DEPTH,
        max_features="sqrt",
        random_state=rng.integers(2**31),
    )
    estimator.fit(design[bootstrap_indices], target[bootstrap_indices])
    columns = np.arange(design.shape[1])
    for stage_trees in estimator.estimators_:
        # With two classes, scikit-learn has trees for the second only.
        for tree, class_index in zip(stage_trees, class_indices[-len(stage_trees) :], strict=True):
            node_scores = _BOOSTING_LEARNING_RATE * tree.tree_.value.ravel()
            node_labels = np.full(len(node_scores), class_index)
            member.append(MemberTree(TreeNodes.from_estimator(tree, columns, node_labels), node_scores))
    return member


def _build_prior_tree(class_index: int, sample_count: int) -> MemberTree:
    """Return a single leaf that initialises the score of a class to its log-prior, up to a constant."""
    nodes = TreeNodes(
        feature_indices=np.array([-1], np.int32),
        thresholds=np.zeros(1),
        children=np.full((1, 2), -1, np.int32),
        labels=np.array([class_index], np.int16),
    )
    return MemberTree(nodes, node_scores=np.log([sample_count]))
