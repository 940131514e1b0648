"""Parsing of whether beds are upright, overturned or of unknown way up."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import partial

import numpy as np

from ...core.arrays import FloatArray, ObjectArray
from ...io.tables.attribute_table import AttributeTable, map_unique_values
from ...runtime.messages import tr
from ..labels import is_blank, normalise_label
from .structure_fields import check_understood, find_field, get_heading_key, get_texts, split_words
from .structure_types import BEDDING

_FLAG_HEADINGS = ("overturned", "isoverturned", "overturn", "inverted", "invertido", "倒转")
# Under these headings, yes and no do not tell which beds are overturned.
_WORD_HEADINGS = ("attitude", "polarity", "wayup", "younging", "facing", "tops", "upright")
WAY_UP_HEADINGS = (*_FLAG_HEADINGS, *_WORD_HEADINGS)

_TRUE_TEXTS = ("yes", "y", "true", "t", "1", "-1", "si", "sí", "是")
_FALSE_TEXTS = ("no", "n", "false", "f", "0", "否")
_OVERTURNED_PATTERN = re.compile(r"\b(overturn\w*|invert\w*|upside down|down$)|倒转")
_NEGATED_PATTERN = re.compile(r"\b(not|non) (overturn|invert)\w*")
_UPRIGHT_PATTERN = re.compile(r"\b(upright|normal|right way( up)?|up$)|正常")
_DOUBT_PATTERN = re.compile(
    r"\b(unknown|uncertain|unsure|indeterminate|undetermined|not (known|determined|applicable)|possibl[ey]|probabl[ey])"
)
_SUBJECT_PATTERN = re.compile(r"\b(tops?|facing|younging|way up|polarity|overturn\w*|inverted)\b|倒转")


class _WayUp(Enum):
    UNSTATED = auto()
    UPRIGHT = auto()
    OVERTURNED = auto()
    UNKNOWN = auto()
    INVALID = auto()


def find_way_up_fields(table: AttributeTable, user_field: str, angle_fields: Sequence[str]) -> list[str]:
    if user_field:
        field = find_field(table, (), user_field)
        return [field] if field else []
    fields = [field for field in table.columns if get_heading_key(field) in WAY_UP_HEADINGS]
    return [field for field in fields if field not in angle_fields]


def parse_way_up(table: AttributeTable, way_up_fields: Sequence[str], text_fields: Sequence[str]) -> FloatArray:
    """Return `(row_count,)` 1 for an overturned bed, 0 for an upright one, and NaN if the way up is unknown.

    Every value of `way_up_fields` must be understood, whereas `text_fields` are only searched for remarks on the way
    up. A bed is upright if nothing is stated, and its way up is unknown if two fields disagree.
    """
    columns = [_parse_way_up_field(table, field) for field in way_up_fields]
    columns += [map_unique_values(_parse_remark, get_texts(table, field)) for field in text_fields]
    states = np.array(columns, object).reshape(len(columns), len(table))
    is_upright, is_overturned, is_unknown = (
        (states == state).any(axis=0) for state in (_WayUp.UPRIGHT, _WayUp.OVERTURNED, _WayUp.UNKNOWN)
    )
    return np.where(is_unknown | (is_upright & is_overturned), np.nan, is_overturned)


def _parse_way_up_field(table: AttributeTable, field: str) -> ObjectArray:
    texts = map_unique_values(lambda text: normalise_label(text).casefold(), table.get_strings(field))
    heading_key = get_heading_key(field)
    if heading_key == "polarity" or {"1", "-1"} <= set(texts):
        codes = {"1": _WayUp.UPRIGHT, "-1": _WayUp.OVERTURNED}  # Surveys disagree about all other codes.
    elif heading_key in _WORD_HEADINGS:
        codes = {}
    else:
        codes = dict.fromkeys(_TRUE_TEXTS, _WayUp.OVERTURNED) | dict.fromkeys(_FALSE_TEXTS, _WayUp.UPRIGHT)
    states = map_unique_values(partial(_parse_statement, codes=codes), texts)
    expected = tr("Write overturned, upright or unknown; or yes and no in a field “overturned”.")
    check_understood(table, field, states != _WayUp.INVALID, "overturned_field", expected)
    if _WayUp.UPRIGHT in set(states):  # Otherwise the field marks only the exceptions.
        states[get_texts(table, field) == ""] = _WayUp.UNKNOWN
    return states


def _parse_statement(text: str, codes: dict[str, _WayUp]) -> _WayUp:
    """Parse the lower-case `text`. It is invalid if it has a word that describes neither the way up nor bedding."""
    if text in codes:
        return codes[text]
    words = " ".join(split_words(text))
    # A bed that is overturned by more than 180 degrees faces upward again.
    if "?" in text or re.search("> *180", text) or _DOUBT_PATTERN.search(words):
        return _WayUp.UNKNOWN
    if is_blank(text) or text == "na":
        return _WayUp.UNSTATED
    for pattern, state in (
        (_NEGATED_PATTERN, _WayUp.UPRIGHT),
        (_OVERTURNED_PATTERN, _WayUp.OVERTURNED),
        (_UPRIGHT_PATTERN, _WayUp.UPRIGHT),
    ):
        if pattern.search(words):
            other_words = pattern.sub("", words).replace("180", "").strip()
            return state if not other_words or BEDDING.matches(other_words) else _WayUp.INVALID
    return _WayUp.UNSTATED if BEDDING.matches(text) else _WayUp.INVALID


def _parse_remark(text: str) -> _WayUp:
    """Parse free `text`. If it mentions the way up in terms that are not understood, the way up is unknown."""
    words = " ".join(split_words(text))
    if not _SUBJECT_PATTERN.search(words):
        return _WayUp.UNSTATED
    state = _parse_statement(text.casefold(), {})
    if state is not _WayUp.INVALID:
        return state
    return _WayUp.UNKNOWN if _OVERTURNED_PATTERN.search(words) else _WayUp.UNSTATED
