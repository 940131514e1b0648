"""The tasks `predict` and `predict-values` with the method "kriging"."""

import numpy as np
import pytest
from arrays import make_random_fields
from field_area import GRID_SHAPE, SyntheticSurvey, read_predicted_labels
from rasters import read_raster
from samples import write_sample_csv

from exactforest import api

SAMPLE_INDICES = slice(80)
# The latent field of the survey's first predictor.
TRUE_GRADES = make_random_fields(seed=1, count=3, shape=GRID_SHAPE, smoothing_sigma=6)[0]


def predict_labels(survey, seed):
    run_directory, _ = survey.predict(f"seed_{seed}", SAMPLE_INDICES, method="kriging", seed=seed)
    return read_predicted_labels(run_directory)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="module")
def predicted_labels(survey):
    return predict_labels(survey, seed=0)


@pytest.fixture(scope="module")
def predicted_grades(survey):
    sample_grades = TRUE_GRADES[*survey.cells[SAMPLE_INDICES].T].astype(float)
    samples = write_sample_csv(survey.directory / "grades.csv", survey.xy[SAMPLE_INDICES], {"Cu": sample_grades})
    result = api.predict_values(
        predictors=(survey.raster,), samples=samples, value_field="Cu", method="kriging", out=survey.directory / "cu"
    )
    return read_raster(result.mean)[0]


def test_kriging_classes_honours_samples(survey, predicted_labels):
    actual = predicted_labels[*survey.cells[SAMPLE_INDICES].T]
    np.testing.assert_array_equal(actual, survey.sample_labels[SAMPLE_INDICES])


def test_kriging_classes_is_accurate(survey, predicted_labels):
    assert np.mean(predicted_labels == survey.true_labels) > 0.8


def test_kriging_classes_is_invariant_to_seed(survey, predicted_labels):
    np.testing.assert_array_equal(predict_labels(survey, seed=1), predicted_labels)


def test_kriging_values_honours_samples(survey, predicted_grades):
    rows, columns = survey.cells[SAMPLE_INDICES].T
    np.testing.assert_allclose(predicted_grades[rows, columns], TRUE_GRADES[rows, columns], atol=1e-6)


def test_kriging_values_is_accurate(predicted_grades):
    assert np.nanstd(predicted_grades - TRUE_GRADES) < 0.4 * TRUE_GRADES.std()
