"""Conversion between JSON values and dataclasses whose fields have a `StorageKey`.

- A field with a default may be absent from the JSON object.
- A field is not written if it is `ABSENT`, or if both its value and its default are None.
- A float that is not finite is written as null, since strict JSON has no NaN.
"""

import math
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum, auto
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin

import numpy as np

from ..core.storage import StorageKey, get_stored_fields

OTHER_KEYS = StorageKey("*")  # Marks a dict field that holds the entries that no other field declares.


class Absent(Enum):
    """The default of a field for which null and a missing key are different states."""

    ABSENT = auto()


ABSENT = Absent.ABSENT


class JsonRecord:
    """Base class of the dataclasses that are stored as JSON objects."""

    @classmethod
    def from_json(cls, entries: Any) -> Self:
        """Build an instance from a JSON object. Raise `TypeError` if a key is missing or a value has the wrong type."""
        _require_type(entries, dict)
        stored_fields = get_stored_fields(cls)
        declared_keys = {field.key for field in stored_fields}
        values = {}
        for field in stored_fields:
            if field.key == OTHER_KEYS.key:
                other_entries = {key: value for key, value in entries.items() if key not in declared_keys}
                values[field.attribute] = _decode(field.annotation, other_entries)
            elif field.key in entries:
                values[field.attribute] = _decode(field.annotation, entries[field.key])
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        record_class: type = type(self)
        optional_attributes = {field.name for field in fields(record_class) if field.default is None}
        entries: dict[str, Any] = {}
        for field in get_stored_fields(record_class):
            value = getattr(self, field.attribute)
            if value is ABSENT or (value is None and field.attribute in optional_attributes):
                continue
            if field.key == OTHER_KEYS.key:
                entries |= to_json_value(value)
            else:
                entries[field.key] = to_json_value(value)
        return entries


def to_json_value(value: Any) -> Any:
    """Convert records, other dataclasses, containers, paths and NumPy values in `value` to JSON types."""
    if isinstance(value, JsonRecord):
        return value.to_json()
    if isinstance(value, np.ndarray | np.generic):
        return to_json_value(value.tolist())
    if is_dataclass(value):
        return to_json_value(vars(value))
    if isinstance(value, Mapping):
        return {str(key): to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json_value(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, Path):
        return os.path.abspath(value)
    return value


def _decode(annotation: Any, value: Any) -> Any:
    """Convert the JSON `value` to the type `annotation`. Raise `TypeError` if it does not match."""
    if annotation is Any:
        return value
    origin = get_origin(annotation)
    arguments = get_args(annotation)
    if origin is UnionType:
        return _decode_union(arguments, value)
    if origin is list:
        _require_type(value, list)
        return [_decode(arguments[0], item) for item in value]
    if origin is dict:
        _require_type(value, dict)
        return {key: _decode(arguments[1], item) for key, item in value.items()}
    if issubclass(annotation, JsonRecord):
        return annotation.from_json(value)
    if annotation is float:
        _require_type(value, float | int | None)
        return math.nan if value is None else value
    _require_type(value, annotation)
    return value


def _decode_union(alternatives: tuple[Any, ...], value: Any) -> Any:
    if value is None and NoneType in alternatives:
        return None
    for alternative in alternatives:
        try:
            return _decode(alternative, value)
        except TypeError:
            continue
    raise TypeError(f"value must have one of the types {alternatives}, got {value!r}.")


def _require_type(value: Any, expected_type: type | UnionType) -> None:
    if not isinstance(value, expected_type):
        raise TypeError(f"value must have the type {expected_type}, got {value!r}.")
