"""The panel that steps through the current run's realisations, and requests the task `summarise` on them."""

from pathlib import Path

from qgis.core import (
    Qgis,
    QgsGeometry,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.gui import QgisInterface, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QSpinBox, QWidget

from ..engine.runtime.messages import tr
from ..engine.tasks import PREDICT, PREDICT_VALUES
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.groups import find_result_layers
from ..processing_provider.keys import get_options_by_key
from .form import InputForm
from .processing_job import ProcessingParameters
from .result_panel import ResultPanel
from .vertex_tool import VertexCaptureTool
from .widgets import (
    STRETCH,
    create_column_layout,
    create_label,
    create_row_layout,
    create_tool_button,
    limit_combo_width,
    set_optional_text,
)

_OPTION_KEY = "REALISATION_BANDS"
_RESULT_KEY = "REALISATIONS_RASTER"
_LAYOUT_DELAY_MS = 100  # For a new summary to resize the enclosing layouts.


class RealisationPanel(QWidget):
    summary_requested = pyqtSignal(object)  # The parameters of `summarise`, except the run.
    run_requested = pyqtSignal()  # The form has been set to write the realisations.

    def __init__(self, iface: QgisInterface, form: InputForm, result_panel: ResultPanel) -> None:
        super().__init__()
        self._canvas = iface.mapCanvas()
        self._form = form
        self._result_panel = result_panel
        self._raster_path: Path | None = None  # The current run's realisations.
        self._drawn_layer: QgsVectorLayer | None = None  # Keeps the input of the latest request alive.
        self._polygon_tool = VertexCaptureTool(self._canvas, Qgis.GeometryType.Polygon)
        self._point_tool = VertexCaptureTool(self._canvas, Qgis.GeometryType.Point)
        self._create_widgets()
        self._create_layout()

        self.display_checkbox.clicked.connect(self._set_layer_visibility)
        self.number_spin_box.valueChanged.connect(lambda: self._set_layer_visibility(True))
        self.layer_combo.layerChanged.connect(self._update_controls)
        self._polygon_tool.captured.connect(self._on_geometries_captured)
        self._point_tool.captured.connect(self._on_geometries_captured)
        self._canvas.mapToolSet.connect(self._update_controls)
        form.changed.connect(self._update_controls)
        result_panel.changed.connect(self._on_run_changed)
        self._on_run_changed()

    def show_summary(self, text: str) -> None:
        set_optional_text(self.summary_label, text)
        if text:
            QTimer.singleShot(_LAYOUT_DELAY_MS, self._scroll_into_view)

    def shut_down(self) -> None:
        self._result_panel.changed.disconnect(self._on_run_changed)
        self._deactivate_tools()
        self._polygon_tool.deleteLater()
        self._point_tool.deleteLater()

    def _create_widgets(self) -> None:
        self.offer_label = create_label()
        self.create_button = create_tool_button(
            tr("Make the realisations"), "mActionStart.svg", self._request_run, show_label=True
        )
        self.display_checkbox = QCheckBox(tr("Show realisation"))
        self.number_spin_box = QSpinBox(minimum=1, wrapping=True, keyboardTracking=False)
        self.layer_combo = limit_combo_width(QgsMapLayerComboBox())
        self.layer_combo.setFilters(Qgis.LayerFilter.PolygonLayer)
        self.layer_combo.setAllowEmptyLayer(True, tr("Whole map"))
        self.layer_combo.setLayer(None)
        self.selection_checkbox = QCheckBox(tr("Selected only"))
        self.cutoff_edit = QLineEdit(placeholderText=tr("Cut-offs, if not the run's"))
        self.summarise_button = create_tool_button(
            tr("Summarise"), "mActionSum.svg", self._request_layer_summary, show_label=True
        )
        self.polygon_button = self._polygon_tool.create_button(tr("Draw"), "mActionCapturePolygon.svg")
        self.polygon_button.setToolTip(tr("Summarise a polygon that you draw on the map."))
        self.point_button = self._point_tool.create_button(tr("Connect"), "mActionCaptureLine.svg")
        self.point_button.setToolTip(tr("Click two points for their probability of lying in one body."))
        self.hint_label = create_label()
        self.summary_label = create_label()
        self.summary_label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.summary_label.hide()

    def _create_layout(self) -> None:
        layer_row = create_row_layout(self.layer_combo, self.selection_checkbox)
        layer_row.setStretchFactor(self.layer_combo, 1)
        tool_layout = create_column_layout(
            create_row_layout(self.display_checkbox, self.number_spin_box, STRETCH),
            layer_row,
            self.cutoff_edit,
            create_row_layout(self.summarise_button, self.polygon_button, self.point_button, STRETCH),
            self.hint_label,
            self.summary_label,
        )
        self._tool_widget = QWidget()
        self._tool_widget.setLayout(tool_layout)
        self._offer_widget = QWidget()
        self._offer_widget.setLayout(create_column_layout(self.offer_label, self.create_button))
        self.setLayout(create_column_layout(self._offer_widget, self._tool_widget))

    def _on_run_changed(self) -> None:
        run_directory = self._result_panel.run_directory
        relative_path = self._result_panel.run_metadata.get("rasters", {}).get("realisations")
        raster_path = run_directory / relative_path if run_directory and relative_path else None
        if raster_path != self._raster_path:
            self._raster_path = raster_path
            self._deactivate_tools()
            self.show_summary("")
            if raster_path is not None:
                self._reset_spin_box(max(QgsRasterLayer(str(raster_path)).bandCount(), 1))
        layer = self._find_layer()
        node = None if layer is None else self._result_panel.layer_group.findLayer(layer)
        self.display_checkbox.setChecked(node is not None and node.itemVisibilityChecked())
        self._update_controls()

    def _reset_spin_box(self, realisation_count: int) -> None:
        self.number_spin_box.blockSignals(True)
        self.number_spin_box.setMaximum(realisation_count)
        self.number_spin_box.setSuffix(f" / {realisation_count}")
        self.number_spin_box.setValue(1)
        self.number_spin_box.blockSignals(False)

    def _update_controls(self) -> None:
        self._offer_widget.setVisible(self._raster_path is None)
        self._tool_widget.setVisible(self._raster_path is not None)
        problem = self._find_form_problem()
        self.offer_label.setText(problem or tr("Areas, volumes and connections need the run's realisations."))
        self.create_button.setEnabled(not problem)
        self.selection_checkbox.setEnabled(self.layer_combo.currentLayer() is not None)
        self.cutoff_edit.setVisible(not self._result_panel.has_class_map())
        hint = ""
        if self._canvas.mapTool() is self._polygon_tool:
            hint = tr("Click each vertex, and right-click to finish.")
        elif self._canvas.mapTool() is self._point_tool:
            hint = tr("Click two points on the map.")
        set_optional_text(self.hint_label, hint)

    def _find_form_problem(self) -> str:
        """Return why a run of the form would not give the realisations of the current map, or "" if it would."""
        settings = self._result_panel.run_metadata.get("settings", {})
        task = PREDICT if self._result_panel.has_class_map() else PREDICT_VALUES
        run_field = settings.get("class_field" if task is PREDICT else "value_field")
        form_field = self._form.sample_panel.get_state().field_name
        if self._form.get_missing_input() or self._form.task is not task or form_field != run_field:
            return tr("This run has no realisations. To make them, choose its predictors, samples and field above.")
        option = get_options_by_key(task).get(_OPTION_KEY)
        method = self._form.advanced_panel.get_method(task)
        if option is None or method not in option.methods:
            return tr("The method {method} has no realisations. Choose another under “Advanced”.").format(method=method)
        return ""

    def _request_run(self) -> None:
        self._form.set_options(self._form.get_options() | {_OPTION_KEY: True})
        self.run_requested.emit()

    def _request_layer_summary(self) -> None:
        layer = self.layer_combo.currentLayer()
        if layer is None:
            self._request_summary({})
        elif not self.selection_checkbox.isChecked():
            self._request_summary({"POLYGONS": layer.id()})
        elif layer.selectedFeatureCount():
            self._request_summary({"POLYGONS": QgsProcessingFeatureSourceDefinition(layer.id(), True)})
        else:
            self.show_summary(tr("{layer} has no selected features. Select some.").format(layer=layer.name()))

    def _on_geometries_captured(self, geometries: list[QgsGeometry]) -> None:
        is_polygon = geometries[0].type() == Qgis.GeometryType.Polygon
        if is_polygon:
            self._drawn_layer = self._polygon_tool.create_layer(geometries, [tr("Drawn polygon")])
        else:
            self._drawn_layer = self._point_tool.create_layer(geometries, ["A", "B"])
        self._request_summary({"POLYGONS" if is_polygon else "POINTS": self._drawn_layer})

    def _request_summary(self, parameters: ProcessingParameters) -> None:
        self.show_summary("")
        if not self._result_panel.has_class_map():
            parameters["CUTOFFS"] = self.cutoff_edit.text().strip()
        self.summary_requested.emit(parameters)

    def _scroll_into_view(self) -> None:
        """Scroll the panel to the top of the dock, or as far as its content allows."""
        ancestor = self.parentWidget()
        while not isinstance(ancestor, QScrollArea):
            ancestor = ancestor.parentWidget()
        ancestor.verticalScrollBar().setValue(self.mapTo(ancestor.widget(), self.rect().topLeft()).y())

    def _deactivate_tools(self) -> None:
        self._canvas.unsetMapTool(self._polygon_tool)
        self._canvas.unsetMapTool(self._point_tool)

    def _find_layer(self) -> QgsRasterLayer | None:
        if self._raster_path is None:
            return None
        return next(iter(find_result_layers(self._result_panel.layer_group, _RESULT_KEY)), None)

    def _set_layer_visibility(self, is_visible: bool) -> None:
        """Show the selected realisation directly above the run's map, or hide it."""
        self.display_checkbox.setChecked(is_visible)
        layer = self._find_layer()
        if layer is None:  # The user has removed it from the project.
            layer = QgsRasterLayer(str(self._raster_path), tr("Realisations"))
            layer.setCustomProperty(RESULT_PROPERTY, _RESULT_KEY)
            if not QgsProject.instance().addMapLayer(layer, addToLegend=False):
                return
        group = self._result_panel.layer_group
        node = group.findLayer(layer)
        map_index = group.children().index(group.findLayer(self._result_panel.prediction_layer))
        if node not in group.children()[:map_index]:
            previous_node = node
            node = group.insertLayer(map_index, layer)
            node.setExpanded(False)
            if previous_node is not None:
                previous_node.parent().removeChildNode(previous_node)
        node.setItemVisibilityChecked(is_visible)
        layer.renderer().setInputBand(self.number_spin_box.value())
        layer.triggerRepaint()
