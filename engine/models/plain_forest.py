"""A standard random forest for classification or regression, and the tuning of its trees."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..core.arrays import FloatArray, IntArray
from ..core.encoding import FeatureEncoding, fit_encoding
from ..core.samples import TrainingSet
from ..core.storage import StorageKey, to_stored_dict
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from ..settings.execution import ExecutionOptions
from ..validation.folds import FoldSplit, build_fold_splits
from .trees import fit_weighted_tree
from .tuning import search_hyperparameters

DEFAULT_TREE_COUNT = 128
_MAX_TUNING_SAMPLES = 3000
_TUNING_TREE_COUNT = 24  # For each fold and candidate.
# A tree's fitting time grows with its bootstrap sample, and its memory with that sample times the class count.
_MAX_BOOTSTRAP_SAMPLES = 10_000
_MAX_BOOTSTRAP_OUTPUTS = 250_000


@dataclass(frozen=True)
class TreeParameters:
    """The equivalents of scikit-learn's `max_features`, `max_samples` and `min_samples_leaf`."""

    predictors_per_split: Annotated[int, StorageKey("predictors_per_split")]  # Counts columns of the design matrix.
    sample_fraction: Annotated[float, StorageKey("sample_fraction")]  # Drawn with replacement.
    leaf_size: Annotated[int, StorageKey("leaf_size")]


@dataclass(frozen=True)
class BootstrapTree:
    estimator: DecisionTreeClassifier | DecisionTreeRegressor
    node_predictions: FloatArray  # (node_count, output_count) float32: class probabilities, or the mean target

    def predict(self, design: FloatArray) -> FloatArray:
        """Predict (point_count, output_count) from the float32 `design` (point_count, column_count)."""
        return self.node_predictions.take(self.estimator.tree_.apply(design), axis=0)


@dataclass(frozen=True)
class PlainForest:
    encoding: FeatureEncoding
    tree_parameters: TreeParameters
    trees: list[BootstrapTree]

    def get_selected_parameters(self) -> dict[str, Any]:
        return {"trees": len(self.trees), **to_stored_dict(self.tree_parameters)}


def fit_plain_forest(
    samples: TrainingSet,
    encoding: FeatureEncoding,
    tree_parameters: TreeParameters,
    tree_count: int,
    options: ExecutionOptions,
    feedback: Feedback,
) -> PlainForest:
    design = encoding(samples.features)

    def fit_tree(tree_index: int) -> BootstrapTree:
        return fit_bootstrap_tree(design, samples, tree_parameters, seed=(options.seed, tree_index))

    trees = list(map_parallel(fit_tree, range(tree_count), options.threads, feedback.create_silent()))
    return PlainForest(encoding, tree_parameters, trees)


def fit_bootstrap_tree(
    design: FloatArray, samples: TrainingSet, tree_parameters: TreeParameters, seed: tuple[int, int]
) -> BootstrapTree:
    """Fit one tree to a bootstrap sample of `samples`, whose encoded features are `design`."""
    rng = np.random.default_rng(seed)
    sample_count = len(design)
    bootstrap_indices = rng.integers(sample_count, size=math.ceil(tree_parameters.sample_fraction * sample_count))
    sample_weights = np.bincount(bootstrap_indices, minlength=sample_count)
    estimator_options = {
        "max_features": tree_parameters.predictors_per_split,
        "min_samples_leaf": tree_parameters.leaf_size,
        "random_state": rng.integers(2**31),
    }
    if samples.is_regression:
        return _fit_regression_tree(DecisionTreeRegressor(**estimator_options), design, samples, sample_weights)
    return _fit_classification_tree(DecisionTreeClassifier(**estimator_options), design, samples, sample_weights)


def _fit_classification_tree(
    estimator: DecisionTreeClassifier, design: FloatArray, samples: TrainingSet, sample_weights: IntArray
) -> BootstrapTree:
    fit_weighted_tree(estimator, design, np.arange(design.shape[1]), samples.target, sample_weights)
    # The bootstrap sample may lack some classes.
    node_probabilities = np.zeros((estimator.tree_.node_count, len(samples.class_names)), np.float32)
    node_probabilities[:, estimator.classes_] = estimator.tree_.value[:, 0]
    return BootstrapTree(estimator, node_probabilities)


def _fit_regression_tree(
    estimator: DecisionTreeRegressor, design: FloatArray, samples: TrainingSet, sample_weights: IntArray
) -> BootstrapTree:
    # The target is standardised because scikit-learn treats a very small variance as zero.
    target_mean = samples.target.mean()
    target_std = samples.target.std() or 1
    standardised_target = (samples.target - target_mean) / target_std
    fit_weighted_tree(estimator, design, np.arange(design.shape[1]), standardised_target, sample_weights)
    node_means = target_mean + target_std * estimator.tree_.value[:, 0]
    return BootstrapTree(estimator, node_means.astype(np.float32))


def tune_tree_parameters(training_set: TrainingSet, options: ExecutionOptions, feedback: Feedback) -> TreeParameters:
    """Select the parameters with the smallest cross-validated squared error, for the encoding of `fit_encoding`.

    A few trees suffice, because the error of an infinite forest is that of a small one minus the variance of its mean.
    """
    training_samples = training_set.training_samples
    encoding = fit_encoding(training_samples, standardise=True)
    tuning_samples = training_samples.subsample_rows(_MAX_TUNING_SAMPLES, options.seed)
    design = encoding(tuning_samples.features)
    encoded_target = tuning_samples.encoded_target

    def compute_loss(tree_parameters: TreeParameters, fold: FoldSplit) -> float:
        train_samples = tuning_samples.select_rows(fold.train_indices)
        train_design = design[fold.train_indices]
        test_design = design[fold.test_indices]
        trees = (
            fit_bootstrap_tree(train_design, train_samples, tree_parameters, seed=(options.seed, tree_index))
            for tree_index in range(_TUNING_TREE_COUNT)
        )
        tree_predictions = np.array([tree.predict(test_design) for tree in trees], dtype=float)
        squared_errors = (tree_predictions.mean(axis=0) - encoded_target[fold.test_indices]) ** 2
        variance_of_mean = tree_predictions.var(axis=0, ddof=1) / _TUNING_TREE_COUNT
        return float(np.sum(squared_errors - variance_of_mean))

    column_count = design.shape[1]
    predictor_counts = [max(1, round(column_count**exponent)) for exponent in (0.25, 0.8)]
    initial_parameters = TreeParameters(predictors_per_split=round(column_count**0.5), sample_fraction=1.0, leaf_size=1)
    search_steps: list[Callable[[TreeParameters], list[TreeParameters]]] = [
        lambda best: [replace(best, leaf_size=leaf_size) for leaf_size in (3, 8)],
        lambda best: [replace(best, predictors_per_split=count) for count in predictor_counts],
        lambda best: [replace(best, sample_fraction=0.5)],
    ]
    folds = build_fold_splits(tuning_samples, options.seed)
    best_parameters, _ = search_hyperparameters(
        compute_loss, initial_parameters, search_steps, folds, options.threads, feedback
    )
    sample_fraction = min(best_parameters.sample_fraction, _compute_max_sample_fraction(training_samples))
    return replace(best_parameters, sample_fraction=sample_fraction)


def _compute_max_sample_fraction(samples: TrainingSet) -> float:
    """Return the fraction that bounds a tree's cost. On a large training set, each tree then sees another subset."""
    output_count = 1 if samples.is_regression else len(samples.class_names)
    return min(_MAX_BOOTSTRAP_SAMPLES, _MAX_BOOTSTRAP_OUTPUTS / output_count) / len(samples)
