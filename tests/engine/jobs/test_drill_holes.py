"""The `drill-holes` task, from drilling tables to samples and on to a map.

Tables are written as strings in which ";" separates the rows.
"""

import math

import numpy as np
import pytest
from osgeo import gdal
from rasters import GRID_ORIGIN, UTM_CRS, compute_cell_centres, read_raster, reproject_xy, write_raster
from samples import RecordingFeedback, read_features

from exactforest import api
from exactforest.engine.report.run_summary import get_target_name
from exactforest.engine.settings.statuses import HoleStatus, Status

OUTPUT_NAME = "holes.gpkg"
DEFAULT_COLLARS = "hole,x,y,rl;A,500100,6000100,200"
VALID_LOG = "A,0,2,soil;A,10,30,shale;A,2,10,granite"
BOULDER_LOG = "A,0,5,soil;A,5,6,granite;A,6,30,soil;A,30,50,granite"

BEDROCK = {"cover": ["soil", "clay"]}
DEPTH_TO_BEDROCK = {"take": "depth-to-bedrock", **BEDROCK}


def sample_holes(
    directory, intervals, *, collars=DEFAULT_COLLARS, surveys=None, interval_header="hole,from_m,to_m,rock", **options
):
    """Write the tables to `directory`, run the task, and return the output features by hole identifier."""
    tables = {"collars": collars, "intervals": f"{interval_header};{intervals}", "surveys": surveys}
    for name, text in tables.items():
        if text is not None:
            options[name] = directory / f"{name}.csv"
            options[name].write_text(text.replace(";", "\n"))
    result = api.drill_holes(log_field="rock", out=directory / OUTPUT_NAME, **options)
    return {hole["hole"]: hole for hole in read_features(result.out, "holes")}


@pytest.mark.parametrize(
    ("intervals", "expected_status", "expected_unit"),
    [
        pytest.param(VALID_LOG, HoleStatus.SAMPLED, "granite", id="valid"),
        pytest.param("A,0,2,soil;A,2,9,clay", HoleStatus.IN_COVER, None, id="only_cover"),
        pytest.param("A,0,2,soil;A,5,9,granite", HoleStatus.BELOW_GAP, "granite", id="gap_above"),
        pytest.param("A,0,5,soil;A,5,9,granite;A,5,9,shale", HoleStatus.OVERLAP, None, id="two_bedrock_units"),
        pytest.param("A,0,5,soil;A,9,5,granite;A,9,12,shale", HoleStatus.BAD_DEPTHS, None, id="reversed_first"),
        pytest.param("A,0,5,soil;A,5,9,granite;A,12,9,shale", HoleStatus.SAMPLED, "granite", id="reversed_below"),
    ],
)
def test_take_bedrock(tmp_path, intervals, expected_status, expected_unit):
    hole = sample_holes(tmp_path, intervals, **BEDROCK)["A"]
    assert (hole["status"], hole["unit"]) == (expected_status, expected_unit)


@pytest.mark.parametrize(
    ("intervals", "expected_status", "expected_depth"),
    [
        pytest.param(VALID_LOG, HoleStatus.SAMPLED, 2, id="valid"),
        pytest.param("A,0,2,soil;A,2,9,clay;A,9,20,", HoleStatus.LOWER_LIMIT, 9, id="only_cover"),
        pytest.param("A,0,2,soil;A,5,9,granite", HoleStatus.GAP, None, id="gap_above"),
        pytest.param("A,0,2,soil;A,4,5,clay;A,5,9,granite", HoleStatus.SAMPLED, 5, id="gap_within_cover"),
        pytest.param("A,0,6,soil;A,5,9,granite", HoleStatus.OVERLAP, None, id="overlap_with_cover"),
        pytest.param("A,0,5,soil;A,5,9,granite;A,5,9,shale", HoleStatus.SAMPLED, 5, id="two_bedrock_units"),
        pytest.param("A,0,5,soil;A,5,5,granite;F,0,9,granite", HoleStatus.SAMPLED, 5, id="zero_thickness"),
        pytest.param("A,0,5,soil;A,5,6,Core loss;A,6,30,soil;A,30,50,shale", HoleStatus.SAMPLED, 30, id="core_loss"),
        pytest.param("A,0,5,soil;A,5,6,no recovery;A,6,50,shale", HoleStatus.GAP, None, id="core_loss_on_bedrock"),
        pytest.param("A,0,30,soil;A,30,30.1,E.O.H.", HoleStatus.LOWER_LIMIT, 30, id="end_of_hole"),
        pytest.param("A,0,30,soil;A,30,EOH,end of hole", HoleStatus.LOWER_LIMIT, 30, id="end_of_hole_as_depth"),
        pytest.param(BOULDER_LOG, HoleStatus.COVER_BELOW, None, id="boulder"),
        pytest.param("A,0,5,soil;A,5,40,shale;A,40,41,clay;A,41,50,shale", HoleStatus.SAMPLED, 5, id="clay_seam"),
    ],
)
def test_take_depth_to_bedrock(tmp_path, intervals, expected_status, expected_depth):
    hole = sample_holes(tmp_path, intervals, collars=f"{DEFAULT_COLLARS};F,0,0,0", **DEPTH_TO_BEDROCK)["A"]
    assert (hole["status"], hole["value"]) == (expected_status, expected_depth)


def test_take_depth_to_bedrock_skip_gaps_samples(tmp_path):
    hole = sample_holes(tmp_path, "A,0,2,soil;A,5,9,granite", skip_gaps=True, **DEPTH_TO_BEDROCK)["A"]
    assert (hole["status"], hole["value"]) == (HoleStatus.SAMPLED, 5)


@pytest.mark.parametrize(
    ("intervals", "unit", "expected_status", "expected_depth"),
    [
        pytest.param(VALID_LOG, "Shale", HoleStatus.SAMPLED, 10, id="valid"),
        pytest.param("A,0,2,soil;A,4,5,clay;A,5,9,granite", "granite", HoleStatus.GAP, None, id="gap_above"),
    ],
)
def test_take_depth_to_unit(tmp_path, intervals, unit, expected_status, expected_depth):
    hole = sample_holes(tmp_path, intervals, take="depth-to-unit", units=[unit])["A"]
    assert (hole["status"], hole["value"]) == (expected_status, expected_depth)


@pytest.mark.parametrize(
    ("depth", "expected_status", "expected_unit"),
    [
        pytest.param(10, HoleStatus.SAMPLED, "shale", id="on_contact"),
        pytest.param(30, HoleStatus.SAMPLED, "shale", id="end_of_hole"),
        pytest.param(31, HoleStatus.NOT_REACHED, None, id="below_hole"),
    ],
)
def test_take_unit_at_depth(tmp_path, depth, expected_status, expected_unit):
    hole = sample_holes(tmp_path, VALID_LOG, take="unit-at-depth", level=depth)["A"]
    assert (hole["status"], hole["unit"]) == (expected_status, expected_unit)


@pytest.mark.parametrize(
    ("elevation", "depth_unit", "expected_status", "expected_unit"),
    [
        pytest.param(195, "metres", HoleStatus.SAMPLED, "granite", id="metres"),
        pytest.param(185, "feet", HoleStatus.SAMPLED, "granite", id="feet"),
        pytest.param(201, "metres", HoleStatus.NOT_REACHED, None, id="above_collar"),
    ],
)
def test_take_unit_at_elevation(tmp_path, elevation, depth_unit, expected_status, expected_unit):
    hole = sample_holes(tmp_path, VALID_LOG, take="unit-at-elevation", level=elevation, depth_unit=depth_unit)["A"]
    assert (hole["status"], hole["unit"]) == (expected_status, expected_unit)


@pytest.mark.parametrize(
    ("depth_range", "expected_status", "expected_unit"),
    [
        pytest.param({}, HoleStatus.SAMPLED, "shale", id="whole_log"),
        pytest.param({"bottom": 15}, HoleStatus.SAMPLED, "granite", id="upper_part"),
        pytest.param({"top": 5, "bottom": 15}, HoleStatus.TIE, None, id="tie"),
        pytest.param({"bottom": 60}, HoleStatus.NOT_REACHED, None, id="below_hole"),
    ],
)
def test_take_dominant_unit(tmp_path, depth_range, expected_status, expected_unit):
    hole = sample_holes(tmp_path, VALID_LOG, take="dominant-unit", **depth_range)["A"]
    assert (hole["status"], hole["unit"]) == (expected_status, expected_unit)


@pytest.mark.parametrize(
    ("intervals", "bottom", "expected_status", "expected_grade"),
    [
        pytest.param("A,0,1,4;A,0,1,4;A,1,4,8", None, HoleStatus.SAMPLED, 7, id="repeated_interval"),
        pytest.param("A,0,1,4;A,1,4,8", 2, HoleStatus.SAMPLED, 6, id="upper_part"),
        pytest.param("A,0,1,<4;A,1,4,8", None, HoleStatus.SAMPLED, 6.5, id="below_detection"),
        pytest.param("A,0,1,4;A,1,4,>8", None, HoleStatus.LOWER_LIMIT, 7, id="above_detection"),
        pytest.param("A,0,1,4;A,1,2,-9999;A,2,3,8", None, HoleStatus.GAP, None, id="missing_assay"),
        pytest.param("A,0,2,4;A,1,4,8", None, HoleStatus.OVERLAP, None, id="overlap"),
    ],
)
def test_take_grade(tmp_path, intervals, bottom, expected_status, expected_grade):
    hole = sample_holes(tmp_path, intervals, take="grade", bottom=bottom)["A"]
    assert (hole["status"], hole["value"]) == (expected_status, expected_grade)


@pytest.fixture(scope="module")
def defective_holes(tmp_path_factory):
    intervals = ";".join(f"{hole_id},0,1,soil;{hole_id},1,2,granite" for hole_id in "ABDEF")
    return sample_holes(
        tmp_path_factory.mktemp("defective_holes"),
        intervals,
        collars="hole,x,y;A,1,1;A,1,1;B,2,2;B,3,3;C,4,4;D,,;F,5,5",
        surveys="hole,depth_m,azimuth,dip;F,0,0,-160;G,0,0,-90",
        **BEDROCK,
    )


def test_defective_tables_give_every_hole_a_status(defective_holes):
    assert {hole_id: hole["status"] for hole_id, hole in defective_holes.items()} == {
        "A": HoleStatus.SAMPLED,
        "B": HoleStatus.REPEATED_COLLAR,
        "C": HoleStatus.NO_LOG,
        "D": HoleStatus.NO_POSITION,
        "E": HoleStatus.NO_COLLAR,
        "F": HoleStatus.BAD_SURVEY,
        "G": HoleStatus.NO_COLLAR,
    }


def test_defective_tables_list_harmless_defects(defective_holes):
    assert defective_holes["A"]["faults"] == "no_survey repeated_collar"


@pytest.mark.parametrize(
    "crs",
    [
        pytest.param(UTM_CRS, id="utm"),
        pytest.param("EPSG:4326", id="degrees"),
        pytest.param("EPSG:3857", id="mercator"),
        pytest.param("+proj=utm +zone=33 +datum=WGS84 +units=ft", id="utm_feet"),
    ],
)
@pytest.mark.parametrize("dip", [-30, 30])
def test_inclined_hole_in_feet_is_desurveyed(tmp_path, crs, dip):
    x, y = reproject_xy([GRID_ORIGIN], UTM_CRS, crs)[0]
    hole = sample_holes(
        tmp_path,
        "A,0,1000,soil;A,1000,1100,granite",
        collars=f"hole,x,y;A,{x},{y}",
        surveys=f"hole,depth_ft,azimuth,dip;A,0,90,{dip}",
        interval_header="hole,from_ft,to_ft,rock",
        samples_crs=crs,
        **DEPTH_TO_BEDROCK,
    )["A"]

    assert (hole["value"], hole["down_hole"]) == pytest.approx((500, 1000))
    offset_m = reproject_xy([hole["geometry"].GetPoint_2D()], crs, UTM_CRS)[0] - GRID_ORIGIN
    assert offset_m == pytest.approx([304.8 * math.cos(math.radians(30)), 0], abs=0.3)


def test_collar_dip_and_azimuth_offset_sample(tmp_path):
    hole = sample_holes(tmp_path, VALID_LOG, collars="hole,x,y,azimuth,dip;A,1000,1000,180,-60", **BEDROCK)["A"]
    assert hole["geometry"].GetPoint_2D() == pytest.approx((1000, 999))


def test_misspelt_cover_unit_raises(tmp_path):
    with pytest.raises(api.UserError, match="Spelt almost like"):
        sample_holes(tmp_path, "A,0,1,soil;A,1,2,soil.;A,2,3,granite", **BEDROCK)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param(
            {"surveys": "hole,depth,azimuth,dip;A,0,0,-60", "interval_header": "hole,from,to,rock", **BEDROCK},
            "Unit of depths",
            id="unknown_depth_unit",
        ),
        pytest.param(
            {"take": "unit-at-elevation", "level": 190}, "“rl” can be in metres or in feet", id="unknown_elevation_unit"
        ),
        pytest.param(
            {"surveys": "hole,depth_m,azimuth,dip;A,0,0,-60;A,9,0,60", **BEDROCK},
            "which way is down",
            id="mixed_dip_signs",
        ),
        pytest.param(
            {"surveys": "hole,depth_m,azimuth,inclination;A,0,0,5", **BEDROCK},
            "which way is down",
            id="positive_inclination",
        ),
        pytest.param({"interval_header": "hole,a,b,rock", **BEDROCK}, "From column", id="unknown_headings"),
        pytest.param({"cover": ["sand"]}, "No interval is logged as sand", id="unknown_cover_unit"),
        pytest.param({}, "Cover units", id="missing_cover"),
        pytest.param({"level": 3, **BEDROCK}, "does not apply", id="inapplicable_option"),
        pytest.param({"take": "grade", "top": 5, "bottom": 2}, "is 2, .* which is 5", id="bottom_above_top"),
        pytest.param({"hole_fields": ["a", "b", "c"], **BEDROCK}, "2 tables, but has: a, b, c", id="hole_field_count"),
    ],
)
def test_invalid_input_raises_without_output(tmp_path, options, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        sample_holes(tmp_path, VALID_LOG, **options)
    assert not (tmp_path / OUTPUT_NAME).exists()


@pytest.mark.parametrize("value_field", ["value", "depth_to_bedrock_m"])
def test_shallow_holes_do_not_bias_depth_map(tmp_path, value_field):
    shape = (30, 30)
    generator = np.random.default_rng(0)
    predictor = write_raster(tmp_path / "surface.tif", generator.random(shape).astype(np.float32))
    cells = generator.permutation(np.argwhere(np.ones(shape)))[:120]
    bedrock_depth_by_row = 50 + np.arange(shape[0])

    collar_rows = [f"H{index},{x},{y}" for index, (x, y) in enumerate(compute_cell_centres(cells))]
    deep_logs = [
        f"H{index},0,{depth},soil;H{index},{depth},99,granite"
        for index, depth in enumerate(bedrock_depth_by_row[cells[:40, 0]])
    ]
    shallow_logs = [f"H{index},0,3,soil" for index in range(40, 120)]
    collars = ";".join(["hole,x,y", *collar_rows])
    sample_holes(tmp_path, ";".join(deep_logs + shallow_logs), collars=collars, **DEPTH_TO_BEDROCK)

    run = api.predict_values(
        predictors=predictor,
        samples=tmp_path / OUTPUT_NAME,
        value_field=value_field,
        group_field="hole",
        report=value_field == "value",
        out=tmp_path / "run",
    )

    assert run.record["samples"] == {Status.BINDING: 40, Status.CENSORED: 80}
    errors = read_raster(run.mean)[0] - bedrock_depth_by_row[:, np.newaxis]
    assert np.abs(errors).mean() < 2
    with gdal.ExceptionMgr(), gdal.Open(str(run.mean)) as dataset:
        assert dataset.GetRasterBand(1).GetDescription() == "depth_to_bedrock_m"
    if value_field == "value":
        assert "Predicted map of “depth_to_bedrock_m”" in run.report.read_text(encoding="utf-8")


def test_class_map_cut_from_value_field_is_named_after_quantity(tmp_path):
    predictor = write_raster(tmp_path / "surface.tif", np.indices((12, 12), np.float32)[0])
    cells = np.argwhere(np.ones((4, 4))) * 3
    collar_rows = [f"H{index},{x},{y}" for index, (x, y) in enumerate(compute_cell_centres(cells))]
    logs = [f"H{index},0,{10 + row},soil;H{index},{10 + row},99,granite" for index, row in enumerate(cells[:, 0])]
    sample_holes(tmp_path, ";".join(logs), collars=";".join(["hole,x,y", *collar_rows]), **DEPTH_TO_BEDROCK)

    options = {"predictors": predictor, "samples": tmp_path / OUTPUT_NAME, "class_field": "value", "trees": 4}
    run = api.predict(**options, breaks=[15], out=tmp_path / "run")

    assert get_target_name(run.record) == "depth_to_bedrock_m"
    assert get_target_name(run.live().save(tmp_path / "saved").record) == "depth_to_bedrock_m"


@pytest.mark.parametrize(
    ("intervals", "expected_depth"),
    [
        pytest.param("A,0,400,;A,400,450,5;A,450,500,7", 450, id="blank_above"),
        pytest.param("A,0,10,5;A,90,120,7", 100, id="gap_between"),
    ],
)
def test_take_grade_skip_gaps_lies_in_assayed_core(tmp_path, intervals, expected_depth):
    assert sample_holes(tmp_path, intervals, take="grade", skip_gaps=True)["A"]["down_hole"] == expected_depth


@pytest.mark.parametrize("text", ["ND<4", "nd < 4", "n.d. (<4)", "BDL<4"])
def test_take_grade_qualified_limit_is_censored(tmp_path, text):
    hole = sample_holes(tmp_path, f"A,0,1,{text}", take="grade")["A"]
    assert (hole["value"], hole["value_flag"]) == (4, "<")


DEFECTIVE_STATIONS = ["A,25,,-30", "A,25,90,-130", "A,25,90,-30;A,25,180,-30"]
VALID_SURVEYS = "hole,depth_m,azimuth,dip;A,0,90,-30;A,8,90,-30"


@pytest.mark.parametrize("stations", DEFECTIVE_STATIONS)
def test_survey_defect_below_sample_keeps_sample(tmp_path, stations):
    hole = sample_holes(tmp_path, VALID_LOG, surveys=f"{VALID_SURVEYS};{stations}", **DEPTH_TO_BEDROCK)["A"]
    assert (hole["value"], hole["faults"]) == (pytest.approx(1), "bad_survey")


@pytest.mark.parametrize("stations", DEFECTIVE_STATIONS)
@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"take": "depth-to-unit", "units": ["shale"]}, id="sample"),
        pytest.param({"take": "dominant-unit", "bottom": 6}, id="bottom_of_range"),
    ],
)
def test_survey_defect_that_can_move_sample_gives_bad_survey(tmp_path, stations, options):
    hole = sample_holes(tmp_path, VALID_LOG, surveys=f"{VALID_SURVEYS};{stations}", **options)["A"]
    assert hole["status"] == HoleStatus.BAD_SURVEY


@pytest.mark.parametrize(("bedrock_top", "expected_depth"), [("first", 5), ("below-cover", 30)])
def test_bedrock_top_settles_rock_within_cover(tmp_path, bedrock_top, expected_depth):
    hole = sample_holes(tmp_path, BOULDER_LOG, bedrock_top=bedrock_top, **DEPTH_TO_BEDROCK)["A"]
    assert hole["value"] == expected_depth


def test_take_bedrock_boulder_of_same_unit_keeps_sample(tmp_path):
    assert sample_holes(tmp_path, BOULDER_LOG, **BEDROCK)["A"]["unit"] == "granite"


@pytest.mark.parametrize(
    ("intervals", "label", "expected_status"),
    [
        pytest.param("A,0,5,soil;A,5,9,KV;A,9,10,soil;A,10,50,shale", "KV", HoleStatus.SAMPLED, id="within_cover"),
        pytest.param("A,0,10,soil;A,10,10,Ende", "Ende", HoleStatus.LOWER_LIMIT, id="no_thickness"),
        pytest.param("A,0,10,soil;A,10,12,NSR", "NSR", HoleStatus.LOWER_LIMIT, id="abbreviation"),
    ],
)
def test_doubtful_bedrock_label_raises_until_named(tmp_path, intervals, label, expected_status):
    with pytest.raises(api.UserError, match=f"“rock”.*: {label}. .*Unlogged entries"):
        sample_holes(tmp_path, intervals, **DEPTH_TO_BEDROCK)
    hole = sample_holes(tmp_path, intervals, unlogged=[label], **DEPTH_TO_BEDROCK)["A"]
    assert (hole["status"], hole["value"]) == (expected_status, 10)


def test_core_loss_named_as_cover_is_cover(tmp_path):
    intervals = "A,0,5,soil;A,5,6,core loss;A,6,50,shale"
    assert sample_holes(tmp_path, intervals, take="depth-to-bedrock", cover=["soil", "core loss"])["A"]["value"] == 6


@pytest.mark.parametrize("surveys", [None, "hole,depth_m,azimuth,dip;B,0,0,-90"])
@pytest.mark.parametrize(
    ("azimuth_field", "dip_field", "dip"),
    [("azimuth", "Dip_Angle", -30), ("Brg_Grid", "HoleAngle", 30), ("suunta", "kaade", -45), ("suunta", "kaade", 45)],
)
def test_unrecognised_collar_angles_raise_until_named(tmp_path, surveys, azimuth_field, dip_field, dip):
    tables = {"collars": f"hole,x,y,{azimuth_field},{dip_field};A,1000,1000,120,{dip}", "surveys": surveys}
    with pytest.raises(api.UserError, match=f"angles in.*Dip column.*{dip_field}"):
        sample_holes(tmp_path, VALID_LOG, **tables, **DEPTH_TO_BEDROCK)
    fields = {"azimuth_field": azimuth_field, "dip_field": dip_field}
    hole = sample_holes(tmp_path, VALID_LOG, **tables, **fields, **DEPTH_TO_BEDROCK)["A"]
    assert hole["value"] == pytest.approx(2 * math.sin(math.radians(abs(dip))))


@pytest.mark.parametrize(
    ("collars", "options"),
    [
        pytest.param("hole,x,y,RL,EOH,year;A,50,60,45,60,1999", {}, id="lengths"),
        pytest.param("hole,x,y,azimuth,Dip_Angle;A,1000,1000,45,-50", {"ignore_collar_angles": True}, id="ignored"),
    ],
)
def test_collar_without_angles_is_vertical(tmp_path, collars, options):
    assert sample_holes(tmp_path, VALID_LOG, collars=collars, **options, **DEPTH_TO_BEDROCK)["A"]["value"] == 2


def test_collar_azimuth_with_blank_dip_gives_bad_survey(tmp_path):
    collars = "hole,x,y,azimuth,dip;A,1000,1000,45,;B,2000,1000,45°,-30°"
    holes = sample_holes(tmp_path, f"{VALID_LOG};B,0,8,soil;B,8,9,shale", collars=collars, **DEPTH_TO_BEDROCK)
    assert (holes["A"]["status"], holes["B"]["value"]) == (HoleStatus.BAD_SURVEY, 4)


@pytest.mark.parametrize(("zero_dips", "expected_depth"), [("horizontal", 0), ("vertical", 2), ("missing", 2)])
def test_collar_dip_of_zero_raises_until_explained(tmp_path, zero_dips, expected_depth):
    collars = "hole,x,y,azimuth,dip;A,1000,1000,0,0;B,2000,1000,45,-60"
    with pytest.raises(api.UserError, match=r"“dip” is 0 for A, .*Dips of 0"):
        sample_holes(tmp_path, VALID_LOG, collars=collars, dips="negative-down", **DEPTH_TO_BEDROCK)
    hole = sample_holes(tmp_path, VALID_LOG, collars=collars, zero_dips=zero_dips, **DEPTH_TO_BEDROCK)["A"]
    assert hole["value"] == expected_depth


def test_flat_hole_passes_through_dip_of_zero(tmp_path):
    surveys = "hole,depth_m,azimuth,dip;A,0,90,0;A,20,90,-5"
    assert sample_holes(tmp_path, VALID_LOG, surveys=surveys, **BEDROCK)["A"]["unit"] == "granite"


@pytest.mark.parametrize(
    ("tables", "expected_message"),
    [
        pytest.param({"collars": "hole,x,y,azi,dip;A,1,1,0,steep;B,2,2,0,-60"}, "“steep”.*Dip column", id="dip_text"),
        pytest.param({"collars": "hole,x,y,azi,dip;A,1,1,NE,-60"}, "“NE”.*Azimuth column", id="azimuth_text"),
        pytest.param({"collars": "hole,x,y,dip;A,1,1,-60"}, "Azimuth column", id="no_azimuth"),
        pytest.param({"surveys": "hole,depth_m,azi,dip;A,0,9,-60;A,5,0,0"}, "Dips of 0", id="placeholder_station"),
        pytest.param({"surveys": "hole,depth_m,azi,dip;A,0,9,1;A,5,9,3"}, "which way is down", id="small_dips"),
        pytest.param({"surveys": "hole,depth_m,azi,dip;A,0,9,-60;,5,9,-50"}, "row 3 has no hole", id="blank_hole"),
        pytest.param({"surveys": "hole,depth_m,azi,dip;a,0,9,-60"}, "“a”.*“A”", id="other_spelling"),
    ],
)
def test_survey_that_is_not_understood_raises(tmp_path, tables, expected_message):
    with pytest.raises(api.UserError, match=expected_message):
        sample_holes(tmp_path, VALID_LOG, **tables, **BEDROCK)


def test_columns_used_are_logged(tmp_path):
    feedback = RecordingFeedback()
    sample_holes(tmp_path, VALID_LOG, collars="BHID,x,y,Azi,Plunge;A,1,1,0,60", feedback=feedback, **BEDROCK)
    assert "Dip column: “Plunge”; Azimuth column: “Azi”" in feedback.text


@pytest.mark.parametrize(
    ("intervals", "options", "expected_field", "expected_value"),
    [
        pytest.param(VALID_LOG, DEPTH_TO_BEDROCK, "depth_to_bedrock_m", 2, id="bedrock"),
        pytest.param(VALID_LOG, {"take": "depth-to-unit", "units": ["shale"]}, "depth_to_shale_m", 10, id="unit"),
        pytest.param("A,0,1,4", {"take": "grade"}, "rock", 4, id="grade"),
    ],
)
def test_numeric_sample_is_named_after_quantity(tmp_path, intervals, options, expected_field, expected_value):
    hole = sample_holes(tmp_path, intervals, **options)["A"]
    assert hole[expected_field] == hole["value"] == expected_value


def test_ags_file_raises_with_format_name(tmp_path):
    path = tmp_path / "site.AGS"
    path.write_text('"GROUP","LOCA"\n"HEADING","LOCA_ID"\n"DATA","BH1"\n')
    with pytest.raises(api.UserError, match="is an AGS file"):
        api.drill_holes(collars=path, intervals=path, log_field="GEOL_GEOL", out=tmp_path / OUTPUT_NAME, **BEDROCK)
