"""Estimation of a map's accuracy from held-out samples, and of the region in which the estimate is valid."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import BoolArray
from ..core.model import PredictiveModel
from ..core.samples import TrainingSet
from ..core.windows import Window
from ..runtime.feedback import Feedback
from .evaluation import EvaluationResult, EvaluationSplit
from .scores import BootstrapScore

_CONFIDENCE_CELL_COUNT = 2048  # Gives the mean confidence on the map to about 0.005.
_MAX_CANDIDATE_CELLS = 10 * _CONFIDENCE_CELL_COUNT
_MIN_REGRESSION_SAMPLES = 20  # Fewer cannot relate confidence to accuracy.
_MIN_CONFIDENCE_VARIANCE = 1e-9

# The estimate is valid for the whole map if enough of it lies within a high quantile of the held-out distances, and
# enough within the convex hull of the samples. Otherwise it is valid within a lower quantile of those distances.
_COVERAGE_DISTANCE_QUANTILE = 0.9
_MIN_COVERED_FRACTION = 0.75
_MIN_HULL_FRACTION = 0.67
_VALIDATED_DISTANCE_QUANTILE = 0.4
_MIN_DISTANCE_IN_CELLS = 1.5
_HULL_DIRECTION_COUNT = 16
_MAX_HULL_TEST_CELLS = 5000


@dataclass(frozen=True)
class AccuracyEstimate:
    accuracy: BootstrapScore  # The expected accuracy at the unsampled cells within `max_distance_m` of a sample.
    area_fraction: float = 1.0  # The fraction of the map within that distance.
    max_distance_m: float | None = None  # None if the estimate is valid for the whole map.


def estimate_map_accuracy(
    result: EvaluationResult, model: PredictiveModel, training_set: TrainingSet, feedback: Feedback
) -> AccuracyEstimate:
    """Estimate the accuracy of the map that `model` predicts, from its cross-validated `result`.

    Held-out samples can be harder or easier to predict than the map, whatever the folds: on a regular grid, each is
    twice as far from the others as the average cell. The model's confidence reflects such differences. This is
    therefore the regression estimator of survey sampling, with confidence as the auxiliary variable. It is taken before
    conditioning, which makes the cells around each sample more confident than a held-out sample of equal accuracy.

    Samples along one road or in one corner validate only their surroundings. The estimate is then restricted to the
    cells that are nearer to a sample than most held-out samples were. It is also capped at the model's confidence
    there, so it is conservative.
    """
    split = result.split
    max_distance_m = compute_validated_distance(split, training_set)
    map_confidence = _compute_map_confidence(model, training_set, max_distance_m or np.inf, feedback)

    held_out_accuracy = result.scores.accuracy
    replicates = held_out_accuracy.replicates
    if map_confidence is not None:
        replicates = _apply_regression_estimator(result, map_confidence).replicates
        if max_distance_m is not None:
            replicates = replicates - max(replicates[0] - map_confidence, 0)
    if not result.has_skill:  # The confidence of such a model is no evidence that the map is better.
        replicates = replicates - max(replicates[0] - held_out_accuracy.value, 0)

    # No sample can verify the adjustment, so half of it is added to the standard error.
    adjustment = replicates[0] - held_out_accuracy.value
    min_standard_error = np.hypot(held_out_accuracy.standard_error, adjustment / 2)
    accuracy = BootstrapScore(replicates.clip(0, 1), min_standard_error)
    if max_distance_m is None:
        return AccuracyEstimate(accuracy)
    return AccuracyEstimate(accuracy, float(np.mean(split.map_distances_m <= max_distance_m)), max_distance_m)


def _apply_regression_estimator(result: EvaluationResult, map_confidence: float) -> BootstrapScore:
    """Return the held-out accuracy, extrapolated linearly to a mean confidence of `map_confidence` if possible."""
    confidence = result.predictions.max(axis=1).astype(float)
    if len(confidence) < _MIN_REGRESSION_SAMPLES or confidence.var() < _MIN_CONFIDENCE_VARIANCE:
        return result.scores.accuracy
    is_correct = result.predictions.argmax(axis=1) == result.split.evaluation_samples.target
    slope = np.clip(np.polyfit(confidence, is_correct, deg=1)[0], 0, 1)
    return result.split.scorer.compute_mean(is_correct + slope * (map_confidence - confidence))


def compute_validated_distance(split: EvaluationSplit, training_set: TrainingSet) -> float | None:
    """Return the distance in metres from the samples within which `split` validates the map, or None for all of it."""
    min_distance = _MIN_DISTANCE_IN_CELLS * max(training_set.predictor_grid.cell_size_m)
    quantiles = np.quantile(split.held_out_distances_m, (_COVERAGE_DISTANCE_QUANTILE, _VALIDATED_DISTANCE_QUANTILE))
    coverage_distance, validated_distance = np.maximum(quantiles, min_distance).tolist()
    is_covered = np.mean(split.map_distances_m <= coverage_distance) >= _MIN_COVERED_FRACTION
    if is_covered and _compute_hull_fraction(training_set.evaluation_samples) >= _MIN_HULL_FRACTION:
        return None
    return validated_distance


def _compute_hull_fraction(samples: TrainingSet) -> float:
    """Return the fraction of the map within one sample spacing of the convex hull of `samples`.

    The hull is approximated by its support function in a few directions.
    """
    grid = samples.predictor_grid
    cells = grid.sample_map_cells()
    if len(cells) == 0:
        return 1.0
    cells = cells[:: len(cells) // _MAX_HULL_TEST_CELLS + 1]
    angles = np.linspace(0, 2 * np.pi, _HULL_DIRECTION_COUNT, endpoint=False)
    directions = np.array([np.sin(angles), np.cos(angles)])
    max_projections = (samples.coordinates_m @ directions).max(axis=0) + samples.sample_spacing_m
    is_inside = (grid.to_coordinates_m(cells) @ directions <= max_projections).all(axis=1)
    return float(is_inside.mean())


def _compute_map_confidence(
    model: PredictiveModel, training_set: TrainingSet, max_distance_m: float, feedback: Feedback
) -> float | None:
    """Return the mean maximum probability at unsampled cells within `max_distance_m` of a sample, if there are any."""
    grid = training_set.predictor_grid
    cells = np.random.default_rng(0).permutation(grid.sample_map_cells())[:_MAX_CANDIDATE_CELLS]
    distances, _ = cKDTree(training_set.evaluation_samples.coordinates_m).query(grid.to_coordinates_m(cells))
    is_eligible = (distances <= max_distance_m) & ~training_set.contains_cells(cells)
    cells = cells[is_eligible][:_CONFIDENCE_CELL_COUNT]
    if len(cells) == 0:
        return None
    feedback.check_cancelled()
    probabilities = model.predict_unconditioned(grid.get_overview_features(cells), cells)
    return float(probabilities.max(axis=1).mean())


class ExtrapolationMask:
    """Identifies the cells that are more than `max_distance_m` from every evaluation sample of `training_set`."""

    def __init__(self, training_set: TrainingSet, max_distance_m: float) -> None:
        self._sample_tree = cKDTree(training_set.evaluation_samples.coordinates_m)
        self._cell_size_m = np.array(training_set.predictor_grid.cell_size_m)
        self._max_distance_m = max_distance_m

    def compute_window_mask(self, window: Window) -> BoolArray:
        """Return the mask (row_count, column_count) on `window`."""
        # By the triangle inequality, the distance at the centre decides most windows as a whole.
        half_shape = (np.array(window.shape) - 1) / 2
        centre_distance, _ = self._sample_tree.query((window.origin + half_shape) * self._cell_size_m)
        excess_distance = centre_distance - self._max_distance_m
        half_diagonal = np.hypot(*(half_shape * self._cell_size_m))
        if abs(excess_distance) > half_diagonal:
            return np.full(window.shape, excess_distance > 0)

        cells = np.moveaxis(np.mgrid[window.slices], 0, -1)
        distances, _ = self._sample_tree.query(cells * self._cell_size_m)
        return distances > self._max_distance_m
