"""Options in a layer's URI, the choice among a file's layers, and the choice of the header row."""

import numpy as np
import pytest
from samples import write_vector
from stations import STATION_CLASSES, STATION_DEGREES, STATION_TARGETS, STATION_XY

from exactforest.engine.io.vector.raw_layer import read_attribute_table
from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import VectorSource, parse_vector_source

LINE_WKT = "LINESTRING (0 0, 1 1)"


def write_points(workspace, suffix):
    columns = {"x": [1, 2, 3], "y": [0, 0, 0], "Type": ["veta", "estratificación", "veta"], "dip": [9, 10, 80]}
    if suffix == ".csv":
        rows = [columns, *zip(*columns.values(), strict=True)]
        return workspace.write_text("Title\n" + "\n".join(";".join(map(str, row)) for row in rows)).path
    geometries = [None if suffix == ".xlsx" else (x, 0) for x in columns["x"]]
    options = ["ENCODING=UTF-8"] if suffix == ".shp" else []
    return write_vector(workspace.make_unique_path(suffix), geometries, columns, creation_options=options).path


def format_table(headings, xy, values):
    return "\n".join([headings, *(f"{x},{y},{value}" for (x, y), value in zip(xy, values, strict=True))])


def test_parse_vector_source_all_keys_gives_fields():
    source = parse_vector_source("a|b.gpkg|subset=a || b = 'c'|layername=lines|x_field=E|y_field=N|crs=EPSG:4326")
    assert source == VectorSource("a|b.gpkg", "lines", subset="a || b = 'c'", x_field="E", y_field="N", crs="EPSG:4326")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".shp", ".gpkg", ".geojson"])
def test_read_layer_subset_selects_rows(workspace, suffix):
    path = write_points(workspace, suffix)
    for subset, expected_x in {"\"Type\" = 'estratificación'": [2], "dip > 9 AND type LIKE 've%'": [3]}.items():
        layer = read_layer(VectorSource(path, subset=subset), "", Feedback())
        assert layer.xy[:, 0].tolist() == layer.table.get_numbers("x").tolist() == expected_x


@pytest.mark.parametrize("suffix", [".csv", ".shp", ".gpkg"])
@pytest.mark.parametrize(
    ("subset", "expected_message"),
    [("kind = 'veta'", "not a valid condition.*Type, dip"), ("dip >", "not a valid condition"), ("dip > 90", "filter")],
)
def test_read_layer_invalid_or_empty_subset_raises(workspace, suffix, subset, expected_message):
    with pytest.raises(UserError, match=expected_message):
        read_layer(VectorSource(write_points(workspace, suffix), subset=subset), "", Feedback())


def test_read_layer_dimension_selects_only_suitable_layer(workspace):
    path = workspace.make_unique_path(".gpkg")
    write_vector(path, [(0, 0)], {"name": ["point"]}, layer_name="stations")
    write_vector(path, [None], {"name": ["table"]}, layer_name="notes")
    source = write_vector(path, [LINE_WKT], {"name": ["line"]}, layer_name="tracks")
    assert read_layer(source, "", Feedback(), dimension=1).table.get_strings("name").tolist() == ["line"]

    write_vector(path, [LINE_WKT], {"name": ["line"]}, layer_name="rivers")
    with pytest.raises(UserError, match="Choose a layer"):
        read_layer(source, "", Feedback(), dimension=1)


def test_samples_position_options_in_uri_apply(workspace):
    path = workspace.write_text(format_table("a,b,class", STATION_DEGREES, STATION_CLASSES)).path
    assert workspace.load_targets(parse_vector_source(f"{path}|x_field=a|y_field=b|crs=EPSG:4326")) == STATION_TARGETS


def test_coordinate_fields_apply_to_the_tables_that_have_them(workspace):
    samples = workspace.write_text(format_table("x,y,class", STATION_XY, STATION_CLASSES))
    bedding = workspace.write_text(format_table("a,b,trend", STATION_XY, [10] * len(STATION_XY)))
    inputs = workspace.load_inputs(samples, bedding=(bedding,), x_field="a", y_field="b")
    assert np.allclose(inputs.evidence_log.feature_sets["bedding"].observations.xy, STATION_XY)

    with pytest.raises(UserError, match="has no field “a”"):
        workspace.load_inputs(samples, x_field="a", y_field="b")


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("notes", [["", "of sed'y origin", ""], ["dip to north east"] * 3, ["", "", "x"]])
def test_read_layer_axis_name_in_free_text_keeps_header(workspace, delimiter, notes):
    rows = [["ID", "LONGDA94", "LATGDA94", "NOTES"], *(["P1", "149.6", "-30.1", note] for note in notes)]
    source = workspace.write_text("\n".join(map(delimiter.join, rows)))
    with pytest.raises(UserError, match="from: ID, LONGDA94, LATGDA94, NOTES"):
        read_layer(source, "", Feedback())


def test_read_attribute_table_numeric_headings_below_full_title_are_header(workspace):
    source = workspace.write_text("Position,Position,Year\nx,y,2019\n1,2,3\n4,5,6\n")
    assert read_attribute_table(source, ["x", "y"]).field_names == ("x", "y", "2019")
