"""The edit operator: a deterministic function from the stored votes of the unedited map to the final ones.

Whatever the order of the strokes, the operations are applied in these stages, of which a later one prevails:
resampling by faults and bedding, spreading and fading, the shapes' own cells, stations, and locks. Within a stage the
later stroke prevails, except among locks. No operation changes a cell of hard data.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import BoolArray, IntArray, isin_sorted
from ..core.windows import Window, intersect_windows
from ..io.grid import Grid
from ..io.raster.quantisation import FRACTION_STEP_COUNT
from ..io.vector.rasterise import PolygonMask
from .context import EditContext
from .operations import Assignment, Resampling, SoftOperation, normalise_votes
from .rasters import StoredMap, sample_tiles
from .shapes import Shape
from .stroke import ADDED_STATION, WITHDRAWN_STATION

# From a tile and a stride: the votes (class_count, row_count, column_count) and the codes (row_count, column_count).
type TileReader = Callable[[Window, int], tuple[IntArray, IntArray]]


@dataclass(frozen=True, eq=False)
class Lock:
    """Ground that takes its values from another map."""

    polygon_mask: PolygonMask
    read_source_tile: TileReader

    def rasterise(self, tile: Window, stride: int, grid: Grid) -> BoolArray:
        """Return (row_count, column_count): whether the lock covers each of every `stride`-th cell of `tile`."""
        west, x_step, _, north, _, y_step = grid.get_subgrid(tile).transform
        offset = (1 - stride) / 2
        transform = (west + offset * x_step, stride * x_step, 0.0, north + offset * y_step, 0.0, stride * y_step)
        shape = (-(-tile.row_count // stride), -(-tile.column_count // stride))
        return self.polygon_mask.rasterise(Grid(transform, shape, grid.crs)) > 0


@dataclass(frozen=True, eq=False)
class Effect:
    """The operations of one stroke."""

    shape: Shape
    soft_operations: tuple[SoftOperation, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    lock: Lock | None = None


@dataclass(frozen=True)
class EditedMap:
    """`unedited_map` under `effects`, which are in drawing order. It is immutable and thread-safe."""

    unedited_map: StoredMap
    context: EditContext
    effects: tuple[Effect, ...]

    @cached_property
    def protected_flat_indices(self) -> IntArray:
        """The sorted cells of the run's hard data, except those whose stations are withdrawn."""
        flat_indices = self.context.grid.ravel_cells(self.context.hard_data.cells)
        for effect in self.effects:
            if effect.shape.stroke.kind == WITHDRAWN_STATION:
                flat_indices = flat_indices[~np.isin(flat_indices, effect.shape.flat_indices)]
        return flat_indices

    def restrict(self, window: Window) -> Self:
        """Return a map that equals this one inside `window`, without the effects that cannot reach it."""
        effects = tuple(effect for effect in self.effects if intersect_windows(effect.shape.window, window))
        return replace(self, effects=effects)

    def read_tile(self, tile: Window, stride: int = 1) -> tuple[IntArray, IntArray]:
        """A `TileReader`. Both arrays may be read-only."""
        votes, codes = self.unedited_map.read_tile(tile, stride)
        local_map = self.restrict(tile)
        if not local_map.effects:
            return votes, codes
        grid = self.context.grid
        rows, columns = (np.arange(axis.start, axis.stop, stride, dtype=np.int64) for axis in tile.slices)
        flat_indices = rows[:, np.newaxis] * grid.shape[1] + columns
        flat_votes, flat_codes = local_map.apply(flat_indices.ravel(), votes.reshape(len(votes), -1), codes.ravel())
        votes = flat_votes.reshape(votes.shape)
        codes = flat_codes.reshape(codes.shape)

        for lock in (effect.lock for effect in reversed(local_map.effects) if effect.lock):
            is_locked = lock.rasterise(tile, stride, grid) & (codes > 0)
            if is_locked.any():
                locked_votes, locked_codes = lock.read_source_tile(tile, stride)
                is_locked &= (locked_codes > 0) & ~isin_sorted(flat_indices, local_map.protected_flat_indices)
                if self.context.training_set.evidence.uncertain_labels is not None:
                    is_ruled_out = self.context.compute_ruled_out_mask(flat_indices[is_locked])
                    is_locked[is_locked] = ~(is_ruled_out * locked_votes[:, is_locked]).any(axis=0)
                np.copyto(votes, locked_votes, where=is_locked)
                np.copyto(codes, locked_codes, where=is_locked)
        return votes, codes

    def sample_codes(self, flat_indices: IntArray) -> IntArray:
        return sample_tiles(lambda tile: self.read_tile(tile)[1][np.newaxis], flat_indices, self.context.grid)[0]

    def apply(self, flat_indices: IntArray, unedited_votes: IntArray, codes: IntArray) -> tuple[IntArray, IntArray]:
        """Return new votes (class_count, cell_count) and codes at the sorted `flat_indices`, ignoring any locks."""
        votes = unedited_votes.copy()
        is_touched = np.zeros(len(codes), bool)

        def locate[Operation: SoftOperation | Assignment](
            operations: Sequence[Operation],
        ) -> Iterator[tuple[Operation, IntArray, IntArray]]:
            """Yield each operation with the indices of its editable cells, in `flat_indices` and among its own."""
            for operation in operations:
                indices, own_indices = match_sorted(flat_indices, operation.flat_indices)
                is_editable = (codes[indices] > 0) & ~isin_sorted(flat_indices[indices], self.protected_flat_indices)
                if is_editable.any():
                    is_touched[indices[is_editable]] = True
                    yield operation, indices[is_editable], own_indices[is_editable]

        soft_operations = [operation for effect in self.effects for operation in effect.soft_operations]
        soft_operations.sort(key=lambda operation: not isinstance(operation, Resampling))
        for operation, indices, own_indices in locate(soft_operations):
            votes[:, indices] = operation.apply(votes[:, indices].astype(np.int32), own_indices)
        if self.context.training_set.evidence.exclusions is not None:
            indices = np.flatnonzero(is_touched)
            is_violated = (self.context.compute_forbidden_mask(flat_indices[indices]) * votes[:, indices]).any(axis=0)
            votes[:, indices[is_violated]] = unedited_votes[:, indices[is_violated]]

        is_excluded = np.zeros(votes.shape, bool)
        effects = sorted(self.effects, key=lambda effect: effect.shape.stroke.kind == ADDED_STATION)
        for effect in effects:
            for assignment, indices, _ in locate(effect.assignments):
                if assignment.is_exclusion:
                    is_excluded[assignment.class_index, indices] = True
                    continue
                if effect.shape.stroke.kind != ADDED_STATION:
                    ruled_out_indices = self.context.find_ruled_out_cells(flat_indices[indices], assignment.class_index)
                    indices = indices[~np.isin(flat_indices[indices], ruled_out_indices)]
                is_excluded[:, indices] = False
                votes[:, indices] = 0
                votes[assignment.class_index, indices] = FRACTION_STEP_COUNT
        indices = np.flatnonzero(is_excluded.any(axis=0))
        if len(indices):
            candidates = [votes[:, indices], unedited_votes[:, indices]]
            votes[:, indices] = self._apply_exclusions(flat_indices[indices], is_excluded[:, indices], candidates)

        indices = np.flatnonzero(is_touched)
        new_codes = codes.copy()
        new_codes[indices] = _select_codes(votes[:, indices], unedited_votes[:, indices], codes[indices])
        return votes, new_codes

    def _apply_exclusions(self, flat_indices: IntArray, is_excluded: BoolArray, candidates: list[IntArray]) -> IntArray:
        """Return the first of the votes `candidates` that leave an allowed class, else the nearest sample's class."""
        is_allowed = ~is_excluded & ~self.context.compute_forbidden_mask(flat_indices)
        has_no_class = ~is_allowed.any(axis=0)  # Exclusions of every class cancel out.
        is_allowed[:, has_no_class] = ~self.context.compute_ruled_out_mask(flat_indices[has_no_class])
        weights = np.zeros(is_allowed.shape, np.int32)
        for votes in candidates:
            weights += votes * is_allowed * ~weights.any(axis=0)
        indices = np.flatnonzero(~weights.any(axis=0))
        if len(indices):
            distances_m = np.nan_to_num(self.context.compute_class_distances(flat_indices[indices]))
            weights[np.where(is_allowed[:, indices], distances_m, np.inf).argmin(axis=0), indices] = 1
        return normalise_votes(weights)


def match_sorted(first: IntArray, second: IntArray) -> tuple[IntArray, IntArray]:
    """Return the indices, in each of two sorted arrays of distinct values, of the values that both have."""
    if not len(first):
        return first, first
    start, stop = np.searchsorted(second, (first[0], first[-1] + 1))
    first_indices = np.searchsorted(first, second[start:stop])
    is_common = first[first_indices] == second[start:stop]
    return first_indices[is_common], start + np.flatnonzero(is_common)


def _select_codes(votes: IntArray, unedited_votes: IntArray, unedited_codes: IntArray) -> IntArray:
    """Return the most probable class's code, or the unedited code where the edits leave the grounds for it.

    To keep the order of a column, the model may predict another class than the most probable one.
    """
    modes = votes.argmax(axis=0)
    cell_indices = np.arange(len(modes))
    has_same_mode = (modes == unedited_votes.argmax(axis=0)) & (2 * votes[modes, cell_indices] <= FRACTION_STEP_COUNT)
    is_kept = has_same_mode & (votes[unedited_codes - 1, cell_indices] > 0)
    return np.where(is_kept | (votes == unedited_votes).all(axis=0), unedited_codes, modes + 1)
