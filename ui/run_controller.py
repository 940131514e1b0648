"""The dock's commands that create a run, or derive layers from the current one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsProject
from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..engine.report.run_summary import get_target_name
from ..engine.results import ClassRun
from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.tasks import POLYGONS, PREDICT, SECTION, SUMMARISE, Task
from ..processing_provider.groups import (
    FORM_INPUTS_PROPERTY,
    SAMPLE_LAYERS_PROPERTY,
    STROKE_DIGESTS_PROPERTY,
    add_results_to_group,
    add_run_group,
    find_prediction_layers,
    find_result_layers,
    find_run_groups,
    get_layer_run_directory,
)
from ..processing_provider.keys import SUMMARY_KEY, get_options_by_key, to_processing_results
from ..processing_provider.results import add_sublayer_uris
from .data_sources import find_unused_directory, get_directory_number
from .drawing.edit_panel import EditPanel, LayerProperties
from .form import InputForm
from .hand_edits import HandEditMonitor
from .job_runner import JobRunner
from .processing_job import JobLog, ProcessingParameters, ProcessingResults
from .result_panel import LOG_FILE_NAME, ResultPanel, read_run_record
from .run_list import RunList
from .section_panel import SectionPanel
from .update_inputs import DROP_KEY, list_dropped_inputs, list_form_inputs
from .widgets import ERROR_ICON, WARNING_ICON

_UPDATABLE_METHODS = get_options_by_key(PREDICT)["PREVIOUS"].methods


class RunController(QObject):
    changed = pyqtSignal()  # `is_idle` may have changed.
    first_run_loaded = pyqtSignal()
    summary_ready = pyqtSignal(str)  # The text of the task `summarise` for the current run.

    def __init__(
        self,
        job_runner: JobRunner,
        form: InputForm,
        result_panel: ResultPanel,
        run_list: RunList,
        edit_panel: EditPanel,
        section_panel: SectionPanel,
        hand_edit_monitor: HandEditMonitor,
    ) -> None:
        super().__init__(job_runner)
        self._job_runner = job_runner
        self._message_list = job_runner.message_list
        self._form = form
        self._result_panel = result_panel
        self._run_list = run_list
        self._edit_panel = edit_panel
        self._section_panel = section_panel
        self._hand_edit_monitor = hand_edit_monitor
        self._action_after_save: Callable[[], None] | None = None
        self._is_save_optional = False

        job_runner.changed.connect(self.changed)
        edit_panel.saved.connect(self._on_map_saved)
        edit_panel.save_failed.connect(self._on_save_failed)

    @property
    def is_saving(self) -> bool:
        return self._action_after_save is not None

    @property
    def is_idle(self) -> bool:
        return self._job_runner.job is None and not self.is_saving

    def can_update_run(self) -> bool:
        """Return whether the form's sample layer, class field and method allow an update of the current run."""
        sample_state = self._form.sample_panel.get_state()
        prediction_layer = self._result_panel.prediction_layer
        if prediction_layer is None or self._form.task is not PREDICT:
            return False
        if not self._result_panel.has_class_field(sample_state.field_name):
            return False
        run_layer_ids = prediction_layer.customProperty(SAMPLE_LAYERS_PROPERTY)
        if run_layer_ids and sample_state.layer_id not in run_layer_ids:
            return False
        return self._form.advanced_panel.get_method(PREDICT) in _UPDATABLE_METHODS

    def find_output_directory(self, prefix: str, first_number: int = 1) -> Path:
        return find_unused_directory(self._form.advanced_panel.directory_widget.filePath(), prefix, first_number)

    def start_run(self, *, is_update: bool = False) -> None:
        """Run the form's task, as an update of the current run if `is_update` is True.

        An update first saves any edits, so that its change layer and its locked ground refer to the map on screen.
        """
        if not self._hand_edit_monitor.confirm_hand_edits():
            return
        start_job = partial(self._start_run_job, is_update, needs_polygons=is_update and self._has_polygon_layer())
        if is_update and self._edit_panel.may_have_unsaved_edits():
            self.save_edited_map(start_job, is_optional=True)
        else:
            start_job()

    def _start_run_job(self, is_update: bool, *, needs_polygons: bool) -> None:
        run_directory = self._find_run_directory()
        self._message_list.clear()
        try:
            form_parameters = self._form.get_parameters() | {"RUN": str(run_directory)}
            parameters, layer_properties = self._edit_panel.prepare_run_inputs(form_parameters)
        except UserError as error:
            self._message_list.add_message(ERROR_ICON, str(error))
            return
        layer_properties[FORM_INPUTS_PROPERTY] = list_form_inputs(form_parameters)
        entered_drop = parameters.pop(DROP_KEY, "")
        if is_update:
            parameters["PREVIOUS"] = str(self._result_panel.run_directory)
            fitted_digests = self._edit_panel.list_intact_fitted_strokes()
            layer_properties[STROKE_DIGESTS_PROPERTY] = fitted_digests
            should_drop_strokes = bool(self._edit_panel.stroke_store.get_layers()) and not fitted_digests
            dropped_inputs = list_dropped_inputs(self._result_panel, form_parameters, should_drop_strokes)
            parameters[DROP_KEY] = [*entered_drop.split(";"), *dropped_inputs]
        sections = self._section_panel.list_repeat_parameters(run_directory) if is_update else []

        def on_success(results: ProcessingResults, log: JobLog) -> None:
            group_name = tr("Run {number} ({field})").format(
                number=get_directory_number(run_directory), field=get_target_name(read_run_record(run_directory))
            )
            self._load_run(group_name, layer_properties, results)
            for warning in log.warnings:
                if warning != self._result_panel.accuracy_label.text():
                    self._form.message_list.add_message(WARNING_ICON, warning)
            Path(results["RUN"], LOG_FILE_NAME).write_text(log.textLog(), encoding="utf-8")
            if needs_polygons:
                self.start_postprocessing(POLYGONS, next_action=partial(self._repeat_sections, sections))
            else:
                self._repeat_sections(sections)

        self._job_runner.start(self._form.task, parameters, on_success, self.start_run if is_update else None)

    def save_edited_map(self, next_action: Callable[[], None], *, is_optional: bool = False) -> None:
        """Save any edits as a new run and then call `next_action`, which can thus read the displayed map from disk.

        If `is_optional`, it is called even if the map cannot be saved, as when its predictors have changed.
        """
        if not self._hand_edit_monitor.confirm_hand_edits():
            return
        self._is_save_optional = is_optional
        self._message_list.clear()
        self._action_after_save = next_action
        self.changed.emit()
        self._edit_panel.save_run(self._find_run_directory())

    def start_postprocessing(
        self, task: Task, parameters: ProcessingParameters | None = None, next_action: Callable[[], None] | None = None
    ) -> None:
        """Run `task` on the current run with any `parameters`, add its layers to that run, and call `next_action`."""
        run_directory = Path(str(self._result_panel.run_directory))

        def on_success(results: ProcessingResults, log: JobLog) -> None:
            run_group = find_run_groups(QgsProject.instance()).get(run_directory)
            if run_group is not None and task is SECTION:
                self._section_panel.add_section(run_group, parameters or {}, results)
            elif run_group is not None:
                add_results_to_group(run_group, task, results)
            if task is SUMMARISE and run_directory == self._result_panel.run_directory:
                self.summary_ready.emit(results[SUMMARY_KEY])
            for warning in log.warnings:
                self._message_list.add_message(WARNING_ICON, warning)
            if next_action is not None and run_directory == self._result_panel.run_directory:
                next_action()

        self._job_runner.start(task, {"RUN": str(run_directory)} | (parameters or {}), on_success)

    def _repeat_sections(
        self, sections: list[ProcessingParameters], next_action: Callable[[], None] | None = None
    ) -> None:
        """Cut the `sections` of an earlier run through the current one, in turn, and then call `next_action`."""
        if sections:
            self.start_postprocessing(SECTION, sections[0], partial(self._repeat_sections, sections[1:], next_action))
        elif next_action is not None:
            next_action()

    def _find_run_directory(self) -> Path:
        return self.find_output_directory("run", self._run_list.last_run_number + 1)

    def _has_polygon_layer(self) -> bool:
        return bool(find_result_layers(self._result_panel.layer_group, f"{POLYGONS.name}/OUTPUT"))

    def _load_run(self, group_name: str, layer_properties: LayerProperties, results: ProcessingResults) -> None:
        """Add the layers in `results` to the project as the current run, in place of the previous one."""
        is_first_run = self._result_panel.run_directory is None
        self._edit_panel.stop_session()
        run_group = add_run_group(QgsProject.instance(), group_name, results)
        (prediction_layer,) = find_prediction_layers(run_group)
        for key, value in layer_properties.items():
            prediction_layer.setCustomProperty(key, value)
        self._run_list.set_current_run(get_layer_run_directory(prediction_layer))
        if is_first_run:
            self.first_run_loaded.emit()

    def _on_map_saved(self, saved_run: ClassRun | None) -> None:
        next_action = self._action_after_save
        self._action_after_save = None
        prediction_layer = self._result_panel.prediction_layer
        sections = []
        if saved_run is not None and prediction_layer is not None:
            sections = self._section_panel.list_repeat_parameters(saved_run.out)
            inherited_keys = (STROKE_DIGESTS_PROPERTY, SAMPLE_LAYERS_PROPERTY, FORM_INPUTS_PROPERTY)
            layer_properties = {key: prediction_layer.customProperty(key) or [] for key in inherited_keys}
            group_name = tr("Run {number} ({field}), revised").format(
                number=get_directory_number(saved_run.out), field=get_target_name(saved_run.record)
            )
            results = add_sublayer_uris(PREDICT, to_processing_results(PREDICT, saved_run))
            self._load_run(group_name, layer_properties, results)
        self.changed.emit()
        self._repeat_sections(sections, next_action)

    def _on_save_failed(self) -> None:
        if self.is_saving and self._is_save_optional and self._edit_panel.worker is not None:
            self._on_map_saved(None)
        elif self.is_saving:
            self._action_after_save = None
            self.changed.emit()
