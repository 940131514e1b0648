"""Writing of styled GeoPackage layers, and of GPX files for GPS receivers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr

from ...core.arrays import AnyArray, FloatArray, IntArray
from ...runtime.feedback import Feedback
from ...runtime.messages import replace_control_characters, tr
from ..crs import WGS84, parse_crs, transform_points
from ..errors import close_dataset, translate_write_errors
from .geometry import create_linestring, create_points
from .opening import STYLES_TABLE

_BATCH_ROW_COUNT = 5000
_FID_COLUMN = "fid"
_GEOMETRY_COLUMN = "geom"
_FIELD_TYPE_BY_DTYPE_KIND = {"b": ogr.OFTInteger, "i": ogr.OFTInteger64, "u": ogr.OFTInteger64, "f": ogr.OFTReal}
_STYLE_TEXT_FIELDS = (
    "f_table_catalog",
    "f_table_schema",
    "f_table_name",
    "f_geometry_column",
    "styleName",
    "styleQML",
    "styleSLD",
    "description",
    "owner",
    "ui",
)


def write_layer(
    path: Path,
    name: str,
    crs: str,
    geometry_type: str,
    geometries: Iterable[ogr.Geometry | None],
    columns: Mapping[str, Any],
    style: str = "",
    feedback: Feedback = Feedback(),
    *,
    feature_ids: IntArray | None = None,
) -> None:
    """Add the layer `name` to the GeoPackage at `path`, creating the file if necessary.

    `geometry_type` is an OGR type such as "Point" or "MultiPolygon", or "None" for a table. `columns` maps field names
    to arrays or lists, in which NaN, None and masked values are NULL. `style` is QML, and becomes the default style.
    `feature_ids` (row_count,) must be distinct, and count from 1 by default.
    """
    with _open_staged_dataset(path, "GPKG") as dataset:
        spatial_reference = parse_crs(crs) if crs else None
        layer = dataset.CreateLayer(name, spatial_reference, getattr(ogr, f"wkb{geometry_type}"))
        arrays = {field: np.asanyarray(values) for field, values in _rename_conflicting_fields(columns).items()}
        if feature_ids is not None:
            arrays[_FID_COLUMN] = feature_ids
        layer.CreateFields([_create_field_definition(field, values.dtype) for field, values in arrays.items()])
        layer.StartTransaction()
        _add_features(layer, geometries, arrays, feedback)
        layer.CommitTransaction()
        if style:
            store_layer_style(dataset, name, style)


def write_numeric_table(path: Path, name: str, columns: Mapping[str, AnyArray], feedback: Feedback) -> None:
    """Add a table of finite numbers with bulk inserts. `write_layer` would take ten seconds per million rows.

    `name` and the keys of `columns` are not escaped in the SQL, so they must not come from the user.
    """
    empty_columns = {field: values[:0] for field, values in columns.items()}
    write_layer(path, name, crs="", geometry_type="None", geometries=(), columns=empty_columns)
    field_list = ", ".join(columns)
    with _open_staged_dataset(path, "GPKG") as dataset:
        dataset.StartTransaction()
        for rows in _iter_row_batches(columns, feedback):
            value_list = ", ".join(map(str, rows))
            dataset.ExecuteSQL(f"INSERT INTO {name} ({field_list}) VALUES {value_list}")  # nosec
        dataset.CommitTransaction()


def write_waypoints(
    path: Path,
    crs: str,
    xy: FloatArray,
    names: Sequence[str],
    notes: Sequence[str],
    track: FloatArray | None = None,
    track_description: str = "",
) -> None:
    """Write the waypoints `xy` (point_count, 2) and an optional round trip `track` (vertex_count, 2) as GPX.

    The round trip is written both as a route and as a track, because some receivers display only one of them.
    """
    points = xy if track is None else np.concatenate([xy, track])
    degrees = transform_points(points, crs, WGS84, path.name)
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    waypoint_degrees, track_degrees = np.split(degrees, [len(xy)])

    comments = np.array([replace_control_characters(note) for note in notes])
    # A receiver displays either "cmt" or "desc".
    waypoint_columns = {"name": np.array(names), "cmt": comments, "desc": comments}
    with _open_staged_dataset(path, "GPX") as dataset:
        waypoint_layer = dataset.CreateLayer("waypoints", geom_type=ogr.wkbPoint)
        _add_features(waypoint_layer, create_points(waypoint_degrees), waypoint_columns, Feedback())
        if len(track_degrees):
            start = track_degrees[:1]
            route_degrees = np.concatenate([start, waypoint_degrees, start])
            columns = {"name": np.array([replace_control_characters(path.stem)]), "desc": np.array([track_description])}
            _add_gpx_line(dataset, "routes", ogr.wkbLineString, route_degrees, columns)
            _add_gpx_line(dataset, "tracks", ogr.wkbMultiLineString, track_degrees, columns)

    with translate_write_errors(path.name):
        if not path.read_bytes().rstrip().endswith(b"</gpx>"):  # The GPX driver does not detect a full disk.
            raise RuntimeError(tr("part of it did not reach the disk"))


def _add_gpx_line(
    dataset: gdal.Dataset, layer_name: str, type_code: int, degrees: FloatArray, columns: Mapping[str, AnyArray]
) -> None:
    line = ogr.ForceTo(create_linestring(degrees), type_code)
    _add_features(dataset.CreateLayer(layer_name, geom_type=type_code), [line], columns, Feedback())


@contextmanager
def _open_staged_dataset(path: Path, driver_name: str) -> Iterator[gdal.Dataset]:
    """Open `path` without synchronous writes: a file that is not yet published need not survive a power failure."""
    with (
        translate_write_errors(path.name),
        gdal.config_option("OGR_SQLITE_SYNCHRONOUS", "OFF"),
        open_for_update(path, driver_name) as dataset,
    ):
        yield dataset


@contextmanager
def open_for_update(path: Path, driver_name: str = "GPKG") -> Iterator[gdal.Dataset]:
    """Open or create the vector dataset at `path`, and close it on exit. Call it within `translate_write_errors`."""
    if path.exists():
        dataset = gdal.OpenEx(str(path), gdal.OF_VECTOR | gdal.OF_UPDATE)
    else:
        dataset = gdal.GetDriverByName(driver_name).Create(str(path), xsize=0, ysize=0, bands=0, eType=gdal.GDT_Unknown)
    try:
        yield dataset
    except BaseException:
        with suppress(RuntimeError):  # An error on closing must not mask the original one.
            close_dataset(dataset)
        raise
    close_dataset(dataset)


def _add_features(
    layer: ogr.Layer, geometries: Iterable[ogr.Geometry | None], columns: Mapping[str, AnyArray], feedback: Feedback
) -> None:
    """Add one feature per row of `columns`. Rows beyond the end of `geometries` have no geometry."""
    layer_definition = layer.GetLayerDefn()
    field_indices = [layer_definition.GetFieldIndex(field) for field in columns]
    geometry_iterator = iter(geometries)
    for row in chain.from_iterable(_iter_row_batches(columns, feedback)):
        feature = ogr.Feature(layer_definition)
        geometry = next(geometry_iterator, None)
        if geometry is not None:
            feature.SetGeometry(geometry)
        for field_index, value in zip(field_indices, row, strict=True):
            if value is not None and value == value:  # NaN is not equal to itself.
                feature.SetField(field_index, value)
        layer.CreateFeature(feature)


def _iter_row_batches(columns: Mapping[str, AnyArray], feedback: Feedback) -> Iterator[Iterator[tuple[Any, ...]]]:
    """Yield the rows of `columns` in batches, as tuples of Python scalars."""
    row_count = max(map(len, columns.values()))
    for start in range(0, row_count, _BATCH_ROW_COUNT):
        feedback.check_cancelled()
        batch_columns = [values[start : start + _BATCH_ROW_COUNT].tolist() for values in columns.values()]
        yield zip(*batch_columns, strict=True)


def _rename_conflicting_fields(columns: Mapping[str, Any]) -> dict[str, Any]:
    """Add a numeric suffix to each name that equals a reserved or earlier one. SQLite's names are case-insensitive."""
    used_names = {_FID_COLUMN, _GEOMETRY_COLUMN}
    renamed_columns = {}
    for field, values in columns.items():
        candidate = field
        suffix = 1
        while candidate.lower() in used_names:
            suffix += 1
            candidate = f"{field}_{suffix}"
        used_names.add(candidate.lower())
        renamed_columns[candidate] = values
    return renamed_columns


def _create_field_definition(name: str, dtype: np.dtype) -> ogr.FieldDefn:
    definition = ogr.FieldDefn(name, _FIELD_TYPE_BY_DTYPE_KIND.get(dtype.kind, ogr.OFTString))
    if dtype.kind == "b":
        definition.SetSubType(ogr.OFSTBoolean)
    return definition


def store_layer_style(dataset: gdal.Dataset, layer_name: str, style: str) -> None:
    """Store the QML `style` as the default of `layer_name`, replacing the style that is named after the layer.

    Styles that the user saved under other names remain, but cease to be the default.
    """
    styles_table = dataset.GetLayerByName(STYLES_TABLE)
    if styles_table is None:
        styles_table = _create_styles_table(dataset)

    existing_styles = [feature for feature in styles_table if feature["f_table_name"] == layer_name]
    for existing_style in existing_styles:
        if existing_style["styleName"] == layer_name:
            styles_table.DeleteFeature(existing_style.GetFID())
        else:
            existing_style.SetField("useAsDefault", 0)
            styles_table.SetFeature(existing_style)

    attributes = {
        "f_table_catalog": "",
        "f_table_schema": "",
        "f_table_name": layer_name,
        "f_geometry_column": _GEOMETRY_COLUMN,
        "styleName": layer_name,
        "styleQML": style,
        "useAsDefault": 1,
    }
    feature = ogr.Feature(styles_table.GetLayerDefn())
    for field, value in attributes.items():
        feature.SetField(field, value)
    styles_table.CreateFeature(feature)


def _create_styles_table(dataset: gdal.Dataset) -> ogr.Layer:
    styles_table = dataset.CreateLayer(STYLES_TABLE, geom_type=ogr.wkbNone, options=["FID=id"])
    for field in _STYLE_TEXT_FIELDS:
        styles_table.CreateField(ogr.FieldDefn(field, ogr.OFTString))
    styles_table.CreateField(_create_field_definition("useAsDefault", np.dtype(bool)))
    styles_table.CreateField(ogr.FieldDefn("update_time", ogr.OFTDateTime))
    return styles_table
