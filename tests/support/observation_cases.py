"""Helpers that the tests of engine/observations use with a `SampleWorkspace`."""

import numpy as np
from samples import get_targets_by_cell

SAMPLE_TABLE_COLUMNS = ("cells", "target", "is_hard_data", "is_training_sample", "groups", "origins")
CONSECUTIVE_GRID_SHAPE = (50, 50)


def write_consecutive_points(workspace, classes, **columns):
    """Write a point for each of `classes` in consecutive cells, in row-major order on `CONSECUTIVE_GRID_SHAPE`."""
    cells = [divmod(index, CONSECUTIVE_GRID_SHAPE[1]) for index in range(len(classes))]
    return workspace.write_points(cells, classes, **columns)


def write_random_stations(workspace, grid_size, station_count=60):
    """Write stations of the classes "west" and "east" at random cells of a square grid."""
    cells = np.random.default_rng(1).integers(grid_size, size=(station_count, 2))
    return workspace.write_points(cells, ["west" if column < grid_size / 2 else "east" for _, column in cells])


def write_class_table_text(workspace, text, encoding="utf-8"):
    path = workspace.make_unique_path(".csv")
    path.write_text(text, encoding)
    return path


def make_predictor_with_nodata(nodata_cell):
    """Return a random (20, 20) band with NaN at `nodata_cell`."""
    values = np.random.default_rng(0).random((20, 20))
    values[nodata_cell] = np.nan
    return values


def get_targets(inputs):
    """Return the class name or value of each sample, in row-major order."""
    return list(get_targets_by_cell(inputs.training_set).values())


def get_class_cells(training_set, class_name):
    return {cell for cell, target in get_targets_by_cell(training_set).items() if target == class_name}
