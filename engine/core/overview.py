"""The overview of a grid: a regular subsample of its cells that is small enough to keep in memory."""

import numpy as np

from .arrays import IntArray
from .windows import Window

OVERVIEW_SIZE = 512  # The side of a square grid's overview, in cells.
_MAX_ELONGATION = 4  # An overview's longer side has at most this many times OVERVIEW_SIZE cells.


def compute_overview_stride(shape: tuple[int, int]) -> int:
    """Return the stride that subsamples a grid of `shape` to at most about `OVERVIEW_SIZE`² cells."""
    row_count, column_count = shape
    side = max(np.sqrt(row_count * column_count), max(row_count, column_count) / _MAX_ELONGATION)
    return int(np.ceil(side / OVERVIEW_SIZE))


def get_strided_cells(window: Window, stride: int) -> IntArray:
    """Return the central cell of each `stride` × `stride` block of `window`, (block_row_count, block_column_count, 2).

    A partial block at the edge is represented by its last row or column if it does not contain that centre.
    """
    rows, columns = (np.minimum(np.arange(0, size, stride) + stride // 2, size - 1) for size in window.shape)
    return np.stack(np.meshgrid(rows + window.row, columns + window.column, indexing="ij"), axis=-1)
