"""Zeros that resemble fill, with and without samples on them."""

import numpy as np
import pytest
from arrays import make_random_fields
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv

from exactforest import api
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runs.predictors import open_run_predictors
from exactforest.engine.runtime.feedback import Feedback

SHAPE = (30, 45)
IS_WEST = np.indices(SHAPE)[1] < 15
EASTERN_CELLS = [(row, column) for row in range(2, 30, 6) for column in (20, 30, 40)]
WESTERN_CELLS = [(5, 5), (15, 8), (25, 3)]


def predict(directory, cells, background, **options):
    """Map a single predictor that is 0 in the west, and about `background` elsewhere."""
    values = np.where(IS_WEST, 0, background + 10 * make_random_fields(0, 1, SHAPE)[0]).astype(np.float32)
    units = ["granite" if column < 25 else "shale" for _, column in cells]
    return api.predict(
        predictors=write_raster(directory / "cover.tif", values),
        samples=write_sample_csv(directory / "samples.csv", compute_cell_centres(np.array(cells)), {"unit": units}),
        class_field="unit",
        trees=4,
        out=directory / "run",
        **options,
    )


def test_zeros_without_samples_are_fill(tmp_path):
    run = predict(tmp_path, EASTERN_CELLS, 50)
    assert np.array_equal(np.nan_to_num(read_raster(run.prediction)[0]) == 0, IS_WEST)


@pytest.mark.parametrize(("background", "options"), [(50, {}), (5000, {"cell_size": 15})])
def test_zeros_with_samples_are_data(tmp_path, background, options):
    run = predict(tmp_path, EASTERN_CELLS + WESTERN_CELLS, background, **options)
    assert (read_raster(run.prediction) > 0).all()
    assert run.record["samples"] == {"binding": 18}


def test_zeros_with_samples_stay_data_in_later_steps(tmp_path):
    predict(tmp_path, EASTERN_CELLS + WESTERN_CELLS, 50)
    predictors = open_run_predictors(open_run_directory(tmp_path / "run"), None, 1, Feedback())
    assert predictors.read_cells(np.array([[0, 0]])).tolist() == [[0]]

    applied = api.apply(run=tmp_path / "run", predictors=tmp_path / "cover.tif", out=tmp_path / "applied")
    assert (read_raster(applied.prediction) > 0).all()
