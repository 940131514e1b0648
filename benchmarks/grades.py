"""Cross-validation of the regression methods on the logarithms of real grades, in map-like folds.

    ./run python benchmarks/grades.py DATA [--seeds 3] [--methods METHOD...]

DATA contains lapland/predictors.tif and raw/lapland_shapefiles. Zero grades are excluded. So is the target's own band,
which was interpolated from the same samples. The same folds also score scikit-learn's default forest and ordinary
kriging, whose exponential covariance and nugget are fitted by maximum likelihood.
"""

from functools import partial
from pathlib import Path

import numpy as np
from common import create_parser, print_header, print_row
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from exactforest.engine.models.registry import fit_and_condition
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import RasterSource, VectorSource
from exactforest.engine.settings.validate import CrossValidationOptions, ValidateValuesSettings
from exactforest.engine.validation.cross_validation import assign_folds, evaluate_method
from exactforest.engine.validation.evaluation import EvaluationSplit
from exactforest.engine.validation.scores import PredictionScores
from exactforest.engine.workflow.inputs import load_inputs

TILL_SAMPLE_PATH = "raw/lapland_shapefiles/IOCG_CLB_Till_Geochem_reg_511p.shp"
GRADE_FIELDS = ("Co_ppm_511", "Cu_ppm_511", "Fe_ppm_511", "Ni_ppm_511", "Zn_ppm_511")
BAND_COUNT = 12
INTERPOLATED_BAND_NUMBERS = {"Co_ppm_511": 10, "Cu_ppm_511": 11, "Fe_ppm_511": 12}


def create_ordinary_kriging():
    """Return a Gaussian process for coordinates in km. A constant kernel of large variance models the unknown mean."""
    mean_kernel = ConstantKernel(100, constant_value_bounds="fixed")
    exponential_kernel = ConstantKernel(0.5) * Matern(length_scale=10, nu=0.5)
    return GaussianProcessRegressor(mean_kernel + exponential_kernel + WhiteKernel(noise_level=0.3), normalize_y=True)


def load_till_samples(data_directory, grade_field, seed):
    """Return the `EvaluationSplit` of `grade_field` in Lapland's till, and the `MethodOptions` to fit it with."""
    excluded_band = INTERPOLATED_BAND_NUMBERS.get(grade_field)
    band_numbers = tuple(number for number in range(1, BAND_COUNT + 1) if number != excluded_band)
    options = {
        "predictors": (RasterSource(str(data_directory / "lapland/predictors.tif"), bands=band_numbers),),
        "samples": VectorSource(str(data_directory / TILL_SAMPLE_PATH)),
        "value_field": grade_field,
        "missing_values": (0,),
        "log": True,
        "seed": seed,
        "out": Path("unused"),
    }
    settings = ValidateValuesSettings.from_flat_dict(options)
    training_set = load_inputs(settings, settings.method_options.execution, Feedback()).training_set
    fold_indices = assign_folds(training_set, CrossValidationOptions(), seed)
    return EvaluationSplit(training_set, fold_indices), settings.method_options


def cross_validate_estimator(estimator, features, split):
    """Return the `PredictionScores` of the scikit-learn `estimator` on `features` `(sample_count, feature_count)`."""
    target = split.training_set.target
    predictions = np.empty((len(target), 1))
    for fold_index in np.unique(split.fold_indices):
        is_held_out = split.fold_indices == fold_index
        estimator.fit(features[~is_held_out], target[~is_held_out])
        predictions[is_held_out, 0] = estimator.predict(features[is_held_out])
    return PredictionScores(split.scorer, predictions)


def score_methods(data_directory, grade_field, seed, methods):
    """Return {name: `PredictionScores`} for `methods` and the two reference methods."""
    split, options = load_till_samples(data_directory, grade_field, seed)
    scores = {}
    for method in methods:
        fit_model = partial(fit_and_condition, method, options=options, feedback=Feedback())
        scores[method] = evaluate_method(fit_model, split, Feedback()).scores

    coordinates_km = split.training_set.coordinates_m / 1000
    scores["ordinary kriging"] = cross_validate_estimator(create_ordinary_kriging(), coordinates_km, split)
    forest = RandomForestRegressor(random_state=seed)
    scores["scikit-learn forest"] = cross_validate_estimator(forest, split.training_set.features, split)
    return scores


def format_coverage(seed_scores):
    if seed_scores[0].coverage is None:
        return "–"
    return f"{np.mean([scores.coverage.value for scores in seed_scores]):.1%}"


def main():
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--methods", nargs="+", default=["exact", "kriging"])
    arguments = parser.parse_args()

    print_header("Grade", "Method", "RMSE", "Inside the 80% interval")
    for grade_field in GRADE_FIELDS:
        runs = [score_methods(arguments.data, grade_field, seed, arguments.methods) for seed in range(arguments.seeds)]
        for method in runs[0]:
            seed_scores = [method_scores[method] for method_scores in runs]
            rmse = np.mean([scores.rmse.value for scores in seed_scores])
            print_row(grade_field, method, f"{rmse:.4f}", format_coverage(seed_scores))


if __name__ == "__main__":
    main()
