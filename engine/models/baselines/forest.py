"""The method "forest": a standard random forest, tuned by cross-validation."""

from dataclasses import dataclass
from typing import Any, override

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.encoding import fit_encoding
from ...core.model import Classifier
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...settings.methods import MethodOptions
from ..plain_forest import DEFAULT_TREE_COUNT, PlainForest, fit_plain_forest, tune_tree_parameters
from .forest_regressor import BaselineForestRegressor, fit_forest_regressor


@dataclass
class BaselineForestClassifier(Classifier):
    forest: PlainForest
    class_count: int

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        design = self.forest.encoding(features)
        probability_sums = np.zeros((len(design), self.class_count), np.float32)
        for tree in self.forest.trees:
            probability_sums += tree.predict(design)
        return probability_sums / len(self.forest.trees)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return self.forest.get_selected_parameters()


def fit(
    training_set: TrainingSet, options: MethodOptions, feedback: Feedback
) -> BaselineForestClassifier | BaselineForestRegressor:
    samples = training_set.training_samples
    tree_count = options.forest.trees or DEFAULT_TREE_COUNT
    tree_parameters = tune_tree_parameters(training_set, options.execution, feedback)
    encoding = fit_encoding(samples, standardise=True)  # scikit-learn's trees ignore differences below 1e-7.
    if training_set.is_regression:
        return fit_forest_regressor(training_set, encoding, tree_parameters, tree_count, options.execution, feedback)
    forest = fit_plain_forest(samples, encoding, tree_parameters, tree_count, options.execution, feedback)
    return BaselineForestClassifier(forest, len(samples.class_names))
