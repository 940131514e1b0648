"""The fraction of the contacts of each grade that lie within the stated tolerance of the true map's contacts.

    ./run python benchmarks/contact_accuracy.py DATA/lapland DATA/diamantina

Each directory contains predictors.tif, samples.csv, truth.tif and classes.csv. A point on a contact is correct if the
true map has both of the contact's units within the tolerance.
"""

import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import create_parser
from scipy.spatial import KDTree

from exactforest.engine.io.raster.read import read_raster_window
from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import VectorSource

POINTS_PER_CELL_WIDTH = 4


def run_command(*argv):
    subprocess.run(["exactforest", *argv, "--overwrite"], check=True, capture_output=True)


def predict_contacts(area_directory, work_directory):
    """Map the area with default options. Return its `Grid` and its layer of contacts."""
    run_directory = work_directory / "run"
    map_path = work_directory / "map.gpkg"
    inputs = ["--predictors", area_directory / "predictors.tif", "--samples", area_directory / "samples.csv"]
    run_command("predict", *inputs, "--class-field", "class", "--out", run_directory)
    run_command("polygons", "--run", run_directory, "--out", map_path)
    grid = open_run_directory(run_directory).grid
    return grid, read_layer(VectorSource(str(map_path), "contacts"), grid.crs, Feedback())


def build_class_trees(area_directory, grid):
    """Return {class name: `KDTree` of the centres of its cells on the true map}."""
    true_codes = read_raster_window(area_directory / "truth.tif", grid.full_window)[0]
    return {
        row["class"]: KDTree(grid.get_cell_centres(np.argwhere(true_codes == int(row["code"]))))
        for row in read_csv(area_directory / "classes.csv")
    }


def benchmark_contacts(area_directory, work_directory):
    grid, contacts = predict_contacts(area_directory, work_directory)
    class_trees = build_class_trees(area_directory, grid)
    tolerance_m = contacts.table.get_numbers("tolerance_m")[0]
    point_spacing = grid.transform[1] / POINTS_PER_CELL_WIDTH

    is_correct_by_grade = defaultdict(list)
    columns = [contacts.table.get_strings(field_name) for field_name in ("grade", "left_class", "right_class")]
    for line, grade, left_class, right_class in zip(contacts.geometries.values(), *columns, strict=True):
        points = [line.Value(distance).GetPoint_2D() for distance in np.arange(0, line.Length(), point_spacing)]
        left_distances, _ = class_trees[left_class].query(points)
        right_distances, _ = class_trees[right_class].query(points)
        is_correct_by_grade[grade].extend(np.maximum(left_distances, right_distances) <= tolerance_m)

    point_count = sum(map(len, is_correct_by_grade.values()))
    for grade, is_correct in sorted(is_correct_by_grade.items()):
        print(
            f"  {grade} contacts: {len(is_correct) / point_count:.0%} of the length, "
            f"{np.mean(is_correct):.0%} correct within {tolerance_m:.0f} m"
        )


def main():
    parser = create_parser(__doc__)
    parser.add_argument("area_directories", nargs="+", type=Path)
    for area_directory in parser.parse_args().area_directories:
        print(area_directory.name)
        with tempfile.TemporaryDirectory() as work_directory:
            benchmark_contacts(area_directory, Path(work_directory))


if __name__ == "__main__":
    main()
