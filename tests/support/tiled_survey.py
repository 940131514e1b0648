"""A synthetic survey that spans several tiles, for tests of the `predict` command."""

import numpy as np
from arrays import make_random_fields, sample_random_cells
from rasters import GRID_ORIGIN, UTM_CRS, compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv

from exactforest.cli import main

CLASS_NAMES = np.array(["basalt", "granite", "schist"])


class TiledSurvey:
    """Two predictors and samples of three classes, in `directory`. At the default `shape`, one tile is all NoData.

    `true_codes` (row_count, column_count) and `sample_codes` (sample_count,) hold class codes, which start at 1.
    """

    def __init__(self, directory, shape=(270, 300), sample_count=90, cell_size=10.0, origin=GRID_ORIGIN, crs=UTM_CRS):
        self.directory = directory
        self.predictor_path = directory / "predictors.tif"

        latent_fields = make_random_fields(seed=0, count=3, shape=shape, smoothing_sigma=shape[0] / 12)
        predictor_stack = latent_fields[:2] + make_random_fields(seed=1, count=2, shape=shape) / 3
        predictor_stack[:, 250:, 250:] = np.nan
        predictor_stack[:, 20:24, 20:24] = np.nan
        write_raster(self.predictor_path, predictor_stack, nodata=np.nan, cell_size=cell_size, origin=origin, crs=crs)
        self.valid_mask = np.isfinite(predictor_stack[0])
        self.true_codes = latent_fields.argmax(axis=0) + 1

        self.cells = sample_random_cells(seed=0, stack=predictor_stack, count=sample_count)
        self.xy = compute_cell_centres(self.cells, cell_size=cell_size, origin=origin)
        self.sample_codes = self.true_codes[tuple(self.cells.T)]
        self.samples_path = self.write_samples("samples.csv", np.arange(sample_count))

    def write_samples(self, file_name, sample_indices):
        """Write the samples at `sample_indices` to a CSV file, and return its path."""
        path = self.directory / file_name
        write_sample_csv(path, self.xy[sample_indices], {"unit": CLASS_NAMES[self.sample_codes[sample_indices] - 1]})
        return path

    def get_values_at_samples(self, raster):
        """Return the values (band_count, sample_count) of `raster` (band_count, row_count, column_count)."""
        return raster[:, *self.cells.T]

    def build_argv(self, run_name, *options, samples_path=None):
        inputs = ["--predictors", self.predictor_path, "--samples", samples_path or self.samples_path]
        arguments = ["predict", *inputs, "--class-field", "unit", "--out", self.directory / run_name, *options]
        return [str(argument) for argument in arguments]

    def predict(self, run_name, *options, samples_path=None):
        """Run the `predict` command with `options`, and return its rasters by file stem."""
        assert main(self.build_argv(run_name, *options, samples_path=samples_path)) == 0
        return read_run_rasters(self.directory / run_name)


def read_run_rasters(run_directory):
    return {path.stem: read_raster(path) for path in run_directory.glob("*.tif")}


def assert_rasters_equal(actual, expected):
    """Compare two results of `read_run_rasters`."""
    assert actual.keys() == expected.keys()
    for name in expected:
        np.testing.assert_array_equal(actual[name], expected[name], err_msg=name)
