"""Parsing and formatting of numbers: decimal commas, digit grouping, typographic signs and sexagesimal angles."""

import math
import re
from collections.abc import Iterable

DECIMAL_MARKS = (".", ",")

# Typographic and full-width signs become ASCII. Special spaces and apostrophes, which group digits, become spaces.
_ASCII_PUNCTUATION = str.maketrans("−–－＋．，\xa0\u202f\u2009’'", "---+.,     ")
_GROUP_SEPARATORS = {".": ",", ",": "."}  # By decimal mark.


def _compile_number_pattern(decimal_mark: str, group_separator: str) -> re.Pattern[str]:
    thousands_grouping = rf"(?!0)\d\d{{0,2}}([{group_separator} ]\d{{3}})+"  # 1,234,567
    indian_grouping = rf"(?!0)\d\d?([{group_separator}]\d\d)+[{group_separator}]\d{{3}}"  # 12,34,567
    return re.compile(
        rf"[+-]?(?=[{decimal_mark}]?\d)"
        rf"(\d*|{thousands_grouping}|{indian_grouping})"
        rf"([{decimal_mark}]\d*)?"
        r"([eE][+-]?\d+)?"
    )


_NUMBER_PATTERNS = {mark: _compile_number_pattern(mark, separator) for mark, separator in _GROUP_SEPARATORS.items()}

_DECIMAL = r"\d+(?:[.,]\d+)?"
_ANGLE_PATTERN = re.compile(
    rf"(?P<prefix>[A-Z+-]?) ?(?P<degrees>{_DECIMAL})"
    rf"(?:(?: ?[°º˚度D:-] ?| )(?P<minutes>{_DECIMAL})"
    rf"(?:(?: ?(?P<minute_letter>M) ?| ?[′´分:-] ?| )(?P<seconds>{_DECIMAL})"
    r"(?(minute_letter)S?))?)?"  # S means seconds after an M for minutes, and south otherwise.
    r' ?[°º˚度′´分″"”秒]{0,2} *(?P<suffix>[A-Z]?)'
)


def parse_number(text: str, decimal_mark: str) -> float:
    """Parse `text` with `decimal_mark` ("." or ","). Return NaN unless it is a finite number."""
    text = text.translate(_ASCII_PUNCTUATION).strip()
    if not _NUMBER_PATTERNS[decimal_mark].fullmatch(text):
        return math.nan
    ungrouped_text = text.replace(" ", "").replace(_GROUP_SEPARATORS[decimal_mark], "")
    value = float(ungrouped_text.replace(",", "."))
    return value if math.isfinite(value) else math.nan


def parse_rank(text: str) -> float:
    """Parse a rank such as "3", "3.5" or "3,5", in which a comma is always a decimal mark. Return NaN if invalid."""
    return parse_number(text.replace(",", "."), ".")


def parse_degrees(text: str, hemispheres: str) -> float:
    """Convert an angle such as 15°30'20"W or S 28 54.1 to decimal degrees. Return NaN if `text` is invalid.

    `hemispheres` is "EW" or "NS": the letter of the positive direction, then that of the negative one.
    """
    normalised_text = " ".join(text.translate(_ASCII_PUNCTUATION).upper().split())
    match = _ANGLE_PATTERN.fullmatch(normalised_text)
    if not match:
        return math.nan

    component_texts = [group.replace(",", ".") for group in match.group("degrees", "minutes", "seconds") if group]
    if "." in "".join(component_texts[:-1]):  # Only the last component may have a fraction.
        return math.nan
    components = [float(component_text) for component_text in component_texts]
    if components[0] > 360 or max(components[1:], default=0) > 60:
        return math.nan

    magnitude = sum(component / 60**power for power, component in enumerate(components))
    sign_symbols = set(match["prefix"] + match["suffix"])
    positive_letter = hemispheres[0]
    negative_letter = hemispheres[1]
    if sign_symbols <= {"+", positive_letter}:
        return magnitude
    if sign_symbols <= {"-", negative_letter}:
        return -magnitude
    return math.nan


def detect_decimal_marks(texts: Iterable[str]) -> set[str]:
    """Return each decimal mark that is the only valid one for some text: "1,5" gives the comma, "1,500" neither."""
    detected_marks = set()
    for text in texts:
        valid_marks = [mark for mark in DECIMAL_MARKS if not math.isnan(parse_number(text, mark))]
        if len(valid_marks) == 1:
            detected_marks.add(valid_marks[0])
    return detected_marks


def format_number(value: float) -> str:
    """Format `value` as a label, so that 1 and 1.0 are equal. Return "" unless it is finite."""
    if not math.isfinite(value):
        return ""
    is_long_identifier = 1e15 <= abs(value) <= 2**53  # All 16 digits are exact.
    precision = 16 if is_long_identifier else 15
    return f"{value + 0.0:.{precision}g}"  # Adding 0.0 turns -0.0 into 0.0.
