"""The guarantees of sieved and smoothed polygons, checked with GEOS."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from vectorisation_cases import (
    UNIT_GRID,
    compute_union,
    create_grid_point,
    create_polygons,
    generate_map_cases,
    vectorise_codes,
)

from exactforest.engine.io.vector.geometry import create_grid_polygon
from exactforest.engine.io.vector.rasterise import PolygonMask
from exactforest.engine.runtime.feedback import Feedback

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

CELL_RING = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])


def assert_valid_partition(polygons, codes):
    assert all(polygon.IsValid() for polygon in polygons)
    valid_area = compute_union(create_grid_polygon(UNIT_GRID, [CELL_RING + cell]) for cell in np.argwhere(codes))
    assert compute_union(polygons).SymDifference(valid_area).IsEmpty()
    assert sum(polygon.Area() for polygon in polygons) == pytest.approx((codes > 0).sum(), abs=1e-9)


def assert_samples_inside_their_class(polygons, polygon_codes, case):
    """Return the indices of the polygons that contain a sample of their class."""
    sampled_indices = set()
    for sample_point in case.sample_points:
        point = create_grid_point(*sample_point)
        expected_code = case.codes[tuple(sample_point.astype(int))]
        intersecting_indices = [index for index, polygon in enumerate(polygons) if polygon.Intersects(point)]
        matching_indices = [index for index in intersecting_indices if polygon_codes[index] == expected_code]
        is_on_cell_side = (sample_point % 1 == 0).any()
        assert matching_indices
        assert len(intersecting_indices) == 1 or is_on_cell_side
        sampled_indices.update(matching_indices)
    return sampled_indices


def assert_undersized_polygons_isolated(polygons, sampled_indices, min_area):
    for index, polygon in enumerate(polygons):
        if index in sampled_indices or polygon.Area() >= min_area * (1 - 1e-4):
            continue
        for other_polygon in polygons[:index] + polygons[index + 1 :]:
            intersection = polygon.Intersection(other_polygon)
            assert intersection.IsEmpty() or intersection.GetDimension() < 1


def assert_large_components_unchanged(polygons, polygon_codes, case):
    grid = replace(UNIT_GRID, shape=case.codes.shape)
    actual_codes = PolygonMask("", polygons, polygon_codes.tolist()).rasterise(grid)
    for code in np.unique(case.codes[case.codes > 0]):
        labels, _ = ndimage.label(case.codes == code)
        is_large = (labels > 0) & (np.bincount(labels.ravel())[labels] >= case.min_area)
        assert (actual_codes[is_large] == code).all()


@settings(max_examples=150)
@given(case=generate_map_cases(), strip_height=st.sampled_from([3, 256]))
def test_smooth_boundaries_random_map_satisfies_invariants(case, strip_height):
    boundaries = vectorise_codes(case.codes, case.min_area, case.sample_points, strip_height)
    polygons = create_polygons(boundaries)
    polygon_codes = boundaries.graph.components.codes[1:]

    assert_valid_partition(polygons, case.codes)
    assert boundaries.compute_areas(Feedback())[1:] == pytest.approx([polygon.Area() for polygon in polygons])
    sampled_indices = assert_samples_inside_their_class(polygons, polygon_codes, case)
    assert_undersized_polygons_isolated(polygons, sampled_indices, case.min_area)
    assert_large_components_unchanged(polygons, polygon_codes, case)


def test_smooth_boundaries_rasterised_disc_becomes_circle():
    radius = 18
    rows, columns = np.indices((50, 50)) + 0.5
    codes = 1 + (np.hypot(rows - 25, columns - 25) < radius)
    _, disc = create_polygons(vectorise_codes(codes))
    # Without smoothing, the perimeter is 27% longer than the circle's.
    assert disc.Boundary().Length() == pytest.approx(2 * np.pi * radius, rel=0.01)
    assert disc.Area() == pytest.approx(np.pi * radius**2, rel=0.015)


def test_sieve_components_prefers_longest_border_to_largest_neighbour():
    codes = np.ones((12, 12), dtype=int)
    codes[:4, :5] = 2
    codes[1:4, 1] = 3
    boundaries = vectorise_codes(codes, min_area=5)
    assert boundaries.graph.components.codes.tolist() == [0, 2, 1]
    assert create_polygons(boundaries)[0].Contains(create_grid_point(2.5, 1.5))
