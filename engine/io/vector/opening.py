"""Opening of vector sources: archives, the choice among several layers, and .prj sidecar files."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from osgeo import gdal, ogr, osr

from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...runtime.redaction import redact_text
from ...settings.sources import VectorSource
from ..errors import translate_read_errors
from ..tables.field_names import deduplicate_names, normalise_name
from ..tables.text_rows import MAX_HEADER_SEARCH_ROWS, NumberedRow

STYLES_TABLE = "layer_styles"  # The table in which QGIS stores the styles of a GeoPackage.
SPREADSHEET_DRIVERS = ("XLSX", "XLS", "ODS")

_ZIP_MEMBER_SUFFIXES = (".shp", ".gpkg", ".geojson", ".kml", ".gml", ".tab", ".gdb/")
_UNSUPPORTED_ARCHIVE_SUFFIXES = (".rar", ".7z", ".gz", ".tar", ".tgz")

type DatasetLayer = tuple[gdal.Dataset, ogr.Layer]  # A layer is valid only while its dataset is alive.


def get_source_name(source: VectorSource) -> str:
    """Return the name of `source` for messages, without any credentials in its path."""
    if source.name:
        return source.name
    file_name = _get_redacted_file_name(source)
    return f"{file_name} ({source.layer})" if source.layer else file_name


def _get_redacted_file_name(source: VectorSource) -> str:
    return Path(redact_text(source.path)).name


def open_layer(source: VectorSource, key_field: str | None, dimension: int | None = None) -> DatasetLayer:
    """Open the layer `source.layer`, else the only candidate layer. Call it within `translate_read_errors`.

    Among several layers, the candidates are the non-empty ones with geometries of `dimension` (0 for points) and
    with `key_field`. A condition that no layer meets is skipped.
    """
    datasets = [gdal.OpenEx(path, gdal.OF_VECTOR) for path in _list_dataset_paths(source)]
    layers = [(dataset, dataset.GetLayer(index)) for dataset in datasets for index in range(dataset.GetLayerCount())]
    layer_names = deduplicate_names([layer.GetName() for _, layer in layers])
    layers_by_name = dict(zip(layer_names, layers, strict=True))
    layers_by_name.pop(STYLES_TABLE, None)

    candidate_names = [source.layer] if source.layer else _list_candidate_layers(layers_by_name, key_field, dimension)
    if len(candidate_names) != 1 or candidate_names[0] not in layers_by_name:
        message = tr("Choose a layer of {file}, as in “{file}|layername=NAME”. It has: {layers}.")
        choices = format_list(layers_by_name, MAX_LISTED_NAMES)
        raise UserError(message.format(file=_get_redacted_file_name(source), layers=choices))
    return layers_by_name[candidate_names[0]]


def _list_dataset_paths(source: VectorSource) -> list[str]:
    """Return the path of `source` or, for a ZIP archive, the GDAL paths of the datasets in it."""
    path = source.path
    if path.lower().endswith(".zip") and not path.startswith("/vsi"):
        return _list_zipped_datasets(source)
    if not gdal.IdentifyDriverEx(path, gdal.OF_VECTOR) and gdal.IdentifyDriverEx(path, gdal.OF_RASTER):
        message = tr("{layer} is a raster. Choose a vector layer or a table.")
        raise UserError(message.format(layer=get_source_name(source)))
    if path.lower().endswith(_UNSUPPORTED_ARCHIVE_SUFFIXES) and Path(path).is_file():
        message = tr("{layer} is an archive. Unpack it, and choose the layer inside.")
        raise UserError(message.format(layer=get_source_name(source)))
    return [path]


def _list_zipped_datasets(source: VectorSource) -> list[str]:
    archive_path = f"/vsizip/{source.path}"
    members = [member for member in gdal.ReadDirRecursive(archive_path) or [] if not member.startswith("__MACOSX")]
    if not members:
        return [source.path]  # Opening it raises GDAL's error, which has the cause.
    dataset_members = [member for member in members if member.lower().endswith(_ZIP_MEMBER_SUFFIXES)]
    if not dataset_members:
        message = tr("{layer} holds no shapefile or other layer. Unzip it, and choose one of: {files}.")
        raise UserError(message.format(layer=get_source_name(source), files=format_list(members)))
    return [f"{archive_path}/{member}".rstrip("/") for member in dataset_members]


def _list_candidate_layers(
    layers_by_name: dict[str, DatasetLayer], key_field: str | None, dimension: int | None
) -> list[str]:
    if len(layers_by_name) <= 1:
        return list(layers_by_name)
    layers = {name: layer for name, (_, layer) in layers_by_name.items() if layer.GetFeatureCount()}
    names = list(layers)
    names_with_dimension = []
    if dimension is not None:
        names_with_dimension = [name for name in names if _has_dimension(layers[name], dimension)]
        # A table without geometries may have its positions in columns.
        table_names = [name for name in names if layers[name].GetGeomType() == ogr.wkbNone]
        names = names_with_dimension + table_names or names
    if key_field is not None:
        names = [name for name in names if _has_field(*layers_by_name[name], key_field)] or names
    return [name for name in names if name in names_with_dimension] or names


def _has_dimension(layer: ogr.Layer, dimension: int) -> bool:
    geometry_type = ogr.GT_Flatten(layer.GetGeomType())
    if geometry_type == ogr.wkbNone:
        return False
    geometries = (feature.geometry() for feature in layer)
    dimensions = (geometry.GetDimension() for geometry in geometries if geometry is not None)
    is_mixed = geometry_type in (ogr.wkbUnknown, ogr.wkbGeometryCollection)
    has_dimension = dimension in islice(dimensions, None if is_mixed else 1)
    layer.ResetReading()
    return has_dimension


def _has_field(dataset: gdal.Dataset, layer: ogr.Layer, field_name: str) -> bool:
    headings: Sequence[str]
    if dataset.GetDriver().ShortName in SPREADSHEET_DRIVERS:  # The header row is not yet known.
        headings = [cell for _, cells in islice(iter_sheet_rows(layer), MAX_HEADER_SEARCH_ROWS) for cell in cells]
    else:
        headings = [field.name for field in layer.schema]
    return normalise_name(field_name) in map(normalise_name, headings)


def iter_sheet_rows(layer: ogr.Layer) -> Iterator[NumberedRow]:
    field_indices = range(layer.GetLayerDefn().GetFieldCount())
    for feature in layer:
        yield feature.GetFID(), [feature.GetFieldAsString(index) for index in field_indices]


def read_sidecar_crs(path: str) -> str:
    """Return the CRS in the .prj file beside `path` as WKT2, or "" if that file is missing or empty."""
    path_without_suffix, _, _ = path.rpartition(".")
    for suffix in (".prj", ".PRJ"):
        prj_path = path_without_suffix + suffix
        prj_name = Path(prj_path).name
        with translate_read_errors(prj_name):
            file_status = gdal.VSIStatL(prj_path)  # Unlike `pathlib`, it also works inside archives.
            if file_status is None or not file_status.size:
                continue
            file = gdal.VSIFOpenL(prj_path, "rb")
            data = bytes(gdal.VSIFReadL(1, file_status.size, file) or b"")
            gdal.VSIFCloseL(file)
            return _parse_prj(data.decode("utf-8-sig", errors="replace"), prj_name)
    return ""


def _parse_prj(text: str, file_name: str) -> str:
    spatial_reference = osr.SpatialReference()
    try:
        spatial_reference.ImportFromESRI(text.strip().splitlines() or [""])
        return str(spatial_reference.ExportToWkt(["FORMAT=WKT2"]))
    except RuntimeError as error:
        message = tr("{file} holds no CRS that can be read. Correct it, or remove it.")
        raise UserError(message.format(file=file_name)) from error
