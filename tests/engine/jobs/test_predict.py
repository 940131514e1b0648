"""The `predict` command, from input files to output files."""

import numpy as np
import pytest
from field_area import read_run_json
from rasters import patch_gdal_to_flip_rows
from samples import read_features
from scipy import stats
from tiled_survey import CLASS_NAMES, TiledSurvey, assert_rasters_equal
from validation_cases import read_csv_rows

from exactforest.cli import main

CLASS_CODES = (1, 2, 3)
VOTE_COUNT = 250
QUANTISATION_STEP = 1 / 250  # Probabilities and entropy are stored as bytes.
EARTH_RADIUS_KM = 6371


def count_votes(realisations):
    """Count the realisations of each class: (realisation_count, ...) to (class_count, ...)."""
    return np.array([(realisations == code).sum(axis=0) for code in CLASS_CODES])


def rank_class_codes(vote_counts):
    """Return the class codes in descending order of `vote_counts` (class_count, cell_count), lowest first in a tie."""
    return np.argsort(-vote_counts, axis=0, kind="stable") + 1


def make_small_survey(directory, **grid_options):
    return TiledSurvey(directory, shape=(40, 50), sample_count=25, **grid_options)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return TiledSurvey(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="module")
def rasters(survey):
    """The rasters of a run with every optional raster."""
    return survey.predict("run", "--trees", 24, "--realisation-bands", "--runner-up", "--applicability")


@pytest.fixture(scope="module")
def run_directory(survey, rasters):
    return survey.directory / "run"


@pytest.fixture(scope="module")
def vote_counts(survey, rasters):
    """The stored steps of the probabilities, (class_count, valid_cell_count)."""
    return np.round(rasters["probabilities"][:, survey.valid_mask] * VOTE_COUNT)


@pytest.mark.parametrize("raster_name", ["prediction", "realisations"])
def test_predict_honours_samples(survey, rasters, raster_name):
    assert (survey.get_values_at_samples(rasters[raster_name]) == survey.sample_codes).all()


def test_entropy_is_zero_at_samples(survey, rasters):
    assert (survey.get_values_at_samples(rasters["entropy"]) == 0).all()


def test_sample_statuses_are_binding(run_directory):
    assert {feature["status"] for feature in read_features(run_directory / "samples.gpkg")} == {"binding"}


def test_rasters_share_predictor_nodata(survey, rasters):
    for name in rasters.keys() - {"runner_up"}:
        assert (np.isfinite(rasters[name]) == survey.valid_mask).all(), name


def test_prediction_is_most_probable_class(survey, rasters, vote_counts):
    np.testing.assert_array_equal(rasters["prediction"][0, survey.valid_mask], rank_class_codes(vote_counts)[0])


def test_runner_up_is_second_class_unless_unanimous(survey, rasters, vote_counts):
    is_unanimous = vote_counts.max(axis=0) == VOTE_COUNT
    expected = np.where(is_unanimous, np.nan, rank_class_codes(vote_counts)[1])
    np.testing.assert_array_equal(rasters["runner_up"][0, survey.valid_mask], expected)


def test_realisation_frequencies_approximate_probabilities(survey, rasters):
    frequencies = count_votes(rasters["realisations"][:, survey.valid_mask]) / len(rasters["realisations"])
    assert np.abs(frequencies - rasters["probabilities"][:, survey.valid_mask]).mean() < 0.02


def test_entropy_matches_probabilities(survey, rasters, vote_counts):
    expected = stats.entropy(vote_counts / VOTE_COUNT, base=len(CLASS_CODES))
    np.testing.assert_allclose(rasters["entropy"][0, survey.valid_mask], expected, atol=0.51 * QUANTISATION_STEP)


def test_class_table_counts_predicted_cells(rasters, run_directory):
    class_rows = read_csv_rows(run_directory / "classes.csv")
    actual = [(int(row["code"]), row["class"], int(row["cells"])) for row in class_rows]
    expected = [(code, CLASS_NAMES[code - 1], (rasters["prediction"] == code).sum()) for code in CLASS_CODES]
    assert actual == expected


def test_run_json_records_format_and_settings(run_directory):
    metadata = read_run_json(run_directory)
    assert metadata["format"] == 3
    assert metadata["settings"]["seed"] == 0
    assert metadata["choice"]["trees"] == 24


def test_estimated_accuracy_matches_true_accuracy(survey, rasters, run_directory):
    expected = (rasters["prediction"][0] == survey.true_codes).sum() / survey.valid_mask.sum()
    # The tolerance is three standard errors for 90 samples.
    assert read_run_json(run_directory)["estimated_accuracy"] == pytest.approx(expected, abs=0.12)


def test_predict_is_invariant_to_threads_and_sample_order(survey):
    shuffled_path = survey.write_samples("shuffled.csv", np.random.default_rng(0).permutation(len(survey.cells)))
    expected = survey.predict("serial", "--trees", 16, "--threads", 1)
    actual = survey.predict("parallel", "--trees", 16, "--threads", 4, samples_path=shuffled_path)
    assert_rasters_equal(actual, expected)


@pytest.mark.parametrize(
    ("method", "options"),
    [
        pytest.param("exact", [], id="exact"),
        pytest.param("kriging", [], id="kriging"),
        pytest.param("exact-published", ["--realisations", 12, "--trees", 120], id="exact_published"),
    ],
)
def test_predict_geographic_grid_honours_samples(tmp_path, method, options):
    survey = make_small_survey(tmp_path, crs="EPSG:4326", origin=(25.0, 68.0), cell_size=0.01)
    rasters = survey.predict("run", "--realisation-bands", "--method", method, *options)
    assert (survey.get_values_at_samples(rasters["realisations"]) == survey.sample_codes).all()


def test_class_areas_on_geographic_grid_depend_on_latitude(tmp_path):
    survey = make_small_survey(tmp_path, crs="EPSG:4326", origin=(20.0, 75.0), cell_size=0.5)
    prediction = survey.predict("run", "--trees", 4)["prediction"][0]
    actual = [float(row["area_km2"]) for row in read_csv_rows(tmp_path / "run/classes.csv")]

    row_latitudes = 75 - 0.5 * (np.arange(len(prediction)) + 0.5)
    cell_area_by_row = (EARTH_RADIUS_KM * np.radians(0.5)) ** 2 * np.cos(np.radians(row_latitudes))
    expected = [cell_area_by_row @ (prediction == code).sum(axis=1) for code in CLASS_CODES]
    # At these latitudes, areas on the ellipsoid exceed those on the sphere by less than 1%.
    np.testing.assert_allclose(actual, expected, rtol=0.01)


def test_predict_corrupted_output_is_discarded(survey, monkeypatch, capsys):
    patch_gdal_to_flip_rows(monkeypatch)
    assert main(survey.build_argv("corrupted", "--trees", 4)) == 1
    assert "misses" in capsys.readouterr().err
    assert not (survey.directory / "corrupted").exists()


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param(["--sampler", "gibbs"], "applies only to exact-published", id="sampler_with_exact"),
        pytest.param(["--method", "kriging", "--trees", 10], "not to kriging", id="trees_with_kriging"),
        pytest.param(["--method", "svm", "--trees", 10], "not to svm", id="trees_with_svm"),
        pytest.param(["--smoothing", -1], "must lie between", id="negative_smoothing"),
        pytest.param(["--margin", "nan"], "must lie between", id="nan_margin"),
        pytest.param(["--trees", 0], "must lie between", id="zero_trees"),
    ],
)
def test_predict_invalid_option_fails(survey, capsys, options, expected_message):
    assert main(survey.build_argv("invalid", *options)) == 1
    assert expected_message in capsys.readouterr().err


@pytest.fixture(scope="module")
def custom_simulation(tmp_path_factory):
    """The directory and the rasters of a run with 13 realisations and a smoothing of 35."""
    survey = make_small_survey(tmp_path_factory.mktemp("simulation"))
    rasters = survey.predict("run", "--trees", 4, "--realisations", 13, "--smoothing", 35, "--realisation-bands")
    return survey.directory / "run", rasters


def test_realisations_option_sets_band_count(custom_simulation):
    _, rasters = custom_simulation
    assert len(rasters["realisations"]) == 13


def test_realisations_option_keeps_probability_resolution(custom_simulation):
    _, rasters = custom_simulation
    assert len(np.unique(np.nan_to_num(rasters["probabilities"]))) > 200


def test_smoothing_option_is_recorded(custom_simulation):
    run_directory, _ = custom_simulation
    assert read_run_json(run_directory)["choice"]["smoothing"] == 35
