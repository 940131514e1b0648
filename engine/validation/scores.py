"""Classification and regression metrics, with standard errors from a block bootstrap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray

_RESAMPLE_COUNT = 200
_MAX_BLOCK_COUNT = 1000  # More blocks are merged at random, which bounds the cost and preserves the variance.
_CONFIDENCE_BIN_COUNT = 10
_MIN_RELATIVE_VARIANCE = 1e-9  # A resample with less of the target's variance is treated as constant.


@dataclass(frozen=True)
class BootstrapScore:
    """A metric, either a scalar or one value for each class. It is NaN where no sample defines it."""

    replicates: FloatArray  # (1 + resample_count, ...): on the original samples, then on each resample
    min_standard_error: FloatArray | float = 0.0

    @property
    def value(self) -> FloatArray:
        return self.replicates[0]

    @property
    def standard_error(self) -> FloatArray:
        bootstrap_error = np.ma.filled(np.ma.masked_invalid(self.replicates[1:]).std(axis=0), fill_value=0)
        return np.where(np.isnan(self.value), np.nan, np.maximum(bootstrap_error, self.min_standard_error))

    def __sub__(self, other: "BootstrapScore") -> "BootstrapScore":
        """Return the paired difference between two scores from the same `BootstrapScorer`."""
        return BootstrapScore(self.replicates - other.replicates)


class BootstrapScorer:
    """Scores predictions of `target` (sample_count,) by resampling the blocks in `block_indices`, numbered from 0.

    All predictions are scored on the same resamples, so the difference between two scores is more precise than either.
    """

    def __init__(self, target: AnyArray, block_indices: IntArray) -> None:
        rng = np.random.default_rng(0)
        original_block_count = block_indices.max() + 1
        block_count = min(original_block_count, _MAX_BLOCK_COUNT)
        self.target = target
        self._block_indices = rng.permutation(original_block_count)[block_indices] % block_count
        draw_counts = rng.multinomial(block_count, np.full(block_count, 1 / block_count), size=_RESAMPLE_COUNT)
        self._block_weights = np.vstack([np.ones(block_count), draw_counts])

    def __call__(self, predictions: FloatArray) -> "PredictionScores":
        return PredictionScores(self, predictions)

    def compute_mean(self, values: AnyArray) -> BootstrapScore:
        """Return the mean of `values` (sample_count,)."""
        return BootstrapScore(self.compute_sum(values) / self.compute_sum(1))

    def compute_sum(self, values: AnyArray | int) -> FloatArray:
        """Return the sum of `values` (sample_count,) in each replicate, as (1 + resample_count,)."""
        return self.compute_sums_by_key(values, keys=0, key_count=1)[:, 0]

    def compute_sums_by_key(self, values: AnyArray | int, keys: IntArray | int, key_count: int) -> FloatArray:
        """Return (1 + resample_count, key_count). `values` and `keys` are broadcast to (sample_count,)."""
        values, keys, block_indices = np.broadcast_arrays(np.asarray(values, dtype=float), keys, self._block_indices)
        block_sums = csr_array((values, (keys, block_indices)), shape=(key_count, self._block_weights.shape[1]))
        return (block_sums @ self._block_weights.T).T


@dataclass(frozen=True)
class PredictionScores:
    """The metrics of `predictions` (sample_count, output_count), each computed on first access.

    The columns of a classifier are the class probabilities. Those of a regressor are the mean alone, or the mean, the
    standard deviation and the bounds of the 80% prediction interval.
    """

    scorer: BootstrapScorer
    predictions: FloatArray

    # Regression metrics

    @cached_property
    def rmse(self) -> BootstrapScore:
        mean_squared_error = self.scorer.compute_mean(self._errors**2)
        return BootstrapScore(np.sqrt(mean_squared_error.replicates))

    @cached_property
    def r2(self) -> BootstrapScore:
        """The coefficient of determination; NaN if the target is constant."""
        centred_target = self.scorer.target - self.scorer.target.mean()
        first_moment = self.scorer.compute_mean(centred_target).replicates
        second_moment = self.scorer.compute_mean(centred_target**2).replicates
        variance = second_moment - first_moment**2
        min_variance = _MIN_RELATIVE_VARIANCE * np.mean(centred_target**2)
        return BootstrapScore(1 - self.rmse.replicates**2 / np.where(variance > min_variance, variance, np.nan))

    @cached_property
    def bias(self) -> BootstrapScore:
        return self.scorer.compute_mean(self._errors)

    @cached_property
    def coverage(self) -> BootstrapScore | None:
        """The fraction of the samples inside their prediction interval; None for a method without intervals."""
        if self.predictions.shape[1] == 1:
            return None
        lower, upper = self.predictions[:, -2:].T
        return self.scorer.compute_mean((lower <= self.scorer.target) & (self.scorer.target <= upper))

    @property
    def _errors(self) -> FloatArray:
        return self.predictions[:, 0] - self.scorer.target

    # Classification metrics

    @cached_property
    def accuracy(self) -> BootstrapScore:
        return _compute_proportion(self.scorer.compute_sum(self._is_correct), self.scorer.compute_sum(1))

    @cached_property
    def recall(self) -> BootstrapScore:
        return self._compute_accuracy_by_class(self.scorer.target)

    @cached_property
    def precision(self) -> BootstrapScore:
        return self._compute_accuracy_by_class(self._predicted_classes)

    @cached_property
    def rand_index(self) -> BootstrapScore:
        """The fraction of the pairs of samples that observation and prediction both join or both separate."""

        def sum_squared_counts(keys: IntArray) -> FloatArray:
            return np.square(self._sum_by_key(1, keys)).sum(axis=1)

        _, joint_keys = np.unique(self._confusion_indices, return_inverse=True)
        disagreeing_pair_count = (
            sum_squared_counts(self.scorer.target)
            + sum_squared_counts(self._predicted_classes)
            - 2 * sum_squared_counts(joint_keys)
        )
        sample_counts = self.scorer.compute_sum(1)
        return BootstrapScore(1 - disagreeing_pair_count / np.maximum(sample_counts * (sample_counts - 1), 1))

    @cached_property
    def brier_score(self) -> BootstrapScore:
        """The squared error of the probabilities, summed over the classes: from 0 to 2."""
        return self.scorer.compute_mean(compute_brier_scores(self.predictions, self.scorer.target))

    @cached_property
    def calibration_error(self) -> BootstrapScore:
        """The expected calibration error: the mean absolute difference between accuracy and confidence, by bin."""
        bin_differences = self._sum_by_key(self._is_correct - self._confidence, self._confidence_bins)
        return BootstrapScore(np.abs(bin_differences).sum(axis=1) / self.scorer.compute_sum(1))

    @cached_property
    def confusion_matrix(self) -> IntArray:
        """Sample counts (class_count, class_count), with observed classes as rows and predicted ones as columns."""
        class_count = self.predictions.shape[1]
        return np.bincount(self._confusion_indices, minlength=class_count**2).reshape(class_count, class_count)

    @cached_property
    def reliability_curve(self) -> FloatArray:
        """The mean confidence, the accuracy and the sample count of each non-empty bin, as (bin_count, 3)."""
        bin_sizes = np.bincount(self._confidence_bins)
        is_occupied = bin_sizes > 0
        confidence_sums = np.bincount(self._confidence_bins, weights=self._confidence)[is_occupied]
        correct_counts = np.bincount(self._confidence_bins, weights=self._is_correct)[is_occupied]
        bin_sizes = bin_sizes[is_occupied]
        return np.column_stack([confidence_sums / bin_sizes, correct_counts / bin_sizes, bin_sizes])

    @cached_property
    def _predicted_classes(self) -> IntArray:
        return np.argmax(self.predictions, axis=1)

    @property
    def _is_correct(self) -> BoolArray:
        return self._predicted_classes == self.scorer.target

    @property
    def _confusion_indices(self) -> IntArray:
        """Each sample's flat index in the confusion matrix."""
        return self.scorer.target * self.predictions.shape[1] + self._predicted_classes

    @property
    def _confidence(self) -> FloatArray:
        return self.predictions.max(axis=1)

    @property
    def _confidence_bins(self) -> IntArray:
        return np.minimum((self._confidence * _CONFIDENCE_BIN_COUNT).astype(int), _CONFIDENCE_BIN_COUNT - 1)

    def _compute_accuracy_by_class(self, class_indices: IntArray) -> BootstrapScore:
        correct_counts = self._sum_by_key(self._is_correct, class_indices)
        return _compute_proportion(correct_counts, self._sum_by_key(1, class_indices))

    def _sum_by_key(self, values: AnyArray | int, keys: IntArray) -> FloatArray:
        """Sum `values` by `keys` in each replicate, with at least one column for each class."""
        return self.scorer.compute_sums_by_key(values, keys, key_count=max(self.predictions.shape[1], keys.max() + 1))


def compute_brier_scores(probabilities: FloatArray, target: IntArray) -> FloatArray:
    """Return the Brier score (sample_count,) of each row of `probabilities` (sample_count, class_count)."""
    squared_norms = np.square(probabilities, dtype=float).sum(axis=1)
    target_probabilities = probabilities[np.arange(len(target)), target]
    return np.maximum(squared_norms - 2 * target_probabilities + 1, 0)


def _compute_proportion(success_counts: FloatArray, trial_counts: FloatArray) -> BootstrapScore:
    """Return the ratio of two arrays of replicates, with at least the Agresti–Coull standard error.

    The bootstrap alone would give an error of 0 for 5 successes in 5 trials.
    """
    adjusted_trial_count = trial_counts[0] + 4
    adjusted_proportion = (success_counts[0] + 2) / adjusted_trial_count
    min_standard_error = np.sqrt(adjusted_proportion * (1 - adjusted_proportion) / adjusted_trial_count)
    return BootstrapScore(success_counts / np.where(trial_counts > 0, trial_counts, np.nan), min_standard_error)
