"""The strokes as evidence of a run: in its status layers, its conflicts and its table of sampled cells.

Later steps, such as polygons and the sheet, thus see them as they see any other evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from osgeo import ogr

from ..core.arrays import AnyArray
from ..core.constraints import Origin
from ..core.samples import SampleTable
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.tables.attribute_table import AttributeTable, to_object_array
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.read import VectorLayer
from ..observations.evidence.conflicts import NO_FEATURE, ConflictTable
from ..observations.evidence.features import FeatureSet
from ..observations.evidence.log import EvidenceLog
from ..observations.observation_table import POINT, collect_observations
from ..observations.thinning import compute_edit_training_mask
from ..runtime.feedback import Feedback
from ..settings.sources import VectorSource
from ..settings.statuses import Status
from .compiler import CompiledEdits
from .shapes import NO_CLASS, Shape
from .stroke import OPTION_NAMES_BY_KIND, Stroke

DRAWN_LAYER_NAME = "edits"  # The value of the field "layer" for a drawn stroke.
_CLASS_FIELDS_BY_KIND = {"paint": ("class",), "exclude": ("class",), "contact": ("left_class", "right_class")}
_VERTEX_DECIMALS = 3  # Of a cell.


def list_input_strokes(evidence_log: EvidenceLog) -> dict[Stroke, int]:
    """Return a stroke for each usable feature of the options `locked` and `strokes`, with the feature's index."""
    strokes = {}
    for kind in ("lock", "paint"):
        feature_set = evidence_log.feature_sets.get(OPTION_NAMES_BY_KIND[kind])
        if feature_set is None:
            continue
        source_ids = feature_set.observations.source_ids
        for index in np.flatnonzero(feature_set.status == Status.USED).tolist():
            stroke_id = f"{feature_set.observations.get_layer_name(index)} {source_ids[index]}"
            wkt = feature_set.get_geometry(index).ExportToWkt()  # type: ignore[union-attr]
            name = feature_set.columns["class"][index] if kind == "paint" else ""
            strokes[Stroke(stroke_id, kind, wkt, name)] = index
    return strokes


class EvidenceIndex:
    """Recognises a stroke that repeats a feature of the run's input layers."""

    def __init__(self, evidence_log: EvidenceLog, grid: Grid) -> None:
        self._evidence_log = evidence_log
        self._grid = grid

    def contains(self, stroke: Stroke, geometry: ogr.Geometry) -> bool:
        labels = (stroke.left, stroke.right) if stroke.kind == "contact" else (stroke.name,)
        class_names = labels[: len(_CLASS_FIELDS_BY_KIND.get(stroke.kind, ()))]
        return (stroke.kind, class_names, self._encode_vertices(geometry)) in self._keys

    @cached_property
    def _keys(self) -> set[tuple[str, tuple[str, ...], bytes]]:
        keys = set()
        for kind, option_name in OPTION_NAMES_BY_KIND.items():
            feature_set = self._evidence_log.feature_sets.get(option_name)
            if feature_set is None:
                continue
            for index in range(len(feature_set.status)):
                if (geometry := feature_set.get_geometry(index)) is not None:
                    class_names = tuple(
                        feature_set.columns[name][index] for name in _CLASS_FIELDS_BY_KIND.get(kind, ())
                    )
                    keys.add((kind, class_names, self._encode_vertices(geometry)))
        return keys

    def _encode_vertices(self, geometry: ogr.Geometry) -> bytes:
        vertices: list[tuple[float, float]] = []
        with translate_read_errors(DRAWN_LAYER_NAME):
            for part in iter_simple_geometries(geometry):
                for ring in list(part) or [part]:
                    vertices += ring.GetPoints(2) or []
        return self._grid.to_fractional_cells(np.array(vertices)).round(_VERTEX_DECIMALS).tobytes()


def assign_statuses(edits: CompiledEdits) -> dict[Stroke, Status]:
    """Return the status of each valid stroke."""
    conflict_counts = Counter[Stroke]()
    for conflicts in edits.conflicts:
        conflict_counts[conflicts.stroke] += len(conflicts.flat_indices)
    statuses = {}
    for stroke, shape in edits.shapes.items():
        if not shape.assignments:
            statuses[stroke] = Status.TREND if stroke.kind == "bedding" and stroke.dip is None else Status.USED
        elif not conflict_counts[stroke]:
            statuses[stroke] = Status.BINDING
        elif conflict_counts[stroke] < sum(len(assignment.flat_indices) for assignment in shape.assignments):
            statuses[stroke] = Status.PARTLY_OVERRULED
        else:
            statuses[stroke] = Status.OVERRULED
    return statuses


def add_strokes_to_log(
    evidence_log: EvidenceLog,
    edits: CompiledEdits,
    drawn_strokes: Sequence[Stroke],
    input_strokes: Mapping[Stroke, int],
) -> EvidenceLog:
    """Return a copy of `evidence_log` with `drawn_strokes` as features, and every stroke's status and conflicts."""
    context = edits.edited_map.context
    statuses = assign_statuses(edits)
    feature_sets = {
        name: replace(feature_set, status=feature_set.status.copy())
        for name, feature_set in evidence_log.feature_sets.items()
    }
    for stroke, index in input_strokes.items():
        feature_sets[OPTION_NAMES_BY_KIND[stroke.kind]].status[index] = statuses.get(stroke, Status.NODATA).value

    feature_indices = dict(input_strokes)
    for kind, option_name in OPTION_NAMES_BY_KIND.items():
        shapes = [edits.shapes[stroke] for stroke in drawn_strokes if stroke.kind == kind and stroke in edits.shapes]
        if not shapes:
            continue
        feature_set = _build_feature_set(shapes, statuses, context.class_names, context.grid)
        offset = len(feature_sets[option_name].status) if option_name in feature_sets else 0
        for index, row_index in enumerate(feature_set.observations.row_indices, start=offset):
            feature_indices.setdefault(shapes[row_index].stroke, index)
        feature_sets[option_name] = _concatenate(feature_sets[option_name], feature_set) if offset else feature_set

    class_names = to_object_array(context.class_names)
    conflict_tables = [
        ConflictTable(
            evidence_name=OPTION_NAMES_BY_KIND.get(stroke.kind, "samples"),
            flat_indices=context.predictors.grid.ravel_cells(context.to_model_cells(flat_indices)),
            feature_indices=np.full(len(flat_indices), feature_indices.get(stroke, NO_FEATURE)),
            class_names=class_names[np.full(len(flat_indices), class_index)],
            overriding_sources=sources,
            retained_classes=class_names[prevailing_classes],
        )
        for stroke, class_index, flat_indices, prevailing_classes, sources in edits.conflicts
        if stroke in feature_indices or stroke.kind not in OPTION_NAMES_BY_KIND
    ]
    return replace(evidence_log, feature_sets=feature_sets, conflicts=[*evidence_log.conflicts, *conflict_tables])


def build_edited_samples(edits: CompiledEdits) -> SampleTable:
    """Return the model's samples without the withdrawn ones, and with the cells whose class a stroke has fixed."""
    edited_map = edits.edited_map
    context = edited_map.context
    model_grid = context.predictors.grid
    rows = [np.zeros((4, 0), np.int64)]
    for stroke_index, shape in enumerate(edits.shapes.values()):
        origin = Origin.CONTACT if shape.stroke.kind == "contact" else Origin.EDIT
        for assignment in shape.assignments:
            if not assignment.is_exclusion:
                values = (assignment.flat_indices, assignment.class_index, origin, stroke_index)
                rows.append(np.array(np.broadcast_arrays(*values)))
    table = np.concatenate(rows, axis=1)
    is_honoured = edited_map.sample_codes(table[0]) == table[1] + 1
    table = table[:, is_honoured & ~np.isin(table[0], edited_map.protected_flat_indices)]
    flat_indices, target, origins, stroke_indices = table[:, np.unique(table[0], return_index=True)[1]]

    samples = context.training_set.to_sample_table()
    withdrawn_indices = np.setdiff1d(
        context.grid.ravel_cells(context.hard_data.cells), edited_map.protected_flat_indices
    )
    replaced_cells = context.to_model_cells(np.concatenate([flat_indices, withdrawn_indices]))
    samples = samples.select_rows(
        ~np.isin(model_grid.ravel_cells(samples.cells), model_grid.ravel_cells(replaced_cells))
    )
    cells = context.to_model_cells(flat_indices)
    station_count = int((samples.is_training_sample & samples.is_field_sample).sum())
    edit_samples = SampleTable(
        cells=cells,
        target=target,
        is_hard_data=np.ones(len(cells), bool),
        is_training_sample=compute_edit_training_mask(cells, target, stroke_indices, station_count),
        groups=samples.groups.max(initial=-1) + 1 + stroke_indices,
        origins=origins,
    )
    samples = SampleTable(*map(np.concatenate, zip(vars(samples).values(), vars(edit_samples).values(), strict=True)))
    return samples.select_rows(np.argsort(model_grid.ravel_cells(samples.cells)))


def _build_feature_set(
    shapes: Sequence[Shape], statuses: Mapping[Stroke, Status], class_names: Sequence[str], grid: Grid
) -> FeatureSet:
    """Return `shapes`, which are of one kind, with the columns of that kind of evidence and of their provenance."""
    values = defaultdict[str, list[str | float]](list)
    xy = np.full((len(shapes), 2), np.nan)
    geometries = {}
    for row_index, shape in enumerate(shapes):
        stroke = shape.stroke
        if shape.geometry.GetDimension() == POINT and not shape.geometry.GetGeometryCount():
            xy[row_index] = shape.geometry.GetPoint_2D()
        else:
            geometries[row_index] = shape.geometry.Clone()
        for name, class_index in zip(_CLASS_FIELDS_BY_KIND.get(stroke.kind, ()), shape.class_indices, strict=True):
            values[name].append("" if class_index == NO_CLASS else class_names[class_index])
        if stroke.kind == "bedding":
            values["dip"].append(90.0 if stroke.dip is None else float(stroke.dip))
            values["dip_direction"].append(round(shape.dip_direction, 3))
            values["overturned"].append(bool(stroke.overturned))
        values["observed"].append(bool(stroke.observed))
        for name in ("author", "date", "note"):
            values[name].append(str(getattr(stroke, name) or ""))

    table = AttributeTable(DRAWN_LAYER_NAME, np.arange(1, len(shapes) + 1), field_names=(), columns={})
    layer = VectorLayer(VectorSource(DRAWN_LAYER_NAME), table, xy, geometries, np.nan_to_num(xy), grid.crs)
    observations = collect_observations([layer], [""], Feedback())
    observations = observations.select(np.argsort(observations.row_indices, kind="stable"))
    rows = observations.row_indices
    columns = {
        name: (to_object_array(column) if isinstance(column[0], str) else np.array(column))[rows]
        for name, column in values.items()
    }
    return FeatureSet(observations, to_object_array([statuses[shape.stroke].value for shape in shapes])[rows], columns)


def _concatenate(first: FeatureSet, second: FeatureSet) -> FeatureSet:
    """Return the features of both. A column that only one of them has is NULL in the other's rows."""

    def get_column(feature_set: FeatureSet, name: str) -> AnyArray:
        if name in feature_set.columns:
            return feature_set.columns[name]
        dtype = (first.columns | second.columns)[name].dtype
        row_count = len(feature_set.status)
        return np.full(row_count, "", object) if dtype.kind == "O" else np.ma.masked_all(row_count, dtype)

    head = first.observations
    tail = second.observations
    observations = replace(
        head,
        layers=[*head.layers, *tail.layers],
        target_fields=[*head.target_fields, *tail.target_fields],
        layer_indices=np.concatenate([head.layer_indices, tail.layer_indices + len(head.layers)]),
        row_indices=np.concatenate([head.row_indices, tail.row_indices]),
        geometry_types=np.concatenate([head.geometry_types, tail.geometry_types]),
        xy=np.concatenate([head.xy, tail.xy]),
        geometries=head.geometries | {len(head) + index: geometry for index, geometry in tail.geometries.items()},
    )
    columns: dict[str, AnyArray] = {
        name: np.ma.concatenate([get_column(first, name), get_column(second, name)])
        for name in first.columns | second.columns
    }
    return FeatureSet(observations, np.concatenate([first.status, second.status]), columns)
