"""Tests of the option `fill_gaps`."""

import numpy as np
import pytest
from arrays import make_random_fields
from predictor_data import read_predictor_values
from rasters import open_test_predictors, write_raster

from exactforest.engine.runtime.errors import UserError


def test_fill_gaps_regresses_continuous_band(tmp_path, base_raster, base_values):
    true_values = 3 * base_values[0] + 100
    partial_values = true_values[:, :30].copy()
    partial_values[:10] = np.nan
    actual = read_predictor_values(base_raster, write_raster(tmp_path / "mag.tif", partial_values), fill_gaps=True)[1]
    np.testing.assert_array_equal(actual[10:, :30], partial_values[10:])
    np.testing.assert_allclose(actual, true_values.clip(np.nanmin(actual), np.nanmax(actual)), atol=0.1)


def test_fill_gaps_gives_categorical_band_its_mode(tmp_path, base_raster):
    codes = np.tile(np.repeat(np.uint8([0, 3, 8]), [10, 10, 30]), (40, 1))
    source = write_raster(tmp_path / "cover.tif", codes, nodata=0)
    actual = read_predictor_values(base_raster, source, categorical=("cover",), fill_gaps=True)[1]
    np.testing.assert_array_equal(actual, np.where(codes == 0, 8, codes))


@pytest.fixture
def complementary_rasters(tmp_path):
    """Two rasters on the same grid that have no valid cell in common."""
    southern_values, northern_values = make_random_fields(0, 2, (20, 20))
    southern_values[:10] = np.nan
    northern_values[10:] = np.nan
    return write_raster(tmp_path / "s.tif", southern_values), write_raster(tmp_path / "n.tif", northern_values)


def test_no_complete_cell_without_fill_gaps_raises(complementary_rasters):
    with pytest.raises(UserError, match=r"No cell has every predictor.*s\.tif, n\.tif"):
        open_test_predictors(*complementary_rasters)


def test_no_complete_cell_with_fill_gaps_is_imputed(complementary_rasters):
    assert np.isfinite(read_predictor_values(*complementary_rasters, fill_gaps=True)).all()
