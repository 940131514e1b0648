"""Conversion of Processing parameter values to the engine's option values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qgis.core import (
    Qgis,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingParameterDefinition,
    QgsProcessingParameters,
    QgsProcessingUtils,
    QgsProperty,
    QgsRasterLayer,
    QgsVariantUtils,
)

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.settings.options import Option, OptionType
from ..engine.settings.sources import RasterSource, VectorSource, parse_vector_source
from .crs import read_crs_parameter, read_datum_transformations, read_extent_parameter
from .layers import LayerSnapshot, create_vector_source
from .rasters import create_raster_source, parse_raster_uri

# A comma is a separator only before whitespace, so that a decimal comma as in "1,5" is an error.
_NUMBER_SEPARATOR_PATTERN = re.compile(r";|,\s")


def evaluate_parameter(value: Any, context: QgsProcessingContext) -> Any:
    """Return the parameter `value`, evaluated if it is a `QgsProperty`. Return None if it is NULL or empty."""
    if isinstance(value, QgsProperty):
        value, _ = value.value(context.expressionContext())
    return None if QgsVariantUtils.isNull(value) or value in ("", []) else value


def resolve_raster_layers(
    definition: QgsProcessingParameterDefinition, value: object, context: QgsProcessingContext
) -> list[QgsRasterLayer | None]:
    """Return the layer of each element of the multiple-layer parameter `value`, or None where it cannot be opened."""
    return [
        QgsProcessingParameters.parameterAsRasterLayer(definition, element, context)
        for element in _flatten_layer_list(value, context)
    ]


@dataclass(frozen=True)
class ParameterReader:
    """Converts the value of one input parameter to the type of `option`. Use it on the main thread."""

    option: Option
    definition: QgsProcessingParameterDefinition
    context: QgsProcessingContext

    def read(self, value: object) -> object:
        match self.option.kind:
            case OptionType.TEXT | OptionType.FIELD:
                return QgsProcessingParameters.parameterAsString(self.definition, value, self.context)
            case OptionType.TEXTS:
                return self._read_strings(value)
            case OptionType.FIELDS:
                return tuple(QgsProcessingParameters.parameterAsStrings(self.definition, value, self.context))
            case OptionType.INTEGER:
                return QgsProcessingParameters.parameterAsInt(self.definition, value, self.context)
            case OptionType.NUMBER:
                return QgsProcessingParameters.parameterAsDouble(self.definition, value, self.context)
            case OptionType.NUMBERS:
                return self._read_numbers(value)
            case OptionType.FLAG:
                return QgsProcessingParameters.parameterAsBoolean(self.definition, value, self.context)
            case OptionType.CHOICE:
                index = QgsProcessingParameters.parameterAsEnum(self.definition, value, self.context)
                return self.option.choices[index]
            case OptionType.CHOICES:
                indices = QgsProcessingParameters.parameterAsEnums(self.definition, value, self.context)
                return tuple(self.option.choices[index] for index in indices)
            case OptionType.RASTER:
                return self._read_raster(value)
            case OptionType.RASTERS:
                return tuple(map(self._read_raster, _flatten_layer_list(value, self.context)))
            case OptionType.VECTOR:
                return self._read_vector(value)
            case OptionType.VECTORS:
                return tuple(map(self._read_vector, _flatten_layer_list(value, self.context)))
            case OptionType.EXTENT:
                return read_extent_parameter(self.definition, value, self.context)
            case OptionType.CRS:
                return read_crs_parameter(self.definition, value, self.context)
            case _:
                return Path(QgsProcessingParameters.parameterAsFile(self.definition, value, self.context))

    def _read_strings(self, value: object) -> tuple[str, ...]:
        elements = value.split(";") if isinstance(value, str) else _to_sequence(value)
        strings = (str(element).strip() for element in elements)
        return tuple(string for string in strings if string)

    def _read_numbers(self, value: object) -> tuple[float, ...]:
        text = " ".join(map(str, _to_sequence(value)))
        tokens = _NUMBER_SEPARATOR_PATTERN.sub(" ", text).split()
        try:
            return tuple(map(float, tokens))
        except ValueError:
            message = tr("“{option}” cannot be “{value}”. Write numbers with a decimal point and spaces between them.")
            raise UserError(message.format(option=self.option.label, value=text)) from None

    def _read_raster(self, value: object) -> RasterSource:
        layer = QgsProcessingParameters.parameterAsRasterLayer(self.definition, value, self.context)
        if layer is None or not layer.isValid():
            return parse_raster_uri(self._get_fallback_uri(value), self.context)
        return create_raster_source(layer, self.context)

    def _read_vector(self, value: object) -> VectorSource | LayerSnapshot:
        source_definition = None
        if isinstance(value, QgsProcessingFeatureSourceDefinition):
            source_definition = value
            value = evaluate_parameter(source_definition.source, self.context)
        layer = QgsProcessingParameters.parameterAsVectorLayer(self.definition, value, self.context)
        if layer is None or not layer.isValid():
            source = parse_vector_source(self._get_fallback_uri(value))
            return replace(source, transformations=read_datum_transformations(self.context))
        feature_ids = None if source_definition is None else self._get_filtered_feature_ids(source_definition)
        return create_vector_source(layer, self.context, feature_ids)

    def _get_filtered_feature_ids(self, source_definition: QgsProcessingFeatureSourceDefinition) -> list[int] | None:
        """Return the ids that pass the selection, filter and limit of `source_definition`, or None if it has none."""
        has_limit = source_definition.featureLimit >= 0
        if not (source_definition.selectedFeaturesOnly or source_definition.filterExpression or has_limit):
            return None
        feature_source = QgsProcessingUtils.variantToSource(source_definition, self.context)
        request = QgsFeatureRequest().setFlags(Qgis.FeatureRequestFlag.NoGeometry).setNoAttributes()
        features = feature_source.getFeatures(request, Qgis.ProcessingFeatureSourceFlag.SkipGeometryValidityChecks)
        return [feature.id() for feature in features]

    def _get_fallback_uri(self, value: object) -> str:
        """Return the URI in a `value` that QGIS cannot open. The engine reads it, or reports the cause and the remedy.

        Raise `UserError` if `value` is a layer or a layer id, since that layer is invalid or has the wrong type.
        """
        project = self.context.project()
        layer = value
        if not isinstance(value, QgsMapLayer) and project is not None:
            layer = project.mapLayer(str(value))
        if not isinstance(layer, QgsMapLayer):
            return str(value)
        message = tr(
            "“{layer}” is unavailable, or the wrong kind of layer for “{option}”. Repair its source, or choose another."
        )
        raise UserError(message.format(layer=layer.name(), option=self.option.label))


def _to_sequence(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _flatten_layer_list(value: object, context: QgsProcessingContext) -> list[object]:
    """Return one evaluated value for each layer in `value`. Models pass nested lists."""
    value = evaluate_parameter(value, context)
    if isinstance(value, list | tuple):
        return [leaf for element in value for leaf in _flatten_layer_list(element, context)]
    return [] if value is None else [value]
