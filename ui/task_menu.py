"""The "More" menu, which opens the Processing dialog of each task."""

from functools import partial

from qgis.PyQt.QtWidgets import QDialog, QMenu, QWidget

from ..engine.runtime.messages import tr
from ..engine.tasks import POLYGONS, Task
from . import task_dialogs
from .form import InputForm
from .result_panel import ResultPanel
from .run_controller import RunController


class TaskMenu(QMenu):
    def __init__(
        self, parent: QWidget, form: InputForm, result_panel: ResultPanel, run_controller: RunController
    ) -> None:
        super().__init__(parent)
        self._form = form
        self._result_panel = result_panel
        self._run_controller = run_controller
        self.dialog: QDialog | None = None
        self.aboutToShow.connect(self._populate)

    def _populate(self) -> None:
        self.clear()
        standalone_tasks = [task for task in task_dialogs.MENU_TASKS if not task_dialogs.requires_run(task)]
        postprocessing_tasks = [task for task in task_dialogs.MENU_TASKS if task_dialogs.requires_run(task)]
        for tasks in (standalone_tasks, postprocessing_tasks):
            for task in tasks:
                self.addAction(task.label + "…", partial(self._on_task_selected, task))
            self.addSeparator()
        run_action = self.addAction(tr("Run afresh"), lambda: self._run_controller.start_run(is_update=False))
        run_action.setEnabled(self._run_controller.is_idle and not self._form.get_missing_input())

    def _on_task_selected(self, task: Task) -> None:
        if task_dialogs.requires_run(task) and not self._run_controller.is_saving:
            self._run_controller.save_edited_map(partial(self._open_dialog, task))
        else:
            self._open_dialog(task)

    def _open_dialog(self, task: Task) -> None:
        run_directory = self._result_panel.run_directory
        if task is POLYGONS:
            run_directory = self._result_panel.find_selected_prospectivity_run() or run_directory
        parameters = task_dialogs.build_dialog_parameters(task, self._form.get_parameters(), run_directory)
        for key in task_dialogs.get_output_directory_keys(task):
            parameters[key] = str(self._run_controller.find_output_directory(task.name))
        self.dialog = task_dialogs.open_algorithm_dialog(task, parameters)
