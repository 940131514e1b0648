"""Tests of declared NoData, and of the detection of undeclared fill."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_random_fields
from hypothesis import given, settings
from hypothesis import strategies as st
from osgeo import gdal
from predictor_data import read_nodata_mask, read_predictor_values
from rasters import GRID_ORIGIN, open_test_predictors, write_polygon_mask, write_raster

from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import RasterSource

SHAPE = (60, 80)
ROWS, COLUMNS = np.indices(SHAPE)
EDGE_DISTANCES = np.minimum.reduce([ROWS, COLUMNS, 59 - ROWS, 79 - COLUMNS])

SMOOTH_FIELD = make_random_fields(0, 1, SHAPE)[0]
ROUGH_FIELD = make_random_fields(5, 1, SHAPE, smoothing_sigma=1)[0]
BYTE_NOISE = np.random.default_rng(0).integers(1, 256, SHAPE).astype(np.uint8)

IN_HOLE = (ROWS >= 20) & (ROWS < 30) & (COLUMNS >= 30) & (COLUMNS < 50)
IN_CORNERS = np.abs(ROWS - COLUMNS + 10) > 50  # Two opposite corners, as in a reprojected raster.
IN_LAKE = COLUMNS + 8 * make_random_fields(3, 1, SHAPE, smoothing_sigma=5)[0] < 20


@pytest.mark.parametrize("is_declared", [pytest.param(True, id="declared"), pytest.param(False, id="undeclared")])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "sentinel",
    [np.nan, np.inf, -np.inf, 1e20, -9.2e18, -3.4e38, 1e10, -1e10, 65535, 32767, 9999, -9999, -999, -999.25, 999, 255],
)
def test_sentinel_is_read_as_nan(tmp_path, sentinel, dtype, is_declared):
    values = np.where(IN_HOLE, sentinel, SMOOTH_FIELD.astype(float)).astype(dtype)
    source = write_raster(tmp_path / "a.tif", values, nodata=sentinel if is_declared else None)
    np.testing.assert_array_equal(read_predictor_values(source)[0], np.where(IN_HOLE, np.nan, SMOOTH_FIELD))


@pytest.mark.parametrize(
    ("dtype", "nodata"),
    [
        ("uint8", 255),
        ("int8", -128),
        ("uint32", 2**32 - 1),
        ("int64", -(2**63)),
        ("float64", -1.797e308),
        ("float64", 0.1),
    ],
)
def test_declared_nodata_any_dtype_is_masked(tmp_path, dtype, nodata):
    values = (SMOOTH_FIELD * 10 + 60).astype(dtype)
    values[IN_HOLE] = nodata
    np.testing.assert_array_equal(read_nodata_mask(write_raster(tmp_path / "a.tif", values, nodata=nodata)), IN_HOLE)


def test_declared_nodata_applies_per_band(tmp_path):
    values = make_random_fields(0, 2, SHAPE)
    values[0, IN_HOLE] = 7
    values[1, IN_CORNERS] = 8
    values[1, 0, 5] = 7  # This is a measurement in the second band.
    source = write_raster(tmp_path / "a.tif", values)
    vrt_path = str(tmp_path / "a.vrt")
    with gdal.ExceptionMgr(), gdal.Translate(vrt_path, source.path) as dataset:
        dataset.GetRasterBand(1).SetNoDataValue(7)
        dataset.GetRasterBand(2).SetNoDataValue(8)

    expected = IN_HOLE | IN_CORNERS
    np.testing.assert_array_equal(np.isnan(read_predictor_values(RasterSource(vrt_path))), [expected, expected])


@pytest.mark.parametrize("nodata", [0, -9999])
def test_declared_nodata_disabled_by_layer_is_kept(tmp_path, nodata):
    values = np.where(IN_CORNERS, nodata, SMOOTH_FIELD + 50)
    source = replace(write_raster(tmp_path / "a.tif", values, nodata=nodata), own_nodata_off=(1,))
    np.testing.assert_array_equal(read_predictor_values(source)[0], values)


def test_sentinel_is_excluded_from_averages(tmp_path):
    values = (COLUMNS // 2).astype(np.float32)
    values[::2, ::2] = -9999
    actual = read_predictor_values(write_raster(tmp_path / "mag.tif", values), cell_size=20)[0]
    np.testing.assert_array_equal(actual, np.tile(np.arange(40), (30, 1)))


def test_sentinel_missed_by_overview_is_masked(tmp_path):
    values = np.random.default_rng(0).normal(size=(600, 600)).astype(np.float32)
    values[0, 0] = -9999
    assert np.argwhere(read_nodata_mask(write_raster(tmp_path / "a.tif", values))).tolist() == [[0, 0]]


def test_sentinel_inside_data_range_is_kept(tmp_path):
    depths = -np.arange(11000, dtype=np.int16).reshape(100, 110)
    assert not read_nodata_mask(write_raster(tmp_path / "sea.tif", depths)).any()


@pytest.mark.parametrize("cell_size", [None, 20, 4])
@pytest.mark.parametrize("sentinel", [-9999, 65535, 1e20])
def test_fill_is_imputed_but_nodata_excludes_cell(tmp_path, sentinel, cell_size):
    correlated_field = 3 * SMOOTH_FIELD + 100
    values_with_fill = np.select([IN_CORNERS, IN_HOLE], [-5000, sentinel], correlated_field)
    first_source = write_raster(tmp_path / "a.tif", SMOOTH_FIELD)
    source_with_fill = write_raster(tmp_path / "b.tif", values_with_fill.astype(np.float32), nodata=-5000)
    source_without_fill = write_raster(tmp_path / "c.tif", np.where(IN_CORNERS, np.nan, correlated_field))

    actual = read_predictor_values(first_source, source_with_fill, cell_size=cell_size)
    expected = read_predictor_values(first_source, source_without_fill, cell_size=cell_size)
    np.testing.assert_array_equal(actual[0], expected[0])
    # Estimates are clipped to the range of the remaining values, and interpolation is one-sided next to the hole.
    errors = np.abs(actual[1] - expected[1])
    assert np.nanquantile(errors, 0.98) < 0.2
    assert np.nanmax(errors) < 2


def test_fill_warning_counts_cells_inside_mask_once(tmp_path):
    complete_source = write_raster(tmp_path / "a.tif", SMOOTH_FIELD)
    source_with_fill = write_raster(tmp_path / "b.tif", np.where(IN_HOLE, 32767, make_random_fields(1, 3, SHAPE)))
    western_half = np.add([[0, 0], [400, 0], [400, -600], [0, -600]], GRID_ORIGIN)
    mask = write_polygon_mask(tmp_path / "mask.gpkg", western_half)
    feedback = Feedback()
    open_test_predictors(
        complete_source, source_with_fill, reference_grid=complete_source, mask=mask, feedback=feedback
    )
    (warning,) = feedback.warnings
    assert "32767 in b.tif. About 100 cells are mapped from the other predictors, and 0 " in warning


@pytest.fixture(
    params=[
        pytest.param((SMOOTH_FIELD + 50, 0), id="total_field"),
        pytest.param((SMOOTH_FIELD * 100, 0), id="anomaly"),
        pytest.param((BYTE_NOISE, 0), id="imagery"),
        pytest.param((SMOOTH_FIELD * 100 + 800, 9999), id="non_zero_fill"),
        pytest.param((np.exp(SMOOTH_FIELD), 0), id="concentration"),
    ]
)
def corner_fill(request, tmp_path):
    """A raster with undeclared fill in `IN_CORNERS`, and the fill value."""
    values, fill_value = request.param
    return write_raster(tmp_path / "a.tif", np.where(IN_CORNERS, fill_value, values).astype(values.dtype)), fill_value


def test_corner_fill_is_masked_with_warning(corner_fill):
    source, fill_value = corner_fill
    feedback = Feedback()
    np.testing.assert_array_equal(read_nodata_mask(source, feedback=feedback), IN_CORNERS)
    assert f"{fill_value} in a.tif" in feedback.warnings[0]


def test_corner_fill_with_keep_flat_edges_is_kept(corner_fill):
    source, _ = corner_fill
    assert not read_nodata_mask(source, keep_flat_edges=True).any()


@pytest.mark.parametrize(
    "is_border",
    [
        pytest.param(EDGE_DISTANCES < 1, id="thin"),
        pytest.param(EDGE_DISTANCES < 8 + 3 * SMOOTH_FIELD.clip(-2, 2), id="ragged"),
        pytest.param(ROWS < 9, id="one_side"),
    ],
)
def test_zero_border_is_masked(tmp_path, is_border):
    source = write_raster(tmp_path / "a.tif", np.where(is_border, 0, 10 + 2 * ROUGH_FIELD))
    np.testing.assert_array_equal(read_nodata_mask(source), is_border)


def test_zero_border_outside_declared_nodata_is_masked(tmp_path):
    values = np.select([EDGE_DISTANCES < 5, EDGE_DISTANCES < 8], [0, 7], BYTE_NOISE.astype(int) // 2 + 10)
    source = write_raster(tmp_path / "a.tif", values.astype(np.uint8), nodata=7)
    np.testing.assert_array_equal(read_nodata_mask(source), EDGE_DISTANCES < 8)


def test_zero_border_in_large_raster_spares_interior_zeros(tmp_path):
    rows, columns = np.indices((1100, 1100))
    is_wedge = rows < (columns - 300) / 9
    values = np.where(is_wedge, 0, np.round(make_random_fields(0, 1, is_wedge.shape)[0] * 200)).astype(np.int16)
    assert (values[120:] == 0).sum() > 1000

    is_nodata = read_nodata_mask(write_raster(tmp_path / "a.tif", values))
    assert is_nodata[is_wedge].all()
    assert not is_nodata[120:-3, 3:-3].any()


POLYGON_MEANS = np.random.default_rng(0).uniform(5, 80, (6, 8)).round()


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(np.where((ROWS > 20) & (COLUMNS < 30), 0, 20 + 3 * ROUGH_FIELD), id="canopy_height"),
        pytest.param(np.where(IN_LAKE, 0, np.abs(12 + 6 * ROUGH_FIELD)), id="slope_on_lake"),
        pytest.param(np.where(IN_LAKE, 0, ROUGH_FIELD), id="curvature_on_lake"),
        pytest.param(np.where(IN_CORNERS, 312, 400 + 10 * SMOOTH_FIELD), id="lake_level"),
        pytest.param(np.maximum(25 - np.hypot(ROWS - 30, COLUMNS - 40), 0) * 9, id="island"),
        pytest.param(np.minimum(np.hypot(ROWS, COLUMNS) * 150, 9999), id="capped_distance"),
        pytest.param(np.minimum(60_000 + 5000 * SMOOTH_FIELD, 65535).round(), id="saturated"),
        pytest.param(POLYGON_MEANS[ROWS // 10, COLUMNS // 10], id="polygon_means"),
        pytest.param(np.where(IN_CORNERS, 255, 0), id="flag"),
    ],
)
def test_constant_region_of_measurements_is_kept(tmp_path, values):
    expected = values.astype(np.float32)
    np.testing.assert_array_equal(read_predictor_values(write_raster(tmp_path / "a.tif", expected))[0], expected)


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), smoothing_sigma=st.sampled_from([1, 4, 12]), threshold=st.floats(-1, 0.5))
def test_measured_zeros_are_kept(tmp_path_factory, seed, smoothing_sigma, threshold):
    field = make_random_fields(seed, 1, SHAPE, smoothing_sigma)[0]
    excess = np.maximum(field - threshold, 0)
    ranks = np.where(IN_CORNERS, 0, np.digitize(field, np.linspace(-2, 2, 20)))
    categories = np.where(IN_CORNERS, 0, BYTE_NOISE)
    coastal_elevations = np.maximum(COLUMNS - 20 + 3 * field, 0)
    values = np.float32([excess, np.sqrt(excess), ranks, categories, coastal_elevations])
    source = write_raster(tmp_path_factory.mktemp("zeros") / "a.tif", values)
    assert not read_nodata_mask(source, categorical=("a_4",)).any()
