"""The features of several vector layers as one table of points, lines and polygons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from osgeo import ogr

from ..core.arrays import AnyArray, BoolArray, FloatArray, IntArray, ObjectArray
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.tables.attribute_table import AttributeTable, factorise_values
from ..io.tables.field_names import normalise_name, tokenise_heading
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.read import VectorLayer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.samples import SampleInputs
from .assays import TableField, get_quantity_name
from .cell_assignments import NO_INDEX

# A geometry type equals its OGR dimension, and is also its priority rank: within a cell, the lowest wins.
POINT = 0
LINE = 1
POLYGON = 2
GEOMETRY_TYPE_NAMES = ("point", "line", "polygon")

# The tokens that can make up the heading of a station-name field, the most specific first.
_STATION_TOKENS = (
    "station", "stn", "estacion", "estación", "sample", "muestra", "site", "outcrop", "locality", "waypoint",
    "hole", "well", "name", "id", "no", "nr", "num", "number", "point", "field", "code",
)  # fmt: skip
_QUALIFIER_TOKENS = {"field", "code"}  # These need one of the other tokens beside them.
_HARD_DATA_ROLES = ("", "binding", "binds", "hard data", "yes", "y", "true", "t", "1", "1.0")
_TRAINING_ONLY_ROLES = ("training", "training only", "trains", "soft data", "no", "n", "false", "f", "0", "0.0")
_MAX_LISTED_ROLES = 20


@dataclass(frozen=True)
class ObservationTable:
    """One observation for each point, line and polygon, and for each feature without a geometry.

    Each point of a multipoint is a separate observation.
    """

    layers: Sequence[VectorLayer]
    target_fields: Sequence[str]  # The class or value field of each layer.
    layer_indices: IntArray  # (observation_count,), into `layers`.
    row_indices: IntArray  # (observation_count,), into the layer's attribute table.
    geometry_types: IntArray  # (observation_count,), POINT, LINE or POLYGON.
    xy: FloatArray  # (observation_count, 2), the point or a representative point; NaN without a geometry.
    geometries: dict[int, ogr.Geometry]  # The MultiLineStrings and MultiPolygons, by observation index.

    def __len__(self) -> int:
        return len(self.row_indices)

    @property
    def layer_names(self) -> list[str]:
        return [layer.table.name for layer in self.layers]

    @property
    def source_ids(self) -> IntArray:
        """The feature id or line number `(observation_count,)` of each observation in its file."""
        return self.gather_layer_values([layer.table.feature_ids for layer in self.layers])

    @property
    def has_position(self) -> BoolArray:
        """Whether each observation has coordinates in its file, even if they cannot be projected onto the grid."""
        return self.gather_layer_values([np.isfinite(layer.source_xy).all(axis=1) for layer in self.layers])

    @property
    def target_columns(self) -> list[TableField]:
        return [(layer.table, field) for layer, field in zip(self.layers, self.target_fields, strict=True)]

    @property
    def target_name(self) -> str:
        """The name of the class or value field, for titles and bands."""
        return get_quantity_name(*self.target_columns[0])

    @property
    def target_texts(self) -> ObjectArray:
        """The unparsed text `(observation_count,)` of the class or value field."""
        return self.gather_layer_values([table.get_strings(field) for table, field in self.target_columns])

    def gather_layer_values(self, layer_columns: Sequence[AnyArray]) -> AnyArray:
        """Return the value `(observation_count,)` of each observation, given one `(row_count,)` array per layer."""
        return np.concatenate(
            [
                column[self.row_indices[self.layer_indices == layer_index]]
                for layer_index, column in enumerate(layer_columns)
            ]
        )

    def select(self, indices: IntArray) -> Self:
        """Return the observations at `indices`, without the layers that have none of them."""
        used_layers, layer_indices = np.unique(self.layer_indices[indices], return_inverse=True)
        return type(self)(
            layers=[self.layers[layer_index] for layer_index in used_layers],
            target_fields=[self.target_fields[layer_index] for layer_index in used_layers],
            layer_indices=layer_indices,
            row_indices=self.row_indices[indices],
            geometry_types=self.geometry_types[indices],
            xy=self.xy[indices],
            geometries={
                new_index: self.geometries[old_index]
                for new_index, old_index in enumerate(indices.tolist())
                if old_index in self.geometries
            },
        )

    def get_layer_name(self, observation_index: int | np.integer) -> str:
        return self.layers[self.layer_indices[observation_index]].table.name

    def get_display_names(self, indices: IntArray) -> list[str]:
        """Return the station name of each observation at `indices`, or else its feature id or line number."""
        station_names = [find_station_names(table, field) for table, field in self.target_columns]
        return [
            station_names[layer_index][row_index] or str(self.layers[layer_index].table.feature_ids[row_index])
            for layer_index, row_index in zip(self.layer_indices[indices], self.row_indices[indices], strict=True)
        ]

    def get_group_indices(self, group_field: str) -> IntArray:
        """Return the index `(observation_count,)` among the sorted texts of `group_field`, or `NO_INDEX` if blank."""
        if not group_field:
            return np.full(len(self), NO_INDEX)
        group_names, group_indices = factorise_values(self._get_optional_texts(group_field))
        if group_names[0] == "":
            return np.where(group_indices == 0, NO_INDEX, group_indices)
        return group_indices

    def get_training_only_mask(self, sample_inputs: SampleInputs) -> BoolArray:
        """Return a mask `(observation_count,)` of the observations that the role field marks as training-only."""
        if not sample_inputs.role_field:
            if sample_inputs.training_values:
                raise UserError(tr("“Roles of soft data” needs a “Role field”. Choose one."))
            return np.zeros(len(self), bool)

        role_texts, role_indices = factorise_values(self._get_optional_texts(sample_inputs.role_field))
        roles = [normalise_name(text) for text in role_texts]
        if sample_inputs.training_values:
            training_roles = {normalise_name(text) for text in sample_inputs.training_values}
            is_valid = not training_roles.isdisjoint(roles)
        else:
            training_roles = set(_TRAINING_ONLY_ROLES)
            is_valid = set(roles) <= {*_HARD_DATA_ROLES, *_TRAINING_ONLY_ROLES}
        if not is_valid:
            message = tr("The role field “{field}” holds: {values}. Name some of them in “Roles of soft data”.")
            values = format_list([text for text in role_texts if text], _MAX_LISTED_ROLES)
            raise UserError(message.format(field=sample_inputs.role_field, values=values))
        return np.array([role in training_roles for role in roles])[role_indices]

    def intersects_grid(self, grid: Grid) -> BoolArray:
        """Return a mask `(observation_count,)` of the points and the bounding boxes that intersect `grid`."""
        intersects = grid.contains(grid.to_cells(self.xy))
        west, south, east, north = grid.bounds
        for index, geometry in self.geometries.items():
            min_x, max_x, min_y, max_y = geometry.GetEnvelope()
            intersects[index] = min_x < east and max_x >= west and min_y <= north and max_y > south
        return intersects

    def _get_optional_texts(self, field: str) -> ObjectArray:
        """Return the texts of `field`, blank in the layers that lack it. Raise `UserError` if all of them do."""
        tables = [layer.table for layer in self.layers]
        if not any(table.find_field(field) for table in tables):
            tables[0].require_field(field)
        layer_columns = [
            table.get_strings(field) if table.find_field(field) else np.full(len(table), "", object) for table in tables
        ]
        return self.gather_layer_values(layer_columns)


class _LayerObservations(NamedTuple):
    """The fields of `ObservationTable` for a single layer."""

    row_indices: IntArray
    geometry_types: IntArray
    xy: FloatArray
    geometries: dict[int, ogr.Geometry]


def collect_observations(
    layers: Sequence[VectorLayer], target_fields: Sequence[str], feedback: Feedback
) -> ObservationTable:
    """Split the features of `layers` into observations. `target_fields` has each layer's class or value field."""
    parts = [_collect_layer_observations(layer, feedback) for layer in layers]
    observation_counts = [len(part.row_indices) for part in parts]
    geometries = {}
    offset = 0
    for part in parts:
        geometries.update({offset + index: geometry for index, geometry in part.geometries.items()})
        offset += len(part.row_indices)
    return ObservationTable(
        layers=layers,
        target_fields=target_fields,
        layer_indices=np.repeat(np.arange(len(layers)), observation_counts),
        row_indices=np.concatenate([part.row_indices for part in parts]),
        geometry_types=np.concatenate([part.geometry_types for part in parts]),
        xy=np.concatenate([part.xy for part in parts]),
        geometries=geometries,
    )


def _collect_layer_observations(layer: VectorLayer, feedback: Feedback) -> _LayerObservations:
    """Return the features that are a single point or have no geometry, followed by the parts of all the others."""
    point_rows = np.setdiff1d(np.arange(len(layer.xy)), list(layer.geometries))
    part_rows: list[int] = []
    part_types = []
    part_xy = []
    geometries = {}
    with translate_read_errors(layer.table.name):
        for row_index, geometry in layer.geometries.items():
            feedback.check_cancelled()
            for geometry_type, part in _split_geometry(geometry):
                if geometry_type != POINT:
                    geometries[len(point_rows) + len(part_rows)] = part
                if geometry_type == POLYGON:
                    part.CloseRings()
                part_rows.append(row_index)
                part_types.append(geometry_type)
                part_xy.append(_find_representative_point(part, geometry_type))
    return _LayerObservations(
        row_indices=np.concatenate([point_rows, np.array(part_rows, np.int64)]),
        geometry_types=np.concatenate([np.full(len(point_rows), POINT), np.array(part_types, np.int64)]),
        xy=np.concatenate([layer.xy[point_rows], np.reshape(part_xy, (-1, 2))]),
        geometries=geometries,
    )


def _split_geometry(geometry: ogr.Geometry) -> Iterator[tuple[int, ogr.Geometry]]:
    """Yield (geometry type, part) for each point, then for all lines together, then for all polygons together."""
    collections = {LINE: ogr.Geometry(ogr.wkbMultiLineString), POLYGON: ogr.Geometry(ogr.wkbMultiPolygon)}
    for part in iter_simple_geometries(geometry):
        if part.GetDimension() == POINT:
            yield POINT, part
        else:
            collections[part.GetDimension()].AddGeometry(part)
    for geometry_type, collection in collections.items():
        if not collection.IsEmpty():
            yield geometry_type, collection


def _find_representative_point(geometry: ogr.Geometry, geometry_type: int) -> tuple[float, float]:
    """Return an interior point of a polygon that has one, otherwise the middle vertex of the first part."""
    if geometry_type == POLYGON and geometry.GetArea() > 0:
        interior_point = geometry.PointOnSurface()
        if not interior_point.IsEmpty():
            return interior_point.GetX(), interior_point.GetY()
    first_part = geometry
    while first_part.GetGeometryCount():
        first_part = first_part.GetGeometryRef(0)
    x, y = first_part.GetPoint_2D(first_part.GetPointCount() // 2)
    return x, y


def find_station_names(table: AttributeTable, target_field: str) -> ObjectArray:
    """Return the texts `(row_count,)` of the field that names the stations, or blanks if there is none."""
    sort_keys = {}
    for field in table.columns.keys() - table.duplicate_headings - {table.require_field(target_field)}:
        tokens = {token if token in _STATION_TOKENS else token.removesuffix("id") for token in tokenise_heading(field)}
        if tokens.issubset(_STATION_TOKENS) and not tokens <= _QUALIFIER_TOKENS:
            specificity_rank = min(_STATION_TOKENS.index(token) for token in tokens)
            sort_keys[field] = (specificity_rank, table.field_names.index(field))
    for field in sorted(sort_keys, key=sort_keys.__getitem__):
        texts = table.get_strings(field)
        if len(set(texts)) > len(table) / 2:  # Rock names repeat, but station names do not.
            return texts
    return np.full(len(table), "", object)
