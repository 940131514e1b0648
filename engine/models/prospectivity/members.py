"""The linear and the spatial member of the ensemble.

A member is fitted once for each fold, and predicts the logarithm of the density of occurrences up to a constant. No
prediction uses a matrix product, whose rounding depends on a cell's position in its tile and would break ties.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy import ndimage

from ...core.arrays import FloatArray
from ...core.samples import PredictorGrid
from .features import EncodedSites

_COEFFICIENT_PRIOR_VARIANCE = 0.1
_BANDWIDTH_FRACTIONS = (0.05, 0.1, 0.2)  # Of the square root of the area. Their mixture has a heavy tail.
_NODES_PER_BANDWIDTH = 4  # Of the smallest bandwidth.
_MAX_LATTICE_SIZE = 512
_UNIFORM_DENSITY = 0.1  # Relative to the mean density. It bounds the penalty of ground far from every occurrence.


class PresenceBackground(NamedTuple):
    """The training data of all folds."""

    occurrences: EncodedSites
    fold_weights: FloatArray  # (fold_count, occurrence_count), 0 where the fold holds the occurrence out.
    background: EncodedSites  # A sample of the area, and any barren sites.
    background_weights: FloatArray  # (background_count,), with a sum of 1.


class DensityMember(Protocol):
    def predict_log_density(self, sites: EncodedSites) -> FloatArray:
        """Return (fold_count, site_count)."""


@dataclass(frozen=True)
class LinearMember:
    """Ridge logistic regression against a background that has the same total weight as the occurrences."""

    coefficients: FloatArray  # (fold_count, term_count)

    @classmethod
    def fit(cls, data: PresenceBackground) -> Self:
        from sklearn.linear_model import LogisticRegression

        design_matrix = np.hstack([data.occurrences.linear_terms, data.background.linear_terms]).T
        is_occurrence = np.arange(len(design_matrix)) < len(data.occurrences.cells)
        coefficients = []
        for weights in data.fold_weights:
            sample_weights = np.concatenate([weights, weights.sum() * data.background_weights])
            # Equivalent to setting the penalty, whose parameter is `C` or `alpha` depending on scikit-learn's version.
            sample_weights *= _COEFFICIENT_PRIOR_VARIANCE
            regression = LogisticRegression(max_iter=1000)
            coefficients.append(regression.fit(design_matrix, is_occurrence, sample_weights).coef_[0])
        return cls(np.array(coefficients))

    def predict_log_density(self, sites: EncodedSites) -> FloatArray:
        log_density = np.zeros((len(self.coefficients), len(sites.cells)))
        for coefficients, term in zip(self.coefficients.T, sites.linear_terms, strict=True):
            log_density += np.outer(coefficients, term)
        return log_density


@dataclass(frozen=True)
class ProximityMember:
    """A kernel density estimate of the occurrences' positions, on a coarse lattice."""

    log_densities: FloatArray  # (fold_count, node_row_count, node_column_count)
    nodes_per_cell: FloatArray  # (2,), along the rows and the columns.

    @classmethod
    def fit(cls, data: PresenceBackground, grid: PredictorGrid, area_m2: float) -> Self:
        bandwidths_m = np.sqrt(area_m2) * np.array(_BANDWIDTH_FRACTIONS)
        max_side_m = np.multiply(grid.shape, grid.cell_size_m).max()
        spacing_m = max(bandwidths_m.min() / _NODES_PER_BANDWIDTH, max_side_m / _MAX_LATTICE_SIZE)
        nodes_per_cell = np.array(grid.cell_size_m) / spacing_m
        lattice_shape = np.ceil(nodes_per_cell * grid.shape).astype(int) + 1
        rows, columns = np.round(nodes_per_cell * data.occurrences.cells).astype(int).T

        log_densities = []
        for weights in data.fold_weights:
            mass = np.zeros(lattice_shape)
            np.add.at(mass, (rows, columns), weights / weights.sum())
            smoothed = [ndimage.gaussian_filter(mass, sigma, mode="constant") for sigma in bandwidths_m / spacing_m]
            log_densities.append(np.log(np.mean(smoothed, axis=0) * area_m2 / spacing_m**2 + _UNIFORM_DENSITY))
        return cls(np.array(log_densities), nodes_per_cell)

    def predict_log_density(self, sites: EncodedSites) -> FloatArray:
        nodes = (self.nodes_per_cell * sites.cells).T
        return np.array([ndimage.map_coordinates(lattice, nodes, order=1) for lattice in self.log_densities])
