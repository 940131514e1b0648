"""The "Refine" panel, which updates the current run's map after every edit of the strokes or the samples."""

import hashlib
from collections.abc import Collection, Iterable
from html import escape
from pathlib import Path
from typing import NamedTuple

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
)
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QWidget

from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from ...engine.runtime.units import format_area
from ...engine.settings.evidence import EVIDENCE_METHODS
from ...engine.tasks import PREDICT
from ...plugin import PLUGIN_NAME
from ...processing_provider.groups import SAMPLE_LAYERS_PROPERTY, STROKE_DIGESTS_PROPERTY, find_result_layers
from ..form import InputForm
from ..processing_job import ProcessingParameters
from ..result_panel import ResultPanel
from ..widgets import (
    ERROR_ICON,
    INFO_ICON,
    WARNING_ICON,
    MessageList,
    create_column_layout,
    create_label,
    set_optional_text,
)
from .preview import PreviewController
from .stations import StationSnapshot, create_station_snapshot
from .stroke_options import create_provenance
from .stroke_store import StrokeLayerKey, StrokeStore
from .stroke_tables import COMMON_FIELD_NAMES, StrokeRow, add_stroke_parameters
from .toolbar import DrawingToolbar
from .worker import EditWorker, PreviewRequest

type LayerProperties = dict[str, list[str]]  # Custom properties of a prediction layer.

_MAX_DISPLAYED_PROBLEMS = 4
_DIGEST_LENGTH = 12
_REGRESSION_TABLE_NAMES = ("faults", "bedding")  # The other strokes refer to classes.


class _RunIdentity(NamedTuple):
    prediction_layer_id: str
    run_directory: Path


class EditPanel(QWidget):
    saved = pyqtSignal(object)  # The new `ClassRun`, or None if the map has no edits.
    save_failed = pyqtSignal()
    map_changed = pyqtSignal()  # An edit or a station has changed the map on screen.

    def __init__(self, iface: QgisInterface, form: InputForm, result_panel: ResultPanel) -> None:
        super().__init__()
        self._iface = iface
        self._form = form
        self._result_panel = result_panel
        self._current_run: _RunIdentity | None = None
        self.worker: EditWorker | None = None

        self.stroke_store = StrokeStore(self)
        self.preview = PreviewController(iface.mapCanvas(), self)
        self.toolbar = DrawingToolbar(iface, self.stroke_store)
        self.status_label = create_label()
        self.message_list = MessageList()
        self.setLayout(create_column_layout(self.toolbar, self.status_label, self.message_list))

        self._preview_timer = QTimer(self, singleShot=True, interval=0)
        self._preview_timer.timeout.connect(self._request_preview)
        form.changed.connect(self._preview_timer.start)
        self.stroke_store.changed.connect(self._request_preview)
        self.stroke_store.failed.connect(self._show_error_in_message_bar)
        self.toolbar.failed.connect(self._show_error)
        result_panel.changed.connect(self._on_run_changed)
        result_panel.about_to_delete_run.connect(self.stop_session)
        result_panel.identify_tool.get_live_probabilities = self._get_live_probabilities

        self.stroke_store.restore_from_project()
        self._on_run_changed()

    def is_busy(self) -> bool:
        is_worker_busy = self.worker is not None and self.worker.is_busy
        return is_worker_busy or self.stroke_store.has_pending_change or self._preview_timer.isActive()

    def may_have_unsaved_edits(self) -> bool:
        return self.worker is not None and (self.worker.is_modified or self.is_busy())

    def paint_areas(
        self, areas: Iterable[tuple[str, QgsGeometry]], crs: QgsCoordinateReferenceSystem, note: str
    ) -> None:
        """Paint each (class name, polygon in `crs`) of `areas` with a radius of 0, as one step that can be undone."""
        self.toolbar.prepare_layers()
        layer = self.stroke_store.get_layers()[StrokeLayerKey("strokes", "Polygon")]
        transform = QgsCoordinateTransform(crs, layer.crs(), QgsProject.instance())
        rows = []
        for class_name, polygon in areas:
            geometry = QgsGeometry(polygon)
            geometry.transform(transform)
            rows.append(create_provenance(note) | {"class": class_name, "radius": 0.0, "wkt": geometry.asWkt()})
        self.stroke_store.add_strokes(layer, rows, tr("Paint"))

    def delete_strokes(self, stroke_ids: Collection[str]) -> None:
        self.stroke_store.delete_strokes(stroke_ids)

    def list_intact_fitted_strokes(self) -> list[str]:
        """Return the digests of the strokes that release 2.0.0 gave to the model, or none if one has since changed."""
        fitted_digests = self._get_fitted_stroke_digests()
        if not fitted_digests:
            return []
        digests = {_compute_stroke_digest(row) for rows in self.stroke_store.read_rows().values() for row in rows}
        return fitted_digests if digests.issuperset(fitted_digests) else []

    def prepare_run_inputs(self, parameters: ProcessingParameters) -> tuple[ProcessingParameters, LayerProperties]:
        """Return `parameters` with the strokes that the run can use, and the properties of its prediction layer."""
        layer_properties = {SAMPLE_LAYERS_PROPERTY: self._form.get_sample_sources()}
        stroke_layers = list(self.stroke_store.get_layers().values())
        method = self._form.advanced_panel.get_method(self._form.task)
        if not stroke_layers or method not in EVIDENCE_METHODS:
            return parameters, layer_properties

        # In the CRS of the preview, so that an update recognises the strokes that it inherits.
        crs = (self._result_panel.prediction_layer or stroke_layers[0]).crs()
        rows_by_table = self.stroke_store.read_rows(crs)
        if self._form.task is not PREDICT:
            rows_by_table = {table_name: rows_by_table[table_name] for table_name in _REGRESSION_TABLE_NAMES}
        return add_stroke_parameters(parameters, rows_by_table, crs), layer_properties

    def save_run(self, output_directory: Path) -> None:
        """Save the map as a run in `output_directory` if it has edits, and then emit `saved` or `save_failed`."""
        if self.worker is None:
            self.saved.emit(None)
        else:
            self._request_preview()
            self.worker.request_save(output_directory)

    def stop_session(self, *, wait: bool = False) -> None:
        """Restore the run's own rasters and close the worker. If `wait` is True, block until its thread ends."""
        self.preview.set_layers({})
        worker = self.worker
        self.worker = None
        self._current_run = None
        if worker is not None:
            worker.close(wait=wait)
            self.save_failed.emit()

    def shut_down(self) -> None:
        self._result_panel.changed.disconnect(self._on_run_changed)
        self.stop_session(wait=True)
        self.toolbar.shut_down()
        self.preview.close()

    def _on_run_changed(self) -> None:
        prediction_layer = self._result_panel.prediction_layer
        run_directory = self._result_panel.run_directory
        run = None
        if prediction_layer is not None and run_directory is not None:
            run = _RunIdentity(prediction_layer.id(), run_directory)
            if run == self._current_run:
                return

        self.stop_session()
        self._current_run = run
        self.message_list.clear()
        status = ""
        if run is None:
            self.toolbar.set_prediction_layer(None, {})
        elif self._is_run_editable():
            self._start_session(prediction_layer, run.run_directory)
        else:
            self.toolbar.set_prediction_layer(None, {})
            status = tr("Make a class map with the default method to draw on it.")
        set_optional_text(self.status_label, status)

    def _is_run_editable(self) -> bool:
        run_metadata = self._result_panel.run_metadata
        if "model" not in run_metadata or not self._result_panel.has_class_map():
            return False
        return run_metadata["settings"].get("method") in EVIDENCE_METHODS

    def _start_session(self, prediction_layer: QgsRasterLayer, run_directory: Path) -> None:
        preview_layers = {"prediction": prediction_layer}
        if entropy_layers := find_result_layers(self._result_panel.layer_group, "ENTROPY"):
            preview_layers["entropy"] = entropy_layers[0]
        self.preview.set_layers(preview_layers)
        self.toolbar.set_prediction_layer(prediction_layer, self._result_panel.read_class_colours())

        self.worker = EditWorker(run_directory)
        self.worker.opened.connect(self._on_map_opened)
        self.worker.preview_ready.connect(self.preview.show_rasters)
        self.worker.map_changed.connect(self.map_changed)
        self.worker.outline_ready.connect(self._on_outline_ready)
        self.worker.strokes_checked.connect(self._on_strokes_checked)
        self.worker.saved.connect(self.saved)
        self.worker.failed.connect(self._show_error)
        self.worker.failed.connect(self.save_failed)
        self._preview_timer.start()

    def _request_preview(self) -> None:
        prediction_layer = self._result_panel.prediction_layer
        if self.worker is None or prediction_layer is None or not self.isEnabled():
            return
        canvas = self._iface.mapCanvas()
        extent = canvas.mapSettings().outputExtentToLayerExtent(prediction_layer, canvas.extent())
        request = PreviewRequest(
            strokes=self.stroke_store.read_strokes(prediction_layer.crs()) if self.stroke_store.path else None,
            stations=self._create_station_snapshot(prediction_layer),
            view_bounds=(extent.xMinimum(), extent.yMinimum(), extent.xMaximum(), extent.yMaximum()),
            view_width_px=canvas.width(),
        )
        self.worker.request_preview(request)

    def _create_station_snapshot(self, prediction_layer: QgsRasterLayer) -> StationSnapshot | None:
        """Return the form's stations, or None unless it selects the run's class field and all its sample layers.

        Other layers or fields are different data, not edits of the run's samples.
        """
        form = self._form
        if not self._result_panel.has_class_field(form.sample_panel.field_combo.currentField()):
            return None
        run_sources = prediction_layer.customProperty(SAMPLE_LAYERS_PROPERTY)
        if not run_sources or not set(run_sources).issubset(form.get_sample_sources()):
            return None
        parameters = form.advanced_panel.get_parameters()
        parameters |= form.evidence_panel.get_parameters()
        parameters |= form.sample_panel.get_parameters()
        return create_station_snapshot(parameters, prediction_layer.crs())

    def _get_fitted_stroke_digests(self) -> list[str]:
        prediction_layer = self._result_panel.prediction_layer
        return list(prediction_layer.customProperty(STROKE_DIGESTS_PROPERTY) or []) if prediction_layer else []

    def _on_map_opened(self, default_radius_m: float, metres_per_unit: tuple[float, float]) -> None:
        self.toolbar.stroke_options.set_default_radius(default_radius_m)
        self.toolbar.radius_outline.metres_per_unit = metres_per_unit

    def _on_strokes_checked(self, problems: list[str], conflict_count: int) -> None:
        self.message_list.clear()
        unique_problems = list(dict.fromkeys(problems))
        for problem in unique_problems[:_MAX_DISPLAYED_PROBLEMS]:
            self.message_list.add_message(WARNING_ICON, problem)
        if conflict_count:
            message = tr("Cells where a sample or locked ground overrules an edit: {count}.")
            self.message_list.add_message(INFO_ICON, message.format(count=conflict_count))
        if self._get_fitted_stroke_digests() and not self.list_intact_fitted_strokes():
            message = tr("Edits that this run was made with have changed. Update the map to remove their effect.")
            self.message_list.add_message(WARNING_ICON, message)

    def _on_outline_ready(self, polygon_wkts: list[str], area_m2: float) -> None:
        self.preview.highlight_polygons(polygon_wkts)
        status = tr("The last edit changed the unit of {area}.").format(area=format_area(area_m2))
        set_optional_text(self.status_label, status)

    def _show_error(self, message: str) -> None:
        self.message_list.add_message(ERROR_ICON, message)

    def _show_error_in_message_bar(self, message: str) -> None:
        self._iface.messageBar().pushCritical(PLUGIN_NAME, escape(message))

    def _get_live_probabilities(self, point: QgsPointXY) -> list[float] | None:
        if self.worker is None:
            return None
        try:
            return self.worker.get_probabilities(point.x(), point.y())
        except UserError as error:
            self._show_error(str(error))
            return None


def _compute_stroke_digest(row: StrokeRow) -> str:
    """Hash the geometry and attributes in `row`, except its feature ID.

    Project files store these digests, so the hashed text, including the keys of `row`, must not change.
    """
    sorted_items = sorted(item for item in (row | {"fid": None}).items() if item[0] not in COMMON_FIELD_NAMES)
    return hashlib.sha256(repr(sorted_items).encode()).hexdigest()[:_DIGEST_LENGTH]
