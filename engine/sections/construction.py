"""Construction of a cross-section, and the defaults of its options."""

import numpy as np

from ..io.errors import translate_read_errors
from ..runs.directory import RunDirectory
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.section import SectionSettings
from .layers import CrossSection
from .line import SectionLine
from .mesh import build_section_mesh
from .polygons import build_section_polygons
from .profile import GroundProfile, read_ground_profile
from .structures import (
    clip_to_ground,
    find_max_hole_depth,
    intersect_faults,
    intersect_field_faults,
    project_dips,
    project_holes,
    read_hole_layer,
)
from .subsurface import UNMAPPED, Subsurface

_DEPTH_PER_MAP_LENGTH = 0.05
_DEPTH_PER_HOLE_DEPTH = 1.1
_PROJECTION_DISTANCE_PER_LENGTH = 0.025
_MIN_ASPECT_RATIO = 0.08  # Of the picture's height to its length, which the default exaggeration reaches.
_EXAGGERATIONS = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


def select_default_depth(run_directory: RunDirectory) -> float:
    grid = run_directory.grid
    map_length_m = np.multiply(grid.shape, grid.cell_size_m).max()
    hole_depth_m = find_max_hole_depth(read_hole_layer(run_directory))
    return float(f"{max(_DEPTH_PER_MAP_LENGTH * map_length_m, _DEPTH_PER_HOLE_DEPTH * hole_depth_m):.2g}")


def build_cross_section(
    subsurface: Subsurface, line: SectionLine, depth_m: float, label: str, settings: SectionSettings, feedback: Feedback
) -> CrossSection:
    """Return the section along `line`, whose horizontal base is `depth_m` below the lowest ground."""
    run_directory = subsurface.run_directory
    profile = read_ground_profile(subsurface, line)
    length_m = profile.end_m - profile.start_m
    base_m = float(profile.elevations_m.min()) - depth_m
    aspect_ratio = (profile.elevations_m.max() - base_m) / length_m
    adequate_exaggerations = (factor for factor in _EXAGGERATIONS if factor * aspect_ratio >= _MIN_ASPECT_RATIO)
    exaggeration = settings.exaggeration or next(adequate_exaggerations, _EXAGGERATIONS[-1])
    max_offset_m = settings.projection_distance
    if max_offset_m is None:
        max_offset_m = _PROJECTION_DISTANCE_PER_LENGTH * length_m

    with translate_read_errors(run_directory.samples_path):
        fault_lines = intersect_field_faults(subsurface, profile, base_m)
        mesh = build_section_mesh(subsurface, profile, base_m, fault_lines, settings.threads, feedback)
        polygons = build_section_polygons(subsurface, profile, mesh)
        faults = clip_to_ground(intersect_faults(subsurface, profile, base_m), profile, base_m)
    dips = project_dips(run_directory, profile, max_offset_m, exaggeration)
    holes = project_holes(read_hole_layer(run_directory), profile, base_m, max_offset_m)

    message = tr(
        "Section {label}–{label}′: {length:,.0f} m long, down to an elevation of {base:,.0f} m. "
        "Dips and holes are projected from up to {offset:,.0f} m."
    )
    feedback.info(message.format(label=label, length=length_m, base=base_m, offset=max_offset_m))
    _log_omissions(subsurface, profile, feedback)
    return CrossSection(label, exaggeration, profile, polygons, faults, dips, holes)


def _log_omissions(subsurface: Subsurface, profile: GroundProfile, feedback: Feedback) -> None:
    is_mapped = profile.outcrop_units != UNMAPPED
    unmapped_length_m = profile.line.vertex_distances_m[-1] - np.diff(profile.outcrop_edges_m)[is_mapped].sum()
    if unmapped_length_m >= min(profile.line.grid.cell_size_m):
        feedback.warn(
            tr("{length:,.0f} m of the line is off the map, and is left blank.").format(length=unmapped_length_m)
        )
    unit_indices = np.unique(profile.outcrop_units[is_mapped])
    names = subsurface.field.unit_names[unit_indices[~subsurface.field.is_modelled[unit_indices]]].tolist()
    if names:
        message = tr(
            "Outside the column, and so drawn only at the surface: {names}. "
            "The beds continue beneath those that the class table marks as cover."
        )
        feedback.info(message.format(names=format_list(names, MAX_LISTED_NAMES)))
