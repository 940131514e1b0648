"""The boundaries of all components as one half-edge graph, so that adjacent polygons share their vertices.

A vertex is a cell corner. An edge is a half-edge: it leads from a vertex along one cell side, and belongs to the
component on its left. The edges of a component form rings, anticlockwise around it and clockwise around its holes. The
NoData component has no edges.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ..core.arrays import BoolArray, IntArray
from ..runtime.feedback import Feedback
from .components import NODATA_COMPONENT, ConnectedComponents

NO_VERTEX = -1
DIRECTION_COUNT = 4
NORTH, EAST, SOUTH, WEST = range(DIRECTION_COUNT)
# Added to a direction, modulo DIRECTION_COUNT.
_NO_TURN = 0
_RIGHT_TURN = 1
_LEFT_TURN = 3


@dataclass(frozen=True)
class BoundaryGraph:
    """A half-edge graph whose edges are sorted by component, by ring (the outer one first) and along the ring."""

    components: ConnectedComponents
    vertex_flat_indices: IntArray  # (vertex_count,) Of the cell to the south-east, ascending.
    # (vertex_count, 4) The component to the right of each direction: north-east, south-east, south-west, north-west.
    adjacent_components: IntArray
    neighbours: IntArray  # (vertex_count, 4) The next vertex along a boundary in each direction, or NO_VERTEX.
    edge_origins: IntArray  # (edge_count,)
    edge_directions: IntArray  # (edge_count,)
    # (ring_count + 1,) The first edge of each ring, then edge_count. A ring that has a junction starts at one.
    ring_offsets: IntArray

    @classmethod
    def from_components(cls, components: ConnectedComponents, corners: IntArray, feedback: Feedback) -> Self:
        """Trace the boundaries through `corners`, the result of `components.find_boundary_corners()`."""
        right_components, neighbours = _find_vertex_neighbourhoods(components, corners, feedback)
        left_components = np.roll(right_components, 1, axis=1)
        neighbours[left_components == right_components] = NO_VERTEX

        # The key of an edge is DIRECTION_COUNT * origin + direction.
        has_edge = (left_components != right_components) & (left_components != NODATA_COMPONENT)
        edge_keys = np.flatnonzero(has_edge).astype(np.int32)
        del has_edge
        origins = edge_keys // DIRECTION_COUNT
        directions = (edge_keys % DIRECTION_COUNT).astype(np.int8)
        edge_components = left_components.ravel()[edge_keys]
        feedback.report_progress(0.5)

        # Preferring a right turn keeps a ring from touching itself where two of its cells meet only at a corner.
        targets = neighbours[origins, directions]
        turns = np.full(len(edge_keys), _LEFT_TURN, dtype=np.int8)
        turns[left_components[targets, directions] == edge_components] = _NO_TURN
        turns[right_components[targets, directions] == edge_components] = _RIGHT_TURN
        next_directions = (directions + turns) % DIRECTION_COUNT
        next_edges = np.searchsorted(edge_keys, DIRECTION_COUNT * targets + next_directions).astype(np.int32)
        feedback.report_progress(0.6)

        starts_at_junction = _find_junctions(neighbours)[origins]
        order, ring_offsets = _sort_edges_into_rings(next_edges, edge_components, starts_at_junction, feedback)
        return cls(components, corners, right_components, neighbours, origins[order], directions[order], ring_offsets)

    @cached_property
    def grid_positions(self) -> IntArray:
        """(vertex_count, 2) The row and the column of each vertex's cell corner."""
        return self.components.to_cells(self.vertex_flat_indices).astype(np.int32)

    @cached_property
    def is_junction(self) -> BoolArray:
        """(vertex_count,) Whether more than two boundaries meet at the vertex."""
        return _find_junctions(self.neighbours)

    @cached_property
    def fixed_axis_mask(self) -> BoolArray:
        """(vertex_count, 2) Whether the outline of the valid area fixes the vertex's row, and its column."""
        is_nodata = self.adjacent_components == NODATA_COMPONENT
        is_outline = is_nodata != np.roll(is_nodata, 1, axis=1)
        is_row_fixed = is_outline[:, EAST] | is_outline[:, WEST]
        is_column_fixed = is_outline[:, NORTH] | is_outline[:, SOUTH]
        return np.column_stack([is_row_fixed, is_column_fixed])

    @cached_property
    def is_interior(self) -> BoolArray:
        """(vertex_count,) Whether the vertex is neither a junction nor on the outline of the valid area."""
        return ~self.is_junction & ~self.fixed_axis_mask.any(axis=1)

    @cached_property
    def left_components(self) -> IntArray:
        """(edge_count,)"""
        return self.adjacent_components[self.edge_origins, self.edge_directions - 1]

    @cached_property
    def right_components(self) -> IntArray:
        """(edge_count,)"""
        return self.adjacent_components[self.edge_origins, self.edge_directions]

    @cached_property
    def next_edges(self) -> IntArray:
        """(edge_count,) The successor of each edge in its ring."""
        next_edges = np.arange(1, len(self.edge_origins) + 1, dtype=np.int32)
        next_edges[self.ring_offsets[1:] - 1] = self.ring_offsets[:-1]
        return next_edges

    def get_edge_targets(self, edges: IntArray) -> IntArray:
        """Return the vertex at which each of `edges` ends."""
        return self.edge_origins[self.next_edges[edges]]

    def get_neighbour_pairs(self, vertices: IntArray) -> IntArray:
        """Return the two neighbours (vertex_count, 2) of `vertices` that are not junctions."""
        return np.sort(self.neighbours[vertices], axis=1)[:, -2:]  # NO_VERTEX sorts first.

    def find_vertices(self, corners: IntArray) -> IntArray:
        """Return the vertex at each of `corners` (corner_count, 2), or `NO_VERTEX`."""
        flat_indices = self.components.to_flat_indices(corners)
        vertices = np.searchsorted(self.vertex_flat_indices, flat_indices) % len(self.vertex_flat_indices)
        return np.where(self.vertex_flat_indices[vertices] == flat_indices, vertices, NO_VERTEX)


def _find_vertex_neighbourhoods(
    components: ConnectedComponents, corners: IntArray, feedback: Feedback
) -> tuple[IntArray, IntArray]:
    """Return the component to the right of each direction, and the next vertex in it, both (vertex_count, 4).

    The next vertex is arbitrary in a direction in which no boundary leads.
    """
    width = components.padded_width
    right_cell_offsets = {NORTH: -width, EAST: 0, SOUTH: -1, WEST: -width - 1}
    next_corner_offsets = {NORTH: -width, EAST: 1, SOUTH: width, WEST: -1}
    right_components = np.empty((len(corners), DIRECTION_COUNT), dtype=np.int32)
    neighbours = np.empty_like(right_components)
    for direction in range(DIRECTION_COUNT):
        feedback.report_progress(0.5 * direction / DIRECTION_COUNT)
        right_components[:, direction] = components.find_components(corners + right_cell_offsets[direction])
        neighbours[:, direction] = np.searchsorted(corners, corners + next_corner_offsets[direction])
    return right_components, neighbours


def _find_junctions(neighbours: IntArray) -> BoolArray:
    return (neighbours != NO_VERTEX).sum(axis=1) > 2


def _sort_edges_into_rings(
    next_edges: IntArray, edge_components: IntArray, starts_at_junction: BoolArray, feedback: Feedback
) -> tuple[IntArray, IntArray]:
    """Return the permutation that sorts the edges as `BoundaryGraph` requires, and the ring offsets.

    The rings are the cycles of the permutation `next_edges`.
    """
    edge_count = len(next_edges)
    row_offsets = np.arange(edge_count + 1, dtype=np.int32)
    edges = row_offsets[:-1]

    def build_successor_graph(successors: IntArray) -> sparse.csr_array:
        return sparse.csr_array((np.ones(edge_count), successors, row_offsets), shape=(edge_count, edge_count))

    ring_count, edge_rings = connected_components(build_successor_graph(next_edges), connection="strong")
    feedback.report_progress(0.7)

    # The lowest edge index of a component is in its top row, and therefore on its outer ring.
    lowest_edges = np.full(ring_count, edge_count)
    np.minimum.at(lowest_edges, edge_rings, edges.astype(int))
    ring_order = np.lexsort((lowest_edges, edge_components[lowest_edges]))

    # A ring starts at its lowest edge that leaves a junction. Adding edge_count ranks all other edges after those.
    head_keys = np.full(ring_count, 2 * edge_count)
    np.minimum.at(head_keys, edge_rings, edges + np.where(starts_at_junction, 0, edge_count))
    head_edges = head_keys[ring_order] % edge_count
    feedback.report_progress(0.8)

    # Link the last edge of each ring to the head of the next, so that one traversal visits all edges in order.
    redirections = edges.copy()
    redirections[head_edges] = np.roll(head_edges, -1)
    linked_rings = build_successor_graph(redirections[next_edges])
    order = breadth_first_order(linked_rings, head_edges[0], return_predecessors=False)
    feedback.report_progress(0.9)
    ring_lengths = np.bincount(edge_rings)[ring_order]
    return order, np.r_[0, np.cumsum(ring_lengths)]
