"""Parsing of dips and azimuths in field notations, such as 45, 45SE, N30W and 215/10E."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core.arrays import BoolArray, FloatArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...io.tables.field_names import normalise_name
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from .structure_fields import check_understood, get_option_label, get_texts

# Headings as `get_heading_key` returns them, in order of preference. A shapefile truncates them to ten characters.
DIP_HEADINGS = ("dip", "dipangle", "dipamount", "inclination", "inclinatio", "buzamiento", "manteo", "倾角")
DIRECTION_HEADINGS = (
    "dipdirection", "dipdirect", "dipdirecti", "dipdir", "dipdirn",
    "dipazimuth", "dipazimut", "dipazi", "dipaz", "ddir", "倾向",
)  # fmt: skip

_COMPASS_POINTS = ("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW")
_COMPASS_AZIMUTHS = {name: 22.5 * index for index, name in enumerate(_COMPASS_POINTS)}
_COMPASS_WORD_PATTERN = re.compile(r"(NORTH|SOUTH|EAST|WEST)[- ]?")
_BEARING = r"(?P<origin>[NS]) *(?P<angle>\d+(?:[.,]\d+)?) *(?P<side>[EW])"
_ANGLE_PATTERN = re.compile(
    rf"(?:{_BEARING}|(?P<number>[^A-Z/]*(?:E[-+]?\d+)?))[ /]*(?P<compass>{'|'.join(_COMPASS_POINTS)})?"
)
# Only a slash, or the end of a quadrant bearing, separates two angles: "30 15" may be degrees and minutes.
_PAIR_PATTERN = re.compile(r"([^/]*[^/ ](?= */)|[NS] *[\d.,]+ *[EW](?=[ ,;]))[ ,;/]+(\d[^/]*)")
_DIP_BY_WORD = {"VERTICAL": "90", "HORIZONTAL": "0"}
_MISSING_VALUE_CODES = (-1, -9, -99, 999, 9999, 99999)
_MAX_AZIMUTH = 450  # Some surveys add 90 to a strike without wrapping it.


class Angles(NamedTuple):
    """The angles of one column. Each array is `(row_count,)`, in degrees, with NaN where a cell lacks that part."""

    degrees: FloatArray
    compass: FloatArray  # The azimuth of the compass point that follows the number or stands alone.
    is_missing_code: BoolArray  # The cell has a number such as 999. Its `degrees` are NaN.


class _AngleParts(NamedTuple):
    number_text: str = ""
    bearing: float = math.nan
    compass: float = math.nan
    is_understood: bool = True


def split_pairs(texts: ObjectArray) -> tuple[ObjectArray, ObjectArray]:
    """Return the first and second angle in each of `texts` `(row_count,)`, as in "30/5". A missing second is ""."""

    def split_pair(text: str) -> tuple[str, str]:
        match = _PAIR_PATTERN.fullmatch(_normalise_angle_text(text))
        return (match[1], match[2]) if match else (text, "")

    pairs = map_unique_values(split_pair, texts)
    return np.array([first for first, _ in pairs], object), np.array([second for _, second in pairs], object)


def parse_dips(table: AttributeTable, field: str, texts: ObjectArray, option: str) -> Angles:
    """Parse `texts`, which come from `field`, as dips. `option` is the name of the option that selects `field`."""
    texts = map_unique_values(lambda text: _DIP_BY_WORD.get(text.upper(), text), texts)
    angles, is_understood = _parse_angles(table, texts, allows_bearings=False)
    is_understood &= ~((angles.degrees < 0) | (angles.degrees > 90))
    expected = tr("A dip lies from 0 to 90, also for overturned beds, and may be followed by a compass point: 40 SE.")
    check_understood(table, field, is_understood, option, expected)
    return angles


def parse_azimuths(table: AttributeTable, field: str, texts: ObjectArray, option: str) -> Angles:
    """Parse `texts`, which come from `field`, as azimuths. `option` is the name of the option that selects `field`."""
    angles, is_understood = _parse_angles(table, texts, allows_bearings=True)
    is_understood &= ~((angles.degrees < 0) | (angles.degrees > _MAX_AZIMUTH))
    expected = tr("A direction is an azimuth from 0 to 360, a bearing such as N30W, or a compass point in N, E, S, W.")
    check_understood(table, field, is_understood, option, expected)
    return angles


def probe_angles(table: AttributeTable, field: str) -> Angles:
    """Return the angles in a `field` whose meaning is unknown, with NaN for each cell that holds none."""
    with suppress(UserError):  # An ambiguous number such as 1,234 is not an angle.
        angles, _ = _parse_angles(table, get_texts(table, field), allows_bearings=True)
        return angles
    return Angles(np.full(len(table), np.nan), np.full(len(table), np.nan), np.zeros(len(table), bool))


def check_no_dip_field(table: AttributeTable, direction_field: str, other_fields: Sequence[str], option: str) -> None:
    """Raise `UserError` if one of `other_fields` could hold the dips that go with `direction_field`."""
    candidate_fields = []
    for field in other_fields:
        degrees = probe_angles(table, field).degrees
        if re.search("dip|incl", normalise_name(field)) or ((degrees > 0) & (degrees <= 90)).any():
            candidate_fields.append(field)
    if candidate_fields:
        message = tr(
            "{layer} has directions in “{field}”, but no field that is plainly a dip. "
            "Set “{option}” to one of {fields}, or to none if there are no dips."
        )
        fields = format_list(candidate_fields, MAX_LISTED_NAMES)
        label = get_option_label(option)
        raise UserError(message.format(layer=table.name, field=direction_field, option=label, fields=fields))


def compute_cosines(azimuths: FloatArray, other_azimuths: FloatArray) -> FloatArray:
    return np.cos(np.radians(azimuths - other_azimuths))


def coalesce_values(values: FloatArray, *fallbacks: FloatArray) -> FloatArray:
    """Return `values` with each NaN replaced from the first of `fallbacks` that has a number there."""
    for fallback in fallbacks:
        values = np.where(np.isnan(values), fallback, values)
    return values


def _parse_angles(table: AttributeTable, texts: ObjectArray, allows_bearings: bool) -> tuple[Angles, BoolArray]:
    """Return the angles in `texts` `(row_count,)`, and whether each text was understood."""
    parts = map_unique_values(_split_angle_text, texts)
    number_texts = np.array([part.number_text for part in parts], object)
    bearings = np.array([part.bearing for part in parts])
    numbers = table.parse_numbers(number_texts)
    is_understood = np.array([part.is_understood for part in parts]) & (np.isfinite(numbers) | (number_texts == ""))
    if not allows_bearings:
        is_understood &= np.isnan(bearings)
    is_missing_code = np.isin(numbers, _MISSING_VALUE_CODES)
    degrees = coalesce_values(np.where(is_missing_code, np.nan, numbers), bearings)
    return Angles(degrees, np.array([part.compass for part in parts]), is_missing_code), is_understood


def _normalise_angle_text(text: str) -> str:
    text = _COMPASS_WORD_PATTERN.sub(lambda match: match[1][0], text.upper())
    return " ".join(re.sub(r"[°º˚]|DEG(REES?)?", " ", text).split())


def _split_angle_text(text: str) -> _AngleParts:
    """Split a `text` such as "45", "45SE" or "N30W" into its number or bearing, and its compass point."""
    match = _ANGLE_PATTERN.fullmatch(_normalise_angle_text(text))
    if match is None:
        return _AngleParts(is_understood=False)
    compass = _COMPASS_AZIMUTHS.get(match["compass"], math.nan)
    if not match["origin"]:
        return _AngleParts(match["number"].strip(), compass=compass)
    sign = 1 if match["origin"] + match["side"] in ("NE", "SW") else -1
    bearing = _COMPASS_AZIMUTHS[match["origin"]] + sign * float(match["angle"].replace(",", "."))
    return _AngleParts(bearing=bearing % 360, compass=compass)
