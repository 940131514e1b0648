"""The controls that every drawing tool shares, and the outline of the radius around the shape being drawn."""

import datetime

from qgis.core import Qgis, QgsApplication, QgsCoordinateTransform, QgsGeometry, QgsPointXY, QgsProject, QgsRasterLayer
from qgis.gui import QgsMapCanvas, QgsMapToolCapture, QgsRubberBand
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QTransform
from qgis.PyQt.QtWidgets import QCheckBox, QDoubleSpinBox, QLabel, QLineEdit, QWidget

from ...engine.runtime.messages import tr
from ..widgets import STRETCH, create_column_layout, create_row_layout
from .stroke_tables import StrokeRow

_MAX_RADIUS_M = 10**6
_MIN_WHOLE_RADIUS_M = 10  # A smaller default radius is shown with decimals.
_STEPS_PER_DEFAULT_RADIUS = 5
_BUFFER_SEGMENT_COUNT = 12  # Per quarter circle.


class StrokeOptions(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._default_radius_m: float | None = None
        self.radius_spin_box = QDoubleSpinBox(maximum=_MAX_RADIUS_M, suffix=" m", enabled=False)
        radius_help = tr("How far from the shape the map may change. 0 changes only the shape.")
        contact_help = tr("With the default radius, a contact moves onto the line from up to three times as far.")
        self.radius_spin_box.setToolTip(f"{radius_help}\n{contact_help}")
        self.observed_checkbox = QCheckBox(tr("Observed"))
        self.observed_checkbox.setToolTip(tr("Check it for what was seen in the field. The rest is interpretation."))
        self.note_edit = QLineEdit(placeholderText=tr("Note"))
        radius_row = create_row_layout(QLabel(tr("Radius")), self.radius_spin_box, self.observed_checkbox, STRETCH)
        self.setLayout(create_column_layout(radius_row, self.note_edit))

    @property
    def radius_m(self) -> float | None:
        """None until the run's default radius is known."""
        return None if self._default_radius_m is None else float(self.radius_spin_box.value())

    @property
    def has_default_radius(self) -> bool:
        return self.radius_m == self._default_radius_m

    def set_default_radius(self, radius_m: float) -> None:
        """Show `radius_m`, unless the user has chosen another radius than the previous default."""
        spin_box = self.radius_spin_box
        if self.has_default_radius:
            spin_box.setDecimals(0 if radius_m >= _MIN_WHOLE_RADIUS_M else 2)
            spin_box.setSingleStep(round(radius_m / _STEPS_PER_DEFAULT_RADIUS, spin_box.decimals()))
            spin_box.setValue(radius_m)
            self._default_radius_m = float(spin_box.value())
        spin_box.setEnabled(True)

    def get_attributes(self) -> StrokeRow:
        observed = int(self.observed_checkbox.isChecked())
        return create_provenance(self.note_edit.text()) | {"radius": self.radius_m, "observed": observed}


def create_provenance(note: str) -> StrokeRow:
    """Return the fields that record who draws a stroke now, as interpretation."""
    author = QgsProject.instance().metadata().author() or QgsApplication.userFullName()
    return {"observed": 0, "author": author, "date": datetime.date.today().isoformat(), "note": note}


class RadiusOutline(QgsRubberBand):
    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas, Qgis.GeometryType.Polygon)
        self._canvas = canvas
        self.metres_per_unit = (1.0, 1.0)  # Along x and y of the map's CRS.
        self.setFillColor(QColor(255, 255, 255, alpha=50))
        self.setStrokeColor(QColor("black"))
        self.setLineStyle(Qt.PenStyle.DashLine)

    def show_around(
        self, tool: QgsMapToolCapture, cursor: QgsPointXY, radius_m: float, prediction_layer: QgsRasterLayer
    ) -> None:
        """Outline `radius_m` around the vertices that `tool` has captured, and `cursor` in the canvas's CRS."""
        layer = self._canvas.currentLayer()
        points = [*map(QgsPointXY, tool.pointsZM()), tool.toLayerCoordinates(layer, cursor)]
        if len(points) > 1 and tool.mode() == QgsMapToolCapture.CaptureMode.CapturePolygon:
            points.append(points[0])
        shape = QgsGeometry.fromPolylineXY(points) if len(points) > 1 else QgsGeometry.fromPointXY(points[0])
        shape.transform(QgsCoordinateTransform(layer.crs(), prediction_layer.crs(), QgsProject.instance()))

        to_metres = QTransform.fromScale(*self.metres_per_unit)
        shape.transform(to_metres)
        outline = shape.buffer(radius_m, _BUFFER_SEGMENT_COUNT)
        outline.transform(to_metres.inverted()[0])
        self.setToGeometry(outline, prediction_layer.crs())
