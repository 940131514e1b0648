"""Parsing of laboratory measurements, with their detection limits and missing-value sentinels."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray, ObjectArray
from ..io.tables.attribute_table import AttributeTable, map_unique_values, to_object_array
from ..io.tables.field_names import extract_heading_keywords, normalise_name
from ..io.tables.numerals import format_number
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.samples import ValueParsingOptions
from .labels import is_blank

type TableField = tuple[AttributeTable, str]

BELOW_LIMIT = -1
UNCENSORED = 0
ABOVE_LIMIT = 1

_CERTAIN_SENTINELS = (-9999, -99999, -999999)
_MAX_MAGNITUDE = 1e18  # No measurement is this large.
# These numbers are often sentinels but can be measurements. Each maps to the fraction of it that another value in the
# column must exceed before it counts as a measurement.
_POSSIBLE_SENTINELS = {
    **dict.fromkeys((-999, -999.25, -999.9, -999.99, -9999.9, -9999.25, -9999.99), 0.5),
    **dict.fromkeys((-32767, -32768, -9999999, -(2**31), -1e10), 0.5),
    **dict.fromkeys((-99, -99.9, -99.99, 999, 9999, 99999, 999999, 32767, 65535, 2**31 - 1, 1e10), 0.1),
}
_SPIKE_RELATIVE_WIDTH = 0.05

_MAX_DISTINCT_LIMITS = 4
_MIN_REPEATS_PER_LIMIT = 3

_BELOW_SIGNS = ("<", "≤", "＜")
_ABOVE_SIGNS = (">", "≥", "＞")
_PREFIX_CHARACTERS = "".join((*_BELOW_SIGNS, *_ABOVE_SIGNS, "=", " "))
_FLAG_PATTERN = re.compile(r"[<≤＜>≥＞]=? ?[A-Za-z]{0,4}")
_FLAG_KEYWORDS = {"flag", "qual"}
_MAX_QUALIFIER_LENGTH = 2  # Of the other codes that a flag field may hold, such as "!".
# Texts such as "bdl" and "trace", which mean below a detection limit but do not state the limit.
_UNSTATED_LIMIT_PATTERN = re.compile(r"(?i)b\.?d\.?l?\.?|<\s*(l?o[dqr]|m?dl|lld|d\.l\.)?|tr\.?|trace")
# A limit after a laboratory's qualifier, as in "ND<0.5" and "n.d. (<0.5)".
_QUALIFIED_LIMIT_PATTERN = re.compile(r"[A-Za-z.]{1,6} ?\(? ?(?P<limit>[<≤＜][^()]*\d) ?\)?")


class Measurements(NamedTuple):
    values: FloatArray  # (row_count,), NaN where missing.
    censoring: IntArray  # (row_count,), BELOW_LIMIT, UNCENSORED or ABOVE_LIMIT.

    @property
    def intervals(self) -> FloatArray:
        """The least and the greatest value `(row_count, 2)` that each row allows."""
        is_below = self.censoring == BELOW_LIMIT
        stated_values = np.where(is_below & (self.values > 0), 2 * self.values, self.values)
        upper = np.where(self.censoring == ABOVE_LIMIT, np.inf, stated_values)
        return np.column_stack([np.where(is_below, -np.inf, stated_values), upper])


def parse_measurements(
    columns: Sequence[TableField],
    options: ValueParsingOptions,
    feedback: Feedback,
    training_columns: Sequence[TableField] = (),
) -> list[Measurements]:
    """Return the measurements in each of `columns`, which all hold the same quantity.

    A value below a detection limit becomes half the limit, and a value above one becomes the limit. Sentinels and
    negative values are interpreted once for `columns` and `training_columns` together, so that a test set is read in
    the same way as its training set.
    """
    parsed_columns = [_parse_column(table, field, feedback.create_silent()) for table, field in training_columns]
    parsed_columns += [_parse_column(table, field, feedback) for table, field in columns]
    values = np.concatenate([column.values for column in parsed_columns])
    censoring = np.concatenate([column.censoring for column in parsed_columns])
    column_ends = np.cumsum([len(column.values) for column in parsed_columns])
    _, field = columns[0]

    has_unstated_limit = np.isnan(values) & (censoring == BELOW_LIMIT)
    values[np.isin(values, options.missing_values)] = np.nan
    values[_find_sentinels(values, censoring == UNCENSORED, field, feedback)] = np.nan

    is_negative = (censoring == UNCENSORED) & (values < 0)
    if is_negative.any() and _are_detection_limits(
        values[is_negative], values[values > 0], field, options.negatives, feedback
    ):
        values[is_negative] = -values[is_negative]
        censoring[is_negative] = BELOW_LIMIT

    if has_unstated_limit.any():
        reference_values = values[: column_ends[len(training_columns) - 1]] if training_columns else values
        values[has_unstated_limit] = min(reference_values[reference_values > 0], default=np.nan)
    values[(censoring == BELOW_LIMIT) & (values > 0)] /= 2
    censoring[np.isnan(values)] = UNCENSORED

    split_indices = column_ends[:-1]
    measurements = list(map(Measurements, np.split(values, split_indices), np.split(censoring, split_indices)))
    return measurements[len(training_columns) :]


def get_quantity_name(table: AttributeTable, field: str) -> str:
    """Return `field`, unless it is "value" and a copy of a flagged field, as `drill-holes` writes: then that field."""
    if normalise_name(field) != "value":
        return field
    value_field = table.require_field(field)
    texts = table.get_strings(value_field)
    flagged_fields = (name for name in table.columns if name != value_field and f"{name}_flag" in table.columns)
    return next((name for name in flagged_fields if np.array_equal(table.get_strings(name), texts)), field)


def _parse_column(table: AttributeTable, field: str, feedback: Feedback) -> Measurements:
    """Return the numbers in `field` as they are written. A value below an unstated limit is NaN."""
    values = table.get_numbers(field)
    censoring = np.full(len(table), UNCENSORED, np.int8)
    text_rows = np.flatnonzero(np.isnan(values))
    if len(text_rows):
        texts = map_unique_values(_remove_limit_qualifier, table.get_strings(field))
        censoring[text_rows] = map_unique_values(_parse_censoring, texts[text_rows])
        if censoring.any():
            values = table.parse_numbers(to_object_array([text.lstrip(_PREFIX_CHARACTERS) for text in texts]))
        is_recognised = map_unique_values(_is_recognised_text, texts[text_rows]).astype(bool)
        unparsed_rows = text_rows[np.isnan(values[text_rows]) & ~is_recognised]
        censoring[unparsed_rows] = UNCENSORED
        has_parsed_rows = bool(np.isfinite(values).any() or censoring.any())
        table.report_unparsed_rows(field, unparsed_rows, has_parsed_rows, feedback)

    flags = _read_censoring_flags(table, table.require_field(field), feedback)
    is_plain_number = (censoring == UNCENSORED) & np.isfinite(values)
    return Measurements(values, np.where(is_plain_number, flags, censoring))


def _remove_limit_qualifier(text: str) -> str:
    match = _QUALIFIED_LIMIT_PATTERN.fullmatch(text)
    return match["limit"] if match else text


def _is_recognised_text(text: str) -> bool:
    return is_blank(text) or bool(_UNSTATED_LIMIT_PATTERN.fullmatch(text))


def _parse_censoring(text: str) -> int:
    if text.startswith(_ABOVE_SIGNS):
        return ABOVE_LIMIT
    if text.startswith(_BELOW_SIGNS) or _UNSTATED_LIMIT_PATTERN.fullmatch(text):
        return BELOW_LIMIT
    return UNCENSORED


def _read_censoring_flags(table: AttributeTable, field: str, feedback: Feedback) -> IntArray:
    """Return the censoring `(row_count,)` of `field` according to its flag field, such as Co_flag for Co_ppm."""
    field_index = table.field_names.index(field)
    keywords = extract_heading_keywords(field)
    for flag_field, column in table.columns.items():
        if flag_field == field or column.dtype != object:
            continue
        is_adjacent = abs(table.field_names.index(flag_field) - field_index) == 1
        shares_keyword = not keywords.isdisjoint(extract_heading_keywords(flag_field))
        if not (is_adjacent or shares_keyword) or not _is_flag_column(column):
            continue
        flagged_field = _find_flagged_field(table, flag_field)
        if flagged_field == field:
            message = tr("The marks < and > in “{other}” are taken to give the detection limits of “{field}”.")
            feedback.info(message.format(other=flag_field, field=field))
            return map_unique_values(_parse_censoring, column).astype(np.int8)
        if not flagged_field:
            message = tr(
                "The marks < and > in “{other}” are not used. If they are for “{field}”, call it {field}_flag."
            )
            feedback.warn(message.format(other=flag_field, field=field))
    return np.full(len(table), UNCENSORED, np.int8)


def _is_flag_column(column: ObjectArray) -> bool:
    texts = set(column)
    flags = {text for text in texts if _FLAG_PATTERN.fullmatch(text)}
    return bool(flags) and all(len(text) <= _MAX_QUALIFIER_LENGTH for text in texts - flags)


def _find_flagged_field(table: AttributeTable, flag_field: str) -> str:
    """Return the field that `flag_field` is named after, or "" if no field shares a keyword with it.

    Candidates are ranked by the rarity of the shared keywords, then by their number of other keywords, then by their
    distance from `flag_field` in the table.
    """
    if flag_field.endswith("_flag") and (stem := flag_field.removesuffix("_flag")) in table.field_names:
        return stem
    keywords_by_field = {field: extract_heading_keywords(field) for field in table.field_names}
    keyword_counts = Counter(keyword for keywords in keywords_by_field.values() for keyword in keywords)
    flag_keywords = keywords_by_field[flag_field] - _FLAG_KEYWORDS
    flag_index = table.field_names.index(flag_field)

    sort_keys = {}
    for field_index, (field, keywords) in enumerate(keywords_by_field.items()):
        shared_keywords = keywords & flag_keywords
        if field != flag_field and shared_keywords and keywords.isdisjoint(_FLAG_KEYWORDS):
            rarity = sum(1 / keyword_counts[keyword] for keyword in sorted(shared_keywords))
            sort_keys[field] = (-rarity, len(keywords - flag_keywords), abs(field_index - flag_index), field_index)
    return min(sort_keys, key=sort_keys.__getitem__, default="")


def _find_sentinels(values: FloatArray, is_uncensored: BoolArray, field: str, feedback: Feedback) -> BoolArray:
    """Return a mask of the `values` that stand for a missing value, such as -999.

    A possible sentinel is a measurement if other values approach it, unless it is negative and forms a spike in the
    histogram.
    """
    is_sentinel = np.isin(values, _CERTAIN_SENTINELS) | (np.abs(values) >= _MAX_MAGNITUDE)
    is_candidate = is_uncensored & np.isin(values, list(_POSSIBLE_SENTINELS))
    ordinary_values = values[~is_sentinel & ~is_candidate]
    for candidate in np.unique(values[is_candidate]):
        is_occurrence = is_candidate & (values == candidate)
        ratios = ordinary_values / candidate
        neighbour_count = (np.abs(ratios - 1) < _SPIKE_RELATIVE_WIDTH).sum()
        is_spike = is_occurrence.sum() > 2 * (neighbour_count + 1)
        is_in_data_range = (ratios > _POSSIBLE_SENTINELS[candidate]).any()
        if not is_in_data_range or (is_spike and candidate < 0):
            is_sentinel |= is_occurrence
        elif is_spike:  # A positive spike may be the top of an instrument's range.
            message = tr(
                "“{field}” is {value} in {count} rows, and is taken as measured. See “Values that mean missing”."
            )
            feedback.warn(message.format(field=field, value=format_number(candidate), count=is_occurrence.sum()))

    if is_sentinel.any():
        message = tr("In “{field}”, {values} is taken to mean no value. Such rows: {count}.")
        sentinels = format_list([format_number(sentinel) for sentinel in np.unique(values[is_sentinel])])
        feedback.warn(message.format(field=field, values=sentinels, count=is_sentinel.sum()))
    return is_sentinel


def _are_detection_limits(
    negative_values: FloatArray, positive_values: FloatArray, field: str, negatives_option: str, feedback: Feedback
) -> bool:
    """Return whether `negative_values` are negated detection limits, which only `negatives_option` can establish.

    If the option is "auto", raise `UserError` when they could be limits: they have few distinct magnitudes, and those
    are no larger than the lower `positive_values`.
    """
    if negatives_option != "auto":
        return negatives_option == "below-detection"

    limits = -np.unique(negative_values)
    has_few_limits = len(limits) == 1 or (
        len(limits) <= _MAX_DISTINCT_LIMITS and len(negative_values) >= _MIN_REPEATS_PER_LIMIT * len(limits)
    )
    if (
        has_few_limits
        and len(positive_values)
        and limits.min() <= positive_values.min()
        and limits.max() <= np.median(positive_values)
    ):
        message = tr(
            "In “{field}”, -{limit} can be a measurement, or mean below a detection limit of {limit}. "
            "Set “Negative values” to measured or below-detection."
        )
        raise UserError(message.format(field=field, limit=format_number(float(limits.min()))))

    message = tr("{count} negative values of “{field}” are taken as measured. See “Negative values”.")
    message = message.format(count=len(negative_values), field=field)
    if has_few_limits or len(limits) <= len(negative_values) / 2:
        feedback.warn(message)
    else:
        feedback.info(message)
    return False
