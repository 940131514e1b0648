"""The spatial multinomial logit of Cao, Kyriakidis and Goodchild (2011).

The logit of a class is linear in the predictors, plus a latent Gaussian field. At its posterior mode that field is a
weighted sum of covariances with the samples, so the fit is a ridge-penalised logistic regression on the whitened
covariances. Many samples are represented by a subset of knots, as in the Nyström approximation.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, override

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist
from scipy.special import softmax

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...settings.methods import MethodOptions
from ...validation.folds import FoldSplit, build_fold_splits
from ..tuning import search_hyperparameters
from .regression_kriging import fit_multinomial_logit

_MAX_KNOT_COUNT = 400
_MAX_SAMPLE_COUNT = 5000
_MAX_TUNING_SAMPLE_COUNT = 1000
_RELATIVE_RANGES = (2, 8, 32)  # In sample spacings.
_STANDARD_DEVIATIONS = (1, 3, 9)  # Of the latent field, in logits.
_ALTERNATIVE_ITERATION_COUNT = 2


class LatentCovariance(NamedTuple):
    """An exponential covariance function."""

    range_m: float  # The distance at which the correlation is 1/e.
    standard_deviation: float

    def compute_correlations(self, coordinates_m: FloatArray, knots_m: FloatArray) -> FloatArray:
        return np.exp(cdist(coordinates_m, knots_m) / -self.range_m)


@dataclass
class SpatialLogit(Classifier):
    covariance: LatentCovariance
    encoding: FeatureEncoding
    cell_size_m: tuple[float, float]
    knots_m: FloatArray  # (knot_count, 2)
    coefficients: FloatArray  # (column_count, class_count)
    knot_weights: FloatArray  # (knot_count, class_count)
    intercepts: FloatArray  # (class_count,); -inf for a class without samples

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        def compute_latent_field(coordinates_m: FloatArray) -> FloatArray:
            return self.covariance.compute_correlations(coordinates_m, self.knots_m) @ self.knot_weights

        latent_field = apply_in_chunks(compute_latent_field, cells * np.array(self.cell_size_m), len(self.knots_m))
        return softmax(self.encoding(features) @ self.coefficients + latent_field + self.intercepts, axis=1)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {"range": self.covariance.range_m, "standard_deviation": self.covariance.standard_deviation}


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> SpatialLogit:
    seed = options.execution.seed
    samples = training_set.training_samples.subsample_rows(_MAX_SAMPLE_COUNT, seed)
    tuning_samples = samples.subsample_rows(_MAX_TUNING_SAMPLE_COUNT, seed)

    def compute_loss(covariance: LatentCovariance, fold: FoldSplit) -> float:
        model = _fit_logit(tuning_samples.select_rows(fold.train_indices), covariance, seed)
        test_samples = tuning_samples.select_rows(tuning_samples.select_observed_indices(fold.test_indices))
        return np.square(model.predict(test_samples.features, test_samples.cells) - test_samples.encoded_target).sum()

    ranges_m = [relative_range * samples.sample_spacing_m for relative_range in _RELATIVE_RANGES]
    search_steps = (
        lambda best: [best._replace(standard_deviation=deviation) for deviation in _STANDARD_DEVIATIONS],
        lambda best: [best._replace(range_m=range_m) for range_m in ranges_m],
    )
    initial_covariance = LatentCovariance(ranges_m[1], _STANDARD_DEVIATIONS[1])
    folds = build_fold_splits(tuning_samples, seed)
    thread_count = options.execution.threads
    covariance, _ = search_hyperparameters(
        compute_loss, initial_covariance, search_steps, folds, thread_count, feedback
    )
    model = _fit_logit(samples, covariance, seed)
    for _ in range(_ALTERNATIVE_ITERATION_COUNT if samples.is_alternative.any() else 0):
        feedback.check_cancelled()
        samples = samples.resolve_alternatives(model.predict(samples.features, samples.cells)[samples.is_alternative])
        model = _fit_logit(samples, covariance, seed)
    return model


def _fit_logit(samples: TrainingSet, covariance: LatentCovariance, seed: int) -> SpatialLogit:
    encoding = fit_encoding(samples, standardise=True)
    knots_m = samples.subsample_rows(_MAX_KNOT_COUNT, seed).coordinates_m
    cholesky_factor = linalg.cholesky(covariance.compute_correlations(knots_m, knots_m))
    whitening = linalg.solve_triangular(cholesky_factor, covariance.standard_deviation * np.eye(len(knots_m)))
    latent_columns = covariance.compute_correlations(samples.coordinates_m, knots_m) @ whitening
    design = np.column_stack([encoding(samples.features), latent_columns])
    coefficients, intercepts = fit_multinomial_logit(design, samples.encoded_target)
    predictor_coefficients, latent_coefficients = np.split(coefficients, [-len(knots_m)])
    cell_size_m = samples.predictor_grid.cell_size_m
    knot_weights = whitening @ latent_coefficients
    return SpatialLogit(covariance, encoding, cell_size_m, knots_m, predictor_coefficients, knot_weights, intercepts)
