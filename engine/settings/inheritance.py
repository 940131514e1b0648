"""Which options a later step inherits from an earlier run, and the option that drops them."""

from collections.abc import Mapping
from typing import Any

from ..runtime.messages import tr
from .evidence import ClassEvidenceInputs, StructuralInputs
from .execution import MapOptions
from .methods import MethodOptions
from .options import REQUIRED, Option, OptionType, Settings, declare_option
from .rasters import RasterInputs
from .samples import ClassOptions, SampleInputs, ValueOptions

EDITS_DROP_NAME = "edits"  # The entry of `drop` for all drawn strokes.

# These control one job, and say nothing about its inputs or its model.
_JOB_OPTIONS = ("previous", "drop", "overwrite", "threads", *MapOptions.get_options())
_AREA_OPTIONS = ("more_samples", "more_fields", "layer_roles")


def declare_drop_option() -> Any:
    return declare_option(
        tr("Drop"),
        tr(
            "Options not to inherit from the earlier run, such as faults, or single layers, as in contacts=monday.gpkg."
        ),
        default=(),
    )


def get_inheritable_options(options: Mapping[str, Option]) -> dict[str, Option]:
    """Return those `options` of a prediction that its update inherits."""
    return {
        name: option
        for name, option in options.items()
        if name not in _JOB_OPTIONS and option.default is not REQUIRED and option.kind is not OptionType.OUTPUT_RASTER
    }


def is_cumulative(option: Option) -> bool:
    """Return whether the layers that an update gives for `option` are added to the earlier run's."""
    return option.kind is OptionType.VECTORS and option.name not in RasterInputs.get_options()


def get_transferable_options(settings_class: type[Settings]) -> dict[str, Option]:
    """Return the options of the prediction `settings_class` that `apply` inherits.

    These are the options for reading the samples and their target, the flags for reading rasters, and the numbers that
    define outputs, such as cut-offs.
    """
    sample_options = SampleInputs.get_options() | ClassOptions.get_options() | ValueOptions.get_options()
    raster_options = RasterInputs.get_options()
    options = settings_class.get_options(excluded_groups=(ClassEvidenceInputs, StructuralInputs, MethodOptions))
    return {
        name: option
        for name, option in get_inheritable_options(options).items()
        if (name in sample_options and name not in _AREA_OPTIONS)
        or option.kind is (OptionType.FLAG if name in raster_options else OptionType.NUMBERS)
    }
