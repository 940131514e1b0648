"""Estimation of a map's accuracy from held-out samples."""

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from scipy.spatial.distance import cdist

from exactforest.engine.core.model import PredictiveModel
from exactforest.engine.models import registry
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.validation.cross_validation import evaluate_method
from exactforest.engine.validation.evaluation import EvaluationSplit
from exactforest.engine.validation.folds import assign_matched_folds
from exactforest.engine.validation.map_accuracy import estimate_map_accuracy

STACK = make_random_fields(seed=0, count=3, shape=(120, 120), smoothing_sigma=6)
CLASS_MAP = np.digitize(STACK[0], (-0.4, 0.4))
RANDOM_CLASS_MAP = np.random.default_rng(0).integers(3, size=CLASS_MAP.shape)


class InverseDistanceModel(PredictiveModel):
    """A purely spatial classifier, whose confidence decreases with distance from the samples."""

    def __init__(self, training_set):
        self.training_set = training_set

    def predict(self, features, cells):
        weights = np.maximum(cdist(cells, self.training_set.cells), 1e-3) ** -5
        return weights @ np.eye(3)[self.training_set.target] / weights.sum(axis=1, keepdims=True)


def sample_class_map(class_map, cells, stack=STACK):
    return make_training_set(stack, cells, class_map[cells[:, 0], cells[:, 1]])


def make_regular_cells(count_per_side, spacing):
    return np.argwhere(np.ones((count_per_side, count_per_side))) * spacing + spacing // 2


def fit_default_method(training_set):
    """Return the conditioned model and the function that fits a fold."""
    options = MethodOptions.from_flat_dict({"threads": 1})
    fitted_model = registry.fit_method("exact", training_set, options, Feedback())
    model = registry.condition_model(fitted_model, training_set, 1, Feedback())
    return model, fitted_model.create_fold_fitter(1, Feedback())


def estimate_accuracy(model, fit_fold, training_set):
    """Return the held-out accuracy, and the estimate of the map's accuracy with its standard error."""
    split = EvaluationSplit(training_set, assign_matched_folds(training_set, fold_count=5, seed=0))
    result = evaluate_method(fit_fold, split, Feedback())
    return result.scores.accuracy.value, estimate_map_accuracy(result, model, training_set, Feedback()).accuracy


def test_estimate_regular_grid_corrects_pessimistic_folds():
    stack = STACK[1:]  # Without the predictor that defines the classes.
    training_set = sample_class_map(CLASS_MAP, make_regular_cells(count_per_side=15, spacing=8), stack)
    model, fit_fold = fit_default_method(training_set)
    rows, columns = np.argwhere(np.ones(CLASS_MAP.shape))[::7].T
    probabilities = model.predict(stack[:, rows, columns].T, np.column_stack([rows, columns]))
    true_accuracy = np.mean(probabilities.argmax(axis=1) == CLASS_MAP[rows, columns])

    held_out_accuracy, estimate = estimate_accuracy(model, fit_fold, training_set)

    held_out_bias = true_accuracy - held_out_accuracy
    assert held_out_bias > 0.1
    assert abs(estimate.value - true_accuracy) < min(estimate.standard_error, held_out_bias / 2)


def test_estimate_random_labels_stays_at_chance():
    training_set = sample_class_map(RANDOM_CLASS_MAP, sample_random_cells(0, STACK, 150))
    model, fit_fold = fit_default_method(training_set)

    _, estimate = estimate_accuracy(model, fit_fold, training_set)

    assert estimate.value < 1 / 3 + 2 * estimate.standard_error < 0.45


def test_estimate_uninformative_confidence_stays_at_chance():
    training_set = sample_class_map(RANDOM_CLASS_MAP, make_regular_cells(count_per_side=24, spacing=5))
    _, estimate = estimate_accuracy(InverseDistanceModel(training_set), InverseDistanceModel, training_set)
    assert estimate.value == pytest.approx(1 / 3, abs=0.06)


def test_estimate_fully_sampled_map_equals_held_out_accuracy():
    training_set = sample_class_map(CLASS_MAP, make_regular_cells(count_per_side=30, spacing=1), STACK[:, :30, :30])
    model = InverseDistanceModel(training_set)
    held_out_accuracy, estimate = estimate_accuracy(model, InverseDistanceModel, training_set)
    assert estimate.value == held_out_accuracy < 1


def test_estimate_dense_samples_matches_true_error_rate():
    stack = STACK[1:]
    class_map = make_random_fields(seed=1, count=3, shape=CLASS_MAP.shape, smoothing_sigma=4).argmax(axis=0)
    training_set = sample_class_map(class_map, sample_random_cells(0, stack, 2000), stack)
    model, fit_fold = fit_default_method(training_set)
    cells = np.argwhere(np.ones(class_map.shape))
    cells = cells[~training_set.contains_cells(cells)]
    expected = np.mean(model.predict(stack[:, *cells.T].T, cells).argmax(axis=1) != class_map[*cells.T])
    _, estimate = estimate_accuracy(model, fit_fold, training_set)
    assert 1 - estimate.value == pytest.approx(expected, rel=0.2)
