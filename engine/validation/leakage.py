"""Detection of target leakage, as from a predictor that was derived from the samples or from the same map."""

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.samples import TrainingSet

_MIN_SAMPLES = 30
_MAX_SAMPLES = 5000
_LEAKAGE_THRESHOLD = 0.98  # Of the balanced accuracy, or of the absolute rank correlation.


def find_leaking_predictors(training_set: TrainingSet) -> list[str]:
    """Return the names of the predictors that alone determine the target of nearly every sample."""
    samples = training_set.select_rows(training_set.is_training_sample & ~training_set.is_limit).subsample_rows(
        _MAX_SAMPLES, 0
    )
    if len(samples) < _MIN_SAMPLES or np.ptp(samples.target) == 0:
        return []
    compute_score = _compute_rank_correlation if samples.is_regression else _compute_balanced_accuracy
    return [
        name
        for name, values in zip(samples.predictor_grid.predictor_names, samples.features.T, strict=True)
        if np.ptp(values) > 0 and compute_score(values, samples.target) >= _LEAKAGE_THRESHOLD
    ]


def _compute_rank_correlation(values: FloatArray, target: FloatArray) -> float:
    """Return the absolute value of Spearman's correlation."""
    from scipy.stats import spearmanr  # Slow to import, and not needed for classification.

    return float(abs(spearmanr(values, target).statistic))


def _compute_balanced_accuracy(values: FloatArray, target: IntArray) -> float:
    """Return the leave-one-out balanced accuracy of a 1-nearest-neighbour classifier on `values` (sample_count,).

    Classes with a single sample are ignored. The result is 0 if fewer than two classes remain.
    """
    tie_breakers = np.random.default_rng(0).random(len(values))
    order = np.lexsort((tie_breakers, values))
    sorted_target = target[order]
    gaps = np.pad(np.diff(values[order]), 1, constant_values=np.inf)
    is_previous_nearer = gaps[:-1] <= gaps[1:]
    nearest_indices = np.arange(len(values)) + np.where(is_previous_nearer, -1, 1)
    is_correct = sorted_target[nearest_indices] == sorted_target

    class_sizes = np.bincount(sorted_target)
    is_testable = class_sizes > 1
    recalls = np.bincount(sorted_target, weights=is_correct)[is_testable] / class_sizes[is_testable]
    return float(recalls.mean()) if len(recalls) > 1 else 0.0
