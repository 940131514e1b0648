"""Records of the cells in which evidence was overridden, shared by contacts, edits and exclusions."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import BoolArray, IntArray, ObjectArray
from ...core.constraints import Origin
from ...core.samples import TrainingSet
from ...settings.statuses import Status
from .features import FeatureSet

NO_FEATURE = -1

_SOURCE_NAMES_BY_ORIGIN = {
    Origin.FIELD: "samples",
    Origin.PRIOR_MAP: "samples",
    Origin.CONTACT: "contacts",
    Origin.EDIT: "strokes",
    Origin.UNCERTAIN: "samples",
}


class ConflictTable(NamedTuple):
    """The (feature, cell) pairs in which one kind of evidence was overridden. Each array is `(conflict_count,)`."""

    evidence_name: str  # A key of EVIDENCE_LAYER_LABELS, "samples", or "only_on" for a domain restriction.
    flat_indices: IntArray
    feature_indices: IntArray  # All `NO_FEATURE` if the table refers to no features.
    class_names: ObjectArray  # The class that the feature assigned or excluded.
    overriding_sources: ObjectArray  # "samples", or a key of EVIDENCE_LAYER_LABELS.
    retained_classes: ObjectArray  # The class of the hard data in the cell, or "".


def get_source_names(origins: IntArray) -> ObjectArray:
    """Return the name of the layer that supplies samples of each of `origins`."""
    return np.array([_SOURCE_NAMES_BY_ORIGIN[origin] for origin in Origin], object)[origins]


def ravel_sample_cells(training_set: TrainingSet) -> IntArray:
    """Return the flat cell index `(sample_count,)` of each sample. The indices are ascending."""
    _, column_count = training_set.predictor_grid.shape
    return training_set.cells @ (column_count, 1)


def find_sample_indices(training_set: TrainingSet, flat_indices: IntArray) -> IntArray:
    """Return the index of the sample in each of the cells `flat_indices`, or -1 if it has none."""
    sample_flat_indices = ravel_sample_cells(training_set)
    sample_indices = np.searchsorted(sample_flat_indices, flat_indices).clip(max=len(training_set) - 1)
    return np.where(sample_flat_indices[sample_indices] == flat_indices, sample_indices, -1)


def assign_conflict_status(
    feature_set: FeatureSet, has_retained_cell: BoolArray, has_overridden_cell: BoolArray
) -> FeatureSet:
    """Give every pending feature its final status. Both masks are `(feature_count,)`."""
    return (
        feature_set.assign_status(has_overridden_cell & ~has_retained_cell, Status.OVERRULED)
        .assign_status(has_overridden_cell, Status.PARTLY_OVERRULED)
        .assign_status(has_retained_cell, Status.BINDING)
        .assign_remaining_status(Status.NODATA)
    )
