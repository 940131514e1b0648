"""Classification metrics and their standard errors."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from exactforest.engine.validation.scores import BootstrapScorer


@pytest.fixture
def two_bin_scores():
    """Of 4 samples with confidence 0.95, 3 are correct. Of 6 with confidence 0.65, 3 are correct."""
    probabilities = np.array([[0.95, 0.05]] * 4 + [[0.35, 0.65]] * 6)
    target = np.array([0, 0, 0, 1, 1, 1, 1, 0, 0, 0])
    return BootstrapScorer(target, block_indices=np.arange(10))(probabilities)


@pytest.mark.filterwarnings("ignore:A single label")
@settings(max_examples=40)
@given(sample_count=st.integers(2, 80), class_count=st.integers(2, 6), seed=st.integers(0, 999))
def test_classification_scores_match_sklearn(sample_count, class_count, seed):
    rng = np.random.default_rng(seed)
    target = rng.integers(class_count, size=sample_count)
    probabilities = rng.dirichlet(np.ones(class_count), size=sample_count)
    predicted = probabilities.argmax(axis=1)
    labels = range(class_count)
    expected_precision, expected_recall, *_ = metrics.precision_recall_fscore_support(
        target, predicted, labels=labels, average=None, zero_division=np.nan
    )
    expected_brier_score = class_count * metrics.mean_squared_error(np.eye(class_count)[target], probabilities)

    scores = BootstrapScorer(target, block_indices=np.arange(sample_count) // 3)(probabilities)

    assert scores.accuracy.value == pytest.approx(metrics.accuracy_score(target, predicted))
    assert scores.rand_index.value == pytest.approx(metrics.rand_score(target, predicted))
    assert scores.brier_score.value == pytest.approx(expected_brier_score)
    assert scores.recall.value == pytest.approx(expected_recall, nan_ok=True)
    assert scores.precision.value == pytest.approx(expected_precision, nan_ok=True)
    np.testing.assert_array_equal(scores.confusion_matrix, metrics.confusion_matrix(target, predicted, labels=labels))


def test_reliability_curve_summarises_occupied_bins(two_bin_scores):
    assert two_bin_scores.reliability_curve == pytest.approx(np.array([[0.65, 0.5, 6], [0.95, 0.75, 4]]))


def test_calibration_error_weights_bins_by_size(two_bin_scores):
    assert two_bin_scores.calibration_error.value == pytest.approx(0.6 * 0.15 + 0.4 * 0.2)


@pytest.mark.parametrize(
    ("block_count", "block_size"),
    [
        pytest.param(400, 1, id="independent_samples"),
        pytest.param(100, 20, id="large_blocks"),
        pytest.param(3000, 2, id="merged_blocks"),
    ],
)
def test_accuracy_standard_error_is_binomial_in_block_count(block_count, block_size):
    block_indices = np.repeat(np.arange(block_count), block_size)
    target = (block_indices % 4 == 0).astype(int)

    scores = BootstrapScorer(target, block_indices)(np.tile([1.0, 0.0], (len(target), 1)))

    expected = np.sqrt(0.75 * 0.25 / block_count)
    assert scores.accuracy.standard_error == pytest.approx(expected, rel=0.15)  # 200 resamples give 5% noise.


def test_recall_few_correct_samples_has_positive_standard_error():
    scores = BootstrapScorer(np.zeros(5, dtype=int), block_indices=np.arange(5))(np.tile([1.0, 0.0], (5, 1)))
    assert scores.recall.standard_error[0] > 0.1
