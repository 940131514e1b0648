"""The panel that steps through the current run's changes to the old map, to accept or reject each.

An acceptance is stored in the run's revisions, from which an update inherits it. A rejection is an edit of the map.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple, override

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsField,
    QgsGeometry,
    QgsReferencedRectangle,
    QgsVectorLayer,
)
from qgis.gui import QgisInterface, QgsRubberBand
from qgis.PyQt.QtCore import QMetaType, pyqtSignal
from qgis.PyQt.QtGui import QColor, QHideEvent
from qgis.PyQt.QtWidgets import QWidget

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import format_list, tr
from ..engine.runtime.units import format_area
from .drawing.edit_panel import EditPanel
from .drawing.stroke_tables import create_write_error
from .polygon_differences import ClassArea
from .result_panel import ResultPanel
from .widgets import STRETCH, create_column_layout, create_label, create_row_layout, create_tool_button

_ACCEPTED_FIELD = "accepted"
_REJECTION_NOTE = "Old map restored"  # Identifies the edits, so it is not translated.
_MIN_REJECTED_FRACTION = 0.5  # Of a change, in the polygon of a rejection.
_VIEW_SCALE_FACTOR = 1.6  # The view's extent relative to the change's.
_MIN_VIEW_FRACTION = 0.15  # Of the map's width, so that a small change is seen in its context.


class _Change(NamedTuple):
    feature_id: int
    polygon: QgsGeometry
    restored_class: str  # The class that the old unit stands for.
    description: str


class RevisionPanel(QWidget):
    failed = pyqtSignal(str)

    def __init__(self, iface: QgisInterface, result_panel: ResultPanel, edit_panel: EditPanel) -> None:
        super().__init__()
        self._canvas = iface.mapCanvas()
        self._result_panel = result_panel
        self._edit_panel = edit_panel
        self._run_directory: Path | None = None
        self._changes: list[_Change] = []  # By descending area.
        self._accepted_ids: set[int] = set()
        self._rejections: dict[int, list[str]] = {}  # The ids of the edits that reject a change, by its feature id.
        self._rejection_count = (
            0  # Of edits. After an update, all that is left of their changes is the stations' cells.
        )
        self._index = 0
        self._crs = QgsCoordinateReferenceSystem()
        self._min_view_width = 0.0
        self._create_widgets()

        result_panel.changed.connect(self._on_run_changed)
        edit_panel.stroke_store.changed.connect(self._find_rejections)
        self._on_run_changed()

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    def shut_down(self) -> None:
        self._result_panel.changed.disconnect(self._on_run_changed)
        self._canvas.scene().removeItem(self.rubber_band)

    @override
    def hideEvent(self, event: QHideEvent) -> None:
        self.rubber_band.hide()

    def _create_widgets(self) -> None:
        self.previous_button = create_tool_button(
            tr("Previous change"), "mActionArrowLeft.svg", partial(self._step, -1)
        )
        self.next_button = create_tool_button(tr("Next change"), "mActionArrowRight.svg", partial(self._step, 1))
        self.zoom_button = create_tool_button(tr("Zoom to the change"), "mActionZoomToSelected.svg", self._show_change)
        self.accept_button = create_tool_button(
            tr("Accept"), "mIconSuccess.svg", self._on_accept_clicked, show_label=True
        )
        self.reject_button = create_tool_button(
            tr("Reject"), "mActionUndo.svg", self._on_reject_clicked, show_label=True
        )
        self.reject_button.setToolTip(tr("Restore the old unit, except at the stations."))
        self.accept_button.setCheckable(True)
        self.reject_button.setCheckable(True)
        self.progress_label = create_label()
        self.description_label = create_label()
        button_row = create_row_layout(
            self.previous_button, self.next_button, self.zoom_button, STRETCH, self.accept_button, self.reject_button
        )
        # The buttons are above the text, whose height varies, so that they stay under the pointer.
        self.setLayout(create_column_layout(button_row, self.progress_label, self.description_label))

        self.rubber_band = QgsRubberBand(self._canvas, Qgis.GeometryType.Polygon)
        self.rubber_band.setFillColor(QColor("transparent"))
        self.rubber_band.setStrokeColor(QColor("yellow"))
        self.rubber_band.setSecondaryStrokeColor(QColor("black"))
        self.rubber_band.setWidth(2)

    def _open_layer(self) -> QgsVectorLayer:
        return QgsVectorLayer(str(Path(str(self._run_directory), "revisions.gpkg")))

    def _on_run_changed(self) -> None:
        if self._result_panel.run_directory == self._run_directory:
            return
        self._run_directory = self._result_panel.run_directory
        self.rubber_band.hide()
        features = []
        prediction_layer = self._result_panel.prediction_layer
        if prediction_layer is not None and "revisions" in self._result_panel.run_metadata:
            self._crs = prediction_layer.crs()
            self._min_view_width = _MIN_VIEW_FRACTION * prediction_layer.extent().width()
            features = sorted(self._open_layer().getFeatures(), key=lambda feature: -feature["area_m2"])
        self._changes = [
            _Change(feature.id(), feature.geometry(), feature["compared_as"], _describe_change(feature))
            for feature in features
        ]
        self._accepted_ids = {feature.id() for feature in features if feature.attributeMap().get(_ACCEPTED_FIELD)}
        self._index = 0
        self._find_rejections()
        self._index = self._find_undecided_index()
        self._update_controls()

    def _find_rejections(self) -> None:
        """Match the edits to the changes, so that Undo or deleting an edit withdraws its rejection."""
        self._rejections = {}
        if not self._changes:
            return
        strokes = self._edit_panel.stroke_store.read_strokes(self._crs)
        rejection_strokes = [stroke for stroke in strokes if stroke.note == _REJECTION_NOTE]
        self._rejection_count = len(rejection_strokes)
        for stroke in rejection_strokes:
            polygon = QgsGeometry.fromWkt(stroke.wkt)
            for change in self._changes:
                if change.restored_class == stroke.name and polygon.boundingBoxIntersects(change.polygon):
                    overlap_area = change.polygon.intersection(polygon).area()
                    if overlap_area > _MIN_REJECTED_FRACTION * change.polygon.area():
                        self._rejections.setdefault(change.feature_id, []).append(stroke.id)
        self._update_controls()

    def _find_undecided_index(self) -> int:
        """Return the index of the first undecided change from the current one on, cyclically, or the current one."""
        decided_ids = self._accepted_ids | self._rejections.keys()
        indices = [*range(self._index, len(self._changes)), *range(self._index)]
        return next((index for index in indices if self._changes[index].feature_id not in decided_ids), self._index)

    def _update_controls(self) -> None:
        if not self._changes:
            return
        change = self._changes[self._index]
        accepted_ids = self._accepted_ids - self._rejections.keys()
        self.accept_button.setChecked(change.feature_id in accepted_ids)
        self.reject_button.setChecked(change.feature_id in self._rejections)
        progress = tr("{number} of {count}. Accepted: {accepted}. Rejected: {rejected}.").format(
            number=self._index + 1, count=len(self._changes), accepted=len(accepted_ids), rejected=self._rejection_count
        )
        self.progress_label.setText(progress)
        self.description_label.setText(change.description)

    def _step(self, offset: int) -> None:
        self._index = (self._index + offset) % len(self._changes)
        self._show_change()

    def _show_change(self) -> None:
        self._update_controls()
        polygon = self._changes[self._index].polygon
        self.rubber_band.setToGeometry(polygon, self._crs)
        extent = polygon.boundingBox()
        extent.scale(_VIEW_SCALE_FACTOR)
        extent.grow(max(self._min_view_width - extent.width(), 0) / 2)
        self._canvas.setReferencedExtent(QgsReferencedRectangle(extent, self._crs))
        self._canvas.refresh()

    def _on_accept_clicked(self) -> None:
        self._decide(is_accepted=self.accept_button.isChecked(), is_rejected=False)

    def _on_reject_clicked(self) -> None:
        self._decide(is_accepted=False, is_rejected=self.reject_button.isChecked())

    def _decide(self, *, is_accepted: bool, is_rejected: bool) -> None:
        """Record the decision on the current change, and advance unless the decision is withdrawn."""
        change = self._changes[self._index]
        try:
            if is_accepted != (change.feature_id in self._accepted_ids):
                self._store_acceptance(change.feature_id, is_accepted)
            if is_rejected:
                area = ClassArea(change.restored_class, change.polygon)
                self._edit_panel.paint_areas([area], self._crs, _REJECTION_NOTE)
            elif change.feature_id in self._rejections:
                self._edit_panel.delete_strokes(self._rejections[change.feature_id])
        except UserError as error:
            self.failed.emit(str(error))
        self._find_rejections()
        if is_accepted or is_rejected:
            self._index = self._find_undecided_index()
        self._show_change()

    def _store_acceptance(self, feature_id: int, is_accepted: bool) -> None:
        layer = self._open_layer()
        provider = layer.dataProvider()
        if provider.fieldNameIndex(_ACCEPTED_FIELD) < 0:  # Release 2.0.0 wrote no such field.
            provider.addAttributes([QgsField(_ACCEPTED_FIELD, QMetaType.Type.Bool)])
        values = {provider.fieldNameIndex(_ACCEPTED_FIELD): is_accepted}
        if not provider.changeAttributeValues({feature_id: values}):
            raise create_write_error(layer.source(), " ".join(provider.errors()))
        self._accepted_ids ^= {feature_id}


def _describe_change(feature: QgsFeature) -> str:
    summary = tr("{old} → {new}: {area}, with a mean probability of {probability:.0%}.").format(
        old=feature["old_class"],
        new=feature["class"],
        area=format_area(feature["area_m2"]),
        probability=feature["confidence"],
    )
    if not feature["stations"]:
        return summary
    distance_m = feature["station_distance_m"]
    if distance_m:
        message = tr("No station is in it. The nearest of its unit is {stations}, {distance:,.0f} m away.")
    else:
        message = tr("It contains these stations: {stations}.")
    stations = format_list(feature["stations"].split(", "))
    return f"{summary} {message.format(stations=stations, distance=distance_m)}".replace("….", "…")
