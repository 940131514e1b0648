"""Execution of the dock's jobs, one at a time, with their progress and their errors."""

from collections.abc import Callable
from functools import partial

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..engine.runtime.messages import tr
from ..engine.tasks import Task
from .processing_job import JobCallback, JobLog, ProcessingJob, ProcessingParameters, ProcessingResults
from .progress import ProgressPanel
from .widgets import ERROR_ICON, INFO_ICON, MessageList, create_tool_button


class JobRunner(QObject):
    changed = pyqtSignal()  # A job has started or ended.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: ProcessingJob | None = None
        self.message_list = MessageList()
        self.progress_panel = ProgressPanel()

    def start(
        self,
        task: Task | str,
        parameters: ProcessingParameters,
        on_success: JobCallback,
        run_afresh: Callable[[], None] | None = None,
    ) -> None:
        """Run `task` in the background. If it fails, its error message has a button for `run_afresh`, if given."""
        self.job = ProcessingJob(task, parameters, partial(self._on_finished, on_success, run_afresh))
        self.progress_panel.start(self.job.log)
        self.changed.emit()

    def cancel(self) -> None:
        if self.job is not None:
            self.job.cancel()

    def discard(self) -> None:
        """Cancel the job without calling its callback, and clear the messages."""
        if self.job is not None:
            self.job.cancel_and_detach()
        self.message_list.clear()
        self._clear_job()

    def _clear_job(self) -> None:
        self.job = None
        self.progress_panel.stop()
        self.changed.emit()

    def _on_finished(
        self, on_success: JobCallback, run_afresh: Callable[[], None] | None, results: ProcessingResults, log: JobLog
    ) -> None:
        self._clear_job()
        if results:
            on_success(results, log)
        elif log.isCanceled():
            self.message_list.add_message(INFO_ICON, tr("Cancelled."))
        elif run_afresh is not None:
            retry_button = create_tool_button(tr("Run afresh"), "mActionStart.svg", run_afresh, show_label=True)
            self.message_list.add_message(ERROR_ICON, log.error_message, retry_button)
        else:
            self.message_list.add_message(ERROR_ICON, log.error_message)
