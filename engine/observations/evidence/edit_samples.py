"""Conversion of contacts and edits into hard data. Samples override contacts, and contacts override edits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.constraints import Origin
from ...core.samples import TrainingSet
from ...io.errors import translate_read_errors
from ...io.grid import Grid
from ...runtime.feedback import Feedback
from ...settings.statuses import Status
from ..cell_assignments import renumber_groups
from ..rasterisation import require_feature_memory
from ..thinning import compute_edit_training_mask
from .conflicts import ConflictTable, assign_conflict_status, find_sample_indices, get_source_names, ravel_sample_cells
from .features import FeatureSet
from .geometry_cells import check_edit_cell_count, find_contact_cells, find_covered_cells


@dataclass(frozen=True)
class EditCellAssignments:
    """The classes that contacts or edits assign to cells. Each array is `(assignment_count,)`."""

    flat_indices: IntArray
    class_indices: IntArray
    feature_indices: IntArray  # A later feature has a higher index.
    origin: Origin

    def select(self, selection: IntArray | BoolArray) -> Self:
        return replace(
            self,
            flat_indices=self.flat_indices[selection],
            class_indices=self.class_indices[selection],
            feature_indices=self.feature_indices[selection],
        )

    def resolve_conflicts(self) -> Self:
        """Return at most one assignment per cell. The latest edit wins, and contacts that disagree all lose."""
        ordered = self.select(np.lexsort((-self.feature_indices, self.flat_indices)))
        _, latest_indices, cell_indices = np.unique(ordered.flat_indices, return_index=True, return_inverse=True)
        if self.origin != Origin.CONTACT:
            return ordered.select(latest_indices)
        differs_from_latest = ordered.class_indices != ordered.class_indices[latest_indices][cell_indices]
        is_unanimous = np.bincount(cell_indices[differs_from_latest], minlength=len(latest_indices)) == 0
        return ordered.select(latest_indices[is_unanimous])


def build_edit_assignments(
    feature_set: FeatureSet, origin: Origin, class_names: Sequence[str], grid: Grid, feedback: Feedback
) -> EditCellAssignments:
    """Rasterise the pending features of `feature_set`, which are contacts or edits according to `origin`."""
    indices_by_name = {name: index for index, name in enumerate(class_names)}
    flat_index_parts: list[IntArray] = []
    class_indices = []
    feature_indices = []
    cell_count = 0
    with translate_read_errors(feature_set.observations.layer_names[0]):
        for feature_index in np.flatnonzero(feature_set.is_pending).tolist():
            feedback.check_cancelled()
            for class_name, flat_indices in _rasterise_feature(feature_set, feature_index, origin, grid):
                if class_name:
                    flat_index_parts.append(flat_indices)
                    class_indices.append(indices_by_name[class_name])
                    feature_indices.append(feature_index)
                    cell_count += len(flat_indices)
                    check_edit_cell_count(cell_count)

    part_sizes = np.array([len(part) for part in flat_index_parts], np.int64)
    return EditCellAssignments(
        flat_indices=np.concatenate([np.zeros(0, np.int64), *flat_index_parts]),
        class_indices=np.repeat(np.array(class_indices, np.int64), part_sizes),
        feature_indices=np.repeat(np.array(feature_indices, np.int64), part_sizes),
        origin=origin,
    )


def add_edit_samples(
    training_set: TrainingSet, assignments: EditCellAssignments, read_features: Callable[[IntArray], FloatArray]
) -> TrainingSet:
    """Return `training_set` with a hard-data sample in each valid, unoccupied cell of `assignments`.

    A sample of a training-only line or polygon is replaced, and so is an uncertain one unless it rules out the assigned
    class. Any other sample stays, and becomes hard data if its class is the assigned one.

    `read_features` maps cells `(cell_count, 2)` to predictors `(cell_count, predictor_count)`.
    """
    assignments = assignments.resolve_conflicts()
    is_assigned = np.isin(ravel_sample_cells(training_set), assignments.flat_indices)
    is_replaced = is_assigned & (training_set.origins == Origin.PRIOR_MAP)
    if labels := training_set.evidence.uncertain_labels:
        assigned_cells = np.column_stack(np.divmod(assignments.flat_indices, training_set.predictor_grid.shape[1]))
        is_ruled_out = labels.compute_ruled_out_mask(assigned_cells, len(training_set.class_names))
        assignments = assignments.select(~is_ruled_out[np.arange(len(assigned_cells)), assignments.class_indices])
        is_replaced |= training_set.is_uncertain & np.isin(ravel_sample_cells(training_set), assignments.flat_indices)
    training_set = training_set.select_rows(~is_replaced)

    sample_flat_indices = ravel_sample_cells(training_set)
    class_count = len(training_set.class_names)
    is_confirmed = np.isin(
        sample_flat_indices * class_count + training_set.target,
        assignments.flat_indices * class_count + assignments.class_indices,
    )
    assignments = assignments.select(~np.isin(assignments.flat_indices, sample_flat_indices))

    predictor_grid = training_set.predictor_grid
    require_feature_memory(len(assignments.flat_indices), len(predictor_grid.predictor_names))
    cells = np.column_stack(np.divmod(assignments.flat_indices, predictor_grid.shape[1]))
    features = read_features(cells) if len(cells) else training_set.features[:0]
    is_valid = np.isfinite(features[:, 0])
    assignments = assignments.select(is_valid)
    cells = cells[is_valid]

    station_count = int((training_set.is_training_sample & training_set.is_field_sample).sum())
    is_training_sample = compute_edit_training_mask(
        cells, assignments.class_indices, assignments.feature_indices, station_count
    )
    groups = training_set.groups.max(initial=-1) + 1 + renumber_groups(assignments.feature_indices)
    extended_set = replace(
        training_set,
        cells=np.concatenate([training_set.cells, cells]),
        target=np.concatenate([training_set.target, assignments.class_indices]),
        is_hard_data=np.concatenate([training_set.is_hard_data | is_confirmed, np.ones(len(cells), bool)]),
        is_training_sample=np.concatenate([training_set.is_training_sample, is_training_sample]),
        groups=np.concatenate([training_set.groups, groups]),
        origins=np.concatenate([training_set.origins, np.full(len(cells), assignments.origin)]),
        features=np.concatenate([training_set.features, features[is_valid]]),
    )
    return extended_set.select_rows(np.argsort(ravel_sample_cells(extended_set)))


def evaluate_edit_assignments(
    evidence_name: str, feature_set: FeatureSet, assignments: EditCellAssignments, training_set: TrainingSet
) -> tuple[FeatureSet, ConflictTable]:
    """Return `feature_set` with its final statuses, and its conflicts, after `add_edit_samples` made `training_set`."""
    sample_indices = find_sample_indices(training_set, assignments.flat_indices)
    is_occupied = (sample_indices >= 0) & (training_set.origins[sample_indices] != Origin.PRIOR_MAP)
    is_retained = is_occupied & (training_set.target[sample_indices] == assignments.class_indices)
    is_disputed = ~np.isin(assignments.flat_indices, assignments.resolve_conflicts().flat_indices)
    is_overridden = ~is_retained & (is_occupied | is_disputed)
    overridden = assignments.select(is_overridden)

    feature_indices = np.arange(len(feature_set.status))
    feature_set = feature_set.assign_status(~np.isin(feature_indices, assignments.feature_indices), Status.OUTSIDE)
    feature_set = assign_conflict_status(
        feature_set,
        has_retained_cell=np.isin(feature_indices, assignments.feature_indices[is_retained]),
        has_overridden_cell=np.isin(feature_indices, overridden.feature_indices),
    )

    class_names = np.array(training_set.class_names, object)
    winner_indices = sample_indices[is_overridden]
    has_winner = is_occupied[is_overridden]
    conflicts = ConflictTable(
        evidence_name=evidence_name,
        flat_indices=overridden.flat_indices,
        feature_indices=overridden.feature_indices,
        class_names=class_names[overridden.class_indices],
        overriding_sources=np.where(has_winner, get_source_names(training_set.origins[winner_indices]), evidence_name),
        retained_classes=np.where(has_winner, class_names[training_set.target[winner_indices]], ""),
    )
    return feature_set, conflicts


def _rasterise_feature(feature_set: FeatureSet, index: int, origin: Origin, grid: Grid) -> list[tuple[str, IntArray]]:
    """Return (class name, flat cell indices) for the edit at `index`, or for each side of the contact."""
    geometry = feature_set.get_geometry(index)
    columns = feature_set.columns
    if origin == Origin.EDIT:
        return [(columns["class"][index], find_covered_cells(geometry, grid))]
    left_cells, right_cells = find_contact_cells(geometry, grid)
    return [(columns["left_class"][index], left_cells), (columns["right_class"][index], right_cells)]
