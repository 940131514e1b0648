"""The selectors of geological evidence: prior map, extra samples, contacts, faults, bedding and exclusions."""

from itertools import chain, repeat
from typing import NamedTuple

from qgis.core import Qgis, QgsProject, QgsVectorLayer
from qgis.gui import QgsMapLayerComboBox
from qgis.PyQt.QtCore import QSignalBlocker, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QWidget

from ..engine.runtime.messages import tr
from ..engine.settings.evidence import EVIDENCE_METHODS, NO_FIELD
from ..engine.settings.options import OptionType
from ..engine.tasks import PREDICT, Task
from ..processing_provider.keys import get_options_by_key
from ..processing_provider.layers import get_renderer_field
from .data_sources import resolve_layer_id
from .processing_job import ProcessingParameters
from .widgets import (
    create_column_layout,
    create_form_layout,
    create_label,
    create_row_layout,
    exclude_result_layers,
    limit_combo_width,
)


class _PickerSpecification(NamedTuple):
    layer_filter: Qgis.LayerFilter
    field_keys: list[str]  # The Processing keys of the layer's field parameters.
    allows_no_field: bool = False  # Whether they accept `NO_FIELD`.


# By the Processing key of the layer parameter.
_PICKER_SPECIFICATIONS = {
    "OLD_MAP": _PickerSpecification(Qgis.LayerFilter.PolygonLayer, ["OLD_FIELD"]),
    "CONTACTS": _PickerSpecification(Qgis.LayerFilter.LineLayer, ["LEFT_FIELD", "RIGHT_FIELD"]),
    "FAULTS": _PickerSpecification(
        Qgis.LayerFilter.LineLayer,
        [
            "FAULT_TYPE_FIELD",
            "FAULT_NAME_FIELD",
            "FAULT_CONFIDENCE_FIELD",
            "FAULT_DIP_FIELD",
            "FAULT_DIP_DIRECTION_FIELD",
        ],
        allows_no_field=True,
    ),
    "BEDDING": _PickerSpecification(
        Qgis.LayerFilter.PointLayer | Qgis.LayerFilter.NoGeometry,
        ["BEDDING_TYPE_FIELD", "DIP_FIELD", "DIP_DIRECTION_FIELD", "STRIKE_FIELD", "OVERTURNED_FIELD"],
        allows_no_field=True,
    ),
    "EXCLUSIONS": _PickerSpecification(Qgis.LayerFilter.VectorLayer, ["EXCLUSION_FIELD"]),
}
EXTRA_SAMPLES_KEY = "MORE_SAMPLES"
EXTRA_FIELDS_KEY = "MORE_FIELDS"
_ELEVATION_KEY = "ELEVATION"
EVIDENCE_PARAMETER_KEYS = (
    *_PICKER_SPECIFICATIONS,
    *chain.from_iterable(specification.field_keys for specification in _PICKER_SPECIFICATIONS.values()),
    EXTRA_SAMPLES_KEY,
    EXTRA_FIELDS_KEY,
    _ELEVATION_KEY,
)
_NO_LAYER_INDEX = 0


class LayerFieldPicker(QWidget):
    """Selects a layer, or a file named in a saved project, and one of its fields for each of `field_labels`.

    An empty field name leaves the choice of the field to the engine.
    """

    changed = pyqtSignal()
    edited = pyqtSignal()  # Emitted only for changes that the user makes.

    def __init__(self, layer_filter: Qgis.LayerFilter, field_labels: list[str], allows_no_field: bool) -> None:
        super().__init__()
        project = QgsProject.instance()
        # Connected before the combo box exists, so that it runs before the combo box switches to another layer.
        project.layersWillBeRemoved.connect(self._on_layers_will_be_removed)
        self._field_labels = field_labels
        self._allows_no_field = allows_no_field
        self._listed_source = ""  # The data source whose fields `field_combos` list.
        self.layer_combo = limit_combo_width(QgsMapLayerComboBox())
        self.field_combos = [limit_combo_width(QComboBox()) for _ in field_labels]
        self.layer_combo.setFilters(Qgis.LayerFilters(layer_filter))
        self.layer_combo.setAllowEmptyLayer(True)
        self._exclude_result_layers()
        self.set_selection("", [])
        if len(field_labels) > 1:
            self.setLayout(create_column_layout(self.layer_combo, *self.field_combos))
        else:
            self.setLayout(create_row_layout(self.layer_combo, *self.field_combos))

        project.layersAdded.connect(self._exclude_result_layers)
        self.layer_combo.currentIndexChanged.connect(self._on_layer_changed)
        self.layer_combo.activated.connect(self.edited)
        for field_combo, label in zip(self.field_combos, field_labels, strict=True):
            field_combo.setToolTip(label)
            field_combo.activated.connect(self.edited)
            field_combo.currentIndexChanged.connect(self.changed)

    def get_data_source(self) -> str:
        """Return a layer ID, the path of a file that is not in the project, or ""."""
        layer = self.layer_combo.currentLayer()
        return self.layer_combo.currentText() if layer is None else layer.id()

    def get_field_names(self) -> list[str]:
        return [field_combo.currentData() for field_combo in self.field_combos]

    def set_selection(self, source: str, field_names: list[str]) -> None:
        """Select `source` and `field_names` without emitting a signal."""
        layer = QgsProject.instance().mapLayer(resolve_layer_id(source)) if source else None
        is_external_file = bool(source) and layer is None
        with QSignalBlocker(self.layer_combo):
            self.layer_combo.setAdditionalItems([source] if is_external_file else [])
            self.layer_combo.setLayer(layer)
            if is_external_file:
                self.layer_combo.setCurrentIndex(self.layer_combo.count() - 1)
            elif layer is None:
                self.layer_combo.setCurrentIndex(_NO_LAYER_INDEX)
        self._populate_field_combos(field_names)

    def _on_layer_changed(self) -> None:
        if self.get_data_source() == self._listed_source:
            return
        layer = self.layer_combo.currentLayer()
        if layer is not None and len(self.field_combos) == 1:
            self._populate_field_combos([get_renderer_field(layer)])
        else:
            self._populate_field_combos([])
        self.changed.emit()

    def _populate_field_combos(self, selected_fields: list[str]) -> None:
        """List the layer's fields. A selected field that the layer lacks is kept, so that the run reports it."""
        layer = self.layer_combo.currentLayer()
        layer_fields = [] if layer is None else layer.fields().names()
        self._listed_source = self.get_data_source()
        padded_fields = chain(selected_fields, repeat(""))
        for combo, label, selected_field in zip(self.field_combos, self._field_labels, padded_fields, strict=False):
            with QSignalBlocker(combo):
                combo.clear()
                combo.addItem(tr("{field}: automatic").format(field=label), userData="")
                if self._allows_no_field:
                    combo.addItem(tr("{field}: none").format(field=label), userData=NO_FIELD)
                suffix = f" ({label})" if len(self.field_combos) > 1 else ""
                for field_name in (*layer_fields, selected_field):
                    if combo.findData(field_name) < 0:
                        combo.addItem(field_name + suffix, userData=field_name)
                combo.setCurrentIndex(combo.findData(selected_field))
            combo.setVisible(bool(self._listed_source))

    def _on_layers_will_be_removed(self, layer_ids: list[str]) -> None:
        if self.get_data_source() in layer_ids:
            self.layer_combo.setCurrentIndex(_NO_LAYER_INDEX)

    def _exclude_result_layers(self) -> None:
        exclude_result_layers(self.layer_combo)


class EvidencePanel(QWidget):
    changed = pyqtSignal()
    edited = pyqtSignal()  # Emitted only for changes that the user makes.

    def __init__(self) -> None:
        super().__init__()
        self._options = get_options_by_key(PREDICT)
        self._applicable_keys = set(EVIDENCE_PARAMETER_KEYS)
        self._sample_field = ""
        self._elevation_band = ""  # Retained while `elevation_combo` does not list the band.

        field_labels = {
            "LEFT_FIELD": tr("Left"),
            "RIGHT_FIELD": tr("Right"),
            "DIP_FIELD": tr("Dip"),
            "DIP_DIRECTION_FIELD": tr("Dip direction"),
            "STRIKE_FIELD": tr("Strike"),
            "OVERTURNED_FIELD": tr("Overturned"),
            "BEDDING_TYPE_FIELD": tr("Type"),
            "FAULT_TYPE_FIELD": tr("Type"),
            "FAULT_NAME_FIELD": tr("Name"),
            "FAULT_CONFIDENCE_FIELD": tr("Confidence"),
            "FAULT_DIP_FIELD": tr("Dip"),
            "FAULT_DIP_DIRECTION_FIELD": tr("Dip direction"),
        }
        self.pickers: dict[str, LayerFieldPicker] = {}
        for key, specification in _PICKER_SPECIFICATIONS.items():
            labels = [field_labels.get(field_key, tr("Field")) for field_key in specification.field_keys]
            self.pickers[key] = self._create_picker(specification.layer_filter, labels, specification.allows_no_field)
        self.extra_sample_pickers: list[LayerFieldPicker] = []
        self.elevation_combo = limit_combo_width(QComboBox())
        self._widgets_by_key: dict[str, QWidget] = {**self.pickers, _ELEVATION_KEY: self.elevation_combo}
        self._extra_sample_layout = create_column_layout()
        self._unused_label = create_label(tr("This kind of map, or this method, does not use what is greyed out."))

        layout = create_form_layout(self)
        for key, widget in self._widgets_by_key.items():
            widget.setToolTip(self._options[key].help)
            layout.addRow(self._options[key].label, widget)
        layout.insertRow(1, tr("Further samples"), self._extra_sample_layout)
        layout.addRow(self._unused_label)

        self.elevation_combo.currentIndexChanged.connect(self._on_elevation_changed)
        self.elevation_combo.activated.connect(self.edited)
        self._ensure_empty_sample_picker()

    def get_state(self) -> ProcessingParameters:
        """Return every non-empty selection, whether or not it applies to the current task and method."""
        sample_pickers = [picker for picker in self.extra_sample_pickers if picker.get_data_source()]
        sample_fields = [picker.get_field_names()[0] for picker in sample_pickers]
        state: ProcessingParameters = {
            EXTRA_SAMPLES_KEY: [picker.get_data_source() for picker in sample_pickers],
            EXTRA_FIELDS_KEY: sample_fields if any(sample_fields) else [],
            _ELEVATION_KEY: self._elevation_band,
        }
        for key, picker in self.pickers.items():
            if source := picker.get_data_source():
                state[key] = [source] if self._options[key].kind is OptionType.VECTORS else source
                state.update(zip(_PICKER_SPECIFICATIONS[key].field_keys, picker.get_field_names(), strict=True))
        return {key: value for key, value in state.items() if value}

    def set_state(self, state: ProcessingParameters) -> None:
        for key, picker in self.pickers.items():
            value = state.get(key) or ""
            source = value if isinstance(value, str) else value[0]
            field_names = [state.get(field_key, "") for field_key in _PICKER_SPECIFICATIONS[key].field_keys]
            picker.set_selection(source, field_names)

        sample_fields = state.get(EXTRA_FIELDS_KEY, [])
        if isinstance(sample_fields, str):  # Version 1.0 stored the list as one string.
            sample_fields = [field_name.strip() for field_name in sample_fields.split(";")]
        self._set_extra_samples(state.get(EXTRA_SAMPLES_KEY, []), sample_fields)
        self._elevation_band = state.get(_ELEVATION_KEY, "")
        self.changed.emit()

    def set_inputs(self, task: Task, method: str, sample_field: str, band_labels: dict[str, str]) -> None:
        """Enable the evidence that `task` and `method` use, and list the elevation bands in `band_labels`.

        `sample_field` is the default field of the other layers. `band_labels` is indexed by "LAYER_ID@BAND".
        """
        self._sample_field = sample_field
        method_keys = EVIDENCE_PARAMETER_KEYS if method in EVIDENCE_METHODS else (EXTRA_SAMPLES_KEY, EXTRA_FIELDS_KEY)
        self._applicable_keys = get_options_by_key(task).keys() & method_keys
        for key, widget in self._widgets_by_key.items():
            widget.setEnabled(key in self._applicable_keys)
        unused_keys = self.get_state().keys() - self._applicable_keys
        self._unused_label.setVisible(bool(unused_keys))

        with QSignalBlocker(self.elevation_combo):
            self.elevation_combo.clear()
            self.elevation_combo.addItem("", userData="")
            for band_key, label in band_labels.items():
                self.elevation_combo.addItem(label, userData=band_key)
            band_index = self.elevation_combo.findData(self._elevation_band)
            self.elevation_combo.setCurrentIndex(max(0, band_index))

    def get_parameters(self) -> ProcessingParameters:
        """Return the selections that apply to the current task and method."""
        parameters = self.get_state()
        parameters[_ELEVATION_KEY] = self.elevation_combo.currentData()
        sample_fields = parameters.get(EXTRA_FIELDS_KEY, [])
        parameters[EXTRA_FIELDS_KEY] = [field_name or self._sample_field for field_name in sample_fields]
        return {key: value for key, value in parameters.items() if value and key in self._applicable_keys}

    def get_data_sources(self) -> list[str]:
        pickers = [*self.extra_sample_pickers, *self.pickers.values()]
        return [picker.get_data_source() for picker in pickers if picker.get_data_source()]

    def get_prior_map(self) -> tuple[QgsVectorLayer, str] | None:
        """Return the prior map's layer and its unit field ("" if unknown), or None if no layer is selected."""
        picker = self.pickers["OLD_MAP"]
        layer = picker.layer_combo.currentLayer()
        if layer is None:
            return None
        for field_name in (*picker.get_field_names(), self._sample_field, "class"):
            if layer.fields().lookupField(field_name) >= 0:
                return layer, field_name
        return layer, ""

    def _create_picker(
        self, layer_filter: Qgis.LayerFilter, field_labels: list[str], allows_no_field: bool = False
    ) -> LayerFieldPicker:
        picker = LayerFieldPicker(layer_filter, field_labels, allows_no_field)
        picker.changed.connect(self.changed)
        picker.edited.connect(self.edited)
        return picker

    def _set_extra_samples(self, sources: list[str], field_names: list[str]) -> None:
        while self.extra_sample_pickers:
            picker = self.extra_sample_pickers.pop()
            picker.hide()
            picker.deleteLater()
        for source, field_name in zip(sources, chain(field_names, repeat("")), strict=False):
            self._ensure_empty_sample_picker()
            self.extra_sample_pickers[-1].set_selection(source, [field_name])
        self._ensure_empty_sample_picker()

    def _ensure_empty_sample_picker(self) -> None:
        if all(picker.get_data_source() for picker in self.extra_sample_pickers):
            empty_picker = self._create_picker(Qgis.LayerFilter.VectorLayer, [tr("Field")])
            empty_picker.changed.connect(self._ensure_empty_sample_picker)
            self.extra_sample_pickers.append(empty_picker)
            self._extra_sample_layout.addWidget(empty_picker)

    def _on_elevation_changed(self) -> None:
        self._elevation_band = self.elevation_combo.currentData()
        self.changed.emit()
