"""The drawing toolbar, built on the digitising tools of QGIS."""

from functools import partial
from typing import NamedTuple

from qgis.core import (
    Qgis,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsMapLayer,
    QgsPointXY,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis.gui import QgisInterface, QgsMapTool, QgsMapToolCapture, QgsMapToolDigitizeFeature, QgsMapToolEmitPoint
from qgis.PyQt.QtCore import QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QLabel, QSpinBox, QToolButton, QWidget

from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from ...processing_provider.groups import get_layer_run_directory
from ..identify_tool import get_palette_classes
from ..widgets import (
    STRETCH,
    create_column_layout,
    create_label,
    create_row_layout,
    create_tool_button,
    get_theme_icon,
    limit_combo_width,
)
from .stroke_options import RadiusOutline, StrokeOptions
from .stroke_store import StrokeLayerKey, StrokeStore
from .stroke_tables import STROKE_TABLES, StrokeRow
from .styles import update_unit_categories
from .units import identify_adjacent_units, identify_unit


class _GeometryChoice(NamedTuple):
    label: str
    icon_name: str
    capture_mode: QgsMapToolCapture.CaptureMode


class _ToolChoice(NamedTuple):
    label: str
    icon_name: str


_GEOMETRY_CHOICES = {
    "Point": _GeometryChoice(tr("Click"), "mIconPointLayer.svg", QgsMapToolCapture.CaptureMode.CapturePoint),
    "LineString": _GeometryChoice(tr("Line"), "mIconLineLayer.svg", QgsMapToolCapture.CaptureMode.CaptureLine),
    "Polygon": _GeometryChoice(tr("Area"), "mIconPolygonLayer.svg", QgsMapToolCapture.CaptureMode.CapturePolygon),
}
# By the name of the stroke table that the tool writes to.
_TOOL_CHOICES = {
    "strokes": _ToolChoice(tr("Paint"), "mActionToggleEditing.svg"),
    "exclusions": _ToolChoice(tr("Exclude"), "mActionDeleteRing.svg"),
    "contacts": _ToolChoice(tr("Contact"), "mActionCaptureLine.svg"),
    "faults": _ToolChoice(tr("Fault"), "mActionSplitFeatures.svg"),
    "bedding": _ToolChoice(tr("Dip"), "mActionRotatePointSymbols.svg"),
    "locked": _ToolChoice(tr("Lock"), "locked.svg"),
}
_UNIT_TABLE_NAMES = ("strokes", "exclusions")  # The tools that use `unit_combo`.
_DEFAULT_DIP = 30


class DrawingToolbar(QWidget):
    failed = pyqtSignal(str)

    def __init__(self, iface: QgisInterface, stroke_store: StrokeStore) -> None:
        super().__init__()
        self._iface = iface
        self._stroke_store = stroke_store
        self._prediction_layer_id = ""
        self._unit_colours: dict[str, str] = {}
        self._table_name = ""  # The table of the most recently activated tool.
        self._last_contact_fid: int | None = None  # The contact that the left and right combo boxes edit.

        canvas = iface.mapCanvas()
        self._capture_tools = {
            geometry_type: QgsMapToolDigitizeFeature(canvas, iface.cadDockWidget(), choice.capture_mode)
            for geometry_type, choice in _GEOMETRY_CHOICES.items()
        }
        self._pick_tool = QgsMapToolEmitPoint(canvas)
        self.radius_outline = RadiusOutline(canvas)
        self._create_widgets()

        for capture_tool in self._capture_tools.values():
            capture_tool.digitizingCompleted.connect(self._on_feature_digitised)
        self._pick_tool.canvasClicked.connect(self._pick_unit_from_map)
        canvas.mapToolSet.connect(self._update_controls)
        canvas.xyCoordinates.connect(self._show_radius)
        iface.layerTreeView().clicked.connect(self._pick_unit_from_legend)
        iface.currentLayerChanged.connect(self._on_active_layer_changed)
        QgsProject.instance().layersWillBeRemoved.connect(self._on_layers_will_be_removed)
        self._update_controls()

    def set_prediction_layer(self, prediction_layer: QgsRasterLayer | None, unit_colours: dict[str, str]) -> None:
        """Draw on `prediction_layer`, or disable the toolbar for None. `unit_colours` is in class code order."""
        self._prediction_layer_id = "" if prediction_layer is None else prediction_layer.id()
        self._unit_colours = unit_colours
        self.setEnabled(prediction_layer is not None)
        _populate_unit_combo(self.unit_combo, unit_colours, allow_empty=False)
        _populate_unit_combo(self.left_unit_combo, unit_colours, allow_empty=True)
        _populate_unit_combo(self.right_unit_combo, unit_colours, allow_empty=True)
        self._update_layer_categories()
        if prediction_layer is None:
            self.deactivate_tool()

    def prepare_layers(self) -> None:
        """Create any missing stroke layers, and make all of them editable. Raise `UserError` if that fails."""
        runs_directory = get_layer_run_directory(self._prediction_layer).parent
        if self._stroke_store.ensure_layers(self._prediction_layer.crs(), runs_directory):
            self._update_layer_categories()
        if not self._stroke_store.start_editing():
            message = tr("{path} cannot be edited. Check your right to write there.")
            raise UserError(message.format(path=self._stroke_store.path))

    def deactivate_tool(self) -> None:
        for map_tool in self._get_map_tools():
            self._iface.mapCanvas().unsetMapTool(map_tool)
        self._update_controls()

    def shut_down(self) -> None:
        self.deactivate_tool()
        for map_tool in self._get_map_tools():
            map_tool.deleteLater()
        self._iface.mapCanvas().scene().removeItem(self.radius_outline)

    def _create_widgets(self) -> None:
        self.tool_buttons = {table_name: self._create_tool_button(table_name) for table_name in _TOOL_CHOICES}
        self.undo_button = create_tool_button(tr("Undo"), "mActionUndo.svg", self._stroke_store.undo)
        self.redo_button = create_tool_button(tr("Redo"), "mActionRedo.svg", self._stroke_store.redo)
        button_row = create_row_layout(*self.tool_buttons.values(), STRETCH, self.undo_button, self.redo_button)
        self._unit_row = self._create_unit_row()
        self._contact_row = self._create_contact_row()
        self._bedding_row = self._create_bedding_row()
        self.stroke_options = StrokeOptions()
        self.hint_label = create_label()
        rows = (self._unit_row, self._contact_row, self._bedding_row, self.stroke_options, self.hint_label)
        self.setLayout(create_column_layout(button_row, *rows))

    def _create_tool_button(self, table_name: str) -> QToolButton:
        label, icon_name = _TOOL_CHOICES[table_name]
        button = create_tool_button(label, icon_name, partial(self._toggle_tool, table_name), show_label=True)
        button.setCheckable(True)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        return button

    def _create_unit_row(self) -> QWidget:
        self.unit_combo = limit_combo_width(QComboBox())
        self.pick_button = create_tool_button(
            tr("Pick a unit from the map, or click it in the legend"), "mIconColorPicker.svg", self._activate_pick_tool
        )
        self.geometry_combo = QComboBox()
        for geometry_type, choice in _GEOMETRY_CHOICES.items():
            self.geometry_combo.addItem(get_theme_icon(choice.icon_name), choice.label, userData=geometry_type)
        self.geometry_combo.currentIndexChanged.connect(self._activate_unit_tool)

        row_widget = QWidget()
        row_widget.setLayout(create_row_layout(self.unit_combo, self.pick_button, self.geometry_combo))
        row_widget.layout().setStretchFactor(self.unit_combo, 1)
        return row_widget

    def _create_contact_row(self) -> QWidget:
        self.left_unit_combo = limit_combo_width(QComboBox())
        self.right_unit_combo = limit_combo_width(QComboBox())
        self.swap_button = create_tool_button(tr("Swap the sides"), "mActionReverseLine.svg", self._swap_contact_units)
        layout = create_row_layout(
            QLabel(tr("Left")), self.left_unit_combo, self.swap_button, QLabel(tr("Right")), self.right_unit_combo
        )
        for combo in (self.left_unit_combo, self.right_unit_combo):
            combo.activated.connect(self._write_contact_units)
            layout.setStretchFactor(combo, 1)
        row_widget = QWidget()
        row_widget.setLayout(layout)
        return row_widget

    def _create_bedding_row(self) -> QWidget:
        self.dip_spin_box = QSpinBox(maximum=90, suffix="°")
        self.dip_spin_box.setValue(_DEFAULT_DIP)
        self.dip_direction_spin_box = QSpinBox(maximum=359, suffix="°", wrapping=True)
        self.overturned_checkbox = QCheckBox(tr("Overturned"))
        angle_widgets = [QLabel(tr("Dip")), self.dip_spin_box, QLabel(tr("toward")), self.dip_direction_spin_box]
        row_widget = QWidget()
        row_widget.setLayout(create_row_layout(*angle_widgets, self.overturned_checkbox, STRETCH))
        return row_widget

    @property
    def _prediction_layer(self) -> QgsRasterLayer:
        return QgsProject.instance().mapLayer(self._prediction_layer_id)

    @property
    def _layer_key(self) -> StrokeLayerKey:
        """The key of the stroke layer that the most recently activated tool writes to."""
        schema = STROKE_TABLES[self._table_name]
        if schema.has_mixed_geometries:
            return StrokeLayerKey(self._table_name, self.geometry_combo.currentData())
        (geometry_type,) = schema.layer_names
        return StrokeLayerKey(self._table_name, geometry_type)

    def _get_map_tools(self) -> list[QgsMapTool]:
        return [*self._capture_tools.values(), self._pick_tool]

    def _update_layer_categories(self) -> None:
        for key, layer in self._stroke_store.get_layers().items():
            update_unit_categories(layer, key.table_name, self._unit_colours)

    def _update_controls(self) -> None:
        is_drawing = self._iface.mapCanvas().mapTool() in self._capture_tools.values()
        active_table_name = self._table_name if is_drawing else ""
        for table_name, button in self.tool_buttons.items():
            button.setChecked(table_name == active_table_name)
        self._unit_row.setVisible(active_table_name in ("", *_UNIT_TABLE_NAMES))
        self._contact_row.setVisible(active_table_name == "contacts")
        self._contact_row.setEnabled(self._last_contact_fid is not None)
        self._bedding_row.setVisible(active_table_name == "bedding")
        self.stroke_options.setVisible(is_drawing)
        self.radius_outline.reset(Qgis.GeometryType.Polygon)
        self.hint_label.setVisible(is_drawing)
        if is_drawing and self._layer_key.geometry_type == "Point":
            self.hint_label.setText(tr("Click the map."))
        else:
            self.hint_label.setText(tr("Click each vertex, and right-click to finish."))

    def _show_radius(self, cursor: QgsPointXY) -> None:
        tool = self._iface.mapCanvas().mapTool()
        radius_m = self.stroke_options.radius_m
        if tool in self._capture_tools.values() and self._table_name != "locked" and radius_m is not None:
            self.radius_outline.show_around(tool, cursor, radius_m, self._prediction_layer)

    def _toggle_tool(self, table_name: str) -> None:
        is_checked = self.tool_buttons[table_name].isChecked()
        self.deactivate_tool()
        if is_checked:
            self._activate_tool(table_name)

    def _activate_unit_tool(self) -> None:
        """Activate the exclusion tool if it was the last one used, and otherwise the paint tool."""
        self.deactivate_tool()
        self._activate_tool("exclusions" if self._table_name == "exclusions" else "strokes")

    def _activate_tool(self, table_name: str) -> None:
        try:
            self.prepare_layers()
        except UserError as error:
            self.failed.emit(str(error))
            return
        self._table_name = table_name
        self._set_active_layer(self._stroke_store.get_layers()[self._layer_key])
        self._iface.mapCanvas().setMapTool(self._capture_tools[self._layer_key.geometry_type])
        self._update_controls()

    def _set_active_layer(self, layer: QgsVectorLayer) -> None:
        """Make `layer` active and visible, because the Undo action and vertex tool of QGIS act on the active layer."""
        node = QgsProject.instance().layerTreeRoot().findLayer(layer)
        was_expanded = node.parent().isExpanded()
        self._iface.setActiveLayer(layer)
        node.parent().setExpanded(was_expanded)  # QGIS expands the group, which pushes the map's legend out of view.
        node.setItemVisibilityCheckedParentRecursive(True)

    def _on_feature_digitised(self, feature: QgsFeature) -> None:
        layer = self._stroke_store.get_layers()[self._layer_key]
        geometry = feature.geometry()
        is_contact = self._table_name == "contacts"
        if is_contact:
            self._select_adjacent_units(geometry, layer)
        undo_text = _TOOL_CHOICES[self._table_name].label
        row = self._get_attributes() | {"wkt": geometry.asWkt()}
        if is_contact and self.stroke_options.has_default_radius:
            row["radius"] = None  # A stated radius would stop it from moving a contact that lies further away.
        fid = self._stroke_store.add_strokes(layer, [row], undo_text)
        self._last_contact_fid = fid if is_contact else None
        self._update_controls()

    def _get_attributes(self) -> StrokeRow:
        """Return the values of the controls for the fields of all stroke tables."""
        return {
            "class": self.unit_combo.currentText(),
            "left_class": self.left_unit_combo.currentText(),
            "right_class": self.right_unit_combo.currentText(),
            "dip": float(self.dip_spin_box.value()),
            "dip_direction": float(self.dip_direction_spin_box.value()),
            "overturned": int(self.overturned_checkbox.isChecked()),
            **self.stroke_options.get_attributes(),
        }

    def _select_adjacent_units(self, geometry: QgsGeometry, layer: QgsVectorLayer) -> None:
        """Select the map's units on either side of `geometry`, a line in the CRS of `layer`."""
        line = QgsGeometry(geometry)
        line.transform(QgsCoordinateTransform(layer.crs(), self._prediction_layer.crs(), QgsProject.instance()))
        left_unit, right_unit = identify_adjacent_units(self._prediction_layer, list(self._unit_colours), line)
        self.left_unit_combo.setCurrentText(left_unit)
        self.right_unit_combo.setCurrentText(right_unit)

    def _swap_contact_units(self) -> None:
        left_index = self.left_unit_combo.currentIndex()
        self.left_unit_combo.setCurrentIndex(self.right_unit_combo.currentIndex())
        self.right_unit_combo.setCurrentIndex(left_index)
        self._write_contact_units()

    def _write_contact_units(self) -> None:
        layer = self._stroke_store.get_layers()[StrokeLayerKey("contacts", "LineString")]
        for feature in layer.getFeatures(f'"fid" = {self._last_contact_fid}'):
            layer.beginEditCommand(tr("Contact"))
            for field_name, combo in (("left_class", self.left_unit_combo), ("right_class", self.right_unit_combo)):
                layer.changeAttributeValue(feature.id(), layer.fields().indexOf(field_name), combo.currentText())
            layer.endEditCommand()

    def _activate_pick_tool(self) -> None:
        self._iface.mapCanvas().setMapTool(self._pick_tool)

    def _pick_unit_from_map(self, canvas_point: QgsPointXY) -> None:
        layer_point = self._pick_tool.toLayerCoordinates(self._prediction_layer, canvas_point)
        if unit := identify_unit(self._prediction_layer, list(self._unit_colours), layer_point):
            self.unit_combo.setCurrentText(unit)
            self._activate_unit_tool()

    def _pick_unit_from_legend(self, index: QModelIndex) -> None:
        legend_node = self._iface.layerTreeView().index2legendNode(index)
        if legend_node is None or legend_node.layerNode().layerId() != self._prediction_layer_id:
            return
        palette = get_palette_classes(self._prediction_layer)
        codes_by_label = {palette_class.label: int(palette_class.value) for palette_class in palette}
        if class_code := codes_by_label.get(legend_node.data(Qt.ItemDataRole.DisplayRole)):
            self.unit_combo.setCurrentIndex(class_code - 1)
            if self._table_name in _UNIT_TABLE_NAMES:
                self._activate_unit_tool()

    def _on_active_layer_changed(self, layer: QgsMapLayer | None) -> None:
        """Deactivate the capture tool, which draws on the active layer, unless `layer` is its stroke layer."""
        if self._table_name and layer is not self._stroke_store.get_layers().get(self._layer_key):
            self.deactivate_tool()

    def _on_layers_will_be_removed(self, layer_ids: list[str]) -> None:
        if any(layer.id() in layer_ids for layer in self._stroke_store.get_layers().values()):
            self.deactivate_tool()


def _populate_unit_combo(combo: QComboBox, unit_colours: dict[str, str], *, allow_empty: bool) -> None:
    selected_unit = combo.currentText()
    combo.clear()
    if allow_empty:
        combo.addItem("")
    for unit, colour in unit_colours.items():
        combo.addItem(unit)
        combo.setItemData(combo.count() - 1, QColor(colour), Qt.ItemDataRole.DecorationRole)
    combo.setCurrentText(selected_unit)
