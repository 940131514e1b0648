"""The options of the prediction tasks that no other panel edits, in the standard Processing widgets."""

from collections.abc import Callable
from typing import Any, override

from qgis.core import (
    QgsApplication,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingParameterDefinition,
    QgsProject,
    QgsProperty,
)
from qgis.gui import (
    QgisInterface,
    QgsAbstractProcessingParameterWidgetWrapper,
    QgsCollapsibleGroupBoxBasic,
    QgsFileWidget,
    QgsGui,
    QgsProcessingContextGenerator,
    QgsProcessingGui,
    QgsProcessingParameterWidgetContext,
)
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QLabel, QVBoxLayout, QWidget

from ..engine.runtime.messages import tr
from ..engine.settings.evidence import ClassEvidenceInputs, StructuralInputs
from ..engine.settings.execution import ExecutionOptions
from ..engine.settings.methods import MethodOptions
from ..engine.settings.options import OptionType
from ..engine.settings.rasters import RasterInputs
from ..engine.settings.samples import ClassOptions, SampleInputs
from ..engine.tasks import PREDICT, PREDICT_VALUES, Task
from ..processing_provider.keys import DESTINATION_TYPES, get_options_by_key
from ..processing_provider.values import evaluate_parameter
from .evidence_panel import EVIDENCE_PARAMETER_KEYS
from .processing_job import ProcessingParameters, create_processing_context, get_algorithm_id
from .widgets import create_column_layout, create_heading, create_row_layout, limit_combo_width

type SourceConverter = Callable[[str, str], str]  # Maps a data source and its provider key to a new data source.

_KEYS_OF_OTHER_PANELS = (
    "PREDICTORS",
    "CATEGORICAL",
    "CLASS_FIELD",
    "CLASS_TABLE",
    "TRAINING_CLASSES",
    "PREVIOUS",
    "POLYGON_LAYERS",
    "POLYGON_FIELDS",
    "DISTANCE_TO",
    "TERRAIN",
    "GRADIENTS",
    "RATIOS",
    "VALUE_FIELD",
    "LOG",
    "STROKES",
    *EVIDENCE_PARAMETER_KEYS,
)
# This parameter has a hidden widget, only so that the field selectors can list the fields of the sample layer.
_SAMPLES_KEY = "SAMPLES"
# The keys in the next two constants are stored in project files.
_DIRECTORY_KEY = "folder"
# Both algorithms call the parameter METHOD, but their choices differ, so each needs a widget and a state key.
_METHOD_KEYS = {PREDICT: "METHOD", PREDICT_VALUES: "VALUE_METHOD"}

_DEFAULT_OVERRIDES = {"REPORT": True}
# Options without an `Option.layer` that the dock shows only if an evidence layer is selected, with its key.
_REQUIRED_EVIDENCE_KEYS = {"OLD_MAP_TRUST": "OLD_MAP"}
_PROVIDERS_BY_TYPE = {
    OptionType.RASTER: "gdal",
    OptionType.VECTOR: "ogr",
    OptionType.VECTORS: "ogr",
    OptionType.FILE: "ogr",
    OptionType.DIRECTORY: "",
}
_INLINE_TYPES = (OptionType.INTEGER, OptionType.NUMBER, OptionType.CHOICE)  # Displayed beside their label.
_INLINE_WIDTH_EM = 9


class _ContextGenerator(QgsProcessingContextGenerator):
    def __init__(self) -> None:
        super().__init__()
        self._context = create_processing_context()

    @override
    def processingContext(self) -> QgsProcessingContext:
        return self._context


class AdvancedOptionsPanel(QgsCollapsibleGroupBoxBasic):
    """Holds the options of both prediction tasks, and shows those that apply to the current task and method."""

    changed = pyqtSignal()

    def __init__(self, iface: QgisInterface) -> None:
        super().__init__(tr("Advanced"))
        registry = QgsApplication.processingRegistry()
        self._algorithms = {task: registry.createAlgorithmById(get_algorithm_id(task)) for task in _METHOD_KEYS}
        self._options_by_task = {task: get_options_by_key(task) for task in _METHOD_KEYS}
        self._options = self._options_by_task[PREDICT_VALUES] | self._options_by_task[PREDICT]
        self._options[_METHOD_KEYS[PREDICT_VALUES]] = self._options_by_task[PREDICT_VALUES]["METHOD"]
        self._context_generator = _ContextGenerator()
        self._task = PREDICT
        self._evidence_keys: set[str] = set()
        self._keys_by_heading: dict[QLabel, list[str]] = {}
        self._wrappers: dict[str, QgsAbstractProcessingParameterWidgetWrapper] = {}
        self._row_widgets: dict[str, QWidget] = {}

        self.directory_widget = QgsFileWidget()
        self.directory_widget.setStorageMode(QgsFileWidget.StorageMode.GetDirectory)
        self.directory_widget.lineEdit().setPlaceholderText(tr("Beside the project"))
        self._create_layout(iface)
        for key in _METHOD_KEYS.values():
            self._wrappers[key].widgetValueHasChanged.connect(self._update_visibility)
        self.set_state({})
        self.setCollapsed(True)

    def get_state(self) -> ProcessingParameters:
        """Return every option that has a value, whether or not it applies, and the parent directory of the runs."""
        context = self._context_generator.processingContext()
        values = {key: wrapper.parameterValue() for key, wrapper in self._wrappers.items() if key != _SAMPLES_KEY}
        state = {key: value for key, value in values.items() if evaluate_parameter(value, context) is not None}
        state[_DIRECTORY_KEY] = self.directory_widget.filePath()
        return state

    def set_state(self, state: ProcessingParameters) -> None:
        """Set the options in `state`, and reset the others to their defaults."""
        self.directory_widget.setFilePath(state.get(_DIRECTORY_KEY) or "")
        values = _DEFAULT_OVERRIDES | state
        for key, wrapper in self._wrappers.items():
            if key != _SAMPLES_KEY:
                self._set_value(key, values.get(key, wrapper.parameterDefinition().defaultValue()))
        self._update_visibility()
        self.changed.emit()

    def get_parameters(self) -> ProcessingParameters:
        """Return the options that apply to the current task, method and evidence."""
        parameters = {}
        for key, value in self.get_state().items():
            if key != _DIRECTORY_KEY and self._is_applicable(key):
                parameters[_get_parameter_key(key)] = value
        return parameters

    def get_method(self, task: Task) -> str:
        key = _METHOD_KEYS[task]
        choice_index = self._wrappers[key].parameterValue()
        return self._options[key].choices[choice_index]

    def set_inputs(self, sample_layer_id: str, task: Task, evidence_keys: set[str]) -> None:
        """Show the options that apply to `task` and `evidence_keys`, and list the fields of `sample_layer_id`."""
        if task != self._task or evidence_keys != self._evidence_keys:
            self._task = task
            self._evidence_keys = evidence_keys
            self._update_visibility()
        if sample_layer_id != self._wrappers[_SAMPLES_KEY].parameterValue():
            self._set_value(_SAMPLES_KEY, sample_layer_id)

    def convert_data_sources(self, state: ProcessingParameters, convert: SourceConverter) -> ProcessingParameters:
        """Return a copy of `state` with `convert` applied to every layer and path."""
        option_types = {key: option.kind for key, option in self._options.items()}
        option_types[_DIRECTORY_KEY] = OptionType.DIRECTORY
        converted_state = dict(state)
        for key, value in state.items():
            if option_types.get(key) in _PROVIDERS_BY_TYPE:
                converted_state[key] = _convert_value(value, _PROVIDERS_BY_TYPE[option_types[key]], convert)
        return converted_state

    def _create_layout(self, iface: QgisInterface) -> None:
        content_layout = create_column_layout(QLabel(tr("Folder for the runs")), self.directory_widget)
        content = QWidget()
        content.setLayout(content_layout)
        QVBoxLayout(self).addWidget(content)

        widget_context = QgsProcessingParameterWidgetContext()
        widget_context.setProject(QgsProject.instance())
        widget_context.setMapCanvas(iface.mapCanvas())
        for title, keys in self._group_keys_by_section().items():
            heading = create_heading(title)
            heading.setContentsMargins(0, 8, 0, 0)
            self._keys_by_heading[heading] = keys
            content_layout.addWidget(heading)
            for key in keys:
                self._create_row(key, widget_context)
                content_layout.addWidget(self._row_widgets[key])
        for wrapper in self._wrappers.values():
            wrapper.postInitialize(list(self._wrappers.values()))

    def _group_keys_by_section(self) -> dict[str, list[str]]:
        """Return the keys in each section, by section title and in display order."""
        option_names_by_title = {
            tr("Method"): MethodOptions.get_options().keys() - ExecutionOptions.get_options().keys(),
            tr("Grid and predictors"): RasterInputs.get_options().keys(),
            tr("Samples"): SampleInputs.get_options().keys() | ClassOptions.get_options().keys(),
            tr("Evidence"): ClassEvidenceInputs.get_options().keys() | StructuralInputs.get_options().keys(),
            tr("Computing"): {*ExecutionOptions.get_options(), "scheduler"},
        }
        default_title = tr("Outputs")
        keys_by_title = {tr("Method"): list(_METHOD_KEYS.values()), default_title: []}
        for title in option_names_by_title:
            keys_by_title.setdefault(title, [])

        excluded_keys = {*_KEYS_OF_OTHER_PANELS, *_METHOD_KEYS.values()}
        keys_with_flags_first = sorted(self._options, key=lambda key: self._options[key].kind is not OptionType.FLAG)
        for key in keys_with_flags_first:
            option = self._options[key]
            if key not in excluded_keys and option.kind not in DESTINATION_TYPES:
                titles = (title for title, names in option_names_by_title.items() if option.name in names)
                keys_by_title[next(titles, default_title)].append(key)
        return keys_by_title

    def _get_parameter_definition(self, key: str) -> QgsProcessingParameterDefinition:
        task = PREDICT if key in self._options_by_task[PREDICT] else PREDICT_VALUES
        return self._algorithms[task].parameterDefinition(_get_parameter_key(key))

    def _create_row(self, key: str, widget_context: QgsProcessingParameterWidgetContext) -> None:
        """Create the entries of `key` in `_wrappers` and `_row_widgets`."""
        definition = self._get_parameter_definition(key)
        registry = QgsGui.processingGuiRegistry()
        wrapper = registry.createParameterWidgetWrapper(definition, QgsProcessingGui.WidgetType.Standard)
        wrapper.setWidgetContext(widget_context)
        wrapper.registerProcessingContextGenerator(self._context_generator)
        editor = wrapper.createWrappedWidget(self._context_generator.processingContext())
        widgets = [editor]
        label = wrapper.createWrappedLabel()
        if label is not None:
            label.setText(definition.description())  # This drops "[optional]", which is true of every option here.
            label.setWordWrap(True)
            widgets.insert(0, label)

        row_widget = QWidget()
        if self._options[key].kind in _INLINE_TYPES:
            row_widget.setLayout(create_row_layout(*widgets))
            editor.setFixedWidth(_INLINE_WIDTH_EM * editor.fontMetrics().height())
        else:
            row_widget.setLayout(create_column_layout(*widgets))
        for combo in row_widget.findChildren(QComboBox):
            limit_combo_width(combo)
        if key != _SAMPLES_KEY:
            wrapper.widgetValueHasChanged.connect(self.changed)
        self._wrappers[key] = wrapper
        self._row_widgets[key] = row_widget

    def _set_value(self, key: str, value: Any) -> None:
        self._wrappers[key].setParameterValue(value, self._context_generator.processingContext())

    def _is_applicable(self, key: str) -> bool:
        if key in _METHOD_KEYS.values():
            return key == _METHOD_KEYS[self._task]
        option = self._options_by_task[self._task].get(key)
        if option is None or key == _SAMPLES_KEY:
            return False
        layer_key = _REQUIRED_EVIDENCE_KEYS.get(key, option.layer.upper())
        if layer_key and layer_key not in self._evidence_keys:
            return False
        return not option.methods or self.get_method(self._task) in option.methods

    def _update_visibility(self) -> None:
        for key, row_widget in self._row_widgets.items():
            row_widget.setVisible(self._is_applicable(key))
        for heading, keys in self._keys_by_heading.items():
            heading.setVisible(any(self._is_applicable(key) for key in keys))


def _get_parameter_key(state_key: str) -> str:
    return "METHOD" if state_key in _METHOD_KEYS.values() else state_key


def _convert_value(value: Any, provider: str, convert: SourceConverter) -> Any:
    """Apply `convert` to each data source in the Processing parameter value `value`."""
    if isinstance(value, list):
        return [_convert_value(element, provider, convert) for element in value]
    if isinstance(value, QgsProcessingFeatureSourceDefinition):
        definition = QgsProcessingFeatureSourceDefinition(value)
        definition.source = QgsProperty.fromValue(_convert_value(value.source.staticValue(), provider, convert))
        return definition
    if isinstance(value, str) and value:
        return convert(value, provider)
    return value
