"""Processing parameter and output definitions, generated from a task's options and result fields."""

from collections.abc import Callable
from functools import partial
from typing import override

from qgis import core
from qgis.core import Qgis, QgsProcessingOutputDefinition, QgsProcessingParameterDefinition

from ..engine.runtime.messages import tr
from ..engine.runtime.redaction import redact_text
from ..engine.settings.options import REQUIRED, Option, OptionType
from ..engine.tasks import NEXT_STOPS, Task
from .keys import DESTINATION_TYPES, OutputDeclaration, get_options_by_key

BANDS_KEY = "BANDS"
_MAX_NUMBER = 1e15  # Replaces an infinite limit of a numeric option.


class _RedactingMixin:
    """Removes credentials from a parameter's Python representation, which Processing writes to its log."""

    def valueAsPythonString(self, value: object, context: core.QgsProcessingContext) -> str:
        return redact_text(super().valueAsPythonString(value, context))  # type: ignore[misc]


class RedactingStringParameter(_RedactingMixin, core.QgsProcessingParameterString): ...


class RedactingRasterLayerParameter(_RedactingMixin, core.QgsProcessingParameterRasterLayer): ...


class RedactingFeatureSourceParameter(_RedactingMixin, core.QgsProcessingParameterFeatureSource): ...


class RedactingMultipleLayersParameter(_RedactingMixin, core.QgsProcessingParameterMultipleLayers): ...


class RedactingExtentParameter(_RedactingMixin, core.QgsProcessingParameterExtent): ...


class _GeoPackageDestination(core.QgsProcessingParameterVectorDestination):
    @override
    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg"]


_VECTOR_OR_TABLE = Qgis.ProcessingSourceType.Vector
_PARAMETER_FACTORIES: dict[OptionType, Callable[..., QgsProcessingParameterDefinition]] = {
    OptionType.TEXT: core.QgsProcessingParameterString,
    OptionType.TEXTS: RedactingStringParameter,
    OptionType.INTEGER: partial(core.QgsProcessingParameterNumber, type=Qgis.ProcessingNumberParameterType.Integer),
    OptionType.NUMBER: partial(core.QgsProcessingParameterNumber, type=Qgis.ProcessingNumberParameterType.Double),
    OptionType.NUMBERS: core.QgsProcessingParameterString,
    OptionType.FLAG: core.QgsProcessingParameterBoolean,
    OptionType.CHOICE: core.QgsProcessingParameterEnum,
    OptionType.CHOICES: partial(core.QgsProcessingParameterEnum, allowMultiple=True),
    OptionType.RASTER: RedactingRasterLayerParameter,
    OptionType.RASTERS: partial(RedactingMultipleLayersParameter, layerType=Qgis.ProcessingSourceType.Raster),
    OptionType.VECTOR: partial(RedactingFeatureSourceParameter, types=[_VECTOR_OR_TABLE]),
    OptionType.VECTORS: partial(RedactingMultipleLayersParameter, layerType=_VECTOR_OR_TABLE),
    OptionType.FIELD: core.QgsProcessingParameterField,
    OptionType.FIELDS: partial(core.QgsProcessingParameterField, allowMultiple=True),
    OptionType.EXTENT: RedactingExtentParameter,
    OptionType.CRS: core.QgsProcessingParameterCrs,
    OptionType.FILE: core.QgsProcessingParameterFile,
    OptionType.DIRECTORY: partial(
        core.QgsProcessingParameterFile, behavior=Qgis.ProcessingFileParameterBehavior.Folder
    ),
    OptionType.OUTPUT_DIRECTORY: core.QgsProcessingParameterFolderDestination,
    OptionType.OUTPUT_FILE: core.QgsProcessingParameterFileDestination,
    OptionType.OUTPUT_RASTER: core.QgsProcessingParameterRasterDestination,
    OptionType.OUTPUT_VECTOR: _GeoPackageDestination,
}
_OUTPUT_CLASSES = {
    OptionType.RASTER: core.QgsProcessingOutputRasterLayer,
    OptionType.VECTOR: core.QgsProcessingOutputVectorLayer,
    OptionType.FILE: core.QgsProcessingOutputFile,
    OptionType.NUMBER: core.QgsProcessingOutputNumber,
    OptionType.TEXT: core.QgsProcessingOutputString,
}


def create_parameter_definitions(task: Task) -> list[QgsProcessingParameterDefinition]:
    """Return one definition for each option of `task`. The band selection matrix follows the list of rasters."""
    definitions = []
    for key, option in get_options_by_key(task).items():
        definitions.append(_create_option_parameter(task, key, option))
        if option.kind is OptionType.RASTERS:
            definitions.append(_create_bands_parameter())
    return definitions


def create_output_definition(output: OutputDeclaration) -> QgsProcessingOutputDefinition:
    output_class = core.QgsProcessingOutputHtml if output.key.endswith("_HTML") else _OUTPUT_CLASSES[output.kind]
    return output_class(output.key, output.label)


def _create_option_parameter(task: Task, key: str, option: Option) -> QgsProcessingParameterDefinition:
    create_parameter = _PARAMETER_FACTORIES[option.kind]
    if option.kind is OptionType.OUTPUT_VECTOR and task is NEXT_STOPS:
        create_parameter = core.QgsProcessingParameterVectorDestination  # Offers all the provider's formats.
    definition = create_parameter(key, option.label, **_build_constructor_arguments(option))
    definition.setHelp(_format_help(option))
    if option.is_advanced and not definition.isDestination():
        _mark_advanced(definition)
    return definition


def _build_constructor_arguments(option: Option) -> dict[str, object]:
    has_empty_default = option.default in (None, "", ())
    # A destination is always optional, because `resolve_destination` supplies a default path.
    arguments: dict[str, object] = {"optional": has_empty_default or option.kind in DESTINATION_TYPES}
    if not has_empty_default and option.default is not REQUIRED:
        arguments["defaultValue"] = _convert_default(option)
    if option.kind in (OptionType.CHOICE, OptionType.CHOICES):
        arguments["options"] = list(option.choices)
    if option.kind in (OptionType.INTEGER, OptionType.NUMBER):
        min_value, max_value = option.limits
        arguments["minValue"] = max(min_value, -_MAX_NUMBER)
        arguments["maxValue"] = min(max_value, _MAX_NUMBER)
    if option.parent:
        arguments["parentLayerParameterName"] = option.parent.upper()
    return arguments


def _convert_default(option: Option) -> object:
    """Return `option.default` as Processing represents it: choices as indices, and other tuples as strings."""
    if option.kind is OptionType.CHOICE:
        return option.choices.index(option.default)
    if option.kind is OptionType.CHOICES:
        return [option.choices.index(choice) for choice in option.default]
    if isinstance(option.default, tuple):
        separator = ";" if option.kind is OptionType.TEXTS else " "
        return separator.join(map(str, option.default))
    return option.default


def _format_help(option: Option) -> str:
    sentences = [option.help]
    match option.kind:
        case OptionType.TEXTS:
            sentences.append(tr("Separate them with semicolons."))
        case OptionType.NUMBERS:
            sentences.append(tr("Separate the numbers with spaces."))
        case OptionType.OUTPUT_VECTOR:
            sentences.append(tr("By default it is a new file in the run folder."))
    if option.methods:
        sentences.append(tr("Only for: {methods}.").format(methods=", ".join(option.methods)))
    return " ".join(sentences)


def _create_bands_parameter() -> QgsProcessingParameterDefinition:
    definition = core.QgsProcessingParameterMatrix(
        BANDS_KEY, tr("Bands to use"), numberRows=1, headers=[tr("Predictor number"), tr("Band")], optional=True
    )
    definition.setHelp(tr("One row per band, both counted from 1. A predictor with no row gives all its bands."))
    _mark_advanced(definition)
    return definition


def _mark_advanced(definition: QgsProcessingParameterDefinition) -> None:
    definition.setFlags(definition.flags() | Qgis.ProcessingParameterFlag.Advanced)
