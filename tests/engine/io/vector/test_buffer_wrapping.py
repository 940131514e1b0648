"""Tests of buffers on a grid whose longitudes run from 0° to 360°."""

import numpy as np
from predictor_data import WGS84_CRS
from rasters import write_polygon_mask

from exactforest.engine.io.grid import Grid
from exactforest.engine.io.vector.geometry import buffer_geometries
from exactforest.engine.io.vector.rasterise import PolygonMask
from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.runtime.feedback import Feedback


def test_buffer_geometries_wraps_longitudes(tmp_path):
    grid = Grid((296, 1, 0, 2, 0, -1), (4, 6), WGS84_CRS)
    source = write_polygon_mask(tmp_path / "a.gpkg", [(-62.6, 0.4), (-62.4, 0.4), (-62.5, 0.6)], WGS84_CRS)
    buffers = buffer_geometries(read_layer(source, WGS84_CRS, Feedback()), 20_000, grid, Feedback())
    assert np.argwhere(PolygonMask("buffers", buffers).rasterise(grid)).tolist() == [[1, 1]]
