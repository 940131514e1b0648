"""Tests of global rasters, and of inputs that mix longitudes from -180° to 180° with those from 0° to 360°."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields
from predictor_data import WGS84_CRS
from rasters import open_test_predictors, read_full_grid, reproject_xy, write_polygon_mask, write_raster

from exactforest.engine.settings.sources import Extent


def evaluate_wave(longitudes):
    """Evaluate a periodic function that is steepest at 0° and at 180°, where global rasters have their edges."""
    return 100 * np.sin(np.radians(longitudes))


def write_wave(directory, west, column_count=360):
    """Write the wave to a raster with cells of 1°, from pole to pole."""
    values = np.tile(evaluate_wave(west + np.arange(column_count) + 0.5), (180, 1)).astype(np.float32)
    return write_raster(directory / "wave.tif", values, cell_size=1, origin=(west, 90), crs=WGS84_CRS)


def write_utm_raster(directory, crs, west):
    values = make_random_fields(0, 1, (30, 40))
    return write_raster(directory / "local.tif", values, cell_size=5000, origin=(west, 1e6), crs=crs)


def assert_first_band_is_wave(predictors):
    grid = predictors.grid
    longitudes = reproject_xy(grid.get_cell_centres(list_all_cells(grid.shape)), grid.crs, WGS84_CRS)[:, 0]
    # A displacement of half a cell would give an error of 0.9.
    np.testing.assert_allclose(read_full_grid(predictors)[0].ravel(), evaluate_wave(longitudes), atol=0.03)


@pytest.mark.parametrize("global_west", [-180, 0])
def test_global_raster_is_resampled_to_local_grid(tmp_path, global_west):
    signed_longitudes = (np.arange(360, dtype=np.float32) + 0.5 + global_west + 180) % 360 - 180
    values = np.tile(signed_longitudes, (180, 1))
    global_raster = write_raster(tmp_path / "world.tif", values, cell_size=1, origin=(global_west, 90), crs=WGS84_CRS)
    local_rasters = [
        write_raster(tmp_path / f"{seed}.tif", make_random_fields(seed, 1, (20, 20)), cell_size=500, crs="EPSG:32723")
        for seed in (1, 2)
    ]
    predictors = open_test_predictors(global_raster, *local_rasters)
    assert predictors.grid.shape == (20, 20)

    cells = np.array([[5, 5]])
    expected = reproject_xy(predictors.grid.get_cell_centres(cells), "EPSG:32723", WGS84_CRS)[0, 0]
    assert predictors.read_cells(cells)[0, 0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("global_west", "column_count", "uses_local_grid"),
    [
        pytest.param(-180, 360, True, id="signed"),
        pytest.param(0, 360, True, id="unsigned"),
        pytest.param(-0.5, 360, True, id="centred_on_meridians"),
        pytest.param(-180.5, 361, True, id="repeated_meridian"),
        # The other two grids have cell centres exactly on the local raster's edge, so they are not used as output.
        pytest.param(-180, 360, False, id="signed_default_grid"),
        pytest.param(0, 360, False, id="unsigned_default_grid"),
    ],
)
@pytest.mark.parametrize("local_west", [-64, 296, -3, 357, 177, -183])
@pytest.mark.parametrize(("cell_size", "crs"), [(1.0, WGS84_CRS), (0.25, WGS84_CRS), (0.25, "EPSG:4269")])
def test_global_raster_has_no_seam(tmp_path, global_west, column_count, uses_local_grid, local_west, cell_size, crs):
    global_raster = write_wave(tmp_path, global_west, column_count)
    local_values = make_random_fields(0, 1, (8, 24))
    local_raster = write_raster(
        tmp_path / "local.tif", local_values, cell_size=cell_size, origin=(local_west, 10), crs=crs
    )
    reference_grid = local_raster if uses_local_grid else None
    predictors = open_test_predictors(global_raster, local_raster, reference_grid=reference_grid)

    west, _, east, _ = predictors.grid.bounds
    assert east - west == pytest.approx(24 * cell_size, abs=1)
    assert_first_band_is_wave(predictors)


@pytest.mark.parametrize("global_west", [-180, 0])
@pytest.mark.parametrize(
    ("crs", "west"),
    [pytest.param("EPSG:32631", 100_000, id="prime_meridian"), pytest.param("EPSG:32660", 700_000, id="antimeridian")],
)
def test_global_raster_has_no_seam_on_projected_grid(tmp_path, global_west, crs, west):
    reference_grid = write_utm_raster(tmp_path, crs, west)
    assert_first_band_is_wave(open_test_predictors(write_wave(tmp_path, global_west), reference_grid=reference_grid))


def test_global_raster_has_no_seam_with_project_transformation(tmp_path):
    pipeline = "+proj=pipeline +step +proj=unitconvert +xy_in=deg +xy_out=rad +step +proj=utm +zone=60 +ellps=WGS84"
    global_raster = replace(write_wave(tmp_path, -180), transformations=((WGS84_CRS, "EPSG:32660", pipeline),))
    reference_grid = write_utm_raster(tmp_path, "EPSG:32660", 700_000)
    assert_first_band_is_wave(open_test_predictors(global_raster, reference_grid=reference_grid))


def test_global_rasters_with_different_origins_are_aligned(tmp_path):
    values = make_random_fields(0, 1, (90, 180))
    signed_raster = write_raster(tmp_path / "signed.tif", values, cell_size=2, origin=(-180, 90), crs=WGS84_CRS)
    predictors = open_test_predictors(write_wave(tmp_path, 0), signed_raster)
    assert predictors.grid.bounds == (-180, -90, 180, 90)
    assert_first_band_is_wave(predictors)


@pytest.mark.parametrize(
    ("global_west", "west", "east"), [(0, -10, 10), (0, 350, 10), (-180, 170, -170), (-180, 290, 310)]
)
def test_extent_is_wrapped(tmp_path, global_west, west, east):
    predictors = open_test_predictors(write_wave(tmp_path, global_west), extent=Extent(west, 0, east, 5))
    assert predictors.grid.shape == (5, 20)
    grid_west, _, _, _ = predictors.grid.bounds
    assert grid_west % 360 == west % 360
    assert_first_band_is_wave(predictors)


@pytest.mark.parametrize(("raster_west", "column_count", "west"), [(290, 30, -64), (0, 360, -3), (-180, 360, 177)])
def test_mask_is_wrapped(tmp_path, raster_west, column_count, west):
    mask = write_polygon_mask(tmp_path / "mask.gpkg", [(west, 0), (west + 6, 0), (west + 6, 4), (west, 4)], WGS84_CRS)
    predictors = open_test_predictors(write_wave(tmp_path, raster_west, column_count), mask=mask)
    assert predictors.grid.shape == (4, 6)
    assert_first_band_is_wave(predictors)
