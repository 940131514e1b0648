"""The schema of the stroke GeoPackage, and the export of its tables as inputs of a run."""

from pathlib import Path
from typing import Any, NamedTuple

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessingUtils,
    QgsProject,
    QgsVariantUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QMetaType

from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from ...engine.settings.evidence import STROKE_MARKER_FIELD
from ..processing_job import ProcessingParameters

type StrokeRow = dict[str, Any]  # A feature's attributes by field name, and its geometry under the key "wkt".
type StrokeRowsByTable = dict[str, list[StrokeRow]]


class StrokeTableSchema(NamedTuple):
    stroke_kind: str  # The `Stroke.kind` of the table's features.
    field_names: tuple[str, ...]
    layer_names: dict[str, str]  # The display name of the layer for each geometry type.

    @property
    def has_mixed_geometries(self) -> bool:
        return len(self.layer_names) > 1


# Each table is named after the run option that takes it. Table and field names are a stored format.
STROKE_TABLES = {
    "bedding": StrokeTableSchema(
        stroke_kind="bedding",
        field_names=("dip", "dip_direction", "overturned"),
        layer_names={"Point": tr("Bedding")},
    ),
    "faults": StrokeTableSchema(
        stroke_kind="fault",
        field_names=(),
        layer_names={"LineString": tr("Faults")},
    ),
    "contacts": StrokeTableSchema(
        stroke_kind="contact",
        field_names=("left_class", "right_class"),
        layer_names={"LineString": tr("Contacts")},
    ),
    "strokes": StrokeTableSchema(
        stroke_kind="paint",
        field_names=("class",),
        layer_names={"Point": tr("Painted points"), "LineString": tr("Painted lines"), "Polygon": tr("Painted areas")},
    ),
    "exclusions": StrokeTableSchema(
        stroke_kind="exclude",
        field_names=("class",),
        layer_names={
            "Point": tr("Excluded points"),
            "LineString": tr("Excluded lines"),
            "Polygon": tr("Excluded areas"),
        },
    ),
    "locked": StrokeTableSchema(stroke_kind="lock", field_names=(), layer_names={"Polygon": tr("Locked ground")}),
}
COMMON_FIELD_NAMES = ("radius", "observed", "author", "date", "note")  # Of every table, except in release 2.0.0.
_EXPORT_FIELD_NAMES = (STROKE_MARKER_FIELD, "kind", "turn", "wkt")  # By these, the engine recognises drawn strokes.
_NUMERIC_FIELD_TYPES = {
    "fid": QMetaType.Type.LongLong,
    "turn": QMetaType.Type.LongLong,
    "overturned": QMetaType.Type.Int,
    "observed": QMetaType.Type.Int,
    "radius": QMetaType.Type.Double,
    "dip": QMetaType.Type.Double,
    "dip_direction": QMetaType.Type.Double,
}


def read_stroke_row(feature: QgsFeature, transform: QgsCoordinateTransform | None = None) -> StrokeRow:
    """Convert `feature` to a row, with None for NULL. `transform` is applied to the geometry."""
    row = {name: None if QgsVariantUtils.isNull(value) else value for name, value in feature.attributeMap().items()}
    if not isinstance(row.get("fid"), int):
        row["fid"] = None
    geometry = feature.geometry()
    if transform is not None:
        geometry.transform(transform)
    row["wkt"] = geometry.asWkt()
    return row


def create_stroke_feature(fields: QgsFields, row: StrokeRow) -> QgsFeature:
    feature = QgsFeature(fields)
    feature.setGeometry(QgsGeometry.fromWkt(row["wkt"]))
    feature.setAttributes([row.get(field_name) for field_name in fields.names()])
    return feature


def create_stroke_tables(geopackage_path: Path, crs: QgsCoordinateReferenceSystem) -> None:
    geopackage_path.parent.mkdir(parents=True, exist_ok=True)
    for table_name in STROKE_TABLES:
        _create_table(geopackage_path, table_name, crs)


def upgrade_stroke_tables(geopackage_path: Path) -> None:
    """Add the table and the fields that a GeoPackage of release 2.0.0 lacks. No layer of it may be in edit mode."""
    layers = {table_name: QgsVectorLayer(f"{geopackage_path}|layername={table_name}") for table_name in STROKE_TABLES}
    for table_name, layer in layers.items():
        if layer.isValid():
            missing_names = tuple(name for name in COMMON_FIELD_NAMES if layer.fields().lookupField(name) < 0)
            if missing_names and not layer.dataProvider().addAttributes(_create_fields(missing_names).toList()):
                raise create_write_error(geopackage_path, layer.dataProvider().lastError())
        elif table_name == "locked" and layers["strokes"].isValid():
            _create_table(geopackage_path, table_name, layers["strokes"].crs())


def format_stroke_id(table_name: str, row: StrokeRow) -> str:
    return f"{table_name} {row['fid']}"


def is_stroke_table_id(stroke_id: str) -> bool:
    """Return whether `stroke_id` is of the form that `format_stroke_id` gives."""
    table_name, separator, _ = stroke_id.partition(" ")
    return bool(separator) and table_name in STROKE_TABLES


def copy_stroke_tables(source_path: Path, target_path: Path) -> None:
    """Copy the GeoPackage table by table. A file copy would miss the changes that are in its write-ahead log."""
    for table_name in STROKE_TABLES:
        layer = QgsVectorLayer(f"{source_path}|layername={table_name}")
        if layer.isValid():
            _write_table(target_path, table_name, layer.fields(), list(layer.getFeatures()), layer.crs())


def add_stroke_parameters(
    parameters: ProcessingParameters, rows_by_table: StrokeRowsByTable, crs: QgsCoordinateReferenceSystem
) -> ProcessingParameters:
    """Export `rows_by_table` to a temporary file, and return `parameters` with its tables appended to the inputs."""
    export_path = Path(QgsProcessingUtils.generateTempFilename("edits.gpkg"))
    extended_parameters = dict(parameters)
    for table_name, rows in rows_by_table.items():
        if rows:
            _export_table(export_path, table_name, rows, crs)
            key = table_name.upper()
            extended_parameters[key] = [*parameters.get(key, []), f"{export_path}|layername={table_name}"]
    return extended_parameters


def create_write_error(path: Path | str, reason: str) -> UserError:
    message = tr("Cannot write {name}: {reason}. Check the free space and your right to write there.")
    return UserError(message.format(name=path, reason=reason))


def _export_table(export_path: Path, table_name: str, rows: list[StrokeRow], crs: QgsCoordinateReferenceSystem) -> None:
    schema = STROKE_TABLES[table_name]
    fields = _create_fields((*_EXPORT_FIELD_NAMES, *schema.field_names, *COMMON_FIELD_NAMES))
    features = []
    for row in rows:
        identity = {
            STROKE_MARKER_FIELD: format_stroke_id(table_name, row),
            "kind": schema.stroke_kind,
            "turn": row["fid"],
        }
        features.append(create_stroke_feature(fields, row | identity))
    _write_table(export_path, table_name, fields, features, crs)


def _create_table(geopackage_path: Path, table_name: str, crs: QgsCoordinateReferenceSystem) -> None:
    fields = _create_fields(("fid", *STROKE_TABLES[table_name].field_names, *COMMON_FIELD_NAMES))
    _write_table(geopackage_path, table_name, fields, features=[], crs=crs)


def _create_fields(field_names: tuple[str, ...]) -> QgsFields:
    fields = QgsFields()
    for field_name in field_names:
        fields.append(QgsField(field_name, _NUMERIC_FIELD_TYPES.get(field_name, QMetaType.Type.QString)))
    return fields


def _write_table(
    path: Path, table_name: str, fields: QgsFields, features: list[QgsFeature], crs: QgsCoordinateReferenceSystem
) -> None:
    schema = STROKE_TABLES[table_name]
    if schema.has_mixed_geometries:
        wkb_type = Qgis.WkbType.Unknown
    else:
        (geometry_type,) = schema.layer_names
        wkb_type = QgsWkbTypes.parseType(geometry_type)
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName = table_name
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer

    transform_context = QgsProject.instance().transformContext()
    writer = QgsVectorFileWriter.create(str(path), fields, wkb_type, crs, transform_context, options)
    if writer.hasError() or not writer.addFeatures(features):
        raise create_write_error(path, writer.errorMessage())
    del writer  # The destructor closes the file.
