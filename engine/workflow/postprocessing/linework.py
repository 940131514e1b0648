"""The boundaries of a class map, adjusted to the run's observed contacts, faults and exclusions."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.constraints import Origin
from ...io.grid import Grid
from ...io.vector.rasterise import PolygonMask
from ...io.vector.read import VectorLayer
from ...runs.directory import RunDirectory
from ...runs.evidence_layers import extract_active_lines, rasterise_outlines, read_stored_layer
from ...runs.maps import ClassMap
from ...runs.samples import read_sample_table
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...vectorisation.boundaries import SmoothedBoundaries
from ...vectorisation.components import ConnectedComponents
from ...vectorisation.contacts import BoundaryEvidence
from ...vectorisation.plane import compute_lengths
from ...vectorisation.sieve import sieve_components
from ...vectorisation.snapping import compute_trace_edge_mask, snap_to_traces
from ...vectorisation.trace_matching import (
    exclude_faults_near_contacts,
    reassign_cells_along_traces,
    select_bounding_faults,
    select_matching_contacts,
)
from ...vectorisation.traces import TraceSegments
from .outlines import trace_smoothed_boundaries

_SIDE_FIELDS = ("left_class", "right_class")
_UNKNOWN_CLASS_CODE = -1  # Matches no cell, not even NoData.


@dataclass(frozen=True)
class Linework:
    boundaries: SmoothedBoundaries
    evidence: BoundaryEvidence
    faults: VectorLayer | None
    followed_lengths_m: FloatArray  # For each feature of `faults`, the length along which a boundary follows it.


def build_linework(
    run_directory: RunDirectory,
    class_map: ClassMap,
    components: ConnectedComponents,
    honoured_cells: IntArray,
    sample_points: FloatArray,
    min_area_m2: float,
    feedback: Feedback,
) -> Linework:
    """Vectorise the sieved `components`. `honoured_cells` and `sample_points` come from `find_honoured_samples`."""
    grid = class_map.grid
    samples = read_sample_table(run_directory)
    # The cells of a contact only approximate its line, which replaces them.
    sampled_cells = _exclude_cells(honoured_cells, samples.cells[samples.origins == Origin.CONTACT], grid)
    contacts, observed_contacts = _read_matching_contacts(run_directory, class_map, components)
    fault_layer = read_stored_layer(run_directory.samples_path, "faults", grid)
    fault_row_indices, fault_lines = extract_active_lines(fault_layer, grid)
    bounding_faults = select_bounding_faults(TraceSegments.from_lines(fault_lines, grid.shape), components)
    snapping_faults = exclude_faults_near_contacts(bounding_faults, contacts)
    has_traces = len(contacts) > 0 or len(snapping_faults) > 0
    if has_traces:
        feedback.start_stage(tr("Following contacts and faults"), 0.45)
        components = reassign_cells_along_traces(components, contacts, snapping_faults, sampled_cells)
        components = sieve_components(components, min_area_m2, honoured_cells, feedback)

    # Sieving and reassignment may have moved a class into cells where the run forbids it.
    exclusions = read_stored_layer(run_directory.samples_path, "exclusions", grid, ("class", "kind"))
    if exclusions is not None:
        violating_cells = _find_exclusion_violations(components, exclusions, class_map, feedback)
        components = _restore_predicted_codes(components, violating_cells, class_map)
        sample_points = np.concatenate([sample_points, _get_points_on_grid(exclusions, grid)])
    for class_index in run_directory.domain_restrictions:
        violating_cells = _find_domain_violations(components, class_index + 1, class_map, feedback)
        components = _restore_predicted_codes(components, violating_cells, class_map)

    boundaries = trace_smoothed_boundaries(components, sample_points, min_area_m2, feedback)
    if has_traces:
        snap_to_traces(boundaries, contacts, snapping_faults, sample_points)
    if run_directory.metadata.edits and run_directory.metadata.format_version > 2:  # An edit defines no contact.
        sampled_cells = _exclude_cells(sampled_cells, samples.cells[samples.origins == Origin.EDIT], grid)
    evidence = BoundaryEvidence(
        sampled_cells=sampled_cells,
        observed_edge_mask=compute_trace_edge_mask(boundaries, observed_contacts),
        fault_edge_mask=compute_trace_edge_mask(boundaries, bounding_faults),
    )
    followed_lengths_m = np.bincount(
        fault_row_indices[bounding_faults.line_indices],
        weights=compute_lengths((bounding_faults.end_points - bounding_faults.start_points) * grid.cell_size_m),
        minlength=0 if fault_layer is None else len(fault_layer.table),
    )
    return Linework(boundaries, evidence, fault_layer, followed_lengths_m)


def _exclude_cells(cells: IntArray, excluded_cells: IntArray, grid: Grid) -> IntArray:
    return cells[~np.isin(grid.ravel_cells(cells), grid.ravel_cells(excluded_cells))]


def _read_matching_contacts(
    run_directory: RunDirectory, class_map: ClassMap, components: ConnectedComponents
) -> tuple[TraceSegments, TraceSegments]:
    """Return the segments of the run's contacts that lie between their classes, and those that are not sketched."""
    grid = class_map.grid
    layer = read_stored_layer(run_directory.samples_path, "contacts", grid, (*_SIDE_FIELDS, "observed"))
    row_indices, lines = extract_active_lines(layer, grid)
    segments = TraceSegments.from_lines(lines, grid.shape)
    if layer is None:
        return segments, segments
    codes_by_name = {name: code for code, name in enumerate(class_map.legend.names, start=1)}
    left_codes, right_codes = (
        np.array([codes_by_name.get(name, _UNKNOWN_CLASS_CODE) for name in layer.table.get_strings(field)])
        for field in _SIDE_FIELDS
    )
    segments = select_matching_contacts(segments, left_codes[row_indices], right_codes[row_indices], components)
    if not layer.table.find_field("observed"):
        return segments, segments
    is_sketched = layer.table.get_numbers("observed")[row_indices] == 0
    return segments, segments.select_segments(~is_sketched[segments.line_indices])


def _get_points_on_grid(layer: VectorLayer, grid: Grid) -> FloatArray:
    """Return the point features of `layer` that are inside `grid`, in fractional rows and columns."""
    return grid.to_fractional_cells(layer.xy[grid.contains(grid.to_cells(layer.xy))])


def _find_exclusion_violations(
    components: ConnectedComponents, exclusions: VectorLayer, class_map: ClassMap, feedback: Feedback
) -> IntArray:
    """Return the distinct cells (cell_count, 2) in which `components` has a class that `exclusions` forbids there."""
    grid = class_map.grid
    labels = exclusions.table.get_strings("class")
    is_polygon = exclusions.table.get_strings("kind") == "polygon"
    violating_cells = []
    for code, class_name in enumerate(class_map.legend.names, start=1):
        row_indices = [row_index for row_index in exclusions.geometries if labels[row_index] == class_name]
        polygons = [exclusions.geometries[row_index] for row_index in row_indices if is_polygon[row_index]]
        # In a polygon layer, a point or a line is stored as a thin polygon, which may contain no cell centre.
        thin_geometries = [exclusions.geometries[row_index] for row_index in row_indices if not is_polygon[row_index]]
        point_cells = grid.to_cells(exclusions.xy[labels == class_name])
        cells = np.concatenate([rasterise_outlines(thin_geometries, grid), point_cells])
        violating_cells.append(cells[components.get_cell_codes(cells) == code])
        if not polygons:
            continue
        polygon_mask = PolygonMask(exclusions.table.name, polygons)
        for window in class_map.get_strips():
            cells = np.argwhere(polygon_mask.rasterise(grid.get_subgrid(window), feedback)) + window.origin
            violating_cells.append(cells[components.get_cell_codes(cells) == code])
    return np.unique(np.concatenate(violating_cells), axis=0)


def _find_domain_violations(
    components: ConnectedComponents, code: int, class_map: ClassMap, feedback: Feedback
) -> IntArray:
    """Return the cells (cell_count, 2) that `components` added to the class `code` outside its permitted domain.

    A probability of 0 identifies them, because the predictor that defines the domain may no longer be available.
    """
    violating_cells = []
    for window in class_map.get_strips():
        feedback.check_cancelled()
        cells = np.argwhere(class_map.read_codes(window) != code) + window.origin
        added_cells = cells[components.get_cell_codes(cells) == code]
        probabilities = class_map.sample_probability(added_cells, np.full(len(added_cells), code))
        violating_cells.append(added_cells[probabilities == 0])
    return np.concatenate(violating_cells)


def _restore_predicted_codes(
    components: ConnectedComponents, cells: IntArray, class_map: ClassMap
) -> ConnectedComponents:
    if len(cells) == 0:
        return components
    return components.with_cell_codes(cells, class_map.sample_codes(cells))
