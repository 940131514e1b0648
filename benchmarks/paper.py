"""The comparison table of Fouedjio (2021), on draws of a reconstruction of its simulated example.

    ./run python benchmarks/paper.py [--draws 10] [--size 200] [--per-class 125] [--trees 10000] [--realisations 1000]

Each method is fitted to the samples and scored on all unsampled cells. As in the paper, the plain forest has as many
trees as the conditioned one. The default method, exact, uses its default options.
"""

import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from common import create_parser, print_header, print_row

from exactforest.demo.files import CLASS_FIELD, write_example
from exactforest.demo.simulated import generate_paper_example
from exactforest.engine.core.constraints import Origin
from exactforest.engine.core.samples import TrainingSet
from exactforest.engine.models.registry import fit_and_condition
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.execution import ExecutionOptions
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.settings.predict import PredictSettings
from exactforest.engine.settings.sources import RasterSource, VectorSource
from exactforest.engine.validation.comparison import MethodComparison
from exactforest.engine.validation.cross_validation import evaluate_method
from exactforest.engine.validation.evaluation import EvaluationSplit
from exactforest.engine.workflow.inputs import load_inputs

# The paper's accuracy and Rand index. The available copy of it lacks the rows of its other two methods.
PUBLISHED_SCORES = {"forest": "0.619 / 0.734", "svm": "0.602 / 0.729"}


def build_test_set(example, training_set):
    """Return all cells of `example` that are not in `training_set`, with their true classes."""
    cells = np.argwhere(np.ones(example.true_classes.shape))
    cell_count = len(cells)
    full_set = TrainingSet(
        cells=cells,
        target=example.true_classes.ravel(),
        is_hard_data=np.zeros(cell_count, dtype=bool),
        is_training_sample=np.ones(cell_count, dtype=bool),
        groups=np.arange(cell_count),
        origins=np.full(cell_count, Origin.FIELD),
        features=example.predictors.reshape(-1, cell_count).T,
        predictor_grid=training_set.predictor_grid,
        class_names=training_set.class_names,
    )
    return full_set.select_rows(~training_set.contains_cells(cells))


def compare_methods(seed, arguments, work_directory):
    """Return the `MethodComparison` on the example that `seed` generates."""
    example = generate_paper_example(seed, arguments.size, arguments.per_class)
    paths = write_example(example, work_directory)
    common_options = {
        "predictors": tuple(RasterSource(str(path)) for path in paths.predictors),
        "samples": VectorSource(str(paths.stations)),
        "class_field": CLASS_FIELD,
        "seed": seed,
        "threads": arguments.threads,
        "out": work_directory,
    }
    settings = PredictSettings.from_flat_dict(common_options)
    training_set = load_inputs(settings, ExecutionOptions(), Feedback(), example.legend).training_set
    comparison = MethodComparison(EvaluationSplit(training_set, test_set=build_test_set(example, training_set)))

    options_by_method = {
        "exact-published": {"trees": arguments.trees, "realisations": arguments.realisations},
        "forest": {"trees": arguments.trees},
        "svm": {},
        "regression-kriging": {},
        "exact": {},
    }
    for method, extra_options in options_by_method.items():
        options = MethodOptions.from_flat_dict(common_options | extra_options)
        fit_model = partial(fit_and_condition, method, options=options, feedback=Feedback())
        try:
            comparison.results[method] = evaluate_method(fit_model, comparison.split, Feedback())
        except UserError as error:
            comparison.failures[method] = str(error)
    return comparison


def format_mean_and_std(values):
    std = np.std(values, ddof=1) if len(values) > 1 else 0
    return f"{np.mean(values):.3f} ± {std:.3f}"


def main():
    parser = create_parser(__doc__)
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--per-class", type=int, default=125)
    parser.add_argument("--trees", type=int, default=10_000)
    parser.add_argument("--realisations", type=int, default=1000)
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()

    score_rows_by_method = defaultdict(list)
    for seed in range(arguments.draws):
        with tempfile.TemporaryDirectory() as work_directory:
            comparison = compare_methods(seed, arguments, Path(work_directory))
        for method, result in comparison.results.items():
            scores = result.scores
            score_row = [float(score.value) for score in (scores.accuracy, scores.rand_index, scores.brier_score)]
            score_rows_by_method[method].append(score_row)
            print(f"draw {seed}, {method}:", *np.round(score_row, 3), file=sys.stderr, flush=True)
        for method in comparison.failures:
            print(f"draw {seed}, {method}:", comparison.format_note(method), file=sys.stderr, flush=True)

    print("Mean ± standard deviation over the draws.\n")
    print_header("Method", "Draws", "Accuracy", "Rand index", "Brier score", "The paper's accuracy / Rand index")
    for method, score_rows in score_rows_by_method.items():
        summaries = [format_mean_and_std(values) for values in np.transpose(score_rows)]
        print_row(f"`{method}`", len(score_rows), *summaries, PUBLISHED_SCORES.get(method, "–"))


if __name__ == "__main__":
    main()
