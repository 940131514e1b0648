"""Writing output rasters: tiled, compressed GeoTIFFs with overviews and a QGIS style."""

import math
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array

from ...core.arrays import AnyArray
from ...core.samples import Legend
from ...core.windows import Window, iterate_tiles
from ...runtime.errors import UserError
from ...runtime.messages import replace_control_characters, tr
from ..errors import close_dataset, translate_write_errors
from ..grid import Grid
from . import limits, styles
from .block_cache import TILE_SIZE
from .quantisation import FRACTION_NODATA, FRACTION_STEP_COUNT, encode_fractions
from .read import get_block_span, read_raster_overview

_CREATION_OPTIONS = ("TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "INTERLEAVE=BAND", "BIGTIFF=IF_SAFER")
_STYLE_PERCENTILES = (2, 98)

# These give a lower bound on the file size: only a nearly blank map compresses better.
_HEADER_BYTES = 1e6  # GDAL crashes if the disk has no room for the header.
_MAX_COMPRESSION_RATIO = 16
_MAX_COUNTED_BANDS = 4


class RasterWriter:
    """Writes windows to `dataset` and to its overviews, after converting them with `encode`.

    Use it from one thread. Windows can arrive in any order, but whole tiles in row-major order are the fastest.
    """

    def __init__(self, name: str, dataset: gdal.Dataset, encode: Callable[[AnyArray], AnyArray]) -> None:
        self._name = name
        self._encode = encode
        self._shape = (dataset.RasterYSize, dataset.RasterXSize)
        overviews = _list_overviews(dataset.GetRasterBand(1))
        self._pyramid = [dataset, *(overview.GetDataset() for overview in overviews)]
        self._unflushed_levels: set[int] = set()

    def write(self, window: Window, values: AnyArray) -> None:
        """Write `values` (band_count, row_count, column_count) to `window`. A single band can be two-dimensional."""
        encoded = self._encode(values).reshape(-1, *window.shape)
        with translate_write_errors(self._name):
            for level, dataset in enumerate(self._pyramid):
                _write_subsampled_window(dataset, window, encoded, stride=2**level)
                self._unflushed_levels.add(level)
        self.finish_window(window)

    def finish_window(self, window: Window) -> None:
        """Flush the blocks that `window` completes. Call it in place of `write` for a window that keeps its values."""
        # GDAL's block cache would otherwise keep finished blocks until it fills 5% of the memory.
        for level in sorted(self._unflushed_levels):
            if self._completes_blocks(window, stride=2**level):
                self._unflushed_levels.remove(level)
                with translate_write_errors(self._name):
                    for band in _list_bands(self._pyramid[level]):
                        band.FlushCache()

    def _completes_blocks(self, window: Window, stride: int) -> bool:
        """Return whether, in row-major order, `window` completes the open blocks of the level with `stride`."""
        row_count, column_count = self._shape
        bottom = window.row + window.row_count
        right = window.column + window.column_count
        ends_block_row = bottom % (TILE_SIZE * stride) == 0 or bottom == row_count
        ends_full_resolution_block = stride == 1 and right % TILE_SIZE == 0
        return ends_block_row and (right == column_count or ends_full_resolution_block)


def _write_subsampled_window(dataset: gdal.Dataset, window: Window, values: AnyArray, stride: int) -> None:
    """Write the cells of `window` whose row and column are multiples of `stride` to the pyramid level `dataset`."""
    level_row = math.ceil(window.row / stride)
    level_column = math.ceil(window.column / stride)
    first_row = level_row * stride - window.row
    first_column = level_column * stride - window.column
    subsample = values[:, first_row::stride, first_column::stride]
    if subsample.size == 0:
        return
    buffer = subsample if len(subsample) > 1 else subsample[0]  # GDAL expects two dimensions for a single band.
    dataset.WriteArray(np.ascontiguousarray(buffer), level_column, level_row)


def create_class_raster(
    path: Path, grid: Grid, legend: Legend, band_count: int = 1, base_path: Path | None = None
) -> AbstractContextManager[RasterWriter]:
    """Create a raster of class codes from 1, with 0 for NoData. Multiple bands are named as realisations."""

    def configure_band(band: gdal.Band) -> None:
        if band.GetBand() == 1:
            band.SetCategoryNames(["", *map(replace_control_characters, legend.names)])
            styles.write_class_style(path, legend)
        if band_count == 1:
            band.SetColorTable(_create_colour_table(legend))

    band_names = ["class"] if band_count == 1 else [f"realisation_{index + 1}" for index in range(band_count)]
    dtype = np.uint8 if len(legend.names) <= np.iinfo(np.uint8).max else np.uint16
    return _create_raster(path, grid, band_names, dtype, nodata=0, configure_band=configure_band, base_path=base_path)


def _create_colour_table(legend: Legend) -> gdal.ColorTable:
    table = gdal.ColorTable()
    for code, colour in enumerate(legend.colours, start=1):
        red, green, blue = bytes.fromhex(colour[1:7])
        table.SetColorEntry(code, (red, green, blue, 255))
    return table


def create_fraction_raster(
    path: Path,
    grid: Grid,
    band_names: Sequence[str],
    colours: Sequence[str] = styles.PROBABILITY_RAMP,
    base_path: Path | None = None,
) -> AbstractContextManager[RasterWriter]:
    """Create a raster for floats from 0 to 1 with NaN for NoData, or for the result of `encode_fractions`."""

    def configure_band(band: gdal.Band) -> None:
        band.SetScale(1 / FRACTION_STEP_COUNT)
        band.SetOffset(0)
        if band.GetBand() == 1:
            styles.write_ramp_style(path, colours, minimum=0.0, maximum=1.0)

    return _create_raster(
        path,
        grid,
        band_names,
        np.uint8,
        nodata=FRACTION_NODATA,
        configure_band=configure_band,
        encode=encode_fractions,
        base_path=base_path,
    )


def create_entropy_raster(
    path: Path, grid: Grid, base_path: Path | None = None
) -> AbstractContextManager[RasterWriter]:
    return create_fraction_raster(path, grid, ["entropy"], styles.ENTROPY_RAMP, base_path)


def create_percentile_raster(path: Path, grid: Grid) -> AbstractContextManager[RasterWriter]:
    return _create_ramp_raster(path, grid, "percentile", styles.PERCENTILE_RAMP, styles.PERCENTILE_LIMITS)


def create_spread_raster(path: Path, grid: Grid) -> AbstractContextManager[RasterWriter]:
    return _create_ramp_raster(path, grid, "standard_error", styles.PROBABILITY_RAMP, styles.SPREAD_LIMITS)


def _create_ramp_raster(
    path: Path, grid: Grid, band_name: str, colours: Sequence[str], colour_limits: tuple[float, float]
) -> AbstractContextManager[RasterWriter]:
    """Create a float32 raster with NaN for NoData, whose style spans `colour_limits`."""

    def configure_band(band: gdal.Band) -> None:
        styles.write_ramp_style(path, colours, *colour_limits)

    return _create_raster(path, grid, [band_name], np.float32, nodata=np.nan, configure_band=configure_band)


@contextmanager
def create_value_raster(path: Path, grid: Grid, band_names: Sequence[str]) -> Iterator[RasterWriter]:
    """Create a float32 raster with NaN for NoData. Its style spans percentiles 2 to 98 of the first band."""
    with _create_raster(path, grid, band_names, np.float32, nodata=np.nan) as writer:
        yield writer

    overview = read_raster_overview(path, TILE_SIZE)[0]
    finite_values = overview[np.isfinite(overview)]
    minimum, maximum = np.percentile(finite_values, _STYLE_PERCENTILES).tolist() if finite_values.size else (0.0, 1.0)
    if maximum <= minimum:
        maximum = minimum + max(abs(minimum), 1)
    styles.write_ramp_style(path, styles.VALUE_RAMP, minimum, maximum)


@contextmanager
def _create_raster(
    path: Path,
    grid: Grid,
    band_names: Sequence[str],
    dtype: type[np.number],
    *,
    nodata: float,
    configure_band: Callable[[gdal.Band], None] | None = None,
    encode: Callable[[AnyArray], AnyArray] | None = None,
    base_path: Path | None = None,
) -> Iterator[RasterWriter]:
    """Create a GeoTIFF and yield its writer, then close and verify the file. By default `encode` casts to `dtype`.

    With `base_path`, an earlier result for the same grid and bands, the file starts as a copy of that raster.
    """

    def cast_values(values: AnyArray) -> AnyArray:
        return values.astype(dtype, copy=False)

    if path.suffix.lower() not in (".tif", ".tiff"):
        raise UserError(tr("{name} will be a GeoTIFF. Give it a name that ends in .tif.").format(name=path.name))
    dataset = _copy_geotiff(base_path, path) if base_path else _create_geotiff(path, grid, len(band_names), dtype)
    try:
        with translate_write_errors(path.name):
            dataset.SetGeoTransform(grid.transform)
            dataset.SetProjection(grid.crs)
            for band, band_name in zip(_list_bands(dataset), band_names, strict=True):
                band.SetDescription(replace_control_characters(band_name))
                band.SetNoDataValue(nodata)
                if configure_band:
                    configure_band(band)
            if not base_path:
                _create_empty_overviews(dataset)
            writer = RasterWriter(path.name, dataset, encode or cast_values)
        yield writer
    except BaseException:
        with suppress(UserError), translate_write_errors(path.name):
            close_dataset(dataset)
        raise
    with translate_write_errors(path.name):
        close_dataset(dataset)
        _verify_blocks(path)


def _copy_geotiff(source_path: Path, path: Path) -> gdal.Dataset:
    limits.require_disk_space(path, _HEADER_BYTES + source_path.stat().st_size)
    with translate_write_errors(path.name):
        shutil.copyfile(source_path, path)
        return gdal.Open(str(path), gdal.GA_Update)


def _create_geotiff(path: Path, grid: Grid, band_count: int, dtype: type[np.number]) -> gdal.Dataset:
    uncompressed_bytes = grid.cell_count * np.dtype(dtype).itemsize * min(band_count, _MAX_COUNTED_BANDS)
    limits.require_disk_space(path, _HEADER_BYTES + uncompressed_bytes / _MAX_COMPRESSION_RATIO)

    options = list(_CREATION_OPTIONS)
    if band_count > 1:
        options.append("PHOTOMETRIC=MINISBLACK")  # GDAL would label three or four byte bands as RGB or RGBA.
    if dtype is np.float32:
        options.append("PREDICTOR=3")  # TIFF's floating-point predictor.
    row_count, column_count = grid.shape
    with translate_write_errors(path.name):
        gdal_type = gdal_array.NumericTypeCodeToGDALTypeCode(dtype)
        return gdal.GetDriverByName("GTiff").Create(str(path), column_count, row_count, band_count, gdal_type, options)


def _create_empty_overviews(dataset: gdal.Dataset) -> None:
    """Add overviews that halve the size of `dataset` until it fits in one tile. `RasterWriter` fills them."""
    strides = []
    stride = 1
    while max(dataset.RasterYSize, dataset.RasterXSize) > TILE_SIZE * stride:
        stride *= 2
        strides.append(stride)
    if strides:
        with gdal.config_option("GDAL_TIFF_OVR_BLOCKSIZE", str(TILE_SIZE)):
            dataset.BuildOverviews(resampling="NONE", overviewlist=strides)


def _verify_blocks(path: Path) -> None:
    """Raise `RuntimeError` if a block of the GeoTIFF at `path` is missing, overlaps another or ends past the file.

    On a full disk, GDAL can lose a buffered write without reporting an error.
    """
    spans = []
    with gdal.Open(str(path)) as dataset:
        for band in _list_bands(dataset):
            for level in (band, *_list_overviews(band)):
                spans += [get_block_span(level, tile) for tile in iterate_tiles((level.YSize, level.XSize), TILE_SIZE)]
    offsets, sizes = np.array(sorted(spans)).T
    next_offsets = np.append(offsets[1:], path.stat().st_size)
    if (sizes == 0).any() or (offsets + sizes > next_offsets).any():
        raise RuntimeError(tr("part of it did not reach the disk"))


def _list_bands(dataset: gdal.Dataset) -> list[gdal.Band]:
    return [dataset.GetRasterBand(number) for number in range(1, dataset.RasterCount + 1)]


def _list_overviews(band: gdal.Band) -> list[gdal.Band]:
    return [band.GetOverview(index) for index in range(band.GetOverviewCount())]
