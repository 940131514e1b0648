"""The frame, topography, graticule and structural symbols of exported sheets."""

import re
import shutil

import numpy as np
import pytest
from field_area import GRID_SHAPE, SyntheticSurvey
from osgeo import ogr
from qgis.core import QgsProcessingException
from qgis_layers import open_empty_project
from rasters import UTM_CRS, reproject_xy, write_raster
from samples import read_features, write_sample_csv, write_vector
from sheets import FAST_OPTIONS, assert_no_collisions, copy_format_1_run, export_sheet, set_class_table_columns

from exactforest.engine.sheet.unit_codes import assign_unit_codes

ELEVATION_PER_COLUMN = 4.0
# By row: the type, the confidence and the dip direction of a fault that is digitised from west to east.
FAULTS = {
    6: ("Thrust fault", "defined", 0),
    14: ("Thrust fault", "defined", 180),
    28: ("Normal fault", "Approximate", None),
    34: ("Dextral", "uncertain", None),
    44: ("Fault", "", None),
}


def mark_as_interpretation(run_directory, layer_name, condition):
    """Give the features that meet the SQL `condition` the flag that a drawn edit has."""
    with ogr.ExceptionMgr(), ogr.Open(str(run_directory / "samples.gpkg"), update=1) as dataset:
        layer = dataset.GetLayerByName(layer_name)
        if layer.FindFieldIndex("observed", True) < 0:
            layer.CreateField(ogr.FieldDefn("observed", ogr.OFTInteger))
        dataset.ExecuteSQL(f"UPDATE {layer_name} SET observed = 0 WHERE {condition}")


@pytest.fixture(scope="module")
def moved_sheet(qgis_app, qgis_processing, tmp_path_factory):
    """A survey on a plane that rises eastward, and the sheet of its run after both were moved to another directory."""
    directory = tmp_path_factory.mktemp("cartography") / "original"
    directory.mkdir()
    survey = SyntheticSurvey(directory)
    plane = np.tile(ELEVATION_PER_COLUMN * (np.arange(GRID_SHAPE[1]) + 0.5), (1, GRID_SHAPE[0], 1))
    predictors = (survey.raster, write_raster(directory / "elevation.tif", plane))
    lines = [f"LINESTRING ({survey.format_wkt_coordinates((row, -10), (row, 70))})" for row in FAULTS]
    columns = dict(
        zip(("type", "confidence", "dip_direction"), map(list, zip(*FAULTS.values(), strict=True)), strict=True)
    )
    faults = write_vector(directory / "faults.gpkg", lines, columns)
    readings = {"dip": [21, 32, 43], "dip_direction": [0, 0, 0]}
    positions = survey.to_map_coordinates([(40, 10), (40, 40), (21.5, 32.5)])  # The last is on NoData.
    bedding = write_sample_csv(directory / "bedding.csv", positions, readings)
    run_directory, _ = survey.predict("run", slice(60), predictors=predictors, trees=8, faults=faults, bedding=bedding)
    mark_as_interpretation(run_directory, "bedding", "dip = 32")
    mark_as_interpretation(run_directory, "faults", "type = 'Fault'")
    set_class_table_columns(run_directory, age=["", "Permian", ""], colour=["#ffffff"] * 3)
    moved_directory = shutil.move(directory, directory.with_name("moved"))
    with open_empty_project():
        return survey, export_sheet(moved_directory / "run", AUTHOR="Field party 3"), moved_directory / "run" / "sheet"


def test_moved_sheet_has_no_collisions(moved_sheet):
    _, sheet, _ = moved_sheet
    assert_no_collisions(sheet)


@pytest.mark.parametrize(
    "expected_text",
    [
        "Field party 3",
        "Relief from elevation",
        "Contour, every 5 m",
        "Thrust or reverse fault, defined (marks on the hanging wall)",
        "Normal fault, approximate (dip direction not stated)",
        "Dextral fault, inferred",
        "Fault, interpreted",
        "(interpreted, not measured)",
    ],
)
def test_moved_sheet_contains_text(moved_sheet, expected_text):
    _, sheet, _ = moved_sheet
    assert expected_text in sheet.text


def test_dip_labels_distinguish_interpretation_and_stop_at_map_edge(moved_sheet):
    _, sheet, _ = moved_sheet
    assert {word for word, _ in sheet.words if re.fullmatch(r"\(?\d+°\)?", word)} == {"21°", "(32°)"}


def test_unit_code_labels_polygon(moved_sheet):
    _, sheet, _ = moved_sheet
    assert any(word == "Pg" and sheet.map_box.contains(box) for word, box in sheet.words)


def test_contours_follow_plane(moved_sheet):
    survey, _, layer_directory = moved_sheet
    contours = read_features(layer_directory / "contours.gpkg")
    assert len(contours) > 40
    for contour in contours:
        eastings = np.array(contour["geometry"].GetPoints())[:, 0]
        expected_easting = survey.origin[0] + survey.cell_size * contour["elevation"] / ELEVATION_PER_COLUMN
        assert np.median(eastings) == pytest.approx(expected_easting, abs=0.01)


def test_faults_end_at_map_edge(moved_sheet):
    _, _, layer_directory = moved_sheet
    lengths = [fault["geometry"].Length() for fault in read_features(layer_directory / "used_faults.gpkg")]
    assert lengths == pytest.approx([600] * len(FAULTS))


@pytest.mark.parametrize(("row", "northward_sign"), [(6, 1), (14, -1)])
def test_thrust_teeth_are_on_down_dip_side(moved_sheet, row, northward_sign):
    survey, sheet, _ = moved_sheet
    image = sheet.render_lightness(pixels_per_mm=8)
    left, centre = (8 * sheet.to_page_coordinates(*survey.to_map_coordinates((row, 5)))).round().astype(int)
    right, _ = (8 * sheet.to_page_coordinates(*survey.to_map_coordinates((row, 55)))).round().astype(int)
    black_fractions = {sign: (image[centre - sign * 5, left:right] < 20).mean() for sign in (1, -1)}
    assert black_fractions[northward_sign] > 0.08 > 2 * black_fractions[-northward_sign]


def test_graticule_annotation_is_at_its_longitude(moved_sheet):
    survey, sheet, _ = moved_sheet
    word, seconds = next((word, match[1]) for word, _ in sheet.words if (match := re.fullmatch("15°00′(..)″E", word)))
    ((_, latitude),) = reproject_xy(np.array([survey.origin]), UTM_CRS, "EPSG:4326")
    (xy,) = reproject_xy(np.array([[15 + int(seconds) / 3600, latitude]]), "EPSG:4326", UTM_CRS)
    assert sheet.get_word_centre(word)[0] == pytest.approx(sheet.to_page_coordinates(*xy)[0], abs=0.5)


def test_oblique_strip_is_rotated_to_fill_frame(project, tmp_path):
    survey = SyntheticSurvey(tmp_path)
    ring = survey.format_wkt_coordinates((0, 20), (6, 12), (38, 36), (32, 44), (0, 20))  # 10 by 40 cells.
    mask = write_vector(tmp_path / "mask.gpkg", [f"POLYGON (({ring}))"], {"name": ["strip"]})
    run_directory, _ = survey.predict("run", slice(60), mask=mask, **FAST_OPTIONS)
    sheet = export_sheet(run_directory)
    frame_size_m = np.array([sheet.map_box.width(), sheet.map_box.height()]) * sheet.printed_scale / 1000
    assert frame_size_m == pytest.approx([100, 400], abs=16)
    assert sheet.map_box.height() > 0.7 * sheet.page_box.height()


def test_chosen_scale_selects_paper(project, tmp_path):
    sheet = export_sheet(copy_format_1_run(tmp_path), SCALE=1500)
    assert sheet.printed_scale == 1500
    assert sheet.map_box.width() == pytest.approx(400, abs=0.1)
    assert max(sheet.page_box.width(), sheet.page_box.height()) == pytest.approx(594, abs=1)


@pytest.mark.parametrize(("scale", "expected_size"), [(1500, "400 × 320 mm"), (100_000, "6 × 5 mm")])
def test_chosen_scale_unsuited_to_paper_raises(project, tmp_path, scale, expected_size):
    with pytest.raises(QgsProcessingException, match=f"{expected_size}, which does not suit A4"):
        export_sheet(copy_format_1_run(tmp_path), SCALE=scale, PAPER=1)


def test_later_sheet_replaces_group_and_removes_layers_without_layout(project, tmp_path):
    run_directory = copy_format_1_run(tmp_path)
    first_sheet = export_sheet(run_directory)
    layer_count = len(project.mapLayers())
    manager = project.layoutManager()
    manager.removeLayout(manager.layoutByName(first_sheet.layout_name))
    export_sheet(run_directory)
    assert len(project.mapLayers()) == len(project.layerTreeRoot().findLayers()) == layer_count


@pytest.mark.parametrize(
    ("ages_by_name", "expected_codes"),
    [
        pytest.param(dict.fromkeys(["P_-HAb-cib", "Cm-rim", "Tmss", "Qal", "砂岩"], ""), None, id="codes"),
        pytest.param({"Sandstone": "Devonian", "Shale": "Upper Devonian"}, ["Ds", "Dsh"], id="same_initial"),
        pytest.param(
            {"GRANITE": "", "Quartz-diorite": "", "Areniscas de Utrillas": ""}, ["gr", "qd", "au"], id="words"
        ),
        pytest.param({"Granite": "Permian", "Pg": ""}, ["Pgr", "Pg"], id="taken"),
        pytest.param({"灰绿色厚层状砂岩": "", "1": ""}, ["2", "1"], id="no_latin_letters"),
    ],
)
def test_assign_unit_codes_gives_distinct_codes(ages_by_name, expected_codes):
    codes = assign_unit_codes(ages_by_name)
    assert [codes[name] for name in ages_by_name] == (expected_codes or list(ages_by_name))
