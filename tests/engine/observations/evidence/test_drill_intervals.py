"""Logged intervals in three dimensions, from drilling tables through `drill-holes` to the engine's arrays."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from rasters import GRID_ORIGIN, UTM_CRS, get_crs_wkt, reproject_xy
from samples import read_features

from exactforest import api
from exactforest.engine.io.grid import Grid
from exactforest.engine.observations.evidence.drill_intervals import build_drill_intervals, read_drill_intervals
from exactforest.engine.observations.evidence.features import FeatureReader
from exactforest.engine.observations.evidence.label_matching import LabelMatcher
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.samples import SampleInputs

WEST, NORTH = GRID_ORIGIN
GRID = Grid((WEST, 10.0, 0.0, NORTH, 0.0, -10.0), (50, 50), get_crs_wkt(UTM_CRS))
COLLAR_XY = (WEST + 105, NORTH - 205)  # The centre of the cell (20, 10).
CLASS_NAMES = ("granite", "shale")
ARC_RADIUS = 200


def write_intervals(directory, crs=UTM_CRS, **tables):
    """Run `drill-holes --take intervals` on `tables`, in which ";" separates the rows, and return the output path."""
    for name, text in tables.items():
        (directory / f"{name}.csv").write_text(text.replace(";", "\n"))
    paths = {name: directory / f"{name}.csv" for name in tables}
    return api.drill_holes(**paths, log_field="rock", take="intervals", samples_crs=crs, out=directory / "out.gpkg").out


def load_intervals(path):
    source = api.VectorSource(str(path))
    reader = FeatureReader(GRID, SampleInputs(samples=source), Feedback())
    label_encoding = SimpleNamespace(class_table=(), entries_by_label={}, breaks=())
    feature_set = read_drill_intervals([source], reader, LabelMatcher(label_encoding, list(CLASS_NAMES), Feedback()))
    return build_drill_intervals(feature_set, CLASS_NAMES, GRID)


@pytest.mark.parametrize("crs", [UTM_CRS, "EPSG:4326"])
def test_intervals_curved_hole_in_feet_follows_circular_arc(tmp_path, crs):
    x, y = reproject_xy([COLLAR_XY], UTM_CRS, crs)[0]
    length_ft = ARC_RADIUS * math.radians(60) / 0.3048  # From vertical to a dip of 30° toward the east.
    path = write_intervals(
        tmp_path,
        crs,
        collars=f"hole,x,y,rl_m;A,{x},{y},300",
        intervals=f"hole,from_ft,to_ft,rock;A,{length_ft / 2},{length_ft},Granite;A,0,{length_ft / 2},shale",
        surveys=f"hole,depth_ft,azimuth,dip;A,0,90,-90;A,{length_ft},90,-30",
    )
    _, intervals = load_intervals(path)

    angles = np.radians([0, 30, 60])
    columns = 10 + ARC_RADIUS * (1 - np.cos(angles)) / 10
    expected_positions = np.column_stack([np.full(3, 20), columns, 300 - ARC_RADIUS * np.sin(angles)])
    assert intervals.class_indices.tolist() == [1, 0]
    assert intervals.tops == pytest.approx(expected_positions[:2], abs=0.01)
    assert intervals.bases == pytest.approx(expected_positions[1:], abs=0.01)
    assert (intervals.bases[0] == intervals.tops[1]).all()
    assert read_features(path)[0]["geometry"].GetZ(1) == pytest.approx(expected_positions[2, 2])


def test_intervals_defective_tables_account_for_every_row(tmp_path):
    rows = [
        ("A,0,10,shale", "sampled", "used"),
        ("A,0,10,shale", "repeated_interval", "ignored"),
        ("A,10,12,core loss", "gap", "no_class"),
        ("A,12,30,shale", "overlap", "unclear"),
        ("A,12,30,granite", "overlap", "unclear"),
        ("A,30,40,basalt", "sampled", "unknown_class"),
        ("A,40,40,granite", "sampled", "used"),
        ("A,50,45,granite", "bad_depths", "no_position"),
        ("A,50,90,granite", "bad_survey", "no_position"),
        ("B,0,10,shale", "no_elevation", "no_position"),
        ("C,0,10,shale", "sampled", "outside"),
        ("E,0,10,shale", "no_collar", "no_position"),
    ]
    x, y = COLLAR_XY
    path = write_intervals(
        tmp_path,
        collars=f"hole,x,y,rl_m;A,{x},{y},300;B,{x},{y},;C,{x + 9000},{y},300;D,{x},{y},300",
        intervals=";".join(["hole,from_m,to_m,rock", *(text for text, _, _ in rows)]),
        surveys="hole,depth_m,azimuth,dip;A,0,0,-90;A,60,0,-90;A,80,,-70",
    )
    feature_set, intervals = load_intervals(path)

    rows.insert(-1, ("D", "no_log", "no_position"))
    assert [feature["status"] for feature in read_features(path)] == [status for _, status, _ in rows]
    assert feature_set.status.tolist() == [status for _, _, status in rows]
    assert intervals.hole_names == ("A",)
    assert intervals.bases.tolist() == [[20, 10, 290], [20, 10, 260]]


def test_intervals_overlap_loses_only_disputed_length(tmp_path):
    path = write_intervals(
        tmp_path,
        collars="hole,x,y,rl_m;A,1000,1000,300",
        intervals="hole,from_m,to_m,rock;A,0,101,shale;A,100,200,granite;A,150,152,basalt",
    )
    rows = [row for row in read_features(path) if row["status"] == "sampled"]
    actual = [(row["unit"], row["down_hole_top"], row["base_elevation_m"]) for row in rows]
    assert actual == [("shale", 0, 200), ("granite", 101, 150), ("granite", 152, 100)]


def test_intervals_placeholder_elevation_raises(tmp_path):
    collar_rows = [f"H{index},1000,1000,{rl}" for index, rl in enumerate([351, 362, 370, 385, 1000])]
    with pytest.raises(api.UserError, match=r"1000 lies far .*Values that mean missing"):
        write_intervals(
            tmp_path, collars=";".join(["hole,x,y,rl_m", *collar_rows]), intervals="hole,from_m,to_m,rock;H0,0,1,shale"
        )


def test_read_drill_intervals_other_layer_raises(tmp_path):
    path = tmp_path / "holes.csv"
    path.write_text("x,y,unit\n500100,6000100,shale\n")
    with pytest.raises(api.UserError, match=r"top_elevation_m.*drill-holes"):
        load_intervals(path)
