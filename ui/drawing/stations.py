"""Snapshots of the point samples, including unsaved edits, for reading on a worker thread."""

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsFeatureRequest,
    QgsProject,
    QgsVariantUtils,
    QgsVectorLayer,
    QgsVectorLayerFeatureSource,
)

from ..evidence_panel import EXTRA_FIELDS_KEY, EXTRA_SAMPLES_KEY
from ..processing_job import ProcessingParameters

# With any of these parameters, only a full run can derive a station's position, class and role from its feature.
_UNSUPPORTED_KEYS = (
    "BREAKS",
    "QUANTILE_CLASSES",
    "ROLE_FIELD",
    "LAYER_ROLES",
    "SAMPLES_CRS",
    "X_FIELD",
    "MISSING_VALUES",
)


class StationSnapshot:
    """The point layers among `layer_fields`, which pairs each layer with its class field.

    It must be created on the main thread, and can be read on any thread.
    """

    def __init__(self, layer_fields: list[tuple[QgsVectorLayer, str]], crs: QgsCoordinateReferenceSystem) -> None:
        self._request = QgsFeatureRequest().setDestinationCrs(crs, QgsProject.instance().transformContext())
        self._feature_sources = [
            (QgsVectorLayerFeatureSource(layer), field_name)
            for layer, field_name in layer_fields
            if layer.geometryType() == Qgis.GeometryType.Point
        ]

    def read_stations(self) -> list[tuple[float, float, str]]:
        """Return (x, y, label) for each point, in `crs`, as `LiveMap.update` takes them."""
        stations = []
        for feature_source, field_name in self._feature_sources:
            for feature in feature_source.getFeatures(self._request):
                for vertex in feature.geometry().vertices():
                    stations.append((vertex.x(), vertex.y(), _format_label(feature[field_name])))
        return stations


def create_station_snapshot(
    parameters: ProcessingParameters, crs: QgsCoordinateReferenceSystem
) -> StationSnapshot | None:
    """Return a snapshot of the samples in `parameters`, or None unless they are whole project layers of labels."""
    class_field = parameters.get("CLASS_FIELD")
    is_whole_layer = isinstance(parameters["SAMPLES"], str)
    if not class_field or not is_whole_layer or any(key in parameters for key in _UNSUPPORTED_KEYS):
        return None

    extra_sources = parameters.get(EXTRA_SAMPLES_KEY, [])
    extra_fields = parameters.get(EXTRA_FIELDS_KEY, [class_field] * len(extra_sources))
    sources = [parameters["SAMPLES"], *extra_sources]
    field_names = [class_field, *extra_fields]
    layer_fields = []
    for source, field_name in zip(sources, field_names, strict=False):
        layer = QgsProject.instance().mapLayer(source)
        if layer is None or not layer.isSpatial() or layer.fields().lookupField(field_name) < 0:
            return None
        layer_fields.append((layer, field_name))
    return StationSnapshot(layer_fields, crs)


def _format_label(value: object) -> str:
    if QgsVariantUtils.isNull(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
