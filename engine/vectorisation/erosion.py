"""Morphological erosion of run-length encoded components, which tells slivers from bodies."""

import numpy as np

from ..core.arrays import BoolArray, IntArray
from .components import NODATA_COMPONENT, ConnectedComponents


def contains_rectangle(components: ConnectedComponents, row_count: int, column_count: int) -> BoolArray:
    """Return a mask (component_count,) of the components that contain a block of `row_count` × `column_count` cells."""
    run_starts = components.run_starts
    run_components = components.run_components
    for size, stride in ((column_count, 1), (row_count, components.padded_width)):
        eroded_size = 1
        while eroded_size < size:  # Each step doubles the structuring element, except the last.
            step = min(eroded_size, size - eroded_size)
            run_starts, run_components = _erode_runs(run_starts, run_components, step * stride)
            eroded_size += step
    is_remaining = np.zeros(len(components), dtype=bool)
    is_remaining[run_components] = True
    is_remaining[NODATA_COMPONENT] = False
    return is_remaining


def _erode_runs(run_starts: IntArray, run_components: IntArray, offset: int) -> tuple[IntArray, IntArray]:
    """Keep a cell in its component only if the cell `offset` flat indices further on is in it too."""
    starts = np.union1d(run_starts, run_starts[run_starts >= offset] - offset)
    own_components = run_components[np.searchsorted(run_starts, starts, side="right") - 1]
    offset_components = run_components[np.searchsorted(run_starts, starts + offset, side="right") - 1]
    eroded_components = np.where(own_components == offset_components, own_components, NODATA_COMPONENT)
    is_distinct = np.diff(eroded_components, prepend=-1) != 0
    return starts[is_distinct], eroded_components[is_distinct]
