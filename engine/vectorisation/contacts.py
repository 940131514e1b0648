"""Contacts: the boundaries between two classes, graded by the certainty of their position.

`tolerance_cells` is always `(2,)`: the positional tolerance in rows and in columns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import BoolArray, FloatArray, IntArray, apply_in_chunks, concatenate_ranges
from ..runtime.feedback import Feedback
from .boundaries import SmoothedBoundaries
from .plane import find_containing_cells, normalise_vectors, rotate_left
from .topology import BoundaryGraph

MIN_APPROXIMATE_CONFIDENCE = 0.6
_CONFIDENCE_DECIMALS = 3

# Confidence is averaged over sections of a contact, each from a few transects across it.
_MIN_SECTION_EDGE_COUNT = 12
_SECTION_LENGTH_IN_TOLERANCES = 6
_SECTION_BATCH_SIZE = 20_000
_TRANSECTS_PER_SECTION = 4
_PROBES_PER_SIDE = 5
_NEAREST_PROBE_DISTANCE_CELLS = 0.6

# Maps cells (cell_count, 2) and class codes (cell_count,) to the probability of each code, with NaN for NoData.
type ProbabilityLookup = Callable[[IntArray, IntArray], FloatArray]


class ContactGrade(IntEnum):
    INFERRED = 0
    APPROXIMATE = 1
    DEFINED = 2


@dataclass(frozen=True)
class GradedContacts:
    """Ranges of edges of a `BoundaryGraph`. Each array is (line_count,).

    A line ends at a junction, and wherever `grade`, `is_observed` or `is_on_fault` changes.
    """

    first_edge_indices: IntArray
    edge_counts: IntArray
    left_codes: IntArray  # Class codes, looking along the line.
    right_codes: IntArray
    confidence: FloatArray  # From 0 to 1.
    grade: IntArray  # Values of `ContactGrade`.
    is_observed: BoolArray
    is_on_fault: BoolArray


@dataclass(frozen=True)
class BoundaryEvidence:
    """The observations that locate contacts independently of the model."""

    sampled_cells: IntArray  # (cell_count, 2) The cells whose class was observed.
    observed_edge_mask: BoolArray  # (edge_count,) Whether the edge lies on an observed contact.
    fault_edge_mask: BoolArray  # (edge_count,)


def find_contacts(
    boundaries: SmoothedBoundaries,
    evidence: BoundaryEvidence,
    tolerance_cells: FloatArray,
    get_probabilities: ProbabilityLookup,
    feedback: Feedback,
) -> GradedContacts:
    """Return each boundary between two classes once, split into lines of uniform grade.

    A contact is defined where it was observed, or where samples of both classes are within `tolerance_cells`. Elsewhere
    it is approximate if its confidence is at least `MIN_APPROXIMATE_CONFIDENCE`, and otherwise inferred.
    """
    graph = boundaries.graph
    arc_starts, arc_lengths = _find_contact_arcs(graph)
    section_starts, section_lengths = _split_arcs(arc_starts, arc_lengths, tolerance_cells)
    section_confidences = _compute_section_confidences(
        boundaries, section_starts, section_lengths, tolerance_cells, get_probabilities, feedback
    )

    edges = concatenate_ranges(section_starts, section_lengths)
    edge_confidences = np.repeat(section_confidences, section_lengths)
    is_observed = evidence.observed_edge_mask[edges]
    is_on_fault = evidence.fault_edge_mask[edges]
    is_defined = is_observed | _has_samples_on_both_sides(boundaries, edges, evidence.sampled_cells, tolerance_cells)
    grades = np.full(len(edges), ContactGrade.INFERRED.value)
    grades[edge_confidences.round(_CONFIDENCE_DECIMALS) >= MIN_APPROXIMATE_CONFIDENCE] = ContactGrade.APPROXIMATE
    grades[is_defined] = ContactGrade.DEFINED

    is_line_start = np.isin(edges, arc_starts)
    for attribute in (grades, is_observed, is_on_fault):
        is_line_start[1:] |= attribute[1:] != attribute[:-1]
    line_indices = np.cumsum(is_line_start) - 1
    edge_counts = np.bincount(line_indices)
    mean_confidences = np.bincount(line_indices, weights=edge_confidences) / edge_counts
    first_edges = edges[is_line_start]
    return GradedContacts(
        first_edge_indices=first_edges,
        edge_counts=edge_counts,
        left_codes=graph.components.codes[graph.left_components[first_edges]],
        right_codes=graph.components.codes[graph.right_components[first_edges]],
        confidence=np.where(is_observed[is_line_start], 1, mean_confidences).round(_CONFIDENCE_DECIMALS),
        grade=grades[is_line_start],
        is_observed=is_observed[is_line_start],
        is_on_fault=is_on_fault[is_line_start],
    )


def _find_contact_arcs(graph: BoundaryGraph) -> tuple[IntArray, IntArray]:
    """Return the first edge and the edge count of each arc: a part of a ring between junctions, or a whole ring."""
    is_arc_start = graph.is_junction[graph.edge_origins]
    is_arc_start[graph.ring_offsets[:-1]] = True
    starts = np.flatnonzero(is_arc_start)
    lengths = np.diff(starts, append=len(is_arc_start))
    # This selects one of each pair of opposite arcs, and no arc that has NoData, the lowest component, on its right.
    is_selected = graph.left_components[starts] < graph.right_components[starts]
    return starts[is_selected], lengths[is_selected]


def _split_arcs(arc_starts: IntArray, arc_lengths: IntArray, tolerance_cells: FloatArray) -> tuple[IntArray, IntArray]:
    """Split each arc into sections of nearly equal length, and return their first edges and edge counts."""
    target_length = max(_MIN_SECTION_EDGE_COUNT, _SECTION_LENGTH_IN_TOLERANCES * float(tolerance_cells.mean()))
    section_counts = np.maximum(np.round(arc_lengths / target_length), 1).astype(int)
    arcs = np.repeat(np.arange(len(arc_starts)), section_counts)
    indices_in_arc = concatenate_ranges(np.zeros_like(section_counts), section_counts)
    start_offsets = indices_in_arc * arc_lengths[arcs] // section_counts[arcs]
    stop_offsets = (indices_in_arc + 1) * arc_lengths[arcs] // section_counts[arcs]
    return arc_starts[arcs] + start_offsets, stop_offsets - start_offsets


def _compute_section_confidences(
    boundaries: SmoothedBoundaries,
    section_starts: IntArray,
    section_lengths: IntArray,
    tolerance_cells: FloatArray,
    get_probabilities: ProbabilityLookup,
    feedback: Feedback,
) -> FloatArray:
    """Return the mean confidence of evenly spaced transects across each section."""
    transect_fractions = (np.arange(_TRANSECTS_PER_SECTION) + 0.5) / _TRANSECTS_PER_SECTION
    confidences = np.empty(len(section_starts))
    # Vertices are in row-major order, so the sections of one batch read the same raster tiles.
    spatial_order = np.argsort(boundaries.graph.edge_origins[section_starts])
    batches = np.array_split(spatial_order, len(section_starts) // _SECTION_BATCH_SIZE + 1)
    for batch_index, batch in enumerate(batches):
        feedback.report_progress(batch_index / len(batches))
        edges = section_starts[batch, np.newaxis] + np.outer(section_lengths[batch], transect_fractions).astype(int)
        edge_confidences = _compute_edge_confidences(boundaries, edges.ravel(), tolerance_cells, get_probabilities)
        confidences[batch] = edge_confidences.reshape(-1, _TRANSECTS_PER_SECTION).mean(axis=1)
    return confidences


def _compute_edge_confidences(
    boundaries: SmoothedBoundaries, edges: IntArray, tolerance_cells: FloatArray, get_probabilities: ProbabilityLookup
) -> FloatArray:
    """Return, for each of `edges`, the lower of the peak probabilities of its two classes within the tolerance.

    On the contact itself the two classes are equally probable, so each is sampled on its own side.
    """
    graph = boundaries.graph
    starts = boundaries.positions[graph.edge_origins[edges]]
    ends = boundaries.positions[graph.get_edge_targets(edges)]
    left_normals = normalise_vectors(rotate_left((ends - starts) / tolerance_cells)) * tolerance_cells

    # The probes start in the cell beside the contact, so that they also find a unit much thinner than the tolerance.
    probe_fractions = np.geomspace(_NEAREST_PROBE_DISTANCE_CELLS / tolerance_cells.min(), 1, _PROBES_PER_SIDE)
    signed_fractions = np.concatenate([probe_fractions, -probe_fractions])
    probe_cells = find_containing_cells((starts + ends) / 2 + signed_fractions.reshape(-1, 1, 1) * left_normals)
    side_components = np.array([graph.left_components[edges], graph.right_components[edges]])
    probe_codes = graph.components.codes[np.repeat(side_components, _PROBES_PER_SIDE, axis=0)]

    probabilities = np.nan_to_num(get_probabilities(probe_cells.reshape(-1, 2), probe_codes.ravel()))
    peak_probabilities = probabilities.reshape(2, _PROBES_PER_SIDE, -1).max(axis=1)
    return peak_probabilities.min(axis=0)


def _has_samples_on_both_sides(
    boundaries: SmoothedBoundaries, edges: IntArray, sampled_cells: IntArray, tolerance_cells: FloatArray
) -> BoolArray:
    """Return whether both components of each of `edges` contain one of `sampled_cells` within the tolerance of it."""
    graph = boundaries.graph

    def to_search_coordinates(points: FloatArray, components: IntArray) -> FloatArray:
        # The search radius is 1, so the third coordinate excludes the samples of all other components.
        return np.column_stack([points / tolerance_cells, 2 * components])

    tree = KDTree(to_search_coordinates(sampled_cells + 0.5, graph.components.find_cell_components(sampled_cells)))

    def check_edges(chunk: IntArray) -> BoolArray:
        starts = boundaries.positions[graph.edge_origins[chunk]]
        ends = boundaries.positions[graph.get_edge_targets(chunk)]
        midpoints = (starts + ends) / 2
        has_samples = np.ones(len(chunk), dtype=bool)
        for side_components in (graph.left_components, graph.right_components):
            query_points = to_search_coordinates(midpoints[has_samples], side_components[chunk[has_samples]])
            distances, _ = tree.query(query_points, distance_upper_bound=1)
            has_samples[has_samples] = np.isfinite(distances)
        return has_samples

    return apply_in_chunks(check_edges, edges, elements_per_row=4)
