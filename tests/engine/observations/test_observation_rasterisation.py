"""The cells that lines and polygons cover."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from observation_cases import get_class_cells, write_random_stations
from osgeo import ogr
from rasters import compute_cell_centres
from samples import SampleWorkspace, format_wkt_coordinates, make_box_wkt

from exactforest.engine.observations import rasterisation
from exactforest.engine.runtime.errors import UserError

ALL_CELLS = [(row, column) for row in range(20) for column in range(20)]
STATION_CELL = (0, 0)
UNUSUAL_GEOMETRIES = {
    "sliver": make_box_wkt(2.1, 2.1, 2.3, 2.3),
    "bow tie": f"POLYGON (({format_wkt_coordinates((5, 0), (9, 6), (5, 6), (9, 0), (5, 0))}))",
    "circle": f"CURVEPOLYGON (CIRCULARSTRING ({format_wkt_coordinates((15, 4), (15, 6), (15, 4))}))",
    "zero length": f"LINESTRING ({format_wkt_coordinates((0.5, 9.5), (0.5, 9.5))})",
    "collection": f"GEOMETRYCOLLECTION (POINT ({format_wkt_coordinates((0.5, 15.5))}), {make_box_wkt(3, 15, 4, 17)})",
    "outside": make_box_wkt(50, 50, 60, 60),
}


def assert_cells_match_geos(wkt, cell_wkts):
    """Assert that `wkt` covers the cells whose entry in `cell_wkts` it intersects, except that of a station."""
    geometry = ogr.CreateGeometryFromWkt(wkt)
    expected = {
        cell
        for cell, cell_wkt in zip(ALL_CELLS, cell_wkts, strict=True)
        if cell != STATION_CELL and geometry.Intersects(ogr.CreateGeometryFromWkt(cell_wkt))
    }
    assume(expected)
    with tempfile.TemporaryDirectory() as directory:
        workspace = SampleWorkspace(Path(directory))
        source = workspace.write_geometries([wkt, compute_cell_centres([STATION_CELL])[0]], ["geometry", "station"])
        training_set = workspace.load_inputs(source, layer_roles=("binding",)).training_set
    assert get_class_cells(training_set, "geometry") == expected


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_rasterise_polygon_covers_contained_centres(seed):
    vertices = np.random.default_rng(seed).uniform(-5, 25, (3, 2))
    centres = [f"POINT ({x} {y})" for x, y in compute_cell_centres(ALL_CELLS)]
    assert_cells_match_geos(f"POLYGON (({format_wkt_coordinates(*vertices, vertices[0])}))", centres)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_rasterise_line_covers_intersected_cells(seed):
    vertices = np.random.default_rng(seed).uniform(-5, 25, (3, 2))
    squares = [make_box_wkt(row, column, row + 1, column + 1) for row, column in ALL_CELLS]
    assert_cells_match_geos(f"LINESTRING ({format_wkt_coordinates(*vertices)})", squares)


@pytest.fixture(scope="module")
def unusual_inputs(tmp_path_factory):
    workspace = SampleWorkspace(tmp_path_factory.mktemp("unusual"))
    return workspace.load_inputs(workspace.write_geometries(UNUSUAL_GEOMETRIES.values(), list(UNUSUAL_GEOMETRIES)))


@pytest.mark.parametrize(
    ("class_name", "expected"),
    [
        pytest.param("sliver", {(2, 2)}, id="sliver"),
        pytest.param("circle", {(14, 4), (14, 5), (15, 4), (15, 5)}, id="curve_polygon"),
        pytest.param("zero length", {(0, 9)}, id="zero_length_line"),
        pytest.param("collection", {(0, 15), (3, 15), (3, 16)}, id="geometry_collection"),
    ],
)
def test_rasterise_unusual_geometry_covers_cells(unusual_inputs, class_name, expected):
    assert get_class_cells(unusual_inputs.training_set, class_name) == expected


def test_rasterise_self_intersecting_polygon_covers_both_lobes(unusual_inputs):
    assert get_class_cells(unusual_inputs.training_set, "bow tie") >= {(6, 0), (7, 5)}


def test_rasterise_unusual_geometries_rejects_only_outside(unusual_inputs):
    assert unusual_inputs.status_counts == {"binding": 6, "outside": 1}


def test_rasterise_too_many_cells_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(rasterisation, "MAX_SAMPLED_CELLS", 5000)
    workspace = SampleWorkspace(tmp_path, (200, 200))
    outcrop = workspace.write_geometries([make_box_wkt(0, 0, 100, 100)], ["large"])
    with pytest.raises(UserError, match="limit of 5,000 cells"):
        workspace.load_inputs(write_random_stations(workspace, 200), more_samples=(outcrop,))
