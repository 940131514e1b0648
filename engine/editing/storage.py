"""Storage of strokes in a GeoPackage, with one layer for each kind."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from osgeo import gdal, ogr

from ..core.arrays import AnyArray
from ..io.errors import translate_read_errors
from ..io.tables.attribute_table import AttributeTable, to_object_array
from ..io.vector.geometry import create_points
from ..io.vector.read import read_layer
from ..io.vector.write import write_layer
from ..runs.directory import RunDirectory
from ..runs.files import make_corrupt_run_error
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..settings.evidence import STROKE_MARKER_FIELD
from ..settings.sources import VectorSource
from .shapes import parse_geometry
from .stroke import OPTION_NAMES_BY_KIND, Stroke

# By attribute of `Stroke`, the name of its field. The names are a stored format.
_TEXT_FIELDS = {
    "id": STROKE_MARKER_FIELD,
    "kind": "kind",
    "wkt": "wkt",
    "name": "class",
    "left": "left_class",
    "right": "right_class",
    "author": "author",
    "date": "date",
    "note": "note",
}
_NUMBER_FIELDS = ("dip", "dip_direction", "radius")
_FLAG_FIELDS = ("overturned", "observed")
_ORDER_FIELD = "turn"
_RUN_LAYER_FIELDS = {STROKE_MARKER_FIELD, "kind", _ORDER_FIELD}
# The dock's own tables are named after their options, and their feature ids give the drawing order.
_DOCK_TABLE_FIELDS = {"radius", "observed", "author", "date", "note"}
_KINDS_BY_TABLE_NAME = {option_name: kind for kind, option_name in OPTION_NAMES_BY_KIND.items()}
_OTHER_STROKES = "others"  # Stations, and strokes that could not be used.


def is_stroke_layer(source: VectorSource) -> bool:
    """Return whether `source` is a GeoPackage layer of strokes, as `write_strokes` or the dock stores them."""
    if Path(source.path).suffix.lower() != ".gpkg":
        return False
    with suppress(UserError), translate_read_errors(source.path), gdal.OpenEx(source.path, gdal.OF_VECTOR) as dataset:
        layer = dataset.GetLayerByName(source.layer) if source.layer else dataset.GetLayer(0)
        field_names = {field.name for field in layer.schema} if layer is not None else set()
        is_dock_table = source.layer in _KINDS_BY_TABLE_NAME and field_names >= _DOCK_TABLE_FIELDS
        return is_dock_table or field_names >= _RUN_LAYER_FIELDS
    return False


def read_strokes(sources: Iterable[VectorSource], crs: str) -> list[Stroke]:
    """Return the strokes of all `sources` in drawing order, with their geometries in `crs`."""
    field_names = (*_TEXT_FIELDS.values(), *_NUMBER_FIELDS, *_FLAG_FIELDS, _ORDER_FIELD)
    ordered_strokes = []
    for source in sources:
        layer = read_layer(source, crs, Feedback(), field_names)
        columns = _parse_columns(layer.table)
        positions: AnyArray = layer.table.feature_ids
        if layer.table.find_field(_ORDER_FIELD):
            positions = layer.table.get_numbers(_ORDER_FIELD)
        else:
            columns["id"] = [f"{source.layer} {feature_id}" for feature_id in positions]
            columns["kind"] = [_KINDS_BY_TABLE_NAME[source.layer]] * len(positions)
        for row_index, (position, point) in enumerate(zip(positions, create_points(layer.xy), strict=True)):
            values: dict[str, Any] = {"wkt": ""} | {
                attribute: column[row_index] for attribute, column in columns.items()
            }
            geometry = layer.geometries.get(row_index, point)
            # The text has all its digits, so it is preferred unless the geometry has been edited or reprojected.
            if geometry is not None and geometry.ExportToWkt() != normalise_wkt(values["wkt"]):
                values["wkt"] = geometry.ExportToWkt()
            ordered_strokes.append((np.nan_to_num(position, nan=np.inf), Stroke(**values)))
    return [stroke for _, stroke in sorted(ordered_strokes, key=lambda pair: pair[0])]


def read_run_strokes(run_directory: RunDirectory, crs: str) -> list[Stroke]:
    layer_names = run_directory.metadata.edits.layer_names if run_directory.metadata.edits else []
    try:
        return read_strokes([VectorSource(str(run_directory.samples_path), name) for name in layer_names], crs)
    except UserError as error:
        raise make_corrupt_run_error(run_directory.samples_path) from error


def write_strokes(
    path: Path, strokes: Sequence[Stroke], statuses: Mapping[Stroke, str], crs: str, feedback: Feedback
) -> list[str]:
    """Add `strokes` to the GeoPackage at `path`, and return the layers' names. Those without a status are invalid."""
    option_names = [OPTION_NAMES_BY_KIND.get(stroke.kind) if stroke in statuses else None for stroke in strokes]
    layer_names = np.array([f"drawn_{option_name or _OTHER_STROKES}" for option_name in option_names])
    for layer_name in np.unique(layer_names).tolist():
        positions = np.flatnonzero(layer_names == layer_name)
        layer_strokes = [strokes[position] for position in positions.tolist()]
        columns: dict[str, Any] = {
            field_name: to_object_array([_format_text(getattr(stroke, attribute)) for stroke in layer_strokes])
            for attribute, field_name in _TEXT_FIELDS.items()
        }
        columns |= {name: [_to_number(getattr(stroke, name)) for stroke in layer_strokes] for name in _NUMBER_FIELDS}
        columns |= {name: [bool(getattr(stroke, name)) for stroke in layer_strokes] for name in _FLAG_FIELDS}
        columns[_ORDER_FIELD] = positions + 1
        columns["status"] = to_object_array([str(statuses.get(stroke, "ignored")) for stroke in layer_strokes])
        write_layer(path, layer_name, crs, "Unknown", map(_parse_stroke_geometry, layer_strokes), columns, "", feedback)
    return sorted(set(layer_names.tolist()))


def normalise_wkt(wkt: str) -> str:
    """Return `wkt` in GDAL's spelling and precision, or unchanged if it is no geometry."""
    with suppress(UserError):
        return str(parse_geometry(wkt).ExportToWkt())
    return wkt


def _parse_columns(table: AttributeTable) -> dict[str, list[Any]]:
    """Return the values of each attribute of `Stroke` that `table` has a field for."""
    columns = {
        attribute: table.get_strings(name).tolist()
        for attribute, name in _TEXT_FIELDS.items()
        if table.find_field(name)
    }
    for name in filter(table.find_field, _NUMBER_FIELDS):
        columns[name] = np.ma.masked_invalid(table.get_numbers(name)).tolist()
    for name in filter(table.find_field, _FLAG_FIELDS):
        columns[name] = (table.get_numbers(name) > 0).tolist()
    return columns


def _parse_stroke_geometry(stroke: Stroke) -> ogr.Geometry | None:
    with suppress(UserError):
        return parse_geometry(stroke.wkt)
    return None


def _format_text(value: object) -> str:
    return "" if value is None else str(value)


def _to_number(value: Any) -> float:
    with suppress(TypeError, ValueError):
        return float(value)
    return np.nan
