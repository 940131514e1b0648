"""Progress displays: the current phase, the completed fraction and the estimated remaining time."""

import math
import time

from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QLabel, QProgressBar, QWidget

from ..engine.runtime.messages import tr
from .processing_job import JobLog
from .widgets import create_column_layout, create_label, create_row_layout

_POLL_INTERVAL_MS = 200
# Below either minimum, an estimate of the remaining time is unreliable.
_MIN_ELAPSED_SECONDS = 2
_MIN_COMPLETED_FRACTION = 0.03
_MAX_DISPLAYED_SECONDS = 90  # Longer estimates are displayed in minutes.
_ROUNDING_STEP_SECONDS = 5


def format_remaining_time(elapsed_seconds: float, completed_fraction: float) -> str:
    """Return a rounded linear estimate of the remaining time, or "" if it is too early to estimate."""
    if elapsed_seconds < _MIN_ELAPSED_SECONDS or completed_fraction < _MIN_COMPLETED_FRACTION:
        return ""
    remaining_seconds = elapsed_seconds * (1 - completed_fraction) / completed_fraction
    if remaining_seconds > _MAX_DISPLAYED_SECONDS:
        return tr("about {count} min left").format(count=round(remaining_seconds / 60))
    step_count = max(1, math.ceil(remaining_seconds / _ROUNDING_STEP_SECONDS))
    return tr("about {count} s left").format(count=step_count * _ROUNDING_STEP_SECONDS)


class ProgressPanel(QWidget):
    """Polls the log of a background job and displays its progress."""

    _log: JobLog
    _start_time: float

    def __init__(self) -> None:
        super().__init__()
        self.phase_label = create_label()
        self.remaining_time_label = QLabel()
        self.progress_bar = QProgressBar()

        label_row = create_row_layout(self.phase_label, self.remaining_time_label)
        label_row.setStretchFactor(self.phase_label, 1)
        self.setLayout(create_column_layout(label_row, self.progress_bar))

        self._poll_timer = QTimer(self, interval=_POLL_INTERVAL_MS)
        self._poll_timer.timeout.connect(self._update_display)
        self.hide()

    def start(self, log: JobLog) -> None:
        self._log = log
        self._start_time = time.monotonic()
        self._update_display()
        self._poll_timer.start()
        self.show()

    def stop(self) -> None:
        self._poll_timer.stop()
        self.hide()

    def _update_display(self) -> None:
        if self._log.isCanceled():
            self.phase_label.setText(tr("Cancelling…"))
        else:
            self.phase_label.setText(self._log.phase or tr("Starting…"))
        percentage = self._log.progress()
        elapsed_seconds = time.monotonic() - self._start_time
        self.progress_bar.setValue(round(percentage))
        self.remaining_time_label.setText(format_remaining_time(elapsed_seconds, percentage / 100))
