"""A one-vs-one support vector machine whose kernel and hyperparameters are selected by cross-validation.

libsvm fits the model. Prediction uses matrix products, which are many times faster than libsvm's loop over points.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np
from sklearn.svm import SVC

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.execution import ExecutionOptions
from ...settings.methods import MethodOptions
from ...validation.folds import FoldSplit, build_fold_splits
from ..tuning import search_hyperparameters

MAX_TRAINING_SAMPLES = 5000  # Fitting time is quadratic in the sample count, and prediction time is linear in it.
_MAX_TUNING_SAMPLES = 1500
_CANDIDATE_SLOPES = np.geomspace(0.5, 8, 13)
_MAX_EXPONENT = 30  # Keeps `np.exp` clear of overflow and of subnormal numbers, which are slow.


@dataclass(frozen=True)
class SvmHyperparameters:
    cost: float  # The regularisation parameter C.
    gamma: float  # Of the radial kernel exp(−γ d²); 0 selects the linear kernel.

    @property
    def is_linear(self) -> bool:
        return self.gamma == 0


@dataclass(frozen=True)
class OneVsOneSvm:
    """The decision function of each pair of the classes that have samples."""

    hyperparameters: SvmHyperparameters
    class_indices: IntArray  # (sampled_class_count,)
    support_vectors: FloatArray  # (support_vector_count, column_count), grouped by class
    # For each class, the weights of its support vectors against every class: (sampled_class_count, its vector count).
    dual_coefficients: list[FloatArray]
    intercepts: FloatArray  # (sampled_class_count, sampled_class_count), upper triangular

    def compute_margins(self, design: FloatArray) -> FloatArray:
        """Return (sampled_class_count, sampled_class_count, point_count), positive where the first class wins."""
        vector_counts = [coefficients.shape[1] for coefficients in self.dual_coefficients]
        kernel_blocks = np.split(self._compute_kernel(design), np.cumsum(vector_counts[:-1], dtype=int))
        class_scores = np.stack(
            [coefficients @ block for coefficients, block in zip(self.dual_coefficients, kernel_blocks, strict=True)]
        )
        class_scores += self.intercepts[:, :, np.newaxis]
        return class_scores - class_scores.transpose(1, 0, 2)

    def compute_probabilities(self, margins: FloatArray, slope: float, class_count: int) -> FloatArray:
        """Return (point_count, class_count) by pairwise coupling (Price and others, 1995).

        The log-odds of each pair of classes are `slope` times its entry in `margins`.
        """
        inverse_odds = np.exp(np.clip(margins * np.float32(-slope), -_MAX_EXPONENT, _MAX_EXPONENT))
        class_weights = 1 / inverse_odds.sum(axis=1)
        probabilities = np.zeros((margins.shape[2], class_count), np.float32)
        probabilities[:, self.class_indices] = (class_weights / class_weights.sum(axis=0)).T
        return probabilities

    def _compute_kernel(self, design: FloatArray) -> FloatArray:
        """Return the kernel matrix (support_vector_count, point_count)."""
        kernel = self.support_vectors @ design.T
        if self.hyperparameters.is_linear:
            return kernel
        # In place: −γ |u − v|² = 2γ (u·v − |u|²/2 − |v|²/2).
        kernel -= np.square(self.support_vectors).sum(axis=1)[:, np.newaxis] / 2
        kernel -= np.square(design).sum(axis=1) / 2
        kernel *= 2 * self.hyperparameters.gamma
        np.clip(kernel, -_MAX_EXPONENT, 0, out=kernel)
        return np.exp(kernel, out=kernel)


def fit_one_vs_one_svm(design: FloatArray, target: IntArray, hyperparameters: SvmHyperparameters) -> OneVsOneSvm:
    class_indices = np.unique(target)
    class_count = len(class_indices)
    intercepts = np.zeros((class_count, class_count), np.float32)
    if class_count == 1:
        # `SVC` rejects a single class. One support vector with weight 0 gives that class probability 1.
        return OneVsOneSvm(hyperparameters, class_indices, design[:1], [np.zeros((1, 1), np.float32)], intercepts)

    kernel_name = "linear" if hyperparameters.is_linear else "rbf"
    estimator = SVC(C=hyperparameters.cost, kernel=kernel_name, gamma=hyperparameters.gamma).fit(design, target)
    sign = -1 if class_count == 2 else 1  # scikit-learn negates the decision function of a binary problem.
    intercepts[np.triu_indices(class_count, k=1)] = sign * estimator.intercept_

    # `dual_coef_` omits the row of each support vector's own class.
    absolute_coefficients = np.abs(estimator.dual_coef_).astype(np.float32)
    class_blocks = np.split(absolute_coefficients, np.cumsum(estimator.n_support_[:-1]), axis=1)
    dual_coefficients = [np.insert(block, index, values=0, axis=0) for index, block in enumerate(class_blocks)]
    return OneVsOneSvm(hyperparameters, class_indices, design[estimator.support_], dual_coefficients, intercepts)


@dataclass
class SvmClassifier(Classifier):
    encoding: FeatureEncoding
    pairwise_svm: OneVsOneSvm
    calibration_slope: float
    class_count: int

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        values_per_point = len(self.pairwise_svm.support_vectors) + self.pairwise_svm.intercepts.size
        return apply_in_chunks(self._predict_chunk, self.encoding(features), values_per_point)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        hyperparameters = self.pairwise_svm.hyperparameters
        return {
            "kernel": "linear" if hyperparameters.is_linear else "radial",
            "cost": hyperparameters.cost,
            "gamma": hyperparameters.gamma,
            "slope": self.calibration_slope,
        }

    def _predict_chunk(self, design: FloatArray) -> FloatArray:
        margins = self.pairwise_svm.compute_margins(design)
        return self.pairwise_svm.compute_probabilities(margins, self.calibration_slope, self.class_count)


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> SvmClassifier:
    all_samples = training_set.training_samples
    samples = all_samples.subsample_rows(MAX_TRAINING_SAMPLES, options.execution.seed)
    if len(samples) < len(all_samples):
        message = tr("The support vector machine learns from {used} of the {count} samples, drawn at random.")
        feedback.warn(message.format(used=len(samples), count=len(all_samples)))

    encoding = fit_encoding(samples, standardise=True)
    tuning_samples = samples.subsample_rows(_MAX_TUNING_SAMPLES, options.execution.seed)
    hyperparameters, calibration_slope = _tune_hyperparameters(encoding, tuning_samples, options.execution, feedback)
    feedback.report_progress(0.7)
    pairwise_svm = fit_one_vs_one_svm(encoding(samples.features), samples.target, hyperparameters)
    return SvmClassifier(encoding, pairwise_svm, calibration_slope, len(samples.class_names))


def _tune_hyperparameters(
    encoding: FeatureEncoding, samples: TrainingSet, options: ExecutionOptions, feedback: Feedback
) -> tuple[SvmHyperparameters, float]:
    """Return the hyperparameters and the calibration slope with the smallest cross-validated Brier score."""
    design = encoding(samples.features)
    encoded_target = samples.encoded_target

    def compute_losses(hyperparameters: SvmHyperparameters, fold: FoldSplit) -> FloatArray:
        fold_svm = fit_one_vs_one_svm(design[fold.train_indices], samples.target[fold.train_indices], hyperparameters)
        margins = fold_svm.compute_margins(design[fold.test_indices])
        losses = []
        for slope in _CANDIDATE_SLOPES:
            probabilities = fold_svm.compute_probabilities(margins, slope, len(samples.class_names))
            losses.append(np.square(probabilities - encoded_target[fold.test_indices]).sum())
        return np.array(losses)

    default_gamma = 1 / len(samples.predictor_grid.predictor_names)
    initial_candidate = SvmHyperparameters(cost=4, gamma=default_gamma)
    coarse_grid = [
        SvmHyperparameters(cost=1, gamma=default_gamma / 4),
        SvmHyperparameters(cost=16, gamma=default_gamma / 4),
        SvmHyperparameters(cost=1, gamma=default_gamma * 4),
        SvmHyperparameters(cost=4, gamma=default_gamma * 4),
    ]
    search_steps: list[Callable[[SvmHyperparameters], list[SvmHyperparameters]]] = [
        lambda best: coarse_grid,
        lambda best: [replace(best, cost=best.cost * factor) for factor in (0.25, 4)],
        lambda best: [replace(best, gamma=best.gamma * factor) for factor in (0.5, 2)],
        lambda best: [SvmHyperparameters(cost=0.25, gamma=0)],
    ]
    folds = build_fold_splits(samples, options.seed)
    best_candidate, slope_index = search_hyperparameters(
        compute_losses, initial_candidate, search_steps, folds, options.threads, feedback
    )
    return best_candidate, float(_CANDIDATE_SLOPES[slope_index])
