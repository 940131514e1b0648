"""Options for reading the samples and their target field."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .methods import UNCERTAIN_LABEL_METHODS
from .options import OptionType, Settings, declare_option
from .sources import VectorSource


@dataclass(frozen=True, kw_only=True)
class TableFormat(Settings):
    encoding: str = declare_option(
        tr("Text encoding"),
        tr("Of tables and shapefiles that are neither Unicode nor in the Windows code page, such as gbk."),
        default="",
    )
    decimal_mark: str = declare_option(
        tr("Decimal mark"),
        tr("Needed only where a table leaves it open what 1,234 means."),
        default="auto",
        choices=("auto", "point", "comma"),
    )


@dataclass(frozen=True, kw_only=True)
class ValueParsingOptions(Settings):
    missing_values: tuple[float, ...] = declare_option(
        tr("Values that mean missing"),
        tr("Such as 0 for not analysed. -999, -9999 and the like are recognised automatically."),
        default=(),
    )
    negatives: str = declare_option(
        tr("Negative values"),
        tr(
            "Whether -5 is a measurement or means below a detection limit of 5. With auto, ambiguous data stop the run."
        ),
        default="auto",
        choices=("auto", "measured", "below-detection"),
    )


@dataclass(frozen=True, kw_only=True)
class CoordinateOptions(Settings):
    x_field: str = declare_option(
        tr("X column"), tr("A table's easting or longitude, if its name is unusual."), default=""
    )
    y_field: str = declare_option(
        tr("Y column"), tr("A table's northing or latitude, if its name is unusual."), default=""
    )
    samples_crs: str = declare_option(
        tr("CRS of the samples"),
        tr("For samples that declare none; by default the predictors' CRS."),
        default="",
        kind=OptionType.CRS,
    )


@dataclass(frozen=True, kw_only=True)
class SampleInputs(Settings):
    samples: VectorSource = declare_option(
        tr("Samples"),
        tr("Field observations: points, lines, polygons, or a table with x and y columns."),
        is_advanced=False,
    )
    more_samples: tuple[VectorSource, ...] = declare_option(
        tr("Further sample layers"), tr("Such as traverses, outcrops or an old map."), default=()
    )
    more_fields: tuple[str, ...] = declare_option(
        tr("Fields of the further layers"),
        tr("The class or value field of each further layer, in order; by default named like the first layer's."),
        default=(),
        layer="more_samples",
    )
    layer_roles: tuple[str, ...] = declare_option(
        tr("Roles of the layers"),
        tr(
            "One of binding (hard data), training (soft data) or auto for each sample layer, in order. With auto, "
            "polygons that cover most of the area are taken for an old map, and all else is hard data."
        ),
        default=(),
    )
    role_field: str = declare_option(
        tr("Role field"),
        tr(
            "A field that says whether a sample is hard data (yes, 1, binding or blank) or soft data (no, 0, training)."
        ),
        default="",
        parent="samples",
    )
    training_values: tuple[str, ...] = declare_option(
        tr("Roles of soft data"),
        tr("Your own values of the role field, such as float, whose samples are soft data. All others are hard data."),
        default=(),
    )
    group_field: str = declare_option(
        tr("Group field"),
        tr("Samples that share a value, such as a drill hole's name, are held out together when scoring."),
        default="",
        parent="samples",
    )
    table_format: TableFormat = TableFormat()
    coordinate_options: CoordinateOptions = CoordinateOptions()
    value_parsing: ValueParsingOptions = ValueParsingOptions()


@dataclass(frozen=True, kw_only=True)
class ClassOptions(Settings):
    """The target of a classification."""

    class_field: str = declare_option(
        tr("Class field"), tr("The field that holds each sample's class."), parent="samples", is_advanced=False
    )
    class_table: Path | None = declare_option(
        tr("Class table"),
        tr("A CSV file with the columns name, unit, colour, role (binding, training or ignored) and order."),
        default=None,
    )
    training_classes: tuple[str, ...] = declare_option(
        tr("Classes of soft data"),
        tr("Samples of these classes only train the model, so the map may contradict them."),
        default=(),
    )
    quantile_classes: int | None = declare_option(
        tr("Cut by quantiles"),
        tr("Cut a numeric field into this many classes with equal numbers of samples."),
        default=None,
        limits=(2, 100),
    )
    breaks: tuple[float, ...] = declare_option(
        tr("Cut at breaks"),
        tr("Cut a numeric field into classes at these values. A value on a break goes to the class below."),
        default=(),
    )
    alternative_separator: str = declare_option(
        tr("Separator of alternatives"),
        tr("The word or sign between the possible classes of a sample, such as “or” in “granite or gneiss”."),
        default="",
        methods=UNCERTAIN_LABEL_METHODS,
    )
    share_fields: tuple[str, ...] = declare_option(
        tr("Share fields"),
        tr("Fields that are named after classes and hold their shares. Where they are blank, the class field applies."),
        default=(),
        parent="samples",
        methods=UNCERTAIN_LABEL_METHODS,
    )

    @property
    def target_field(self) -> str:
        return self.class_field

    @property
    def extra_fields(self) -> tuple[str, ...]:
        return self.share_fields


@dataclass(frozen=True, kw_only=True)
class ValueOptions(Settings):
    """The target of a regression."""

    value_field: str = declare_option(
        tr("Value field"), tr("The field that holds the measurement."), parent="samples", is_advanced=False
    )
    log: bool = declare_option(
        tr("Log transform"),
        tr("Model the logarithm, as suits most grades. Maps keep the field's units; errors are those of ln(value)."),
        default=False,
        is_advanced=False,
    )
    bounds: tuple[float, ...] = declare_option(
        tr("Bounds"),
        tr("The least and the greatest possible value, such as 0 and 100 for a percentage. No map leaves them."),
        default=(),
    )

    @property
    def target_field(self) -> str:
        return self.value_field

    @property
    def extra_fields(self) -> tuple[str, ...]:
        return ()
