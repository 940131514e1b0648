"""The input form, which collects the parameters of a run, validates them and stores them in the project."""

import json
from functools import partial
from html import escape
from typing import Any, override

from qgis.core import Qgis, QgsProject, QgsVectorLayer, QgsXmlUtils
from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import QTimer, pyqtSignal
from qgis.PyQt.QtGui import QShowEvent
from qgis.PyQt.QtWidgets import QWidget
from qgis.PyQt.QtXml import QDomDocument

from ..engine.runtime.messages import tr
from ..engine.settings.statuses import Status
from ..engine.tasks import CHECK, PREDICT, PREDICT_VALUES, Task
from ..plugin import PLUGIN_NAME
from ..processing_provider.keys import SUMMARY_KEY, get_options_by_key
from ..processing_provider.parameters import BANDS_KEY
from .advanced_panel import AdvancedOptionsPanel
from .class_table_editor import ClassTableEditor, FeatureIds
from .data_sources import deserialise_data_source, relocate_path, serialise_data_source
from .evidence_panel import EXTRA_SAMPLES_KEY, EvidencePanel
from .layer_watcher import LayerWatcher
from .predictor_list import PredictorListWidget
from .processing_job import JobLog, ProcessingJob, ProcessingParameters, ProcessingResults
from .sample_panel import SamplePanel
from .widgets import (
    ERROR_ICON,
    INFO_ICON,
    STRETCH,
    WARNING_ICON,
    MessageList,
    create_collapsible_section,
    create_column_layout,
    create_heading,
    create_row_layout,
    create_tool_button,
)

# These four strings are stored in project files.
PROJECT_SCOPE = "exactforest"
_PANEL_STATES_ENTRY = "choices"  # A JSON list: the states of the predictor list, sample panel and class editor.
_OPTIONS_ENTRY = "advanced"  # XML, because the values have QGIS types that JSON cannot represent.
_RELATIVE_PATHS_KEY = "relative"  # A flag among the options. Version 1.0 lacks it, and stored absolute paths.

_EMPTY_PANEL_STATES = "[{}, [], {}]"
_CHECK_DEBOUNCE_MS = 300


class InputForm(QWidget):
    """The input panels. After each change, the `check` task validates the inputs in the background."""

    changed = pyqtSignal()

    def __init__(self, iface: QgisInterface) -> None:
        super().__init__()
        self._iface = iface
        self.check_job: ProcessingJob | None = None
        self._checked_sources: list[str] = []  # The sample layers of the latest check.

        self.predictor_list = PredictorListWidget()
        self.sample_panel = SamplePanel()
        self.class_editor = ClassTableEditor()
        self.evidence_panel = EvidencePanel()
        self.message_list = MessageList()
        self.advanced_panel = AdvancedOptionsPanel(iface)
        self._create_layout()

        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DEBOUNCE_MS)
        self._layer_watcher = LayerWatcher(self)
        self._connect_signals()
        self._restore_from_project()

    @property
    def task(self) -> Task:
        return PREDICT_VALUES if self.sample_panel.regression_checkbox.isChecked() else PREDICT

    def get_options(self) -> ProcessingParameters:
        """Return the state of the advanced and evidence panels, which is stored by Processing key."""
        return self.advanced_panel.get_state() | self.evidence_panel.get_state()

    def set_options(self, options: ProcessingParameters) -> None:
        self.evidence_panel.set_state(options)
        self.advanced_panel.set_state(options)

    def get_sample_sources(self) -> list[str]:
        """Return the layer ID or path of the main sample layer and of each extra one."""
        extra_sources = self.evidence_panel.get_state().get(EXTRA_SAMPLES_KEY, [])
        return [self.sample_panel.get_state().layer_id, *extra_sources]

    def get_missing_input(self) -> str:
        """Return a message that asks for the first missing input, or "" if none is missing."""
        if not self.predictor_list.get_parameters()["PREDICTORS"]:
            return tr("Add rasters to the project and tick the predictors, or load the example.")
        sample_state = self.sample_panel.get_state()
        if not sample_state.layer_id or not sample_state.field_name:
            return tr("Choose the sample layer and its class field.")
        return ""

    def get_parameters(self) -> ProcessingParameters:
        advanced_parameters = self.advanced_panel.get_parameters()
        predictor_parameters = self.predictor_list.get_parameters()
        parameters = (
            advanced_parameters
            | predictor_parameters
            | self.sample_panel.get_parameters()
            | self.evidence_panel.get_parameters()
        )
        if self.task is PREDICT:
            parameters |= self.class_editor.get_parameters()
        if "CONTINUOUS" in predictor_parameters:
            # The advanced panel also edits this option, as one semicolon-separated string.
            entered_names = advanced_parameters.get("CONTINUOUS", "")
            parameters["CONTINUOUS"] = ";".join([*predictor_parameters["CONTINUOUS"], entered_names])
        return parameters

    def is_busy(self) -> bool:
        return self._check_timer.isActive() or self.check_job is not None

    def cancel_check(self) -> None:
        self._check_timer.stop()
        if self.check_job is not None:
            self.check_job.cancel_and_detach()
            self.check_job = None

    def save_to_project(self) -> None:
        panel_states = [self.predictor_list.get_state(), self.sample_panel.get_state(), self.class_editor.get_state()]
        options = self.advanced_panel.convert_data_sources(self.get_options(), serialise_data_source)
        options[_RELATIVE_PATHS_KEY] = True
        document = QDomDocument()
        document.appendChild(QgsXmlUtils.writeVariant(options, document))
        project = QgsProject.instance()
        project.writeEntry(PROJECT_SCOPE, _PANEL_STATES_ENTRY, json.dumps(panel_states))
        project.writeEntry(PROJECT_SCOPE, _OPTIONS_ENTRY, document.toString(indent=-1))

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._on_input_changed()

    def _create_layout(self) -> None:
        toggle_button = create_tool_button(
            tr("Tick all or none"), "mActionSelectAll.svg", self.predictor_list.toggle_all_rasters
        )
        predictor_header = create_row_layout(create_heading(tr("Predictors")), STRETCH, toggle_button)
        predictor_layout = create_column_layout(predictor_header, self.predictor_list)
        data_layout = create_column_layout(predictor_layout, self.sample_panel, self.class_editor)
        data_section = create_collapsible_section(tr("1. Data"), data_layout)
        evidence_section = create_collapsible_section(tr("2. Evidence"), create_column_layout(self.evidence_panel))
        self.sections = [data_section, evidence_section]
        self.setLayout(create_column_layout(data_section, self.message_list, evidence_section, self.advanced_panel))

    def _connect_signals(self) -> None:
        self._check_timer.timeout.connect(self._start_check)
        panels = (self.predictor_list, self.sample_panel, self.class_editor, self.evidence_panel, self.advanced_panel)
        for panel in panels:
            panel.changed.connect(self._on_input_changed)
        self._layer_watcher.changed.connect(self._on_input_changed)
        self.class_editor.failed.connect(partial(self.message_list.add_message, ERROR_ICON))
        self.class_editor.selection_requested.connect(self._select_features)

        self.class_editor.changed.connect(self._mark_project_dirty)
        self.evidence_panel.edited.connect(self._mark_project_dirty)
        self.predictor_list.itemChanged.connect(self._mark_project_dirty)
        self.sample_panel.field_combo.activated.connect(self._mark_project_dirty)

        project = QgsProject.instance()
        project.transformContextChanged.connect(self._on_input_changed)
        project.writeProject.connect(self.save_to_project)
        project.readProject.connect(self._restore_from_project)
        project.cleared.connect(self._restore_from_project)

    def _restore_from_project(self) -> None:
        project = QgsProject.instance()
        panel_states_json, _ = project.readEntry(PROJECT_SCOPE, _PANEL_STATES_ENTRY, _EMPTY_PANEL_STATES)
        options_xml, _ = project.readEntry(PROJECT_SCOPE, _OPTIONS_ENTRY)

        predictor_state, sample_state, class_table_state = json.loads(panel_states_json)
        self.predictor_list.set_state(predictor_state)
        self.class_editor.set_state(class_table_state)
        self.sample_panel.set_state(*sample_state)

        document = QDomDocument()
        document.setContent(options_xml)
        options = QgsXmlUtils.readVariant(document.documentElement()) or {}
        convert_source = deserialise_data_source if _RELATIVE_PATHS_KEY in options else self._relocate_and_notify
        self.set_options(self.advanced_panel.convert_data_sources(options, convert_source))

    def _relocate_and_notify(self, source: str, provider: str) -> str:
        new_source = relocate_path(source, provider)
        if new_source != source:
            message = tr("The project has moved, so the panel now uses {new} in place of {old}.")
            message_html = escape(message.format(new=new_source, old=source))
            self._iface.messageBar().pushMessage(PLUGIN_NAME, message_html, Qgis.MessageLevel.Info, duration=0)
        return new_source

    def _mark_project_dirty(self) -> None:
        QgsProject.instance().setDirty()

    def _on_input_changed(self) -> None:
        """Propagate the change between the panels, and schedule a check."""
        sample_state = self.sample_panel.get_state()
        method = self.advanced_panel.get_method(self.task)
        band_labels = self.predictor_list.get_continuous_bands()
        self.evidence_panel.set_inputs(self.task, method, sample_state.field_name, band_labels)
        self.advanced_panel.set_inputs(sample_state.layer_id, self.task, set(self.evidence_panel.get_parameters()))
        self._watch_sources([sample_state.layer_id, *self.evidence_panel.get_data_sources()])
        self.class_editor.set_inputs(sample_state.field_name, self.evidence_panel.get_prior_map())
        self.class_editor.setVisible(self.task is PREDICT)

        self.cancel_check()
        self.message_list.setEnabled(False)
        self._check_timer.start()
        self.changed.emit()

    def _watch_sources(self, sources: list[str]) -> None:
        layers = [QgsProject.instance().mapLayer(source) for source in sources]
        vector_layers = [layer for layer in layers if isinstance(layer, QgsVectorLayer)]
        paths = [source.partition("|")[0] for source in sources]
        self._layer_watcher.set_sources(vector_layers, paths)

    def _start_check(self) -> None:
        if message := self.get_missing_input():
            self.class_editor.set_rows([])
            self._replace_messages(INFO_ICON, message)
            return
        if not self.isVisible() or not self.isEnabled():  # The dock is closed, or required packages are missing.
            return

        check_keys = {*get_options_by_key(CHECK), BANDS_KEY}
        parameters = {key: value for key, value in self.get_parameters().items() if key in check_keys}
        if self.task is PREDICT_VALUES:
            # `check` takes only classes. With two quantile classes, it parses the values as a regression run does.
            parameters["CLASS_FIELD"] = self.sample_panel.field_combo.currentField()
            parameters["QUANTILE_CLASSES"] = 2
        self._checked_sources = self.get_sample_sources()
        self._replace_messages(INFO_ICON, tr("Reading the inputs…"))
        self.check_job = ProcessingJob(CHECK, parameters, self._on_check_finished, is_hidden=True)

    def _on_check_finished(self, results: ProcessingResults, log: JobLog) -> None:
        self.check_job = None
        if not results:
            self.class_editor.set_rows([])
            self._replace_messages(ERROR_ICON, log.error_message)
            return
        summary = json.loads(results[SUMMARY_KEY])
        self.class_editor.set_rows(summary["names"])
        self._replace_messages(INFO_ICON, _format_grid_summary(summary["grid"]))
        if summary["error"]:
            self.message_list.add_message(ERROR_ICON, summary["error"])
        for problem in summary["problems"]:
            if problem["status"] != Status.IGNORED:
                self._add_problem_message(problem)
        for warning in summary["warnings"]:
            self.message_list.add_message(WARNING_ICON, warning)

    def _add_problem_message(self, problem: dict[str, Any]) -> None:
        """Display an item of a `check` summary's "problems", with a button that selects the affected features."""
        select_features = partial(self._select_features, [problem["features"]])
        select_button = create_tool_button(tr("Select"), "mIconSelected.svg", select_features, show_label=True)
        select_button.setEnabled(any(_get_selectable_layer(source) is not None for source in self._checked_sources))
        message = problem["warning"] or f"{problem['label']}: {problem['count']:,}"
        self.message_list.add_message(WARNING_ICON, message, select_button)

    def _replace_messages(self, icon_name: str, message: str) -> None:
        self.message_list.clear()
        self.message_list.setEnabled(True)
        self.message_list.add_message(icon_name, message)

    def _select_features(self, feature_groups: list[FeatureIds]) -> None:
        """Select the union of `feature_groups` in the sample layers, and extend the map view to include it."""
        for layer_index, source in enumerate(self._checked_sources):
            layer = _get_selectable_layer(source)
            if layer is None:
                continue
            feature_ids = []
            for feature_group in feature_groups:
                feature_ids.extend(feature_group.get(str(layer_index), []))
            layer.selectByIds(feature_ids)
            if layer.selectedFeatureCount():
                self._iface.setActiveLayer(layer)
                self._extend_view_to_selection(layer)

    def _extend_view_to_selection(self, layer: QgsVectorLayer) -> None:
        canvas = self._iface.mapCanvas()
        extent = canvas.mapSettings().layerExtentToOutputExtent(layer, layer.boundingBoxOfSelected())
        if not extent.isNull() and not canvas.extent().contains(extent):
            extent.combineExtentWith(canvas.extent())
            canvas.zoomToFeatureExtent(extent)


def _get_selectable_layer(source: str) -> QgsVectorLayer | None:
    """Return the project layer with the ID `source`, if its feature IDs match those that the engine reports."""
    layer = QgsProject.instance().mapLayer(source)
    if not isinstance(layer, QgsVectorLayer):
        return None
    # The engine parses plain tables itself, and numbers their rows differently from QGIS.
    is_plain_table = not layer.isSpatial() and layer.providerType() == "ogr"
    return None if is_plain_table else layer


def _format_grid_summary(grid: dict[str, Any]) -> str:
    cell_height, cell_width = map(_format_length, grid["cell"])
    cell_size = cell_width if cell_width == cell_height else f"{cell_width} × {cell_height}"
    message = tr("The map will have {columns:,} × {rows:,} cells of {size} m.")
    return message.format(columns=grid["columns"], rows=grid["rows"], size=cell_size)


def _format_length(length: float) -> str:
    return f"{length:,.0f}" if length >= 100 else f"{length:.3g}"
