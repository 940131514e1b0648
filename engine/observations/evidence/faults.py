"""Fault traces on the grid, with the type, name, confidence and orientation that their layers state."""

from dataclasses import replace

import numpy as np

from ...core.arrays import AnyArray, BoolArray, FloatArray
from ...core.evidence import Fault
from ...io.errors import translate_read_errors
from ...io.tables.attribute_table import AttributeTable
from ...io.vector.read import VectorLayer
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.evidence import StructuralInputs
from ...settings.statuses import Status
from ..observation_table import LINE
from .angles import DIP_HEADINGS, DIRECTION_HEADINGS, check_no_dip_field, coalesce_values, parse_azimuths, parse_dips
from .bedding import compute_true_north_azimuth
from .features import FeatureReader, FeatureSet
from .geometry_cells import extract_line_vertices
from .structure_fields import (
    clear_rows,
    find_field,
    get_texts,
    list_other_fields,
    list_pending_rows,
    log_used_fields,
    resolve_layer_options,
)
from .structure_types import FAULT, check_listed_types, select_structure_rows

_NAME_HEADINGS = ("name", "faultname", "nombre", "名称")
_CONFIDENCE_HEADINGS = ("confidence", "existenceconfidence", "certainty", "accuracy", "confianza", "certeza")


def read_faults(inputs: StructuralInputs, reader: FeatureReader) -> tuple[FeatureSet, tuple[Fault, ...]]:
    """Return the features of `inputs.faults` with their final statuses, and a `Fault` for each line that is used."""
    feature_set = reader.read(inputs.faults, _list_fault_fields(inputs), LINE)
    observations = feature_set.observations
    tables = [layer.table for layer in observations.layers]
    layer_options = resolve_layer_options(inputs, "faults", tables)
    check_listed_types(tables, inputs, FAULT)
    layer_columns = [
        _parse_attributes(layer, is_pending, options, reader)
        for layer, is_pending, options in zip(
            observations.layers, list_pending_rows(feature_set), layer_options, strict=True
        )
    ]
    columns = {
        name: observations.gather_layer_values([columns[name] for columns in layer_columns])
        for name in layer_columns[0]
    }
    is_fault = columns.pop("is_fault")
    feature_set = feature_set.assign_status(~is_fault, Status.IGNORED).filter_by_extent(reader.grid)
    has_direction = np.isfinite(columns["dip_direction"]) & np.isfinite(observations.xy).all(axis=1)
    columns["dip_direction"][has_direction] += compute_true_north_azimuth(observations.xy[has_direction], reader.grid)
    columns["dip_direction"] = columns["dip_direction"].round(3) % 360

    faults = []
    has_length = np.zeros(len(observations), bool)
    with translate_read_errors(observations.layer_names[0]):
        for index in np.flatnonzero(feature_set.is_pending).tolist():
            parts = extract_line_vertices(feature_set.get_geometry(index), reader.grid)
            attributes = {name: values[index] for name, values in columns.items()}
            faults += [Fault(vertices, **attributes) for vertices in parts]
            has_length[index] = bool(parts)
    # So that the input order cannot matter.
    faults.sort(key=lambda fault: (fault.vertices.tobytes(), np.array([fault.dip, fault.dip_direction]).tobytes()))
    feature_set = feature_set.assign_status(has_length, Status.USED).assign_remaining_status(Status.WRONG_GEOMETRY_TYPE)
    return replace(feature_set, columns=columns), tuple(faults)


def _list_fault_fields(inputs: StructuralInputs) -> list[str]:
    """Return the names of the fields that must be read even from a large table. The first identifies the layer."""
    named_fields = [
        inputs.fault_type_field or "fault_type",
        inputs.fault_name_field,
        inputs.fault_confidence_field,
        inputs.fault_dip_field,
        inputs.fault_dip_direction_field,
    ]
    return [*named_fields, "feature", *_NAME_HEADINGS, *_CONFIDENCE_HEADINGS, *DIP_HEADINGS, *DIRECTION_HEADINGS]


def _parse_attributes(
    layer: VectorLayer, is_pending: BoolArray, inputs: StructuralInputs, reader: FeatureReader
) -> dict[str, AnyArray]:
    """Return "is_fault" and each attribute of `Fault` but the vertices, as columns `(row_count,)`."""
    table = layer.table
    name_field = find_field(table, _NAME_HEADINGS, inputs.fault_name_field)
    confidence_field = find_field(table, _CONFIDENCE_HEADINGS, inputs.fault_confidence_field)
    dip_field = find_field(table, DIP_HEADINGS, inputs.fault_dip_field)
    direction_field = find_field(table, DIRECTION_HEADINGS, inputs.fault_dip_direction_field)
    # In KML, a line's name is often its type, so a name field is inspected unless the user chose it.
    used_fields = [confidence_field, dip_field, direction_field, name_field if inputs.fault_name_field else ""]
    other_fields = list_other_fields(layer, reader.sample_inputs.coordinate_options, used_fields)
    is_fault, type_field = select_structure_rows(table, is_pending, other_fields, inputs, FAULT)

    dip, dip_direction = _parse_orientations(clear_rows(table, ~is_fault), dip_field, direction_field, reader.feedback)
    has_directions = np.isfinite(dip_direction).any()
    if has_directions and not (dip_field or inputs.fault_dip_field):
        check_no_dip_field(table, direction_field, other_fields, "fault_dip_field")
    if (dip < 90).any() and not (has_directions or direction_field or inputs.fault_dip_direction_field):
        message = tr(
            "{layer} has dips in “{field}”, but no field that is plainly a dip direction. "
            "Set “Fault dip direction field” to one of {fields}, or to none if there are no directions."
        )
        fields = format_list(table.field_names, MAX_LISTED_NAMES)
        raise UserError(message.format(layer=table.name, field=dip_field, fields=fields))

    fields_by_role = {
        tr("Type"): type_field,
        tr("Name"): name_field,
        tr("Confidence"): confidence_field,
        tr("Dip"): dip_field,
        tr("Dip direction"): direction_field,
    }
    log_used_fields(table, fields_by_role, reader.feedback)
    return {
        "is_fault": is_fault,
        "type": get_texts(table, type_field),
        "name": get_texts(table, name_field),
        "confidence": get_texts(table, confidence_field),
        "dip": dip,
        "dip_direction": dip_direction,
    }


def _parse_orientations(
    table: AttributeTable, dip_field: str, direction_field: str, feedback: Feedback
) -> tuple[FloatArray, FloatArray]:
    """Return the dips and the dip directions from true north, each `(row_count,)` with NaN where unknown."""
    dips = parse_dips(table, dip_field, get_texts(table, dip_field), "fault_dip_field")
    directions = parse_azimuths(table, direction_field, get_texts(table, direction_field), "fault_dip_direction_field")
    dip_direction = coalesce_values(directions.degrees, directions.compass, dips.compass)
    # A shapefile often has 0 for NULL, and a plane without a dip has no hanging-wall side of its trace.
    is_zero_dip = dips.degrees == 0
    if is_zero_dip.any():
        message = tr("Faults in {layer} with a dip of 0, which is taken as not measured: {count}.")
        feedback.warn(message.format(layer=table.name, count=is_zero_dip.sum()))
    is_zero_direction = is_zero_dip & (directions.degrees == 0)
    return np.where(is_zero_dip, np.nan, dips.degrees), np.where(is_zero_direction, np.nan, dip_direction)
