"""Rasterisation of observations into cell assignments."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.constraints import Origin
from ..core.samples import TrainingSet
from ..io.errors import translate_read_errors
from ..io.vector.rasterise import PolygonRasteriser, rasterise_line
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.memory import require_memory
from ..runtime.messages import tr
from ..settings.statuses import Status
from .cell_assignments import CellAssignments
from .observation_set import ObservationSet
from .observation_table import LINE, POINT, POLYGON, ObservationTable

MAX_SAMPLED_CELLS = 2_000_000

_SLIVER_RANK = POLYGON + 1  # Of a geometry that covers no cell centre, in the cell of its representative point.
_TRAINING_RANK_OFFSET = _SLIVER_RANK + 1  # All hard data outranks all training-only observations.
_FEATURE_MATRIX_COPIES = 3


class RasterisedObservations(NamedTuple):
    observation_set: ObservationSet  # Observations that cover no valid cell are no longer pending.
    assignments: CellAssignments
    training_set: TrainingSet  # One sample per cell. Only `cells`, `features` and `is_hard_data` are final.


class _CoveredCells(NamedTuple):
    """(observation, cell) pairs, including cells with NoData. Each array is `(pair_count,)`."""

    observation_indices: IntArray
    flat_indices: IntArray
    priority_ranks: IntArray


def rasterise_observations(
    observation_set: ObservationSet, target: AnyArray, feedback: Feedback
) -> RasterisedObservations:
    """Assign the pending observations, with their `target` `(observation_count,)`, to the valid cells they cover."""
    predictors = observation_set.predictors
    grid = predictors.grid
    observation_indices, flat_indices, priority_ranks = _find_covered_cells(observation_set, feedback)
    flat_indices, cell_indices = np.unique(flat_indices, return_inverse=True)
    features = _read_features(observation_set, flat_indices)
    covers_no_cell = np.bincount(observation_indices, minlength=len(target)) == 0
    observation_set = observation_set.assign_status(covers_no_cell, Status.OUTSIDE)

    is_valid_cell = np.isfinite(features[:, 0])
    is_valid_pair = is_valid_cell[cell_indices]
    observation_indices = observation_indices[is_valid_pair]
    priority_ranks = priority_ranks[is_valid_pair]
    sample_indices = (is_valid_cell.cumsum() - 1)[cell_indices[is_valid_pair]]
    if not is_valid_cell.all():
        features = features[is_valid_cell]
    covers_no_valid_cell = np.bincount(observation_indices, minlength=len(target)) == 0
    observation_set = observation_set.mark_missing_predictors(covers_no_valid_cell)

    if observation_set.training_observations is None:
        lacks_predictors = (observation_set.status == Status.OUTSIDE) | (observation_set.status == Status.NODATA)
        predictors.log_coverage(grid.to_cells(observation_set.observations.xy[lacks_predictors]), features, feedback)
    sample_count = len(features)
    if sample_count == 0:
        raise UserError(tr("No sample can be used. {summary}").format(summary=observation_set.format_summary()))

    priority_ranks[~observation_set.is_hard_data[observation_indices]] += _TRAINING_RANK_OFFSET
    size_ranks = _rank_polygons_by_area(observation_set.observations)
    refined_ranks = priority_ranks * len(size_ranks) + size_ranks[observation_indices]
    assignments = CellAssignments(
        observation_indices, sample_indices, refined_ranks, target[observation_indices], sample_count
    )
    training_set = TrainingSet(
        cells=grid.unravel_indices(flat_indices[is_valid_cell]),
        target=np.zeros(sample_count, np.int64),
        is_hard_data=assignments.compute_cell_minima(priority_ranks) < _TRAINING_RANK_OFFSET,
        is_training_sample=np.ones(sample_count, bool),
        groups=np.arange(sample_count),
        origins=np.full(sample_count, Origin.FIELD),
        features=features,
        predictor_grid=predictors.predictor_grid,
        class_names=(),
    )
    return RasterisedObservations(observation_set, assignments, training_set)


def require_feature_memory(cell_count: int, predictor_count: int) -> None:
    """Check that there is enough memory to build a float32 feature matrix `(cell_count, predictor_count)`."""
    require_memory(_FEATURE_MATRIX_COPIES * np.dtype(np.float32).itemsize * cell_count * predictor_count)


def _rank_polygons_by_area(observations: ObservationTable) -> IntArray:
    """Return ranks `(observation_count,)` by which the smaller of two polygons prevails. Equal areas tie."""
    areas = np.zeros(len(observations), np.float32)  # Its precision hides the rounding errors of equal areas.
    for index in np.flatnonzero(observations.geometry_types == POLYGON).tolist():
        areas[index] = observations.geometries[index].GetArea()
    return np.unique(areas, return_inverse=True)[1]


def _read_features(observation_set: ObservationSet, flat_indices: IntArray) -> FloatArray:
    """Return the predictors `(cell_count, predictor_count)` at `flat_indices`, reusing those read for the points."""
    predictors = observation_set.predictors
    require_feature_memory(len(flat_indices), len(predictors.names))
    features = np.empty((len(flat_indices), len(predictors.names)), np.float32)
    is_cached = np.isin(flat_indices, observation_set.point_flat_indices)
    cache_indices = np.searchsorted(observation_set.point_flat_indices, flat_indices[is_cached])
    features[is_cached] = observation_set.point_features[cache_indices]
    if not is_cached.all():
        features[~is_cached] = predictors.read_cells(predictors.grid.unravel_indices(flat_indices[~is_cached]))
    return features


def _find_covered_cells(observation_set: ObservationSet, feedback: Feedback) -> _CoveredCells:
    """Return the cells that the pending observations cover. Raise `UserError` above `MAX_SAMPLED_CELLS`."""
    observations = observation_set.observations
    grid = observation_set.predictors.grid
    is_point = observations.geometry_types == POINT
    point_indices = np.flatnonzero(observation_set.is_pending & is_point)
    point_flat_indices = grid.ravel_cells(grid.to_cells(observations.xy[point_indices]))
    parts = [_CoveredCells(point_indices, point_flat_indices, np.full(len(point_indices), POINT))]

    pair_count = len(point_indices)
    with translate_read_errors(observations.layer_names[0]):
        rasteriser = PolygonRasteriser(grid)
        for index in np.flatnonzero(observation_set.is_pending & ~is_point).tolist():
            previous_pair_count = pair_count
            for flat_indices in _rasterise_geometry(observation_set, index, rasteriser):
                feedback.check_cancelled()
                parts.append(_pair_with_cells(index, flat_indices, observations.geometry_types[index]))
                pair_count += len(flat_indices)
                if pair_count > MAX_SAMPLED_CELLS:
                    message = tr(
                        "With {layer} the samples cover more than the limit of {limit:,} cells. Give that layer the "
                        "role “training”, or choose a larger cell size."
                    )
                    raise UserError(message.format(layer=observations.get_layer_name(index), limit=MAX_SAMPLED_CELLS))
            if pair_count == previous_pair_count:
                sliver_cells = grid.to_cells(observations.xy[index])
                if grid.contains(sliver_cells).all():
                    parts.append(_pair_with_cells(index, grid.ravel_cells(sliver_cells), _SLIVER_RANK))
    return _CoveredCells(
        observation_indices=np.concatenate([part.observation_indices for part in parts]),
        flat_indices=np.concatenate([part.flat_indices for part in parts]),
        priority_ranks=np.concatenate([part.priority_ranks for part in parts]),
    )


def _pair_with_cells(observation_index: int, flat_indices: IntArray, priority_rank: int) -> _CoveredCells:
    cell_count = len(flat_indices)
    return _CoveredCells(np.full(cell_count, observation_index), flat_indices, np.full(cell_count, priority_rank))


def _rasterise_geometry(
    observation_set: ObservationSet, index: int, rasteriser: PolygonRasteriser
) -> Iterable[IntArray]:
    """Return the flat indices of the cells of the line or polygon at `index`, in batches."""
    predictors = observation_set.predictors
    geometry = observation_set.observations.geometries[index]
    if observation_set.observations.geometry_types[index] == LINE:
        return [rasterise_line(geometry, predictors.grid)]

    stride = 1
    if not observation_set.is_hard_data[index]:
        # Thinning keeps few cells of a training-only polygon, so a lattice about two nodes across it is enough.
        _, cell_width, _, _, _, negative_cell_height = predictors.grid.transform
        area_in_cells = geometry.GetArea() / -(cell_width * negative_cell_height)
        stride = max(1, min(predictors.predictor_grid.overview_stride, int(area_in_cells**0.5 / 2)))
    return rasteriser.iter_flat_indices(geometry, stride)
