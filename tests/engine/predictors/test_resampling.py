"""Tests of resampling rasters with any grid and CRS to the output grid."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import list_all_cells, make_random_fields
from osgeo import osr
from predictor_data import (
    LOCAL_FEET_CRS,
    LOCAL_METRES_CRS,
    NORTH,
    UTM_FEET_CRS,
    WEST,
    WGS84_CRS,
    add_datum_shift,
    evaluate_plane,
    read_predictor_values,
    write_plane,
)
from rasters import UTM_CRS, compute_cell_centres, open_test_predictors, read_full_grid, write_raster

ED50_UTM_CRS = "EPSG:23033"


def assert_resamples_to_plane(source, base_raster):
    expected = evaluate_plane(compute_cell_centres(list_all_cells((40, 50)))).reshape(40, 50)
    actual = read_predictor_values(source, reference_grid=base_raster)[0]
    np.testing.assert_allclose(actual, expected, atol=0.01)  # This corresponds to a displacement of 0.3 m.


def test_aligned_raster_is_read_unchanged(tmp_path):
    values = make_random_fields(1, 3, (30, 20))
    predictors = open_test_predictors(write_raster(tmp_path / "stack.tif", values))
    assert predictors.grid.transform == (WEST, 10, 0, NORTH, 0, -10)
    np.testing.assert_array_equal(read_full_grid(predictors), values)
    np.testing.assert_array_equal(predictors.predictor_grid.overview, values)


FINE_VALUES = make_random_fields(2, 1, (150, 200))


@pytest.fixture
def mixed_predictors(tmp_path, base_raster):
    """A finer raster, the base raster and a coarser raster. The grid is rows 5 to 35, columns 10 to 50 of the base."""
    fine_raster = write_raster(tmp_path / "lidar.tif", FINE_VALUES, cell_size=2, origin=(WEST + 100, NORTH - 50))
    coarse_raster = write_plane(tmp_path / "gravity.tif", (WEST - 230, 70, 0, NORTH + 210, 0, -70), (14, 15))
    return open_test_predictors(fine_raster, base_raster, coarse_raster)


def test_finer_raster_is_averaged(mixed_predictors):
    expected = FINE_VALUES.reshape(30, 5, 40, 5).mean(axis=(1, 3))
    np.testing.assert_allclose(read_full_grid(mixed_predictors)[0], expected, atol=1e-5)


def test_aligned_raster_is_cropped(mixed_predictors, base_values):
    np.testing.assert_array_equal(read_full_grid(mixed_predictors)[1], base_values[0, 5:35, 10:])


def test_coarser_raster_is_interpolated(mixed_predictors):
    grid = mixed_predictors.grid
    expected = evaluate_plane(grid.get_cell_centres(list_all_cells(grid.shape)))
    np.testing.assert_allclose(read_full_grid(mixed_predictors)[2].ravel(), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("transform", "shape", "crs"),
    [
        pytest.param((WEST - 20, 10, 0, NORTH - 420, 0, 10), (44, 54), UTM_CRS, id="south_up"),
        pytest.param((WEST + 520, -10, 0, NORTH + 20, 0, -10), (44, 54), UTM_CRS, id="east_to_west"),
        pytest.param((WEST - 400, 8, 6, NORTH - 100, 6, -8), (100, 100), UTM_CRS, id="rotated"),
        pytest.param((WEST - 23, 10, 0, NORTH + 24, 0, -10), (46, 56), UTM_CRS, id="shifted"),
        pytest.param((WEST - 40, 4, 0, NORTH + 40, 0, -20), (24, 150), UTM_CRS, id="elongated_cells"),
        pytest.param((14.99, 0.0003, 0, 54.152, 0, -0.0002), (60, 90), WGS84_CRS, id="degrees"),
        pytest.param((1640000, 50, 0, 19685300, 0, -50), (45, 50), UTM_FEET_CRS, id="feet"),
    ],
)
def test_warp_preserves_positions(tmp_path, base_raster, transform, shape, crs):
    assert_resamples_to_plane(write_plane(tmp_path / "plane.tif", transform, shape, crs), base_raster)


@pytest.mark.parametrize("cell_size", [pytest.param(2.5, id="finer"), pytest.param(25, id="coarser")])
def test_warp_categorical_does_not_blend_codes(tmp_path, base_raster, cell_size):
    size = round(500 / cell_size)
    _, columns = np.indices((size, size))
    codes = np.where(columns < size // 2, 10, 90).astype(np.uint8)
    if cell_size < 10:
        codes[2::4, 2::4] = 50  # A minority class at the centre of each output cell distinguishes mode from nearest.
    source = write_raster(tmp_path / "cover.tif", codes, cell_size=cell_size)
    predictors = open_test_predictors(base_raster, source, reference_grid=base_raster, categorical=("cover",))
    assert predictors.is_categorical == (False, True)
    np.testing.assert_array_equal(read_full_grid(predictors)[1], np.tile(np.repeat([10, 90], 25), (40, 1)))


def test_warp_between_local_crss_converts_unit(tmp_path):
    columns = np.tile(np.arange(40, dtype=np.float32) + 0.5, (40, 1))
    feet = write_raster(tmp_path / "feet.tif", columns * 10, cell_size=10, origin=(0, 400), crs=LOCAL_FEET_CRS)
    metres = write_raster(tmp_path / "metres.tif", columns * 5, cell_size=5, origin=(-20, 150), crs=LOCAL_METRES_CRS)
    predictors = open_test_predictors(feet, metres, reference_grid=feet)
    assert predictors.grid.cell_size_m == pytest.approx((3.048, 3.048))
    np.testing.assert_allclose(read_full_grid(predictors)[1], columns * 3.048 + 20, atol=1e-3)


def make_helmert_pipeline(source_ellipsoid, target_ellipsoid, shift):
    """Return a PROJ pipeline between two datums in UTM zone 33, with the geocentric translation `shift`."""
    x, y, z = shift
    return (
        f"+proj=pipeline +step +inv +proj=utm +zone=33 +ellps={source_ellipsoid} +step +proj=push +v_3 "
        f"+step +proj=cart +ellps={source_ellipsoid} +step +proj=helmert +x={x} +y={y} +z={z} "
        f"+step +inv +proj=cart +ellps={target_ellipsoid} +step +proj=pop +v_3 "
        f"+step +proj=utm +zone=33 +ellps={target_ellipsoid}"
    )


ED50_TO_WGS84 = make_helmert_pipeline("intl", "WGS84", (100, 200, 300))
WGS84_TO_ED50 = make_helmert_pipeline("WGS84", "intl", (-100, -200, -300))


def write_ed50_plane(path, crs):
    """Write the plane to a raster whose coordinates `ED50_TO_WGS84` transforms to `UTM_CRS`."""
    origin = (WEST - 1000, NORTH + 1000)
    xy = compute_cell_centres(list_all_cells((100, 100)), cell_size=25, origin=origin)
    with osr.ExceptionMgr():
        options = osr.CoordinateTransformationOptions()
        options.SetOperation(ED50_TO_WGS84)
        utm_points = np.array(osr.CoordinateTransformation(None, None, options).TransformPoints(xy.tolist()))
    values = evaluate_plane(utm_points[:, :2]).reshape(100, 100)
    return write_raster(path, values.astype(np.float32), cell_size=25, origin=origin, crs=crs)


def test_warp_applies_explicit_datum_shift(tmp_path, base_raster):
    source = write_ed50_plane(tmp_path / "a.tif", add_datum_shift(ED50_UTM_CRS, 100, 200, 300))
    assert_resamples_to_plane(source, base_raster)


@pytest.mark.parametrize(
    "transformation",
    [
        pytest.param((ED50_UTM_CRS, UTM_CRS, ED50_TO_WGS84), id="forward"),
        pytest.param((UTM_CRS, ED50_UTM_CRS, WGS84_TO_ED50), id="inverse"),
    ],
)
def test_warp_applies_project_transformation(tmp_path, base_raster, transformation):
    source = replace(write_ed50_plane(tmp_path / "a.tif", ED50_UTM_CRS), transformations=(transformation,))
    assert_resamples_to_plane(source, base_raster)
