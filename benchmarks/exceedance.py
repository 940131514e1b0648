"""The calibration of exceedance probabilities.

    ./run python benchmarks/exceedance.py DATA [--grades FIELD...]

The samples are Lapland's till as in grades.py, in map-like folds, with cut-offs at the 50th, 75th and 90th
percentiles. The calibration error is the mean absolute difference between probability and frequency in ten equal bins,
weighted by their sample counts.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import create_parser, format_numbers, print_header, print_row
from grades import GRADE_FIELDS, load_till_samples

from exactforest.engine.models.registry import fit_and_condition
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.validation.cross_validation import evaluate_method

CUTOFF_PERCENTILES = (50, 75, 90)
BIN_COUNT = 10


class ExceedanceScores(NamedTuple):
    calibration_error: float
    brier_score: float


def compute_calibration_error(probabilities, is_above):
    bin_indices = np.minimum(probabilities * BIN_COUNT, BIN_COUNT - 1).astype(int)
    return np.abs(np.bincount(bin_indices, weights=probabilities - is_above)).sum() / len(probabilities)


def score_cutoffs(data_directory, grade_field):
    """Yield the `ExceedanceScores` at each of `CUTOFF_PERCENTILES`."""
    split, options = load_till_samples(data_directory, grade_field, seed=0)
    training_set = split.training_set
    cutoffs = tuple(np.percentile(training_set.target, CUTOFF_PERCENTILES))
    fit_model = partial(fit_and_condition, "exact", options=options, feedback=Feedback())

    def fit_exceedance_model(fold_set):
        return fit_model(fold_set).with_cutoffs(cutoffs)

    outputs = evaluate_method(fit_exceedance_model, split, Feedback()).predictions
    for cutoff, probabilities in zip(cutoffs, outputs[:, -len(cutoffs) :].T, strict=True):
        is_above = training_set.target > cutoff
        yield ExceedanceScores(
            calibration_error=compute_calibration_error(probabilities, is_above),
            brier_score=np.mean((probabilities - is_above) ** 2),
        )


def main():
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--grades", nargs="*", default=GRADE_FIELDS)
    arguments = parser.parse_args()

    print_header("Grade", "Percentile", "Calibration error", "Brier score")
    for grade_field in arguments.grades:
        for percentile, scores in zip(CUTOFF_PERCENTILES, score_cutoffs(arguments.data, grade_field), strict=True):
            print_row(grade_field, percentile, *format_numbers(scores, decimal_count=4))


if __name__ == "__main__":
    main()
