"""The state of the predictor list: its stored form, its defaults and its conversion to Processing parameters."""

from collections import defaultdict
from typing import Any, NamedTuple, Self

from qgis.core import Qgis, QgsProject, QgsRasterLayer, QgsVectorLayer

from ..engine.runtime.redaction import redact_text
from ..processing_provider.layers import get_renderer_field
from ..processing_provider.parameters import BANDS_KEY
from ..processing_provider.rasters import find_categorical_bands
from .processing_job import ProcessingParameters

# {layer ID: result of `RasterState.to_json` or `VectorState.to_json`}. Stored in project files.
type PredictorListState = dict[str, list[Any]]


class RasterState(NamedTuple):
    """The selections for a raster layer. Band numbers start at 1."""

    bands: list[int]
    categorical_bands: list[int]
    derivations: dict[int, str]  # {band number: "terrain", "gradients" or "ratios"}

    @classmethod
    def from_layer(cls, layer: QgsRasterLayer) -> Self:
        """Return the default state: no band is used, and those that QGIS renders as categories are categorical."""
        return cls(bands=[], categorical_bands=find_categorical_bands(layer), derivations={})

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        bands, categorical_bands, *derivation_pairs = values
        return cls(bands, categorical_bands, dict(derivation_pairs))

    def to_json(self) -> list[Any]:
        derivation_pairs = [[band, derivation] for band, derivation in self.derivations.items()]
        return [self.bands, self.categorical_bands, *derivation_pairs]


class VectorState(NamedTuple):
    """The selections for a vector layer, which is stored like a raster with the single band 1."""

    is_used: bool
    is_categorical: bool
    field_name: str  # If it is empty, the predictor is the distance to the layer's features.

    @classmethod
    def from_layer(cls, layer: QgsVectorLayer) -> Self:
        """Return the default state. A polygon layer selects its renderer's field, or else its first text field."""
        field_name = ""
        if layer.geometryType() == Qgis.GeometryType.Polygon:
            text_fields = (field.name() for field in layer.fields() if not field.isNumeric())
            field_name = get_renderer_field(layer) or next(text_fields, "")
        return cls(is_used=False, is_categorical=is_categorical_field(layer, field_name), field_name=field_name)

    @classmethod
    def from_json(cls, values: list[Any]) -> Self:
        bands, categorical_bands, field_name = values
        return cls(is_used=bool(bands), is_categorical=bool(categorical_bands), field_name=field_name)

    def to_json(self) -> list[Any]:
        bands = [1] if self.is_used else []
        categorical_bands = [1] if self.is_categorical else []
        return [bands, categorical_bands, self.field_name]


def is_categorical_field(layer: QgsVectorLayer, field_name: str) -> bool:
    """Return whether `field_name` is a non-numeric field of `layer`, or the field of its categorised renderer."""
    if not field_name:
        return False
    numeric_fields = [field.name() for field in layer.fields() if field.isNumeric()]
    return field_name not in numeric_fields or field_name == get_renderer_field(layer)


def format_band_key(layer_id: str, band: int) -> str:
    return f"{layer_id}@{band}"


def build_predictor_parameters(state: PredictorListState) -> ProcessingParameters:
    """Return the Processing parameters for `state`. All but "PREDICTORS" are omitted if they are empty."""
    project_layers = QgsProject.instance().mapLayers()
    parameters = defaultdict[str, list[Any]](list)
    for layer_id, values in state.items():
        layer = project_layers.get(layer_id)  # While a project closes, `state` still lists removed layers.
        if isinstance(layer, QgsRasterLayer):
            _add_raster_parameters(parameters, layer, RasterState.from_json(values))
        elif isinstance(layer, QgsVectorLayer):
            _add_vector_parameters(parameters, layer, VectorState.from_json(values))
    return {"PREDICTORS": []} | dict(parameters)


def _add_raster_parameters(parameters: defaultdict[str, list[Any]], layer: QgsRasterLayer, state: RasterState) -> None:
    if not state.bands:
        return
    parameters["PREDICTORS"].append(layer.id())
    if len(state.bands) < layer.bandCount():
        predictor_number = len(parameters["PREDICTORS"])
        for band in state.bands:
            parameters[BANDS_KEY].extend([predictor_number, band])  # One row of a flattened Processing matrix.

    for band in state.categorical_bands:
        if band in state.bands:
            parameters["CATEGORICAL"].append(format_band_key(layer.id(), band))
    # The algorithm treats bands that QGIS renders as categories as categorical, unless they are declared continuous.
    for band in find_categorical_bands(layer):
        if band in state.bands and band not in state.categorical_bands:
            parameters["CONTINUOUS"].append(format_band_key(layer.id(), band))
    for band, derivation in state.derivations.items():
        if band in state.bands:
            parameters[derivation.upper()].append(format_band_key(layer.id(), band))


def _add_vector_parameters(parameters: defaultdict[str, list[Any]], layer: QgsVectorLayer, state: VectorState) -> None:
    if not state.is_used:
        return
    if not state.field_name:
        parameters["DISTANCE_TO"].append(layer.id())
        return
    parameters["POLYGON_LAYERS"].append(layer.id())
    parameters["POLYGON_FIELDS"].append(state.field_name)
    predictor_name = f"{redact_text(layer.name())}.{state.field_name}"
    parameters["CATEGORICAL" if state.is_categorical else "CONTINUOUS"].append(predictor_name)
