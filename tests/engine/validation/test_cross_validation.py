"""Refitting of a method on each fold."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_training_set, sample_random_cells
from scipy.spatial.distance import cdist

from exactforest.engine.core.model import PredictiveModel
from exactforest.engine.runtime.errors import Cancelled, UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.validate import CrossValidationOptions
from exactforest.engine.validation.cross_validation import assign_folds, evaluate_method, fit_fold_models
from exactforest.engine.validation.evaluation import EvaluationSplit
from exactforest.engine.validation.folds import assign_matched_folds

STACK = np.zeros((1, 150, 150), np.float32)


class SpyModel(PredictiveModel):
    """Predicts each query cell's row, its column, and its distance to the nearest training sample."""

    def __init__(self, training_set):
        self.training_set = training_set

    def predict(self, features, cells):
        return np.column_stack([cells, cdist(cells, self.training_set.cells).min(axis=1)])


def make_samples(cells):
    return make_training_set(STACK, cells, np.arange(len(cells)) % 2)


@pytest.fixture(scope="module")
def samples():
    return make_samples(sample_random_cells(0, STACK, 300))


@pytest.fixture(scope="module")
def spy_result(samples):
    fold_indices = assign_matched_folds(samples, fold_count=4, seed=0)
    return evaluate_method(SpyModel, EvaluationSplit(samples, fold_indices), Feedback())


def test_assign_folds_single_group_raises(samples):
    samples = replace(samples, groups=np.zeros_like(samples.groups))
    with pytest.raises(UserError, match="one group"):
        assign_folds(samples, CrossValidationOptions(), seed=0)


def test_evaluate_method_preserves_sample_order(samples, spy_result):
    np.testing.assert_array_equal(spy_result.predictions[:, :2], samples.cells)


def test_evaluate_method_fits_to_other_folds_only(samples, spy_result):
    fold_indices = spy_result.split.fold_indices
    is_other_fold = fold_indices[:, np.newaxis] != fold_indices
    expected = np.where(is_other_fold, cdist(samples.cells, samples.cells), np.inf).min(axis=1)
    assert spy_result.predictions[:, 2] == pytest.approx(expected)


def test_evaluate_method_cancellation_stops_before_next_fold(samples):
    fitted_models = []

    def fit_model(training_set):
        fitted_models.append(SpyModel(training_set))
        return fitted_models[-1]

    class CancelAfterFirstFit(Feedback):
        def cancelled(self):
            return len(fitted_models) > 0

    with pytest.raises(Cancelled):
        evaluate_method(fit_model, EvaluationSplit(samples, np.arange(len(samples)) % 5), CancelAfterFirstFit())
    assert len(fitted_models) == 1


def test_fit_fold_models_holds_out_hard_data_by_group_or_distance():
    # Columns 0 and 50 are evaluated. Column 51 is in the group of column 0; columns 1 and 52 have their own groups.
    training_set = replace(
        make_samples([(0, column) for column in (0, 1, 50, 51, 52)]),
        is_training_sample=np.array([True, False, True, False, False]),
        groups=np.array([5, 9, 3, 5, 1]),
    )

    fold_models = fit_fold_models(SpyModel, training_set, np.array([0, 1]), Feedback())

    training_columns = [model.training_set.cells[:, 1].tolist() for _, model in fold_models]
    assert training_columns == [[50, 52], [0, 1, 51]]
