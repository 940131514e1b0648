"""Options of the tasks that post-process a run: `polygons`, `next-stops`, `disagreement` and `summarise`."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.messages import tr
from .execution import declare_overwrite_option, declare_run_option
from .options import OptionType, Settings, declare_option
from .samples import TableFormat
from .sources import VectorSource


def _declare_min_area_option() -> Any:
    return declare_option(
        tr("Minimum area (m²)"),
        tr("The smallest patch worth drawing, in square metres; by default nine cells, and more on a large map."),
        default=None,
        limits=(0, math.inf),
        is_advanced=False,
    )


def _declare_cutoff_option() -> Any:
    return declare_option(
        tr("Cut-off"), tr("For a map of values: one of its cut-offs; by default all of them."), default=None
    )


@dataclass(frozen=True, kw_only=True)
class PolygonsSettings(Settings):
    run: Path = declare_run_option()
    min_area: float | None = _declare_min_area_option()
    contact_tolerance: float | None = declare_option(
        tr("Contact tolerance (m)"),
        tr("How closely a contact must be placed to be drawn solid; by default a hundredth of the map's width."),
        default=None,
        limits=(0, 1_000_000),
    )
    cutoff: float | None = _declare_cutoff_option()
    min_chance: float | None = declare_option(
        tr("Minimum exceedance probability"),
        tr("For a map of values: the probability of exceeding the cut-off that makes ground a target; by default 0.5."),
        default=None,
        limits=(0.01, 1),
    )
    min_percentile: float | None = declare_option(
        tr("Minimum percentile"),
        tr("For a prospectivity map: the percentile that makes ground a target; by default 95."),
        default=None,
        limits=(50, 100),
    )
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Geological map"),
        tr("A GeoPackage with the layers units and contacts, and any faults; or targets, for a map of values."),
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )


@dataclass(frozen=True, kw_only=True)
class NextStopsSettings(Settings):
    run: Path = declare_run_option()
    count: int = declare_option(
        tr("Stops"),
        tr("How many stops to suggest; on a route, the most."),
        default=20,
        limits=(1, 1000),
        is_advanced=False,
    )
    access: VectorSource | None = declare_option(
        tr("Accessible ground"), tr("Polygons that every stop must lie in."), default=None, is_advanced=False
    )
    roads: VectorSource | None = declare_option(
        tr("Roads"), tr("Roads or tracks that every stop must lie near."), default=None, is_advanced=False
    )
    road_distance: float = declare_option(
        tr("Distance from roads (m)"),
        tr("How far from a road a stop may lie, in metres."),
        default=500.0,
        limits=(1, 1_000_000),
        is_advanced=False,
    )
    start: tuple[float, ...] = declare_option(
        tr("Start"), tr("X and Y, in the map's CRS, where a round trip begins and ends."), default=(), is_advanced=False
    )
    distance: float | None = declare_option(
        tr("Length of the route (m)"),
        tr("The longest round trip from the start, in metres."),
        default=None,
        limits=(1, 2_000_000),
        is_advanced=False,
    )
    unit: str = declare_option(
        tr("Aim at a unit"), tr("Reduce only the uncertainty about the extent of this class."), default=""
    )
    contact: tuple[str, ...] = declare_option(
        tr("Aim at a contact"),
        tr("Reduce only the uncertainty about the contact between these two classes."),
        default=(),
    )
    area: VectorSource | None = declare_option(
        tr("Aim at an area"),
        tr("Reduce only the uncertainty inside these polygons. The route may leave them."),
        default=None,
    )
    cutoff: float | None = _declare_cutoff_option()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Next stops"),
        tr("A GeoPackage, or a GPX file for a GPS receiver."),
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )


@dataclass(frozen=True, kw_only=True)
class DisagreementSettings(Settings):
    run: Path = declare_run_option()
    min_area: float | None = _declare_min_area_option()
    table_format: TableFormat = TableFormat()
    old_map: VectorSource = declare_option(tr("Old map"), tr("The polygons of an existing map."), is_advanced=False)
    old_field: str = declare_option(
        tr("Class field of the old map"),
        tr("The field that names each polygon's unit."),
        parent="old_map",
        is_advanced=False,
    )
    class_table: Path | None = declare_option(
        tr("Class table"),
        tr("A CSV file with the columns name and unit, which gives the old map's units the prediction's names."),
        default=None,
    )
    min_probability: float = declare_option(
        tr("Minimum probability"),
        tr("How probable the predicted class must be for a difference to count."),
        default=0.8,
        limits=(0, 1),
        is_advanced=False,
    )
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Disagreement"),
        tr("A GeoPackage of polygons with both classes and the area."),
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )


@dataclass(frozen=True, kw_only=True)
class SummariseSettings(Settings):
    run: Path = declare_run_option()
    polygons: VectorSource | None = declare_option(
        tr("Polygons to summarise"),
        tr("Each polygon gets its own statistics. Without polygons or points, the whole map does."),
        default=None,
        is_advanced=False,
    )
    name_field: str = declare_option(
        tr("Name field of the polygons"),
        tr("By default the field “name”, or else a text field that differs for each feature."),
        default="",
        parent="polygons",
        is_advanced=False,
    )
    cutoffs: tuple[float, ...] = declare_option(
        tr("Cut-offs"),
        tr("For a map of values: any values, in the field's units; by default the run's cut-offs."),
        default=(),
        is_advanced=False,
    )
    points: VectorSource | None = declare_option(
        tr("Points to connect"),
        tr("Each pair gets its probability of lying in one connected body of a unit, or of ground above a cut-off."),
        default=None,
        is_advanced=False,
    )
    point_name_field: str = declare_option(
        tr("Name field of the points"),
        tr("By default the field “name”, or else a text field that differs for each feature."),
        default="",
        parent="points",
    )
    table_format: TableFormat = TableFormat()
    overwrite: bool = declare_overwrite_option()
    out: Path = declare_option(
        tr("Summarised polygons"),
        tr("A GeoPackage with the polygons, a table of their statistics, and any connections."),
        kind=OptionType.OUTPUT_VECTOR,
        is_advanced=False,
    )
