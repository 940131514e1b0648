"""The fraction of each cell that a polygon covers, against the intersections that GEOS computes."""

import numpy as np
import pytest
from osgeo import ogr

from exactforest.engine.core.windows import Window
from exactforest.engine.io.grid import Grid
from exactforest.engine.io.vector.coverage import GridPolygon
from exactforest.engine.io.vector.geometry import create_grid_polygon

GRID = Grid((0, 1, 0, 0, 0, -1), (12, 12), "")
UNIT_RING = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def make_star_ring(generator, min_radius, max_radius):
    angles = generator.choice([-1, 1]) * np.linspace(0, 2 * np.pi, 11, endpoint=False)
    radii = generator.uniform(min_radius, max_radius, (len(angles), 1))
    ring = 6 + radii * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([ring, ring[:1]])


@pytest.mark.parametrize("seed", range(12))
def test_compute_fractions_random_polygon_with_hole_matches_geos(seed):
    generator = np.random.default_rng(seed)
    rings = [make_star_ring(generator, 4, 9), make_star_ring(generator, 0.2, 2)]
    if seed % 3 == 0:  # Vertices on cell corners, and edges along cell edges.
        rings[0] = rings[0].round()
    geometry = create_grid_polygon(GRID, rings)
    window = Window(*generator.integers(0, 5, size=2).tolist(), 6, 7)

    cells = np.argwhere(np.ones(window.shape)) + window.origin
    expected = [geometry.Intersection(create_grid_polygon(GRID, [UNIT_RING + cell])).GetArea() for cell in cells]
    polygon = GridPolygon.from_geometry(ogr.ForceToMultiPolygon(geometry), GRID)
    assert polygon.compute_fractions(window).ravel() == pytest.approx(expected, abs=1e-6)
    assert polygon.area_cells == pytest.approx(geometry.GetArea())
