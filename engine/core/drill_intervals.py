"""Logged units at their positions in three dimensions."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.spatial import cKDTree

from .arrays import BoolArray, FloatArray, IntArray

_MAX_SAMPLE_DISTANCE = 1.0  # In cells, from a hole to the centre of a sample's cell that may derive from it.


@dataclass(frozen=True)
class DrillIntervals:
    """Intervals sorted by hole, and then down the hole.

    A position is a fractional row and column, which are integers at the centre of a cell, and an elevation in metres.
    """

    hole_names: tuple[str, ...]
    hole_indices: IntArray  # (interval_count,) into `hole_names`.
    class_indices: IntArray  # (interval_count,)
    tops: FloatArray  # (interval_count, 3) the ends nearer the collar.
    bases: FloatArray  # (interval_count, 3)

    def is_near_cells(self, cells: IntArray) -> BoolArray:
        """Return whether each of `cells` lies on a hole, so that its sample may be the same observation."""
        return cKDTree(self._get_positions().reshape(-1, 2)).query(cells)[0] <= _MAX_SAMPLE_DISTANCE

    def exclude_holes_at(self, cells: IntArray) -> Self:
        """Return the intervals without the holes on which any of `cells` lies."""
        is_near = (cKDTree(cells).query(self._get_positions())[0] <= _MAX_SAMPLE_DISTANCE).any(axis=0)
        is_kept = ~np.isin(self.hole_indices, self.hole_indices[is_near])
        columns: dict[str, Any] = {
            name: value[is_kept] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **columns)

    def _get_positions(self) -> FloatArray:
        """Return the rows and columns `(3, interval_count, 2)` of the tops, the midpoints and the bases."""
        return np.linspace(self.tops[:, :2], self.bases[:, :2], 3)
