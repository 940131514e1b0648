"""The observations of the sample layers, with the status and role of each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray, ObjectArray
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.tables.field_names import normalise_name
from ..io.vector.longitudes import wrap_layer_longitudes
from ..io.vector.rasterise import estimate_polygon_coverage
from ..io.vector.read import read_layer
from ..predictors.fill_policy import SampleLocator
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.samples import SampleInputs
from ..settings.sources import VectorSource
from ..settings.statuses import SAMPLE_STATUS_LABELS, Status
from .observation_table import POINT, POLYGON, ObservationTable, collect_observations
from .predictor_reader import PredictorReader

PENDING = ""  # The status of a feature that has been neither rejected nor used yet.

_LAYER_ROLES = {"auto", "binding", "training"}
_MIN_MAP_COVERAGE = 0.5  # Polygons that cover a larger fraction of the area are a map, not outcrops.


@dataclass(frozen=True)
class ObservationSet:
    """Observations with their statuses. An observation keeps the first status that is assigned to it."""

    observations: ObservationTable
    predictors: PredictorReader
    status: ObjectArray  # (observation_count,), PENDING or the value of a `Status`.
    is_hard_data: BoolArray  # (observation_count,)
    point_flat_indices: IntArray  # (point_cell_count,), the distinct cells that hold a point, sorted.
    point_features: FloatArray  # (point_cell_count, predictor_count)
    training_observations: ObservationTable | None  # Set only if this is a test set.

    @property
    def is_pending(self) -> BoolArray:
        return self.status == PENDING

    def assign_status(self, mask: BoolArray, status: Status) -> Self:
        """Return a copy in which the pending observations in `mask` have `status`."""
        return replace(self, status=fill_pending_statuses(self.status, mask, status))

    def mark_training_only(self, mask: BoolArray) -> Self:
        return replace(self, is_hard_data=self.is_hard_data & ~mask)

    def mark_missing_predictors(self, mask: BoolArray) -> Self:
        """Reject the observations in `mask`: as `OUTSIDE` if the area's mask excludes them, otherwise as `NODATA`."""
        grid = self.predictors.grid
        is_rejected = mask & self.is_pending
        is_outside = np.zeros(len(mask), bool)
        if is_rejected.any():
            cells = grid.to_cells(self.observations.xy[is_rejected]).clip(0, np.array(grid.shape) - 1)
            is_outside[is_rejected] = self.predictors.is_outside_mask(cells)
        return self.assign_status(is_outside, Status.OUTSIDE).assign_status(mask, Status.NODATA)

    def count_statuses(self) -> dict[str, int]:
        return count_status_values(self.status, SAMPLE_STATUS_LABELS)

    def format_summary(self) -> str:
        counts = [f"{SAMPLE_STATUS_LABELS[status]}: {count:,}" for status, count in self.count_statuses().items()]
        layers = format_list(self.observations.layer_names)
        message = tr("{count:,} samples in {layers}. {counts}.")
        return message.format(count=len(self.status), layers=layers, counts="; ".join(counts))

    def assign_roles(self, sample_inputs: SampleInputs, feedback: Feedback, units: ObjectArray | None = None) -> Self:
        """Mark observations as training-only according to the role field and the roles of their layers.

        A layer with the role "auto" is a map, and training-only, if its hard-data polygons cover most of the area, so
        read the classes or values first. If `units` `(observation_count,)` is given, a map in any layer but the first
        becomes the prior map, provided that the other observations have at least two units.
        """
        observations = self.observations
        layer_roles = _validate_layer_roles(sample_inputs.layer_roles, len(observations.layers))
        is_training_only = observations.get_training_only_mask(sample_inputs)
        is_pending_polygon = self.is_pending & (observations.geometry_types == POLYGON)
        is_hard_polygon = is_pending_polygon & self.is_hard_data & ~is_training_only

        map_coverages = {}
        for layer_index, role in enumerate(layer_roles):
            is_in_layer = observations.layer_indices == layer_index
            polygon_indices = np.flatnonzero(is_hard_polygon & is_in_layer)
            if role == "training":
                is_training_only[is_in_layer] = True
            elif role == "auto" and len(polygon_indices):
                coverage = self._estimate_coverage(layer_index, polygon_indices, feedback)
                if coverage > _MIN_MAP_COVERAGE:
                    is_training_only[polygon_indices] = True
                    map_coverages[layer_index] = coverage

        prior_map_layers = [layer_index for layer_index in map_coverages if layer_index > 0]
        is_prior_map = is_pending_polygon & np.isin(observations.layer_indices, prior_map_layers)
        if units is None or len(set(units[self.is_pending & ~is_prior_map])) < 2:
            is_prior_map[:] = False

        for layer_index, coverage in map_coverages.items():
            if is_prior_map[observations.layer_indices == layer_index].any():
                message = tr("{layer} covers {share:.0%} of the area, so it is taken for the old map.")
            else:
                message = tr("{layer} covers {share:.0%} of the area, so it is taken for a map and used as soft data.")
            feedback.info(message.format(layer=observations.layer_names[layer_index], share=coverage))
        return self.mark_training_only(is_training_only).assign_status(is_prior_map, Status.PRIOR_MAP)

    def _estimate_coverage(self, layer_index: int, polygon_indices: IntArray, feedback: Feedback) -> float:
        """Return the fraction of the valid cells that the observations at `polygon_indices` cover."""
        polygons = (self.observations.geometries[index] for index in polygon_indices.tolist())
        with translate_read_errors(self.observations.layer_names[layer_index]):
            return estimate_polygon_coverage(polygons, self.predictors.grid, self.predictors.predictor_grid, feedback)


def create_sample_locator(
    sources: Sequence[VectorSource], target_fields: Sequence[str], sample_inputs: SampleInputs, feedback: Feedback
) -> SampleLocator:
    """Return a function that reads the position of each observation in `sources`, and logs nothing."""
    return lambda grid: _read_observations(sources, target_fields, sample_inputs, grid, feedback.create_silent()).xy


def _read_observations(
    sources: Sequence[VectorSource],
    target_fields: Sequence[str],
    sample_inputs: SampleInputs,
    grid: Grid,
    feedback: Feedback,
    extra_fields: Sequence[str] = (),
) -> ObservationTable:
    layers = []
    for source, target_field in zip(sources, target_fields, strict=True):
        requested_fields = (target_field, sample_inputs.role_field, sample_inputs.group_field, *extra_fields)
        layer = read_layer(
            source,
            grid.crs,
            feedback,
            requested_fields,
            sample_inputs.table_format,
            sample_inputs.coordinate_options,
            are_options_shared=True,
        )
        layer.table.require_field(target_field)
        layers.append(wrap_layer_longitudes(layer, grid))
    return collect_observations(layers, target_fields, feedback)


def read_observation_set(
    sources: Sequence[VectorSource],
    target_fields: Sequence[str],
    sample_inputs: SampleInputs,
    predictors: PredictorReader,
    feedback: Feedback,
    training_observations: ObservationTable | None = None,
    extra_fields: Sequence[str] = (),
) -> ObservationSet:
    """Read `sources`, and reject the observations with no position, outside the grid or on NoData.

    `target_fields` has the class or value field of each source. Pass `training_observations` to read a test set.
    `extra_fields` are read even from a table that is too large to be read whole.
    """
    observations = _read_observations(sources, target_fields, sample_inputs, predictors.grid, feedback, extra_fields)
    return build_observation_set(observations, predictors, training_observations)


def build_observation_set(
    observations: ObservationTable, predictors: PredictorReader, training_observations: ObservationTable | None = None
) -> ObservationSet:
    """Read the predictors at the points, and reject the observations with no position, off the grid or on NoData."""
    grid = predictors.grid
    is_on_grid = observations.intersects_grid(grid)
    point_indices = np.flatnonzero(is_on_grid & (observations.geometry_types == POINT))
    point_cells = grid.to_cells(observations.xy[point_indices])
    flat_indices, inverse_indices = np.unique(grid.ravel_cells(point_cells), return_inverse=True)
    point_features = predictors.read_cells(grid.unravel_indices(flat_indices))
    is_on_nodata = np.zeros(len(observations), bool)
    is_on_nodata[point_indices] = np.isnan(point_features[inverse_indices, 0])

    observation_set = ObservationSet(
        observations=observations,
        predictors=predictors,
        status=np.full(len(observations), PENDING, object),
        is_hard_data=np.ones(len(observations), bool),
        point_flat_indices=flat_indices,
        point_features=point_features,
        training_observations=training_observations,
    )
    return (
        observation_set.assign_status(~is_on_grid & ~observations.has_position, Status.NO_POSITION)
        .assign_status(~is_on_grid, Status.OUTSIDE)
        .mark_missing_predictors(is_on_nodata)
    )


def fill_pending_statuses(statuses: ObjectArray, mask: BoolArray, status: Status) -> ObjectArray:
    """Return a copy of `statuses` with `status` at the pending entries in `mask`.

    The array holds plain strings, not enum members, because it is passed to GDAL.
    """
    statuses = statuses.copy()
    statuses[mask & (statuses == PENDING)] = status.value
    return statuses


def count_status_values(statuses: ObjectArray, status_order: Iterable[str]) -> dict[str, int]:
    """Return the non-zero counts of `statuses` in `status_order`, keyed by plain strings for JSON and the API."""
    counts = Counter(statuses)
    return {str(status): counts[status] for status in status_order if counts[status]}


def _validate_layer_roles(layer_roles: Sequence[str], layer_count: int) -> list[str]:
    """Return one normalised role per layer. An empty `layer_roles` means "auto" for every layer."""
    if not layer_roles:
        return ["auto"] * layer_count
    roles = [normalise_name(role) for role in layer_roles]
    if len(roles) != layer_count or not set(roles) <= _LAYER_ROLES:
        message = tr(
            "“Roles of the layers” needs one of binding, training or auto for each of the {count} layers, "
            "but it is: {roles}."
        )
        raise UserError(message.format(count=layer_count, roles=", ".join(layer_roles)))
    return roles
