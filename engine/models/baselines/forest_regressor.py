"""A random forest regressor whose predictive distribution is the calibrated spread of its trees."""

from dataclasses import dataclass, replace
from typing import Any, Self, override

import numpy as np

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.encoding import FeatureEncoding
from ...core.model import INTERVAL_QUANTILES, ProbabilisticRegressor
from ...core.samples import TrainingSet
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.execution import ExecutionOptions
from ...validation.cross_validation import FitFunction, fit_fold_models
from ...validation.folds import DEFAULT_FOLD_COUNT, assign_matched_folds
from ..plain_forest import DEFAULT_TREE_COUNT, PlainForest, TreeParameters, fit_plain_forest

_MIN_TREE_COUNT = 16  # Fewer trees cannot resolve the quantiles.
_MAX_TREE_COUNT = 2000
_CALIBRATION_SAMPLE_COUNT = 1500  # No more folds are fitted once this many samples have been held out.
_MIN_INFLATION_FACTOR = 0.5
_MAX_INFLATION_FACTOR = 8.0
_MIN_HALF_WIDTH = 1e-100  # Avoids division by zero where all trees agree.
_ROUNDING_TOLERANCE = 1e-5  # A spread below this fraction of the target's standard deviation is rounding error.
_CHUNK_SIZE_FACTOR = 8  # Enlarges chunks to a few megabytes, because a tree costs more per point on fewer points.


@dataclass
class BaselineForestRegressor(ProbabilisticRegressor):
    """The spread of the trees understates their error, so deviations from their mean are inflated by one factor."""

    forest: PlainForest
    quantile_levels: tuple[float, ...] = INTERVAL_QUANTILES
    inflation_factor: float = 1.0
    min_ensemble_range: float = 0.0  # Trees whose predictions span no more than this are taken to agree.
    bounds: tuple[float, float] = (-np.inf, np.inf)  # On the modelled scale.
    is_log_transformed: bool = False  # If True, the trees predict logarithms and the outputs are back-transformed.
    cutoffs: tuple[float, ...] = ()

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        values_per_point = max(1, len(self.forest.trees) // _CHUNK_SIZE_FACTOR)
        return apply_in_chunks(self._predict_chunk, self.forest.encoding(features), values_per_point)

    @override
    def with_inverse_transform(self, quantile_levels: tuple[float, ...], is_log_transformed: bool) -> Self:
        return replace(self, quantile_levels=quantile_levels, is_log_transformed=is_log_transformed)

    @override
    def with_cutoffs(self, cutoffs: tuple[float, ...]) -> Self:
        return replace(self, cutoffs=cutoffs)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {**self.forest.get_selected_parameters(), "widening": self.inflation_factor}

    def _predict_chunk(self, design: FloatArray) -> FloatArray:
        ensemble_mean, deviations = self._compute_deviations(design)
        values = np.clip(ensemble_mean + deviations, *self.bounds)
        exceedance_probabilities = [(values > cutoff).mean(axis=1) for cutoff in self.cutoffs]
        if self.is_log_transformed:
            np.exp(values, out=values)
        offsets = values - values[:, :1]  # If all trees agree, the standard deviation is then exactly 0.
        mean = values[:, 0] + offsets.mean(axis=1)
        quantiles = _interpolate_quantiles(values, self.quantile_levels)
        return np.column_stack([mean, offsets.std(axis=1), quantiles, *exceedance_probabilities])

    def _compute_deviations(self, design: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the trees' mean (point_count, 1) and their sorted, inflated deviations (point_count, tree_count)."""
        tree_predictions = np.array([tree.predict(design)[:, 0] for tree in self.forest.trees])
        tree_predictions = tree_predictions.T.astype(float, order="C")
        ensemble_mean = tree_predictions.mean(axis=1, keepdims=True)
        deviations = (tree_predictions - ensemble_mean).astype(np.float32)
        deviations.sort(axis=1)
        ensemble_range = deviations[:, -1:] - deviations[:, :1]
        deviations *= np.where(ensemble_range > self.min_ensemble_range, self.inflation_factor, 0.0)
        return ensemble_mean, deviations


def _interpolate_quantiles(sorted_values: FloatArray, levels: tuple[float, ...]) -> FloatArray:
    """Return the quantiles (point_count, level_count) of `sorted_values` (point_count, tree_count).

    Weibull plotting positions are used, because a new value is equally likely to fall in any gap between the others.
    """
    tree_count = sorted_values.shape[1]
    positions = np.clip(np.multiply(levels, tree_count + 1) - 1, 0, tree_count - 1)
    lower_values = sorted_values[:, np.floor(positions).astype(int)]
    upper_values = sorted_values[:, np.ceil(positions).astype(int)]
    return lower_values + (positions % 1) * (upper_values - lower_values)


def fit_forest_regressor(
    training_set: TrainingSet,
    encoding: FeatureEncoding,
    tree_parameters: TreeParameters,
    tree_count: int,
    options: ExecutionOptions,
    feedback: Feedback,
) -> BaselineForestRegressor:
    if not _MIN_TREE_COUNT <= tree_count <= _MAX_TREE_COUNT:
        message = tr("“Trees” is {count}, but a map of values takes {minimum} to {maximum} trees.")
        raise UserError(message.format(count=tree_count, minimum=_MIN_TREE_COUNT, maximum=_MAX_TREE_COUNT))

    def fit_fold(fold_training_set: TrainingSet) -> BaselineForestRegressor:
        fold_samples = fold_training_set.training_samples
        fold_tree_count = min(tree_count, DEFAULT_TREE_COUNT)
        return BaselineForestRegressor(
            fit_plain_forest(fold_samples, encoding, tree_parameters, fold_tree_count, options, feedback)
        )

    inflation_factor = _calibrate_inflation_factor(fit_fold, training_set, options.seed, feedback)
    return BaselineForestRegressor(
        fit_plain_forest(training_set.training_samples, encoding, tree_parameters, tree_count, options, feedback),
        inflation_factor=inflation_factor,
        min_ensemble_range=_ROUNDING_TOLERANCE * float(training_set.target.std()),
        bounds=training_set.prediction_bounds,
    )


def _calibrate_inflation_factor(
    fit_fold: FitFunction, training_set: TrainingSet, seed: int, feedback: Feedback
) -> float:
    """Return the factor that gives the prediction interval its nominal coverage on held-out samples."""
    samples = training_set.training_samples
    fold_indices = assign_matched_folds(samples, DEFAULT_FOLD_COUNT, seed)
    if not fold_indices.any():
        return 1.0

    required_factors = np.empty(0)  # For each held-out sample, the factor at which its interval just covers it.
    for test_indices, model in fit_fold_models(fit_fold, training_set, fold_indices, feedback):
        mean, _, lower, upper = model.predict(samples.features[test_indices], samples.cells[test_indices]).T
        errors = samples.target[test_indices] - mean
        half_widths = np.maximum(np.where(errors > 0, upper - mean, mean - lower), _MIN_HALF_WIDTH)
        required_factors = np.append(required_factors, np.abs(errors) / half_widths)
        if len(required_factors) >= _CALIBRATION_SAMPLE_COUNT:
            break
    nominal_coverage = INTERVAL_QUANTILES[1] - INTERVAL_QUANTILES[0]
    factor = np.quantile(required_factors, nominal_coverage)
    return float(np.clip(factor, _MIN_INFLATION_FACTOR, _MAX_INFLATION_FACTOR))
