"""The exact fraction of each cell that a polygon covers.

Each piece of the boundary adds its signed height to the cells east of it, so a cumulative sum along the rows gives the
covered area (Green's theorem).
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from osgeo import ogr

from ...core.arrays import FloatArray
from ...core.windows import Window
from ..errors import translate_read_errors
from ..grid import Grid
from .geometry import get_layer_polygons
from .longitudes import iter_simple_geometries
from .rasterise import split_segments
from .read import VectorLayer

_MIN_FRACTION = 1e-7  # A smaller fraction is a rounding error of the cumulative sum.


@dataclass(frozen=True)
class GridPolygon:
    """A valid polygon, as the directed edges of its boundary in fractional (row, column) positions."""

    starts: FloatArray  # (edge_count, 2) Outer rings are anticlockwise on the map, and holes clockwise.
    ends: FloatArray  # (edge_count, 2)

    @classmethod
    def from_rings(cls, parts: Iterable[Sequence[FloatArray]]) -> Self:
        """Each of `parts` is a list of closed rings (vertex_count, 2) of any orientation, the outer one first."""
        oriented_rings = []
        for rings in parts:
            for ring_index, ring in enumerate(rings):
                is_anticlockwise = _compute_signed_area(ring[:-1], ring[1:]) > 0
                is_outer = ring_index == 0
                oriented_rings.append(ring if is_anticlockwise == is_outer else ring[::-1])
        starts = np.concatenate([ring[:-1] for ring in oriented_rings], dtype=float)
        ends = np.concatenate([ring[1:] for ring in oriented_rings], dtype=float)
        return cls(starts, ends)

    @classmethod
    def from_geometry(cls, geometry: ogr.Geometry, grid: Grid) -> Self:
        """Convert a valid, non-empty polygon or multipolygon in the CRS of `grid`."""
        return cls.from_rings(
            [grid.to_fractional_cells(np.array(ring.GetPoints())) for ring in part]
            for part in iter_simple_geometries(geometry)
        )

    @property
    def area_cells(self) -> float:
        return _compute_signed_area(self.starts, self.ends)

    @property
    def window(self) -> Window:
        """The smallest window that contains the polygon. It can extend beyond the grid."""
        row, column = map(math.floor, self.starts.min(axis=0))
        bottom, right = map(math.ceil, self.starts.max(axis=0))
        return Window(row, column, bottom - row, right - column)

    def compute_fractions(self, window: Window) -> FloatArray:
        """Return the covered fraction (row_count, column_count) of each cell of `window`."""
        row_count, column_count = window.shape
        starts = self.starts - window.origin
        ends = self.ends - window.origin
        is_in_rows = (np.maximum(starts[:, 0], ends[:, 0]) > 0) & (np.minimum(starts[:, 0], ends[:, 0]) < row_count)
        midpoints, vectors = split_segments(starts[is_in_rows], ends[is_in_rows], window.shape)

        rows = np.floor(midpoints[:, 0]).astype(np.int64)
        is_inside = (rows >= 0) & (rows < row_count)
        heights = vectors[is_inside, 0]
        # A piece to the west of the window acts on all its columns, and a piece to the east on none.
        west_shares, columns = np.modf(midpoints[is_inside, 1].clip(0, column_count))
        cells = (rows[is_inside], columns.astype(np.int64))

        increments = np.zeros((row_count, column_count + 2))
        np.add.at(increments[:, :-1], cells, heights * (1 - west_shares))
        np.add.at(increments[:, 1:], cells, heights * west_shares)
        fractions = increments[:, :column_count].cumsum(axis=1)
        return np.where(fractions < _MIN_FRACTION, 0, fractions)


def _compute_signed_area(starts: FloatArray, ends: FloatArray) -> float:
    """Return the area inside the closed rings with the edges `starts` to `ends`, positive if anticlockwise."""
    mean_columns = (starts[:, 1] + ends[:, 1]) / 2 - starts[0, 1]
    return float(np.sum(mean_columns * (starts[:, 0] - ends[:, 0])))


def get_valid_polygons(layer: VectorLayer) -> dict[int, ogr.Geometry]:
    """Return the features of `layer` that enclose an area, by row index, as valid multipolygons.

    A ring that crosses itself is split there, and overlapping parts of one feature are merged.
    """
    valid_polygons = {}
    with translate_read_errors(layer.table.name):
        for row_index, geometry in get_layer_polygons(layer).items():
            multipolygon = ogr.Geometry(ogr.wkbMultiPolygon)
            for part in iter_simple_geometries(geometry):
                part.CloseRings()
                valid_part = part.MakeValid()
                for piece in iter_simple_geometries(valid_part):
                    if piece.GetDimension() == 2:
                        multipolygon.AddGeometry(piece)
            if not multipolygon.IsEmpty():
                valid_polygons[row_index] = ogr.ForceToMultiPolygon(multipolygon.UnionCascaded())
    return valid_polygons
