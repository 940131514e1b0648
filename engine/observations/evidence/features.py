"""The features of one kind of evidence, with the status of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from osgeo import ogr

from ...core.arrays import AnyArray, BoolArray, ObjectArray
from ...io.grid import Grid
from ...io.vector.geometry import create_points
from ...io.vector.longitudes import wrap_layer_longitudes
from ...io.vector.read import read_layer
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.evidence import STROKE_MARKER_FIELD
from ...settings.samples import SampleInputs
from ...settings.sources import VectorSource
from ...settings.statuses import EVIDENCE_STATUS_LABELS, Status
from ..observation_set import PENDING, count_status_values, fill_pending_statuses
from ..observation_table import LINE, POINT, POLYGON, ObservationTable, collect_observations


@dataclass(frozen=True)
class FeatureSet:
    """Vector features with their statuses. A feature keeps the first status that is assigned to it."""

    observations: ObservationTable
    status: ObjectArray  # (feature_count,), PENDING or the value of a `Status`.
    columns: dict[str, AnyArray] = field(default_factory=dict)  # The parsed attributes, each (feature_count,).

    @property
    def is_pending(self) -> BoolArray:
        return self.status == PENDING

    @property
    def status_counts(self) -> dict[str, int]:
        return count_status_values(self.status, EVIDENCE_STATUS_LABELS)

    def assign_status(self, mask: BoolArray, status: Status) -> Self:
        """Return a copy in which the pending features in `mask` have `status`."""
        return replace(self, status=fill_pending_statuses(self.status, mask, status))

    def assign_remaining_status(self, status: Status) -> Self:
        return self.assign_status(self.is_pending, status)

    def get_geometry(self, index: int) -> ogr.Geometry | None:
        """Return the geometry of the feature at `index` in the grid's CRS, or None if it has no position."""
        if index in self.observations.geometries:
            return self.observations.geometries[index]
        return next(create_points(self.observations.xy[[index]]))

    def get_texts(self, fields: Sequence[str], stroke_field: str = "class") -> ObjectArray:
        """Return the texts `(feature_count,)` of the first of `fields` that each layer has.

        A layer of strokes has fixed field names, so `stroke_field` is read from it instead.
        """
        layer_columns = []
        for layer in self.observations.layers:
            # If the layer has none of them, `get_strings` raises an error that names the first.
            layer_field = next((name for name in fields if layer.table.find_field(name)), fields[0])
            if layer.table.find_field(STROKE_MARKER_FIELD) and layer.table.find_field(stroke_field):
                layer_field = stroke_field
            layer_columns.append(layer.table.get_strings(layer_field))
        return self.observations.gather_layer_values(layer_columns)

    def filter_by_geometry_type(self, geometry_type: int) -> Self:
        """Reject the features of other geometry types. Raise `UserError` if a layer has only those."""
        observations = self.observations
        has_position = self.status != Status.NO_POSITION
        for layer_index, layer_name in enumerate(observations.layer_names):
            layer_types = observations.geometry_types[has_position & (observations.layer_indices == layer_index)]
            if len(layer_types) and geometry_type not in layer_types:
                messages = {
                    POINT: tr("{layer} has no points. Choose a point layer."),
                    LINE: tr("{layer} has no lines. Choose a line layer."),
                    POLYGON: tr("{layer} has no polygons. Choose a polygon layer."),
                }
                raise UserError(messages[geometry_type].format(layer=layer_name))
        return self.assign_status(observations.geometry_types != geometry_type, Status.WRONG_GEOMETRY_TYPE)

    def filter_by_extent(self, grid: Grid) -> Self:
        return self.assign_status(~self.observations.intersects_grid(grid), Status.OUTSIDE)


@dataclass(frozen=True)
class FeatureReader:
    """Reads evidence layers into the CRS of `grid`, with the table format and position options of the samples."""

    grid: Grid
    sample_inputs: SampleInputs
    feedback: Feedback

    def read(
        self, sources: Sequence[VectorSource], requested_fields: Sequence[str] = (), geometry_type: int | None = None
    ) -> FeatureSet:
        """Return the features of `sources` in input order, which determines the priority of overlapping edits.

        If `geometry_type` is given, the features of other types are rejected.
        """
        layers = []
        for source in sources:
            layer = read_layer(
                source,
                self.grid.crs,
                self.feedback,
                requested_fields,
                self.sample_inputs.table_format,
                self.sample_inputs.coordinate_options,
                dimension=geometry_type,
                are_options_shared=True,
            )
            layers.append(wrap_layer_longitudes(layer, self.grid))
        observations = collect_observations(layers, target_fields=[""] * len(layers), feedback=self.feedback)
        observations = observations.select(np.lexsort((observations.row_indices, observations.layer_indices)))
        feature_set = FeatureSet(observations, status=np.full(len(observations), PENDING, object))
        feature_set = feature_set.assign_status(~observations.has_position, Status.NO_POSITION)
        return feature_set if geometry_type is None else feature_set.filter_by_geometry_type(geometry_type)
