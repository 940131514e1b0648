"""The bias of the estimated accuracy with dense samples, and with an old map that was drawn from the samples.

    ./run python benchmarks/estimate_bias.py SHARED [--draws 2]

Samples are drawn at random from the true maps in SHARED/data. The old map is the polygons of a first run, on all or a
part of the samples, or on others. The true accuracy is measured on the unsampled cells.
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, print_header, print_row
from true_map import read_true_map

from exactforest import api

AREA_NAMES = ("diamantina", "hamersley", "lapland")
# The number of samples, and the part of the shuffled cells from which the old map is drawn.
DESIGNS = {
    "5,000 samples": (5000, None),
    "Old map from all 200 samples": (200, slice(200)),
    "Old map from 140 of them": (200, slice(140)),
    "Old map from 70 of them": (200, slice(70)),
    "Old map from 200 others": (200, slice(200, 400)),
}


def run_prediction(area_directory, true_map, work_directory, sample_indices, **options):
    sample_path = work_directory / "samples.csv"
    true_map.write_samples(sample_path, sample_indices)
    return api.predict(
        predictors=area_directory / "predictors.tif",
        samples=sample_path,
        class_field="class",
        out=work_directory / "run",
        overwrite=True,
        feedback=api.Feedback(),
        **options,
    )


def measure_bias(area_directory, design, seed):
    """Return the estimated and the true accuracy, and whether the run took its old map as drawn from the samples."""
    sample_count, old_map_slice = DESIGNS[design]
    true_map = read_true_map(area_directory)
    cell_indices = np.random.default_rng(seed).permutation(len(true_map.cells))
    with tempfile.TemporaryDirectory() as directory:
        predict = partial(run_prediction, area_directory, true_map, Path(directory))
        options = {}
        if old_map_slice:
            first_run = predict(cell_indices[old_map_slice])
            polygons = api.polygons(run=first_run, out=Path(directory) / "map.gpkg", feedback=api.Feedback())
            options["old_map"] = f"{polygons.out}|layername=units"
        run = predict(cell_indices[:sample_count], **options)
        predicted_indices = true_map.read_values(run.prediction).astype(int) - 1
        record = run.record
    is_correct = np.array(run.class_names, dtype=int)[predicted_indices] == true_map.class_codes
    estimate = record["vouched"]["accuracy"] if "vouched" in record else record["estimated_accuracy"]
    return estimate, is_correct[cell_indices[sample_count:]].mean(), "old_map_dependent" in record["held_out"]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--draws", type=int, default=2)
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)

    print_header("Design", "Estimated", "True", "Largest excess", "Old maps taken as drawn from the samples")
    for design in DESIGNS:
        draws = [
            measure_bias(arguments.shared / "data" / area_name, design, seed)
            for area_name in AREA_NAMES
            for seed in range(arguments.draws)
        ]
        estimates, accuracies, is_dependent = np.transpose(draws)
        print_row(
            design,
            f"{estimates.mean():.3f}",
            f"{accuracies.mean():.3f}",
            f"{np.max(estimates - accuracies):+.3f}",
            f"{is_dependent.sum():.0f} of {len(draws)}",
        )


if __name__ == "__main__":
    main()
