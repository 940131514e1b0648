"""The support vector machine."""

import numpy as np
import pytest
from datasets import make_classification_dataset
from sklearn.svm import SVC

from exactforest.engine.models import registry
from exactforest.engine.models.baselines import svm
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize(
    ("kernel", "gamma"), [pytest.param("linear", 0, id="linear"), pytest.param("rbf", 0.5, id="radial")]
)
def test_compute_margins_matches_libsvm(class_count, kernel, gamma):
    training_set, features, *_ = make_classification_dataset()
    target = training_set.target % class_count
    reference = SVC(C=3, kernel=kernel, gamma=gamma, decision_function_shape="ovo")
    expected = reference.fit(training_set.features, target).decision_function(features)
    if class_count == 2:  # scikit-learn negates the decision function of a binary problem.
        expected = -expected[:, np.newaxis]

    model = svm.fit_one_vs_one_svm(training_set.features, target, svm.SvmHyperparameters(cost=3, gamma=gamma))
    actual = model.compute_margins(features)[np.triu_indices(class_count, k=1)].T

    np.testing.assert_allclose(actual, expected, atol=1e-3)


def test_svm_subsampled_training_set_warns(monkeypatch):
    monkeypatch.setattr(svm, "MAX_TRAINING_SAMPLES", 50)
    training_set, *_ = make_classification_dataset(count=200)
    feedback = Feedback()

    registry.fit_and_condition("svm", training_set, MethodOptions(), feedback)

    assert "50 of the 200" in feedback.warnings[0]
