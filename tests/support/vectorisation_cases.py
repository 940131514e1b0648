"""Small class rasters vectorised on a grid of unit cells, for tests that check the result with GEOS."""

import functools
from typing import NamedTuple

import numpy as np
from arrays import make_random_fields
from hypothesis import strategies as st
from osgeo import ogr

from exactforest.engine.io.grid import Grid
from exactforest.engine.io.vector.geometry import create_grid_polygon
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.vectorisation.components import ConnectedComponents
from exactforest.engine.vectorisation.sieve import despeckle_strip, sieve_components
from exactforest.engine.vectorisation.smoothing import smooth_boundaries
from exactforest.engine.vectorisation.topology import BoundaryGraph

UNIT_GRID = Grid((0.0, 1.0, 0.0, 0.0, 0.0, -1.0), (1, 1), "")
NO_SAMPLES = np.empty((0, 2))


class MapCase(NamedTuple):
    codes: np.ndarray
    min_area: int
    sample_points: np.ndarray


@st.composite
def generate_map_cases(draw):
    """Generate maps from smooth to pure noise, with holes, and with samples that include cell sides and corners."""
    shape = (draw(st.integers(1, 22)), draw(st.integers(2, 22)))
    seed = draw(st.integers(0, 10**6))
    class_count = draw(st.integers(2, 5))
    smoothing_sigma = draw(st.sampled_from([0, 0.6, 1, 3]))
    nodata_fraction = draw(st.sampled_from([0, 0, 0.05, 0.4]))
    sample_count = draw(st.sampled_from([0, 3, 20, 200]))
    min_area = draw(st.sampled_from([0, 1, 2, 4, 9, 50, 10**6]))

    generator = np.random.default_rng(seed)
    codes = 1 + make_random_fields(seed, class_count, shape, smoothing_sigma).argmax(axis=0)
    codes[generator.random(shape) < nodata_fraction] = 0
    codes[0, 0] = 1
    cells = generator.choice(np.argwhere(codes), sample_count)
    is_degenerate = generator.random(cells.shape) < 0.3
    offsets = np.where(is_degenerate, generator.choice([0, 0.5, 0.999], cells.shape), generator.random(cells.shape))
    return MapCase(codes, min_area, cells + offsets)


def vectorise_codes(codes, min_area=0, sample_points=NO_SAMPLES, strip_height=256):
    """Sieve, trace and smooth `codes` (row_count, column_count), and return the `SmoothedBoundaries`."""
    cells = np.floor(sample_points).astype(int)
    strips = []
    for row in range(0, len(codes), strip_height):
        strip_codes = codes[row : row + strip_height]
        is_in_strip = (cells[:, 0] >= row) & (cells[:, 0] < row + strip_height)
        strip_cells = cells[is_in_strip] - (row, 0)
        strips.append(despeckle_strip(strip_codes, np.ones(len(strip_codes)), min_area, strip_cells, Feedback()))
    components = sieve_components(ConnectedComponents.from_strips(strips), min_area, cells, Feedback())
    return smooth_components(components, sample_points, min_area)


def smooth_components(components, sample_points, min_area):
    graph = BoundaryGraph.from_components(components, components.find_boundary_corners(), Feedback())
    return smooth_boundaries(graph, sample_points, min_area, Feedback())


def create_polygons(boundaries):
    """Return the polygons of the components from 1."""
    return [create_grid_polygon(UNIT_GRID, rings) for rings in boundaries.iter_polygons()]


def create_grid_point(row, column):
    return ogr.CreateGeometryFromWkt(f"POINT ({column:.17g} {-row:.17g})")


def compute_union(geometries):
    return functools.reduce(ogr.Geometry.Union, geometries, ogr.Geometry(ogr.wkbPolygon))
