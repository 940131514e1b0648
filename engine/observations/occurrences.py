"""Known occurrences and barren sites as a training set. They need no field, since their layer states their class."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..core.arrays import IntArray
from ..core.samples import Legend
from ..io.grid import Grid
from ..io.vector.longitudes import wrap_layer_longitudes
from ..io.vector.read import check_coordinate_fields, read_layer
from ..predictors.stack import open_predictors
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback, WarningCode
from ..runtime.messages import tr
from ..settings.prospectivity import ProspectivitySettings
from ..settings.statuses import Status
from .cell_assignments import CellAssignments
from .gridding import GriddedObservations
from .observation_set import ObservationSet, build_observation_set
from .observation_table import ObservationTable, collect_observations
from .position_checks import check_sample_positions
from .rasterisation import rasterise_observations

OCCURRENCE_CLASS = 0
BARREN_CLASS = 1

_CLASS_NAMES = ("occurrence", "barren")  # Stored in the output, and so not translated.
_CLASS_COLOURS = ("#00c8ff", "#ffffff")
_CLASS_FIELD = "exactforest_class"  # Added to each layer's table.


def load_occurrences(settings: ProspectivitySettings, feedback: Feedback) -> GriddedObservations:
    """Open the predictors, and return every cell that an occurrence or a barren site covers.

    Each observation has one training sample, so a large outline weighs no more than a point.
    """
    read_observations = partial(_read_observations, settings)
    predictors = open_predictors(
        settings.rasters,
        settings.execution.threads,
        feedback,
        locate_samples=lambda grid: read_observations(grid, feedback.create_silent()).xy,
    )
    observations = read_observations(predictors.grid, feedback)
    check_sample_positions(observations, predictors.grid, feedback)
    observation_set, assignments, training_set = rasterise_observations(
        build_observation_set(observations, predictors), observations.layer_indices, feedback
    )
    sample_classes = assignments.compute_cell_minima(assignments.target)  # An occurrence overrules a barren site.
    sample_indices = _select_training_samples(observation_set, assignments, training_set.cells, sample_classes)
    observation_set = observation_set.assign_status(sample_indices < 0, Status.OVERRULED)
    observation_set = observation_set.assign_status(sample_indices >= 0, Status.TRAINING)
    feedback.info(observation_set.format_summary())
    if overruled_count := observation_set.count_statuses().get(Status.OVERRULED):
        message = tr("Barren sites overruled by an occurrence in their cell: {count}.")
        feedback.warn(message.format(count=overruled_count), WarningCode.OVERRULED)

    class_count = len(observations.layers)
    legend = Legend(_CLASS_NAMES[:class_count], _CLASS_COLOURS[:class_count])
    training_set = replace(
        training_set,
        target=sample_classes,
        class_names=legend.names,
        is_hard_data=np.zeros(len(training_set), bool),
        is_training_sample=np.isin(np.arange(len(training_set)), sample_indices),
    )
    _require_two_occurrence_cells(observation_set, sample_indices)
    is_winner = assignments.target == sample_classes[assignments.sample_indices]
    observation_indices = assignments.compute_cell_minima(assignments.observation_indices, where=is_winner)
    return GriddedObservations(
        observation_set, training_set, legend, observations.target_texts, sample_indices, observation_indices
    )


def _read_observations(settings: ProspectivitySettings, grid: Grid, feedback: Feedback) -> ObservationTable:
    """Read the layers, so that the index of each is that of its class."""
    layers = []
    for source, class_name in zip((settings.occurrences, settings.barren_sites), _CLASS_NAMES, strict=True):
        if source is None:
            continue
        layer = read_layer(
            source, grid.crs, feedback, (), settings.table_format, settings.coordinate_options, are_options_shared=True
        )
        table = replace(
            layer.table,
            field_names=(*layer.table.field_names, _CLASS_FIELD),
            columns=layer.table.columns | {_CLASS_FIELD: np.full(len(layer.table), class_name, object)},
        )
        layers.append(wrap_layer_longitudes(replace(layer, table=table), grid))
    check_coordinate_fields(layers, settings.coordinate_options)
    return collect_observations(layers, [_CLASS_FIELD] * len(layers), feedback)


def _select_training_samples(
    observation_set: ObservationSet, assignments: CellAssignments, cells: IntArray, sample_classes: IntArray
) -> IntArray:
    """Return (observation_count,): the sample of each observation's class nearest its representative point, or -1."""
    is_winner = assignments.target == sample_classes[assignments.sample_indices]
    observation_indices = assignments.observation_indices[is_winner]
    candidate_samples = assignments.sample_indices[is_winner]
    centres = observation_set.predictors.grid.get_cell_centres(cells[candidate_samples])
    distances = np.linalg.norm(centres - observation_set.observations.xy[observation_indices], axis=1)
    order = np.argsort(distances, kind="stable")
    used_observations, first_positions = np.unique(observation_indices[order], return_index=True)
    sample_indices = np.full(len(observation_set.status), -1)
    sample_indices[used_observations] = candidate_samples[order[first_positions]]
    return sample_indices


def _require_two_occurrence_cells(observation_set: ObservationSet, sample_indices: IntArray) -> None:
    observations = observation_set.observations
    is_occurrence = observations.layer_indices == OCCURRENCE_CLASS
    used_samples = sample_indices[is_occurrence & (sample_indices >= 0)]
    if len(used_samples) < 2:
        message = tr(
            "Prospectivity needs at least two occurrences where the predictors have data, and {layer} has {count} of "
            "{total}. Add occurrences, or map a larger area."
        )
    elif len(np.unique(used_samples)) == 1:
        message = tr(
            "All {count} usable occurrences of {layer} lie in one cell. Check their coordinates, add occurrences "
            "elsewhere, or choose a smaller “Cell size”."
        )
    else:
        return
    layer_name = observations.layer_names[OCCURRENCE_CLASS]
    raise UserError(message.format(layer=layer_name, count=len(used_samples), total=is_occurrence.sum()))
