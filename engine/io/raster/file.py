"""An input raster on its native grid: its header and its stored values."""

import math
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from osgeo import gdal, gdal_array

from ...core.arrays import AnyArray, IntArray
from ...core.windows import Window, get_relative_slices, intersect_windows
from ...runtime.errors import UserError
from ...runtime.messages import tr
from ...settings.sources import RasterSource
from ..bounds import Bounds
from ..crs import WGS84, get_longitude_period, is_undefined_crs, parse_crs
from ..errors import translate_crs_errors
from ..grid import Grid
from .bands import is_alpha_band, read_band_metadata
from .block_cache import TILE_SIZE
from .block_layout import BlockLayout
from .gxf import read_gxf_datum_shift
from .opening import DatasetPool, create_multiple_rasters_error, diagnose_open_failure, resolve_gdal_path

_WRAP_MARGIN_CELLS = 3  # Columns that resampling can read beyond the longitudes that it covers.


class _Part(NamedTuple):
    """A stored raster, and the window that it occupies in a `RasterFile`."""

    datasets: DatasetPool
    window: Window


class RasterFile:
    """The selected bands of the raster `source`. It can be pickled, and read on several threads.

    It initially has one part. `merge_tiles` adds the tiles of a mosaic as further parts, and `wrap_longitudes` adds
    copies that are shifted by multiples of 360°.
    """

    def __init__(self, source: RasterSource) -> None:
        self.source = source
        # A subdataset such as NETCDF:"survey.nc":potassium is named after its variable.
        _, _, path_or_variable = source.path.rpartition('":')
        self.name = source.name or Path(path_or_variable).name
        self.stem = source.name or Path(path_or_variable).stem
        self.path = resolve_gdal_path(source.path, self.name)
        self.aliases = {self.stem, self.name, self.path, source.path, Path(self.path).name}

        datasets = DatasetPool(self.path, self.name, source.open_options)
        try:
            # By default GDAL drops the file's datum shift if it recognises the datum.
            with gdal.config_option("OSR_STRIP_TOWGS84", "NO"), datasets.acquire_dataset() as dataset:
                self._read_header(dataset)
        except UserError as error:
            is_gdal_error = error.__cause__ is not None
            if is_gdal_error and (diagnosis := diagnose_open_failure(self.path, self.name, str(error))):
                raise diagnosis from error
            raise
        self._parts = [_Part(datasets, self.full_window)]
        self.central_meridian = self._compute_centre_x()  # Longitudes are wrapped to within 180° of this.

    def _read_header(self, dataset: gdal.Dataset) -> None:
        if dataset.RasterCount == 0:
            subdataset_paths = [path for path, _ in dataset.GetSubDatasets() or ()]
            raise create_multiple_rasters_error(self.name, subdataset_paths[0] if subdataset_paths else "")
        self.shape: tuple[int, int] = (dataset.RasterYSize, dataset.RasterXSize)
        self.transform = self._read_transform(dataset)
        self.crs = self._read_crs(dataset)
        stored_dtype = self._read_bands(dataset)

        # Small integers stay as they are to save memory, unless a mask requires NaN.
        is_small_integer = stored_dtype.kind in "iu" and stored_dtype.itemsize < np.dtype(np.float32).itemsize
        is_masked = bool(self.alpha_band_numbers) or any(band.has_mask_band for band in self.bands)
        self._dtype = stored_dtype if is_small_integer and not is_masked else np.dtype(np.float32)

        driver_name = dataset.GetDriver().ShortName
        if driver_name == "ENVI":
            self._check_envi_file_size(dataset, stored_dtype)
        is_compressed = bool(dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE"))
        self._has_direct_io = driver_name == "GTiff" and not is_compressed and not self.path.startswith("/vsi")
        if driver_name == "VRT":
            # A VRT hides the block layout of its sources, and full-width strips are efficient for any layout.
            self._block_shape = (TILE_SIZE, dataset.RasterXSize)
        else:
            block_width, block_height = dataset.GetRasterBand(1).GetBlockSize()
            self._block_shape = (block_height, block_width)

    def _read_transform(self, dataset: gdal.Dataset) -> tuple[float, ...]:
        transform = dataset.GetGeoTransform(can_return_null=True)
        if transform and np.isfinite(transform).all() and gdal.InvGeoTransform(transform):
            return transform
        if dataset.GetGCPCount() or dataset.GetMetadata("RPC") or dataset.GetMetadata("GEOLOCATION"):
            message = tr(
                "{name} is placed by control points, a sensor model or arrays of coordinates, not on a regular "
                "grid. Warp it first (Raster, Projections, Warp; or gdalwarp)."
            )
        else:
            message = tr("{name} has no position on the ground. Georeference it first.")
        raise UserError(message.format(name=self.name))

    def _read_crs(self, dataset: gdal.Dataset) -> str:
        """Return the WKT of the source's CRS, else of the file's, or "" if neither has one."""
        with translate_crs_errors(self.name):
            reference = parse_crs(self.source.crs) if self.source.crs else dataset.GetSpatialRef()
            if reference is None and self._has_netcdf_degree_axes(dataset):
                reference = parse_crs(WGS84)
            if reference is None or is_undefined_crs(reference):
                return ""
            is_gxf_crs = not self.source.crs and dataset.GetDriver().ShortName == "GXF" and not reference.IsLocal()
            if is_gxf_crs and (datum_shift := read_gxf_datum_shift(self.path)):
                reference = reference.Clone()
                reference.SetTOWGS84(*datum_shift)
            return reference.ExportToWkt(["FORMAT=WKT2"])

    def _has_netcdf_degree_axes(self, dataset: gdal.Dataset) -> bool:
        """Return whether `dataset` is netCDF with the units degrees_east and degrees_north, in any spelling."""
        if dataset.GetDriver().ShortName != "netCDF":
            return False
        units = [value.lower() for key, value in dataset.GetMetadata().items() if key.endswith("#units")]
        unit_prefixes = {re.sub("degrees?_?", "°", unit)[:2] for unit in units}
        _, south, _, north = self.bounds
        cell_height, _ = self.cell_size
        return {"°e", "°n"} <= unit_prefixes and max(-south, north) <= 90 + cell_height

    def _read_bands(self, dataset: gdal.Dataset) -> np.dtype:
        """Set `bands`, `band_count` and `alpha_band_numbers`, and return the common dtype of all stored bands."""
        gdal_bands = {number: dataset.GetRasterBand(number) for number in range(1, dataset.RasterCount + 1)}
        if missing_numbers := set(self.source.bands) - set(gdal_bands):
            raise UserError(tr("{name} has no band {band}.").format(name=self.name, band=min(missing_numbers)))

        self.alpha_band_numbers = [number for number, band in gdal_bands.items() if number > 1 and is_alpha_band(band)]
        self.band_count = len(gdal_bands) - len(self.alpha_band_numbers)  # Includes bands that are not selected.
        selected_numbers = self.source.bands or tuple(gdal_bands)
        self.bands = [
            read_band_metadata(gdal_bands[number])
            for number in selected_numbers
            if number not in self.alpha_band_numbers
        ]

        dtypes = [np.dtype(gdal_array.GDALTypeCodeToNumericTypeCode(band.DataType)) for band in gdal_bands.values()]
        if not self.bands or any(np.issubdtype(dtype, np.complexfloating) for dtype in dtypes):
            raise UserError(tr("{name} has no band of ordinary measurements.").format(name=self.name))
        return np.result_type(*dtypes)

    def _check_envi_file_size(self, dataset: gdal.Dataset, stored_dtype: np.dtype) -> None:
        """Raise for a truncated ENVI file, as GDAL does for other formats. It would read the missing end as zeros."""
        if not os.path.isfile(self.path) or dataset.GetMetadataItem("file_compression", "ENVI"):
            return
        expected_size = math.prod(self.shape) * dataset.RasterCount * stored_dtype.itemsize
        if os.path.getsize(self.path) < expected_size:
            raise RuntimeError(tr("it is shorter than its header says"))

    @property
    def full_window(self) -> Window:
        return Window(0, 0, *self.shape)

    @property
    def cell_size(self) -> tuple[float, float]:
        """The (height, width) of a cell in the units of the CRS."""
        _, x_per_column, x_per_row, _, y_per_column, y_per_row = self.transform
        return math.hypot(x_per_row, y_per_row), math.hypot(x_per_column, y_per_column)

    @property
    def bounds(self) -> Bounds:
        row_count, column_count = self.shape
        corners = [
            gdal.ApplyGeoTransform(self.transform, column, row)
            for row in (0, row_count)
            for column in (0, column_count)
        ]
        x, y = zip(*corners, strict=True)
        return min(x), min(y), max(x), max(y)

    @property
    def grid(self) -> Grid:
        """The north-up grid with the raster's bounds and cell size."""
        west, south, east, north = self.bounds
        cell_height, cell_width = self.cell_size
        row_count = max(1, round((north - south) / cell_height))
        column_count = max(1, round((east - west) / cell_width))
        return Grid((west, cell_width, 0.0, north, 0.0, -cell_height), (row_count, column_count), self.crs)

    @property
    def block_layout(self) -> BlockLayout:
        return BlockLayout(
            block_shape=self._block_shape,
            raster_width=self.shape[1],
            bytes_per_cell=len(self.bands) * self._dtype.itemsize,
            has_direct_io=self._has_direct_io,
        )

    def get_window_transform(self, window: Window) -> tuple[float, ...]:
        """Return the geotransform of `window`, which can extend beyond the raster."""
        _, x_per_column, x_per_row, _, y_per_column, y_per_row = self.transform
        x, y = gdal.ApplyGeoTransform(self.transform, window.column, window.row)
        return x, x_per_column, x_per_row, y, y_per_column, y_per_row

    def _compute_centre_x(self) -> float:
        west, _, east, _ = self.bounds
        return (west + east) / 2

    def merge_tiles(self, tiles: Sequence[Self], origins: IntArray) -> None:
        """Make this raster the mosaic of the single-part `tiles`, which include it.

        `origins` (tile_count, 2) holds the (row, column) of each tile's first cell on this raster's grid.
        """
        self.aliases = self.aliases.union(*(tile.aliases for tile in tiles))
        parts = [
            _Part(tile._parts[0].datasets, Window(row, column, *tile.shape))
            for tile, (row, column) in zip(tiles, origins.tolist(), strict=True)
        ]
        self._set_parts(parts)
        self.central_meridian = self._compute_centre_x()

    def wrap_longitudes(self, west: float, east: float) -> None:
        """Shift a geographic raster by multiples of 360°, and repeat it if necessary, to cover `west` to `east`."""
        period = get_longitude_period(self.crs)
        raster_west, _, raster_east, _ = self.bounds
        _, cell_width = self.cell_size
        margin = _WRAP_MARGIN_CELLS * cell_width
        # Shifts are counted in periods. The raster overlaps the longitudes for each shift from min to max.
        min_shift = math.ceil((west - margin - raster_east) / period)
        max_shift = math.floor((east + margin - raster_west) / period)
        self.central_meridian = (west + east) / 2
        nearest_shift = round((self.central_meridian - self._compute_centre_x()) / period)

        x_origin, x_per_column, x_per_row, y_origin, y_per_column, y_per_row = self.transform
        self.transform = (x_origin + nearest_shift * period, x_per_column, x_per_row, y_origin, y_per_column, y_per_row)
        is_rotated = x_per_row != 0 or y_per_column != 0
        if min_shift >= max_shift or is_rotated:
            return

        # The nearest copy comes last, so it takes precedence where the file contains a meridian twice.
        relative_shifts = range(min_shift - nearest_shift, max_shift - nearest_shift + 1)
        parts = []
        for shift in sorted(relative_shifts, key=abs, reverse=True):
            column_offset = round(shift * period / x_per_column)
            for datasets, window in self._parts:
                parts.append(_Part(datasets, window._replace(column=window.column + column_offset)))
        self._set_parts(parts)

    def _set_parts(self, parts: Sequence[_Part]) -> None:
        """Replace the raster's content by `parts`, and its grid by their bounding window on the current grid."""
        windows = [part.window for part in parts]
        top = min(window.row for window in windows)
        left = min(window.column for window in windows)
        bottom = max(window.row + window.row_count for window in windows)
        right = max(window.column + window.column_count for window in windows)
        bounding_window = Window(top, left, bottom - top, right - left)

        if self.block_layout.is_striped:
            strip_height, _ = self._block_shape
            self._block_shape = (strip_height, bounding_window.column_count)
        self._parts = [
            _Part(datasets, window._replace(row=window.row - top, column=window.column - left))
            for datasets, window in parts
        ]
        self.transform = self.get_window_transform(bounding_window)
        self.shape = bounding_window.shape
        self._dtype = np.dtype(np.float32)  # Gaps between the parts are NaN.

    def read_raw(self, window: Window) -> AnyArray:
        """Read `window` as (band_count, row_count, column_count), without applying the scale or the NoData value.

        The dtype is float32 or a smaller integer type. Cells that a mask band or an alpha band hides are NaN.
        """
        if len(self._parts) == 1:
            return self._read_part(self._parts[0].datasets, window)

        values = np.full((len(self.bands), *window.shape), np.nan, np.float32)
        for datasets, part_window in self._parts:
            overlap = intersect_windows(part_window, window)
            if overlap is None:
                continue
            local_window = overlap._replace(
                row=overlap.row - part_window.row, column=overlap.column - part_window.column
            )
            part_values = self._read_part(datasets, local_window)
            target_values = values[get_relative_slices(overlap, window)]
            for target, source, band in zip(target_values, part_values, self.bands, strict=True):
                # Where parts overlap, NoData must not overwrite data.
                is_nodata = np.isnan(source) | (source == band.nodata_float32)
                np.copyto(target, source, where=~is_nodata | np.isnan(target))
        return values

    def _read_part(self, datasets: DatasetPool, window: Window) -> AnyArray:
        gdal_window = (window.column, window.row, window.column_count, window.row_count)
        band_numbers = [band.number for band in self.bands]
        values = np.empty((len(self.bands), *window.shape), self._dtype)
        buffer = values if len(self.bands) > 1 else values[0]  # GDAL expects two dimensions for a single band.
        with datasets.acquire_dataset() as dataset:
            dataset.ReadAsArray(*gdal_window, buf_obj=buffer, band_list=band_numbers)
            for band_values, band in zip(values, self.bands, strict=True):
                if band.has_mask_band:
                    mask = dataset.GetRasterBand(band.number).GetMaskBand().ReadAsArray(*gdal_window)
                    band_values[mask == 0] = np.nan
            for number in self.alpha_band_numbers:
                alpha = dataset.GetRasterBand(number).ReadAsArray(*gdal_window)
                values[:, alpha == 0] = np.nan
        return values
