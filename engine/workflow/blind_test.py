"""Evaluation of the previous run's map on the samples that an update adds."""

import numpy as np
from scipy.special import betaincinv

from ..core.arrays import AnyArray, BoolArray
from ..core.samples import TrainingSet
from ..io.raster.read import read_raster_cells
from ..report.run_summary import format_blind_test
from ..runs.maps import ClassMap
from ..runs.metadata import BlindTestMetadata
from ..runs.out_of_fold import OutOfFoldPredictions
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..validation.evaluation import EvaluationResult, EvaluationSplit
from ..validation.folds import DEFAULT_FOLD_COUNT

_MAX_CHANGED_FRACTION = 0.2  # With more samples added or withdrawn, the stored folds do not represent the new map.
_INTERVAL_LEVELS = (0.05, 0.95)


def run_blind_test(
    previous_map: ClassMap, training_set: TrainingSet, is_new: BoolArray, feedback: Feedback
) -> tuple[BlindTestMetadata, dict[str, AnyArray]]:
    """Score `previous_map` on the samples marked by `is_new` (sample_count,). Also return fields for `samples.gpkg`.

    `previous_map` must be on the grid of `training_set`, and its classes must be the first classes of `training_set`.
    """
    previous_codes = np.zeros(len(training_set), dtype=int)
    previous_codes[is_new] = previous_map.sample_codes(training_set.cells[is_new])
    is_tested = previous_codes > 0
    tested_count = np.count_nonzero(is_tested)
    probabilities = np.zeros((tested_count, len(training_set.class_names)), dtype=np.float32)
    previous_class_count = len(previous_map.legend.names)
    probabilities[:, :previous_class_count] = read_raster_cells(
        previous_map.probabilities_path, training_set.cells[is_tested]
    )
    observed_class_entries = (np.arange(tested_count), training_set.target[is_tested])
    observed_class_probabilities = np.full(len(training_set), np.nan)
    observed_class_probabilities[is_tested] = probabilities[observed_class_entries]
    class_name_by_code = np.array([None, *previous_map.legend.names], dtype=object)
    sample_columns: dict[str, AnyArray] = {
        "new": is_new,
        "earlier_class": class_name_by_code[previous_codes],
        "earlier_probability": observed_class_probabilities.round(3),
    }

    # A polygon is scored only on its thinned cells, so that one large outcrop does not decide the test.
    is_scored = is_tested & training_set.is_training_sample
    sample_count = int(is_scored.sum())
    if not sample_count:
        feedback.info(tr("There are no new samples on the earlier map to test it with."))
        return BlindTestMetadata(sample_count=0), sample_columns

    is_correct = previous_codes == training_set.target + 1
    correct_count = int(is_correct[is_scored].sum())
    residuals = probabilities.copy()
    residuals[observed_class_entries] -= 1
    scores = BlindTestMetadata(
        sample_count=sample_count,
        correct_count=correct_count,
        accuracy=correct_count / sample_count,
        accuracy_interval=_compute_jeffreys_interval(correct_count, sample_count),
        brier_score=float((residuals[is_scored[is_tested]] ** 2).sum(axis=1).mean()),
    )
    feedback.info(format_blind_test(scores.to_json()))
    return scores, sample_columns


def _compute_jeffreys_interval(success_count: int, trial_count: int) -> list[float]:
    """Return the 90% Jeffreys interval of a binomial proportion, extended to 0 or 1 if all trials agree."""
    failure_count = trial_count - success_count
    lower_bound, upper_bound = betaincinv(success_count + 0.5, failure_count + 0.5, _INTERVAL_LEVELS).tolist()
    return [lower_bound if success_count else 0.0, upper_bound if failure_count else 1.0]


def reuse_fold_predictions(
    stored_predictions: OutOfFoldPredictions, previous_map: ClassMap, training_set: TrainingSet, is_new: BoolArray
) -> EvaluationResult | None:
    """Extend `stored_predictions` by one more fold: the samples marked by `is_new`, as `previous_map` predicts them.

    Return None if the stored folds do not represent `training_set`. Both runs must have the same grid and classes.
    """
    cells = training_set.evaluation_samples.cells
    is_new = is_new[training_set.is_evaluable]
    flat_indices = previous_map.grid.ravel_cells(cells)
    stored_flat_indices = previous_map.grid.ravel_cells(stored_predictions.cells)
    stored_rows = np.searchsorted(stored_flat_indices, flat_indices).clip(max=len(stored_flat_indices) - 1)
    is_stored = stored_flat_indices[stored_rows] == flat_indices

    # The folds from `DEFAULT_FOLD_COUNT` onward hold the samples of successive updates.
    new_fold_index = max(stored_predictions.fold_indices.max() + 1, DEFAULT_FOLD_COUNT)
    fold_indices = np.where(is_new, new_fold_index, stored_predictions.fold_indices[stored_rows])
    added_count = np.count_nonzero(fold_indices >= DEFAULT_FOLD_COUNT)
    withdrawn_count = np.count_nonzero(~np.isin(stored_flat_indices, flat_indices))
    if not (is_new | is_stored).all() or added_count + withdrawn_count > _MAX_CHANGED_FRACTION * len(cells):
        return None
    has_several_original_folds = np.ptp(fold_indices[fold_indices < DEFAULT_FOLD_COUNT]) > 0
    if not has_several_original_folds:
        return None

    probabilities = stored_predictions.probabilities[stored_rows]
    probabilities[is_new] = read_raster_cells(previous_map.probabilities_path, cells[is_new])
    split = EvaluationSplit(training_set, fold_indices, first_sequential_fold=DEFAULT_FOLD_COUNT)
    return EvaluationResult(split, probabilities)
