"""Copies of the stations, faults and bedding measurements that a run used, clipped to its map."""

from pathlib import Path

import numpy as np
from osgeo import ogr

from ..core.arrays import BoolArray, FloatArray
from ..io.grid import Grid
from ..io.vector.geometry import create_points
from ..io.vector.read import VectorLayer
from ..io.vector.write import write_layer
from ..runs.evidence_layers import read_stored_layer
from ..runtime.feedback import Feedback
from ..settings.statuses import Status
from .faults import FAULT_FIELDS, write_faults

_DISPLAYED_STATUSES = (
    Status.USED,
    Status.TREND,
    Status.BINDING,
    Status.TRAINING,
    Status.ALTERNATIVES,
    Status.MEMBERSHIPS,
    Status.CENSORED,
    Status.OVERRULED,
    Status.PARTLY_OVERRULED,
)
_BEDDING_FIELDS = ("dip", "dip_direction", "overturned")
_FIELDS_BY_LAYER_NAME = {"samples": ("kind",), "faults": FAULT_FIELDS, "bedding": (*_BEDDING_FIELDS, "observed")}
_MAX_BEDDING_SYMBOL_COUNT = 5000  # More would cover the largest sheet.
_MAX_SPACING_M = 1e9  # The spacing of the first measurement, which is displayed at every scale.


def write_sheet_observations(
    output_directory: Path, samples_path: Path, grid: Grid, footprint: ogr.Geometry, feedback: Feedback
) -> dict[str, Path]:
    """Write a file for each of the layers "samples", "faults" and "bedding" in `samples_path`. Return them by name."""
    paths = {}
    for layer_name, field_names in _FIELDS_BY_LAYER_NAME.items():
        feedback.check_cancelled()
        layer = read_stored_layer(samples_path, layer_name, grid, field_names)
        if layer is None:
            continue
        path = output_directory / f"used_{layer_name}.gpkg"
        paths[layer_name] = path
        if layer_name == "faults":
            write_faults(path, layer, footprint, grid.crs, feedback)
        elif layer_name == "bedding":
            _write_bedding(path, layer, _find_displayed_points(layer, footprint), grid)
        else:
            _write_stations(path, layer, _find_displayed_points(layer, footprint), grid)
    return paths


def _find_displayed_points(layer: VectorLayer, footprint: ogr.Geometry) -> BoolArray:
    """Return which rows (row_count,) of `layer` the run used, and lie in `footprint`."""
    is_displayed = np.isin(layer.table.get_strings("status"), _DISPLAYED_STATUSES)
    prepared_footprint = footprint.CreatePreparedGeometry()
    points = create_points(layer.xy[is_displayed])
    is_displayed[is_displayed] = [point is not None and prepared_footprint.Intersects(point) for point in points]
    return is_displayed


def _write_stations(path: Path, layer: VectorLayer, is_displayed: BoolArray, grid: Grid) -> None:
    # A sampled line or polygon has a row too, but is not a station.
    is_station = is_displayed & (layer.table.get_strings("kind") == "point")
    columns = {name: values[is_station] for name, values in layer.table.to_typed_columns().items()}
    write_layer(path, "samples", grid.crs, "Point", create_points(layer.xy[is_station]), columns)


def _write_bedding(path: Path, layer: VectorLayer, is_displayed: BoolArray, grid: Grid) -> None:
    """Write the measurements with the fields that select their symbol and the scales at which it is displayed."""
    table = layer.table
    typed_columns = table.to_typed_columns()
    measurements = {name: np.ma.filled(typed_columns[name][is_displayed], 0) for name in _BEDDING_FIELDS}
    xy = layer.xy[is_displayed]
    observed_flags = table.get_strings("observed") if table.find_field("observed") else np.full(len(table), "")

    is_trend = table.get_strings("status")[is_displayed] == Status.TREND
    attitude_masks = {  # In order of precedence.
        "trend": is_trend,
        "horizontal": measurements["dip"] == 0,
        "vertical": measurements["dip"] == 90,
        "overturned": measurements["overturned"] > 0,
    }
    columns = {
        "attitude": np.select(list(attitude_masks.values()), list(attitude_masks), default="inclined"),
        "dip": np.where(is_trend, np.nan, measurements["dip"]),
        "dip_direction": measurements["dip_direction"],
        "spacing_m": _compute_spacings(grid.to_fractional_cells(xy) * grid.cell_size_m),
        "is_interpreted": observed_flags[is_displayed] == "0",
    }
    write_layer(path, "bedding", grid.crs, "Point", create_points(xy), columns)


def _compute_spacings(coordinates_m: FloatArray) -> FloatArray:
    """Return the distance at which farthest-point sampling selects each of `coordinates_m` (point_count, 2), or 0.

    For any threshold, the points with a larger spacing are at least that far from each other.
    """
    point_count = len(coordinates_m)
    spacings_m = np.zeros(point_count)
    nearest_distances_m = np.full(point_count, _MAX_SPACING_M)
    for _ in range(min(point_count, _MAX_BEDDING_SYMBOL_COUNT)):
        index = nearest_distances_m.argmax()
        # If only duplicates remain, argmax returns a point that is already selected.
        spacings_m[index] = max(spacings_m[index], nearest_distances_m[index])
        distances_m = np.hypot(*(coordinates_m - coordinates_m[index]).T)
        nearest_distances_m = np.minimum(nearest_distances_m, distances_m)
    return spacings_m
