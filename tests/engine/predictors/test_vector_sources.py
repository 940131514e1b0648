"""Tests of distances and polygon attributes as predictors."""

import json

import numpy as np
import pytest
from arrays import list_all_cells
from osgeo import ogr
from predictor_data import DEM, NORTH, WEST, WGS84_CRS, derive_bands
from rasters import compute_cell_centres, open_test_predictors, read_full_grid, read_raster, reproject_xy, write_raster
from samples import write_sample_csv, write_vector

from exactforest import api
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.rasters import PolygonInputs

ROWS, _ = np.indices(DEM.shape)
IS_VALID = ROWS >= 5


def format_offsets(*offsets):
    """Return WKT coordinates for `offsets`, in metres east and south of the grid's origin."""
    return ", ".join(f"{WEST + east} {NORTH - south}" for east, south in offsets)


def make_rectangle_wkt(left, top, right, bottom):
    return f"POLYGON (({format_offsets((left, top), (right, top), (right, bottom), (left, bottom), (left, top))}))"


def test_distance_matches_geos(tmp_path):
    wkts = [
        f"LINESTRING ({format_offsets((-9000, 100), (700, 433), (1500, 2000))})",
        f"MULTIPOINT ({format_offsets((3000, 3100), (2000, 50))})",
        f"POINT ({format_offsets((40, 2500))})",
        make_rectangle_wkt(2200, 1000, 2700, 2800),
    ]
    layer = write_vector(tmp_path / "features.gpkg", wkts, {})
    distances = derive_bands(tmp_path, write_raster(tmp_path / "a.tif", DEM), distance_to=layer)["distance(features)"]

    cells = np.random.default_rng(0).integers(0, 280, (500, 2))
    points = [ogr.CreateGeometryFromWkt(f"POINT ({x} {y})") for x, y in compute_cell_centres(cells)]
    geometries = [ogr.CreateGeometryFromWkt(wkt) for wkt in wkts]
    expected = [min(point.Distance(geometry) for geometry in geometries) for point in points]
    assert distances[*cells.T] == pytest.approx(expected, abs=0.01)


def test_distance_feature_without_geometry_warns(tmp_path, base_raster):
    layer = write_vector(tmp_path / "features.gpkg", [f"POINT ({format_offsets((40, 250))})", None], {})
    feedback = Feedback()
    derive_bands(tmp_path, base_raster, distance_to=layer, feedback=feedback)
    assert any("no position, and are left out: 1" in warning for warning in feedback.warnings)


@pytest.mark.parametrize(
    ("crs", "origin", "cell_size"),
    [
        pytest.param("EPSG:6457", (2.3e6, 7e5), 100, id="feet"),
        pytest.param(WGS84_CRS, (20, 70), 0.01, id="degrees"),
        pytest.param("EPSG:3857", (0, 9e6), 500, id="mercator"),
        pytest.param(WGS84_CRS, (179, 5), 0.01, id="antimeridian"),
    ],
)
def test_distance_is_in_metres(tmp_path, crs, origin, cell_size):
    cells = list_all_cells(DEM.shape)[::97]
    xy = compute_cell_centres(cells, cell_size=cell_size, origin=origin)
    ((longitude, latitude),) = reproject_xy([xy[500]], crs, WGS84_CRS)
    signed_longitude = (longitude + 180) % 360 - 180
    layer = write_vector(tmp_path / "vent.gpkg", [(signed_longitude, latitude)], {}, crs=WGS84_CRS)
    source = write_raster(tmp_path / "a.tif", DEM, cell_size=cell_size, origin=origin, crs=crs)
    distances = derive_bands(tmp_path, source, distance_to=layer)["distance(vent)"]

    # The azimuthal equidistant projection preserves distances from its centre.
    offsets_m = reproject_xy(xy, crs, f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84")
    assert distances[*cells.T] == pytest.approx(np.linalg.norm(offsets_m, axis=1), rel=2e-4, abs=3)


def test_predict_learns_from_distance(tmp_path):
    is_near_fault = np.abs(np.arange(60) - 29.5) < 10  # By column.
    cells = np.random.default_rng(0).integers(0, 60, (150, 2))
    labels = np.where(is_near_fault[cells[:, 1]], "a", "b")
    run = api.predict(
        predictors=write_raster(tmp_path / "dem.tif", DEM[:60, :60]),
        distance_to=write_vector(
            tmp_path / "fault.gpkg", [f"LINESTRING ({format_offsets((300, -50), (300, 900))})"], {}
        ),
        terrain="dem",
        samples=write_sample_csv(tmp_path / "samples.csv", compute_cell_centres(cells), {"rock": labels}),
        class_field="rock",
        method="cart",
        out=tmp_path / "run",
    )
    is_class_a = read_raster(run.prediction)[0] == 1
    assert (is_class_a == is_near_fault).all()
    metadata = json.loads((tmp_path / "run" / "run.json").read_text())
    assert metadata["inputs"]["predictors"][-1]["name"] == "distance(fault)"


def open_polygon_predictors(directory, columns, field, **settings):
    """Open a raster that is valid in `IS_VALID`, and `field` of two polygons that meet between columns 99 and 100.

    The eastern polygon ends at row 270 and at column 270.
    """
    directory.mkdir(exist_ok=True)
    polygons = [make_rectangle_wkt(0, 0, 1000, 3000), make_rectangle_wkt(1000, 0, 2700, 2700)]
    layer = write_vector(directory / "soil.gpkg", polygons, columns)
    source = write_raster(directory / "a.tif", np.where(IS_VALID, DEM, np.nan))
    polygon_inputs = PolygonInputs(polygon_layers=(layer,), polygon_fields=(field,))
    return open_test_predictors(source, polygons=polygon_inputs, **settings)


def read_polygon_values(predictors):
    """Return the polygon predictor in the western polygon, in the eastern polygon, and outside both."""
    return predictors.read_cells(np.array([[10, 99], [269, 100], [270, 100]]))[:, 1].tolist()


@pytest.fixture(scope="module")
def soil_predictors(tmp_path_factory):
    return open_polygon_predictors(tmp_path_factory.mktemp("soil"), {"unit": ["clay", "peat"]}, "UNIT")


def test_polygon_text_field_is_categorical(soil_predictors):
    assert soil_predictors.names == ("a", "soil.unit")
    assert soil_predictors.is_categorical == (False, True)


def test_polygon_category_code_depends_only_on_label(tmp_path, soil_predictors):
    clay_code, peat_code, background_code = read_polygon_values(soil_predictors)
    other_predictors = open_polygon_predictors(tmp_path, {"unit": ["peat", "sand"]}, "unit")
    other_peat_code, sand_code, _ = read_polygon_values(other_predictors)
    assert other_peat_code == peat_code
    assert len({clay_code, peat_code, sand_code, background_code}) == 4


def test_polygon_category_labels_are_recorded(soil_predictors):
    _, peat_code, _ = read_polygon_values(soil_predictors)
    assert soil_predictors.to_metadata()["predictors"][1]["categories"][int(peat_code)] == "peat"


@pytest.mark.parametrize("fill_gaps", [False, True])
@pytest.mark.parametrize("categorical", [pytest.param((), id="continuous"), pytest.param(("depth",), id="categorical")])
def test_polygon_layer_does_not_change_valid_cells(tmp_path, fill_gaps, categorical):
    predictors = open_polygon_predictors(
        tmp_path, {"depth": [0.0, 2.5]}, "depth", fill_gaps=fill_gaps, categorical=categorical
    )
    assert predictors.is_categorical == (False, bool(categorical))
    assert (np.isfinite(read_full_grid(predictors)) == IS_VALID).all()


@pytest.mark.parametrize("fill_gaps", [False, True])
def test_polygon_numeric_field_is_rasterised(tmp_path, fill_gaps):
    predictors = open_polygon_predictors(tmp_path, {"depth": [0.0, 2.5]}, "depth", fill_gaps=fill_gaps)
    assert read_full_grid(predictors)[1, 10, [99, 100]].tolist() == [0, 2.5]
