"""Samples of which only a limit is known, such as a hole that stops in cover or an assay below detection.

Each says that a Gaussian field of scores lies in an interval. Kriging is linear, so kriging the expected scores of such
samples gives the expected field.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from ..core.arrays import FloatArray
from ..core.encoding import fit_encoding
from ..core.samples import TrainingSet
from ..geostatistics.anamorphosis import Anamorphosis
from ..geostatistics.censored_distribution import weaken_remote_limits
from ..geostatistics.interval_constraints import compute_truncated_moments, solve_interval_constraints
from ..geostatistics.kriging import PartitionedKriging
from ..geostatistics.likelihood import fit_covariance
from ..geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ..runtime.feedback import Feedback
from .hyperparameters import DEFAULT_CONSTANTS, MethodConstants

_COVARIANCE_FIT_COUNT = 2


class LimitSolution(NamedTuple):
    """Every field is `(sample_count,)`, on the scale of the scores."""

    expected_scores: FloatArray  # Given all samples. A measured sample has its own score.
    # The distribution of a sample's score given all others. It is NaN where no limit is near enough to matter.
    held_out_means: FloatArray
    held_out_stds: FloatArray
    pseudo_observations: FloatArray
    noise_variances: FloatArray  # Of the pseudo-observations, in addition to the nugget.

    def draw_scores(self, samples: TrainingSet, seed: int) -> FloatArray:
        """Return the scores of `samples` with a random draw for each limit, which varies as a measurement would."""
        is_limit = samples.is_limit
        intervals = samples.intervals[is_limit].T
        means = self.held_out_means[is_limit]
        stds = self.held_out_stds[is_limit]
        draws = means + stds * ndtri(np.random.default_rng(seed).uniform(*ndtr((intervals - means) / stds)))
        scores = self.expected_scores.copy()
        scores[is_limit] = np.where(np.isfinite(draws), draws, scores[is_limit])  # A remote tail rounds to infinity.
        return scores


def transform_to_scores(
    samples: TrainingSet, anamorphosis: Anamorphosis, reference_set: TrainingSet | None = None
) -> TrainingSet:
    """Return `samples` as scores, with limits weakened that are remote from `reference_set` or else from them."""
    is_limit = samples.is_limit
    if is_limit.any():
        intervals = weaken_remote_limits(samples.intervals, (reference_set or samples).intervals)
        samples = replace(samples, limits=np.where(is_limit[:, np.newaxis], intervals, np.nan))
    return samples.transform_target(anamorphosis.to_scores)


def solve_limits(
    samples: TrainingSet,
    sites: KrigingSites,
    covariance: NonstationaryCovariance,
    constants: MethodConstants,
    feedback: Feedback,
) -> LimitSolution:
    """Condition the field with `covariance` and an unknown mean on `samples`, whose target is the score."""
    lower, upper = samples.intervals.T
    is_interval = lower < upper
    means, stds = np.full((2, len(samples)), np.nan)
    pseudo_observations = samples.target.copy()
    noise_variances = np.zeros(len(samples))
    is_limit = samples.is_limit
    for group, indices in PartitionedKriging(covariance, sites, samples.encoded_target).iterate_systems():
        if not is_limit[indices].any():
            continue
        feedback.check_cancelled()
        matrix = covariance.compute_cross_covariance(sites[indices], sites[indices], np.float64).astype(float)
        matrix += constants.mean_score_variance
        solution = solve_interval_constraints(matrix, lower[indices], upper[indices], covariance.nugget)
        group_rows = slice(len(group))
        means[group] = solution.cavity_means[group_rows]
        stds[group] = np.sqrt(solution.cavity_variances[group_rows] + covariance.nugget)
        pseudo_observations[group] = solution.pseudo_observations[group_rows]
        noise_variances[group] = np.maximum(solution.noise_variances[group_rows] - covariance.nugget, 0)

    expected_scores = lower.copy()
    shifts, _ = compute_truncated_moments(*((samples.intervals.T - means) / stds)[:, is_interval])
    expected_scores[is_interval] = means[is_interval] + stds[is_interval] * shifts
    return LimitSolution(expected_scores, means, stds, pseudo_observations, noise_variances)


def fit_covariance_with_limits(
    samples: TrainingSet, sites: KrigingSites, constants: MethodConstants, thread_count: int | None, feedback: Feedback
) -> tuple[NonstationaryCovariance, LimitSolution]:
    """Alternate between the covariance and the pseudo-observations that stand for the limits among `samples`."""
    residuals = np.clip(0, *samples.intervals.T)  # The mean score is 0.
    noise_variances = samples.is_limit.astype(float)  # At first, a limit is as uncertain as the whole field.
    for _ in range(_COVARIANCE_FIT_COUNT):
        covariance = fit_covariance(
            sites, residuals[:, np.newaxis], constants.covariance_prior, thread_count, feedback, noise_variances
        )
        solution = solve_limits(samples, sites, covariance, constants, feedback)
        residuals = solution.pseudo_observations - solution.expected_scores.mean()
        noise_variances = solution.noise_variances
    return covariance, solution


def impute_limits(
    training_set: TrainingSet, thread_count: int | None, feedback: Feedback, reference_set: TrainingSet | None = None
) -> TrainingSet:
    """Replace each limit by its estimate, for a method that needs numbers. Only training samples then remain.

    The distribution of the values is that of `reference_set`, or else of the samples themselves.
    """
    if not training_set.is_limit.any():
        return training_set
    samples = training_set.training_samples
    reference_set = reference_set or samples
    constants = DEFAULT_CONSTANTS
    anamorphosis = Anamorphosis.fit(
        reference_set.intervals, reference_set.prediction_bounds, constants.normal_score_weight
    )
    sites = KrigingSites(
        coordinates=samples.coordinates_m / samples.sample_spacing_m,
        structure_tensor=np.zeros((len(samples), 2)),
        features=fit_encoding(samples, standardise=True)(samples.features),
    )
    scores = transform_to_scores(samples, anamorphosis, reference_set)
    _, solution = fit_covariance_with_limits(scores, sites, constants, thread_count, feedback)
    estimates = anamorphosis.to_values(solution.expected_scores).clip(*reference_set.prediction_bounds)
    return replace(samples, target=estimates.clip(*samples.intervals.T), limits=None)
