"""A model of the parts of a whole, from one regressor for each part's log-ratio against the sum of the others.

A Gaussian copula joins the regressors' distributions, and every joint draw is closed to 1. A sample has no variance in
any of them, so it is reproduced. Unlike D - 1 log-ratios, these D do not depend on the order of the parts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import stats
from scipy.spatial import KDTree
from scipy.special import expit, ndtri

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.model import INTERVAL_QUANTILES
from ...core.samples import TrainingSet
from ...core.soil_texture import TEXTURE_LEGEND, classify_texture
from .distribution import CellDistributions

_DRAW_COUNT = 128  # Quasi-random points that integrate over the joint distribution.
_MAX_LOG_RATIO = 60  # Every share stays positive in float32.


def select_log_ratios(training_set: TrainingSet, part_index: int) -> TrainingSet:
    """Return `training_set`, whose target has a share for each part, with the log-ratio of one part as its target."""
    shares = training_set.target
    log_ratios = np.log(shares[:, part_index] / np.delete(shares, part_index, axis=1).sum(axis=1))
    return replace(training_set, target=log_ratios, bounds=(-_MAX_LOG_RATIO, _MAX_LOG_RATIO))


@dataclass(frozen=True)
class CompositionCopula:
    """Joins one `CellDistributions` for each part, all at the same cells."""

    correlation_root: FloatArray  # (part_count, part_count) the symmetric square root of the errors' correlation
    draw_scores: FloatArray  # (part_count, draw_count, 1) correlated normal scores

    @classmethod
    def fit(cls, samples: TrainingSet) -> Self:
        """Estimate the correlation from the differences in normal scores between neighbouring `samples`."""
        scores = ndtri(stats.rankdata(samples.target, axis=0) / (len(samples) + 1))
        _, neighbour_indices = KDTree(samples.coordinates_m).query(samples.coordinates_m, k=2)
        differences = scores - scores[neighbour_indices[:, 1]]
        part_count = scores.shape[1]
        covariance = differences.T @ differences + 1e-9 * np.eye(part_count)
        scales = np.sqrt(covariance.diagonal())
        eigenvalues, eigenvectors = np.linalg.eigh(covariance / np.outer(scales, scales))
        root = eigenvectors * np.sqrt(eigenvalues.clip(min=0)) @ eigenvectors.T
        levels = stats.qmc.Sobol(part_count, scramble=False).random(_DRAW_COUNT) + 0.5 / _DRAW_COUNT
        return cls(root, (root @ ndtri(levels).T)[..., np.newaxis])

    def simulate(self, distributions: Sequence[CellDistributions], independent_scores: FloatArray) -> FloatArray:
        """Return shares with the shape `(part_count, realisation_count, cell_count)` of `independent_scores`."""
        return _compute_shares(distributions, np.tensordot(self.correlation_root, independent_scores, axes=1))

    def summarise(
        self, distributions: Sequence[CellDistributions], summarise_draws: Callable[[FloatArray], FloatArray]
    ) -> FloatArray:
        """Apply `summarise_draws` to shares `(part_count, draw_count, cell_count)`. Its last axis is the cells."""

        def summarise_chunk(indices: IntArray) -> FloatArray:
            chunk = [
                replace(part, locations=part.locations[indices], scales=part.scales[indices]) for part in distributions
            ]
            return summarise_draws(_compute_shares(chunk, self.draw_scores)).T

        return apply_in_chunks(summarise_chunk, np.arange(len(distributions[0].locations)), self.draw_scores.size).T


def compute_part_statistics(shares: FloatArray) -> FloatArray:
    """Return the mean, the standard deviation and the `INTERVAL_QUANTILES` as `(part_count, 4, cell_count)`."""
    deviations = shares - shares[:, :1]  # They make the standard deviation of equal shares exactly 0.
    quantiles = np.quantile(shares, INTERVAL_QUANTILES, axis=1, method="hazen")
    return np.stack([shares.mean(axis=1), deviations.std(axis=1), *quantiles], axis=1)


def compute_texture_probabilities(shares: FloatArray) -> FloatArray:
    """Return `(class_count, cell_count)` from the `shares` `(3, draw_count, cell_count)` of sand, silt and clay."""
    class_indices = classify_texture(*100 * shares)
    return np.array([np.mean(class_indices == index, axis=0) for index in range(len(TEXTURE_LEGEND.names))])


def _compute_shares(distributions: Sequence[CellDistributions], normal_scores: FloatArray) -> FloatArray:
    shares = expit([part.compute_outputs(scores) for part, scores in zip(distributions, normal_scores, strict=True)])
    return shares / shares.sum(axis=0)
