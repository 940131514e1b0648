"""The panel that requests a cross-section along a drawn line, and the dock that displays its picture."""

import json
from pathlib import Path
from typing import override

from qgis.core import Qgis, QgsGeometry, QgsLayerTreeGroup, QgsMapLayer, QgsProject, QgsVectorLayer
from qgis.gui import QgisInterface, QgsDockWidget, QgsDoubleSpinBox
from qgis.PyQt.QtCore import QSize, Qt, QUrl, pyqtSignal
from qgis.PyQt.QtGui import QDesktopServices, QMouseEvent, QPainter, QPaintEvent, QPixmap
from qgis.PyQt.QtWidgets import QWidget

from ..engine.runtime.messages import tr
from ..engine.settings.section import MAX_DEPTH_M, MAX_EXAGGERATION
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.groups import SECTION_TRACE_KEY, find_result_layers
from ..processing_provider.layers import get_layer_path
from .processing_job import ProcessingParameters, ProcessingResults
from .result_panel import ResultPanel
from .vertex_tool import VertexCaptureTool
from .widgets import (
    STRETCH,
    create_column_layout,
    create_form_layout,
    create_label,
    create_row_layout,
    set_optional_text,
)

_REQUEST_PROPERTY = "exactforest/section"  # Of a line of section: the options in `_REPEATED_KEYS`, as JSON.
_REPEATED_KEYS = ("DEPTH", "EXAGGERATION")
_PREFERRED_PICTURE_SIZE = QSize(800, 220)


class SectionPanel(QWidget):
    section_requested = pyqtSignal(object)  # The parameters of `section`, except the run.

    def __init__(self, iface: QgisInterface, result_panel: ResultPanel) -> None:
        super().__init__()
        self._iface = iface
        self._result_panel = result_panel
        self._drawn_layer: QgsVectorLayer | None = None  # Keeps the input of the latest request alive.
        self._line_tool = VertexCaptureTool(iface.mapCanvas(), Qgis.GeometryType.Line)
        self.picture_dock = QgsDockWidget(iface.mainWindow())
        self.picture_dock.setObjectName("ExactForestSectionDock")
        self._picture_view = _PictureView()
        self.picture_dock.setWidget(self._picture_view)
        iface.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, self.picture_dock)
        self.picture_dock.hide()
        self._create_widgets()

        self._line_tool.captured.connect(self._request_section)
        iface.mapCanvas().mapToolSet.connect(self._update_controls)
        iface.currentLayerChanged.connect(self._show_picture)
        result_panel.changed.connect(self._update_controls)
        self._update_controls()

    def shut_down(self) -> None:
        self._result_panel.changed.disconnect(self._update_controls)
        self._iface.currentLayerChanged.disconnect(self._show_picture)
        self._iface.mapCanvas().unsetMapTool(self._line_tool)
        self._line_tool.deleteLater()
        self._iface.removeDockWidget(self.picture_dock)
        self.picture_dock.deleteLater()

    def add_section(
        self, run_group: QgsLayerTreeGroup, parameters: ProcessingParameters, results: ProcessingResults
    ) -> None:
        """Add the line in the `results` of `section` to `run_group`. Display the picture of a newly drawn one."""
        layer = QgsVectorLayer(results["TRACE"])
        layer.setName(tr("Section {label}–{label}′").format(label=next(layer.getFeatures())["label"]))
        layer.setCustomProperty(RESULT_PROPERTY, SECTION_TRACE_KEY)
        layer.setCustomProperty(_REQUEST_PROPERTY, json.dumps({key: parameters.get(key) for key in _REPEATED_KEYS}))
        QgsProject.instance().addMapLayer(layer, addToLegend=False)
        run_group.insertLayer(1, layer).setExpanded(False)
        if parameters["LINE"] is self._drawn_layer or self.picture_dock.isVisible():
            self._show_picture(layer)

    def list_ticked_sections(self) -> list[Path]:
        """Return the files of the current run's sections whose layers are ticked, from the earliest."""
        return [Path(get_layer_path(layer)) for layer in self._list_ticked_layers()]

    def list_repeat_parameters(self, run_directory: Path) -> list[ProcessingParameters]:
        """Return the parameters that cut each ticked section of the current run through the run in `run_directory`."""
        return [
            json.loads(layer.customProperty(_REQUEST_PROPERTY, "{}"))
            | {
                "LINE": layer.source(),
                "LABEL": next(layer.getFeatures())["label"],
                "OUTPUT": str(run_directory / Path(get_layer_path(layer)).name),
            }
            for layer in self._list_ticked_layers()
            if layer.hasFeatures()
        ]

    def _list_ticked_layers(self) -> list[QgsVectorLayer]:
        group = self._result_panel.layer_group
        layers = reversed(find_result_layers(group, SECTION_TRACE_KEY))
        return [layer for layer in layers if group.findLayer(layer).itemVisibilityChecked()]

    def _create_widgets(self) -> None:
        self.depth_spin_box = _create_optional_spin_box(MAX_DEPTH_M, step=100, decimal_count=0)
        self.exaggeration_spin_box = _create_optional_spin_box(MAX_EXAGGERATION, step=1, decimal_count=1)
        self.draw_button = self._line_tool.create_button(tr("Draw a line"), "mActionCaptureLine.svg")
        self.hint_label = create_label()
        option_widget = QWidget()
        option_layout = create_form_layout(option_widget)
        option_layout.addRow(tr("Depth (m)"), self.depth_spin_box)
        option_layout.addRow(tr("Vertical exaggeration"), self.exaggeration_spin_box)
        button_row = create_row_layout(self.draw_button, STRETCH)
        self.setLayout(create_column_layout(button_row, self.hint_label, option_widget))

    def _update_controls(self) -> None:
        metadata = self._result_panel.run_metadata
        hints = []
        if "column_share" not in metadata.get("choice", {}):
            hints.append(
                tr("A section needs a stratigraphic column. Order the units in the class table, and run again.")
            )
        if not metadata.get("settings", {}).get("elevation"):
            hints.append(tr("A section needs heights. Choose the predictor under “Elevation”, and run again."))
        self.draw_button.setEnabled(not hints)
        if hints:
            self._iface.mapCanvas().unsetMapTool(self._line_tool)
        elif self._iface.mapCanvas().mapTool() is self._line_tool:
            hints.append(tr("Click each vertex, and right-click to finish."))
        set_optional_text(self.hint_label, "\n".join(hints))

    def _request_section(self, geometries: list[QgsGeometry]) -> None:
        self._drawn_layer = self._line_tool.create_layer(geometries, [tr("Line of section")])
        parameters = {
            "LINE": self._drawn_layer,
            "DEPTH": self.depth_spin_box.value() or None,
            "EXAGGERATION": self.exaggeration_spin_box.value() or None,
        }
        self.section_requested.emit(parameters)

    def _show_picture(self, layer: QgsMapLayer | None) -> None:
        """Display the picture of `layer`, if that is a line of section."""
        if layer is not None and layer.customProperty(RESULT_PROPERTY) == SECTION_TRACE_KEY:
            self.picture_dock.setWindowTitle(layer.name())
            self._picture_view.load_picture(Path(get_layer_path(layer)).with_suffix(".png"))
            self.picture_dock.setUserVisible(True)


class _PictureView(QWidget):
    """Displays an image file at the largest size that fits. A double click opens the file."""

    def __init__(self) -> None:
        super().__init__()
        self._path = Path()
        self._pixmap = QPixmap()
        self.setToolTip(tr("Double-click to open the picture."))

    def load_picture(self, path: Path) -> None:
        self._path = path
        self._pixmap = QPixmap(str(path))
        self.update()

    @override
    def sizeHint(self) -> QSize:
        return _PREFERRED_PICTURE_SIZE

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            if self._pixmap.isNull():
                return
            pixel_ratio = self.devicePixelRatioF()
            pixmap = self._pixmap.scaled(
                self.size() * pixel_ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            pixmap.setDevicePixelRatio(pixel_ratio)
            margins = (self.size() - pixmap.size() / pixel_ratio) / 2
            painter.drawPixmap(margins.width(), margins.height(), pixmap)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._path)))


def _create_optional_spin_box(maximum: float, step: float, decimal_count: int) -> QgsDoubleSpinBox:
    """Create a spin box whose value is 0 until the user sets one."""
    spin_box = QgsDoubleSpinBox()
    spin_box.setDecimals(decimal_count)
    spin_box.setRange(0, maximum)
    spin_box.setSingleStep(step)
    spin_box.setClearValue(0, tr("Automatic"))
    return spin_box
