"""Options of the `classify-table` task, which classifies the rows of an attribute table."""

from dataclasses import dataclass
from pathlib import Path

from ..runtime.messages import tr
from .exact import ExactOptions, PublishedMethodOptions, SimulationOptions
from .execution import declare_overwrite_option
from .methods import ForestOptions, MethodOptions
from .options import OptionType, Settings, declare_option
from .samples import TableFormat, ValueParsingOptions
from .sources import VectorSource


@dataclass(frozen=True, kw_only=True)
class ClassifyTableSettings(Settings):
    EXCLUDED_GROUPS = (ExactOptions, SimulationOptions, PublishedMethodOptions, ForestOptions)

    known: VectorSource = declare_option(
        tr("Known units"), tr("A table or layer with one row per unit and its class."), is_advanced=False
    )
    class_field: str = declare_option(
        tr("Class field"), tr("The field that holds each sample's class."), parent="known", is_advanced=False
    )
    fields: tuple[str, ...] = declare_option(
        tr("Predictor fields"), tr("The fields to learn from."), parent="known", is_advanced=False
    )
    unknown: VectorSource | None = declare_option(
        tr("Unknown units"),
        tr("A table with the same predictor fields. By default, the rows of the first table that have no class."),
        default=None,
        is_advanced=False,
    )
    method: str = declare_option(
        tr("Method"),
        tr("A decision tree (cart), Fisher's discriminant, or nearest neighbours (knn)."),
        default="cart",
        choices=("cart", "fisher", "knn"),
        is_advanced=False,
    )
    categorical: tuple[str, ...] = declare_option(
        tr("Categorical fields"), tr("The predictor fields that hold words or codes."), default=(), parent="known"
    )
    missing: str = declare_option(
        tr("Missing values"),
        tr("Drop the rows that lack a value, or impute the known units' median or commonest code."),
        default="drop",
        choices=("drop", "impute"),
    )
    table_format: TableFormat = TableFormat()
    value_parsing: ValueParsingOptions = ValueParsingOptions()
    method_options: MethodOptions = MethodOptions()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Output folder"),
        tr("Holds the classed units and the report."),
        kind=OptionType.OUTPUT_DIRECTORY,
        is_advanced=False,
    )
