"""The local correction and its solver."""

import numpy as np
import pytest
from arrays import list_all_cells
from scipy import optimize

from exactforest.engine.conditioning.block_descent import ConvergenceError, solve_correction_weights
from exactforest.engine.conditioning.correction import solve_class_correction
from exactforest.engine.core.constraints import INSIDE_SIGN, OUTSIDE_SIGN, Constraints, Origin
from exactforest.engine.geostatistics.compact_covariance import CompactCovariance
from exactforest.engine.runtime.feedback import Feedback

COVARIANCE = CompactCovariance(cell_size_m=(1, 1), range_m=15, short_range_weight=0.3, short_range_ratio=0.1)
MARGIN = 0.4
COMPETING_CLASS_MARGIN = 0.005
SOLVER_TOLERANCE = 0.002


def make_constraints(cells, target, sign=INSIDE_SIGN):
    return Constraints(
        cells=np.array(cells),
        target=np.array(target),
        signs=np.full(len(cells), sign),
        margins=np.full(len(cells), MARGIN),
        origins=np.full(len(cells), Origin.FIELD),
        competing_class_margin=COMPETING_CLASS_MARGIN,
    )


def solve_weights(constraints, signed_distances, **solver_options):
    covariances = COVARIANCE.compute_cross_covariance(constraints.cells, constraints.cells)
    initial_weights = np.zeros_like(signed_distances)
    return solve_correction_weights(
        constraints, signed_distances, covariances, initial_weights, Feedback(), **solver_options
    )


@pytest.mark.parametrize("sample_count", [pytest.param(60, id="one_block"), pytest.param(700, id="several_blocks")])
def test_solve_correction_weights_matches_nnls(sample_count):
    rng = np.random.default_rng(0)
    cells = rng.permutation(list_all_cells((70, 70)))[:sample_count]
    target = rng.integers(3, size=sample_count)
    signed_distances = -rng.dirichlet(np.ones(3), sample_count)
    covariances = COVARIANCE.compute_cross_covariance(cells, cells).toarray().astype(float)
    actual = covariances @ solve_weights(make_constraints(cells, target), signed_distances)

    for class_index in range(3):
        is_inside = target == class_index
        signs = np.where(is_inside, -1, 1)
        rhs = np.where(is_inside, MARGIN, COMPETING_CLASS_MARGIN) - signs * signed_distances[:, class_index]
        cholesky_factor = np.linalg.cholesky(covariances * np.outer(signs, signs))
        multipliers, _ = optimize.nnls(cholesky_factor.T, np.linalg.solve(cholesky_factor, rhs))
        expected = covariances @ (multipliers * signs)
        np.testing.assert_allclose(actual[:, class_index], expected, atol=5 * SOLVER_TOLERANCE)


def test_solve_correction_weights_two_labels_in_one_cell_raises():
    constraints = make_constraints([[50, 50], [3, 4], [3, 4]], target=[0, 0, 1])
    with pytest.raises(ConvergenceError, match=r"max_iter=20 .* 2, the first at row 3, column 4"):
        solve_weights(constraints, np.full((3, 2), -0.5), max_iter=20)


def test_solve_correction_weights_satisfied_constraints_need_no_iteration():
    weights = solve_weights(make_constraints([[0, 0]], target=[0]), np.array([[-1.0, 1.0]]), max_iter=0)
    assert not weights.any()


@pytest.mark.parametrize(
    "initial_mask",
    [pytest.param([True, True], id="both_in_working_set"), pytest.param([True, False], id="one_added_later")],
)
def test_solve_class_correction_two_labels_in_one_cell_raises(initial_mask):
    constraints = make_constraints([[3, 4], [3, 4]], target=[0, 1])
    signed_distances = np.full((2, 2), -0.5)
    with pytest.raises(ConvergenceError, match="max_iter=20"):
        solve_class_correction(constraints, signed_distances, np.array(initial_mask), COVARIANCE, Feedback(), 20)


def test_solve_class_correction_too_few_rounds_raises():
    constraints = make_constraints([[3, 4]], target=[0])
    signed_distances = np.full((1, 2), -0.5)
    initial_mask = np.array([False])  # The first round only finds the violation.
    with pytest.raises(ConvergenceError, match=r"max_iter=1 .* row 3, column 4"):
        solve_class_correction(constraints, signed_distances, initial_mask, COVARIANCE, Feedback(), max_iter=1)


@pytest.fixture(scope="module")
def outside_problem():
    """The signed distances of two classes, and their correction, at two cells that must be outside the first."""
    constraints = make_constraints([[0, 0], [0, 40]], target=[0, 0], sign=OUTSIDE_SIGN)
    signed_distances = np.array([[-0.9, -0.1], [-0.2, -0.8]])
    correction = solve_class_correction(constraints, signed_distances, np.ones(2, dtype=bool), COVARIANCE, Feedback())
    return signed_distances, correction.evaluate_points(constraints.cells)


def test_solve_class_correction_outside_constraint_reaches_margin(outside_problem):
    signed_distances, corrections = outside_problem
    np.testing.assert_allclose((signed_distances + corrections)[:, 0], MARGIN, atol=SOLVER_TOLERANCE)


def test_solve_class_correction_outside_constraint_leaves_other_class_unchanged(outside_problem):
    _, corrections = outside_problem
    assert not corrections[:, 1].any()
