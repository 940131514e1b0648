"""Block-wise access to rasters: sampling of scattered cells, and a cache of blocks."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from itertools import chain
from typing import Self

import numpy as np

from ...core.arrays import AnyArray, IntArray
from ...core.windows import Window, get_relative_slices, intersect_windows
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel

TILE_SIZE = 256  # Side, in cells, of the tiles in which maps are predicted and written.
TILE_SHAPE = (TILE_SIZE, TILE_SIZE)

_MAX_SERIAL_CELL_COUNT = 32 * TILE_SIZE**2  # Threads do not pay off for reads up to this size.

type WindowReader = Callable[[Window], AnyArray]  # Returns (band_count, row_count, column_count).


def sample_cells(
    read_window: WindowReader,
    cells: IntArray,
    block_shape: tuple[int, int],
    feedback: Feedback | None = None,
    threads: int | None = 1,
) -> AnyArray:
    """Return the raster's values (band_count, cell_count) at `cells` (cell_count, 2).

    `read_window` is called once for each block of `block_shape` that contains cells, with their bounding window.
    """
    if len(cells) == 0:
        return read_window(Window(0, 0, 1, 1))[:, 0, :0]  # The read provides the band count and the dtype.
    index_groups = _group_cells_by_block(cells, block_shape)
    silent_feedback = (feedback or Feedback()).create_silent()

    def read_group(indices: IntArray) -> AnyArray:
        silent_feedback.check_cancelled()
        group_cells = cells[indices]
        first_row = int(group_cells[:, 0].min())
        first_column = int(group_cells[:, 1].min())
        rows = group_cells[:, 0] - first_row
        columns = group_cells[:, 1] - first_column
        window = Window(first_row, first_column, int(rows.max()) + 1, int(columns.max()) + 1)
        return read_window(window)[:, rows, columns]

    block_height, block_width = block_shape
    if threads != 1 and len(index_groups) * block_height * block_width > _MAX_SERIAL_CELL_COUNT:
        group_values = map_parallel(read_group, index_groups, threads, silent_feedback)
    else:
        group_values = map(read_group, index_groups)

    # Each result is copied at once. Kept in a list, they would fragment the heap between the decoded blocks.
    first_values = next(group_values)
    values = np.empty((len(first_values), len(cells)), first_values.dtype)
    for indices, block_values in zip(index_groups, chain([first_values], group_values), strict=True):
        values[:, indices] = block_values
    return values


def _group_cells_by_block(cells: IntArray, block_shape: tuple[int, int]) -> list[IntArray]:
    """Return the indices of the `cells` in each block that has any, with the blocks in row-major order."""
    block_height, block_width = block_shape
    block_rows = cells[:, 0].astype(np.int64) // block_height
    block_keys = (block_rows << 32) + cells[:, 1] // block_width
    order = np.argsort(block_keys, kind="stable")
    group_starts = np.flatnonzero(np.diff(block_keys[order])) + 1
    return np.split(order, group_starts)


class BlockCache:
    """A thread-safe LRU cache of up to `max_blocks` blocks of a raster, clipped to the window `extent`.

    Blocks are aligned to multiples of `block_shape`, so a cell's value does not depend on the window that is read.
    Threads that need the same block compute it once. A pickled cache is empty.

    If the windows are disjoint and in row-major order, none needs a block after the one that holds its last cell.
    `max_finished_blocks` limits the number of such blocks, which only serve repeated reads and delayed threads.
    """

    def __init__(
        self, extent: Window, block_shape: tuple[int, int], max_blocks: int, max_finished_blocks: int | None = None
    ) -> None:
        self.extent = extent
        self.block_shape = block_shape
        self.max_blocks = max_blocks
        self.max_finished_blocks = max_finished_blocks
        self._futures: OrderedDict[Window, Future[AnyArray]] = OrderedDict()
        self._finished_blocks: OrderedDict[Window, None] = OrderedDict()
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.extent, self.block_shape, self.max_blocks, self.max_finished_blocks)

    @property
    def max_cells(self) -> int:
        """The largest number of cells that the cache can hold."""
        block_height, block_width = self.block_shape
        return min(self.max_blocks * block_height * block_width, self.extent.row_count * self.extent.column_count)

    def read_into(self, compute_block: WindowReader, window: Window, out: AnyArray) -> None:
        """Copy `window`, which must be inside `extent`, into `out` (band_count, row_count, column_count).

        `compute_block` is called for each block that is not cached.
        """
        # Request every block before waiting for any, so that this thread works while others compute their blocks.
        futures = {block: self._request_block(compute_block, block) for block in self._iterate_blocks(window)}
        for block, future in futures.items():
            if overlap := intersect_windows(block, window):
                out[get_relative_slices(overlap, window)] = future.result()[get_relative_slices(overlap, block)]
                if all(read.stop == whole.stop for read, whole in zip(overlap.slices, block.slices, strict=True)):
                    self._mark_finished(block)

    def _mark_finished(self, block: Window) -> None:
        if self.max_finished_blocks is None:
            return
        with self._lock:
            self._finished_blocks[block] = None
            if len(self._finished_blocks) > self.max_finished_blocks:
                oldest_block, _ = self._finished_blocks.popitem(last=False)
                self._futures.pop(oldest_block, None)

    def _iterate_blocks(self, window: Window) -> Iterator[Window]:
        block_height, block_width = self.block_shape
        first_row = window.row - window.row % block_height
        first_column = window.column - window.column % block_width
        for row in range(first_row, window.row + window.row_count, block_height):
            for column in range(first_column, window.column + window.column_count, block_width):
                if block := intersect_windows(Window(row, column, block_height, block_width), self.extent):
                    yield block

    def _request_block(self, compute_block: WindowReader, block: Window) -> Future[AnyArray]:
        """Return the future of `block`, computing it on this thread unless it is cached or in progress."""
        new_future: Future[AnyArray] = Future()
        with self._lock:
            future = self._futures.setdefault(block, new_future)
            self._futures.move_to_end(block)
            if len(self._futures) > self.max_blocks:
                self._futures.popitem(last=False)
        if future is new_future:
            try:
                future.set_result(compute_block(block))
            except BaseException as error:
                future.set_exception(error)  # Otherwise the threads that wait for this block would hang.
                with self._lock:  # The cause may be transient, so the next request computes the block again.
                    if self._futures.get(block) is future:
                        del self._futures[block]
                raise
        return future
