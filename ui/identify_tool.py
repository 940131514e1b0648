"""A map tool that charts the class probabilities, or the predicted value and its uncertainty, at a clicked point."""

from collections.abc import Callable
from typing import NamedTuple, override

from qgis.core import QgsPalettedRasterRenderer, QgsPointXY, QgsRasterLayer
from qgis.gui import QgsMapCanvas, QgsMapMouseEvent, QgsMapTool, QgsVertexMarker
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QFrame, QGridLayout, QLabel

from ..engine.runtime.messages import tr
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.groups import get_layer_run_directory

_MAX_BAR_COUNT = 6
_MAX_BAR_WIDTH_PX = 110
_MIN_BAR_WIDTH_PX = 2
_BAR_HEIGHT_PX = 12
_MAX_LABEL_WIDTH_PX = 200
_CHART_OFFSET_PX = 12  # From the clicked pixel.
_CHART_STYLE = "#chart { background: white; border: 1px solid #555 } QLabel { color: #222; background: none }"


class ProbabilityBar(NamedTuple):
    probability: float
    name: str
    colour: QColor


class NamedValue(NamedTuple):
    name: str
    value: float


def get_palette_classes(layer: QgsRasterLayer) -> list[QgsPalettedRasterRenderer.Class]:
    """Return the classes of the renderer of `layer`, or [] if it is not paletted."""
    renderer = layer.renderer()
    return renderer.classes() if isinstance(renderer, QgsPalettedRasterRenderer) else []


class IdentifyTool(QgsMapTool):
    _marker: QgsVertexMarker  # Exists while `chart` is not None.

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.prediction_layer: QgsRasterLayer | None = None
        self.chart: QFrame | None = None
        # Returns the probabilities of the edited map at a point in the layer's CRS, or None if it has no edits.
        self.get_live_probabilities: Callable[[QgsPointXY], list[float] | None] = lambda point: None
        canvas.extentsChanged.connect(self.close_chart)

    def get_probability_bars(self, canvas_point: QgsPointXY) -> list[ProbabilityBar]:
        """Return the displayed map's classes of non-zero probability at `canvas_point`, most probable first."""
        if self.prediction_layer is None:
            return []
        layer_point = self.toLayerCoordinates(self.prediction_layer, canvas_point)
        stored_bands = self._sample_run_raster("probabilities", layer_point)
        probabilities = self.get_live_probabilities(layer_point) or [band.value for band in stored_bands]
        palette = {palette_class.value: palette_class for palette_class in get_palette_classes(self.prediction_layer)}

        bars = []
        for class_code, (band, probability) in enumerate(zip(stored_bands, probabilities, strict=False), start=1):
            if class_code in palette:
                bars.append(ProbabilityBar(probability, palette[class_code].label, palette[class_code].color))
            else:
                bars.append(ProbabilityBar(probability, band.name, QColor("gray")))
        non_zero_bars = [bar for bar in bars if bar.probability > 0]
        return sorted(non_zero_bars, key=lambda bar: bar.probability, reverse=True)

    def get_value_statistics(self, canvas_point: QgsPointXY) -> list[NamedValue]:
        """Return the mean, standard deviation and quantiles at `canvas_point`, or [] unless the run is a regression."""
        if self.prediction_layer is None or self.prediction_layer.customProperty(RESULT_PROPERTY) != "MEAN":
            return []
        layer_point = self.toLayerCoordinates(self.prediction_layer, canvas_point)
        statistics = []
        for raster_name, label in (("mean", tr("Mean")), ("standard_deviation", tr("Standard deviation"))):
            for band in self._sample_run_raster(raster_name, layer_point):
                statistics.append(NamedValue(label, band.value))
        return statistics + self._sample_run_raster("quantiles", layer_point)

    def close_chart(self) -> None:
        if self.chart is not None:
            self.canvas().scene().removeItem(self._marker)
            self.chart.hide()
            self.chart.deleteLater()
            self.chart = None

    @override
    def canvasReleaseEvent(self, event: QgsMapMouseEvent) -> None:
        self.close_chart()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        canvas = self.canvas()
        self._marker = QgsVertexMarker(canvas)
        self._marker.setCenter(event.mapPoint())
        self._marker.setIconType(QgsVertexMarker.IconType.ICON_CROSS)
        self._marker.setColor(QColor("black"))
        self._marker.setPenWidth(2)

        bars = self.get_probability_bars(event.mapPoint())[:_MAX_BAR_COUNT]
        self.chart = _create_chart(bars, self.get_value_statistics(event.mapPoint()), canvas)
        chart_x = _compute_chart_origin(event.pixelPoint().x(), self.chart.width(), canvas.width())
        chart_y = _compute_chart_origin(event.pixelPoint().y(), self.chart.height(), canvas.height())
        self.chart.move(QPoint(chart_x, chart_y))
        self.chart.show()

    @override
    def deactivate(self) -> None:
        self.close_chart()
        super().deactivate()

    def _sample_run_raster(self, raster_name: str, layer_point: QgsPointXY) -> list[NamedValue]:
        """Return each band's description and value at `layer_point`, or [] for NoData or a missing raster."""
        path = get_layer_run_directory(self.prediction_layer) / f"{raster_name}.tif"
        if not path.is_file():
            return []
        layer = QgsRasterLayer(str(path), "", "gdal", QgsRasterLayer.LayerOptions(loadDefaultStyle=False))
        provider = layer.dataProvider()
        band_values = []
        for band_number in range(1, layer.bandCount() + 1):
            value, is_valid = provider.sample(layer_point, band_number)
            if is_valid:
                band_values.append(NamedValue(provider.bandDescription(band_number), value))
        return band_values


def _compute_chart_origin(click_position: int, chart_size: int, canvas_size: int) -> int:
    """Return the chart's pixel position along one axis: after the click if it fits there, and otherwise before it."""
    origin = click_position + _CHART_OFFSET_PX
    if origin + chart_size >= canvas_size:
        origin = click_position - _CHART_OFFSET_PX - chart_size
    return max(origin, 0)


def _create_chart(bars: list[ProbabilityBar], statistics: list[NamedValue], canvas: QgsMapCanvas) -> QFrame:
    chart = QFrame(canvas, objectName="chart")
    chart.setStyleSheet(_CHART_STYLE)
    chart.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    layout = QGridLayout(chart)
    layout.setVerticalSpacing(3)

    for row, bar in enumerate(bars):
        elided_name = chart.fontMetrics().elidedText(bar.name, Qt.TextElideMode.ElideRight, _MAX_LABEL_WIDTH_PX)
        bar_frame = QFrame()
        bar_frame.setFixedSize(max(_MIN_BAR_WIDTH_PX, round(_MAX_BAR_WIDTH_PX * bar.probability)), _BAR_HEIGHT_PX)
        bar_frame.setStyleSheet(f"background: {bar.colour.name()}; border: 1px solid #555")
        percentage = f"{bar.probability:.0%}" if bar.probability > 0.005 else "<1%"
        layout.addWidget(QLabel(elided_name, textFormat=Qt.TextFormat.PlainText), row, 0)
        layout.addWidget(bar_frame, row, 1, Qt.AlignmentFlag.AlignLeft)
        layout.addWidget(QLabel(percentage), row, 2, Qt.AlignmentFlag.AlignRight)
        layout.setColumnMinimumWidth(1, _MAX_BAR_WIDTH_PX)
    for row, statistic in enumerate(statistics):
        layout.addWidget(QLabel(statistic.name, textFormat=Qt.TextFormat.PlainText), row, 0)
        layout.addWidget(QLabel(f"{statistic.value:.5g}"), row, 1, Qt.AlignmentFlag.AlignRight)
    if not bars and not statistics:
        layout.addWidget(QLabel(tr("Nothing is mapped here.")))
    chart.adjustSize()
    return chart
