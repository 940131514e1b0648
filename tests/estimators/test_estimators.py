"""The scikit-learn estimators: exactness, scikit-learn's conventions, and agreement with the command."""

import doctest
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rasters import write_raster
from samples import write_sample_csv
from scipy import ndimage
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import estimator_checks

from exactforest import api
from exactforest.estimators import ExactForestClassifier, ExactForestRegressor, _classifier, _regressor

ORIGIN = (500_000.0, 7_000_000.0)
CELL_SIZE = 10.0
TRANSFORM = (ORIGIN[0], CELL_SIZE, 0, ORIGIN[1], 0, -CELL_SIZE)
CLASS_NAMES = np.array(["basalt", "granite", "shale"])


def to_coordinates(cells):
    return ORIGIN + (cells[:, ::-1] + 0.5) * (CELL_SIZE, -CELL_SIZE)


def make_dataset(shape=(40, 50), sample_count=90, seed=0):
    """Return smooth predictors with a NoData corner, targets that depend on them, and samples of the targets."""
    generator = np.random.default_rng(seed)
    stack = ndimage.gaussian_filter(generator.normal(size=(3, *shape)), (0, 4, 4)).astype(np.float32)
    values = np.exp((stack[0] + stack[1]) / stack.std() / 2).astype(np.float64)
    labels = CLASS_NAMES[np.digitize(values, np.quantile(values, (1 / 3, 2 / 3)))]
    stack[2, :3, :4] = np.nan
    valid_cells = np.argwhere(np.isfinite(stack[2]))
    cells = generator.permutation(valid_cells)[:sample_count]
    return SimpleNamespace(
        stack=stack,
        valid_cells=valid_cells,
        label_grid=labels,
        cells=cells,
        coordinates=to_coordinates(cells),
        labels=labels[*cells.T],
        values=values[*cells.T],
    )


def make_estimator(estimator_class, dataset, **parameters):
    defaults = {"predictors": dataset.stack, "transform": TRANSFORM, "n_estimators": 16, "random_state": 0}
    return estimator_class(**defaults | parameters)


@pytest.fixture(scope="module")
def dataset():
    return make_dataset()


@pytest.fixture(scope="module")
def classifier(dataset):
    return make_estimator(ExactForestClassifier, dataset).fit(dataset.coordinates, dataset.labels)


@pytest.fixture(scope="module")
def regressor(dataset):
    return make_estimator(ExactForestRegressor, dataset).fit(dataset.coordinates, dataset.values)


@pytest.fixture(params=["classifier", "regressor"])
def case(request, dataset):
    """A fitted estimator of each kind, an unfitted clone of it, and its target."""
    fitted = request.getfixturevalue(request.param)
    target = dataset.labels if request.param == "classifier" else dataset.values
    return SimpleNamespace(fitted=fitted, unfitted=clone(fitted), target=target)


@settings(max_examples=12)
@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(5, 30), st.integers(5, 30)),
    sample_count=st.integers(2, 12),
)
def test_simulate_random_labels_honours_samples(seed, shape, sample_count):
    dataset = make_dataset(shape, sample_count, seed)
    labels = np.arange(sample_count) % 3
    model = make_estimator(ExactForestClassifier, dataset).fit(dataset.coordinates, labels)
    realisations = model.simulate(n_realisations=4)
    assert (realisations[:, *dataset.cells.T] == labels).all()


def test_predict_proba_at_samples_is_one_hot(classifier, dataset):
    expected = dataset.labels[:, np.newaxis] == CLASS_NAMES
    np.testing.assert_array_equal(classifier.predict_proba(dataset.coordinates), expected)


def test_predict_grid_unsampled_cells_beats_chance(classifier, dataset):
    assert (classifier.predict_grid() == dataset.label_grid).mean() > 0.75


def test_predict_proba_grid_matches_points(classifier, dataset):
    expected = classifier.predict_proba(to_coordinates(dataset.valid_cells))
    actual = classifier.predict_proba_grid()[:, *dataset.valid_cells.T].T
    np.testing.assert_allclose(actual, expected, atol=1e-6)


def test_simulate_frequency_tends_to_probability(classifier):
    frequencies = (classifier.simulate(1000) == CLASS_NAMES[0]).mean(axis=0).filled(np.nan)
    np.testing.assert_allclose(frequencies, classifier.predict_proba_grid()[0], atol=0.07)


def test_simulate_more_realisations_keeps_first_ones(classifier):
    np.testing.assert_array_equal(classifier.simulate(7)[:3], classifier.simulate(3))


def test_simulate_no_realisations_raises(classifier):
    with pytest.raises(ValueError, match="n_realisations == 0, must be >= 1"):
        classifier.simulate(0)


def test_classifier_predict_grid_masks_nodata(classifier, dataset):
    np.testing.assert_array_equal(classifier.predict_grid().mask, np.isnan(dataset.stack[2]))


def test_regressor_predict_grid_nodata_is_nan(regressor, dataset):
    np.testing.assert_array_equal(np.isnan(regressor.predict_grid()), np.isnan(dataset.stack[2]))


def test_regressor_predict_at_samples_is_exact(regressor, dataset):
    mean, std = regressor.predict(dataset.coordinates, return_std=True)
    np.testing.assert_allclose(mean, dataset.values, rtol=1e-6)
    np.testing.assert_array_equal(std, 0)


def test_regressor_simulate_reproduces_samples_and_moments(regressor):
    realisations = regressor.simulate(200)
    mean, std = regressor.predict_grid(return_std=True)
    np.testing.assert_array_equal(np.isnan(realisations).all(axis=0), np.isnan(mean))
    np.testing.assert_allclose(realisations[:, std == 0] / mean[std == 0], 1, rtol=1e-6)
    mean_errors = (realisations.mean(axis=0) - mean)[std > 0] / std[std > 0]
    assert np.sqrt(np.mean(mean_errors**2)) < 1.5 / 200**0.5
    np.testing.assert_allclose(regressor.simulate(3), realisations[:3], rtol=1e-5, atol=1e-5)


def test_regressor_fit_shared_cell_warns_and_averages(regressor, dataset):
    coordinates = np.vstack([dataset.coordinates, dataset.coordinates[:1] + 1])
    values = np.append(dataset.values, dataset.values[0] + 2)
    with pytest.warns(UserWarning, match=r"rows \[0, 90\]"):
        model = clone(regressor).fit(coordinates, values)
    assert model.predict(coordinates[:1]) == pytest.approx(dataset.values[0] + 1)


@pytest.fixture
def run_options(dataset, tmp_path):
    write_raster(tmp_path / "stack.tif", dataset.stack, origin=ORIGIN, cell_size=CELL_SIZE)
    write_sample_csv(tmp_path / "samples.csv", dataset.coordinates, {"unit": dataset.labels, "grade": dataset.values})
    paths = {"predictors": tmp_path / "stack.tif", "samples": tmp_path / "samples.csv", "out": tmp_path / "run"}
    return paths | {"trees": 16, "seed": 0}


def test_classifier_same_seed_matches_predict_task(classifier, run_options):
    expected = api.predict(class_field="unit", **run_options).read("probabilities")
    np.testing.assert_allclose(classifier.predict_proba_grid(), expected, atol=1e-6)


def test_regressor_same_seed_matches_predict_values_task(regressor, run_options):
    expected = api.predict_values(value_field="grade", **run_options).read("mean")
    np.testing.assert_allclose(regressor.predict_grid(), expected, rtol=1e-5)


def test_estimator_type_is_recognised(classifier, regressor):
    assert is_classifier(classifier)
    assert is_regressor(regressor)


@pytest.mark.parametrize("estimator_class", [ExactForestClassifier, ExactForestRegressor])
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_estimators_unfitted,
    ],
)
def test_estimator_passes_sklearn_check(estimator_class, check):
    check(estimator_class.__name__, estimator_class())


def test_predict_grid_unfitted_raises(case):
    with pytest.raises(NotFittedError):
        case.unfitted.predict_grid()


def test_fit_shuffled_rows_and_threads_gives_same_grid(case, dataset):
    order = np.random.default_rng(1).permutation(len(case.target))
    model = case.unfitted.set_params(n_jobs=2).fit(dataset.coordinates[order], case.target[order])
    np.testing.assert_array_equal(model.predict_grid(), case.fitted.predict_grid())


def test_fit_leaves_predictors_unchanged(classifier, dataset):
    np.testing.assert_array_equal(classifier.predictors, make_dataset().stack)


def test_fit_data_frame_matches_arrays(case, dataset):
    frame = pd.DataFrame(dataset.coordinates, columns=["easting", "northing"])
    model = case.unfitted.fit(frame, pd.Series(case.target))
    np.testing.assert_array_equal(model.predict_grid(), case.fitted.predict_grid())


def test_predict_swapped_columns_raises(case, dataset):
    frame = pd.DataFrame(dataset.coordinates, columns=["easting", "northing"])
    model = case.unfitted.fit(frame, case.target)
    with pytest.raises(ValueError, match=r"columns \['easting', 'northing'\]"):
        model.predict(frame[["northing", "easting"]])


def test_cross_val_score_in_pipeline_has_skill(case, dataset):
    pipeline = make_pipeline(FunctionTransformer(lambda kilometres: 1000 * kilometres), case.unfitted)
    scores = cross_val_score(pipeline, dataset.coordinates / 1000, case.target, cv=3, error_score="raise")
    assert 0.5 < scores.mean() < 1


def test_grid_search_refits_best_parameters(classifier, dataset):
    search = GridSearchCV(classifier, {"n_estimators": [4, 8]}, cv=2, scoring="neg_log_loss", error_score="raise")
    np.testing.assert_array_equal(search.fit(dataset.coordinates, dataset.labels).classes_, CLASS_NAMES)


def test_pickled_estimator_predicts_same_grid(case):
    restored = pickle.loads(pickle.dumps(case.fitted))
    np.testing.assert_array_equal(restored.predict_grid(), case.fitted.predict_grid())


def test_fit_categorical_band_separates_unordered_codes():
    codes = np.random.default_rng(0).integers(0, 6, (30, 30))
    cells = np.argwhere(np.ones_like(codes))[::7]
    model = ExactForestClassifier(codes, categorical_features=[0], n_estimators=16, random_state=0)
    model.fit(cells[:, ::-1] + 0.5, codes[*cells.T] % 2)
    assert (model.predict_grid() == codes % 2).mean() > 0.95


@pytest.mark.parametrize(
    ("parameters", "expected_message"),
    [
        pytest.param({"predictors": None}, "predictors must be an array", id="no_predictors"),
        pytest.param({"predictors": np.ones(5)}, r"got \(5,\)", id="one_dimension"),
        pytest.param({"predictors": np.full((2, 40, 50), np.inf)}, r"infinite .* bands \[0, 1\]", id="infinite"),
        pytest.param({"predictors": np.ma.masked_all((40, 50))}, "predictors is NaN", id="masked"),
        pytest.param({"transform": (0, 10, 1, 0, 1, -10)}, "without rotation", id="rotated"),
        pytest.param({"transform": None}, "outside the grid", id="missing_transform"),
        pytest.param({"categorical_features": [3]}, r"from 0 to 2, got \[3\]", id="band_index"),
        pytest.param({"n_estimators": 1}, "n_estimators == 1, must be >= 2", id="n_estimators"),
        pytest.param({"n_jobs": 0}, "n_jobs must be .* got 0", id="n_jobs"),
    ],
)
def test_fit_invalid_parameter_raises(case, dataset, parameters, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        case.unfitted.set_params(**parameters).fit(dataset.coordinates, case.target)


@pytest.mark.parametrize(
    ("cells", "labels", "expected_message"),
    [
        pytest.param([[9, 9], [20, 5], [9, 9.2]], [0, 1, 1], r"different labels .* rows \[0, 2\]", id="shared_cell"),
        pytest.param([[9, 9], [40, 5]], [0, 1], r"outside the grid, in the rows \[1\]", id="outside"),
        pytest.param([[0, 0], [9, 9]], [0, 1], r"predictors is NaN, in the rows \[0\]", id="nodata"),
        pytest.param([[9, np.nan], [9, 9]], [0, 1], "X contains NaN", id="nan_coordinate"),
        pytest.param([[9, 9], [20, 5]], [0, np.nan], "y contains NaN", id="nan_label"),
        pytest.param([[9, 9], [20, 5]], ["shale", None], r"missing labels, in the rows \[1\]", id="none_label"),
        pytest.param([[9, 9], [20, 5]], [1, 1], "at least 2 classes", id="one_class"),
        pytest.param([[9, 9], [20, 5]], [0.5, 1.7], "continuous", id="continuous"),
        pytest.param([[9, 9], [20, 5]], [0, 1, 1], "inconsistent numbers", id="length"),
    ],
)
def test_fit_invalid_samples_raises(classifier, cells, labels, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        clone(classifier).fit(to_coordinates(np.array(cells)), labels)


def test_fit_three_columns_raises(case):
    with pytest.raises(ValueError, match=r"\(n_samples, 2\).* got \(90, 3\)"):
        case.unfitted.fit(np.ones((90, 3)), case.target)


def test_estimators_without_gdal_fit_and_predict():
    script = (
        "import sys; sys.modules['osgeo'] = None\n"
        "from exactforest.estimators import ExactForestClassifier\n"
        "model = ExactForestClassifier([[0, 1], [2, 3]]).fit([[0, 0], [1, 1]], [5, 7])\n"
        "print(model.predict_grid().diagonal())"
    )
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.stdout.strip() == "[5 7]", process.stderr


@pytest.mark.parametrize("module", [_classifier, _regressor])
def test_docstring_examples_pass(module):
    results = doctest.testmod(module)
    assert results.attempted > 0
    assert results.failed == 0
