"""The `drill-holes` task: write one sample per hole, or every interval, from collar, interval and survey tables."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, BoolArray
from ..io.tables.attribute_table import to_object_array
from ..io.vector.geometry import create_linestring, create_points
from ..io.vector.qml import QmlSymbol, build_categorised_style, create_line_symbol, create_marker_symbol
from ..io.vector.write import write_layer
from ..observations.drilling.columns import infer_length_unit
from ..observations.drilling.dataset import DrillHole, DrillingDataset, read_drilling_dataset
from ..observations.drilling.intervals import locate_intervals
from ..observations.drilling.log import QualityFlag
from ..observations.drilling.sampling import DEPTH_DECIMALS, HoleSampler, validate_take_options
from ..results import Written
from ..runs.transaction import open_layer_transaction, validate_output_suffix
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.drilling import DrillHolesSettings
from ..settings.statuses import HOLE_STATUS_LABELS, HoleStatus

_SAMPLE_LAYER_NAME = "holes"
_INTERVAL_LAYER_NAME = "hole_intervals"
_IDENTIFYING_FIELDS = {
    _SAMPLE_LAYER_NAME: ("down_hole", "vertical_depth"),
    _INTERVAL_LAYER_NAME: ("down_hole_top", "top_elevation_m"),
}
_SAMPLE_FIELDS = ("fid", "geom", "hole", "value", "value_flag", "down_hole", "vertical_depth", "status", "faults")
_UNIT_SUFFIXES = {"metres": "_m", "feet": "_ft", None: ""}

_NUMERIC_TAKES = ("depth-to-bedrock", "depth-to-unit", "grade")
_STATUS_COLOURS: dict[str, str] = {
    HoleStatus.SAMPLED: "#1b7837",
    HoleStatus.BELOW_GAP: "#a6dba0",
    HoleStatus.LOWER_LIMIT: "#a9cfe8",
    HoleStatus.IN_COVER: "#a9cfe8",
}
_DEFAULT_STATUS_COLOUR = "#ff9500"
# These statuses do not indicate a defect in the tables, so they cause no warning.
_NORMAL_STATUSES = (
    HoleStatus.SAMPLED,
    HoleStatus.LOWER_LIMIT,
    HoleStatus.IN_COVER,
    HoleStatus.NOT_REACHED,
    HoleStatus.REPEATED_INTERVAL,
)
_MAX_LISTED_HOLES = 5


def run(settings: DrillHolesSettings, feedback: Feedback) -> Written:
    validate_output_suffix(settings.out, ".gpkg")
    validate_take_options(settings)
    sources = (settings.collars, settings.intervals, settings.surveys)
    layer_name = _INTERVAL_LAYER_NAME if settings.take == "intervals" else _SAMPLE_LAYER_NAME
    layers = {layer_name: _IDENTIFYING_FIELDS[layer_name]}
    with open_layer_transaction(settings.out, layers, [], sources, settings.overwrite) as staged_path:
        feedback.start_stage(tr("Reading the inputs"), 0.3)
        dataset = read_drilling_dataset(settings, feedback)
        feedback.start_stage(tr("Sampling the holes"), 0.8)
        if settings.take == "intervals":
            columns = _write_intervals(staged_path, dataset, feedback)
        else:
            columns = _write_samples(staged_path, dataset, settings, feedback)
        _report_statuses(columns, feedback)
    return Written(out=settings.out)


def _iter_holes(dataset: DrillingDataset, feedback: Feedback) -> Iterator[tuple[str, DrillHole]]:
    for index, item in enumerate(dataset.holes.items()):
        feedback.report_progress(index / len(dataset.holes))
        yield item


def _write_samples(
    path: Path, dataset: DrillingDataset, settings: DrillHolesSettings, feedback: Feedback
) -> dict[str, AnyArray]:
    """Write a point for each hole, and return the layer's columns."""
    sampler = HoleSampler(dataset, settings, feedback)
    samples = [sampler.sample_hole(hole) for _, hole in _iter_holes(dataset, feedback)]
    query_results = [sample.query_result for sample in samples]
    values = [result.value for result in query_results]

    feedback.start_stage(tr("Writing the results"), 1)
    columns: dict[str, AnyArray] = {"hole": to_object_array(list(dataset.holes))}
    if settings.take in _NUMERIC_TAKES:
        quantity_name = _build_quantity_name(dataset, settings)
        feedback.info(tr("The samples are in the field “{field}”.").format(field=quantity_name))
        for field in (quantity_name, "value"):  # Scripts and models can rely on "value", whatever is taken.
            columns[field] = np.array(values, dtype=float)
            columns[f"{field}_flag"] = to_object_array([result.censoring_flag for result in query_results])
    else:
        columns["unit"] = to_object_array(values)
    columns["down_hole"] = np.round([result.measured_depth for result in query_results], DEPTH_DECIMALS)
    columns["vertical_depth"] = np.round([sample.vertical_depth for sample in samples], DEPTH_DECIMALS)
    columns["status"] = to_object_array([result.status.value for result in query_results])
    columns["faults"] = to_object_array([" ".join(sample.quality_flags) for sample in samples])

    points = create_points(np.array([sample.xy for sample in samples], dtype=float))
    style = _build_status_style(set(columns["status"]), create_marker_symbol)
    write_layer(path, _SAMPLE_LAYER_NAME, dataset.crs, "Point", points, columns, style, feedback)
    if all(value is None for value in values):
        feedback.warn(tr("No hole gives a sample. The field “status” says why."))
    return columns


def _build_quantity_name(dataset: DrillingDataset, settings: DrillHolesSettings) -> str:
    """Return a field name with the quantity and its unit, such as "depth_to_bedrock_m" or "Cu_ppm"."""
    if settings.take == "grade":
        name = settings.log_field.strip()
        return f"mean_{name}" if name.lower() in _SAMPLE_FIELDS else name
    target_name = re.sub(r"\W+", "_", "_or_".join(settings.units) or "bedrock")
    return f"depth_to_{target_name}{_UNIT_SUFFIXES[infer_length_unit(dataset.depth_column, dataset.default_unit)]}"


def _write_intervals(path: Path, dataset: DrillingDataset, feedback: Feedback) -> dict[str, AnyArray]:
    """Write a line in three dimensions for each logged row, and return the layer's columns."""
    hole_ids = []
    rows = []
    for hole_id, hole in _iter_holes(dataset, feedback):
        hole_rows = locate_intervals(hole, dataset)
        hole_ids += [hole_id] * len(hole_rows)
        rows += hole_rows

    feedback.start_stage(tr("Writing the results"), 1)
    elevations_m = np.array([(np.nan, np.nan) if row.vertices is None else row.vertices[[0, -1], 2] for row in rows])
    columns: dict[str, AnyArray] = {
        "hole": to_object_array(hole_ids),
        "unit": to_object_array([row.interval.value or None for row in rows]),
        "down_hole_top": np.array([row.interval.top for row in rows]),
        "down_hole_base": np.array([row.interval.base for row in rows]),
        "top_elevation_m": elevations_m[:, 0].round(DEPTH_DECIMALS),
        "base_elevation_m": elevations_m[:, 1].round(DEPTH_DECIMALS),
        "status": to_object_array([row.status.value for row in rows]),
        "faults": to_object_array([" ".join(row.quality_flags) for row in rows]),
    }
    lines = (None if row.vertices is None else create_linestring(row.vertices) for row in rows)
    style = _build_status_style(set(columns["status"]), create_line_symbol)
    write_layer(path, _INTERVAL_LAYER_NAME, dataset.crs, "LineString25D", lines, columns, style, feedback)
    feedback.info(tr("Intervals: {count:,}.").format(count=sum(len(hole.intervals) for hole in dataset.holes.values())))
    return columns


def _build_status_style(statuses: set[str], create_symbol: Callable[[str], QmlSymbol]) -> str:
    categories = [
        (status, label, create_symbol(_STATUS_COLOURS.get(status, _DEFAULT_STATUS_COLOUR)))
        for status, label in reversed(HOLE_STATUS_LABELS.items())  # Sampled holes are drawn on top.
        if status in statuses
    ]
    return build_categorised_style("status", categories)


def _report_statuses(columns: dict[str, AnyArray], feedback: Feedback) -> None:
    """Log the number of rows with each status, from the `columns` of either layer."""
    hole_ids = columns["hole"]

    def format_hole_ids(mask: BoolArray) -> str:
        return format_list(list(dict.fromkeys(hole_ids[mask])), _MAX_LISTED_HOLES)

    feedback.info(tr("Holes: {count:,}.").format(count=len(set(hole_ids))))
    for status, label in HOLE_STATUS_LABELS.items():
        has_status = columns["status"] == status
        if not has_status.any():
            continue
        if status in _NORMAL_STATUSES:
            feedback.info(f"{label}: {has_status.sum():,}.")
        else:
            feedback.warn(f"{label}: {has_status.sum():,} ({format_hole_ids(has_status)}).")
        if status == HoleStatus.COVER_BELOW:
            feedback.warn(tr("That rock can be a boulder or bedrock. Set “Top of bedrock” to sample these holes."))

    is_unsurveyed = np.array([QualityFlag.NO_SURVEY in flags for flags in columns["faults"]])
    if is_unsurveyed.any():
        message = tr("Without a survey, and taken to be vertical: {names}.")
        feedback.warn(message.format(names=format_hole_ids(is_unsurveyed)))
