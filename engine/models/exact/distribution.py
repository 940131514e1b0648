"""The one distribution behind a cell's mean, standard deviation, quantiles, exceedance and realisations.

A cell's score is its location plus its scale times a standardised error, and its value is an increasing function of
that score. Errors are indexed by their normal scores, so one function gives both quantiles and realisations.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...geostatistics.anamorphosis import Anamorphosis

NORMAL_SCORES = np.linspace(-4, 4, 81)  # At which the errors are tabulated.

_QUADRATURE_WEIGHTS = np.exp(-(NORMAL_SCORES**2) / 2) / np.exp(-(NORMAL_SCORES**2) / 2).sum()
_TABULATED_SCALES = np.linspace(0, 2, 41) ** 2
_TABULATED_LOCATIONS = np.linspace(-6, 6, 241)  # The table also has a row at each kink of the back-transform.
_CUTOFF_TOLERANCE = 1e-7  # A sample whose score is within this distance of a cut-off's does not exceed it.


def tabulate_errors(errors: FloatArray) -> FloatArray:
    """Return the quantiles of `errors` at `NORMAL_SCORES`. Beyond the extreme errors, the tails are normal."""
    error_scores = ndtri(np.arange(1, len(errors) + 1) / (len(errors) + 1))
    excess_scores = NORMAL_SCORES - NORMAL_SCORES.clip(error_scores[0], error_scores[-1])
    return np.interp(NORMAL_SCORES, error_scores, np.sort(errors)) + errors.std() * excess_scores


@dataclass(frozen=True)
class DistributionFamily:
    """What the distributions of all cells share."""

    anamorphosis: Anamorphosis  # Between the modelled scale and the scores.
    error_quantiles: FloatArray  # At `NORMAL_SCORES`.
    bounds: tuple[float, float]  # On the modelled scale. The probability beyond a bound lies on it.
    is_exponentiated: bool = False  # True if the modelled scale is the logarithm of the outputs.

    def to_outputs(self, values: FloatArray) -> FloatArray:
        """Convert `values` on the modelled scale to outputs, in place."""
        np.clip(values, *self.bounds, out=values)
        return np.exp(values, out=values) if self.is_exponentiated else values

    def compute_values(self, locations: FloatArray, scales: FloatArray, normal_scores: FloatArray) -> FloatArray:
        """Return the unbounded values on the modelled scale. The three arrays are broadcast."""
        errors = np.interp(normal_scores, NORMAL_SCORES, self.error_quantiles)
        return self.anamorphosis.to_values(locations + scales * errors)

    def compute_cumulative_probabilities(
        self, locations: FloatArray, scales: FloatArray, values: FloatArray
    ) -> FloatArray:
        """Return the probability that the unbounded value is at most `values`, which are on the modelled scale."""
        deviations = self.anamorphosis.to_scores(values) - locations
        is_uncertain = scales > 0
        errors = deviations / np.where(is_uncertain, scales, 1)
        probabilities = ndtr(np.interp(errors, self.error_quantiles, NORMAL_SCORES, left=-np.inf, right=np.inf))
        return np.where(is_uncertain, probabilities, deviations > -_CUTOFF_TOLERANCE)

    def compute_moments(self, locations: FloatArray, scales: FloatArray) -> FloatArray:
        """Return the outputs' mean and standard deviation `(2, cell_count)`, by bilinear interpolation in a table."""
        table_locations, table = self._moment_table
        rows, row_fractions = _locate_in_table(locations, table_locations)
        columns, column_fractions = _locate_in_table(scales, _TABULATED_SCALES)
        corners = rows * len(_TABULATED_SCALES) + columns
        moments = np.empty((2, len(locations)))
        for moment, entries in zip(moments, table, strict=True):
            first = entries.take(corners)
            first += column_fractions * (entries[1:].take(corners) - first)
            next_entries = entries[len(_TABULATED_SCALES) :]
            second = next_entries.take(corners)
            second += column_fractions * (next_entries[1:].take(corners) - second)
            moment[:] = first + row_fractions * (second - first)

        is_outside = (np.abs(locations) > _TABULATED_LOCATIONS[-1]) | (scales > _TABULATED_SCALES[-1])
        moments[:, is_outside] = self._integrate_moments(locations[is_outside], scales[is_outside])
        is_certain = scales == 0
        moments[0, is_certain] = self.to_outputs(self.anamorphosis.to_values(locations[is_certain]))
        moments[1, is_certain] = 0
        return moments

    @cached_property
    def _moment_table(self) -> tuple[FloatArray, FloatArray]:
        """The locations of its rows, and the moments `(2, row_count * column_count)`."""
        kinks = np.concatenate([self.anamorphosis.scores, self.anamorphosis.to_scores(np.array(self.bounds))])
        table_locations = np.union1d(_TABULATED_LOCATIONS, kinks[np.isfinite(kinks)])
        locations, scales = np.meshgrid(table_locations, _TABULATED_SCALES, indexing="ij")
        return table_locations, np.ascontiguousarray(self._integrate_moments(locations.ravel(), scales.ravel()))

    def _integrate_moments(self, locations: FloatArray, scales: FloatArray) -> FloatArray:
        def integrate_chunk(parameters: FloatArray) -> FloatArray:
            values = self.compute_values(parameters[:, :1], parameters[:, 1:], NORMAL_SCORES)
            return _compute_weighted_moments(self.to_outputs(values)).T

        return apply_in_chunks(integrate_chunk, np.column_stack([locations, scales]), len(NORMAL_SCORES)).T


class CellLimits(NamedTuple):
    cell_indices: IntArray  # (limit_count,)
    intervals: FloatArray  # (limit_count, 2) on the modelled scale


NO_LIMITS = CellLimits(np.zeros(0, dtype=int), np.zeros((0, 2)))


@dataclass(frozen=True)
class CellDistributions:
    """The distributions of some cells. That of a cell with a limit is truncated to the limit's interval."""

    family: DistributionFamily
    locations: FloatArray  # (cell_count,)
    scales: FloatArray  # (cell_count,)
    limits: CellLimits = NO_LIMITS

    def summarise(self, quantile_levels: tuple[float, ...], cutoffs: tuple[float, ...] = ()) -> FloatArray:
        """Return the mean, the standard deviation, the quantiles and the exceedance as `(output_count, cell_count)`."""
        moments = self.family.compute_moments(self.locations, self.scales)
        limited_outputs = self.family.to_outputs(self._compute_limited_values(NORMAL_SCORES[:, np.newaxis]))
        moments[:, self.limits.cell_indices] = _compute_weighted_moments(limited_outputs.T)
        quantiles = self.compute_outputs(ndtri(quantile_levels)[:, np.newaxis])
        return np.vstack([moments, quantiles, *map(self._compute_exceedance, cutoffs)])

    def compute_outputs(self, normal_scores: FloatArray) -> FloatArray:
        """Return the quantiles `(count, cell_count)` at `normal_scores`, which are broadcast to that shape."""
        values = self.family.compute_values(self.locations, self.scales, normal_scores)
        indices = self.limits.cell_indices
        values[:, indices] = self._compute_limited_values(np.broadcast_to(normal_scores, values.shape)[:, indices])
        return self.family.to_outputs(values)

    def _compute_exceedance(self, cutoff: float) -> FloatArray:
        """Return the probability `(cell_count,)` of exceeding `cutoff`, which is on the modelled scale."""
        lower_bound, upper_bound = self.family.bounds
        if not lower_bound <= cutoff < upper_bound:
            return np.full(len(self.locations), float(cutoff < lower_bound))
        probabilities = 1 - self.family.compute_cumulative_probabilities(
            self.locations, self.scales, np.array([cutoff])
        )
        indices, intervals = self.limits
        lower_levels, upper_levels = self._limit_levels
        widths = upper_levels - lower_levels
        fractions = (probabilities[indices] - (1 - upper_levels)) / np.where(widths > 0, widths, 1)
        lower, upper = intervals.T
        probabilities[indices] = np.select([cutoff >= upper, cutoff <= lower], [0, 1], fractions.clip(0, 1))
        return probabilities

    @cached_property
    def _limit_levels(self) -> FloatArray:
        """The cumulative probabilities `(2, limit_count)` of the ends of the intervals, before the truncation."""
        indices, intervals = self.limits
        return self.family.compute_cumulative_probabilities(self.locations[indices], self.scales[indices], intervals.T)

    def _compute_limited_values(self, normal_scores: FloatArray) -> FloatArray:
        indices, intervals = self.limits
        lower_levels, upper_levels = self._limit_levels
        truncated_scores = ndtri(lower_levels + (upper_levels - lower_levels) * ndtr(normal_scores))
        values = self.family.compute_values(self.locations[indices], self.scales[indices], truncated_scores)
        return values.clip(*intervals.T)


def _locate_in_table(values: FloatArray, nodes: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the index of the interval between `nodes` that holds each of `values`, and the fraction along it."""
    positions = np.interp(values, nodes, np.arange(len(nodes)))
    indices = np.minimum(positions.astype(np.intp), len(nodes) - 2)
    return indices, positions - indices


def _compute_weighted_moments(outputs: FloatArray) -> FloatArray:
    """Return the mean and the standard deviation `(2, cell_count)` of `outputs` `(cell_count, len(NORMAL_SCORES))`."""
    means = outputs @ _QUADRATURE_WEIGHTS
    return np.array([means, np.sqrt(np.square(outputs - means[:, np.newaxis]) @ _QUADRATURE_WEIGHTS)])
