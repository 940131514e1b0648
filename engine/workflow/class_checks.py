"""Checks that the class labels and their sample counts can support a map, and that the samples can test a prior map."""

from dataclasses import replace
from itertools import compress

import numpy as np

from ..core.arrays import IntArray
from ..core.constraints import Origin
from ..core.samples import MAX_CLASSES, TrainingSet
from ..observations.gridding import GriddedObservations
from ..observations.label_encoding import LabelEncoding
from ..observations.labels import sort_naturally
from ..observations.observation_table import POINT
from ..observations.target_checks import check_no_fault_labels, validate_class_field
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.samples import ClassOptions
from ..settings.statuses import SAMPLE_STATUS_LABELS, Status
from ..validation.prior_map_dependence import is_prior_map_dependent

_PLAUSIBLE_POINT_CLASS_COUNT = 20
_PLAUSIBLE_POLYGON_CLASS_COUNT = 100  # Higher, since a dissolved map has only one feature for each unit.
_MIN_CELLS_PER_CLASS = 3


def validate_class_labels(label_encoding: LabelEncoding, target: ClassOptions) -> None:
    """Raise `UserError` if the class field appears to hold identifiers, measurements or faults instead of classes."""
    observation_set = label_encoding.observation_set
    is_pending = observation_set.is_pending
    if target.class_table:  # A class table shows that the labels are intended.
        plausible_class_count = MAX_CLASSES
    elif (observation_set.observations.geometry_types[is_pending] != POINT).any():
        plausible_class_count = _PLAUSIBLE_POLYGON_CLASS_COUNT
    else:
        plausible_class_count = _PLAUSIBLE_POINT_CLASS_COUNT
    units = label_encoding.observation_units
    validate_class_field(units[is_pending], target.target_field, plausible_class_count)
    check_no_fault_labels(observation_set.observations, np.where(is_pending, units, ""))


def mark_dependent_prior_map(gridded_observations: GriddedObservations, feedback: Feedback) -> GriddedObservations:
    """Return `gridded_observations`, with its prior map marked as dependent if it was drawn from the samples."""
    training_set = gridded_observations.training_set
    prior_map = training_set.evidence.prior_map
    if prior_map is None or not is_prior_map_dependent(training_set):
        return gridded_observations
    if prior_map.weight is None:
        message = tr(
            "The old map's contacts avoid the samples, as if it was drawn from them. They cannot estimate its weight, "
            "so it gets a low one. If it holds other knowledge, set “{option}”."
        )
        feedback.warn(message.format(option=tr("Weight of the old map")))
    evidence = replace(training_set.evidence, prior_map=replace(prior_map, is_dependent=True))
    return replace(gridded_observations, training_set=replace(training_set, evidence=evidence))


def validate_class_counts(
    gridded_observations: GriddedObservations, label_encoding: LabelEncoding, field_name: str, feedback: Feedback
) -> None:
    """Raise `UserError` unless two classes have samples. Report the classes that have few or none."""
    class_names = gridded_observations.legend.names
    training_set = gridded_observations.training_set
    cell_counts = _count_class_cells(training_set)
    sampled_class_count = np.count_nonzero(cell_counts)
    mapped_names = set(compress(class_names, cell_counts))
    if prior_map := training_set.evidence.prior_map:
        mapped_names |= set(prior_map.unit_names) & set(class_names)
    _warn_about_lost_classes(gridded_observations, label_encoding, mapped_names, feedback)
    if sampled_class_count < 2:
        message = tr(
            "All usable samples have the class “{name}”, and a map needs two. Check “{field}”, or add samples."
        )
        raise UserError(message.format(name=class_names[cell_counts.argmax()], field=field_name))

    observed_counts = cell_counts - _count_class_cells(
        training_set.select_rows(training_set.origins == Origin.PRIOR_MAP)
    )
    unobserved_names = list(compress(class_names, (cell_counts > 0) & (observed_counts == 0)))
    if observed_counts.any() and unobserved_names:
        message = tr("Only polygons that are soft data, such as an old map's, have these classes: {names}.")
        feedback.warn(message.format(names=format_list(unobserved_names, MAX_LISTED_NAMES)))

    rare_names = list(compress(class_names, (cell_counts > 0) & (cell_counts < _MIN_CELLS_PER_CLASS)))
    if len(rare_names) > sampled_class_count / 2:
        message = tr("{count} of {classes} classes have under three samples. Group them into units in a class table.")
        feedback.warn(message.format(count=len(rare_names), classes=sampled_class_count))
    elif rare_names:
        feedback.info(tr("Classes with under three samples: {names}.").format(names=format_list(rare_names)))


def _count_class_cells(samples: TrainingSet) -> IntArray:
    """Return the number of `samples` `(class_count,)` whose label names each class."""
    memberships, indices = samples.factorise_labels()
    return np.bincount(indices, minlength=len(memberships)) @ (memberships > 0)


def _warn_about_lost_classes(
    gridded_observations: GriddedObservations, label_encoding: LabelEncoding, mapped_names: set[str], feedback: Feedback
) -> None:
    """Warn of the observed classes that are not in `mapped_names`, grouped by the status of their observations."""
    rejected_labels = label_encoding.rejected_labels
    units = np.where(rejected_labels == "", label_encoding.observation_units, rejected_labels)
    lost_units_by_status: dict[str, set[str]] = {}
    for status, unit in zip(gridded_observations.observation_set.status, units, strict=True):
        if unit and unit not in mapped_names:
            lost_units_by_status.setdefault(status, set()).add(unit)
    for status, status_label in SAMPLE_STATUS_LABELS.items():
        if status in lost_units_by_status and status not in (Status.IGNORED, Status.PRIOR_MAP):
            message = tr("No cell is left for these classes, so the map lacks them: {names} ({cause}).")
            names = format_list(sort_naturally(list(lost_units_by_status[status])), MAX_LISTED_NAMES)
            feedback.warn(message.format(names=names, cause=status_label))
