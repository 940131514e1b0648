"""Aggregation of observations into one sample per grid cell, and the final status of each observation."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import AnyArray, BoolArray, IntArray
from ..core.constraints import Origin
from ..core.samples import Legend, TrainingSet
from ..io.tables.attribute_table import factorise_values, map_unique_values, to_object_array
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.samples import SampleInputs
from ..settings.statuses import Status
from .assays import UNCENSORED, Measurements
from .cell_assignments import NO_INDEX, CellAssignments, renumber_groups
from .cell_values import compute_cell_values
from .conflicts import break_class_ties, warn_overridden_observations
from .label_encoding import LabelEncoding, read_target_values
from .labels import find_label_indices
from .observation_set import ObservationSet
from .observation_table import GEOMETRY_TYPE_NAMES, POINT
from .rasterisation import rasterise_observations
from .thinning import compute_training_mask
from .uncertain_cells import UncertainAssignments, attach_uncertain_labels


class ObservationIdentifier(NamedTuple):
    layer_name: str
    geometry_type: str  # One of GEOMETRY_TYPE_NAMES.
    name: str  # The station's name or id if its layer has one, otherwise its feature id or line number.


@dataclass(frozen=True)
class GriddedObservations:
    """A training set, with the links between its samples and the observations that they come from."""

    observation_set: ObservationSet  # No observation is pending.
    training_set: TrainingSet
    legend: Legend  # Empty for a continuous target.
    targets: AnyArray  # (observation_count,), the class name or value.
    sample_indices: IntArray  # (observation_count,), the sample that represents the observation, or -1.
    observation_indices: IntArray  # (sample_count,), the first winning observation, or -1 for a contact or an edit.

    def with_training_set(self, training_set: TrainingSet) -> Self:
        """Return a copy linked to `training_set`, which has extra samples that may replace existing ones."""
        grid = self.observation_set.predictors.grid
        new_indices = np.searchsorted(grid.ravel_cells(training_set.cells), grid.ravel_cells(self.training_set.cells))
        is_retained = training_set.origins[new_indices] == self.training_set.origins

        observation_indices = np.full(len(training_set), -1)
        observation_indices[new_indices[is_retained]] = self.observation_indices[is_retained]
        has_sample = (self.sample_indices >= 0) & is_retained[self.sample_indices]
        sample_indices = np.where(has_sample, new_indices[self.sample_indices], -1)
        return replace(
            self, training_set=training_set, sample_indices=sample_indices, observation_indices=observation_indices
        )

    def identify_observations(self, sample_indices: IntArray) -> list[ObservationIdentifier]:
        """Return the observation behind each of the `sample_indices` of `training_set`."""
        observations = self.observation_set.observations
        observation_indices = self.observation_indices[sample_indices]
        display_names = observations.get_display_names(observation_indices)
        return [
            ObservationIdentifier(
                layer_name=observations.get_layer_name(index),
                geometry_type=GEOMETRY_TYPE_NAMES[observations.geometry_types[index]],
                name=display_name,
            )
            for index, display_name in zip(observation_indices, display_names, strict=True)
        ]


class _ThinnedSamples(NamedTuple):
    """The fields of `GriddedObservations` that thinning determines."""

    training_set: TrainingSet
    sample_indices: IntArray
    observation_indices: IntArray


def aggregate_classes(
    label_encoding: LabelEncoding, group_field: str, previous_legend: Legend | None, seed: int, feedback: Feedback
) -> GriddedObservations:
    """Give each sampled cell the majority class of its top-priority observations. `seed` is used to break ties."""
    observation_units = label_encoding.observation_units
    uncertain_labels = label_encoding.uncertain_labels
    uncertain_units = list({unit for label in uncertain_labels.values() for unit in label.shares})
    unit_names, unit_indices = factorise_values(np.concatenate([observation_units, to_object_array(uncertain_units)]))
    observation_set, assignments, training_set = rasterise_observations(
        label_encoding.observation_set, unit_indices[: len(observation_units)], feedback
    )
    uncertain = UncertainAssignments.from_labels(uncertain_labels, unit_names, assignments, observation_set)
    assignments = uncertain.prioritise(assignments, observation_set.is_hard_data)

    sample_indices, candidate_units = assignments.find_majority_classes()
    first_candidates = candidate_units[np.searchsorted(sample_indices, np.arange(assignments.sample_count))]
    training_set = replace(training_set, class_names=tuple(unit_names), target=first_candidates)
    sample_units = break_class_ties(training_set, sample_indices, candidate_units, seed, feedback)
    is_overridden = uncertain.find_overridden(assignments, sample_units)
    warn_overridden_observations(observation_set, assignments, is_overridden, feedback)

    cell_labels = uncertain.build_labels(assignments.has_top_priority & ~is_overridden, training_set.cells)
    present_units = np.union1d(sample_units, np.nonzero(cell_labels.memberships)[1]) if cell_labels else sample_units
    legend = label_encoding.build_legend({unit_names[index] for index in np.unique(present_units)}, previous_legend)
    class_indices = find_label_indices(unit_names, legend.names)
    training_set = replace(training_set, class_names=legend.names, target=class_indices[sample_units])
    if cell_labels:
        training_set = attach_uncertain_labels(training_set, cell_labels, class_indices)

    observation_set = _assign_final_statuses(observation_set, assignments, is_overridden, label_encoding.is_censored)
    observation_set = uncertain.assign_statuses(observation_set)
    targets = map_unique_values(lambda unit: unit or None, observation_units)
    targets[list(uncertain_labels)] = [label.format_text() for label in uncertain_labels.values()]
    feedback.info(observation_set.format_summary())
    thinned = _thin_samples(observation_set, assignments, is_overridden, training_set, group_field, feedback)
    return GriddedObservations(
        observation_set=observation_set,
        training_set=thinned.training_set,
        legend=legend,
        targets=targets,
        sample_indices=thinned.sample_indices,
        observation_indices=thinned.observation_indices,
    )


def aggregate_values(
    observation_set: ObservationSet, sample_inputs: SampleInputs, feedback: Feedback
) -> GriddedObservations:
    """Give each sampled cell the mean value of its top-priority observations, or the interval of their limits."""
    observation_set, measurements = read_target_values(observation_set, sample_inputs.value_parsing, feedback)
    observation_set = observation_set.assign_roles(sample_inputs, feedback)
    observation_set, assignments, training_set = rasterise_observations(observation_set, measurements.values, feedback)
    assignments, target, limits, is_satisfied = compute_cell_values(
        assignments, measurements, observation_set.is_hard_data
    )
    training_set = replace(training_set, target=target, limits=limits)
    group_field = sample_inputs.group_field
    return link_values(observation_set, assignments, training_set, measurements, is_satisfied, group_field, feedback)


def link_values(
    observation_set: ObservationSet,
    assignments: CellAssignments,
    training_set: TrainingSet,
    measurements: Measurements,
    is_satisfied: BoolArray,
    group_field: str,
    feedback: Feedback,
) -> GriddedObservations:
    """Assign the final statuses, and thin the samples. `is_satisfied` marks the `assignments` that were met."""
    is_overridden = ~is_satisfied & ~assignments.has_top_priority
    averaged_indices = assignments.observation_indices[~is_satisfied & assignments.has_top_priority]
    is_averaged = np.isin(np.arange(len(measurements.values)), averaged_indices)
    is_censored = measurements.censoring != UNCENSORED
    observation_set = observation_set.assign_status(is_averaged, Status.AVERAGED)
    observation_set = _assign_final_statuses(observation_set, assignments, is_overridden, is_censored)
    feedback.info(observation_set.format_summary())

    thinned = _thin_samples(observation_set, assignments, is_overridden, training_set, group_field, feedback)
    return GriddedObservations(
        observation_set=observation_set,
        training_set=thinned.training_set,
        legend=Legend(names=(), colours=()),
        targets=measurements.values,
        sample_indices=thinned.sample_indices,
        observation_indices=thinned.observation_indices,
    )


def _assign_final_statuses(
    observation_set: ObservationSet, assignments: CellAssignments, is_overridden: BoolArray, is_censored: BoolArray
) -> ObservationSet:
    """Give every pending observation a status.

    `is_overridden` `(assignment_count,)` marks the assignments whose cell has another class or value.
    """
    observation_count = len(observation_set.status)
    overridden_counts = np.bincount(assignments.observation_indices[is_overridden], minlength=observation_count)
    retained_counts = np.bincount(assignments.observation_indices[~is_overridden], minlength=observation_count)
    is_hard_data = observation_set.is_hard_data
    return (
        observation_set.assign_status(retained_counts == 0, Status.OVERRULED)
        .assign_status((overridden_counts > 0) & is_hard_data, Status.PARTLY_OVERRULED)
        .assign_status(is_censored, Status.CENSORED)
        .assign_status(is_hard_data, Status.BINDING)
        .assign_status(~is_hard_data, Status.TRAINING)
    )


def _thin_samples(
    observation_set: ObservationSet,
    assignments: CellAssignments,
    is_overridden: BoolArray,
    training_set: TrainingSet,
    group_field: str,
    feedback: Feedback,
) -> _ThinnedSamples:
    """Select the training samples, drop those that are neither training samples nor hard data, and group the rest."""
    observations = observation_set.observations
    is_winner = assignments.has_top_priority & ~is_overridden
    is_point = observations.geometry_types[assignments.observation_indices] == POINT
    geometry_ids = assignments.compute_cell_minima(assignments.compute_geometry_ids(~is_point), where=is_winner)

    is_training_sample = compute_training_mask(training_set, geometry_ids)
    if not is_training_sample.all():
        message = tr("{count:,} of {cells:,} sampled cells train: lines, polygons and drill patterns are thinned.")
        feedback.info(message.format(count=is_training_sample.sum(), cells=len(is_training_sample)))
    keep_mask = is_training_sample | training_set.is_hard_data
    training_set = replace(training_set, is_training_sample=is_training_sample).select_rows(keep_mask)

    assignment_groups = observations.get_group_indices(group_field)[assignments.observation_indices]
    named_groups = assignments.compute_cell_minima(assignment_groups, where=is_winner)
    training_set = _assign_groups(training_set, named_groups[keep_mask], geometry_ids[keep_mask], len(observations))

    # A point is represented by its cell, and a line or polygon by the first training sample that it wins.
    is_training_winner = is_winner & is_training_sample[assignments.sample_indices]
    is_candidate = ~is_overridden & keep_mask[assignments.sample_indices] & (is_point | is_training_winner)
    candidate_samples = (keep_mask.cumsum() - 1)[assignments.sample_indices[is_candidate]]
    sample_indices = np.full(len(observations), NO_INDEX)
    np.minimum.at(sample_indices, assignments.observation_indices[is_candidate], candidate_samples)
    sample_indices[sample_indices == NO_INDEX] = -1

    observation_indices = assignments.compute_cell_minima(assignments.observation_indices, where=is_winner)
    return _ThinnedSamples(training_set, sample_indices, observation_indices[keep_mask])


def _assign_groups(
    training_set: TrainingSet, named_groups: IntArray, geometry_ids: IntArray, observation_count: int
) -> TrainingSet:
    """Return `training_set` with its cross-validation groups and origins.

    A sample belongs to its entry in `named_groups`, or else in `geometry_ids`, or else to no group. Both arrays are
    `(sample_count,)`, with values below `observation_count` or `NO_INDEX`.
    """
    is_grouped_by_geometry = (named_groups == NO_INDEX) & (geometry_ids != NO_INDEX)
    group_keys = named_groups.copy()
    group_keys[is_grouped_by_geometry] = observation_count + geometry_ids[is_grouped_by_geometry]
    # The polygons of a map adjoin, so one that was held out whole would be surrounded by other classes.
    is_prior_map = is_grouped_by_geometry & ~training_set.is_hard_data & ~training_set.is_uncertain
    group_keys[is_prior_map] = NO_INDEX
    origins = np.where(is_prior_map, Origin.PRIOR_MAP, training_set.origins)
    return replace(training_set, groups=renumber_groups(group_keys), origins=origins)
