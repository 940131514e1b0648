"""The layers of samples.gpkg that show every evidence feature with its status, and the conflicts."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
from osgeo import ogr

from ...core.arrays import AnyArray, IntArray, subsample_evenly
from ...core.samples import Legend
from ...io.grid import Grid
from ...io.tables.attribute_table import to_object_array
from ...io.vector.geometry import create_points
from ...io.vector.qml import (
    QmlSymbol,
    build_categorised_style,
    create_fill_symbol,
    create_line_symbol,
    create_marker_symbol,
)
from ...io.vector.write import write_layer
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.evidence import EVIDENCE_LAYER_LABELS
from ...settings.statuses import EVIDENCE_STATUS_LABELS, Status
from ..observation_table import LINE, POINT, POLYGON
from ..status_layers import (
    DEFAULT_SYMBOL_SIZE,
    OGR_TYPE_NAMES,
    SIZE_PER_LINE_WIDTH,
    SIZE_PER_OUTLINE_WIDTH,
    Marker,
    StyleCategory,
    build_class_style,
    build_source_columns,
    create_problem_symbol,
)
from .conflicts import NO_FEATURE, ConflictTable
from .features import FeatureSet
from .log import ACTIVE_STATUSES, EvidenceLog

# Edits and exclusions can have any geometry type.
_REQUIRED_GEOMETRY_TYPES = {
    "old_map": POLYGON,
    "contacts": LINE,
    "faults": LINE,
    "bedding": POINT,
    "drill_intervals": LINE,
}
_BUFFER_QUADRANT_SEGMENTS = 2
_MAX_POINTS_PER_CONFLICT_TABLE = 20_000

_ACTIVE_COLOURS_AND_SIZES = {"faults": ("#111111", 2.4), "exclusions": ("#7b1fa2", 1.8), "locked": ("#00b8d4", 2.4)}
_DEFAULT_COLOUR_AND_SIZE = ("#232323", 1.2)
_PROBLEM_COLOURS: dict[str, str] = {
    Status.OUTSIDE: "#8c8c8c",
    Status.IGNORED: "#d9d9d9",
    Status.PARTLY_OVERRULED: "#ff7fa5",
    Status.OVERRULED: "#ff0033",
}
_DEFAULT_PROBLEM_COLOUR = "#ff9500"
_PROBLEM_SYMBOL_SIZE = 2.4
_CONFLICT_COLOURS = {
    "samples": "#ff0033",
    "contacts": "#ff9500",
    "strokes": "#ffe100",
    "exclusions": "#c51bd6",
    "locked": "#00b8d4",
}
_CONFLICT_SYMBOL_SIZE = 2.6


def write_evidence_layers(
    path: Path, evidence_log: EvidenceLog, legend: Legend, grid: Grid, feedback: Feedback
) -> None:
    """Write a layer for each kind of evidence to the GeoPackage at `path`, and "conflicts" if there are any."""
    for evidence_name, feature_set in evidence_log.feature_sets.items():
        _write_feature_layer(path, evidence_name, feature_set, legend, grid, feedback)
    if evidence_log.conflict_cell_count:
        _write_conflict_layer(path, evidence_log, grid, feedback)


def _write_feature_layer(
    path: Path, evidence_name: str, feature_set: FeatureSet, legend: Legend, grid: Grid, feedback: Feedback
) -> None:
    observations = feature_set.observations
    layer_type = _REQUIRED_GEOMETRY_TYPES.get(evidence_name, int(observations.geometry_types.max()))

    def get_layer_geometry(index: int) -> ogr.Geometry | None:
        geometry = feature_set.get_geometry(index)
        if geometry is None or observations.geometry_types[index] == layer_type:
            return geometry
        if evidence_name in _REQUIRED_GEOMETRY_TYPES:
            return None
        return _promote_geometry(geometry, layer_type, grid)

    columns = {field: _replace_blanks_with_null(values) for field, values in feature_set.columns.items()}
    columns["status"] = feature_set.status
    columns |= build_source_columns(observations)
    geometries = map(get_layer_geometry, range(len(observations)))
    style = _build_feature_style(evidence_name, layer_type, feature_set, legend)
    write_layer(path, evidence_name, grid.crs, OGR_TYPE_NAMES[layer_type], geometries, columns, style, feedback)


def _promote_geometry(geometry: ogr.Geometry, layer_type: int, grid: Grid) -> ogr.Geometry:
    """Buffer `geometry` by a quarter of a cell to give it `layer_type`, since QGIS draws one type per layer."""
    _, cell_width, _, _, _, negative_cell_height = grid.transform
    polygon = geometry.Buffer(min(cell_width, -negative_cell_height) / 4, _BUFFER_QUADRANT_SEGMENTS)
    return ogr.ForceToMultiPolygon(polygon) if layer_type == POLYGON else ogr.ForceToMultiLineString(polygon)


def _replace_blanks_with_null(values: AnyArray) -> AnyArray:
    return np.where(values == "", np.array(None), values) if values.dtype == object else values


def _build_feature_style(evidence_name: str, layer_type: int, feature_set: FeatureSet, legend: Legend) -> str:
    """Return a QML style that draws features by status, except that binding edits have the colour of their class."""
    categories: dict[str, StyleCategory] = {}
    for status in feature_set.status_counts:
        if status in ACTIVE_STATUSES:
            colour, size = _ACTIVE_COLOURS_AND_SIZES.get(evidence_name, _DEFAULT_COLOUR_AND_SIZE)
            symbol = _create_active_symbol(evidence_name, layer_type, colour, size)
        else:
            colour = _PROBLEM_COLOURS.get(status, _DEFAULT_PROBLEM_COLOUR)
            symbol = create_problem_symbol(layer_type, Marker(colour, _PROBLEM_SYMBOL_SIZE, "triangle"))
        categories[status] = (status, EVIDENCE_STATUS_LABELS[status], symbol)
    if evidence_name != "strokes":
        return build_categorised_style("status", categories.values())

    problem_categories = [category for status, category in categories.items() if status != Status.BINDING]
    create_symbol = partial(_create_active_symbol, evidence_name, layer_type, size=DEFAULT_SYMBOL_SIZE)
    return build_class_style(legend, f"\"status\" = '{Status.BINDING}'", create_symbol, problem_categories)


def _create_active_symbol(evidence_name: str, layer_type: int, colour: str, size: float) -> QmlSymbol:
    if layer_type == POINT:
        return create_marker_symbol(colour, size, "cross_fill" if evidence_name == "exclusions" else "circle")
    if layer_type == LINE:
        return create_line_symbol(colour, width=size / SIZE_PER_LINE_WIDTH)
    pattern = "no" if evidence_name in ("old_map", "locked") else "diagonal_x"
    return create_fill_symbol(colour, outline=colour, width=size / SIZE_PER_OUTLINE_WIDTH, pattern=pattern)


def _write_conflict_layer(path: Path, evidence_log: EvidenceLog, grid: Grid, feedback: Feedback) -> None:
    source_columns = {
        evidence_name: build_source_columns(feature_set.observations)
        for evidence_name, feature_set in evidence_log.feature_sets.items()
    }
    # The index `NO_FEATURE` selects this row.
    null_columns: dict[str, AnyArray] = {"layer": to_object_array([None]), "source_id": np.ma.masked_all(1, np.int64)}

    column_parts = []
    flat_index_parts = []
    for table in evidence_log.conflicts:
        row_indices = subsample_evenly(np.arange(len(table.flat_indices)), _MAX_POINTS_PER_CONFLICT_TABLE)
        flat_index_parts.append(table.flat_indices[row_indices])
        has_features = (table.feature_indices != NO_FEATURE).any()
        feature_columns = source_columns[table.evidence_name] if has_features else null_columns
        column_parts.append(_build_conflict_columns(table, row_indices, feature_columns))
    columns = {field: np.ma.concatenate([part[field] for part in column_parts]) for field in column_parts[0]}

    points = create_points(grid.get_cell_centres(grid.unravel_indices(np.concatenate(flat_index_parts))))
    style = _build_conflict_style(set(columns["overruled_by"].tolist()))
    write_layer(path, "conflicts", grid.crs, OGR_TYPE_NAMES[POINT], points, columns, style, feedback)


def _build_conflict_columns(
    table: ConflictTable, row_indices: IntArray, source_columns: Mapping[str, AnyArray]
) -> dict[str, AnyArray]:
    feature_indices = table.feature_indices[row_indices]
    return {
        "evidence": np.full(len(row_indices), table.evidence_name, object),
        "class": table.class_names[row_indices],
        "overruled_by": table.overriding_sources[row_indices],
        "prevailing_class": _replace_blanks_with_null(table.retained_classes[row_indices]),
        "layer": source_columns["layer"][feature_indices],
        "source_id": source_columns["source_id"][feature_indices],
    }


def _build_conflict_style(overriding_sources: set[str]) -> str:
    source_labels = {"samples": tr("Samples"), **EVIDENCE_LAYER_LABELS}
    categories = []
    for source_name, colour in _CONFLICT_COLOURS.items():
        if source_name in overriding_sources:
            label = tr("Overruled by: {evidence}").format(evidence=source_labels[source_name])
            categories.append((source_name, label, create_marker_symbol(colour, _CONFLICT_SYMBOL_SIZE, "diamond")))
    return build_categorised_style("overruled_by", categories)
