"""The layer `revisions`: the polygons in which a run's prediction differs from its prior map."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray, ObjectArray
from ..core.samples import Legend, SampleTable
from ..io.tables.attribute_table import AttributeTable, to_object_array
from ..io.vector.geometry import create_grid_polygon
from ..io.vector.qml import build_categorised_style, create_fill_symbol
from ..io.vector.rasterise import PolygonMask
from ..io.vector.write import write_layer
from ..observations.observation_table import find_station_names
from ..runs.accepted_revisions import REVISIONS_LAYER_NAME, compute_accepted_mask, read_accepted_polygons
from ..runs.evidence_layers import read_stored_layer, select_active_geometries
from ..runs.maps import ClassMap
from ..runs.metadata import RevisionsMetadata
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..runtime.units import format_area
from ..settings.statuses import Status
from ..vectorisation.boundaries import SmoothedBoundaries
from ..vectorisation.components import NODATA_CODE, NODATA_COMPONENT, ConnectedComponents
from ..vectorisation.erosion import contains_rectangle
from ..vectorisation.topology import BoundaryGraph
from .postprocessing import outlines
from .postprocessing.map_comparison import MAX_LISTED_UNITS, NO_CLASS_INDEX, MapComparison

_MIN_AREA_GROWTH_FACTOR = 4
_OUTLINE_COLOUR = "#e00000"


class _Changes(NamedTuple):
    """The regions that changed from one prior unit to one class. All other cells are in the NoData component."""

    components: ConnectedComponents
    mean_probabilities: FloatArray  # (component_count,) Of the new class.
    sliver_count: int  # Slivers are omitted.
    min_area_m2: float  # Smaller regions are omitted. It is 0 unless there would be too many to vectorise.


def write_revisions(
    path: Path,
    samples_path: Path,
    class_map: ClassMap,
    samples: SampleTable,
    feedback: Feedback,
    previous_paths: Sequence[Path] = (),
) -> RevisionsMetadata:
    """Write a polygon for each region where `class_map` differs from the prior map stored in `samples_path`.

    A prior unit that is not a class of `class_map` is compared as the class that covers most of it. The polygons are
    in order of descending area. They inherit the field `accepted` from those of `previous_paths` that exist.
    """
    comparison = _read_comparison(samples_path, class_map)
    class_names = class_map.legend.names
    overlap_areas_m2 = comparison.compute_overlap_areas(feedback)
    equivalent_classes = comparison.match_units_by_name()
    is_unmatched = equivalent_classes == NO_CLASS_INDEX
    equivalent_classes[is_unmatched] = overlap_areas_m2[is_unmatched].argmax(axis=1)

    compared_area_m2 = float(overlap_areas_m2.sum())
    tolerance_m = outlines.resolve_contact_tolerance(None, compared_area_m2, class_map.grid)
    hard_data_cells = samples.cells[samples.is_hard_data]
    changes = _find_changes(comparison, equivalent_classes, hard_data_cells, tolerance_m, feedback)
    components = changes.components
    unit_indices, class_indices = comparison.decode_pairs(components.codes[1:])
    columns: dict[str, AnyArray] = {
        "old_class": to_object_array(comparison.unit_names)[unit_indices],
        "compared_as": to_object_array(class_names)[equivalent_classes[unit_indices]],
        "class": to_object_array(class_names)[class_indices],
        "area_m2": components.areas_m2[1:],
        "confidence": changes.mean_probabilities[1:].round(3),
        "sampled_cells": components.count_contained_cells(hard_data_cells)[1:],
        **_build_station_columns(samples_path, class_map, components, class_indices),
    }
    polygons = [create_grid_polygon(class_map.grid, rings) for rings in _iter_cell_outlines(components, feedback)]
    accepted_polygons = read_accepted_polygons(previous_paths, class_map.grid)
    columns["accepted"] = compute_accepted_mask(polygons, columns["old_class"], columns["class"], accepted_polygons)
    area_order = np.argsort(-columns["area_m2"], kind="stable")
    polygons = [polygons[index] for index in area_order]
    columns = {name: values[area_order] for name, values in columns.items()}
    style = _build_style(class_map.legend)
    write_layer(path, REVISIONS_LAYER_NAME, class_map.grid.crs, "Polygon", polygons, columns, style, feedback)

    substitute_classes = {
        comparison.unit_names[unit_index]: class_names[equivalent_classes[unit_index]]
        for unit_index in np.flatnonzero(is_unmatched & overlap_areas_m2.any(axis=1))
    }
    overlap_areas_m2[np.arange(len(equivalent_classes)), equivalent_classes] = 0
    changed_area_m2 = float(overlap_areas_m2.sum())
    metadata = RevisionsMetadata(
        changed_fraction=changed_area_m2 / compared_area_m2 if compared_area_m2 > 0 else 0.0,
        changed_area_m2=changed_area_m2,
        polygon_count=len(class_indices),
        substitute_classes=substitute_classes,
    )
    _log_summary(metadata, changes, tolerance_m, feedback)
    return metadata


def _read_comparison(samples_path: Path, class_map: ClassMap) -> MapComparison:
    layer = read_stored_layer(samples_path, "old_map", class_map.grid, ["class"])
    if layer is None:
        return MapComparison(class_map, prior_map=PolygonMask("", []), unit_names=[])
    row_indices = list(select_active_geometries(layer))
    return MapComparison.from_layer(class_map, layer, row_indices, layer.table.get_strings("class")[row_indices])


def _find_changes(
    comparison: MapComparison,
    equivalent_classes: IntArray,
    hard_data_cells: IntArray,
    tolerance_m: float,
    feedback: Feedback,
) -> _Changes:
    """A region without hard data is a sliver unless it contains a square whose side is `tolerance_m`."""
    # Probabilities are summed by component within each strip. One cell of each then identifies the merged component.
    strip_components = []
    representative_cells = []
    probability_sums = []
    for strip in comparison.iter_strips(feedback):
        differences = comparison.find_differences(strip, equivalent_classes)
        components = strip.label_differences(differences, background_code=NODATA_CODE)
        _, first_indices, component_indices = np.unique(
            components.find_cell_components(differences.cells), return_index=True, return_inverse=True
        )
        strip_components.append(components)
        representative_cells.append(differences.cells[first_indices] + strip.window.origin)
        probability_sums.append(np.bincount(component_indices, weights=differences.probabilities))

    components = ConnectedComponents.from_strips(strip_components)
    row_count, column_count = np.ceil(tolerance_m / np.array(comparison.class_map.grid.cell_size_m)).astype(int)
    is_change = contains_rectangle(components, row_count, column_count)
    is_change |= components.count_contained_cells(hard_data_cells) > 0
    sliver_count = int(np.count_nonzero(~is_change[1:]))
    components = components.with_component_codes(np.where(is_change, components.codes, NODATA_CODE))

    min_area_m2 = 0.0
    while len(components.find_boundary_corners()) > outlines.MAX_CORNER_COUNT:
        min_area_m2 = _MIN_AREA_GROWTH_FACTOR * max(min_area_m2, float(components.cell_areas_m2.max()))
        codes = np.where(components.is_smaller_than(min_area_m2), NODATA_CODE, components.codes)
        components = components.with_component_codes(codes)

    total_probabilities = np.bincount(
        components.find_cell_components(np.concatenate(representative_cells)),
        weights=np.concatenate(probability_sums),
        minlength=len(components),
    )
    return _Changes(components, total_probabilities / components.cell_counts, sliver_count, min_area_m2)


def _iter_cell_outlines(components: ConnectedComponents, feedback: Feedback) -> Iterator[list[FloatArray]]:
    """Yield the rings of each component without smoothing, so that a polygon covers exactly its cells."""
    if len(components) == 1:  # Only NoData.
        return
    graph = BoundaryGraph.from_components(components, components.find_boundary_corners(), feedback.create_silent())
    yield from SmoothedBoundaries.from_positions(graph, graph.grid_positions.astype(float)).iter_polygons()


def _build_station_columns(
    samples_path: Path, class_map: ClassMap, components: ConnectedComponents, polygon_classes: IntArray
) -> dict[str, AnyArray]:
    """Return, for each polygon, the stations of its class inside it, or else the nearest one and its distance.

    `polygon_classes` (polygon_count,) holds class indices. The index of a polygon is that of its component minus 1.
    """
    grid = class_map.grid
    polygon_count = len(polygon_classes)
    station_lists = to_object_array([""] * polygon_count)
    station_distances_m = np.full(polygon_count, np.nan)
    columns: dict[str, AnyArray] = {"stations": station_lists, "station_distance_m": station_distances_m}
    layer = read_stored_layer(samples_path, "samples", grid, ("class", "layer", "source_id"))
    if layer is None or polygon_count == 0:
        return columns

    table = layer.table
    cells = grid.to_cells(layer.xy)
    is_station = np.isin(table.get_strings("status"), (Status.BINDING, Status.TRAINING)) & grid.contains(cells)
    labels = table.get_strings("class")
    station_names = _read_station_names(table, is_station)
    outline_cells, outline_polygons = _find_run_end_cells(components)
    outline_coordinates_m = (outline_cells + 0.5) * grid.cell_size_m

    for class_index, class_name in enumerate(class_map.legend.names):
        stations = np.flatnonzero(is_station & (labels == class_name))
        is_class_outline = polygon_classes[outline_polygons] == class_index
        if len(stations) == 0 or not is_class_outline.any():
            continue
        station_tree = KDTree(grid.to_fractional_cells(layer.xy[stations]) * grid.cell_size_m)
        distances_m, nearest_indices = station_tree.query(outline_coordinates_m[is_class_outline])
        distance_order = np.argsort(distances_m, kind="stable")
        polygons, first_indices = np.unique(outline_polygons[is_class_outline][distance_order], return_index=True)
        closest_indices = distance_order[first_indices]
        station_lists[polygons] = station_names[stations[nearest_indices[closest_indices]]]
        station_distances_m[polygons] = distances_m[closest_indices].round(1)

        names_by_polygon = defaultdict(list)
        for station, component in zip(stations, components.find_cell_components(cells[stations]), strict=True):
            if component != NODATA_COMPONENT and polygon_classes[component - 1] == class_index:
                names_by_polygon[component - 1].append(station_names[station])
        for polygon, names in names_by_polygon.items():
            station_lists[polygon] = ", ".join(names)
            station_distances_m[polygon] = 0
    return columns


def _read_station_names(table: AttributeTable, is_station: BoolArray) -> ObjectArray:
    """Return the user's name (row_count,) of each sample, or else its id. The layer precedes an ambiguous one."""
    layer_names = table.get_strings("layer")
    names = to_object_array([""] * len(table))
    for layer_name in set(layer_names):
        row_indices = np.flatnonzero(layer_names == layer_name)
        names[row_indices] = find_station_names(table.select_rows(row_indices), "class")
    is_unnamed = names == ""
    names[is_unnamed] = table.get_strings("source_id")[is_unnamed]
    if len(set(layer_names[is_station])) == 1:
        return names
    name_counts = Counter(names[is_station])
    is_ambiguous = is_unnamed | np.array([name_counts[name] > 1 for name in names])
    return np.where(is_ambiguous, layer_names + " " + names, names)


def _find_run_end_cells(components: ConnectedComponents) -> tuple[IntArray, IntArray]:
    """Return the first and the last cell of each run, which approximate the outlines, and each cell's polygon index."""
    runs = np.flatnonzero(components.run_components != NODATA_COMPONENT)
    flat_indices = np.concatenate([components.run_starts[runs], components.run_starts[runs + 1] - 1])
    return components.to_cells(flat_indices), np.tile(components.run_components[runs] - 1, 2)


def _build_style(legend: Legend) -> str:
    """Return a hatched fill in the colour of the new class, through which the prior map stays visible."""
    categories = [
        (name, name, create_fill_symbol(colour, outline=_OUTLINE_COLOUR, width=0.2, pattern="dense3"))
        for name, colour in zip(legend.names, legend.colours, strict=True)
    ]
    return build_categorised_style("class", categories)


def _log_summary(metadata: RevisionsMetadata, changes: _Changes, tolerance_m: float, feedback: Feedback) -> None:
    if metadata.substitute_classes:
        pairs = [f"{unit_name} → {class_name}" for unit_name, class_name in metadata.substitute_classes.items()]
        message = tr("Old units that the new legend lacks are compared as the class that each mostly became: {pairs}.")
        feedback.info(message.format(pairs=format_list(pairs, MAX_LISTED_UNITS)))
    if changes.sliver_count:
        message = tr("Slivers with no sample, too narrow for a square of {width:,.0f} m, are no changes: {count:,}.")
        feedback.info(message.format(width=tolerance_m, count=changes.sliver_count))
    if changes.min_area_m2 > 0:
        message = tr("The changes are too many to draw, so those under {area} have no polygon.")
        feedback.warn(message.format(area=format_area(changes.min_area_m2)))
    message = tr("{share:.1%} of the old map is redrawn. Polygons of change: {count:,}.")
    feedback.info(message.format(share=metadata.changed_fraction, count=metadata.polygon_count))
