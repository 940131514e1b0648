"""Aggregation of uncertain labels into one label per grid cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.constraints import Origin
from ..core.samples import TrainingSet
from ..core.uncertain_labels import UncertainLabels
from ..runtime.memory import require_memory
from ..settings.statuses import Status
from .cell_assignments import CellAssignments
from .observation_set import ObservationSet
from .uncertain_labels import LabelsByObservation

_MATRIX_COPIES = 4


@dataclass(frozen=True)
class UncertainAssignments:
    """The cell assignments that come from uncertain labels. Each array has one row for each of them."""

    assignment_indices: IntArray
    observation_indices: IntArray
    sample_indices: IntArray
    memberships: FloatArray  # (uncertain_count, unit_count)
    is_alternative: BoolArray
    is_binding: BoolArray

    @classmethod
    def from_labels(
        cls,
        labels: LabelsByObservation,
        unit_names: Sequence[str],
        assignments: CellAssignments,
        observation_set: ObservationSet,
    ) -> Self:
        label_indices = np.full(len(observation_set.status), -1)
        label_indices[list(labels)] = np.arange(len(labels))
        assignment_indices = np.flatnonzero(label_indices[assignments.observation_indices] >= 0)
        observation_indices = assignments.observation_indices[assignment_indices]
        require_memory(_MATRIX_COPIES * np.dtype(float).itemsize * len(assignment_indices) * len(unit_names))
        shares = np.array([[label.shares.get(unit, 0) for unit in unit_names] for label in labels.values()], float)
        shares = shares.reshape(len(labels), len(unit_names))[label_indices[observation_indices]]
        is_alternative = np.array([label.is_alternative for label in labels.values()], bool)
        return cls(
            assignment_indices=assignment_indices,
            observation_indices=observation_indices,
            sample_indices=assignments.sample_indices[assignment_indices],
            memberships=shares / shares.sum(axis=1, keepdims=True),
            is_alternative=is_alternative[label_indices[observation_indices]],
            is_binding=observation_set.is_hard_data[observation_indices],
        )

    def prioritise(self, assignments: CellAssignments, is_hard_data: BoolArray) -> CellAssignments:
        """Rank certain hard data first, then binding alternatives, and then the rest, where certain labels win ties.

        The uncertain labels of a cell all vote for its unit with the greatest total membership. `is_hard_data` is
        `(observation_count,)`.
        """
        if not len(self.assignment_indices):
            return assignments
        tiers = np.where(is_hard_data[assignments.observation_indices], 0, 2)
        tiers[self.assignment_indices] = np.where(self.is_alternative & self.is_binding, 1, 2)
        ranks = 2 * assignments.priority_ranks
        ranks[self.assignment_indices] += 1
        assignments = replace(assignments, priority_ranks=tiers * (ranks.max() + 1) + ranks)

        _, cell_indices = np.unique(self.sample_indices, return_inverse=True)
        has_top_priority = assignments.has_top_priority[self.assignment_indices]
        totals = np.zeros((cell_indices.max() + 1, self.memberships.shape[1]))
        np.add.at(totals, cell_indices[has_top_priority], self.memberships[has_top_priority])
        target = assignments.target.copy()
        target[self.assignment_indices] = totals.argmax(axis=1)[cell_indices]
        return replace(assignments, target=target)

    def find_overridden(self, assignments: CellAssignments, sample_units: IntArray) -> BoolArray:
        """Return a mask `(assignment_count,)` of the labels that lack their cell's entry in `sample_units`."""
        is_overridden = assignments.target != sample_units[assignments.sample_indices]
        rows = np.arange(len(self.memberships))
        is_overridden[self.assignment_indices] = self.memberships[rows, sample_units[self.sample_indices]] == 0
        return is_overridden

    def build_labels(self, is_winner: BoolArray, cells: IntArray) -> UncertainLabels | None:
        """Combine the labels that decide a cell: the intersection of alternatives, and the mean of shares.

        `is_winner` is `(assignment_count,)`, and `cells` has the cell of each sample. The columns are the units.
        """
        is_winner = is_winner[self.assignment_indices]
        if not is_winner.any():
            return None
        sample_indices, cell_indices = np.unique(self.sample_indices[is_winner], return_inverse=True)
        totals = np.zeros((len(sample_indices), self.memberships.shape[1]))
        np.add.at(totals, cell_indices, self.memberships[is_winner])
        is_allowed = np.ones(totals.shape, bool)
        np.logical_and.at(is_allowed, cell_indices, self.memberships[is_winner] > 0)
        is_alternative = np.bincount(cell_indices, ~self.is_alternative[is_winner]) == 0
        totals[is_alternative] = is_allowed[is_alternative]
        is_binding = np.bincount(cell_indices, self.is_binding[is_winner]) > 0
        memberships = totals / totals.sum(axis=1, keepdims=True)
        return UncertainLabels(cells[sample_indices], memberships, is_alternative, is_binding)

    def assign_statuses(self, observation_set: ObservationSet) -> ObservationSet:
        """Replace the statuses `BINDING` and `TRAINING` of the uncertain observations."""
        status = observation_set.status.copy()
        is_used = np.isin(status[self.observation_indices], (Status.BINDING, Status.TRAINING))
        status[self.observation_indices[is_used]] = Status.MEMBERSHIPS.value
        status[self.observation_indices[is_used & self.is_alternative & self.is_binding]] = Status.ALTERNATIVES.value
        return replace(observation_set, status=status)


def attach_uncertain_labels(training_set: TrainingSet, labels: UncertainLabels, class_indices: IntArray) -> TrainingSet:
    """Mark the samples in the cells of `labels` as uncertain. `class_indices` has the class of each unit, or -1."""
    memberships = np.zeros((len(labels.cells), len(training_set.class_names)))
    memberships[:, class_indices[class_indices >= 0]] = labels.memberships[:, class_indices >= 0]
    is_uncertain = labels.find_indices(training_set.cells) >= 0
    return replace(
        training_set,
        is_hard_data=training_set.is_hard_data & ~is_uncertain,
        origins=np.where(is_uncertain, Origin.UNCERTAIN, training_set.origins),
        evidence=replace(training_set.evidence, uncertain_labels=replace(labels, memberships=memberships)),
    )
