"""Compilation of a list of strokes into an `EditedMap`, and the conflicts that result."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from osgeo import ogr

from ..core.arrays import IntArray, ObjectArray
from ..core.windows import intersect_windows
from ..io.errors import translate_read_errors
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.rasterise import PolygonMask
from ..observations.evidence.conflicts import get_source_names
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from .context import EditContext
from .edited_map import EditedMap, Effect, Lock, TileReader, match_sorted
from .effects import EffectBuilder
from .rasters import StoredMap, sample_tiles
from .shapes import Shape, build_shape
from .stroke import ADDED_STATION, WITHDRAWN_STATION, Stroke


class StrokeConflicts(NamedTuple):
    """The cells in which one class of one stroke is overruled. Each array is (conflict_count,)."""

    stroke: Stroke
    class_index: int
    flat_indices: IntArray
    prevailing_classes: IntArray
    overriding_sources: ObjectArray  # "samples", or the name of a layer of evidence.


@dataclass(frozen=True, eq=False)
class CompiledEdits:
    edited_map: EditedMap
    shapes: dict[Stroke, Shape]  # Of the valid strokes, in drawing order.
    problems: dict[Stroke, str]  # Why each of the others is not used.
    effects_by_key: dict[Hashable, Effect]  # A key holds all that its effect depends on.

    @cached_property
    def conflicts(self) -> list[StrokeConflicts]:
        """Each stroke's conflicts with the observations, and with the locks that precede it."""
        observed_indices, observed_classes, source_names = self._list_observations()
        conflicts = []
        locks: list[Effect] = []
        effects_by_shape = {effect.shape: effect for effect in self.edited_map.effects}
        for shape in self.shapes.values():
            effect = effects_by_shape.get(shape)
            if effect and effect.lock:
                locks.append(effect)
            for assignment in shape.assignments:
                _, rows = match_sorted(assignment.flat_indices, observed_indices)
                locked_indices = self._find_locked_cells(shape, assignment.flat_indices, locks)
                locked_indices = np.setdiff1d(locked_indices, observed_indices[rows], assume_unique=True)
                locked_classes = self.edited_map.sample_codes(locked_indices) if len(locked_indices) else locked_indices
                flat_indices = np.concatenate([observed_indices[rows], locked_indices])
                classes = np.concatenate([observed_classes[rows], locked_classes.astype(np.int64) - 1])
                sources = np.concatenate([source_names[rows], np.full(len(locked_indices), "locked", object)])
                is_conflict = ((classes == assignment.class_index) == assignment.is_exclusion) & (classes >= 0)
                if is_conflict.any():
                    arrays = (values[is_conflict] for values in (flat_indices, classes, sources))
                    conflicts.append(StrokeConflicts(shape.stroke, assignment.class_index, *arrays))
        return conflicts + self._list_alternative_conflicts()

    def _list_alternative_conflicts(self) -> list[StrokeConflicts]:
        """Return the cells in which a sample's alternatives rule out the class that a stroke assigns."""
        conflicts = []
        for shape in self.shapes.values():
            for assignment in shape.assignments:
                class_index = assignment.class_index
                flat_indices = self.edited_map.context.find_ruled_out_cells(assignment.flat_indices, class_index)
                if len(flat_indices) and not assignment.is_exclusion and shape.stroke.kind != ADDED_STATION:
                    classes = self.edited_map.sample_codes(flat_indices).astype(np.int64) - 1
                    sources = np.full(len(flat_indices), "samples", object)
                    conflicts.append(StrokeConflicts(shape.stroke, class_index, flat_indices, classes, sources))
        return conflicts

    def _list_observations(self) -> tuple[IntArray, IntArray, ObjectArray]:
        """Return the sorted cells of the hard data and the added stations, their classes on the map, and sources."""
        context = self.edited_map.context
        hard_data = context.hard_data
        protected_indices = self.edited_map.protected_flat_indices
        hard_data = hard_data.select_rows(np.isin(context.grid.ravel_cells(hard_data.cells), protected_indices))
        stations = [shape.flat_indices for shape in self.shapes.values() if shape.stroke.kind == ADDED_STATION]
        if not stations:
            return protected_indices, hard_data.target, get_source_names(hard_data.origins)

        station_indices = np.setdiff1d(np.concatenate(stations), protected_indices)
        station_classes = self.edited_map.sample_codes(station_indices).astype(np.int64) - 1
        flat_indices = np.concatenate([protected_indices, station_indices])
        sources = np.concatenate(
            [get_source_names(hard_data.origins), np.full(len(station_indices), "samples", object)]
        )
        order = np.argsort(flat_indices)
        return flat_indices[order], np.concatenate([hard_data.target, station_classes])[order], sources[order]

    def _find_locked_cells(self, shape: Shape, flat_indices: IntArray, lock_effects: Sequence[Effect]) -> IntArray:
        grid = self.edited_map.context.grid
        locks = [
            effect.lock
            for effect in lock_effects
            if effect.lock and intersect_windows(effect.shape.window, shape.window)
        ]
        if not locks:
            return flat_indices[:0]
        masks = sample_tiles(
            lambda tile: np.array([lock.rasterise(tile, 1, grid) for lock in locks]), flat_indices, grid
        )
        return flat_indices[masks.any(axis=0)]


@dataclass(frozen=True)
class EditCompiler:
    unedited_map: StoredMap
    context: EditContext
    # By `Stroke.key`, the map from which a lock takes its values. Any other lock keeps the map of the earlier strokes.
    lock_sources: Mapping[tuple[str, str, str], TileReader] = field(default_factory=dict)

    def compile(
        self,
        strokes: Sequence[Stroke],
        inactive_strokes: Collection[Stroke],
        feedback: Feedback,
        earlier_result: CompiledEdits | None = None,
    ) -> CompiledEdits:
        """Compile `strokes`, reusing what has not changed since `earlier_result`.

        The `inactive_strokes` are validated but not applied, because the unedited map already follows them.
        """
        known_shapes = earlier_result.shapes if earlier_result else {}
        shapes = {}
        problems = {}
        for stroke in strokes:
            feedback.check_cancelled()
            try:
                shapes[stroke] = known_shapes.get(stroke) or self._build_mapped_shape(stroke)
            except UserError as error:
                problems[stroke] = str(error)

        known_effects = {}
        if earlier_result and earlier_result.edited_map.unedited_map is self.unedited_map:
            known_effects = earlier_result.effects_by_key
        faults = [shape for shape in shapes.values() if shape.stroke.kind == "fault"]
        effects_by_key: dict[Hashable, Effect] = {}
        for stroke, shape in list(shapes.items()):
            feedback.check_cancelled()
            if stroke in inactive_strokes:
                if stroke.kind == WITHDRAWN_STATION:  # Its cell is no longer hard data.
                    effects_by_key[shape] = known_effects.get(shape) or Effect(shape)
                continue
            nearby_faults = tuple(fault for fault in faults if intersect_windows(fault.window, shape.window))
            earlier_map = EditedMap(self.unedited_map, self.context, ())
            if stroke.kind in ("contact", "lock"):
                earlier_effects = tuple(effect for effect in effects_by_key.values() if not effect.lock)
                earlier_map = replace(earlier_map, effects=earlier_effects).restrict(shape.window)
            key = (shape, nearby_faults, earlier_map.effects)
            try:
                effects_by_key[key] = known_effects.get(key) or self._build_effect(shape, earlier_map, nearby_faults)
            except UserError as error:
                problems[stroke] = str(error)
                del shapes[stroke]
        edited_map = EditedMap(self.unedited_map, self.context, tuple(effects_by_key.values()))
        return CompiledEdits(edited_map, shapes, problems, effects_by_key)

    def _build_mapped_shape(self, stroke: Stroke) -> Shape:
        shape = build_shape(stroke, self.context)
        if stroke.kind == "lock":
            is_mapped = min(shape.window.shape) > 0
        else:
            is_mapped = bool(self.unedited_map.sample("prediction", shape.flat_indices).any())
        if not is_mapped:
            raise UserError(tr("The edit lies outside the mapped area. Draw on the map, and in the map's CRS."))
        return shape

    def _build_effect(self, shape: Shape, earlier_map: EditedMap, drawn_faults: Sequence[Shape]) -> Effect:
        if shape.stroke.kind == "lock":
            source = self.lock_sources.get(shape.stroke.key, earlier_map.read_tile)
            return Effect(shape, lock=Lock(build_polygon_mask([shape.geometry]), source))
        if shape.radius_m == 0:
            return Effect(shape, assignments=shape.assignments)
        traces = [vertices for vertices, window in self.context.fault_traces if intersect_windows(window, shape.window)]
        traces += [vertices for fault in drawn_faults for vertices in fault.lines]
        return EffectBuilder(shape, earlier_map, traces).build_effect()


def build_polygon_mask(geometries: Sequence[ogr.Geometry]) -> PolygonMask:
    name = tr("Locked ground")
    with translate_read_errors(name):
        return PolygonMask(name, [part for geometry in geometries for part in iter_simple_geometries(geometry)])
