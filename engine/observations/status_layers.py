"""The layers of samples.gpkg that show every sample feature with its status."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import AnyArray
from ..core.samples import Legend
from ..io.tables.attribute_table import to_object_array
from ..io.tables.field_names import prefix_conflicting_columns
from ..io.vector.geometry import create_points
from ..io.vector.qml import (
    QmlSymbol,
    build_categorised_style,
    create_fill_symbol,
    create_line_symbol,
    create_marker_symbol,
)
from ..io.vector.write import write_layer
from ..runtime.feedback import Feedback
from ..settings.statuses import SAMPLE_STATUS_LABELS, Status
from .gridding import GriddedObservations
from .observation_table import GEOMETRY_TYPE_NAMES, LINE, POINT, POLYGON, ObservationTable

type StyleCategory = tuple[str, str, QmlSymbol]  # The value, the label and the symbol.

OGR_TYPE_NAMES = {POINT: "Point", LINE: "MultiLineString", POLYGON: "MultiPolygon"}
DEFAULT_SYMBOL_SIZE = 1.8  # In millimetres.
SIZE_PER_LINE_WIDTH = 3
SIZE_PER_OUTLINE_WIDTH = 5


class Marker(NamedTuple):
    colour: str
    size: float
    shape: str


_PROBLEM_MARKERS = {
    Status.OUTSIDE: Marker("#8c8c8c", 1.4, "circle"),
    Status.PRIOR_MAP: Marker("#8c8c8c", 1.0, "square"),
    Status.IGNORED: Marker("#d9d9d9", 1.6, "square"),
    Status.NODATA: Marker("#ff9500", 3.0, "diamond"),
    Status.NO_CLASS: Marker("#ffffff", 3.0, "diamond"),
    Status.NO_VALUE: Marker("#ffffff", 3.0, "diamond"),
    Status.ALTERNATIVES: Marker("#ffffff", 2.2, "square"),
    Status.MEMBERSHIPS: Marker("#ffffff", 2.2, "pentagon"),
    Status.CENSORED: Marker("#a9cfe8", 2.4, "triangle"),
    Status.PARTLY_OVERRULED: Marker("#ff7fa5", 3.4, "triangle"),
    Status.LOCKED: Marker("#00b8d4", 4.0, "triangle"),
    Status.OVERRULED: Marker("#ff0033", 4.0, "triangle"),
}


def write_sample_layers(
    path: Path, gridded_observations: GriddedObservations, sample_columns: Mapping[str, AnyArray], feedback: Feedback
) -> None:
    """Write the layers "samples", "lines" and "polygons" to the GeoPackage at `path`.

    Each array `(sample_count,)` of `sample_columns` becomes a field of the observations that its samples represent.
    """
    observation_set = gridded_observations.observation_set
    observations = observation_set.observations
    legend = gridded_observations.legend
    crs = observation_set.predictors.grid.crs
    columns = _build_columns(gridded_observations, sample_columns)

    # "samples" lists lines and polygons too, but without a point, which would look like a station.
    is_point = observations.geometry_types == POINT
    points = create_points(np.where(is_point[:, np.newaxis], observations.xy, np.nan))
    style = _build_style(POINT, legend, set(observation_set.status[is_point]))
    write_layer(path, "samples", crs, OGR_TYPE_NAMES[POINT], points, columns, style, feedback)

    for geometry_type, layer_name in ((LINE, "lines"), (POLYGON, "polygons")):
        indices = np.flatnonzero(observations.geometry_types == geometry_type)
        if len(indices):
            geometries = (observations.geometries[index] for index in indices.tolist())
            layer_columns = {field: values[indices] for field, values in columns.items()}
            style = _build_style(geometry_type, legend, set(layer_columns["status"]))
            ogr_type = OGR_TYPE_NAMES[geometry_type]
            write_layer(path, layer_name, crs, ogr_type, geometries, layer_columns, style, feedback)


def build_source_columns(observations: ObservationTable) -> dict[str, AnyArray]:
    """Return the fields `(observation_count,)` that trace each observation to its input feature."""
    return {
        "kind": to_object_array(GEOMETRY_TYPE_NAMES)[observations.geometry_types],
        "layer": to_object_array(observations.layer_names)[observations.layer_indices],
        "source_id": observations.source_ids,
    }


def build_class_style(
    legend: Legend,
    class_condition: str,
    create_symbol: Callable[[str], QmlSymbol],
    problem_categories: list[StyleCategory],
) -> str:
    """Return a QML style that draws a feature by its class if it meets `class_condition`, and otherwise by its status.

    `create_symbol` takes a colour. Class names are category values, so no user text enters the QGIS expression, and
    they have a prefix, so none can equal a status.
    """
    class_categories = [
        (f"class {name}", name, create_symbol(colour))
        for name, colour in zip(legend.names, legend.colours, strict=True)
    ]
    expression = f"""if({class_condition}, 'class ' || "class", "status")"""
    return build_categorised_style(expression, class_categories + problem_categories)


def create_problem_symbol(geometry_type: int, marker: Marker) -> QmlSymbol:
    """Return `marker` for a point, or a dashed line or hatched fill of its colour and a proportional width."""
    if geometry_type == POINT:
        return create_marker_symbol(marker.colour, marker.size, marker.shape)
    if geometry_type == LINE:
        return create_line_symbol(marker.colour, width=marker.size / SIZE_PER_LINE_WIDTH, dash="dash")
    outline_width = marker.size / SIZE_PER_OUTLINE_WIDTH
    return create_fill_symbol(marker.colour, outline=marker.colour, width=outline_width, pattern="b_diagonal")


def _build_columns(
    gridded_observations: GriddedObservations, sample_columns: Mapping[str, AnyArray]
) -> dict[str, AnyArray]:
    observations = gridded_observations.observation_set.observations
    sample_indices = gridded_observations.sample_indices
    target_field = "class" if gridded_observations.legend.names else "value"
    columns = {"status": gridded_observations.observation_set.status, target_field: gridded_observations.targets}
    for field, values in sample_columns.items():
        columns[field] = np.ma.masked_where(sample_indices < 0, np.ma.asarray(values)[sample_indices])
    columns["label"] = observations.target_texts
    columns |= build_source_columns(observations)
    return columns | prefix_conflicting_columns(columns, _merge_input_columns(observations))


def _merge_input_columns(observations: ObservationTable) -> dict[str, AnyArray]:
    """Return the input layers' fields, merged by name. The target field is omitted, since "label" repeats it."""
    columns_by_field: dict[str, dict[int, AnyArray]] = {}
    for layer_index, (table, target_field) in enumerate(observations.target_columns):
        layer_columns = table.to_typed_columns()
        del layer_columns[table.require_field(target_field)]
        for field, column in layer_columns.items():
            columns_by_field.setdefault(field, {})[layer_index] = column

    merged_columns: dict[str, AnyArray] = {}
    for field, columns_by_layer in columns_by_field.items():
        merged_column = np.ma.masked_all(len(observations), np.result_type(*columns_by_layer.values()))
        for layer_index, column in columns_by_layer.items():
            is_in_layer = observations.layer_indices == layer_index
            merged_column[is_in_layer] = column[observations.row_indices[is_in_layer]]
        merged_columns[field] = merged_column
    return merged_columns


def _build_style(geometry_type: int, legend: Legend, statuses: set[str]) -> str:
    """Return a QML style that draws the problems among `statuses` on top of the other features."""
    problem_categories: list[StyleCategory] = [
        (status, SAMPLE_STATUS_LABELS[status], create_problem_symbol(geometry_type, marker))
        for status, marker in _PROBLEM_MARKERS.items()
        if status in statuses
    ]
    if legend.names:
        class_condition = f"\"status\" IN ('{Status.BINDING}', '{Status.TRAINING}')"
        return build_class_style(legend, class_condition, partial(_create_symbol, geometry_type), problem_categories)

    normal_categories = [
        (status, label, _create_symbol(geometry_type, "#ffffff"))
        for status, label in SAMPLE_STATUS_LABELS.items()
        if status in statuses and status not in _PROBLEM_MARKERS
    ]
    return build_categorised_style("status", [*normal_categories, *problem_categories])


def _create_symbol(geometry_type: int, colour: str) -> QmlSymbol:
    if geometry_type == POINT:
        return create_marker_symbol(colour, size=DEFAULT_SYMBOL_SIZE)
    if geometry_type == LINE:
        return create_line_symbol(colour, width=DEFAULT_SYMBOL_SIZE / SIZE_PER_LINE_WIDTH)
    return create_fill_symbol(colour)
