"""The polygons of a section, in which x is the distance along the line and y is the elevation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from contourpy import FillType, contour_generator  # The contouring library of matplotlib.
from osgeo import ogr

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..io.vector.geometry import create_box, create_multipolygon, create_polygon, create_ring_polygon
from ..io.vector.longitudes import iter_simple_geometries
from .discontinuities import split_discontinuous_cells
from .mesh import SectionMesh
from .profile import GroundProfile
from .subsurface import UNMAPPED, Subsurface

_STRIP_HEIGHT_FRACTION = 0.012  # Of the section's height: the symbol for the outcrop of a unit that is not modelled.
_MIN_AREA_FRACTION = 1e-12  # Of the section's area. A smaller polygon is rounding error.
_GRADE_COUNT = 5
_STD_RATIO_PER_GRADE = 1.6
_GRADES_PER_FULL_DEPTH = 3
_STD_SIGNIFICANT_DIGITS = 2


class UnitPolygon(NamedTuple):
    unit_indices: tuple[int, ...]  # More than one if the units have the same order and none crops out on the line.
    geometry: ogr.Geometry


class ConfidenceZone(NamedTuple):
    grade: int  # 0 is the most certain.
    std_m: float  # The median standard deviation of the field in all zones of this grade.
    geometry: ogr.Geometry


@dataclass(frozen=True)
class SectionPolygons:
    units: list[UnitPolygon]  # Those that are not modelled, then the column from the youngest.
    unmodelled_zones: list[ogr.Geometry]
    confidence_zones: list[ConfidenceZone]


def build_section_polygons(subsurface: Subsurface, profile: GroundProfile, mesh: SectionMesh) -> SectionPolygons:
    return _PolygonBuilder(subsurface, profile, mesh).build_polygons()


class _PolygonBuilder:
    def __init__(self, subsurface: Subsurface, profile: GroundProfile, mesh: SectionMesh) -> None:
        self._subsurface = subsurface
        self._profile = profile
        self._mesh = mesh
        self._base_m = float(mesh.elevations_m.min())
        self._height_m = float(np.ptp(mesh.elevations_m))
        min_depth_m = float(profile.elevations_m.min()) - self._base_m
        self._strip_height_m = min(_STRIP_HEIGHT_FRACTION * self._height_m, min_depth_m / 2)
        self._is_mapped = profile.outcrop_units != UNMAPPED
        self._is_unmodelled = self._is_mapped & ~subsurface.field.is_modelled[profile.outcrop_units]

    def build_polygons(self) -> SectionPolygons:
        profile = self._profile
        units = []
        for unit_index in np.unique(profile.outcrop_units[self._is_unmodelled]).tolist():
            stretches = profile.list_stretches(profile.outcrop_units == unit_index)
            units += [UnitPolygon((unit_index,), self._create_strip(*stretch)) for stretch in stretches]
        unmodelled_zones = [self._create_zone(*stretch) for stretch in profile.list_stretches(self._find_bodies())]

        region = create_multipolygon(
            [self._create_column(*stretch) for stretch in profile.list_stretches(self._is_mapped)]
        )
        strips = [self._create_strip(*stretch, headroom_m=1) for stretch in profile.list_stretches(self._is_unmodelled)]
        for blank_polygons in (strips, unmodelled_zones):
            region = region.Difference(create_multipolygon(blank_polygons))
        unmodelled_zones = [zone.Difference(create_multipolygon(strips)) for zone in unmodelled_zones]
        return SectionPolygons(
            units=[*units, *self._iterate_modelled_units(region)],
            unmodelled_zones=[part for zone in unmodelled_zones for part in self._split_polygons(zone)],
            confidence_zones=list(self._iterate_confidence_zones(region)),
        )

    def _find_bodies(self) -> BoolArray:
        """Return which outcrops are of unmodelled units other than cover, or of cover between two such outcrops."""
        is_cover = self._is_unmodelled & self._subsurface.is_cover[self._profile.outcrop_units]
        if is_cover.all():
            return ~is_cover
        bedrock_indices = np.flatnonzero(~is_cover)
        return np.interp(np.arange(len(is_cover)), bedrock_indices, self._is_unmodelled[bedrock_indices]) == 1

    def _create_column(self, start_m: float, end_m: float) -> ogr.Geometry:
        """Return a rectangle that contains the whole height of the mesh."""
        return create_box(start_m, self._base_m - 1, end_m, self._base_m + self._height_m + 1)

    def _create_strip(self, start_m: float, end_m: float, headroom_m: float = 0) -> ogr.Geometry:
        ground = self._profile.trace_ground(start_m, end_m)
        return create_ring_polygon(
            np.vstack([np.add(ground, (0, headroom_m)), ground[::-1] - (0, self._strip_height_m)])
        )

    def _create_zone(self, start_m: float, end_m: float) -> ogr.Geometry:
        """Return the ground that is left blank beneath an unmodelled body: as deep as its outcrop is wide."""
        ground = self._profile.trace_ground(start_m, end_m)
        bottom_m = max(float(ground[:, 1].min()) - self._strip_height_m - (end_m - start_m), self._base_m)
        return self._profile.create_outline(start_m, end_m, bottom_m)

    def _iterate_modelled_units(self, region: ogr.Geometry) -> Iterator[UnitPolygon]:
        for series, means in zip(self._subsurface.field.series, self._mesh.means, strict=True):
            layers = self._build_layers(means, series.levels, region)
            for layer_index, layer in reversed(list(enumerate(layers))):
                yield from self._assign_units(layer, np.flatnonzero(series.layer_indices == layer_index))
            region = layers[0]  # The older series lie below the unconformity.

    def _build_layers(self, means: FloatArray, levels: FloatArray, region: ogr.Geometry) -> list[ogr.Geometry]:
        """Return `_contour_values`, without the slivers that contouring leaves of the layers that a jump omits."""
        layers = self._contour_values(means, levels, region)
        faces = split_discontinuous_cells(self._mesh, np.searchsorted(levels, means))
        if not faces:
            return layers
        all_faces = create_multipolygon(
            [part for face in faces.values() for part in self._split_polygons(face)]
        ).UnionCascaded()
        for index, layer in enumerate(layers):
            own_faces = faces.get(index, create_multipolygon([]))
            repaired = layer.Union(own_faces.Intersection(region)).Difference(all_faces.Difference(own_faces))
            layers[index] = create_multipolygon(self._split_polygons(repaired))
        return layers

    def _assign_units(self, layer: ogr.Geometry, unit_indices: IntArray) -> Iterator[UnitPolygon]:
        """Divide `layer` among the units that share it, by the nearest outcrop on the line."""
        profile = self._profile
        outcrop_indices = np.flatnonzero(np.isin(profile.outcrop_units, unit_indices))
        if len(outcrop_indices) == 0:
            if len(unit_indices):
                yield from (UnitPolygon(tuple(unit_indices.tolist()), part) for part in self._split_polygons(layer))
            return
        outcrop_units = profile.outcrop_units[outcrop_indices]
        edges_m = profile.outcrop_edges_m
        midpoints_m = (edges_m[outcrop_indices[:-1] + 1] + edges_m[outcrop_indices[1:]]) / 2
        is_change = np.diff(outcrop_units) != 0
        stretches = pairwise([profile.start_m, *midpoints_m[is_change], profile.end_m])
        for unit_index, stretch in zip(outcrop_units[np.append(True, is_change)].tolist(), stretches, strict=True):
            parts = self._split_polygons(layer.Intersection(self._create_column(*stretch)))
            yield from (UnitPolygon((unit_index,), part) for part in parts)

    def _iterate_confidence_zones(self, region: ogr.Geometry) -> Iterator[ConfidenceZone]:
        """Grade each point by its depth, and by its standard deviation relative to the median at the ground."""
        mesh = self._mesh
        stds = mesh.stds[-1]
        for index, series in reversed(list(enumerate(self._subsurface.field.series[:-1]))):
            stds = np.where(mesh.means[index] >= series.levels[0], mesh.stds[index], stds)
        depths_m = mesh.elevations_m[0] - mesh.elevations_m
        grades = np.log(stds / np.median(stds[0])) / np.log(_STD_RATIO_PER_GRADE)
        grades += _GRADES_PER_FULL_DEPTH * depths_m / depths_m[-1].mean()
        levels = np.arange(1.0, _GRADE_COUNT)
        node_grades = np.searchsorted(levels, grades)
        zones = self._contour_values(grades, levels, region)
        for grade in range(_GRADE_COUNT):
            # A zone can lie between the nodes, where the grade jumps.
            distances = np.abs(node_grades - grade)
            std_m = float(f"{np.median(stds[distances == distances.min()]):.{_STD_SIGNIFICANT_DIGITS}g}")
            yield from (ConfidenceZone(grade, std_m, part) for part in self._split_polygons(zones[grade]))

    def _contour_values(self, values: FloatArray, levels: FloatArray, region: ogr.Geometry) -> list[ogr.Geometry]:
        """Return the part of `region` in each of the `len(levels) + 1` intervals of `values` on the mesh."""
        mesh = self._mesh
        generator = contour_generator(mesh.distances_m, mesh.elevations_m, values, fill_type=FillType.OuterOffset)
        limit = np.abs([*levels, values.min(), values.max()]).max() + 1
        intervals = []
        for lower, upper in pairwise([-limit, *levels, limit]):
            vertices_and_offsets: Any = generator.filled(lower, upper) if lower < upper else ()
            parts = []
            for vertices, offsets in zip(*vertices_and_offsets, strict=True):
                polygon = create_polygon(np.split(vertices, offsets[1:-1]))
                parts += self._split_polygons(polygon.MakeValid().Intersection(region))
            intervals.append(create_multipolygon(parts))
        return intervals

    def _split_polygons(self, geometry: ogr.Geometry) -> list[ogr.Geometry]:
        min_area_m2 = _MIN_AREA_FRACTION * self._height_m * (self._profile.end_m - self._profile.start_m)
        parts = iter_simple_geometries(geometry)
        return [part.Clone() for part in parts if part.GetDimension() == 2 and part.GetArea() > min_area_m2]
