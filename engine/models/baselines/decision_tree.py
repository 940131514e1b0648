"""A fitted decision tree, whose thresholds are in the predictors' own units."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, override

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.model import Classifier, PredictiveModel, Regressor


class SplitCondition(NamedTuple):
    """The test `predictor == value` for a categorical predictor, and `predictor <= value` for a continuous one."""

    predictor_index: int
    value: float
    is_categorical: bool

    def is_satisfied_by(self, predictor_values: FloatArray) -> BoolArray:
        if self.is_categorical:
            return predictor_values == np.float32(self.value)
        return predictor_values <= np.float32(self.value)


type DecisionPath = tuple[tuple[SplitCondition, bool], ...]  # The conditions from the root, each with its outcome.


@dataclass(frozen=True)
class DecisionNode:
    prediction: FloatArray  # (output_count,) class probabilities, or the mean target
    sample_count: int
    impurity: float  # Gini impurity or variance, times `sample_count`.
    split_condition: SplitCondition | None = None  # None in a leaf.
    children: tuple["DecisionNode", ...] = ()  # Where the condition is true, then where it is false.

    @property
    def leaf_count(self) -> int:
        return sum(child.leaf_count for child in self.children) if self.children else 1

    def transform_predictions(self, function: Callable[[FloatArray], FloatArray]) -> Self:
        """Return a copy of this subtree with `function` applied to the prediction of every node."""
        children = tuple(child.transform_predictions(function) for child in self.children)
        return replace(self, prediction=function(self.prediction), children=children)

    def iter_leaves(self, path: DecisionPath = ()) -> Iterator[tuple["DecisionNode", DecisionPath]]:
        """Yield each leaf of this subtree with its path, which continues `path`."""
        if self.split_condition is None:
            yield self, path
            return
        for child, outcome in zip(self.children, (True, False), strict=True):
            yield from child.iter_leaves((*path, (self.split_condition, outcome)))


@dataclass
class DecisionTreeModel(PredictiveModel):
    """Base class of `CartClassifier` and `CartRegressor`."""

    root: DecisionNode
    pruning_penalty: float  # For each leaf, as a fraction of the root's impurity; 0 if the tree is unpruned.
    predictor_names: tuple[str, ...]
    band_references: tuple[str, ...]  # The predictors' names in the QGIS raster calculator; empty for a table.

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        predictions = np.empty((len(features), len(self.root.prediction)))
        features_by_predictor = np.ascontiguousarray(features.T, dtype=np.float32)
        pending_nodes: list[tuple[DecisionNode, IntArray]] = [(self.root, np.arange(len(features)))]
        while pending_nodes:
            node, point_indices = pending_nodes.pop()
            condition = node.split_condition
            if condition is None or len(point_indices) == 0:
                predictions[point_indices] = node.prediction
                continue
            is_satisfied = condition.is_satisfied_by(features_by_predictor[condition.predictor_index, point_indices])
            true_child, false_child = node.children
            pending_nodes.append((true_child, point_indices[is_satisfied]))
            pending_nodes.append((false_child, point_indices[~is_satisfied]))
        return predictions

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {"rules": self.root.leaf_count, "pruning": self.pruning_penalty}


@dataclass
class CartClassifier(DecisionTreeModel, Classifier):
    """A tree whose leaves predict the class proportions of their samples."""

    class_names: tuple[str, ...]


@dataclass
class CartRegressor(DecisionTreeModel, Regressor):
    """A tree whose leaves predict the mean target of their samples."""

    @override
    def with_inverse_transform(self, quantile_levels: tuple[float, ...], is_log_transformed: bool) -> Self:
        # The nodes themselves are transformed, so that the written rules are in the same units as the map.
        return replace(self, root=self.root.transform_predictions(np.exp)) if is_log_transformed else self
