"""Held-out RMSE and 80% coverage of a composition, beside those of one map of values for each part.

    ./run python benchmarks/composition.py SHARED [--folds 3]

The samples are the soil textures of Ebergötzen, in random folds. All maps are made from, and scored against, parts
that are rescaled to 100. The scores are those of the written rasters.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, format_numbers, print_header, print_row

from exactforest import api

PART_NAMES = ("sand", "silt", "clay")
CATEGORICAL_NAMES = ("PRMGEO6", "LNCCOR6")


def predict_fold(area_directory, training_rows, test_xy):
    """Return the mean, P10 and P90 of both methods, as `(2, point_count, 3, part_count)`."""
    from cases import Raster

    def read_statistics(run):
        return np.hstack([Raster.read(path).at(test_xy) for path in (run.mean, run.quantiles)])

    with tempfile.TemporaryDirectory() as directory:
        samples_path = Path(directory, "samples.csv")
        np.savetxt(samples_path, training_rows, "%.10g", ",", header=",".join(["x", "y", *PART_NAMES]), comments="")
        options = {
            "predictors": area_directory / "predictors.tif",
            "categorical": CATEGORICAL_NAMES,
            "samples": samples_path,
        }
        joint_run = api.predict_composition(**options, value_fields=PART_NAMES, out=Path(directory, "joint"))
        separate_runs = [
            api.predict_values(**options, value_field=name, quantiles=(0.1, 0.9), out=Path(directory, name))
            for name in PART_NAMES
        ]
        separate_statistics = np.stack([read_statistics(run) for run in separate_runs], axis=-1)
        return np.array([read_statistics(joint_run).reshape(separate_statistics.shape), separate_statistics])


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)
    area_directory = arguments.shared / "data" / "ebergotzen"
    rows = np.loadtxt(area_directory / "texture.csv", delimiter=",", skiprows=1)
    parts = rows[:, 2:]
    parts *= 100 / parts.sum(axis=1, keepdims=True)
    fold_indices = np.random.default_rng(0).permutation(len(rows)) % arguments.folds
    statistics = np.empty((2, len(rows), 3, len(PART_NAMES)))
    for fold_index in range(arguments.folds):
        is_test = fold_indices == fold_index
        statistics[:, is_test] = predict_fold(area_directory, rows[~is_test], rows[is_test, :2])

    headings = [f"{score}, {name}" for score in ("RMSE", "Coverage") for name in PART_NAMES]
    print_header("Method", "RMSE", *headings, "Least sum", "Greatest sum")
    for method, method_statistics in zip(("Composition", "Separate maps"), statistics, strict=True):
        mean, lower, upper = method_statistics.swapaxes(0, 1)
        squared_errors = np.square(mean - parts)
        errors = np.sqrt([squared_errors.mean(), *squared_errors.mean(axis=0)])
        coverages = np.mean((lower <= parts) & (parts <= upper), axis=0)
        sums = mean.sum(axis=1)
        print_row(method, *format_numbers([*errors, *coverages], 2), *format_numbers([sums.min(), sums.max()], 1))


if __name__ == "__main__":
    main()
