"""Selection of the trace segments that separate two classes on the map, and reassignment of the cells beside them."""

from dataclasses import replace

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from .components import NODATA_CODE, ConnectedComponents
from .plane import compute_dot_products, compute_lengths, find_containing_cells, rotate_left
from .traces import TraceSegments

SNAP_DISTANCE_CELLS = 2  # The maximum distance between a trace and a boundary that follows it.
_CONTACT_RADIUS_CELLS = 1  # Cells within these distances of a trace can change their class.
_FAULT_RADIUS_CELLS = SNAP_DISTANCE_CELLS + 1

# A transect samples the map across a segment, at these distances in cells to its left.
_TRANSECT_STEP = 0.5
_TRANSECT_OFFSETS = np.arange(SNAP_DISTANCE_CELLS + _TRANSECT_STEP, -SNAP_DISTANCE_CELLS - 1, -_TRANSECT_STEP)

_MAX_GAP_SEGMENT_COUNT = 4
# A boundary follows a fault if it stays beside it for a length that grows with the standard deviation of its offset.
# These values reject a straight boundary that crosses the fault at more than about 25°.
_MIN_FOLLOWED_LENGTH_CELLS = 2.5
_FOLLOWED_LENGTH_PER_OFFSET_STD = 5
_MIN_PARALLEL_COSINE = 0.8
# Between a fault and a cell centre. The cell on the fault itself is not tested, since it can have either class.
_OVERSHOOT_PROBE_FRACTIONS = (0.7, 1)


def select_matching_contacts(
    contacts: TraceSegments, left_codes: IntArray, right_codes: IntArray, components: ConnectedComponents
) -> TraceSegments:
    """Return the segments of `contacts` beside which the map has `left_codes` and `right_codes`, each (line_count,)."""
    contacts = replace(
        contacts, left_codes=left_codes[contacts.line_indices], right_codes=right_codes[contacts.line_indices]
    )
    codes = _sample_transects(contacts, components)
    matches_left = (codes[:, _TRANSECT_OFFSETS >= 0] == contacts.left_codes[:, np.newaxis]).any(axis=1)
    matches_right = (codes[:, _TRANSECT_OFFSETS <= 0] == contacts.right_codes[:, np.newaxis]).any(axis=1)
    return contacts.select_segments(matches_left & matches_right & (contacts.left_codes != contacts.right_codes))


def select_bounding_faults(faults: TraceSegments, components: ConnectedComponents) -> TraceSegments:
    """Return the segments of `faults` that a boundary follows, with its two classes. Crossing is not following."""
    codes = _sample_transects(faults, components)
    is_valid = codes != NODATA_CODE
    is_transition = (codes[:, 1:] != codes[:, :-1]) & is_valid[:, 1:] & is_valid[:, :-1]
    transition_offsets = (_TRANSECT_OFFSETS[1:] + _TRANSECT_OFFSETS[:-1]) / 2
    distance_order = np.argsort(np.abs(transition_offsets), kind="stable")
    nearest_transitions = distance_order[is_transition[:, distance_order].argmax(axis=1)]
    offsets = transition_offsets[nearest_transitions]

    # A second boundary at a similar distance marks a thin unit along the fault, which snapping one side would erase.
    is_similarly_near = np.abs(transition_offsets) <= np.abs(offsets)[:, np.newaxis] + _TRANSECT_STEP
    has_boundary = (is_transition & is_similarly_near).sum(axis=1) == 1
    segment_indices = np.arange(len(faults))
    left_codes = np.where(has_boundary, codes[segment_indices, nearest_transitions], NODATA_CODE)
    right_codes = np.where(has_boundary, codes[segment_indices, nearest_transitions + 1], NODATA_CODE)

    is_obscured = ~is_transition.any(axis=1) & ~is_valid.all(axis=1)
    faults = replace(faults, left_codes=left_codes, right_codes=right_codes)
    sources = _find_gap_sources(faults, has_boundary, is_obscured)
    faults = replace(faults, left_codes=left_codes[sources], right_codes=right_codes[sources])
    return faults.select_segments(has_boundary[sources] & _is_followed(faults, offsets[sources]))


def _sample_transects(segments: TraceSegments, components: ConnectedComponents) -> IntArray:
    """Return the map's codes (segment_count, offset_count) from the left of each segment to its right."""
    left_normals = rotate_left(segments.directions)
    codes_by_offset = [
        components.get_cell_codes(find_containing_cells(segments.midpoints + offset * left_normals))
        for offset in _TRANSECT_OFFSETS
    ]
    return np.column_stack(codes_by_offset)


def _find_gap_sources(faults: TraceSegments, has_boundary: BoolArray, is_obscured: BoolArray) -> IntArray:
    """Return the segment whose boundary each segment takes: by default its own, and in a short gap a neighbour's.

    A gap is filled if the classes at both its ends are equal, or from one end where `is_obscured` marks NoData nearby.
    """
    indices = np.arange(len(faults))
    previous_sources = np.maximum.accumulate(np.where(has_boundary, indices, 0))
    next_sources = np.minimum.accumulate(np.where(has_boundary, indices, len(faults) - 1)[::-1])[::-1]

    def is_usable(sources: IntArray) -> BoolArray:
        is_same_line = faults.line_indices[sources] == faults.line_indices
        return has_boundary[sources] & is_same_line & (np.abs(sources - indices) <= _MAX_GAP_SEGMENT_COUNT)

    has_previous = is_usable(previous_sources)
    has_next = is_usable(next_sources)
    side_codes = np.column_stack([faults.left_codes, faults.right_codes])
    ends_agree = has_previous & has_next & (side_codes[previous_sources] == side_codes[next_sources]).all(axis=1)
    takes_previous = ends_agree | (has_previous & is_obscured)
    takes_next = has_next & is_obscured
    return np.select([takes_previous, takes_next], [previous_sources, next_sources], default=indices)


def _is_followed(faults: TraceSegments, boundary_offsets: FloatArray) -> BoolArray:
    """Return whether each segment is in a run of equal classes that is long for the spread of `boundary_offsets`."""
    is_run_start = np.diff([faults.line_indices, faults.left_codes, faults.right_codes], prepend=-1).any(axis=0)
    runs = np.cumsum(is_run_start) - 1
    segment_lengths = compute_lengths(faults.end_points - faults.start_points)
    run_lengths = np.bincount(runs, weights=segment_lengths)
    mean_offsets = np.bincount(runs, weights=segment_lengths * boundary_offsets) / run_lengths
    squared_deviations = (boundary_offsets - mean_offsets[runs]) ** 2
    offset_stds = np.sqrt(np.bincount(runs, weights=segment_lengths * squared_deviations) / run_lengths)
    is_long_enough = run_lengths >= _MIN_FOLLOWED_LENGTH_CELLS + _FOLLOWED_LENGTH_PER_OFFSET_STD * offset_stds
    return is_long_enough[runs]


def exclude_faults_near_contacts(faults: TraceSegments, contacts: TraceSegments) -> TraceSegments:
    """Remove the segments of `faults` beside which the same boundary was observed, since `contacts` take precedence."""
    if len(contacts) == 0:
        return faults
    nearest_contacts, distances = contacts.find_nearest_segments(faults.midpoints)
    fault_codes = np.sort([faults.left_codes, faults.right_codes], axis=0)
    contact_codes = np.sort([contacts.left_codes, contacts.right_codes], axis=0)[:, nearest_contacts]
    has_same_classes = (fault_codes == contact_codes).all(axis=0)
    cosines = compute_dot_products(faults.directions, contacts.directions[nearest_contacts])
    is_superseded = has_same_classes & (np.abs(cosines) > _MIN_PARALLEL_COSINE) & (distances <= _FAULT_RADIUS_CELLS)
    return faults.select_segments(~is_superseded)


def reassign_cells_along_traces(
    components: ConnectedComponents, contacts: TraceSegments, faults: TraceSegments, protected_cells: IntArray
) -> ConnectedComponents:
    """Give each cell near a trace the class of the side on which its centre lies, except for `protected_cells`."""
    components = _reassign_cells(components, faults, protected_cells, is_fault=True)
    return _reassign_cells(components, contacts, protected_cells, is_fault=False)


def _reassign_cells(
    components: ConnectedComponents, segments: TraceSegments, protected_cells: IntArray, *, is_fault: bool
) -> ConnectedComponents:
    if len(segments) == 0:
        return components
    radius = _FAULT_RADIUS_CELLS if is_fault else _CONTACT_RADIUS_CELLS
    cells = _find_cells_around_corners(segments.nearest_corners, radius, components.shape)
    cells = cells[~np.isin(components.to_flat_indices(cells), components.to_flat_indices(protected_cells))]
    centres = cells + 0.5
    segment_indices, distances = segments.find_nearest_segments(centres)
    sides = _compute_sides(segments, segment_indices, centres, components)

    old_codes = components.get_cell_codes(cells)
    new_codes = np.where(sides > 0, segments.left_codes[segment_indices], segments.right_codes[segment_indices])
    is_changed = (sides != 0) & (distances < radius) & (old_codes != NODATA_CODE) & (old_codes != new_codes)
    if is_fault:
        is_changed[is_changed] = _is_overshoot(
            segments, segment_indices[is_changed], centres[is_changed], new_codes[is_changed], components
        )
    return components.with_cell_codes(cells[is_changed], new_codes[is_changed])


def _find_cells_around_corners(corners: IntArray, radius: int, grid_shape: tuple[int, int]) -> IntArray:
    """Return the distinct cells within `radius` rows and columns of any of `corners`, by separable dilation."""
    row_count, column_count = grid_shape
    cells = corners
    for unit_step in ((1, 0), (0, 1)):
        offsets = np.outer(np.arange(-radius, radius), unit_step)
        cells = (cells[:, np.newaxis] + offsets).reshape(-1, 2).clip(0, (row_count - 1, column_count - 1))
        flat_indices = np.unique(cells[:, 0] * column_count + cells[:, 1])
        cells = np.column_stack(np.divmod(flat_indices, column_count))
    return cells


def _compute_sides(
    segments: TraceSegments, segment_indices: IntArray, points: FloatArray, components: ConnectedComponents
) -> FloatArray:
    """Return 1 for each of `points` to the left of its nearest segment, and -1 for each to the right.

    The side is 0 beyond the end of a line, unless the line ends at the outline of the valid area.
    """
    fractions = segments.project_points(segment_indices, points)
    projections = segments.interpolate_points(segment_indices, fractions)
    directions = segments.directions[segment_indices]
    # Outside a sharp bend, only the sum of the directions of both segments gives the correct side.
    adjacent_directions = np.select(
        [fractions[:, np.newaxis] == 0, fractions[:, np.newaxis] == 1],
        [segments.previous_directions[segment_indices], segments.next_directions[segment_indices]],
        default=directions,
    )
    sides = np.sign(compute_dot_products(points - projections, rotate_left(directions + adjacent_directions)))

    is_beyond_end = ~adjacent_directions.any(axis=1)
    outward_directions = directions * (2 * fractions[:, np.newaxis] - 1)
    ends_at_outline = components.get_cell_codes(find_containing_cells(projections + outward_directions)) == NODATA_CODE
    return np.where(is_beyond_end & ~ends_at_outline, 0, sides)


def _is_overshoot(
    faults: TraceSegments,
    segment_indices: IntArray,
    points: FloatArray,
    side_codes: IntArray,
    components: ConnectedComponents,
) -> BoolArray:
    """Return whether the class opposite to `side_codes` extends without a break from the fault to each of `points`."""
    opposite_codes = faults.left_codes[segment_indices] + faults.right_codes[segment_indices] - side_codes
    projections = faults.interpolate_points(segment_indices, faults.project_points(segment_indices, points))
    is_overshoot = np.ones(len(points), dtype=bool)
    for fraction in _OVERSHOOT_PROBE_FRACTIONS:
        probe_cells = find_containing_cells(projections + fraction * (points - projections))
        is_overshoot &= components.get_cell_codes(probe_cells) == opposite_codes
    return is_overshoot
