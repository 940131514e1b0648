"""Connected-component labelling of a run-length encoded raster.

Run-length encoding makes memory proportional to the length of the boundaries instead of the number of cells. The raster
is padded with one NoData cell on each side, and flat indices are row-major indices in the padded raster.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges

NODATA_CODE = 0
NODATA_COMPONENT = 0
# A component of exactly the minimum area must not count as smaller because of rounding errors in its sum.
AREA_TOLERANCE_FACTOR = 1 - 1e-5


@dataclass(frozen=True)
class ConnectedComponents:
    """The 4-connected regions of equal code. All NoData cells, connected or not, form `NODATA_COMPONENT`."""

    padded_width: int
    cell_areas_m2: FloatArray  # (row_count,) The area of one cell in each row.
    run_starts: IntArray  # (run_count,) Ascending flat indices. No run continues past the end of its row.
    run_components: IntArray  # (run_count,)
    codes: IntArray  # (component_count,)

    @classmethod
    def from_codes(cls, codes: IntArray, cell_areas_m2: FloatArray) -> Self:
        """Label the raster `codes` (row_count, column_count)."""
        padded_codes = np.pad(codes, 1)
        is_run_start = np.ones(padded_codes.shape, dtype=bool)
        is_run_start[:, 1:] = padded_codes[:, 1:] != padded_codes[:, :-1]
        padded_width = padded_codes.shape[1]
        return cls._from_runs(padded_width, cell_areas_m2, np.flatnonzero(is_run_start), padded_codes[is_run_start])

    @classmethod
    def from_strips(cls, strips: Sequence[Self]) -> Self:
        """Label the raster that consists of `strips`, which are in order from north to south."""
        padded_width = strips[0].padded_width
        # The top and the bottom padding row are one run each, both in a strip and in the result.
        run_starts: list[IntArray] = [np.array([0])]
        run_codes: list[IntArray] = [np.array([NODATA_CODE])]
        strip_offset = 0
        for strip in strips:
            run_starts.append(strip.run_starts[1:-1] + strip_offset)
            run_codes.append(strip.codes[strip.run_components[1:-1]])
            strip_offset += len(strip.cell_areas_m2) * padded_width
        run_starts.append(np.array([strip_offset + padded_width]))
        run_codes.append(np.array([NODATA_CODE]))

        cell_areas_m2 = np.concatenate([strip.cell_areas_m2 for strip in strips])
        return cls._from_runs(padded_width, cell_areas_m2, np.concatenate(run_starts), np.concatenate(run_codes))

    @classmethod
    def _from_runs(
        cls, padded_width: int, cell_areas_m2: FloatArray, run_starts: IntArray, run_codes: IntArray
    ) -> Self:
        """Merge consecutive runs of equal code in each row, then label the adjacency graph of the runs."""
        is_distinct = (run_starts % padded_width == 0) | (run_codes != np.roll(run_codes, 1))
        run_starts = run_starts[is_distinct]
        run_codes = run_codes[is_distinct]

        overlaps = _find_run_overlaps(run_starts, padded_width)
        has_same_code = run_codes[overlaps.upper_runs] == run_codes[overlaps.lower_runs]
        nodata_runs = np.flatnonzero(run_codes == NODATA_CODE)  # Each is linked to run 0, the top padding row.
        sources = np.concatenate([overlaps.upper_runs[has_same_code], nodata_runs])
        targets = np.concatenate([overlaps.lower_runs[has_same_code], np.zeros_like(nodata_runs)])
        run_count = len(run_starts)
        graph = sparse.coo_array((np.ones(len(sources), dtype=bool), (sources, targets)), shape=(run_count, run_count))
        component_count, run_components = connected_components(graph, directed=False)

        component_codes = np.zeros(component_count, dtype=np.int32)
        component_codes[run_components] = run_codes
        return cls(padded_width, cell_areas_m2, run_starts, run_components, component_codes)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of the raster, without padding."""
        return len(self.cell_areas_m2), self.padded_width - 2

    @cached_property
    def cell_counts(self) -> FloatArray:
        return self._sum_over_runs(np.diff(self.run_starts))

    @cached_property
    def areas_m2(self) -> FloatArray:
        padded_cell_areas_m2 = np.pad(self.cell_areas_m2, 1, mode="edge")
        run_cell_areas_m2 = padded_cell_areas_m2[self.run_starts[:-1] // self.padded_width]
        return self._sum_over_runs(np.diff(self.run_starts) * run_cell_areas_m2)

    def _sum_over_runs(self, run_values: IntArray | FloatArray) -> FloatArray:
        """Sum `run_values` (run_count - 1,) by component. The last run, which is padding, has no value."""
        return np.bincount(self.run_components[:-1], weights=run_values).astype(float, copy=False)

    def with_component_codes(self, codes: IntArray) -> Self:
        """Return a copy with the new `codes` (component_count,), in which neighbours of equal code are merged."""
        return self._from_runs(self.padded_width, self.cell_areas_m2, self.run_starts, codes[self.run_components])

    def with_cell_codes(self, cells: IntArray, codes: IntArray) -> Self:
        """Return a copy with `codes` (cell_count,) in `cells` (cell_count, 2), which must be distinct."""
        flat_indices = self.to_flat_indices(cells)
        run_starts = np.unique(np.concatenate([self.run_starts, flat_indices, flat_indices + 1]))
        run_codes = self.codes[self.find_components(run_starts)]
        run_codes[np.searchsorted(run_starts, flat_indices)] = codes
        return self._from_runs(self.padded_width, self.cell_areas_m2, run_starts, run_codes)

    def to_flat_indices(self, cells: IntArray) -> IntArray:
        return (cells[:, 0] + 1) * self.padded_width + cells[:, 1] + 1

    def to_cells(self, flat_indices: IntArray) -> IntArray:
        return np.column_stack(np.divmod(flat_indices, self.padded_width)) - 1

    def find_components(self, flat_indices: IntArray) -> IntArray:
        return self.run_components[_find_runs(self.run_starts, flat_indices)]

    def find_cell_components(self, cells: IntArray) -> IntArray:
        return self.find_components(self.to_flat_indices(cells))

    def get_cell_codes(self, cells: IntArray) -> IntArray:
        """Return the codes at `cells` (cell_count, 2), with `NODATA_CODE` outside the raster."""
        return self.codes[self.find_cell_components(cells.clip(-1, self.shape))]

    def count_contained_cells(self, cells: IntArray) -> IntArray:
        """Return how many of `cells` (cell_count, 2) are in each component."""
        return np.bincount(self.find_cell_components(cells), minlength=len(self))

    def is_smaller_than(self, area_m2: float) -> BoolArray:
        """Return a mask of the components under `area_m2`. It is False for the NoData component."""
        return (self.areas_m2 < area_m2 * AREA_TOLERANCE_FACTOR) & (self.codes != NODATA_CODE)

    def compute_border_lengths(self) -> sparse.coo_array:
        """Return the symmetric matrix of the number of cell sides that two components share, excluding NoData."""
        overlaps = _find_run_overlaps(self.run_starts, self.padded_width)
        # Vertically adjacent runs share their overlap, and consecutive runs share one cell side.
        first = np.concatenate([self.run_components[overlaps.upper_runs], self.run_components[:-1]])
        second = np.concatenate([self.run_components[overlaps.lower_runs], self.run_components[1:]])
        lengths = np.concatenate([overlaps.lengths, np.ones(len(self.run_components) - 1, dtype=int)])

        is_border = (first != second) & (first != NODATA_COMPONENT) & (second != NODATA_COMPONENT)
        directed_lengths = sparse.csr_array(
            (lengths[is_border], (first[is_border], second[is_border])), shape=(len(self), len(self))
        )
        return (directed_lengths + directed_lengths.T).tocoo()

    def find_boundary_corners(self) -> IntArray:
        """Return the cell corners on a boundary, as the ascending flat indices of the cells to their south-east."""
        overlaps = _find_run_overlaps(self.run_starts, self.padded_width)
        is_boundary = self.run_components[overlaps.upper_runs] != self.run_components[overlaps.lower_runs]
        horizontal_side_starts = concatenate_ranges(
            overlaps.starts[is_boundary] + self.padded_width, overlaps.lengths[is_boundary]
        )
        vertical_side_starts = self.run_starts[self.run_starts % self.padded_width > 0]
        vertical_side_ends = vertical_side_starts + self.padded_width
        return _merge_sorted_indices([horizontal_side_starts, vertical_side_starts, vertical_side_ends])


class _RunOverlaps(NamedTuple):
    """The intervals in which one run lies directly above another. Each array is (overlap_count,)."""

    starts: IntArray  # Flat indices in the upper run.
    lengths: IntArray
    upper_runs: IntArray
    lower_runs: IntArray


def _find_run_overlaps(run_starts: IntArray, padded_width: int) -> _RunOverlaps:
    breakpoints = _merge_sorted_indices([run_starts, run_starts[1:] - padded_width])
    starts = breakpoints[:-1]
    return _RunOverlaps(
        starts=starts,
        lengths=np.diff(breakpoints),
        upper_runs=_find_runs(run_starts, starts),
        lower_runs=_find_runs(run_starts, starts + padded_width),
    )


def _find_runs(run_starts: IntArray, flat_indices: IntArray) -> IntArray:
    return np.searchsorted(run_starts, flat_indices, side="right") - 1


def _merge_sorted_indices(index_arrays: Sequence[IntArray]) -> IntArray:
    """Return the sorted union of non-negative indices. A stable sort exploits the order within each array."""
    indices = np.sort(np.concatenate(index_arrays), kind="stable")
    return indices[np.diff(indices, prepend=-1) > 0]
