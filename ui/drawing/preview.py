"""Displaying the edited map in the raster layers of its run."""

from pathlib import Path

from qgis.core import Qgis, QgsGeometry, QgsMapLayer, QgsProject, QgsRasterLayer
from qgis.gui import QgsMapCanvas, QgsRubberBand
from qgis.PyQt.QtCore import QObject, QTimer
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomElement

from ...processing_provider.groups import ORIGINAL_SOURCE_PROPERTY

_HIGHLIGHT_DURATION_MS = 2500


class PreviewController(QObject):
    """Redirects a run's layers to temporary rasters, and highlights the area that an edit changed.

    A saved project refers to the run's own rasters. When it is opened, the preview is recomputed from the strokes.
    """

    def __init__(self, canvas: QgsMapCanvas, parent: QObject) -> None:
        super().__init__(parent)
        self._canvas = canvas
        self._layer_ids: dict[str, str] = {}  # By raster name: "prediction" or "entropy".

        self.rubber_band = QgsRubberBand(canvas, Qgis.GeometryType.Polygon)
        self.rubber_band.setFillColor(QColor(255, 255, 255, alpha=0))
        self.rubber_band.setStrokeColor(QColor("white"))
        self.rubber_band.setSecondaryStrokeColor(QColor(0, 0, 0, alpha=160))
        self.rubber_band.setWidth(2)
        self._highlight_timer = QTimer(self, singleShot=True, interval=_HIGHLIGHT_DURATION_MS)
        self._highlight_timer.timeout.connect(self.rubber_band.hide)
        QgsProject.instance().writeMapLayer.connect(self._write_original_source)

    def set_layers(self, layers: dict[str, QgsRasterLayer]) -> None:
        """Restore the original sources of the current layers, and control `layers`, by raster name, instead."""
        self.rubber_band.hide()
        for layer in self._get_layers().values():
            if original_source := layer.property(ORIGINAL_SOURCE_PROPERTY):
                _replace_data_source(layer, original_source)
                layer.setProperty(ORIGINAL_SOURCE_PROPERTY, None)
        self._layer_ids = {raster_name: layer.id() for raster_name, layer in layers.items()}

    def show_rasters(self, raster_paths: dict[str, Path]) -> None:
        for raster_name, layer in self._get_layers().items():
            if not layer.property(ORIGINAL_SOURCE_PROPERTY):
                layer.setProperty(ORIGINAL_SOURCE_PROPERTY, layer.source())
            _replace_data_source(layer, str(raster_paths[raster_name]))

    def highlight_polygons(self, polygon_wkts: list[str]) -> None:
        geometry = QgsGeometry.collectGeometry([QgsGeometry.fromWkt(wkt) for wkt in polygon_wkts])
        self.rubber_band.setToGeometry(geometry, self._get_layers()["prediction"].crs())
        self._highlight_timer.start()

    def close(self) -> None:
        self._highlight_timer.stop()
        self.set_layers({})
        self._canvas.scene().removeItem(self.rubber_band)

    def _get_layers(self) -> dict[str, QgsRasterLayer]:
        project_layers = QgsProject.instance().mapLayers()
        return {
            raster_name: project_layers[layer_id]
            for raster_name, layer_id in self._layer_ids.items()
            if layer_id in project_layers
        }

    def _write_original_source(self, layer: QgsMapLayer, layer_element: QDomElement) -> None:
        """Replace the temporary path in `layer_element`, the XML that the project is saving for `layer`."""
        if original_source := layer.property(ORIGINAL_SOURCE_PROPERTY):
            source_node = layer_element.firstChildElement("datasource").firstChild()
            source_node.setNodeValue(QgsProject.instance().writePath(original_source))


def _replace_data_source(layer: QgsRasterLayer, path: str) -> None:
    """Make `layer` read `path`, preserving its CRS, its expanded legend and the project's dirty flag."""
    project = QgsProject.instance()
    crs = layer.crs()
    was_dirty = project.isDirty()
    node = project.layerTreeRoot().findLayer(layer)
    was_expanded = node is not None and node.isExpanded()

    layer.setDataSource(path, layer.name(), "gdal")
    layer.setCrs(crs)
    layer.triggerRepaint()
    if was_expanded:
        node.setExpanded(True)  # QGIS collapses a long legend whenever it rebuilds it.
    project.setDirty(was_dirty)
