"""The commands `predict-values` and `validate-values`."""

import json

import numpy as np
import pytest
from arrays import sample_random_cells
from grade_field import STACK, TRUE_VALUES
from osgeo import gdal
from rasters import compute_cell_centres, patch_gdal_to_flip_rows, read_raster, write_raster
from samples import read_features, write_sample_csv
from sklearn.metrics import r2_score, root_mean_squared_error

from exactforest.cli import main
from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.models.exact import regressor

NODATA_CORNER_SIZE = 9
MASKED_STACK = STACK.copy()
MASKED_STACK[:, :NODATA_CORNER_SIZE, :NODATA_CORNER_SIZE] = np.nan
SAMPLE_CELLS = sample_random_cells(1, MASKED_STACK, 120)
GRADES = np.exp(TRUE_VALUES[*SAMPLE_CELLS.T]).round(4)
CENSORED_GRADES = ["<0.5", *GRADES[1:]]  # The first sample is below the detection limit.
VALIDATED_METHODS = ["exact", "forest", "cart", "knn"]


def run_command(command, directory, *options, grades=CENSORED_GRADES):
    """Write the inputs to `directory`, run `command` with its output in `directory / "out"`, and return its status."""
    samples_path = directory / "samples.csv"
    predictors_path = directory / "predictors.tif"
    write_sample_csv(samples_path, compute_cell_centres(SAMPLE_CELLS), {"Co": grades})
    if not predictors_path.exists():
        write_raster(predictors_path, MASKED_STACK)
    inputs = ["--predictors", str(predictors_path), "--samples", str(samples_path), "--value-field", "Co"]
    return main([command, *inputs, "--out", str(directory / "out"), *options])


def read_metadata(run_directory):
    return json.loads((run_directory / "run.json").read_text("utf-8"))


def read_value_bands(run_directory):
    """Return the mean, the standard deviation and the quantiles as one raster."""
    return np.vstack(
        [read_raster(run_directory / f"{name}.tif") for name in ("mean", "standard_deviation", "quantiles")]
    )


def predict_with_two_quantiles(directory, *options):
    assert run_command("predict-values", directory, "--quantiles", "0.9", "0.025", "--trees", "16", *options) == 0
    return directory / "out"


@pytest.fixture(scope="module")
def linear_run(tmp_path_factory):
    return predict_with_two_quantiles(tmp_path_factory.mktemp("linear"))


@pytest.fixture(scope="module")
def log_run(tmp_path_factory):
    return predict_with_two_quantiles(tmp_path_factory.mktemp("log"), "--log", "--report")


@pytest.fixture(params=["linear_run", "log_run"])
def run_directory(request):
    return request.getfixturevalue(request.param)


def test_predict_values_reproduces_measured_values(run_directory):
    means, _, lower, upper = read_value_bands(run_directory)[:, *SAMPLE_CELLS[1:].T]
    for actual in (means, lower, upper):
        np.testing.assert_allclose(actual, GRADES[1:], rtol=2e-7)


def test_predict_values_std_is_positive_only_at_censored_sample(run_directory):
    stds = read_value_bands(run_directory)[1, *SAMPLE_CELLS.T]
    assert stds[0] > 0
    assert not stds[1:].any()


def test_predict_values_nodata_cells_are_nan(run_directory):
    assert np.isnan(read_value_bands(run_directory)).sum() == 4 * NODATA_CORNER_SIZE**2


def test_predict_values_positive_grades_give_no_negative_cell(run_directory):
    assert np.nanmin(read_value_bands(run_directory)) >= 0


def test_predict_values_quantile_bands_are_ascending(run_directory):
    _, _, lower, upper = read_value_bands(run_directory)
    assert not (lower > upper).any()


def test_predict_values_writes_sample_statuses(run_directory):
    statuses = [feature["status"] for feature in read_features(run_directory / "samples.gpkg")]
    assert statuses == ["censored"] + ["binding"] * 119


def test_predict_values_records_tree_count(run_directory):
    assert read_metadata(run_directory)["choice"]["trees"] == 16


def test_predict_values_report_shows_coverage(log_run):
    assert "Inside the 80% interval" in (log_run / "report.html").read_text("utf-8")


def test_predict_values_log_writes_positive_held_out_predictions(log_run):
    at_limit, *at_measurements = [feature["expected_exact"] for feature in read_features(log_run / "samples.gpkg")]
    assert at_limit is None
    assert min(at_measurements) > 0


@pytest.fixture(scope="module", params=["exact", "kriging"])
def held_out_and_validation_scores(request, tmp_path_factory):
    """The held-out scores of a prediction, and the rows of a validation, which refits the method in every fold."""
    directory = tmp_path_factory.mktemp("held_out")
    assert run_command("predict-values", directory, "--log", "--method", request.param) == 0
    assert run_command("validate-values", directory, "--log", "--methods", request.param) == 0
    return read_metadata(directory / "out")["held_out"], read_csv(directory / "out/validation.csv")


def test_predict_values_held_out_rmse_approximates_refitting(held_out_and_validation_scores):
    held_out, (method_row, _, _) = held_out_and_validation_scores
    assert held_out["logarithms"]
    assert held_out["rmse"] == pytest.approx(float(method_row["rmse"]), rel=0.1)


def test_predict_values_baseline_rmse_matches_validation(held_out_and_validation_scores):
    held_out, (_, _, mean_value_row) = held_out_and_validation_scores
    assert held_out["mean_value_rmse"] == pytest.approx(float(mean_value_row["rmse"]), abs=1e-3)


def test_predict_values_corrupted_raster_is_discarded(tmp_path, monkeypatch, capsys):
    write_raster(tmp_path / "predictors.tif", MASKED_STACK)  # Only the outputs are to be flipped.
    patch_gdal_to_flip_rows(monkeypatch)
    assert run_command("predict-values", tmp_path, "--trees", "16") == 1
    assert "misses 120 cells of hard data" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_predict_values_too_much_hard_data_fails(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(regressor, "MAX_HARD_DATA_CELLS", 100)
    assert run_command("predict-values", tmp_path) == 1
    assert "120 cells have hard data, and the limit is 100" in capsys.readouterr().err


def test_predict_values_log_knn_writes_original_units(tmp_path):
    assert run_command("predict-values", tmp_path, "--method", "knn", "--all-neighbours", "--log") == 0
    actual = read_raster(tmp_path / "out/mean.tif")[0, *SAMPLE_CELLS[1:].T]
    np.testing.assert_allclose(actual, GRADES[1:], rtol=1e-6)


def test_predict_values_log_of_zero_fails(tmp_path, capsys):
    assert run_command("predict-values", tmp_path, "--method", "cart", "--log", grades=[0, 0, *GRADES[2:]]) == 1
    assert "2 sampled cells" in capsys.readouterr().err


def test_predict_values_log_with_zero_as_missing_value_succeeds(tmp_path):
    options = ["--method", "cart", "--log", "--missing-values", "0"]
    assert run_command("predict-values", tmp_path, *options, grades=[0, 0, *GRADES[2:]]) == 0


@pytest.fixture(scope="module")
def validation_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("validation")
    assert run_command("validate-values", directory, "--log", "--trees", "16", "--methods", *VALIDATED_METHODS) == 0
    return directory / "out"


@pytest.fixture(scope="module")
def scores_by_method(validation_directory):
    return {row["method"]: row for row in read_csv(validation_directory / "validation.csv")}


def test_validate_values_lists_methods_then_baselines(scores_by_method):
    assert list(scores_by_method) == [*VALIDATED_METHODS, "nearest-sample", "mean-value"]


@pytest.mark.parametrize("method", VALIDATED_METHODS)
def test_validate_values_scores_match_scikit_learn(validation_directory, scores_by_method, method):
    features = read_features(validation_directory / "validation_samples.gpkg")[1:]  # The limit is not scored.
    true_values = np.log([feature["value"] for feature in features])
    predictions = np.log([feature[f"expected_{method}"] for feature in features])
    scores = scores_by_method[method]
    assert float(scores["rmse"]) == pytest.approx(root_mean_squared_error(true_values, predictions), rel=1e-3)
    assert float(scores["r2"]) == pytest.approx(r2_score(true_values, predictions), abs=1e-4)


def test_validate_values_reports_coverage_only_for_intervals(scores_by_method):
    assert [method for method in VALIDATED_METHODS if scores_by_method[method]["coverage"]] == ["exact", "forest"]


def test_validate_values_exact_rmse_exceeds_noise(scores_by_method):
    """A lower error would mean that the exact fit to the samples was scored."""
    assert float(scores_by_method["exact"]["rmse"]) > 0.2


def test_validate_values_test_layer_coverage_matches_written_quantiles(tmp_path):
    sampled_cells = SAMPLE_CELLS.tolist()
    cells = np.array([cell for cell in sample_random_cells(9, STACK, 200).tolist() if cell not in sampled_cells])
    cells = cells[cells.max(axis=1) >= NODATA_CORNER_SIZE]
    true_values = np.exp(TRUE_VALUES[*cells.T])
    write_sample_csv(tmp_path / "test.csv", compute_cell_centres(cells), {"Co": true_values})
    validation_options = ["--methods", "exact", "--test-samples", str(tmp_path / "test.csv")]
    assert run_command("validate-values", tmp_path, "--trees", "16", *validation_options) == 0
    assert run_command("predict-values", tmp_path, "--trees", "16") == 0

    lower, _, upper = read_raster(tmp_path / "out/quantiles.tif")[:, *cells.T]
    expected = np.mean((lower <= true_values) & (true_values <= upper))
    assert float(read_csv(tmp_path / "out/validation.csv")[0]["coverage"]) == pytest.approx(expected, abs=1e-4)


@pytest.fixture(scope="module")
def lapland_scores(tmp_path_factory, shared):
    """The validation of log cobalt in Lapland's till, for the default method and then the random forest."""
    directory = tmp_path_factory.mktemp("lapland")
    predictors_path = directory / "predictors.vrt"
    with gdal.ExceptionMgr():  # The other bands were interpolated from these samples.
        gdal.Translate(str(predictors_path), str(shared / "data/lapland/predictors.tif"), bandList=range(1, 10))
    samples_path = shared / "data/raw/lapland_shapefiles/IOCG_CLB_Till_Geochem_reg_511p.shp"
    inputs = ["--predictors", str(predictors_path), "--samples", str(samples_path), "--value-field", "Co_ppm_511"]
    options = ["--log", "--missing-values", "0", "--fold-count", "3"]
    assert main(["validate-values", *inputs, *options, "--out", str(directory)]) == 0
    return read_csv(directory / "validation.csv")[:2]


def test_validate_values_lapland_exact_is_more_accurate_than_forest(lapland_scores):
    exact_scores, forest_scores = lapland_scores
    assert float(exact_scores["rmse"]) < 0.9 * float(forest_scores["rmse"])


def test_validate_values_lapland_exact_has_nominal_coverage(lapland_scores):
    exact_scores, _ = lapland_scores
    assert 0.75 <= float(exact_scores["coverage"]) <= 0.85
