"""The georeferenced grid of a map."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from osgeo import osr

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.windows import Window
from .bounds import Bounds
from .crs import abbreviate_crs, get_longitude_period, is_same_crs, parse_crs, to_geocentric
from .errors import translate_crs_errors

_MAX_CELL_INDEX = 2.0**40  # Outside every grid, and far from overflowing int64.
_MAX_SCALE_ERROR = 0.02  # Relative distortion up to which a projection counts as true to scale.
_AREA_SAMPLE_ROW_COUNT = 17


@dataclass(frozen=True)
class Grid:
    """A north-up grid. A cell is a (row, column) pair, counted from the north-west corner.

    The field names are keys of `run.json`, so they are part of the stored format.
    """

    transform: tuple[float, ...]  # GDAL geotransform: (west, cell width, 0, north, 0, -cell height).
    shape: tuple[int, int]  # (row_count, column_count)
    crs: str  # WKT, or empty if unknown.

    def matches(self, other: "Grid") -> bool:
        """Return whether `other` has the same cells.

        Unlike `==`, this compares the CRSs by meaning: GDAL can export different WKT for one file in two processes.
        """
        return self.transform == other.transform and self.shape == other.shape and is_same_crs(self.crs, other.crs)

    def to_cells(self, xy: FloatArray) -> IntArray:
        """Return the cells (point_count, 2) that contain the points `xy` (point_count, 2).

        A cell can be outside the grid, and always is for a non-finite point.
        """
        with np.errstate(over="ignore"):
            cells = np.floor(self.to_fractional_cells(xy))
        return np.nan_to_num(cells, nan=-_MAX_CELL_INDEX).clip(-_MAX_CELL_INDEX, _MAX_CELL_INDEX).astype(np.int64)

    def to_fractional_cells(self, xy: FloatArray) -> FloatArray:
        """Return the fractional (row, column) of the points `xy` (point_count, 2). Its floor is the point's cell."""
        west, x_step, _, north, _, y_step = self.transform
        yx = np.reshape(xy, (-1, 2))[:, ::-1]
        return (yx - (north, west)) / (y_step, x_step)

    def get_cell_centres(self, cells: IntArray | FloatArray) -> FloatArray:
        """Return the (x, y) coordinates (cell_count, 2) of the centres of `cells` (cell_count, 2)."""
        west, x_step, _, north, _, y_step = self.transform
        column_row_pairs = np.reshape(cells, (-1, 2))[:, ::-1]
        return np.add(column_row_pairs, 0.5) * (x_step, y_step) + (west, north)

    def contains(self, cells: IntArray) -> BoolArray:
        """Return a mask (cell_count,) of the `cells` (cell_count, 2) that are inside the grid."""
        return ((cells >= 0) & (cells < self.shape)).all(axis=1)

    def ravel_cells(self, cells: IntArray) -> IntArray:
        """Return the row-major flat indices (cell_count,) of `cells` (cell_count, 2), as int64."""
        return cells[:, 0].astype(np.int64) * self.shape[1] + cells[:, 1]

    def unravel_indices(self, flat_indices: IntArray) -> IntArray:
        """Return the cells (cell_count, 2) at the row-major `flat_indices` (cell_count,)."""
        return np.column_stack(np.divmod(flat_indices, self.shape[1]))

    def get_subgrid(self, window: Window) -> "Grid":
        west, x_step, _, north, _, y_step = self.transform
        transform = (west + window.column * x_step, x_step, 0.0, north + window.row * y_step, 0.0, y_step)
        return Grid(transform, window.shape, self.crs)

    @property
    def wrapped_grids(self) -> list["Grid"]:
        """This grid and, if its CRS is geographic, its copies one longitude period to the west and to the east."""
        period = get_longitude_period(self.crs)
        shifts = (0, -period, period) if period else (0,)
        west, *other_coefficients = self.transform
        return [Grid((west + shift, *other_coefficients), self.shape, self.crs) for shift in shifts]

    @property
    def full_window(self) -> Window:
        return Window(0, 0, *self.shape)

    @property
    def cell_count(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def bounds(self) -> Bounds:
        west, x_step, _, north, _, y_step = self.transform
        row_count, column_count = self.shape
        return west, north + row_count * y_step, west + column_count * x_step, north

    @property
    def crs_name(self) -> str:
        if not self.crs:
            return ""
        with translate_crs_errors(abbreviate_crs(self.crs)):
            return parse_crs(self.crs).GetName()

    @cached_property
    def cell_size_m(self) -> tuple[float, float]:
        """The true (height, width) of the central cell in metres. Without a CRS, map units are taken as metres."""
        _, width, _, _, _, y_step = self.transform
        height = -y_step
        if not self.crs:
            return height, width

        with translate_crs_errors(abbreviate_crs(self.crs)):
            reference = parse_crs(self.crs)
            metres_per_unit = reference.GetLinearUnits()
            nominal_size = (height * metres_per_unit, width * metres_per_unit)
            if not (reference.IsGeographic() or reference.IsProjected()):
                return nominal_size
            true_size = self._measure_central_cell(reference)

        # A survey projection is accurate to a fraction of a percent, and users expect its round nominal size.
        is_true_to_scale = np.allclose(true_size, nominal_size, rtol=_MAX_SCALE_ERROR, atol=0)
        is_distorted = reference.IsGeographic() or not is_true_to_scale
        return true_size if is_distorted and min(true_size) > 0 else nominal_size

    @cached_property
    def cell_areas_m2(self) -> FloatArray:
        """The area of a cell in each row, (row_count,). It varies with latitude in a geographic CRS."""
        row_count, column_count = self.shape
        sample_rows = np.unique(np.linspace(0, row_count - 1, _AREA_SAMPLE_ROW_COUNT).astype(int)).tolist()
        row_grids = [self.get_subgrid(Window(row, 0, 1, column_count)) for row in sample_rows]
        sample_areas = [math.prod(row_grid.cell_size_m) for row_grid in row_grids]
        return np.interp(np.arange(row_count), sample_rows, sample_areas)

    def _measure_central_cell(self, reference: osr.SpatialReference) -> tuple[float, float]:
        """Return the central cell's (height, width) as chords of the ellipsoid, or zeros outside the CRS's domain."""
        geographic = reference.CloneGeogCS()
        geographic.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
        central_cell = (np.array(self.shape) - 1) / 2
        edge_offsets = np.array([[-0.5, 0], [0.5, 0], [0, -0.5], [0, 0.5]])
        edge_midpoints = self.get_cell_centres(central_cell + edge_offsets)

        transformation = osr.CoordinateTransformation(reference, geographic)
        with osr.ExceptionMgr(useExceptions=False):
            coordinates = np.array(transformation.TransformPoints(edge_midpoints.tolist()))[:, :2]
            radians = coordinates * geographic.GetAngularUnits()
        if not np.isfinite(radians).all():
            return 0.0, 0.0
        top, bottom, left, right = to_geocentric(radians, geographic.GetSemiMajor(), geographic.GetSemiMinor())
        return math.dist(top, bottom), math.dist(left, right)
