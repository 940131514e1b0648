"""The faults, the dips and the drill holes of a run, in the plane of a section."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from osgeo import ogr

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ..core.evidence import Fault
from ..core.polylines import densify_polyline
from ..io.vector.geometry import create_box, create_linestring, create_multipolygon
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.read import VectorLayer
from ..models.stratigraphy.observations import compute_fault_shear
from ..runs.directory import RunDirectory
from ..runs.evidence_layers import extract_active_lines, read_stored_layer
from ..settings.statuses import Status
from .line import Leg
from .profile import GroundProfile
from .subsurface import UNMAPPED, Subsurface

_FAULT_TEXT_FIELDS = ("name", "type", "confidence")
_FAULT_FIELDS = (*_FAULT_TEXT_FIELDS, "dip", "dip_direction")
_BEDDING_FIELDS = ("dip", "dip_direction", "overturned")
_ELEVATION_FIELDS = ("top_elevation_m", "base_elevation_m")
_DISPLAYED_HOLE_STATUSES = (Status.USED, Status.UNKNOWN_CLASS)
_MIN_NORMAL_SHEAR = 1e-6  # A fault that dips along the line, or is vertical, is tilted this much out of the section.
_MAX_TRACE_VERTEX_COUNT = 2000
_DIP_TICK_FRACTION = 0.014  # Of the section's length, as the tick appears in the picture.


class LineFeatures(NamedTuple):
    """Lines in which x is the distance along the section and y is the elevation, with one value each in `columns`."""

    geometries: list[ogr.Geometry]
    columns: dict[str, AnyArray]


_NO_FEATURES = LineFeatures([], {})


def intersect_faults(subsurface: Subsurface, profile: GroundProfile, base_m: float) -> LineFeatures:
    """Return the mapped faults: planes down their dip from the trace, or vertical without one.

    They extend from `base_m` to the elevation of the highest ground.
    """
    grid = profile.line.grid
    layer = read_stored_layer(subsurface.run_directory.samples_path, "faults", grid, _FAULT_FIELDS)
    if layer is None:
        return _NO_FEATURES
    columns: dict[str, AnyArray] = {name: layer.table.get_strings(name) for name in _FAULT_TEXT_FIELDS}
    columns |= {name: layer.table.get_numbers(name) for name in ("dip", "dip_direction")}
    top_m = float(profile.elevations_m.max())

    geometries = []
    row_indices = []
    for row_index, trace in zip(*extract_active_lines(layer, grid), strict=True):
        fault = Fault(trace - 0.5, columns["dip"][row_index], columns["dip_direction"][row_index])
        shear = compute_fault_shear(fault, grid.cell_size_m)
        trace_m = _project_trace(subsurface, fault.vertices, shear)
        parts = _intersect_surface(trace_m, shear, profile, base_m, top_m)
        geometries += parts
        row_indices += [row_index] * len(parts)
    columns["dip_known"] = (columns["dip"] == 90) | np.isfinite(columns["dip"] + columns["dip_direction"])
    return LineFeatures(geometries, {name: values[row_indices] for name, values in columns.items()})


def intersect_field_faults(subsurface: Subsurface, profile: GroundProfile, base_m: float) -> list[ogr.Geometry]:
    """Return the lines on which the field jumps, from below `base_m` to above the ground.

    On a large grid they differ slightly from `intersect_faults`, since the field drapes a trace on the overview.
    """
    faults = subsurface.field.series[0].potential.faults
    origin_m = subsurface.to_field_positions(np.zeros(2)) * profile.line.grid.cell_size_m
    top_m = float(profile.elevations_m.max())
    lines = []
    for (start, end), shear in zip(pairwise(faults.starts), faults.shears, strict=True):
        lines += _intersect_surface(faults.vertices[start:end] - origin_m, shear, profile, base_m - 1, top_m + 1)
    return lines


def clip_to_ground(features: LineFeatures, profile: GroundProfile, base_m: float) -> LineFeatures:
    """Return the parts of `features` that are beneath mapped ground."""
    stretches = profile.list_stretches(profile.outcrop_units != UNMAPPED)
    outlines = create_multipolygon([profile.create_outline(start_m, end_m, base_m) for start_m, end_m in stretches])
    parts = [_clip_line(line, outlines) for line in features.geometries]
    counts = list(map(len, parts))
    return LineFeatures(list(chain(*parts)), {name: values.repeat(counts) for name, values in features.columns.items()})


def _clip_line(line: ogr.Geometry, polygon: ogr.Geometry) -> list[ogr.Geometry]:
    intersection = line.Intersection(polygon)
    return [part.Clone() for part in iter_simple_geometries(intersection) if part.GetDimension() == 1]


def _project_trace(subsurface: Subsurface, vertices: FloatArray, shear: FloatArray) -> FloatArray:
    """Return the line `(vertex_count, 2)` in which a fault meets the elevation 0, in metres south and east."""
    grid = subsurface.class_map.grid
    if not shear.any():
        return vertices * grid.cell_size_m
    vertices = densify_polyline(vertices, min_step=1, max_count=_MAX_TRACE_VERTEX_COUNT)
    elevations_m = subsurface.interpolate_elevations_m(vertices.clip(0, np.subtract(grid.shape, 1)))
    known_indices = np.flatnonzero(np.isfinite(elevations_m))
    if len(known_indices) == 0:  # The whole trace is on NoData.
        elevations_m[:] = np.nanmean(
            subsurface.read_elevations_m(subsurface.predictors.predictor_grid.sample_valid_cells())
        )
    else:
        elevations_m = np.interp(np.arange(len(vertices)), known_indices, elevations_m[known_indices])
    return vertices * grid.cell_size_m + np.outer(elevations_m, shear)


def _intersect_surface(
    trace_m: FloatArray, shear: FloatArray, profile: GroundProfile, base_m: float, top_m: float
) -> list[ogr.Geometry]:
    """Return the lines between `base_m` and `top_m` in which the fault through `trace_m` meets the section."""
    lines = []
    for leg in profile.line.legs:
        vertices = _intersect_plane(trace_m, shear, leg)
        if vertices[:, 1].min() <= top_m and vertices[:, 1].max() >= base_m:
            lines += _clip_line(create_linestring(vertices), create_box(leg.start_m, base_m, leg.end_m, top_m))
    return lines


def _intersect_plane(trace_m: FloatArray, shear: FloatArray, leg: Leg) -> FloatArray:
    """Return the distance and the elevation `(vertex_count, 2)` at which each vertex, down its dip, meets `leg`."""
    normal_shear = float(shear @ leg.normal)
    vectors_m = trace_m - leg.origin_m
    elevations_m = vectors_m @ leg.normal / np.copysign(max(abs(normal_shear), _MIN_NORMAL_SHEAR), normal_shear)
    distances_m = leg.start_m + vectors_m @ leg.direction - elevations_m * (shear @ leg.direction)
    return np.column_stack([distances_m, elevations_m])


def project_dips(
    run_directory: RunDirectory, profile: GroundProfile, max_offset_m: float, exaggeration: float
) -> LineFeatures:
    """Return a tick from the ground down the apparent dip of each measurement within `max_offset_m` of the line."""
    grid = run_directory.grid
    layer = read_stored_layer(run_directory.samples_path, "bedding", grid, _BEDDING_FIELDS)
    if layer is None:
        return _NO_FEATURES
    dips, directions, overturned = (layer.table.get_numbers(name) for name in _BEDDING_FIELDS)
    directions = np.where(dips == 0, np.nan_to_num(directions), directions)
    row_indices = np.flatnonzero((layer.table.get_strings("status") == Status.USED) & np.isfinite(dips + directions))
    distances_m, offsets_m, azimuths = profile.line.project_positions(
        grid.to_fractional_cells(layer.xy[row_indices]) - 0.5
    )
    is_near = _select_nearby(profile, distances_m, offsets_m, max_offset_m)
    row_indices = row_indices[is_near]
    distances_m = distances_m[is_near]

    slopes = np.tan(np.radians(dips[row_indices])) * np.cos(np.radians(directions[row_indices] - azimuths[is_near]))
    drawn_angles = np.arctan(exaggeration * slopes)
    tick_length_m = _DIP_TICK_FRACTION * (profile.end_m - profile.start_m)
    steps_m = np.column_stack([np.copysign(np.cos(drawn_angles), slopes), -np.abs(np.sin(drawn_angles)) / exaggeration])
    starts = np.column_stack([distances_m, profile.interpolate_elevations_m(distances_m)])
    columns = {
        "apparent_dip": np.degrees(np.arctan(np.abs(slopes))).round(1),
        "dip": dips[row_indices],
        "dip_direction": directions[row_indices],
        "overturned": overturned[row_indices] > 0,
        "offset_m": offsets_m[is_near].round(1),
    }
    return LineFeatures(
        list(map(create_linestring, np.stack([starts, starts + tick_length_m * steps_m], axis=1))), columns
    )


def read_hole_layer(run_directory: RunDirectory) -> VectorLayer | None:
    field_names = ("hole", "class", *_ELEVATION_FIELDS)
    return read_stored_layer(run_directory.samples_path, "drill_intervals", run_directory.grid, field_names)


def find_max_hole_depth(layer: VectorLayer | None) -> float:
    """Return the greatest vertical extent in metres of one hole's log, or 0 without holes."""
    if layer is None:
        return 0.0
    row_indices, elevations_m = _select_intervals(layer)
    _, hole_indices = np.unique(layer.table.get_strings("hole")[row_indices], return_inverse=True)
    tops_m = np.full(len(row_indices), -np.inf)
    np.maximum.at(tops_m, hole_indices, elevations_m.max(axis=1))
    return float((tops_m[hole_indices] - elevations_m.min(axis=1)).max(initial=0))


def project_holes(
    layer: VectorLayer | None, profile: GroundProfile, base_m: float, max_offset_m: float
) -> LineFeatures:
    """Return the logged intervals above `base_m` that have an end within `max_offset_m` of the line."""
    if layer is None:
        return _NO_FEATURES
    row_indices, elevations_m = _select_intervals(layer)
    lines = [next(iter_simple_geometries(layer.geometries[index])).GetPoints() for index in row_indices.tolist()]
    xy = np.array([(vertices[0], vertices[-1]) for vertices in lines])
    distances_m, offsets_m, _ = profile.line.project_positions(profile.line.grid.to_fractional_cells(xy) - 0.5)
    is_shown = _select_nearby(profile, distances_m, offsets_m, max_offset_m).reshape(-1, 2).any(axis=1)
    is_shown &= elevations_m.max(axis=1) > base_m

    ends = np.stack([distances_m.reshape(-1, 2), elevations_m], axis=-1)[is_shown]
    for first, last in ends:
        upper, lower = (first, last) if first[1] > last[1] else (last, first)
        if lower[1] < base_m:
            lower += (upper - lower) * (base_m - lower[1]) / (upper[1] - lower[1])
    columns: dict[str, AnyArray] = {
        name: layer.table.get_strings(name)[row_indices[is_shown]] for name in ("hole", "class")
    }
    columns |= dict(zip(_ELEVATION_FIELDS, elevations_m[is_shown].T, strict=True))
    columns["offset_m"] = offsets_m.reshape(-1, 2)[is_shown].min(axis=1).round(1)
    return LineFeatures(list(map(create_linestring, ends)), columns)


def _select_intervals(layer: VectorLayer) -> tuple[IntArray, FloatArray]:
    """Return the rows of the intervals that can be drawn, and their top and base elevations `(interval_count, 2)`."""
    row_indices = np.flatnonzero(np.isin(layer.table.get_strings("status"), _DISPLAYED_HOLE_STATUSES))
    return row_indices, np.column_stack([layer.table.get_numbers(name)[row_indices] for name in _ELEVATION_FIELDS])


def _select_nearby(
    profile: GroundProfile, distances_m: FloatArray, offsets_m: FloatArray, max_offset_m: float
) -> BoolArray:
    return (offsets_m <= max_offset_m) & (distances_m >= profile.start_m) & (distances_m <= profile.end_m + 0.001)
