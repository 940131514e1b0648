"""Distances in metres from points to the nearest of a set of line segments."""

from collections.abc import Iterable, Iterator

import numpy as np
from osgeo import ogr
from scipy.spatial import KDTree

from ..core.arrays import FloatArray, concatenate_ranges
from ..io.crs import abbreviate_crs, parse_crs, to_geocentric, transform_points
from ..io.errors import translate_crs_errors
from ..io.grid import Grid

_MAX_ADDED_SEGMENTS = 2_000_000  # By subdivision.
_CANDIDATE_COUNT = 4  # The exact distance is computed for this many segments, those with the nearest midpoints.
_MIN_SQUARED_LENGTH = 1e-30  # Avoids dividing by zero for a segment that is a point.


def extract_segments(points: FloatArray, geometries: Iterable[ogr.Geometry]) -> FloatArray:
    """Return the segments of `points` (point_count, 2) and `geometries` as (segment_count, 2 endpoints, 2).

    A point becomes a segment of zero length.
    """
    segments = [np.stack([points, points], axis=1)]
    for geometry in geometries:
        for vertices in _iterate_vertex_arrays(geometry):
            endpoints = [vertices[:-1], vertices[1:]] if len(vertices) > 1 else [vertices, vertices]
            segments.append(np.stack(endpoints, axis=1))
    return np.concatenate(segments)


def _iterate_vertex_arrays(geometry: ogr.Geometry) -> Iterator[FloatArray]:
    """Yield the vertices (vertex_count, 2) of each point, line string and ring in `geometry`."""
    for part in geometry:
        yield from _iterate_vertex_arrays(part)
    if geometry.GetGeometryCount() == 0 and not geometry.IsEmpty():
        yield np.array(geometry.GetPoints())[:, :2]


class MetricEmbedding:
    """Maps coordinates in the CRS of `grid` to a Euclidean space in metres.

    That space is the map plane if the CRS is true to scale, and otherwise the Earth-centred Cartesian frame.
    """

    def __init__(self, grid: Grid) -> None:
        self._crs = grid.crs
        self._geographic_crs = ""  # Empty if the map plane is used.
        _, cell_width_m = grid.cell_size_m
        _, cell_width, _, _, _, _ = grid.transform
        self._metres_per_unit = cell_width_m / cell_width
        if not grid.crs:
            return
        with translate_crs_errors(abbreviate_crs(grid.crs)):
            reference = parse_crs(grid.crs)
            is_true_to_scale = np.isclose(self._metres_per_unit, reference.GetLinearUnits(), rtol=1e-9)
            if reference.IsGeographic() or not is_true_to_scale:
                geographic = reference.CloneGeogCS()
                self._geographic_crs = geographic.ExportToWkt()
                self._radians_per_unit = geographic.GetAngularUnits()
                self._semi_major = geographic.GetSemiMajor()
                self._semi_minor = geographic.GetSemiMinor()

    def embed_points(self, xy: FloatArray) -> FloatArray:
        """Map `xy` (..., 2) to planar coordinates (..., 2) or to Earth-centred coordinates (..., 3)."""
        if not self._geographic_crs:
            return xy * self._metres_per_unit
        radians = transform_points(xy.reshape(-1, 2), self._crs, self._geographic_crs, abbreviate_crs(self._crs))
        radians *= self._radians_per_unit
        return to_geocentric(radians, self._semi_major, self._semi_minor).reshape(*xy.shape[:-1], 3)

    def to_surface_distances(self, distances: FloatArray) -> FloatArray:
        """Convert Euclidean `distances` between embedded points to distances along the Earth's surface."""
        if not self._geographic_crs:
            return distances
        half_angles = np.arcsin((distances / 2 / self._semi_major).clip(0, 1))
        return 2 * self._semi_major * half_angles


class SegmentDistanceIndex:
    """A nearest-segment index for query points inside `grid`.

    `segments` (segment_count, 2 endpoints, 2) are in the CRS of `grid` and can be outside it. They are subdivided to
    about the cell size, so that a k-d tree of their midpoints finds the candidates for the nearest one.
    """

    def __init__(self, segments: FloatArray, grid: Grid) -> None:
        self._embedding = MetricEmbedding(grid)
        segments = self._discard_distant_segments(segments, grid)
        segments = self._embedding.embed_points(_subdivide_segments(segments, grid))
        # Adjacent polygons share edges, and the duplicates would displace other candidates.
        midpoints, unique_indices = np.unique(segments.mean(axis=1), axis=0, return_index=True)
        is_finite = np.isfinite(midpoints).all(axis=1)
        self._segments = segments[unique_indices[is_finite]]
        self._tree = KDTree(midpoints[is_finite], balanced_tree=False, compact_nodes=False)

    def _discard_distant_segments(self, segments: FloatArray, grid: Grid) -> FloatArray:
        """Return `segments` without those that, by the triangle inequality, are not the nearest to any cell."""
        # A 3 × 3 lattice: the grid's corners, the midpoints of its edges, and its centre.
        lattice_fractions = np.indices((3, 3)).reshape(2, -1).T / 2
        lattice = self._embedding.embed_points(grid.get_cell_centres(lattice_fractions * grid.shape - 0.5))
        grid_centre = lattice[len(lattice) // 2]
        grid_radius = np.fmax.reduce(np.linalg.norm(lattice - grid_centre, axis=1))

        endpoints = self._embedding.embed_points(segments)
        start_distances = np.linalg.norm(endpoints[:, 0] - grid_centre, axis=1)
        lengths = np.linalg.norm(endpoints[:, 1] - endpoints[:, 0], axis=1)
        is_distant = start_distances - 2 * lengths > np.fmin.reduce(start_distances) + 2 * grid_radius
        return segments[~is_distant]

    def compute_distances(self, xy: FloatArray) -> FloatArray:
        """Return the metres (point_count,) from `xy` (point_count, 2) to the nearest segment.

        The distance is infinite for a point outside the domain of the CRS.
        """
        points = self._embedding.embed_points(xy)
        is_finite = np.isfinite(points).all(axis=1)
        distances = np.full(len(xy), np.inf)
        if self._tree.n == 0 or not is_finite.any():
            return distances

        points = points[is_finite]
        # A sequence as `k` keeps the candidate axis even if there is only one.
        neighbour_ranks = range(1, min(_CANDIDATE_COUNT, self._tree.n) + 1)
        _, candidate_indices = self._tree.query(points, k=neighbour_ranks)
        candidate_distances = _compute_point_segment_distances(points, self._segments[candidate_indices])
        distances[is_finite] = self._embedding.to_surface_distances(candidate_distances.min(axis=1))
        return distances


def _subdivide_segments(segments: FloatArray, grid: Grid) -> FloatArray:
    """Split `segments` into equal parts of at most one cell of `grid`, or longer ones if there would be too many."""
    starts = segments[:, 0]
    vectors = segments[:, 1] - starts
    _, x_step, _, _, _, y_step = grid.transform
    lengths_in_cells = np.linalg.norm(vectors / (x_step, y_step), axis=1)
    max_part_length = max(1, lengths_in_cells.sum() / _MAX_ADDED_SEGMENTS)
    part_counts = np.ceil(lengths_in_cells / max_part_length).clip(min=1).astype(np.int64)

    segment_indices = np.repeat(np.arange(len(segments)), part_counts)
    part_indices = concatenate_ranges(np.zeros_like(part_counts), part_counts)
    # The positions of each part's two endpoints along its segment, from 0 to 1.
    fractions = (part_indices[:, np.newaxis] + (0, 1)) / part_counts[segment_indices, np.newaxis]
    return starts[segment_indices, np.newaxis] + fractions[..., np.newaxis] * vectors[segment_indices, np.newaxis]


def _compute_point_segment_distances(points: FloatArray, segments: FloatArray) -> FloatArray:
    """Return the distance (point_count, candidate_count) from each point to each of its candidate segments.

    `points` is (point_count, dimension_count), and `segments` (point_count, candidate_count, 2, dimension_count).
    """
    starts = segments[:, :, 0]
    vectors = segments[:, :, 1] - starts
    offsets = points[:, np.newaxis] - starts
    squared_lengths = (vectors**2).sum(axis=2).clip(min=_MIN_SQUARED_LENGTH)
    projections = ((offsets * vectors).sum(axis=2) / squared_lengths).clip(0, 1)
    return np.linalg.norm(offsets - projections[..., np.newaxis] * vectors, axis=2)
