"""Inspection and atomic update of a GeoPackage that may contain the user's layers and may be open in QGIS."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from osgeo import gdal, ogr

from ..errors import translate_read_errors, translate_write_errors
from .opening import STYLES_TABLE
from .write import open_for_update, store_layer_style

# Maps the name of an output layer to fields that distinguish it from a user's layer of the same name.
type LayerSchemas = Mapping[str, Collection[str]]

_SELECT_USER_TABLES = (
    "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') "
    "AND name NOT GLOB 'gpkg_*' AND name NOT GLOB 'rtree_*' AND name NOT GLOB 'sqlite_*'"
)
_COMMIT_TIMEOUT_MS = 5000  # For other programs to finish reading.


class GeoPackageContents(NamedTuple):
    owned_layers: list[str]
    foreign_tables: list[str]  # Layers, rasters, projects and any other tables.


def is_geopackage(path: Path) -> bool:
    if path.suffix.lower() != ".gpkg" or not path.is_file():
        return False
    # Opening and closing the file in Python, to read its signature, would release the locks that QGIS holds on it.
    with translate_read_errors(path):
        return gdal.IdentifyDriverEx(str(path), allowed_drivers=["GPKG"]) is not None


def list_geopackage_contents(path: Path, schemas: LayerSchemas) -> GeoPackageContents:
    """Partition the tables at `path` into the layers that match `schemas` and all others, omitting the style table."""
    open_flags = gdal.OF_VECTOR
    if os.access(path, os.W_OK):
        open_flags |= gdal.OF_UPDATE  # A GeoPackage without vector layers opens only for update.
    with (
        translate_write_errors(path.name),
        gdal.OpenEx(str(path), open_flags) as dataset,
        dataset.ExecuteSQL(_SELECT_USER_TABLES) as rows,
    ):
        table_names = [name for row in rows if (name := row.GetField(0)) != STYLES_TABLE]
        owned_layers = [
            name for name in table_names if name in schemas and _has_fields(dataset.GetLayerByName(name), schemas[name])
        ]
    return GeoPackageContents(owned_layers, [name for name in table_names if name not in owned_layers])


def _has_fields(layer: ogr.Layer | None, field_names: Collection[str]) -> bool:
    return layer is not None and set(field_names) <= {field.name for field in layer.schema}


def merge_geopackage(source_path: Path, target_path: Path, replaced_layers: Collection[str]) -> None:
    """Delete `replaced_layers` from `target_path`, and add all layers of `source_path` with their styles.

    This is one transaction on the file itself, because a copy would lack another program's write-ahead log.
    """
    with (
        translate_write_errors(target_path.name),
        gdal.OpenEx(str(source_path), gdal.OF_VECTOR) as source_dataset,
        _open_transaction(target_path) as target_dataset,
    ):
        for layer_name in replaced_layers:
            target_dataset.DeleteLayer(layer_name)
        for layer_index in range(source_dataset.GetLayerCount()):
            layer = source_dataset.GetLayer(layer_index)
            if layer.GetName() != STYLES_TABLE:
                _copy_layer(layer, target_dataset)
        for style in source_dataset.GetLayerByName(STYLES_TABLE) or ():
            store_layer_style(target_dataset, style["f_table_name"], style["styleQML"])


@contextmanager
def _open_transaction(path: Path) -> Iterator[gdal.Dataset]:
    """Open `path` for an update that is atomic even on a full disk.

    On a full disk, SQLite ends the transaction itself and GDAL continues in autocommit mode. With a write-ahead log,
    the pragmas prevent any write before the commit. Without one, an unfinished query on a second connection holds a
    shared lock, which blocks every commit until it is released. Closing the dataset rolls back uncommitted changes.
    """
    with open_for_update(path) as lock_dataset, ExitStack() as shared_lock, open_for_update(path) as dataset:
        dataset.ExecuteSQL("PRAGMA cache_spill = OFF")
        dataset.ExecuteSQL("PRAGMA temp_store = MEMORY")
        dataset.StartTransaction()
        dataset.ExecuteSQL("DELETE FROM gpkg_contents WHERE 0")  # Waits for the write lock.
        unfinished_query = shared_lock.enter_context(lock_dataset.ExecuteSQL("SELECT name FROM sqlite_master"))
        unfinished_query.GetNextFeature()
        dataset.ExecuteSQL("PRAGMA busy_timeout = 0")

        yield dataset

        dataset.FlushCache()  # Otherwise GDAL writes the spatial indexes after the commit.
        dataset.ExecuteSQL(f"PRAGMA busy_timeout = {_COMMIT_TIMEOUT_MS}")
        shared_lock.close()
        dataset.CommitTransaction()


def _copy_layer(source_layer: ogr.Layer, target_dataset: gdal.Dataset) -> None:
    """Copy feature by feature, because GDAL's `CopyLayer` silently skips features that it cannot write."""
    target_layer = target_dataset.CreateLayer(
        source_layer.GetName(), source_layer.GetSpatialRef(), source_layer.GetGeomType()
    )
    target_layer.CreateFields(source_layer.schema)
    target_layer.SetMetadata(source_layer.GetMetadata())
    layer_definition = target_layer.GetLayerDefn()
    for source_feature in source_layer:
        target_feature = ogr.Feature(layer_definition)
        target_feature.SetFrom(source_feature)
        target_layer.CreateFeature(target_feature)
