"""Gibbs sampling of a truncated multivariate normal distribution."""

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from ..core.arrays import FloatArray
from ..runtime.feedback import Feedback

GIBBS_SWEEP_COUNT = 30


def sample_truncated_normal(
    precision: FloatArray,
    lower_bounds: FloatArray,
    initial_states: FloatArray,
    seed: tuple[int, ...],
    feedback: Feedback,
) -> FloatArray:
    """Sample x from N(0, `precision`⁻¹), conditional on x ≥ `lower_bounds` `(variable_count,)`.

    `initial_states` `(variable_count, chain_count)` must be feasible. The result is the final state of each chain.
    """
    rng = np.random.default_rng(seed)
    states = initial_states.copy()
    chain_count = states.shape[1]
    conditional_stds = precision.diagonal() ** -0.5
    for _ in range(GIBBS_SWEEP_COUNT):
        feedback.check_cancelled()
        for index, (std, lower_bound) in enumerate(zip(conditional_stds, lower_bounds, strict=True)):
            conditional_means = states[index] - std**2 * (precision[index] @ states)
            # Inverse transform sampling of the upper tail, in logarithms so that it is accurate far from the mean.
            log_tail_mass = log_ndtr((conditional_means - lower_bound) / std)
            log_survival = log_tail_mass - rng.exponential(size=chain_count)
            states[index] = np.maximum(conditional_means - std * ndtri_exp(log_survival), lower_bound)
    return states
