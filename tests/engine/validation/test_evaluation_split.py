"""The baselines and class counts of an evaluation split."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_training_set

from exactforest.engine.validation.evaluation import EvaluationSplit

STACK = np.zeros((1, 120, 120), np.float32)


@pytest.fixture
def two_fold_split():
    cells = [(0, 0), (0, 1), (0, 2), (0, 10), (0, 11)]
    training_set = make_training_set(STACK, cells, target=[0, 0, 0, 1, 0])
    return EvaluationSplit(training_set, fold_indices=np.array([1, 1, 1, 0, 0]))


def test_held_out_distances_use_other_folds(two_fold_split):
    assert two_fold_split.held_out_distances_m.tolist() == [10, 9, 8, 8, 9]


def test_nearest_sample_baseline_uses_other_folds(two_fold_split):
    assert two_fold_split.nearest_sample_baseline.confusion_matrix.tolist() == [[1, 3], [1, 0]]


def test_constant_baseline_uses_other_folds(two_fold_split):
    assert two_fold_split.constant_baseline.brier_score.value == pytest.approx(np.mean([0.5, 0.5, 0.5, 2, 0]))


def test_undersampled_class_names_count_groups_not_cells():
    training_set = make_training_set(STACK, [(0, column) for column in range(25)], target=[0] * 5 + [1] * 20)
    groups = np.array([0, 1, 2, 3, 4] + [8] * 10 + [9] * 10)
    split = EvaluationSplit(replace(training_set, groups=groups), fold_indices=groups % 2)
    assert split.undersampled_class_names == ["c1"]
