"""Normalisation, tokenisation and deduplication of field names."""

import re
from collections.abc import Iterable, Sequence

from ...core.arrays import AnyArray

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")
_KEYWORD_SEPARATOR = re.compile(r"[\W_]|(flag|qual)")
# Units and generic terms, which do not identify the measured quantity.
_STOP_WORDS = {"ppm", "ppb", "pct", "percent", "wt", "gpt", "mg", "kg", "value", "result"}


def normalise_name(name: str) -> str:
    return name.strip().casefold()


def tokenise_heading(heading: str) -> list[str]:
    """Split `heading` into lower-case words and numbers: "MGA94_East (m)" gives mga, 94, east and m."""
    return _LETTERS_OR_DIGITS.findall(_CAMEL_CASE_BOUNDARY.sub(" ", heading).lower())


def extract_heading_keywords(heading: str) -> set[str]:
    """Return the tokens of `heading` that identify its quantity.

    Co_ppm and CoFlag share a keyword; Fe and Fe2O3 do not. The first token is never a stop word, because a leading
    "Mg" is magnesium and a later "mg" is a unit.
    """
    tokens = [token for token in _KEYWORD_SEPARATOR.split(normalise_name(heading)) if token]
    return set(tokens[:1]) | (set(tokens[1:]) - _STOP_WORDS)


def deduplicate_names(names: Sequence[str]) -> list[str]:
    """Return `names` with a suffix (_2, _3, ...) on each repetition, avoiding suffixed names that already exist."""
    original_names = set(names)
    used_names = set()
    unique_names = []
    for name in names:
        candidate = name
        suffix = 1
        while candidate in used_names or (suffix > 1 and candidate in original_names):
            suffix += 1
            candidate = f"{name}_{suffix}"
        used_names.add(candidate)
        unique_names.append(candidate)
    return unique_names


def prefix_conflicting_columns(reserved_names: Iterable[str], columns: dict[str, AnyArray]) -> dict[str, AnyArray]:
    """Return `columns` with the prefix "source_" on each name that matches one of `reserved_names`, ignoring case."""
    lower_case_names = {name.lower() for name in reserved_names}
    names = [f"source_{name}" if name.lower() in lower_case_names else name for name in columns]
    return dict(zip(deduplicate_names(names), columns.values(), strict=True))
