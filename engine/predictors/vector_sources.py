"""Vector layers as predictors: an attribute of polygons, or the distance to the nearest feature."""

import zlib
from collections.abc import Collection, Sequence
from typing import override

import numpy as np
from osgeo import ogr

from ..core.arrays import FloatArray, IntArray, apply_in_chunks
from ..core.windows import Window
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.raster.limits import MAX_CATEGORIES, MAX_CATEGORY_CODE
from ..io.tables.attribute_table import factorise_values
from ..io.vector.geometry import get_layer_polygons
from ..io.vector.rasterise import PolygonMask
from ..io.vector.read import VectorLayer, read_layer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.rasters import RasterInputs
from ..settings.sources import VectorSource
from .distances import SegmentDistanceIndex, extract_segments
from .fingerprint import compute_polygon_fingerprints, compute_segment_fingerprints
from .naming import get_layer_stem, is_categorical_field
from .source import FILL_SENTINEL, Predictor, PredictorSource, TiledSource

_NO_POLYGON_CODE = 0
_DISTANCE_WORKSPACE_PER_POINT = 16  # Numbers in the temporary arrays of `compute_distances`.


class PolygonSource(TiledSource):
    """Gives each cell the value of the smallest of `polygons` that contains its centre, or else `background_value`.

    `values` is (polygon_count,).
    """

    has_full_coverage = True

    def __init__(
        self,
        grid: Grid,
        band: Predictor,
        polygons: Collection[ogr.Geometry],
        values: FloatArray | IntArray,
        background_value: float = 0,
    ) -> None:
        super().__init__(grid, [band])
        unique_values, value_indices = np.unique(values, return_inverse=True)
        self._polygon_mask = PolygonMask(band.layer_name, polygons, (value_indices + 1).tolist())
        self._lookup_table = np.r_[background_value, unique_values].astype(np.float32)  # The background is 0.
        hashed_values = np.r_[background_value, values].astype(np.float32)
        self.fingerprint, self.format_2_fingerprint = compute_polygon_fingerprints(hashed_values, polygons)

    @override
    def compute_tile(self, tile: Window) -> FloatArray:
        table_indices = self._polygon_mask.rasterise(self.grid.get_subgrid(tile))
        return self._lookup_table[table_indices][np.newaxis]


class DistanceSource(PredictorSource):
    """The metres from each cell's centre to the nearest feature of `layer`, on or off the grid. It is 0 in polygons."""

    has_full_coverage = True

    def __init__(self, grid: Grid, band: Predictor, layer: VectorLayer) -> None:
        super().__init__(grid, [band])
        with translate_read_errors(band.layer_name):
            points = layer.xy[np.isfinite(layer.xy).all(axis=1)]
            segments = extract_segments(points, layer.geometries.values())
            polygons = [geometry for geometry in layer.geometries.values() if geometry.GetDimension() == 2]
        self._segment_index = SegmentDistanceIndex(segments, grid)
        self.fingerprint, self.format_2_fingerprint = compute_segment_fingerprints(segments)

        self._interior_source: PolygonSource | None = None
        if polygons:
            self._interior_source = PolygonSource(grid, band, polygons, np.ones(len(polygons)))
            self.cache_bytes = self._interior_source.cache_bytes

    @override
    def read(self, window: Window) -> FloatArray:
        cells = np.indices(window.shape).reshape(2, -1).T + window.origin
        return self.read_cells(cells, Feedback(), threads=1).reshape(1, *window.shape)

    @override
    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        xy = self.grid.get_cell_centres(cells)
        distances = apply_in_chunks(self._segment_index.compute_distances, xy, _DISTANCE_WORKSPACE_PER_POINT)
        distances = distances[np.newaxis].astype(np.float32)
        if self._interior_source is not None:
            distances[self._interior_source.read_cells(cells, feedback, threads) == 1] = 0
        return distances

    @override
    def read_overview(self, feedback: Feedback, threads: int | None) -> FloatArray:
        distances = super().read_overview(feedback, threads)
        grid_height_m, grid_width_m = np.multiply(self.grid.shape, self.grid.cell_size_m)
        if distances.min() > np.hypot(grid_height_m, grid_width_m):
            message = tr("The nearest feature of {layer} lies {distance:,.0f} m from the map. Check its CRS.")
            feedback.warn(message.format(layer=self.bands[0].layer_name, distance=distances.min()))
        return distances


def create_polygon_sources(settings: RasterInputs, grid: Grid, feedback: Feedback) -> list[PredictorSource]:
    """Create a source for each polygon layer and field of `settings`."""
    layers = settings.polygons.polygon_layers
    fields = settings.polygons.polygon_fields
    if len(layers) != len(fields):
        message = tr("“Fields of the polygon predictors” needs one field for each of the {count} polygon layers.")
        raise UserError(message.format(count=len(layers)))
    return [
        _create_polygon_source(source, field, settings, grid, feedback)
        for source, field in zip(layers, fields, strict=True)
    ]


def _create_polygon_source(
    source: VectorSource, requested_field: str, settings: RasterInputs, grid: Grid, feedback: Feedback
) -> PolygonSource:
    """Create the source of one field. Cells outside the polygons form a category, or are fill in a continuous field."""
    layer = read_layer(source, grid.crs, feedback, [requested_field], dimension=2)
    table = layer.table
    field = table.require_field(requested_field)
    polygons = get_layer_polygons(layer)
    strings = table.get_strings(field)
    feature_indices = np.array([index for index in polygons if strings[index]], int)
    is_text = table.columns[field].dtype == object
    is_categorical = is_categorical_field(source, requested_field, settings, is_text=is_text)

    category_labels: tuple[tuple[int, str], ...] = ()
    if is_categorical:
        labels, label_indices = factorise_values(strings[feature_indices])
        labels_by_code = _assign_category_codes(labels, table.name, field)
        values = np.array(list(labels_by_code))[label_indices]
        category_labels = (*labels_by_code.items(), (_NO_POLYGON_CODE, tr("no polygon")))
    else:
        values = table.get_numbers(field)[feature_indices]
        is_parsed = ~np.isnan(values)
        is_any_parsed = bool(is_parsed.any())
        table.report_unparsed_rows(field, feature_indices[~is_parsed], is_any_parsed, feedback)
        feature_indices = feature_indices[is_parsed]
        values = values[is_parsed]
        message = tr("{field} of {layer} is taken for a measurement, and estimated where no polygon has it.")
        feedback.info(message.format(field=field, layer=table.name))

    if skipped_count := len(table) - len(feature_indices):
        message = tr("Features of {layer} that are no polygon or have no “{field}”, and are left out: {count:,}.")
        feedback.warn(message.format(layer=table.name, field=field, count=skipped_count))
    band = Predictor(
        name=f"{get_layer_stem(source)}.{field}",
        is_categorical=is_categorical,
        layer_name=table.name,
        path=source.origin or source.path,
        category_labels=category_labels,
    )
    background_value = _NO_POLYGON_CODE if is_categorical else FILL_SENTINEL
    return PolygonSource(grid, band, [polygons[index] for index in feature_indices], values, background_value)


def _assign_category_codes(labels: Sequence[str], layer_name: str, field: str) -> dict[int, str]:
    """Return `labels` in order, keyed by codes from 1: their CRC-32, with linear probing to resolve collisions.

    A label thus has the same code in another area's layer. Stored runs depend on this hash function.
    """
    if len(labels) >= MAX_CATEGORIES:
        message = tr(
            "“{field}” of {layer} has {count:,} values, and a categorical predictor needs under {limit:,}. Choose "
            "another field, or clip the layer to the area."
        )
        raise UserError(message.format(field=field, layer=layer_name, count=len(labels), limit=MAX_CATEGORIES))
    labels_by_code: dict[int, str] = {}
    for label in labels:
        code = zlib.crc32(label.encode(errors="replace")) % MAX_CATEGORY_CODE + 1
        while code in labels_by_code:
            code = code % MAX_CATEGORY_CODE + 1
        labels_by_code[code] = label
    return labels_by_code


def create_distance_sources(settings: RasterInputs, grid: Grid, feedback: Feedback) -> list[PredictorSource]:
    """Create a source for each layer in `settings.distance_to`."""
    return [_create_distance_source(source, grid, feedback) for source in settings.distance_to]


def _create_distance_source(source: VectorSource, grid: Grid, feedback: Feedback) -> DistanceSource:
    layer = read_layer(source, grid.crs, feedback)
    layer_name = layer.table.name
    point_count = np.isfinite(layer.xy).all(axis=1).sum()
    located_count = point_count + len(layer.geometries)
    if located_count == 0:
        message = tr("No feature of {layer} has a position. Check its geometry and CRS.")
        raise UserError(message.format(layer=layer_name))
    if located_count < len(layer.table):
        message = tr("Features of {layer} that have no position, and are left out: {count:,}.")
        feedback.warn(message.format(layer=layer_name, count=len(layer.table) - located_count))
    band = Predictor(f"distance({get_layer_stem(source)})", layer_name=layer_name, path=source.origin or source.path)
    return DistanceSource(grid, band, layer)
