"""Validation of the option values that a user supplies, and their conversion to the declared types."""

import math
import operator
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..runtime.redaction import redact_text
from .options import ELEMENT_TYPES, REQUIRED, Option, OptionType
from .sources import Extent, RasterSource, VectorSource, parse_vector_source


def validate_options(options: Mapping[str, Option], user_values: Mapping[str, Any]) -> dict[str, Any]:
    """Return `user_values` converted to the types that `options` declare. Raise `UserError` if one is invalid.

    A value of None is omitted, unless its option is required.
    """
    values = {
        name: _validate_value(options[name], value)
        for name, value in user_values.items()
        if value is not None or options[name].default is REQUIRED
    }
    _check_applicable_methods(options, values)
    return values


def _check_applicable_methods(options: Mapping[str, Option], values: dict[str, Any]) -> None:
    """Raise `UserError` if an option differs from its default but applies to none of the selected methods."""
    effective_values = {name: option.default for name, option in options.items()} | values
    if "method" in effective_values:
        selected_methods = (effective_values["method"],)
    else:
        selected_methods = effective_values.get("methods", ())
    if not selected_methods:
        return

    for name, value in values.items():
        option = options[name]
        if option.methods and value != option.default and set(option.methods).isdisjoint(selected_methods):
            message = tr("“{option}” applies only to {applies}, not to {chosen}. Leave it unset, or change the method.")
            raise UserError(
                message.format(
                    option=option.label, applies=", ".join(option.methods), chosen=", ".join(selected_methods)
                )
            )


def _validate_value(option: Option, value: Any) -> Any:
    """Return `value` in the type of `option`. An option that holds a tuple also accepts a single element."""
    if option.kind not in ELEMENT_TYPES:
        return _validate_element(option, option.kind, value)
    elements = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(_validate_element(option, ELEMENT_TYPES[option.kind], element) for element in elements)


def _validate_element(option: Option, element_type: OptionType, value: Any) -> Any:
    try:
        value = _convert_element(element_type, value)
    except (TypeError, ValueError) as error:
        message = tr("“{option}” cannot be “{value}”. {help}")
        raise UserError(message.format(option=option.label, value=value, help=option.help)) from error

    if option.choices and value not in option.choices:
        message = tr("“{option}” cannot be “{value}”. Choose from: {choices}.")
        raise UserError(message.format(option=option.label, value=value, choices=", ".join(option.choices)))
    minimum, maximum = option.limits
    if isinstance(value, int | float) and not (math.isfinite(value) and minimum <= value <= maximum):
        message = tr("“{option}” is {value}, but must lie between {minimum:g} and {maximum:g}.")
        raise UserError(message.format(option=option.label, value=value, minimum=minimum, maximum=maximum))
    if isinstance(value, RasterSource | VectorSource):
        return replace(value, name=_get_redacted_name(value))
    return value


def _convert_element(element_type: OptionType, value: Any) -> Any:
    """Convert `value` to the singular `element_type`. Raise `TypeError` or `ValueError` if that is impossible."""
    match element_type:
        case OptionType.TEXT | OptionType.CHOICE | OptionType.FIELD | OptionType.CRS:
            return str(value)
        case OptionType.INTEGER:
            return operator.index(value)
        case OptionType.NUMBER:
            return float(value)
        case OptionType.FLAG:
            if value not in {False, True}:  # `bool` alone would turn "no" into True.
                raise ValueError(f"value must be a boolean, got {value!r}.")
            return bool(value)
        case OptionType.RASTER:
            return value if type(value) is RasterSource else RasterSource(os.fspath(value))
        case OptionType.VECTOR:
            return value if type(value) is VectorSource else parse_vector_source(os.fspath(value))
        case OptionType.EXTENT:
            return value if type(value) is Extent else _parse_extent(value)
        case _:
            return Path(value)


def _parse_extent(bounds: Iterable[Any]) -> Extent:
    west, south, east, north = map(float, bounds)
    return Extent(west, south, east, north)


def _get_redacted_name(source: RasterSource | VectorSource) -> str:
    """Return a name for `source` that contains no credentials.

    The readers and QGIS name a source after the end of its path, which may be any part of a password or token.
    """
    redacted_path = redact_text(source.path)
    is_name_from_secret = source.name in source.path and source.name not in redacted_path
    if redacted_path == source.path or (source.name and not is_name_from_secret):
        return redact_text(source.name)

    _, _, dataset_path = redacted_path.rpartition('":')  # The subdataset in DRIVER:"address":subdataset.
    path_without_query, _, _ = dataset_path.partition("?")
    path = PurePosixPath(path_without_query)
    if isinstance(source, RasterSource):
        is_connection_string = " " in path.suffix  # What follows its last dot is not a file extension.
        return path.name if is_connection_string else path.stem
    return f"{path.name} ({source.layer})" if source.layer else path.name
