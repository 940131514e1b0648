"""Every later step on a run of release 1.0.0 or 2.0.0 gives the result of release 2.0.0 (tests/stored/README.md)."""

import json
import shutil
from functools import cache
from importlib.metadata import version
from unittest import mock

import numpy as np
import pytest
from released_runs import (
    CLASS_TABLE,
    EXPECTED_DIRECTORY,
    STEPS_BY_RUN,
    STORED_DIRECTORY,
    assert_summaries_close,
    copy_run,
    execute_step,
    load_expected_result,
)

from exactforest import api

RECORDED_SKLEARN_VERSION = "1.9.1"
CATEGORICAL_RASTERS = ("prediction", "runner_up", "realisations", "untested", "applicability", "change")
# Relative. Release 2.0.0 left the outer 1% of the errors out of the moments, and tabulated them at other levels.
VALUE_TOLERANCES = {"mean": 0.04, "standard_deviation": 0.12, "quantiles": 0.02}
MAX_EXCEEDANCE_STEPS = 5
UPDATE_STEPS = ("update", "update_corrected")
# These runs stored the earlier model of the column, which an update replaces with the potential field.
COLUMN_UPDATES = [("evidence", "update"), ("evidence", "update_corrected")]
FULL_FITS = [("format-1", "update"), *COLUMN_UPDATES]
NEW_TREES = [*FULL_FITS, ("plain", "update_corrected")]  # Release 2.0.0 drew some bootstrap samples by blocks.
# Release 2.0.0 applied strokes in another way, and trained on them in an update.
EDITED_UPDATES = [("edited", "update"), ("edited", "update_drawn")]
STROKE_STEPS = [*EDITED_UPDATES, *((run_name, "live") for run_name, names in STEPS_BY_RUN.items() if "live" in names)]
# Release 2.0.0 rounded the probabilities of this run to fifths, because it has five realisations.
COARSE_RASTERS = [("kriging", "update", "probabilities"), ("kriging", "update", "entropy")]
REGRESSION_FIT = ("values", "apply")


def list_steps(*step_names):
    """Return (run name, step name) for each run that one of `step_names` applies to."""
    return [(run_name, name) for run_name, names in STEPS_BY_RUN.items() for name in names if name in step_names]


def list_rasters(*raster_names):
    """Return (run name, step name, raster name) for each recorded raster that has one of `raster_names`.

    Steps that grow trees are omitted, because they use the current method and not a stored model.
    """
    cases = []
    for run_name in STEPS_BY_RUN:
        with np.load(EXPECTED_DIRECTORY / f"{run_name}.npz") as archive:
            cases += [(run_name, *key.split(".")) for key in archive if key.split(".")[1] in raster_names]
    return [case for case in cases if case[:2] not in (*NEW_TREES, *STROKE_STEPS) and case not in COARSE_RASTERS]


def skip_if_regression_trees_differ(run_name, step_name):
    if (run_name, step_name) == REGRESSION_FIT and version("scikit-learn") != RECORDED_SKLEARN_VERSION:
        pytest.skip(f"the expected regression trees were grown by scikit-learn {RECORDED_SKLEARN_VERSION}")


@pytest.fixture(scope="module")
def get_result(tmp_path_factory):
    """A function that executes each step once, on its own copy of the run.

    Release 2.0.0 did not flatten the distributions of `apply`. Without that step, they show that a run is read whole.
    """

    @cache
    def execute_once(run_name, step_name):
        with mock.patch("exactforest.engine.models.transfer.method._MAX_TEMPERATURE", 1):
            return execute_step(run_name, step_name, tmp_path_factory.mktemp(f"{run_name}-{step_name}"))

    return execute_once


@pytest.mark.parametrize(("run_name", "step_name", "raster_name"), list_rasters(*CATEGORICAL_RASTERS))
def test_categorical_raster_from_stored_run_equals_release(get_result, run_name, step_name, raster_name):
    expected = load_expected_result(run_name, step_name).rasters[raster_name]
    np.testing.assert_array_equal(get_result(run_name, step_name).rasters[raster_name], expected)


@pytest.mark.parametrize(("run_name", "step_name", "raster_name"), list_rasters("exceedance"))
def test_exceedance_from_stored_run_approximates_release(get_result, run_name, step_name, raster_name):
    skip_if_regression_trees_differ(run_name, step_name)
    expected = load_expected_result(run_name, step_name).rasters[raster_name]
    actual = get_result(run_name, step_name).rasters[raster_name]
    np.testing.assert_allclose(actual.astype(int), expected.astype(int), rtol=0, atol=MAX_EXCEEDANCE_STEPS)


@pytest.mark.parametrize(("run_name", "step_name", "raster_name"), list_rasters("probabilities"))
def test_probabilities_from_stored_run_are_within_one_quantisation_step(get_result, run_name, step_name, raster_name):
    expected = load_expected_result(run_name, step_name).rasters[raster_name]
    actual = get_result(run_name, step_name).rasters[raster_name]
    np.testing.assert_allclose(actual.astype(int), expected.astype(int), rtol=0, atol=1)


@pytest.mark.parametrize(("run_name", "step_name", "raster_name"), list_rasters("entropy"))
def test_entropy_from_stored_run_matches_release(get_result, run_name, step_name, raster_name):
    expected = load_expected_result(run_name, step_name).rasters[raster_name]
    actual = get_result(run_name, step_name).rasters[raster_name]
    np.testing.assert_allclose(actual.astype(int), expected.astype(int), rtol=0, atol=1)


@pytest.mark.parametrize(("run_name", "step_name", "raster_name"), list_rasters(*VALUE_TOLERANCES))
def test_value_raster_from_stored_run_matches_release(get_result, run_name, step_name, raster_name):
    skip_if_regression_trees_differ(run_name, step_name)
    expected = load_expected_result(run_name, step_name).rasters[raster_name]
    np.testing.assert_allclose(
        get_result(run_name, step_name).rasters[raster_name], expected, rtol=VALUE_TOLERANCES[raster_name]
    )


@pytest.mark.parametrize(("run_name", "step_name"), NEW_TREES)
def test_refit_from_stored_run_approximates_release(get_result, run_name, step_name):
    expected = load_expected_result(run_name, step_name).rasters["prediction"]
    min_agreement = 0.95 if (run_name, step_name) in COLUMN_UPDATES else 0.98
    assert np.mean(get_result(run_name, step_name).rasters["prediction"] == expected) > min_agreement


@pytest.mark.parametrize(("run_name", "step_name"), COLUMN_UPDATES)
def test_update_of_earlier_column_model_refits_for_that_reason_alone(get_result, run_name, step_name):
    """That reason is checked last, so the stored hashes of the predictors and of all evidence still match."""
    (warning,) = get_result(run_name, step_name).warnings
    assert "without a potential field" in warning


def test_apply_values_with_any_sklearn_version_approximates_release(get_result):
    """With scikit-learn 1.4, the regression trees differ and the mean changes by up to 6.4%."""
    expected = load_expected_result(*REGRESSION_FIT).rasters["mean"]
    np.testing.assert_allclose(get_result(*REGRESSION_FIT).rasters["mean"], expected, rtol=0.1)


@pytest.mark.parametrize(
    ("run_name", "step_name"),
    [case for case in list_steps(*set().union(*STEPS_BY_RUN.values())) if case not in STROKE_STEPS],
)
def test_summary_from_stored_run_matches_release(get_result, run_name, step_name):
    """The summary holds the features of a vector result, or the classes, scores, strokes and warning count of a map."""
    expected = load_expected_result(run_name, step_name).summary
    actual = get_result(run_name, step_name).summary
    if step_name == "polygons" and "contacts" in actual:  # Release 2.0.0 had no such field.
        actual["contacts"].pop("skipped_units", None)
    if step_name.startswith("update"):  # An update estimates the accuracy again.
        expected["estimated_accuracy"] = pytest.approx(expected["estimated_accuracy"], abs=0.05)
    if (run_name, step_name) in COLUMN_UPDATES:
        expected["update"]["full_fit"] = True
        expected["warning_count"] += 1
    if (run_name, step_name) in NEW_TREES:  # The map differs from the release's, so its changes are counted again.
        previous = get_result(run_name, "open_run").rasters["prediction"]
        changed_count = np.count_nonzero(get_result(run_name, step_name).rasters["prediction"] != previous)
        ratio = changed_count / expected["update"]["changed_cells"]
        for key in ("changed_cells", "changed_share", "changed_area_m2"):
            expected["update"][key] = pytest.approx(ratio * expected["update"][key])
    assert_summaries_close(actual, expected)


@pytest.mark.parametrize(
    ("run_name", "step_name"), [case for case in list_steps(*UPDATE_STEPS) if case not in (*FULL_FITS, *EDITED_UPDATES)]
)
class TestUpdateOfFormat2:
    """Both tests depend on the stored hashes of the predictors, the evidence and model.npz."""

    def test_update_with_same_evidence_reuses_model(self, get_result, run_name, step_name):
        assert get_result(run_name, step_name).summary["update"]["full_fit"] is False

    def test_update_with_same_evidence_does_not_warn(self, get_result, run_name, step_name):
        assert get_result(run_name, step_name).warnings == []


@pytest.mark.parametrize("run_name", STEPS_BY_RUN)
def test_open_run_after_move_returns_paths_in_new_directory(tmp_path, run_name):
    run_directory = copy_run(run_name, tmp_path)
    run = api.open_run(run_directory)
    raster_name = "mean" if run_name == "values" else "prediction"
    assert getattr(run, raster_name) == run_directory / f"{raster_name}.tif"


def test_open_run_on_bedrock_directory_omits_cover_class(tmp_path):
    run = api.open_run(copy_run("evidence", tmp_path) / "bedrock")
    assert run.class_names == ("Shale", "Sandstone", "Limestone", "Granito 花岗岩")


@pytest.mark.parametrize("run_name", [run_name for run_name, _ in list_steps("live")])
def test_live_on_stored_run_saves_displayed_map(get_result, run_name):
    rasters = get_result(run_name, "live").rasters
    np.testing.assert_array_equal(rasters["prediction"], rasters["displayed"])
    is_changed = rasters["prediction"] != get_result(run_name, "open_run").rasters["prediction"]
    assert is_changed.any()
    assert not is_changed[:, :, 32:].any()  # All the strokes end before column 28.


@pytest.mark.parametrize(("run_name", "step_name"), EDITED_UPDATES)
def test_update_of_edited_run_keeps_painted_area(get_result, run_name, step_name):
    painted_cells = np.s_[0, 17:24, 28:36]
    expected = get_result(run_name, "open_run").rasters["prediction"][painted_cells]
    np.testing.assert_array_equal(get_result(run_name, step_name).rasters["prediction"][painted_cells], expected)


def test_live_on_edited_run_restores_saved_prediction(get_result):
    saved = get_result("edited", "open_run").rasters["prediction"]
    np.testing.assert_array_equal(get_result("edited", "reopen").rasters["prediction"], saved)


def test_live_without_stored_strokes_restores_unedited_prediction(get_result):
    unedited = get_result("evidence", "open_run").rasters["prediction"]
    np.testing.assert_array_equal(get_result("edited", "remove_strokes").rasters["prediction"], unedited)


@pytest.mark.parametrize(
    ("run_name", "expected_message"), [("format-1", r"1\.0\.0"), ("published", "kriging"), ("applied", "kriging")]
)
def test_live_without_editable_model_raises(tmp_path, run_name, expected_message):
    run = api.open_run(copy_run(run_name, tmp_path))
    with pytest.raises(api.UserError, match=expected_message):
        run.live()


def test_open_run_on_format_1_returns_recorded_accuracy(tmp_path):
    run_directory = copy_run("format-1", tmp_path)
    record = json.loads((run_directory / "run.json").read_bytes())
    assert api.open_run(run_directory).estimated_accuracy == record["estimated_accuracy"]


def test_polygons_on_format_1_count_only_field_samples(get_result):
    """The run also trained on the cells of an old map, which are not samples."""
    assert sum(get_result("format-1", "polygons").summary["units"]["sampled_cells"]) == 60


def test_update_of_format_1_warns_about_release(get_result):
    assert "1.0.0" in get_result("format-1", "update").warnings[-1]


def test_update_of_format_1_counts_changed_cells(get_result):
    previous = get_result("format-1", "open_run").rasters["prediction"]
    result = get_result("format-1", "update")
    assert result.summary["update"]["changed_cells"] == np.count_nonzero(result.rasters["prediction"] != previous)


def test_read_class_table_from_release_returns_written_entries(tmp_path):
    path = shutil.copy(STORED_DIRECTORY / "format-2" / "inputs" / "class-table.csv", tmp_path)
    assert api.read_class_table(path) == CLASS_TABLE
