"""The covariance between values and directional derivatives of a potential field in three dimensions.

The field is the sum of the elevation, a linear drift, folds (Matérn 5/2), a rough residual (Matérn 3/2) and the throws
of faults. A derivative observes only the first three. Coordinates and values are in metres.

A tabular field has a vertical gradient of exactly 1, and a further residual for each contact, by which thicknesses vary
and layers pinch out. Its drilled contacts are thus cokriged surfaces.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from ..core.arrays import BoolArray, FloatArray
from ..core.storage import StorageKey


class PotentialSites(NamedTuple):
    """The sites of `value_count` values, followed by those of `derivative_count` derivatives."""

    points: FloatArray  # (value_count + derivative_count, 3) relative to the origin of the drift.
    directions: FloatArray  # (derivative_count, 3) unit vectors.
    fault_basis: csr_array  # (value_count, fault_count)
    is_from_prior_map: BoolArray  # (value_count,)
    # (value_count,) the index of the value's contact, fractional within a layer. If None, that residual is omitted.
    contact_indices: FloatArray | None

    @property
    def value_count(self) -> int:
        return len(self.is_from_prior_map)

    @property
    def drift_basis(self) -> FloatArray:
        """The linear drift functions `(site_count, 3)`. The last is also the prior mean of the field."""
        return np.vstack([self.points[: self.value_count], self.directions])


@dataclass(frozen=True, kw_only=True)
class PotentialCovariance:
    range_m: Annotated[float, StorageKey("range")]  # Of the folds.
    residual_range_ratio: Annotated[float, StorageKey("residual_range_ratio")]  # To `range_m`.
    # (2, 2) the horizontal unit vectors along and across the fold axes, as columns.
    fold_axes: Annotated[FloatArray, StorageKey("fold_axes")]
    elongation: Annotated[float, StorageKey("elongation")]  # The range along the fold axes over that across them.
    vertical_scale: Annotated[float, StorageKey("vertical_scale")]  # The factor on vertical distances; 0 if tabular.
    # The number of contacts over which the correlation between their residuals falls to 1/e.
    contact_correlation_length: Annotated[float, StorageKey("contact_correlation_length")]
    # The standard deviations of gradients, which are dimensionless.
    fold_std: Annotated[float, StorageKey("fold_std")]
    horizontal_drift_std: Annotated[float, StorageKey("horizontal_drift_std")]
    vertical_drift_std: Annotated[float, StorageKey("vertical_drift_std")]
    derivative_noise_std: Annotated[float, StorageKey("derivative_noise_std")]
    # The further noise of a derivative along a pole, which is assumed and not measured, since thicknesses vary.
    gradient_length_std: Annotated[float, StorageKey("gradient_length_std", value_if_absent=0.0)]
    # The standard deviations of values.
    constant_std_m: Annotated[float, StorageKey("constant_std")]
    residual_std_m: Annotated[float, StorageKey("residual_std")]
    contact_residual_std_m: Annotated[float, StorageKey("contact_residual_std")]  # 0 unless tabular.
    throw_std_m: Annotated[float, StorageKey("throw_std")]
    throw_variation_std_m: Annotated[float, StorageKey("throw_variation_std")]  # Along one fault.
    prior_map_std_m: Annotated[float, StorageKey("old_map_std")]  # Of the spatially correlated error of a prior map.
    value_noise_std_m: Annotated[float, StorageKey("value_noise_std")]
    outlier_odds: Annotated[float, StorageKey("outlier_odds")]  # That a value is not in its layer at all.

    @property
    def is_tabular(self) -> bool:
        return self.vertical_scale == 0

    def correlate_contacts(self, first_indices: FloatArray, second_indices: FloatArray) -> FloatArray:
        """Return the correlation matrix between the residuals of contacts at one position."""
        return np.exp(np.abs(np.subtract.outer(first_indices, second_indices)) / -self.contact_correlation_length)

    def compute_terms(
        self, first: PotentialSites, second: PotentialSites, linear_terms: dict[str, FloatArray] | None = None
    ) -> dict[str, FloatArray]:
        """Return the terms of the covariance between `first` and `second`, by the name of their standard deviation.

        Each term is for a standard deviation of 1. One that does not apply to derivatives covers only the values.
        `linear_terms` is the result of `compute_linear_terms`, if the caller has it.
        """
        values = (slice(first.value_count), slice(second.value_count))
        transform = np.diag([0.0, 0.0, self.vertical_scale])
        transform[:2, :2] = self.fold_axes * self.elongation ** np.array([-0.5, 0.5])
        transform *= 5**0.5 / self.range_m
        distances = cdist(first.points @ transform, second.points @ transform)
        residual_distances = distances[values] * (0.6**0.5 / self.residual_range_ratio)
        residual_correlation = (1 + residual_distances) * np.exp(-residual_distances)
        folds = _compute_matern_covariance(first, second, distances, transform @ transform.T)
        terms = {"fold_std": folds * self._fold_variance_m2, "residual_std_m": residual_correlation}
        terms |= linear_terms or compute_linear_terms(first, second)
        if "throw_std_m" in terms:
            terms["throw_variation_std_m"] = terms["throw_std_m"] * folds[values]
        if first.is_from_prior_map.any():
            terms["prior_map_std_m"] = residual_correlation * np.outer(
                first.is_from_prior_map, second.is_from_prior_map
            )
        if self.is_tabular and first.contact_indices is not None and second.contact_indices is not None:
            contact_correlation = self.correlate_contacts(first.contact_indices, second.contact_indices)
            terms["contact_residual_std_m"] = residual_correlation * contact_correlation
        return terms

    def sum_terms(self, terms: dict[str, FloatArray]) -> FloatArray:
        """Return the covariance matrix, without noise, from the result of `compute_terms`."""
        matrix = np.zeros(terms["fold_std"].shape)
        for name, term in terms.items():
            matrix[: term.shape[0], : term.shape[1]] += getattr(self, name) ** 2 * term
        return matrix

    def compute_variances(self, sites: PotentialSites) -> FloatArray:
        """Return the prior variances `(value_count,)` of the field at `sites`, including the noise of a value."""
        drift_stds = np.array([self.horizontal_drift_std, self.horizontal_drift_std, self.vertical_drift_std])
        throw_variance = self.throw_std_m**2 + self.throw_variation_std_m**2
        stationary_variance = (
            self.fold_std**2 * self._fold_variance_m2
            + self.constant_std_m**2
            + self.residual_std_m**2
            + self.contact_residual_std_m**2
            + self.value_noise_std_m**2
        )
        fault_variances = throw_variance * sites.fault_basis.power(2).sum(axis=1)
        return stationary_variance + np.square(sites.points) @ drift_stds**2 + fault_variances

    @property
    def _fold_variance_m2(self) -> float:
        """The variance of folds whose horizontal derivative has a variance of 1."""
        return 0.6 * self.range_m**2


def compute_linear_terms(first: PotentialSites, second: PotentialSites) -> dict[str, FloatArray]:
    """Return the terms of `PotentialCovariance.compute_terms` that depend on no parameter: the drift and the throws."""
    first_drift = first.drift_basis
    second_drift = second.drift_basis
    terms: dict[str, FloatArray] = {
        "horizontal_drift_std": first_drift[:, :2] @ second_drift[:, :2].T,
        "vertical_drift_std": np.outer(first_drift[:, 2], second_drift[:, 2]),
        "constant_std_m": np.broadcast_to(1.0, (first.value_count, second.value_count)),
    }
    fault_count = first.fault_basis.shape[1]
    first_counts, second_counts = (
        np.bincount(sites.fault_basis.indices, minlength=fault_count) for sites in (first, second)
    )
    shared_faults = np.flatnonzero(first_counts * second_counts)
    if len(shared_faults):
        first_basis, second_basis = (sites.fault_basis[:, shared_faults].toarray() for sites in (first, second))
        terms["throw_std_m"] = first_basis @ second_basis.T
    return terms


def _compute_matern_covariance(
    first: PotentialSites, second: PotentialSites, distances: FloatArray, metric: FloatArray
) -> FloatArray:
    """Return the covariance of a Matérn 5/2 field of unit variance, with `distances` under the `(3, 3)` `metric`."""
    first_count = first.value_count
    second_count = second.value_count
    decay = np.exp(-distances)
    slopes = (1 + distances) * decay / 3  # The derivative of the correlation, divided by minus the distance.
    covariance = np.empty_like(distances)
    values = (slice(first_count), slice(second_count))
    covariance[values] = 3 * slopes[values] + distances[values] ** 2 * decay[values] / 3

    second_projections = _project_separations(first, second, metric)
    first_projections = _project_separations(second, first, metric).T
    covariance[:, second_count:] = slopes[:, second_count:] * second_projections
    covariance[first_count:, :second_count] = (slopes[first_count:] * first_projections)[:, :second_count]
    derivatives = (slice(first_count, None), slice(second_count, None))
    alignments = first.directions @ metric @ second.directions.T
    projection_products = first_projections[:, second_count:] * second_projections[first_count:]
    covariance[derivatives] = slopes[derivatives] * alignments + decay[derivatives] * projection_products / 3
    return covariance


def _project_separations(sites: PotentialSites, derivative_sites: PotentialSites, metric: FloatArray) -> FloatArray:
    """Return `(site_count, derivative_count)`: the product of each separation with the direction of the derivative."""
    directions = derivative_sites.directions @ metric
    origins = derivative_sites.points[derivative_sites.value_count :]
    return sites.points @ directions.T - np.einsum("ij,ij->i", origins, directions)
