"""Options of the `drill-holes` task, which converts drilling tables to samples."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.messages import tr
from .execution import declare_overwrite_option
from .options import OptionType, Settings, declare_option
from .samples import CoordinateOptions, TableFormat, ValueParsingOptions
from .sources import VectorSource

# Append only: Processing models store the index.
TAKE_CHOICES = (
    "bedrock",
    "unit-at-depth",
    "unit-at-elevation",
    "dominant-unit",
    "depth-to-bedrock",
    "depth-to-unit",
    "grade",
    "intervals",
)


def _declare_column_option(label: str, parent: str) -> Any:
    return declare_option(label, tr("Needed only if its heading is unusual."), default="", parent=parent)


@dataclass(frozen=True, kw_only=True)
class HoleColumnOptions(Settings):
    """The headings, units and sign conventions of the drilling tables."""

    hole_fields: tuple[str, ...] = declare_option(
        tr("Hole columns"),
        tr("The heading of the holes' names: one for all tables, or one for each in order."),
        default=(),
    )
    elevation_field: str = _declare_column_option(tr("Elevation column"), parent="collars")
    from_field: str = _declare_column_option(tr("From column"), parent="intervals")
    to_field: str = _declare_column_option(tr("To column"), parent="intervals")
    depth_field: str = _declare_column_option(tr("Survey depth column"), parent="surveys")
    azimuth_field: str = _declare_column_option(tr("Azimuth column"), parent="surveys")
    dip_field: str = _declare_column_option(tr("Dip column"), parent="surveys")
    depth_unit: str = declare_option(
        tr("Unit of depths"),
        tr("For depths and elevations whose headings name none. With auto, the run stops where it matters."),
        default="auto",
        choices=("auto", "metres", "feet"),
    )
    dips: str = declare_option(
        tr("Dips"),
        tr("Whether straight down is -90, 90 or 0. With auto, dips that all have one sign point down."),
        default="auto",
        choices=("auto", "negative-down", "positive-down", "from-vertical"),
    )
    zero_dips: str = declare_option(
        tr("Dips of 0"),
        tr("What a dip of exactly 0 means. With auto, it stops the run unless the hole is nearly flat elsewhere."),
        default="auto",
        choices=("auto", "horizontal", "vertical", "missing"),
    )
    ignore_collar_angles: bool = declare_option(
        tr("Ignore the collars' angles"), tr("Holes without a survey are then vertical."), default=False
    )


@dataclass(frozen=True, kw_only=True)
class DrillHolesSettings(Settings):
    collars: VectorSource = declare_option(
        tr("Collars"), tr("Points, or a table with each hole's x and y."), is_advanced=False
    )
    intervals: VectorSource = declare_option(
        tr("Intervals"), tr("A table with a hole, a from and a to depth in each row."), is_advanced=False
    )
    log_field: str = declare_option(
        tr("Logged field"),
        tr("The field that holds each interval's unit or grade."),
        parent="intervals",
        is_advanced=False,
    )
    surveys: VectorSource | None = declare_option(
        tr("Surveys"),
        tr("A table with a hole, a depth, an azimuth and a dip in each row."),
        default=None,
        is_advanced=False,
    )
    take: str = declare_option(
        tr("Take"), tr("What each hole's sample is."), default="bedrock", choices=TAKE_CHOICES, is_advanced=False
    )
    cover: tuple[str, ...] = declare_option(
        tr("Cover units"),
        tr("For bedrock and depth-to-bedrock. All other units are bedrock."),
        default=(),
        is_advanced=False,
    )
    units: tuple[str, ...] = declare_option(
        tr("Units sought"),
        tr("For depth-to-unit: the first of these that a hole meets counts."),
        default=(),
        is_advanced=False,
    )
    level: float | None = declare_option(
        tr("Depth or elevation"), tr("For unit-at-depth and unit-at-elevation."), default=None, is_advanced=False
    )
    top: float | None = declare_option(
        tr("Top depth"),
        tr("For dominant-unit and grade; by default the log's start."),
        default=None,
        limits=(0, math.inf),
    )
    bottom: float | None = declare_option(
        tr("Bottom depth"),
        tr("For dominant-unit and grade; by default the log's end."),
        default=None,
        limits=(0, math.inf),
    )
    skip_gaps: bool = declare_option(
        tr("Pass over gaps"), tr("Answer from what is logged, although unlogged ground could change it."), default=False
    )
    unlogged: tuple[str, ...] = declare_option(
        tr("Unlogged entries"),
        tr("Your own codes for core loss, no record or the end of a hole. They count as gaps."),
        default=(),
    )
    bedrock_top: str = declare_option(
        tr("Top of bedrock"),
        tr(
            "The first unit that is not cover, or the first below all cover. With auto, an ambiguous hole gives no "
            "sample."
        ),
        default="auto",
        choices=("auto", "first", "below-cover"),
    )
    column_options: HoleColumnOptions = HoleColumnOptions()
    table_format: TableFormat = TableFormat()
    coordinate_options: CoordinateOptions = CoordinateOptions()
    value_parsing: ValueParsingOptions = ValueParsingOptions()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Samples"),
        tr("A GeoPackage with every hole and its status."),
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )
