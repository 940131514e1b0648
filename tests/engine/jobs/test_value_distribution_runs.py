"""Limits, bounds, realisations and remote ground in maps of values."""

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from rasters import compute_cell_centres, write_raster
from samples import write_sample_csv
from scipy.ndimage import distance_transform_edt

from exactforest import api
from exactforest.engine.report.run_summary import format_accuracy
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

SHAPE = (40, 44)
STACK = make_random_fields(3, 2, SHAPE)
TRUE_VALUES = np.exp(2 + 0.5 * STACK[0] + 0.5 * make_random_fields(4, 1, SHAPE, smoothing_sigma=3)[0]).astype(float)
CELLS = sample_random_cells(0, STACK, 120)
SAMPLE_VALUES = TRUE_VALUES[*CELLS.T].round(3)
LOWER_DETECTION_LIMIT, UPPER_DETECTION_LIMIT = np.quantile(SAMPLE_VALUES, (0.3, 0.9)).round(1).tolist()
IS_BELOW = SAMPLE_VALUES < LOWER_DETECTION_LIMIT
IS_ABOVE = SAMPLE_VALUES > UPPER_DETECTION_LIMIT
IS_MEASURED = ~IS_BELOW & ~IS_ABOVE
ASSAYS = np.select(
    [IS_BELOW, IS_ABOVE], [f"<{LOWER_DETECTION_LIMIT}", f">{UPPER_DETECTION_LIMIT}"], SAMPLE_VALUES.astype(str)
)
CUTOFF = 9.0
BOUNDS = (1, 60)


def predict_values(directory, values, cells=CELLS, stack=STACK, **options):
    directory.mkdir(exist_ok=True)
    write_raster(directory / "predictors.tif", stack)
    write_sample_csv(directory / "samples.csv", compute_cell_centres(cells), {"value": list(values)})
    if options.get("method", "exact") in ("exact", "forest"):
        options["trees"] = 16
    return api.predict_values(
        predictors=directory / "predictors.tif",
        samples=directory / "samples.csv",
        value_field="value",
        out=directory / "run",
        feedback=Feedback(),
        **options,
    )


def read_value_bands(run):
    return np.array([run.read("mean"), *run.read("quantiles")])


def compute_rmse(actual, expected):
    return np.sqrt(np.mean(np.square(actual - expected)))


def assert_honours_assays(bands):
    values = bands[:, *CELLS.T]
    assert values[:, IS_BELOW].max() <= np.float32(LOWER_DETECTION_LIMIT)
    assert values[:, IS_ABOVE].min() >= np.float32(UPPER_DETECTION_LIMIT)
    np.testing.assert_allclose(values[:, IS_MEASURED] / SAMPLE_VALUES[IS_MEASURED], 1, rtol=1e-6)


@pytest.fixture(
    scope="module",
    params=[pytest.param({"log": True}, id="exact_log"), pytest.param({"method": "kriging"}, id="kriging")],
)
def assay_run(request, tmp_path_factory):
    options = {"cutoffs": [CUTOFF], "bounds": BOUNDS, "realisation_bands": True, **request.param}
    return predict_values(tmp_path_factory.mktemp("assays"), ASSAYS, **options)


def test_predict_values_every_band_honours_limits_and_bounds(assay_run):
    bands = np.vstack([read_value_bands(assay_run), assay_run.read("realisations")])
    assert_honours_assays(bands)
    assert BOUNDS[0] <= bands.min() < bands.max() <= BOUNDS[1]


def test_predict_values_limit_cell_stays_uncertain(assay_run):
    np.testing.assert_array_equal(assay_run.read("standard_deviation")[*CELLS.T] == 0, IS_MEASURED)


def test_predict_values_limits_are_not_scored(assay_run):
    scores = assay_run.record["held_out"]
    measurements = SAMPLE_VALUES[IS_MEASURED]
    expected = np.log(measurements).std() if scores["logarithms"] else measurements.std()
    assert scores["mean_value_rmse"] == pytest.approx(expected, rel=0.1)


def test_predict_values_exceedance_agrees_with_median(assay_run):
    probabilities = assay_run.read("exceedance")[0]
    is_decided = np.abs(probabilities - 0.5) > 0.003
    np.testing.assert_array_equal(
        (probabilities > 0.5)[is_decided], assay_run.read("quantiles")[1, is_decided] > CUTOFF
    )


def test_predict_values_realisations_have_mapped_distribution(assay_run):
    realisations = assay_run.read("realisations")
    stds = assay_run.read("standard_deviation")
    is_uncertain = stds > 0
    mean_errors = (realisations.mean(axis=0) - assay_run.read("mean"))[is_uncertain] / stds[is_uncertain]
    assert len(realisations) == 250
    assert compute_rmse(mean_errors, 0) < 1.5 / 250**0.5
    assert np.median(realisations.std(axis=0)[is_uncertain] / stds[is_uncertain]) == pytest.approx(1, abs=0.05)
    assert compute_rmse((realisations > CUTOFF).mean(axis=0), assay_run.read("exceedance")[0]) < 0.5 / 250**0.5


def test_predict_values_realisations_are_spatially_correlated(assay_run):
    errors = assay_run.read("realisations") - assay_run.read("mean")
    correlations = [np.corrcoef(errors[:, :, lag:].ravel(), errors[:, :, :-lag].ravel())[0, 1] for lag in (1, 20)]
    assert correlations[0] > 0.35
    assert abs(correlations[1]) < 0.15


def test_predict_values_area_range_is_that_of_realisations(assay_run):
    (entry,) = assay_run.record["exceedance"]
    cell_area_m2 = entry["expected_m2"] / assay_run.read("exceedance").sum()
    cell_counts = (assay_run.read("realisations") > CUTOFF).sum(axis=(1, 2))
    expected = cell_area_m2 * np.quantile(cell_counts, (0.1, 0.5, 0.9))
    np.testing.assert_allclose([entry["p10_m2"], entry["p50_m2"], entry["p90_m2"]], expected, rtol=0.003)


@pytest.mark.parametrize("has_samples", [False, True])
def test_apply_inherits_bounds_and_limits(assay_run, tmp_path, has_samples):
    directory = assay_run.out.parent
    samples = directory / "samples.csv" if has_samples else None
    applied = api.apply(
        run=assay_run.out, predictors=directory / "predictors.tif", samples=samples, out=tmp_path, feedback=Feedback()
    )
    bands = read_value_bands(applied)
    assert applied.record["settings"]["bounds"] == list(BOUNDS)
    assert BOUNDS[0] <= bands.min() < bands.max() <= BOUNDS[1]
    if has_samples:
        assert_honours_assays(bands)


@pytest.mark.parametrize("method", ["exact", "forest"])
def test_predict_values_shallow_holes_do_not_bias_depths(tmp_path, method):
    """Half of the holes stop at a fifth of the true depth."""
    depths = [f">{value / 5:.2f}" if index % 2 else value for index, value in enumerate(SAMPLE_VALUES)]
    with_limits = predict_values(tmp_path / "all", depths, method=method).read("mean")
    without_limits = predict_values(tmp_path / "measured", depths[::2], CELLS[::2], method=method).read("mean")
    assert with_limits.mean() == pytest.approx(without_limits.mean(), rel=0.07)
    assert compute_rmse(with_limits, TRUE_VALUES) < 1.15 * compute_rmse(without_limits, TRUE_VALUES)


def test_predict_values_non_detects_improve_on_omitting_them(tmp_path):
    with_limits = predict_values(tmp_path / "all", ASSAYS, log=True).read("mean")
    without_limits = predict_values(tmp_path / "measured", ASSAYS[IS_MEASURED], CELLS[IS_MEASURED], log=True).read(
        "mean"
    )
    errors = [compute_rmse(np.log(mean), np.log(TRUE_VALUES)) for mean in (with_limits, without_limits)]
    assert errors[0] < 0.7 * errors[1]


@pytest.mark.parametrize("method", ["exact", "forest"])
def test_predict_values_log_outlier_leaves_mean_bounded(tmp_path, method):
    values = SAMPLE_VALUES.copy()
    values[values.argmin()] = 5000
    mean = predict_values(tmp_path, values, log=True, method=method).read("mean")
    assert mean.max() <= 2 * values.max()
    assert mean.mean() < 1.5 * values.mean()


@pytest.mark.parametrize(
    ("values", "options", "expected_message"),
    [
        pytest.param(SAMPLE_VALUES, {"bounds": [5]}, "needs two numbers", id="one_bound"),
        pytest.param(SAMPLE_VALUES, {"bounds": [100, 0]}, "needs two numbers", id="reversed_bounds"),
        pytest.param(SAMPLE_VALUES, {"bounds": [0, 5]}, "outside the bounds 0 to 5", id="sample_outside"),
        pytest.param([f">{value}" for value in SAMPLE_VALUES], {}, "has only censored values", id="only_limits"),
        pytest.param(SAMPLE_VALUES, {"method": "forest", "realisation_bands": True}, "applies only to", id="forest"),
    ],
)
def test_predict_values_invalid_input_raises(tmp_path, values, options, expected_message):
    with pytest.raises(UserError, match=expected_message):
        predict_values(tmp_path, values, **options)


def test_predict_values_remote_cells_are_sober_and_untested(tmp_path):
    shape = (90, 90)
    true_values = 50 + 10 * make_random_fields(1, 1, shape, smoothing_sigma=2.5)[0]
    stack = make_random_fields(2, 1, shape, smoothing_sigma=10)
    cells = sample_random_cells(0, stack[:, :30, :30], 150)
    run = predict_values(tmp_path, true_values[*cells.T], cells, stack)

    is_unsampled = np.ones(shape, dtype=bool)
    is_unsampled[*cells.T] = False
    distances = distance_transform_edt(is_unsampled)
    is_remote = distances > 15
    mean, lower, _, upper = read_value_bands(run)[:, is_remote]
    expected = true_values[is_remote]
    assert compute_rmse(mean, expected) < 1.1 * compute_rmse(true_values[*cells.T].mean(), expected)
    assert 0.68 < np.mean((lower <= expected) & (expected <= upper)) < 0.95
    assert run.read("untested")[is_remote].all()
    assert not run.read("untested")[distances <= 1].any()
    assert "The rest is marked as the extrapolation zone" in format_accuracy(run.record)
