"""The potential field near the ground, interpolated from a coarse lattice.

The field is smooth between faults, so its cost can follow the number of observations and not that of the cells. Each
node holds the field as a linear function of the elevation, so that contacts still follow valleys between the nodes.
"""

import math
from functools import partial

import numpy as np
from scipy import ndimage

from ...core.arrays import FloatArray, IntArray
from ...core.lattice import Lattice
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from ..stratigraphy.field import SeriesField, StratigraphicField
from ..stratigraphy.observations import ColumnEvidence
from .faulted_lattice import build_lattice

_NODES_PER_SAMPLE = 10
_MIN_NODE_COUNT = 5000
_BATCH_SIZE = 3000  # Nodes in one thread's task.
_ELEVATION_STEP_M = 1e-2  # Of the finite difference.
_MAX_VERTICAL_GRADIENT = 5.0  # A greater one is the jump at a dipping fault.
_UNINFORMATIVE_STD_M = 1e6


class OutcropField:
    def __init__(
        self, field: StratigraphicField, evidence: ColumnEvidence, thread_count: int | None, feedback: Feedback
    ) -> None:
        self._field = field
        grid = evidence.samples.predictor_grid
        is_valid = np.isfinite(grid.overview[0])
        stride = grid.overview_stride
        node_count = max(_NODES_PER_SAMPLE * len(evidence.samples), _MIN_NODE_COUNT)
        step = max(1, round(stride * (is_valid.sum() / node_count) ** 0.5))
        shape = tuple(math.ceil((cell_count - 1) / step) + 1 for cell_count in grid.shape)
        node_cells = np.indices(shape) * step

        is_near_valid = ndimage.maximum_filter(is_valid, size=2 * (step // stride + 2) + 1)
        is_needed = ndimage.map_coordinates(is_near_valid, node_cells // stride, order=0, mode="nearest")
        cells: IntArray = node_cells[:, is_needed].T
        points = np.column_stack([cells, evidence.interpolate_elevations_m(cells)]).astype(float)
        batches = np.array_split(points, len(points) // _BATCH_SIZE + 1)

        self._lattices: list[Lattice] = []
        for series in field.series:
            images = np.zeros((3, *shape))
            images[2] = _UNINFORMATIVE_STD_M
            results = map_parallel(partial(_linearise_field, series), batches, thread_count, feedback.create_silent())
            images[:, is_needed] = np.hstack(list(results))
            self._lattices.append(build_lattice(images, step, 0, evidence.samples.evidence.faults))

    def predict_probabilities(self, points: FloatArray) -> FloatArray:
        """Approximate `StratigraphicField.predict_probabilities` at `points` on the ground, at the centres of cells."""
        moments_by_series = []
        for lattice in self._lattices:
            intercepts, gradients, stds = lattice.interpolate_points(points[:, :2].astype(int)).T
            moments_by_series.append(np.array([intercepts + gradients * points[:, 2], stds]))
        return self._field.compute_probabilities(moments_by_series)


def _linearise_field(series: SeriesField, points: FloatArray) -> FloatArray:
    """Return `(3, point_count)`: the mean's intercept and gradient in the elevation, and the standard deviation."""
    means, stds = series.predict(points)
    gradients = np.ones(len(points))
    if not series.potential.covariance.is_tabular:
        differences = series.predict_means(points + np.array([0, 0, _ELEVATION_STEP_M])) - means
        gradients = np.clip(differences / _ELEVATION_STEP_M, -_MAX_VERTICAL_GRADIENT, _MAX_VERTICAL_GRADIENT)
    return np.array([means - gradients * points[:, 2], gradients, stds])
