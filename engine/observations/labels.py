"""Normalisation, matching and sorting of class labels."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ..core.arrays import IntArray, ObjectArray
from ..io.tables.attribute_table import map_unique_values
from ..io.tables.numerals import format_number
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr

# What spreadsheets, databases and R write for a missing value. "None" and "Na" can be real classes.
_BLANK_PATTERN = re.compile(
    r"(?i:|<?null>?|n/a|nan|#n/a|#(ref|value|div/0|num)!|#name\?|[-–—?.]+|-9{3,}(\.(9+|25))?|-3276[78])|NA"
)
_ZERO_FRACTION_PATTERN = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0+")
_ALPHABETIC_TOKEN_PATTERN = re.compile(r"(?<![^\W_])[^\W\d_]+(?![^\W_])")
# The consonants and first vowel with which a word can begin, unlike the map symbols Kgra and Qalo.
_WORD_ONSET_PATTERN = re.compile(r"(?i)([bcdfgkpt][lr]|s?[cpt]h?[lr]?|s[hklmnw]|[gk]n|[wr]h|s?qu|[^q])?[aeiouy]")
_LONG_WORD_PATTERN = re.compile(r"(?i)[aeiouy].*[aeiouy]|sch")
_GREEK_LETTER_PATTERN = re.compile("[\u0370-\u03ff]")
_LINKING_WORD_PATTERN = re.compile(r"(?i)(?<=\w )(of|in|on|to|or|de|da|do|du|la|et)(?= \w{3})")
_MIN_WORD_LENGTH = 4
_MAX_SYMBOL_LENGTH = 5
_SHORT_WORDS = {
    "and", "the", "red", "bed", "mud", "ash", "ore", "old", "new", "low", "top", "ice",
    "wet", "dry", "fan", "oil", "bog", "non", "mid", "del", "con", "und", "mit",
}  # fmt: skip


def normalise_label(text: str) -> str:
    """Return `text` in Unicode NFC with single spaces, and "1.0" as "1". "1.10" and "01" stay: they can be units."""
    text = unicodedata.normalize("NFC", text).replace("\N{ZERO WIDTH SPACE}", "")
    text = " ".join(text.split())
    if integer_match := _ZERO_FRACTION_PATTERN.fullmatch(text):
        return integer_match[1] or integer_match[2]
    return text


def is_blank(text: str) -> bool:
    """Return whether `text` is empty or a conventional text for a missing value, such as "NULL" or "-9999"."""
    return bool(_BLANK_PATTERN.fullmatch(normalise_label(text)))


def get_label_key(text: str) -> str:
    """Return a key that is equal for all spellings of one class.

    Case is ignored in ordinary words, but not in map symbols such as Qa and PzGr.
    """
    label = normalise_label(text)
    # Without an ordinary word beside them, short words such as "And" and "AND" are symbols too.
    if not any(_is_ordinary_word(token) for token in _ALPHABETIC_TOKEN_PATTERN.findall(label)):
        return label
    label = _ALPHABETIC_TOKEN_PATTERN.sub(lambda match: _fold_word_case(match[0]), label)
    return _LINKING_WORD_PATTERN.sub(lambda match: match[0].lower(), label)


def match_labels(
    texts: ObjectArray, reference_labels: Iterable[str] = (), feedback: Feedback | None = None
) -> ObjectArray:
    """Return the label of each of `texts`, or "" for a blank one.

    All spellings of one class become the spelling in `reference_labels` or, if it has none, the most frequent one.
    """
    text_counts = Counter(texts)
    spelling_counts: Counter[str] = Counter()
    for text, count in text_counts.items():
        spelling_counts[normalise_label(text)] += count

    reference_labels = set(reference_labels)
    spellings_by_preference = sorted(
        {*spelling_counts, *reference_labels},
        key=lambda spelling: (spelling not in reference_labels, -spelling_counts[spelling], spelling),
    )
    labels_by_key: dict[str, str] = {}
    for spelling in spellings_by_preference:
        labels_by_key.setdefault(get_label_key(spelling), spelling)

    def match_label(text: str) -> str:
        spelling = normalise_label(text)
        if spelling in reference_labels:
            return spelling
        return "" if is_blank(text) else labels_by_key[get_label_key(text)]

    if feedback is not None:
        _log_matches({text: match_label(text) for text in sorted(text_counts) if text}, feedback)
    return map_unique_values(match_label, texts)


def clear_missing_labels(labels: ObjectArray, missing_values: Iterable[float]) -> None:
    """Replace the `labels` that spell one of `missing_values` by "", in place."""
    labels[np.isin(labels, [format_number(value) for value in missing_values])] = ""


def find_label_indices(labels: Iterable[str], class_names: Sequence[str]) -> IntArray:
    """Return the index in `class_names` of each of `labels`, or -1 if it is absent."""
    indices_by_name = {name: index for index, name in enumerate(class_names)}
    return np.array([indices_by_name.get(label, -1) for label in labels])


def sort_naturally(names: Iterable[str]) -> list[str]:
    """Sort `names` alphabetically, but compare numbers by value, so that "2" precedes "10"."""
    return sorted(names, key=_get_natural_sort_key)


def _get_natural_sort_key(name: str) -> tuple[list[str | float], str]:
    # Splitting on a capturing group puts the numbers at the odd indices.
    parts = re.split(r"(^-?\d+\.?\d*|\d+)", unicodedata.normalize("NFD", name.casefold()))
    return [float(part) if index % 2 else part for index, part in enumerate(parts)], name


def _is_ordinary_word(token: str) -> bool:
    """Return whether the alphabetic `token` resembles a word rather than a map symbol."""
    has_regular_case = token.islower() or token.isupper() or token.istitle()
    if len(token) < _MIN_WORD_LENGTH or not has_regular_case:
        return False
    is_long = len(token) > _MAX_SYMBOL_LENGTH
    if not token.isascii():
        return is_long or not _GREEK_LETTER_PATTERN.search(token)  # The symbols of igneous rocks use Greek letters.
    return bool(_WORD_ONSET_PATTERN.match(token) or (is_long and _LONG_WORD_PATTERN.search(token)))


def _fold_word_case(token: str) -> str:
    return token.casefold() if _is_ordinary_word(token) or token.lower() in _SHORT_WORDS else token


def _log_matches(labels_by_text: dict[str, str], feedback: Feedback) -> None:
    """Log the merged spellings and the blank texts, and warn of labels that differ only in case."""
    merges = [f"“{text}” → “{label}”" for text, label in labels_by_text.items() if label and text != label]
    if merges:
        feedback.info(tr("Merged spellings of one class: {names}.").format(names=format_list(merges)))

    blank_texts = [f"“{text}”" for text, label in labels_by_text.items() if not label]
    if blank_texts:
        feedback.info(tr("Taken to mean no class: {names}.").format(names=format_list(blank_texts)))

    labels_by_folded_case = defaultdict(set)
    for label in labels_by_text.values():
        labels_by_folded_case[label.casefold()].add(label)
    case_variants = [" / ".join(sorted(labels)) for labels in labels_by_folded_case.values() if len(labels) > 1]
    if case_variants:
        message = tr("Kept apart, although only their case differs: {names}. A class table can merge them.")
        feedback.warn(message.format(names=format_list(case_variants)))
