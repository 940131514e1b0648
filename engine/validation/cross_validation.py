"""Out-of-sample prediction, for classification and regression."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.model import PredictiveModel, get_output_class_names
from ..core.samples import TrainingSet
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.validate import CrossValidationOptions
from .evaluation import EvaluationResult, EvaluationSplit
from .folds import assign_block_folds, assign_matched_folds, assign_random_folds, merge_fold_results

type FitFunction = Callable[[TrainingSet], PredictiveModel]

_BATCH_SIZE = 4000  # The points predicted between two checks for cancellation.


def assign_folds(samples: TrainingSet, options: CrossValidationOptions, seed: int) -> IntArray:
    """Return the fold indices (sample_count,) that `options` specify. Raise `UserError` if there is only one fold."""
    if not len(samples):
        raise UserError(tr("No sample has a certain class, so none can be scored."))
    if options.folds == "blocks":
        fold_indices = assign_block_folds(samples, options.fold_count, seed, options.block_size)
    elif options.folds == "matched":
        fold_indices = assign_matched_folds(samples, options.fold_count, seed)
    else:
        fold_indices = assign_random_folds(samples, options.fold_count, seed)
    if not fold_indices.any():
        raise UserError(tr("All samples lie in one group or block, so none can be held out. Use smaller ones."))
    return fold_indices


def fit_fold_models(
    fit_model: FitFunction, training_set: TrainingSet, fold_indices: IntArray, feedback: Feedback
) -> Iterator[tuple[IntArray, PredictiveModel]]:
    """Yield, for each fold, the indices of its samples and a model fitted without them.

    `fold_indices` and the yielded indices refer to `training_set.evaluation_samples`. Other hard data would leak the
    held-out targets, so they are held out with their group, or else with the nearest evaluation sample. Contacts and
    edits are never held out.
    """
    sample_folds = fold_indices[_find_representatives(training_set)]
    fold_count = fold_indices.max() + 1
    for fold_index in range(fold_count):
        feedback.report_progress(fold_index / fold_count)
        train_mask = (sample_folds != fold_index) | training_set.is_digitised
        yield np.flatnonzero(fold_indices == fold_index), fit_model(_select_fold_training_set(training_set, train_mask))


def _find_representatives(training_set: TrainingSet) -> IntArray:
    """Return, for each sample, the index of the first evaluation sample in its group, or else of the nearest one."""
    evaluation_samples = training_set.evaluation_samples
    groups, first_indices = np.unique(evaluation_samples.groups, return_index=True)
    group_indices = np.minimum(np.searchsorted(groups, training_set.groups), len(groups) - 1)
    representatives = first_indices[group_indices]
    is_unmatched = groups[group_indices] != training_set.groups
    _, nearest_indices = cKDTree(evaluation_samples.coordinates_m).query(training_set.coordinates_m[is_unmatched])
    representatives[is_unmatched] = nearest_indices
    return representatives


def _select_fold_training_set(training_set: TrainingSet, train_mask: BoolArray) -> TrainingSet:
    fold_training_set = training_set.select_rows(train_mask)
    evidence = training_set.evidence
    if evidence.exclusions is not None:
        # A held-out sample must not override the exclusion of its own class in its cell.
        hard_data = fold_training_set.hard_data
        evidence = replace(evidence, exclusions=evidence.exclusions.with_hard_data(hard_data.cells, hard_data.target))
    if evidence.drill_intervals is not None:  # The log of a hole would reveal the sample that was taken from it.
        held_out_cells = training_set.cells[~train_mask]
        evidence = replace(evidence, drill_intervals=evidence.drill_intervals.exclude_holes_at(held_out_cells))
    return replace(fold_training_set, evidence=evidence)


def predict_in_batches(model: PredictiveModel, features: FloatArray, cells: IntArray, feedback: Feedback) -> FloatArray:
    """Return `model.predict(features, cells)`, checking for cancellation between batches."""
    batch_predictions = []
    for start in range(0, len(features), _BATCH_SIZE):
        feedback.check_cancelled()
        batch = slice(start, start + _BATCH_SIZE)
        batch_predictions.append(model.predict(features[batch], cells[batch]))
    return np.concatenate(batch_predictions)


def evaluate_method(
    fit_model: FitFunction,
    split: EvaluationSplit,
    feedback: Feedback,
    fold_callback: Callable[[IntArray, PredictiveModel], None] | None = None,
) -> EvaluationResult:
    """Predict each evaluation sample of `split` with a model that was fitted without it.

    `fold_callback` receives the sample indices and the model of each fold, before the model is discarded. Folds
    do not use a prior map that was drawn from the samples, since it would reveal those that are held out.
    """
    training_set = split.training_set
    samples = split.evaluation_samples
    if split.fold_indices is not None and training_set.has_dependent_prior_map:
        training_set = training_set.remove_prior_map()
        samples = samples.remove_prior_map()
    fold_models: Iterable[tuple[IntArray, PredictiveModel]]
    if split.fold_indices is None:
        fold_models = [(np.arange(len(samples)), fit_model(training_set))]
    else:
        fold_models = fit_fold_models(fit_model, training_set, split.fold_indices, feedback)

    fold_predictions = []
    for test_indices, model in fold_models:
        fold_predictions.append(
            predict_in_batches(model, samples.features[test_indices], samples.cells[test_indices], feedback)
        )
        if fold_callback is not None:
            fold_callback(test_indices, model)
    if split.fold_indices is None:
        predictions = fold_predictions[0]
    else:
        predictions = merge_fold_results(fold_predictions, split.fold_indices)

    split = split.remap_classes(get_output_class_names(model))
    # Classes that occur only in the test set have probability 0.
    missing_class_count = len(split.evaluation_samples.class_names) - predictions.shape[1]
    if missing_class_count > 0:
        predictions = np.pad(predictions, ((0, 0), (0, missing_class_count)))
    return EvaluationResult(split, predictions)
