"""Resolution of destination parameters to output paths."""

import os
from pathlib import Path

from qgis.core import (
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingDestinationParameter,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingParameters,
)

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.settings.options import Option, OptionType
from .values import evaluate_parameter

_PROVIDER_PREFIXES = ("ogr:", "memory:", "postgis:", "postgres:", "spatialite:", "mssql:", "oracle:", "hana:")


def resolve_destination(
    option: Option,
    definition: QgsProcessingDestinationParameter,
    value: object,
    run_directory: Path | None,
    context: QgsProcessingContext,
) -> Path | None:
    """Return the output path for the parameter `value`, or None if the engine chooses one in the run directory.

    A vector output that is unset or temporary goes into `run_directory`, the task's input run, if that is writable.
    """
    if isinstance(value, QgsProcessingOutputLayerDefinition):
        value = value.sink
    destination = evaluate_parameter(value, context)
    if destination not in (None, QgsProcessing.TEMPORARY_OUTPUT):
        _validate_file_destination(str(destination), option)
        return Path(QgsProcessingParameters.parameterAsFileOutput(definition, destination, context))
    if option.default is None:
        return None
    if option.kind is OptionType.OUTPUT_VECTOR and run_directory and _is_writable_directory(run_directory):
        return find_unused_path(run_directory / f"{definition.algorithm().name()}.gpkg")
    return Path(definition.generateTemporaryDestination(context))


def find_unused_path(path: Path) -> Path:
    """Return `path` if it does not exist, and otherwise the first unused path with "-2", "-3", ... after its stem.

    A default name must not overwrite an existing file, which may contain the user's edits.
    """
    candidate_path = path
    suffix_number = 1
    while os.path.lexists(candidate_path):
        suffix_number += 1
        candidate_path = path.with_stem(f"{path.stem}-{suffix_number}")
    return candidate_path


def _validate_file_destination(destination: str, option: Option) -> None:
    if destination.startswith(_PROVIDER_PREFIXES) or "|layername=" in destination:
        # The message omits `destination`, because a connection string may contain a password.
        message = tr(
            "“{option}” must be a plain file name, not a table or a database. "
            "Name a GeoPackage itself, such as field.gpkg, to add layers to it."
        )
        raise UserError(message.format(option=option.label))


def _is_writable_directory(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.W_OK)
