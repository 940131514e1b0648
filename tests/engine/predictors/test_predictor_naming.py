"""Tests of the names of predictors, and of the options that list predictors by name."""

import numpy as np
import pytest
from arrays import make_random_fields
from rasters import open_test_predictors, write_raster

from exactforest.engine.runtime.errors import UserError


@pytest.fixture
def stack_raster(tmp_path):
    codes = np.random.default_rng(0).integers(0, 5, (3, 9, 9), dtype=np.uint8)
    return write_raster(tmp_path / "maps.tif", codes, band_names=["soil", "rock", ""])


def test_name_is_description_or_numbered_stem(stack_raster):
    assert open_test_predictors(stack_raster).names == ("soil", "rock", "maps_3")


def test_calculator_names_use_band_numbers(stack_raster):
    assert open_test_predictors(stack_raster).predictor_grid.raster_calculator_names == ("maps@1", "maps@2", "maps@3")


def test_duplicate_names_are_numbered(tmp_path):
    sources = []
    for seed, directory in enumerate([tmp_path / "a", tmp_path / "b"]):
        directory.mkdir()
        sources.append(write_raster(directory / "磁力.tif", make_random_fields(seed, 1, (9, 9)), band_names=["Band 1"]))
    assert open_test_predictors(*sources).names == ("磁力", "磁力 (2)")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        pytest.param(("rock", "maps_3"), (False, True, True), id="predictor_names"),
        pytest.param(("maps",), (True, True, True), id="file_stem"),
    ],
)
def test_categorical_option_matches_name(stack_raster, names, expected):
    assert open_test_predictors(stack_raster, categorical=names).is_categorical == expected


def test_categorical_option_matches_path_and_band(stack_raster):
    predictors = open_test_predictors(stack_raster, categorical=(f"{stack_raster.path}@1",))
    assert predictors.is_categorical == (True, False, False)


@pytest.mark.parametrize("option", ["categorical", "terrain"])
def test_option_with_unknown_name_raises(stack_raster, option):
    with pytest.raises(UserError, match=r"“rok”.*soil, rock, maps_3"):
        open_test_predictors(stack_raster, **{option: ("rok",)})


def test_conflicting_options_raise(stack_raster):
    with pytest.raises(UserError, match="soil is under both “Categorical predictors” and “Angles”"):
        open_test_predictors(stack_raster, angles=("soil",), categorical=("soil",))
