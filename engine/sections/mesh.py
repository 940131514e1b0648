"""The stratigraphic fields on a mesh beneath a ground profile, conditioned on the map.

The map blends the field with other evidence, so the two can differ at the surface. Their difference is continued
downward as a harmonic function, which fades over a depth comparable to its own width.

Arrays on the mesh are `(row_count, station_count)`. The first row follows the ground, and the last is horizontal.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from osgeo import ogr
from scipy import fft, ndimage

from ..core.arrays import BoolArray, FloatArray
from ..core.polylines import list_crossed_squares
from ..runtime.feedback import Feedback
from ..runtime.threads import map_parallel
from .profile import EVEN_STATION_COUNT, GroundProfile
from .subsurface import Subsurface

_ROW_FRACTIONS = np.linspace(0, 1, 200) ** 1.3  # Of the depth to the base. The rows are closest near the ground.
_LATTICE_SHAPE = (300, 40)  # Nodes along the line and upward.
_BATCH_POINT_COUNT = 4096
_RELAXATION_STEP_COUNT = 100
# A mapped unit lies inside its bounds by a margin, so that it has a thickness beneath its outcrop. The margin is 0 at
# its contacts, and larger where the field has another unit.
_MARGIN_PER_EDGE_DISTANCE = 0.05
_MARGIN_PER_STD = 0.5
_MARGIN_PER_MISFIT = 0.5  # In the middle of an outcrop.
_MAX_MARGIN_PER_THICKNESS = 0.4


@dataclass(frozen=True)
class SectionMesh:
    distances_m: FloatArray
    elevations_m: FloatArray
    fault_lines: Sequence[ogr.Geometry]
    is_near_fault: BoolArray  # True at least at all corners of the cells that a fault crosses.
    means: list[FloatArray]  # By series, youngest first.
    stds: list[FloatArray]


def build_section_mesh(
    subsurface: Subsurface,
    profile: GroundProfile,
    base_m: float,
    fault_lines: Sequence[ogr.Geometry],
    thread_count: int | None,
    feedback: Feedback,
) -> SectionMesh:
    """Evaluate the fields down to the elevation `base_m`. `fault_lines` are in distance and elevation.

    The fields are interpolated from a rectangular lattice, except beside the faults, where they are discontinuous.
    """
    elevations_m = profile.elevations_m + np.outer(_ROW_FRACTIONS, base_m - profile.elevations_m)
    distances_m = np.broadcast_to(profile.distances_m, elevations_m.shape)
    points = np.stack([distances_m, elevations_m], axis=-1)
    origin_m = points.min(axis=(0, 1))
    step_m = (points.max(axis=(0, 1)) - origin_m) / np.subtract(_LATTICE_SHAPE, 1)
    nodes = origin_m + step_m * np.argwhere(np.ones(_LATTICE_SHAPE))
    lattice_positions = np.moveaxis((points - origin_m) / step_m, -1, 0)

    is_crossed = np.zeros(_LATTICE_SHAPE, dtype=bool)
    for line in fault_lines:
        squares = list_crossed_squares((line.GetPoints() - origin_m) / step_m)
        is_crossed[*squares.clip(0, np.subtract(_LATTICE_SHAPE, 1)).T] = True
    is_near_fault = ndimage.binary_dilation(is_crossed)[*lattice_positions.astype(int)]
    is_fault_outcrop = is_near_fault[0]

    evaluated_points = np.vstack([nodes, points[is_near_fault]])
    positions = subsurface.to_field_positions(profile.line.locate_distances(evaluated_points[:, 0]))
    field_points = np.column_stack([positions, evaluated_points[:, 1]])
    batches = np.array_split(field_points, len(field_points) // _BATCH_POINT_COUNT + 1)

    mesh = SectionMesh(distances_m, elevations_m, fault_lines, is_near_fault, means=[], stds=[])
    series_count = len(subsurface.field.series)
    for index, series in enumerate(subsurface.field.series):
        progress = feedback.create_subrange(index / series_count, (index + 1) / series_count)
        moments = np.hstack(list(map_parallel(series.predict_with_level_errors, batches, thread_count, progress)))
        images = moments[:, : len(nodes)].reshape(2, *_LATTICE_SHAPE)
        means, stds = (ndimage.map_coordinates(image, lattice_positions, order=1, mode="nearest") for image in images)
        means[is_near_fault], stds[is_near_fault] = moments[:, len(nodes) :]

        bounds = _compute_surface_bounds(profile, subsurface.outcrop_bounds[index], means[0], stds[0])
        depths_m = (profile.elevations_m - elevations_m).mean(axis=1)
        residuals = _continue_residuals(profile, bounds - means[0], is_fault_outcrop, depths_m)
        means += residuals * np.minimum(stds / stds[0], 1)  # Beside a logged hole, the field is surer than the map.
        means[0] = means[0].clip(*bounds)
        mesh.means.append(means)
        mesh.stds.append(stds)
    return mesh


def _compute_surface_bounds(
    profile: GroundProfile, unit_bounds: FloatArray, means: FloatArray, stds: FloatArray
) -> FloatArray:
    """Return the bounds `(2, station_count)` within which a field gives the mapped unit."""
    outcrop_indices = profile.find_outcrops(profile.distances_m)
    lower, upper = unit_bounds[:, profile.outcrop_units[outcrop_indices]]
    edges_m = np.concatenate([[-np.inf], profile.outcrop_edges_m[1:-1], [np.inf]])
    edge_distances_m = np.abs(edges_m[[outcrop_indices, outcrop_indices + 1]] - profile.distances_m).min(axis=0)
    centralities = np.minimum(2 * edge_distances_m / np.diff(profile.outcrop_edges_m)[outcrop_indices], 1)
    margins = np.minimum(_MARGIN_PER_EDGE_DISTANCE * edge_distances_m, _MARGIN_PER_STD * stds)
    margins += _MARGIN_PER_MISFIT * centralities * np.abs(means - means.clip(lower, upper))
    margins = np.minimum(margins, _MAX_MARGIN_PER_THICKNESS * (upper - lower))
    return np.array([lower + margins, upper - margins])


def _continue_residuals(
    profile: GroundProfile, bounds: FloatArray, is_fault_outcrop: BoolArray, depths_m: FloatArray
) -> FloatArray:
    """Return a small, smooth function within `bounds` `(2, station_count)`, continued to each of `depths_m`."""
    even_distances_m, step_m = np.linspace(profile.start_m, profile.end_m, EVEN_STATION_COUNT, retstep=True)
    station_indices = np.searchsorted(profile.distances_m, even_distances_m)
    lower, upper = bounds[:, station_indices]
    # The field jumps at a fault's trace, but the map changes at the edge of a cell.
    steps_per_cell = np.clip(max(profile.line.grid.cell_size_m) / step_m, 2, EVEN_STATION_COUNT)
    is_beside_fault = ndimage.maximum_filter1d(is_fault_outcrop[station_indices], int(steps_per_cell) + 1)
    lower[is_beside_fault] = -np.inf
    upper[is_beside_fault] = np.inf

    residuals = np.zeros(EVEN_STATION_COUNT)
    for _ in range(_RELAXATION_STEP_COUNT):
        residuals = ndimage.gaussian_filter1d(residuals, steps_per_cell / 2).clip(lower, upper)

    wavenumbers = np.pi * np.arange(EVEN_STATION_COUNT) / (profile.end_m - profile.start_m)
    rows = fft.idct(fft.dct(residuals) * np.exp(-np.outer(depths_m, wavenumbers)))
    return np.array([np.interp(profile.distances_m, even_distances_m, row) for row in rows])
