"""The distribution of values of which some are known only as intervals (Turnbull, 1976).

Arrays of intervals are `(sample_count, 2)`. A measurement has equal ends, and an open end is infinite.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from ..core.arrays import FloatArray

_TAIL_FRACTION = 0.1  # Of the measurements, at each end: too few to show the distribution there.
_ITERATION_COUNT = 200


def weaken_remote_limits(intervals: FloatArray, reference_intervals: FloatArray) -> FloatArray:
    """Widen each limit until it reaches the usual range of the measurements in `reference_intervals`.

    The wider interval is still true, and keeps a hole that missed a unit altogether from acting as an outlier.
    """
    lower_fence, _, _, upper_fence = _compute_landmarks(reference_intervals)
    lower, upper = intervals.T
    weakened_intervals = np.column_stack([np.minimum(lower, upper_fence), np.maximum(upper, lower_fence)])
    return np.where((lower < upper)[:, np.newaxis], weakened_intervals, intervals)


def estimate_distribution(intervals: FloatArray, bounds: tuple[float, float]) -> tuple[FloatArray, FloatArray]:
    """Return ascending values, and the expected number of samples that have each of them.

    Each limit is shared among the values that it admits, other than outliers. With lower limits alone, that gives the
    Kaplan-Meier estimate. A limit in a tail admits too few values, so it is spread beyond its end, within `bounds`.
    """
    lower, upper = weaken_remote_limits(intervals, intervals).T
    if (lower == upper).all():
        values, sample_counts = np.unique(lower, return_counts=True)
        return values, sample_counts.astype(float)
    lower_fence, lower_tail, upper_tail, upper_fence = _compute_landmarks(intervals)
    is_high = (lower < upper) & (lower >= upper_tail)
    is_low = (lower < upper) & (upper <= lower_tail) & ~is_high
    is_shared = (lower < upper) & ~is_high & ~is_low
    # The normal distribution through the two landmarks gives the tails their length (regression on order statistics).
    low_fraction, high_fraction = np.count_nonzero([is_low, is_high], axis=1) / (len(intervals) + 1)
    levels = low_fraction + (1 - low_fraction - high_fraction) * np.array([_TAIL_FRACTION, 1 - _TAIL_FRACTION])
    std = ((upper_tail - lower_tail) or 1) / np.ptp(ndtri(levels))
    high_values = _spread_above(lower[is_high], np.minimum(upper[is_high], bounds[1]), high_fraction, std)
    low_values = -_spread_above(-upper[is_low], -np.maximum(lower[is_low], bounds[0]), low_fraction, std)
    measurements = lower[lower == upper]
    # These values have no samples of their own, but leave no shared limit without a value that it admits.
    fallback_values = np.clip((lower_tail + upper_tail) / 2, lower[is_shared], upper[is_shared])
    own_values = np.concatenate([measurements, high_values, low_values])
    values, value_indices = np.unique(np.concatenate([own_values, fallback_values]), return_inverse=True)
    own_counts = np.bincount(value_indices[: len(own_values)], minlength=len(values))

    is_outlier = ((values < lower_fence) | (values > upper_fence)) & ~np.isin(values, fallback_values)
    starts = np.searchsorted(values, lower[is_shared], side="left")
    stops = np.searchsorted(values, upper[is_shared], side="right")
    counts = np.maximum(own_counts, 1e-3)
    for _ in range(_ITERATION_COUNT):
        weights = np.where(is_outlier, 0, counts)
        cumulative_weights = np.concatenate([[0], weights.cumsum()])
        shares = 1 / (cumulative_weights[stops] - cumulative_weights[starts])
        share_changes = np.bincount(starts, shares, len(values) + 1) - np.bincount(stops, shares, len(values) + 1)
        counts = own_counts + weights * share_changes.cumsum()[:-1]
    is_present = counts > 0.5
    return values[is_present], counts[is_present]


def _get_known_values(intervals: FloatArray) -> FloatArray:
    """Return the measurements, or the finite ends of all `intervals` if under two measurements differ."""
    measurements = intervals[intervals[:, 0] == intervals[:, 1], 0]
    return measurements if len(np.unique(measurements)) > 1 else intervals[np.isfinite(intervals)]


def _compute_landmarks(intervals: FloatArray) -> FloatArray:
    """Return the lower fence, the end of the lower tail, the start of the upper tail and the upper fence."""
    lower_tail, median, upper_tail = np.quantile(
        _get_known_values(intervals), (_TAIL_FRACTION, 0.5, 1 - _TAIL_FRACTION)
    )
    return np.array([2 * lower_tail - median, lower_tail, upper_tail, 2 * upper_tail - median])


def _spread_above(starts: FloatArray, ends: FloatArray, tail_fraction: float, std: float) -> FloatArray:
    """Return a value between each of `starts` and `ends`, spread as the top `tail_fraction` of a normal variable."""
    start_score = ndtri(tail_fraction)
    end_fractions = ndtr(start_score - (ends - starts) / std)
    levels = (np.arange(len(starts)) + 0.5) / len(starts)
    return starts + std * (start_score - ndtri(tail_fraction + levels * (end_fractions - tail_fraction)))
