"""Geometry of polylines, each of which is an array of vertices `(vertex_count, 2)`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .arrays import FloatArray, IntArray, concatenate_ranges

_JOIN_DECIMALS = 3
_STEPS_PER_SQUARE = 3
_MAX_STEP_COUNT = 10**6  # Along one polyline, which can extend far beyond the grid.
_EDGE_TOLERANCE = 1e-6  # A polyline this near to a square touches it.
_MAX_PAIR_COUNT = 2**15  # Pairs of a polyline and a point whose arrays stay in the CPU cache.


@dataclass(frozen=True)
class PolylineSet:
    """Polylines in one array, so that an operation on many of them is vectorised. Coordinates are south, then east."""

    vertices: FloatArray
    starts: IntArray  # (line_count + 1,) into `vertices`.

    @classmethod
    def from_polylines(cls, polylines: Sequence[FloatArray]) -> Self:
        return cls(np.vstack([np.zeros((0, 2)), *polylines]), np.cumsum([0, *map(len, polylines)]))

    @cached_property
    def minima(self) -> FloatArray:
        """The lower corner `(line_count, 2)` of each bounding box."""
        return np.minimum.reduceat(self.vertices, self.starts[:-1])

    @cached_property
    def maxima(self) -> FloatArray:
        return np.maximum.reduceat(self.vertices, self.starts[:-1])

    def compute_subtended_turns(self, line_indices: IntArray, south: FloatArray, east: FloatArray) -> FloatArray:
        """Return the signed angle, in turns, that each of `line_indices` subtends at its own point. All are 1D.

        It jumps by 1 across the polyline, and is smooth elsewhere. It is the difference between the bearings of the
        two ends, plus one turn for each crossing of the branch cut of `arctan2`, which runs west from the point.
        """
        first_bearings, last_bearings = (
            np.arctan2(self.vertices[:, 0][ends] - south, self.vertices[:, 1][ends] - east)
            for ends in (self.starts[line_indices], self.starts[line_indices + 1] - 1)
        )
        turns = (last_bearings - first_bearings) / (2 * np.pi)
        is_level = (south >= self.minima[:, 0][line_indices]) & (south <= self.maxima[:, 0][line_indices])
        if is_level.any():
            turns[is_level] += self._count_crossings(line_indices[is_level], south[is_level], east[is_level])
        return turns

    def _count_crossings(self, line_indices: IntArray, south: FloatArray, east: FloatArray) -> FloatArray:
        """Return the net crossings west of each point. A segment is tested only against the points level with it."""
        keys = line_indices + 1j * south  # Complex numbers sort lexicographically.
        order = np.argsort(keys, kind="stable")
        lines = np.flatnonzero(np.bincount(line_indices))
        vertex_counts = self.starts[lines + 1] - self.starts[lines]
        vertices = self.vertices[concatenate_ranges(self.starts[lines], vertex_counts)]
        vertex_lines = lines.repeat(vertex_counts)
        ranks = np.searchsorted(keys[order], vertex_lines + 1j * vertices[:, 0], side="right")
        point_counts = np.abs(np.diff(ranks)) * (np.diff(vertex_lines) == 0)  # By segment.

        point_indices = order[concatenate_ranges(np.minimum(ranks[:-1], ranks[1:]), point_counts)]
        start_south, start_east = vertices[:-1].T.repeat(point_counts, axis=1)
        south_steps, east_steps = np.diff(vertices.T).repeat(point_counts, axis=1)
        crossing_east = start_east + (south[point_indices] - start_south) * east_steps / south_steps
        return np.bincount(point_indices, -np.sign(south_steps) * (crossing_east < east[point_indices]), len(south))


def split_line_indices(line_indices: IntArray, point_count: int) -> list[IntArray]:
    """Split `line_indices` into at least one batch, each small enough to be paired with `point_count` points."""
    batch_size = _MAX_PAIR_COUNT // max(point_count, 1) + 1
    return np.split(line_indices, range(batch_size, len(line_indices), batch_size))


def list_crossed_squares(vertices: FloatArray) -> IntArray:
    """Return the unit squares `(step_count, 2)` along the polyline `vertices`, in order and with repetitions."""
    segment_lengths = np.abs(np.diff(vertices, axis=0)).max(axis=1)
    vertex_distances = np.concatenate([[0], segment_lengths.cumsum()])
    total_length = vertex_distances[-1]
    step_count = min(int(_STEPS_PER_SQUARE * total_length) + 2, _MAX_STEP_COUNT)
    distances = np.linspace(0, total_length, step_count)
    points = np.column_stack([np.interp(distances, vertex_distances, coordinates) for coordinates in vertices.T])
    return np.floor(points).astype(np.int64)


def list_touched_squares(vertices: FloatArray) -> IntArray:
    """Return the unit squares of `list_crossed_squares`, unordered, with those of which only a corner is cut."""
    points = densify_polyline(vertices, 1 / _STEPS_PER_SQUARE, _MAX_STEP_COUNT)
    lower = np.minimum(points[:-1], points[1:]) - _EDGE_TOLERANCE
    upper = np.maximum(points[:-1], points[1:]) + _EDGE_TOLERANCE
    corners = [np.column_stack([first[:, 0], second[:, 1]]) for first in (lower, upper) for second in (lower, upper)]
    return np.floor(np.vstack(corners)).astype(np.int64)


def densify_polyline(vertices: FloatArray, min_step: float, max_count: int) -> FloatArray:
    """Add at most `max_count` vertices, at equal distances of at least `min_step` along the polyline."""
    distances = np.cumsum([0, *np.linalg.norm(np.diff(vertices, axis=0), axis=1)])
    step = max(min_step, distances[-1] / max_count)
    dense_distances = np.union1d(distances, np.arange(0, distances[-1], step))
    return np.column_stack([np.interp(dense_distances, distances, coordinates) for coordinates in vertices.T])


def join_polylines(polylines: Iterable[FloatArray]) -> list[FloatArray]:
    """Concatenate the `polylines` that share an end, reversing them as necessary, and omit duplicates.

    No result retraces itself at a joint, which would cancel the angle that it subtends.
    """

    def get_key(vertex: FloatArray) -> tuple[float, ...]:
        return tuple(vertex.round(_JOIN_DECIMALS).tolist())

    distinct_polylines = {min(line.tobytes(), line[::-1].tobytes()): line for line in polylines}
    chains: dict[int, FloatArray] = {}
    chain_index_by_end: dict[tuple[float, ...], int] = {}
    for index, chain in enumerate(distinct_polylines.values()):
        for _ in range(2):  # Each end in turn is the last vertex.
            chain = chain[::-1]
            key = get_key(chain[-1])
            other_index = chain_index_by_end.get(key, -1)
            if (other_chain := chains.get(other_index)) is None:
                continue
            if get_key(other_chain[0]) != key:
                other_chain = other_chain[::-1]
            if get_key(other_chain[1]) != get_key(chain[-2]):
                chain = np.vstack([chain, other_chain[1:]])
                del chains[other_index]
        chains[index] = chain
        chain_index_by_end |= {get_key(chain[0]): index, get_key(chain[-1]): index}
    return list(chains.values())
