"""Plane geometry on arrays `(point_count, 2)` of fractional rows and columns.

The cell (0, 0) spans the points from (0, 0) to (1, 1), so cell corners have integer coordinates. The dual cell of a
corner is the unit square between the four cell centres around it.
"""

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray


def find_containing_cells(points: FloatArray) -> IntArray:
    return np.floor(points).astype(int)


def find_nearest_corners(points: FloatArray) -> IntArray:
    """Return the cell corner whose dual cell contains each of `points`."""
    return np.floor(points + 0.5).astype(int)


def compute_dot_products(first: AnyArray, second: AnyArray) -> FloatArray:
    return (first * second).sum(axis=-1)


def compute_cross_products(first: FloatArray, second: FloatArray) -> FloatArray:
    """Return the scalar cross products, which are positive where `second` points to the left of `first`."""
    return first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]


def compute_lengths(vectors: FloatArray) -> FloatArray:
    return np.hypot(vectors[:, 0], vectors[:, 1])


def normalise_vectors(vectors: FloatArray) -> FloatArray:
    return vectors / compute_lengths(vectors)[:, np.newaxis]


def rotate_left(vectors: FloatArray) -> FloatArray:
    """Rotate `vectors` by a right angle, anticlockwise on a north-up map."""
    return vectors[:, ::-1] * (-1, 1)
