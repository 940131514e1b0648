"""The cells within a radius of a shape or of a line. Positions are fractional cells, with integers at cell centres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray, compute_smoothstep, isin_sorted
from ..io.grid import Grid
from ..observations.rasterisation import MAX_SAMPLED_CELLS
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .rasters import compute_bounding_window

_MIN_BLOCK_SIZE = 4
_BLOCKS_PER_RADIUS = 4
_LINE_POINTS_PER_CELL = 2
_MAX_LINE_POINT_COUNT = 10**6  # Of one line, which can extend far beyond the grid.


class Neighbourhood(NamedTuple):
    """Each array has one row per cell."""

    flat_indices: IntArray  # Sorted.
    distances_m: FloatArray
    nearest_indices: IntArray  # Of the nearest point of the shape.


class LineNeighbourhood(NamedTuple):
    """The cells beside a line, without those beyond its ends. Each array has one row per cell."""

    flat_indices: IntArray  # Sorted.
    distances_m: FloatArray
    nearest_points: FloatArray  # (cell_count, 2) on the line.
    normals: FloatArray  # (cell_count, 2) in cells per metre, away from the line on the cell's side.
    is_left: BoolArray
    chainages_cells: FloatArray  # Of the nearest point, along all parts of the line.
    end_distances_m: FloatArray  # From the nearest point along the line to its nearer end.

    def select_cells(self, is_selected: BoolArray) -> "LineNeighbourhood":
        arrays: list[AnyArray] = [values[is_selected] for values in self]
        return LineNeighbourhood(*arrays)


def compute_taper(fractions: FloatArray) -> FloatArray:
    """Return a smoothstep that is 1 where `fractions` is at most 0, and 0 where it is at least 1."""
    return 1 - compute_smoothstep(fractions)


def find_boundary_cells(flat_indices: IntArray, grid: Grid) -> IntArray:
    """Return the cells (cell_count, 2) among the sorted `flat_indices` that have a neighbour outside them."""
    column_count = grid.shape[1]
    is_interior = ~np.isin(flat_indices % column_count, (0, column_count - 1))
    for offset in (-column_count, -1, 1, column_count):
        is_interior &= isin_sorted(flat_indices + offset, flat_indices)
    return grid.unravel_indices(flat_indices[~is_interior])


def find_neighbourhood(points: FloatArray | IntArray, radius_m: float, grid: Grid) -> Neighbourhood:
    """Return the cells of `grid` that are nearer than `radius_m` to one of `points` (point_count, 2)."""
    cell_size_m = np.array(grid.cell_size_m)
    tree = KDTree(points * cell_size_m)
    window = compute_bounding_window(points, radius_m, grid)

    # A first search by blocks keeps the cost of a long diagonal line proportional to its length.
    block_size = int(np.clip(radius_m / cell_size_m.max() / _BLOCKS_PER_RADIUS, _MIN_BLOCK_SIZE, max(grid.shape)))
    block_counts = [-(-length // block_size) for length in window.shape]
    origins = np.indices(block_counts).reshape(2, -1).T * block_size + window.origin
    search_radius_m = radius_m + block_size * np.hypot(*cell_size_m) / 2
    block_centres_m = (origins + (block_size - 1) / 2) * cell_size_m
    block_distances_m, _ = tree.query(block_centres_m, distance_upper_bound=search_radius_m)
    origins = origins[np.isfinite(block_distances_m)]
    if np.minimum(grid.shape - origins, block_size).prod(axis=1).sum() > MAX_SAMPLED_CELLS:
        message = tr("A radius of {radius:g} m reaches more than the limit of {limit:,} cells. Choose a smaller one.")
        raise UserError(message.format(radius=radius_m, limit=MAX_SAMPLED_CELLS))

    offsets = np.indices([min(block_size, length) for length in grid.shape]).reshape(2, -1).T
    cells = (origins[:, np.newaxis] + offsets).reshape(-1, 2)
    flat_indices = np.sort(grid.ravel_cells(cells[grid.contains(cells)]))
    coordinates_m = grid.unravel_indices(flat_indices) * cell_size_m
    distances_m, nearest_indices = tree.query(coordinates_m, distance_upper_bound=radius_m)
    is_near = distances_m < radius_m
    return Neighbourhood(flat_indices[is_near], distances_m[is_near], nearest_indices[is_near])


def find_line_neighbourhood(lines: Sequence[FloatArray], radius_m: float, grid: Grid) -> LineNeighbourhood:
    """Return the cells within `radius_m` of `lines`, each of which is (vertex_count, 2)."""
    cell_size_m = np.array(grid.cell_size_m)
    parts = [_resample_line(vertices, cell_size_m) for vertices in lines]
    points, tangents, end_distances_m = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    flat_indices, distances_m, indices = find_neighbourhood(points, radius_m, grid)

    offsets_m = (grid.unravel_indices(flat_indices) - points[indices]) * cell_size_m
    left_normals = tangents[indices, ::-1] * (-1, 1)
    is_left = (offsets_m * left_normals).sum(axis=1) > 0
    along_distances_m = np.abs((offsets_m * tangents[indices]).sum(axis=1))
    is_beside = (end_distances_m[indices] > 0) | (along_distances_m <= cell_size_m.max() / _LINE_POINTS_PER_CELL)
    neighbourhood = LineNeighbourhood(
        flat_indices=flat_indices,
        distances_m=distances_m,
        nearest_points=points[indices],
        normals=np.where(is_left[:, np.newaxis], left_normals, -left_normals) / cell_size_m,
        is_left=is_left,
        chainages_cells=indices / _LINE_POINTS_PER_CELL,
        end_distances_m=end_distances_m[indices],
    )
    return neighbourhood.select_cells(is_beside)


def _resample_line(vertices: FloatArray, cell_size_m: FloatArray) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return evenly spaced points on a line, their unit tangents in metres, and their distances to its nearer end."""
    vertex_chainages_m = np.r_[0, np.hypot(*(np.diff(vertices, axis=0) * cell_size_m).T).cumsum()]
    length_m = vertex_chainages_m[-1]
    point_count = min(int(_LINE_POINTS_PER_CELL * length_m / cell_size_m.max()) + 2, _MAX_LINE_POINT_COUNT)
    chainages_m = np.linspace(0, length_m, point_count)
    points = np.column_stack([np.interp(chainages_m, vertex_chainages_m, axis_values) for axis_values in vertices.T])
    tangents = np.gradient(points * cell_size_m, axis=0)
    tangents /= np.maximum(np.hypot(*tangents.T), np.finfo(float).tiny)[:, np.newaxis]
    return points, tangents, np.minimum(chainages_m, length_m - chainages_m)
