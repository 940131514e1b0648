"""Translation and formatting of user-facing text. Runs on Python 3.9."""

import re
from collections.abc import Callable, Collection

MAX_LISTED_NAMES = 40  # In a message that offers choices, whose list should normally be complete.

_XML_FORBIDDEN_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_translate: Callable[[str], str] = str


def set_translator(translate: Callable[[str], str]) -> None:
    """Make `tr` call `translate`. Call this before importing the settings, whose labels are translated on import."""
    global _translate
    _translate = translate


def tr(text: str) -> str:
    """Translate `text`, which must be a literal. Insert values afterwards, with `str.format` and named fields."""
    return _translate(text)


def format_list(names: Collection[str], max_count: int = 8) -> str:
    """Join the first `max_count` of `names` with commas, and append an ellipsis if there are more."""
    text = ", ".join(list(names)[:max_count])
    return f"{text}, …" if len(names) > max_count else text


def replace_control_characters(text: str) -> str:
    """Replace each character that XML forbids with a space."""
    return _XML_FORBIDDEN_CHARACTERS.sub(" ", text)
