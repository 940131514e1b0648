"""Sample selections and readers of run directories, for the tests of `predict` with a previous run.

A `selection` is a slice or an index array into the samples of a `SyntheticSurvey`.
"""

import json

import numpy as np
from field_area import read_predicted_labels, read_run_json
from rasters import read_raster

from exactforest.engine.io.tables.spreadsheet import read_csv

BASE_SAMPLES = slice(60)
UPDATE_SAMPLES = slice(80)


def predict_base_run(survey):
    """Predict from `BASE_SAMPLES` with a non-default seed and tree count, and return the run directory."""
    run_directory, _ = survey.predict("base", BASE_SAMPLES, seed=7, trees=32)
    return run_directory


def assign_other_label(labels, sample_index):
    """Return a copy of `labels` in which the sample at `sample_index` has another existing class."""
    changed_labels = labels.copy()
    changed_labels[sample_index] = next(label for label in labels if label != labels[sample_index])
    return changed_labels


def edit_run_json(run_directory, **entries):
    metadata = read_run_json(run_directory) | entries
    (run_directory / "run.json").write_text(json.dumps(metadata))


def is_full_fit(run_directory):
    return read_run_json(run_directory)["update"]["full_fit"]


def read_blind_test(run_directory):
    return read_run_json(run_directory)["update"]["blind_test"]


def read_probabilities(run_directory):
    return read_raster(run_directory / "probabilities.tif")


def read_class_names(run_directory):
    return [row["class"] for row in read_csv(run_directory / "classes.csv")]


def read_class_colours(run_directory):
    """Return (class name, colour) pairs in the order of the class codes."""
    return [(row["class"], row["colour"]) for row in read_csv(run_directory / "classes.csv")]


def read_sample_predictions(survey, run_directory, selection=slice(None)):
    """Return the predicted class name at each sample of `selection`."""
    rows, columns = survey.cells[selection].T
    return read_predicted_labels(run_directory)[rows, columns]


def honours_samples(survey, run_directory, selection, labels=None):
    """Return whether the prediction equals `labels`, by default the true ones, at every sample of `selection`."""
    if labels is None:
        labels = survey.sample_labels
    return np.array_equal(read_sample_predictions(survey, run_directory, selection), labels[selection])
