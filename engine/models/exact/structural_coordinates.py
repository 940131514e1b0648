"""Bedding and faults as auxiliary coordinates, on which any covariance function stays positive definite.

Bedding gives the stratigraphic height: the potential field of Lajaunie and others (1997, doi:10.1007/BF02775087) at the
ground surface. Faults give coordinates that jump across each fault and are smooth elsewhere. Lengths are in sample
spacings.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy
from scipy.sparse import csr_array
from scipy.spatial import cKDTree

from ...core.arrays import FloatArray, IntArray
from ...core.evidence import BeddingMeasurements, Evidence
from ...core.lattice import Lattice, smooth_images
from ...core.polylines import list_crossed_squares
from ...core.samples import PredictorGrid
from ..hyperparameters import MethodConstants


class StructuralCoordinates:
    """The potential field, on every `decimation`-th cell of the overview, and fault coordinates on all its cells."""

    def __init__(
        self,
        grid: PredictorGrid,
        evidence: Evidence,
        sample_spacing_m: float,
        decimation: int,
        constants: MethodConstants,
    ) -> None:
        self._constants = constants
        self._cell_size = np.array(grid.cell_size_m) / sample_spacing_m
        self._evidence = evidence
        self._sample_spacing_m = sample_spacing_m
        self._potential_field: Lattice | None = None
        self._fault_coordinates: Lattice | None = None
        if evidence.bedding is not None and len(evidence.bedding.poles):
            self._potential_field = self._build_potential_field(grid, evidence.bedding, decimation)
        if evidence.faults:
            traces = [fault.vertices for fault in evidence.faults]
            self._fault_coordinates = _build_fault_coordinates(grid, traces, self._cell_size, constants)

    def evaluate_points(self, features: FloatArray | None, cells: IntArray) -> tuple[FloatArray, ...]:
        """Return the stratigraphic height `(point_count, 1)` and the fault coordinates, each if it has evidence.

        Without `features`, the height is that of the smoothed ground surface.
        """
        groups = []
        if self._potential_field is not None:
            vertical_gradient, intercept, smoothed_elevations = self._potential_field.interpolate_points(cells).T
            elevations = smoothed_elevations if features is None else self._get_elevations(features.T)
            stratigraphic_heights = vertical_gradient * elevations + intercept
            groups.append(stratigraphic_heights[:, np.newaxis])
        if self._fault_coordinates is not None:
            groups.append(self._fault_coordinates.interpolate_points(cells))
        return tuple(group.astype(np.float32) for group in groups)

    def compute_fault_proximity(self, rows: IntArray, columns: IntArray, sigmas: FloatArray) -> FloatArray | None:
        """Return how much smoothing would mix the two sides of a fault, from 0 to 1, or None if there are no faults.

        The result is `(len(rows), len(columns))`, for a lattice that is smoothed with `sigmas` nodes along each axis.
        """
        if self._fault_coordinates is None:
            return None
        shape = (len(rows), len(columns))
        cells = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1).reshape(-1, 2)
        images = self._fault_coordinates.interpolate_points(cells).T.reshape(-1, *shape)
        mixing = np.linalg.norm(images - smooth_images(images, np.ones(shape, dtype=bool), sigmas), axis=0)
        return np.minimum(np.square(mixing / self._constants.max_fault_mixing), 1)

    def _get_elevations(self, bands: FloatArray) -> FloatArray:
        return self._evidence.get_elevations_m(bands) / self._sample_spacing_m

    def _build_potential_field(self, grid: PredictorGrid, bedding: BeddingMeasurements, decimation: int) -> Lattice:
        elevations = self._get_elevations(grid.overview[:, ::decimation, ::decimation])
        valid_mask = np.isfinite(elevations)
        if valid_mask.any():
            sigmas = np.full(2, self._constants.elevation_smoothing_sigma)
            elevations = smooth_images(elevations[np.newaxis], valid_mask, sigmas)[0]

        # Without a DEM the ground is flat, so the vertical component has no effect and every bed counts as steep.
        component_factors = (1, 1, 0) if self._evidence.elevation_predictor_index is None else (1, 1, 1)
        bedding = replace(
            bedding, positions=bedding.positions * self._cell_size, poles=bedding.poles * component_factors
        )
        bedding = _orient_steep_poles(bedding, self._constants)

        step = decimation * grid.overview_stride
        offset = grid.overview_stride // 2
        node_cells = np.moveaxis(np.indices(elevations.shape), 0, -1) * step + offset
        poles = _interpolate_poles(node_cells * self._cell_size, bedding, self._constants)
        elevations = np.nan_to_num(elevations)
        images = [*_integrate_poles(poles, elevations, step * self._cell_size), elevations]
        return Lattice(np.array(images, dtype=np.float32), step, offset)


def _find_nearest_measurements(
    points: FloatArray, bedding: BeddingMeasurements, max_count: int
) -> tuple[FloatArray, IntArray]:
    """Return the distances and the indices `(..., neighbour_count)` of the measurements nearest to `points`."""
    ranks = range(1, min(max_count, len(bedding.poles)) + 1)
    return cKDTree(bedding.positions).query(points, k=ranks)


def _orient_steep_poles(bedding: BeddingMeasurements, constants: MethodConstants) -> BeddingMeasurements:
    """Flip the pole of each steep bed to agree with its parent in a minimum spanning tree of the measurements.

    The polarity of a steep bed is often unknown, and opposite poles would cancel in the interpolation.
    """
    csgraph = scipy.sparse.csgraph
    poles = bedding.poles.copy()
    count = len(poles)
    distances, neighbours = _find_nearest_measurements(bedding.positions, bedding, constants.bedding_neighbour_count)
    edge_weights = distances.ravel() + constants.bedding_softening_distance  # An edge of weight 0 would be absent.
    sources = np.repeat(np.arange(count, dtype=np.int32), neighbours.shape[1])
    graph = csr_array((edge_weights, (sources, neighbours.ravel().astype(np.int32))), shape=(count, count))
    spanning_forest = csgraph.minimum_spanning_tree(graph)

    _, component_labels = csgraph.connected_components(spanning_forest, directed=False)
    _, roots = np.unique(component_labels, return_index=True)
    for root in roots:
        visit_order, parents = csgraph.breadth_first_order(spanning_forest, root, directed=False)
        descendants = visit_order[1:]
        is_steep = np.abs(poles[descendants, 2]) < constants.steep_dip_cosine
        for index in descendants[is_steep]:
            poles[index] *= np.copysign(1, poles[index] @ poles[parents[index]])
    return replace(bedding, poles=poles)


def _interpolate_poles(points: FloatArray, bedding: BeddingMeasurements, constants: MethodConstants) -> FloatArray:
    """Interpolate the poles to `points` `(row_count, column_count, 2)` by inverse distance weighting.

    The result is `(3, row_count, column_count)`. It is not normalised, so it is short where measurements disagree.
    """
    distances, neighbours = _find_nearest_measurements(points, bedding, constants.bedding_neighbour_count)
    weights = (distances**2 + constants.bedding_softening_distance**2) ** (-constants.bedding_distance_power / 2)
    return np.einsum("...k,...kc->c...", weights, bedding.poles[neighbours]) / weights.sum(axis=-1)


def _integrate_poles(poles: FloatArray, elevations: FloatArray, node_size: FloatArray) -> FloatArray:
    """Return the images u and ψ for which the gradient of u · elevation + ψ best fits `poles`, by least squares.

    u is the vertical component of the poles. It multiplies a cell's own elevation, so that outcrops follow the rule of
    Vs even in valleys that are narrower than the lattice's step.
    """
    south, east, up = poles
    row_steps = node_size[0] * (south[1:] + south[:-1]) / 2
    row_steps -= (elevations[1:] + elevations[:-1]) / 2 * np.diff(up, axis=0)
    column_steps = node_size[1] * (east[:, 1:] + east[:, :-1]) / 2
    column_steps -= (elevations[:, 1:] + elevations[:, :-1]) / 2 * np.diff(up, axis=1)
    return np.array([up, _solve_poisson(row_steps, column_steps, node_size)], dtype=np.float32)


def _build_fault_coordinates(
    grid: PredictorGrid, faults: Sequence[FloatArray], cell_size: FloatArray, constants: MethodConstants
) -> Lattice:
    """Return coordinates that differ by about one unit vector between the two sides of any of `faults`."""
    step = grid.overview_stride
    offset = step // 2
    row_count, column_count = grid.overview.shape[1:]
    coordinate_count = constants.fault_coordinate_count
    jumps = np.random.default_rng(0).normal(size=(len(faults), coordinate_count))
    jumps /= np.linalg.norm(jumps, axis=1, keepdims=True)

    # The differences between vertically and horizontally adjacent nodes, with a border for traces outside the grid.
    row_steps = np.zeros((row_count + 1, column_count + 1, coordinate_count), dtype=np.float32)
    column_steps = np.zeros_like(row_steps)
    for vertices, jump in zip(faults, jumps, strict=True):
        # A square between four nodes has the index of its lower right node. A trace that moves to an adjacent square
        # crosses the edge between two nodes.
        squares = list_crossed_squares((vertices - offset) / step + 1)
        rows, columns = squares.clip(0, (row_count, column_count)).T
        crossed_rows = np.maximum(rows[1:], rows[:-1]) - 1
        crossed_columns = np.maximum(columns[1:], columns[:-1]) - 1
        np.add.at(row_steps, (rows[:-1], crossed_columns), np.outer(np.diff(columns), jump))
        np.add.at(column_steps, (crossed_rows, columns[1:]), np.outer(-np.diff(rows), jump))

    node_size = step * cell_size
    decay_distance = constants.fault_decay_distance
    images = [
        _solve_poisson(row_steps[1:-1, :-1, index], column_steps[:-1, 1:-1, index], node_size, decay_distance)
        for index in range(coordinate_count)
    ]
    return Lattice(np.array(images, dtype=np.float32), step, offset)


def _solve_poisson(
    row_steps: FloatArray, column_steps: FloatArray, node_size: FloatArray, decay_distance: float = np.inf
) -> FloatArray:
    """Return the zero-mean image whose differences between rows and between columns best fit the given steps.

    This is the screened Poisson equation with Neumann boundaries, which the discrete cosine transform diagonalises.
    The image decays over `decay_distance`.
    """
    node_height, node_width = node_size
    row_sources = -np.diff(row_steps, axis=0, prepend=0, append=0) / node_height**2
    column_sources = -np.diff(column_steps, axis=1, prepend=0, append=0) / node_width**2
    sources = row_sources + column_sources
    row_eigenvalues = _compute_laplacian_eigenvalues(sources.shape[0], node_height)
    column_eigenvalues = _compute_laplacian_eigenvalues(sources.shape[1], node_width)
    eigenvalues = row_eigenvalues[:, np.newaxis] + column_eigenvalues + decay_distance**-2
    eigenvalues[0, 0] = np.inf  # Removes the mean.
    return scipy.fft.idctn(scipy.fft.dctn(sources) / eigenvalues)


def _compute_laplacian_eigenvalues(node_count: int, node_spacing: float) -> FloatArray:
    """Return the eigenvalues of the negative second difference in one dimension, with Neumann boundaries."""
    return np.square(2 * np.sin(np.pi * np.arange(node_count) / (2 * node_count)) / node_spacing)
