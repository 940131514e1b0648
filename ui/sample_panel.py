"""The selectors of the sample layer, its target field, and classification or regression."""

import re
from typing import NamedTuple

from qgis.core import Qgis, QgsFeatureRequest, QgsProcessingFeatureSourceDefinition, QgsProject, QgsVectorLayer
from qgis.gui import QgsFieldComboBox, QgsMapLayerComboBox
from qgis.PyQt import sip
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QWidget

from ..engine.runtime.messages import tr
from ..processing_provider.layers import get_renderer_field
from .processing_job import ProcessingParameters
from .widgets import STRETCH, create_form_layout, create_row_layout, exclude_result_layers, limit_combo_width

_MAX_INSPECTED_VALUES = 200
# Assays are often stored as text, because they include censored values such as "<0.5".
_NUMBER_PATTERN = re.compile(r"[<>]? ?-?\d*[.,]?\d+(e[+-]?\d+)?")
# Integers may be class codes, so regression is preselected only for a field with many distinct fractional values.
_FRACTION_PATTERN = re.compile(r"[.,]\d*[1-9]")
_MAX_FRACTIONAL_CLASS_COUNT = 20


class SampleState(NamedTuple):
    """The state of a `SamplePanel`. Project files store it as a list, so the order of the fields is fixed."""

    layer_id: str
    field_name: str
    is_selected_only: bool
    is_regression: bool
    is_log_transformed: bool


class SamplePanel(QWidget):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._connected_layer: QgsVectorLayer | None = None
        self.layer_combo = limit_combo_width(QgsMapLayerComboBox())
        self.field_combo = limit_combo_width(QgsFieldComboBox())
        self.selected_only_checkbox = QCheckBox(tr("Selected features only"))
        self.regression_checkbox = QCheckBox(tr("Map values, not classes"))
        self.log_transform_checkbox = QCheckBox(tr("Log transform"))
        self.layer_combo.setFilters(Qgis.LayerFilter.VectorLayer)

        layout = create_form_layout(self)
        layout.addRow(tr("Samples"), self.layer_combo)
        layout.addRow(tr("Field"), self.field_combo)
        layout.addRow(create_row_layout(self.regression_checkbox, self.log_transform_checkbox, STRETCH))
        layout.addRow(self.selected_only_checkbox)

        QgsProject.instance().layersAdded.connect(self._exclude_result_layers)
        self.layer_combo.layerChanged.connect(self._on_layer_changed)
        self.field_combo.fieldChanged.connect(self._on_field_changed)
        self.regression_checkbox.toggled.connect(self.log_transform_checkbox.setVisible)
        for checkbox in (self.selected_only_checkbox, self.regression_checkbox, self.log_transform_checkbox):
            checkbox.toggled.connect(self.changed)

        self.regression_checkbox.hide()
        self.log_transform_checkbox.hide()
        self._exclude_result_layers()
        self._on_layer_changed()

    def get_state(self) -> SampleState:
        layer = self.layer_combo.currentLayer()
        return SampleState(
            layer_id="" if layer is None else layer.id(),
            field_name=self.field_combo.currentField(),
            is_selected_only=self.selected_only_checkbox.isChecked(),
            is_regression=self.regression_checkbox.isChecked(),
            is_log_transformed=self.log_transform_checkbox.isChecked(),
        )

    def set_state(
        self,
        layer_id: str = "",
        field_name: str = "",
        is_selected_only: bool = False,
        is_regression: bool = False,
        is_log_transformed: bool = False,
    ) -> None:
        """Set the fields of `SampleState`. The layer and field stay unchanged if `layer_id` is not in the project."""
        layer = QgsProject.instance().mapLayer(layer_id)
        if layer is not None:
            self.layer_combo.setLayer(layer)
            self.field_combo.setField(field_name)
        self.selected_only_checkbox.setChecked(is_selected_only)
        self.regression_checkbox.setChecked(is_regression and not self.regression_checkbox.isHidden())
        self.log_transform_checkbox.setChecked(is_log_transformed)

    def get_parameters(self) -> ProcessingParameters:
        state = self.get_state()
        parameters: ProcessingParameters = {"SAMPLES": state.layer_id}
        if state.layer_id and state.is_selected_only:
            parameters["SAMPLES"] = QgsProcessingFeatureSourceDefinition(state.layer_id, selectedFeaturesOnly=True)
        if state.is_regression:
            parameters["VALUE_FIELD"] = state.field_name
            parameters["LOG"] = state.is_log_transformed
        else:
            parameters["CLASS_FIELD"] = state.field_name
        return parameters

    def _on_layer_changed(self) -> None:
        layer = self.layer_combo.currentLayer()
        if layer is self._connected_layer:
            return
        if self._connected_layer is not None and not sip.isdeleted(self._connected_layer):
            self._connected_layer.selectionChanged.disconnect(self._on_selection_changed)
        self._connected_layer = layer
        self.field_combo.setLayer(layer)
        if layer is not None:
            layer.selectionChanged.connect(self._on_selection_changed)
            self.field_combo.setField(_guess_class_field(layer))
        self.changed.emit()

    def _on_field_changed(self, field_name: str) -> None:
        """Offer regression if `field_name` contains numbers, and preselect it if they look like measurements."""
        layer = self.field_combo.layer()
        unique_values = set()
        if layer is not None and field_name:
            unique_values = layer.uniqueValues(layer.fields().indexOf(field_name), limit=_MAX_INSPECTED_VALUES)
        numeric_texts = [str(value) for value in unique_values if _NUMBER_PATTERN.fullmatch(str(value))]
        fractional_texts = [text for text in numeric_texts if _FRACTION_PATTERN.search(text)]

        has_numeric_type = bool(unique_values) and layer.fields().field(field_name).isNumeric()
        is_numeric = has_numeric_type or len(numeric_texts) > len(unique_values) / 2
        self.regression_checkbox.setVisible(is_numeric)
        self.regression_checkbox.setChecked(is_numeric and len(fractional_texts) > _MAX_FRACTIONAL_CLASS_COUNT)
        self.changed.emit()

    def _on_selection_changed(self) -> None:
        if self.selected_only_checkbox.isChecked():
            self.changed.emit()

    def _exclude_result_layers(self) -> None:
        exclude_result_layers(self.layer_combo)


def _guess_class_field(layer: QgsVectorLayer) -> str:
    """Return the field of the categorised renderer of `layer`, or else the first field with repeated values, or "".

    Text fields take precedence. Requiring repeated values excludes identifiers and coordinates.
    """
    if renderer_field := get_renderer_field(layer):
        return renderer_field
    request = QgsFeatureRequest().setFlags(Qgis.FeatureRequestFlag.NoGeometry).setLimit(_MAX_INSPECTED_VALUES)
    records = [feature.attributes() for feature in layer.getFeatures(request)]
    fields = list(layer.fields())
    for field_index in sorted(range(len(fields)), key=lambda index: fields[index].isNumeric()):
        unique_count = len({str(record[field_index]) for record in records})
        if 1 < unique_count <= len(records) / 2:
            return fields[field_index].name()
    return ""
