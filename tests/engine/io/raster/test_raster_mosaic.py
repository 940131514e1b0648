"""Tests of merging adjacent tiles into a mosaic."""

import pickle

import numpy as np
import pytest
from arrays import make_random_fields
from predictor_data import NORTH, WEST, read_predictor_values
from rasters import open_test_predictors, read_full_grid, write_raster

from exactforest.engine.runtime.errors import UserError

SHAPE = (40, 50)


def write_tiles(directory, name_pattern, values, overlap=0, **options):
    """Write `values` as four tiles, starting in the south-east. `name_pattern` takes a tile's first row and column."""
    return [
        write_raster(
            directory / name_pattern.format(row, column),
            values[:, row : row + 20 + overlap, column : column + 25 + overlap],
            origin=(WEST + 10 * column, NORTH - 10 * row),
            **options,
        )
        for row in (20, 0)
        for column in (25, 0)
    ]


@pytest.mark.parametrize("overlap", [pytest.param(0, id="adjacent"), pytest.param(1, id="overlapping")])
@pytest.mark.parametrize(
    "creation_options", [pytest.param([], id="uncompressed"), pytest.param(["COMPRESS=LZW"], id="compressed")]
)
def test_mosaic_merges_tiles_of_each_image(tmp_path, overlap, creation_options):
    values = (make_random_fields(0, 3, SHAPE) * 100).astype(np.int16)
    sources = [
        *write_tiles(tmp_path, "b4-{}-{}.tif", values[:1], overlap, creation_options=creation_options),
        *write_tiles(tmp_path, "b5-{}-{}.tif", values[1:2], overlap),
        *write_tiles(tmp_path, "dem_{}_{}.tif", values[2:], overlap),
    ]
    predictors = open_test_predictors(*sources, categorical=(f"{sources[-1].path}@1",))
    predictors = pickle.loads(pickle.dumps(predictors))

    assert predictors.names == ("b4", "b5", "dem")
    assert predictors.is_categorical == (False, False, True)
    assert predictors.grid.transform == (WEST, 10, 0, NORTH, 0, -10)
    np.testing.assert_array_equal(read_full_grid(predictors), values)


def test_mosaic_with_missing_tile_resamples_without_seams(tmp_path):
    values = make_random_fields(0, 1, SHAPE)
    _, *tiles = write_tiles(tmp_path, "a_{}_{}.tif", values)
    values[:, 20:, 25:] = np.nan
    expected = read_predictor_values(write_raster(tmp_path / "merged.tif", values), cell_size=7)
    np.testing.assert_array_equal(read_predictor_values(*tiles, cell_size=7), expected)


@pytest.fixture
def adjacent_surveys(tmp_path):
    return (
        write_raster(tmp_path / "magnetics.tif", make_random_fields(0, 1, SHAPE)),
        write_raster(tmp_path / "gravity.tif", make_random_fields(1, 1, SHAPE), origin=(WEST + 500, NORTH)),
    )


def test_mosaic_adjacent_surveys_raise(adjacent_surveys):
    with pytest.raises(UserError, match=r"side by side.*tiles.*Fill gaps"):
        open_test_predictors(*adjacent_surveys)


def test_mosaic_adjacent_surveys_with_fill_gaps_stay_separate(adjacent_surveys):
    assert open_test_predictors(*adjacent_surveys, fill_gaps=True).names == ("magnetics", "gravity")
