"""Faults as basis functions of a potential field, each of which jumps by 1 across one fault.

The function is the angle that the fault subtends at a point, divided by 2π, so the jump fades round the fault's tips.
A dipping fault and the points are first projected along its dip. Coordinates are metres south, east and up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from scipy.sparse import csr_array

from ..core.arrays import FloatArray, IntArray, compute_smoothstep
from ..core.polylines import PolylineSet, split_line_indices
from ..core.storage import StorageKey

_SUPPORT_RATIO = 10.0  # A basis function is 0 beyond this many times the radius of the circle that contains its fault.


@dataclass(frozen=True)
class FaultSurfaces:
    vertices: Annotated[FloatArray, StorageKey("vertices")]  # (vertex_count, 2) of all traces, projected to 0 m.
    starts: Annotated[IntArray, StorageKey("starts")]  # (fault_count + 1,) into `vertices`.
    # (fault_count, 2) the horizontal displacement of a surface for each metre of descent. It is 0 if it is vertical.
    shears: Annotated[FloatArray, StorageKey("shears")]
    amplitudes: Annotated[FloatArray, StorageKey("amplitudes")]  # (fault_count,) the relative size of each throw.

    @classmethod
    def from_traces(cls, traces: Sequence[FloatArray], shears: FloatArray, amplitudes: FloatArray) -> Self:
        """Return the surfaces through `traces`, each of which is `(vertex_count, 3)`."""
        polylines = PolylineSet.from_polylines(
            [trace[:, :2] + trace[:, 2:] * shear for trace, shear in zip(traces, shears, strict=True)]
        )
        return cls(polylines.vertices, polylines.starts, shears, amplitudes)

    def compute_basis(self, points: FloatArray) -> csr_array:
        """Return the basis `(point_count, fault_count)` at `points` `(point_count, 3)`, times `amplitudes`."""
        batches = split_line_indices(self._find_nearby_faults(points), len(points))
        axes = points.T.copy()
        entries = [self._compute_entries(batch, axes) for batch in batches]
        values, point_indices, fault_indices = map(np.concatenate, zip(*entries, strict=True))
        return csr_array((values, (point_indices, fault_indices)), shape=(len(points), len(self.shears)))

    def _compute_entries(self, fault_indices: IntArray, axes: FloatArray) -> tuple[FloatArray, IntArray, IntArray]:
        """Return the non-zero values of the basis at `axes` `(3, point_count)`, and their points and faults."""
        south, east = axes[:2, np.newaxis] + self.shears[fault_indices].T[:, :, np.newaxis] * axes[2]
        centre_south, centre_east, radii = self._circles[fault_indices].T[:, :, np.newaxis]
        relative_distances = np.sqrt((south - centre_south) ** 2 + (east - centre_east) ** 2) / radii
        is_near = relative_distances < _SUPPORT_RATIO
        rows, point_indices = np.nonzero(is_near)
        near_faults = fault_indices[rows]
        taper = compute_smoothstep((_SUPPORT_RATIO - relative_distances[is_near]) / (_SUPPORT_RATIO - 1))
        turns = self._polylines.compute_subtended_turns(near_faults, south[is_near], east[is_near])
        return self.amplitudes[near_faults] * turns * taper, point_indices, near_faults

    @cached_property
    def _polylines(self) -> PolylineSet:
        return PolylineSet(self.vertices, self.starts)

    @cached_property
    def _circles(self) -> FloatArray:
        """The centre and the radius `(fault_count, 3)` of a circle that contains each projected trace."""
        minima = self._polylines.minima
        maxima = self._polylines.maxima
        return np.column_stack([(minima + maxima) / 2, np.linalg.norm(maxima - minima, axis=1) / 2])

    def _find_nearby_faults(self, points: FloatArray) -> IntArray:
        """Return the indices of the faults whose support may reach the bounding box of `points`."""
        if not len(points) or not len(self.shears):
            return np.zeros(0, dtype=int)
        corners = np.array([points.min(axis=0), points.max(axis=0)])
        shifts = corners[:, 2, np.newaxis, np.newaxis] * self.shears
        centres = self._circles[:, :2]
        nearest_points = centres.clip(corners[0, :2] + shifts.min(axis=0), corners[1, :2] + shifts.max(axis=0))
        return np.flatnonzero(np.linalg.norm(nearest_points - centres, axis=1) < _SUPPORT_RATIO * self._circles[:, 2])
