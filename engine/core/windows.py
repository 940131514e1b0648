"""Rectangular windows of a grid."""

from collections.abc import Iterator
from typing import NamedTuple

from .arrays import IntArray


class Window(NamedTuple):
    """A rectangle of cells, given by its top left cell and its size."""

    row: int
    column: int
    row_count: int
    column_count: int

    @property
    def origin(self) -> tuple[int, int]:
        return self.row, self.column

    @property
    def shape(self) -> tuple[int, int]:
        return self.row_count, self.column_count

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.row, self.row + self.row_count), slice(self.column, self.column + self.column_count)

    def translate(self, row_offset: int, column_offset: int) -> "Window":
        return Window(self.row + row_offset, self.column + column_offset, self.row_count, self.column_count)


def get_relative_slices(inner: Window, outer: Window) -> tuple[slice, ...]:
    """Return the index of `inner` in a raster `(band_count, row_count, column_count)` that covers `outer`."""
    row_slice, column_slice = inner.translate(-outer.row, -outer.column).slices
    return slice(None), row_slice, column_slice


def iterate_tiles(shape: tuple[int, int], tile_size: int) -> Iterator[Window]:
    """Yield windows of at most `tile_size` × `tile_size` cells that cover a grid of `shape`, in row-major order."""
    row_count, column_count = shape
    for row in range(0, row_count, tile_size):
        for column in range(0, column_count, tile_size):
            yield Window(row, column, min(tile_size, row_count - row), min(tile_size, column_count - column))


def intersect_windows(first: Window, second: Window) -> Window | None:
    """Return the cells common to `first` and `second`, or None if there are none."""
    row = max(first.row, second.row)
    column = max(first.column, second.column)
    row_count = min(first.row + first.row_count, second.row + second.row_count) - row
    column_count = min(first.column + first.column_count, second.column + second.column_count) - column
    if row_count <= 0 or column_count <= 0:
        return None
    return Window(row, column, row_count, column_count)


def select_cells_in_strip(cells: IntArray, strip: Window) -> IntArray:
    """Return the `cells` that lie in the rows of `strip`, with row indices relative to its first row."""
    relative_rows = cells[:, 0] - strip.row
    is_inside = (relative_rows >= 0) & (relative_rows < strip.row_count)
    return cells[is_inside] - (strip.row, 0)
