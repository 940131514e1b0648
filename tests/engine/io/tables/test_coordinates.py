"""Positions in tables: x and y columns, angles and geometry columns."""

import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasters import UTM_CRS, get_crs_wkt, reproject_xy
from stations import STATION_CLASSES, STATION_DEGREES, STATION_TARGETS, assert_stations_load, format_stations

from exactforest.engine.io.tables.numerals import parse_degrees
from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.statuses import Status

SOUTHERN_ANGLE_TEMPLATES = [
    "{}°{}'{}\"S",
    "S {}° {}′ {}″",
    "-{}:{}:{}",
    "{} {} {} s",
    "-{}d{}m{}s",
    "{}º{}’{}’’ S",
    "−{}-{}-{}",
]
POINT_DEGREES = (-0.125, 54.375)
POINT_EWKB = struct.pack("<BIIdd", 1, 0x20000001, 4326, *POINT_DEGREES).hex()
POINT_GEOJSON = json.dumps({"type": "Point", "coordinates": POINT_DEGREES})


@pytest.mark.parametrize(
    ("header", "row_template"),
    [
        pytest.param("Easting_MGA55,Northing_MGA55,class", "{x},{y},{label}", id="suffix"),
        pytest.param("UTM_X (m),UTM_Y (m),class", "{x},{y},{label}", id="unit"),
        pytest.param("X坐标,Y坐标,class", "{x},{y},{label}", id="chinese"),
        pytest.param("SampleX,SampleY,class", "{x},{y},{label}", id="camel_case"),
        pytest.param("Y,class,x,y", "31,{label},{x},{y}", id="beside_yttrium"),
        pytest.param("Mag_X,Mag_Y,MGA94_East,MGA94_North,class", "1,2,{x},{y},{label}", id="prefix"),
        pytest.param("x_error,y_error,easting,northing,class", "1,2,{x},{y},{label}", id="beside_errors"),
        pytest.param("x,y,lon,lat,class", "{x},{y},15.00,54.15,{label}", id="beside_rounded_degrees"),
        pytest.param("shape,x,y,class", "round,{x},{y},{label}", id="beside_non_geometry_shape"),
    ],
)
def test_coordinate_fields_are_detected(workspace, header, row_template):
    assert_stations_load(workspace, format_stations(header, row_template))


@pytest.mark.parametrize(
    ("header", "row_template"),
    [
        pytest.param("WKT,class", "POINT ({x} {y}),{label}", id="wkt"),
        pytest.param("shape,the_geom,class", "round,Point ({x} {y}),{label}", id="beside_non_geometry_shape"),
    ],
)
def test_geometry_field_is_detected(workspace, header, row_template):
    assert_stations_load(workspace, format_stations(header, row_template))


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        pytest.param(format_stations("a,b,class"), "“X column”", id="unknown_headings"),
        pytest.param(
            format_stations("mine_x,mine_y,old_x,old_y,class", "1,2,3,4,{label}"), "“X column”", id="two_pairs"
        ),
        pytest.param(format_stations("lon,lat,class", "15°61'E,54°08'N,{label}"), "row 2 has “15°61'E”", id="minutes"),
        pytest.param(
            format_stations("lon,lat,class", "54°08'N,15°01'E,{label}"), "row 2 has “54°08'N”", id="hemisphere"
        ),
        pytest.param(
            format_stations("wkt,class", "POINT ({x}),{label}"), "needs WKT, WKB or GeoJSON, but row 2", id="wkt"
        ),
        pytest.param(
            format_stations("x,y,lon,lat,class", "{x},{y},15.0031,54.1491,{label}"),
            "are not where “lon” and “lat” are",
            id="inconsistent_degrees",
        ),
        pytest.param("x;y;class\n500.025;599.985;a\n", "“500.025” can mean 500.025 or 500025", id="ambiguous_number"),
        pytest.param(format_stations(row_template=",,{label}"), "No feature .* has a position", id="all_blank"),
    ],
)
def test_positions_invalid_raises(workspace, text, expected_message):
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(workspace.write_text(text))


@pytest.fixture
def source_with_unparsable_row(workspace):
    return workspace.write_text(format_stations("a,b,class") + "about 5,7,Löß\n")


def test_explicit_fields_unparsable_row_has_no_position(workspace, source_with_unparsable_row):
    inputs = workspace.load_inputs(source_with_unparsable_row, x_field="a", y_field="b")
    assert inputs.status_counts == {Status.BINDING: 3, Status.NO_POSITION: 1}


def test_explicit_fields_unparsable_row_warns(workspace, source_with_unparsable_row):
    workspace.load_inputs(source_with_unparsable_row, x_field="a", y_field="b")
    assert "row 5 has “about 5”" in workspace.log.warnings[0]


def test_explicit_fields_missing_raises(workspace):
    with pytest.raises(UserError, match="no field “c”"):
        workspace.load_inputs(workspace.write_text(format_stations()), x_field="c", y_field="y")


def test_latitude_before_longitude_loads(workspace):
    rows = [
        f"{latitude},{longitude},{label}\n"
        for (longitude, latitude), label in zip(STATION_DEGREES, STATION_CLASSES, strict=True)
    ]
    source = workspace.write_text("Lat,Long,class\n" + "".join(rows))
    assert workspace.load_targets(source) == STATION_TARGETS


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("x,y,class\n0°7'30\"W,54°22.5'N,a", id="sexagesimal"),
        pytest.param("lon;lat;class\n-0,125;54,375;a", id="decimal_comma"),
        pytest.param("GPS Long,GPS Lat,class\n0.125°W,N54.375,a", id="hemisphere_letters"),
        pytest.param(
            "lon_deg,lon_min,lon_sec,lat_deg,lat_min,lat_sec,class\n-0,7,30,54,22,30,a", id="component_columns"
        ),
        pytest.param("LonDeg,LonMin,LonHem,LatDeg,LatMin,LatHem,class\n0,7.5,W,54,22.5,N,a", id="hemisphere_columns"),
        pytest.param("geom,class\nSRID=4326;POINT(-0.125 54.375),a", id="ewkt"),
        pytest.param(f"wkb_geometry,class\n{POINT_EWKB},a", id="ewkb"),
        pytest.param(f".geo\tclass\n{POINT_GEOJSON}\ta", id="geojson"),
    ],
)
def test_degree_notation_is_reprojected(workspace, text):
    layer = read_layer(workspace.write_text(text), get_crs_wkt(UTM_CRS), Feedback(), ["class"])
    expected = reproject_xy([POINT_DEGREES], "EPSG:4326", UTM_CRS)
    np.testing.assert_allclose(layer.xy, expected, rtol=0, atol=0.01)


@given(
    degrees=st.integers(0, 89),
    minutes=st.integers(0, 59),
    centiseconds=st.integers(0, 5999),
    template=st.sampled_from(SOUTHERN_ANGLE_TEMPLATES),
    decimal_mark=st.sampled_from(".,"),
)
def test_parse_degrees_sexagesimal_matches_formula(degrees, minutes, centiseconds, template, decimal_mark):
    seconds_text = f"{centiseconds / 100:.2f}".replace(".", decimal_mark)
    actual = parse_degrees(template.format(degrees, minutes, seconds_text), hemispheres="NS")
    assert actual == pytest.approx(-(degrees + minutes / 60 + centiseconds / 360_000))
