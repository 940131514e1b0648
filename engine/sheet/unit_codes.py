"""The codes that label the units on a sheet."""

import re
from collections.abc import Iterator, Mapping
from itertools import count

from ..core.geological_colours import find_age_symbol

_MAX_SHORT_NAME_LENGTH = 3  # A name of up to this many characters is its own code, even if it is a word.
_MAX_CODE_LENGTH = 16
_MAX_IDEOGRAPHIC_NAME_LENGTH = 5
_MAX_INITIAL_COUNT = 3
_MIN_ABBREVIATED_WORD_LENGTH = 3  # Shorter words, such as "de" and "of", give no initial.
_WORDS_PATTERN = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]{4,})*")  # Such as "basalt" or "Quartz-diorite".
_LATIN_WORD_PATTERN = re.compile(r"[a-zà-öø-ɏ]+")
_IDEOGRAPH_PATTERN = re.compile("[\u3400-\u9fff]")


def assign_unit_codes(ages_by_name: Mapping[str, str]) -> dict[str, str]:
    """Return a distinct code for each unit name. A name that is already a code, such as "Dv-Pa", is kept.

    Any other unit gets the symbol of its age, if it has one, and the initials of its name: "Ds" for Devonian sandstone.
    A name without Latin letters gets a number.
    """
    codes = {name: name for name in ages_by_name if _is_code(name)}
    for name, age in ages_by_name.items():
        if name not in codes:
            codes[name] = next(code for code in _iterate_candidates(name, age) if code not in codes.values())
    return codes


def _is_code(name: str) -> bool:
    if _IDEOGRAPH_PATTERN.search(name):
        return len(name) <= _MAX_IDEOGRAPHIC_NAME_LENGTH
    if len(name) <= _MAX_SHORT_NAME_LENGTH:
        return True
    if len(name) > _MAX_CODE_LENGTH or " " in name:
        return False
    is_word_case = name.islower() or name.isupper() or name[1:].islower() or name.istitle()
    # Codes such as "Tmss" have the case of a word, but no vowel after the age's symbol.
    has_vowel = bool(re.search("[aeiouyà-ü]", name[1:], re.IGNORECASE))
    return not (_WORDS_PATTERN.fullmatch(name) and is_word_case and has_vowel)


def _iterate_candidates(name: str, age: str) -> Iterator[str]:
    """Yield ever longer codes for the unit `name`, without end."""
    words = _LATIN_WORD_PATTERN.findall(name.lower())
    words = [word for word in words if len(word) >= _MIN_ABBREVIATED_WORD_LENGTH] or words
    prefix = ""
    if words:
        age_symbol = find_age_symbol(age)
        initials = "".join(word[0] for word in words[:_MAX_INITIAL_COUNT])
        if not age_symbol and len(words) == 1:
            initials = words[0][:2]
        prefix = age_symbol + initials
        yield prefix
        yield from (prefix + letter for letter in words[:_MAX_INITIAL_COUNT][-1][1:] if letter != prefix[-1])
    yield from (f"{prefix}{number}" for number in count(1))
