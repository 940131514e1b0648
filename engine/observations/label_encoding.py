"""Reading the class or value of each observation.

A label is the normalised text of the class field. A unit is the class on the map that the class table groups a label
into; without a class table the two are the same.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.arrays import BoolArray, ObjectArray
from ..core.samples import Legend
from ..io.tables.attribute_table import map_unique_values
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.class_table import Entry
from ..settings.samples import ClassOptions, SampleInputs, ValueParsingOptions
from ..settings.statuses import Status
from .assays import ABOVE_LIMIT, UNCENSORED, Measurements, parse_measurements
from .class_table import read_class_table
from .intervals import format_interval_names, select_breaks
from .labels import clear_missing_labels, get_label_key, match_labels, sort_naturally
from .observation_set import ObservationSet
from .palette import assign_class_colours, build_colour_ramp, get_style_colours
from .uncertain_labels import (
    LabelsByObservation,
    check_uncertain_label_options,
    group_uncertain_labels,
    ignore_uncertain_prior_map,
    match_uncertain_labels,
    parse_uncertain_labels,
)


@dataclass(frozen=True)
class LabelEncoding:
    """The label of each observation, and the mapping from labels to units."""

    observation_set: ObservationSet  # Observations with no class, or an ignored one, are no longer pending.
    labels: ObjectArray  # (observation_count,), "" for none.
    entries_by_label: dict[str, Entry]  # For every label in the area, with its unit and role filled in.
    units: list[str]  # In legend order.
    colours: dict[str, str]  # By unit, where the class table, a layer's style or the colour ramp specifies one.
    is_censored: BoolArray  # (observation_count,)
    rejected_labels: ObjectArray  # (observation_count,), the unit of an observation rejected earlier, otherwise "".
    breaks: Sequence[float] = ()
    class_table: Sequence[Entry] = ()  # As read from the file.
    # By unit. The entry in `labels` of each of these observations is only one of its names.
    uncertain_labels: LabelsByObservation = field(default_factory=dict)

    @property
    def observation_units(self) -> ObjectArray:
        """The unit `(observation_count,)` of each observation, or "" for none."""
        return _map_labels_to_units(self.labels, self.entries_by_label)

    def build_legend(self, present_units: set[str], previous_legend: Legend | None) -> Legend:
        """Return the classes of `previous_legend`, followed by the other `present_units`.

        Previous classes keep their codes, and keep their colours unless `colours` specifies others.
        """
        previous_colours = {}
        if previous_legend is not None:
            previous_colours = dict(zip(previous_legend.names, previous_legend.colours, strict=True))
        new_units = [unit for unit in self.units if unit in present_units and unit not in previous_colours]
        class_names = (*previous_colours, *new_units)

        # Absent units get a colour too, so that no colour depends on which units are present.
        all_units = list(dict.fromkeys([*previous_colours, *self.units]))
        titles_and_ages = {
            entry.unit or entry.name: (entry.title, entry.age)
            for entry in reversed(self.class_table)  # The first entry of a unit takes precedence.
            if entry.title or entry.age
        }
        all_colours = assign_class_colours(all_units, previous_colours | self.colours, titles_and_ages)
        colours_by_unit = dict(zip(all_units, all_colours, strict=True))
        return Legend(class_names, tuple(colours_by_unit[name] for name in class_names))


@dataclass(frozen=True)
class _UngroupedLabels:
    """The labels before the class table is applied."""

    observation_set: ObservationSet
    labels: ObjectArray  # (observation_count,), including the observations that were rejected earlier.
    label_order: list[str]
    colours_by_label: dict[str, str]
    is_censored: BoolArray  # (observation_count,)
    breaks: Sequence[float]
    uncertain_labels: LabelsByObservation = field(default_factory=dict)  # Their entries in `labels` are "".


def read_target_values(
    observation_set: ObservationSet, options: ValueParsingOptions, feedback: Feedback
) -> tuple[ObservationSet, Measurements]:
    """Return the updated `observation_set` and each observation's measurement."""
    observations = observation_set.observations
    training_observations = observation_set.training_observations
    training_columns = training_observations.target_columns if training_observations else []
    layer_measurements = parse_measurements(observations.target_columns, options, feedback, training_columns)
    values = observations.gather_layer_values([measurements.values for measurements in layer_measurements])
    censoring = observations.gather_layer_values([measurements.censoring for measurements in layer_measurements])

    return observation_set.assign_status(np.isnan(values), Status.NO_VALUE), Measurements(values, censoring)


def read_class_labels(
    observation_set: ObservationSet,
    class_options: ClassOptions,
    sample_inputs: SampleInputs,
    previous_legend: Legend | None,
    feedback: Feedback,
    breaks: Sequence[float] = (),
    detect_prior_map: bool = False,
) -> LabelEncoding:
    """Label the pending observations, apply the class table, and reject those with no class or an ignored one.

    `breaks`, if not empty, replaces the breaks of a numeric field that `class_options` specify. If `detect_prior_map`
    is True, a further layer whose polygons cover most of the area becomes the prior map.
    """
    class_table = []
    if class_options.class_table:
        class_table = read_class_table(class_options.class_table, feedback, sample_inputs.table_format.encoding)
    previous_classes = previous_legend.names if previous_legend else ()
    value_parsing = sample_inputs.value_parsing

    check_uncertain_label_options(class_options)
    was_pending = observation_set.is_pending
    if class_options.breaks or class_options.quantile_classes:
        ungrouped = _read_interval_labels(
            observation_set, class_options, value_parsing, previous_classes, breaks, feedback
        )
    else:
        reference_labels = [*(entry.name for entry in class_table), *previous_classes]
        ungrouped = _read_text_labels(
            observation_set, class_options, value_parsing, reference_labels, previous_legend is None, feedback
        )
    labels = np.where(was_pending, ungrouped.labels, "")
    rejected_labels = np.where(was_pending, "", ungrouped.labels)

    distinct_labels = set(labels).union(*(label.shares for label in ungrouped.uncertain_labels.values()))
    ordered_labels = [label for label in ungrouped.label_order if label in distinct_labels]
    entries_by_label = _build_entries(ordered_labels, class_table, previous_classes, feedback)
    entries_by_label = _apply_training_classes(
        entries_by_label, class_options.training_classes, ordered_labels, feedback
    )

    uncertain_labels = group_uncertain_labels(labels, ungrouped.uncertain_labels, entries_by_label)
    roles = map_unique_values(lambda label: entries_by_label[label].role if label else "", labels)
    observation_set = ungrouped.observation_set.assign_status(roles == "ignored", Status.IGNORED)
    observation_set = observation_set.mark_training_only(roles == "training")
    observation_units = _map_labels_to_units(labels, entries_by_label) if detect_prior_map else None
    observation_set = observation_set.assign_roles(sample_inputs, feedback, observation_units)
    observation_set = ignore_uncertain_prior_map(observation_set, uncertain_labels)

    active_entries = [entry for entry in entries_by_label.values() if entry.role != "ignored"]
    units = list(dict.fromkeys(entry.unit for entry in active_entries))
    return LabelEncoding(
        observation_set=observation_set,
        labels=labels,
        entries_by_label=entries_by_label,
        units=units,
        colours=_select_unit_colours(active_entries, ungrouped.colours_by_label),
        is_censored=ungrouped.is_censored,
        rejected_labels=_group_rejected_labels(rejected_labels, [*class_table, *entries_by_label.values()], units),
        breaks=ungrouped.breaks,
        class_table=class_table,
        uncertain_labels=uncertain_labels,
    )


def _read_interval_labels(
    observation_set: ObservationSet,
    class_options: ClassOptions,
    value_parsing: ValueParsingOptions,
    previous_classes: Sequence[str],
    breaks: Sequence[float],
    feedback: Feedback,
) -> _UngroupedLabels:
    """Label each observation with the interval that holds its value."""
    observation_set, measurements = read_target_values(observation_set, value_parsing, feedback)
    values, censoring = measurements
    observation_set = observation_set.mark_training_only(censoring != UNCENSORED)  # A limit may span several classes.
    values = np.where(censoring == ABOVE_LIMIT, np.nextafter(values, np.inf), values)  # ">10" is above a break at 10.
    if not breaks:
        breaks = select_breaks(values[observation_set.is_pending], class_options, previous_classes)

    interval_names = format_interval_names(breaks)
    labels = np.array(interval_names, object)[np.searchsorted(breaks, values)]
    labels[np.isnan(values)] = ""
    return _UngroupedLabels(
        observation_set=observation_set,
        labels=labels,
        label_order=interval_names,
        colours_by_label=dict(zip(interval_names, build_colour_ramp(len(interval_names)), strict=True)),
        is_censored=censoring != UNCENSORED,
        breaks=breaks,
    )


def _read_text_labels(
    observation_set: ObservationSet,
    class_options: ClassOptions,
    value_parsing: ValueParsingOptions,
    reference_labels: list[str],
    requires_share_fields: bool,
    feedback: Feedback,
) -> _UngroupedLabels:
    """Label each observation with the text of its class field, spelt as in `reference_labels` where they match."""
    observations = observation_set.observations
    is_pending = observation_set.is_pending
    texts, uncertain_labels = parse_uncertain_labels(
        observation_set, class_options, reference_labels, requires_share_fields
    )
    labels = np.full(len(texts), "", object)
    # Rejected observations are matched afterwards, so that they cannot influence the spelling of a class.
    labels[is_pending] = match_labels(texts[is_pending], reference_labels, feedback)
    labels[~is_pending] = match_labels(texts[~is_pending], {*reference_labels, *labels})
    clear_missing_labels(labels, value_parsing.missing_values)

    known_labels = {*reference_labels, *labels}
    uncertain_labels = match_uncertain_labels(uncertain_labels, known_labels, class_options.share_fields, observations)
    has_no_class = labels == ""
    has_no_class[list(uncertain_labels)] = False

    distinct_labels = set(labels[is_pending]).union(*(label.shares for label in uncertain_labels.values()))
    label_order = sort_naturally(distinct_labels - {""})
    colours_by_label: dict[str, str] = {}
    for layer, field_name in zip(observations.layers, observations.target_fields, strict=True):
        # An earlier layer takes precedence.
        colours_by_label = get_style_colours(layer.source, field_name, label_order) | colours_by_label
    return _UngroupedLabels(
        observation_set=observation_set.assign_status(has_no_class, Status.NO_CLASS),
        labels=labels,
        label_order=label_order,
        colours_by_label=colours_by_label,
        is_censored=np.zeros(len(labels), bool),
        breaks=(),
        uncertain_labels=uncertain_labels,
    )


def _build_entries(
    labels: list[str], class_table: list[Entry], previous_classes: Sequence[str], feedback: Feedback
) -> dict[str, Entry]:
    """Return an entry with a unit for each of `labels`: first those of `class_table` in its order, then the rest."""
    label_set = set(labels)
    entries_by_label = {entry.name: entry for entry in class_table if entry.name in label_set}
    unlisted_labels = [label for label in labels if label not in entries_by_label]
    if class_table and unlisted_labels:
        message = tr("Not in the class table, and so mapped as they are: {names}.")
        feedback.warn(message.format(names=format_list(unlisted_labels)))
    entries = [*entries_by_label.values(), *(Entry(label) for label in unlisted_labels)]

    raw_units = np.array([entry.unit or entry.name for entry in entries], object)
    matched_units = match_labels(raw_units, previous_classes)
    units = np.where(matched_units == "", raw_units, matched_units)  # A unit such as "?" is not a missing value.
    return {entry.name: entry._replace(unit=unit) for entry, unit in zip(entries, units, strict=True)}


def _apply_training_classes(
    entries_by_label: dict[str, Entry], training_classes: Sequence[str], ordered_labels: list[str], feedback: Feedback
) -> dict[str, Entry]:
    """Change the role from "binding" to "training" for the entries whose label or unit is in `training_classes`."""
    training_classes_by_key = {get_label_key(name): name for name in training_classes}
    unmatched_keys = set(training_classes_by_key)
    updated_entries = dict(entries_by_label)
    for label, entry in entries_by_label.items():
        entry_keys = {get_label_key(label), get_label_key(entry.unit)}
        unmatched_keys -= entry_keys
        if entry.role == "binding" and not entry_keys.isdisjoint(training_classes_by_key):
            updated_entries[label] = entry._replace(role="training")
    if unmatched_keys:
        unmatched_names = [training_classes_by_key[key] for key in sorted(unmatched_keys)]
        message = tr("No sample in the area has the class {names}. Its classes are: {classes}.")
        feedback.warn(message.format(names=format_list(unmatched_names), classes=format_list(ordered_labels)))
    return updated_entries


def _map_labels_to_units(labels: ObjectArray, entries_by_label: dict[str, Entry]) -> ObjectArray:
    return map_unique_values(lambda label: entries_by_label[label].unit if label in entries_by_label else "", labels)


def _select_unit_colours(entries: list[Entry], colours_by_label: dict[str, str]) -> dict[str, str]:
    """Return each unit's first colour in `entries`, or else the first of its labels' in `colours_by_label`."""
    label_colours = {
        entry.unit: colours_by_label[entry.name] for entry in reversed(entries) if entry.name in colours_by_label
    }
    table_colours = {entry.unit: entry.colour for entry in reversed(entries) if entry.colour}
    return label_colours | table_colours


def _group_rejected_labels(labels: ObjectArray, entries: list[Entry], units: list[str]) -> ObjectArray:
    """Return the unit that each of `labels` would have had, spelt as in `units`, or "" if `entries` ignore it."""
    units_by_label = {}
    for entry in entries:
        units_by_label[entry.name] = "" if entry.role == "ignored" else (entry.unit or entry.name)
    return match_labels(map_unique_values(lambda label: units_by_label.get(label, label), labels), units)
