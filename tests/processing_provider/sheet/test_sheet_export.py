"""The files, layouts and errors of the algorithm `sheet`."""

from pathlib import Path

import numpy as np
import pytest
from qgis.core import Qgis, QgsLayoutExporter, QgsProcessingContext, QgsProcessingException
from qgis.PyQt.QtCore import QCoreApplication
from qgis_layers import run_algorithm
from rasters import write_raster
from sheets import copy_format_1_run, export_sheet, read_pdf_text


@pytest.fixture
def run_directory(project, tmp_path):
    return copy_format_1_run(tmp_path)


def save_and_reload(project, project_path):
    project.write(str(project_path))
    project.clear()
    project.read(str(project_path))


def test_second_sheet_has_separate_layer_files(project, run_directory, tmp_path):
    first_sheet = export_sheet(run_directory)
    second_sheet = export_sheet(run_directory)
    QCoreApplication.processEvents()  # QGIS removes the layers of removed tree nodes in the event loop.
    save_and_reload(project, tmp_path / "survey.qgz")
    for sheet, directory_name in ((first_sheet, "sheet"), (second_sheet, "sheet-2")):
        layers = project.layoutManager().layoutByName(sheet.layout_name).itemById("map").layers()
        assert len(layers) == 3
        assert all(layer.isValid() for layer in layers)
        assert {Path(layer.source().partition("|")[0]).parent for layer in layers} == {run_directory / directory_name}


def test_saved_layout_exports_same_text(project, run_directory, tmp_path):
    sheet = export_sheet(run_directory)
    export_sheet(run_directory)  # A later sheet must not affect the first.
    save_and_reload(project, tmp_path / "survey.qgz")
    pdf_path = str(tmp_path / "reloaded.pdf")
    settings = QgsLayoutExporter.PdfExportSettings()
    settings.textRenderFormat = Qgis.TextRenderFormat.AlwaysText
    QgsLayoutExporter(project.layoutManager().layoutByName(sheet.layout_name)).exportToPdf(pdf_path, settings)
    assert sorted(read_pdf_text(pdf_path).split()) == sorted(sheet.text.split())


def test_sheet_without_project_writes_only_pdf(run_directory):
    initial_paths = set(run_directory.iterdir())
    results = run_algorithm("sheet", context=QgsProcessingContext(), RUN=str(run_directory), OUTPUT="TEMPORARY_OUTPUT")
    assert set(run_directory.iterdir()) - initial_paths == {run_directory / "sheet.pdf"}
    assert "Granite" in read_pdf_text(results["OUTPUT"])


@pytest.mark.parametrize(
    ("key", "relative_path", "expected_message"),
    [
        pytest.param("RUN", ".", "not a run folder", id="not_a_run"),
        pytest.param("OUTPUT", "sheet.png", "ends in .pdf", id="wrong_suffix"),
        pytest.param("ELEVATION", "distant.tif", "no heights within the map", id="elevation_outside_map"),
    ],
)
def test_sheet_invalid_input_changes_nothing(project, run_directory, tmp_path, key, relative_path, expected_message):
    write_raster(tmp_path / "distant.tif", np.ones((1, 9, 9)), origin=(300_000.0, 5_000_000.0))
    initial_paths = set(tmp_path.rglob("*"))
    parameters = {"RUN": str(run_directory), "OUTPUT": str(tmp_path / "sheet.pdf"), key: str(tmp_path / relative_path)}
    with pytest.raises(QgsProcessingException, match=expected_message):
        run_algorithm("sheet", **parameters)
    # GDAL writes an .aux.xml file beside a raster that QGIS opens.
    assert {path for path in tmp_path.rglob("*") if path.suffix != ".xml"} <= initial_paths
    assert not project.mapLayers()
