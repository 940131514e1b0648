"""The position of the output grid within an input raster."""

import numpy as np
from osgeo import gdal

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window, intersect_windows
from ..io.crs import get_longitude_period, is_same_crs, transform_points
from ..io.grid import Grid
from ..io.raster.file import RasterFile

_LATTICE_SIZE = 17  # Points along each side of the lattice that approximates a grid's outline in another CRS.
_INTERPOLATION_MARGIN = 2  # In cells of the file.
_ALIGNMENT_TOLERANCE = 1e-3  # In cells.


def wrap_file_to_grid(file: RasterFile, grid: Grid) -> None:
    """If `file` has a geographic CRS, shift or repeat it by multiples of 360° so that it covers `grid`."""
    period = get_longitude_period(file.crs)
    if not period:
        return
    offset = find_aligned_offset(file, grid)
    if offset is not None:
        _, column_offset = offset
        if column_offset >= 0 and column_offset + grid.shape[1] <= file.shape[1]:
            return

    if get_longitude_period(grid.crs) == period:
        west, _, east, _ = grid.bounds
        file.wrap_longitudes(west, east)
        return

    longitudes = _transform_cell_centres(file, grid, _create_lattice(grid))[:, 0]
    longitudes = np.unwrap(longitudes[np.isfinite(longitudes)], period=period)
    # A projected grid that contains a pole or spans the world has no western and eastern limit.
    if len(longitudes) > 0 and np.ptp(longitudes) < period / 2:
        file.wrap_longitudes(float(longitudes.min()), float(longitudes.max()))


def compute_source_positions(file: RasterFile, grid: Grid, cells: IntArray | FloatArray) -> FloatArray:
    """Return the fractional (row, column) in `file` of the centres of `cells` (cell_count, 2) of `grid`.

    It is NaN where the transformation fails.
    """
    xy = _transform_cell_centres(file, grid, cells)
    if period := get_longitude_period(file.crs):
        has_same_period = get_longitude_period(grid.crs) == period
        reference_longitudes = grid.get_cell_centres(cells)[:, 0] if has_same_period else file.central_meridian
        xy[:, 0] -= period * np.round((xy[:, 0] - reference_longitudes) / period)

    inverse_transform = np.reshape(gdal.InvGeoTransform(file.transform), (2, 3))
    column_origin, row_origin = inverse_transform[:, 0]
    column_coefficients, row_coefficients = inverse_transform[:, 1:]
    return np.column_stack([xy @ row_coefficients + row_origin, xy @ column_coefficients + column_origin])


def compute_source_window(file: RasterFile, grid: Grid) -> Window | None:
    """Return the window of `file` that resampling to `grid` needs, or None if they are disjoint."""
    positions = compute_source_positions(file, grid, _create_lattice(grid))
    positions = positions[np.isfinite(positions).all(axis=1)]
    if len(positions) == 0:
        return None
    start = np.floor(positions.min(axis=0)) - _INTERPOLATION_MARGIN
    stop = np.ceil(positions.max(axis=0)) + _INTERPOLATION_MARGIN
    row, column = map(int, start)
    row_count, column_count = map(int, stop - start)
    return intersect_windows(Window(row, column, row_count, column_count), file.full_window)


def compute_resolution_ratio(file: RasterFile, grid: Grid) -> FloatArray:
    """Return how many (rows, columns) of `file` span the central cell of `grid`, or 1 where that is undefined."""
    central_cell = np.array(grid.shape) // 2
    cells = central_cell + np.array([[0, 0], [1, 0], [0, 1]])
    positions = compute_source_positions(file, grid, cells)
    neighbour_offsets = positions[1:] - positions[0]
    return np.nan_to_num(np.linalg.norm(neighbour_offsets, axis=0), nan=1)


def find_aligned_offset(file: RasterFile, grid: Grid) -> IntArray | None:
    """Return the (row, column) in `file` of the first cell of `grid`, or None if their cells do not coincide."""
    row_count, column_count = grid.shape
    corner_cells = np.array([[0, 0], [row_count, 0], [0, column_count]])
    corner_offsets = compute_source_positions(file, grid, corner_cells) - 0.5 - corner_cells
    offset = np.round(corner_offsets[0])
    if is_same_crs(file.crs, grid.crs) and np.abs(corner_offsets - offset).max() < _ALIGNMENT_TOLERANCE:
        return offset.astype(np.int64)
    return None


def _transform_cell_centres(file: RasterFile, grid: Grid, cells: IntArray | FloatArray) -> FloatArray:
    """Return the centres of `cells` (cell_count, 2) of `grid` in the CRS of `file`, with NaN where that fails."""
    return transform_points(grid.get_cell_centres(cells), grid.crs, file.crs, file.name, file.source.transformations)


def _create_lattice(grid: Grid) -> FloatArray:
    """Return regularly spaced fractional cells (point_count, 2) that cover `grid` and a margin of one cell."""
    rows, columns = (np.linspace(-1, size, _LATTICE_SIZE) for size in grid.shape)
    return np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1).reshape(-1, 2)
