"""Block coordinate descent on the dual quadratic program of `qp.py`, for a sparse covariance matrix."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..core.arrays import FloatArray, IntArray
from ..core.constraints import Constraints
from ..runtime.feedback import Feedback
from .qp import find_kkt_violations, solve_admm

CONSTRAINT_TOLERANCE = 0.002  # Well below every margin, so that all signs are correct at convergence.
# Most problems converge in under 10 sweeps. Adjacent samples with random labels on very oblong cells need about 500.
DEFAULT_MAX_ITER = 10_000

_MAX_BLOCK_SIZE = 150  # Constraints that are solved as one dense program.
# Successive sweeps cycle through the penalties and the split fractions, and the last iteration limit is repeated.
_ADMM_PENALTIES = (0.7, 0.7, 0.7, 0.2, 0.05)
_ADMM_ITERATION_LIMITS = (24, 48, 96, 192, 384)
_SPLIT_FRACTIONS = (0.5, 0.4, 0.6)


class ConvergenceError(RuntimeError):
    """The constraints were not all satisfied within the iteration limit."""

    @classmethod
    def from_cells(cls, cells: IntArray, max_iter: int) -> "ConvergenceError":
        """Build the error for the `cells` of the unsatisfied constraints."""
        row, column = cells[0]
        return cls(
            f"Conditioning did not converge within max_iter={max_iter} iterations. Unsatisfied constraints: "
            f"{len(cells)}, the first at row {row}, column {column}. Check that no cell has two different labels."
        )


def solve_correction_weights(
    constraints: Constraints,
    signed_distances: FloatArray,
    covariances: sparse.csr_array,
    initial_weights: FloatArray,
    feedback: Feedback,
    max_iter: int = DEFAULT_MAX_ITER,
) -> FloatArray:
    """Return the weights λ y of the minimum-norm correction under which `signed_distances` meet `constraints`.

    `signed_distances`, `initial_weights` and the result are `(constraint_count, class_count)`. Raise `ConvergenceError`
    if the KKT conditions do not hold after `max_iter` sweeps, as happens when two constraints contradict each other.
    """
    class_indices = np.arange(signed_distances.shape[1])
    signs_by_class, margins_by_class = constraints.get_signs_and_margins(class_indices[:, np.newaxis])
    signs = signs_by_class.T
    multipliers = np.abs(initial_weights)
    violations = margins_by_class.T - signs * (signed_distances + covariances @ initial_weights)

    sweep = 0
    while (is_unconverged := find_kkt_violations(violations, multipliers, CONSTRAINT_TOLERANCE)).any():
        if sweep >= max_iter:
            raise ConvergenceError.from_cells(constraints.cells[is_unconverged], max_iter)
        # An update can violate any constraint in range of an unconverged one, so these are solved too.
        working_set = np.flatnonzero(covariances @ is_unconverged.astype(np.float32))
        for block in _iterate_blocks(working_set, constraints.cells, sweep):
            feedback.check_cancelled()
            block_rows = covariances[block]
            previous_multipliers = multipliers[block]
            multipliers[block] = solve_admm(
                block_rows[:, block].toarray().astype(float),
                signs[block],
                violations[block],
                previous_multipliers,
                tolerance=CONSTRAINT_TOLERANCE / 2,
                max_iter=_ADMM_ITERATION_LIMITS[min(sweep, len(_ADMM_ITERATION_LIMITS) - 1)],
                penalty=_ADMM_PENALTIES[sweep % len(_ADMM_PENALTIES)],
            )
            weight_changes = (multipliers[block] - previous_multipliers) * signs[block]
            neighbours = np.unique(block_rows.indices)
            violations[neighbours] -= signs[neighbours] * (block_rows[:, neighbours].T @ weight_changes)
        sweep += 1
    return multipliers * signs


def _iterate_blocks(indices: IntArray, cells: IntArray, sweep: int) -> Iterator[IntArray]:
    """Split the `indices` of `cells` into compact blocks, by recursive coordinate bisection.

    The axes and the split fraction change with `sweep`, so that no two close constraints are always separated.
    """
    if len(indices) <= _MAX_BLOCK_SIZE:
        yield indices
        return
    rotation = np.array([[np.cos(sweep), -np.sin(sweep)], [np.sin(sweep), np.cos(sweep)]])
    coordinates = cells[indices] @ rotation
    longer_axis = np.ptp(coordinates, axis=0).argmax()
    sorted_indices = indices[np.argsort(coordinates[:, longer_axis], kind="stable")]
    split_index = int(len(indices) * _SPLIT_FRACTIONS[sweep % len(_SPLIT_FRACTIONS)])
    yield from _iterate_blocks(sorted_indices[:split_index], cells, sweep)
    yield from _iterate_blocks(sorted_indices[split_index:], cells, sweep)
