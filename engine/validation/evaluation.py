"""The samples on which methods are evaluated, their baselines, and the result of one method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import BoolArray, FloatArray, IntArray, ObjectArray
from ..core.evidence import PriorMap
from ..core.samples import TrainingSet
from .folds import assign_bootstrap_blocks, compute_map_distances, merge_fold_results
from .label_errors import rank_label_errors
from .scores import BootstrapScorer, PredictionScores

MIN_EVALUATION_GROUPS = 5  # The independent observations that a class needs for meaningful scores.
_MIN_SKILL_Z_SCORE = 1.645  # A one-sided significance level of 5%.


class _BaselinePredictions(NamedTuple):
    nearest_distances_m: FloatArray  # (sample_count,) to the nearest training sample
    nearest_target: FloatArray  # (sample_count, output_count) encoded target of that sample
    mean_target: FloatArray  # (sample_count, output_count) mean encoded target of the training samples


@dataclass(frozen=True)
class EvaluationSplit:
    """Either folds of `training_set.evaluation_samples`, or a separate test set."""

    training_set: TrainingSet
    fold_indices: IntArray | None = None  # (sample_count,)
    test_set: TrainingSet | None = None  # Its classes are those of `training_set`, followed by any new ones.
    # This fold and each later one were sampled after all earlier folds had been predicted.
    first_sequential_fold: int | None = None

    @cached_property
    def evaluation_samples(self) -> TrainingSet:
        return self.training_set.evaluation_samples if self.test_set is None else self.test_set

    def remap_classes(self, class_names: tuple[str, ...] | None) -> Self:
        """Return the split for a model that predicts `class_names`, or this split itself if they are None."""
        if class_names is None:
            return self
        test_set = None if self.test_set is None else self.test_set.remap_classes(class_names)
        return replace(self, training_set=self.training_set.remap_classes(class_names), test_set=test_set)

    @property
    def held_out_distances_m(self) -> FloatArray:
        """The distance from each evaluation sample to the nearest sample from which it is predicted."""
        return self._baseline_predictions.nearest_distances_m

    @cached_property
    def map_distances_m(self) -> FloatArray:
        """The distance from a subsample of the map's cells to the nearest sample."""
        samples = self.training_set.evaluation_samples
        return compute_map_distances(samples, samples.predictor_grid.sample_map_cells())

    @cached_property
    def scorer(self) -> BootstrapScorer:
        samples = self.evaluation_samples
        return BootstrapScorer(samples.target, assign_bootstrap_blocks(samples, self.held_out_distances_m))

    @cached_property
    def nearest_sample_baseline(self) -> PredictionScores:
        return self.scorer(self._baseline_predictions.nearest_target)

    @cached_property
    def constant_baseline(self) -> PredictionScores:
        """The scores of predicting the class proportions, or the mean target, everywhere."""
        return self.scorer(self._baseline_predictions.mean_target)

    @cached_property
    def prior_map_baseline(self) -> PredictionScores | None:
        """The scores of the prior map alone. None without one, or if it was drawn from the evaluation samples."""
        prior_map = self.training_set.evidence.prior_map
        if prior_map is None or (prior_map.is_dependent and self.test_set is None):
            return None
        fold_predictions = [_predict_from_prior_map(prior_map, *fold) for fold in self._iterate_folds()]
        return self.scorer(self._merge_folds(fold_predictions))

    @property
    def baselines(self) -> dict[str, PredictionScores]:
        """All baselines, by their names in the table of scores."""
        constant_name = "mean-value" if self.evaluation_samples.is_regression else "commonest-class"
        baselines = {"nearest-sample": self.nearest_sample_baseline, constant_name: self.constant_baseline}
        if self.prior_map_baseline:
            baselines["old-map"] = self.prior_map_baseline
        return baselines

    @cached_property
    def undersampled_class_mask(self) -> BoolArray:
        """Whether each class (class_count,) occurs in fewer than `MIN_EVALUATION_GROUPS` groups."""
        samples = self.evaluation_samples
        class_count = len(samples.class_names)
        _, group_indices = np.unique(samples.groups, return_inverse=True)
        group_class_pairs = np.unique(group_indices * class_count + samples.target)
        group_counts = np.bincount(group_class_pairs % class_count, minlength=class_count)
        return group_counts < MIN_EVALUATION_GROUPS

    @property
    def undersampled_class_names(self) -> list[str]:
        class_names = self.evaluation_samples.class_names
        return [name for index, name in enumerate(class_names) if self.undersampled_class_mask[index]]

    @property
    def prior_map_fraction(self) -> float:
        """The fraction of the cross-validated samples that were not observed in the field; 0 for a test set."""
        if self.fold_indices is None:
            return 0.0
        return float(np.mean(~self.evaluation_samples.is_field_sample))

    @cached_property
    def _baseline_predictions(self) -> _BaselinePredictions:
        fold_predictions = [_predict_baselines(*fold) for fold in self._iterate_folds()]
        return _BaselinePredictions._make(map(self._merge_folds, zip(*fold_predictions, strict=True)))

    def _iterate_folds(self) -> Iterator[tuple[TrainingSet, TrainingSet]]:
        """Yield the training and the test samples of each fold. A separate test set is a single fold."""
        samples = self.evaluation_samples
        fold_indices = self.fold_indices
        if fold_indices is None:
            yield replace(self.training_set.evaluation_samples, class_names=samples.class_names), samples
            return

        first_sequential_fold = self.first_sequential_fold or fold_indices.max() + 1
        for fold_index in np.unique(fold_indices):
            test_mask = fold_indices == fold_index
            is_already_sampled = fold_indices < max(fold_index, first_sequential_fold)
            yield samples.select_rows(is_already_sampled & ~test_mask), samples.select_rows(test_mask)

    def _merge_folds(self, fold_results: Sequence[FloatArray]) -> FloatArray:
        return fold_results[0] if self.fold_indices is None else merge_fold_results(fold_results, self.fold_indices)


def _predict_from_prior_map(prior_map: PriorMap, train_samples: TrainingSet, test_samples: TrainingSet) -> FloatArray:
    """Return the indicators `(test_count, class_count)` of the class that `prior_map` shows at `test_samples`.

    A unit that is not a class, or a gap in the map, stands for the commonest class of the `train_samples` in it.
    """
    class_names = train_samples.class_names
    train_units = train_samples.features[:, prior_map.predictor_index].astype(int)
    test_units = test_samples.features[:, prior_map.predictor_index].astype(int)
    # The overall proportions are at most 1, so they only break ties and decide the units without samples.
    votes = np.tile(train_samples.encoded_target.mean(axis=0), (len(prior_map.unit_names) + 1, 1))
    np.add.at(votes, (train_units, train_samples.target), 1)
    unit_classes = votes.argmax(axis=1)
    for unit_code, unit_name in enumerate(prior_map.unit_names, start=1):
        if unit_name in class_names:
            unit_classes[unit_code] = class_names.index(unit_name)
    return np.eye(len(class_names))[unit_classes[test_units]]


def _predict_baselines(train_samples: TrainingSet, test_samples: TrainingSet) -> _BaselinePredictions:
    sample_tree = cKDTree(train_samples.coordinates_m, balanced_tree=False)
    distances, nearest_indices = sample_tree.query(test_samples.coordinates_m)
    encoded_target = train_samples.encoded_target
    mean_target = np.tile(encoded_target.mean(axis=0), (len(test_samples), 1))
    return _BaselinePredictions(distances, encoded_target[nearest_indices], mean_target)


@dataclass(frozen=True)
class EvaluationResult:
    """The out-of-sample predictions of one method."""

    split: EvaluationSplit
    predictions: FloatArray  # (sample_count, output_count), with the columns that `PredictionScores` describes

    @cached_property
    def scores(self) -> PredictionScores:
        return self.split.scorer(self.predictions)

    @property
    def loss(self) -> float:
        """The score that ranks methods: the RMSE, or the Brier score, which also assesses the probabilities."""
        score = self.scores.rmse if self.split.evaluation_samples.is_regression else self.scores.brier_score
        return float(score.value)

    @property
    def has_skill(self) -> bool:
        """Whether the loss is significantly below the constant baseline's, and any accuracy is above it."""
        baseline = self.split.constant_baseline
        if self.split.evaluation_samples.is_regression:
            loss_reduction = baseline.rmse - self.scores.rmse
        elif self.scores.accuracy.value > baseline.accuracy.value:
            loss_reduction = baseline.brier_score - self.scores.brier_score
        else:
            return False
        return bool(loss_reduction.value > _MIN_SKILL_Z_SCORE * loss_reduction.standard_error)

    @property
    def worst_recall(self) -> tuple[str, float]:
        """The name and recall of the class with the lowest recall. Undersampled classes count only if all are."""
        samples = self.split.evaluation_samples
        class_count = len(samples.class_names)
        is_correct = self.predictions.argmax(axis=1) == samples.target
        sample_counts = np.bincount(samples.target, minlength=class_count)
        correct_counts = np.bincount(samples.target, weights=is_correct, minlength=class_count)
        recalls = correct_counts / np.maximum(sample_counts, 1)
        worst_index = np.lexsort((recalls, self.split.undersampled_class_mask, sample_counts == 0))[0]
        return samples.class_names[worst_index], float(recalls[worst_index])

    @cached_property
    def label_error_ranks(self) -> IntArray:
        return rank_label_errors(self.split.evaluation_samples, self.predictions)

    @property
    def predicted_target(self) -> ObjectArray | FloatArray:
        """The name of each sample's most probable class, or its predicted value in the target's own units."""
        samples = self.split.evaluation_samples
        if samples.is_regression:
            means = self.predictions[:, 0]
            return np.exp(means) if samples.is_log_transformed else means
        return np.array(samples.class_names, dtype=object)[self.predictions.argmax(axis=1)]
