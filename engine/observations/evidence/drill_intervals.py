"""Reading of the logged intervals that `drill-holes --take intervals` writes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.arrays import FloatArray
from ...core.drill_intervals import DrillIntervals
from ...io.grid import Grid
from ...io.tables.attribute_table import factorise_values
from ...runtime.errors import UserError
from ...runtime.messages import tr
from ...settings.sources import VectorSource
from ...settings.statuses import HoleStatus, Status
from ..labels import find_label_indices
from ..observation_table import LINE
from .features import FeatureReader, FeatureSet
from .label_matching import LabelMatcher

_NUMERIC_FIELDS = ("top_elevation_m", "base_elevation_m", "down_hole_top")
_REQUIRED_FIELDS = (*_NUMERIC_FIELDS, "hole", "unit", "status")  # The first identifies the layer in a GeoPackage.


def read_drill_intervals(sources: Sequence[VectorSource], reader: FeatureReader, matcher: LabelMatcher) -> FeatureSet:
    """Return the features of `sources`, with the columns "hole", "class" and those in `_NUMERIC_FIELDS`.

    The features that are still pending have a unit, a position in the grid and both elevations.
    """
    feature_set = reader.read(sources, _REQUIRED_FIELDS)
    observations = feature_set.observations
    tables = [layer.table for layer in observations.layers]
    for table in tables:
        if missing_field := next((field for field in _REQUIRED_FIELDS if not table.find_field(field)), None):
            message = tr("{layer} has no field “{field}”. Choose the output of drill-holes with “Take” as intervals.")
            raise UserError(message.format(layer=table.name, field=missing_field))
    columns = {
        field: observations.gather_layer_values([table.get_numbers(field) for table in tables])
        for field in _NUMERIC_FIELDS
    }

    hole_statuses = feature_set.get_texts(["status"])
    has_elevations = np.isfinite(columns["top_elevation_m"] + columns["base_elevation_m"])
    feature_set = feature_set.filter_by_geometry_type(LINE).filter_by_extent(reader.grid)
    feature_set = matcher.assign_units(feature_set, {"class": feature_set.get_texts(["unit"])})
    feature_set = (
        feature_set.assign_status(~has_elevations, Status.NO_POSITION)
        .assign_status(hole_statuses == HoleStatus.REPEATED_INTERVAL, Status.IGNORED)
        .assign_status(hole_statuses != HoleStatus.SAMPLED, Status.AMBIGUOUS)
    )
    return replace(feature_set, columns={"hole": feature_set.get_texts(["hole"]), **feature_set.columns, **columns})


def build_drill_intervals(
    feature_set: FeatureSet, class_names: Sequence[str], grid: Grid
) -> tuple[FeatureSet, DrillIntervals | None]:
    """Return `feature_set` with its final statuses, and the intervals of `class_names`, or None if there are none."""
    columns = feature_set.columns
    class_indices = find_label_indices(columns["class"], class_names)
    feature_set = feature_set.assign_status(class_indices < 0, Status.UNKNOWN_CLASS)
    feature_set = feature_set.assign_remaining_status(Status.USED)
    indices = np.flatnonzero(feature_set.status == Status.USED)
    if not len(indices):
        return feature_set, None

    hole_names, hole_indices = factorise_values(columns["hole"][indices])
    order = np.lexsort((-columns["base_elevation_m"][indices], columns["down_hole_top"][indices], hole_indices))
    indices = indices[order]
    lines = [feature_set.observations.geometries[index].GetGeometryRef(0).GetPoints() for index in indices.tolist()]

    def get_positions(vertex_index: int, elevation_field: str) -> FloatArray:
        xy = np.array([vertices[vertex_index][:2] for vertices in lines])
        return np.column_stack([grid.to_fractional_cells(xy) - 0.5, columns[elevation_field][indices]])

    intervals = DrillIntervals(
        hole_names=tuple(hole_names),
        hole_indices=hole_indices[order],
        class_indices=class_indices[indices],
        tops=get_positions(0, "top_elevation_m"),
        bases=get_positions(-1, "base_elevation_m"),
    )
    return feature_set, intervals
