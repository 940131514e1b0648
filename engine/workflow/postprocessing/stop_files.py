"""The output of `next-stops`: a GPX file, or a GeoPackage with empty fields for the observations at each stop."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ...core.arrays import AnyArray
from ...io.grid import Grid
from ...io.tables.attribute_table import to_object_array
from ...io.tables.field_names import normalise_name
from ...io.vector.geometry import create_linestring, create_points
from ...io.vector.geopackage import LayerSchemas, is_geopackage, list_geopackage_contents
from ...io.vector.raw_layer import read_raw_layer
from ...io.vector.symbology import build_route_style, build_stops_style
from ...io.vector.write import write_layer, write_waypoints
from ...runs.directory import RunDirectory
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.samples import TableFormat
from ...settings.sources import VectorSource
from .sampling_objectives import SamplingObjective
from .stop_planning import RouteSegment, StopPlan, format_route_summary

_STOP_LAYERS = {"stops": ("gain", "rank")}
_ROUTE_LAYERS = {"route": ("leg", "way", "length_m")}
_GENERATED_FIELDS = (
    "order",
    "rank",
    "class",
    "probability",
    "rival",
    "rival_probability",
    "expected_grade",
    "cutoff",
    "chance",
    "gain",
)
_CONFLICT_PREFIX = "predicted_"  # For a generated field that has the name of an observation field.
_SAMPLE_FIELD_OPTIONS = ("class_field", "value_field", "role_field", "group_field")


def is_gpx_path(path: Path) -> bool:
    return path.suffix.lower() == ".gpx"


def get_stop_output_layers(output_path: Path, *, has_route: bool) -> LayerSchemas:
    """Return the layers to replace in `output_path`. An earlier route is removed together with its stops.

    Raise `UserError` if observations have been entered in the earlier stops.
    """
    all_layers: LayerSchemas = _STOP_LAYERS | _ROUTE_LAYERS
    existing_layers = []
    if is_geopackage(output_path):
        existing_layers = list_geopackage_contents(output_path, all_layers).owned_layers
    if "stops" in existing_layers and _has_observations(output_path):
        message = tr("The stops in {path} hold observations, which new stops would replace. Choose another file.")
        raise UserError(message.format(path=output_path))
    return all_layers if has_route or "route" in existing_layers else _STOP_LAYERS


def write_stops(path: Path, run_directory: RunDirectory, objective: SamplingObjective, plan: StopPlan) -> None:
    """Write `plan` in the format that the suffix of `path` indicates."""
    grid = run_directory.grid
    prediction_columns, notes = objective.describe_stops(plan.cells)
    if is_gpx_path(path):
        _write_gpx(path, grid, plan, notes)
        return

    generated_columns: dict[str, AnyArray] = {}
    if plan.route:
        generated_columns["order"] = np.arange(1, len(plan.cells) + 1)
    generated_columns["rank"] = np.argsort(np.argsort(-plan.gains, kind="stable")) + 1
    generated_columns |= prediction_columns
    generated_columns["gain"] = (plan.gains / plan.gains.max()).round(3)
    columns = _add_observation_fields(generated_columns, len(plan.cells), run_directory)
    label_field = next(iter(columns))
    points = create_points(grid.get_cell_centres(plan.cells))
    write_layer(path, "stops", grid.crs, "Point", points, columns, build_stops_style(label_field))
    if plan.route:
        _write_route(path, grid, plan.route)


def _has_observations(path: Path) -> bool:
    """Return whether any field of the layer `stops` that is not generated has a value."""
    try:
        table = read_raw_layer(
            VectorSource(str(path), "stops"),
            is_required=lambda _: True,
            requested_fields=(),
            table_format=TableFormat(),
            feedback=Feedback(),
        ).table
    except UserError:  # All stops have been deleted.
        return False
    generated_fields = {
        _CONFLICT_PREFIX + name if _CONFLICT_PREFIX + name in table.field_names else name for name in _GENERATED_FIELDS
    }
    return any(any(table.get_strings(name)) for name in table.field_names if name not in generated_fields)


def _add_observation_fields(
    generated_columns: Mapping[str, AnyArray], stop_count: int, run_directory: RunDirectory
) -> dict[str, AnyArray]:
    """Append empty fields with the names of the run's sample fields. They are text, to accept a result such as "<5".

    A generated field of the same name is renamed, because it would otherwise be read back as an observation.
    """
    sample_fields = [run_directory.metadata.settings.get(option) for option in _SAMPLE_FIELD_OPTIONS]
    fields_by_key = {normalise_name(name): name for name in ("notes", *sample_fields) if isinstance(name, str) and name}
    columns = {
        _CONFLICT_PREFIX + name if name in fields_by_key else name: values for name, values in generated_columns.items()
    }
    for name in reversed(fields_by_key.values()):
        columns[name] = np.full(stop_count, None)
    return columns


def _write_route(path: Path, grid: Grid, route: list[RouteSegment]) -> None:
    columns = {
        "leg": np.array([segment.leg_number for segment in route]),
        "way": to_object_array(["road" if segment.is_on_road else "straight" for segment in route]),
        "length_m": np.array([segment.length_m for segment in route]),
    }
    lines = (create_linestring(segment.xy) for segment in route)
    write_layer(path, "route", grid.crs, "LineString", lines, columns, build_route_style())


def _write_gpx(path: Path, grid: Grid, plan: StopPlan, notes: list[str]) -> None:
    stop_count = len(plan.cells)
    digit_count = len(str(stop_count))
    names = [str(number).zfill(digit_count) for number in range(1, stop_count + 1)]
    track = None
    if plan.route:  # Each segment starts where the previous one ends.
        track = np.concatenate([plan.route[0].xy[:1], *(segment.xy[1:] for segment in plan.route)])
    xy = grid.get_cell_centres(plan.cells)
    write_waypoints(path, grid.crs, xy, names, notes, track, track_description=format_route_summary(plan.route))
