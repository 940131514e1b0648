"""A small synthetic survey of three classes, for tests that need a run of the real `predict` task."""

import json

import numpy as np
from arrays import make_random_fields
from rasters import GRID_ORIGIN, UTM_CRS, read_raster, write_raster
from samples import RecordingFeedback, write_sample_csv

from exactforest import api
from exactforest.engine.io.tables.spreadsheet import read_csv

# The names exercise formula escaping, CSV quoting, XML escaping and non-ASCII text.
CLASS_NAMES = np.array(['=Gneiss, "banded" <&>', "Granite", "砂岩"], dtype=object)
GRID_SHAPE = (48, 60)


def run_task_with_log(task_name, **settings):
    """Run the task `task_name`, and return its result and its `RecordingFeedback`."""
    log = RecordingFeedback()
    result = api.run_task(task_name, feedback=log, **settings)
    return result, log


class SyntheticSurvey:
    """A predictor raster in `directory`, with three bands and a NoData hole, and one sample in each valid cell.

    `cells` and `xy` (sample_count, 2) and `sample_labels` (sample_count,) are shuffled, so any slice of them is a
    random subset. `true_labels` has the shape `GRID_SHAPE`.
    """

    def __init__(self, directory, cell_size=10.0, origin=GRID_ORIGIN, crs=UTM_CRS):
        self.directory = directory
        self.cell_size = cell_size
        self.origin = origin
        self.crs = crs

        latent_fields = make_random_fields(seed=1, count=3, shape=GRID_SHAPE, smoothing_sigma=6)
        noise = make_random_fields(seed=2, count=3, shape=GRID_SHAPE, smoothing_sigma=1)
        self.true_labels = CLASS_NAMES[latent_fields.argmax(axis=0)]
        self.predictor_stack = latent_fields + noise / 2
        self.predictor_stack[:, 20:24, 30:36] = np.nan
        self.raster = write_raster(
            directory / "predictors.tif", self.predictor_stack, cell_size=cell_size, origin=origin, crs=crs
        )

        generator = np.random.default_rng(0)
        self.cells = generator.permutation(np.argwhere(np.isfinite(self.predictor_stack[0])))
        offsets_in_cell = generator.uniform(0.001, 0.999, self.cells.shape)
        self.xy = self.to_map_coordinates(self.cells + offsets_in_cell)
        self.sample_labels = self.true_labels[tuple(self.cells.T)]

    def to_map_coordinates(self, positions):
        """Convert fractional (row, column) `positions` (..., 2) to (x, y)."""
        return np.asarray(positions)[..., ::-1] * (self.cell_size, -self.cell_size) + self.origin

    def format_wkt_coordinates(self, *positions):
        """Format fractional (row, column) `positions` as a WKT coordinate list."""
        return ", ".join(f"{x} {y}" for x, y in self.to_map_coordinates(positions))

    def make_box_wkt(self, top, left, bottom, right):
        """Return the WKT polygon between two rows and two columns."""
        ring = self.format_wkt_coordinates((top, left), (top, right), (bottom, right), (bottom, left), (top, left))
        return f"POLYGON (({ring}))"

    def predict(self, run_name, sample_indices, classes=None, **settings):
        """Run `predict` on the samples at `sample_indices`, and return the run directory and the log.

        The run directory is `directory / run_name`. `classes` (sample_count,) replaces `sample_labels`.
        """
        labels = self.sample_labels if classes is None else classes
        samples = write_sample_csv(
            self.directory / "samples.csv", self.xy[sample_indices], {"class": labels[sample_indices]}
        )
        run_directory = self.directory / run_name
        settings = {"predictors": (self.raster,), "threads": 1} | settings
        _, log = run_task_with_log("predict", samples=samples, class_field="class", out=run_directory, **settings)
        return run_directory, log


def read_predicted_labels(run_directory):
    """Return the predicted class names (row_count, column_count), with None for NoData."""
    class_names = [row["class"] for row in read_csv(run_directory / "classes.csv")]
    label_by_code = np.array([None, *class_names], dtype=object)
    class_codes = np.nan_to_num(read_raster(run_directory / "prediction.tif")[0]).astype(int)
    return label_by_code[class_codes]


def read_run_json(run_directory):
    return json.loads((run_directory / "run.json").read_bytes())
