"""The live editor of a class map: a history of lists of strokes, each of which the edit operator renders."""

import datetime
import getpass
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, TypedDict, Unpack

from ..core.arrays import FloatArray, IntArray
from ..editing.rasters import StoredMap
from ..editing.stroke import STATION_KINDS, Conflict, Stroke
from ..editing.unedited import get_final_paths, get_unedited_paths, select_base
from ..io.raster.quantisation import decode_fractions
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.files import METADATA_FILENAME
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..runtime.requirements import translate_errors
from .change import Change, EditState
from .rendering import MapRenderer
from .reopening import prepare_editing, save_edited_run
from .stations import Station, StationComparer, insert_station_strokes


class StrokeDetails(TypedDict, total=False):
    """The optional keyword arguments of every method that adds a stroke."""

    observed: bool  # By default a stroke is interpretation.
    author: str  # By default `LiveMap.author`.
    date: str  # By default today's.
    note: str
    feedback: Feedback | None


class LiveMap[Result]:
    """Geometries are WKT in the map's CRS, a radius is in metres, and a window is (row, column, rows, columns).

    Any thread may call any method. One that raises, as when its `feedback` cancels it, leaves the map as it was.
    """

    @translate_errors()
    def __init__(
        self,
        run_path: Path,
        predictors: Any = None,
        feedback: Feedback | None = None,
        *,
        build_result: Callable[[RunDirectory], Result],
    ) -> None:
        """Use `ClassRun.live` instead. `build_result` converts a saved run to the return value of `save`."""
        feedback = feedback or Feedback()
        self._run = open_run_directory(run_path.resolve())
        self._run_stamp = self._read_run_stamp()
        self._predictor_sources = predictors
        self._build_result = build_result
        self._prepared = prepare_editing(self._run, predictors, feedback)
        self._is_in_inputs = cache(self._prepared.is_in_inputs)
        self._open_base = cache(self._open_stored_map)
        self._station_comparer = StationComparer(self._run, self._prepared.context)
        self._renderer = MapRenderer()
        self._lock = threading.RLock()
        self._history = [self._build_state(tuple(self._prepared.drawn_strokes), {}, None, feedback)]
        self._redo_stack: list[EditState] = []

        self.grid = self._prepared.context.grid
        self.class_names = self._prepared.context.class_names
        self.reach = self._prepared.context.default_radius_m  # The radius of a stroke that has none of its own.
        self.author = ""
        with suppress(OSError, KeyError):
            self.author = getpass.getuser()

    @property
    def strokes(self) -> list[Stroke]:
        return [stroke for stroke in self._history[-1].strokes if stroke.kind not in STATION_KINDS]

    @property
    def conflicts(self) -> list[Conflict]:
        return list(self._history[-1].conflicts)

    @property
    def problems(self) -> dict[str, str]:
        """By id, why a stroke or a station that `update` was given is not used."""
        return dict(self._history[-1].problems)

    @property
    def in_run(self) -> list[str]:
        """The ids of the strokes that the run's input layers have too. Only a new run can take those out of the map."""
        state = self._history[-1]
        return [stroke.id for stroke in state.strokes if stroke in state.repeated_strokes]

    @property
    def is_modified(self) -> bool:
        """Whether the edits differ from those that the run was saved with."""
        return self._history[-1].effective_strokes != self._history[0].effective_strokes

    def paint(self, shape: str, name: str, radius: float | None = None, **details: Unpack[StrokeDetails]) -> Change:
        """Put the class `name` at a point, along a line or over a polygon."""
        return self._add_stroke("paint", shape, name=name, radius=radius, **details)

    def contact(
        self, line: str, left: str, right: str, radius: float | None = None, **details: Unpack[StrokeDetails]
    ) -> Change:
        """Make two classes meet at `line`. `left` and `right` are as seen along it."""
        return self._add_stroke("contact", line, left=left, right=right, radius=radius, **details)

    def exclude(self, shape: str, name: str, radius: float | None = None, **details: Unpack[StrokeDetails]) -> Change:
        """Remove the class `name` from a point, a line or a polygon."""
        return self._add_stroke("exclude", shape, name=name, radius=radius, **details)

    def fault(self, line: str, radius: float | None = None, **details: Unpack[StrokeDetails]) -> Change:
        """Extend the units on each side up to `line`, and stop other strokes at it."""
        return self._add_stroke("fault", line, radius=radius, **details)

    def bedding(
        self,
        point: str,
        dip: float,
        dip_direction: float,
        overturned: bool = False,
        radius: float | None = None,
        **details: Unpack[StrokeDetails],
    ) -> Change:
        """Turn the nearby contacts along the strike. `dip_direction` counts from true north."""
        orientation = {"dip": dip, "dip_direction": dip_direction, "overturned": overturned}
        return self._add_stroke("bedding", point, radius=radius, **orientation, **details)

    def lock(self, polygon: str, **details: Unpack[StrokeDetails]) -> Change:
        """Keep the map inside `polygon` as it is now, against later strokes and against updates."""
        return self._add_stroke("lock", polygon, **details)

    @translate_errors()
    def update(
        self, strokes: Iterable[Stroke], stations: Iterable[Station] | None = None, feedback: Feedback | None = None
    ) -> Change:
        """Replace all strokes, from the first drawn to the last, in one step. Invalid ones go to `problems`.

        `stations` has the x, y and class of every point sample, changed or not. None leaves them as they are.
        """
        with self._lock:
            state = self._history[-1]
            station_strokes = [stroke for stroke in state.strokes if stroke.kind in STATION_KINDS]
            station_problems = state.station_problems
            if stations is not None:
                station_strokes, station_problems = self._station_comparer.build_strokes(stations)
            all_strokes = insert_station_strokes(list(strokes), station_strokes, state.strokes)
            return self._push_state(self._build_state(all_strokes, station_problems, state, feedback or Feedback()))

    def undo(self) -> Change:
        """Take back the last step, if there is one."""
        with self._lock:
            state = self._history[-1]
            if len(self._history) > 1:
                self._redo_stack.append(self._history.pop())
            return Change(self._render, state, self._history[-1])

    def redo(self) -> Change:
        with self._lock:
            state = self._history[-1]
            if self._redo_stack:
                self._history.append(self._redo_stack.pop())
            return Change(self._render, state, self._history[-1])

    def prediction(
        self, window: Sequence[int] | None = None, stride: int = 1, feedback: Feedback | None = None
    ) -> IntArray:
        """Return the class codes, from 1 with 0 for NoData, of every `stride`-th row and column of `window`."""
        return self._render(self._history[-1], "prediction", window, stride, feedback)[0]

    def entropy(
        self, window: Sequence[int] | None = None, stride: int = 1, feedback: Feedback | None = None
    ) -> FloatArray:
        """Return the entropy, from 0 to 1 with NaN for NoData, with the layout of `prediction`."""
        return decode_fractions(self._render(self._history[-1], "entropy", window, stride, feedback)[0])

    def probabilities(self, window: Sequence[int]) -> FloatArray:
        """Return (class_count, row_count, column_count) of a small `window`, with NaN for NoData."""
        return decode_fractions(self._render(self._history[-1], "probabilities", window, 1, None))

    @translate_errors()
    def save(self, out: str | os.PathLike[str], overwrite: bool = False, feedback: Feedback | None = None) -> Result:
        """Write the map as it stands to the run directory `out`, as an update that has no new evidence."""
        self._check_run_unchanged()
        strokes = self._history[-1].strokes
        saved_run = save_edited_run(
            self._run, strokes, self._predictor_sources, Path(out), overwrite, feedback or Feedback()
        )
        return self._build_result(saved_run)

    @translate_errors()
    def _render(
        self, state: EditState, raster_name: str, window: Sequence[int] | None, stride: int, feedback: Feedback | None
    ) -> IntArray:
        self._check_run_unchanged()
        return self._renderer.render(state.compiled.edited_map, raster_name, window, stride, feedback or Feedback())

    @translate_errors()
    def _add_stroke(self, kind: str, wkt: str, feedback: Feedback | None = None, **attributes: Any) -> Change:
        with self._lock:
            state = self._history[-1]
            used_ids = {stroke.id for stroke in state.strokes}
            stroke_id = next(str(number) for number in count(len(used_ids) + 1) if str(number) not in used_ids)
            defaults: dict[str, Any] = {"author": self.author, "date": datetime.date.today().isoformat()}
            strokes = (*state.strokes, Stroke(stroke_id, kind, wkt, **(defaults | attributes)))
            new_state = self._build_state(strokes, state.station_problems, state, feedback or Feedback())
            if stroke_id in new_state.problems:
                raise UserError(new_state.problems[stroke_id])
            return self._push_state(new_state)

    def _push_state(self, new_state: EditState) -> Change:
        state = self._history[-1]
        if (new_state.strokes, new_state.problems) != (state.strokes, state.problems):
            self._history.append(new_state)
            self._redo_stack.clear()
        return Change(self._render, state, self._history[-1])

    def _build_state(
        self,
        strokes: tuple[Stroke, ...],
        station_problems: dict[str, str],
        earlier_state: EditState | None,
        feedback: Feedback,
    ) -> EditState:
        self._check_run_unchanged()
        uses_final_map, merged_strokes = select_base(self._run, self._prepared.drawn_strokes, set(strokes))
        repeated_strokes = frozenset(filter(self._is_in_inputs, strokes))
        compiled = self._prepared.compile(
            self._open_base(uses_final_map),
            strokes,
            repeated_strokes.union(merged_strokes),
            feedback,
            earlier_state.compiled if earlier_state else None,
        )
        return EditState(strokes, repeated_strokes, compiled, station_problems)

    def _open_stored_map(self, uses_final_map: bool) -> StoredMap:
        paths = get_final_paths(self._run) if uses_final_map else get_unedited_paths(self._run)
        return StoredMap(paths, self._run.grid, len(self._prepared.context.class_names))

    def _read_run_stamp(self) -> tuple[int, int] | None:
        path = self._run.path / METADATA_FILENAME
        return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None

    def _check_run_unchanged(self) -> None:
        if self._read_run_stamp() != self._run_stamp:
            message = tr("The run in {folder} has been moved or replaced while it was being edited. Open it again.")
            raise UserError(message.format(folder=self._run.path))
