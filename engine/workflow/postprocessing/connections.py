"""The layer `summary_connections`: the probability that two points lie in one connected body.

A body is a 4-connected region of one class, or of values above a cut-off, in one realisation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ...core.arrays import AnyArray, BoolArray, FloatArray, IntArray, ObjectArray
from ...io.tables.numerals import format_number
from ...io.vector.geometry import create_linestring
from ...io.vector.longitudes import wrap_layer_longitudes
from ...io.vector.read import read_layer
from ...io.vector.symbology import build_connections_style
from ...io.vector.write import write_layer
from ...runs.realisations import RealisationStack, compute_exceedance_mask
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.postprocessing import SummariseSettings
from ...settings.sources import VectorSource
from ...vectorisation.connectivity import ConnectivityTracker
from .feature_names import read_feature_names

CONNECTION_LAYER = "summary_connections"
MAX_POINT_COUNT = 100
_CHANCE_DECIMAL_COUNT = 4

type _MaskFunction = Callable[[AnyArray], BoolArray]  # Selects the cells of one class, or those above one cut-off.


@dataclass(frozen=True)
class NamedPoints:
    names: ObjectArray  # (point_count,)
    xy: FloatArray  # (point_count, 2) NaN unless the feature is a single point.
    is_mapped: BoolArray  # (point_count,)


def read_named_points(
    source: VectorSource, settings: SummariseSettings, stack: RealisationStack, feedback: Feedback
) -> NamedPoints:
    """Read the points of `source`. Raise `UserError` if they are too many, or fewer than two are on mapped cells."""
    grid = stack.grid
    layer = read_layer(source, grid.crs, feedback, [settings.point_name_field], settings.table_format, dimension=0)
    layer = wrap_layer_longitudes(layer, grid)
    table = layer.table
    if not 2 <= len(table) <= MAX_POINT_COUNT:
        message = tr("“Points to connect” needs 2 to {limit} points, and {layer} has {count:,}. Select some of them.")
        raise UserError(message.format(limit=MAX_POINT_COUNT, layer=table.name, count=len(table)))

    names = read_feature_names(table, settings.point_name_field)
    xy = layer.xy.copy()
    for row_index, geometry in layer.geometries.items():
        if geometry.GetDimension() == 0 and geometry.GetGeometryCount() == 1:  # A multipoint with one part.
            xy[row_index] = geometry.Centroid().GetPoint_2D()
    cells = grid.to_cells(xy)
    is_mapped = grid.contains(cells)
    if is_mapped.any():
        is_mapped[is_mapped] = stack.compute_valid_mask(stack.sample_cells(cells[is_mapped])[:, 0])

    if len(unmapped_names := names[~is_mapped]):
        message = tr("Features of {layer} that are not a point on a mapped cell: {count} ({names}).")
        message = message.format(layer=table.name, count=len(unmapped_names), names=format_list(unmapped_names))
        if is_mapped.sum() < 2:
            raise UserError(message + " " + tr("Give at least two points on the map, and check their CRS."))
        feedback.warn(message)
    return NamedPoints(names, xy, is_mapped)


def write_connections(
    path: Path, stack: RealisationStack, points: NamedPoints, cutoffs: Sequence[float], feedback: Feedback
) -> Iterator[str]:
    """Write a line for each pair of `points` and each of `cutoffs`, and return the text that describes them."""
    point_count = len(points.names)
    layer_cutoffs = np.array([np.nan] if stack.class_names else cutoffs)
    chances = np.full((2, len(layer_cutoffs), point_count, point_count), np.nan)
    cells = stack.grid.to_cells(points.xy[points.is_mapped])
    mapped_rows, mapped_columns = np.ix_(points.is_mapped, points.is_mapped)
    chances[..., mapped_rows, mapped_columns] = _compute_chances(stack, cells, layer_cutoffs, feedback)

    pairs = np.triu_indices(point_count, k=1)
    connection_chances, match_chances = chances[..., pairs[0], pairs[1]].round(_CHANCE_DECIMAL_COUNT)
    first_indices, second_indices = np.tile(pairs, len(layer_cutoffs))
    columns: dict[str, AnyArray] = {
        "from_name": points.names[first_indices],
        "to_name": points.names[second_indices],
        "cutoff": np.repeat(layer_cutoffs, len(pairs[0])),
        "chance": connection_chances.ravel(),
        "match_chance": match_chances.ravel(),
    }
    segments = np.stack([points.xy[first_indices], points.xy[second_indices]], axis=1)
    lines = (create_linestring(segment) if np.isfinite(segment).all() else None for segment in segments)
    style = build_connections_style()
    write_layer(path, CONNECTION_LAYER, stack.grid.crs, "LineString", lines, columns, style, feedback)
    return _describe_connections(columns)


def _compute_chances(stack: RealisationStack, cells: IntArray, cutoffs: FloatArray, feedback: Feedback) -> FloatArray:
    """Return (2, cutoff_count, cell_count, cell_count): the chances that two `cells` are connected, and match.

    Cells match if they have one class, or both exceed the cut-off. For classes, `cutoffs` has one unused element.
    """
    counts = np.zeros((2, len(cutoffs), len(cells), len(cells)))
    connection_counts, match_counts = counts
    for realisation_index, cell_values in enumerate(stack.sample_cells(cells).T):
        feedback.report_progress(realisation_index / stack.realisation_count)
        searches = []
        for cutoff_index, compute_mask in _list_mask_functions(stack, cell_values, cutoffs):
            is_member = compute_mask(cell_values)
            match_counts[cutoff_index] += np.outer(is_member, is_member)
            if is_member.sum() > 1:
                searches.append((cutoff_index, compute_mask, ConnectivityTracker(cells, stack.grid.shape[1])))
        if not searches:
            continue
        for strip in stack.iter_strips(realisation_index):
            feedback.check_cancelled()
            for _, compute_mask, tracker in searches:
                tracker.add_strip(compute_mask(strip))
        for cutoff_index, _, tracker in searches:
            connection_counts[cutoff_index] += tracker.compute_connections()
    return counts / stack.realisation_count


def _list_mask_functions(
    stack: RealisationStack, cell_values: AnyArray, cutoffs: FloatArray
) -> list[tuple[int, _MaskFunction]]:
    """Return (cut-off index, function) for each class in `cell_values`, or for each of `cutoffs`."""
    if stack.class_names:
        return [(0, partial(np.equal, code)) for code in np.unique(cell_values)]
    return [(index, partial(compute_exceedance_mask, cutoff=cutoff)) for index, cutoff in enumerate(cutoffs)]


def _describe_connections(columns: dict[str, AnyArray]) -> Iterator[str]:
    for first, second, cutoff, chance, match_chance in zip(*columns.values(), strict=True):
        if np.isnan(chance):
            continue
        if np.isnan(cutoff):
            message = tr("{first} and {second}: {chance:.0%} in one body, {match:.0%} in the same unit.")
        else:
            message = tr("{first} and {second}: {chance:.0%} in one body above {cutoff}, {match:.0%} both above it.")
        yield message.format(
            first=first, second=second, cutoff=format_number(cutoff), chance=chance, match=match_chance
        )
