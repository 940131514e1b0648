"""Maximum a posteriori estimation of the covariance, from the Gaussian marginal likelihood of the samples.

The search is deterministic. It runs over the logarithms of the parameters, in the order of the fields of
`NonstationaryCovariance`: six scalars, the feature weights and the auxiliary scales. The strength of the anisotropy
changes every distance, so it is selected beforehand from a few values.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy

from ..core.arrays import FloatArray
from ..core.spatial_grouping import partition_points
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from .kriging import invert_positive_definite, select_groups_evenly
from .nonstationary_covariance import (
    KrigingSites,
    NonstationaryCovariance,
    compute_anisotropic_distances,
    compute_auxiliary_squared_distances,
)

_MAX_BLOCK_SIZE = 650  # Samples in one dense block of the composite likelihood.
_MAX_SAMPLE_COUNT = 1300  # Samples in all blocks together.
_MAX_EVALUATION_COUNT = 15  # Twice as many do not improve the predictions.
_SCALAR_PARAMETER_COUNT = 6
_MIN_NUGGET = 2e-3  # Keeps the covariance matrix positive definite under float32 rounding.
_LOG_BOUND_OFFSETS = (-5, 4)  # The search interval of each log-parameter, relative to its prior mean.
_OBJECTIVE_SCALE = 100  # Divides the objective, to limit the first step of L-BFGS-B.
_MIN_GRADIENT_DISTANCE = 1e-2  # Avoids the singularity of the derivative of d at d = 0.


@dataclass(frozen=True, kw_only=True)
class CovariancePrior:
    """Independent log-normal priors on the parameters of `NonstationaryCovariance`, given by their medians."""

    spatial_sill: float
    product_sill: float
    feature_sill: float
    nugget: float
    spatial_range: float
    product_range: float
    feature_weight_norm: float  # The Euclidean norm of the median feature weights, which are all equal.
    auxiliary_scale: float
    anisotropy_strengths: tuple[float, ...]  # The strength alone has a discrete prior: each of these is equally likely.
    log_std: float  # The standard deviation of the logarithm of every parameter except the feature weights.
    feature_weight_log_std: float
    max_effective_output_count: int  # The likelihood counts at most this many outputs as independent replicates.

    def compute_log_moments(self, feature_count: int, auxiliary_count: int) -> tuple[FloatArray, FloatArray]:
        """Return the mean and the standard deviation of each log-parameter."""
        sills = [self.spatial_sill, self.product_sill, self.feature_sill, self.nugget]
        ranges = [self.spatial_range, self.product_range]
        feature_weights = np.full(feature_count, self.feature_weight_norm / feature_count**0.5)
        auxiliary_scales = np.full(auxiliary_count, self.auxiliary_scale)
        means = np.log(np.concatenate([sills, ranges, feature_weights, auxiliary_scales]))
        stds = np.repeat(
            [self.log_std, self.feature_weight_log_std, self.log_std],
            [_SCALAR_PARAMETER_COUNT, feature_count, auxiliary_count],
        )
        return means, stds


def fit_covariance(
    sites: KrigingSites,
    residuals: FloatArray,
    prior: CovariancePrior,
    thread_count: int | None,
    feedback: Feedback,
    noise_variances: FloatArray | None = None,
) -> NonstationaryCovariance:
    """Estimate the covariance of the zero-mean `residuals` `(sample_count, output_count)` at `sites`.

    A large sample set is represented by a few compact blocks, which are treated as independent. If the residuals
    have known `noise_variances` `(sample_count,)` besides the nugget, they must be scaled to a field of unit variance.
    """
    if noise_variances is None:
        residuals = residuals / (np.sqrt(np.mean(residuals**2)) or 1)
        noise_variances = np.zeros(len(sites))
    build_blocks = partial(_build_blocks, sites, residuals, noise_variances)
    feature_count = sites.features.shape[1]
    prior_means, prior_stds = prior.compute_log_moments(feature_count, len(sites.auxiliary_coordinates))
    output_count = min(residuals.shape[1], prior.max_effective_output_count)
    candidates = [_build_covariance(prior_means, feature_count, strength) for strength in prior.anisotropy_strengths]
    anisotropy_strength = _select_most_likely(candidates, build_blocks, feedback).anisotropy_strength
    blocks = build_blocks(anisotropy_strength)

    def compute_negative_log_posterior(log_parameters: FloatArray) -> tuple[float, FloatArray]:
        covariance = _build_covariance(log_parameters, feature_count, anisotropy_strength)
        block_results = map_parallel(
            lambda block: block.compute_negative_log_likelihood(covariance),
            blocks,
            thread_count,
            feedback.create_silent(),
        )
        block_values, block_gradients = zip(*block_results, strict=True)
        z_scores = (log_parameters - prior_means) / prior_stds
        value = output_count * sum(block_values) + z_scores @ z_scores / 2
        gradient = output_count * sum(block_gradients) + z_scores / prior_stds
        return float(value) / _OBJECTIVE_SCALE, gradient / _OBJECTIVE_SCALE

    result = scipy.optimize.minimize(
        compute_negative_log_posterior,
        prior_means,
        jac=True,
        method="L-BFGS-B",
        bounds=prior_means[:, np.newaxis] + _LOG_BOUND_OFFSETS,
        options={"maxfun": _MAX_EVALUATION_COUNT, "maxiter": _MAX_EVALUATION_COUNT},
    )
    return _build_covariance(result.x, feature_count, anisotropy_strength)


def _select_most_likely(
    candidates: list[NonstationaryCovariance],
    build_blocks: Callable[[float], list["_LikelihoodBlock"]],
    feedback: Feedback,
) -> NonstationaryCovariance:
    """Return the covariance among `candidates` under which the blocks of samples have the highest likelihood."""

    def compute_negative_log_likelihood(covariance: NonstationaryCovariance) -> float:
        feedback.check_cancelled()
        blocks = build_blocks(covariance.anisotropy_strength)
        return sum(block.compute_negative_log_likelihood(covariance)[0] for block in blocks)

    return min(candidates, key=compute_negative_log_likelihood)


def _build_blocks(
    sites: KrigingSites, residuals: FloatArray, noise_variances: FloatArray, anisotropy_strength: float
) -> list["_LikelihoodBlock"]:
    # If some samples must be omitted, smaller blocks cover more of the area.
    max_block_size = _MAX_BLOCK_SIZE if len(sites) <= _MAX_SAMPLE_COUNT else _MAX_BLOCK_SIZE // 2
    groups = partition_points(sites.coordinates, max_block_size)
    selected_groups = select_groups_evenly(groups, _MAX_SAMPLE_COUNT // len(groups[0]))
    return [
        _LikelihoodBlock(sites[group], residuals[group], noise_variances[group], anisotropy_strength)
        for group in selected_groups
    ]


def _build_covariance(
    log_parameters: FloatArray, feature_count: int, anisotropy_strength: float
) -> NonstationaryCovariance:
    boundaries = [_SCALAR_PARAMETER_COUNT, _SCALAR_PARAMETER_COUNT + feature_count]
    scalars, feature_weights, auxiliary_scales = np.split(np.exp(log_parameters), boundaries)
    spatial_sill, product_sill, feature_sill, excess_nugget, spatial_range, product_range = scalars.tolist()
    return NonstationaryCovariance(
        spatial_sill=spatial_sill,
        product_sill=product_sill,
        feature_sill=feature_sill,
        nugget=excess_nugget + _MIN_NUGGET,
        spatial_range=spatial_range,
        product_range=product_range,
        feature_weights=feature_weights,
        auxiliary_scales=auxiliary_scales,
        anisotropy_strength=anisotropy_strength,
    )


class _LikelihoodBlock:
    """A block of samples, with the distances that depend on no covariance parameter but `anisotropy_strength`."""

    def __init__(
        self, sites: KrigingSites, residuals: FloatArray, noise_variances: FloatArray, anisotropy_strength: float
    ) -> None:
        self._sites = sites
        self._residuals = residuals
        self._noise_variances = noise_variances
        self._map_distances, self._prefactor = compute_anisotropic_distances(
            sites, sites, anisotropy_strength, np.float64
        )
        self._auxiliary_squared_distances = compute_auxiliary_squared_distances(sites, sites)

    def compute_negative_log_likelihood(self, covariance: NonstationaryCovariance) -> tuple[float, FloatArray]:
        """Return the mean negative log-likelihood of one output, less a constant, and its gradient by log-parameter.

        For the covariance matrix K and the dual weights α = K⁻¹ y, the derivative with respect to a parameter θ is the
        sum of the elements of S ∘ ∂K/∂θ, where the sensitivity S is (K⁻¹ − α αᵀ) / 2.
        """
        distances = covariance.combine_distances(self._map_distances, self._auxiliary_squared_distances)
        spatial_term, product_term = covariance.compute_spatial_terms(distances, self._prefactor)
        feature_distances = covariance.compute_feature_distance(self._sites, self._sites)
        feature_decay = np.exp(-feature_distances)
        matern = (1 + feature_distances) * feature_decay
        matern_amplitude = product_term + np.float32(covariance.feature_sill)
        precision, log_determinant = invert_positive_definite(
            spatial_term + matern_amplitude * matern + np.diag(covariance.nugget + self._noise_variances)
        )
        dual_weights = precision @ self._residuals
        output_count = self._residuals.shape[1]
        value = (np.vdot(dual_weights, self._residuals) / output_count + log_determinant) / 2

        sensitivity = ((precision - dual_weights @ dual_weights.T / output_count) / 2).astype(np.float32)
        # The three terms of K, each multiplied by the sensitivity in place.
        weighted_spatial = np.multiply(spatial_term, sensitivity, out=spatial_term)
        weighted_matern = np.multiply(matern, sensitivity, out=matern)
        weighted_product = np.multiply(product_term, weighted_matern, out=product_term)
        scalar_gradient = [
            weighted_spatial.sum(),
            weighted_product.sum(),
            covariance.feature_sill * weighted_matern.sum(),
            (covariance.nugget - _MIN_NUGGET) * sensitivity.trace(),
            np.vdot(weighted_spatial, distances) / covariance.spatial_range,
            np.vdot(weighted_product, distances) / covariance.product_range,
        ]
        # ∂M / ∂log wₖ = −3 exp(−r) wₖ² (xₖ − x′ₖ)²
        pair_weights = -3 * sensitivity * matern_amplitude * feature_decay
        weighted_features = self._sites.features * covariance.feature_weights.astype(np.float32)
        feature_gradient = _sum_weighted_squared_differences(weighted_features, pair_weights)
        auxiliary_gradient = self._compute_auxiliary_gradient(covariance, distances, weighted_spatial, weighted_product)
        return value, np.array([*scalar_gradient, *feature_gradient, *auxiliary_gradient], dtype=float)

    def _compute_auxiliary_gradient(
        self,
        covariance: NonstationaryCovariance,
        distances: FloatArray,
        weighted_spatial: FloatArray,
        weighted_product: FloatArray,
    ) -> list[float]:
        """Return the derivative with respect to each log ρ, using ∂d / ∂log ρ = ρ² ‖o − o′‖² / d."""
        if not self._auxiliary_squared_distances:
            return []
        pair_weights = weighted_spatial / covariance.spatial_range + weighted_product / covariance.product_range
        pair_weights /= np.maximum(distances, _MIN_GRADIENT_DISTANCE)
        groups = zip(covariance.auxiliary_scales, self._auxiliary_squared_distances, strict=True)
        return [-(scale**2) * np.vdot(pair_weights, squared_distances) for scale, squared_distances in groups]


def _sum_weighted_squared_differences(features: FloatArray, pair_weights: FloatArray) -> FloatArray:
    """Return Σᵢⱼ Wᵢⱼ (xᵢ − xⱼ)² for each column x of `features`, where W is the symmetric `pair_weights`."""
    square_terms = pair_weights.sum(axis=1) @ features**2
    cross_terms = (features * (pair_weights @ features)).sum(axis=0)
    return 2 * (square_terms - cross_terms)
