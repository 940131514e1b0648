"""Reading the output rasters of `write`.

A class raster is returned as integer codes with 0 for NoData, and any other raster as float32 with NaN for NoData.
"""

import math
from pathlib import Path

from osgeo import gdal

from ...core.arrays import AnyArray, IntArray
from ...core.windows import Window
from ..errors import translate_read_errors
from .block_cache import TILE_SHAPE, TILE_SIZE, sample_cells
from .quantisation import decode_fractions


def read_raster_window(path: Path, window: Window) -> AnyArray:
    """Read `window` of the raster at `path` as (band_count, row_count, column_count)."""
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:
        return _read_decoded_window(dataset, window)


def read_raster_overview(path: Path, max_size: int) -> AnyArray:
    """Read the raster at `path` as (band_count, row_count, column_count), subsampled to at most `max_size` a side."""
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:
        full_window = Window(0, 0, dataset.RasterYSize, dataset.RasterXSize)
        stride = math.ceil(max(full_window.shape) / max_size)
        output_shape = (math.ceil(full_window.row_count / stride), math.ceil(full_window.column_count / stride))
        return _read_decoded_window(dataset, full_window, output_shape)


def read_raster_cells(path: Path, cells: IntArray) -> AnyArray:
    """Read the values (cell_count, band_count) at `cells` (cell_count, 2), which must be inside the raster."""
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:

        def read_window(window: Window) -> AnyArray:
            dataset.FlushCache()  # Each tile is read once, so GDAL's block cache would only grow.
            return _read_decoded_window(dataset, window)

        return sample_cells(read_window, cells, TILE_SHAPE).T


def _read_decoded_window(
    dataset: gdal.Dataset, window: Window, output_shape: tuple[int, int] | None = None
) -> AnyArray:
    row_count, column_count = output_shape or window.shape
    values = dataset.ReadAsArray(
        window.column, window.row, window.column_count, window.row_count, buf_xsize=column_count, buf_ysize=row_count
    )
    values = values.reshape(-1, row_count, column_count)
    is_fraction_raster = dataset.GetRasterBand(1).GetScale() not in (None, 1)
    return decode_fractions(values) if is_fraction_raster else values


def get_block_span(band: gdal.Band, tile: Window) -> tuple[int, int]:
    """Return the byte offset and compressed size of `tile` in the GeoTIFF of `band`, or zeros if it is not stored."""
    block_id = f"{tile.column // TILE_SIZE}_{tile.row // TILE_SIZE}"
    offset = band.GetMetadataItem(f"BLOCK_OFFSET_{block_id}", "TIFF")
    size = band.GetMetadataItem(f"BLOCK_SIZE_{block_id}", "TIFF")
    return int(offset or 0), int(size or 0)
