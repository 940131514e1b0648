"""Options for geological evidence other than the samples."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.errors import UserError
from ..runtime.messages import tr
from .options import Settings, declare_option
from .sources import VectorSource, get_layer_paths

EVIDENCE_METHODS = ("exact", "kriging")  # The methods that can use evidence.
NO_FIELD = "none"  # As the name of a field of the bedding or the faults: the layer has no such field.
STROKE_MARKER_FIELD = "stroke_id"  # Only a layer of drawn strokes has it.

# The keys are the names of the evidence layers in samples.gpkg.
EVIDENCE_LAYER_LABELS = {
    "old_map": tr("Old map"),
    "contacts": tr("Contacts"),
    "strokes": tr("Painted units"),
    "exclusions": tr("Exclusions"),
    "faults": tr("Faults"),
    "bedding": tr("Bedding"),
    "drill_intervals": tr("Drill intervals"),
    "locked": tr("Locked ground"),
}


@dataclass(frozen=True, kw_only=True)
class ClassEvidenceInputs(Settings):
    """Evidence that names classes: a prior map, contacts, exclusions, painted units and drill logs."""

    APPLICABLE_METHODS = EVIDENCE_METHODS

    old_map: VectorSource | None = declare_option(
        tr("Old map"),
        tr("Polygons to start from. Their linework stays unless the evidence says otherwise."),
        default=None,
    )
    old_field: str = declare_option(
        tr("Unit field of the old map"),
        tr("By default named like the class field, or class."),
        default="",
        parent="old_map",
        layer="old_map",
    )
    old_map_trust: float | None = declare_option(
        tr("Weight of the old map"),
        tr("From 0 to 1; by default estimated from the samples."),
        default=None,
        limits=(0, 1),
    )
    contacts: tuple[VectorSource, ...] = declare_option(
        tr("Contacts"),
        tr("Observed lines with one class on their left and another on their right. They are hard data."),
        default=(),
    )
    left_field: str = declare_option(
        tr("Field of the left class"), tr("Of the contacts; by default left_class."), default="", layer="contacts"
    )
    right_field: str = declare_option(
        tr("Field of the right class"), tr("Of the contacts; by default right_class."), default="", layer="contacts"
    )
    exclusions: tuple[VectorSource, ...] = declare_option(
        tr("Exclusions"), tr("Points, lines or polygons, each with a class that is not there."), default=()
    )
    exclusion_field: str = declare_option(
        tr("Field of the excluded class"),
        tr("By default named like the class field, or class."),
        default="",
        layer="exclusions",
    )
    strokes: tuple[VectorSource, ...] = declare_option(
        tr("Painted units"),
        tr("Shapes with the class field, or class. They edit the map near them, but never overrule a sample."),
        default=(),
    )
    drill_intervals: tuple[VectorSource, ...] = declare_option(
        tr("Drill intervals"),
        tr("Logged units at their depths, from the task for drill holes. They need a column and an elevation."),
        default=(),
    )

    @property
    def input_paths(self) -> list[Path | str]:
        return get_layer_paths(self.old_map, *self.contacts, *self.exclusions, *self.strokes, *self.drill_intervals)

    def __post_init__(self) -> None:
        _check_dependent_options(self)


@dataclass(frozen=True, kw_only=True)
class StructuralInputs(Settings):
    """Structural evidence, which applies to both classification and regression: faults and bedding."""

    APPLICABLE_METHODS = EVIDENCE_METHODS

    faults: tuple[VectorSource, ...] = declare_option(
        tr("Faults"), tr("Lines along which units may end or be offset."), default=()
    )
    fault_type_field: str = declare_option(
        tr("Fault type field"),
        tr("The field that tells faults from other lines, or none if every line is a fault."),
        default="",
        layer="faults",
    )
    fault_types: tuple[str, ...] = declare_option(
        tr("Fault types"),
        tr("The values of the type field that are faults. Other rows are ignored."),
        default=(),
        layer="faults",
    )
    fault_name_field: str = declare_option(
        tr("Fault name field"), tr("Of the faults, if its name is unusual; or none."), default="", layer="faults"
    )
    fault_confidence_field: str = declare_option(
        tr("Fault confidence field"), tr("Of the faults, if its name is unusual; or none."), default="", layer="faults"
    )
    fault_dip_field: str = declare_option(
        tr("Fault dip field"), tr("Of the faults, if its name is unusual; or none."), default="", layer="faults"
    )
    fault_dip_direction_field: str = declare_option(
        tr("Fault dip direction field"),
        tr("Of the faults, if its name is unusual; or none."),
        default="",
        layer="faults",
    )
    bedding: tuple[VectorSource, ...] = declare_option(
        tr("Bedding"),
        tr("Points with a dip, and a dip direction or strike. Without a dip they give a trend."),
        default=(),
    )
    bedding_type_field: str = declare_option(
        tr("Bedding type field"),
        tr("The field that tells bedding from other structures, or none if every reading is bedding."),
        default="",
        layer="bedding",
    )
    bedding_types: tuple[str, ...] = declare_option(
        tr("Bedding types"),
        tr("The values of the type field that are bedding. Other rows are ignored."),
        default=(),
        layer="bedding",
    )
    dip_field: str = declare_option(
        tr("Dip field"),
        tr("Of the bedding, if its name is unusual; or none to use only the trends."),
        default="",
        layer="bedding",
    )
    dip_direction_field: str = declare_option(
        tr("Dip direction field"),
        tr("An azimuth, or a quadrant such as SE beside a strike."),
        default="",
        layer="bedding",
    )
    strike_field: str = declare_option(
        tr("Strike field"), tr("Of the bedding, if its name is unusual."), default="", layer="bedding"
    )
    overturned_field: str = declare_option(
        tr("Overturned field"), tr("Holds yes or no, or overturned, upright or unknown."), default="", layer="bedding"
    )
    strike_rule: str = declare_option(
        tr("Strike rule"),
        tr(
            "On which hand the beds dip, looking along a strike. With auto it is the right, and ambiguous data stop "
            "the run."
        ),
        default="auto",
        choices=("auto", "right-hand", "left-hand"),
        layer="bedding",
    )
    bedding_north: str = declare_option(
        tr("North of the bedding"),
        tr("Whether its azimuths count from true north, or from the north of the map's grid."),
        default="true",
        choices=("true", "grid"),
        layer="bedding",
    )
    declination: float | None = declare_option(
        tr("Magnetic declination"),
        tr("For uncorrected compass readings of bedding: degrees added to each azimuth, positive to the east."),
        default=None,
        limits=(-180, 180),
        layer="bedding",
    )
    zero_dips: str = declare_option(
        tr("Dips of 0"),
        tr(
            "Whether a dip of 0 beside a direction is horizontal or unmeasured. With auto, ambiguous data stop the run."
        ),
        default="auto",
        choices=("auto", "horizontal", "unmeasured"),
        layer="bedding",
    )
    elevation: str = declare_option(
        tr("Elevation"), tr("The predictor that holds heights. With it, dipping beds follow the relief."), default=""
    )

    @property
    def input_paths(self) -> list[Path | str]:
        return get_layer_paths(*self.faults, *self.bedding)

    def __post_init__(self) -> None:
        _check_dependent_options(self)


def _check_dependent_options(settings: Settings) -> None:
    """Raise `UserError` if an option differs from its default, although the option `Option.layer` is unset."""
    options = settings.get_options()
    for name, option in options.items():
        if option.layer and not getattr(settings, option.layer) and getattr(settings, name) != option.default:
            message = tr("“{option}” needs a layer under “{layer}”. Choose one, or leave the option unset.")
            raise UserError(message.format(option=option.label, layer=options[option.layer].label))
