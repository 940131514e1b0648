"""Rasterisation of lines and polygons. Flat cell indices are those of `Grid.ravel_cells`."""

import hashlib
import math
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from osgeo import gdal, ogr

from ...core.arrays import BoolArray, FloatArray, IntArray, concatenate_ranges
from ...core.samples import PredictorGrid
from ...runtime.feedback import Feedback
from ..bounds import Bounds
from ..errors import translate_read_errors
from ..grid import Grid

_STRIP_CELL_COUNT = 4_000_000  # Cells rasterised at once.
_MIN_PIECE_LENGTH = 1e-9  # As a fraction of a segment. Shorter pieces only touch a cell's corner.
_MIN_RASTERISED_COVERAGE = 0.25  # Polygons that cover less are clearly not a map, so an upper bound suffices.
_GDAL_3_11 = 3_110_000  # Merged the vector driver "Memory" into "MEM".


def rasterise_line(multiline: ogr.Geometry, grid: Grid) -> IntArray:
    """Return the sorted flat indices of all cells that `multiline` passes through.

    Each line is split at the cell edges, and each piece selects the cell that contains its midpoint.
    """
    flat_indices = []
    for line in multiline:
        vertices = grid.to_fractional_cells(np.array(line.GetPoints())[:, :2])
        midpoints, _ = split_segments(vertices[:-1], vertices[1:], grid.shape)
        cells = np.floor(midpoints).astype(np.int64)
        flat_indices.append(grid.ravel_cells(cells[grid.contains(cells)]))
    return np.unique(np.concatenate(flat_indices))


def split_segments(starts: FloatArray, ends: FloatArray, shape: tuple[int, int]) -> tuple[FloatArray, FloatArray]:
    """Split the segments from `starts` to `ends` (segment_count, 2) at the cell edges of a grid of `shape`.

    Return the midpoints and the vectors (piece_count, 2) of the pieces. All are in fractional rows and columns.
    """
    # A position is parametrised by the segment index plus the fraction of that segment.
    vertex_parameters = np.arange(len(starts) + 1, dtype=float)
    row_crossings = _find_edge_crossings(starts[:, 0], ends[:, 0], shape[0])
    column_crossings = _find_edge_crossings(starts[:, 1], ends[:, 1], shape[1])
    breakpoints = np.sort(np.concatenate([vertex_parameters, row_crossings, column_crossings]))
    lengths = np.diff(breakpoints)
    is_piece = lengths > _MIN_PIECE_LENGTH
    midpoint_parameters = ((breakpoints[:-1] + breakpoints[1:]) / 2)[is_piece]

    segment_indices = midpoint_parameters.astype(np.int64)
    segment_vectors = (ends - starts)[segment_indices]
    fractions = midpoint_parameters - segment_indices
    midpoints = starts[segment_indices] + segment_vectors * fractions[:, np.newaxis]
    return midpoints, segment_vectors * lengths[is_piece, np.newaxis]


def _find_edge_crossings(starts: FloatArray, ends: FloatArray, cell_count: int) -> FloatArray:
    """Return the parameters at which the intervals `starts` to `ends` cross the integers 0 to `cell_count`."""
    lower, upper = np.sort([starts, ends], axis=0)
    first_edges = np.ceil(lower).clip(0, cell_count + 1)
    last_edges = np.floor(upper).clip(-1, cell_count)
    crossing_counts = np.where(upper > lower, last_edges - first_edges + 1, 0).clip(min=0).astype(np.int64)

    segment_indices = np.repeat(np.arange(len(crossing_counts)), crossing_counts)
    edges = concatenate_ranges(first_edges, crossing_counts)
    return segment_indices + (edges - starts[segment_indices]) / (ends - starts)[segment_indices]


def create_memory_dataset() -> gdal.Dataset:
    """Return an empty in-memory vector dataset."""
    driver_name = "Memory" if int(gdal.VersionInfo()) < _GDAL_3_11 else "MEM"
    return gdal.GetDriverByName(driver_name).Create("", xsize=0, ysize=0, bands=0, eType=gdal.GDT_Unknown)


class PolygonRasteriser:
    """Finds the cells of a grid whose centres are inside a polygon. Use it within `translate_read_errors`."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._dataset = create_memory_dataset()  # Owns `_layer`.
        self._layer = self._dataset.CreateLayer("polygon")

    def iter_flat_indices(self, polygon: ogr.Geometry, stride: int = 1) -> Iterator[IntArray]:
        """Yield the flat indices of the cells in `polygon`, one strip of rows at a time.

        Only the central cell of each `stride` × `stride` block is tested.
        """
        for origin, mask in self.iter_strip_masks(polygon, stride):
            yield self._grid.ravel_cells(np.argwhere(mask) * stride + origin)

    def iter_strip_masks(self, polygon: ogr.Geometry, stride: int = 1) -> Iterator[tuple[tuple[int, int], BoolArray]]:
        """Like `iter_flat_indices`, but yield the (row, column) of each strip's first cell and the strip's mask."""
        west, cell_width, _, north, _, cell_height = self._grid.transform
        row_count, column_count = self._grid.shape
        min_x, max_x, min_y, max_y = polygon.GetEnvelope()
        rows = _get_strided_range((max_y - north) / cell_height, (min_y - north) / cell_height, row_count, stride)
        columns = _get_strided_range((min_x - west) / cell_width, (max_x - west) / cell_width, column_count, stride)
        if not rows or not columns:
            return

        feature = ogr.Feature(self._layer.GetLayerDefn())
        feature.SetFID(0)  # Replaces the previous polygon.
        feature.SetGeometry(polygon)
        self._layer.SetFeature(feature)

        rows_per_strip = _STRIP_CELL_COUNT // len(columns) + 1
        block_offset = (1 - stride) / 2  # Centres each block on the cell that it tests.
        strip_west = west + (columns[0] + block_offset) * cell_width
        for start in range(0, len(rows), rows_per_strip):
            strip_rows = rows[start : start + rows_per_strip]
            strip_north = north + (strip_rows[0] + block_offset) * cell_height
            raster = gdal.GetDriverByName("MEM").Create("", xsize=len(columns), ysize=len(strip_rows))
            raster.SetGeoTransform((strip_west, cell_width * stride, 0, strip_north, 0, cell_height * stride))
            gdal.RasterizeLayer(raster, [1], self._layer, burn_values=[1])
            mask = np.frombuffer(raster.ReadRaster(), dtype=bool).reshape(len(strip_rows), len(columns))
            yield (strip_rows[0], columns[0]), mask


def _get_strided_range(lower: float, upper: float, cell_count: int, stride: int) -> range:
    """Return the central cells of blocks of `stride` cells whose centres are between `lower` and `upper`."""
    centre_offset = stride // 2
    first_block = max(math.ceil((lower - 0.5 - centre_offset) / stride), 0)
    stop = min(math.floor(upper - 0.5) + 1, cell_count)
    return range(first_block * stride + centre_offset, stop, stride)


class PolygonMask:
    """Polygons with one integer value each (1 by default), which can be rasterised onto any grid.

    Where polygons overlap, the smaller prevails, whatever their order. It stores WKB instead of OGR objects, so it
    is thread-safe and can be pickled for a cluster.
    """

    def __init__(self, name: str, polygons: Collection[ogr.Geometry], values: Sequence[int] = ()) -> None:
        self.name = name
        # The envelope and the value break ties, so that the order of `polygons` cannot.
        records = sorted(
            (-polygon.GetArea(), polygon.GetEnvelope(), value, bytes(polygon.ExportToWkb()))
            for polygon, value in zip(polygons, values or [1] * len(polygons), strict=True)
        )
        self._envelopes = np.reshape([envelope for _, envelope, _, _ in records], (-1, 4))
        self._values = [value for _, _, value, _ in records]
        self._wkb = [wkb for _, _, _, wkb in records]

    @property
    def bounds(self) -> Bounds:
        west, _, south, _ = self._envelopes.min(axis=0).tolist()
        _, east, _, north = self._envelopes.max(axis=0).tolist()
        return west, south, east, north

    def compute_fingerprint(self) -> str:
        """Return the hexadecimal SHA-256 of the polygons, without their values."""
        return hashlib.sha256(b"".join(self._wkb)).hexdigest()

    def rasterise(self, grid: Grid, feedback: Feedback = Feedback()) -> IntArray:
        """Return (row_count, column_count): the value of the smallest polygon around each cell's centre, or 0."""
        wrapped_grids = grid.wrapped_grids
        is_overlapping = np.column_stack(
            [intersects_bounds(self._envelopes, wrapped_grid.bounds) for wrapped_grid in wrapped_grids]
        )
        image = np.zeros(grid.shape, dtype=np.int32)
        with translate_read_errors(self.name):
            rasterisers = [PolygonRasteriser(wrapped_grid) for wrapped_grid in wrapped_grids]
            for polygon_index, grid_index in np.argwhere(is_overlapping).tolist():
                feedback.check_cancelled()
                polygon = ogr.CreateGeometryFromWkb(self._wkb[polygon_index])
                for (row, column), mask in rasterisers[grid_index].iter_strip_masks(polygon):
                    strip = image[row : row + mask.shape[0], column : column + mask.shape[1]]
                    strip[mask] = self._values[polygon_index]
        return image


def intersects_bounds(envelopes: FloatArray, bounds: Bounds | FloatArray) -> BoolArray:
    """Return which OGR `envelopes` (..., 4), each (west, east, south, north), intersect `bounds`."""
    west, south, east, north = bounds
    lower_corners = envelopes[..., ::2]
    upper_corners = envelopes[..., 1::2]
    return (lower_corners <= (east, north)).all(axis=-1) & (upper_corners >= (west, south)).all(axis=-1)


def estimate_polygon_coverage(
    polygons: Iterable[ogr.Geometry], grid: Grid, predictor_grid: PredictorGrid, feedback: Feedback
) -> float:
    """Return the fraction of the valid cells that are in `polygons`, or an upper bound if that is small."""
    polygons = list(polygons)
    valid_mask = np.isfinite(predictor_grid.overview[0])
    _, cell_width, _, _, _, cell_height = grid.transform
    polygon_cell_count = sum(polygon.GetArea() for polygon in polygons) / -(cell_width * cell_height)
    upper_bound = polygon_cell_count / (valid_mask.mean() * grid.cell_count)
    if upper_bound < _MIN_RASTERISED_COVERAGE:
        return float(upper_bound)

    stride = predictor_grid.overview_stride
    is_covered = np.zeros_like(valid_mask)
    rasteriser = PolygonRasteriser(grid)
    for polygon in polygons:
        feedback.check_cancelled()
        for flat_indices in rasteriser.iter_flat_indices(polygon, stride):
            rows, columns = grid.unravel_indices(flat_indices).T // stride
            is_covered[rows, columns] = True
    return float(is_covered[valid_mask].mean())
