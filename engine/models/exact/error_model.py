"""The errors of a predicted score: their bias and spread among the samples, and their growth far from the samples."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from ...core.arrays import FloatArray, subsample_evenly
from ...core.storage import StorageKey
from ...geostatistics.anamorphosis import Anamorphosis
from ...geostatistics.censored_distribution import estimate_distribution
from ...geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ..hyperparameters import MethodConstants
from .distribution import NORMAL_SCORES, tabulate_errors

MIN_VARIANCE = 1e-12

_NODE_LEVELS = np.linspace(0.03, 0.97, 12)  # The quantiles of the predictions at which the errors are estimated.
_POOLED_NORMAL_SCORES = ndtri((np.arange(50) + 0.5) / 50)
_MIN_SLOPE = 0.1  # Of the matched scores on the original ones.
_MAX_EXTRAPOLATION_SAMPLE_COUNT = 400
_EXTRAPOLATION_DIRECTION_COUNT = 8
_ONSET_FACTORS = 2.0 ** np.arange(6)


@dataclass(frozen=True)
class ErrorCalibration:
    """The bias and the variance of the errors, as smooth functions of the predicted score."""

    nodes: Annotated[FloatArray, StorageKey("nodes")]  # (node_count,) ascending predicted scores
    shifts: Annotated[FloatArray, StorageKey("shifts")]  # (node_count,)
    variance_factors: Annotated[FloatArray, StorageKey("variance_factors")]  # (node_count,)
    error_quantiles: Annotated[FloatArray, StorageKey("errors")]  # Of the standardised errors that remain.

    @classmethod
    def fit(cls, scores: FloatArray, means: FloatArray, variances: FloatArray, constants: MethodConstants) -> Self:
        """Smooth the errors of the held-out `means` and `variances` of `scores` over the ranks of the `means`."""
        sample_count = len(scores)
        ranks = (np.argsort(np.argsort(means)) + 0.5) / sample_count
        bandwidth = constants.error_bandwidth * sample_count**-0.2
        weights = np.exp(np.square(np.subtract.outer(_NODE_LEVELS, ranks) / bandwidth) / -2)
        nodes = np.quantile(means, _NODE_LEVELS)
        pseudocount = constants.error_pseudocount

        precisions = 1 / (variances + MIN_VARIANCE)
        errors = scores - means
        shifts = weights @ (precisions * errors) / (weights @ precisions + pseudocount * precisions.mean())
        errors = (errors - np.interp(means, nodes, shifts)) * np.sqrt(precisions)
        magnitudes = np.abs(errors)
        spreads = (weights @ magnitudes + pseudocount * magnitudes.mean()) / (weights.sum(axis=1) + pseudocount)
        errors /= np.sqrt(np.interp(means, nodes, spreads**2 + MIN_VARIANCE))
        return cls(nodes, shifts, np.square(spreads * errors.std()), tabulate_errors(errors / (errors.std() or 1)))

    def calibrate_bands(self, bands: FloatArray) -> None:
        """Correct the means and the variances in `bands` `(2, ...)`, in place."""
        means, variances = bands
        variances *= np.interp(means, self.nodes, self.variance_factors)
        means += np.interp(means, self.nodes, self.shifts)

    def match_histogram(
        self, anamorphosis: Anamorphosis, intervals: FloatArray, outputs: FloatArray, constants: MethodConstants
    ) -> Anamorphosis:
        """Return `anamorphosis` adjusted so that the held-out distributions, pooled, have the samples' histogram.

        `intervals` hold their scores, and `outputs` their held-out means and variances: both `(sample_count, 2)`.
        The expected area above any cut-off is then free of bias, whatever the shape of the histogram.
        """
        means, variances = bands = outputs.T.copy()
        self.calibrate_bands(bands)
        errors = np.interp(_POOLED_NORMAL_SCORES, NORMAL_SCORES, self.error_quantiles)
        pooled_scores = means + np.multiply.outer(errors, np.sqrt(variances))

        knots = anamorphosis.scores
        scores, counts = estimate_distribution(intervals, (-np.inf, np.inf))
        levels = np.interp(knots, scores, (counts.cumsum() - counts / 2) / counts.sum())
        tail_counts = len(intervals) * np.minimum(levels, 1 - levels)
        weights = tail_counts / (tail_counts + constants.histogram_pseudocount)
        matched_knots = knots + weights * (np.quantile(pooled_scores, levels) - knots)
        increasing_knots = np.maximum.accumulate(matched_knots - _MIN_SLOPE * knots) + _MIN_SLOPE * knots
        return replace(anamorphosis, scores=increasing_knots)


@dataclass(frozen=True)
class Extrapolation:
    """How a prediction fades toward the samples' mean, and its variance grows, beyond `onset_distance` from them."""

    onset_distance: Annotated[float, StorageKey("onset")]  # In sample spacings.
    # At an infinite distance: the fraction of the deviation from the mean that is removed, and the added variance.
    shrinkage: Annotated[float, StorageKey("shrinkage")]
    variance: Annotated[float, StorageKey("variance")]

    @classmethod
    def fit(
        cls,
        scores: FloatArray,
        sites: KrigingSites,
        covariance: NonstationaryCovariance,
        held_out_distances: FloatArray,
        held_out_variance: float,
        constants: MethodConstants,
    ) -> Self:
        """Estimate it by kriging the `scores` on one side of the samples from those on the other side.

        `held_out_distances` and `held_out_variance` describe the leave-one-out errors, which are in the same unit.
        """
        distances, predictions, actual = _krige_across_half_planes(scores, sites, covariance, constants)
        min_onset = float(np.quantile(held_out_distances, constants.extrapolation_onset_quantile))
        held_out_variance += MIN_VARIANCE

        def fit_at_onset(onset: float) -> tuple[float, Self]:
            remoteness = _compute_remoteness(distances, onset)
            removable = remoteness * predictions
            ridge = constants.extrapolation_ridge * len(actual)
            shrinkage = np.clip((removable @ (predictions - actual) + ridge) / (removable @ removable + ridge), 0, 1)
            squared_errors = np.square(actual - predictions + shrinkage * removable)
            remote_variance = (remoteness @ squared_errors + scores.var()) / (remoteness.sum() + 1)
            variance = max(remote_variance - held_out_variance, 0)
            variances = held_out_variance + remoteness * variance
            deviance = np.sum(np.log(variances) + squared_errors / variances)
            return deviance, cls(float(onset), float(shrinkage), float(variance / held_out_variance))

        return min(map(fit_at_onset, min_onset * _ONSET_FACTORS), key=lambda result: result[0])[1]

    def adjust_outputs(
        self, outputs: FloatArray, kriging_variances: FloatArray, sample_distances: FloatArray, mean_score: float
    ) -> None:
        """Adjust the means and the relative variances in `outputs` `(point_count, 2)`, in place.

        The variance among trees gives way to `kriging_variances`, because splits on position extend it in streaks.
        """
        remoteness = _compute_remoteness(sample_distances, self.onset_distance)
        means, variances = outputs.T
        means += remoteness * self.shrinkage * (mean_score - means)
        variances += remoteness * (kriging_variances + self.variance - variances)


def _compute_remoteness(distances: FloatArray, onset_distance: float) -> FloatArray:
    """Return 0 up to `onset_distance`, and a smooth increase toward 1 beyond it."""
    return np.square(1 - onset_distance / np.maximum(distances, onset_distance))


def _krige_across_half_planes(
    scores: FloatArray, sites: KrigingSites, covariance: NonstationaryCovariance, constants: MethodConstants
) -> FloatArray:
    """Return `(3, prediction_count)`: the distance to the training side, and the predicted and the actual score.

    Both scores are relative to the mean of the training side.
    """
    indices = subsample_evenly(np.arange(len(scores)), _MAX_EXTRAPOLATION_SAMPLE_COUNT)
    scores = scores[indices]
    coordinates = sites.coordinates[indices]
    matrix = covariance.compute_covariance_matrix(sites[indices])
    training_count = max(1, int(constants.extrapolation_training_fraction * len(scores)))
    results = []
    for angle in np.linspace(0, 2 * np.pi, _EXTRAPOLATION_DIRECTION_COUNT, endpoint=False):
        order = np.argsort(coordinates @ (np.sin(angle), np.cos(angle)), kind="stable")
        training, test = np.split(order, [training_count])
        residuals = scores - scores[training].mean()
        dual_weights = np.linalg.solve(matrix[np.ix_(training, training)], residuals[training])
        distances = cdist(coordinates[test], coordinates[training]).min(axis=1)
        results.append([distances, matrix[np.ix_(test, training)] @ dual_weights, residuals[test]])
    return np.hstack(results)
