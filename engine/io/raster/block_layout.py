"""Choice of read sizes that suit the tiles or strips in which a raster file is stored."""

import math
from dataclasses import dataclass

from ...core.windows import Window
from ...runtime.threads import resolve_thread_count
from .block_cache import TILE_SIZE, BlockCache

_MAX_STRIP_READ_BYTES = 2**26
_MIN_CACHED_STRIP_HEIGHT = 32
_MIN_CACHED_BLOCK_COUNT = 2
_FINISHED_BLOCKS_PER_THREAD = 2


@dataclass(frozen=True)
class BlockLayout:
    """The storage layout of a raster. Its blocks are strips if they span its width, and otherwise tiles."""

    block_shape: tuple[int, int]
    raster_width: int
    bytes_per_cell: int  # Of all bands that are read.
    has_direct_io: bool  # GDAL can read any window without decoding whole blocks.

    @property
    def is_striped(self) -> bool:
        _, block_width = self.block_shape
        return block_width >= self.raster_width

    def get_sampling_block_shape(self, extent: Window) -> tuple[int, int]:
        """Return the block shape for `sample_cells` in `extent` that reads little besides the necessary blocks."""
        if not self.is_striped:
            return self._round_tile_to_blocks()
        strip_height, strip_width = self.block_shape
        if self.has_direct_io:
            strip_height = 1
        half_tile_height = TILE_SIZE**2 // (2 * extent.column_count)  # These rows have half the cells of a tile.
        max_width = _MAX_STRIP_READ_BYTES // (self.bytes_per_cell * min(strip_height, TILE_SIZE))
        return _round_up(half_tile_height, strip_height), min(strip_width, max_width)

    def create_block_cache(self, extent: Window, window_height: int, max_bytes: int) -> BlockCache | None:
        """Create a cache of about `max_bytes` at most, or return None if reads are cheap without one.

        It is sized to decode each block once while `extent` is read in row-major windows of `window_height` rows.
        """
        if self.has_direct_io:
            return None
        block_height, _ = self.block_shape
        if self.is_striped and block_height <= TILE_SIZE:
            return self._create_strip_cache(extent, window_height, max_bytes)
        return self._create_tile_cache(extent, window_height, max_bytes)

    def _create_tile_cache(self, extent: Window, window_height: int, max_bytes: int) -> BlockCache:
        height, width = self._round_tile_to_blocks()
        blocks_per_window_row = (window_height // height + 1) * (extent.column_count // width + 2)
        blocks_within_budget = max_bytes // (height * width * self.bytes_per_cell)
        max_blocks = max(_MIN_CACHED_BLOCK_COUNT, min(2 * blocks_per_window_row, blocks_within_budget))
        has_disjoint_windows = window_height == TILE_SIZE  # Resampling and halos need taller windows, which overlap.
        max_finished_blocks = _FINISHED_BLOCKS_PER_THREAD * resolve_thread_count(None) if has_disjoint_windows else None
        return BlockCache(extent, (height, width), max_blocks, max_finished_blocks)

    def _create_strip_cache(self, extent: Window, window_height: int, max_bytes: int) -> BlockCache:
        strip_height, _ = self.block_shape
        height = _round_up(_MIN_CACHED_STRIP_HEIGHT, strip_height)
        cached_row_count = window_height + window_height // 4
        max_blocks = cached_row_count // height + 2  # A window can overlap a partial block at either end.
        # If full-width strips exceed `max_bytes`, they are cut into vertical panels and decoded once for each.
        panel_width = _round_up(max_bytes // (max_blocks * height * self.bytes_per_cell), TILE_SIZE)
        width = self.raster_width if panel_width >= extent.column_count else panel_width
        return BlockCache(extent, (height, width), max_blocks)

    def _round_tile_to_blocks(self) -> tuple[int, int]:
        """Return the smallest shape that covers an output tile and consists of whole blocks."""
        block_height, block_width = self.block_shape
        return _round_up(TILE_SIZE, block_height), _round_up(TILE_SIZE, block_width)


def _round_up(value: int, step: int) -> int:
    """Return the smallest positive multiple of `step` that is at least `value`."""
    return max(1, math.ceil(value / step)) * step
