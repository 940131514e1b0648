"""Keeps the derived polygons and the map consistent: hand edits enter the map, and stale polygons are hidden."""

from functools import partial
from html import escape
from pathlib import Path

from qgis.core import QgsMapLayer, QgsProject, QgsProviderRegistry, QgsVectorLayer
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QObject, Qt
from qgis.PyQt.QtWidgets import QMessageBox

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.tasks import POLYGONS
from ..plugin import PLUGIN_NAME
from ..processing_provider.derived_polygons import find_covering_unit_layers, hide_derived_layers, is_unit_layer
from ..processing_provider.groups import find_result_layers
from ..processing_provider.layers import get_layer_path
from .drawing.edit_panel import EditPanel
from .polygon_differences import PolygonDifferences, find_polygon_differences
from .result_panel import ResultPanel
from .widgets import INFO_ICON, WARNING_ICON, MessageList, create_tool_button

# A custom property of a derived layer: its checksum when its edits were last taken in or dismissed.
_REVIEWED_CHECKSUM_PROPERTY = "exactforest/reviewed"
_RESULT_KEYS = tuple(f"{POLYGONS.name}/{key}" for key in ("OUTPUT", "CONTACTS", "FAULTS"))
_MIN_AREA_CELLS = 0.5  # A smaller part is unlikely to contain the centre of a cell.

_Button = QMessageBox.StandardButton


class HandEditMonitor(QObject):
    def __init__(
        self, iface: QgisInterface, result_panel: ResultPanel, edit_panel: EditPanel, message_list: MessageList
    ) -> None:
        super().__init__(result_panel)
        self._iface = iface
        self._result_panel = result_panel
        self._edit_panel = edit_panel
        self._message_list = message_list
        self._pending_differences: dict[str, PolygonDifferences] = {}  # By the id of a layer that is committing.
        self._stale_layer_ids: set[str] = set()  # They stay visible while the user edits them.

        edit_panel.map_changed.connect(self._hide_stale_layers)
        project = QgsProject.instance()
        project.layersAdded.connect(self._connect_layers)
        self._connect_layers(list(project.mapLayers().values()))

    def confirm_hand_edits(self) -> bool:
        """Ask about each derived layer of the current run with edits that the map lacks. Return False to cancel."""
        return all(self._confirm_commit(layer) and self._confirm_omission(layer) for layer in self._find_run_layers())

    def _find_run_layers(self) -> list[QgsVectorLayer]:
        """Return the layers that the dock derived from the current run, and the unit layers in its directory."""
        if self._result_panel.run_directory is None:
            return []
        result_layers = find_result_layers(self._result_panel.layer_group, *_RESULT_KEYS)
        return [
            layer
            for layer in QgsProject.instance().mapLayers().values()
            if layer in result_layers
            or (is_unit_layer(layer) and Path(get_layer_path(layer)).parent == self._result_panel.run_directory)
        ]

    def _confirm_commit(self, layer: QgsVectorLayer) -> bool:
        if not layer.isModified():
            return True
        question = tr("“{layer}” has unsaved edits. Save them, and take changed units into the map?")
        answer = self._ask(question.format(layer=layer.name()), _Button.Save | _Button.Discard | _Button.Cancel)
        if answer == _Button.Discard:
            return bool(layer.rollBack())
        if answer == _Button.Save and not layer.commitChanges():
            self._message_list.add_message(WARNING_ICON, " ".join(layer.commitErrors()))
            return False
        return bool(answer == _Button.Save)

    def _confirm_omission(self, layer: QgsVectorLayer) -> bool:
        if not _has_unreviewed_edits(layer):
            return True
        question = tr(
            "“{layer}” has edits that are not in the map. They stay in {path}, but new polygons and sheets will not "
            "have them. Continue?"
        )
        text = question.format(layer=layer.name(), path=get_layer_path(layer))
        if self._ask(text, _Button.Yes | _Button.Cancel) != _Button.Yes:
            return False
        layer.setCustomProperty(_REVIEWED_CHECKSUM_PROPERTY, _compute_edited_checksum(layer))
        return True

    def _ask(self, question: str, buttons: QMessageBox.StandardButton) -> int:
        message_box = QMessageBox(QMessageBox.Icon.Question, PLUGIN_NAME, question, buttons, self._iface.mainWindow())
        message_box.setTextFormat(Qt.TextFormat.PlainText)
        return int(message_box.exec())

    def _connect_layers(self, layers: list[QgsMapLayer]) -> None:
        for layer in filter(is_unit_layer, layers):
            layer.beforeCommitChanges.connect(self._record_differences)
            layer.afterCommitChanges.connect(self._on_committed)
            layer.editingStopped.connect(self._on_editing_stopped)

    def _record_differences(self) -> None:
        """Compare the edit buffer with the file, which the commit is about to change."""
        layer = self.sender()
        prediction_layer = self._result_panel.prediction_layer
        if prediction_layer is None or not layer.isModified():
            return
        cell_area = prediction_layer.rasterUnitsPerPixelX() * prediction_layer.rasterUnitsPerPixelY()
        min_area = _MIN_AREA_CELLS * cell_area if layer.crs() == prediction_layer.crs() else 0
        areas, is_complete = find_polygon_differences(layer, min_area)
        is_complete = is_complete and not _has_unreviewed_edits(layer)
        self._pending_differences[layer.id()] = PolygonDifferences(areas, is_complete)

    def _on_committed(self) -> None:
        layer = self.sender()
        differences = self._pending_differences.pop(layer.id(), None)
        if differences is None:
            return
        self._message_list.clear()
        if layer in self._find_run_layers():
            self._take_in(layer.id(), differences)
        elif differences.areas:
            take_in = partial(self._take_in, layer.id(), differences)
            button = create_tool_button(tr("Take in"), "mActionSaveEdits.svg", take_in, show_label=True)
            button.clicked.connect(button.hide)
            message = tr("“{layer}” has edits that are not in the map.")
            self._message_list.add_message(WARNING_ICON, message.format(layer=layer.name()), button)

    def _take_in(self, layer_id: str, differences: PolygonDifferences) -> None:
        layer = QgsProject.instance().mapLayer(layer_id)
        if layer is None:
            return
        if differences.areas:
            try:
                self._edit_panel.paint_areas(differences.areas, layer.crs(), tr("Hand edit of the polygons"))
            except UserError as error:
                self._message_list.add_message(WARNING_ICON, str(error))
                return
            message = tr("Areas of “{layer}” that are now edits of the map: {count}.")
            self._message_list.add_message(INFO_ICON, message.format(layer=layer.name(), count=len(differences.areas)))
        if differences.is_complete:
            layer.setCustomProperty(_REVIEWED_CHECKSUM_PROPERTY, _compute_edited_checksum(layer))
        else:
            message = tr("The map cannot take in a gap, a polygon without a class, or a field other than “class”.")
            self._message_list.add_message(WARNING_ICON, message)

    def _hide_stale_layers(self) -> None:
        prediction_layer = self._result_panel.prediction_layer
        for layer in find_covering_unit_layers(QgsProject.instance(), prediction_layer):
            if layer.isEditable() and layer is self._iface.activeLayer():
                self._stale_layer_ids.add(layer.id())
            else:
                self._hide_layer(layer)

    def _on_editing_stopped(self) -> None:
        if self.sender().id() in self._stale_layer_ids:
            self._hide_layer(self.sender())

    def _hide_layer(self, layer: QgsVectorLayer) -> None:
        self._stale_layer_ids.discard(layer.id())
        hide_derived_layers(QgsProject.instance(), layer)
        message = tr("The map has changed, so “{layer}” is hidden. Click Polygons to draw it again.")
        self._iface.messageBar().pushInfo(PLUGIN_NAME, escape(message.format(layer=layer.name())))


def _has_unreviewed_edits(layer: QgsVectorLayer) -> bool:
    return _compute_edited_checksum(layer) not in ("", layer.customProperty(_REVIEWED_CHECKSUM_PROPERTY))


def _compute_edited_checksum(layer: QgsVectorLayer) -> str:
    # The import is deferred, because it loads numpy and GDAL.
    from ..engine.live.derived_layers import compute_edited_checksum

    layer_name = QgsProviderRegistry.instance().decodeUri("ogr", layer.source()).get("layerName") or "units"
    return compute_edited_checksum(Path(get_layer_path(layer)), layer_name)
