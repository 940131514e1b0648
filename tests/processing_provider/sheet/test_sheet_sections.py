"""The algorithm `section`, and its results on a sheet."""

import pytest
from layered_geology import DIPPING_FAULT, FOLDS
from qgis.core import Qgis, QgsProcessingException, QgsVectorLayer
from qgis_layers import open_empty_project, run_algorithm
from section_runs import get_layered_run, write_line
from sheets import assert_no_collisions, export_sheet, read_pdf_text


@pytest.fixture(scope="module")
def run_directory(tmp_path_factory):
    return get_layered_run(tmp_path_factory.getbasetemp(), DIPPING_FAULT).out


@pytest.fixture(scope="module")
def section_results(qgis_app, qgis_processing, run_directory, tmp_path_factory):
    """The results of two sections, both lettered A."""
    results = []
    with open_empty_project():
        for line in ([(25, 0), (35, 59)], [(0, 45), (30, 40), (59, 50)]):
            directory = tmp_path_factory.mktemp("section")
            parameters = {"LINE": str(write_line(directory / "line.gpkg", line)), "OUTPUT": str(directory / "a.gpkg")}
            results.append(run_algorithm("section", RUN=str(run_directory), DEPTH=500, **parameters))
    return results


def test_section_algorithm_returns_styled_layers(section_results):
    results = section_results[0]
    assert set(results) == {"OUTPUT", "TRACE", "PICTURE"}
    units = QgsVectorLayer(results["OUTPUT"])
    assert units.geometryType() == Qgis.GeometryType.Polygon
    actual = {category.value(): category.symbol().color().name() for category in units.renderer().categories()}
    assert actual == {unit["class"]: unit["colour"] for unit in units.getFeatures()}


def test_sheet_with_sections_letters_their_lines_and_fits_them(run_directory, section_results):
    with open_empty_project():
        sheet = export_sheet(run_directory, SECTIONS=[results["OUTPUT"] for results in section_results])
        assert {"section 1", "section 2"} <= {item_id for item_id, _ in sheet.items}
        assert {"A", "A′", "B", "B′"} <= {word for word, _ in sheet.words}
        assert "Line of section" in read_pdf_text(run_directory.parent / "sheet.pdf")
        assert_no_collisions(sheet)


def test_sheet_with_section_of_another_map_is_refused(section_results, tmp_path_factory):
    other_run = get_layered_run(tmp_path_factory.getbasetemp(), FOLDS)
    with open_empty_project(), pytest.raises(QgsProcessingException, match="section through another map"):
        export_sheet(other_run.out, SECTIONS=[section_results[0]["TRACE"]])


def test_sheet_with_file_that_is_no_section_is_refused(qgis_app, qgis_processing, run_directory):
    with open_empty_project(), pytest.raises(QgsProcessingException, match="holds no section"):
        export_sheet(run_directory, SECTIONS=[str(run_directory / "samples.gpkg")])
