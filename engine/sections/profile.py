"""The ground and the mapped units along a line of section."""

from dataclasses import dataclass

import numpy as np
from osgeo import ogr

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..io.vector.geometry import create_ring_polygon
from .line import SectionLine, make_off_map_error
from .subsurface import UNMAPPED, Subsurface

EVEN_STATION_COUNT = 1000
_INSET_FRACTION = 1e-4  # Of an outcrop's width.
_MIN_STATION_SPACING_M = 1e-6


@dataclass(frozen=True)
class GroundProfile:
    """The line from its first mapped point to its last. An outcrop is a stretch of one unit, or of `UNMAPPED`."""

    line: SectionLine
    outcrop_edges_m: FloatArray  # (outcrop_count + 1,)
    outcrop_units: IntArray  # (outcrop_count,)
    # (station_count,) evenly spaced, with more at the bends and just inside both ends of each outcrop.
    distances_m: FloatArray
    elevations_m: FloatArray  # (station_count,) linear across unmapped stretches.

    @property
    def start_m(self) -> float:
        return float(self.outcrop_edges_m[0])

    @property
    def end_m(self) -> float:
        return float(self.outcrop_edges_m[-1])

    def find_outcrops(self, distances_m: FloatArray) -> IntArray:
        """Return the index of the outcrop at each of `distances_m`."""
        return np.searchsorted(self.outcrop_edges_m[1:-1], distances_m)

    def list_stretches(self, is_selected: BoolArray) -> list[tuple[float, float]]:
        """Return the start and end of each sequence of outcrops for which `is_selected`."""
        edge_indices = np.flatnonzero(np.diff(is_selected, prepend=False, append=False))
        edges_m = self.outcrop_edges_m[edge_indices].tolist()
        return list(zip(edges_m[::2], edges_m[1::2], strict=True))

    def trace_ground(self, start_m: float, end_m: float) -> FloatArray:
        """Return the distances and the elevations `(vertex_count, 2)` of the ground from `start_m` to `end_m`."""
        is_inside = (self.distances_m > start_m) & (self.distances_m < end_m)
        distances_m = np.concatenate([[start_m], self.distances_m[is_inside], [end_m]])
        return np.column_stack([distances_m, self.interpolate_elevations_m(distances_m)])

    def create_outline(self, start_m: float, end_m: float, bottom_m: float) -> ogr.Geometry:
        """Return the polygon between the ground and the elevation `bottom_m`."""
        return create_ring_polygon(
            np.vstack([self.trace_ground(start_m, end_m), (end_m, bottom_m), (start_m, bottom_m)])
        )

    def interpolate_elevations_m(self, distances_m: FloatArray) -> FloatArray:
        return np.interp(distances_m, self.distances_m, self.elevations_m)


def read_ground_profile(subsurface: Subsurface, line: SectionLine) -> GroundProfile:
    """Raise `UserError` if `line` crosses no mapped cell."""
    cells, boundaries_m = line.split_by_cells()
    unit_indices = subsurface.read_unit_indices(cells)
    edge_indices = np.flatnonzero(np.diff(unit_indices, prepend=UNMAPPED, append=UNMAPPED))
    if len(edge_indices) == 0:
        raise make_off_map_error()
    edges_m = boundaries_m[edge_indices]

    insets_m = _INSET_FRACTION * np.diff(edges_m)
    distances_m = np.concatenate(
        [
            np.linspace(edges_m[0], edges_m[-1], EVEN_STATION_COUNT),
            line.vertex_distances_m.clip(edges_m[0], edges_m[-1]),
            edges_m[:-1] + insets_m,
            edges_m[1:] - insets_m,
        ]
    )
    distances_m = np.sort(distances_m)
    distances_m = distances_m[np.diff(distances_m, append=np.inf) > _MIN_STATION_SPACING_M]
    distances_m[0] = edges_m[0]
    elevations_m = subsurface.interpolate_elevations_m(line.locate_distances(distances_m))
    is_known = np.isfinite(elevations_m)
    elevations_m = np.interp(distances_m, distances_m[is_known], elevations_m[is_known])
    return GroundProfile(line, edges_m, unit_indices[edge_indices[:-1]], distances_m, elevations_m)
