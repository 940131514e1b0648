"""The line of a section. A distance is in metres along it, and a position is a fractional row and column."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.polylines import join_polylines
from ..io.grid import Grid
from ..io.vector.longitudes import wrap_layer_longitudes
from ..io.vector.rasterise import split_segments
from ..io.vector.read import read_layer
from ..observations.evidence.geometry_cells import extract_line_vertices
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.sources import VectorSource

_END_TOLERANCE_M = 0.01


class Leg(NamedTuple):
    """A straight part of a line. Its vectors are in metres south and east."""

    origin_m: FloatArray
    direction: FloatArray  # A unit vector.
    start_m: float
    end_m: float

    @property
    def normal(self) -> FloatArray:
        """The unit vector toward a viewer of the section, to the right of the line."""
        return self.direction[::-1] * (1, -1)

    @property
    def azimuth(self) -> float:
        """The direction in degrees clockwise from grid north."""
        south, east = self.direction
        return float(np.degrees(np.arctan2(east, -south)) % 360)


class Projection(NamedTuple):
    """The nearest points of a line to some positions. Each array is `(point_count,)`."""

    distances_m: FloatArray
    offsets_m: FloatArray  # From the line. Infinite for a position beyond either end.
    azimuths: FloatArray  # Of the line there.


@dataclass(frozen=True)
class SectionLine:
    grid: Grid
    vertices: FloatArray  # (vertex_count, 2) positions, which are integers at the centre of a cell.

    @cached_property
    def vertex_distances_m(self) -> FloatArray:
        steps_m = np.diff(self.vertices, axis=0) * self.grid.cell_size_m
        return np.cumsum([0, *np.linalg.norm(steps_m, axis=1)])

    @cached_property
    def legs(self) -> list[Leg]:
        ends = zip(pairwise(self.vertices * self.grid.cell_size_m), pairwise(self.vertex_distances_m), strict=True)
        return [Leg(first, (last - first) / (end - start), start, end) for (first, last), (start, end) in ends]

    def locate_distances(self, distances_m: FloatArray) -> FloatArray:
        """Return the positions `(point_count, 2)` at `distances_m`."""
        return np.column_stack([np.interp(distances_m, self.vertex_distances_m, axis) for axis in self.vertices.T])

    def split_by_cells(self) -> tuple[IntArray, FloatArray]:
        """Return the cell `(piece_count, 2)` of each piece of the line, and the distances of the pieces' ends."""
        midpoints, steps = split_segments(self.vertices[:-1] + 0.5, self.vertices[1:] + 0.5, self.grid.shape)
        lengths_m = np.linalg.norm(steps * self.grid.cell_size_m, axis=1)
        return np.floor(midpoints).astype(int), np.cumsum([0, *lengths_m])

    def project_positions(self, positions: FloatArray) -> Projection:
        distances_m, offsets_m, azimuths = np.full((3, len(positions)), np.inf)
        is_beyond_end = np.zeros(len(positions), dtype=bool)
        for leg in self.legs:
            vectors_m = positions * self.grid.cell_size_m - leg.origin_m
            free_distances_m = leg.start_m + vectors_m @ leg.direction
            leg_distances_m = free_distances_m.clip(leg.start_m, leg.end_m)
            overshoots_m = np.abs(free_distances_m - leg_distances_m)
            leg_offsets_m = np.hypot(vectors_m @ leg.normal, overshoots_m)
            is_nearer = leg_offsets_m < offsets_m
            distances_m[is_nearer] = leg_distances_m[is_nearer]
            offsets_m[is_nearer] = leg_offsets_m[is_nearer]
            azimuths[is_nearer] = leg.azimuth
            is_beyond_end[is_nearer] = overshoots_m[is_nearer] > _END_TOLERANCE_M
        is_beyond_end &= np.isin(distances_m, self.vertex_distances_m[[0, -1]])
        return Projection(distances_m, np.where(is_beyond_end, np.inf, offsets_m), azimuths)


def read_section_line(source: VectorSource, grid: Grid, feedback: Feedback) -> SectionLine:
    """Read the one line of `source`, whose parts may be laid end to end. Raise `UserError` for none or several."""
    layer = wrap_layer_longitudes(read_layer(source, grid.crs, feedback, dimension=1), grid)
    geometries = [geometry for geometry in layer.geometries.values() if geometry.GetDimension() == 1]
    parts = [vertices for geometry in geometries for vertices in extract_line_vertices(geometry, grid)]
    lines = join_polylines(parts[::-1])  # A joined line has the direction of its last part.
    if len(lines) != 1:
        message = tr("{layer} has {count} separate lines, and a section needs exactly one. Select or draw one line.")
        raise UserError(message.format(layer=layer.table.name, count=len(lines)))
    if not np.isfinite(lines[0]).all():
        raise make_off_map_error()
    return SectionLine(grid, lines[0])


def make_off_map_error() -> UserError:
    return UserError(tr("The line of section does not cross the map. Check its position and its CRS."))
