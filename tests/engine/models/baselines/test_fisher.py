"""Fisher's discriminant, against a worked example from a lecture and against scikit-learn."""

import json

import numpy as np
import pytest
from arrays import make_training_set
from datasets import BARREN_FEATURES, ORE_FEATURES, UNLABELLED_FEATURES, fit_with_options, make_classification_dataset
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from exactforest.cli import main
from exactforest.engine.report.models.description import describe_model
from exactforest.engine.runtime.errors import UserError

TRAINING_SET, MAP_FEATURES, MAP_CELLS, _ = make_classification_dataset()
EXAMPLE_COEFFICIENTS = np.array([0.6151, 0.5469, -1.1099, 0.0934])


def make_table_training_set(features, target, **options):
    """Return a training set whose samples fill a grid of one row."""
    stack = np.float32(features).T[:, np.newaxis, :]
    cells = [(0, column) for column in range(len(target))]
    return make_training_set(stack, cells, target, **options)


@pytest.fixture(scope="module")
def example_model():
    training_set = make_table_training_set(ORE_FEATURES + BARREN_FEATURES, [0] * 5 + [1] * 5, class_names=("A", "B"))
    return fit_with_options("fisher", training_set)


@pytest.fixture
def imbalanced_training_set():
    """Class c1 has 2 samples with mean 10, and class c0 has 6 with mean 2."""
    return make_table_training_set([[9], [11], [0], [1], [2], [3], [4], [2]], [1, 1, 0, 0, 0, 0, 0, 0])


@pytest.fixture(scope="module")
def run_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("fisher")
    predictors = write_raster(directory / "predictors.tif", TRAINING_SET.predictor_grid.overview)
    labels = np.array(["a", "b", "c"])[TRAINING_SET.target]
    samples = write_sample_csv(directory / "points.csv", compute_cell_centres(TRAINING_SET.cells), {"rock": labels})
    input_arguments = ["--predictors", predictors.path, "--samples", samples.path, "--class-field", "rock"]
    method_arguments = ["--method", "fisher", "--target-class", "c"]
    assert main(["predict", *input_arguments, *method_arguments, "--report", "--out", str(directory)]) == 0
    return directory


def read_discriminant(run_directory):
    """Return the scores that the recorded coefficients give on the grid, and the recorded threshold."""
    parameters = json.loads((run_directory / "run.json").read_text(encoding="utf-8"))["choice"]
    coefficients = list(parameters["coefficients"].values())
    return np.tensordot(coefficients, TRAINING_SET.predictor_grid.overview, axes=1), parameters["threshold"]


def test_fisher_example_coefficients(example_model):
    actual = list(example_model.get_selected_parameters()["coefficients"].values())
    np.testing.assert_allclose(actual, EXAMPLE_COEFFICIENTS, atol=5e-5)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        pytest.param("threshold", pytest.approx(4.788, abs=5e-4), id="threshold"),
        pytest.param("f", pytest.approx(14.871, abs=5e-4), id="f_statistic"),
        pytest.param("p_value", pytest.approx(0.0055, abs=5e-5), id="p_value"),
        pytest.param("share_correct", 1, id="training_accuracy"),
        pytest.param("degrees_of_freedom", [4, 5], id="degrees_of_freedom"),
    ],
)
def test_fisher_example_statistics(example_model, key, expected):
    assert example_model.get_selected_parameters()[key] == expected


def test_fisher_example_scores(example_model):
    scores = example_model.predict_extra_rasters(np.float32(UNLABELLED_FEATURES), cells=None)
    np.testing.assert_allclose(scores[:, 0], [3.94, 29.43], atol=0.005)


def test_fisher_example_classes(example_model):
    probabilities = example_model.predict(np.float32(UNLABELLED_FEATURES), cells=None)
    assert probabilities.argmax(axis=1).tolist() == [1, 0]


def test_fisher_example_contributions(example_model):
    contributions = EXAMPLE_COEFFICIENTS * (np.mean(ORE_FEATURES, axis=0) - np.mean(BARREN_FEATURES, axis=0))
    _, coefficient_table = describe_model(example_model).elements
    actual = [float(row[-1]) for row in coefficient_table.rows]
    np.testing.assert_allclose(actual, 100 * contributions / contributions.sum(), rtol=2e-3)


def test_fisher_multiclass_without_target_class_raises():
    with pytest.raises(UserError, match="c0, c1, c2"):
        fit_with_options("fisher", TRAINING_SET)


def test_fisher_one_vs_rest_matches_sklearn():
    reference = LinearDiscriminantAnalysis(priors=[0.5, 0.5])
    reference.fit(TRAINING_SET.features.astype(float), TRAINING_SET.target != 2)

    model = fit_with_options("fisher", TRAINING_SET, target_class="c2")

    assert model.output_class_names == ("c2", "not c2")
    expected = reference.predict_proba(MAP_FEATURES)
    np.testing.assert_allclose(model.predict(MAP_FEATURES, MAP_CELLS), expected, atol=0.005)


@pytest.mark.parametrize("threshold_rule", ["midpoint", "weighted"])
def test_fisher_default_target_is_rarer_class(imbalanced_training_set, threshold_rule):
    model = fit_with_options("fisher", imbalanced_training_set, fisher_threshold=threshold_rule)
    assert model.get_selected_parameters()["target_class"] == "c1"


@pytest.mark.parametrize(("threshold_rule", "expected_boundary"), [("midpoint", 6), ("weighted", 4)])
def test_fisher_threshold_rule_sets_boundary(imbalanced_training_set, threshold_rule, expected_boundary):
    model = fit_with_options("fisher", imbalanced_training_set, fisher_threshold=threshold_rule)
    features = np.float32([[expected_boundary - 0.01], [expected_boundary + 0.01]])
    assert model.predict(features, cells=None).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("extra_column", "expected_message"),
    [
        pytest.param(
            TRAINING_SET.features[:, 0] - 300 * TRAINING_SET.features[:, 2], "use p0, p2, p3:", id="collinear"
        ),
        pytest.param(np.full(len(TRAINING_SET), 0.1), "use p3:", id="constant"),
    ],
)
def test_fisher_singular_predictors_raise_with_names(extra_column, expected_message):
    features = np.column_stack([TRAINING_SET.features, extra_column])
    with pytest.raises(UserError, match=expected_message):
        fit_with_options("fisher", make_table_training_set(features, TRAINING_SET.target % 2))


def test_fisher_too_few_samples_raises():
    training_set = make_table_training_set(ORE_FEATURES[:2] + BARREN_FEATURES[:3], [0, 0, 1, 1, 1])
    with pytest.raises(UserError, match=r"samples \(5\) than varying predictors \(4\)"):
        fit_with_options("fisher", training_set)


def test_fisher_redundant_indicators_are_dropped():
    codes = np.round(TRAINING_SET.features[:, 0])
    features = np.column_stack([codes, codes > 0])
    training_set = make_table_training_set(features, TRAINING_SET.target // 2, categorical_indices=[0, 1])

    model = fit_with_options("fisher", training_set)

    assert len(model.get_selected_parameters()["coefficients"]) == len(np.unique(codes)) - 1


def test_fisher_unsampled_target_class_is_never_predicted():
    model = fit_with_options("fisher", TRAINING_SET.select_rows(TRAINING_SET.target != 1), target_class="c1")
    assert model.output_class_names == ("c1", "not c1")
    assert (model.predict(MAP_FEATURES, MAP_CELLS) == [0, 1]).all()


def test_fisher_run_score_raster_matches_coefficients(run_directory):
    expected, _ = read_discriminant(run_directory)
    np.testing.assert_allclose(read_raster(run_directory / "score.tif")[0], expected, atol=1e-7)


def test_fisher_run_prediction_matches_threshold(run_directory):
    scores, threshold = read_discriminant(run_directory)
    expected = np.where(scores > threshold, 1, 2)
    np.testing.assert_array_equal(read_raster(run_directory / "prediction.tif")[0], expected)


def test_fisher_run_report_lists_contributions(run_directory):
    assert "Contribution" in (run_directory / "report.html").read_text(encoding="utf-8")
