"""The relief, extrapolation mask, structures and cover on exported sheets."""

import re

import numpy as np
import pytest
from field_area import CLASS_NAMES, SyntheticSurvey, read_predicted_labels
from qgis_layers import open_empty_project
from rasters import write_raster
from samples import write_sample_csv, write_vector
from sheets import assert_no_collisions, copy_format_1_run, export_sheet, set_class_table_columns

from exactforest import api

COVER_SAMPLE_COUNT = 150


def find_valley_samples(survey):
    return np.abs(survey.cells[:, 0] - 10) < 5


def predict_beneath_cover(survey, class_table_text):
    """Label the samples in a valley as alluvium, predict with `beneath_cover`, and return the run directory."""
    labels = np.where(find_valley_samples(survey), "Alluvium", survey.sample_labels)
    table_path = survey.directory / "units.csv"
    table_path.write_text(class_table_text)
    options = {"class_table": table_path, "beneath_cover": True, "trees": 16}
    run_directory, _ = survey.predict("run", slice(COVER_SAMPLE_COUNT), labels, **options)
    return run_directory


@pytest.fixture(scope="module")
def extrapolation_sheet(qgis_app, qgis_processing, tmp_path_factory):
    """A survey that is sampled only in the west, and its sheet, on which all units are dark grey."""
    survey = SyntheticSurvey(tmp_path_factory.mktemp("extrapolation"))
    western_indices = np.flatnonzero(survey.cells[:, 1] < 14)[:90]
    run_directory, _ = survey.predict("run", western_indices, trees=16)
    set_class_table_columns(run_directory, colour=["#404040"] * 3)
    with open_empty_project():
        return survey, export_sheet(run_directory)


@pytest.fixture(scope="module")
def structure_sheet(qgis_app, qgis_processing, tmp_path_factory):
    """A sheet with a fault and six bedding readings, and {dip: map position}. The last reading is beside the first."""
    output_directory = tmp_path_factory.mktemp("structures")
    survey = SyntheticSurvey(output_directory)
    xy = survey.to_map_coordinates([(10, 10), (10, 45), (38, 10), (38, 45), (30, 25), (10.2, 10.2)])
    readings = {
        "dip": [21, 32, 43, 54, 90, 65],
        "dip_direction": [0, 90, 180, 270, 10, 0],
        "overturned": ["no", "yes", "no", "no", "no", "no"],
    }
    bedding = write_sample_csv(output_directory / "bedding.csv", xy, readings)
    fault_wkt = f"LINESTRING ({survey.format_wkt_coordinates((0, 30), (48, 36))})"
    faults = write_vector(output_directory / "faults.gpkg", [fault_wkt], {"name": ["F"]})
    run_directory, _ = survey.predict("run", slice(60), trees=16, bedding=bedding, faults=faults)
    with open_empty_project():
        return export_sheet(run_directory), dict(zip(readings["dip"], xy, strict=True))


@pytest.fixture(scope="module")
def cover_run(tmp_path_factory):
    """A survey, and the directory of its run with alluvium as cover."""
    survey = SyntheticSurvey(tmp_path_factory.mktemp("cover"))
    return survey, predict_beneath_cover(survey, "name,cover\nAlluvium,yes\n")


def test_hillshade_darkens_only_slopes_facing_away_from_north_west(project, tmp_path):
    run_directory = copy_format_1_run(tmp_path)
    north_south_ridge = np.tile(-np.abs(np.arange(60.0) - 30), (1, 48, 1))
    elevation = write_raster(tmp_path / "dem.tif", north_south_ridge)
    points = [(500_105, 5_999_750), (500_555, 5_999_955)]
    plain_west, plain_east = export_sheet(run_directory).measure_lightness(points)
    shaded_west, shaded_east = export_sheet(run_directory, ELEVATION=elevation.path).measure_lightness(points)
    assert shaded_west == pytest.approx(plain_west, abs=2)
    assert shaded_east < plain_east - 20


def test_extrapolation_mask_lightens_distant_cells(extrapolation_sheet):
    survey, sheet = extrapolation_sheet
    near_lightness, far_lightness = sheet.measure_lightness(survey.to_map_coordinates([(12.5, 6.5), (12.5, 55.5)]))
    assert near_lightness < 80
    assert far_lightness > 150


def test_extrapolation_mask_is_in_legend(extrapolation_sheet):
    _, sheet = extrapolation_sheet
    assert "Paler: extrapolated" in sheet.text


def test_extrapolation_sheet_has_no_collisions(extrapolation_sheet):
    _, sheet = extrapolation_sheet
    assert_no_collisions(sheet)


def test_structure_sheet_has_no_collisions(structure_sheet):
    sheet, _ = structure_sheet
    assert_no_collisions(sheet)


def test_legend_lists_only_present_structures(structure_sheet):
    sheet, _ = structure_sheet
    for label in ("Fault", "Bedding, overturned", "Bedding, vertical"):
        assert label in sheet.text
    assert "Bedding, horizontal" not in sheet.text


def test_closely_spaced_bedding_is_omitted(structure_sheet):
    sheet, _ = structure_sheet
    assert "65°" not in sheet.text


@pytest.mark.parametrize(
    ("dip", "expected_offset_mm"),
    [
        pytest.param(21, (0, -3), id="north"),
        pytest.param(32, (3, 0), id="east"),
        pytest.param(43, (0, 3), id="south"),
        pytest.param(54, (-3, 0), id="west"),
    ],
)
def test_dip_label_is_on_down_dip_side(structure_sheet, dip, expected_offset_mm):
    sheet, positions_by_dip = structure_sheet
    actual_offset_mm = sheet.get_word_centre(f"{dip}°") - sheet.to_page_coordinates(*positions_by_dip[dip])
    assert actual_offset_mm == pytest.approx(expected_offset_mm, abs=0.8)


def test_beneath_cover_without_cover_unit_raises(tmp_path):
    with pytest.raises(api.UserError, match="No unit is marked as cover"):
        predict_beneath_cover(SyntheticSurvey(tmp_path), "name,cover\nAlluvium,no\n")
    assert not (tmp_path / "run").exists()


def test_beneath_cover_bedrock_equals_run_without_cover_samples(cover_run):
    survey, run_directory = cover_run
    bedrock_indices = np.flatnonzero(~find_valley_samples(survey)[:COVER_SAMPLE_COUNT])
    reference_directory, _ = survey.predict("reference", bedrock_indices, trees=16)
    assert (read_predicted_labels(run_directory / "bedrock") == read_predicted_labels(reference_directory)).all()


def test_beneath_cover_only_surface_map_has_cover_class(cover_run):
    _, run_directory = cover_run
    assert "Alluvium" in read_predicted_labels(run_directory)
    assert set(api.open_run(run_directory / "bedrock").class_names) == set(CLASS_NAMES)


@pytest.mark.parametrize("is_edited", [False, True])
def test_cover_sheet_lists_cover_above_bedrock(cover_run, project, tmp_path, is_edited):
    survey, run_directory = cover_run
    if is_edited:
        live_map = api.open_run(run_directory).live()
        live_map.paint("POINT({} {})".format(*survey.xy[-1]), "Granite")
        run_directory = live_map.save(tmp_path / "saved").out
    sheet = export_sheet(run_directory)
    assert_no_collisions(sheet)
    assert re.search("Cover.*Alluvium.*Bedrock.*Granite", sheet.text)
