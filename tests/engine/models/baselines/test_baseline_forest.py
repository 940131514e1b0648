"""The standard random forest and its tuning."""

from dataclasses import replace

import numpy as np
import pytest
from datasets import fit_with_options, make_classification_dataset
from sklearn.ensemble import RandomForestClassifier

from exactforest.engine.models.plain_forest import tune_tree_parameters
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.execution import ExecutionOptions


def test_forest_classifier_matches_sklearn():
    training_set, features, cells, _ = make_classification_dataset(count=120)
    model = fit_with_options("forest", training_set, trees=300)
    parameters = model.get_selected_parameters()
    reference = RandomForestClassifier(
        n_estimators=300,
        max_features=parameters["predictors_per_split"],
        max_samples=parameters["sample_fraction"],
        min_samples_leaf=parameters["leaf_size"],
        random_state=0,
    )
    expected = reference.fit(training_set.features, training_set.target).predict_proba(features)

    actual = model.predict(features, cells)

    assert np.abs(actual - expected).mean() < 0.025  # Two independent forests of 300 trees differ by about 0.02.


def test_forest_regressor_too_few_trees_raises():
    training_set, *_ = make_classification_dataset(count=20)
    training_set = replace(training_set, class_names=(), target=training_set.target.astype(float))
    with pytest.raises(UserError, match="“Trees” is 8, but a map of values takes 16 to 2000 trees"):
        fit_with_options("forest", training_set, trees=8)


def test_tune_tree_parameters_noisy_labels_increase_leaf_size():
    def tune_leaf_size(noise):
        training_set, *_ = make_classification_dataset(count=300, noise=noise)
        return tune_tree_parameters(training_set, ExecutionOptions(), Feedback()).leaf_size

    assert tune_leaf_size(noise=0) < tune_leaf_size(noise=4)
