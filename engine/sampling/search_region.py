"""The disc around a route's start that contains every round trip of a given length."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from osgeo import ogr

from ..core.arrays import BoolArray, FloatArray
from ..core.windows import Window
from ..io.crs import WGS84, abbreviate_crs, parse_crs, transform_points
from ..io.errors import translate_crs_errors
from ..io.grid import Grid
from ..io.vector.geometry import create_linestring
from ..io.vector.longitudes import iter_simple_geometries

_CLIP_MARGIN_FACTOR = 1.2  # Allows for a map scale that varies within the region.
_UNIT_SQUARE_RING = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])


@dataclass(frozen=True)
class SearchRegion:
    grid: Grid
    start_xy: FloatArray  # (2,)
    radius_m: float

    @cached_property
    def metres_per_unit(self) -> FloatArray:
        """(2,) The true length of one unit of x and of y, at the start."""
        row, column = self.grid.to_cells(self.start_xy)[0].tolist()
        start_cell = self.grid.get_subgrid(Window(row, column, row_count=1, column_count=1))
        height_m, width_m = start_cell.cell_size_m
        return np.array([width_m, height_m]) / _get_cell_size_xy(start_cell)

    def compute_mask(self, subgrid: Grid) -> BoolArray:
        """Return a mask (row_count, column_count) of the cells of `subgrid` whose centres are in the region."""
        start_row, start_column = subgrid.to_fractional_cells(self.start_xy)[0] - 0.5
        width_m, height_m = self.metres_per_unit * _get_cell_size_xy(subgrid)
        row_count, column_count = subgrid.shape
        row_offsets_m = height_m * (np.arange(row_count) - start_row)
        column_offsets_m = width_m * (np.arange(column_count) - start_column)
        return np.hypot(row_offsets_m[:, np.newaxis], column_offsets_m) <= self.radius_m

    def to_local_metres(self, xy: FloatArray) -> FloatArray:
        """Return the points `xy` (point_count, 2) in metres east and north of the start.

        If the grid's CRS is not true to scale there, they are in an azimuthal equidistant projection.
        """
        crs = self.grid.crs
        crs_name = abbreviate_crs(crs)
        with translate_crs_errors(crs_name):
            if self._is_true_to_scale():
                return (xy - self.start_xy) * self.metres_per_unit
            longitude, latitude = transform_points(self.start_xy[np.newaxis], crs, WGS84, crs_name)[0]
        return transform_points(xy, crs, f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84", crs_name)

    def clip_polygons(self, geometries: Iterable[ogr.Geometry]) -> ogr.Geometry:
        """Return the union of the polygons in `geometries`, clipped to a box around the region."""
        polygons = self._clip_geometries(geometries, dimension=2)
        return polygons if polygons.IsEmpty() else ogr.ForceToMultiPolygon(polygons).UnionCascaded()

    def clip_lines(self, geometries: Iterable[ogr.Geometry]) -> ogr.Geometry:
        """Return the lines in `geometries`, clipped to a box around the region and split where they intersect."""
        lines = self._clip_geometries(geometries, dimension=1)
        if lines.IsEmpty():
            return lines
        multiline = ogr.ForceToMultiLineString(lines)
        return multiline.Union(multiline)  # A union inserts a node at each intersection.

    def _is_true_to_scale(self) -> bool:
        if not self.grid.crs:
            return True
        reference = parse_crs(self.grid.crs)
        return not reference.IsGeographic() and np.allclose(self.metres_per_unit, reference.GetLinearUnits())

    def _clip_geometries(self, geometries: Iterable[ogr.Geometry], dimension: int) -> ogr.Geometry:
        half_extent = _CLIP_MARGIN_FACTOR * self.radius_m / self.metres_per_unit
        box = ogr.ForceToPolygon(create_linestring(self.start_xy + half_extent * _UNIT_SQUARE_RING))
        collection = ogr.Geometry(ogr.wkbGeometryCollection)
        for geometry in geometries:
            if not geometry.Intersects(box):
                continue
            intersection = geometry.MakeValid().Intersection(box)
            for part in iter_simple_geometries(intersection):
                if part.GetDimension() == dimension:
                    collection.AddGeometry(part)
        return collection


def _get_cell_size_xy(grid: Grid) -> tuple[float, float]:
    """Return the width and the height of a cell in map units."""
    _, x_step, _, _, _, y_step = grid.transform
    return x_step, -y_step
