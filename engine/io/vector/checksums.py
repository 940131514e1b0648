"""Detection of GeoPackage layers that have been edited since a job wrote them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from osgeo import gdal, ogr

from ..errors import translate_read_errors, translate_write_errors
from .opening import STYLES_TABLE
from .write import open_for_update

CHECKSUM_KEY = "EXACTFOREST_CHECKSUM"  # Stored in the layer's metadata.
_MAX_WRITING_SECONDS = 60  # From storing a layer's style to closing its file.
_SELECT_LATE_TABLES = (
    "SELECT layer.table_name FROM gpkg_contents AS layer, gpkg_contents AS styles "  # nosec
    f"WHERE styles.table_name = '{STYLES_TABLE}' "
    f"AND strftime('%s', layer.last_change) - strftime('%s', styles.last_change) > {_MAX_WRITING_SECONDS}"
)


def store_checksums(path: Path) -> None:
    """Record the checksum of each layer in the GeoPackage at `path`."""
    with translate_write_errors(path.name), open_for_update(path) as dataset:
        for layer in map(dataset.GetLayer, range(dataset.GetLayerCount())):
            if layer.GetName() != STYLES_TABLE:
                layer.SetMetadataItem(CHECKSUM_KEY, _compute_checksum(layer))


def find_edited_layers(path: Path, layer_names: Iterable[str]) -> dict[str, str]:
    """Return the present checksum of each of `layer_names` whose features are no longer those that were written.

    Release 2.0.0 stored no checksums. Its layers count as edited if they changed well after their styles were stored.
    """
    checksums = {}
    with translate_read_errors(path), gdal.OpenEx(str(path), gdal.OF_VECTOR) as dataset:
        with dataset.ExecuteSQL(_SELECT_LATE_TABLES) as rows:
            late_names = {row.GetField(0) for row in rows}
        for layer_name in layer_names:
            layer = dataset.GetLayerByName(layer_name)
            if layer is None:
                continue
            stored_checksum = layer.GetMetadataItem(CHECKSUM_KEY)
            if stored_checksum or layer_name in late_names:
                checksum = _compute_checksum(layer)
                if checksum != stored_checksum:
                    checksums[layer_name] = checksum
    return checksums


def _compute_checksum(layer: ogr.Layer) -> str:
    """Hash the geometries and the non-null values. The feature ids are omitted, since a copy may renumber them."""
    digest = hashlib.sha256()
    field_indices = range(layer.GetLayerDefn().GetFieldCount())
    for feature in layer:
        values = [(index, value) for index in field_indices if (value := feature.GetField(index)) is not None]
        digest.update(ascii(values).encode())
        if (geometry := feature.GetGeometryRef()) is not None:
            digest.update(geometry.ExportToIsoWkb(ogr.wkbNDR))
    return digest.hexdigest()
