"""Adapter from the engine's `Feedback` interface to `QgsProcessingFeedback`."""

from typing import override

from qgis.core import QgsProcessingFeedback

from ..engine.runtime.feedback import Feedback


class ProcessingFeedbackAdapter(Feedback):
    """Forwards log messages and progress to `processing_feedback`, and polls it for cancellation."""

    def __init__(self, processing_feedback: QgsProcessingFeedback) -> None:
        super().__init__()
        self._processing_feedback = processing_feedback
        self._progress_text = ""

    @override
    def say(self, text: str, warning: bool) -> None:
        if warning:
            self._processing_feedback.pushWarning(text)
        else:
            self._processing_feedback.pushInfo(text)

    @override
    def show(self, stage: str, fraction: float) -> None:
        if stage != self._progress_text:
            self._progress_text = stage
            self._processing_feedback.setProgressText(stage)
        self._processing_feedback.setProgress(100 * fraction)

    @override
    def cancelled(self) -> bool:
        return self._processing_feedback.isCanceled()
