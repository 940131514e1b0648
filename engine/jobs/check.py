"""The task `check`: a dry run of reading the inputs, which writes nothing."""

from typing import Any

import numpy as np

from ..core.arrays import IntArray
from ..core.samples import MAX_CLASSES
from ..io.tables.attribute_table import factorise_values
from ..observations.gridding import aggregate_classes
from ..observations.label_encoding import LabelEncoding
from ..observations.observation_set import ObservationSet
from ..observations.position_checks import check_sample_positions
from ..results import Findings
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.predict import CheckSettings
from ..settings.statuses import SAMPLE_STATUS_LABELS, Status
from ..workflow.class_checks import validate_class_counts, validate_class_labels
from ..workflow.inputs import build_label_encoding, load_class_evidence, load_observation_set

_MAX_LOGGED_LABELS = 100
_MAX_RETURNED_LABELS = 2 * MAX_CLASSES
_DEFAULT_COLOUR = "#d9d9d9"
# An empty status means that the check stopped before the observation was given one.
_UNPROBLEMATIC_STATUSES = (
    "",
    Status.BINDING,
    Status.TRAINING,
    Status.ALTERNATIVES,
    Status.MEMBERSHIPS,
    Status.PRIOR_MAP,
)


def run(settings: CheckSettings, feedback: Feedback) -> Findings:
    """Check the inputs. An error in the positions or classes is returned with the findings up to it, not raised."""
    feedback.start_stage(tr("Reading the samples"), 1)
    thread_count = None
    legend = None
    seed = 0
    observation_set = load_observation_set(settings, thread_count, feedback)
    label_rows = []
    error_message = ""
    try:
        check_sample_positions(observation_set.observations, observation_set.predictors.grid, feedback)
        label_encoding = build_label_encoding(observation_set, settings, settings.target, legend, feedback)
        label_rows = _build_label_rows(label_encoding)
        observation_set = label_encoding.observation_set
        validate_class_labels(label_encoding, settings.target)
        group_field = settings.observations.group_field
        gridded_observations = aggregate_classes(label_encoding, group_field, legend, seed, feedback)
        observation_set = gridded_observations.observation_set
        gridded_observations, _ = load_class_evidence(
            gridded_observations, label_encoding, settings, thread_count, feedback
        )
        validate_class_counts(gridded_observations, label_encoding, settings.target.target_field, feedback)
    except UserError as error:
        error_message = str(error)

    for row in label_rows[:_MAX_LOGGED_LABELS]:
        unit_suffix = f" → {row['unit']}" if row["unit"] != row["name"] else ""
        feedback.info(f"{row['count']:>8,}  {row['name']}{unit_suffix}")
    grid = observation_set.predictors.map_area.grid
    findings = Findings(
        grid={"rows": grid.shape[0], "columns": grid.shape[1], "cell": grid.cell_size_m},
        names=label_rows,
        problems=_list_problems(observation_set, feedback),
        warnings=list(feedback.warnings),
        error=error_message,
    )
    if error_message:  # Logged only now, so that it is not among the findings' warnings.
        feedback.warn(error_message)
    return findings


def _build_label_rows(label_encoding: LabelEncoding) -> list[dict[str, Any]]:
    """Return the class table row of each label in the area, with the count and the ids of its features."""
    legend = label_encoding.build_legend(set(label_encoding.units), None)
    colours = dict(zip(legend.names, legend.colours, strict=True))
    certain_labels = label_encoding.labels.copy()
    certain_labels[list(label_encoding.uncertain_labels)] = ""
    labels, label_indices = factorise_values(certain_labels)
    sort_order = np.argsort(label_indices, kind="stable")
    index_groups = np.split(sort_order, np.bincount(label_indices).cumsum())
    observation_indices_by_label = dict(zip(labels, index_groups, strict=False))  # The last group is empty.

    rows = []
    for entry in list(label_encoding.entries_by_label.values())[:_MAX_RETURNED_LABELS]:
        observation_indices = observation_indices_by_label.get(entry.name, sort_order[:0])
        features = _describe_features(label_encoding.observation_set, observation_indices)
        rows.append({**entry._asdict(), "colour": colours.get(entry.unit, _DEFAULT_COLOUR), **features})
    return rows


def _list_problems(observation_set: ObservationSet, feedback: Feedback) -> list[dict[str, Any]]:
    return [
        {
            "status": status,
            "warning": feedback.warnings_by_code.get(status, ""),
            "label": SAMPLE_STATUS_LABELS[status],
            **_describe_features(observation_set, np.flatnonzero(observation_set.status == status)),
        }
        for status in observation_set.count_statuses()
        if status not in _UNPROBLEMATIC_STATUSES
    ]


def _describe_features(observation_set: ObservationSet, observation_indices: IntArray) -> dict[str, Any]:
    """Return the number of `observation_indices`, and their feature ids by layer index."""
    observations = observation_set.observations
    layer_indices = observations.layer_indices[observation_indices]
    row_indices = observations.row_indices[observation_indices]
    feature_ids = {}
    for layer_index in set(layer_indices):
        layer_rows = np.unique(row_indices[layer_indices == layer_index])
        feature_ids[str(layer_index)] = observations.layers[layer_index].table.feature_ids[layer_rows].tolist()
    return {"count": len(observation_indices), "features": feature_ids}
