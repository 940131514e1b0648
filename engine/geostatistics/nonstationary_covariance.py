"""A non-stationary product-sum covariance over location and features.

    C = a f exp(−d / L₁) + (b f exp(−d / L₂) + c) M(‖w ∘ (x − x′)‖)

x is the feature vector of a site, and M is the Matérn correlation of order 3/2. d is the Mahalanobis distance under
the mean of the two sites' anisotropy tensors, and f ≤ 1 is the prefactor that keeps C positive definite when the
tensors differ (Paciorek and Schervish, 2006, doi:10.1002/env.785). The anisotropy tensor of a site with the structure
tensor D is exp(−s D). Bedding and faults each add a group of auxiliary coordinates o to a site, and a term
ρ² ‖o − o′‖² to d².
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import DTypeLike

from ..core.arrays import FloatArray, IntArray
from ..core.storage import StorageKey

# Exponentials are cut off at exp(−30), because arithmetic on subnormal numbers is slow.
_MAX_DECAY_EXPONENT = 30


@dataclass(frozen=True)
class KrigingSites:
    """The attributes of points that the covariance depends on."""

    coordinates: FloatArray  # (site_count, 2) south and east, in sample spacings.
    # (site_count, 2) the south-south and south-east components of a symmetric, traceless tensor. The range is shortest
    # along the eigenvector of its positive eigenvalue.
    structure_tensor: FloatArray
    features: FloatArray  # (site_count, feature_count) float32, with about unit variance.
    auxiliary_coordinates: tuple[FloatArray, ...] = ()  # (site_count, coordinate_count) float32 for each group.

    def __len__(self) -> int:
        return len(self.coordinates)

    def __getitem__(self, index: IntArray | slice) -> "KrigingSites":
        return KrigingSites(
            self.coordinates[index],
            self.structure_tensor[index],
            self.features[index],
            tuple(group[index] for group in self.auxiliary_coordinates),
        )


@dataclass(frozen=True)
class NonstationaryCovariance:
    """The parameters of the covariance of a target with unit variance. Ranges are in sample spacings."""

    spatial_sill: Annotated[float, StorageKey("nearness")]  # a
    product_sill: Annotated[float, StorageKey("both")]  # b
    feature_sill: Annotated[float, StorageKey("likeness")]  # c
    nugget: Annotated[float, StorageKey("nugget")]
    spatial_range: Annotated[float, StorageKey("near_range")]  # L₁
    product_range: Annotated[float, StorageKey("both_range")]  # L₂
    feature_weights: Annotated[FloatArray, StorageKey("weights")]  # w, (feature_count,)
    auxiliary_scales: Annotated[FloatArray, StorageKey("stretches")]  # ρ, for each group of auxiliary coordinates
    # s. Models of format 2 did not estimate it.
    anisotropy_strength: Annotated[float, StorageKey("anisotropy_strength", value_if_absent=6.5)]

    @property
    def sill(self) -> float:
        return self.spatial_sill + self.product_sill + self.feature_sill + self.nugget

    def compute_cross_covariance(
        self, first: KrigingSites, second: KrigingSites, dtype: DTypeLike = np.float32
    ) -> FloatArray:
        """Return the float32 covariances `(len(first), len(second))`, without the nugget.

        `dtype` is the precision in which distances are computed. float32 suffices if the `first` sites are close.
        """
        distances, prefactor = compute_anisotropic_distances(first, second, self.anisotropy_strength, dtype)
        distances = self.combine_distances(distances, compute_auxiliary_squared_distances(first, second, dtype))
        spatial_term, covariances = self.compute_spatial_terms(distances, prefactor)
        feature_distances = self.compute_feature_distance(first, second, dtype)

        # Kriging spends most of its time here, so every step reuses an existing array. M = exp(−r) (1 + r).
        covariances += np.float32(self.feature_sill)
        buffer = np.negative(feature_distances, out=prefactor)
        covariances *= np.exp(buffer, out=buffer)
        feature_distances += 1
        covariances *= feature_distances
        covariances += spatial_term
        return covariances

    def compute_covariance_matrix(self, sites: KrigingSites) -> FloatArray:
        """Return the float64 covariance matrix of `sites`, with the nugget."""
        matrix = self.compute_cross_covariance(sites, sites, np.float64).astype(float)
        np.fill_diagonal(matrix, matrix.diagonal() + self.nugget)
        return matrix

    def combine_distances(self, map_distances: FloatArray, auxiliary_squared_distances: list[FloatArray]) -> FloatArray:
        """Return d: `map_distances` and the scaled distances in each auxiliary group, added in quadrature."""
        if not auxiliary_squared_distances:
            return map_distances
        total = np.square(map_distances)
        for scale, squared_distances in zip(self.auxiliary_scales, auxiliary_squared_distances, strict=True):
            total += np.float32(scale**2) * squared_distances
        return np.sqrt(total, out=total)

    def compute_spatial_terms(self, distances: FloatArray, prefactor: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return a f exp(−d / L₁) and b f exp(−d / L₂), for the `distances` d and the `prefactor` f."""
        return (
            _evaluate_exponential(distances, prefactor, self.spatial_sill, self.spatial_range),
            _evaluate_exponential(distances, prefactor, self.product_sill, self.product_range),
        )

    def compute_feature_distance(
        self, first: KrigingSites, second: KrigingSites, dtype: DTypeLike = np.float64
    ) -> FloatArray:
        """Return r = √3 ‖w ∘ (x − x′)‖ as float32 `(len(first), len(second))`.

        If `dtype` is float32, rounding under large weights can make a covariance matrix indefinite.
        """
        weights = (3**0.5 * self.feature_weights).astype(dtype)
        squared_distances = _compute_squared_distances(first.features * weights, second.features * weights)
        np.clip(squared_distances, 0, _MAX_DECAY_EXPONENT**2, out=squared_distances)
        return np.sqrt(squared_distances, out=squared_distances)


def compute_anisotropic_distances(
    first: KrigingSites, second: KrigingSites, anisotropy_strength: float, dtype: DTypeLike = np.float32
) -> tuple[FloatArray, FloatArray]:
    """Return the Mahalanobis distances on the map and the prefactor f, each float32 `(len(first), len(second))`.

    For the mean tensor Σ and the lag h, d² = hᵀ adj(Σ) h / det(Σ) and f = 1 / √det(Σ). The numerator and the
    determinant are both sums of products of one site's terms with the other's, so each is one matrix product.
    """
    first_tensors = compute_anisotropy_tensors(first.structure_tensor, anisotropy_strength)
    second_tensors = compute_anisotropy_tensors(second.structure_tensor, anisotropy_strength)
    origin = first.coordinates.mean(axis=0)  # Small coordinates limit the cancellation in float32.
    first_coefficients, first_monomials = _expand_quadratic_form(first.coordinates - origin, first_tensors)
    second_coefficients, second_monomials = _expand_quadratic_form(second.coordinates - origin, second_tensors)
    first_terms = np.hstack([first_coefficients, first_monomials], dtype=dtype)
    second_terms = np.hstack([second_monomials, second_coefficients], dtype=dtype)
    quadratic_forms = first_terms @ second_terms.T

    determinants = _compute_mean_tensor_determinants(first_tensors, second_tensors)
    np.sqrt(determinants, out=determinants)
    prefactor = np.reciprocal(determinants, out=determinants)

    # Rounding can make a quadratic form slightly negative.
    distances = np.abs(quadratic_forms, out=quadratic_forms).astype(np.float32, copy=False)
    np.sqrt(distances, out=distances)
    distances *= prefactor
    return distances, prefactor


def compute_auxiliary_squared_distances(
    first: KrigingSites, second: KrigingSites, dtype: DTypeLike = np.float64
) -> list[FloatArray]:
    """Return the float32 squared distances `(len(first), len(second))` in each group of auxiliary coordinates."""
    squared_distances = []
    for first_group, second_group in zip(first.auxiliary_coordinates, second.auxiliary_coordinates, strict=True):
        origin = first_group[0].astype(dtype)
        squared_distances.append(np.abs(_compute_squared_distances(first_group - origin, second_group - origin)))
    return squared_distances


def compute_anisotropy_tensors(structure_tensor: FloatArray, strength: float) -> FloatArray:
    """Return the matrix exponentials exp(−`strength` D) of the matrices D in `structure_tensor` `(site_count, 2)`.

    The result `(site_count, 3)` holds the south-south, east-east and south-east components. Each determinant is 1.
    """
    diagonal, off_diagonal = structure_tensor.T
    eigenvalue = np.hypot(diagonal, off_diagonal) + 1e-12
    cosh_term = np.cosh(strength * eigenvalue)
    sinh_term = np.sinh(strength * eigenvalue) / eigenvalue
    return np.column_stack(
        [cosh_term - sinh_term * diagonal, cosh_term + sinh_term * diagonal, -sinh_term * off_diagonal]
    )


def _expand_quadratic_form(coordinates: FloatArray, tensors: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return polynomial coefficients and monomials, each `(site_count, 6)`, in the `coordinates` (s, e).

    The monomials are 1, s, e, s², e² and se. The dot product of one site's coefficients with another's monomials is
    half of their squared distance under the first site's anisotropy in `tensors` `(site_count, 3)`.
    """
    south, east = coordinates.T
    tensor_ss, tensor_ee, tensor_se = tensors.T
    # The inverse of the tensor, which is its adjugate, applied to the site's coordinates.
    transformed_south = tensor_ee * south - tensor_se * east
    transformed_east = tensor_ss * east - tensor_se * south
    constant = (south * transformed_south + east * transformed_east) / 2
    coefficients = [constant, -transformed_south, -transformed_east, tensor_ee / 2, tensor_ss / 2, -tensor_se]
    monomials = [np.ones(len(coordinates)), south, east, south**2, east**2, south * east]
    return np.column_stack(coefficients), np.column_stack(monomials)


def _compute_mean_tensor_determinants(first_tensors: FloatArray, second_tensors: FloatArray) -> FloatArray:
    """Return det((A + B) / 2) = 1/2 + (A₁₁ B₂₂ + A₂₂ B₁₁) / 4 − A₁₂ B₁₂ / 2, for all pairs of unimodular tensors."""
    first_terms = np.column_stack([np.ones(len(first_tensors)), first_tensors * (0.25, 0.25, -0.5)])
    second_terms = np.column_stack([np.full(len(second_tensors), 0.5), second_tensors[:, [1, 0, 2]]])
    return first_terms.astype(np.float32) @ second_terms.astype(np.float32).T


def _compute_squared_distances(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return ‖x‖² − 2 x·y + ‖y‖² as float32, for all rows x of `first` and y of `second`, by one matrix product."""
    first_terms = np.column_stack([first, np.square(first).sum(axis=1), np.ones(len(first), np.float32)])
    second_terms = np.column_stack([-2 * second, np.ones(len(second), np.float32), np.square(second).sum(axis=1)])
    return (first_terms @ second_terms.T).astype(np.float32, copy=False)


def _evaluate_exponential(distances: FloatArray, prefactor: FloatArray, sill: float, range_: float) -> FloatArray:
    """Return `sill * prefactor * exp(-distances / range_)`, with only one allocation."""
    term = distances * np.float32(-1 / range_)
    term += np.float32(np.log(sill))
    np.clip(term, -_MAX_DECAY_EXPONENT, np.inf, out=term)  # A third of the time of `np.maximum` with a scalar.
    np.exp(term, out=term)
    term *= prefactor
    return term
