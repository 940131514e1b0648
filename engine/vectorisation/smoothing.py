"""Boundary smoothing that yields valid polygons by construction.

Each vertex moves to minimise the curvature of its boundary, but only within its dual cell, and its corner is rounded
within the dual cell too. Therefore no two boundaries can cross, and every cell centre stays in the polygon of its
component. A sample tightens the bounds of the vertices next to it. The outline of the valid area does not move.

`sample_points` is always `(sample_count, 2)`, in fractional rows and columns.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..core.arrays import BoolArray, FloatArray
from ..runtime.feedback import Feedback
from .boundaries import CHAIKIN_WEIGHTS, EDGE_BATCH_SIZE, SmoothedBoundaries
from .components import AREA_TOLERANCE_FACTOR, NODATA_CODE
from .plane import (
    compute_cross_products,
    compute_dot_products,
    find_containing_cells,
    find_nearest_corners,
    rotate_left,
)
from .topology import NO_VERTEX, BoundaryGraph

MIN_CLEARANCE_CELLS = 0.04  # Between a smoothed boundary and a cell centre or a sample.
EPSILON_CELLS = 1e-6  # The clearance of a boundary that must be as close as possible to a given line.

# The weight of displacement against curvature. It attenuates wavelengths of less than about 18 cell sides.
_FIDELITY_WEIGHT = 0.004
_GRADIENT_STEP_SIZE = 0.22  # Stable, since LᵀL in `_minimise_curvature` has no eigenvalue much above 4.
_GRADIENT_ITERATION_COUNT = 50

_MIN_RETAINED_AREA_FRACTION = 0.9
_MAX_ROUNDING_LOSS_CELLS = 0.35  # Rounding the corners of a ring removes up to a third of a cell.
_INFLATION_ITERATION_COUNT = 10
_INFLATION_TOLERANCE_CELLS = 0.02
_MAX_INFLATION_STEP = 0.5  # As a fraction of an edge's length.

_MIN_TURN_TANGENT = 0.1  # The tangent of the smallest turning angle that is rounded.
_BARYCENTRIC_MARGIN = 0.01


class DisplacementBounds(NamedTuple):
    """The limits (vertex_count, 2) of each vertex's offset from its cell corner."""

    lower: FloatArray
    upper: FloatArray


def smooth_boundaries(
    graph: BoundaryGraph, sample_points: FloatArray, min_area_m2: float, feedback: Feedback
) -> SmoothedBoundaries:
    """Smooth `graph` so that each of `sample_points` stays in the polygon of its cell.

    If the cells of a component cover at least `min_area_m2`, so does its polygon.
    """
    components = graph.components
    min_areas_in_cells = np.where(
        components.is_smaller_than(min_area_m2), 0, min_area_m2 * components.cell_counts / components.areas_m2
    )
    feedback.check_cancelled()
    bounds = compute_displacement_bounds(graph, sample_points, MIN_CLEARANCE_CELLS)
    feedback.check_cancelled()
    # The solver works in single precision, so its result can exceed the bounds by a rounding error.
    positions = graph.grid_positions + np.clip(_minimise_curvature(graph, bounds, feedback), bounds.lower, bounds.upper)

    target_areas_in_cells = np.maximum(
        _MIN_RETAINED_AREA_FRACTION * components.cell_counts, min_areas_in_cells + _MAX_ROUNDING_LOSS_CELLS
    )
    _inflate_components(graph, positions, target_areas_in_cells, bounds, feedback)
    boundaries = SmoothedBoundaries.from_positions(graph, positions)
    _round_corners(boundaries, sample_points, feedback)

    has_min_area = (min_areas_in_cells > 0) & (components.codes != NODATA_CODE)
    _restore_undersized_components(boundaries, has_min_area, min_area_m2, sample_points, feedback)
    return boundaries


def compute_displacement_bounds(
    graph: BoundaryGraph, sample_points: FloatArray, clearance_cells: float
) -> DisplacementBounds:
    """Return bounds within which no boundary can separate one of `sample_points` from the centre of its cell."""
    shape = (len(graph.vertex_flat_indices), 2)
    lower = np.full(shape, -0.5)
    upper = np.full(shape, 0.5)
    cells = find_containing_cells(sample_points)
    is_past_centre = sample_points - cells >= 0.5
    for axis in (0, 1):
        other_axis = 1 - axis
        # On each axis, a sample constrains the vertices at both ends of the nearer side of its cell.
        for side_end in (0, 1):
            corners = cells + is_past_centre
            corners[:, other_axis] = cells[:, other_axis] + side_end
            vertices = graph.find_vertices(corners)
            offsets = sample_points[:, axis] - corners[:, axis]
            is_lower_bound = (vertices != NO_VERTEX) & is_past_centre[:, axis]
            is_upper_bound = (vertices != NO_VERTEX) & ~is_past_centre[:, axis]
            np.maximum.at(lower[:, axis], vertices[is_lower_bound], offsets[is_lower_bound])
            np.minimum.at(upper[:, axis], vertices[is_upper_bound], offsets[is_upper_bound])

    insets = np.minimum(clearance_cells, (upper - lower) / 2)
    return DisplacementBounds(
        lower=np.where(graph.fixed_axis_mask, 0, lower + insets),
        upper=np.where(graph.fixed_axis_mask, 0, upper - insets),
    )


def _minimise_curvature(graph: BoundaryGraph, bounds: DisplacementBounds, feedback: Feedback) -> FloatArray:
    """Return the displacements u (vertex_count, 2) within `bounds` that minimise |L (x + u)|² + λ |u|².

    x is `graph.grid_positions`, L the Laplacian along the boundaries and λ `_FIDELITY_WEIGHT`. The solver is projected
    gradient descent with Nesterov's acceleration (FISTA).
    """
    laplacian = _build_laplacian(graph)
    initial_curvatures = laplacian @ graph.grid_positions.astype(np.float32)
    lower = bounds.lower.astype(np.float32)
    upper = bounds.upper.astype(np.float32)
    displacements = np.zeros_like(lower)
    extrapolated = displacements
    for iteration in range(_GRADIENT_ITERATION_COUNT):
        feedback.report_progress(0.7 * iteration / _GRADIENT_ITERATION_COUNT)
        gradient = laplacian.T @ (laplacian @ extrapolated + initial_curvatures) + _FIDELITY_WEIGHT * extrapolated
        next_displacements = np.clip(extrapolated - _GRADIENT_STEP_SIZE * gradient, lower, upper)
        momentum = iteration / (iteration + 3)
        extrapolated = next_displacements + momentum * (next_displacements - displacements)
        displacements = next_displacements
    return displacements


def _build_laplacian(graph: BoundaryGraph) -> sparse.csr_array:
    """Return the matrix that subtracts from each interior vertex the mean of its two neighbours."""
    interior_vertices = np.flatnonzero(graph.is_interior)
    row_count = len(interior_vertices)
    stencil = np.array([1, -0.5, -0.5], dtype=np.float32)
    column_indices = np.column_stack([interior_vertices, graph.get_neighbour_pairs(interior_vertices)]).ravel()
    row_offsets = len(stencil) * np.arange(row_count + 1)
    shape = (row_count, len(graph.vertex_flat_indices))
    return sparse.csr_array((np.tile(stencil, row_count), column_indices, row_offsets), shape=shape)


def _inflate_components(
    graph: BoundaryGraph,
    positions: FloatArray,
    target_areas_in_cells: FloatArray,
    bounds: DisplacementBounds,
    feedback: Feedback,
) -> None:
    """Move `positions` outwards, in place, around the components that smoothing shrank below their target area."""
    feedback.report_progress(0.7)
    component_count = len(graph.components)
    can_be_undersized = graph.components.cell_counts < 2 * target_areas_in_cells + 1
    edges = np.flatnonzero(can_be_undersized[graph.left_components])
    origins = graph.edge_origins[edges]
    targets = graph.get_edge_targets(edges)
    edge_components = graph.left_components[edges]

    for iteration in range(_INFLATION_ITERATION_COUNT):
        feedback.report_progress(0.7 + 0.25 * iteration / _INFLATION_ITERATION_COUNT)
        areas = np.bincount(
            edge_components,
            weights=compute_cross_products(positions[origins], positions[targets]) / 2,
            minlength=component_count,
        )
        deficits = target_areas_in_cells - areas
        is_active = deficits[edge_components] > _INFLATION_TOLERANCE_CELLS
        active_components = edge_components[is_active]
        endpoints = (origins[is_active], targets[is_active])

        # A normal has the length of its edge, so moving each edge by step * normal adds step * Σ length² to the area.
        outward_normals = -rotate_left(positions[endpoints[1]] - positions[endpoints[0]])
        squared_length_sums = np.bincount(
            active_components, weights=(outward_normals**2).sum(axis=1), minlength=component_count
        )
        steps = np.minimum(deficits[active_components] / squared_length_sums[active_components], _MAX_INFLATION_STEP)
        shifts = outward_normals * steps[:, np.newaxis] / 2  # Halved, since two edges move each vertex.
        for vertices in endpoints:
            np.add.at(positions, vertices, shifts)
        for vertices in endpoints:
            corners = graph.grid_positions[vertices]
            positions[vertices] = np.clip(
                positions[vertices], corners + bounds.lower[vertices], corners + bounds.upper[vertices]
            )


def _round_corners(boundaries: SmoothedBoundaries, sample_points: FloatArray, feedback: Feedback) -> None:
    """Set `boundaries.is_rounded` at the interior vertices where the boundary turns by more than a minimum angle."""
    interior_vertices = np.flatnonzero(boundaries.graph.is_interior)
    batch_count = len(interior_vertices) // EDGE_BATCH_SIZE + 1
    for vertices in np.array_split(interior_vertices, batch_count):
        feedback.report_progress(0.95)
        arms = boundaries.compute_corner_arms(vertices)
        turn_sines = np.abs(compute_cross_products(arms.first, arms.second))  # Both scaled by the arms' lengths.
        turn_cosines = -compute_dot_products(arms.first, arms.second)
        boundaries.is_rounded[vertices] = turn_sines > _MIN_TURN_TANGENT * turn_cosines
    preserve_sample_corners(boundaries, sample_points)


def preserve_sample_corners(boundaries: SmoothedBoundaries, sample_points: FloatArray) -> None:
    """Clear `boundaries.is_rounded` wherever corner cutting could cut off one of `sample_points`."""
    vertices = boundaries.graph.find_vertices(find_nearest_corners(sample_points))
    is_near_rounded_vertex = (vertices != NO_VERTEX) & boundaries.is_rounded[vertices]
    vertices = vertices[is_near_rounded_vertex]
    offsets = sample_points[is_near_rounded_vertex] - boundaries.positions[vertices]
    arms = boundaries.compute_corner_arms(vertices)

    # The barycentric weights of each sample on the two arms, by Cramer's rule. They are multiplied by the squared
    # determinant, which avoids a division by zero.
    determinants = compute_cross_products(arms.first, arms.second)
    first_weights = compute_cross_products(offsets, arms.second) * determinants
    second_weights = compute_cross_products(arms.first, offsets) * determinants
    scales = determinants**2
    is_between_arms = np.minimum(first_weights, second_weights) >= -_BARYCENTRIC_MARGIN * scales
    is_within_cut = first_weights + second_weights <= (CHAIKIN_WEIGHTS.max() + _BARYCENTRIC_MARGIN) * scales
    boundaries.is_rounded[vertices[is_between_arms & is_within_cut]] = False


def _restore_undersized_components(
    boundaries: SmoothedBoundaries,
    has_min_area: BoolArray,
    min_area_m2: float,
    sample_points: FloatArray,
    feedback: Feedback,
) -> None:
    """Reset to its cell outline each component in `has_min_area` whose polygon is under `min_area_m2`.

    This can shrink a neighbour below the minimum in turn, so it is repeated.
    """
    graph = boundaries.graph
    bounds = compute_displacement_bounds(graph, sample_points, EPSILON_CELLS)
    unsmoothed_positions = graph.grid_positions + np.clip(0, bounds.lower, bounds.upper)
    del bounds
    is_pending = has_min_area.copy()
    while True:
        feedback.report_progress(1)
        is_undersized = is_pending & (boundaries.compute_areas(feedback) < min_area_m2 * AREA_TOLERANCE_FACTOR)
        if not is_undersized.any():
            return
        is_pending &= ~is_undersized
        vertices = graph.edge_origins[is_undersized[graph.left_components]]
        boundaries.positions[vertices] = unsmoothed_positions[vertices]
        boundaries.is_rounded[vertices] = False
        preserve_sample_corners(boundaries, sample_points)
