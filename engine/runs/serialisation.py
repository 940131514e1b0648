"""Serialisation of dataclasses to NumPy `.npz` files, without pickle.

Each array or scalar is stored under the dotted path of its `StorageKey`s. A field that is None has no entry, and
the elements of a tuple of dataclasses have their indices as keys.
"""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin

import numpy as np

from ..core.arrays import AnyArray
from ..core.storage import get_stored_fields, to_stored_dict
from ..runtime.errors import UserError
from ..runtime.messages import format_list, tr
from .files import make_corrupt_run_error

MAX_UNCOMPRESSED_BYTES = 4 * 2**30


def write_npz(path: Path, instances: Mapping[str, Any]) -> None:
    """Write `instances`, dataclasses by top-level key, to `path`."""
    arrays: dict[str, Any] = {}
    for key, instance in instances.items():
        arrays.update(_serialise(key, instance))
    np.savez(path, **arrays)


def read_npz(path: Path, classes: Mapping[str, type], retired_prefixes: tuple[str, ...] = ()) -> dict[str, Any]:
    """Read an instance of each of `classes`, by top-level key.

    Raise `UserError` if `path` lacks a required key, or has one that no field reads: ignoring it would change the map.
    Only the keys that start with one of `retired_prefixes` are ignored.
    """
    unread_arrays = {key: array for key, array in _load_arrays(path).items() if not key.startswith(retired_prefixes)}
    try:
        instances = {key: _deserialise(key, stored_class, unread_arrays) for key, stored_class in classes.items()}
    except (ValueError, LookupError, TypeError, MemoryError) as error:
        raise make_corrupt_run_error(path) from error
    if unread_arrays:
        message = tr(
            "{path} has entries that this release cannot read: {keys}. Update the plugin, or make the map again."
        )
        raise UserError(message.format(path=path, keys=format_list(sorted(unread_arrays))))
    return instances


def _load_arrays(path: Path) -> dict[str, AnyArray]:
    try:
        _validate_size(path)
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
    except UserError:
        raise
    except Exception as error:  # The parsers of zipfile and NumPy raise many unrelated types for a damaged header.
        raise make_corrupt_run_error(path) from error
    if not all(isinstance(array, np.ndarray) for array in arrays.values()):  # A member without a header loads as bytes.
        raise make_corrupt_run_error(path)
    return arrays


def _validate_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        byte_count = sum(member.file_size for member in archive.infolist())
    if byte_count > MAX_UNCOMPRESSED_BYTES:
        message = tr("{path} unpacks to {size:,.1f} GiB, and the limit is {limit} GiB. Make the map again.")
        raise UserError(message.format(path=path, size=byte_count / 2**30, limit=MAX_UNCOMPRESSED_BYTES // 2**30))


def _serialise(key: str, value: Any) -> Iterator[tuple[str, Any]]:
    if is_dataclass(value):
        for field_key, field_value in to_stored_dict(value).items():
            yield from _serialise(f"{key}.{field_key}", field_value)
    elif isinstance(value, tuple):
        for index, element in enumerate(value):
            yield from _serialise(f"{key}.{index}", element)
    elif value is not None:
        yield key, value


def _has_key(key: str, arrays: Mapping[str, AnyArray]) -> bool:
    return any(name == key or name.startswith(f"{key}.") for name in arrays)


def _deserialise(key: str, annotation: Any, unread_arrays: dict[str, AnyArray]) -> Any:
    """Build the value of type `annotation` at `key`, and remove the entries that it uses from `unread_arrays`."""
    if NoneType in get_args(annotation):
        is_stored = _has_key(key, unread_arrays)
        return _deserialise(key, get_args(annotation)[0], unread_arrays) if is_stored else None
    if get_origin(annotation) is tuple:
        elements: list[Any] = []
        while _has_key(element_key := f"{key}.{len(elements)}", unread_arrays):
            elements.append(_deserialise(element_key, get_args(annotation)[0], unread_arrays))
        return tuple(elements)
    if isinstance(annotation, type) and is_dataclass(annotation):
        values = {}
        for field in get_stored_fields(annotation):
            field_key = f"{key}.{field.key}"
            if field.value_if_absent is not None:
                unread_arrays.setdefault(field_key, np.array(field.value_if_absent))
            values[field.attribute] = _deserialise(field_key, field.annotation, unread_arrays)
        return annotation(**values)
    array = unread_arrays.pop(key)
    return annotation(array.item()) if annotation in (bool, int, float, str) else array
