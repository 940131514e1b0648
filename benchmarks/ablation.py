"""The change in accuracy and Brier score when one statistical constant of the default method is varied.

    ./run python benchmarks/ablation.py SHARED [--only NAME...]

Each field of `MethodConstants` is halved and doubled, unless `ALTERNATIVE_VALUES` lists other values, which switch
its step off where that is possible. It is scored on the test points of the cases that use it. The rows `seed` show the
noise. The output is a Markdown table.
"""

import json
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import numpy as np
from common import create_parser, print_header, print_row

from exactforest.engine.core.samples import TrainingSet
from exactforest.engine.models.exact import method
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS, MethodConstants, TreeConfiguration
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.runtime.threads import limit_blas_threads
from exactforest.engine.settings.conversion import validate_options
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.settings.predict import PredictSettings
from exactforest.engine.settings.sources import VectorSource
from exactforest.engine.validation.scores import compute_brier_scores
from exactforest.engine.workflow.inputs import load_inputs

SEED = 1
MAX_TEST_POINTS = 2000
CUTOFF_QUANTILES = (0.5, 0.9)
CASE_NAMES = {
    "classes": [
        f"cases/{name}"
        for name in ("diamantina", "diamantina_traverses", "lapland_clusters", "ebergotzen", "meuse", "simulated")
    ],
    "structure": ["structural/hamersley_traverses", "structural/rockies_traverses"],
    "old map": ["revision/diamantina", "revision/hamersley"],
    "values": ["cases/diamantina_traverses", "cases/lapland_clusters"],
}
# A constant belongs to the first group that has a word of its name, and otherwise to "classes".
GROUP_KEYWORDS = {
    "structure": (
        *("bedding", "dip", "elevation", "fault", "auxiliary", "field_", "fold_", "throw", "thickness", "tabular"),
        *("slope_ratio", "vertical_gradient", "contact_correlation", "order_adjacency"),
    ),
    "old map": ("prior_map", "name_match", "linework"),
    "values": ("regression", "target_level", "quantile"),
}
RANDOM_FOREST_TREE = TreeConfiguration(DEFAULT_CONSTANTS.spatial_tree_configurations[1].feature_groups)
ALTERNATIVE_VALUES = {
    "winsorising_fraction": [0, 0.01],
    "anisotropy_strengths": [(0,), (6.5,)],
    "calibration_weight": [0, 1],
    "max_discriminant_count": [0, 8],
    "min_discriminant_reliability": [0, 0.9],
    "spatial_tree_configurations": [(RANDOM_FOREST_TREE,)],
    "nonspatial_tree_configuration": [RANDOM_FOREST_TREE],
    "min_forest_weight": [0, 0.3],
    "max_forest_weight": [0.45, 1],
    "max_weight_transfer": [0, 1],
    "imbalance_exponent": [0, 0.3],
    "max_shrinkage": [0, 1],
    "sharpening_exponent": [1, 1.2],
    "max_smoothing_sigma": [0, 0.2],
    "min_unsmoothed_weight": [0, 0.5],
    "prior_map_smoothing_sigmas": [(0.06, 0.175), (0.24, 0.7)],
    "prior_map_initial_weight": [0.4, 1],
}


@dataclass(frozen=True)
class Case:
    training_set: TrainingSet
    test_cells: np.ndarray
    test_features: np.ndarray
    test_target: np.ndarray


@cache
def load_class_case(directory):
    specification = json.loads((directory / "case.json").read_text())
    predictor_path = (directory / specification["predictors"]).resolve()
    options = {
        "predictors": [predictor_path],
        "categorical": specification["categorical"],
        "samples": directory / "train.csv",
        "class_field": "class",
        "out": "unused",
    }
    for flag, value in specification.get("evidence", {}).items():
        path = predictor_path.parent / value
        options[flag.removeprefix("--").replace("-", "_")] = path if path.is_file() else value
    settings = PredictSettings.from_flat_dict(validate_options(PredictSettings.get_options(), options))
    inputs = load_inputs(settings, settings.method_options.execution, Feedback())
    test_set = inputs.load_test_set(VectorSource(str(directory / "test.csv")), Feedback())
    test_set = test_set.select_rows(test_set.target < len(inputs.training_set.class_names))
    test_set = test_set.subsample_rows(MAX_TEST_POINTS, seed=0)
    return Case(inputs.training_set, test_set.cells, test_set.features, test_set.target)


@cache
def load_value_case(directory):
    """Return the case with its last predictor as a continuous target, to be predicted from the others."""
    case = load_class_case(directory)
    grid = case.training_set.predictor_grid
    reduced_grid = replace(
        grid,
        predictor_names=grid.predictor_names[:-1],
        is_categorical=grid.is_categorical[:-1],
        overview=grid.overview[:-1],
        read_window=lambda window: grid.read_window(window)[:-1],
    )
    features = case.training_set.features
    training_set = replace(
        case.training_set,
        predictor_grid=reduced_grid,
        features=features[:, :-1],
        target=features[:, -1].astype(float),
        class_names=(),
    )
    return Case(training_set, case.test_cells, case.test_features[:, :-1], case.test_features[:, -1])


def score_case(case, constants, seed):
    """Return the accuracy and the Brier score. For values, they are those of exceeding each of `CUTOFF_QUANTILES`."""
    training_set = case.training_set
    options = MethodOptions.from_flat_dict({"seed": seed})
    with limit_blas_threads():
        fitted_model = method.fit(training_set, options, Feedback(), constants=constants)
        model = fitted_model.condition(training_set, None, Feedback())
        if training_set.is_regression:
            cutoffs = np.quantile(training_set.target, CUTOFF_QUANTILES)
            outputs = model.with_cutoffs(tuple(cutoffs)).predict(case.test_features, case.test_cells)
            exceedance = outputs[:, -len(cutoffs) :].ravel()
            probabilities = np.column_stack([1 - exceedance, exceedance])
            target = (case.test_target[:, np.newaxis] > cutoffs).ravel().astype(int)
        else:
            probabilities = model.predict(case.test_features, case.test_cells)
            target = case.test_target
    return np.mean(probabilities.argmax(axis=1) == target), compute_brier_scores(probabilities, target).mean()


@cache
def score_group(shared_directory, group, constants, seed=SEED):
    load_case = load_value_case if group == "values" else load_class_case
    return np.mean([score_case(load_case(shared_directory / name), constants, seed) for name in CASE_NAMES[group]], 0)


def find_group(name):
    groups = (group for group, keywords in GROUP_KEYWORDS.items() if any(keyword in name for keyword in keywords))
    return next(groups, "classes")


def list_alternatives(name):
    if name in ALTERNATIVE_VALUES:
        return ALTERNATIVE_VALUES[name]
    default = getattr(DEFAULT_CONSTANTS, name)
    return [default // 2 if isinstance(default, int) else default / 2, 2 * default]


def print_changes(name, group, values, changes):
    cells = [
        f"{value}: {100 * accuracy:+.1f} / {brier:+.4f}"
        for value, (accuracy, brier) in zip(values, changes, strict=True)
    ]
    print_row(f"`{name}`", group, *cells)


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", nargs="+", default=[field.name for field in fields(MethodConstants)])
    arguments = parser.parse_args()

    print_header("Constant", "Cases", "Value: change in accuracy (points) / in Brier score", "")
    for group in dict.fromkeys(map(find_group, arguments.only)):
        baseline = score_group(arguments.shared, group, DEFAULT_CONSTANTS)
        seeds = (SEED + 1, SEED + 2)
        changes = [score_group(arguments.shared, group, DEFAULT_CONSTANTS, seed) - baseline for seed in seeds]
        print_changes("seed", f"{group}: {baseline[0]:.3f} / {baseline[1]:.4f}", seeds, changes)

    for name in arguments.only:
        group = find_group(name)
        baseline = score_group(arguments.shared, group, DEFAULT_CONSTANTS)
        values = list_alternatives(name)
        variants = [replace(DEFAULT_CONSTANTS, **{name: value}) for value in values]
        changes = [score_group(arguments.shared, group, constants) - baseline for constants in variants]
        labels = ["random-forest trees" if "tree_configuration" in name else value for value in values]
        print_changes(name, group, labels, changes)


if __name__ == "__main__":
    main()
