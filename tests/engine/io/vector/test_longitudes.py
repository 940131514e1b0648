"""Samples on a geographic grid whose longitudes are in another range than theirs."""

import pytest
from samples import SampleWorkspace, write_sample_csv, write_vector

WGS84 = "EPSG:4326"


def create_geographic_workspace(directory, west):
    """Return a workspace with 20 × 20 cells of 1°, whose north-west corner is at (`west`, 10)."""
    return SampleWorkspace(directory, crs=WGS84, origin=(west, 10), cell_size=1)


def test_wrap_longitudes_points_across_antimeridian(tmp_path):
    workspace = create_geographic_workspace(tmp_path, west=170)
    source = write_sample_csv(tmp_path / "points.csv", [(175.5, 5.5), (-174.5, 5.5)], {"class": ["a", "b"]})
    assert workspace.load_targets(source) == {(4, 5): "a", (4, 15): "b"}


@pytest.mark.parametrize(
    ("west", "wkt", "expected_columns"),
    [
        pytest.param(170, "LINESTRING (-175.5 5.5, -174.5 5.5)", [14, 15], id="line_beyond_antimeridian"),
        pytest.param(170, "LINESTRING (179.5 5.5, -179.5 5.5)", [9, 10], id="line_across_antimeridian"),
        pytest.param(170, "POLYGON ((179 5, -179 5, -179 6, 179 6, 179 5))", [9, 10], id="polygon_across_antimeridian"),
        pytest.param(
            170,
            "MULTIPOLYGON (((179 5, 180 5, 180 6, 179 6, 179 5)), ((-180 5, -179 5, -179 6, -180 6, -180 5)))",
            [9, 10],
            id="polygon_split_at_antimeridian",
        ),
        pytest.param(170, "MULTIPOINT (171.5 5.5, -174.5 5.5)", [1, 15], id="multipoint"),
        pytest.param(-110, "POLYGON ((260 5, 262 5, 262 6, 260 6, 260 5))", [10, 11], id="range_0_to_360"),
        pytest.param(170, "POLYGON ((-180 5, 180 5, 180 6, -180 6, -180 5))", range(20), id="global_polygon"),
    ],
)
def test_wrap_longitudes_geometry_covers_expected_cells(tmp_path, west, wkt, expected_columns):
    workspace = create_geographic_workspace(tmp_path, west)
    corner_point = (west + 0.5, 9.5)  # Supplies the second class.
    source = write_vector(tmp_path / "samples.gpkg", [wkt, corner_point], {"class": ["a", "b"]}, crs=WGS84)
    expected = {(0, 0): "b"} | {(4, column): "a" for column in expected_columns}
    assert workspace.load_targets(source) == expected
