"""Solvers for the dual quadratic program that both exact methods solve for each class:

    minimise ½ λᵀGλ − rᵀλ over λ ≥ 0,   Gᵢⱼ = yᵢ yⱼ C(sᵢ, sⱼ),   rᵢ = mᵢ − yᵢ z(sᵢ)

z is the signed distance of the class, and `Constraints.get_signs_and_margins` gives the signs y and the margins m. The
conditioned field z(s) + Σ λᵢ yᵢ C(s, sᵢ) has the correct sign at sample i if the violation (r − Gλ)ᵢ is below mᵢ.
"""

import warnings

import numpy as np

from ..core.arrays import BoolArray, FloatArray

_RIDGE = 1e-12  # Lets DAQP factorise a singular G. Callers check the solution against the true G.
_DAQP_INFINITY = 1e30
_OVER_RELAXATION = 1.6
_CONVERGENCE_CHECK_INTERVAL = 8  # ADMM iterations


def solve_active_set(gram_matrix: FloatArray, rhs: FloatArray, tolerance: float) -> FloatArray | None:
    """Return the multipliers λ `(constraint_count,)` for G = `gram_matrix` and r = `rhs`, or None if DAQP finds none.

    Few constraints are active, so the working set starts with the violated constraints, and grows until no violation
    exceeds `tolerance`.
    """
    warnings.filterwarnings("ignore", module="qpsolvers")  # It warns about the solvers that are not installed.
    from qpsolvers import solve_qp

    multipliers = np.zeros(len(gram_matrix))
    in_working_set = np.zeros(len(gram_matrix), dtype=bool)
    violations = rhs
    while (is_new_violation := (violations > tolerance) & ~in_working_set).any():
        in_working_set |= is_new_violation
        working_set = np.flatnonzero(in_working_set)
        size = len(working_set)
        submatrix = gram_matrix[np.ix_(working_set, working_set)]
        submatrix[np.diag_indices(size)] += _RIDGE * (1 + submatrix.trace() / size)
        solution = solve_qp(
            submatrix,
            -rhs[working_set],
            lb=np.zeros(size),
            ub=np.full(size, _DAQP_INFINITY),
            solver="daqp",
            iter_limit=20 * size + 100,
        )
        if solution is None:
            return None
        multipliers[working_set] = solution
        violations = rhs - solution @ gram_matrix[working_set]
    return multipliers


def solve_admm(
    covariances: FloatArray,
    signs: FloatArray,
    initial_violations: FloatArray,
    initial_multipliers: FloatArray,
    *,
    tolerance: float,
    max_iter: int,
    penalty: float,
) -> FloatArray:
    """Return the multipliers λ for all classes, by over-relaxed ADMM with one factorisation of `covariances`.

    `signs`, `initial_violations`, `initial_multipliers` and the result are `(constraint_count, class_count)`. The
    iteration stops when the KKT conditions hold to `tolerance`, or after `max_iter` steps. A `penalty` near the
    diagonal of G converges fastest for most constraints, and a small one for adjacent samples of different classes.
    """

    def multiply_by_gram_matrix(multipliers: FloatArray) -> FloatArray:
        return signs * (covariances @ (signs * multipliers))

    inverse = np.linalg.inv(covariances + penalty * np.eye(len(covariances)))
    rhs = initial_violations + multiply_by_gram_matrix(initial_multipliers)
    constant_term = _OVER_RELAXATION * signs * (inverse @ (signs * rhs))
    inverse *= _OVER_RELAXATION * penalty
    # One array holds both ADMM variables: λ where it is positive, and the scaled slack where it is negative.
    state = np.where(initial_multipliers > 0, initial_multipliers, np.minimum(initial_violations, 0) / penalty)
    for iteration in range(1, max_iter + 1):
        state += signs * (inverse @ (signs * np.abs(state))) + constant_term - _OVER_RELAXATION * np.maximum(state, 0)
        if iteration % _CONVERGENCE_CHECK_INTERVAL == 0 and iteration < max_iter:
            multipliers = np.maximum(state, 0)
            violations = rhs - multiply_by_gram_matrix(multipliers)
            if not find_kkt_violations(violations, multipliers, tolerance).any():
                break
    return np.maximum(state, 0)


def find_kkt_violations(violations: FloatArray, multipliers: FloatArray, tolerance: float) -> BoolArray:
    """Return which constraints break a KKT condition by more than `tolerance`, for any class.

    `violations` and `multipliers` are `(constraint_count, class_count)`.
    """
    is_infeasible = violations > tolerance
    breaks_complementary_slackness = np.minimum(multipliers, -violations) > tolerance
    return (is_infeasible | breaks_complementary_slackness).any(axis=1)
