"""Snapping of smoothed boundaries to the traces of observed contacts and faults.

After `reassign_cells_along_traces`, a trace passes through the dual cells of its boundary's vertices. Each vertex can
therefore move onto the trace without leaving its dual cell, and the polygons stay valid by construction.

`sample_points` is always `(sample_count, 2)`, in fractional rows and columns.
"""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from .boundaries import SmoothedBoundaries
from .plane import compute_dot_products, compute_lengths, find_containing_cells, find_nearest_corners
from .smoothing import EPSILON_CELLS, compute_displacement_bounds, preserve_sample_corners
from .topology import NO_VERTEX
from .traces import TraceSegments

_MAX_DISPLACEMENT_CELLS = 0.5 - EPSILON_CELLS  # Strictly inside the dual cell.
_ON_TRACE_TOLERANCE_CELLS = 0.05  # A fault and a contact that were digitised separately still count as one line.
_BEND_DECIMALS = 9  # A bend is 1 - cos(turning angle). Smaller ones are rounding errors.
_MAX_BEND_COSINE = 1 - 1e-9
_PROJECTION_FRACTION_LIMITS = (0.1, 0.9)  # A segment ends on the side of its dual cell, which a vertex must avoid.
_MAX_FRACTION_FROM_MIDPOINT = 0.501  # Half a segment, with a tolerance.
_BACKSTEP_CELLS = 1e-4  # From the start of a segment into the previous dual cell.


def snap_to_traces(
    boundaries: SmoothedBoundaries, contacts: TraceSegments, faults: TraceSegments, sample_points: FloatArray
) -> None:
    """Move vertices onto the traces in place, as far as each of `sample_points` stays in the polygon of its cell."""
    is_snapped = np.zeros(len(boundaries.positions), dtype=bool)
    for segments in (faults, contacts):  # Contacts are last, so they take precedence.
        vertices, snap_points = _find_snap_points(boundaries, segments)
        corners = boundaries.graph.grid_positions[vertices]
        boundaries.positions[vertices] = snap_points.clip(
            corners - _MAX_DISPLACEMENT_CELLS, corners + _MAX_DISPLACEMENT_CELLS
        )
        is_snapped[vertices] = True
    boundaries.is_rounded[is_snapped] = False

    _unsnap_near_samples(boundaries, is_snapped, sample_points)
    preserve_sample_corners(boundaries, sample_points)
    _snap_to_bend_tips(boundaries, (contacts, faults), is_snapped, sample_points)


def compute_trace_edge_mask(boundaries: SmoothedBoundaries, segments: TraceSegments) -> BoolArray:
    """Return a mask (edge_count,) of the edges that lie on one of `segments`."""
    graph = boundaries.graph
    is_on_trace = np.zeros(len(boundaries.positions), dtype=bool)
    if len(segments) > 0:
        vertices = np.setdiff1d(graph.find_vertices(segments.nearest_corners), NO_VERTEX)
        _, distances = segments.find_nearest_segments(boundaries.positions[vertices])
        is_on_trace[vertices] = (distances < _ON_TRACE_TOLERANCE_CELLS) & ~boundaries.is_rounded[vertices]
    starts_on_trace = is_on_trace[graph.edge_origins]
    return starts_on_trace & starts_on_trace[graph.next_edges]


def _find_snap_points(boundaries: SmoothedBoundaries, segments: TraceSegments) -> tuple[IntArray, FloatArray]:
    """Return the distinct vertices between the two classes of `segments`, and the point to which each one moves.

    That point is the sharpest bend or the end of the trace in the vertex's dual cell, or else the nearest point.
    """
    graph = boundaries.graph
    vertices = graph.find_vertices(segments.nearest_corners)
    adjacent_codes = graph.components.codes[graph.adjacent_components[vertices]]
    has_left_class = (adjacent_codes == segments.left_codes[:, np.newaxis]).any(axis=1)
    has_right_class = (adjacent_codes == segments.right_codes[:, np.newaxis]).any(axis=1)
    segment_indices = np.flatnonzero((vertices != NO_VERTEX) & has_left_class & has_right_class)
    vertices = vertices[segment_indices]
    fractions, bends = _find_snap_fractions(boundaries, vertices, segments, segment_indices)

    is_on_segment = np.abs(fractions - 0.5) < _MAX_FRACTION_FROM_MIDPOINT
    is_movable = (graph.is_interior | graph.is_junction)[vertices] & ~graph.fixed_axis_mask[vertices].all(axis=1)
    is_candidate = is_on_segment & is_movable
    vertices = vertices[is_candidate]
    trace_points = segments.interpolate_points(segment_indices[is_candidate], fractions[is_candidate])
    snap_points = np.where(graph.fixed_axis_mask[vertices], graph.grid_positions[vertices], trace_points)

    distances = compute_lengths(snap_points - boundaries.positions[vertices])
    order = np.lexsort((distances, -bends[is_candidate], vertices))
    best_indices = order[np.diff(vertices[order], prepend=-1) > 0]
    return vertices[best_indices], snap_points[best_indices]


def _find_snap_fractions(
    boundaries: SmoothedBoundaries, vertices: IntArray, segments: TraceSegments, segment_indices: IntArray
) -> tuple[FloatArray, FloatArray]:
    """Return the fraction of each segment to which its vertex would move, and the sharper bend at its two ends."""
    directions = segments.directions[segment_indices]
    start_bends = 1 - compute_dot_products(directions, segments.previous_directions[segment_indices])
    end_bends = 1 - compute_dot_products(directions, segments.next_directions[segment_indices])
    bends = np.maximum(start_bends, end_bends).round(_BEND_DECIMALS)
    bend_fractions = np.where(end_bends > start_bends, 1, 0)
    nearest_fractions = segments.project_points(segment_indices, boundaries.positions[vertices])
    fractions = np.where(bends > 0, bend_fractions, nearest_fractions.clip(*_PROJECTION_FRACTION_LIMITS))

    # A junction on the outline of the valid area can only slide along it, to where the segment crosses it.
    starts = segments.start_points[segment_indices]
    vectors = segments.end_points[segment_indices] - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        row_crossings, column_crossings = ((boundaries.graph.grid_positions[vertices] - starts) / vectors).T
    is_row_fixed, is_column_fixed = boundaries.graph.fixed_axis_mask[vertices].T
    return np.select([is_row_fixed, is_column_fixed], [row_crossings, column_crossings], default=fractions), bends


def _unsnap_near_samples(boundaries: SmoothedBoundaries, is_snapped: BoolArray, sample_points: FloatArray) -> None:
    """Around each sample that has left its polygon, clip the vertices to their bounds and clear `is_snapped`."""
    graph = boundaries.graph
    bounds = compute_displacement_bounds(graph, sample_points, EPSILON_CELLS)
    sample_vertices = graph.find_vertices(find_nearest_corners(sample_points))
    has_vertex = sample_vertices != NO_VERTEX
    sample_vertices = sample_vertices[has_vertex]
    sample_points = sample_points[has_vertex]
    while True:
        violating_vertices = sample_vertices[~_is_inside_component(boundaries, sample_vertices, sample_points)]
        vertices = np.concatenate([violating_vertices, graph.neighbours[violating_vertices].ravel()])
        vertices = vertices[(vertices != NO_VERTEX) & is_snapped[vertices]]
        if len(vertices) == 0:
            return
        corners = graph.grid_positions[vertices]
        boundaries.positions[vertices] = np.clip(
            boundaries.positions[vertices], corners + bounds.lower[vertices], corners + bounds.upper[vertices]
        )
        is_snapped[vertices] = False


def _is_inside_component(boundaries: SmoothedBoundaries, vertices: IntArray, points: FloatArray) -> BoolArray:
    """Return whether each of `points`, in the dual cell of its vertex, is strictly inside its own cell's polygon."""
    graph = boundaries.graph
    vertex_positions = boundaries.positions[vertices]
    offsets = points - vertex_positions
    neighbours = graph.neighbours[vertices]
    has_edge = neighbours != NO_VERTEX
    edge_vectors = boundaries.positions[neighbours] - vertex_positions[:, np.newaxis]

    # A point is in the component to the right of the edge from which its clockwise angle is smallest.
    clockwise_angles = (_compute_azimuths(offsets)[:, np.newaxis] - _compute_azimuths(edge_vectors)) % (2 * np.pi)
    directions = np.where(has_edge, clockwise_angles, np.inf).argmin(axis=1)
    cell_components = graph.components.find_cell_components(find_containing_cells(points))
    is_in_component = graph.adjacent_components[vertices, directions] == cell_components

    clearances = np.where(has_edge, np.sin(clockwise_angles / 2), 1).min(axis=1) * compute_lengths(offsets)
    return is_in_component & (clearances > EPSILON_CELLS)


def _compute_azimuths(vectors: FloatArray) -> FloatArray:
    """Return the angle of `vectors` (..., 2) in radians, clockwise from north."""
    return np.arctan2(vectors[..., 1], -vectors[..., 0])


def _snap_to_bend_tips(
    boundaries: SmoothedBoundaries, traces: Sequence[TraceSegments], is_snapped: BoolArray, sample_points: FloatArray
) -> None:
    """Move a vertex to the tip of each sharp bend that protrudes between two cell centres into an empty dual cell.

    The vertex is the last one before the tip. It moves only if its edges still cross the same sides of the dual cells,
    and if none of those dual cells contains a sample.
    """
    graph = boundaries.graph
    bends = [_select_segments_before_bends(segments) for segments in traces]
    tips = np.concatenate([segments.end_points for segments in bends])
    tip_corners = np.concatenate([segments.nearest_corners for segments in bends])
    tip_flat_indices = graph.components.to_flat_indices(tip_corners)
    entry_points = np.concatenate([segments.start_points - _BACKSTEP_CELLS * segments.directions for segments in bends])
    vertices = graph.find_vertices(find_nearest_corners(entry_points))
    corners = graph.grid_positions[vertices]
    neighbour_pairs = graph.get_neighbour_pairs(vertices)
    affected_vertices = np.column_stack([vertices, neighbour_pairs])

    is_movable = (vertices != NO_VERTEX) & graph.is_interior[vertices] & is_snapped[affected_vertices].all(axis=1)
    is_tip_vacant = graph.find_vertices(tip_corners) == NO_VERTEX
    is_tip_adjacent = np.abs(tip_corners - corners).sum(axis=1) == 1
    affected_flat_indices = np.column_stack([graph.vertex_flat_indices[affected_vertices], tip_flat_indices])
    sample_flat_indices = graph.components.to_flat_indices(find_nearest_corners(sample_points))
    is_near_sample = np.isin(affected_flat_indices, sample_flat_indices).any(axis=1)
    is_candidate = is_movable & is_tip_vacant & is_tip_adjacent & ~is_near_sample
    for neighbours in neighbour_pairs.T:
        neighbour_positions = boundaries.positions[neighbours]
        is_candidate &= _crosses_shared_side(neighbour_positions, tips, graph.grid_positions[neighbours], corners)
        is_candidate &= _crosses_shared_side(neighbour_positions, tips, corners, tip_corners)

    # The moves must be independent: one per vertex, one per dual cell, and none of two adjacent vertices.
    selected = np.flatnonzero(is_candidate)
    for keys in (vertices, tip_flat_indices):
        _, first_indices = np.unique(keys[selected], return_index=True)
        selected = selected[first_indices]
    selected = selected[~np.isin(neighbour_pairs[selected], vertices[selected]).any(axis=1)]
    is_inside_dual_cell = (np.abs(tips[selected] - tip_corners[selected]) < _MAX_DISPLACEMENT_CELLS).all(axis=1)
    selected = selected[is_inside_dual_cell]
    boundaries.positions[vertices[selected]] = tips[selected]


def _select_segments_before_bends(segments: TraceSegments) -> TraceSegments:
    has_next = segments.next_directions.any(axis=1)
    cosines = compute_dot_products(segments.directions, segments.next_directions)
    return segments.select_segments(has_next & (cosines < _MAX_BEND_COSINE))


def _crosses_shared_side(
    starts: FloatArray, ends: FloatArray, first_corners: IntArray, second_corners: IntArray
) -> BoolArray:
    """Return whether each line from `starts` to `ends` crosses the side between two adjacent corners' dual cells."""
    side_midpoints = (first_corners + second_corners) / 2
    normals = second_corners - first_corners
    vectors = ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        fractions = compute_dot_products(side_midpoints - starts, normals) / compute_dot_products(vectors, normals)
        crossings = starts + fractions[:, np.newaxis] * vectors
    is_within_side = np.abs(crossings - side_midpoints).max(axis=1) < _MAX_DISPLACEMENT_CELLS
    return (fractions > 0) & (fractions < 1) & is_within_side
