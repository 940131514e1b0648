"""Declaration of options. The API, the command line, Processing and the dock are generated from the declarations."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, field, fields
from enum import Enum, auto
from inspect import Parameter
from pathlib import Path
from typing import Any, ClassVar, Self, get_args, get_origin

from .sources import Extent, RasterSource, VectorSource

REQUIRED: Any = Parameter.empty  # The default of an option that has none.


class OptionType(Enum):
    """The type of an option's value. A plural member is a tuple of the singular member's type."""

    TEXT = auto()  # str
    TEXTS = auto()
    INTEGER = auto()
    NUMBER = auto()
    NUMBERS = auto()
    FLAG = auto()  # bool, False by default
    CHOICE = auto()  # str: one of `Option.choices`
    CHOICES = auto()
    RASTER = auto()  # RasterSource
    RASTERS = auto()
    VECTOR = auto()  # VectorSource
    VECTORS = auto()
    FIELD = auto()  # str: a field of the layer in the option `Option.parent`
    FIELDS = auto()
    EXTENT = auto()  # Extent
    CRS = auto()  # str: any CRS definition that GDAL accepts
    FILE = auto()  # Path, like all the members below
    DIRECTORY = auto()
    OUTPUT_DIRECTORY = auto()
    OUTPUT_FILE = auto()
    OUTPUT_RASTER = auto()
    OUTPUT_VECTOR = auto()


ELEMENT_TYPES = {
    OptionType.TEXTS: OptionType.TEXT,
    OptionType.NUMBERS: OptionType.NUMBER,
    OptionType.CHOICES: OptionType.CHOICE,
    OptionType.RASTERS: OptionType.RASTER,
    OptionType.VECTORS: OptionType.VECTOR,
    OptionType.FIELDS: OptionType.FIELD,
}
_TUPLE_TYPES = {element_type: tuple_type for tuple_type, element_type in ELEMENT_TYPES.items()}
_OPTION_TYPE_BY_ANNOTATION: dict[object, OptionType] = {
    int: OptionType.INTEGER,
    float: OptionType.NUMBER,
    bool: OptionType.FLAG,
    RasterSource: OptionType.RASTER,
    VectorSource: OptionType.VECTOR,
    Extent: OptionType.EXTENT,
    Path: OptionType.FILE,
}


@dataclass(frozen=True)
class Option:
    """The declaration of one option, as the interfaces present it."""

    label: str
    help: str
    default: Any = REQUIRED
    choices: tuple[str, ...] = ()  # Append only: Processing models store the index.
    limits: tuple[float, float] = (-math.inf, math.inf)  # Inclusive.
    kind: OptionType = OptionType.TEXT  # Declared only if the annotation, `choices` and `parent` do not determine it.
    methods: tuple[str, ...] = ()  # The methods that it applies to; by default its group's `APPLICABLE_METHODS`.
    parent: str = ""  # The option with the layer whose field this option names.
    layer: str = ""  # The option with the layers that this option describes. An update drops the two together.
    is_advanced: bool = True
    name: str = ""  # The name of the dataclass field, set by `Settings.get_options`.


def declare_option(
    label: str, help: str, default: Any = REQUIRED, *, hide_default: bool = False, **attributes: Any
) -> Any:
    """Return a dataclass field that declares an option of a `Settings` class. `attributes` are passed to `Option`.

    With `hide_default`, the interfaces present the option as unset, although the field has a default.
    """
    metadata = {**attributes, "label": label, "help": help, "default": None if hide_default else default}
    return field(default=MISSING if default is REQUIRED else default, metadata=metadata)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of options, which users see as one flat list together with those of its nested groups.

    Each field is either declared with `declare_option` or annotated with another `Settings` class. The annotations
    are inspected at run time, so they must not be strings or `type` aliases.
    """

    APPLICABLE_METHODS: ClassVar[tuple[str, ...]] = ()  # Empty if the options apply to all methods.
    EXCLUDED_GROUPS: ClassVar[tuple[type, ...]] = ()  # Groups at any depth that are hidden and keep their defaults.

    @classmethod
    def get_options(cls, excluded_groups: tuple[type, ...] = ()) -> dict[str, Option]:
        """Return the options of this class and of its nested groups by name, in order of declaration."""
        excluded_groups += cls.EXCLUDED_GROUPS
        options = {}
        for declaration in fields(cls):
            group_class = _get_group_class(declaration)
            if group_class is None:
                defaults: dict[str, Any] = {"kind": _infer_option_type(declaration), "methods": cls.APPLICABLE_METHODS}
                options[declaration.name] = Option(name=declaration.name, **(defaults | dict(declaration.metadata)))
            elif group_class not in excluded_groups:
                options |= group_class.get_options(excluded_groups)
        return options

    @classmethod
    def from_flat_dict(cls, values: Mapping[str, Any]) -> Self:
        """Build the settings and their nested groups from `values` by option name, ignoring unknown names."""
        arguments: dict[str, Any] = {}
        for declaration in fields(cls):
            group_class = _get_group_class(declaration)
            if group_class is not None:
                arguments[declaration.name] = group_class.from_flat_dict(values)
            elif declaration.name in values:
                arguments[declaration.name] = values[declaration.name]
        return cls(**arguments)

    def to_flat_dict(self) -> dict[str, Any]:
        """Return the values by option name. This is the inverse of `from_flat_dict`."""
        values: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, Settings):
                values |= value.to_flat_dict()
            else:
                values[name] = value
        return values


def _get_group_class(declaration: Field[Any]) -> type[Settings] | None:
    """Return the class of a nested group, or None if `declaration` is an option."""
    annotation = declaration.type
    return annotation if isinstance(annotation, type) and issubclass(annotation, Settings) else None


def _infer_option_type(declaration: Field[Any]) -> OptionType:
    """Infer the type of an option from its metadata and its annotation: `T`, `T | None` or `tuple[T, ...]`."""
    if "choices" in declaration.metadata:
        element_type = OptionType.CHOICE
    elif "parent" in declaration.metadata:
        element_type = OptionType.FIELD
    else:
        type_arguments = get_args(declaration.type)
        element_annotation = type_arguments[0] if type_arguments else declaration.type
        element_type = _OPTION_TYPE_BY_ANNOTATION.get(element_annotation, OptionType.TEXT)
    return _TUPLE_TYPES[element_type] if get_origin(declaration.type) is tuple else element_type
