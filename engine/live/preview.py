"""A live map as rasters that a GIS can draw: virtual mosaics of the run's own rasters and of re-rendered tiles.

No file is written twice, so a reader never opens one that is incomplete. XML is only written, never parsed.
"""

import math
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ElementTree, SubElement  # nosec B405

import numpy as np
from osgeo import gdal, gdal_array, ogr

from ..core.arrays import AnyArray
from ..core.windows import Window, intersect_windows
from ..editing.rasters import list_tiles
from ..io.bounds import Bounds
from ..io.errors import close_dataset, translate_read_errors, translate_write_errors
from ..io.raster.quantisation import encode_fractions
from ..io.vector.rasterise import create_memory_dataset
from ..runtime.feedback import Feedback
from .change import Change
from .session import LiveMap

type RasterPaths = dict[str, Path]  # By raster name: "prediction" and "entropy".

_OUTLINE_IMAGE_SIZE = 300  # The least number of cells along the longer side of the image in which a change is traced.


class _Patch(NamedTuple):
    window: Window
    stride: int
    paths: RasterPaths


class PreviewWriter:
    """Writes previews of `live_map`, whose run has the rasters `run_paths`, to `output_directory`."""

    def __init__(self, live_map: LiveMap[Any], run_paths: RasterPaths, output_directory: Path) -> None:
        self._live_map = live_map
        self._grid = live_map.grid
        self._run_paths = run_paths
        self._unused_paths = (output_directory / str(number) for number in count())
        self._patches: dict[Window, _Patch] = {}
        self._stale_tiles: set[Window] = set()

    @property
    def is_current(self) -> bool:
        """Whether the latest full preview shows every change."""
        return not self._stale_tiles

    def invalidate(self, change: Change) -> None:
        self._stale_tiles.update(tile for window in change.windows for tile in list_tiles(window, 1, self._grid))

    def write_view(self, view_bounds: Bounds, view_width_px: int, feedback: Feedback) -> RasterPaths | None:
        """Render only what is visible, at the view's resolution. Return None if `write_full` is as fast."""
        west, south, east, north = view_bounds
        corners = self._grid.to_fractional_cells(np.array([[west, north], [east, south]]))
        if not np.isfinite(corners).all():
            return None
        start = np.floor(corners.min(axis=0)).astype(int)
        stop = np.ceil(corners.max(axis=0)).astype(int)
        view = Window(*start.tolist(), *(stop - start).tolist())
        stride = 2 ** round(math.log2(max(1, view.column_count / max(view_width_px, 1))))
        visible_tiles = [tile for tile in self._stale_tiles if intersect_windows(tile, view)]
        if not visible_tiles or (stride == 1 and len(visible_tiles) == len(self._stale_tiles)):
            return None
        return self._write_mosaics(self._write_patch(_enclose_windows(visible_tiles, stride), stride, feedback))

    def write_full(self, feedback: Feedback) -> RasterPaths:
        """Render every changed tile at full resolution. If `feedback` cancels it, the finished tiles are kept."""
        for tile in sorted(self._stale_tiles):
            feedback.check_cancelled()
            self._patches[tile] = self._write_patch(tile, 1, feedback)
            self._stale_tiles.remove(tile)
        return self._write_mosaics()

    def trace_change(self, change: Change, feedback: Feedback) -> tuple[list[str], float]:
        """Return WKT polygons around the cells that have changed their class, and their approximate area in m²."""
        if not change.windows:
            return [], 0
        stride = 2 ** int(math.log2(max(1, max(_enclose_windows(change.windows, 1).shape) / _OUTLINE_IMAGE_SIZE)))
        window = _enclose_windows(change.windows, stride)
        is_changed = change.changed(window, stride, feedback)
        grid = self._grid.get_subgrid(window)
        with translate_read_errors(self._run_paths["prediction"]):
            image = gdal_array.OpenArray(is_changed.astype(np.uint8))
            image.SetGeoTransform(np.multiply(grid.transform, (1, stride, stride, 1, stride, stride)).tolist())
            dataset = create_memory_dataset()
            layer = dataset.CreateLayer("changed", geom_type=ogr.wkbPolygon)
            gdal.Polygonize(image.GetRasterBand(1), image.GetRasterBand(1), layer, -1)
            polygon_wkts = [feature.GetGeometryRef().ExportToWkt() for feature in layer]
        return polygon_wkts, float(is_changed.sum(axis=1) @ grid.cell_areas_m2[::stride]) * stride**2

    def sample_probabilities(self, x: float, y: float) -> list[float]:
        """Return each class's probability at a point: NaN at NoData, and an empty list outside the grid."""
        cells = self._grid.to_cells(np.array([[x, y]]))
        if not self._grid.contains(cells)[0]:
            return []
        probabilities: list[float] = self._live_map.probabilities((*cells[0].tolist(), 1, 1)).ravel().tolist()
        return probabilities

    def _write_patch(self, window: Window, stride: int, feedback: Feedback) -> _Patch:
        codes = self._live_map.prediction(window, stride, feedback)
        entropy = encode_fractions(self._live_map.entropy(window, stride, feedback))
        return _Patch(window, stride, {"prediction": self._write_image(codes), "entropy": self._write_image(entropy)})

    def _write_image(self, image: AnyArray) -> Path:
        path = next(self._unused_paths).with_suffix(".tif")
        with translate_write_errors(path):
            driver = gdal.GetDriverByName("GTiff")
            close_dataset(driver.CreateCopy(str(path), gdal_array.OpenArray(image), options=["COMPRESS=LZW"]))
        return path

    def _write_mosaics(self, *view_patches: _Patch) -> RasterPaths:
        patches = [_Patch(self._grid.full_window, 1, self._run_paths), *self._patches.values(), *view_patches]
        return {raster_name: self._write_mosaic(raster_name, patches) for raster_name in self._run_paths}

    def _write_mosaic(self, raster_name: str, patches: Sequence[_Patch]) -> Path:
        """Write a virtual raster like the run's own, in which each of `patches` covers the earlier ones."""
        row_count, column_count = self._grid.shape
        root = Element("VRTDataset", rasterXSize=str(column_count), rasterYSize=str(row_count))
        SubElement(root, "SRS").text = self._grid.crs
        SubElement(root, "GeoTransform").text = ",".join(map(str, self._grid.transform))
        run_path = self._run_paths[raster_name]
        with translate_read_errors(run_path), gdal.Open(str(run_path)) as dataset:
            run_band = dataset.GetRasterBand(1)
            band = SubElement(root, "VRTRasterBand", band="1", dataType=gdal.GetDataTypeName(run_band.DataType))
            SubElement(band, "NoDataValue").text = str(run_band.GetNoDataValue())
            SubElement(band, "Scale").text = str(run_band.GetScale() or 1)
        for window, stride, paths in patches:
            source = SubElement(band, "SimpleSource")
            SubElement(source, "SourceFilename").text = str(paths[raster_name])
            height, width = (math.ceil(length / stride) for length in window.shape)
            SubElement(source, "SrcRect", _format_rectangle(Window(0, 0, height, width)))
            SubElement(source, "DstRect", _format_rectangle(Window(*window.origin, height * stride, width * stride)))
        path = next(self._unused_paths).with_suffix(".vrt")
        ElementTree(root).write(path, encoding="utf-8")
        return path


def _format_rectangle(window: Window) -> dict[str, str]:
    return dict(zip(("yOff", "xOff", "ySize", "xSize"), map(str, window), strict=True))


def _enclose_windows(windows: Sequence[Window], stride: int) -> Window:
    """Return the smallest window around `windows` whose origin is a multiple of `stride`."""
    origins, shapes = np.hsplit(np.array(windows), 2)
    start = origins.min(axis=0) // stride * stride
    return Window(*start.tolist(), *((origins + shapes).max(axis=0) - start).tolist())
