"""The accuracy estimate of an update, which reuses the held-out predictions of the previous run where it can."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from field_area import SyntheticSurvey, read_run_json
from rasters import read_raster
from samples import read_features, write_sample_csv
from update_cases import (
    assign_other_label,
    edit_run_json,
    is_full_fit,
    read_class_names,
    read_probabilities,
    read_sample_predictions,
)

BASE_SAMPLE_COUNT = 160  # 40 additional samples are exactly one fifth of the total.
UPDATED_SAMPLE_COUNT = 190
NEW_SAMPLES = slice(BASE_SAMPLE_COUNT, UPDATED_SAMPLE_COUNT)
REMOVED_SAMPLE_COUNT = 10
CORRECTED_SAMPLES = slice(REMOVED_SAMPLE_COUNT, 170)
ACCURACY_TOLERANCE = 0.08  # About three standard errors of an accuracy estimated from 200 samples.

SKLEARN_IMPORT_SCRIPT = """
import sys
from exactforest.cli import main
assert main() == 0
print("sklearn" in sys.modules)
"""


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("update_accuracy"))


@pytest.fixture(scope="module")
def base_run(survey):
    run_directory, _ = survey.predict("base", slice(BASE_SAMPLE_COUNT), trees=16)
    return run_directory


@pytest.fixture(scope="module")
def updated_run(survey, base_run):
    run_directory, _ = survey.predict("updated", slice(UPDATED_SAMPLE_COUNT), previous=base_run)
    return run_directory


def read_estimated_accuracy(run_directory):
    return read_run_json(run_directory)["estimated_accuracy"]


def read_sample_field(run_directory, field_name):
    return np.array([feature[field_name] for feature in read_features(run_directory / "samples.gpkg")])


def read_held_out_probabilities(run_directory):
    return read_sample_field(run_directory, "held_out_probability")


def assert_estimate_matches_true_accuracy(survey, run_directory):
    true_accuracy = np.mean(read_sample_predictions(survey, run_directory) == survey.sample_labels)
    assert read_estimated_accuracy(run_directory) == pytest.approx(true_accuracy, abs=ACCURACY_TOLERANCE)


def reuses_held_out_predictions(run_directory, previous_run):
    """Return whether the samples of `previous_run`, which are listed first, kept their held-out probabilities."""
    previous_probabilities = read_held_out_probabilities(previous_run)
    probabilities = read_held_out_probabilities(run_directory)
    assert np.isfinite(probabilities.astype(float)).all()
    return np.array_equal(probabilities[: len(previous_probabilities)], previous_probabilities)


def test_update_estimate_needs_no_full_fit_or_report(survey, updated_run):
    assert not is_full_fit(updated_run)
    assert not (updated_run / "report.html").exists()
    assert_estimate_matches_true_accuracy(survey, updated_run)


def test_update_estimate_is_close_to_independent_run(survey, updated_run, tmp_path):
    independent_run, _ = survey.predict(tmp_path / "independent", slice(UPDATED_SAMPLE_COUNT), trees=16)
    expected = read_estimated_accuracy(independent_run)
    # The tolerance is halved because both estimates use mostly the same samples.
    assert read_estimated_accuracy(updated_run) == pytest.approx(expected, abs=ACCURACY_TOLERANCE / 2)


def test_update_previous_samples_keep_held_out_predictions(base_run, updated_run):
    assert reuses_held_out_predictions(updated_run, base_run)


def test_update_new_samples_take_probability_from_previous_map(survey, base_run, updated_run):
    class_names = read_class_names(base_run)
    band_indices = [class_names.index(label) for label in survey.sample_labels[NEW_SAMPLES]]
    rows, columns = survey.cells[NEW_SAMPLES].T
    expected = read_probabilities(base_run)[band_indices, rows, columns]
    assert read_held_out_probabilities(updated_run)[BASE_SAMPLE_COUNT:] == pytest.approx(expected, abs=1e-4)


def test_update_new_samples_take_class_from_previous_map(survey, base_run, updated_run):
    expected = read_sample_predictions(survey, base_run, NEW_SAMPLES)
    actual = read_sample_field(updated_run, "expected_class")[BASE_SAMPLE_COUNT:]
    assert actual.tolist() == expected.tolist()


def test_update_suspect_ranks_cover_all_samples(updated_run):
    assert sorted(read_sample_field(updated_run, "suspect_rank")) == list(range(1, UPDATED_SAMPLE_COUNT + 1))


def test_update_held_out_accuracy_matches_sample_layer(survey, updated_run):
    is_correct = read_sample_field(updated_run, "expected_class") == survey.sample_labels[:UPDATED_SAMPLE_COUNT]
    assert read_run_json(updated_run)["held_out"]["accuracy"] == pytest.approx(is_correct.mean(), abs=1e-4)


def test_update_misclassified_new_samples_lower_estimate(survey, base_run, updated_run, tmp_path):
    labels = survey.sample_labels.copy()
    labels[NEW_SAMPLES] = np.where(labels[NEW_SAMPLES] == "Granite", "砂岩", "Granite")
    run_directory, _ = survey.predict(tmp_path / "run", slice(UPDATED_SAMPLE_COUNT), labels, previous=base_run)
    assert read_estimated_accuracy(run_directory) < read_estimated_accuracy(updated_run) - ACCURACY_TOLERANCE


@pytest.mark.parametrize(
    ("sample_count", "expected_reuse"),
    [pytest.param(200, True, id="one_fifth_new"), pytest.param(201, False, id="over_one_fifth_new")],
)
def test_update_refits_folds_above_new_sample_limit(survey, base_run, tmp_path, sample_count, expected_reuse):
    run_directory, _ = survey.predict(tmp_path / "run", slice(sample_count), previous=base_run)
    assert not is_full_fit(run_directory)
    assert reuses_held_out_predictions(run_directory, base_run) == expected_reuse
    assert_estimate_matches_true_accuracy(survey, run_directory)


def test_update_many_removed_samples_refits_folds(survey, base_run, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", slice(100), previous=base_run)
    assert read_held_out_probabilities(run_directory).tolist() != read_held_out_probabilities(base_run)[:100].tolist()
    assert_estimate_matches_true_accuracy(survey, run_directory)


def test_update_chain_accumulates_new_samples_until_refit(survey, base_run, tmp_path):
    previous_run = base_run
    reuse_flags = []
    for sample_count in (175, 190, 205, 220):
        run_directory, _ = survey.predict(tmp_path / str(sample_count), slice(sample_count), previous=previous_run)
        assert_estimate_matches_true_accuracy(survey, run_directory)
        reuse_flags.append(reuses_held_out_predictions(run_directory, previous_run))
        previous_run = run_directory
    assert reuse_flags == [True, True, False, True]


def test_update_without_stored_held_out_predictions_refits_folds(survey, base_run, tmp_path):
    previous_run = shutil.copytree(base_run, tmp_path / "previous")
    (previous_run / "held_out.npz").unlink()
    file_names = [name for name in read_run_json(previous_run)["files"] if name != "held_out.npz"]
    edit_run_json(previous_run, files=file_names)

    run_directory, _ = survey.predict(tmp_path / "run", slice(170), previous=previous_run)
    assert not is_full_fit(run_directory)
    assert not reuses_held_out_predictions(run_directory, previous_run)
    assert_estimate_matches_true_accuracy(survey, run_directory)


def test_update_full_fit_estimate_equals_independent_run(survey, base_run, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", slice(170), previous=base_run, trees=8)
    independent_run, _ = survey.predict(tmp_path / "independent", slice(170), trees=8)
    assert is_full_fit(run_directory)
    assert read_estimated_accuracy(run_directory) == read_estimated_accuracy(independent_run)
    assert read_held_out_probabilities(run_directory).tolist() == read_held_out_probabilities(independent_run).tolist()


@pytest.fixture(scope="module")
def relabelled_index(base_run):
    """The index of the remaining sample with the highest held-out probability."""
    return REMOVED_SAMPLE_COUNT + read_held_out_probabilities(base_run)[REMOVED_SAMPLE_COUNT:].argmax()


@pytest.fixture(scope="module")
def corrected_labels(survey, relabelled_index):
    return assign_other_label(survey.sample_labels, relabelled_index)


@pytest.fixture(scope="module")
def corrected_run(survey, base_run, corrected_labels):
    run_directory, _ = survey.predict("corrected", CORRECTED_SAMPLES, corrected_labels, previous=base_run)
    return run_directory


def test_update_remaining_samples_keep_held_out_class(base_run, corrected_run):
    expected = read_sample_field(base_run, "expected_class")[REMOVED_SAMPLE_COUNT:]
    actual = read_sample_field(corrected_run, "expected_class")[: BASE_SAMPLE_COUNT - REMOVED_SAMPLE_COUNT]
    assert actual.tolist() == expected.tolist()


def test_update_relabelled_sample_is_scored_by_new_class(corrected_run, relabelled_index):
    feature = read_features(corrected_run / "samples.gpkg")[relabelled_index - REMOVED_SAMPLE_COUNT]
    assert feature["held_out_probability"] < 0.1
    assert feature["suspect_rank"] <= 3


def test_update_accuracy_excludes_removed_samples(survey, corrected_run, corrected_labels):
    is_correct = read_sample_field(corrected_run, "expected_class") == corrected_labels[CORRECTED_SAMPLES]
    assert read_run_json(corrected_run)["held_out"]["accuracy"] == pytest.approx(is_correct.mean(), abs=1e-4)
    assert_estimate_matches_true_accuracy(survey, corrected_run)


@pytest.fixture(scope="module")
def clustered_indices(survey):
    """The indices of 95 samples in the north-west corner."""
    return np.flatnonzero((survey.cells < (20, 24)).all(axis=1))[:95]


@pytest.fixture(scope="module")
def clustered_base_run(survey, clustered_indices):
    run_directory, _ = survey.predict("clustered_base", clustered_indices[:80], trees=16)
    return run_directory


@pytest.fixture(scope="module")
def clustered_case(survey, clustered_indices, clustered_base_run):
    return survey.predict("clustered", clustered_indices, previous=clustered_base_run)


def read_extrapolation_mask(run_directory):
    return read_raster(run_directory / "untested.tif")[0] == 1


def test_update_clustered_samples_has_no_global_estimate(clustered_base_run, clustered_case):
    run_directory, _ = clustered_case
    assert reuses_held_out_predictions(run_directory, clustered_base_run)
    assert read_estimated_accuracy(run_directory) is None


def test_update_clustered_samples_masks_distant_cells(survey, clustered_indices, clustered_case):
    run_directory, _ = clustered_case
    extrapolation_mask = read_extrapolation_mask(run_directory)
    rows, columns = survey.cells[clustered_indices].T
    assert extrapolation_mask[34:].all()
    assert not extrapolation_mask[rows, columns].any()


def test_update_clustered_samples_estimates_tested_area(survey, clustered_case):
    run_directory, _ = clustered_case
    rows, columns = survey.cells.T
    is_tested = ~read_extrapolation_mask(run_directory)[rows, columns]
    is_correct = read_sample_predictions(survey, run_directory) == survey.sample_labels
    true_accuracy = is_correct[is_tested].mean()
    estimate = read_run_json(run_directory)["vouched"]
    assert estimate["share"] == pytest.approx(is_tested.mean(), abs=0.03)
    assert estimate["share"] < 0.35
    # The bounds are asymmetric because the estimate is conservative by design.
    assert true_accuracy - 2 * ACCURACY_TOLERANCE < estimate["accuracy"] < true_accuracy + ACCURACY_TOLERANCE


def test_update_clustered_samples_warns_of_tested_fraction(clustered_case):
    run_directory, log = clustered_case
    tested_fraction = read_run_json(run_directory)["vouched"]["share"]
    assert any(f"{tested_fraction:.0%} of the map" in warning for warning in log.warnings)


def test_update_with_estimate_does_not_import_sklearn(survey, tmp_path):
    def detect_sklearn_import(sample_count, *extra_arguments):
        columns = {"class": survey.sample_labels[:sample_count]}
        samples = write_sample_csv(tmp_path / "samples.csv", survey.xy[:sample_count], columns)
        inputs = ["--predictors", survey.raster.path, "--samples", samples.path, "--class-field", "class"]
        command = [sys.executable, "-c", SKLEARN_IMPORT_SCRIPT, "predict", *inputs, *extra_arguments]
        return subprocess.check_output(command, cwd=tmp_path).split()[-1]

    assert detect_sklearn_import(60, "--trees", "8", "--out", "previous") == b"True"
    assert detect_sklearn_import(70, "--previous", "previous", "--out", "run") == b"False"
    assert read_estimated_accuracy(tmp_path / "run") > 0.5
