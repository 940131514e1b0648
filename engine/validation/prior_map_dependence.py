"""Detection of a prior map that was drawn from the samples, and that they therefore cannot test.

A map that is independent of the samples has as many contacts beside a sample as anywhere else, whatever the sampling
design. One that was drawn from them puts its contacts between them, by hand as by any interpolator. The test counts the
contacts along the first half of the line from each sample to each of its neighbours, in equal steps, and compares the
first step with the others. It uses only the linework, so it needs no model and no common legend.
"""

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import FloatArray, IntArray
from ..core.samples import TrainingSet

_NEIGHBOUR_COUNT = 6
_STEP_COUNT = 5  # From a sample to the midpoint between it and a neighbour.
_MAX_TESTED_SAMPLES = 5000
_MIN_Z_SCORE = 2.6  # A one-sided significance level of 0.5%.
_MIN_CONTACT_DEFICIT = 0.15  # Many samples make a smaller relative deficit significant, although it is harmless.


def is_prior_map_dependent(training_set: TrainingSet) -> bool:
    """Return whether `training_set` has a prior map whose contacts avoid its field samples."""
    prior_map = training_set.evidence.prior_map
    if prior_map is None:
        return False
    grid = training_set.predictor_grid
    cells = _select_separate_cells(training_set) // grid.overview_stride
    if len(cells) <= _NEIGHBOUR_COUNT:
        return False

    contact_counts = _count_contacts(grid.overview[prior_map.predictor_index], cells)
    expected_counts = contact_counts[:, 1:].mean(axis=1)
    deficits = expected_counts - contact_counts[:, 0]
    is_significant = deficits.sum() > _MIN_Z_SCORE * np.linalg.norm(deficits)
    return bool(is_significant and deficits.sum() > _MIN_CONTACT_DEFICIT * expected_counts.sum())


def _select_separate_cells(training_set: TrainingSet) -> IntArray:
    """Return one random cell of each class in each group of field samples, so that an outcrop counts once."""
    sample_indices = np.flatnonzero(training_set.is_evaluable & training_set.is_field_sample)
    samples = training_set.select_rows(np.random.default_rng(0).permutation(sample_indices))
    _, first_indices = np.unique(np.column_stack([samples.groups, samples.target]), axis=0, return_index=True)
    return samples.cells[np.sort(first_indices)]


def _count_contacts(unit_codes: FloatArray, cells: IntArray) -> IntArray:
    """Return the changes of unit `(tested_count, _STEP_COUNT)` at each step from the first `cells` to their neighbours.

    A line that leaves the mapped part of the image `unit_codes`, where the codes are positive, is not counted.
    """
    origins = cells[:_MAX_TESTED_SAMPLES, np.newaxis]
    _, neighbour_indices = cKDTree(cells).query(origins[:, 0], k=range(2, _NEIGHBOUR_COUNT + 2))
    steps = (cells[neighbour_indices] - origins) / (2 * _STEP_COUNT)
    # Steps of whole cells, and of at least one, are all equally likely to cross a contact of an independent map.
    steps /= np.abs(steps).max(axis=-1, keepdims=True).clip(1e-9, 1)
    line_cells = origins + np.multiply.outer(np.arange(_STEP_COUNT + 1), steps.round().astype(int))

    padded_codes = np.pad(unit_codes, 1)
    rows, columns = np.moveaxis(line_cells.clip(-1, unit_codes.shape) + 1, -1, 0)
    line_codes = padded_codes[rows, columns]  # (_STEP_COUNT + 1, tested_count, _NEIGHBOUR_COUNT)
    is_contact = (np.diff(line_codes, axis=0) != 0) & (line_codes > 0).all(axis=0)
    return is_contact.sum(axis=-1).T
