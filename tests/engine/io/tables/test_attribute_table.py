"""Field lookup, decimal marks and the size limit of attribute tables."""

import numpy as np
import pytest
from stations import STATION_CLASSES, STATION_XY, format_stations

from exactforest.engine.io.tables import attribute_table
from exactforest.engine.io.vector.raw_layer import read_attribute_table
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.samples import TableFormat


def test_require_field_missing_raises(workspace):
    source = workspace.write_text(format_stations("x,y,rock"))
    with pytest.raises(UserError, match=r"no field “class”\. Choose from: x, y, rock"):
        workspace.load_inputs(source)


def test_require_field_duplicate_raises(workspace):
    source = workspace.write_text(format_stations("x,y,class,class", "{x},{y},{label},b"))
    with pytest.raises(UserError, match="several columns called “class”"):
        workspace.load_inputs(source)


@pytest.mark.parametrize(
    ("text", "decimal_mark", "expected"),
    [
        pytest.param("a;b\n1,234;x\n2,5;x", "auto", [1.234, 2.5], id="detected_comma"),
        pytest.param("a;b\n1.234;0.5\n2,5;1", "auto", [1234, 2.5], id="point_as_grouping"),
        pytest.param("a\tb\n1.234\tx\n20\t1", "auto", [1.234, 20], id="implied_point"),
        pytest.param("a;b\n1,234;x\n20;x", "comma", [1.234, 20], id="explicit_comma"),
        pytest.param("a;b\n1,234;x\n20;x", "point", [1234, 20], id="explicit_point"),
        pytest.param(
            "a,b\n−3,x\n1_0,x\ninf,x\n1e3,x\n５．５,x", "auto", [-3, np.nan, np.nan, 1000, 5.5], id="unusual_notation"
        ),
    ],
)
def test_get_numbers_applies_decimal_mark(workspace, text, decimal_mark, expected):
    table = read_attribute_table(workspace.write_text(text), ["a"], TableFormat(decimal_mark=decimal_mark))
    np.testing.assert_array_equal(table.get_numbers("a"), expected)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('a,b\n"1,234",x\n20,x', id="quoted_comma"),
        pytest.param("a;b\n2,712;12.1", id="point_in_other_column"),
        pytest.param("a;b\n1.234;0,5", id="comma_in_other_column"),
        pytest.param("a\tb\n1.234\t0,5", id="comma_in_other_column_with_tabs"),
    ],
)
def test_get_numbers_ambiguous_mark_raises(workspace, text):
    table = read_attribute_table(workspace.write_text(text), ["a"])
    with pytest.raises(UserError, match=r"can mean .* or .*Decimal mark"):
        table.get_numbers("a")


def test_feature_limit_text_table_raises(workspace, monkeypatch):
    monkeypatch.setattr(attribute_table, "MAX_FEATURES", 2)
    with pytest.raises(UserError, match="the limit is 2"):
        workspace.load_inputs(workspace.write_text(format_stations()))


def test_feature_limit_vector_layer_raises(workspace, monkeypatch):
    monkeypatch.setattr(attribute_table, "MAX_FEATURES", 2)
    with pytest.raises(UserError, match="the limit is 2"):
        workspace.load_inputs(workspace.write_geometries(STATION_XY, STATION_CLASSES))
