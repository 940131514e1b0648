"""File formats: shapefiles, spreadsheets, archives and files with several layers."""

import zipfile

import numpy as np
import pytest
from samples import write_vector
from stations import STATION_CLASSES, STATION_DEGREES, STATION_TARGETS, STATION_XY

from exactforest.engine.io.vector.raw_layer import read_attribute_table
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.sources import VectorSource

CLASS_COLUMN = {"class": STATION_CLASSES}


@pytest.mark.parametrize("suffix", [".gpkg", ".shp", ".geojson"])
def test_layer_non_ascii_path_and_other_crs_loads(workspace, suffix):
    source = write_vector(workspace.directory / f"岩性, é{suffix}", STATION_DEGREES, CLASS_COLUMN, crs="EPSG:4326")
    assert workspace.load_targets(source) == STATION_TARGETS


@pytest.mark.parametrize("encoding", ["UTF-8", "CP1252"])
def test_shapefile_without_cpg_detects_encoding(workspace, encoding):
    path = workspace.make_unique_path(".shp")
    source = write_vector(path, STATION_XY, {"Unité": STATION_CLASSES}, creation_options=[f"ENCODING={encoding}"])
    path.with_suffix(".cpg").unlink()
    assert workspace.load_targets(source, class_field="Unité") == STATION_TARGETS


@pytest.mark.parametrize("suffix", [".shp", ".dbf"])
def test_shapefile_truncated_raises(workspace, suffix):
    path = workspace.make_unique_path(".shp")
    source = write_vector(path, STATION_XY, CLASS_COLUMN)
    truncated_path = path.with_suffix(suffix)
    truncated_path.write_bytes(truncated_path.read_bytes()[:-20])
    with pytest.raises(UserError, match="Cannot read"):
        workspace.load_inputs(source)


@pytest.mark.parametrize("extension", ["dbf", "shx"])
def test_shapefile_missing_sidecar_raises(workspace, extension):
    path = workspace.make_unique_path(".shp")
    source = write_vector(path, STATION_XY, CLASS_COLUMN)
    path.with_suffix(f".{extension}").unlink()
    with pytest.raises(UserError, match=extension):
        workspace.load_inputs(source)


@pytest.mark.parametrize("suffix", [".xlsx", ".ods"])
def test_spreadsheet_with_title_and_second_sheet_loads(workspace, suffix):
    path = workspace.make_unique_path(suffix)
    write_vector(path, [None], {"Read me": ["Collected in May"]}, crs="", layer_name="Notes")
    # OGR writes the field names as the first row, which makes them the title.
    columns = {
        "Stations": ["x", *map(str, STATION_XY[:, 0])],
        " ": ["y", *map(str, STATION_XY[:, 1])],
        "  ": ["class", *STATION_CLASSES],
    }
    source = write_vector(path, [None] * 4, columns, crs="")
    assert workspace.load_targets(source) == STATION_TARGETS


@pytest.fixture
def two_layer_path(workspace):
    path = workspace.make_unique_path(".gpkg")
    write_vector(path, STATION_XY, {"class": ["a", "b", "c"]}, layer_name="old")
    write_vector(path, STATION_XY, CLASS_COLUMN, layer_name="new")
    return str(path)


def test_layer_choice_ambiguous_raises(workspace, two_layer_path):
    with pytest.raises(UserError, match="It has: old, new"):
        workspace.load_inputs(VectorSource(two_layer_path))


def test_layer_choice_explicit_loads(workspace, two_layer_path):
    assert workspace.load_targets(VectorSource(two_layer_path, layer="new")) == STATION_TARGETS


def test_zip_without_layers_raises(workspace):
    path = workspace.make_unique_path(".zip")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("stations.csv", "x,y,class")
    with pytest.raises(UserError, match=r"Unzip it.*stations\.csv"):
        workspace.load_inputs(VectorSource(str(path)))


def test_rar_archive_raises(workspace):
    path = workspace.make_unique_path(".rar")
    path.write_bytes(b"Rar!")
    with pytest.raises(UserError, match="Unpack"):
        workspace.load_inputs(VectorSource(str(path)))


def test_raster_as_layer_raises(workspace):
    with pytest.raises(UserError, match="is a raster"):
        workspace.load_inputs(VectorSource(workspace.raster.path))


@pytest.fixture(scope="module")
def borehole_tables(shared):
    """The same real boreholes, read from a text file and from a spreadsheet."""
    paths = sorted(shared.glob("data/raw/german_boreholes/*"))
    return [read_attribute_table(VectorSource(str(path))) for path in paths]


def test_real_text_table_has_known_values(borehole_tables):
    text_table, _ = borehole_tables
    assert len(text_table) == 104
    assert text_table.get_numbers("Hochwert")[0] == 38006.4


def test_real_text_table_matches_spreadsheet(borehole_tables):
    text_table, sheet_table = borehole_tables
    np.testing.assert_allclose(text_table.get_numbers("ROH_Asche_proz"), sheet_table.get_numbers("ROH_Asche_proz"))
    assert list(text_table.get_strings("SchneiderThiele")) == list(sheet_table.get_strings("SchneiderThiele"))
