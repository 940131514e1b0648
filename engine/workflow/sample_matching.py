"""Matching of an update's samples with those of the previous run, which may be on another grid."""

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import BoolArray, IntArray
from ..core.constraints import Origin
from ..core.samples import SampleTable, TrainingSet
from ..io.crs import abbreviate_crs, transform_points
from ..io.grid import Grid
from ..observations.observation_table import POINT
from ..runs.directory import RunDirectory
from ..runtime.errors import UserError
from ..runtime.messages import tr
from ..settings.statuses import Status
from .inputs import ModelInputs

_MIN_RETAINED_FRACTION = 0.5  # Of the previous run's samples.


def compute_new_sample_mask(
    previous_cells: IntArray, previous_grid: Grid, training_set: TrainingSet, grid: Grid
) -> BoolArray:
    """Return (sample_count,): the field samples of `training_set` that lie in none of `previous_cells` (cell_count, 2).

    On another grid a sample can shift by half a cell of each grid, so samples that near a previous one are not new.
    """
    crs_name = abbreviate_crs(grid.crs)
    xy = transform_points(grid.get_cell_centres(training_set.cells), grid.crs, previous_grid.crs, crs_name)
    cell_size_m = previous_grid.cell_size_m
    tolerance_m = 0 if grid.matches(previous_grid) else np.hypot(*cell_size_m) + np.hypot(*grid.cell_size_m) / 2
    distances_m, _ = KDTree(previous_cells * cell_size_m).query(previous_grid.to_cells(xy) * cell_size_m)
    return training_set.is_field_sample & (distances_m > tolerance_m)


def require_previous_samples(previous_run: RunDirectory, previous_samples: SampleTable, inputs: ModelInputs) -> None:
    """Raise `UserError` if `inputs` lacks most of `previous_samples`.

    With only the new samples, the map would ignore all earlier ones, and might overwrite the previous map.
    """
    field_samples = previous_samples.select_rows(previous_samples.is_field_sample | previous_samples.is_uncertain)
    # An outcrop counts once, like a station. Groups from the user's field can have any size, so their cells count.
    has_group_field = previous_run.metadata.settings.get("group_field")
    sample_ids = np.arange(len(field_samples)) if has_group_field else field_samples.groups
    is_retained = _is_still_sampled(field_samples.cells, previous_run.model_grid, inputs)
    previous_count = len(np.unique(sample_ids))
    retained_count = len(np.unique(sample_ids[is_retained]))
    if retained_count < _MIN_RETAINED_FRACTION * previous_count:
        message = tr(
            "{missing} of the previous run's {count} samples are missing now. Give the earlier samples as well as "
            "the new ones, or leave “Previous run” unset."
        )
        raise UserError(message.format(missing=previous_count - retained_count, count=previous_count))


def has_new_training_only_samples(
    previous_run: RunDirectory, previous_samples: SampleTable, inputs: ModelInputs
) -> bool:
    """Return whether samples that are not hard data were added or relabelled. Both runs must have the same grid."""
    training_set = inputs.training_set
    grid = previous_run.model_grid
    class_count = len(training_set.class_names)
    soft_samples = training_set.select_rows(training_set.is_training_sample & ~training_set.is_hard_data)
    is_unchanged = np.isin(
        encode_cell_and_class(soft_samples.cells, soft_samples.target, grid, class_count),
        encode_cell_and_class(previous_samples.cells, previous_samples.target, grid, class_count),
    )
    # The training cells of a prior map depend on the other samples, so a cell that is merely new proves nothing.
    # An additional prior map shows in the number of training-only features instead.
    was_sampled = np.isin(grid.ravel_cells(soft_samples.cells), grid.ravel_cells(previous_samples.cells))
    is_comparable = soft_samples.is_field_sample | was_sampled
    previous_status_counts = previous_run.metadata.sample_status_counts or {}
    has_more_features = inputs.status_counts.get(Status.TRAINING, 0) > previous_status_counts.get(Status.TRAINING, 0)
    return bool((is_comparable & ~is_unchanged).any()) or has_more_features


def compute_retained_sample_mask(previous_samples: SampleTable, inputs: ModelInputs) -> BoolArray:
    """Return (sample_count,): the `previous_samples` whose class is still observed in their cell, on the same grid."""
    training_set = inputs.training_set
    grid = inputs.predictors.grid
    class_count = len(training_set.class_names)
    observed_cells, observed_classes = _list_observed_classes(inputs)
    is_retained = np.isin(
        encode_cell_and_class(previous_samples.cells, previous_samples.target, grid, class_count),
        encode_cell_and_class(observed_cells, observed_classes, grid, class_count),
    )
    # The training cells of a prior map depend on the other samples, so they are retained while there is such a map.
    if (training_set.origins == Origin.PRIOR_MAP).any():
        is_retained |= previous_samples.origins == Origin.PRIOR_MAP
    return is_retained


def _list_observed_classes(inputs: ModelInputs) -> tuple[IntArray, IntArray]:
    """Return the cell and the class index of every sample, and of every observation even if it is overruled."""
    grid = inputs.predictors.grid
    training_set = inputs.training_set
    observation_set = inputs.gridded_observations.observation_set
    class_index_by_name = {name: index for index, name in enumerate(training_set.class_names)}
    cells = grid.to_cells(observation_set.observations.xy)
    class_indices = np.array([class_index_by_name.get(name, -1) for name in inputs.gridded_observations.targets])
    is_usable = grid.contains(cells) & (class_indices >= 0) & (observation_set.status != Status.PRIOR_MAP)
    return (
        np.concatenate([training_set.cells, cells[is_usable]]),
        np.concatenate([training_set.target, class_indices[is_usable]]),
    )


def encode_cell_and_class(cells: IntArray, class_indices: IntArray, grid: Grid, class_count: int) -> IntArray:
    """Return one integer (cell_count,) that identifies each pair of a cell and a class."""
    return grid.ravel_cells(cells) * class_count + class_indices


def _is_still_sampled(previous_cells: IntArray, previous_grid: Grid, inputs: ModelInputs) -> BoolArray:
    """Return (cell_count,): the `previous_cells` that hold an observation of `inputs`, even outside the new grid."""
    grid = inputs.predictors.grid
    observations = inputs.gridded_observations.observation_set.observations
    field_cells = inputs.training_set.cells[inputs.training_set.is_field_sample | inputs.training_set.is_uncertain]
    point_cells = grid.to_cells(observations.xy[observations.geometry_types == POINT])
    line_and_polygon_cells = field_cells[~_isin_cells(field_cells, point_cells, grid)]

    crs_name = abbreviate_crs(grid.crs)
    has_position = np.isfinite(observations.xy).all(axis=1)
    xy = np.concatenate([observations.xy[has_position], grid.get_cell_centres(line_and_polygon_cells)])
    observed_on_previous_grid = previous_grid.to_cells(transform_points(xy, grid.crs, previous_grid.crs, crs_name))
    # Lines and polygons are also matched in the other direction, in case the new grid is the coarser one.
    previous_xy = previous_grid.get_cell_centres(previous_cells)
    previous_on_new_grid = grid.to_cells(transform_points(previous_xy, previous_grid.crs, grid.crs, crs_name))
    holds_observation = _isin_cells(previous_cells, observed_on_previous_grid, previous_grid)
    return holds_observation | _isin_cells(previous_on_new_grid, line_and_polygon_cells, grid)


def _isin_cells(cells: IntArray, other_cells: IntArray, grid: Grid) -> BoolArray:
    """Return (cell_count,): the `cells` that are inside `grid` and among `other_cells`."""
    other_flat_indices = grid.ravel_cells(other_cells[grid.contains(other_cells)])
    return grid.contains(cells) & np.isin(grid.ravel_cells(cells), other_flat_indices)
