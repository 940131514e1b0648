"""Tests of the screening of predictors, and of the warnings about their coverage."""

import numpy as np
import pytest
from arrays import make_random_fields
from rasters import open_test_predictors, read_full_grid, write_raster

from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback


def test_empty_constant_and_duplicate_bands_are_dropped(tmp_path):
    field = make_random_fields(0, 1, (60, 80))[0]
    values = np.float32([field, np.full_like(field, 5), np.full_like(field, np.nan), field, -field])
    feedback = Feedback()
    predictors = open_test_predictors(write_raster(tmp_path / "a.tif", values), feedback=feedback)
    np.testing.assert_array_equal(read_full_grid(predictors), values[[0, 4]])
    assert feedback.warnings == [
        "Left out, with no data in the area: a_3.",
        "Left out, with the same value everywhere: a_2.",
        "Left out, as copies of other predictors: a_4.",
    ]


def test_band_that_differs_outside_overview_is_kept(tmp_path):
    values = np.zeros((3, 600, 600), np.uint8)
    values[:2] = np.random.default_rng(0).integers(0, 9, (600, 600))
    values[1:, 400] = 1  # A dyke in a row that the overview skips.
    assert open_test_predictors(write_raster(tmp_path / "a.tif", values)).names == ("a_1", "a_2", "a_3")


def test_band_empty_only_in_overview_raises(tmp_path):
    values = np.full((3, 600, 600), np.nan, np.float32)
    values[0] = np.random.default_rng(0).random((600, 600))
    assert open_test_predictors(write_raster(tmp_path / "a.tif", values)).names == ("a_1",)
    values[2, 400] = 1  # A dyke in a row that the overview skips.
    with pytest.raises(UserError, match="b_3 has data in too few cells"):
        open_test_predictors(write_raster(tmp_path / "b.tif", values))


def test_categorical_band_with_too_many_codes_raises(base_raster):
    with pytest.raises(UserError, match="base has 2,000 values"):
        open_test_predictors(base_raster, categorical=("base",))


def test_log_coverage_warns_of_unsampled_category(tmp_path):
    source = write_raster(tmp_path / "cover.tif", np.tile(np.uint8([1, 2, 2, 7]), (4, 1)))
    predictors = open_test_predictors(source, categorical=("cover",))
    sample_features = predictors.read_cells(np.array([[0, 0], [0, 1]]))
    feedback = Feedback()
    predictors.log_coverage(np.empty((0, 2), int), sample_features, feedback)
    assert feedback.warnings == ["No sample lies on these categories of cover, which cover 25.00% of the map: 7."]


def test_log_coverage_warns_of_partial_layer(tmp_path, base_raster, base_values):
    magnetics = 3 * base_values[0, :, :30] + 100
    magnetics[:10] = np.nan
    predictors = open_test_predictors(base_raster, write_raster(tmp_path / "mag.tif", magnetics))
    # One sample is in the gap, two are east of the smaller raster, and one is outside both rasters.
    excluded_cells = np.array([[2, 2], [20, 40], [20, 41], [900, 900]])
    feedback = Feedback()
    predictors.log_coverage(excluded_cells, np.zeros((1, 2)), feedback)

    extent_warning, gap_warning = feedback.warnings
    assert "ends with mag.tif, and 2 samples lie beyond" in extent_warning
    assert "mag.tif cost about 300 cells and 1 samples" in gap_warning
    assert "Fill gaps" in gap_warning
