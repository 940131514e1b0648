"""Reconstruction, from a run's outputs, of the inputs of which it holds no copy."""

from dataclasses import replace

import numpy as np
from osgeo import ogr

from ..core.arrays import AnyArray
from ..io.tables.numerals import format_number
from ..io.vector.geometry import create_points
from ..io.vector.raw_layer import read_attribute_table
from ..io.vector.read import VectorLayer, read_layer
from ..runtime.feedback import Feedback
from ..settings.class_table import Entry
from ..settings.sources import VectorSource
from ..settings.statuses import Status
from .directory import RunDirectory

_LAST_STATUS_FIELD = "source_id"  # The input layers' own fields follow it.
_RENAMED_FIELD_PREFIX = "source_"
_LAYER_NAMES_BY_KIND = {"line": "lines", "polygon": "polygons"}


def read_main_sample_layer(run_directory: RunDirectory, source: VectorSource) -> VectorLayer:
    """Return the features that the run read from `source`, with their own fields, in the run's CRS."""
    settings = run_directory.metadata.settings
    requested_fields = ("label", "kind", "layer", _LAST_STATUS_FIELD, settings["role_field"], settings["group_field"])

    def read_status_layer(layer_name: str) -> VectorLayer:
        layer_source = VectorSource(str(run_directory.samples_path), layer_name)
        return read_layer(layer_source, run_directory.grid.crs, Feedback(), requested_fields)

    layer = read_status_layer("samples")
    table = layer.table
    parts: dict[int, ogr.Geometry] = {}
    for kind, layer_name in _LAYER_NAMES_BY_KIND.items():
        row_indices = np.flatnonzero(table.get_strings("kind") == kind).tolist()
        if row_indices:
            parts |= {row_indices[index]: part for index, part in read_status_layer(layer_name).geometries.items()}

    # Each part of a feature has its own row.
    layer_names = table.get_strings("layer")
    main_rows = np.flatnonzero(np.logical_and.accumulate(layer_names == layer_names[0]))
    source_ids = table.get_numbers(_LAST_STATUS_FIELD)[main_rows].astype(np.int64)
    feature_ids, first_rows, feature_indices = np.unique(source_ids, return_index=True, return_inverse=True)
    is_single_point = (np.bincount(feature_indices)[feature_indices] == 1) & ~np.isin(main_rows, list(parts))
    geometries: dict[int, ogr.Geometry] = {}
    for row_index in main_rows[~is_single_point].tolist():
        if part := parts.get(row_index) or next(create_points(layer.xy[[row_index]])):
            feature_index = int(feature_indices[row_index])
            geometries.setdefault(feature_index, ogr.Geometry(ogr.wkbGeometryCollection)).AddGeometry(part)

    columns = _select_input_columns(layer) | {settings["class_field"]: table.get_strings("label")}
    columns = {field: values[first_rows] for field, values in columns.items()}
    table = replace(table, feature_ids=feature_ids, field_names=tuple(columns), columns=columns)
    return replace(layer, source=source, table=table, xy=layer.xy[first_rows], geometries=geometries)


def reconstruct_class_table(run_directory: RunDirectory) -> list[Entry]:
    """Return a class table that gives the run's classes and statuses. The dock of release 2.0.0 kept no copy."""
    entries = {}
    for class_index, row in enumerate(run_directory.class_rows):
        entry = Entry(row["class"], **{heading: row[heading] for heading in Entry._fields if heading in row})
        if restriction := run_directory.domain_restrictions.get(class_index):
            predictor_index, codes = restriction
            predictor_name = run_directory.metadata.inputs.predictors[predictor_index].name
            entry = entry._replace(only_on=f"{predictor_name}: {', '.join(map(format_number, codes))}")
        entries[entry.name] = entry

    fields = ("label", "class", "status", "kind")
    table = read_attribute_table(VectorSource(str(run_directory.samples_path), "samples"), fields)
    labels, class_names, statuses, kinds = map(table.get_strings, fields)
    settings = run_directory.metadata.settings
    has_other_roles = any(settings.get(name) for name in ("role_field", "layer_roles", "training_classes"))
    for label in sorted(set(labels) - {""}):
        has_label = labels == label
        unit = max(class_names[has_label])
        entry = entries.get(label) or Entry(label, unit)
        if (statuses[has_label] == Status.IGNORED).any():
            entry = entry._replace(role="ignored")
        elif not has_other_roles and (statuses[has_label & (kinds == "point")] == Status.TRAINING).any():
            entry = entry._replace(role="training")
        if unit or entry.role == "ignored":
            entries[label] = entry
    return list(entries.values())


def _select_input_columns(layer: VectorLayer) -> dict[str, AnyArray]:
    """Return the columns that came from the input layers, under their original names."""
    field_names = layer.table.field_names
    status_field_count = field_names.index(_LAST_STATUS_FIELD) + 1
    status_fields = {field.lower() for field in field_names[:status_field_count]}
    columns = {}
    for field in filter(layer.table.columns.__contains__, field_names[status_field_count:]):
        original_field = field.removeprefix(_RENAMED_FIELD_PREFIX)
        columns[original_field if original_field.lower() in status_fields else field] = layer.table.columns[field]
    return columns
