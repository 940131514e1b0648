"""Tests of block-wise reading."""

import math
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from osgeo import gdal
from rasters import open_test_predictors, write_raster

from exactforest.engine.core.windows import Window, iterate_tiles
from exactforest.engine.io.raster.block_cache import BlockCache, sample_cells

VALUES = np.random.default_rng(0).random((2, 70, 90))
BLOCK_SHAPE = (16, 25)
BLOCK_COUNT = 5 * 4


def read_through_cache(max_blocks):
    """Read `VALUES` in small windows on four threads. Return the result and the number of blocks computed."""
    cache = BlockCache(Window(0, 0, 70, 90), BLOCK_SHAPE, max_blocks)
    output = np.zeros_like(VALUES)
    computed_blocks = []

    def compute_block(block):
        computed_blocks.append(block)
        return VALUES[:, *block.slices]

    def read_window(window):
        cache.read_into(compute_block, window, output[:, *window.slices])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(read_window, iterate_tiles((70, 90), 11)))
    return output, len(computed_blocks)


@pytest.mark.parametrize("max_blocks", [1, 3, 99])
def test_block_cache_concurrent_reads_return_values(max_blocks):
    actual, _ = read_through_cache(max_blocks)
    np.testing.assert_array_equal(actual, VALUES)


def test_block_cache_failed_read_is_retried():
    cache = BlockCache(Window(0, 0, 70, 90), BLOCK_SHAPE, max_blocks=99)
    output = np.zeros_like(VALUES)

    def fail_to_compute(block):
        raise OSError("The network drive is disconnected.")

    with pytest.raises(OSError, match="disconnected"):
        cache.read_into(fail_to_compute, cache.extent, output)
    cache.read_into(lambda block: VALUES[:, *block.slices], cache.extent, output)
    np.testing.assert_array_equal(output, VALUES)


def test_block_cache_large_capacity_computes_blocks_once():
    _, computed_count = read_through_cache(max_blocks=99)
    assert computed_count == BLOCK_COUNT


@pytest.mark.parametrize("max_blocks", [1, 3])
def test_block_cache_small_capacity_recomputes_blocks(max_blocks):
    _, computed_count = read_through_cache(max_blocks)
    assert computed_count > BLOCK_COUNT


@pytest.mark.parametrize("origin", [(0, 0), (5, 7)], ids=["aligned", "offset"])
@pytest.mark.parametrize("block_size", [10, 20])
def test_block_cache_disjoint_windows_keep_one_row_of_blocks(origin, block_size):
    extent = Window(*origin, 70 - origin[0], 90 - origin[1])
    cache = BlockCache(extent, (block_size, block_size), max_blocks=99, max_finished_blocks=4)
    output = np.zeros_like(VALUES)
    block_references = []
    cached_counts = []

    def compute_block(block):
        values = VALUES[:, *block.slices].copy()
        block_references.append(weakref.ref(values))
        return values

    for tile in iterate_tiles(extent.shape, 10):
        window = tile.translate(*origin)
        for _ in range(2):  # A derived predictor reads the same window again.
            cache.read_into(compute_block, window, output[:, *window.slices])
        cached_counts.append(sum(reference() is not None for reference in block_references))

    np.testing.assert_array_equal(output[:, *extent.slices], VALUES[:, *extent.slices])
    blocks_per_row = math.ceil(90 / block_size)
    assert len(block_references) == math.ceil(70 / block_size) * blocks_per_row
    assert max(cached_counts) <= (4 if (origin, block_size) == ((0, 0), 10) else blocks_per_row + 5)


def test_sample_cells_int32_does_not_overflow():
    windows = []

    def read_window(window):
        windows.append(window)
        return np.zeros((1, *window.shape))

    sample_cells(read_window, np.int32([[0, 0], [900, 0]]), (256, 256))
    assert windows == [Window(0, 0, 1, 1), Window(900, 0, 1, 1)]


STRIP_VALUES = np.random.default_rng(0).integers(0, 9, (2, 600, 2000), dtype=np.uint8)


@pytest.fixture
def striped_predictors(tmp_path):
    source = write_raster(tmp_path / "a.tif", STRIP_VALUES, creation_options=["COMPRESS=DEFLATE", "ZLEVEL=1"])
    return open_test_predictors(source)


def read_all_tiles(predictors):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(predictors.read, iterate_tiles(predictors.grid.shape, 256)))


def test_read_compressed_strips_decodes_rows_once(striped_predictors, monkeypatch):
    row_counts = []
    read_as_array = gdal.Dataset.ReadAsArray

    def record_read(dataset, column, row, column_count, row_count, **options):
        row_counts.append(row_count)
        return read_as_array(dataset, column, row, column_count, row_count, **options)

    monkeypatch.setattr(gdal.Dataset, "ReadAsArray", record_read)
    tiles = read_all_tiles(striped_predictors)
    assert sum(tile.sum(dtype=float) for tile in tiles) == STRIP_VALUES.sum()
    assert sum(row_counts) == 600


def test_read_compressed_strips_does_not_grow_gdal_cache(striped_predictors):
    initial_cache_bytes = gdal.GetCacheUsed()
    read_all_tiles(striped_predictors)
    assert gdal.GetCacheUsed() <= initial_cache_bytes
