"""Rasterisation of single geometries, in the grid's CRS, to flat cell indices.

Call these functions inside `translate_read_errors`, which enables GDAL's exceptions.
"""

import numpy as np
from osgeo import ogr

from ...core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ...io.grid import Grid
from ...io.vector.longitudes import iter_simple_geometries
from ...io.vector.rasterise import PolygonRasteriser, rasterise_line
from ...runtime.errors import UserError
from ...runtime.messages import tr
from ..observation_table import LINE, POLYGON
from ..rasterisation import MAX_SAMPLED_CELLS

_PERTURBATION = np.array([1.0e-6, 1.7e-6])  # In cells, so that a line through a cell centre passes on one side of it.
_SHORT_CONTACT_OFFSET = 0.75  # In cells.


def extract_line_vertices(line: ogr.Geometry, grid: Grid) -> list[FloatArray]:
    """Return the vertices `(vertex_count, 2)` of each part of `line` that has a length, without repeated ones.

    The coordinates are (row, column), with integers at cell centres.
    """
    parts: list[FloatArray] = []
    for part in iter_simple_geometries(line):
        vertices = grid.to_fractional_cells(np.array(part.GetPoints())[:, :2]) - 0.5
        differs_from_previous = np.diff(vertices, axis=0).any(axis=1)
        if differs_from_previous.any():
            parts.append(vertices[np.r_[True, differs_from_previous]])
    return parts


def find_contact_cells(line: ogr.Geometry, grid: Grid) -> tuple[IntArray, IntArray]:
    """Return the cells on the left and on the right of `line`: the pairs of neighbours whose centres it separates."""
    parts = [vertices + _PERTURBATION for vertices in extract_line_vertices(line, grid)]
    if not parts:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    starts = np.concatenate([vertices[:-1] for vertices in parts])
    ends = np.concatenate([vertices[1:] for vertices in parts])
    row_cells, row_is_left = _find_separated_cells(starts, ends, grid, axis=0)
    column_cells, column_is_left = _find_separated_cells(starts, ends, grid, axis=1)
    cells = np.concatenate([row_cells, column_cells])
    is_left = np.concatenate([row_is_left, column_is_left])

    if not len(cells):  # The line is too short to pass between two centres, so take a cell on each side of it.
        row_step, column_step = ends[0] - starts[0]
        left_offset = np.array([-column_step, row_step]) * _SHORT_CONTACT_OFFSET / np.hypot(row_step, column_step)
        midpoint = (starts[0] + ends[0]) / 2
        cells = np.round([midpoint + left_offset, midpoint - left_offset]).astype(np.int64)
        is_left = np.array([True, False])

    is_on_grid = grid.contains(cells)
    left_cells = np.unique(grid.ravel_cells(cells[is_on_grid & is_left]))
    right_cells = np.unique(grid.ravel_cells(cells[is_on_grid & ~is_left]))
    return left_cells, right_cells


def find_covered_cells(geometry: ogr.Geometry, grid: Grid) -> IntArray:
    """Return the sorted cells under the points and lines of `geometry`, and those with their centre in its polygons.

    A polygon that contains no cell centre covers the cell of its centroid.
    """
    index_parts: list[IntArray] = [np.zeros(0, np.int64)]
    polygon_cell_count = 0
    for part in iter_simple_geometries(geometry):
        if part.GetDimension() == LINE:
            index_parts.append(rasterise_line(ogr.ForceToMultiLineString(part.Clone()), grid))
        elif part.GetDimension() == POLYGON:
            for strip_indices in PolygonRasteriser(grid).iter_flat_indices(part):
                index_parts.append(strip_indices)
                polygon_cell_count += len(strip_indices)
                check_edit_cell_count(polygon_cell_count)
        else:
            index_parts.append(_rasterise_point(part, grid))
    flat_indices = np.unique(np.concatenate(index_parts))
    if not len(flat_indices) and geometry.GetDimension() == POLYGON:
        return _rasterise_point(geometry.Centroid(), grid)
    return flat_indices


def check_edit_cell_count(cell_count: int) -> None:
    if cell_count > MAX_SAMPLED_CELLS:
        message = tr(
            "Contacts and painted units cover more than the limit of {limit:,} cells. "
            "Give large polygons as an old map, or choose a larger cell size."
        )
        raise UserError(message.format(limit=MAX_SAMPLED_CELLS))


def _find_separated_cells(starts: FloatArray, ends: FloatArray, grid: Grid, axis: int) -> tuple[IntArray, BoolArray]:
    """Return the cells `(cell_count, 2)` on both sides of each scanline crossing, and whether each is on the left.

    The scanlines join the cell centres of each row if `axis` is 0, and of each column if it is 1. The segments run from
    `starts` to `ends`, each `(segment_count, 2)`.
    """
    lower_bounds, upper_bounds = np.sort([starts[:, axis], ends[:, axis]], axis=0)
    first_scanlines = np.ceil(lower_bounds).clip(0, grid.shape[axis]).astype(np.int64)
    stop_scanlines = np.ceil(upper_bounds).clip(0, grid.shape[axis]).astype(np.int64)
    crossing_counts = stop_scanlines - first_scanlines
    segment_indices = np.repeat(np.arange(len(starts)), crossing_counts)
    scanlines = concatenate_ranges(first_scanlines, crossing_counts)

    other_axis = 1 - axis
    origins = starts[segment_indices]
    steps = (ends - starts)[segment_indices]
    crossings = origins[:, other_axis] + (scanlines - origins[:, axis]) * steps[:, other_axis] / steps[:, axis]
    # Heading south, the higher column is on the left. Heading east, the lower row is.
    is_higher_left = (steps[:, axis] > 0) == (axis == 0)

    cell_parts = []
    is_left_parts = []
    for offset, is_left in ((0, ~is_higher_left), (1, is_higher_left)):
        positions = np.floor(crossings).astype(np.int64) + offset
        # In a tight bend the line passes twice between two centres, and the nearer crossing decides a cell's side.
        order = np.argsort(np.abs(crossings - positions), kind="stable")
        cells, nearest_indices = np.unique(np.column_stack([scanlines, positions])[order], axis=0, return_index=True)
        cell_parts.append(cells if axis == 0 else cells[:, ::-1])
        is_left_parts.append(is_left[order][nearest_indices])
    return np.concatenate(cell_parts), np.concatenate(is_left_parts)


def _rasterise_point(point: ogr.Geometry, grid: Grid) -> IntArray:
    """Return the cell under `point`, or no cell if it is empty or outside `grid`."""
    coordinates = point.GetPoints()
    if not coordinates:
        return np.zeros(0, np.int64)
    cells = grid.to_cells(np.array(coordinates)[:, :2])
    return grid.ravel_cells(cells[grid.contains(cells)])
