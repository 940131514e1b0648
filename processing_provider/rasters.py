"""Conversion of QGIS raster layers to the engine's `RasterSource`. Call these functions on the main thread."""

import math
from dataclasses import replace

from qgis.core import (
    Qgis,
    QgsPalettedRasterRenderer,
    QgsProcessingContext,
    QgsProviderRegistry,
    QgsRasterAttributeTable,
    QgsRasterLayer,
)

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.runtime.redaction import redact_text
from ..engine.settings.sources import RasterSource
from .crs import crs_to_wkt, read_datum_transformations

_HISTOGRAM_USAGES = {Qgis.RasterAttributeTableFieldUsage.MinMax, Qgis.RasterAttributeTableFieldUsage.PixelCount}


def parse_raster_uri(uri: str, context: QgsProcessingContext) -> RasterSource:
    """Split the QGIS data source `uri` into a GDAL dataset name and its open options."""
    registry = QgsProviderRegistry.instance()
    components = registry.decodeUri("gdal", uri)
    open_options = tuple(components.pop("openOptions", ()))
    components.pop("credentialOptions", None)  # QGIS has already registered them with GDAL for the whole bucket.
    components.pop("authcfg", None)
    path = registry.encodeUri("gdal", components)
    return RasterSource(path, open_options=open_options, transformations=read_datum_transformations(context))


def create_raster_source(layer: QgsRasterLayer, context: QgsProcessingContext) -> RasterSource:
    """Return the source of `layer` with its CRS and NoData overrides. Raise `UserError` unless GDAL provides it."""
    layer_name = redact_text(layer.name())
    if layer.providerType() != "gdal":
        message = tr(
            "“{layer}” is a web or virtual layer, not a raster file. "
            "Save its values as a GeoTIFF (Export, Save As, Raw data) and use that."
        )
        raise UserError(message.format(layer=layer_name))
    provider = layer.dataProvider()
    return replace(
        parse_raster_uri(provider.dataSourceUri(expandAuthConfig=True), context),
        name=layer_name,
        crs="" if layer.crs() == provider.crs() else crs_to_wkt(layer.crs()),
        nodata=_get_user_nodata_ranges(layer),
        own_nodata_off=_find_bands_with_disabled_nodata(layer),
    )


def get_band_numbers(layer: QgsRasterLayer) -> range:
    return range(1, layer.bandCount() + 1)


def find_categorical_bands(layer: QgsRasterLayer) -> list[int]:
    """Return the numbers of the bands of `layer` that have a paletted renderer or a categorical attribute table."""
    renderer = layer.renderer()
    paletted_band = renderer.inputBand() if isinstance(renderer, QgsPalettedRasterRenderer) else None
    return [
        band
        for band in get_band_numbers(layer)
        if band == paletted_band or _is_categorical_table(layer.attributeTable(band))
    ]


def _is_categorical_table(table: QgsRasterAttributeTable | None) -> bool:
    """Return whether `table` describes categories. A table of ranges or a histogram describes continuous values."""
    if table is None or table.type() != Qgis.RasterAttributeTableType.Thematic:
        return False
    return not _HISTOGRAM_USAGES.issuperset(table.usages())


def _get_user_nodata_ranges(layer: QgsRasterLayer) -> tuple[tuple[int, float, float], ...]:
    """Return (band, minimum, maximum) for each additional NoData range. QGIS stores an open bound as NaN."""
    nodata_ranges = []
    for band in get_band_numbers(layer):
        for value_range in layer.dataProvider().userNoDataValues(band):
            min_value = -math.inf if math.isnan(value_range.min()) else value_range.min()
            max_value = math.inf if math.isnan(value_range.max()) else value_range.max()
            nodata_ranges.append((band, min_value, max_value))
    return tuple(nodata_ranges)


def _find_bands_with_disabled_nodata(layer: QgsRasterLayer) -> tuple[int, ...]:
    provider = layer.dataProvider()
    return tuple(
        band
        for band in get_band_numbers(layer)
        if provider.sourceHasNoDataValue(band) and not provider.useSourceNoDataValue(band)
    )
