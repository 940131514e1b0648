"""Tests of the selection of the output grid."""

import numpy as np
import pytest
from arrays import make_random_fields
from predictor_data import NORTH, WEST, WGS84_CRS, evaluate_plane, read_predictor_values, write_plane
from rasters import (
    GRID_ORIGIN,
    UTM_CRS,
    open_test_predictors,
    read_full_grid,
    reproject_xy,
    write_polygon_mask,
    write_raster,
)

from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.sources import Extent

INNER_EXTENT = Extent(WEST + 100, NORTH - 300, WEST + 300, NORTH - 100)  # Rows and columns 10 to 30 of the base.


def test_grid_has_median_cell_size_and_common_area(tmp_path, base_raster):
    fine_values = make_random_fields(2, 1, (150, 200))
    fine_raster = write_raster(tmp_path / "lidar.tif", fine_values, cell_size=2, origin=(WEST + 100, NORTH - 50))
    coarse_raster = write_plane(tmp_path / "gravity.tif", (WEST - 230, 70, 0, NORTH + 210, 0, -70), (14, 15))
    grid = open_test_predictors(fine_raster, base_raster, coarse_raster).grid
    assert grid.transform == (WEST + 100, 10, 0, NORTH - 50, 0, -10)
    assert grid.shape == (30, 40)


def test_grid_of_two_rasters_has_coarser_cells(tmp_path, base_raster):
    drone_image = write_raster(tmp_path / "drone.tif", make_random_fields(1, 3, (200, 200)), cell_size=1)
    assert open_test_predictors(drone_image, base_raster).grid.shape == (20, 20)


@pytest.mark.parametrize(
    "transform",
    [
        pytest.param((WEST, 10, 0, NORTH - 300, 0, 10), id="south_up"),
        pytest.param((WEST, 8, 6, NORTH, 6, -8), id="rotated"),
    ],
)
def test_grid_is_north_up(tmp_path, transform):
    predictors = open_test_predictors(write_plane(tmp_path / "a.tif", transform, (30, 30)))
    _, x_per_column, x_per_row, _, y_per_column, y_per_row = predictors.grid.transform
    assert (x_per_column, x_per_row, y_per_column, y_per_row) == (10, 0, 0, -10)

    cells = predictors.predictor_grid.sample_valid_cells()
    assert len(cells) == pytest.approx(900, abs=30)
    errors = predictors.read_cells(cells)[:, 0] - evaluate_plane(predictors.grid.get_cell_centres(cells))
    assert np.median(np.abs(errors)) < 1e-4


def test_extent_crops_raster(base_raster, base_values):
    np.testing.assert_array_equal(read_predictor_values(base_raster, extent=INNER_EXTENT), base_values[:, 10:30, 10:30])


def test_extent_with_cell_size_averages_cells(base_raster, base_values):
    expected = base_values[0, 10:30, 10:30].reshape(10, 2, 10, 2).mean(axis=(1, 3))
    actual = read_predictor_values(base_raster, extent=INNER_EXTENT, cell_size=20)[0]
    np.testing.assert_allclose(actual, expected, atol=1e-6)


def test_cell_size_without_extent_covers_raster(base_raster):
    assert open_test_predictors(base_raster, cell_size=5).grid.shape == (80, 100)


def test_extent_in_other_crs_is_reprojected(base_raster):
    corners = reproject_xy([[WEST + 105, NORTH - 295], [WEST + 295, NORTH - 105]], UTM_CRS, WGS84_CRS)
    actual = open_test_predictors(base_raster, extent=Extent(*corners.ravel(), WGS84_CRS)).grid
    assert actual == open_test_predictors(base_raster, extent=INNER_EXTENT).grid


def test_extent_beyond_raster_is_padded_with_nan(base_raster, base_values):
    actual = read_predictor_values(base_raster, extent=Extent(WEST - 50, NORTH - 400, WEST + 500, NORTH))
    assert np.isnan(actual[..., :5]).all()
    np.testing.assert_array_equal(actual[..., 5:], base_values)


@pytest.mark.parametrize("crs", [UTM_CRS, WGS84_CRS])
def test_mask_selects_cells_by_centre(tmp_path, crs):
    values = make_random_fields(0, 1, (300, 600))
    triangle = np.add([[1000, -200], [5003, -200], [1000, -2201.5]], GRID_ORIGIN)
    mask = write_polygon_mask(tmp_path / "mask.gpkg", reproject_xy(triangle, UTM_CRS, crs), crs)
    predictors = open_test_predictors(write_raster(tmp_path / "a.tif", values), mask=mask)

    assert predictors.grid.shape == (200, 400)
    rows, columns = np.indices((200, 400)) + 0.5
    expected = np.where(columns + 2 * rows < 400.3, values[:, 20:220, 100:500], np.nan)
    np.testing.assert_array_equal(read_full_grid(predictors), expected)
    np.testing.assert_array_equal(predictors.predictor_grid.overview, expected)


@pytest.mark.parametrize(
    ("extent", "expected_message"),
    [
        pytest.param(Extent(0, 0, 100, 100), "the extent does not overlap", id="disjoint"),
        pytest.param(
            Extent(WEST + 100, NORTH - 100, WEST, NORTH),
            "extent is empty: 500100, 5999900, 500000, 6000000",
            id="reversed",
        ),
        pytest.param(Extent(1, 2, 3, 4, "EPSG:0"), "Cannot use the CRS", id="unknown_crs"),
        pytest.param(Extent(WEST, NORTH - 99, WEST + 99, NORTH, "EPSG:32633x"), "not an EPSG code", id="malformed_crs"),
    ],
)
def test_invalid_extent_raises(base_raster, extent, expected_message):
    with pytest.raises(UserError, match=expected_message):
        open_test_predictors(base_raster, extent=extent)


@pytest.mark.parametrize(
    ("cell_size", "expected_message"),
    [
        pytest.param(0.01, "2,000,000,000 cells.*units of the CRS", id="oversampled"),
        pytest.param(0.0001, "20,000,000,000,000 cells", id="too_many_cells"),
        pytest.param(5000, "single cell.*base.tif has 10", id="single_cell"),
    ],
)
def test_implausible_cell_size_raises(base_raster, cell_size, expected_message):
    with pytest.raises(UserError, match=expected_message):
        open_test_predictors(base_raster, cell_size=cell_size)


def test_disjoint_rasters_raise(tmp_path, base_raster):
    distant_raster = write_raster(tmp_path / "far.tif", make_random_fields(1, 1, (9, 9)), origin=(WEST + 9000, NORTH))
    with pytest.raises(UserError, match=r"far\.tif does not overlap base\.tif"):
        open_test_predictors(base_raster, distant_raster)


@pytest.fixture
def raster_without_crs(tmp_path):
    return write_raster(tmp_path / "no_crs.tif", make_random_fields(1, 1, (40, 45)), crs="")


def test_missing_crs_stays_unknown(raster_without_crs):
    assert open_test_predictors(raster_without_crs).grid.crs == ""


def test_missing_crs_is_inferred_from_similar_extent(raster_without_crs, base_raster):
    expected = open_test_predictors(base_raster).grid.crs
    assert open_test_predictors(raster_without_crs, base_raster).grid.crs == expected


def test_missing_crs_with_different_extent_raises(tmp_path, base_raster):
    source = write_raster(tmp_path / "local.tif", make_random_fields(1, 1, (40, 45)), crs="", origin=(0, 400))
    with pytest.raises(UserError, match=r"local\.tif has no CRS"):
        open_test_predictors(base_raster, source)


def test_missing_crs_with_invalid_extent_crs_raises(raster_without_crs):
    with pytest.raises(UserError, match="CRS of Extent"):
        open_test_predictors(raster_without_crs, extent=Extent(WEST, NORTH - 99, WEST + 99, NORTH, "ESPG:32633"))
