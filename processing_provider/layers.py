"""Conversion of QGIS vector layers to the engine's `VectorSource`.

Only `LayerSnapshot.write_temporary_copy` may be called outside the main thread.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsExpression,
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingUtils,
    QgsProviderRegistry,
    QgsVariantUtils,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
)
from qgis.PyQt.QtCore import QMetaType

from ..engine.runtime.errors import UserError
from ..engine.runtime.feedback import Feedback
from ..engine.runtime.messages import tr
from ..engine.runtime.redaction import redact_text
from ..engine.settings.sources import VectorSource
from .crs import read_datum_transformations

# GeoPackage's default column names, `fid` and `geom`, can collide with the names of the layer's fields.
_ID_COLUMN = "qgis_feature_id"
_GEOMETRY_COLUMN = "qgis_geometry"
# QGIS disables GDAL's recoding, so only QGIS can decode a file in any other encoding.
_DEFAULT_ENCODINGS = ("", "UTF-8", "System")


@dataclass(frozen=True)
class LayerSnapshot:
    """The features of a layer, including its unsaved edits, filter, joins and virtual fields. It outlives the layer."""

    source: VectorSource  # Describes the temporary copy.
    feature_source: QgsVectorLayerFeatureSource
    request: QgsFeatureRequest
    fields: QgsFields
    wkb_type: Qgis.WkbType
    crs: QgsCoordinateReferenceSystem
    expected_feature_count: int  # 0 unless the layer is a file, since a server can be slow to count.

    @contextmanager
    def write_temporary_copy(self, feedback: Feedback) -> Iterator[VectorSource]:
        """Write the features to `source.path`, and delete the file on exit.

        The dock takes a snapshot after every change to its inputs, so the copies must not accumulate.
        """
        try:
            self._write_geopackage(feedback)
            yield self.source
        finally:
            with suppress(OSError):  # QGIS deletes any remaining temporary files when it exits.
                Path(self.source.path).unlink()

    def _write_geopackage(self, feedback: Feedback) -> None:
        """Write a copy that keeps the layer's feature ids, so that the ids in the engine's reports can be selected."""
        writer = self._create_writer()
        has_decoding_errors = False
        for feature in self._iterate_features(feedback):
            feedback.check_cancelled()
            has_decoding_errors = has_decoding_errors or _contains_replacement_character(feature)
            feature.setAttributes([feature.id(), *feature.attributes()])
            if writer.hasError() or not writer.addFeature(feature):
                message = tr("“{layer}” could not be copied for the run: {cause}")
                raise UserError(message.format(layer=self.source.name, cause=writer.errorMessage()))
        del writer  # The destructor closes the file.
        if has_decoding_errors:
            message = tr("QGIS cannot read some letters of “{layer}”. Set the encoding in the layer's properties.")
            feedback.warn(message.format(layer=self.source.name))

    def _iterate_features(self, feedback: Feedback) -> Iterator[QgsFeature]:
        """Yield the features, and report any that are missing: if a file cannot be read, QGIS merely stops early."""
        feature_count = 0
        has_saved_feature = False
        for feature in self.feature_source.getFeatures(self.request):
            feature_count += 1
            has_saved_feature = has_saved_feature or feature.id() >= 0
            yield feature
        if feature_count < self.expected_feature_count:
            message = tr(
                "QGIS could read only {count:,} of the {total:,} features of “{layer}”. Check that its file is there "
                "and complete, and reload the layer."
            ).format(count=feature_count, total=self.expected_feature_count, layer=self.source.name)
            if not has_saved_feature:
                raise UserError(message)
            feedback.warn(message)  # The count itself may be wrong, such as by a Shapefile's deleted records.

    def _create_writer(self) -> QgsVectorFileWriter:
        fields = QgsFields()
        fields.append(QgsField(_ID_COLUMN, QMetaType.Type.LongLong))  # The writer reads the id from the first field.
        fields.extend(self.fields)
        options = QgsVectorFileWriter.SaveVectorOptions()
        options.layerOptions = [f"FID={_ID_COLUMN}", f"GEOMETRY_NAME={_GEOMETRY_COLUMN}", "SPATIAL_INDEX=NO"]
        transform_context = QgsCoordinateTransformContext()
        return QgsVectorFileWriter.create(self.source.path, fields, self.wkb_type, self.crs, transform_context, options)


def get_layer_path(layer: QgsMapLayer) -> str:
    """Return the local file or directory of `layer`, or "" for a database or URL, which may contain a password."""
    path = _decode_layer_uri(layer).get("path") or ""
    return path if os.path.exists(path) else ""


def create_vector_source(
    layer: QgsVectorLayer, context: QgsProcessingContext, feature_ids: list[int] | None = None
) -> VectorSource | LayerSnapshot:
    """Return a snapshot of `layer`, restricted to `feature_ids` unless that is None.

    An unmodified file that is given by its path, or that has no geometry, is passed to the engine directly: the
    engine parses decimal commas and title rows, and QGIS does not.
    """
    path = get_layer_path(layer)
    source = VectorSource(
        path,
        name=redact_text(layer.name()),
        colours=get_renderer_colours(layer),
        transformations=read_datum_transformations(context),
    )
    is_spatial_project_layer = layer.isSpatial() and layer.project() is not None
    if feature_ids is None and _is_plain_ogr_file(layer) and _matches_file(layer) and not is_spatial_project_layer:
        return replace(source, layer=_decode_layer_uri(layer).get("layerName") or "")

    copy_path = QgsProcessingUtils.generateTempFilename("features.gpkg", context)
    request = QgsFeatureRequest()
    expected_feature_count = layer.featureCount() if layer.providerType() == "ogr" and path else 0
    if feature_ids is not None:
        request.setFilterFids(feature_ids)
        expected_feature_count = min(expected_feature_count, len(feature_ids))
    return LayerSnapshot(
        source=replace(source, path=copy_path, origin=path),
        feature_source=QgsVectorLayerFeatureSource(layer),
        request=request,
        fields=layer.fields(),
        wkb_type=layer.wkbType(),
        crs=layer.crs(),
        expected_feature_count=expected_feature_count,
    )


def get_renderer_field(layer: QgsVectorLayer) -> str:
    """Return the field on which the renderer of `layer` is categorised, or "" if there is none."""
    renderer = layer.renderer()
    if not isinstance(renderer, QgsCategorizedSymbolRenderer):
        return ""
    field_index = QgsExpression.expressionToLayerFieldIndex(renderer.classAttribute(), layer)
    return layer.fields().at(field_index).name() if field_index >= 0 else ""


def get_renderer_colours(layer: QgsVectorLayer) -> dict[str, dict[str, str]]:
    """Return {field name: {value: "#rrggbb"}} for a categorised renderer, and {} for any other."""
    field_name = get_renderer_field(layer)
    if not field_name:
        return {}
    colours = {}
    for category in layer.renderer().categories():
        # A merged category has a list of values.
        values = category.value() if isinstance(category.value(), list) else [category.value()]
        for value in values:
            if not QgsVariantUtils.isNull(value):
                colours[str(value)] = category.symbol().color().name()
    return {field_name: colours}


def _decode_layer_uri(layer: QgsMapLayer) -> dict[str, Any]:
    return QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())


def _is_plain_ogr_file(layer: QgsVectorLayer) -> bool:
    """Return whether the URI of `layer` consists only of a local path and an optional sublayer name."""
    if layer.providerType() != "ogr" or not get_layer_path(layer):
        return False
    component_names = {name for name, value in _decode_layer_uri(layer).items() if value}
    return component_names <= {"path", "layerName"}


def _matches_file(layer: QgsVectorLayer) -> bool:
    """Return whether GDAL reads the same features, fields and CRS from the file as QGIS has in `layer`."""
    provider = layer.dataProvider()
    return (
        provider.encoding() in _DEFAULT_ENCODINGS
        and layer.fields().names() == provider.fields().names()
        and layer.crs() == provider.crs()
        and not layer.isModified()
        and not layer.subsetString()
    )


def _contains_replacement_character(feature: QgsFeature) -> bool:
    return any(isinstance(value, str) and "\N{REPLACEMENT CHARACTER}" in value for value in feature.attributes())
