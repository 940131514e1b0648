"""The geometry and the grades of the contacts between polygons."""

import numpy as np
import pytest
from hypothesis import given, settings
from vectorisation_cases import (
    UNIT_GRID,
    compute_union,
    create_grid_point,
    create_polygons,
    generate_map_cases,
    vectorise_codes,
)

from exactforest.engine.io.vector.geometry import create_grid_linestring
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.vectorisation.contacts import BoundaryEvidence, ContactGrade, find_contacts

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

WEST_EAST_CODES = 1 + (np.indices((120, 40))[1] >= 20)


def grade_contacts(boundaries, tolerance_cells, get_probabilities, sampled_cells=()):
    """Return the contacts, given no observed contact or fault, and their lines."""
    no_edges = np.zeros(len(boundaries.graph.edge_origins), dtype=bool)
    evidence = BoundaryEvidence(np.array(sampled_cells, dtype=int).reshape(-1, 2), no_edges, no_edges)
    contacts = find_contacts(boundaries, evidence, np.full(2, tolerance_cells), get_probabilities, Feedback())
    return contacts, list(boundaries.iter_lines(contacts.first_edge_indices, contacts.edge_counts))


def assert_lines_cover_shared_boundaries_once(lines, polygons):
    linestrings = [create_grid_linestring(UNIT_GRID, line) for line in lines]
    total_perimeter = sum(polygon.Boundary().Length() for polygon in polygons)
    expected_length = (total_perimeter - compute_union(polygons).Boundary().Length()) / 2
    assert sum(linestring.Length() for linestring in linestrings) == pytest.approx(expected_length, abs=1e-6)
    if linestrings:
        assert compute_union(linestrings).Length() == pytest.approx(expected_length)


def assert_side_codes_match_polygons(contacts, lines, polygons, polygon_codes):
    for line, left_code, right_code in zip(lines, contacts.left_codes, contacts.right_codes, strict=True):
        midpoint = line[:2].mean(axis=0)
        row_step, column_step = line[1] - line[0]
        left_normal = np.array([-column_step, row_step]) / np.hypot(row_step, column_step)
        for expected_code, offset in ((left_code, 1e-7), (right_code, -1e-7)):
            point = create_grid_point(*(midpoint + offset * left_normal))
            is_containing = [polygon.Contains(point) for polygon in polygons]
            assert polygon_codes[is_containing].tolist() == [expected_code]


@settings(max_examples=40)
@given(case=generate_map_cases())
def test_find_contacts_random_map_matches_polygon_boundaries(case):
    boundaries = vectorise_codes(case.codes, case.min_area, case.sample_points)
    polygons = create_polygons(boundaries)
    generator = np.random.default_rng(0)
    contacts, lines = grade_contacts(boundaries, 1.5, lambda cells, _: generator.random(len(cells)))

    assert_lines_cover_shared_boundaries_once(lines, polygons)
    assert_side_codes_match_polygons(contacts, lines, polygons, boundaries.graph.components.codes[1:])


def test_find_contacts_grade_follows_probability_gradient():
    def get_probabilities(cells, codes):
        transition_widths = np.array([0.3, 2.5, 30])[cells[:, 0] // 40]
        east_probabilities = 1 / (1 + np.exp(-(cells[:, 1] - 19.5) / transition_widths))
        return np.where(codes == 2, east_probabilities, 1 - east_probabilities)

    contacts, lines = grade_contacts(vectorise_codes(WEST_EAST_CODES), 2.2, get_probabilities)
    mean_rows = [line[:, 0].mean() for line in lines]
    assert contacts.grade[np.argsort(mean_rows)].tolist() == [ContactGrade.APPROXIMATE, ContactGrade.INFERRED]
    assert np.sort(mean_rows) == pytest.approx([40, 100], abs=5)


def test_find_contacts_defined_only_between_samples_of_both_classes():
    tolerance_cells = 5
    on_both_sides = [(30, 17), (30, 22)]
    on_one_side = [(60, 19), (61, 18)]
    too_distant = [(90, 18), (90, 26)]
    contacts, lines = grade_contacts(
        vectorise_codes(WEST_EAST_CODES),
        tolerance_cells,
        lambda cells, _: np.ones(len(cells)),
        sampled_cells=on_both_sides + on_one_side + too_distant,
    )
    (defined_index,) = np.flatnonzero(contacts.grade == ContactGrade.DEFINED)
    half_length = np.sqrt(tolerance_cells**2 - 2.5**2)
    actual_end_rows = np.sort(lines[defined_index][[0, -1], 0])
    assert actual_end_rows == pytest.approx([30.5 - half_length, 30.5 + half_length], abs=0.5)


def test_find_contacts_unit_thinner_than_tolerance_has_full_confidence():
    codes = np.ones((60, 100), dtype=int)
    codes[:, 49:52] = 2

    def get_probabilities(cells, requested_codes):
        return (codes[tuple(cells.T)] == requested_codes).astype(float)

    contacts, _ = grade_contacts(vectorise_codes(codes), 40, get_probabilities)
    assert contacts.confidence.tolist() == [1, 1]
