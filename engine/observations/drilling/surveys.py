"""Survey stations from the survey table, and from the dips and azimuths of the collar table."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...core.arrays import BoolArray, FloatArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable
from ...io.tables.coordinates import parse_axis_name
from ...io.tables.field_names import normalise_name, tokenise_heading
from ...runtime.errors import UserError
from ...runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ...settings.drilling import HoleColumnOptions
from .columns import DrillTable, compute_unit_factor, find_candidate_columns, infer_length_unit
from .labels import get_fuzzy_key
from .trajectory import SurveyStation

type StationsByHole = dict[str, list[SurveyStation]]

_MAX_FLAT_DIP = 20  # In degrees. A hole that is flatter somewhere can pass through the horizontal.
_MIN_TYPICAL_DIP = 40  # The median of a collar table's dips is at least this steep.
_DIP_BY_ZERO_MEANING = {"horizontal": 0.0, "vertical": 90.0, "missing": np.nan}
# Tokens of headings that suggest an angle. They never select a column: they only stop the run.
_ANGLE_TOKEN_PATTERN = re.compile(
    r"(hole|collar|grid|true|mag)?(dip(ang(le)?|dir)?|az[im]?|azim.*|incl?|inclin.*|plunge|bearing|brg|angle)"
    r"|trend|zenith|rumbo|buzamiento|pendage|neigung|.*(倾角|方位).*"
)
_LENGTH_TOKEN_PATTERN = re.compile(
    r".*(depth|length|elev|level|thick|diam).*|altitude|height|cota|高程|孔深|eoh|td|rl|z|from|to|top|base"
)


def read_survey_stations(
    collars: DrillTable,
    collar_ids: ObjectArray,
    surveys: DrillTable | None,
    depth_column: str,
    options: HoleColumnOptions,
) -> StationsByHole:
    """Return the stations of each hole, with depths in the unit of the interval table's `depth_column`.

    A collar's angles are a station at depth 0, unless the hole has one in `surveys`.
    """
    stations_by_hole: StationsByHole = defaultdict(list)
    collar_options = options
    if surveys is not None:
        collar_options, survey_options = _assign_angle_fields(collars.table, surveys.table, options)
        survey_ids = surveys.parse_hole_ids()
        _check_survey_ids(surveys, survey_ids, collar_ids)
        survey_depth_column = surveys.resolve_column("depth_field", options.depth_field)
        unit_factor = compute_unit_factor(survey_depth_column, depth_column, options.depth_unit)
        depths = unit_factor * surveys.parse_numbers("depth_field")
        azimuths, dips = _parse_angles(surveys, survey_options)
        flat_ids = set(survey_ids[(dips != 0) & (np.abs(dips) <= _MAX_FLAT_DIP)])
        _check_zero_dips(surveys, set(survey_ids[dips == 0]) - flat_ids, options)
        stations = map(SurveyStation, depths.tolist(), azimuths.tolist(), dips.tolist())
        for hole_id, station in zip(survey_ids, stations, strict=True):
            stations_by_hole[hole_id].append(station)

    if not options.ignore_collar_angles:
        _add_collar_stations(stations_by_hole, collars, collar_ids, collar_options)
    return stations_by_hole


def _assign_angle_fields(
    collar_table: AttributeTable, survey_table: AttributeTable, options: HoleColumnOptions
) -> tuple[HoleColumnOptions, HoleColumnOptions]:
    """Return `options` for the collars and for the surveys. A named angle column applies to each table that has it."""
    collar_options = options
    survey_options = options
    for option_name in ("azimuth_field", "dip_field"):
        heading = getattr(options, option_name)
        if not collar_table.find_field(heading):
            collar_options = replace(collar_options, **{option_name: ""})  # type: ignore[arg-type]
        elif not survey_table.find_field(heading):
            survey_options = replace(survey_options, **{option_name: ""})  # type: ignore[arg-type]
    return collar_options, survey_options


def _check_survey_ids(surveys: DrillTable, survey_ids: ObjectArray, collar_ids: ObjectArray) -> None:
    """Raise `UserError` if a station may belong to a hole whose collar it does not name."""
    table = surveys.table
    id_column = surveys.columns["hole_fields"]
    unnamed_rows = table.feature_ids[table.get_strings(id_column) == ""]
    if len(unnamed_rows):
        message = tr("In {layer}, row {row} has no hole in “{field}”. Enter it, or delete the row.")
        raise UserError(message.format(layer=table.name, row=unnamed_rows[0], field=id_column))

    def get_id_key(hole_id: str) -> str:
        return re.sub(r"(?<!\d)0+", "", get_fuzzy_key(hole_id))

    unsurveyed_id_by_key = {get_id_key(hole_id): hole_id for hole_id in sorted(set(collar_ids) - set(survey_ids))}
    for hole_id in sorted(set(survey_ids) - set(collar_ids)):
        if collar_id := unsurveyed_id_by_key.get(get_id_key(hole_id)):
            message = tr("{layer} has the hole “{name}”, and the collars have “{other}”. Spell them alike.")
            raise UserError(message.format(layer=table.name, name=hole_id, other=collar_id))


def _add_collar_stations(
    stations_by_hole: StationsByHole, collars: DrillTable, hole_ids: ObjectArray, options: HoleColumnOptions
) -> None:
    hole_stations = [stations_by_hole.get(hole_id, []) for hole_id in hole_ids]
    is_unsurveyed = np.array([not stations for stations in hole_stations])
    lacks_first_station = np.array([all(depth != 0 for depth, _, _ in stations) for stations in hole_stations])
    if not (options.dip_field or find_candidate_columns(collars.table, "dip_field")):
        _check_no_unread_angles(collars, is_unsurveyed, options)
        return
    if not lacks_first_station.any():
        return

    azimuths, dips = _parse_angles(collars, options)
    # An azimuth without a dip is a defective station, since the hole is unlikely to be vertical.
    has_angle = ~np.isnan(dips) | (is_unsurveyed & (np.nan_to_num(azimuths) != 0))
    is_used = lacks_first_station & has_angle
    is_flat = np.array([any(abs(dip) <= _MAX_FLAT_DIP for _, _, dip in stations) for stations in hole_stations])
    _check_zero_dips(collars, set(hole_ids[is_used & ~is_flat & (dips == 0)]), options)
    for index in np.flatnonzero(is_used):
        stations_by_hole[hole_ids[index]].append(SurveyStation(0.0, float(azimuths[index]), float(dips[index])))


def _check_no_unread_angles(collars: DrillTable, is_unsurveyed: BoolArray, options: HoleColumnOptions) -> None:
    """Raise `UserError` if the rows `is_unsurveyed` seem to have angles, although no dip column is known."""
    table = collars.table
    other_fields = [field for field in table.columns if field not in collars.columns.values()]
    numbers = {field: _parse_possible_angles(table, field)[is_unsurveyed] for field in other_fields}
    azimuth_field = table.require_field(options.azimuth_field) if options.azimuth_field else None

    angle_fields = []
    for index, field in enumerate(other_fields):
        values = numbers[field][np.isfinite(numbers[field])]
        if not values.any() or (values == -90).all():
            continue
        if field == azimuth_field or _has_angle_heading(field):
            angle_fields.append(field)
        elif _resembles_dips(values):
            neighbours = [numbers[other] for other in other_fields[max(index - 1, 0) : index + 2] if other != field]
            if values.min() < 0 or any((np.abs(neighbour) <= 360).any() for neighbour in neighbours):
                angle_fields.append(field)
    if angle_fields:
        message = tr(
            "{layer} seems to have angles in {names}, but does not show which column holds the dips. Set “Dip column”, "
            "from: {fields}. If the holes are vertical, set “Ignore the collars' angles”."
        )
        choices = format_list(other_fields, MAX_LISTED_NAMES)
        raise UserError(message.format(layer=table.name, names=format_list(angle_fields), fields=choices))


def _has_angle_heading(field: str) -> bool:
    return any(map(_ANGLE_TOKEN_PATTERN.fullmatch, tokenise_heading(field)))


def _parse_possible_angles(table: AttributeTable, field: str) -> FloatArray:
    """Return the number (row_count,) in each cell of `field`, or NaN. A coordinate or a length is all NaN."""
    tokens = tokenise_heading(field)
    has_angle_heading = _has_angle_heading(field)
    is_length = parse_axis_name(field) or infer_length_unit(field) or any(map(_LENGTH_TOKEN_PATTERN.fullmatch, tokens))
    if field in table.duplicate_headings or (is_length and not has_angle_heading):
        return np.full(len(table), np.nan)
    number_pattern = re.compile(r"-?\d+(\.\d+)?")
    # Under the heading of an angle, a number within other text counts too, as in "N45E" and "60 down".
    find_number = number_pattern.search if has_angle_heading else number_pattern.fullmatch
    texts = (text.replace(",", ".").replace("−", "-").rstrip("°º") for text in table.get_strings(field))
    return np.array([float(match[0]) if match else np.nan for match in map(find_number, texts)])


def _resembles_dips(values: FloatArray) -> bool:
    magnitudes = np.abs(values[values != 0])
    has_one_sign = values.min() >= 0 or values.max() <= 0
    return bool(has_one_sign and magnitudes.max() <= 90 and np.median(magnitudes) >= _MIN_TYPICAL_DIP)


def _parse_angles(drill_table: DrillTable, options: HoleColumnOptions) -> tuple[FloatArray, FloatArray]:
    """Return the azimuths and the dips below the horizontal, each (row_count,) in degrees."""
    table = drill_table.table
    dip_column = drill_table.resolve_column("dip_field", options.dip_field)
    dips = drill_table.parse_numbers("dip_field")
    is_explained_zero = (dips == 0) & (options.zero_dips != "auto")
    convention = options.dips
    if convention == "auto":
        convention = _infer_dip_convention(dips[~is_explained_zero], table.name, dip_column)
    if convention == "negative-down":
        dips = -dips
    elif convention == "from-vertical":
        dips = 90 - dips
    dips = np.where(is_explained_zero, _DIP_BY_ZERO_MEANING.get(options.zero_dips, 0), dips)

    has_azimuth_column = options.azimuth_field or len(find_candidate_columns(table, "azimuth_field")) == 1
    is_inclined = np.abs(dips) < 90
    if not is_inclined.any() and not (has_azimuth_column and np.isnan(dips).any()):
        return np.zeros(len(table)), dips  # Vertical holes need no azimuths.
    drill_table.resolve_column("azimuth_field", options.azimuth_field)
    return drill_table.parse_numbers("azimuth_field", is_needed=np.abs(dips) != 90), dips


def _infer_dip_convention(dips: FloatArray, layer_name: str, column: str) -> str:
    """Return "negative-down" or "positive-down" from the sign of `dips`. Raise `UserError` if it is ambiguous."""
    valid_dips = dips[np.abs(dips) <= 90]
    has_negative = (valid_dips < 0).any()
    if has_negative and not (valid_dips > 0).any():
        return "negative-down"

    # "Inclination" is measured from the vertical in oil wells, and from the horizontal in mines.
    is_inclination = "inc" in normalise_name(column)
    if has_negative or (len(valid_dips) and (is_inclination or valid_dips.max() <= _MAX_FLAT_DIP)):
        message = tr("In {layer}, “{field}” leaves it open which way is down: -90, 90 or 0. Set “Dips”.")
        raise UserError(message.format(layer=layer_name, field=column))
    return "positive-down"


def _check_zero_dips(drill_table: DrillTable, hole_ids: set[str], options: HoleColumnOptions) -> None:
    """Raise `UserError` for `hole_ids`, which have a dip of 0 and no other flat one, unless `options` explain it."""
    if hole_ids and options.zero_dips == "auto" and options.dips != "from-vertical":
        message = tr(
            "In {layer}, “{field}” is 0 for {names}, which can be horizontal or a placeholder. Set “Dips of 0”."
        )
        names = format_list(sorted(hole_ids), MAX_LISTED_NAMES)
        field = drill_table.columns["dip_field"]
        raise UserError(message.format(layer=drill_table.table.name, field=field, names=names))
