"""`RunResult.read`, compared with GDAL's own unscaling."""

import shutil

import numpy as np
import pytest
from osgeo import gdal
from rasters import compute_cell_centres, write_raster
from released_runs import GRID_SHAPE, copy_run
from samples import write_sample_csv

from exactforest import api

RUN_NAMES = ("format-1", "plain", "updated", "kriging", "values")


def read_unscaled(path):
    """Return float32 (band_count, row_count, column_count) as `gdal_translate -unscale` gives it, NaN at NoData."""
    options = {"format": "MEM", "unscale": True, "outputType": gdal.GDT_Float32}
    with gdal.ExceptionMgr(), gdal.Translate("", str(path), **options) as dataset:
        bands = [dataset.GetRasterBand(index + 1) for index in range(dataset.RasterCount)]
        values = np.array([band.ReadAsArray() for band in bands])
        is_valid = np.array([band.GetMaskBand().ReadAsArray() > 0 for band in bands])
    return np.where(is_valid, values, np.float32(np.nan))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return {name: api.open_run(copy_run(name, tmp_path_factory.mktemp(name))) for name in RUN_NAMES}


@pytest.fixture(scope="module")
def predictors(tmp_path_factory):
    """Two predictors of 12 × 16 cells, with NoData in the first row."""
    values = np.random.default_rng(0).normal(size=(2, 12, 16)).astype(np.float32)
    values[0] += np.linspace(-4, 4, 16)
    values[:, 0] = np.nan
    return write_raster(tmp_path_factory.mktemp("predictors") / "predictors.tif", values).path


@pytest.fixture(scope="module")
def single_cutoff_run(predictors, tmp_path_factory):
    directory = tmp_path_factory.mktemp("single_cutoff")
    cells = np.mgrid[1:12:2, 0:16:3].reshape(2, -1).T
    samples = write_sample_csv(directory / "samples.csv", compute_cell_centres(cells), {"grade": cells[:, 1] + 1.0})
    return api.predict_values(
        predictors=predictors, samples=samples, value_field="grade", cutoffs=[8.5], trees=8, out=directory / "run"
    )


@pytest.mark.parametrize(
    ("run_name", "raster_name"),
    [("format-1", "probabilities"), ("kriging", "probabilities"), ("values", "exceedance"), ("values", "quantiles")],
)
def test_read_multiband_raster_matches_gdal(runs, run_name, raster_name):
    expected = read_unscaled(getattr(runs[run_name], raster_name))
    actual = runs[run_name].read(raster_name)
    assert (actual.dtype, actual.shape) == (np.float32, expected.shape)
    np.testing.assert_allclose(actual, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("run_name", "raster_name"), [("kriging", "entropy"), ("values", "mean"), ("values", "standard_deviation")]
)
def test_read_single_band_raster_matches_gdal(runs, run_name, raster_name):
    (expected,) = read_unscaled(getattr(runs[run_name], raster_name))
    actual = runs[run_name].read(raster_name)
    assert (actual.dtype, actual.shape) == (np.float32, expected.shape)
    np.testing.assert_allclose(actual, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("run_name", "raster_name"),
    [
        ("kriging", "prediction"),
        ("kriging", "untested"),
        ("plain", "runner_up"),
        ("plain", "applicability"),
        ("updated", "change"),
    ],
)
def test_read_code_raster_matches_gdal_with_zero_at_nodata(runs, run_name, raster_name):
    (unscaled,) = read_unscaled(getattr(runs[run_name], raster_name))
    expected = np.nan_to_num(unscaled, nan=0).astype(np.uint8)
    np.testing.assert_array_equal(runs[run_name].read(raster_name), expected, strict=True)


def test_read_probabilities_has_one_band_per_class(runs):
    assert runs["plain"].read("probabilities").shape == (len(runs["plain"].class_names), *GRID_SHAPE)


def test_read_probabilities_is_nan_where_prediction_is_zero(runs):
    is_nodata = runs["kriging"].read("prediction") == 0
    assert is_nodata.any()
    np.testing.assert_array_equal(np.isnan(runs["kriging"].read("probabilities")).any(axis=0), is_nodata)


def test_read_exceedance_of_one_cutoff_keeps_band_axis(single_cutoff_run):
    assert single_cutoff_run.read("exceedance").shape == (1, 12, 16)


def test_read_result_of_apply_matches_gdal(single_cutoff_run, predictors, tmp_path):
    run = api.apply(run=single_cutoff_run, predictors=predictors, out=tmp_path / "run")
    np.testing.assert_array_equal(run.read("mean"), read_unscaled(run.mean)[0], strict=True)


@pytest.mark.parametrize(
    "raster_name",
    [
        pytest.param("probability", id="unknown"),
        pytest.param("runner_up", id="not_written"),
        pytest.param("samples", id="not_a_raster"),
    ],
)
def test_read_unavailable_name_raises_with_choices(runs, raster_name):
    expected_message = f"no raster “{raster_name}”. Choose from: prediction, entropy, probabilities."
    with pytest.raises(api.UserError, match=expected_message):
        runs["format-1"].read(raster_name)


def test_read_replaced_raster_raises(tmp_path):
    run = api.open_run(copy_run("plain", tmp_path))
    shutil.copyfile(run.runner_up, run.prediction)
    with pytest.raises(api.UserError, match=r"prediction\.tif has been replaced"):
        run.read("prediction")


def test_read_deleted_raster_raises(tmp_path):
    run = api.open_run(copy_run("plain", tmp_path))
    run.entropy.unlink()
    with pytest.raises(api.UserError, match=r"entropy\.tif is missing"):
        run.read("entropy")
