"""The input form's storage in the project, and its response to changes in the sample layers."""

import shutil
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

import pytest
from qgis.core import QgsRasterLayer, QgsVectorLayer, QgsXmlUtils
from qgis.PyQt import sip
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtXml import QDomDocument
from qgis_layers import STATION_XY, add_to_project, make_point_feature, write_survey_files
from samples import write_sample_csv, write_vector

from exactforest.ui.class_table_editor import COUNT_COLUMN, NAME_COLUMN
from exactforest.ui.form import InputForm
from exactforest.ui.predictor_list import LAYER_COLUMN

TIMEOUT_SECONDS = 90
PASSWORD = "hunter2"


class FormInputs(NamedTuple):
    directory: Path
    extra_layer: QgsVectorLayer
    options: dict


@pytest.fixture
def form(project, qgis_iface):
    form = InputForm(qgis_iface)
    form.show()
    yield form
    check_job = form.check_job
    form.cancel_check()
    if check_job is not None:
        check_job.wait()
    sip.delete(form)


@pytest.fixture
def inputs(form, tmp_path):
    """Select stations, an extra layer with "tuff", a table with "chert" outside the project, and a reference grid."""
    directory = tmp_path / "original"
    directory.mkdir()
    raster_path, station_path = write_survey_files(directory)
    add_to_project(QgsRasterLayer(raster_path, "survey"))
    station_layer = add_to_project(QgsVectorLayer(station_path, "stations"))
    extra_layer = add_to_project(QgsVectorLayer(write_extra_layer(directory / "extra.gpkg", "tuff"), "extra"))
    options = {
        "MORE_SAMPLES": [extra_layer.source(), write_extra_table(directory, "chert")],
        "REFERENCE_GRID": shutil.copy(raster_path, str(directory / "grid.tif")),
        "folder": str(directory / "runs"),
        "SEED": 7,
    }
    form.predictor_list.toggle_all_rasters()
    form.sample_panel.set_state(station_layer.id(), "rock")
    form.set_options(options)
    return FormInputs(directory, extra_layer, options)


@pytest.fixture
def extra_layer(form, inputs):
    """The extra sample layer, after the form has finished its first check."""
    assert read_class_counts(form)["tuff"] == 1
    return inputs.extra_layer


def write_extra_layer(path, label):
    return write_vector(path, (STATION_XY[:1] + 1).tolist(), {"rock": [label]}).path


def write_extra_table(directory, label):
    return write_sample_csv(directory / "table.csv", STATION_XY[1:2] + 1, {"rock": [label]}).path


def read_class_counts(form):
    """Wait for the form to detect any change and check its inputs. Return {label: count} from its class table."""
    QTest.qWait(100)
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while form.is_busy() and time.monotonic() < deadline:
        QTest.qWait(20)
    table = form.class_editor.table
    items = [table.topLevelItem(index) for index in range(table.topLevelItemCount())]
    return {item.text(NAME_COLUMN): int(item.text(COUNT_COLUMN)) for item in items}


@contextmanager
def store_as_version_1(project, options):
    """Make `project.write` store `options` as version 1.0 did, with absolute paths."""
    document = QDomDocument()
    document.appendChild(QgsXmlUtils.writeVariant(options, document))
    options_xml = document.toString(indent=-1)
    connection = project.writeProject.connect(lambda: project.writeEntry("exactforest", "advanced", options_xml))
    try:
        yield
    finally:
        project.writeProject.disconnect(connection)


@pytest.mark.parametrize("transfer", [pytest.param(shutil.copytree, id="copy"), pytest.param(shutil.move, id="move")])
@pytest.mark.parametrize("is_version_1", [pytest.param(False, id="current"), pytest.param(True, id="version_1")])
def test_form_relocated_project_reads_relocated_files(form, inputs, project, tmp_path, transfer, is_version_1):
    extra_layer_id = inputs.extra_layer.id()
    with store_as_version_1(project, inputs.options) if is_version_1 else nullcontext():
        assert project.write(str(inputs.directory / "map.qgz"))
    project.clear()
    new_directory = tmp_path / "deeper" / "new"
    new_directory.parent.mkdir()
    transfer(inputs.directory, new_directory)
    (new_directory / "map.qgz").rename(new_directory / "renamed.qgz")
    write_extra_table(new_directory, "marble")

    assert project.read(str(new_directory / "renamed.qgz"))
    options = form.get_options()
    assert options["MORE_SAMPLES"] == [extra_layer_id, str(new_directory / "table.csv")]
    assert options["SEED"] == 7
    assert options["REFERENCE_GRID"] == str(new_directory / "grid.tif")
    # After a move, nothing links the absolute path of a directory that never existed to the project.
    if not (is_version_1 and transfer is shutil.move):
        assert Path(options["folder"]) == new_directory / "runs"
    assert {"tuff", "marble"} <= read_class_counts(form).keys()


def test_form_version_1_external_file_is_not_relocated(form, inputs, project, tmp_path):
    external_path = write_extra_table(tmp_path, "marble")  # The project's directory has a file of the same name.
    with store_as_version_1(project, {"MORE_SAMPLES": [external_path]}):
        assert project.write(str(inputs.directory / "map.qgz"))
    assert project.read(project.fileName())
    assert form.get_options()["MORE_SAMPLES"] == [external_path]


def test_form_uncommitted_edit_and_undo_update_class_table(form, extra_layer):
    extra_layer.startEditing()
    extra_layer.changeAttributeValue(1, extra_layer.fields().indexOf("rock"), "lava")
    assert "lava" in read_class_counts(form)
    extra_layer.undoStack().undo()
    assert "lava" not in read_class_counts(form)
    extra_layer.rollBack()


def test_form_provider_write_and_filter_update_class_table(form, extra_layer):
    extra_layer.dataProvider().addFeatures([make_point_feature(extra_layer, STATION_XY[2] + 1, None, "slate")])
    extra_layer.triggerRepaint()
    assert "slate" in read_class_counts(form)
    extra_layer.setSubsetString("rock = 'slate'")
    assert "tuff" not in read_class_counts(form)


def test_form_new_data_source_updates_class_table(form, extra_layer, tmp_path):
    extra_layer.setDataSource(write_extra_layer(tmp_path / "other.gpkg", "gneiss"), "extra", "ogr")
    assert "gneiss" in read_class_counts(form)


def test_form_rewritten_file_updates_class_table(form, inputs, extra_layer):
    write_extra_table(inputs.directory, "marble")
    assert "marble" in read_class_counts(form)


def test_form_feature_selection_starts_no_check(form, extra_layer):
    extra_layer.selectAll()
    assert not form.is_busy()


def test_form_removed_layer_updates_class_table(form, extra_layer, project):
    project.removeMapLayer(extra_layer)
    assert read_class_counts(form).keys() == {"basalt", "granite", "shale", "chert"}


def test_form_remote_sources_password_is_not_stored_or_displayed(form, project, area, served):
    base_url = f"/vsicurl/http://ana:{PASSWORD}@{served(PASSWORD)}"
    add_to_project(QgsRasterLayer(f"{base_url}/survey.tif", "remote"))
    remote_layer = add_to_project(QgsVectorLayer(f"{base_url}/stations.gpkg", "extra"))
    form.set_options({"MORE_SAMPLES": [remote_layer.source()], "REFERENCE_GRID": f"{base_url}/other.tif"})
    form.save_to_project()

    panel_states_json, _ = project.readEntry("exactforest", "choices")
    options_xml, _ = project.readEntry("exactforest", "advanced")
    tooltips = [form.predictor_list.topLevelItem(index).toolTip(LAYER_COLUMN) for index in range(2)]
    assert remote_layer.id() in options_xml
    assert "other.tif" in options_xml
    for text in (panel_states_json, options_xml, *tooltips):
        assert PASSWORD not in text
