"""Interpolation and smoothing on a lattice."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from exactforest.engine.core.lattice import Lattice, smooth_images
from exactforest.engine.core.windows import Window


def make_lattice(shape, step):
    images = np.random.default_rng(0).random((2, *shape), dtype=np.float32)
    return Lattice(images, step, offset=step // 2)


def list_window_cells(window):
    return np.mgrid[window.slices].reshape(2, -1).T


LATTICES = st.builds(make_lattice, shape=st.tuples(st.integers(1, 6), st.integers(1, 6)), step=st.integers(1, 7))
WINDOWS = st.builds(Window, st.integers(0, 30), st.integers(0, 30), st.integers(1, 20), st.integers(1, 20))


@given(lattice=LATTICES, window=WINDOWS)
def test_interpolate_points_matches_scipy(lattice, window):
    cells = list_window_cells(window)
    node_coordinates = (cells.T - lattice.offset) / lattice.step
    expected = [ndimage.map_coordinates(image, node_coordinates, order=1, mode="nearest") for image in lattice.images]
    np.testing.assert_allclose(lattice.interpolate_points(cells), np.column_stack(expected), atol=1e-6)


@given(lattice=LATTICES, window=WINDOWS)
def test_interpolate_window_equals_interpolate_points(lattice, window):
    expected = lattice.interpolate_points(list_window_cells(window))
    np.testing.assert_array_equal(lattice.interpolate_window(window).reshape(2, -1).T, expected)


@given(lattice=LATTICES, window=WINDOWS)
def test_interpolation_leaves_images_unchanged(lattice, window):
    expected = lattice.images.copy()
    lattice.interpolate_points(list_window_cells(window))
    lattice.interpolate_window(window)
    np.testing.assert_array_equal(lattice.images, expected)


@pytest.mark.parametrize("sigma", [0, 2, 500, 1e9])
def test_smooth_images_constant_with_gaps_stays_constant(sigma):
    valid_mask = np.zeros((40, 300), dtype=bool)
    valid_mask[3, 5:9] = True
    valid_mask[30, 250] = True
    images = np.where(valid_mask, 7, np.nan)[np.newaxis].astype(np.float32)
    np.testing.assert_allclose(smooth_images(images, valid_mask, np.array([sigma, sigma])), 7, rtol=1e-4)
