"""Tie-breaking and warnings for cells that hold observations of several classes."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.encoding import fit_encoding
from ..core.samples import TrainingSet
from ..runtime.feedback import Feedback, WarningCode
from ..runtime.messages import tr
from .cell_assignments import CellAssignments
from .observation_set import ObservationSet
from .observation_table import POINT

_MAX_TRAINING_SAMPLES = 4000
_TREE_COUNT = 48
_FEATURE_FRACTION = 0.5
_SEPARATION_QUANTILE = 0.25  # The suggested cell size separates three quarters of the conflicting points.
_ROUND_MANTISSAS = (1, 2, 2.5, 5)


def break_class_ties(
    training_set: TrainingSet, sample_indices: IntArray, candidate_classes: IntArray, seed: int, feedback: Feedback
) -> IntArray:
    """Select one class per sample, `(sample_count,)`, from the sorted (`sample_indices`, `candidate_classes`) pairs.

    A sample with several candidates gets the one that extremely randomised trees, fitted to the other samples, prefer.
    """
    is_tied = np.bincount(sample_indices) > 1
    vote_counts = np.zeros(len(sample_indices))
    if is_tied.any() and not is_tied.all():
        is_tied_pair = is_tied[sample_indices]
        tied_sample_indices = (is_tied.cumsum() - 1)[sample_indices[is_tied_pair]]
        for predictions in _predict_tied_samples(training_set, is_tied, seed, feedback):
            vote_counts[is_tied_pair] += predictions[tied_sample_indices] == candidate_classes[is_tied_pair]
    order = np.lexsort((-vote_counts, sample_indices))
    first_pair_indices = np.searchsorted(sample_indices, np.arange(len(training_set)))
    return candidate_classes[order][first_pair_indices]


def _predict_tied_samples(
    training_set: TrainingSet, is_tied: BoolArray, seed: int, feedback: Feedback
) -> Iterator[IntArray]:
    """Fit trees to the samples without a tie, and yield the class indices `(tied_count,)` that each tree predicts."""
    from sklearn.tree import ExtraTreeClassifier  # Deferred: scikit-learn is slow to import.

    untied_indices = np.flatnonzero(~is_tied)
    stride = len(untied_indices) // _MAX_TRAINING_SAMPLES + 1
    untied_samples = training_set.select_rows(untied_indices[::stride])
    tied_samples = training_set.select_rows(is_tied)
    encoding = fit_encoding(untied_samples)
    untied_features = np.column_stack([encoding(untied_samples.features), untied_samples.cells])
    tied_features = np.column_stack([encoding(tied_samples.features), tied_samples.cells])

    for tree_seed in np.random.default_rng(seed).integers(2**31, size=_TREE_COUNT):
        feedback.check_cancelled()
        tree = ExtraTreeClassifier(max_features=_FEATURE_FRACTION, random_state=tree_seed)
        tree.fit(untied_features, untied_samples.target)
        # Unlike `predict`, this allocates no (tied_count, class_count) array.
        leaf_classes = tree.classes_[tree.tree_.value[:, 0].argmax(axis=1)]
        yield leaf_classes[tree.apply(tied_features)]


def warn_overridden_observations(
    observation_set: ObservationSet, assignments: CellAssignments, is_overridden: BoolArray, feedback: Feedback
) -> None:
    """Warn of the `assignments` whose cell has another class, marked by `is_overridden` `(assignment_count,)`."""
    is_point = observation_set.observations.geometry_types[assignments.observation_indices] == POINT
    is_hard_data = observation_set.is_hard_data[assignments.observation_indices]
    is_outvoted_point = is_overridden & assignments.has_top_priority & is_point
    is_overridden_geometry = is_overridden & ~is_outvoted_point & is_hard_data
    if is_overridden_geometry.any():
        geometry_count = len(np.unique(assignments.observation_indices[is_overridden_geometry]))
        cell_count = len(np.unique(assignments.sample_indices[is_overridden_geometry]))
        message = tr("Lines or polygons overruled by other observations: {count}, in {cells} cells.")
        feedback.warn(message.format(count=geometry_count, cells=cell_count), WarningCode.PARTLY_OVERRULED)
    if not is_outvoted_point.any():
        return

    is_winner = ~is_overridden & assignments.has_top_priority
    distances = _compute_winner_distances(observation_set, assignments, is_outvoted_point, is_winner)
    is_separable = distances > 0
    if is_separable.any():
        separation = np.quantile(distances[is_separable], _SEPARATION_QUANTILE, method="lower")
        cell_size = _round_down_cell_size(float(separation))
        message = tr(
            "Samples overruled by another class in their cell: {count}. "
            "A cell size of {size:g} would separate most of them."
        )
        feedback.warn(message.format(count=is_separable.sum(), size=cell_size), WarningCode.OVERRULED)
    if not is_separable.all():
        message = tr(
            "Samples overruled by another class at the same position, as in a drill hole: {count}. "
            "Keep only the depth that you want to map."
        )
        feedback.warn(message.format(count=(~is_separable).sum()), WarningCode.OVERRULED)


def _compute_winner_distances(
    observation_set: ObservationSet, assignments: CellAssignments, is_outvoted: BoolArray, is_winner: BoolArray
) -> FloatArray:
    """Return the Chebyshev distance `(outvoted_count,)` from each outvoted point to the nearest winner in its cell.

    Any cell size below that distance is certain to separate the two points.
    """
    _, cell_width, _, _, _, negative_cell_height = observation_set.predictors.grid.transform
    # The third coordinate puts points of different cells further apart than any two points of one cell.
    cell_offsets = assignments.sample_indices * 2 * max(cell_width, -negative_cell_height)
    coordinates = np.column_stack([observation_set.observations.xy[assignments.observation_indices], cell_offsets])
    is_in_conflict_cell = np.isin(assignments.sample_indices, assignments.sample_indices[is_outvoted])
    winner_coordinates = np.unique(coordinates[is_winner & is_in_conflict_cell], axis=0)
    distances, _ = KDTree(winner_coordinates).query(coordinates[is_outvoted], p=np.inf)
    return distances


def _round_down_cell_size(size: float) -> float:
    """Round `size` down to 1, 2, 2.5 or 5 times a power of ten."""
    power_of_ten = 10.0 ** math.floor(math.log10(size))
    return power_of_ten * max((mantissa for mantissa in _ROUND_MANTISSAS if mantissa * power_of_ten <= size), default=1)
