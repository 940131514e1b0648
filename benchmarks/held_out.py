"""The quality of two results of a default run's cross-validation: the accuracy estimate and the label error ranking.

    ./run python benchmarks/held_out.py CASE... [--seeds 3] [--threads N]

A CASE is a directory with case.json (predictors, categorical), train.csv and test.csv. The estimate is compared with
the accuracy on the test points. Then 2% of the training labels are each replaced by a random other class, and the last
column is the fraction of them that rank among the top 5% of likely label errors.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import create_parser, format_numbers, print_header, print_row

from exactforest.engine.models.registry import condition_model, fit_method
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.predict import PredictSettings
from exactforest.engine.settings.sources import RasterSource, VectorSource
from exactforest.engine.workflow.assessment import assess_accuracy
from exactforest.engine.workflow.inputs import load_inputs

CORRUPTED_FRACTION = 0.02
TOP_RANK_FRACTION = 0.05


class CaseScores(NamedTuple):
    test_accuracy: float
    out_of_fold_accuracy: float
    estimated_accuracy: float
    standard_error: float
    absolute_error: float
    label_error_recall: float


def fit_and_assess(training_set, settings):
    """Return the conditioned model and its `AccuracyAssessment`."""
    options = settings.method_options
    fitted_model = fit_method(settings.method, training_set, options, Feedback())
    model = condition_model(fitted_model, training_set, options.execution.threads, Feedback())
    return model, assess_accuracy(training_set, fitted_model, model, settings, Feedback())


def measure_label_error_recall(training_set, settings):
    generator = np.random.default_rng(settings.method_options.execution.seed)
    sample_count = len(training_set)
    class_count = len(training_set.class_names)
    corrupted_indices = generator.choice(sample_count, round(CORRUPTED_FRACTION * sample_count), replace=False)
    class_offsets = generator.integers(1, class_count, size=len(corrupted_indices))
    target = training_set.target.copy()
    target[corrupted_indices] = (target[corrupted_indices] + class_offsets) % class_count

    _, assessment = fit_and_assess(replace(training_set, target=target), settings)
    ranks = assessment.evaluation_result.label_error_ranks
    return np.mean(ranks[corrupted_indices] <= TOP_RANK_FRACTION * sample_count)


def score_case(case_directory, seed, thread_count):
    specification = json.loads((case_directory / "case.json").read_text())
    options = {
        "predictors": (RasterSource(str(case_directory / specification["predictors"])),),
        "categorical": tuple(specification["categorical"]),
        "samples": VectorSource(str(case_directory / "train.csv")),
        "class_field": "class",
        "seed": seed,
        "threads": thread_count,
        "out": Path("unused"),
    }
    settings = PredictSettings.from_flat_dict(options)
    inputs = load_inputs(settings, settings.method_options.execution, Feedback())
    test_set = inputs.load_test_set(VectorSource(str(case_directory / "test.csv")), Feedback())
    model, assessment = fit_and_assess(inputs.training_set, settings)
    test_accuracy = np.mean(model.predict(test_set.features, test_set.cells).argmax(axis=1) == test_set.target)
    return CaseScores(
        test_accuracy=test_accuracy,
        out_of_fold_accuracy=assessment.evaluation_result.scores.accuracy.value,
        estimated_accuracy=assessment.map_accuracy,
        standard_error=assessment.accuracy_estimate.accuracy.standard_error,
        absolute_error=abs(assessment.map_accuracy - test_accuracy),
        label_error_recall=measure_label_error_recall(inputs.training_set.training_samples, settings),
    )


def main():
    parser = create_parser(__doc__)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()

    print_header("Case", "Test accuracy", "Held out", "Estimate", "Standard error", "Absolute error", "Mislabels found")
    case_means = []
    for case_directory in arguments.cases:
        seed_scores = [score_case(case_directory, seed, arguments.threads) for seed in range(arguments.seeds)]
        case_means.append(np.mean(seed_scores, axis=0))
        print_row(case_directory.name, *format_numbers(case_means[-1]))
    print_row("Mean", *format_numbers(np.mean(case_means, axis=0)))


if __name__ == "__main__":
    main()
