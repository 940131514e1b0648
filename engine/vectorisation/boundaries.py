"""The geometry of a boundary graph: vertex positions, rounded corners, and the resulting lines and polygons."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ..runtime.feedback import Feedback
from .plane import compute_cross_products
from .topology import DIRECTION_COUNT, NO_VERTEX, BoundaryGraph

# Two iterations of Chaikin's corner cutting replace a vertex by four points. These are their weights on its two arms.
CHAIKIN_WEIGHTS = np.array([(0.75, 0), (0.375, 0.125), (0.125, 0.375), (0, 0.75)])
CHAIKIN_AREA_FRACTION = 5 / 16  # The part of the triangle between the arms that is cut off.
EDGE_BATCH_SIZE = 250_000


class CornerArms(NamedTuple):
    """The vectors (vertex_count, 2) from each vertex to the two points at which its boundary leaves its dual cell."""

    first: FloatArray
    second: FloatArray
    second_directions: IntArray  # (vertex_count,) The grid direction of the second arm.


@dataclass(frozen=True)
class SmoothedBoundaries:
    """A boundary graph with displaced vertices. Smoothing and snapping modify the two arrays in place."""

    graph: BoundaryGraph
    positions: FloatArray  # (vertex_count, 2) Fractional rows and columns.
    is_rounded: BoolArray  # (vertex_count,) Whether corner cutting applies to the vertex.

    @classmethod
    def from_positions(cls, graph: BoundaryGraph, positions: FloatArray) -> Self:
        """Return boundaries without rounded corners."""
        return cls(graph, positions, is_rounded=np.zeros(len(positions), dtype=bool))

    def iter_polygons(self) -> Iterator[list[FloatArray]]:
        """Yield the rings of each component except NoData, the outer ring first."""
        first_edges = self.graph.ring_offsets[:-1]
        rings = self.iter_lines(first_edges, np.diff(self.graph.ring_offsets))
        ring_counts = np.bincount(self.graph.left_components[first_edges])
        for ring_count in ring_counts[1:]:
            yield [next(rings) for _ in range(ring_count)]

    def iter_lines(self, first_edges: IntArray, edge_counts: IntArray) -> Iterator[FloatArray]:
        """Yield the points (point_count, 2) along each range of edges. A range that spans its whole ring is closed."""
        batch_numbers = np.cumsum(edge_counts) // EDGE_BATCH_SIZE
        batch_starts = np.flatnonzero(np.diff(batch_numbers)) + 1
        for batch in np.split(np.arange(len(first_edges)), batch_starts):
            # Each line is extended by the next edge of its ring, whose first point ends the line.
            extended_counts = edge_counts[batch] + 1
            edges = concatenate_ranges(first_edges[batch], extended_counts)
            last_indices = np.cumsum(extended_counts) - 1
            edges[last_indices] = self.graph.next_edges[edges[last_indices - 1]]

            points, point_counts = self._compute_edge_points(edges)
            point_offsets = np.cumsum(point_counts) - point_counts
            first_points = point_offsets[last_indices - edge_counts[batch]].tolist()
            last_points = point_offsets[last_indices].tolist()
            for first_point, last_point in zip(first_points, last_points, strict=True):
                yield points[first_point : last_point + 1]

    def compute_areas(self, feedback: Feedback) -> FloatArray:
        """Return the area of each component's polygon in square metres."""
        components = self.graph.components
        edge_count = len(self.graph.edge_origins)
        areas_in_cells = np.zeros(len(components))
        for start in range(0, edge_count, EDGE_BATCH_SIZE):
            feedback.check_cancelled()
            areas_in_cells += self._sum_area_terms(np.arange(start, min(start + EDGE_BATCH_SIZE, edge_count)))
        return areas_in_cells * components.areas_m2 / components.cell_counts

    def compute_corner_arms(self, vertices: IntArray) -> CornerArms:
        """Return the arms of `vertices`, none of which may be a junction."""
        has_neighbour = self.graph.neighbours[vertices] != NO_VERTEX
        first_directions = has_neighbour.argmax(axis=1)
        second_directions = DIRECTION_COUNT - 1 - has_neighbour[:, ::-1].argmax(axis=1)
        return CornerArms(
            self._compute_arms(vertices, first_directions),
            self._compute_arms(vertices, second_directions),
            second_directions,
        )

    def _compute_arms(self, vertices: IntArray, directions: IntArray) -> FloatArray:
        """Return the vector from each vertex to its neighbour, shortened to end on the side of its dual cell."""
        neighbours = self.graph.neighbours[vertices, directions]
        axes = directions % 2
        vectors = self.positions[neighbours] - self.positions[vertices]
        side_coordinates = (self.graph.grid_positions[neighbours, axes] + self.graph.grid_positions[vertices, axes]) / 2
        fractions = (side_coordinates - self.positions[vertices, axes]) / vectors[np.arange(len(vectors)), axes]
        return vectors * fractions[:, np.newaxis]

    def _compute_edge_points(self, edges: IntArray) -> tuple[FloatArray, IntArray]:
        """Return the points (point_count, 2) that replace the origins of `edges`, and their number for each edge.

        The two half-edges of a boundary get bit-identical coordinates, so adjacent polygons have no gap or overlap.
        """
        graph = self.graph
        vertices = graph.edge_origins[edges]
        is_rounded = self.is_rounded[vertices]
        is_on_straight_outline = ~graph.is_junction[vertices] & (graph.fixed_axis_mask[vertices].sum(axis=1) == 1)
        point_counts = np.where(is_on_straight_outline, 0, 1)
        point_counts[is_rounded] = len(CHAIKIN_WEIGHTS)
        points = np.repeat(self.positions[vertices], point_counts, axis=0)

        arms = self.compute_corner_arms(vertices[is_rounded])
        offsets = (
            arms.first[:, np.newaxis] * CHAIKIN_WEIGHTS[:, :1] + arms.second[:, np.newaxis] * CHAIKIN_WEIGHTS[:, 1:]
        )
        is_reversed = graph.edge_directions[edges[is_rounded]] != arms.second_directions
        offsets[is_reversed] = offsets[is_reversed, ::-1]
        points[np.repeat(is_rounded, point_counts)] += offsets.reshape(-1, 2)
        return points, point_counts

    def _sum_area_terms(self, edges: IntArray) -> FloatArray:
        """Return the contribution of `edges` to the area of each component, in cells, by the shoelace formula."""
        graph = self.graph
        vertices = graph.edge_origins[edges]
        doubled_areas = compute_cross_products(self.positions[vertices], self.positions[graph.get_edge_targets(edges)])

        is_rounded = self.is_rounded[vertices]
        arms = self.compute_corner_arms(vertices[is_rounded])
        signs = np.where(graph.edge_directions[edges[is_rounded]] == arms.second_directions, 1, -1)
        doubled_areas[is_rounded] += CHAIKIN_AREA_FRACTION * compute_cross_products(arms.first, arms.second) * signs
        areas = np.bincount(graph.left_components[edges], weights=doubled_areas / 2, minlength=len(graph.components))
        return areas.astype(float, copy=False)
