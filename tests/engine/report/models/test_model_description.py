"""Selection of a model's description."""

import subprocess
import sys
from dataclasses import replace

import pytest
from datasets import fit_with_options, make_classification_dataset

from exactforest.engine.report.models.description import describe_model


@pytest.mark.parametrize(
    ("method", "options", "expected_text"),
    [
        pytest.param("forest", {"trees": 16}, "regression forest of 16 trees", id="forest"),
        pytest.param("cart", {"unpruned": True}, "unpruned decision tree", id="cart"),
        pytest.param("knn", {"nearest": 3}, "k = 3", id="knn"),
    ],
)
def test_describe_model_back_transformed_regressor_names_method(method, options, expected_text):
    training_set, *_ = make_classification_dataset(count=20)
    training_set = replace(training_set, class_names=(), target=training_set.target.astype(float))
    model = fit_with_options(method, training_set, **options).with_inverse_transform((), is_log_transformed=True)
    assert expected_text in describe_model(model).text


def test_describe_model_constant_classifier_names_cause():
    training_set, *_ = make_classification_dataset()
    model = fit_with_options("fisher", training_set.select_rows(training_set.target != 1), target_class="c1")
    assert "one side only" in describe_model(model).text


def test_description_import_loads_no_other_method():
    script = "import sys, exactforest.engine.report.models.description; print(*sys.modules)"
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    deferred_modules = {
        "sklearn",
        "matplotlib",
        "exactforest.engine.models.baselines",
        "exactforest.engine.models.published",
    }
    assert deferred_modules.isdisjoint(process.stdout.split())
