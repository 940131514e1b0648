"""Discretisation of a continuous predictor. A value equal to an edge belongs to the bin below it."""

import math

import numpy as np
from scipy.special import xlogy

from ...core.arrays import AnyArray, FloatArray, IntArray

_FLOAT32_SIGNIFICANT_DIGITS = 9  # Enough to identify any float32 value.


def compute_bin_edges(values: FloatArray, target: AnyArray, binning: str, bin_count: int) -> FloatArray:
    """Return the inner bin edges of `values` (sample_count,), ascending and in float32.

    `binning` is "equal-width" or "equal-frequency", which use `bin_count`, or "mdlp", which uses the class indices
    in `target` (sample_count,).
    """
    fractions = np.arange(1, bin_count) / bin_count
    if binning == "equal-width":
        edges = values.min() + fractions * np.ptp(values.astype(float))
    elif binning == "equal-frequency":
        edges = np.quantile(values.astype(float), fractions)
    else:
        edges = _compute_mdlp_edges(values, target)
    return np.unique(edges.astype(np.float32))


def choose_split_threshold(lower: float, upper: float) -> float:
    """Return a number with few digits near the midpoint of the float32 values `lower` and `upper`.

    Rounded to float32, it satisfies `lower <= threshold < upper`.
    """
    midpoint = (float(lower) + float(upper)) / 2
    tolerance = (float(upper) - midpoint) / 2
    for digit_count in range(1, _FLOAT32_SIGNIFICANT_DIGITS + 1):
        threshold = float(f"{midpoint:.{digit_count}g}")
        if abs(threshold - midpoint) <= tolerance and lower <= np.float32(threshold) < upper:
            return threshold
    return float(lower)


def _compute_mdlp_edges(values: FloatArray, target: IntArray) -> FloatArray:
    """Split `values` recursively at the minimum of the class entropy (Fayyad and Irani, 1993)."""
    unique_values, value_indices = np.unique(values, return_inverse=True)
    class_counts = np.zeros((len(unique_values), target.max() + 1))
    np.add.at(class_counts, (value_indices, target), 1)

    edges = []
    pending_ranges = [(0, len(unique_values))]
    while pending_ranges:
        start, stop = pending_ranges.pop()
        if stop - start < 2:
            continue
        cumulative_counts = class_counts[start:stop].cumsum(axis=0)
        lower_counts = cumulative_counts[:-1]
        upper_counts = cumulative_counts[-1] - lower_counts
        best_index = int(np.argmin(_compute_total_entropy(lower_counts) + _compute_total_entropy(upper_counts)))
        if _meets_mdl_criterion(lower_counts[best_index], upper_counts[best_index]):
            split_index = start + best_index + 1
            edges.append(choose_split_threshold(unique_values[split_index - 1], unique_values[split_index]))
            pending_ranges += [(start, split_index), (split_index, stop)]
    return np.array(edges)


def _meets_mdl_criterion(lower_counts: FloatArray, upper_counts: FloatArray) -> bool:
    """Return whether a split into these counts (class_count,) gains more information than its description costs."""
    counts = np.array([lower_counts + upper_counts, lower_counts, upper_counts])
    parent_minus_children = np.array([1, -1, -1])
    total_entropies = _compute_total_entropy(counts)
    class_counts = np.count_nonzero(counts, axis=1)
    sample_counts = counts.sum(axis=1)

    information_gain = parent_minus_children @ total_entropies
    description_length = (
        math.log(sample_counts[0] - 1)
        + math.log(3 ** int(class_counts[0]) - 2)
        - parent_minus_children @ (class_counts * total_entropies / sample_counts)
    )
    return bool(information_gain > description_length)


def _compute_total_entropy(counts: FloatArray) -> FloatArray:
    """Return the entropy in nats times the sample count, for each row of `counts` (subset_count, class_count)."""
    sample_counts = counts.sum(axis=1)
    return xlogy(sample_counts, sample_counts) - xlogy(counts, counts).sum(axis=1)
