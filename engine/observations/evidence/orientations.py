"""Parsing of bedding orientations from attribute tables, in the conventions that geological surveys use."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import BoolArray, FloatArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...io.vector.read import VectorLayer
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.evidence import StructuralInputs
from ...settings.samples import CoordinateOptions
from ...settings.statuses import Status
from .angles import (
    DIP_HEADINGS,
    DIRECTION_HEADINGS,
    Angles,
    check_no_dip_field,
    coalesce_values,
    compute_cosines,
    parse_azimuths,
    parse_dips,
    probe_angles,
    split_pairs,
)
from .structure_fields import (
    check_understood,
    clear_rows,
    find_field,
    get_heading_key,
    get_texts,
    is_drawn,
    list_other_fields,
    log_used_fields,
    split_words,
)
from .structure_types import BEDDING, select_structure_rows
from .way_up import WAY_UP_HEADINGS, find_way_up_fields, parse_way_up

_DIP_PAIR_HEADINGS = ("dipdipdirection", "dipdipdir")
_DIRECTION_PAIR_HEADINGS = ("dipdirectiondip", "dipdirdip")
_QUADRANT_HEADINGS = ("dipquadrant", "dipquadra", "dipquad", "quadrant", "quad", "dipside")
_RIGHT_HAND_STRIKE_HEADINGS = ("strikerhr", "rhrstrike", "rhr")
_STRIKE_HEADINGS = (*_RIGHT_HAND_STRIKE_HEADINGS, "strike", "rumbo", "走向", "strikedip")
_TREND_HEADINGS = (*_STRIKE_HEADINGS, "trend")

_MAX_STRIKE_COSINE = 0.5  # A dip direction must be within 30 degrees of perpendicular to the strike.
_MIN_QUADRANT_COSINE = 0.01  # It must also be less than 90 degrees from the dip quadrant.
_MIN_STRIKE_COUNT = 10  # For the test of whether strikes follow a hand rule.
_MIN_STRIKE_RANGE = 135
_MIN_DIRECTION_COSINE = 0.99  # For an unnamed field of numbers to count as the dip direction.
_MIN_ZERO_DIP_AZIMUTH_COUNT = 3  # For the test of whether a dip of 0 means not measured.
_MAX_GENTLE_DIP = 10


class Orientations(NamedTuple):
    """Each array is `(row_count,)`, and angles are in degrees."""

    dip: FloatArray  # 90 for a trend, which has no dip.
    dip_direction: FloatArray
    overturned: FloatArray  # 1 or 0, or NaN if the way up is unknown.
    status: ObjectArray  # The value of a `Status`.


class _AngleFields(NamedTuple):
    """The name of each field, or "" if the table has none."""

    dip: str
    dip_direction: str
    strike: str
    quadrant: str


def list_orientation_fields(inputs: StructuralInputs) -> list[str]:
    """Return the names of the fields that must be read even from a large table."""
    named_fields = [inputs.dip_field, inputs.dip_direction_field, inputs.strike_field, inputs.overturned_field]
    headings = [*DIP_HEADINGS, *DIRECTION_HEADINGS, *_QUADRANT_HEADINGS, *_TREND_HEADINGS, *WAY_UP_HEADINGS]
    return [*named_fields, *headings, inputs.bedding_type_field, "type", "feature", "subfeature"]


def parse_orientations(
    layer: VectorLayer,
    is_pending: BoolArray,
    inputs: StructuralInputs,
    coordinate_options: CoordinateOptions,
    feedback: Feedback,
) -> Orientations:
    """Return the orientation in each row of `layer`. Raise `UserError` if its convention is ambiguous.

    Only the rows in `is_pending` `(row_count,)` are parsed.
    """
    fields = _find_angle_fields(layer.table, inputs)
    way_up_fields = find_way_up_fields(layer.table, inputs.overturned_field, fields)
    other_fields = list_other_fields(layer, coordinate_options, [*fields, *way_up_fields])
    is_bedding, type_field = select_structure_rows(layer.table, is_pending, other_fields, inputs, BEDDING)
    table = clear_rows(layer.table, ~is_bedding)

    dips, directions, strikes = _parse_angle_fields(table, fields, inputs)
    if not (fields.dip or inputs.dip_field or np.isfinite(dips.degrees).any()):
        check_no_dip_field(table, fields.dip_direction or fields.strike, other_fields, "dip_field")
    # In a strike field, a compass point is the dip quadrant if it follows a number, and otherwise the strike itself.
    strike_suffix = np.where(np.isnan(strikes.degrees), np.nan, strikes.compass)
    strike = coalesce_values(strikes.degrees, strikes.compass)
    quadrant = coalesce_values(dips.compass, directions.compass, _parse_quadrants(table, fields), strike_suffix)

    stated_dip = _infer_dips(table, [*way_up_fields, type_field])
    dip = coalesce_values(dips.degrees, stated_dip)
    if inputs.strike_rule == "auto" and get_heading_key(fields.strike) not in _RIGHT_HAND_STRIKE_HEADINGS:
        inclined_strike = np.where((dip > 0) & (dip < 90), strike, np.nan)
        unnamed_fields = [] if inputs.dip_direction_field else other_fields
        stated_direction = coalesce_values(directions.degrees, quadrant)
        _check_strike_rule(table, fields.strike, inclined_strike, stated_direction, unnamed_fields)
    derived_direction = _convert_strikes(strike, quadrant, inputs.strike_rule)
    dip_direction = coalesce_values(directions.degrees, derived_direction, quadrant)

    azimuth = coalesce_values(strike, dip_direction) % 360
    is_doubtful_zero = (dip == 0) & (stated_dip != 0) & np.isfinite(azimuth)
    if inputs.zero_dips == "unmeasured":
        dip[is_doubtful_zero] = np.nan
    elif inputs.zero_dips == "auto" and not is_drawn(table):
        _check_zero_dips(table, fields, dip, azimuth[is_doubtful_zero & (azimuth > 0)], feedback)

    status = _compute_statuses(dip, dip_direction, strike, quadrant)
    status[dips.is_missing_code & np.isnan(dip)] = Status.NO_VALUE.value
    status[~is_bedding] = Status.IGNORED.value
    dip[status == Status.TREND] = 90
    overturned = parse_way_up(table, way_up_fields, [] if inputs.overturned_field else other_fields)
    overturned[~(dip < 90) & (overturned == 0)] = np.nan  # A vertical bed is not overturned, whichever way it faces.

    fields_by_role = {
        tr("Dip"): fields.dip,
        tr("Dip direction"): fields.dip_direction,
        tr("Strike"): fields.strike,
        tr("Dip quadrant"): fields.quadrant,
        tr("Way up"): "”, “".join(way_up_fields),
        tr("Type"): type_field,
    }
    log_used_fields(table, fields_by_role, feedback)
    return Orientations(dip, dip_direction, overturned, status)


def _find_angle_fields(table: AttributeTable, inputs: StructuralInputs) -> _AngleFields:
    dip = find_field(table, (*DIP_HEADINGS, *_DIP_PAIR_HEADINGS), inputs.dip_field)
    direction = find_field(table, (*DIRECTION_HEADINGS, *_DIRECTION_PAIR_HEADINGS), inputs.dip_direction_field)
    strike = find_field(table, _STRIKE_HEADINGS if dip else _TREND_HEADINGS, inputs.strike_field)
    quadrant = "" if inputs.dip_direction_field else find_field(table, _QUADRANT_HEADINGS)
    if strike and inputs.strike_field and not inputs.dip_direction_field:
        # A named strike takes precedence over azimuths, but still needs the quadrants.
        direction = "" if re.search(r"\d", "".join(get_texts(table, direction))) else direction
    if strike and strike == direction:
        strike = ""
    if dip and dip == direction:
        message = tr(
            "In {layer}, “{field}” is given for both angles. Name it only for the one that comes first in its cells: "
            "under “Dip field” or “Dip direction field”."
        )
        raise UserError(message.format(layer=table.name, field=dip))
    return _AngleFields("" if dip == strike else dip, direction, strike, quadrant)


def _parse_angle_fields(
    table: AttributeTable, fields: _AngleFields, inputs: StructuralInputs
) -> tuple[Angles, Angles, Angles]:
    """Return the dips, dip directions and strikes. A table's only angle field may hold two angles, as in 215/10E."""
    dip_texts, direction_texts, strike_texts = (get_texts(table, field) for field in fields[:3])
    dip_field = fields.dip
    dip_option = "dip_field"
    if not (fields.dip_direction or fields.strike):
        # Under the heading "dip", the order of two angles is not evident.
        if inputs.dip_field or get_heading_key(fields.dip) in _DIP_PAIR_HEADINGS:
            dip_texts, direction_texts = split_pairs(dip_texts)
        if not any(direction_texts):
            message = tr(
                "{layer} has no field that is plainly a dip direction or a strike. "
                "Name one under “Dip direction field” or “Strike field”. It has: {fields}."
            )
            raise UserError(message.format(layer=table.name, fields=format_list(table.field_names, MAX_LISTED_NAMES)))
    elif not fields.dip:
        if fields.strike:
            dip_field = fields.strike
            dip_option = "strike_field"
            strike_texts, dip_texts = split_pairs(strike_texts)
        else:
            dip_field = fields.dip_direction
            dip_option = "dip_direction_field"
            direction_texts, dip_texts = split_pairs(direction_texts)
        is_dip = np.array([not re.match(r"\d{3}", text) for text in dip_texts])  # 090 is an azimuth.
        expected = tr("In a cell with two angles, the dip comes second, unless the field is named under “Dip field”.")
        check_understood(table, dip_field, is_dip, dip_option, expected)
    return (
        parse_dips(table, dip_field, dip_texts, dip_option),
        parse_azimuths(table, fields.dip_direction or fields.dip, direction_texts, "dip_direction_field"),
        parse_azimuths(table, fields.strike, strike_texts, "strike_field"),
    )


def _parse_quadrants(table: AttributeTable, fields: _AngleFields) -> FloatArray:
    angles = probe_angles(table, fields.quadrant)
    is_understood = np.isfinite(angles.compass) | (get_texts(table, fields.quadrant) == "")
    expected = tr("A quadrant is a compass point in N, E, S, W, such as SW.")
    check_understood(table, fields.quadrant, is_understood, "dip_direction_field", expected)
    return angles.compass


def _infer_dips(table: AttributeTable, fields: Sequence[str]) -> FloatArray:
    """Return the dips `(row_count,)` that `fields` state in words, as in "vertical bedding", or NaN."""
    dip = np.full(len(table), np.nan)
    for field in fields:
        row_words = map_unique_values(split_words, get_texts(table, field))
        dip[["vertical" in words for words in row_words]] = 90
        dip[["horizontal" in words for words in row_words]] = 0
    return dip


def _convert_strikes(strike: FloatArray, dip_quadrant: FloatArray, strike_rule: str) -> FloatArray:
    """Return the perpendicular to `strike` on the side of `dip_quadrant` or, where that is NaN, by `strike_rule`."""
    perpendicular = strike + (-90 if strike_rule == "left-hand" else 90)
    is_opposite = compute_cosines(perpendicular, dip_quadrant) < 0
    return np.where(is_opposite, perpendicular + 180, perpendicular)


def _compute_statuses(
    dip: FloatArray, dip_direction: FloatArray, strike: FloatArray, dip_quadrant: FloatArray
) -> ObjectArray:
    contradicts_strike = np.abs(compute_cosines(dip_direction, strike)) > _MAX_STRIKE_COSINE
    contradicts_quadrant = compute_cosines(dip_direction, dip_quadrant) < _MIN_QUADRANT_COSINE
    needs_direction = dip != 0
    status = np.full(len(dip), Status.USED.value, object)
    status[np.isnan(dip)] = Status.TREND.value
    status[needs_direction & (contradicts_strike | contradicts_quadrant)] = Status.AMBIGUOUS.value
    status[needs_direction & np.isnan(dip_direction)] = Status.NO_VALUE.value
    return status


def _check_strike_rule(
    table: AttributeTable,
    strike_field: str,
    strike: FloatArray,
    stated_direction: FloatArray,
    other_fields: Sequence[str],
) -> None:
    """Raise `UserError` if the right-hand rule is needed where `stated_direction` is NaN, but is in doubt."""
    needs_rule = np.isfinite(strike) & np.isnan(stated_direction)
    if not needs_rule.any():
        return
    if (compute_cosines(strike + 90, stated_direction) < -_MIN_QUADRANT_COSINE).any():
        message = tr(
            "In {layer}, row {row} does not say to which side of the strike in “{field}” the bed dips, and other "
            "rows dip to the left. Add its quadrant, or set “Strike rule”."
        )
        raise UserError(message.format(layer=table.name, row=table.feature_ids[needs_rule][0], field=strike_field))
    for field in other_fields:
        if _find_left_dipping_rows(table, field, strike)[needs_rule].any():
            message = tr(
                "In {layer}, “{field}” may hold dip directions, some of them to the left of the strike. "
                "Name it under “Dip direction field”, or set “Strike rule”."
            )
            raise UserError(message.format(layer=table.name, field=field))

    strikes = strike[needs_rule]
    # The two conventional halves are 0 to 180 and N90W to N90E.
    for azimuths in (strikes, (strikes + 90) % 360):
        if len(strikes) >= _MIN_STRIKE_COUNT and azimuths.max() <= 180 and np.ptp(azimuths) > _MIN_STRIKE_RANGE:
            message = tr(
                "The strikes in {layer} keep to one half of the compass, so the beds could dip to their right or to "
                "either side. Add a field dip_quadrant, or set “Strike rule”."
            )
            raise UserError(message.format(layer=table.name))


def _find_left_dipping_rows(table: AttributeTable, field: str, strike: FloatArray) -> BoolArray:
    """Return the rows in which `field` points to the left of `strike`, if it holds only plausible dip directions."""
    angles = probe_angles(table, field)
    texts = get_texts(table, field)
    has_value = (texts != "") & np.isfinite(strike)
    cosines = compute_cosines(strike + 90, coalesce_values(angles.degrees, angles.compass))
    # O is west in Spanish but east in German, so it may point to either side.
    is_foreign_point = np.array([bool(re.fullmatch("[NS]{0,2}O", text)) for text in texts])
    is_compass_point = (np.isfinite(angles.compass) & np.isnan(angles.degrees)) | is_foreign_point
    is_direction = is_compass_point | (np.abs(cosines) > _MIN_DIRECTION_COSINE)
    is_direction_field = bool(is_direction[has_value].all())
    return is_direction_field & has_value & ((cosines < 0) | is_foreign_point)


def _check_zero_dips(
    table: AttributeTable, fields: _AngleFields, dip: FloatArray, zero_dip_azimuths: FloatArray, feedback: Feedback
) -> None:
    """Report the dips of 0 that have a direction. Raise `UserError` if they are too many to be horizontal beds."""
    count = len(zero_dip_azimuths)
    if not count:
        return
    gentle_count = np.count_nonzero((dip > 0) & (dip <= _MAX_GENTLE_DIP))
    has_varied_azimuths = len(np.unique(zero_dip_azimuths)) >= _MIN_ZERO_DIP_AZIMUTH_COUNT
    if has_varied_azimuths and count > gentle_count:
        message = tr(
            "In {layer}, {count} readings have a direction and a dip of 0 in “{field}”, which can mean horizontal or "
            "not measured. Set “Dips of 0”."
        )
        field = fields.dip or fields.strike or fields.dip_direction
        raise UserError(message.format(layer=table.name, count=count, field=field))
    message = tr(
        "Readings in {layer} with a direction and a dip of 0, which are taken as horizontal: {count}. "
        "If 0 means not measured, leave the dip blank."
    )
    feedback.warn(message.format(layer=table.name, count=count))
