"""Running a Processing algorithm as a background task."""

from collections.abc import Callable
from typing import Any, ClassVar, override

from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsTask,
)
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QTimer

from ..engine.tasks import Task

# Both are indexed by Processing key, such as "SAMPLES".
type ProcessingParameters = dict[str, Any]
type ProcessingResults = dict[str, Any]
type JobCallback = Callable[[ProcessingResults, JobLog], None]


def get_algorithm_id(task: Task | str) -> str:
    """Return the id of the algorithm of `task`, which is a name if the algorithm has no task in the engine."""
    return f"exactforest:{task if isinstance(task, str) else task.name}"


def create_processing_context() -> QgsProcessingContext:
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    return context


class JobLog(QgsProcessingFeedback):
    """Records the phase, warnings and error that the worker thread reports, for the main thread to poll."""

    def __init__(self) -> None:
        super().__init__()
        self.phase = ""
        self.error_message = ""
        self.warnings: list[str] = []

    @override
    def setProgressText(self, text: str) -> None:
        self.phase = text

    @override
    def pushWarning(self, warning: str) -> None:
        self.warnings.append(warning)
        super().pushWarning(warning)

    @override
    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.error_message = error


class ProcessingJob:
    """One execution of the algorithm of `task`, which starts on construction.

    `on_finished(results, log)` is called on the main thread, with empty `results` unless the algorithm succeeded.
    A job with `is_hidden` does not appear in the task manager of QGIS.
    """

    # A QgsTask does not own its context or feedback, and QGIS crashes if Python collects those of a detached job.
    _running_jobs: ClassVar[set["ProcessingJob"]] = set()

    def __init__(
        self, task: Task | str, parameters: ProcessingParameters, on_finished: JobCallback, *, is_hidden: bool = False
    ) -> None:
        self.log = JobLog()
        self._context = create_processing_context()
        self._on_finished = on_finished
        self._is_detached = False

        flags = QgsTask.Flag.CanCancel | QgsTask.Flag.Silent
        if is_hidden:
            flags |= QgsTask.Flag.Hidden | QgsTask.Flag.CancelWithoutPrompt
        algorithm = QgsApplication.processingRegistry().algorithmById(get_algorithm_id(task))
        self._qgis_task = QgsProcessingAlgRunnerTask(algorithm, parameters, self._context, self.log, flags)
        self._running_jobs.add(self)
        self._qgis_task.executed.connect(self._on_executed)
        QgsApplication.taskManager().addTask(self._qgis_task)

    def cancel(self) -> None:
        if not sip.isdeleted(self._qgis_task):
            self._qgis_task.cancel()

    def cancel_and_detach(self) -> None:
        """Cancel the job without calling `on_finished`."""
        self._is_detached = True
        self.cancel()

    def wait(self) -> None:
        if not sip.isdeleted(self._qgis_task):
            self._qgis_task.waitForFinished()

    def _on_executed(self, succeeded: bool, results: ProcessingResults) -> None:
        QTimer.singleShot(0, lambda: self._running_jobs.discard(self))
        if not self._is_detached:
            self._on_finished(results if succeeded else {}, self.log)
