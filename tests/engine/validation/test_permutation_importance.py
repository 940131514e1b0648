"""Permutation importance on held-out samples."""

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells

from exactforest.engine.core.model import PredictiveModel
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.validation.cross_validation import evaluate_method
from exactforest.engine.validation.evaluation import EvaluationSplit
from exactforest.engine.validation.importance import PermutationImportance

CLASS_BOUNDARIES = (-0.4, 0.4)


class FirstPredictorModel(PredictiveModel):
    def predict(self, features, cells):
        return np.eye(3)[np.digitize(features[:, 0], CLASS_BOUNDARIES)]


def test_permutation_importance_scores_only_used_predictor():
    sample_count = 600
    stack = make_random_fields(seed=0, count=3, shape=(120, 120), smoothing_sigma=6)
    cells = sample_random_cells(0, stack, sample_count)
    training_set = make_training_set(stack, cells, np.digitize(stack[0, cells[:, 0], cells[:, 1]], CLASS_BOUNDARIES))
    split = EvaluationSplit(training_set, fold_indices=np.arange(sample_count) % 3)
    importance = PermutationImportance(training_set, seed=0, feedback=Feedback())

    evaluate_method(lambda _: FirstPredictorModel(), split, Feedback(), fold_callback=importance.add_fold)
    actual = [score.value for score in importance.compute_scores(held_out_distances_m=np.ones(sample_count))]

    # A misclassified sample has a Brier score of 2.
    class_proportions = np.bincount(training_set.target) / sample_count
    random_error_rate = 1 - np.sum(class_proportions**2)
    assert actual == pytest.approx([2 * random_error_rate, 0, 0, 0], rel=0.1)
