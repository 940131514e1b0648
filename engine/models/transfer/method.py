"""Fitting of a model to the samples of a source area and of a target area, for prediction in the target area.

The trees use only the predictors, so positions in the source area have no effect. The lower their out-of-bag skill, the
more their prediction is smoothed. Samples in the target area add a forest of their own and the kriged residuals of both
forests, and they are hard data as in the default method.
"""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from scipy.special import ndtr

from ...conditioning.correction import CorrectionField, solve_value_correction
from ...core.arrays import FloatArray
from ...core.lattice import Lattice, smooth_images
from ...core.samples import PredictorGrid, SampleTable, TrainingSet
from ...core.windows import Window, iterate_tiles
from ...geostatistics.anamorphosis import Anamorphosis
from ...geostatistics.compact_covariance import CompactCovariance, find_range_for_neighbour_count
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from ..exact.classifier import ConditionedClassifier, build_conditioned_classifier
from ..exact.distribution import NORMAL_SCORES, DistributionFamily
from ..exact.error_simulation import ErrorSimulator
from ..exact.fitting import select_correction_range
from ..exact.regressor import ConditionedRegressor, build_conditioned_regressor
from ..exact.simulation import ErrorGeometry
from ..hyperparameters import DEFAULT_CONSTANTS
from ..limits import impute_limits
from .forest import NonspatialForest
from .prior_field import (
    ForestMixture,
    TransferHyperparameters,
    TransferMeanVarianceField,
    TransferParameters,
    TransferProbabilityField,
)

_MAX_SAMPLE_COUNT = 20_000  # From each area.
_MAX_SAMPLE_OUTPUT_PRODUCT = 400_000  # Samples times outputs, which bounds the size of a tree.
_MIN_LOCAL_SAMPLE_COUNT = 5  # Samples in the target area that suffice for a forest, and for cross-validation.
_IMBALANCE_EXPONENT = 0.3  # The frequency of a class in one area says little about its frequency in another.
_SMOOTHING_SIGMA = 1.0  # In sample spacings, of the more densely sampled area.

# The covariance of the residuals. Its range is shortened until a sample has at most so many neighbours on average.
_MAX_RESIDUAL_RANGE = 4.0  # In sample spacings of the target area.
_RESIDUAL_NEIGHBOUR_COUNT = 40
_RESIDUAL_SHORT_RANGE_WEIGHT = 0.3
_RESIDUAL_FOLD_COUNT = 5

# Each estimated weight is shrunk toward a prior that counts as `_PRIOR_SAMPLE_COUNT` samples.
_PRIOR_LOCAL_FOREST_WEIGHT = 0.3
_PRIOR_RESIDUAL_WEIGHT = 0.7
_PRIOR_SAMPLE_COUNT = 3

# Out-of-bag errors understate those in another area, so without samples there the probabilities are flattened by this
# temperature. An estimate from halves of the source area was too noisy, and gave a worse Brier score than a constant.
_MAX_TEMPERATURE = 1.5

_NODES_PER_SIGMA = 5
_NODE_TILE_SIZE = 128


def fit_transfer_model(
    source_set: TrainingSet, target_set: TrainingSet, seed: int, thread_count: int | None, feedback: Feedback
) -> ConditionedClassifier | ConditionedRegressor:
    """Return a model for the grid of `target_set`, conditioned on its hard data.

    `target_set` may have no samples. Its classes must begin with those of `source_set`.
    """
    max_count = min(_MAX_SAMPLE_COUNT, _MAX_SAMPLE_OUTPUT_PRODUCT // max(len(target_set.class_names), 1))
    source_set = replace(source_set, is_hard_data=np.zeros(len(source_set), dtype=bool))
    source_samples = source_set.subsample_rows(max_count, seed)
    local_samples = target_set.training_samples.subsample_rows(max_count, seed)
    # The source samples are not hard data, but they show the range of a continuous target.
    training_set = _concatenate_samples(source_samples, target_set)
    source_samples = impute_limits(source_samples, thread_count, feedback, training_set)
    local_samples = impute_limits(local_samples, thread_count, feedback, training_set)
    source_samples = _draw_uncertain_classes(source_samples, seed, thread_count, feedback)
    local_samples = _draw_uncertain_classes(local_samples, seed, thread_count, feedback)
    pooled_samples = _concatenate_samples(source_samples, local_samples)

    pooled_forest = NonspatialForest(
        pooled_samples, _IMBALANCE_EXPONENT, seed, thread_count, feedback.create_subrange(0, 0.4)
    )
    oob_errors = pooled_samples.encoded_target - pooled_forest.oob_predictions
    local_residuals = oob_errors[len(source_samples) :]
    local_weight = 0.0
    forests = ForestMixture([(1.0, pooled_forest)])
    if len(local_samples) >= _MIN_LOCAL_SAMPLE_COUNT:
        local_forest = NonspatialForest(
            local_samples,
            imbalance_exponent=0,
            seed=seed,
            thread_count=thread_count,
            feedback=feedback.create_subrange(0.4, 0.5),
        )
        differences = local_forest.oob_predictions - pooled_forest.oob_predictions[len(source_samples) :]
        local_weight = _estimate_weight(differences, local_residuals, _PRIOR_LOCAL_FOREST_WEIGHT)
        local_residuals = local_residuals - local_weight * differences
        forests = ForestMixture([(1 - local_weight, pooled_forest), (local_weight, local_forest)])

    if len(local_samples):
        sample_spacing_m = local_samples.sample_spacing_m
        correction_range_m = select_correction_range(local_samples, sample_spacing_m, DEFAULT_CONSTANTS)
        residual_field = _krige_residuals(local_samples, local_residuals)
    else:
        sample_spacing_m = source_set.sample_spacing_m
        correction_range_m = sample_spacing_m
        residual_field = None
    hyperparameters = TransferHyperparameters(
        seed=seed,
        sample_spacing_m=sample_spacing_m,
        smoothing_sigma_m=_SMOOTHING_SIGMA * min(sample_spacing_m, source_set.sample_spacing_m),
        unsmoothed_fraction=_compute_skill(pooled_samples.encoded_target, oob_errors),
        local_forest_weight=local_weight,
        correction_range_m=correction_range_m,
    )
    lattice_feedback = feedback.create_subrange(0.5, 0.9)
    lattice = _build_lattice(
        target_set.predictor_grid, forests, residual_field, hyperparameters, thread_count, lattice_feedback
    )

    parameters = TransferParameters(hyperparameters)
    error_geometry = ErrorGeometry.from_samples(local_samples, sample_spacing_m, DEFAULT_CONSTANTS)
    if training_set.is_regression:
        mean = pooled_samples.target.mean()
        std = pooled_samples.target.std() or abs(mean) or 1
        anamorphosis = Anamorphosis(values=np.array([mean, mean + std]), scores=np.array([0.0, 1.0]))
        prior_field = TransferMeanVarianceField(parameters, lattice, forests, anamorphosis)
        error_simulator = ErrorSimulator.from_geometry(error_geometry, target_set.predictor_grid, seed)
        error_quantiles = np.quantile(oob_errors, ndtr(NORMAL_SCORES)) / std
        family = DistributionFamily(anamorphosis, error_quantiles, training_set.prediction_bounds)
        return build_conditioned_regressor(prior_field, family, error_simulator, training_set, feedback)
    temperature = 1 + (_MAX_TEMPERATURE - 1) * _PRIOR_SAMPLE_COUNT / (_PRIOR_SAMPLE_COUNT + len(local_samples))
    probability_field = TransferProbabilityField(parameters, lattice, forests, temperature)
    return build_conditioned_classifier(probability_field, error_geometry, training_set, feedback)


def _draw_uncertain_classes(
    samples: TrainingSet, seed: int, thread_count: int | None, feedback: Feedback
) -> TrainingSet:
    """Return `samples` with one class for each uncertain label, since those are keyed by the cells of one grid."""
    if samples.is_alternative.any():
        forest = NonspatialForest(samples, 0, seed, thread_count, feedback.create_silent())
        samples = samples.resolve_alternatives(forest.oob_predictions[samples.is_alternative])
    target = samples.draw_classes(np.random.default_rng(seed))
    return replace(samples, target=target, evidence=replace(samples.evidence, uncertain_labels=None))


def _concatenate_samples(source_set: TrainingSet, target_set: TrainingSet) -> TrainingSet:
    """Return `target_set` with the samples of `source_set` before its own."""
    column_names = ["features", *(field.name for field in fields(SampleTable))]
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(source_set, name), getattr(target_set, name)]) for name in column_names
    }
    limits = [
        np.where(samples.is_limit[:, np.newaxis], samples.intervals, np.nan) for samples in (source_set, target_set)
    ]
    return replace(target_set, **columns, limits=np.concatenate(limits))


def _compute_skill(target: FloatArray, errors: FloatArray) -> float:
    """Return the coefficient of determination, or the Brier skill score for classes, clipped to [0, 1]."""
    total_sum_of_squares = np.square(target - target.mean(axis=0)).sum() or 1
    return float(np.clip(1 - np.square(errors).sum() / total_sum_of_squares, 0, 1))


def _estimate_weight(predictions: FloatArray, residuals: FloatArray, prior_weight: float) -> float:
    """Return the least-squares coefficient of `residuals` on `predictions`, shrunk to `prior_weight`, within [0, 1]."""
    sum_of_squares = np.square(predictions).sum()
    coefficient = np.vdot(predictions, residuals) / sum_of_squares if sum_of_squares else prior_weight
    sample_count = len(predictions)
    weight = (sample_count * coefficient + _PRIOR_SAMPLE_COUNT * prior_weight) / (sample_count + _PRIOR_SAMPLE_COUNT)
    return float(np.clip(weight, 0, 1))


def _krige_residuals(samples: TrainingSet, residuals: FloatArray) -> CorrectionField:
    """Interpolate `residuals` `(sample_count, output_count)`, scaled by a cross-validated weight."""
    cells = samples.cells
    cell_size_m = samples.predictor_grid.cell_size_m
    max_range_m = _MAX_RESIDUAL_RANGE * samples.sample_spacing_m
    range_m = find_range_for_neighbour_count(_RESIDUAL_NEIGHBOUR_COUNT, cells, cell_size_m, max_range_m)
    covariance = CompactCovariance(
        cell_size_m, range_m, _RESIDUAL_SHORT_RANGE_WEIGHT, DEFAULT_CONSTANTS.short_range_ratio
    )
    held_out_predictions = np.zeros_like(residuals)
    if len(samples) >= _MIN_LOCAL_SAMPLE_COUNT:
        fold_indices = np.arange(len(samples)) % _RESIDUAL_FOLD_COUNT
        for fold_index in range(_RESIDUAL_FOLD_COUNT):
            is_held_out = fold_indices == fold_index
            fold_field = solve_value_correction(cells[~is_held_out], residuals[~is_held_out], covariance)
            held_out_predictions[is_held_out] = fold_field.evaluate_points(cells[is_held_out])
    weight = _estimate_weight(held_out_predictions, residuals, _PRIOR_RESIDUAL_WEIGHT)
    return solve_value_correction(cells, residuals * weight, covariance)


def _build_lattice(
    grid: PredictorGrid,
    forests: ForestMixture,
    residual_field: CorrectionField | None,
    hyperparameters: TransferHyperparameters,
    thread_count: int | None,
    feedback: Feedback,
) -> Lattice:
    """Return the smoothed fraction of `forests` plus `residual_field`, on a decimated overview of `grid`."""
    sigma_m = hyperparameters.smoothing_sigma_m
    decimation = max(1, int(sigma_m / (grid.overview_stride * max(grid.cell_size_m)) / _NODES_PER_SIGMA))
    if not np.isfinite(grid.overview[0, ::decimation, ::decimation]).any():
        decimation = 1
    step = decimation * grid.overview_stride
    offset = grid.overview_stride // 2
    node_features = grid.overview[:, ::decimation, ::decimation]
    valid_mask = np.isfinite(node_features[0])
    predictions = np.zeros((forests.output_count, *valid_mask.shape))

    def predict_tile(tile: Window) -> None:
        predictions[:, *tile.slices] = forests.predict_window(node_features[:, *tile.slices], tile)

    list(map_parallel(predict_tile, iterate_tiles(valid_mask.shape, _NODE_TILE_SIZE), thread_count, feedback))
    sigmas = sigma_m / (step * np.array(grid.cell_size_m))
    images = (1 - hyperparameters.unsmoothed_fraction) * smooth_images(predictions, valid_mask, sigmas)
    if residual_field is not None:
        node_cells = np.argwhere(np.ones_like(valid_mask)) * step + offset
        images += residual_field.evaluate_points(node_cells).T.reshape(images.shape)
    dtype = np.float32 if forests.output_count > 1 else np.float64  # Probabilities need less precision than values.
    return Lattice(images.astype(dtype), step, offset)
