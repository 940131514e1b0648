"""Fixtures for the tests of predictors."""

import pytest
from arrays import make_random_fields
from rasters import write_raster


@pytest.fixture
def base_values():
    return make_random_fields(0, 1, (40, 50))


@pytest.fixture
def base_raster(tmp_path, base_values):
    """`base_values` as base.tif, with cells of 10 m from `GRID_ORIGIN`."""
    return write_raster(tmp_path / "base.tif", base_values)
