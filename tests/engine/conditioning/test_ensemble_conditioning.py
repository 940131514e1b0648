"""The steps of the published method, compared with literal implementations."""

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields
from hypothesis import given, settings
from hypothesis import strategies as st
from qpsolvers import solve_qp
from scipy import stats
from scipy.spatial.distance import cdist

from exactforest.engine.conditioning.ensemble import (
    SIGNED_DISTANCE_MARGIN,
    ClassMapEnsemble,
    compute_realisations,
    condition_ensemble_weights,
)
from exactforest.engine.conditioning.gibbs import sample_truncated_normal
from exactforest.engine.conditioning.signed_distances import NODATA_CLASS_INDEX, compute_signed_distances
from exactforest.engine.core.constraints import INSIDE_SIGN, Constraints, Origin
from exactforest.engine.runtime.feedback import Feedback

SHAPE = (10, 12)
CLASS_COUNT = 3
MEMBER_COUNT = 60
REALISATION_COUNT = 25
SAMPLE_COUNT = 14

_rng = np.random.default_rng(0)
SAMPLE_INDICES = _rng.choice(np.prod(SHAPE), SAMPLE_COUNT, replace=False)
SAMPLE_CLASSES = _rng.integers(CLASS_COUNT, size=SAMPLE_COUNT)
PRIOR_WEIGHTS = _rng.standard_normal((CLASS_COUNT, REALISATION_COUNT, MEMBER_COUNT))


def compute_reference_distances(class_map, class_count, cell_size=(1, 1)):
    """Return the signed distances `(class_count, valid_cell_count)`, from the distances between all pairs of cells."""
    valid_mask = class_map != NODATA_CLASS_INDEX
    scale = np.array(cell_size) / min(cell_size)
    coordinates = np.argwhere(valid_mask) * scale
    pair_distances = cdist(coordinates, coordinates)
    diagonal = np.hypot(*(class_map.shape * scale))
    signed_distances = []
    for class_index in range(class_count):
        is_inside = class_map[valid_mask] == class_index
        distances_to_class = pair_distances[:, is_inside].min(axis=1, initial=diagonal)
        distances_to_others = pair_distances[:, ~is_inside].min(axis=1, initial=diagonal)
        signed_distances.append(np.where(is_inside, -distances_to_others, distances_to_class))
    return np.array(signed_distances)


def condition_as_published(member_distances, class_index):
    """Return one class's conditioned fields by the paper's literal steps: PCA, and then the primal program."""
    mean = member_distances.mean(axis=0)
    left_vectors, singular_values, components = np.linalg.svd(member_distances - mean, full_matrices=False)
    is_significant = singular_values > 1e-8 * singular_values[0]
    components = components[is_significant]
    scores = (member_distances - mean) @ components.T
    variances = scores.var(axis=0, ddof=1)
    signs = np.where(SAMPLE_CLASSES == class_index, -1, 1)

    fields = []
    for weights in PRIOR_WEIGHTS[class_index]:
        prior_scores = scores.mean(axis=0) + np.sqrt(variances) * (weights @ left_vectors[:, is_significant])
        conditioned_scores = solve_qp(
            P=np.diag(1 / variances),
            q=-prior_scores / variances,
            G=-(components[:, SAMPLE_INDICES] * signs).T,
            h=signs * mean[SAMPLE_INDICES] - SIGNED_DISTANCE_MARGIN,
            solver="daqp",
        )
        fields.append(mean + conditioned_scores @ components)
    return fields


@pytest.fixture(scope="module")
def class_maps():
    trend = make_random_fields(0, CLASS_COUNT, SHAPE, smoothing_sigma=2)
    return [
        (trend + make_random_fields(member + 1, CLASS_COUNT, SHAPE, smoothing_sigma=1)).argmax(axis=0)
        for member in range(MEMBER_COUNT)
    ]


@pytest.fixture(scope="module")
def realisations(class_maps):
    ensemble = ClassMapEnsemble(class_maps.__getitem__, MEMBER_COUNT, CLASS_COUNT, cell_size_m=(1, 1))
    cells = list_all_cells(SHAPE)
    constraints = Constraints(
        cells=cells[SAMPLE_INDICES],
        target=SAMPLE_CLASSES,
        signs=np.full(SAMPLE_COUNT, INSIDE_SIGN),
        margins=np.full(SAMPLE_COUNT, SIGNED_DISTANCE_MARGIN),
        origins=np.full(SAMPLE_COUNT, Origin.FIELD),
        competing_class_margin=SIGNED_DISTANCE_MARGIN,
    )
    feedback = Feedback()
    distances = ensemble.compute_member_distances(
        range(MEMBER_COUNT), constraints.cells, thread_count=1, feedback=feedback
    )
    weights = [
        condition_ensemble_weights(
            distances[index], constraints, index, PRIOR_WEIGHTS[index], gibbs_seed=None, feedback=feedback
        )
        for index in range(CLASS_COUNT)
    ]
    return compute_realisations(ensemble, np.array(weights), cells, thread_count=2, feedback=feedback)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 999),
    present_class_count=st.integers(1, 4),
    cell_size=st.sampled_from([(1, 1), (25, 10), (3, 9)]),
)
def test_compute_signed_distances_matches_definition(seed, present_class_count, cell_size):
    class_map = make_random_fields(seed, present_class_count, (9, 13), smoothing_sigma=2).argmax(axis=0)
    class_map[np.random.default_rng(seed).random(class_map.shape) < 0.2] = NODATA_CLASS_INDEX
    actual = compute_signed_distances(class_map, 4, cell_size, np.argwhere(class_map != NODATA_CLASS_INDEX))
    np.testing.assert_allclose(actual, compute_reference_distances(class_map, 4, cell_size), rtol=1e-5)


@pytest.mark.parametrize("cell_size", [(1, 1), (12, 10), (3, 9)])
@pytest.mark.parametrize("shape", [(20, 140), (140, 20)])
@pytest.mark.parametrize("cell_step", [1, 50])
def test_compute_signed_distances_near_and_far_classes_match_definition(shape, cell_size, cell_step):
    rng = np.random.default_rng(0)
    class_map = rng.choice(3, shape, p=[0.7, 0.28, 0.02])
    class_map[3, 4] = 3  # Up to 136 cells away. Class 4 is absent.
    class_map[8:18, 8:18] = NODATA_CLASS_INDEX
    cells = np.argwhere(class_map != NODATA_CLASS_INDEX)[::cell_step]
    actual = compute_signed_distances(class_map, 5, cell_size, cells)
    expected = compute_reference_distances(class_map, 5, cell_size)[:, ::cell_step]
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


def test_compute_realisations_matches_published_algorithm(class_maps, realisations):
    distances = np.array([compute_reference_distances(class_map, CLASS_COUNT) for class_map in class_maps])
    fields = [condition_as_published(distances[:, index], index) for index in range(CLASS_COUNT)]
    np.testing.assert_array_equal(realisations, np.argmin(fields, axis=0))


def test_compute_realisations_honours_samples(realisations):
    assert (realisations[:, SAMPLE_INDICES] == SAMPLE_CLASSES).all()


def test_compute_realisations_are_distinct(realisations):
    assert len(np.unique(realisations, axis=0)) == REALISATION_COUNT


def test_sample_truncated_normal_matches_rejection_sampling():
    covariance = np.array([[1, 0.6, -0.2], [0.6, 2, 0.3], [-0.2, 0.3, 0.5]])
    lower_bounds = np.array([0.5, -1, 0.2])
    proposals = np.random.default_rng(0).multivariate_normal(np.zeros(3), covariance, 100_000)
    expected = proposals[(proposals >= lower_bounds).all(axis=1)].T
    initial_states = np.tile(lower_bounds[:, np.newaxis], 3000)
    actual = sample_truncated_normal(np.linalg.inv(covariance), lower_bounds, initial_states, (0,), Feedback())
    for actual_values, expected_values in zip(actual, expected, strict=True):
        assert stats.ks_2samp(actual_values, expected_values).pvalue > 0.001
