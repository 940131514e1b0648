"""The list of the project's layers, with checkboxes for the predictors, their type and their derived predictors."""

from typing import override

from qgis.core import Qgis, QgsIconUtils, QgsMapLayer, QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QAbstractItemModel, QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidgetItem, QWidget

from ..engine.runtime.messages import tr
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.layers import get_layer_path
from .predictor_state import (
    PredictorListState,
    RasterState,
    VectorState,
    build_predictor_parameters,
    format_band_key,
    is_categorical_field,
)
from .processing_job import ProcessingParameters
from .widgets import CompactTreeWidget, format_tooltip, limit_combo_width

LAYER_COLUMN, CATEGORICAL_COLUMN, DERIVE_COLUMN = range(3)

# Item data in LAYER_COLUMN.
_LAYER_ID_ROLE = Qt.ItemDataRole.UserRole
_IS_VECTOR_ROLE = Qt.ItemDataRole.UserRole + 1
# Item data in DERIVE_COLUMN, whose combo box selects a raster's derivation or a vector layer's field.
_CHOICES_ROLE = Qt.ItemDataRole.UserRole + 2  # A list of [value, label].
_CURRENT_CHOICE_ROLE = Qt.ItemDataRole.UserRole + 3
_PREVIOUS_CHOICE_ROLE = Qt.ItemDataRole.UserRole + 4  # Needed because `itemChanged` does not say which role changed.


class PredictorListWidget(CompactTreeWidget):
    """A tree with one item per layer, and one child item per band of a multiband raster."""

    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__([tr("Layer"), tr("Categorical"), tr("Derive")], stretch_columns=[LAYER_COLUMN])
        self.headerItem().setToolTip(CATEGORICAL_COLUMN, tr("Tick categorical layers, such as land cover."))
        self.headerItem().setToolTip(
            DERIVE_COLUMN,
            tr("Tick a raster to add its slopes, gradients or ratios. A vector layer gives a field or a distance."),
        )
        self.setSelectionMode(CompactTreeWidget.SelectionMode.NoSelection)
        self.setItemDelegateForColumn(DERIVE_COLUMN, _ComboBoxDelegate(self))
        self.itemChanged.connect(self._on_item_changed)
        self.itemChanged.connect(self.changed)

        project = QgsProject.instance()
        project.layersAdded.connect(self._on_layers_added)
        project.layersRemoved.connect(self._synchronise_with_project)
        self._on_layers_added(list(project.mapLayers().values()))

    def get_state(self) -> PredictorListState:
        """Return the state of every raster layer, and of the vector layers that are in use."""
        state = {}
        for item in self._get_layer_items():
            if not _is_vector_item(item):
                state[_get_layer_id(item)] = _read_raster_state(item).to_json()
            elif _is_checked(item, LAYER_COLUMN):
                state[_get_layer_id(item)] = _read_vector_state(item).to_json()
        return state

    def set_state(self, state: PredictorListState) -> None:
        """Rebuild the list from the project's layers. A layer that is not in `state` gets its default state."""
        expanded_ids = {_get_layer_id(item) for item in self._get_layer_items() if item.isExpanded()}
        self.clear()
        for layer in _find_raster_layers() + _find_vector_layers():
            values = state.get(layer.id())
            if isinstance(layer, QgsRasterLayer):
                raster_state = RasterState.from_json(values) if values else RasterState.from_layer(layer)
                layer_item = _create_raster_item(layer, raster_state)
            else:
                vector_state = VectorState.from_json(values) if values else VectorState.from_layer(layer)
                layer_item = _create_vector_item(layer, vector_state)
            self.addTopLevelItem(layer_item)
            layer_item.setExpanded(layer.id() in expanded_ids)
            for item in (layer_item, *_get_children(layer_item)):
                self._update_combo_visibility(item)
        self.setRootIsDecorated(any(item.childCount() for item in self._get_layer_items()))
        self.changed.emit()

    def get_parameters(self) -> ProcessingParameters:
        return build_predictor_parameters(self.get_state())

    def get_continuous_bands(self) -> dict[str, str]:
        """Return the label of each raster band that is in use and not categorical, by "LAYER_ID@BAND"."""
        band_labels = {}
        for layer_item in self._get_layer_items():
            if _is_vector_item(layer_item):
                continue
            for band, band_item in _get_band_items(layer_item).items():
                if _is_checked(band_item, LAYER_COLUMN) and not _is_checked(band_item, CATEGORICAL_COLUMN):
                    band_labels[format_band_key(_get_layer_id(layer_item), band)] = band_item.text(LAYER_COLUMN)
        return band_labels

    def toggle_all_rasters(self) -> None:
        """Check every GDAL raster, or uncheck them all if they are all checked."""
        gdal_layer_ids = {layer.id() for layer in _find_raster_layers() if layer.providerType() == "gdal"}
        items = [item for item in self._get_layer_items() if _get_layer_id(item) in gdal_layer_ids]
        are_all_checked = all(_is_checked(item, LAYER_COLUMN) for item in items)
        for item in items:
            _set_checked(item, LAYER_COLUMN, not are_all_checked)

    def _get_layer_items(self) -> list[QTreeWidgetItem]:
        return [self.topLevelItem(index) for index in range(self.topLevelItemCount())]

    def _on_item_changed(self, item: QTreeWidgetItem, column: int) -> None:
        """Propagate a new choice to the bands of a raster, or to the categorical checkbox of a vector layer."""
        choice = _get_choice(item)
        if column == DERIVE_COLUMN and choice != item.data(DERIVE_COLUMN, _PREVIOUS_CHOICE_ROLE):
            item.setData(DERIVE_COLUMN, _PREVIOUS_CHOICE_ROLE, choice)
            for band_item in _get_children(item):
                band_item.setData(DERIVE_COLUMN, _CURRENT_CHOICE_ROLE, choice)
            if _is_vector_item(item):
                layer = QgsProject.instance().mapLayer(_get_layer_id(item))
                _set_field_categorical(item, is_categorical_field(layer, choice))
        self._update_combo_visibility(item)

    def _update_combo_visibility(self, item: QTreeWidgetItem) -> None:
        enabling_column = LAYER_COLUMN if _is_vector_item(item) else DERIVE_COLUMN
        if _is_checked(item, enabling_column):
            self.openPersistentEditor(item, DERIVE_COLUMN)
        else:
            self.closePersistentEditor(item, DERIVE_COLUMN)
        self.scheduleDelayedItemsLayout()  # The column's width depends on whether it contains a combo box.

    def _on_layers_added(self, layers: list[QgsMapLayer]) -> None:
        for layer in layers:
            if isinstance(layer, QgsRasterLayer):
                signals = [layer.nameChanged, layer.crsChanged, layer.dataSourceChanged, layer.styleChanged]
            elif isinstance(layer, QgsVectorLayer):
                signals = [layer.nameChanged, layer.updatedFields]
            else:
                continue
            for signal in signals:
                signal.connect(self._synchronise_with_project)
        self._synchronise_with_project()

    def _synchronise_with_project(self) -> None:
        """Rebuild the list after a change to the project or to a layer, preserving the selections."""
        if self.sender() is QgsProject.instance():
            listed_ids = {_get_layer_id(item) for item in self._get_layer_items()}
            project_ids = {layer.id() for layer in _find_raster_layers() + _find_vector_layers()}
            if listed_ids == project_ids:  # Only unlisted layers, such as results, were added or removed.
                return
        # A layer without any selection is omitted, so that its default state is derived again.
        self.set_state({layer_id: values for layer_id, values in self.get_state().items() if any(values)})


class _ComboBoxDelegate(QStyledItemDelegate):
    """Edits `_CURRENT_CHOICE_ROLE` in a combo box beside the cell's checkbox."""

    @override
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex) -> QComboBox:
        combo = QComboBox(parent)
        for value, label in index.data(_CHOICES_ROLE):
            combo.addItem(label, userData=value)
        limit_combo_width(combo)
        combo.setMinimumContentsLength(5)
        combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0))
        combo.activated.connect(lambda: self.commitData.emit(combo))
        return combo

    @override
    def setEditorData(self, editor: QComboBox, index: QModelIndex) -> None:
        editor.setCurrentIndex(editor.findData(index.data(_CURRENT_CHOICE_ROLE)))

    @override
    def setModelData(self, editor: QComboBox, model: QAbstractItemModel, index: QModelIndex) -> None:
        model.setData(index, editor.currentData(), _CURRENT_CHOICE_ROLE)


def _find_input_layers() -> list[QgsMapLayer]:
    """Return the project's valid layers that are not results, sorted by name."""
    layers = QgsProject.instance().mapLayers(validOnly=True).values()
    input_layers = [layer for layer in layers if not layer.customProperty(RESULT_PROPERTY)]
    return sorted(input_layers, key=lambda layer: layer.name().casefold())


def _find_raster_layers() -> list[QgsMapLayer]:
    return [layer for layer in _find_input_layers() if isinstance(layer, QgsRasterLayer)]


def _find_vector_layers() -> list[QgsMapLayer]:
    return [layer for layer in _find_input_layers() if isinstance(layer, QgsVectorLayer) and layer.isSpatial()]


def _create_layer_item(layer: QgsMapLayer) -> QTreeWidgetItem:
    item = QTreeWidgetItem([layer.name()])
    item.setData(LAYER_COLUMN, _LAYER_ID_ROLE, layer.id())
    item.setData(LAYER_COLUMN, _IS_VECTOR_ROLE, isinstance(layer, QgsVectorLayer))
    item.setIcon(LAYER_COLUMN, QgsIconUtils.iconForLayer(layer))
    item.setToolTip(LAYER_COLUMN, format_tooltip(get_layer_path(layer) or layer.name()))
    return item


def _create_raster_item(layer: QgsRasterLayer, state: RasterState) -> QTreeWidgetItem:
    choices = [
        ["terrain", tr("Elevation")],
        ["gradients", tr("Potential field")],
        ["ratios", tr("Radiometrics, imagery")],
    ]
    is_multiband = layer.bandCount() > 1
    default_derivation = "ratios" if is_multiband else "terrain"

    layer_item = _create_layer_item(layer)
    if is_multiband:
        layer_item.setFlags(layer_item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        layer_item.addChildren([QTreeWidgetItem([layer.bandName(band)]) for band in range(1, layer.bandCount() + 1)])
        first_derivation = next(iter(state.derivations.values()), default_derivation)
        _set_choices(layer_item, choices, first_derivation)
    for band, band_item in _get_band_items(layer_item).items():
        _set_checked(band_item, LAYER_COLUMN, band in state.bands)
        _set_checked(band_item, CATEGORICAL_COLUMN, band in state.categorical_bands)
        _set_checked(band_item, DERIVE_COLUMN, band in state.derivations)
        _set_choices(band_item, choices, state.derivations.get(band, default_derivation))
    return layer_item


def _create_vector_item(layer: QgsVectorLayer, state: VectorState) -> QTreeWidgetItem:
    field_names = layer.fields().names() if layer.geometryType() == Qgis.GeometryType.Polygon else []
    if state.field_name not in field_names:
        field_names.append(state.field_name)  # A field that the layer lacks stays selected, so that the run reports it.
    choices = [[field_name, field_name] for field_name in field_names if field_name]
    choices.append(["", tr("Distance")])

    item = _create_layer_item(layer)
    _set_checked(item, LAYER_COLUMN, state.is_used)
    _set_choices(item, choices, state.field_name)
    _set_field_categorical(item, state.is_categorical)
    return item


def _read_raster_state(layer_item: QTreeWidgetItem) -> RasterState:
    band_items = _get_band_items(layer_item).items()
    return RasterState(
        bands=[band for band, item in band_items if _is_checked(item, LAYER_COLUMN)],
        categorical_bands=[band for band, item in band_items if _is_checked(item, CATEGORICAL_COLUMN)],
        derivations={band: _get_choice(item) for band, item in band_items if _is_checked(item, DERIVE_COLUMN)},
    )


def _read_vector_state(item: QTreeWidgetItem) -> VectorState:
    return VectorState(
        is_used=_is_checked(item, LAYER_COLUMN),
        is_categorical=_is_checked(item, CATEGORICAL_COLUMN),
        field_name=_get_choice(item),
    )


def _set_field_categorical(item: QTreeWidgetItem, is_categorical: bool) -> None:
    """Set the categorical checkbox of a vector layer's `item`, or remove it if the distance is selected."""
    if _get_choice(item):
        _set_checked(item, CATEGORICAL_COLUMN, is_categorical)
    else:
        item.setData(CATEGORICAL_COLUMN, Qt.ItemDataRole.CheckStateRole, None)


def _set_choices(item: QTreeWidgetItem, choices: list[list[str]], current_choice: str) -> None:
    item.setData(DERIVE_COLUMN, _CHOICES_ROLE, choices)
    item.setData(DERIVE_COLUMN, _CURRENT_CHOICE_ROLE, current_choice)
    item.setData(DERIVE_COLUMN, _PREVIOUS_CHOICE_ROLE, current_choice)


def _get_choice(item: QTreeWidgetItem) -> str:
    return item.data(DERIVE_COLUMN, _CURRENT_CHOICE_ROLE)


def _get_layer_id(item: QTreeWidgetItem) -> str:
    return item.data(LAYER_COLUMN, _LAYER_ID_ROLE)


def _is_vector_item(item: QTreeWidgetItem) -> bool:
    return bool(item.data(LAYER_COLUMN, _IS_VECTOR_ROLE))


def _get_children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return [item.child(index) for index in range(item.childCount())]


def _get_band_items(layer_item: QTreeWidgetItem) -> dict[int, QTreeWidgetItem]:
    """Return the item of each band by band number. For a single-band raster, that is `layer_item` itself."""
    return dict(enumerate(_get_children(layer_item) or [layer_item], start=1))


def _is_checked(item: QTreeWidgetItem, column: int) -> bool:
    return item.checkState(column) == Qt.CheckState.Checked


def _set_checked(item: QTreeWidgetItem, column: int, is_checked: bool) -> None:
    item.setCheckState(column, Qt.CheckState.Checked if is_checked else Qt.CheckState.Unchecked)
