"""A map tool that captures one polygon, one line or one pair of points, without a layer to edit."""

from typing import override

from qgis.core import Qgis, QgsFeature, QgsGeometry, QgsPointXY, QgsVectorLayer, QgsWkbTypes
from qgis.gui import QgsMapCanvas, QgsMapMouseEvent, QgsMapTool, QgsRubberBand
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QKeyEvent
from qgis.PyQt.QtWidgets import QToolButton

from ..engine.runtime.messages import tr
from .widgets import create_tool_button

_OUTLINE_COLOUR = QColor(11, 31, 102)
_FILL_COLOUR = QColor(11, 31, 102, 40)
_OUTLINE_WIDTH_PX = 2


class VertexCaptureTool(QgsMapTool):
    """Each left click adds a vertex. A right click completes a polygon or a line, and the second point a pair."""

    captured = pyqtSignal(list)  # The `QgsGeometry` of the shape or of each point, in the canvas's CRS.

    def __init__(self, canvas: QgsMapCanvas, geometry_type: Qgis.GeometryType) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._geometry_type = geometry_type
        self._vertices: list[QgsPointXY] = []
        self._rubber_band: QgsRubberBand | None = None

    def create_button(self, label: str, icon_name: str) -> QToolButton:
        """Create a button that activates and deactivates the tool."""
        button = create_tool_button(label, icon_name, self._toggle, show_label=True)
        button.setCheckable(True)
        self.setButton(button)
        return button

    def create_layer(self, geometries: list[QgsGeometry], names: list[str]) -> QgsVectorLayer:
        """Return a memory layer of the captured `geometries`, with their `names` in the field "name"."""
        geometry_type = QgsWkbTypes.displayString(geometries[0].wkbType())
        layer = QgsVectorLayer(f"{geometry_type}?field=name:string", tr("The drawing"), "memory")
        layer.setCrs(self.canvas().mapSettings().destinationCrs())
        for name, geometry in zip(names, geometries, strict=True):
            feature = QgsFeature(layer.fields())
            feature.setAttributes([name])
            feature.setGeometry(geometry)
            layer.dataProvider().addFeature(feature)
        return layer

    @override
    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._vertices.append(event.snapPoint())
            if self._geometry_type == Qgis.GeometryType.Point and len(self._vertices) == 2:
                self._complete([QgsGeometry.fromPointXY(vertex) for vertex in self._vertices])
        elif len(self._vertices) >= (3 if self._geometry_type == Qgis.GeometryType.Polygon else 2):
            self._complete([self._create_shape(self._vertices)])
        else:
            self._clear()

    @override
    def canvasMoveEvent(self, event: QgsMapMouseEvent) -> None:
        if not self._vertices:
            return
        if self._rubber_band is None:
            self._rubber_band = QgsRubberBand(self.canvas(), Qgis.GeometryType.Polygon)
            self._rubber_band.setStrokeColor(_OUTLINE_COLOUR)
            self._rubber_band.setFillColor(_FILL_COLOUR)
            self._rubber_band.setWidth(_OUTLINE_WIDTH_PX)
        self._rubber_band.setToGeometry(self._create_shape([*self._vertices, event.mapPoint()]))

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._clear()

    @override
    def deactivate(self) -> None:
        self._clear()
        super().deactivate()

    def _toggle(self) -> None:
        if self.canvas().mapTool() is self:
            self.canvas().unsetMapTool(self)
        else:
            self.canvas().setMapTool(self)

    def _create_shape(self, vertices: list[QgsPointXY]) -> QgsGeometry:
        if self._geometry_type == Qgis.GeometryType.Polygon:
            return QgsGeometry.fromPolygonXY([vertices])
        return QgsGeometry.fromPolylineXY(vertices)

    def _complete(self, geometries: list[QgsGeometry]) -> None:
        self.canvas().unsetMapTool(self)
        self.captured.emit(geometries)

    def _clear(self) -> None:
        self._vertices = []
        if self._rubber_band is not None:
            self.canvas().scene().removeItem(self._rubber_band)
            self._rubber_band = None
