"""Logging, progress reporting and cancellation."""

from enum import StrEnum
from typing import override

from .errors import Cancelled
from .redaction import redact_text


class WarningCode(StrEnum):
    """Identifies a warning in any language. A warning about the samples of one status has that status as its code."""

    OVERRULED = "overruled"
    PARTLY_OVERRULED = "partly_overruled"


class Feedback:
    """Receives a job's log messages and progress, and tells it when to stop.

    This base class discards everything. Subclasses override `say`, `show` and `cancelled`; jobs call the rest.

    Attributes
    ----------
    warnings : list of str
        The distinct warnings so far, in order.
    warnings_by_code : dict of str to str
        The first warning of each `WarningCode`.
    """

    def __init__(self) -> None:
        self.warnings: list[str] = []
        self.warnings_by_code: dict[str, str] = {}
        self._stage_label = ""
        self._stage_start = 0.0
        self._stage_end = 0.0

    def say(self, text: str, warning: bool) -> None:
        """Add `text` to the log, as a warning if `warning` is True."""

    def show(self, stage: str, fraction: float) -> None:
        """Display the label `stage` and the `fraction` of the whole job that is complete, from 0 to 1."""

    def cancelled(self) -> bool:
        """Return True to stop the job with `Cancelled`. It can be called from any thread."""
        return False

    def info(self, text: str) -> None:
        self.say(redact_text(text), False)  # Positional, since overrides may rename the parameter.

    def warn(self, text: str, code: WarningCode | None = None) -> None:
        """Log `text` as a warning, unless it has been logged before."""
        text = redact_text(text)
        if code is not None:
            self.warnings_by_code.setdefault(code, text)
        if text not in self.warnings:
            self.warnings.append(text)
            self.say(text, True)

    def start_stage(self, label: str, end_fraction: float) -> None:
        """Start a stage that ends when `end_fraction` of the job is complete."""
        self._stage_label = label
        self._stage_start = self._stage_end
        self._stage_end = end_fraction
        self.report_progress(0)

    def report_progress(self, fraction: float) -> None:
        """Report that `fraction` of the current stage is complete. Raise `Cancelled` if the user has cancelled."""
        self.check_cancelled()
        self.show(self._stage_label, self._stage_start + fraction * (self._stage_end - self._stage_start))

    def check_cancelled(self) -> None:
        if self.cancelled():
            raise Cancelled

    def create_subrange(self, start: float, end: float) -> "Feedback":
        """Return feedback for a step that spans the fractions `start` to `end` of the current stage."""
        return _SubrangeFeedback(self, start, end)

    def create_silent(self) -> "Feedback":
        """Return feedback for inner work, such as one fold, which forwards only cancellation."""
        return _SilentFeedback(self)


class _SilentFeedback(Feedback):
    def __init__(self, parent: Feedback) -> None:
        super().__init__()
        self._parent = parent

    @override
    def cancelled(self) -> bool:
        return self._parent.cancelled()


class _SubrangeFeedback(_SilentFeedback):
    def __init__(self, parent: Feedback, start: float, end: float) -> None:
        super().__init__(parent)
        self.warnings = parent.warnings
        self.warnings_by_code = parent.warnings_by_code
        self._stage_start = start
        self._stage_end = end

    @override
    def say(self, text: str, warning: bool) -> None:
        self._parent.say(text, warning)

    @override
    def show(self, stage: str, fraction: float) -> None:
        self._parent.report_progress(fraction)


class BackgroundFeedback(_SilentFeedback):
    """Stores the progress of a step on another thread in `fraction`, and cancels the step when it is closed."""

    def __init__(self, parent: Feedback) -> None:
        super().__init__(parent)
        self.fraction = 0.0
        self._stage_end = 1.0
        self._is_closed = False

    @override
    def show(self, stage: str, fraction: float) -> None:
        self.fraction = fraction

    @override
    def cancelled(self) -> bool:
        return self._is_closed or super().cancelled()

    def close(self) -> None:
        self._is_closed = True
