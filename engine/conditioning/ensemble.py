"""Exact conditioning of an ensemble of class maps (Fouedjio, 2021, doi:10.1016/j.aiig.2021.11.003).

The paper's principal component analysis is never formed. Let A be the anomalies of the signed distances of the B
members, divided by √(B − 1). A draw of the principal component scores is then the field mean + wᵀA with standard normal
weights w, and conditioning adds A(samples) (λ y) to w.

The distances are computed twice, at the samples and then at all cells, because an image for every member and class
would not fit in memory.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..core.arrays import FloatArray, IntArray
from ..core.constraints import Constraints
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from .gibbs import sample_truncated_normal
from .qp import solve_active_set
from .signed_distances import compute_signed_distances

SIGNED_DISTANCE_MARGIN = 0.01  # In cells. A larger margin makes the map overconfident.
MAX_BATCH_BYTES = 2**28  # Of the signed distances that `compute_realisations` holds at once.

_SOLVER_TOLERANCE = SIGNED_DISTANCE_MARGIN / 1000
_MAX_VIOLATION = SIGNED_DISTANCE_MARGIN / 2
_MIN_VARIANCE = 1e-12  # Below this, all members have the same signed distance at a sample.
_RELATIVE_JITTER = 1e-10
_CELL_CHUNK_SIZE = 2048  # Cells in one matrix product. It is fixed, because float32 sums depend on the array shapes.


class InfeasibleConstraintsError(Exception):
    """No linear combination of the ensemble's members honours every sample."""

    def __init__(self, class_index: int, infeasible_indices: IntArray) -> None:
        super().__init__(class_index, infeasible_indices)
        self.class_index = class_index
        self.infeasible_indices = infeasible_indices  # The samples at which all members agree and are wrong.


@dataclass(frozen=True)
class ClassMapEnsemble:
    """An ensemble of class maps, each of which is predicted on demand."""

    # Maps a member's index to its class indices (row_count, column_count), with `NODATA_CLASS_INDEX` at NoData cells.
    predict_member: Callable[[int], IntArray]
    member_count: int
    class_count: int
    cell_size_m: tuple[float, float]

    def compute_member_distances(
        self, members: range, cells: IntArray, thread_count: int | None, feedback: Feedback
    ) -> FloatArray:
        """Return the signed distances `(class_count, len(members), point_count)` at `cells`."""
        distances = np.empty((self.class_count, len(members), len(cells)), dtype=np.float32)

        def transform_member(position: int) -> None:
            class_map = self.predict_member(members[position])
            distances[:, position] = compute_signed_distances(class_map, self.class_count, self.cell_size_m, cells)

        list(map_parallel(transform_member, range(len(members)), thread_count, feedback))
        return distances


def condition_ensemble_weights(
    member_distances: FloatArray,
    constraints: Constraints,
    class_index: int,
    prior_weights: FloatArray,
    gibbs_seed: int | None,
    feedback: Feedback,
) -> FloatArray:
    """Condition the standard normal `prior_weights` `(realisation_count, member_count)` of one class on `constraints`.

    `member_distances` `(member_count, constraint_count)` holds the signed distances of that class. Each realisation is
    projected onto the constraints by a quadratic program. If `gibbs_seed` is not None, the projection is then the
    initial state of a Gibbs sampler. Raise `InfeasibleConstraintsError` if a program has no solution.
    """
    signs, margins = constraints.get_signs_and_margins(class_index)
    mean_distances = member_distances.mean(axis=0, dtype=float)
    signed_anomalies = (member_distances - mean_distances) * signs / np.sqrt(len(member_distances) - 1)
    gram_matrix = signed_anomalies.T @ signed_anomalies
    lower_bounds = margins - signs * mean_distances
    prior_values = prior_weights @ signed_anomalies

    has_variance = gram_matrix.diagonal() > _MIN_VARIANCE
    infeasible_indices = np.flatnonzero(~has_variance & (lower_bounds > 0))
    if len(infeasible_indices):
        raise InfeasibleConstraintsError(class_index, infeasible_indices)

    multipliers = np.zeros_like(prior_values)
    for realisation, rhs in enumerate(lower_bounds - prior_values):
        feedback.report_progress(realisation / len(prior_values))
        solution = solve_active_set(gram_matrix, rhs, _SOLVER_TOLERANCE)
        if solution is None or (rhs - gram_matrix @ solution > _MAX_VIOLATION).any():
            raise InfeasibleConstraintsError(class_index, infeasible_indices)
        multipliers[realisation] = solution

    if gibbs_seed is not None and has_variance.any():
        covariances = gram_matrix[np.ix_(has_variance, has_variance)]
        precision = linalg.inv(covariances + _RELATIVE_JITTER * np.diag(covariances.diagonal()))
        projected_values = (prior_values + multipliers @ gram_matrix)[:, has_variance]
        sampled_values = sample_truncated_normal(
            precision, lower_bounds[has_variance], projected_values.T, (gibbs_seed, class_index), feedback
        ).T
        multipliers[:, has_variance] += (sampled_values - projected_values) @ precision
    return (prior_weights + multipliers @ signed_anomalies.T).astype(np.float32)


def compute_realisations(
    ensemble: ClassMapEnsemble, weights: FloatArray, cells: IntArray, thread_count: int | None, feedback: Feedback
) -> IntArray:
    """Return the class map of each realisation at the valid `cells`, as `(realisation_count, point_count)`.

    `weights` `(class_count, realisation_count, member_count)` holds the conditioned weights w. A cell takes the class
    with the least signed distance.
    """
    class_count, realisation_count, member_count = weights.shape
    # The field mean + wᵀA is one linear combination of the members' signed distances.
    coefficients = np.empty(weights.shape, dtype=np.float32)
    for class_index, class_weights in enumerate(weights):
        centred_weights = class_weights - class_weights.mean(axis=1, keepdims=True, dtype=float)
        coefficients[class_index] = centred_weights / np.sqrt(member_count - 1) + 1 / member_count
    fields = np.zeros((class_count, realisation_count, len(cells)), dtype=np.float32)
    cell_chunks = [slice(start, start + _CELL_CHUNK_SIZE) for start in range(0, len(cells), _CELL_CHUNK_SIZE)]

    def accumulate_members(members: range) -> None:
        distances = ensemble.compute_member_distances(members, cells, thread_count, feedback.create_silent())

        def accumulate_chunk(chunk: slice) -> None:
            batch_coefficients = coefficients[:, :, members.start : members.stop]
            for class_index in range(class_count):  # The product of one class fits in the processor's cache.
                fields[class_index, :, chunk] += batch_coefficients[class_index] @ distances[class_index, :, chunk]

        list(map_parallel(accumulate_chunk, cell_chunks, thread_count, feedback.create_silent()))

    bytes_per_member = fields.itemsize * class_count * len(cells)
    batch_size = max(1, MAX_BATCH_BYTES // bytes_per_member)
    for start in range(0, member_count, batch_size):
        feedback.report_progress(start / member_count)
        accumulate_members(range(start, min(start + batch_size, member_count)))

    def select_classes(chunk: slice) -> IntArray:
        return fields[:, :, chunk].argmin(axis=0).astype(np.min_scalar_type(class_count))

    return np.hstack(list(map_parallel(select_classes, cell_chunks, thread_count, feedback.create_silent())))
