"""Tests of terrain and gradient predictors, against gdaldem and closed forms."""

import pickle

import numpy as np
import pytest
from arrays import list_all_cells
from osgeo import gdal
from predictor_data import DEM, NORTH, WEST, WGS84_CRS, derive_bands, read_nodata_mask
from rasters import (
    GRID_ORIGIN,
    UTM_CRS,
    compute_cell_centres,
    open_test_predictors,
    read_full_grid,
    reproject_xy,
    write_raster,
)
from scipy import ndimage

from exactforest import api
from exactforest.engine.core.windows import Window
from exactforest.engine.settings.sources import RasterSource

ROWS, COLUMNS = np.indices(DEM.shape) + 0.5
PLANE = 3 * COLUMNS + 4 * ROWS  # With cells of size 10, its gradient is 0.3 to the east and 0.4 to the south.
PLANE_SLOPE = np.degrees(np.arctan(0.5))
FEET_GEOREFERENCE = {"crs": "EPSG:6457", "origin": (2.3e6, 7e5)}
METRES_PER_FOOT = 0.3048
WGS84_SEMI_MAJOR = 6378137
WGS84_SQUARED_ECCENTRICITY = 0.00669437999


def crop_margin(values, margin=1):
    return values[margin:-margin, margin:-margin]


@pytest.fixture(scope="module")
def dem_raster(tmp_path_factory):
    return write_raster(tmp_path_factory.mktemp("dem") / "dem.tif", DEM, cell_size=80)


@pytest.fixture(scope="module")
def terrain_bands(tmp_path_factory, dem_raster):
    return derive_bands(tmp_path_factory.mktemp("terrain"), dem_raster, terrain="dem")


def run_gdaldem(source, mode):
    with gdal.ExceptionMgr():
        return gdal.DEMProcessing("", source.path, mode, format="MEM").ReadAsArray()


def test_slope_matches_gdaldem(dem_raster, terrain_bands):
    expected = crop_margin(run_gdaldem(dem_raster, "slope"))
    np.testing.assert_allclose(crop_margin(terrain_bands["slope(dem)"]), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "component"),
    [pytest.param("northness(dem)", np.cos, id="northness"), pytest.param("eastness(dem)", np.sin, id="eastness")],
)
def test_aspect_components_match_gdaldem(dem_raster, terrain_bands, name, component):
    expected = component(np.radians(crop_margin(run_gdaldem(dem_raster, "aspect"))))
    np.testing.assert_allclose(crop_margin(terrain_bands[name]), expected, atol=2e-3)


@pytest.mark.parametrize(
    ("name", "radius"), [("relief_300m(dem)", 4), ("relief_1000m(dem)", 12), ("relief_3000m(dem)", 38)]
)
def test_relief_is_residual_from_moving_mean(terrain_bands, name, radius):
    expected = DEM - ndimage.uniform_filter(DEM.astype(float), size=2 * radius + 1)
    errors = terrain_bands[name] - expected
    np.testing.assert_allclose(crop_margin(errors, radius + 1), 0, atol=1e-3)


@pytest.mark.parametrize("cell_size", [None, 7, 25])
def test_terrain_of_plane_has_no_edge_artefacts(tmp_path, cell_size):
    heights = PLANE.copy()
    heights[240:270, 250:262] = -9999
    heights[50, 60] = -9999
    heights[ROWS + COLUMNS < 40] = -9999
    source = write_raster(tmp_path / "dem.tif", heights, nodata=-9999)
    bands = derive_bands(tmp_path, source, terrain="dem", cell_size=cell_size)

    is_valid = ~read_nodata_mask(source, cell_size=cell_size)
    expected_values = (PLANE_SLOPE, 0.8, -0.6, 0, 0, 0, 0)  # Slope, northness, eastness, curvature and three reliefs.
    for band, expected in zip(bands.values(), expected_values, strict=True):
        np.testing.assert_array_equal(np.isfinite(band), is_valid)
        np.testing.assert_allclose(band[is_valid], expected, atol=1e-3)


SADDLE_X = 10 * COLUMNS
SADDLE_Y = -20 * ROWS


@pytest.fixture(scope="module")
def saddle_bands(tmp_path_factory):
    """The gradient predictors of -x² / 100 + y² / 400, on cells that are 10 m wide and 20 m high."""
    directory = tmp_path_factory.mktemp("saddle")
    values = -(SADDLE_X**2) / 100 + SADDLE_Y**2 / 400
    source = write_raster(directory / "mag.tif", values, transform=(WEST, 10, 0, NORTH, 0, -20))
    return derive_bands(directory, source, gradients="mag")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        pytest.param("east_gradient(mag)", -SADDLE_X / 50, id="east"),
        pytest.param("north_gradient(mag)", SADDLE_Y / 200, id="north"),
        pytest.param("gradient(mag)", np.hypot(SADDLE_X / 50, SADDLE_Y / 200), id="magnitude"),
    ],
)
def test_gradient_matches_closed_form(saddle_bands, name, expected):
    np.testing.assert_allclose(crop_margin(saddle_bands[name], 10), crop_margin(expected, 10), rtol=1e-5, atol=1e-3)


def test_curvature_matches_closed_form(saddle_bands):
    np.testing.assert_allclose(saddle_bands["curvature(mag)"], 2 / 100 - 2 / 400, atol=1e-3)


def test_texture_matches_closed_form(saddle_bands):
    expected = np.sqrt(np.var(np.arange(-10, 11) ** 2) + np.var(np.arange(-5, 6) ** 2))
    np.testing.assert_allclose(crop_margin(saddle_bands["texture_100m(mag)"], 10), expected, rtol=1e-3)


@pytest.fixture
def cropped_terrain(tmp_path):
    """A DEM, and its terrain predictors in rows 0 to 290 and columns 50 to 270."""
    source = write_raster(tmp_path / "dem.tif", DEM)
    extent = api.Extent(WEST + 500, NORTH - 2900, WEST + 2700, NORTH)
    return source, open_test_predictors(source, terrain=("dem",), extent=extent)


def test_terrain_in_extent_matches_full_raster(tmp_path, cropped_terrain):
    source, predictors = cropped_terrain
    full_bands = derive_bands(tmp_path, source, terrain="dem")
    assert predictors.names == ("dem", *full_bands)
    expected = np.array(list(full_bands.values()))[:, :290, 50:270]
    np.testing.assert_allclose(read_full_grid(predictors)[1:], expected, rtol=1e-5, atol=1e-4, equal_nan=False)


def test_terrain_survives_pickling(cropped_terrain):
    _, predictors = cropped_terrain
    expected = predictors.read(Window(250, 200, 9, 9))[:, 6, 6]
    cells = np.array([[255, 205], [256, 206]])  # They are in different tiles.
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(predictors)).read_cells(cells)[1], expected, strict=True)
    assert np.isfinite(expected).all()


def test_gradient_in_geographic_crs_accounts_for_latitude(tmp_path):
    latitudes = np.radians(70 - 0.05 * ROWS)
    prime_vertical_radii = WGS84_SEMI_MAJOR / np.sqrt(1 - WGS84_SQUARED_ECCENTRICITY * np.sin(latitudes) ** 2)
    cell_widths_m = np.radians(0.05) * prime_vertical_radii * np.cos(latitudes)
    source = write_raster(tmp_path / "g.tif", COLUMNS, cell_size=0.05, crs=WGS84_CRS, origin=(20, 70))
    gradients = derive_bands(tmp_path, source, gradients="g")["east_gradient(g)"]
    np.testing.assert_allclose(gradients * cell_widths_m, 1, atol=1e-4)


def test_terrain_of_geographic_dem_on_projected_grid(tmp_path):
    origin = (14.95, 54.2)
    coordinates = compute_cell_centres(list_all_cells(DEM.shape), cell_size=0.001, origin=origin)
    heights = (reproject_xy(coordinates, WGS84_CRS, UTM_CRS) - GRID_ORIGIN) @ (0.3, -0.4)
    source = write_raster(
        tmp_path / "dem.tif", heights.reshape(DEM.shape), crs=WGS84_CRS, origin=origin, cell_size=0.001
    )
    bands = derive_bands(tmp_path, source, terrain="dem", reference_grid=write_raster(tmp_path / "grid.tif", DEM))
    np.testing.assert_allclose(bands["slope(dem)"], PLANE_SLOPE, atol=0.02)
    np.testing.assert_allclose(bands["northness(dem)"], 0.8, atol=0.002)


def test_northness_of_south_up_raster_is_unchanged(tmp_path):
    source = write_raster(tmp_path / "dem.tif", PLANE[::-1], transform=(WEST, 10, 0, NORTH, 0, 10))
    np.testing.assert_allclose(derive_bands(tmp_path, source, terrain="dem")["northness(dem)"], 0.8, atol=1e-4)


def compute_mean_slope(directory, source, **options):
    return derive_bands(directory, source, terrain="dem", **options)["slope(dem)"].mean()


def test_height_unit_unknown_in_feet_crs_raises(tmp_path):
    with pytest.raises(api.UserError, match="metres or feet"):
        compute_mean_slope(tmp_path, write_raster(tmp_path / "dem.tif", PLANE, **FEET_GEOREFERENCE))


def test_height_unit_option_is_applied(tmp_path):
    source = write_raster(tmp_path / "dem.tif", PLANE, **FEET_GEOREFERENCE)
    assert compute_mean_slope(tmp_path, source, height_unit="feet") == pytest.approx(PLANE_SLOPE, abs=1e-3)


def test_height_unit_of_band_overrides_option(tmp_path):
    def declare_metres(dataset):
        dataset.GetRasterBand(1).SetUnitType("m")

    heights_m = PLANE * METRES_PER_FOOT
    source = write_raster(tmp_path / "dem.tif", heights_m, edit_dataset=declare_metres, **FEET_GEOREFERENCE)
    assert compute_mean_slope(tmp_path, source, height_unit="feet") == pytest.approx(PLANE_SLOPE, abs=1e-3)


def test_height_unit_of_vertical_crs_is_applied(tmp_path):
    path = write_raster(tmp_path / "dem.tif", PLANE / METRES_PER_FOOT).path
    source = RasterSource(path, crs="EPSG:32633+8228")
    assert compute_mean_slope(tmp_path, source) == pytest.approx(PLANE_SLOPE, abs=1e-3)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param({}, "Nothing to derive", id="no_derivation"),
        pytest.param({"terrain": "height"}, "No predictor is called “height”", id="unknown_name"),
        pytest.param({"terrain": "dem", "categorical": "dem"}, "under both", id="categorical_surface"),
        pytest.param({"ratios": "dem"}, "Ratios need from 2", id="single_ratio_band"),
    ],
)
def test_derive_invalid_options_raise_without_output(tmp_path, options, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        derive_bands(tmp_path, write_raster(tmp_path / "dem.tif", DEM), **options)
    assert [path.name for path in tmp_path.iterdir()] == ["dem.tif"]
