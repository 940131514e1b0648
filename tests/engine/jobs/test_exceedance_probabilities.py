"""The probabilities of exceeding a cut-off that `predict-values` writes, and the areas derived from them."""

import numpy as np
import pytest
from field_area import read_run_json
from finished_surveys import CUTOFFS, GRADE_SAMPLE_COUNT, get_grade_survey, predict_grades
from rasters import read_raster

from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

CELL_AREA_M2 = 100
NORMAL_P10_TO_P90 = 2.56  # In standard deviations.


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_grade_survey(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def sample_cutoffs(survey):
    """Cut-offs that equal the grades of samples."""
    return np.unique(survey.sample_grades)[:-1:4]


@pytest.fixture(
    scope="module",
    params=[
        pytest.param({"trees": 16}, id="exact_log"),
        pytest.param({"trees": 16, "log": False}, id="exact_linear"),
        pytest.param({"method": "kriging"}, id="kriging"),
    ],
)
def probabilities(request, survey, sample_cutoffs, tmp_path_factory):
    """(cutoff_count, row_count, column_count) for `sample_cutoffs`."""
    run_directory = tmp_path_factory.mktemp("exceedance") / "run"
    result, _ = predict_grades(survey, run_directory, cutoffs=sample_cutoffs, **request.param)
    return read_raster(result.exceedance)


def test_exceedance_at_samples_is_exact(survey, sample_cutoffs, probabilities):
    rows, columns = survey.cells[:GRADE_SAMPLE_COUNT].T
    expected = survey.sample_grades > sample_cutoffs[:, np.newaxis]
    assert np.array_equal(probabilities[:, rows, columns].round(6), expected)


def test_exceedance_never_increases_with_cutoff(probabilities):
    assert np.nanmax(np.diff(probabilities, axis=0)) <= 0


def test_exceedance_nodata_matches_predictors(survey, probabilities):
    assert np.array_equal(np.isnan(probabilities[0]), np.isnan(survey.predictor_stack[0]))


@pytest.mark.parametrize(
    "settings", [pytest.param({"trees": 16}, id="exact"), pytest.param({"method": "forest"}, id="forest")]
)
def test_exceedance_at_unsampled_cells_is_calibrated(survey, tmp_path, settings):
    result, _ = predict_grades(survey, tmp_path / "run", **settings)
    rows, columns = survey.cells[GRADE_SAMPLE_COUNT:].T
    for cutoff, band in zip(CUTOFFS, read_raster(result.exceedance), strict=True):
        is_above = survey.true_grades[rows, columns] > cutoff
        residuals = band[rows, columns] - is_above
        bin_indices = (band[rows, columns] * 4.99).astype(int)
        calibration_error = np.abs(np.bincount(bin_indices, weights=residuals)).sum() / len(residuals)
        brier_score = np.mean(residuals**2)
        assert calibration_error < 0.06
        assert brier_score < 0.75 * is_above.var()


def read_area_entries(survey):
    """Return pairs of an entry of "exceedance" in run.json and its band."""
    return zip(read_run_json(survey.run)["exceedance"], read_raster(survey.run / "exceedance.tif"), strict=True)


def test_exceedance_areas_match_raster(survey):
    for entry, band in read_area_entries(survey):
        assert entry["expected_m2"] == pytest.approx(CELL_AREA_M2 * np.nansum(band), rel=0.02)
        assert entry["probable_m2"] == pytest.approx(CELL_AREA_M2 * (band >= 0.5).sum(), rel=0.01)


def test_exceedance_area_interval_reflects_spatial_correlation(survey):
    for entry, band in read_area_entries(survey):
        independent_width_m2 = NORMAL_P10_TO_P90 * CELL_AREA_M2 * np.sqrt(np.nansum(band * (1 - band)))
        assert 1.5 * independent_width_m2 < entry["p90_m2"] - entry["p10_m2"] < 8 * independent_width_m2


def test_exceedance_areas_appear_in_report(survey):
    page = (survey.run / "report.html").read_text("utf-8")
    assert "Cu &gt; 45" in page
    assert "P90 (ha)" in page


def test_exceedance_cutoffs_outside_sample_range_warn(survey, tmp_path):
    result, log = predict_grades(survey, tmp_path / "run", cutoffs=(-1, 0, 1e9), method="kriging")
    assert np.nanmean(read_raster(result.exceedance), axis=(1, 2)) == pytest.approx([1, 1, 0])
    assert sum("one side of the cut-off" in warning for warning in log.warnings) == 3


def test_exceedance_method_without_distribution_raises(survey, tmp_path):
    with pytest.raises(UserError, match="applies only to"):
        predict_grades(survey, tmp_path / "run", method="cart")
