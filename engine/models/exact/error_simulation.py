"""Spatially correlated errors of a map of values, for probability-field simulation (Srivastava, 1992).

A realisation takes at each cell the quantile that a Gaussian field selects, so its frequencies are those of the cell's
distribution. The field's correlation is fitted to that of the kriging errors, so that their means over blocks of every
size vary as much.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ...core.arrays import FloatArray, IntArray, subsample_evenly
from ...core.samples import PredictorGrid
from ...core.spatial_grouping import argsort_spatially
from ...geostatistics.interval_constraints import invert_cholesky_factor
from ...geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ...geostatistics.random_fields import FieldSampler, NestedStructure, RandomField
from .ensemble import RegressionEnsemble
from .simulation import ErrorGeometry, partition_into_batches

_MAP_CELL_COUNT = 2000
_SCORE_KNOTS = np.linspace(-4, 4, 33)
_PROBE_COUNT = 16  # Locations at which the errors' covariance is computed.
_CELLS_PER_BLOCK = 20
_NEIGHBOURHOOD_SIZE = 300  # The samples nearest to a probe, on which its errors are conditioned.
_MIN_RANGE = 1 / 8  # In sample spacings.
_MIN_RESOLVED_CORRELATION = 0.01  # A block's mean correlation is fitted in relative terms down to this.
_MIN_VARIANCE_FRACTION = 1e-4


class _Probe(NamedTuple):
    """Random cells in concentric square blocks, and the samples around them."""

    cells: IntArray
    block_indices: IntArray  # (cell_count,) Each block is twice as wide as the one before.
    sites: KrigingSites
    sample_sites: KrigingSites


@dataclass(frozen=True)
class ErrorSimulator:
    """Draws the normal scores of the errors. Without `probes`, their correlation is a default one."""

    geometry: ErrorGeometry
    seed: int
    effective_sample_count: float
    probes: tuple[_Probe, ...] = ()

    @classmethod
    def from_geometry(
        cls, geometry: ErrorGeometry, grid: PredictorGrid, seed: int, ensemble: RegressionEnsemble | None = None
    ) -> Self:
        """Return the simulator on `grid`, with the correlation of the kriging errors of `ensemble` if it is given."""
        valid_cells = grid.sample_valid_cells()
        if len(valid_cells) == 0 or len(geometry.sample_cells) == 0:
            return cls(geometry, seed, effective_sample_count=0)
        map_cells = np.random.default_rng(0).choice(valid_cells, _MAP_CELL_COUNT)
        probes = () if ensemble is None else _place_probes(ensemble, geometry, grid, map_cells)
        return cls(geometry, seed, _compute_effective_sample_count(geometry, map_cells), probes)

    @cached_property
    def field(self) -> RandomField:
        """The Gaussian field. It is fitted on first use, because most runs draw no realisation."""
        covariance = self.geometry.covariance
        structures = _fit_structures(self.probes, covariance, self.geometry) if covariance else ()
        return RandomField(self.geometry, structures or self.geometry.constants.default_error_structures, self.seed)

    def simulate(self, cells: IntArray, predicted_scores: FloatArray, realisation_count: int) -> FloatArray:
        """Return float32 standard normal scores `(realisation_count, point_count)` at `cells`.

        Cells with similar `predicted_scores` `(point_count,)` share a part of their error however far apart they are,
        because the calibration at that score rests on few samples. It dominates the error of an area above a cut-off.
        """
        constants = self.geometry.constants
        predicted_scores = predicted_scores.clip(*_SCORE_KNOTS[[0, -1]])
        sample_counts = self.effective_sample_count * np.exp(-(predicted_scores**2) / 2)
        shared_fractions = constants.shared_error_sample_count / (constants.shared_error_sample_count + sample_counts)
        shared_fractions = np.minimum(shared_fractions, constants.max_shared_error_fraction)
        knot_noise = np.random.default_rng(self.seed).standard_normal((realisation_count, len(_SCORE_KNOTS)))

        normal_scores = np.empty((realisation_count, len(cells)), dtype=np.float32)
        for batch in partition_into_batches(cells, realisation_count) if len(cells) else ():
            lags = np.subtract.outer(_SCORE_KNOTS, predicted_scores[batch]) / constants.shared_error_width
            knot_weights = np.exp(-(lags**2) / 2)
            knot_weights *= np.sqrt(shared_fractions[batch] / np.square(knot_weights).sum(axis=0))
            field_values = FieldSampler(self.field, cells[batch], realisation_count).simulate().T
            normal_scores[:, batch] = np.sqrt(1 - shared_fractions[batch]) * field_values + knot_noise @ knot_weights
        return normal_scores


def _compute_effective_sample_count(geometry: ErrorGeometry, map_cells: IntArray) -> float:
    """Return the reciprocal of the probability that two of the random `map_cells` have the same nearest sample."""
    _, nearest_indices = KDTree(geometry.sample_cells * geometry.cell_size).query(map_cells * geometry.cell_size)
    cell_counts = np.bincount(nearest_indices)
    shared_pair_count = max(1, int(cell_counts @ (cell_counts - 1)))
    return len(map_cells) * (len(map_cells) - 1) / shared_pair_count


def _place_probes(
    ensemble: RegressionEnsemble, geometry: ErrorGeometry, grid: PredictorGrid, map_cells: IntArray
) -> tuple[_Probe, ...]:
    """Return probes spread over `map_cells`, whose largest blocks span the map or else their samples."""
    rng = np.random.default_rng(0)
    centres = subsample_evenly(map_cells[argsort_spatially(map_cells)], _PROBE_COUNT)
    sample_sites = ensemble.kriging.sites
    ranks = range(1, min(_NEIGHBOURHOOD_SIZE, len(sample_sites)) + 1)
    distances, neighbours = KDTree(sample_sites.coordinates).query(centres * geometry.cell_size, k=ranks)
    max_width = (geometry.cell_size * grid.shape).max()
    if len(sample_sites) > _NEIGHBOURHOOD_SIZE:
        max_width = min(max_width, np.median(distances[:, -1]))
    block_count = max(1, int(np.ceil(np.log2(max_width / _get_min_range(geometry))))) + 1
    block_indices = np.repeat(np.arange(block_count), _CELLS_PER_BLOCK)
    widths = _get_min_range(geometry) * 2.0 ** block_indices[:, np.newaxis] / geometry.cell_size

    probes = []
    for centre, sample_indices in zip(centres, neighbours, strict=True):
        first_cells = np.maximum(centre - widths / 2, 0)
        last_cells = np.minimum(centre + widths / 2, np.array(grid.shape) - 1)
        cells = rng.uniform(first_cells, last_cells).round().astype(int)
        features = grid.get_overview_features(cells)
        is_valid = np.isfinite(features[:, 0])
        if is_valid.any():
            cells = cells[is_valid]
            category_encoding = ensemble.parameters.category_encoding
            sites = ensemble.spatial_features.build_sites(features[is_valid], cells, category_encoding)
            probes.append(_Probe(cells, block_indices[is_valid], sites, sample_sites[sample_indices]))
    return tuple(probes)


def _get_min_range(geometry: ErrorGeometry) -> float:
    return max(_MIN_RANGE, 2 * float(geometry.cell_size.max()))


def _fit_structures(
    probes: tuple[_Probe, ...], covariance: NonstationaryCovariance, geometry: ErrorGeometry
) -> tuple[NestedStructure, ...]:
    """Return the structures that best give the mean correlation of the kriging errors within blocks of each size."""
    if not probes:
        return ()
    block_count = max(probe.block_indices.max() for probe in probes) + 1
    ranges = _get_min_range(geometry) * 2.0 ** np.arange(block_count + 1)
    # For each block size, sums over the pairs of cells: of each structure's covariance, then of the errors' own.
    sums = np.zeros((block_count, len(ranges) + 1))
    total_weights = np.zeros(block_count)
    for probe in probes:
        error_covariance = _compute_error_covariance(probe, covariance, geometry.constants.mean_score_variance)
        stds = np.sqrt(error_covariance.diagonal() + covariance.nugget)
        distances = cdist(probe.sites.coordinates, probe.sites.coordinates)
        first, second = np.nonzero(np.equal.outer(probe.block_indices, probe.block_indices) & (distances > 0))
        range_factors = geometry.compute_range_factors(probe.cells)
        lags = distances[first, second] / np.sqrt(range_factors[first] * range_factors[second])
        weights = stds[first] * stds[second]
        structure_covariances = weights[:, np.newaxis] * np.exp(-np.square(np.divide.outer(lags, ranges)))
        pair_values = np.column_stack([structure_covariances, error_covariance[first, second]])
        np.add.at(sums, probe.block_indices[first], pair_values)
        np.add.at(total_weights, probe.block_indices[first], weights)

    correlations = sums / np.where(total_weights > 0, total_weights, 1)[:, np.newaxis]
    correlations /= np.maximum(correlations[:, -1:], _MIN_RESOLVED_CORRELATION)
    fractions, _ = scipy.optimize.nnls(correlations[:, :-1], correlations[:, -1], maxiter=100 * len(ranges))
    fractions /= max(fractions.sum(), 1)
    return tuple(
        NestedStructure(fraction, range_, is_local=True)
        for fraction, range_ in zip(fractions.tolist(), ranges.tolist(), strict=True)
        if fraction > _MIN_VARIANCE_FRACTION
    )


def _compute_error_covariance(probe: _Probe, covariance: NonstationaryCovariance, mean_variance: float) -> FloatArray:
    """Return the covariance of the kriging errors at the cells of `probe`, without the nugget."""

    def compute_covariance(first: KrigingSites, second: KrigingSites) -> FloatArray:
        return covariance.compute_cross_covariance(first, second, np.float64).astype(float) + mean_variance

    sample_covariance = compute_covariance(probe.sample_sites, probe.sample_sites)
    inverse_factor = invert_cholesky_factor(sample_covariance, np.full(len(sample_covariance), covariance.nugget))
    projection = inverse_factor @ compute_covariance(probe.sample_sites, probe.sites)
    return compute_covariance(probe.sites, probe.sites) - projection.T @ projection
