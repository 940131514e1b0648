"""Tests of `Grid`."""

import numpy as np
import pytest
from predictor_data import UTM_FEET_CRS, WGS84_CRS

from exactforest.engine.io.grid import Grid

GRID = Grid((0, 10, 0, 100, 0, -10), (10, 10), "")


@pytest.mark.parametrize(
    ("transform", "crs", "expected"),
    [
        # These are the tabulated lengths of a degree at 60° N, divided by 1,000.
        pytest.param((10, 0.001, 0, 60.005, 0, -0.001), WGS84_CRS, (111.41, 55.80), id="degrees"),
        pytest.param((1640000, 100, 0, 19685300, 0, -100), UTM_FEET_CRS, (30.48, 30.48), id="feet"),
        # The Mercator projection doubles lengths at 60° N.
        pytest.param((0, 100, 0, 8400238, 0, -100), "EPSG:3857", (50.04, 50.13), id="mercator"),
        pytest.param((0, 2, 0, 0, 0, -3), "", (3, 2), id="no_crs"),
    ],
)
def test_cell_size_m_is_true_size(transform, crs, expected):
    assert Grid(transform, (10, 10), crs).cell_size_m == pytest.approx(expected, abs=0.01)


def test_to_cells_corner_point_selects_south_east_cell():
    cells = GRID.to_cells(np.array([[10, 90]]))
    assert cells.tolist() == [[1, 1]]
    assert GRID.contains(cells).all()


@pytest.mark.parametrize(
    "xy",
    [pytest.param((100, 50), id="east_edge"), pytest.param((np.nan, 5), id="nan"), pytest.param((1e308, 5), id="huge")],
)
def test_to_cells_outside_point_is_not_contained(xy):
    assert GRID.contains(GRID.to_cells(np.array([xy]))).tolist() == [False]


def test_ravel_cells_int32_does_not_overflow():
    grid = Grid((0, 1, 0, 0, 0, -1), (100_000, 100_000), "")
    assert grid.ravel_cells(np.int32([[99_999, 5]])).tolist() == [9_999_900_005]
