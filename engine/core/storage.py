"""The keys under which dataclass fields are stored in a run directory.

A stored field is declared as `name: Annotated[type, StorageKey("key")]`. The key belongs to the file format and must
never change; the attribute name is free to. A field with `metadata={"stored": False}` is not written, and has its
default value when the dataclass is read.
"""

from dataclasses import dataclass, fields
from typing import Annotated, Any, NamedTuple, get_args, get_origin


@dataclass(frozen=True)
class StorageKey:
    key: str
    value_if_absent: float | None = None  # For a key that the `.npz` files of an earlier format lack.


class StoredField(NamedTuple):
    attribute: str
    key: str
    annotation: Any
    value_if_absent: float | None


def get_stored_fields(stored_class: type) -> list[StoredField]:
    """Return the stored fields of the dataclass `stored_class`. Raise `TypeError` if one has no `StorageKey`."""
    stored_fields = []
    for field in fields(stored_class):
        if not field.metadata.get("stored", True):
            continue
        if get_origin(field.type) is not Annotated:
            raise TypeError(
                f"{stored_class.__name__}.{field.name} is stored, so it must be annotated with a StorageKey."
            )
        annotation, storage_key = get_args(field.type)
        stored_fields.append(StoredField(field.name, storage_key.key, annotation, storage_key.value_if_absent))
    return stored_fields


def to_stored_dict(instance: Any) -> dict[str, Any]:
    """Return the stored field values of the dataclass `instance` by storage key."""
    return {field.key: getattr(instance, field.attribute) for field in get_stored_fields(type(instance))}
