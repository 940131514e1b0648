"""The panel of the current run: its estimated accuracy, its files and the identify tool."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import QgsLayerTreeGroup, QgsProject, QgsRasterLayer
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QFile, QTimer, QUrl, pyqtSignal
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QMessageBox, QWidget

from ..api import read_class_table
from ..engine.report.run_summary import format_accuracy, format_blind_test
from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.tasks import PREDICT, PREDICT_VALUES
from ..processing_provider.groups import find_prediction_layers, get_layer_run_directory
from ..processing_provider.layers import get_layer_path
from .identify_tool import IdentifyTool
from .widgets import (
    STRETCH,
    create_column_layout,
    create_label,
    create_row_layout,
    create_tool_button,
    set_optional_text,
)

LOG_FILE_NAME = "log.txt"
_REPORT_FILE_NAME = "report.html"


class ResultPanel(QWidget):
    """Displays the topmost run that is on the canvas, or else the previous run, or else the topmost hidden one."""

    changed = pyqtSignal()
    about_to_delete_run = pyqtSignal()
    run_deleted = pyqtSignal()

    def __init__(self, iface: QgisInterface) -> None:
        super().__init__()
        self._iface = iface
        self._prediction_layer_id = ""
        self.run_metadata: dict[str, Any] = {}  # The contents of run.json, or {} if they are unavailable.
        self.identify_tool = IdentifyTool(iface.mapCanvas())
        self._create_widgets()

        iface.currentLayerChanged.connect(self.refresh)
        project = QgsProject.instance()
        # The tree is inconsistent while it emits these signals, so the timer defers the reaction.
        self._tree_timer = QTimer(self, singleShot=True, interval=0)
        self._tree_timer.timeout.connect(self._refresh_if_run_changed)
        project.layerTreeRoot().visibilityChanged.connect(self._on_tree_changed)
        project.layerTreeRoot().layerOrderChanged.connect(self._on_tree_changed)
        project.layersWillBeRemoved.connect(self._release_prediction_layer)
        project.layersRemoved.connect(self.refresh)
        project.readProject.connect(self.refresh)
        self.refresh()

    @property
    def prediction_layer(self) -> QgsRasterLayer | None:
        return self.identify_tool.prediction_layer

    @property
    def run_directory(self) -> Path | None:
        return None if self.prediction_layer is None else get_layer_run_directory(self.prediction_layer)

    @property
    def layer_group(self) -> QgsLayerTreeGroup:
        return QgsProject.instance().layerTreeRoot().findLayer(self._prediction_layer_id).parent()

    def find_selected_prospectivity_run(self) -> Path | None:
        """Return the directory of the active layer if it is a prospectivity run, which is never the current run."""
        layer = self._iface.activeLayer()
        if layer is None or not (path := get_layer_path(layer)):
            return None
        directory = Path(path).parent
        return directory if "prospectivity" in read_run_record(directory) else None

    def has_class_map(self) -> bool:
        return self.run_metadata.get("task") == PREDICT.name

    def has_class_field(self, field_name: str) -> bool:
        """Return whether the current run is a class map of `field_name`."""
        return self.has_class_map() and self.run_metadata["settings"].get("class_field") == field_name

    def read_class_colours(self) -> dict[str, str]:
        """Return {class name: colour} for the current run, in the order of the class codes."""
        if self.run_directory is None:
            return {}
        try:
            entries = read_class_table(self.run_directory / "classes.csv")
        except UserError:  # A regression run has no class table.
            return {}
        return {entry.name: entry.colour for entry in entries}

    def refresh(self) -> None:
        """Determine the current run and display it."""
        prediction_layer = self._find_current_prediction_layer()
        self.identify_tool.prediction_layer = prediction_layer
        if prediction_layer is None:
            self._prediction_layer_id = ""
            self.run_metadata = {}
            self.hide()
            self.deactivate_tool()
        else:
            run_directory = get_layer_run_directory(prediction_layer)
            self._prediction_layer_id = prediction_layer.id()
            self.run_metadata = read_run_record(run_directory)
            self.show()
            self._display_run(run_directory)
        self.changed.emit()

    def delete_run(self) -> bool:
        """Remove the current run's layers from the project. Return whether its directory was moved to the trash."""
        run_directory = self.run_directory
        if run_directory is None:
            return False
        # Removing the layers changes the current run, so its properties are read first.
        layer_group = self.layer_group
        has_metadata = bool(self.run_metadata)
        self.about_to_delete_run.emit()

        project = QgsProject.instance()
        layers = project.mapLayers().values()
        run_layer_ids = [layer.id() for layer in layers if Path(get_layer_path(layer)).is_relative_to(run_directory)]
        project.removeMapLayers(run_layer_ids)
        if layer_group.parent() is not None and not layer_group.findLayers():
            layer_group.parent().removeChildNode(layer_group)
        self.run_deleted.emit()

        contains_project = Path(project.absoluteFilePath()).is_relative_to(run_directory)
        if not has_metadata or contains_project:
            return False
        return QFile(str(run_directory)).moveToTrash()

    def deactivate_tool(self) -> None:
        self._iface.mapCanvas().unsetMapTool(self.identify_tool)

    def _create_widgets(self) -> None:
        self.accuracy_label = create_label()
        self.accuracy_label.setToolTip(tr("Estimated from samples that were held out. The report says how."))
        self.blind_test_label = create_label()

        open_report = partial(self._open_run_path, _REPORT_FILE_NAME)
        self.report_button = create_tool_button(tr("Report"), "mActionNewReport.svg", open_report, show_label=True)
        self.identify_button = create_tool_button(
            tr("Probabilities"), "mActionIdentify.svg", self._toggle_identify_tool, show_label=True
        )
        self.identify_button.setToolTip(tr("Click the map to see how probable each class is there."))
        self.identify_button.setCheckable(True)
        self.identify_tool.setButton(self.identify_button)

        button_row = create_row_layout(
            self.report_button,
            self.identify_button,
            STRETCH,
            create_tool_button(tr("Open the log"), "mMessageLog.svg", partial(self._open_run_path, LOG_FILE_NAME)),
            create_tool_button(tr("Open the run folder"), "mIconFolderOpen.svg", partial(self._open_run_path, ".")),
            create_tool_button(tr("Delete this run…"), "mActionDeleteSelected.svg", self._confirm_and_delete_run),
        )
        self.setLayout(create_column_layout(self.accuracy_label, self.blind_test_label, button_row))

    def _on_tree_changed(self) -> None:
        self._tree_timer.start()

    def _refresh_if_run_changed(self) -> None:
        if self._find_current_prediction_layer() is not self.prediction_layer:
            self.refresh()

    def _find_current_prediction_layer(self) -> QgsRasterLayer | None:
        root = QgsProject.instance().layerTreeRoot()
        layers = find_prediction_layers(root)
        visible_layers = [layer for layer in root.layerOrder() if layer in layers and root.findLayer(layer).isVisible()]
        previous_layers = [layer for layer in layers if layer.id() == self._prediction_layer_id]
        return next(iter(visible_layers + previous_layers + layers), None)

    def _display_run(self, run_directory: Path) -> None:
        is_regression = self.run_metadata.get("task") == PREDICT_VALUES.name
        self.identify_button.setText(tr("Values") if is_regression else tr("Probabilities"))
        blind_test = self.run_metadata.get("update", {}).get("blind_test", {})
        set_optional_text(self.accuracy_label, _format_run_accuracy(self.run_metadata))
        set_optional_text(self.blind_test_label, format_blind_test(blind_test))
        self.report_button.setEnabled((run_directory / _REPORT_FILE_NAME).is_file())

    def _confirm_and_delete_run(self) -> None:
        run_directory = self.run_directory
        question = tr("Remove this run from the project, and move {directory} with all that it holds to the trash?")
        answer = QMessageBox.question(self, self.layer_group.name(), question.format(directory=run_directory))
        if answer == QMessageBox.StandardButton.Yes and not self.delete_run():
            message = tr("{directory} could not be moved to the trash, and is still there.")
            QMessageBox.warning(self, tr("Delete this run…"), message.format(directory=run_directory))

    def _release_prediction_layer(self) -> None:
        """Drop the reference to a layer that may be deleted. `refresh` restores it after the removal."""
        self.identify_tool.prediction_layer = None

    def _toggle_identify_tool(self) -> None:
        if self.identify_button.isChecked():
            self._iface.mapCanvas().setMapTool(self.identify_tool)
        else:
            self.deactivate_tool()

    def _open_run_path(self, relative_path: str) -> None:
        if self.run_directory is not None:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.run_directory / relative_path)))


def read_run_record(run_directory: Path) -> dict[str, Any]:
    try:
        return json.loads((run_directory / "run.json").read_bytes())
    except (OSError, ValueError):  # The layers can outlive their run directory.
        return {}


def _format_run_accuracy(run_metadata: dict[str, Any]) -> str:
    try:
        return format_accuracy(run_metadata)
    except KeyError:  # The runs of release 1.0.0 lack some keys.
        return ""
