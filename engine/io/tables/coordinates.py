"""Detection and parsing of a table's x and y columns."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...core.arrays import FloatArray
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.samples import CoordinateOptions
from ..crs import WGS84, transform_points
from .attribute_table import AttributeTable, map_unique_values
from .field_names import normalise_name, tokenise_heading
from .numerals import parse_degrees

# Conventional names of the (x, y) axes, in order of preference.
_PROJECTED_AXES = (
    ("easting", "northing"),
    ("east", "north"),
    ("rechtswert", "hochwert"),
    ("ost", "nord"),
    ("est", "nord"),
    ("este", "norte"),
    ("leste", "norte"),
)
_GEOGRAPHIC_AXES = (
    ("longitude", "latitude"),
    ("lon", "lat"),
    ("long", "lat"),
    ("lng", "lat"),
    ("longitud", "latitud"),
    ("longitudine", "latitudine"),
    ("经度", "纬度"),
    ("länge", "breite"),
    ("längengrad", "breitengrad"),
    ("долгота", "широта"),
)
_ALL_AXES = (("x", "y"), *_PROJECTED_AXES, *_GEOGRAPHIC_AXES, ("e", "n"))
_AXIS_NAMES = {name for axis_pair in _ALL_AXES for name in axis_pair}

_STOP_WORDS = re.compile(r"utm|coord(inate|enada)?s?|point|collar|gps|decimal|loc(ation)?|wgs|dms|dd$|坐标")
_MINUTE_TOKENS = {"min", "mins", "minute", "minutes"}
_SECOND_TOKENS = {"sec", "secs", "second", "seconds"}
# A heading with one of these tokens is not a coordinate, although it has an axis name: x_error, Y_ppm, Lat_min.
_NON_COORDINATE_TOKENS = {"error", "err", "accuracy", "sd", "ppm", "ppb", "hem", "hemisphere", "dir", "ref"}
_NON_COORDINATE_TOKENS |= _MINUTE_TOKENS | _SECOND_TOKENS
# For headings that name their datum, such as Lat_NAD27.
_CRS_BY_DATUM = {
    "nad27": "EPSG:4267",
    "nad83": "EPSG:4269",
    "ed50": "EPSG:4230",
    "agd66": "EPSG:4202",
    "agd84": "EPSG:4203",
    "gda94": "EPSG:4283",
    "gda2020": "EPSG:7844",
    "sad69": "EPSG:4618",
    "psad56": "EPSG:4248",
    "osgb36": "EPSG:4277",
    "nzgd49": "EPSG:4272",
}

_MAX_CHECKED_POINTS = 200
_ROUNDING_STEPS_DEGREES = (1, 0.1, 1 / 60, 0.01, 0.001, 1 / 3600)
_POSITION_TOLERANCE_DEGREES = 2e-4  # About 20 m.


def parse_axis_name(field: str) -> str:
    """Return the conventional axis name in a heading such as "UTM_X (m)" or "MGA55_Easting", or "" if it has none."""
    return max((token for token in _get_significant_tokens(field) if token in _AXIS_NAMES), key=len, default="")


def _get_significant_tokens(field: str) -> list[str]:
    return [fragment for token in tokenise_heading(field) for fragment in _STOP_WORDS.sub(" ", token).split()]


def detect_coordinate_fields(
    table: AttributeTable, axis_pairs: Sequence[tuple[str, str]] = _ALL_AXES
) -> tuple[str, str] | None:
    """Return the x and y fields of `table`, or None if they are absent or ambiguous.

    Fields that start with an axis name take precedence over fields with a prefix.
    """
    candidate_fields = [
        field
        for field in table.field_names
        if parse_axis_name(field) and _NON_COORDINATE_TOKENS.isdisjoint(tokenise_heading(field))
    ]
    unprefixed_fields = [
        field for field in candidate_fields if _get_significant_tokens(field)[0] == parse_axis_name(field)
    ]
    for x_axis, y_axis in axis_pairs:
        x_field = _select_axis_field(table, unprefixed_fields, x_axis, reference_index=0)
        if x_field is None:
            continue
        y_field = _select_axis_field(table, unprefixed_fields, y_axis, reference_index=table.field_names.index(x_field))
        if y_field is not None:
            return x_field, y_field
    return _detect_prefixed_fields(candidate_fields, axis_pairs)


def _select_axis_field(table: AttributeTable, fields: list[str], axis_name: str, reference_index: int) -> str | None:
    """Return the one of `fields` that holds `axis_name`.

    If several match, such as y and the element Y, accept only the bare name, in the column nearest `reference_index`.
    """
    matches = [field for field in fields if parse_axis_name(field) == axis_name]
    if len(matches) > 1:
        matches = [field for field in matches if normalise_name(field) == axis_name]
    return min(matches, key=lambda field: abs(table.field_names.index(field) - reference_index), default=None)


def _detect_prefixed_fields(fields: list[str], axis_pairs: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
    """Return the only pair of `fields` that differ just in their axis names, such as MGA_East and MGA_North."""
    # One-letter names are tried last: beside MGA_East, Mag_X is not a coordinate.
    for x_axis, y_axis in sorted(axis_pairs, key=lambda pair: pair not in _PROJECTED_AXES + _GEOGRAPHIC_AXES):
        field_pairs: list[tuple[str, str]] = []
        for x_field in fields:
            if parse_axis_name(x_field) == x_axis:
                y_tokens = [y_axis if token == x_axis else token for token in _get_significant_tokens(x_field)]
                field_pairs += [(x_field, field) for field in fields if _get_significant_tokens(field) == y_tokens]
        if field_pairs:
            return field_pairs[0] if len(field_pairs) == 1 else None
    return None


def _resolve_coordinate_fields(table: AttributeTable, options: CoordinateOptions) -> tuple[str, str]:
    if options.x_field and options.y_field:
        return table.require_field(options.x_field), table.require_field(options.y_field)
    if not (options.x_field or options.y_field) and (detected_fields := detect_coordinate_fields(table)):
        return detected_fields
    message = tr("{layer} has no geometry. Set both “X column” and “Y column”, from: {fields}.")
    raise UserError(message.format(layer=table.name, fields=format_list(table.field_names, MAX_LISTED_NAMES)))


def parse_table_points(table: AttributeTable, options: CoordinateOptions, feedback: Feedback) -> tuple[FloatArray, str]:
    """Return the points (row_count, 2) of `table`, with NaN for missing ones, and their implied CRS.

    The CRS is geographic if the headings or the notation indicate degrees, and "" otherwise.
    """
    x_field, y_field = _resolve_coordinate_fields(table, options)
    if not options.x_field and (normalise_name(x_field), normalise_name(y_field)) != ("x", "y"):
        message = tr("The positions in {layer} come from “{x}” and “{y}”.")
        feedback.info(message.format(layer=table.name, x=x_field, y=y_field))
    return _parse_points(table, x_field, y_field, feedback)


def _parse_points(table: AttributeTable, x_field: str, y_field: str, feedback: Feedback) -> tuple[FloatArray, str]:
    has_geographic_headings = (parse_axis_name(x_field), parse_axis_name(y_field)) in _GEOGRAPHIC_AXES
    x, x_angle_count = _parse_coordinate_field(table, x_field, "EW", has_geographic_headings, feedback)
    y, y_angle_count = _parse_coordinate_field(table, y_field, "NS", has_geographic_headings, feedback)
    xy = np.column_stack([x, y])
    xy[np.isnan(xy).any(axis=1)] = np.nan

    has_angle_notation = x_angle_count + y_angle_count > np.isfinite(xy).sum() / 2
    if not (has_geographic_headings or has_angle_notation):
        return xy, ""
    compact_heading = "".join(tokenise_heading(x_field))
    return xy, next((crs for datum, crs in _CRS_BY_DATUM.items() if datum in compact_heading), WGS84)


def _parse_coordinate_field(
    table: AttributeTable, field: str, hemispheres: str, is_geographic: bool, feedback: Feedback
) -> tuple[FloatArray, int]:
    """Return the coordinates (row_count,) in `field`, and how many of them were parsed as angles."""
    coordinates = np.full(len(table), np.nan)
    try:
        coordinates[:] = table.get_numbers(field)
    except UserError:
        # "54,123" is an ambiguous number but not an ambiguous angle: `parse_degrees` reads a decimal comma.
        if not is_geographic:
            raise

    angle_count = 0
    is_missing = np.isnan(coordinates)
    if is_missing.any():
        texts = table.get_strings(field)
        coordinates[is_missing] = map_unique_values(partial(parse_degrees, hemispheres=hemispheres), texts[is_missing])
        angle_count = int(np.isfinite(coordinates[is_missing]).sum())
        unparsed_indices = np.flatnonzero(np.isnan(coordinates) & (texts != ""))
        has_parsed_rows = bool(np.isfinite(coordinates).any())
        table.report_unparsed_rows(field, unparsed_indices, has_parsed_rows, feedback)

    if is_geographic:
        coordinates = _add_angle_components(table, field, coordinates)
    return coordinates, angle_count


def _add_angle_components(table: AttributeTable, degree_field: str, degrees: FloatArray) -> FloatArray:
    """Combine `degrees` (row_count,) with minutes, seconds and hemispheres in fields such as Lat_min and Lat_NS."""
    magnitude = np.abs(degrees)
    is_negative = np.signbit(degrees)  # Includes "-0".
    has_whole_degrees = not (magnitude % 1 > 0).any()
    for field in table.columns:
        if field == degree_field or parse_axis_name(field) != parse_axis_name(degree_field):
            continue
        tokens = set(tokenise_heading(field))
        if has_whole_degrees and tokens & (_MINUTE_TOKENS | _SECOND_TOKENS):
            units_per_degree = 60 if tokens & _MINUTE_TOKENS else 3600
            component = table.get_numbers(field) / units_per_degree
            magnitude = magnitude + np.abs(np.where(table.get_strings(field) == "", 0, component))
            is_negative |= component < 0
        else:
            letters = map_unique_values(str.upper, table.get_strings(field))
            if set(letters) <= {"", "N", "S", "E", "W"}:
                is_negative |= (letters == "S") | (letters == "W")
    return np.where(is_negative, -magnitude, magnitude)


def check_assumed_crs(table: AttributeTable, xy: FloatArray, crs: str) -> None:
    """Raise `UserError` if `xy` (row_count, 2), assumed to be in `crs`, contradicts the table's own degrees."""
    geographic_fields = detect_coordinate_fields(table, _GEOGRAPHIC_AXES)
    if not crs or geographic_fields is None or geographic_fields == detect_coordinate_fields(table):
        return
    longitude_field, latitude_field = geographic_fields
    try:
        table_degrees, geographic_crs = _parse_points(table, longitude_field, latitude_field, Feedback())
        row_indices = np.flatnonzero(np.isfinite(table_degrees + xy).all(axis=1))[:_MAX_CHECKED_POINTS]
        transformed_degrees = transform_points(xy[row_indices], crs, geographic_crs, table.name)
    except UserError:  # Unusable longitudes and latitudes are no evidence against `crs`.
        return

    table_degrees = table_degrees[row_indices]
    tolerance = _detect_rounding_step(table_degrees) + _POSITION_TOLERANCE_DEGREES
    wrapped_difference = (table_degrees - transformed_degrees + 180) % 360 - 180
    is_consistent = (np.abs(wrapped_difference) < tolerance).all(axis=1)
    if is_in_degree_range(table_degrees) and is_consistent.mean() < 0.5:
        message = tr(
            "In {layer}, “{x}” and “{y}” in the predictors' CRS are not where “{longitude}” and “{latitude}” are. "
            "Set “CRS of the samples”, or choose “X column” and “Y column”."
        )
        x_field, y_field = _resolve_coordinate_fields(table, CoordinateOptions())
        raise UserError(
            message.format(layer=table.name, x=x_field, y=y_field, longitude=longitude_field, latitude=latitude_field)
        )


def _detect_rounding_step(degrees: FloatArray) -> float:
    """Return the coarsest conventional step of which all `degrees` are multiples, or 0."""
    for step in _ROUNDING_STEPS_DEGREES:
        multiples = degrees / step
        if np.allclose(multiples, np.round(multiples), rtol=0, atol=1e-6):
            return step
    return 0


def is_in_degree_range(xy: FloatArray) -> bool:
    """Return whether most coordinates in `xy` (point_count, 2) are within ±360, ignoring NaN."""
    return bool((np.abs(xy) <= 360).sum() > (np.abs(xy) > 360).sum())
