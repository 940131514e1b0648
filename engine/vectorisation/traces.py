"""Traces: the polylines of observed contacts and faults, in fractional rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import BoolArray, FloatArray, IntArray, apply_in_chunks, concatenate_ranges
from .plane import compute_dot_products, compute_lengths, find_nearest_corners, normalise_vectors

# Its slope is irrational, so that a trace through cell centres passes each of them on one side.
_PERTURBATION = np.array([1e-9, np.pi * 1e-9])
_MIN_SEGMENT_LENGTH_CELLS = 1e-7
_NEIGHBOUR_COUNT = 6  # The nearest segment is searched among this many with the nearest midpoints.


@dataclass(frozen=True)
class TraceSegments:
    """Polylines as consecutive straight segments, each of which lies within one dual cell."""

    line_indices: IntArray  # (segment_count,)
    start_points: FloatArray  # (segment_count, 2)
    end_points: FloatArray
    previous_directions: FloatArray  # (segment_count, 2) Unit vectors, or zero at the start of a line.
    next_directions: FloatArray  # Zero at the end of a line.
    left_codes: IntArray  # (segment_count,) Class codes, looking along the line, or 0 if they are unknown.
    right_codes: IntArray

    @classmethod
    def from_lines(cls, lines: Sequence[FloatArray], grid_shape: tuple[int, int]) -> Self:
        """Split `lines`, each (vertex_count, 2), into segments, and discard those outside the grid."""
        vertices = np.concatenate([np.empty((0, 2)), *lines]) + _PERTURBATION
        vertex_lines = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
        vectors = np.diff(vertices, axis=0)
        is_edge = (vertex_lines[1:] == vertex_lines[:-1]) & vectors.any(axis=1)
        edge_starts = vertices[:-1][is_edge]
        edge_vectors = vectors[is_edge]
        edge_lines = vertex_lines[1:][is_edge]

        edges, start_fractions, end_fractions = _split_at_cell_centres(edge_starts, edge_vectors, grid_shape)
        line_indices = edge_lines[edges]
        directions = normalise_vectors(edge_vectors)[edges]
        has_previous = np.diff(line_indices, prepend=-1) == 0
        has_next = np.diff(line_indices, append=-1) == 0
        unknown_codes = np.zeros(len(edges), dtype=np.int32)
        segments = cls(
            line_indices=line_indices,
            start_points=edge_starts[edges] + edge_vectors[edges] * start_fractions[:, np.newaxis],
            end_points=edge_starts[edges] + edge_vectors[edges] * end_fractions[:, np.newaxis],
            previous_directions=np.roll(directions, 1, axis=0) * has_previous[:, np.newaxis],
            next_directions=np.roll(directions, -1, axis=0) * has_next[:, np.newaxis],
            left_codes=unknown_codes,
            right_codes=unknown_codes,
        )
        # The dual cells of the outermost corners extend half a cell beyond the grid.
        is_in_range = (segments.midpoints >= -0.5) & (segments.midpoints <= np.add(grid_shape, 0.5))
        return segments.select_segments(is_in_range.all(axis=1))

    def __len__(self) -> int:
        return len(self.line_indices)

    @cached_property
    def midpoints(self) -> FloatArray:
        return (self.start_points + self.end_points) / 2

    @cached_property
    def directions(self) -> FloatArray:
        return normalise_vectors(self.end_points - self.start_points)

    @cached_property
    def nearest_corners(self) -> IntArray:
        """(segment_count, 2) The cell corner whose dual cell contains each segment."""
        return find_nearest_corners(self.midpoints)

    @cached_property
    def _midpoint_tree(self) -> KDTree:
        return KDTree(self.midpoints)

    def select_segments(self, mask: BoolArray) -> Self:
        """Return the segments in `mask`. A line then ends wherever the adjacent segment is not selected."""
        previous_directions = self.previous_directions * np.roll(mask, 1)[:, np.newaxis]
        next_directions = self.next_directions * np.roll(mask, -1)[:, np.newaxis]
        return type(self)(
            line_indices=self.line_indices[mask],
            start_points=self.start_points[mask],
            end_points=self.end_points[mask],
            previous_directions=previous_directions[mask],
            next_directions=next_directions[mask],
            left_codes=self.left_codes[mask],
            right_codes=self.right_codes[mask],
        )

    def project_points(self, segment_indices: IntArray, points: FloatArray) -> FloatArray:
        """Return the fraction of each segment, from 0 to 1, at which it is nearest to the corresponding point."""
        starts = self.start_points[segment_indices]
        vectors = self.end_points[segment_indices] - starts
        fractions = compute_dot_products(points - starts, vectors) / compute_dot_products(vectors, vectors)
        return fractions.clip(0, 1)

    def interpolate_points(self, segment_indices: IntArray, fractions: FloatArray) -> FloatArray:
        starts = self.start_points[segment_indices]
        return starts + (self.end_points[segment_indices] - starts) * fractions[..., np.newaxis]

    def find_nearest_segments(self, points: FloatArray) -> tuple[IntArray, FloatArray]:
        """Return the segment nearest to each of `points` (point_count, 2), and its distance. There must be one."""
        neighbour_ranks = range(1, min(_NEIGHBOUR_COUNT, len(self)) + 1)

        def find_in_chunk(chunk: FloatArray) -> IntArray:
            _, candidates = self._midpoint_tree.query(chunk, k=neighbour_ranks)
            distances = self._compute_distances(candidates, chunk[:, np.newaxis])
            return candidates[np.arange(len(chunk)), distances.argmin(axis=1)]

        segment_indices = apply_in_chunks(find_in_chunk, points, elements_per_row=4 * _NEIGHBOUR_COUNT)
        return segment_indices, self._compute_distances(segment_indices, points)

    def _compute_distances(self, segment_indices: IntArray, points: FloatArray) -> FloatArray:
        projections = self.interpolate_points(segment_indices, self.project_points(segment_indices, points))
        return np.linalg.norm(points - projections, axis=-1)


class _EdgeIntervals(NamedTuple):
    """Parts of straight edges, in order. Each array is (interval_count,)."""

    edge_indices: IntArray
    start_fractions: FloatArray
    end_fractions: FloatArray


def _split_at_cell_centres(starts: FloatArray, vectors: FloatArray, grid_shape: tuple[int, int]) -> _EdgeIntervals:
    """Split the edges from `starts` along `vectors` wherever they cross a row or a column of cell centres.

    The centres of the cells immediately outside the grid count too.
    """
    edge_count = len(starts)
    all_edges = np.arange(edge_count)
    edge_parts = [all_edges, all_edges]
    fraction_parts = [np.zeros(edge_count), np.ones(edge_count)]
    for axis, cell_count in enumerate(grid_shape):
        ends = starts[:, axis] + vectors[:, axis]
        lower, upper = np.sort([starts[:, axis], ends], axis=0) - 0.5
        first_cells = np.ceil(lower).clip(-1, cell_count + 1).astype(int)
        last_cells = np.floor(upper).clip(-2, cell_count).astype(int)
        crossing_counts = np.where(upper > lower, last_cells - first_cells + 1, 0).clip(min=0)
        crossing_edges = np.repeat(all_edges, crossing_counts)
        centres = concatenate_ranges(first_cells, crossing_counts) + 0.5
        edge_parts.append(crossing_edges)
        fraction_parts.append((centres - starts[crossing_edges, axis]) / vectors[crossing_edges, axis])

    edges = np.concatenate(edge_parts)
    fractions = np.concatenate(fraction_parts)
    order = np.lexsort((fractions, edges))
    edges = edges[order]
    fractions = fractions[order]
    # The fraction drops from 1 to 0 between two edges, so that interval has a negative length and is discarded too.
    is_interval = np.diff(fractions) * compute_lengths(vectors)[edges[1:]] > _MIN_SEGMENT_LENGTH_CELLS
    return _EdgeIntervals(edges[1:][is_interval], fractions[:-1][is_interval], fractions[1:][is_interval])
