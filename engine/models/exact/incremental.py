"""Confinement of an update to the area where it matters.

A new sample changes kriging everywhere, but far from it by less than kriging's own approximation errors. An update
therefore keeps the previous values at the nodes of the lattice where the change is within a tolerance. The change is
always measured from the values that were kept, so no error accumulates along a chain of updates.
"""

from dataclasses import replace

import numpy as np

from ...conditioning.correction import CorrectionField
from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...runtime.threads import limit_blas_threads
from .classifier import ConditionedClassifier, build_conditioned_classifier

PROBABILITY_TOLERANCE = 0.02  # The largest total variation distance between a node and its recomputed probabilities.
_MIN_STEP_FRACTION = 0.01  # Ignoring a smaller step makes the thresholding idempotent in spite of rounding.
_WEIGHT_TOLERANCE = 0.002  # Of the correction. This is half a step of the probability raster.


def threshold_changes(previous_images: FloatArray, images: FloatArray) -> FloatArray:
    """Return `previous_images` `(class_count, ...)`, moved to within `PROBABILITY_TOLERANCE` of `images`.

    This is firm thresholding: a change below the tolerance is dropped, one above twice the tolerance is applied in
    full, and one between them in part. The result is continuous in the change, so it has no seams.
    """
    changes = images - previous_images
    distances = np.abs(changes).sum(axis=0) / 2
    step_fractions = np.clip(distances / PROBABILITY_TOLERANCE - 1, 0, 1)
    changes *= np.where(step_fractions < _MIN_STEP_FRACTION, 0, step_fractions)
    return np.add(previous_images, changes, out=changes)


def confine_update(
    model: ConditionedClassifier, previous_images: FloatArray, training_set: TrainingSet, feedback: Feedback
) -> ConditionedClassifier:
    """Return `model`, conditioned on `training_set` after thresholding its lattice's changes from `previous_images`."""
    lattice = model.prior_field.lattice
    if lattice.images.shape != previous_images.shape:  # Another release can have another layout.
        return model
    lattice = replace(lattice, images=threshold_changes(previous_images, lattice.images))
    prior_field = replace(model.prior_field, lattice=lattice)
    with limit_blas_threads():
        return build_conditioned_classifier(prior_field, model.error_geometry, training_set, feedback)


def merge_corrections(
    previous_cells: IntArray, previous_weights: FloatArray, correction: CorrectionField
) -> tuple[IntArray, FloatArray, BoolArray]:
    """Compare `correction` with the one that had `previous_weights` `(row_count, class_count)` at `previous_cells`.

    Return the distinct cells of both, their weights, and which of them have changed by more than a tolerance. The
    others keep their previous weights, against which the next update is compared.
    """
    weights = correction.weights
    all_cells, row_indices = np.unique(np.vstack([previous_cells, correction.cells]), axis=0, return_inverse=True)
    previous_rows, rows = np.split(row_indices.ravel(), [len(previous_cells)])
    previous_sums, sums = np.zeros((2, len(all_cells), weights.shape[1]), dtype=weights.dtype)
    np.add.at(previous_sums, previous_rows, previous_weights)
    np.add.at(sums, rows, weights)
    is_changed = (np.abs(sums - previous_sums) > _WEIGHT_TOLERANCE).any(axis=1)
    return all_cells, np.where(is_changed[:, np.newaxis], sums, previous_sums), is_changed
