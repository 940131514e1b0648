"""A potential field (Lajaunie and others, 1997) whose intervals between levels are the layers of a conformable series.

It is kriged from interval constraints on its values, and from its derivatives. Many observations are divided among
local systems, whose predictions are blended as in `PartitionedKriging`. Coordinates are metres south, east and up.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from scipy import linalg
from scipy.spatial import cKDTree

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.spatial_grouping import argsort_spatially, partition_points
from ..core.storage import StorageKey
from .fault_surfaces import FaultSurfaces
from .interval_constraints import IntervalSolution, solve_interval_constraints
from .kriging import compute_blend_weights
from .potential_covariance import PotentialCovariance, PotentialSites

_NO_HOLE = -1
MAX_GLOBAL_SYSTEM_SIZE = 1000  # Up to this many observations form a single system.
_MAX_GROUP_SIZE = 160
_NEIGHBOURHOOD_SIZE = 380  # The observations nearest to a group's centre that enter its system.
_MAX_SWEEP_COUNT = 8  # Further sweeps move the field by about a hundredth of its standard deviation.
_MIN_THICKNESS_M = 1e-6
_BATCH_SIZE = 4096  # Points whose fault basis is computed together.
_CHUNK_LENGTH = 256  # Points whose covariances are computed together.


@dataclass(frozen=True, kw_only=True)
class FieldObservations:
    """Observations of values, followed by observations of derivatives. Every array has one row for each."""

    points: Annotated[FloatArray, StorageKey("points")]
    # The bounds of a value, as indices into (−∞, *levels, ∞). They are equal on a contact, and for a derivative.
    lower_indices: Annotated[IntArray, StorageKey("lower")]
    upper_indices: Annotated[IntArray, StorageKey("upper")]
    hole_indices: Annotated[IntArray, StorageKey("holes")]  # `_NO_HOLE` at the surface.
    is_from_prior_map: Annotated[BoolArray, StorageKey("from_old_map")]
    directions: Annotated[FloatArray, StorageKey("directions")]  # A unit vector for a derivative, and 0 for a value.
    derivatives: Annotated[FloatArray, StorageKey("derivatives")]

    @classmethod
    def from_values(
        cls,
        points: FloatArray,
        bound_indices: IntArray,
        hole_indices: IntArray | int = _NO_HOLE,
        is_from_prior_map: BoolArray | bool = False,
    ) -> Self:
        """Return the observations at `points` with `bound_indices` `(2, point_count)`: the lower, then the upper."""
        return cls(
            points=points,
            lower_indices=bound_indices[0],
            upper_indices=bound_indices[1],
            hole_indices=np.full(len(points), hole_indices),
            is_from_prior_map=np.full(len(points), is_from_prior_map),
            directions=np.zeros(points.shape),
            derivatives=np.zeros(len(points)),
        )

    @classmethod
    def from_derivatives(cls, points: FloatArray, directions: FloatArray, derivatives: FloatArray) -> Self:
        observations = cls.from_values(points, np.zeros((2, len(points)), dtype=int))
        return replace(observations, directions=directions, derivatives=derivatives)

    @property
    def is_value(self) -> BoolArray:
        return np.equal(self.directions, 0).all(axis=1)

    def select_rows(self, index: IntArray | BoolArray) -> Self:
        """Return the observations at `index`, which must keep their order."""
        return replace(self, **{name: column[index] for name, column in vars(self).items()})

    def select_contacts(self) -> Self:
        return self.select_rows(self.is_value & (self.lower_indices == self.upper_indices))

    def concatenate(self, other: Self) -> Self:
        columns = {name: np.concatenate([column, getattr(other, name)]) for name, column in vars(self).items()}
        return replace(self, **columns)

    def build_sites(self, faults: FaultSurfaces) -> PotentialSites:
        """Return the sites, with the origin of the drift at their centroid."""
        is_value = self.is_value
        return PotentialSites(
            points=self.points - self.points.mean(axis=0),
            directions=self.directions[~is_value],
            fault_basis=faults.compute_basis(self.points[is_value]),
            is_from_prior_map=self.is_from_prior_map[is_value],
            contact_indices=(self.lower_indices + self.upper_indices)[is_value] / 2 - 1,
        )

    def compute_bounds(self, levels: FloatArray) -> FloatArray:
        """Return the lower and the upper bounds `(2, observation_count)`."""
        bounds = np.concatenate([[-np.inf], levels, [np.inf]])
        return np.where(self.is_value, bounds[[self.lower_indices, self.upper_indices]], self.derivatives)

    def compute_noise_variances(self, covariance: PotentialCovariance) -> FloatArray:
        length_variances = covariance.gradient_length_std**2 * (self.derivatives != 0)
        return np.where(
            self.is_value, covariance.value_noise_std_m**2, covariance.derivative_noise_std**2 + length_variances
        )

    def build_level_weights(self, level_count: int, lower_weights: FloatArray, upper_weights: FloatArray) -> FloatArray:
        """Return `(observation_count, level_count)`: the matrix that gives a weighted sum of each value's bounds."""
        indicators = np.eye(level_count + 2)[:, 1:-1]
        weights = indicators[self.lower_indices].T * lower_weights + indicators[self.upper_indices].T * upper_weights
        return (weights * self.is_value).T


class _LocalSystem(NamedTuple):
    indices: IntArray  # Of its observations, ascending.
    origin: FloatArray
    sites: PotentialSites
    solution: IntervalSolution
    level_gradients: FloatArray  # (observation_count, level_count) of the dual weights.


@dataclass(frozen=True)
class PotentialField:
    """A system is solved when it is first needed."""

    covariance: Annotated[PotentialCovariance, StorageKey("covariance")]
    levels: Annotated[FloatArray, StorageKey("levels")]  # (layer_count − 1,) ascending.
    observations: Annotated[FieldObservations, StorageKey("observations")]
    faults: Annotated[FaultSurfaces, StorageKey("faults")]
    # Of the errors of `levels`. If None, they are exact.
    level_covariance: Annotated[FloatArray | None, StorageKey("level_covariance")] = None

    def predict(
        self, points: FloatArray, *, include_stds: bool = True, include_level_errors: bool = False
    ) -> FloatArray:
        """Return the means and the standard deviations `(2, point_count)`. The latter are 0 unless `include_stds`.

        With `include_level_errors` they are those of the field less its level, which is what locates a contact.
        """
        moments = np.zeros((2, len(points)))
        nearest_groups, blend_weights = compute_blend_weights(self._centre_tree, points[:, :2])
        for group_index in np.unique(nearest_groups[blend_weights > 0]):
            indices, ranks = np.nonzero((nearest_groups == group_index) & (blend_weights > 0))
            order = argsort_spatially(points[indices])
            for batch in np.array_split(order, len(order) // _BATCH_SIZE + 1):
                local_moments = self._predict_batch(
                    self._solve_system(group_index), points[indices[batch]], include_stds, include_level_errors
                )
                moments[:, indices[batch]] += blend_weights[indices[batch], ranks[batch]] * local_moments
        return moments

    def predict_leave_one_out(self, observation_indices: IntArray) -> FloatArray:
        """Return the moments of `predict` at the values `observation_indices`, each from all other observations."""
        moments = np.zeros((2, len(self.observations.points)))
        for group_index, group in enumerate(self._groups):
            if np.isin(group, observation_indices).any():
                system = self._solve_system(group_index)
                means = system.solution.cavity_means + system.sites.drift_basis[:, 2]
                stds = np.sqrt(system.solution.cavity_variances + self.covariance.value_noise_std_m**2)
                moments[:, group] = np.array([means, stds])[:, np.searchsorted(system.indices, group)]
        return moments[:, observation_indices]

    @cached_property
    def _groups(self) -> list[IntArray]:
        positions = self.observations.points[:, :2]
        is_global = len(positions) <= MAX_GLOBAL_SYSTEM_SIZE
        return partition_points(positions, MAX_GLOBAL_SYSTEM_SIZE if is_global else _MAX_GROUP_SIZE)

    @cached_property
    def _centre_tree(self) -> cKDTree:
        return cKDTree([self.observations.points[group, :2].mean(axis=0) for group in self._groups])

    @cached_property
    def _observation_tree(self) -> cKDTree:
        return cKDTree(self.observations.points[:, :2])

    @cached_property
    def _systems(self) -> dict[int, _LocalSystem]:
        return {}

    def _solve_system(self, group_index: int) -> _LocalSystem:
        if group_index not in self._systems:
            neighbour_count = min(_NEIGHBOURHOOD_SIZE, len(self.observations.points))
            _, neighbours = self._observation_tree.query(self._centre_tree.data[group_index], k=neighbour_count)
            indices = np.union1d(self._groups[group_index], neighbours)
            observations = self.observations.select_rows(indices)
            sites = observations.build_sites(self.faults)
            matrix = self.covariance.sum_terms(self.covariance.compute_terms(sites, sites))
            lower, upper = observations.compute_bounds(self.levels) - sites.drift_basis[:, 2]
            problem = (lower, upper, observations.compute_noise_variances(self.covariance))
            outlier_odds = self.covariance.outlier_odds
            solution = solve_interval_constraints(
                matrix, *problem, outlier_odds=outlier_odds, max_sweep_count=_MAX_SWEEP_COUNT
            )
            upper_weights, _ = solution.linearise_bounds(*problem, outlier_odds)
            level_weights = observations.build_level_weights(len(self.levels), 1 - upper_weights, upper_weights)
            level_gradients = solution.inverse_factor.T @ (solution.inverse_factor @ level_weights)
            origin = observations.points.mean(axis=0)
            self._systems[group_index] = _LocalSystem(indices, origin, sites, solution, level_gradients)
        return self._systems[group_index]

    def _predict_batch(
        self, system: _LocalSystem, points: FloatArray, include_stds: bool, include_level_errors: bool
    ) -> FloatArray:
        fault_basis = self.faults.compute_basis(points)
        solution = system.solution
        moments = np.zeros((2, len(points)))
        for start in range(0, len(points), _CHUNK_LENGTH):
            chunk = slice(start, start + _CHUNK_LENGTH)
            offsets = points[chunk] - system.origin
            sites = PotentialSites(offsets, np.zeros((0, 3)), fault_basis[chunk], np.zeros(len(offsets), bool), None)
            terms = self.covariance.compute_terms(sites, system.sites)
            covariances = self.covariance.sum_terms(terms)
            moments[0, chunk] = offsets[:, 2] + covariances @ solution.dual_weights
            if self.covariance.is_tabular and system.sites.contact_indices is not None:
                moments[0, chunk] = self._add_contact_residuals(
                    moments[0, chunk],
                    covariances,
                    terms["residual_std_m"],
                    system.sites.contact_indices,
                    solution.dual_weights,
                )
            if include_stds:
                level_variances = (
                    self._compute_level_variances(system, moments[0, chunk], covariances) if include_level_errors else 0
                )
                projections = linalg.blas.dtrmm(1, solution.inverse_factor, covariances.T, lower=True, overwrite_b=True)
                variances = self.covariance.compute_variances(sites) - np.einsum("ij,ij->j", projections, projections)
                moments[1, chunk] = np.sqrt(
                    np.maximum(variances, self.covariance.value_noise_std_m**2) + level_variances
                )
        return moments

    def _compute_level_variances(self, system: _LocalSystem, means: FloatArray, covariances: FloatArray) -> FloatArray:
        """Return the variance that the errors of the levels add to `means` less their own, interpolated level.

        It is 0 on an observed contact, where the field follows the level, and grows with each layer to the next one.
        """
        if self.level_covariance is None:
            return np.zeros(len(means))
        gradients = covariances @ system.level_gradients
        for gradient, indicator in zip(gradients.T, np.eye(len(self.levels)), strict=True):
            gradient -= np.interp(means, self.levels, indicator)
        return np.einsum("ij,ij->i", gradients @ self.level_covariance, gradients)

    def _add_contact_residuals(
        self,
        means: FloatArray,
        covariances: FloatArray,
        correlation: FloatArray,
        observed_indices: FloatArray,
        dual_weights: FloatArray,
    ) -> FloatArray:
        """Return `means` stretched so that each contact has its own level, wherever its residual has moved it.

        `correlation` `(point_count, value_count)` is spatial. The residual at each point's position in the column is
        added to `covariances` in place. Contacts that would cross are merged, so the layer between them pinches out.
        """
        covariance = self.covariance
        value_count = len(observed_indices)
        contact_indices = np.arange(len(self.levels), dtype=float)
        residual_covariance = covariance.contact_residual_std_m**2 * correlation
        weights = covariance.correlate_contacts(contact_indices, observed_indices) * dual_weights[:value_count]
        local_levels = self.levels[:, np.newaxis] - weights @ residual_covariance.T
        local_levels = (np.maximum.accumulate(local_levels) + np.minimum.accumulate(local_levels[::-1])[::-1]) / 2

        heights = means - local_levels
        fractions = (heights[:-1] / np.maximum(np.diff(local_levels, axis=0), _MIN_THICKNESS_M)).clip(0, 1)
        covariances[:, :value_count] += residual_covariance * covariance.correlate_contacts(
            fractions.sum(axis=0), observed_indices
        )
        return (
            self.levels[0] + np.minimum(heights[0], 0) + np.diff(self.levels) @ fractions + np.maximum(heights[-1], 0)
        )
