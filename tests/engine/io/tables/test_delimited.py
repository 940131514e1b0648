"""Delimiters, headers, quoting and encodings of text tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stations import STATION_TARGETS, assert_stations_load, format_stations

from exactforest.engine.io.tables.delimited import decode_text
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback

PLAIN_CSV = format_stations()
CHINESE_CSV = PLAIN_CSV.replace("Grès", "花岗岩").replace("Löß", "砂岩")
SWAP_COMMA_AND_POINT = str.maketrans(",.", ".,")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(PLAIN_CSV.replace("\n", "\r\n"), id="crlf"),
        pytest.param(PLAIN_CSV.replace("\n", "\r"), id="cr"),
        pytest.param("\ufeff" + PLAIN_CSV, id="byte_order_mark"),
        pytest.param(PLAIN_CSV.replace(",", "\t"), id="tabs"),
        pytest.param(PLAIN_CSV.replace(",", "   "), id="spaces"),
        pytest.param("sep=;\n" + PLAIN_CSV.replace(",", ";"), id="excel_separator_line"),
        pytest.param("# Class of stations, 2024\n,,\n\n" + PLAIN_CSV.replace("\n", "\n,,\n \n"), id="title_and_blanks"),
        pytest.param(PLAIN_CSV + "x,y,class\n", id="repeated_header"),
        pytest.param(format_stations(" X , Y , CLASS ", " {x} , {y} , {label} "), id="padding_and_case"),
        pytest.param(PLAIN_CSV.replace("\n", ",,\n"), id="trailing_delimiters"),
        pytest.param(format_stations("x,y,class,note"), id="short_rows"),
        pytest.param(format_stations("x,y,class,note", '{x},{y},{label},"fresh,\nhard"'), id="multiline_cell"),
        pytest.param(format_stations("x,y,class,note", '{x},{y},{label},6" vein'), id="inch_mark"),
        pytest.param(format_stations("x,y,class,a,b,c,d", "{x},{y},{label},Y,N,E,X"), id="flags_like_headings"),
        pytest.param(
            format_stations("Wells, 1998\n3\nXlocation   m\nYlocation   m\nclass", " {x}  {y} {label}"), id="gslib"
        ),
        pytest.param(
            format_stations("WKT,class", '"MULTIPOINT ({x}' + " " * 140_000 + '{y})",{label}'), id="very_long_cell"
        ),
    ],
)
def test_read_text_layout_variant_loads(workspace, text):
    assert_stations_load(workspace, text)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(PLAIN_CSV.replace(",", ";").replace(".", ","), id="decimal_commas"),
        pytest.param(format_stations(row_template='"{x}","{y}",{label}').replace(".", ","), id="quoted_decimal_commas"),
        pytest.param(
            format_stations(row_template='"{x}","{y}",{label}', format_number="{:,.2f}".format), id="comma_grouping"
        ),
        pytest.param(
            format_stations("x;y;class", "{x};{y};{label}", "{:,.2f}".format).translate(SWAP_COMMA_AND_POINT),
            id="point_grouping",
        ),
        pytest.param(
            format_stations(format_number=lambda value: f"{value:,.2f}".replace(",", "\xa0")), id="space_grouping"
        ),
    ],
)
def test_read_text_number_format_loads(workspace, text):
    assert_stations_load(workspace, text)


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        pytest.param("", "is empty", id="empty_file"),
        pytest.param("x,y,class\n", "is empty", id="header_only"),
        pytest.param(PLAIN_CSV.replace("Löß", "Sand, fine"), "Line 3 .* 4 values under 3 headings", id="extra_value"),
        pytest.param(PLAIN_CSV.replace("Löß", '"Löß'), "Line 3 .* quotation mark", id="unbalanced_quote"),
        pytest.param("PK\3\4", "workbook or an archive", id="zip_signature"),
    ],
)
def test_read_text_malformed_raises(workspace, text, expected_message):
    with pytest.raises(UserError, match=expected_message):
        workspace.load_inputs(workspace.write_text(text))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_read_text_detects_encoding(workspace, encoding):
    assert workspace.load_targets(workspace.write_text(PLAIN_CSV, encoding)) == STATION_TARGETS


@pytest.mark.parametrize(("encoding", "expects_warning"), [("cp1252", True), ("utf-16", False), ("utf-8-sig", False)])
def test_read_text_warns_only_for_code_page(workspace, encoding, expects_warning):
    workspace.load_inputs(workspace.write_text(PLAIN_CSV, encoding))
    assert ("not in UTF-8" in workspace.log.text) == expects_warning


def test_read_text_explicit_encoding_decodes(workspace):
    inputs = workspace.load_inputs(workspace.write_text(CHINESE_CSV, "gbk"), encoding="gbk")
    assert set(inputs.legend.names) == {"花岗岩", "砂岩"}


def test_read_text_unknown_encoding_raises(workspace):
    with pytest.raises(UserError, match="Text encoding"):
        workspace.load_inputs(workspace.write_text(CHINESE_CSV, "gbk"), encoding="no such thing")


@given(st.text(min_size=1).filter(lambda text: text[0] != "\ufeff"))
def test_decode_text_valid_utf8_round_trips(text):
    assert decode_text(text.encode(), "table", encoding="", feedback=Feedback()) == text
