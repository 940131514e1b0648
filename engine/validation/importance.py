"""Permutation importance on held-out samples."""

from collections.abc import Iterable

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.model import PredictiveModel
from ..core.samples import TrainingSet
from ..runtime.feedback import Feedback
from .cross_validation import predict_in_batches
from .folds import assign_bootstrap_blocks
from .scores import BootstrapScore, BootstrapScorer, compute_brier_scores

_SUFFICIENT_SAMPLE_COUNT = 1500  # Enough to rank the predictors.


class PermutationImportance:
    """Accumulates, fold by fold, the increase in squared error or Brier score when one input is randomised.

    The inputs are the predictors, followed by the position. Replacement values are drawn from the whole area, because
    a permutation within a fold that is a single cluster would change almost nothing.
    """

    def __init__(self, samples: TrainingSet, seed: int, feedback: Feedback) -> None:
        self._samples = samples
        self._rng = np.random.default_rng(seed)
        self._feedback = feedback
        # One sampled cell is included in case the overview has no valid cell.
        self._replacement_cells = np.concatenate([samples.predictor_grid.sample_valid_cells(), samples.cells[:1]])
        self._fold_sample_indices: list[IntArray] = []
        self._fold_loss_increases: list[FloatArray] = []  # Each (predictor_count + 1, fold_sample_count).

    @property
    def has_enough_samples(self) -> bool:
        return sum(len(indices) for indices in self._fold_sample_indices) >= _SUFFICIENT_SAMPLE_COUNT

    def add_fold(self, test_indices: IntArray, model: PredictiveModel) -> None:
        """Evaluate `model` on the samples at `test_indices`, to which it was not fitted."""
        if self.has_enough_samples:
            return
        test_indices = self._rng.permutation(test_indices)[:_SUFFICIENT_SAMPLE_COUNT]
        test_samples = self._samples.select_rows(test_indices)
        features = test_samples.features
        cells = test_samples.cells

        def compute_losses(model: PredictiveModel, features: FloatArray, cells: IntArray) -> FloatArray:
            predictions = predict_in_batches(model, features, cells, self._feedback)
            if test_samples.is_regression:
                return (predictions[:, 0] - test_samples.target) ** 2
            return compute_brier_scores(predictions, test_samples.target)

        randomised_losses = []
        for predictor_index, sampled_values in enumerate(self._samples.features.T):
            randomised_features = features.copy()
            randomised_features[:, predictor_index] = self._rng.choice(sampled_values, size=len(test_samples))
            randomised_losses.append(compute_losses(model.perturb_feature(predictor_index), randomised_features, cells))
        random_cells = self._rng.choice(self._replacement_cells, size=len(test_samples))
        randomised_losses.append(compute_losses(model, features, random_cells))

        self._fold_sample_indices.append(test_indices)
        self._fold_loss_increases.append(np.array(randomised_losses) - compute_losses(model, features, cells))

    def add_folds(self, fold_models: Iterable[tuple[IntArray, PredictiveModel]]) -> None:
        """Call `add_fold` for each of `fold_models`, and stop consuming them once there are enough samples."""
        for test_indices, model in fold_models:
            self.add_fold(test_indices, model)
            if self.has_enough_samples:
                break

    def compute_scores(self, held_out_distances_m: FloatArray) -> list[BootstrapScore]:
        """Return the mean increase in loss for each predictor, followed by that for the position.

        `held_out_distances_m` (sample_count,) is the distance from every sample to the nearest one of another fold.
        """
        test_indices = np.concatenate(self._fold_sample_indices)
        test_samples = self._samples.select_rows(test_indices)
        block_indices = assign_bootstrap_blocks(test_samples, held_out_distances_m[test_indices])
        scorer = BootstrapScorer(test_samples.target, block_indices)
        return [scorer.compute_mean(loss_increases) for loss_increases in np.hstack(self._fold_loss_increases)]
