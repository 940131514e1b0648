"""Resolution of a layer's CRS, and reprojection of its geometries."""

import zipfile
from dataclasses import replace

import numpy as np
import pytest
from osgeo import osr
from rasters import UTM_CRS, get_crs_wkt, reproject_xy
from samples import get_targets_by_cell, write_sample_csv, write_vector
from stations import STATION_CLASSES, STATION_DEGREES, STATION_TARGETS, STATION_XY

from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.samples import CoordinateOptions
from exactforest.engine.settings.sources import VectorSource
from exactforest.engine.settings.statuses import Status

CLASS_COLUMN = {"class": STATION_CLASSES}
WGS84 = "EPSG:4326"
ED50 = "EPSG:4230"
ED50_UTM = "EPSG:23033"
LOCAL_FEET = 'LOCAL_CS["mine",UNIT["foot",0.3048]]'
LOCAL_METRES = 'LOCAL_CS["mine",UNIT["metre",1]]'
POINT_DEGREES = [(10.5, 50.5)]
DEGREES_CSV = "decimalLongitude,decimalLatitude,class\n10.5,50.5,a"


def read_into_crs(source, target_crs=UTM_CRS, samples_crs=""):
    options = CoordinateOptions(samples_crs=samples_crs)
    return read_layer(source, get_crs_wkt(target_crs), Feedback(), ["class"], coordinate_options=options)


def assert_xy_close(actual, expected, tolerance=0.01):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def export_wkt(crs, wkt_format):
    with osr.ExceptionMgr():
        return osr.SpatialReference(get_crs_wkt(crs)).ExportToWkt([f"FORMAT={wkt_format}"])


def write_stations_with_prj(path, xy, prj_text):
    write_stations = write_sample_csv if path.suffix == ".csv" else write_vector
    source = write_stations(path, xy, CLASS_COLUMN)
    path.with_suffix(".prj").write_text(prj_text)
    return source


@pytest.mark.parametrize("samples_crs", [pytest.param("", id="alone"), pytest.param(UTM_CRS, id="over_samples_crs")])
def test_read_layer_table_with_prj_uses_it(tmp_path, samples_crs):
    xy = reproject_xy(STATION_XY, UTM_CRS, "EPSG:32632")
    source = write_stations_with_prj(tmp_path / "stations.csv", xy, export_wkt("EPSG:32632", "WKT1_ESRI"))
    assert_xy_close(read_into_crs(source, samples_crs=samples_crs).xy, STATION_XY)


@pytest.mark.parametrize("suffix", [".csv", ".shp"])
@pytest.mark.parametrize(("wkt_format", "spheroid_end"), [("WKT1", "]]"), ("WKT1_ESRI", "]")], ids=["ogc", "esri"])
def test_read_layer_prj_with_datum_shift_applies_it(tmp_path, suffix, wkt_format, spheroid_end):
    wkt = export_wkt(ED50_UTM, wkt_format)
    insertion_index = wkt.index(spheroid_end, wkt.index("SPHEROID")) + len(spheroid_end)
    shifted_wkt = wkt[:insertion_index] + ",TOWGS84[-300,-200,-100,0,0,0,0]" + wkt[insertion_index:]
    source = write_stations_with_prj(tmp_path / f"stations{suffix}", STATION_XY, shifted_wkt)

    expected = reproject_xy(STATION_XY, "+proj=utm +zone=33 +ellps=intl +towgs84=-300,-200,-100", UTM_CRS)
    assert_xy_close(read_into_crs(source).xy, expected)


@pytest.mark.parametrize("suffix", [".csv", ".shp"])
def test_read_layer_invalid_prj_raises(tmp_path, suffix):
    source = write_stations_with_prj(tmp_path / f"stations{suffix}", STATION_XY, "UTM 33")
    with pytest.raises(UserError, match=r"stations\.prj holds no CRS"):
        read_into_crs(source)


def test_read_layer_explicit_transformation_applies_to_all_geometries(tmp_path):
    geometries = [(10, 20), "LINESTRING (10 20, 30 40)"]
    source = write_vector(tmp_path / "mixed.gpkg", geometries, {"class": ["a", "b"]}, crs=ED50_UTM)
    transformation = (get_crs_wkt(ED50_UTM), get_crs_wkt(UTM_CRS), "+proj=affine +xoff=7")

    layer = read_into_crs(replace(source, transformations=(transformation,)))

    assert tuple(layer.xy[0]) == (17, 20)
    assert layer.geometries[1].GetPoint_2D(1) == (37, 40)


@pytest.fixture(params=[".gpkg", ".shp"])
def local_feet_source(request, tmp_path):
    return write_vector(tmp_path / f"feet{request.param}", [(1000, 2000)], {"class": ["a"]}, crs=LOCAL_FEET)


@pytest.mark.parametrize(
    ("target_crs", "expected"),
    [pytest.param(LOCAL_METRES, (304.8, 609.6), id="metres"), pytest.param(LOCAL_FEET, (1000, 2000), id="feet")],
)
def test_read_layer_local_to_local_converts_unit(local_feet_source, target_crs, expected):
    assert_xy_close(read_into_crs(local_feet_source, target_crs).xy[0], expected)


def test_read_layer_local_feet_to_projected_metres_raises(local_feet_source):
    with pytest.raises(UserError, match=r"local grid in [Ff]oot"):
        read_into_crs(local_feet_source)


@pytest.mark.parametrize("suffix", [".gpkg", ".shp"])
def test_read_layer_local_metres_to_projected_is_unchanged(tmp_path, suffix):
    source = write_vector(tmp_path / f"metres{suffix}", STATION_XY, CLASS_COLUMN, crs=LOCAL_METRES)
    assert_xy_close(read_into_crs(source).xy, STATION_XY)


def test_read_layer_degree_headings_imply_wgs84(workspace):
    layer = read_into_crs(workspace.write_text(DEGREES_CSV), ED50)
    assert_xy_close(layer.xy, reproject_xy(POINT_DEGREES, WGS84, ED50), tolerance=1e-8)


def test_read_layer_degree_headings_ignore_projected_samples_crs(workspace):
    layer = read_into_crs(workspace.write_text(DEGREES_CSV), samples_crs=UTM_CRS)
    assert_xy_close(layer.xy, reproject_xy(POINT_DEGREES, WGS84, UTM_CRS))


def test_read_layer_degree_headings_use_geographic_samples_crs(workspace):
    layer = read_into_crs(workspace.write_text(DEGREES_CSV), ED50, samples_crs=ED50)
    np.testing.assert_array_equal(layer.xy, POINT_DEGREES)


def test_read_layer_degree_headings_use_named_datum(workspace):
    layer = read_into_crs(workspace.write_text("Long_ED50,Lat_ED50,class\n10.5,50.5,a"), ED50)
    np.testing.assert_array_equal(layer.xy, POINT_DEGREES)


def test_samples_crs_applies_to_plain_table(workspace):
    source = write_sample_csv(workspace.make_unique_path(".csv"), STATION_DEGREES, CLASS_COLUMN)
    assert workspace.load_targets(source, samples_crs=WGS84) == STATION_TARGETS


def test_samples_crs_applies_to_projected_geojson(workspace):
    source = write_vector(workspace.make_unique_path(".geojson"), STATION_XY, CLASS_COLUMN, crs="")
    assert workspace.load_targets(source, samples_crs=UTM_CRS) == STATION_TARGETS


def test_samples_crs_unknown_code_raises(workspace):
    source = write_sample_csv(workspace.make_unique_path(".csv"), STATION_DEGREES, CLASS_COLUMN)
    with pytest.raises(UserError, match="is not a CRS"):
        workspace.load_inputs(source, samples_crs="EPSG:0")


@pytest.mark.parametrize("samples_crs", ["EPSG:3263e", "EPSG:32 633", "EPGS:32633", "UTM 33", "EPSG:5773"])
def test_samples_crs_invalid_raises_even_if_unused(tmp_path, samples_crs):
    source = write_vector(tmp_path / "stations.gpkg", STATION_XY, CLASS_COLUMN)
    with pytest.raises(UserError, match="is not a CRS"):
        read_into_crs(source, samples_crs=samples_crs)


def test_multipoint_zm_and_empty_geometries_load(workspace):
    first, second, third = (f"{x} {y}" for x, y in STATION_XY)
    geometries = [
        f"MULTIPOINT Z ({first} 1, {third} 2)",
        f"POINT ZM ({second} 3 4)",
        f"POINT M ({second} 4)",
        "POINT EMPTY",
        None,
    ]
    inputs = workspace.load_inputs(workspace.write_geometries(geometries, ["Grès", "Löß", "Löß", "x", "y"]))
    assert get_targets_by_cell(inputs.training_set) == STATION_TARGETS
    assert inputs.status_counts == {Status.BINDING: 4, Status.NO_POSITION: 2}


@pytest.fixture(params=[pytest.param("", id="root"), pytest.param("export/shapes/", id="subdirectory")])
def zip_path(request, tmp_path):
    """A ZIP archive with the shapefiles "stations", in degrees, and "towns", and with macOS metadata."""
    write_vector(tmp_path / "stations.shp", STATION_DEGREES, CLASS_COLUMN, crs=WGS84)
    write_vector(tmp_path / "towns.shp", STATION_XY, {"town": ["x", "y", "z"]})
    member_paths = list(tmp_path.iterdir())
    path = tmp_path / "layers.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for member_path in member_paths:
            archive.write(member_path, request.param + member_path.name)
        archive.writestr("__MACOSX/._stations.shp", "resource fork")
    return str(path)


def test_read_layer_zip_selects_layer_by_field(zip_path):
    assert_xy_close(read_into_crs(VectorSource(zip_path)).xy, STATION_XY)


def test_read_layer_zip_selects_layer_by_name(zip_path):
    assert read_into_crs(VectorSource(zip_path, layer="towns")).table.field_names == ("town",)
