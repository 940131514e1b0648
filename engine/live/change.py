"""The state of a live map after one step, and the difference between two states."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import BoolArray, IntArray
from ..core.windows import Window
from ..editing.compiler import CompiledEdits
from ..editing.rasters import list_tiles
from ..editing.stroke import Conflict, Stroke
from ..runtime.feedback import Feedback


@dataclass(frozen=True, eq=False)
class EditState:
    strokes: tuple[Stroke, ...]  # In drawing order, including those that stand for stations.
    repeated_strokes: frozenset[Stroke]  # Those that the run's input layers have too.
    compiled: CompiledEdits
    station_problems: dict[str, str]

    @cached_property
    def problems(self) -> dict[str, str]:
        problems = self.compiled.problems
        return self.station_problems | {stroke.id: problems[stroke] for stroke in self.strokes if stroke in problems}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        context = self.compiled.edited_map.context
        own_strokes = set(self.strokes) - self.repeated_strokes
        conflicts = []
        for stroke, _, flat_indices, class_indices, _ in self.compiled.conflicts:
            if stroke in own_strokes:
                centres = context.grid.get_cell_centres(context.grid.unravel_indices(flat_indices)).tolist()
                for (x, y), class_index in zip(centres, class_indices, strict=True):
                    conflicts.append(Conflict(stroke.id, x, y, context.class_names[class_index]))
        return conflicts

    @property
    def effective_strokes(self) -> list[Stroke]:
        """The valid strokes that are not part of the run's inputs."""
        return [
            stroke for stroke in self.strokes if stroke in self.compiled.shapes and stroke not in self.repeated_strokes
        ]


# From a state, a raster's name, a window, a stride and a feedback: the stored values (band_count, rows, columns).
type StateRenderer = Callable[[EditState, str, Sequence[int] | None, int, Feedback | None], IntArray]


@dataclass(frozen=True)
class Change:
    """What one step did. Each attribute is computed on first use."""

    _render: StateRenderer
    _before: EditState
    _after: EditState

    @cached_property
    def windows(self) -> list[Window]:
        """No cell outside these has changed in any way."""
        before = self._before.compiled.edited_map
        after = self._after.compiled.edited_map
        if before.unedited_map is not after.unedited_map:
            return [after.context.grid.full_window]
        changed_effects = set(before.effects) ^ set(after.effects)
        old_order, new_order = (
            [effect for effect in effects if effect not in changed_effects]
            for effects in (before.effects, after.effects)
        )
        changed_effects.update(old for old, new in zip(old_order, new_order, strict=True) if old is not new)
        return sorted({effect.shape.window for effect in changed_effects})

    @cached_property
    def cells(self) -> IntArray:
        """(cell_count, 2): the row and column of each cell that has changed its class."""
        grid = self._after.compiled.edited_map.context.grid
        tiles = sorted({tile for window in self.windows for tile in list_tiles(window, 1, grid)})
        cells = [np.argwhere(self.changed(tile)) + tile.origin for tile in tiles]
        return np.concatenate([np.zeros((0, 2), np.int64), *cells])

    def changed(
        self, window: Sequence[int] | None = None, stride: int = 1, feedback: Feedback | None = None
    ) -> BoolArray:
        """Return `cells` as an image, with the layout of `LiveMap.prediction`."""
        before, after = (
            self._render(state, "prediction", window, stride, feedback)[0] for state in (self._before, self._after)
        )
        return np.not_equal(before, after)

    @property
    def conflicts(self) -> list[Conflict]:
        """The conflicts that are new."""
        known_conflicts = set(self._before.conflicts)
        return [conflict for conflict in self._after.conflicts if conflict not in known_conflicts]

    @property
    def problems(self) -> dict[str, str]:
        """By id, why a new stroke or station could not be used."""
        known_problems = self._before.problems
        return {key: problem for key, problem in self._after.problems.items() if known_problems.get(key) != problem}
