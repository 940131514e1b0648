"""Boundaries snapped to observed contacts and faults, checked with GEOS."""

from typing import NamedTuple

import numpy as np
import pytest
from arrays import make_random_fields
from hypothesis import given, settings
from hypothesis import strategies as st
from vectorisation_cases import UNIT_GRID, compute_union, create_grid_point, create_polygons, smooth_components

from exactforest.engine.io.vector.geometry import create_grid_linestring
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.vectorisation.boundaries import SmoothedBoundaries
from exactforest.engine.vectorisation.components import ConnectedComponents
from exactforest.engine.vectorisation.snapping import compute_trace_edge_mask, snap_to_traces
from exactforest.engine.vectorisation.trace_matching import (
    exclude_faults_near_contacts,
    reassign_cells_along_traces,
    select_bounding_faults,
    select_matching_contacts,
)
from exactforest.engine.vectorisation.traces import TraceSegments

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

ROWS, COLUMNS = np.indices((40, 40)) + 0.5  # Of the cell centres.
ON_LINE_TOLERANCE = 1e-5


class SnappedMap(NamedTuple):
    boundaries: SmoothedBoundaries
    polygons: list
    fault_edge_mask: np.ndarray


def snap_map(codes, contacts=(), side_codes=(), faults=(), sample_points=()):
    """Vectorise `codes` with snapping. `side_codes` has a left and a right class code for each of `contacts`."""
    components = ConnectedComponents.from_codes(codes, np.ones(len(codes)))
    sample_points = np.reshape(sample_points, (-1, 2))
    left_codes, right_codes = np.reshape(side_codes, (-1, 2)).astype(int).T
    contact_segments = TraceSegments.from_lines(contacts, codes.shape)
    contact_segments = select_matching_contacts(contact_segments, left_codes, right_codes, components)
    fault_segments = select_bounding_faults(TraceSegments.from_lines(faults, codes.shape), components)
    fault_segments = exclude_faults_near_contacts(fault_segments, contact_segments)

    sampled_cells = np.floor(sample_points).astype(int)
    components = reassign_cells_along_traces(components, contact_segments, fault_segments, sampled_cells)
    boundaries = smooth_components(components, sample_points, min_area=0)
    snap_to_traces(boundaries, contact_segments, fault_segments, sample_points)
    return SnappedMap(boundaries, create_polygons(boundaries), compute_trace_edge_mask(boundaries, fault_segments))


def compute_max_distance(line, polygon):
    """Return the directed Hausdorff distance from `line` to the boundary of `polygon`."""
    linestring = create_grid_linestring(UNIT_GRID, line)
    linestring.Segmentize(0.1)
    boundary = polygon.Boundary()
    return max(create_grid_point(-y, x).Distance(boundary) for x, y in linestring.GetPoints())


@settings(max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    smoothing_sigma=st.sampled_from([0, 1, 4]),
    sample_count=st.sampled_from([0, 5, 150]),
    is_degenerate=st.booleans(),
)
def test_snap_to_traces_random_lines_satisfy_invariants(seed, smoothing_sigma, sample_count, is_degenerate):
    generator = np.random.default_rng(seed)
    shape = (16, 20)
    codes = 1 + make_random_fields(seed, 3, shape, smoothing_sigma).argmax(axis=0)
    codes[generator.random(shape) < generator.choice([0, 0.05])] = 0
    lines = [
        generator.uniform(0, 18, 2) + generator.normal(0, step_std, (9, 2)).cumsum(axis=0)
        for step_std in (0.4, 2, 5, 9) * 3
    ]
    cells = generator.choice(np.argwhere(codes), sample_count)
    sample_points = cells + generator.uniform(0.001, 0.999, cells.shape)
    if is_degenerate:  # The lines pass through cell centres, cell corners and samples.
        lines = [np.round(2 * line) / 2 for line in lines]
        sample_points = cells + generator.choice([0.25, 0.5], cells.shape)
    side_codes = generator.integers(1, 4, (4, 2))
    boundaries, polygons, _ = snap_map(codes, lines[:4], side_codes, lines[4:], sample_points)

    areas = [polygon.Area() for polygon in polygons]
    assert all(polygon.IsValid() for polygon in polygons)
    assert sum(areas) == pytest.approx((codes > 0).sum(), abs=1e-9)
    assert compute_union(polygons).Area() == pytest.approx(sum(areas), abs=1e-9)
    assert boundaries.compute_areas(Feedback())[1:] == pytest.approx(areas, abs=1e-9)
    polygon_codes = boundaries.graph.components.codes[1:]
    for sample_point, cell in zip(sample_points, cells, strict=True):
        point = create_grid_point(*sample_point)
        is_intersecting = [polygon.Intersects(point) for polygon in polygons]
        assert polygon_codes[is_intersecting].tolist() == [codes[tuple(cell)]]


@pytest.mark.parametrize("boundary_offset", [-1.6, 0, 0.9, 1.6])
@pytest.mark.parametrize("slope", [0, 0.3, 1])
def test_snap_to_traces_boundary_near_bent_fault_follows_it(boundary_offset, slope):
    fault = np.array([(0, 8.3), (19.2, 8.3 + 19.2 * slope), (40, 12.1 + 19.2 * slope)])
    codes = 1 + (np.interp(ROWS, *fault.T) + boundary_offset < COLUMNS)
    boundaries, polygons, fault_edge_mask = snap_map(codes, faults=[fault])

    assert len(polygons) == 2
    assert compute_max_distance(fault, polygons[0]) < 0.5
    # In the outermost row, the boundary must end between the two cell centres that the fault separates.
    fault_without_first_row = np.array([(1, 8.3 + slope), *fault[1:]])
    assert compute_max_distance(fault_without_first_row, polygons[0]) < ON_LINE_TOLERANCE
    assert fault_edge_mask[boundaries.graph.right_components > 0].mean() > 0.97


@pytest.mark.parametrize(
    "is_second_class",
    [
        pytest.param(COLUMNS > 24, id="distant"),
        pytest.param(COLUMNS > ROWS, id="oblique"),
        pytest.param(ROWS > 20, id="perpendicular"),
    ],
)
def test_snap_to_traces_boundary_not_along_fault_is_unchanged(is_second_class):
    codes = 1 + is_second_class
    actual = snap_map(codes, faults=[np.array([(0, 20.2), (40, 20.2)])])
    expected = snap_map(codes)
    assert not actual.fault_edge_mask.any()
    assert actual.polygons[0].Equals(expected.polygons[0])


def test_snap_to_traces_offset_boundary_follows_fault_only_along_offset():
    codes = 1 + (np.where(COLUMNS < 21, 15, 25) < ROWS)
    boundaries, polygons, fault_edge_mask = snap_map(codes, faults=[np.array([(0, 19.8), (40, 19.8)])])

    assert compute_max_distance(np.array([(16, 19.8), (24, 19.8)]), polygons[0]) < ON_LINE_TOLERANCE
    rows_on_fault = boundaries.positions[boundaries.graph.edge_origins[fault_edge_mask], 0]
    assert np.ptp(rows_on_fault) == pytest.approx(10, abs=1)
    assert boundaries.graph.components.cell_counts[1] == (codes == 1).sum() + 10


@pytest.mark.parametrize("seed", range(6))
def test_snap_to_traces_zigzag_contact_reaches_bend_tips(seed):
    zigzag = np.column_stack([np.arange(2, 40, 5), 18 + 4 * (np.arange(8) % 2)])
    contact = zigzag + np.random.default_rng(seed).random((8, 2))
    codes = 1 + (np.interp(ROWS, *contact.T) < COLUMNS)
    polygons = snap_map(codes, contacts=[contact], side_codes=[(2, 1)]).polygons
    assert compute_max_distance(contact[1:-1], polygons[0]) < ON_LINE_TOLERANCE


def test_snap_to_traces_thin_unit_along_fault_is_retained():
    codes = 1 + (COLUMNS == 20.5)
    polygons = snap_map(codes, faults=[np.array([(0, 20.4), (40, 20.6)])]).polygons
    assert polygons[1].Area() == pytest.approx(40, rel=0.3)


def test_snap_to_traces_prefers_sample_to_contact_and_contact_to_fault():
    contact = np.array([(3, 20.3), (12.2, 20.9), (17.1, 25.2), (22.3, 20.8), (37, 20.1)])
    fault = np.array([(0, 19.2), (11, 19.2)])
    sample_point = (6.1, 20.4)  # In a cell that the contact's first segment crosses.
    codes = 1 + (np.interp(ROWS, *contact.T) + 0.5 < COLUMNS)
    polygons = snap_map(codes, [contact], side_codes=[(2, 1)], faults=[fault], sample_points=[sample_point]).polygons

    assert compute_max_distance(contact[1:], polygons[0]) < ON_LINE_TOLERANCE
    assert compute_max_distance(contact, polygons[0]) < 0.3
    assert polygons[0].Contains(create_grid_point(*sample_point))
