"""Labels that name several classes: alternatives, of which one is true, or a membership of each class."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from .arrays import BoolArray, FloatArray, IntArray
from .storage import StorageKey

_CELL_KEY_STRIDES = np.array([2**32, 1])
_MIN_PROBABILITY = 0.01  # Added to an estimate, so that no alternative is ruled out.


@dataclass(frozen=True)
class UncertainLabels:
    """The label of each cell that has an uncertain one. There is at least one such cell."""

    cells: Annotated[IntArray, StorageKey("cells")]  # (cell_count, 2) sorted
    # (cell_count, class_count) Each row sums to 1. Classes that join the legend later have no column.
    memberships: Annotated[FloatArray, StorageKey("memberships")]
    # (cell_count,) True if the cell has exactly one of the classes with a positive membership.
    is_alternative: Annotated[BoolArray, StorageKey("alternative")]
    is_binding: Annotated[BoolArray, StorageKey("binds")]  # (cell_count,) False if the observation only trains.

    @cached_property
    def _cell_keys(self) -> IntArray:
        return self.cells @ _CELL_KEY_STRIDES

    def find_indices(self, cells: IntArray) -> IntArray:
        """Return the index `(point_count,)` of the label of each of `cells`, or -1 if it has none."""
        keys = cells @ _CELL_KEY_STRIDES
        indices = np.searchsorted(self._cell_keys, keys).clip(max=len(self.cells) - 1)
        return np.where(self._cell_keys[indices] == keys, indices, -1)

    def get_memberships(self, indices: IntArray, class_count: int) -> FloatArray:
        """Return the memberships `(len(indices), class_count)` of the labels at `indices`."""
        return np.pad(self.memberships[indices], ((0, 0), (0, class_count - self.memberships.shape[1])))

    def compute_ruled_out_mask(self, cells: IntArray, class_count: int) -> BoolArray:
        """Return a mask `(point_count, class_count)` of the classes that binding alternatives rule out at `cells`."""
        indices = self.find_indices(cells)
        is_restricted = (indices >= 0) & self.is_alternative[indices] & self.is_binding[indices]
        is_ruled_out = np.zeros((len(cells), class_count), bool)
        is_ruled_out[is_restricted] = self.get_memberships(indices[is_restricted], class_count) == 0
        return is_ruled_out

    def resolve_alternatives(self, cells: IntArray, probabilities: FloatArray) -> Self:
        """Weight the alternatives at `cells` by independent estimates `probabilities` `(cell_count, class_count)`."""
        indices = self.find_indices(cells)
        weights = np.maximum(probabilities[:, : self.memberships.shape[1]], 0) + _MIN_PROBABILITY
        weights *= self.memberships[indices] > 0
        memberships = self.memberships.copy()
        memberships[indices] = weights / weights.sum(axis=1, keepdims=True)
        return replace(self, memberships=memberships)
