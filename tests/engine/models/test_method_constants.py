"""Ablation of the constants of the default method."""

from dataclasses import replace

import numpy as np
import pytest
from datasets import make_classification_dataset

from exactforest.engine.models.exact.method import ExactForest, fit
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS
from exactforest.engine.runs.serialisation import read_npz, write_npz
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.runtime.threads import limit_blas_threads
from exactforest.engine.settings.methods import MethodOptions

DATASET = make_classification_dataset(count=60, shape=(30, 30))


def fit_model(constants):
    with limit_blas_threads():
        return fit(DATASET.training_set, MethodOptions.from_flat_dict({"trees": 4}), Feedback(), constants=constants)


def predict_probabilities(constants):
    model = fit_model(constants).condition(DATASET.training_set, thread_count=1, feedback=Feedback())
    return model.predict(DATASET.features, DATASET.cells)


@pytest.fixture(scope="module")
def default_probabilities():
    return predict_probabilities(DEFAULT_CONSTANTS)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("anisotropy_strengths", (13,)),
        ("median_nugget", 0.5),
        ("calibration_weight", 0),
        ("coordinate_axis_count", 2),
        ("max_discriminant_count", 0),
        ("max_shrinkage", 0),
        ("sharpening_exponent", 1),
        ("probability_floor", 0.05),
    ],
)
def test_fit_changed_constant_changes_prediction(default_probabilities, name, value):
    actual = predict_probabilities(replace(DEFAULT_CONSTANTS, **{name: value}))
    assert (actual != default_probabilities).any()


def test_fit_changed_constant_leaves_later_fits_unchanged(default_probabilities):
    predict_probabilities(replace(DEFAULT_CONSTANTS, narrow_mean_sigma=0.4))
    np.testing.assert_array_equal(predict_probabilities(DEFAULT_CONSTANTS), default_probabilities)


def test_read_npz_changed_constant_restores_defaults(tmp_path):
    write_npz(tmp_path / "model.npz", {"fitted": fit_model(replace(DEFAULT_CONSTANTS, max_shrinkage=0))})
    stored_model = read_npz(tmp_path / "model.npz", {"fitted": ExactForest})["fitted"]
    assert stored_model.parameters.constants == DEFAULT_CONSTANTS
