"""Diagnosis of samples that lie outside the grid."""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..io.crs import WGS84, parse_crs, transform_points
from ..io.errors import translate_crs_errors
from ..io.grid import Grid
from ..io.tables.coordinates import is_in_degree_range
from ..io.vector.read import VectorLayer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from .observation_table import ObservationTable

_MAX_TESTED_POINTS = 2000


def check_sample_positions(observations: ObservationTable, grid: Grid, feedback: Feedback) -> None:
    """Warn of layers that lie wholly or partly outside `grid`, with the likely coordinate error.

    Raise `UserError` if no observation is on the grid, or if a coordinate error puts a whole layer outside it.
    """
    is_on_grid = observations.intersects_grid(grid)
    is_outside = observations.has_position & ~is_on_grid
    for layer_index, layer in enumerate(observations.layers):
        layer_name = layer.table.name
        is_in_layer = observations.layer_indices == layer_index
        outside_rows = observations.row_indices[is_in_layer & is_outside]
        cause = _diagnose_coordinates(layer, outside_rows, grid) if len(outside_rows) else ""
        if is_on_grid[is_in_layer].any():
            if cause:
                message = tr("{count} samples of {layer} lie outside the predictors. {cause}")
                feedback.warn(message.format(count=len(outside_rows), layer=layer_name, cause=cause))
            continue

        if len(outside_rows):
            message = tr("All samples of {layer} lie outside the predictors. {cause}")
            message = message.format(layer=layer_name, cause=cause or _format_centres(layer, grid))
        else:
            message = tr("No feature of {layer} has a position. Choose another layer.").format(layer=layer_name)
        if cause or not is_on_grid.any():
            raise UserError(message)
        feedback.warn(message)


def _diagnose_coordinates(layer: VectorLayer, row_indices: IntArray, grid: Grid) -> str:
    """Return the message of the first correction that moves most of `row_indices` onto `grid`, or ""."""
    stride = len(row_indices) // _MAX_TESTED_POINTS + 1
    source_xy = layer.source_xy[row_indices[::stride]]
    for message, corrected_xy in _iter_corrections(layer, source_xy, grid.crs):
        if grid.contains(grid.to_cells(corrected_xy)).sum() > len(source_xy) / 2:
            return message
    return ""


def _iter_corrections(layer: VectorLayer, source_xy: FloatArray, grid_crs: str) -> Iterator[tuple[str, FloatArray]]:
    """Yield a message for each common coordinate error, with `source_xy` `(point_count, 2)` corrected for it."""
    layer_name = layer.table.name
    with translate_crs_errors(layer_name):
        is_local_grid = bool(grid_crs) and parse_crs(grid_crs).IsLocal()

    swapped_xy = source_xy[:, ::-1]
    swap_message = tr("Their x and y seem to be swapped: swap them back.")
    yield swap_message, transform_points(swapped_xy, layer.source_crs, grid_crs, layer_name, layer.transformations)

    crs_message = tr("They seem to be in the predictors' CRS, and not in their declared one: correct the layer's CRS.")
    yield crs_message, source_xy

    if is_in_degree_range(source_xy) and not is_local_grid:
        degrees_message = tr("They seem to be longitudes and latitudes: set their CRS to EPSG:4326.")
        yield degrees_message, transform_points(source_xy, WGS84, grid_crs, layer_name)
        yield f"{degrees_message} {swap_message}", transform_points(swapped_xy, WGS84, grid_crs, layer_name)
        sign_message = tr("West longitudes or south latitudes seem to lack their minus sign: add it.")
        for signs in ((-1, 1), (1, -1), (-1, -1)):
            yield sign_message, transform_points(source_xy * signs, WGS84, grid_crs, layer_name)


def _format_centres(layer: VectorLayer, grid: Grid) -> str:
    """Return a message that compares the median position of `layer` with the centre of `grid`."""
    has_position = np.isfinite(layer.source_xy).all(axis=1)
    x, y = np.median(layer.source_xy[has_position], axis=0)
    west, south, east, north = grid.bounds
    message = tr(
        "They lie around {x:.7g}, {y:.7g}, and the predictors around {middle_x:.7g}, {middle_y:.7g}. "
        "Check the CRS of both, or set “CRS of the samples”."
    )
    return message.format(x=x, y=y, middle_x=(west + east) / 2, middle_y=(south + north) / 2)
