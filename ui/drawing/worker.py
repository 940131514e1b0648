"""The worker thread that applies edits to a run's `LiveMap` and renders its preview."""

import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, override
from uuid import uuid4

from qgis.PyQt.QtCore import QObject, QStandardPaths, Qt, pyqtSignal

from ... import api
from ...engine.editing.stroke import Stroke
from ...engine.results import ClassRun
from ...engine.runtime.errors import Cancelled, UserError
from ...engine.runtime.feedback import Feedback
from ...engine.runtime.messages import tr
from ...engine.runtime.requirements import translate_errors
from .stations import StationSnapshot
from .stroke_tables import is_stroke_table_id

# These modules import numpy and GDAL, and the dock must open without them.
if TYPE_CHECKING:
    from ...engine.live.preview import PreviewWriter
    from ...engine.live.session import LiveMap


@dataclass(frozen=True)
class PreviewRequest:
    strokes: list[Stroke] | None  # Of the project's stroke layers, or None if it has none.
    stations: StationSnapshot | None  # None leaves the stations unchanged.
    view_bounds: tuple[float, float, float, float]  # West, south, east and north, in the map's CRS.
    view_width_px: int


class _CancellationFeedback(Feedback):
    def __init__(self, is_cancelled: Callable[[], bool]) -> None:
        super().__init__()
        self._is_cancelled = is_cancelled

    @override
    def cancelled(self) -> bool:
        return self._is_cancelled()


class EditWorker(QObject):
    """Processes requests in order on one thread, and skips preview requests that a newer one has superseded.

    The public signals are emitted on the main thread, and never after `close`.
    """

    opened = pyqtSignal(float, tuple)  # The default radius in metres, and the metres per map unit along x and y.
    preview_ready = pyqtSignal(dict)  # {raster name: path}
    outline_ready = pyqtSignal(list, float)  # The WKT polygons that the last update changed, and their area in m².
    strokes_checked = pyqtSignal(list, int)  # Messages about rejected strokes, and the number of conflicting cells.
    saved = pyqtSignal(object)  # The new `ClassRun`, or None if the map has no edits.
    failed = pyqtSignal(str)
    map_changed = pyqtSignal()  # Unlike the outline, it is not cancelled by a newer request.
    _callback_posted = pyqtSignal(object)

    _preview_writer: "PreviewWriter"  # Exists once `live_map` is not None.

    def __init__(self, run_directory: Path) -> None:
        super().__init__()
        self.live_map: LiveMap[ClassRun] | None = None
        self._run_directory = run_directory
        self._executor = ThreadPoolExecutor(max_workers=1)
        # QGIS treats layers in the temporary directory as unsaved results and warns about them, so the cache is used.
        cache_directory = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)
        self._preview_directory = Path(cache_directory, "exactforest", uuid4().hex)
        self._latest_request: PreviewRequest | None = None
        self._pending_count = 0
        self._is_closed = False
        self._callback_posted.connect(self._run_callback, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._pending_count > 0

    @property
    def is_modified(self) -> bool:
        """Whether the edits that have been applied so far differ from the run's."""
        return self.live_map is not None and self.live_map.is_modified

    def request_preview(self, request: PreviewRequest) -> None:
        self._latest_request = request
        self._submit(partial(self._update_preview, request))

    def request_save(self, output_directory: Path) -> None:
        """Save the map to `output_directory` after all earlier requests have been processed."""
        self._submit(partial(self._save_run, output_directory))

    def get_probabilities(self, x: float, y: float) -> list[float] | None:
        """Compute the class probabilities at (`x`, `y`) on the calling thread. Return None if the map has no edits."""
        return self._preview_writer.sample_probabilities(x, y) if self.is_modified else None

    def close(self, *, wait: bool = False) -> None:
        self._is_closed = True
        self._executor.submit(shutil.rmtree, self._preview_directory, ignore_errors=True)
        self._executor.shutdown(wait=wait)

    def _submit(self, function: Callable[[], None]) -> None:
        self._pending_count += 1
        future = self._executor.submit(function)
        future.add_done_callback(partial(self._post_to_main_thread, self._on_request_finished))

    def _post_to_main_thread(self, callback: Callable[..., None], *arguments: object) -> None:
        self._callback_posted.emit(partial(callback, *arguments))

    def _run_callback(self, callback: Callable[[], None]) -> None:
        if not self._is_closed:
            callback()

    def _on_request_finished(self, future: Future[None]) -> None:
        self._pending_count -= 1
        try:
            future.result()
        except UserError as error:
            self.failed.emit(str(error))
        except Cancelled:
            pass

    def _ensure_live_map(self, feedback: Feedback) -> "LiveMap[ClassRun]":
        if self.live_map is None:
            from ...engine.live.preview import PreviewWriter

            run = api.open_run(self._run_directory)
            if not isinstance(run, ClassRun):
                raise UserError(tr("Make a class map with the default method to draw on it."))
            live_map = run.live(feedback=feedback)
            raster_paths = {"prediction": run.prediction.resolve(), "entropy": run.entropy.resolve()}
            self._preview_directory.mkdir(parents=True)
            self._preview_writer = PreviewWriter(live_map, raster_paths, self._preview_directory)
            self.live_map = live_map
            _, x_step, _, _, _, y_step = live_map.grid.transform
            height_m, width_m = live_map.grid.cell_size_m
            self._post_to_main_thread(self.opened.emit, live_map.reach, (width_m / x_step, height_m / -y_step))
        return self.live_map

    @translate_errors()
    def _update_preview(self, request: PreviewRequest) -> None:
        """Apply `request`, then render the visible area at screen resolution, the outline and the full resolution.

        A newer request cancels only the last two steps, so that a continuous stream of edits still updates the view.
        """

        def is_superseded() -> bool:
            return self._is_closed or request is not self._latest_request

        if is_superseded():
            return
        feedback = _CancellationFeedback(lambda: self._is_closed)
        detail_feedback = _CancellationFeedback(is_superseded)

        live_map = self._ensure_live_map(feedback)
        stations = None if request.stations is None else request.stations.read_stations()
        strokes = live_map.strokes
        if request.strokes is not None:  # The run can also have strokes from a script, which stay.
            strokes = [*(stroke for stroke in strokes if not is_stroke_table_id(stroke.id)), *request.strokes]
        change = live_map.update(strokes, stations, feedback)
        self._preview_writer.invalidate(change)
        if change.windows:
            self._post_to_main_thread(self.map_changed.emit)
        self._post_to_main_thread(self.strokes_checked.emit, list(live_map.problems.values()), len(live_map.conflicts))
        if self._preview_writer.is_current:
            return

        raster_paths = self._preview_writer.write_view(request.view_bounds, request.view_width_px, feedback)
        if raster_paths is None:  # The full resolution is just as fast.
            raster_paths = self._preview_writer.write_full(feedback)
        self._post_to_main_thread(self.preview_ready.emit, raster_paths)
        if change.windows:
            polygon_wkts, area_m2 = self._preview_writer.trace_change(change, detail_feedback)
            self._post_to_main_thread(self.outline_ready.emit, polygon_wkts, area_m2)
        if not self._preview_writer.is_current:
            self._post_to_main_thread(self.preview_ready.emit, self._preview_writer.write_full(detail_feedback))

    @translate_errors()
    def _save_run(self, output_directory: Path) -> None:
        saved_run = None
        if self.live_map is not None and self.is_modified:
            saved_run = self.live_map.save(output_directory, feedback=_CancellationFeedback(lambda: self._is_closed))
        self._post_to_main_thread(self.saved.emit, saved_run)
