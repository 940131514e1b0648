"""The steps common to all jobs that convert a finished map to polygons."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...io.grid import Grid
from ...runs.directory import RunDirectory
from ...runs.evidence_layers import read_stored_layer
from ...runs.maps import ClassMap
from ...runs.samples import read_hard_data_points, read_sample_table
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.statuses import Status
from ...vectorisation.boundaries import SmoothedBoundaries
from ...vectorisation.components import ConnectedComponents
from ...vectorisation.smoothing import smooth_boundaries
from ...vectorisation.topology import BoundaryGraph

MAX_CORNER_COUNT = 12_000_000  # Needs about 4 GiB.
PROBABILITY_TOLERANCE = 1e-6  # A stored probability that equals a threshold must reach it despite rounding.
_SHEET_WIDTH_MM = 500
_MIN_DEFAULT_AREA_CELLS = 9
_MAP_WIDTH_IN_DEFAULT_TOLERANCES = 100  # 2 mm on a sheet that is 20 cm wide.
_MIN_TOLERANCE_CELLS = 1.5  # A smaller tolerance would sample only the cells on the contact itself.
_PROGRESS_INTERVAL = 256  # Items between two progress reports.


def find_honoured_samples(
    run_directory: RunDirectory, class_map: ClassMap, feedback: Feedback
) -> tuple[IntArray, FloatArray]:
    """Return the hard data whose class `class_map` reproduces, and warn if there are others.

    The first array holds their cells (cell_count, 2). The second holds the positions (point_count, 2) of the point
    samples, in fractional rows and columns.
    """
    samples = read_sample_table(run_directory)
    if samples.target.max(initial=0) >= len(class_map.legend.names):  # A one-versus-rest map has other class indices.
        return np.empty((0, 2), dtype=int), np.empty((0, 2))

    cells = samples.cells[samples.is_hard_data]
    is_cell_honoured = class_map.sample_codes(cells) == samples.target[samples.is_hard_data] + 1
    if not is_cell_honoured.all():
        message = tr(
            "The prediction differs from the samples in {count} cells, and so may the polygons. "
            "The method exact honours them all."
        )
        feedback.warn(message.format(count=(~is_cell_honoured).sum()))

    grid = class_map.grid
    xy, class_indices = read_hard_data_points(run_directory)
    is_point_honoured = class_map.sample_codes(grid.to_cells(xy)) == class_indices + 1
    alternative_xy = _read_alternative_points(run_directory)
    cells = np.vstack([cells[is_cell_honoured], grid.to_cells(alternative_xy)])
    return cells, grid.to_fractional_cells(np.vstack([xy[is_point_honoured], alternative_xy]))


def _read_alternative_points(run_directory: RunDirectory) -> FloatArray:
    """Return the mapped points (point_count, 2) with binding alternatives, which must keep their mapped class."""
    grid = run_directory.grid
    has_alternatives = Status.ALTERNATIVES in (run_directory.metadata.sample_status_counts or {})
    layer = read_stored_layer(run_directory.samples_path, "samples", grid) if has_alternatives else None
    if layer is None:
        return np.empty((0, 2))
    xy = layer.xy[layer.table.get_strings("status") == Status.ALTERNATIVES]
    return xy[grid.contains(grid.to_cells(xy))]


def resolve_min_area(min_area_m2: float | None, grid: Grid) -> float:
    """Return `min_area_m2`, or if it is None the area of 1 mm² on a square sheet of `grid`, with a lower limit."""
    if min_area_m2 is not None:
        return min_area_m2
    cell_count = max(_MIN_DEFAULT_AREA_CELLS, grid.cell_count // _SHEET_WIDTH_MM**2)
    return cell_count * float(np.prod(grid.cell_size_m))


def resolve_contact_tolerance(tolerance_m: float | None, mapped_area_m2: float, grid: Grid) -> float:
    """Return `tolerance_m`, or if it is None a fixed fraction of the map's width, with a lower limit."""
    if tolerance_m is None:
        tolerance_m = math.sqrt(mapped_area_m2) / _MAP_WIDTH_IN_DEFAULT_TOLERANCES
    return max(tolerance_m, _MIN_TOLERANCE_CELLS * max(grid.cell_size_m))


def trace_smoothed_boundaries(
    components: ConnectedComponents, sample_points: FloatArray, min_area_m2: float, feedback: Feedback
) -> SmoothedBoundaries:
    """Trace and smooth the boundaries of `components`. Raise `UserError` if they exceed `MAX_CORNER_COUNT`."""
    feedback.start_stage(tr("Tracing boundaries"), 0.5)
    corners = components.find_boundary_corners()
    if len(corners) > MAX_CORNER_COUNT:
        message = tr(
            "With a minimum area of {area:,.0f} m² the boundaries would have over {limit:,} corners. "
            "Choose a larger minimum area, or map with larger cells."
        )
        raise UserError(message.format(area=min_area_m2, limit=MAX_CORNER_COUNT))
    graph = BoundaryGraph.from_components(components, corners, feedback)
    feedback.start_stage(tr("Smoothing boundaries"), 0.7)
    return smooth_boundaries(graph, sample_points, min_area_m2, feedback)


def iterate_with_progress[Item](items: Iterable[Item], item_count: int, feedback: Feedback) -> Iterator[Item]:
    for index, item in enumerate(items):
        if index % _PROGRESS_INTERVAL == 0:
            feedback.report_progress(index / item_count)
        yield item
