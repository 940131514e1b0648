"""Estimation of which of its alternatives a sample has, from the samples around it."""

import numpy as np

from ...core.samples import TrainingSet
from ...geostatistics.kriging import PartitionedKriging
from ...geostatistics.likelihood import fit_covariance
from ...geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ...runtime.feedback import Feedback
from ..hyperparameters import MethodConstants

_ITERATION_COUNT = 3


def fit_observed_covariance(
    samples: TrainingSet, sites: KrigingSites, constants: MethodConstants, thread_count: int | None, feedback: Feedback
) -> NonstationaryCovariance:
    """Fit the covariance without the samples with alternatives, whose estimated memberships would be too smooth."""
    indices = samples.select_observed_indices(np.arange(len(samples)))
    target = samples.encoded_target[indices]
    residuals = target - target.mean(axis=0)
    return fit_covariance(sites[indices], residuals, constants.covariance_prior, thread_count, feedback)


def estimate_alternatives(
    samples: TrainingSet, sites: KrigingSites, covariance: NonstationaryCovariance, feedback: Feedback
) -> TrainingSet:
    """Return `samples` with each one's alternatives weighted by leave-one-out kriging, iterated as in EM."""
    indices = np.flatnonzero(samples.is_alternative)
    for _ in range(_ITERATION_COUNT):
        feedback.check_cancelled()
        kriging = PartitionedKriging(covariance, sites, samples.encoded_target)
        (estimates,) = kriging.predict_leave_one_out(indices, sites)
        samples = samples.resolve_alternatives(estimates.values)
    return samples
