"""An increasing transform from values to scores of unit variance, which are closer to a normal distribution."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy.special import ndtri

from ..core.arrays import FloatArray
from ..core.storage import StorageKey
from .censored_distribution import estimate_distribution

_MAX_KNOT_COUNT = 41


@dataclass(frozen=True)
class Anamorphosis:
    """A piecewise linear function through two or more knots, which continues linearly beyond them."""

    values: Annotated[FloatArray, StorageKey("values")]  # (knot_count,) strictly increasing
    scores: Annotated[FloatArray, StorageKey("scores")]  # (knot_count,) strictly increasing

    @classmethod
    def fit(cls, intervals: FloatArray, bounds: tuple[float, float], normal_score_weight: float) -> Self:
        """Return the weighted mean of the standardised values and of their normal scores.

        `intervals` `(sample_count, 2)` hold the values, which lie within `bounds`. A measurement has equal ends.
        Limits raise the weight of the normal scores, because their values are estimated as if scores were normal.
        """
        values, counts = estimate_distribution(intervals, bounds)
        if len(values) == 1:
            return cls(values + np.array([0, abs(values[0]) or 1]), np.array([0.0, 1.0]))
        normal_scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
        linear_weight = (1 - normal_score_weight) * np.mean(intervals[:, 0] == intervals[:, 1]) ** 2
        scores = (1 - linear_weight) * normal_scores + linear_weight * _standardise(values, counts)
        knot_scores = np.linspace(normal_scores[0], normal_scores[-1], _MAX_KNOT_COUNT)
        knots = np.unique(np.searchsorted(normal_scores, knot_scores))
        return cls(values[knots], _standardise(np.interp(values, values[knots], scores[knots]), counts)[knots])

    def to_scores(self, values: FloatArray) -> FloatArray:
        return _interpolate_with_linear_tails(values, self.values, self.scores)

    def to_values(self, scores: FloatArray) -> FloatArray:
        return _interpolate_with_linear_tails(scores, self.scores, self.values)


def _standardise(values: FloatArray, counts: FloatArray) -> FloatArray:
    deviations = values - np.average(values, weights=counts)
    return deviations / np.sqrt(np.average(deviations**2, weights=counts))


def _interpolate_with_linear_tails(x: FloatArray, knot_x: FloatArray, knot_y: FloatArray) -> FloatArray:
    """Interpolate between the knots. Each tail has the mean slope of the half of the knots that is nearer to it."""
    y = np.interp(x, knot_x, knot_y)
    half_count = len(knot_x) // 2
    for end, middle, is_beyond in ((0, half_count, x < knot_x[0]), (-1, -1 - half_count, x > knot_x[-1])):
        slope = (knot_y[end] - knot_y[middle]) / (knot_x[end] - knot_x[middle])
        y[is_beyond] += slope * (x[is_beyond] - knot_x[end])
    return y
