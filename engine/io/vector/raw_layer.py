"""Reading of a vector layer, sheet or text table without interpreting or reprojecting its coordinates."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from osgeo import gdal, ogr

from ...core.arrays import AnyArray, ObjectArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.samples import TableFormat
from ...settings.sources import VectorSource
from ..errors import translate_read_errors
from ..tables.attribute_table import (
    MAX_EXACT_INTEGER,
    AttributeTable,
    FieldPredicate,
    select_field_indices,
    to_object_array,
)
from ..tables.delimited import decode_text, read_delimited_table
from ..tables.field_names import deduplicate_names, normalise_name
from ..tables.text_rows import parse_table_rows
from .opening import SPREADSHEET_DRIVERS, get_source_name, iter_sheet_rows, open_layer, read_sidecar_crs
from .subset import apply_subset, find_subset_rows, is_field_in_subset

type _Decoder = Callable[[Iterable[str]], list[str]]

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".psv", ".xyz", ".prn", ".gslib", ".eas", ".out")
_GDAL_CONFIG = {
    # Sheets are read as rows of strings, so that their headers and numbers are parsed like those of text tables.
    **{f"OGR_{driver}_HEADERS": "DISABLE" for driver in SPREADSHEET_DRIVERS},
    **{f"OGR_{driver}_FIELD_TYPES": "STRING" for driver in SPREADSHEET_DRIVERS},
    "OSR_STRIP_TOWGS84": "NO",
}
_SCALAR_FIELD_TYPES = (ogr.OFTInteger, ogr.OFTInteger64, ogr.OFTReal, ogr.OFTString, ogr.OFTDate, ogr.OFTDateTime)
_DECIMAL_MARK_BY_CHOICE = {"point": ".", "comma": ","}
_BATCH_FEATURE_COUNT = 20_000


class RawLayer(NamedTuple):
    table: AttributeTable
    wkb: ObjectArray | None = None  # (row_count,) of bytes or None. None for a table without geometries.
    crs: str = ""


def read_attribute_table(
    source: VectorSource, required_fields: Sequence[str] = (), table_format: TableFormat = TableFormat()
) -> AttributeTable:
    """Read the attributes of `source`. Of a large table, only the leading fields and `required_fields` are read."""
    required_names = set(map(normalise_name, required_fields))

    def is_required(field: str) -> bool:
        return normalise_name(field) in required_names

    return read_raw_layer(source, is_required, required_fields, table_format, Feedback()).table


def read_raw_layer(
    source: VectorSource,
    is_required: FieldPredicate,
    requested_fields: Sequence[str],
    table_format: TableFormat,
    feedback: Feedback,
    dimension: int | None = None,
) -> RawLayer:
    """Read `source`, including every field for which `is_required` is True.

    If the file has several layers and `source` names none, the first of `requested_fields` and the `dimension` of
    the geometries identify the layer.
    """

    def is_read(field: str) -> bool:
        return is_required(field) or bool(field and is_field_in_subset(field, source.subset))

    layer_name = get_source_name(source)
    if source.path.lower().endswith(".ags"):
        message = tr(
            "{layer} is an AGS file, which is not supported. Export its groups as CSV tables: LOCA for the collars, "
            "and GEOL for the intervals."
        )
        raise UserError(message.format(layer=layer_name))
    if source.path.lower().endswith(_TEXT_SUFFIXES):
        table = read_delimited_table(Path(source.path), layer_name, is_read, table_format.encoding, feedback)
        raw_layer = _select_subset(RawLayer(table, crs=read_sidecar_crs(source.path)), source.subset)
    else:
        key_field = requested_fields[0] if requested_fields else None
        with translate_read_errors(layer_name), gdal.config_options(_GDAL_CONFIG):
            raw_layer = _read_with_ogr(source, is_read, key_field, dimension, table_format.encoding, feedback)

    if not len(raw_layer.table):
        raise UserError(tr("{layer} is empty. Choose another layer, or clear its filter.").format(layer=layer_name))
    decimal_mark = _DECIMAL_MARK_BY_CHOICE.get(table_format.decimal_mark, "")
    return raw_layer._replace(table=replace(raw_layer.table, decimal_mark=decimal_mark))


def _read_with_ogr(
    source: VectorSource,
    is_required: FieldPredicate,
    key_field: str | None,
    dimension: int | None,
    encoding: str,
    feedback: Feedback,
) -> RawLayer:
    layer_name = get_source_name(source)
    dataset, layer = open_layer(source, key_field, dimension)
    driver_name = dataset.GetDriver().ShortName
    if driver_name in SPREADSHEET_DRIVERS:
        row_count = layer.GetFeatureCount()
        table = parse_table_rows(layer_name, iter_sheet_rows(layer), row_count, is_required, feedback)
        return _select_subset(RawLayer(table), source.subset)
    if not source.layer and dataset.GetLayerCount() > 1:
        feedback.info(tr("In {file}, the layer “{layer}” is read.").format(file=layer_name, layer=layer.GetName()))
    if driver_name != "ESRI Shapefile":
        if source.subset:
            apply_subset(layer, source.subset, layer_name)
        return _read_features(layer, layer_name, is_required, feedback)

    if key_field is not None and not layer.schema:
        message = tr("{layer} has no fields, because its .dbf file is missing or empty. Put it beside the .shp file.")
        raise UserError(message.format(layer=layer_name))
    raw_layer = _read_shapefile(dataset.GetDescription(), layer, layer_name, is_required, encoding, feedback)
    return _select_subset(raw_layer, source.subset)


def _select_subset(raw_layer: RawLayer, subset: str) -> RawLayer:
    """Filter a layer whose headings or encoding are not known to OGR, after it has been read."""
    if not subset:
        return raw_layer
    row_indices = find_subset_rows(raw_layer.table, subset)
    wkb = None if raw_layer.wkb is None else raw_layer.wkb[row_indices]
    return raw_layer._replace(table=raw_layer.table.select_rows(row_indices), wkb=wkb)


def _read_shapefile(
    path: str, layer: ogr.Layer, layer_name: str, is_required: FieldPredicate, encoding: str, feedback: Feedback
) -> RawLayer:
    """Reopen the shapefile `layer` at `path` with the options that its encoding requires, and read it."""

    def decode_latin1_strings(texts: Iterable[str]) -> list[str]:
        data = "\0".join(texts).encode("latin-1")
        return decode_text(data, layer_name, encoding, feedback).split("\0")

    open_options = ["ADJUST_TYPE=YES"]  # Preserves long integers.
    decode_strings: _Decoder = list
    # Without a .cpg file, the encoding is unknown or only a default, which `encoding` overrides.
    metadata_key = "ENCODING_FROM_CPG" if encoding else "SOURCE_ENCODING"
    if not layer.GetMetadataItem(metadata_key, "SHAPEFILE"):
        open_options.append("ENCODING=ISO-8859-1")  # Maps each byte to one character, so it is reversible.
        decode_strings = decode_latin1_strings

    sidecar_crs = read_sidecar_crs(path) if path.lower().endswith(".shp") else ""
    dataset = gdal.OpenEx(path, gdal.OF_VECTOR, open_options=open_options)
    reopened_layer = dataset.GetLayerByName(layer.GetName())
    raw_layer = _read_features(reopened_layer, layer_name, is_required, feedback, decode_strings)
    # GDAL replaces a CRS by its match in the EPSG registry, which lacks the file's datum shift.
    return raw_layer._replace(crs=sidecar_crs) if sidecar_crs.startswith("BOUNDCRS") else raw_layer


def _read_features(
    layer: ogr.Layer, layer_name: str, is_required: FieldPredicate, feedback: Feedback, decode_strings: _Decoder = list
) -> RawLayer:
    """Read `layer` through OGR's Arrow stream. `decode_strings` is applied to the field names and the text columns."""
    ogr_names = [field.name for field in layer.schema if field.type in _SCALAR_FIELD_TYPES]
    field_names = tuple(deduplicate_names(decode_strings(ogr_names))) if ogr_names else ()
    field_indices = select_field_indices(layer_name, field_names, layer.GetFeatureCount(), is_required)
    field_by_ogr_name = {ogr_names[index]: field_names[index] for index in field_indices}
    layer.SetIgnoredFields([field.name for field in layer.schema if field.name not in field_by_ogr_name])

    arrays = _read_arrow_stream(layer, field_by_ogr_name, feedback)
    if not arrays:
        return RawLayer(AttributeTable(layer_name, np.empty(0, dtype=np.int64), field_names, columns={}))
    columns = {field: _to_column(arrays[ogr_name], decode_strings) for ogr_name, field in field_by_ogr_name.items()}
    feature_ids = arrays[layer.GetFIDColumn() or "OGC_FID"].data.astype(np.int64)
    table = AttributeTable(layer_name, feature_ids, field_names, columns)
    if layer.GetGeomType() == ogr.wkbNone:
        return RawLayer(table)
    return RawLayer(table, arrays[layer.GetGeometryColumn() or "wkb_geometry"].data, _get_layer_crs(layer))


def _read_arrow_stream(
    layer: ogr.Layer, attribute_names: Container[str], feedback: Feedback
) -> dict[str, np.ma.MaskedArray]:
    """Return the attributes, feature ids and WKB of `layer` by OGR's column name, or {} if it has no features."""
    batches = []
    for batch in layer.GetArrowStreamAsNumPy([f"MAX_FEATURES_IN_BATCH={_BATCH_FEATURE_COUNT}"]):
        feedback.check_cancelled()
        # The arrays of a batch are views of memory that GDAL releases, so each must be copied.
        batches.append(
            {
                name: _copy_attribute_values(values) if name in attribute_names else to_object_array(values.tolist())
                for name, values in batch.items()
            }
        )
    if not batches:
        return {}
    return {name: np.ma.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _get_layer_crs(layer: ogr.Layer) -> str:
    spatial_reference = layer.GetSpatialRef()
    if spatial_reference is None or (spatial_reference.GetName() or "").startswith("Undefined"):
        return ""
    return spatial_reference.ExportToWkt(["FORMAT=WKT2"])


def _copy_attribute_values(values: AnyArray) -> AnyArray:
    is_numeric = values.dtype.kind in "biuf"
    return values.copy() if is_numeric else _to_strings(values)


def _to_column(values: AnyArray, decode_strings: _Decoder) -> AnyArray:
    """Convert the masked array `values` to a column of an `AttributeTable`: float64 or stripped strings."""
    if values.dtype == object:
        return to_object_array([text.strip() for text in decode_strings(np.asarray(values))])
    if values.dtype == np.float32:  # Converting through text keeps 0.1 from becoming 0.10000000149.
        return np.ma.filled(values, np.nan).astype(str).astype(float)
    numbers = np.ma.filled(values.astype(float), np.nan)
    has_long_identifiers = values.dtype.kind in "iu" and (np.abs(numbers) >= MAX_EXACT_INTEGER).any()
    return _to_strings(values) if has_long_identifiers else numbers


def _to_strings(values: AnyArray) -> ObjectArray:
    return to_object_array([_to_string(value) for value in values.tolist()])


def _to_string(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode("utf-8", errors="replace")
    return "" if value is None else str(value)
