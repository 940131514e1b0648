"""The text, scale and page layout of exported sheets."""

import re

import numpy as np
import pytest
from editing_survey import make_station, write_stations
from field_area import SyntheticSurvey
from layered_scene import LayeredScene
from qgis.core import QgsProcessingException
from qgis_layers import open_empty_project
from samples import make_box_wkt
from sheets import FAST_OPTIONS, assert_no_collisions, copy_format_1_run, export_sheet, set_class_table_columns

from exactforest import api

# QGIS would evaluate these as expressions, variables or HTML.
MARKUP_TEXTS = ["[% 6*7 %] <b>x</b>", "$CURRENT_DATE &amp;", "it's [%'a'%] \\n"]
UNIT_COUNT = 40


@pytest.fixture(scope="module")
def default_sheet(qgis_app, qgis_processing, tmp_path_factory):
    with open_empty_project():
        return export_sheet(copy_format_1_run(tmp_path_factory.mktemp("default")))


@pytest.fixture(scope="module")
def annotated_sheet(qgis_app, qgis_processing, tmp_path_factory):
    """A sheet with a stratigraphic order, and with `MARKUP_TEXTS` in its title, legend and credits."""
    run_directory = copy_format_1_run(tmp_path_factory.mktemp("annotated"))
    set_class_table_columns(
        run_directory,
        order=[2, "", 1],
        title=["Middle", "Sill", "Top"],
        age=["Permian", "", "Eocene"],
        description=MARKUP_TEXTS,
    )
    with open_empty_project():
        return export_sheet(run_directory, TITLE=" ".join(MARKUP_TEXTS), CREDITS=f"By {MARKUP_TEXTS[0]}")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("Formación {} de areniscas y lutitas " * 3, id="spanish"),
        pytest.param("第{}段灰绿色厚层状长石石英砂岩夹粉砂岩" * 3, id="chinese"),
        pytest.param("Q{}", id="codes"),
    ],
)
def forty_unit_run(request, tmp_path_factory):
    """The directory of a run of 40 units with long descriptions, and a long title in the script of their names."""
    name_template = request.param
    survey = SyntheticSurvey(tmp_path_factory.mktemp("forty"))
    rows, columns = survey.cells.T
    unit_numbers = 100 + rows // 10 * 8 + columns * 8 // 60  # Blocks in 5 rows and 8 columns.
    labels = np.array([name_template.replace("{}", str(number)).strip() for number in unit_numbers], dtype=object)
    run_directory, _ = survey.predict("run", slice(800), labels, **FAST_OPTIONS)
    description = "Thin-bedded, with lenses of chert. " * 3
    set_class_table_columns(run_directory, age=["Neoproterozoic"] * UNIT_COUNT, description=[description] * UNIT_COUNT)
    return run_directory, name_template * 3


def test_default_sheet_has_no_collisions(default_sheet):
    assert_no_collisions(default_sheet)


@pytest.mark.parametrize(
    "expected_text",
    [
        "Predicted geological map",
        "UTM zone 33N (EPSG:32633)",
        "Contact, inferred",
        "Station",
        "Granite",
        "Estimated accuracy 53% ± 6%",
        "samples.csv",
    ],
)
def test_default_sheet_contains_text(default_sheet, expected_text):
    assert expected_text in default_sheet.text


def test_default_sheet_omits_directories(default_sheet):
    assert "/tmp" not in default_sheet.text


def test_default_sheet_scale_is_round(default_sheet):
    assert default_sheet.printed_scale % 100 == 0


def test_default_sheet_grid_matches_printed_scale(default_sheet):
    distance_mm, _ = default_sheet.get_word_centre("500400") - default_sheet.get_word_centre("500200")
    assert distance_mm == pytest.approx(200_000 / default_sheet.printed_scale, abs=0.1)


def test_annotated_sheet_has_no_collisions(annotated_sheet):
    assert_no_collisions(annotated_sheet)


def test_legend_follows_stratigraphic_order(annotated_sheet):
    assert re.search("Top.*Eocene.*Middle.*Permian.*Sill", annotated_sheet.text)


def test_user_text_is_printed_literally(annotated_sheet):
    assert [annotated_sheet.text.count(text) for text in MARKUP_TEXTS] == [3, 2, 2]


def test_forty_units_with_long_names_fit(forty_unit_run, project):
    run_directory, title = forty_unit_run
    sheet = export_sheet(run_directory, TITLE=title)
    assert_no_collisions(sheet)
    assert sheet.text.count("Neoproterozoic") == UNIT_COUNT


def test_forty_units_on_a4_raises_and_changes_nothing(forty_unit_run, project):
    run_directory, _ = forty_unit_run
    initial_paths = set(run_directory.iterdir())
    with pytest.raises(QgsProcessingException, match="do not fit on A4"):
        export_sheet(run_directory, PAPER=1)
    assert not project.layoutManager().layouts()
    assert set(run_directory.iterdir()) == initial_paths


@pytest.mark.parametrize(
    ("grid_options", "expected_text", "expected_width_m"),
    [
        pytest.param(
            {"crs": "EPSG:4326", "origin": (15.0, 60.0), "cell_size": 0.001}, "UTM zone 33N", 3348, id="geographic"
        ),
        pytest.param(
            {"crs": "EPSG:3857", "origin": (1669792.0, 8399738.0), "cell_size": 100.0},
            "UTM zone 33N",
            3008,
            id="web_mercator",
        ),
        pytest.param({"crs": "EPSG:2227", "origin": (6e6, 2.1e6), "cell_size": 100.0}, "Grid in feet", 1829, id="feet"),
        pytest.param({"crs": "", "origin": (0.0, 480.0)}, "No CRS is stated", 600, id="no_crs"),
    ],
)
def test_printed_scale_is_correct_in_any_crs(project, tmp_path, grid_options, expected_text, expected_width_m):
    run_directory, _ = SyntheticSurvey(tmp_path, **grid_options).predict("run", slice(60), **FAST_OPTIONS)
    sheet = export_sheet(run_directory)
    assert_no_collisions(sheet)
    assert expected_text in sheet.text
    assert sheet.map_box.width() * sheet.printed_scale / 1000 == pytest.approx(expected_width_m, rel=0.01)


def test_binned_classes_omit_geological_terms(project, tmp_path):
    survey = SyntheticSurvey(tmp_path)
    measurements = survey.cells[:, 1] * 2.0
    run_directory, _ = survey.predict("run", slice(90), measurements, breaks=(9, 100), **FAST_OPTIONS)
    text = export_sheet(run_directory).text
    assert re.search("≤ 9.*9 – 100.*> 100", text)
    assert not re.search("geolog|contact", text, re.IGNORECASE)


def test_edited_run_notes_state_edits_and_withheld_samples(project, tmp_path):
    scene = LayeredScene(tmp_path)
    live_map = scene.run.live()
    live_map.lock(make_box_wkt(0, 40, 64, 80))
    later_samples = write_stations(tmp_path / "later.csv", [make_station((32, 60), "A")])
    run = scene.predict("updated", previous=live_map.save(tmp_path / "saved"), more_samples=later_samples)
    assert any(re.search(r"later\S* \d", warning) for warning in run.record["warnings"])
    text = export_sheet(run.out).text
    assert "edited by hand" in text
    assert "are not honoured: 1." in text


def test_transferred_run_notes_state_no_accuracy(project, tmp_path):
    survey = SyntheticSurvey(tmp_path)
    run_directory, _ = survey.predict("run", slice(60), **FAST_OPTIONS)
    transferred_run = api.apply(run=run_directory, predictors=survey.raster, out=tmp_path / "transferred")
    text = export_sheet(transferred_run.out).text
    assert "fitted in another area" in text
    assert "accuracy was not estimated" in text
