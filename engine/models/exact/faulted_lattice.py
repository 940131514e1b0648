"""A lattice whose interpolation does not cross faults."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, override

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ...core.evidence import Fault
from ...core.lattice import Lattice
from ...core.polylines import list_touched_squares
from ...core.windows import Window
from ...geostatistics.fault_barriers import MIN_SEPARATING_TURNS, FaultBarriers

_MIN_WEIGHT = 1e-6  # A node of bilinear weight 0 still serves if faults separate a cell from the three others.
_CORNER_OFFSETS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


class _Crossings(NamedTuple):
    """The pairs of a fault and a square that it touches, sorted by square. A square has the index of its first node."""

    counts: IntArray  # (node_row_count, node_column_count)
    starts: IntArray  # Of the same shape: the index of each square's first pair.
    fault_indices: IntArray  # (pair_count,)
    corner_turns: FloatArray  # (4, pair_count) the angle that the fault subtends at each node of the square.


@dataclass(frozen=True)
class FaultedLattice(Lattice):
    """A cell is interpolated from those of its four nodes that no fault separates from it, if there are any."""

    barriers: FaultBarriers  # In rows and columns.

    @override
    def interpolate_points(self, cells: IntArray) -> FloatArray:
        values = super().interpolate_points(cells)
        rows = self._find_bracketing_nodes(cells[:, 0], axis=0)
        columns = self._find_bracketing_nodes(cells[:, 1], axis=1)
        is_near_fault = self._crossings.counts[rows.lower, columns.lower] > 0
        values[is_near_fault] = self._interpolate_near_faults(cells[is_near_fault]).T
        return values

    @override
    def interpolate_window(self, window: Window, channels: IntArray | slice = slice(None)) -> FloatArray:
        raster = super().interpolate_window(window, channels)
        rows, columns = self._find_window_nodes(window)
        is_near_fault = self._crossings.counts[rows.lower].take(columns.lower, axis=1) > 0
        cells = np.argwhere(is_near_fault) + window.origin
        if len(cells):
            raster[:, is_near_fault] = self._interpolate_near_faults(cells, channels)
        return raster

    @cached_property
    def _crossings(self) -> _Crossings:
        shape = self.images.shape[1:]
        squares_by_fault = [
            np.unique(np.ravel_multi_index(list_touched_squares((trace - self.offset) / self.step).T, shape, "clip"))
            for trace in self.barriers.traces
        ]
        squares = np.concatenate(squares_by_fault)
        order = np.argsort(squares)
        fault_indices = np.arange(len(squares_by_fault)).repeat([*map(len, squares_by_fault)])[order]
        first_nodes = np.column_stack(np.unravel_index(squares[order], shape))
        corners = np.minimum(first_nodes + _CORNER_OFFSETS[:, np.newaxis], np.subtract(shape, 1))
        corner_turns = [
            self.barriers.polylines.compute_subtended_turns(fault_indices, *cells.T)
            for cells in corners * self.step + self.offset
        ]
        counts = np.bincount(squares, minlength=self.images[0].size)
        starts = counts.cumsum() - counts
        return _Crossings(counts.reshape(shape), starts.reshape(shape), fault_indices, np.array(corner_turns))

    def _find_separated_nodes(self, cells: IntArray, squares: tuple[IntArray, IntArray]) -> BoolArray:
        """Return whether a fault separates `cells` from each node `(4, point_count)` of their crossed `squares`."""
        crossings = self._crossings
        counts = crossings.counts[squares]
        pairs = concatenate_ranges(crossings.starts[squares], counts)
        south, east = cells.T.repeat(counts, axis=1)
        turns = self.barriers.polylines.compute_subtended_turns(crossings.fault_indices[pairs], south, east)
        is_separated = np.abs(crossings.corner_turns.take(pairs, axis=1) - turns) > MIN_SEPARATING_TURNS
        return np.logical_or.reduceat(is_separated, counts.cumsum() - counts, axis=1)

    def _interpolate_near_faults(self, cells: IntArray, channels: IntArray | slice = slice(None)) -> FloatArray:
        """Return the values `(channel_count, point_count)` at `cells`."""
        rows = self._find_bracketing_nodes(cells[:, 0], axis=0)
        columns = self._find_bracketing_nodes(cells[:, 1], axis=1)
        node_rows = np.array([rows.lower, rows.lower, rows.upper, rows.upper])
        node_columns = np.array([columns.lower, columns.upper, columns.lower, columns.upper])
        row_weights = np.array([1 - rows.fraction, rows.fraction]).repeat(2, axis=0)
        column_weights = np.tile([1 - columns.fraction, columns.fraction], (2, 1))

        is_separated = self._find_separated_nodes(cells, (rows.lower, columns.lower))
        is_used = ~is_separated | is_separated.all(axis=0)
        weights = is_used * np.maximum(row_weights * column_weights, _MIN_WEIGHT)
        flat_images = self.images.reshape(len(self.images), -1)[channels]
        weighted_values = weights * flat_images.take(node_rows * self.images.shape[2] + node_columns, axis=1)
        return weighted_values.sum(axis=1) / weights.sum(axis=0)


def build_lattice(images: FloatArray, step: int, offset: int, faults: Sequence[Fault]) -> Lattice:
    """Return a lattice of `images` whose interpolation does not cross `faults`."""
    if faults and step > 1:
        return FaultedLattice(images, step, offset, FaultBarriers([fault.vertices for fault in faults]))
    return Lattice(images, step, offset)
