"""Faults as barriers to the correction and to the interpolation of the prior field."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options

from exactforest.engine.conditioning.correction import solve_class_correction, solve_value_correction
from exactforest.engine.core.constraints import OUTSIDE_SIGN, Constraints, Origin
from exactforest.engine.core.evidence import Evidence, Fault
from exactforest.engine.core.polylines import PolylineSet
from exactforest.engine.core.windows import Window, iterate_tiles
from exactforest.engine.geostatistics.compact_covariance import CompactCovariance
from exactforest.engine.geostatistics.fault_barriers import FaultBarriers
from exactforest.engine.models.exact.faulted_lattice import FaultedLattice
from exactforest.engine.runtime.feedback import Feedback

SHAPE = (60, 60)
CELLS = list_all_cells(SHAPE)
BENT_TRACE = np.array([[-5, 20.2], [30, 31.7], [65, 24.1]])
IS_EAST = CELLS[:, 1] > np.interp(CELLS[:, 0], *BENT_TRACE.T)
PLAIN_COVARIANCE = CompactCovariance(cell_size_m=(1, 1), range_m=12, short_range_weight=0.3, short_range_ratio=0.1)


def make_covariance(traces):
    return replace(PLAIN_COVARIANCE, barriers=FaultBarriers(traces))


def make_random_traces(rng, count):
    return list(rng.uniform(0, 60, (count, 1, 2)) + rng.normal(0, 8, (count, 5, 2)).cumsum(axis=1))


def split_into_shuffled_segments(trace):
    rows = np.arange(trace[0, 0], trace[-1, 0] + 1)
    segments = np.array(list(pairwise(np.column_stack([rows, np.interp(rows, *trace.T)]))))
    segments[::3] = segments[::3, ::-1].copy()
    return list(np.random.default_rng(0).permutation(segments))


@pytest.mark.parametrize(
    "traces",
    [
        pytest.param([BENT_TRACE], id="one_line"),
        pytest.param(split_into_shuffled_segments(BENT_TRACE), id="short_segments"),
        pytest.param([BENT_TRACE, BENT_TRACE[::-1]], id="duplicate_in_reverse"),
        pytest.param([BENT_TRACE, np.vstack([BENT_TRACE[:2], [50, 27.36]])], id="partial_duplicate"),
        pytest.param([BENT_TRACE, np.array([[30, 31.7], [28, 70]])], id="junction"),
    ],
)
def test_value_correction_beside_fault_stays_on_its_side(traces):
    sample_cells = np.array([[29, 31]])
    correction = solve_value_correction(sample_cells, np.ones((1, 1)), make_covariance(traces))
    actual = correction.evaluate_points(CELLS)[:, 0]
    unfaulted = solve_value_correction(sample_cells, np.ones((1, 1)), PLAIN_COVARIANCE).evaluate_points(CELLS)[:, 0]
    assert unfaulted[IS_EAST].max() > 0.5
    assert actual[IS_EAST].max() < 1e-3
    assert actual[~IS_EAST].sum() > 0.5 * unfaulted[~IS_EAST].sum()


def test_class_correction_exclusion_beside_fault_stays_on_its_side():
    constraints = Constraints(
        np.array([[29, 31]]), np.array([0]), np.array([OUTSIDE_SIGN]), np.array([0.1]), np.array([Origin.FIELD]), 0.005
    )
    covariance = make_covariance([BENT_TRACE])
    correction = solve_class_correction(constraints, np.array([[-0.9, -0.1]]), np.ones(1, bool), covariance, Feedback())
    actual = correction.evaluate_points(CELLS)[:, 0]
    assert actual[~IS_EAST].max() == pytest.approx(1, abs=0.01)
    assert actual[IS_EAST].max() < 1e-3


@pytest.mark.parametrize("seed", range(3))
def test_covariance_random_faults_is_positive_definite_exact_and_independent_of_tiles(seed):
    rng = np.random.default_rng(seed)
    covariance = make_covariance(make_random_traces(rng, count=15))
    cells = rng.permutation(CELLS)[:400]
    matrix = covariance.compute_cross_covariance(cells, cells).toarray().astype(float)
    np.testing.assert_allclose(matrix, matrix.T, atol=1e-6)
    assert np.linalg.eigvalsh(matrix).min() > 0.01

    residuals = rng.normal(size=(len(cells), 1))
    correction = solve_value_correction(cells, residuals, covariance)
    raster = np.zeros((1, *SHAPE))
    for tile in iterate_tiles(SHAPE, 25):
        correction.add_to_window(raster[:, *tile.slices], tile)
    np.testing.assert_allclose(raster[0, *cells.T], residuals[:, 0], atol=1e-5)
    np.testing.assert_allclose(raster.ravel(), correction.evaluate_points(CELLS)[:, 0], atol=1e-5)


def test_covariance_far_from_faults_is_unchanged():
    cells = CELLS[CELLS[:, 1] < 20][::7]
    actual = make_covariance([np.add(BENT_TRACE, (0, 30))]).compute_cross_covariance(cells, cells)
    np.testing.assert_array_equal(actual.toarray(), PLAIN_COVARIANCE.compute_cross_covariance(cells, cells).toarray())


def test_polyline_set_turns_equal_sum_of_angles_of_segments():
    rng = np.random.default_rng(0)
    traces = make_random_traces(rng, count=6)
    line_indices = rng.integers(len(traces), size=500)
    points = rng.uniform(0, 60, (500, 2))
    offsets = (np.array(traces)[line_indices] - points[:, np.newaxis]) @ [1j, 1]
    expected = np.angle(offsets[:, 1:] / offsets[:, :-1]).sum(axis=1) / (2 * np.pi)
    actual = PolylineSet.from_polylines(traces).compute_subtended_turns(line_indices, *points.T)
    np.testing.assert_allclose(actual, expected, atol=1e-9)


def test_faulted_lattice_reproduces_step_across_fault():
    node_values = IS_EAST.reshape(1, *SHAPE)[:, 3::7, 3::7].astype(np.float32)
    lattice = FaultedLattice(node_values, step=7, offset=3, barriers=FaultBarriers([BENT_TRACE]))
    np.testing.assert_allclose(lattice.interpolate_points(CELLS)[:, 0], IS_EAST, atol=1e-6)


def test_faulted_lattice_random_faults_gives_same_bits_for_points_and_windows():
    rng = np.random.default_rng(0)
    barriers = FaultBarriers(make_random_traces(rng, count=15))
    lattice = FaultedLattice(rng.random((3, 12, 12), dtype=np.float32), step=5, offset=2, barriers=barriers)
    expected = lattice.interpolate_points(CELLS).T.reshape(3, *SHAPE)
    for tile in iterate_tiles(SHAPE, 17):
        np.testing.assert_array_equal(lattice.interpolate_window(tile, np.array([0, 2])), expected[::2, *tile.slices])


@pytest.mark.parametrize("is_regression", [pytest.param(False, id="classes"), pytest.param(True, id="values")])
def test_exact_method_outlier_beside_fault_stays_on_its_side(is_regression):
    stack = make_random_fields(0, 1, (120, 120))
    cells = sample_random_cells(3, stack, 40)
    cells = np.vstack([cells[np.abs(cells[:, 1] - 60) > 6], [[30, 59], [90, 59], [60, 59]]])
    target = np.where(cells[:, 1] < 60, 1, 0)
    target[[cells[:, 1].argmin(), -1]] = 2
    training_set = make_training_set(stack, cells, target * 1.0 if is_regression else target)
    evidence = Evidence(faults=(Fault(np.array([[-5, 59.5], [125, 59.5]])),))
    model = fit_with_options("exact", replace(training_set, evidence=evidence), trees=16)

    window = Window(50, 59, 20, 4)
    outputs = model.predict(stack[:, *window.slices].reshape(1, -1).T, list_all_cells(window.shape) + window.origin)
    actual = (outputs[:, 0] if is_regression else outputs.argmax(axis=1)).reshape(window.shape)
    assert actual[10, 0] == pytest.approx(2, abs=1e-5)
    assert actual[:, 1:].max() < 0.5
