"""Properties that all multiclass baselines share."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from arrays import make_random_fields, make_training_set, sample_random_cells
from datasets import fit_with_options, make_classification_dataset
from hypothesis import given, settings
from hypothesis import strategies as st

from exactforest.engine.models import registry
from exactforest.engine.report.models.description import describe_model
from exactforest.engine.runtime.errors import Cancelled
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.methods import MethodOptions

MULTICLASS_METHODS = ["forest", "svm", "regression-kriging", "cart", "knn", "spatial-logit"]
TRAINING_SET, MAP_FEATURES, MAP_CELLS, MAP_CLASSES = make_classification_dataset(count=150)


class CancelledFeedback(Feedback):
    def cancelled(self):
        return True


@pytest.fixture(scope="module", params=MULTICLASS_METHODS)
def method(request):
    return request.param


@pytest.fixture(scope="module")
def model(method):
    return fit_with_options(method, TRAINING_SET, threads=1)


def test_predict_copied_model_beats_chance(model):
    copied_model = copy.deepcopy(model)  # Cluster workers receive a copy.
    predicted_classes = copied_model.predict(MAP_FEATURES, MAP_CELLS).argmax(axis=1)
    assert np.mean(predicted_classes == MAP_CLASSES) > 0.65  # Random guessing scores about 0.35.


def test_describe_model_returns_text(model):
    assert describe_model(model).text


def test_get_selected_parameters_is_valid_json(model):
    assert json.loads(json.dumps(model.get_selected_parameters(), allow_nan=False))


def test_predict_is_invariant_to_units_and_threads(method, model):
    scale = np.float32(2**-40)  # A power of two introduces no rounding.
    scaled_stack = TRAINING_SET.predictor_grid.overview * scale
    scaled_training_set = make_training_set(scaled_stack, TRAINING_SET.cells, TRAINING_SET.target)

    actual = fit_with_options(method, scaled_training_set, threads=2).predict(MAP_FEATURES * scale, MAP_CELLS)

    expected = model.predict(MAP_FEATURES, MAP_CELLS)
    min_agreement = 0.98 if method == "cart" else 1  # CART rounds its thresholds in the predictor's own units.
    assert np.isclose(actual, expected, atol=1e-5).mean() >= min_agreement


@settings(max_examples=12)
@given(
    target=st.lists(st.integers(0, 3), min_size=1, max_size=9), is_constant=st.booleans(), is_one_group=st.booleans()
)
def test_predict_degenerate_training_set_returns_probabilities(method, target, is_constant, is_one_group):
    stack = make_random_fields(seed=0, count=2, shape=(6, 6), smoothing_sigma=1)
    stack[1] = np.round(stack[1])
    if is_constant:
        stack[:] = 0
    cells = sample_random_cells(0, stack, len(target))
    training_set = make_training_set(stack, cells, target, categorical_indices=[1], class_names=tuple("abcde"))
    if is_one_group:
        training_set = replace(training_set, groups=np.zeros_like(training_set.groups))
    options = {"trees": 4} if method == "forest" else {}

    model = fit_with_options(method, training_set, **options)
    probabilities = model.predict(stack.reshape(2, -1).T, np.argwhere(np.ones((6, 6))))

    assert probabilities.shape == (36, 5)
    assert probabilities.min() >= 0
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)
    unsampled_classes = np.setdiff1d(range(5), target)
    assert not probabilities[:, unsampled_classes].any()
    assert model.predict(training_set.features[:0], training_set.cells[:0]).shape == (0, 5)


@pytest.mark.parametrize("method_name", ["exact", *MULTICLASS_METHODS])
def test_fit_cancelled_feedback_raises(method_name):
    with pytest.raises(Cancelled):
        registry.fit_and_condition(method_name, TRAINING_SET, MethodOptions(), CancelledFeedback())
