"""Interval constraints on a Gaussian field, by expectation propagation (Rasmussen and Williams, 2006, section 3.6).

Each interval is replaced by a pseudo-observation with its own noise variance, so that simple kriging of the
pseudo-observations gives the approximate posterior of the field.
"""

from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from ..core.arrays import BoolArray, FloatArray

_MAX_SWEEP_COUNT = 100
_STEP_SIZE = 0.6  # All intervals are updated in parallel, which oscillates without damping.
_INITIAL_STEP_SIZES = (0.9, 0.8, 0.7)  # Without an initial solution, the first sweeps need less damping.
_TOLERANCE = 1e-3  # The change of a cavity mean, in cavity standard deviations, at which the sweeps end.
# Bounds on the fraction of a cavity's variance that an interval removes, which keep every noise variance finite and
# positive.
_MIN_VARIANCE_REDUCTION = 1e-7
_MAX_VARIANCE_REDUCTION = 1 - 1e-7
_MIN_RELATIVE_VARIANCE = 1e-12  # Of the prior variance: the level of rounding errors.
_MAX_STANDARD_SCORE = 1e6  # Replaces an infinite bound.


class IntervalSolution(NamedTuple):
    """The vectors are finite and `(observation_count,)`. An exact observation keeps its value and noise variance."""

    pseudo_observations: FloatArray
    noise_variances: FloatArray  # Of the pseudo-observations. It is very large if an interval adds no information.
    # The moments of the noise-free field at each observation, given all others: the leave-one-out prediction.
    cavity_means: FloatArray
    cavity_variances: FloatArray
    inverse_factor: FloatArray  # From `invert_cholesky_factor`, for the covariance of the pseudo-observations.
    dual_weights: FloatArray  # The inverse of that covariance times the pseudo-observations.

    def compute_bound_gradients(
        self, lower: FloatArray, upper: FloatArray, noise_variances: FloatArray, outlier_odds: float
    ) -> FloatArray:
        """Return the gradient `(2, observation_count)` of the log marginal likelihood in `lower` and in `upper`.

        The arguments are those of the solved problem. An exact observation has its whole gradient in the first row.
        """
        stds = np.sqrt(self.cavity_variances + noise_variances)
        scores = (np.array([lower, upper]) - self.cavity_means) / stds
        is_interval = lower < upper
        gradients = np.array([-scores[0], np.zeros(len(stds))])
        scores = scores[:, is_interval]
        weights = _compute_inlier_probabilities(scores, outlier_odds)
        gradients[:, is_interval] = weights * _compute_truncated_densities(scores) * [[-1], [1]]
        return gradients / stds

    def linearise_bounds(
        self, lower: FloatArray, upper: FloatArray, noise_variances: FloatArray, outlier_odds: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the second-order effect of moving the bounds, as two vectors `(observation_count,)`.

        A pseudo-observation follows a weighted mean of its bounds, and the first vector is the weight of `upper`. The
        second is the information on `upper − lower`: minus the second derivative of the log likelihood in it.
        """
        variances = self.cavity_variances + noise_variances
        is_bounded = (lower < upper) & np.isfinite(upper - lower)
        scores = ((np.array([lower, upper]) - self.cavity_means) / np.sqrt(variances))[:, is_bounded]
        densities = _compute_truncated_densities(scores)
        coupling = densities.prod(axis=0)
        # The row sums of the negative Hessian in the two scores, whose off-diagonal element is minus `coupling`.
        precisions = np.maximum(densities * (densities + scores * [[-1], [1]]) - coupling, _MIN_VARIANCE_REDUCTION)

        upper_weights = np.isinf(lower).astype(float)
        upper_weights[is_bounded] = precisions[1] / precisions.sum(axis=0)
        width_information = np.zeros(len(lower))
        width_information[is_bounded] = coupling + precisions[0] * upper_weights[is_bounded]
        width_information[is_bounded] *= _compute_inlier_probabilities(scores, outlier_odds)
        return upper_weights, width_information / variances


def solve_interval_constraints(
    covariance: FloatArray,
    lower: FloatArray,
    upper: FloatArray,
    noise_variances: FloatArray | float = 0.0,
    *,
    outlier_odds: float = 0.0,
    initial_solution: IntervalSolution | None = None,
    max_sweep_count: int = _MAX_SWEEP_COUNT,
) -> IntervalSolution:
    """Condition a zero-mean Gaussian field on `lower <= field + noise <= upper`, in cubic time.

    `covariance` is `(observation_count, observation_count)`, and excludes the independent Gaussian noise, which has
    `noise_variances`. `lower` and `upper` `(observation_count,)` may be infinite, and are equal for an exact
    observation. The `initial_solution` of a similar problem saves sweeps.

    An interval has half its weight if the other observations give it a probability of `outlier_odds`, and almost none
    if they give it much less.
    """
    if not (lower <= upper).all():
        index = np.argmin(lower <= upper)
        raise ValueError(f"lower must not exceed upper, got {lower[index]} and {upper[index]} at index {index}.")
    noise_variances = np.broadcast_to(noise_variances, lower.shape).astype(float)
    is_interval = lower < upper
    values = np.where(is_interval, 0.0, lower)
    variances = noise_variances.copy()
    if is_interval.any():
        prior_means, prior_covariance = _condition_on_exact(covariance, values, variances, ~is_interval)
        initial_sites = None
        if initial_solution is not None:
            initial_values = initial_solution.pseudo_observations[is_interval] - prior_means
            initial_sites = (initial_values, initial_solution.noise_variances[is_interval])
        site_values, variances[is_interval] = _propagate_expectations(
            prior_covariance,
            lower[is_interval] - prior_means,
            upper[is_interval] - prior_means,
            noise_variances[is_interval],
            outlier_odds,
            initial_sites,
            max_sweep_count,
        )
        values[is_interval] = site_values + prior_means
    return solve_observations(covariance, values, variances)


def compute_interval_log_probability(lower: FloatArray, upper: FloatArray) -> FloatArray:
    """Return the log probability that a standard normal variable is between `lower` and `upper`, even in a tail."""
    is_reflected = lower > -upper  # `log_ndtr` is accurate in the lower tail.
    log_near = special.log_ndtr(np.where(is_reflected, -lower, upper))
    log_far = special.log_ndtr(np.where(is_reflected, -upper, lower))
    return log_near + np.log(np.maximum(-np.expm1(log_far - log_near), np.finfo(float).tiny))


def compute_truncated_moments(lower: FloatArray, upper: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the mean and the variance of a standard normal variable that is truncated to `lower` < `upper`.

    `scipy.stats.truncnorm` gives the same, but loops over the elements in Python.
    """
    bounds = np.clip([lower, upper], -_MAX_STANDARD_SCORE, _MAX_STANDARD_SCORE)
    density_ratios = _compute_truncated_densities(bounds)
    means = np.clip(density_ratios[0] - density_ratios[1], *bounds)
    moments = (bounds - means) * density_ratios
    uniform_variances = (bounds[1] - bounds[0]) ** 2 / 12
    return means, np.clip(1 + moments[0] - moments[1], 0, np.minimum(uniform_variances, 1))


def _compute_truncated_densities(bounds: FloatArray) -> FloatArray:
    """Return the density of a standard normal variable that is truncated to `bounds` `(2, ...)`, at both bounds."""
    return np.exp(-(bounds**2 + np.log(2 * np.pi)) / 2 - compute_interval_log_probability(*bounds))


def _compute_inlier_probabilities(scores: FloatArray, outlier_odds: float) -> FloatArray | float:
    """Return the posterior probability that each interval is true, from its bounds' standard `scores` `(2, count)`."""
    if outlier_odds == 0:
        return 1.0
    return special.expit(compute_interval_log_probability(*scores) - np.log(outlier_odds))


def _condition_on_exact(
    covariance: FloatArray, values: FloatArray, noise_variances: FloatArray, is_exact: BoolArray
) -> tuple[FloatArray, FloatArray]:
    """Return the mean and the covariance of the field at the intervals, given the exact observations alone."""
    interval_covariance = covariance[np.ix_(~is_exact, ~is_exact)]
    if not is_exact.any():
        return np.zeros(len(values)), interval_covariance
    inverse_factor = invert_cholesky_factor(covariance[np.ix_(is_exact, is_exact)], noise_variances[is_exact])
    projection = inverse_factor @ covariance[np.ix_(is_exact, ~is_exact)]
    return (inverse_factor @ values[is_exact]) @ projection, interval_covariance - projection.T @ projection


def _propagate_expectations(
    covariance: FloatArray,
    lower: FloatArray,
    upper: FloatArray,
    noise_variances: FloatArray,
    outlier_odds: float,
    initial_sites: tuple[FloatArray, FloatArray] | None,
    max_sweep_count: int,
) -> tuple[FloatArray, FloatArray]:
    """Return the pseudo-observations of intervals and their noise variances, which are together called sites."""
    means: FloatArray = np.zeros(len(lower))
    cavity_variances = covariance.diagonal()
    bounds = np.array([lower, upper])
    values, variances = initial_sites or _match_moments(means, cavity_variances, bounds, noise_variances, 0)
    step_sizes = chain(() if initial_sites else _INITIAL_STEP_SIZES, repeat(_STEP_SIZE))
    for sweep_index, step_size in enumerate(islice(step_sizes, max_sweep_count)):
        previous_moments = np.array([means, np.sqrt(cavity_variances)])
        solution = solve_observations(covariance, values, variances)
        means = solution.cavity_means
        cavity_variances = solution.cavity_variances
        stds = np.sqrt(cavity_variances)
        if sweep_index > 0 and (np.abs([means, stds] - previous_moments) < _TOLERANCE * stds).all():
            break
        new_values, new_variances = _match_moments(means, cavity_variances, bounds, noise_variances, outlier_odds)
        old_precisions = (1 - step_size) / variances
        new_precisions = step_size / new_variances
        variances = 1 / (old_precisions + new_precisions)
        values = (old_precisions * values + new_precisions * new_values) * variances
    return values, variances


def _match_moments(
    means: FloatArray, variances: FloatArray, bounds: FloatArray, noise_variances: FloatArray, outlier_odds: float
) -> tuple[FloatArray, FloatArray]:
    """Return the sites that change the cavity's `means` and `variances` as much as the intervals do."""
    total_variances = variances + noise_variances
    stds = np.sqrt(total_variances)
    scores = (bounds - means) / stds
    shifts, variance_ratios = compute_truncated_moments(*scores)
    weights = _compute_inlier_probabilities(scores, outlier_odds)
    reductions = np.clip(weights * (1 - variance_ratios), _MIN_VARIANCE_REDUCTION, _MAX_VARIANCE_REDUCTION)
    return means + stds * weights * shifts / reductions, total_variances / reductions - variances


def solve_observations(covariance: FloatArray, values: FloatArray, noise_variances: FloatArray) -> IntervalSolution:
    """Return the solution for `values` with `noise_variances`, none of which is an interval."""
    inverse_factor = invert_cholesky_factor(covariance, noise_variances)
    precisions = np.einsum("ij,ij->j", inverse_factor, inverse_factor)
    dual_weights = (inverse_factor @ values) @ inverse_factor
    variances = np.maximum(1 / precisions - noise_variances, _MIN_RELATIVE_VARIANCE * covariance.diagonal())
    means = values - dual_weights / precisions
    return IntervalSolution(values, noise_variances, means, variances, inverse_factor, dual_weights)


def invert_cholesky_factor(covariance: FloatArray, noise_variances: FloatArray) -> FloatArray:
    """Return the lower triangular W for which WᵀW is the inverse of `covariance` + diag(`noise_variances`)."""
    matrix = np.array(covariance, dtype=float, order="F")
    np.fill_diagonal(matrix, matrix.diagonal() * (1 + _MIN_RELATIVE_VARIANCE) + noise_variances)
    factor = linalg.cholesky(matrix, lower=True, overwrite_a=True, check_finite=False)
    inverse_factor, _ = linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)
    return inverse_factor
