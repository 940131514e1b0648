"""Reading of the collar, interval and survey tables, joined on the hole identifier."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ...core.arrays import FloatArray
from ...io.tables.attribute_table import AttributeTable
from ...io.tables.field_names import extract_heading_keywords
from ...io.vector.raw_layer import read_raw_layer
from ...io.vector.read import read_layer
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.drilling import DrillHolesSettings, HoleColumnOptions
from ...settings.sources import VectorSource
from ..assays import parse_measurements
from ..labels import match_labels
from .columns import (
    METRES_PER_UNIT,
    DrillTable,
    compute_unit_factor,
    infer_length_unit,
    is_candidate_column,
    require_length_unit,
    resolve_hole_id_columns,
)
from .labels import find_unlogged_labels
from .log import Assay, LogInterval
from .surveys import read_survey_stations
from .trajectory import SurveyStation

# An extreme elevation is an outlier if its distance to the next exceeds this multiple of the range of the others.
_OUTLIER_RANGE_FACTOR = 2
_MIN_ELEVATIONS_FOR_OUTLIERS = 4
_PLACEHOLDER_ELEVATION_STEP = 500  # An outlier that is a multiple of this, such as 0 or 1000, is not a measurement.


class Collar(NamedTuple):
    """The top of a hole. Missing values are NaN."""

    x: float
    y: float
    elevation: float


@dataclass
class DrillHole:
    collars: list[Collar] = field(default_factory=list)  # One per row of the collar table with this identifier.
    intervals: list[LogInterval] = field(default_factory=list)
    survey_stations: list[SurveyStation] = field(default_factory=list)


@dataclass(frozen=True)
class DrillingDataset:
    """Holes by identifier. Depths are in the unit of `depth_column`, and elevations in that of their own column."""

    holes: dict[str, DrillHole]
    crs: str
    depth_column: str  # The from or the to column: the heading that determines the unit of all depths.
    default_unit: str  # The option `depth_unit`.
    elevation_to_depth_factor: float
    logged_units: set[str]
    has_surveys: bool

    def get_depth_unit_m(self) -> float:
        """Return the unit of the depths in metres. Raise `UserError` if it is unknown."""
        return METRES_PER_UNIT[require_length_unit(self.depth_column, self.default_unit)]


def read_drilling_dataset(settings: DrillHolesSettings, feedback: Feedback) -> DrillingDataset:
    """Read and join the tables of `settings`. Every identifier in any table becomes a hole."""
    options = settings.column_options
    collar_fields = [*options.hole_fields, options.elevation_field, options.azimuth_field, options.dip_field]
    collar_layer = read_layer(
        settings.collars, "", feedback, collar_fields, settings.table_format, settings.coordinate_options
    )
    collar_table = DrillTable(collar_layer.table)
    interval_table = DrillTable(_read_table(settings.intervals, settings.log_field, settings, feedback))
    tables = [collar_table, interval_table]
    survey_table = None
    if settings.surveys is not None:
        survey_table = DrillTable(_read_table(settings.surveys, options.dip_field or "dip", settings, feedback))
        tables.append(survey_table)
    resolve_hole_id_columns(tables, options.hole_fields)
    depth_column = _resolve_depth_columns(interval_table, options)

    elevations: FloatArray = np.full(len(collar_layer.table), np.nan)
    elevation_to_depth_factor = 1.0
    if settings.take in ("unit-at-elevation", "intervals"):
        elevation_column = collar_table.resolve_column("elevation_field", options.elevation_field)
        elevations = _parse_elevations(collar_layer.table, elevation_column, settings, feedback)
        elevation_to_depth_factor = compute_unit_factor(elevation_column, depth_column, options.depth_unit)

    holes: dict[str, DrillHole] = defaultdict(DrillHole)
    collar_ids = collar_table.parse_hole_ids()
    for hole_id, (x, y), elevation in zip(collar_ids, collar_layer.xy.tolist(), elevations.tolist(), strict=True):
        holes[hole_id].collars.append(Collar(x, y, elevation))

    intervals = _parse_intervals(interval_table, depth_column, settings, feedback)
    for hole_id, interval in zip(interval_table.parse_hole_ids(), intervals, strict=True):
        holes[hole_id].intervals.append(interval)

    feedback.check_cancelled()
    stations_by_hole = read_survey_stations(collar_table, collar_ids, survey_table, depth_column, options)
    for hole_id, stations in stations_by_hole.items():
        holes[hole_id].survey_stations = stations

    for table in tables:
        feedback.info(table.describe_columns())
    return DrillingDataset(
        holes=holes,
        crs=collar_layer.source_crs,
        depth_column=depth_column,
        default_unit=options.depth_unit,
        elevation_to_depth_factor=elevation_to_depth_factor,
        logged_units={interval.value for interval in intervals if isinstance(interval.value, str)} - {""},
        has_surveys=bool(stations_by_hole),
    )


def _read_table(
    source: VectorSource, key_field: str, settings: DrillHolesSettings, feedback: Feedback
) -> AttributeTable:
    """Read `source`. If it has several layers or sheets, `key_field` identifies the one to read."""
    keywords = extract_heading_keywords(key_field)

    def is_required(heading: str) -> bool:
        shares_keyword = not keywords.isdisjoint(extract_heading_keywords(heading))
        return shares_keyword or is_candidate_column(heading, settings.column_options)

    return read_raw_layer(source, is_required, [key_field], settings.table_format, feedback).table


def _parse_elevations(
    collar_table: AttributeTable, column: str, settings: DrillHolesSettings, feedback: Feedback
) -> FloatArray:
    """Return the elevations (row_count,), and report outliers, which may be undeclared missing-value codes."""
    value_parsing = replace(settings.value_parsing, negatives="measured")
    elevations, _ = parse_measurements([(collar_table, column)], value_parsing, feedback.create_silent())[0]

    unique_elevations = np.unique(elevations[np.isfinite(elevations)])
    if len(unique_elevations) >= _MIN_ELEVATIONS_FOR_OUTLIERS:
        extremes = unique_elevations[[0, -1]]
        distances_to_next = np.diff(unique_elevations)[[0, -1]]
        inner_range = unique_elevations[-2] - unique_elevations[1]
        outliers = extremes[distances_to_next > _OUTLIER_RANGE_FACTOR * inner_range]
        if len(outliers):
            message = tr(
                "In “{field}”, {values} lies far from all other collars. If it stands for an unknown elevation, enter "
                "it under “Values that mean missing”."
            )
            message = message.format(field=column, values=format_list([f"{value:g}" for value in outliers]))
            if (outliers % _PLACEHOLDER_ELEVATION_STEP == 0).any():
                raise UserError(message)
            feedback.warn(message)
    return elevations


def _resolve_depth_columns(table: DrillTable, options: HoleColumnOptions) -> str:
    """Choose the from and to columns of `table`, and return the one whose heading determines the unit of depths."""
    top_column = table.resolve_column("from_field", options.from_field)
    base_column = table.resolve_column("to_field", options.to_field)
    # A unit in only one of the two headings applies to both columns.
    only_base_has_unit = infer_length_unit(top_column) is None and infer_length_unit(base_column) is not None
    return base_column if only_base_has_unit else top_column


def _parse_intervals(
    table: DrillTable, depth_column: str, settings: DrillHolesSettings, feedback: Feedback
) -> list[LogInterval]:
    values = _parse_logged_values(table.table, settings, feedback)
    feedback.check_cancelled()
    tops = table.parse_numbers("from_field")
    bases = table.parse_numbers("to_field")
    base_column = table.columns["to_field"]
    if infer_length_unit(base_column) is not None:
        bases = compute_unit_factor(base_column, depth_column) * bases
    return list(map(LogInterval, tops.tolist(), bases.tolist(), values))


def _parse_logged_values(
    table: AttributeTable, settings: DrillHolesSettings, feedback: Feedback
) -> Sequence[str | Assay]:
    """Return the `LogInterval.value` of each row."""
    if settings.take != "grade":
        labels = match_labels(table.get_strings(settings.log_field), (), feedback)
        unlogged_labels = find_unlogged_labels(set(labels) - {""}, settings, feedback)
        return ["" if label in unlogged_labels else label for label in labels]
    grades, censoring_codes = parse_measurements([(table, settings.log_field)], settings.value_parsing, feedback)[0]
    return [
        "" if math.isnan(grade) else Assay(grade, censoring)
        for grade, censoring in zip(grades.tolist(), censoring_codes.tolist(), strict=True)
    ]
