"""The vector form of a class map: the layers `units`, `contacts` and `faults` in one styled GeoPackage."""

from pathlib import Path

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.windows import Window, select_cells_in_strip
from ...file_results import Polygons
from ...io.grid import Grid
from ...io.tables.attribute_table import to_object_array
from ...io.tables.field_names import prefix_conflicting_columns
from ...io.vector.geometry import create_grid_linestring, create_grid_polygon
from ...io.vector.geopackage import LayerSchemas, is_geopackage, list_geopackage_contents
from ...io.vector.qml import build_categorised_style, create_line_symbol
from ...io.vector.read import VectorLayer
from ...io.vector.symbology import CONTACT_GRADES, build_contacts_style, build_units_style
from ...io.vector.write import write_layer
from ...runs.directory import RunDirectory
from ...runs.evidence_layers import has_nonempty_layer, read_legend_columns, to_multilinestring
from ...runs.maps import ClassMap, open_class_map
from ...runs.transaction import open_layer_transaction
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.threads import map_parallel
from ...runtime.units import format_area
from ...settings.postprocessing import PolygonsSettings
from ...settings.statuses import Status
from ...vectorisation.boundaries import SmoothedBoundaries
from ...vectorisation.components import ConnectedComponents
from ...vectorisation.contacts import ContactGrade, GradedContacts, find_contacts
from ...vectorisation.sieve import despeckle_strip, sieve_components
from .linework import Linework, build_linework
from .outlines import find_honoured_samples, iterate_with_progress, resolve_contact_tolerance, resolve_min_area
from .skipped_units import list_skipped_units

_MAP_LAYERS = {"units": ("sampled_cells", "kept_for_sample"), "contacts": ("left_class", "tolerance_m")}
_FAULT_LAYERS = {"faults": ("followed_m",)}
_SIEVE_THREAD_COUNT = 2  # Each thread holds one strip of the map in full detail.


def write_geological_map(run_directory: RunDirectory, settings: PolygonsSettings, feedback: Feedback) -> Polygons:
    class_map = open_class_map(run_directory)
    layers = _get_output_layers(run_directory, settings.out)
    with open_layer_transaction(
        settings.out, layers, run_directory.file_paths, sources=[], overwrite=settings.overwrite
    ) as path:
        min_area_m2 = resolve_min_area(settings.min_area, class_map.grid)
        honoured_cells, sample_points = find_honoured_samples(run_directory, class_map, feedback)
        components = _sieve_class_map(class_map, min_area_m2, honoured_cells, feedback)
        linework = build_linework(
            run_directory, class_map, components, honoured_cells, sample_points, min_area_m2, feedback
        )
        _write_units(path, run_directory, class_map, linework.boundaries, honoured_cells, min_area_m2, feedback)
        _write_contacts(path, run_directory, class_map, linework, settings.contact_tolerance, feedback)
        if linework.faults is not None:
            _write_faults(path, linework.faults, linework.followed_lengths_m, class_map.grid, feedback)
    return Polygons(
        out=settings.out,
        units=f"{settings.out}|layername=units",
        contacts=f"{settings.out}|layername=contacts",
        faults=None if linework.faults is None else f"{settings.out}|layername=faults",
    )


def _get_output_layers(run_directory: RunDirectory, output_path: Path) -> LayerSchemas:
    """Return the layers to replace. They include `faults` only if the run has faults or an earlier map left some.

    Otherwise the user's own layer of that name can stay in `output_path`.
    """
    if has_nonempty_layer(run_directory.samples_path, "faults"):
        return _MAP_LAYERS | _FAULT_LAYERS
    if is_geopackage(output_path) and list_geopackage_contents(output_path, _FAULT_LAYERS).owned_layers:
        return _MAP_LAYERS | _FAULT_LAYERS
    return _MAP_LAYERS


def _sieve_class_map(
    class_map: ClassMap, min_area_m2: float, protected_cells: IntArray, feedback: Feedback
) -> ConnectedComponents:
    cell_areas_m2 = class_map.grid.cell_areas_m2

    def label_strip(window: Window) -> ConnectedComponents:
        row_slice, _ = window.slices
        return despeckle_strip(
            class_map.read_codes(window),
            cell_areas_m2[row_slice],
            min_area_m2,
            select_cells_in_strip(protected_cells, window),
            feedback.create_silent(),
        )

    feedback.start_stage(tr("Merging small patches"), 0.3)
    strips = map_parallel(label_strip, class_map.get_strips(), _SIEVE_THREAD_COUNT, feedback)
    components = ConnectedComponents.from_strips(list(strips))
    feedback.start_stage(tr("Merging small patches"), 0.4)
    return sieve_components(components, min_area_m2, protected_cells, feedback)


def _write_units(
    path: Path,
    run_directory: RunDirectory,
    class_map: ClassMap,
    boundaries: SmoothedBoundaries,
    honoured_cells: IntArray,
    min_area_m2: float,
    feedback: Feedback,
) -> None:
    feedback.start_stage(tr("Writing polygons"), 0.8)
    grid = class_map.grid
    components = boundaries.graph.components
    codes = components.codes[1:]  # Component 0 is NoData, and has no polygon.
    sampled_cell_counts = components.count_contained_cells(honoured_cells)[1:]
    is_undersized = components.is_smaller_than(min_area_m2)[1:]
    is_retained_for_sample = is_undersized & (sampled_cell_counts > 0)
    columns = {
        "class": to_object_array(class_map.legend.names)[codes - 1],
        "code": codes,
        "area_m2": boundaries.compute_areas(feedback)[1:],
        "sampled_cells": sampled_cell_counts,
        "kept_for_sample": is_retained_for_sample,
        **{name: values[codes - 1] for name, values in read_legend_columns(run_directory).items()},
    }
    all_rings = iterate_with_progress(boundaries.iter_polygons(), len(codes), feedback)
    polygons = (create_grid_polygon(grid, rings) for rings in all_rings)
    write_layer(path, "units", grid.crs, "Polygon", polygons, columns, build_units_style(class_map.legend))

    message = tr("Polygons: {count}. Under {area} but kept for a sample: {kept}.")
    feedback.info(message.format(count=len(codes), area=format_area(min_area_m2), kept=is_retained_for_sample.sum()))
    island_count = (is_undersized & ~is_retained_for_sample).sum()
    if island_count > 0:
        feedback.info(tr("Smaller too, with no neighbour to join: {count}.").format(count=island_count))


def _write_contacts(
    path: Path,
    run_directory: RunDirectory,
    class_map: ClassMap,
    linework: Linework,
    requested_tolerance_m: float | None,
    feedback: Feedback,
) -> None:
    feedback.start_stage(tr("Grading contacts"), 0.9)
    grid = class_map.grid
    boundaries = linework.boundaries
    cell_size_m = np.array(grid.cell_size_m)
    mapped_area_m2 = float(boundaries.graph.components.areas_m2[1:].sum())
    tolerance_m = resolve_contact_tolerance(requested_tolerance_m, mapped_area_m2, grid)
    contacts = find_contacts(
        boundaries, linework.evidence, tolerance_m / cell_size_m, class_map.sample_probability, feedback
    )

    feedback.start_stage(tr("Writing contacts"), 1)
    line_count = len(contacts.first_edge_indices)
    class_names = to_object_array(class_map.legend.names)
    columns = {
        "left_class": class_names[contacts.left_codes - 1],
        "right_class": class_names[contacts.right_codes - 1],
        "confidence": contacts.confidence,
        "grade": to_object_array(list(CONTACT_GRADES))[contacts.grade],
        "tolerance_m": np.full(line_count, round(tolerance_m, 2)),
        "observed": contacts.is_observed,
        "on_fault": contacts.is_on_fault,
    }
    skipped_units = list_skipped_units(contacts, class_map.legend.names, read_legend_columns(run_directory))
    if skipped_units is not None:
        columns["skipped_units"] = skipped_units
    lines = boundaries.iter_lines(contacts.first_edge_indices, contacts.edge_counts)
    linestrings = (create_grid_linestring(grid, line) for line in iterate_with_progress(lines, line_count, feedback))
    write_layer(path, "contacts", grid.crs, "LineString", linestrings, columns, build_contacts_style())
    feedback.info(_format_contact_summary(contacts, tolerance_m))
    if skipped_units is not None:
        message = tr("Contacts that skip a unit of the column: {count} of {total}. See their field skipped_units.")
        feedback.info(message.format(count=np.count_nonzero(skipped_units), total=line_count))


def _format_contact_summary(contacts: GradedContacts, tolerance_m: float) -> str:
    edge_counts_by_grade = np.bincount(contacts.grade, weights=contacts.edge_counts, minlength=len(ContactGrade))
    fractions = edge_counts_by_grade / max(int(contacts.edge_counts.sum()), 1)
    message = tr(
        "Contacts, to within {tolerance:,.0f} m: {defined:.0%} defined, {approximate:.0%} approximate, "
        "{inferred:.0%} inferred."
    )
    return message.format(
        tolerance=tolerance_m,
        defined=fractions[ContactGrade.DEFINED],
        approximate=fractions[ContactGrade.APPROXIMATE],
        inferred=fractions[ContactGrade.INFERRED],
    )


def _write_faults(
    path: Path, faults: VectorLayer, followed_lengths_m: FloatArray, grid: Grid, feedback: Feedback
) -> None:
    """Write `faults` with their stored fields, preceded by `followed_lengths_m`. Lines of other types are omitted."""
    row_indices = np.flatnonzero(faults.table.get_strings("status") != Status.IGNORED)
    added_columns = {"followed_m": followed_lengths_m[row_indices].round(1)}
    stored_columns = faults.table.select_rows(row_indices).to_typed_columns()
    columns = added_columns | prefix_conflicting_columns(added_columns, stored_columns)
    geometries = (to_multilinestring(faults.geometries.get(row_index)) for row_index in row_indices.tolist())
    # A constant expression gives one category, and thereby a labelled entry in the legend.
    style = build_categorised_style("1", [("1", tr("Fault"), create_line_symbol("#000000", width=0.7))])
    write_layer(path, "faults", grid.crs, "MultiLineString", geometries, columns, style, feedback)
