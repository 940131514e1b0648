"""Redaction of passwords, tokens and signatures in connection strings and URLs. Runs on Python 3.9."""

import re
from typing import Any

REDACTION_PLACEHOLDER = "***"

_CREDENTIAL_KEY = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret|token|signature|credentials?|authorization|cookie|headers"
    r"|(?:api|access|account|private|secret|subscription)[_-]?key|\bsig|\bpass|\bauth)"
)
# Punctuation before a space belongs to the sentence that quotes the URL.
_VALUE_END = r"""(?=[.,:;'"”)]*(?:\s|$)|\|layername=|":)"""
_VALUE_PATTERNS = (
    r"'(?:\\.|[^'\\])*'",
    r'"(?:\\.|[^"\\])*"',
    r"\{(?:\}\}|[^}])*\}",
    r"(?-i:X+) [^=\n]*'",  # GDAL blanks a quoted password only up to its first space
    r"[^;=\n]+(?=;\s*\w+=)",  # between semicolons, spaces need no quotes
    r"(?:\\\s|\S)+?" + _VALUE_END,
)
# In each pattern, the credential is the part of the match that follows the first group.
_CREDENTIAL_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(\b(?:bearer|authorization: *basic) +)[\w.~+/=-]{8,}",
        r"(\w\w:/+)(?:[^\s/:@]+:(?!\d+/)[^\s?]*|[^\s/@]+(?::[^\s/]*)?)(?=@)",  # scheme://user:password@host
        r"""((?<![^\s'`"“(=])(?!oci:|odbc:)[\w.-]+:)(?![/\\"])\S+(?=@(?:[a-z\[]|\d+\.\d))""",  # user:password@host
        r"(\b(?:oci|odbc|georaster|geor):[^\s/,@]*[/,])[^\s,]+?(?=@[^\s@]*(?:\s|$)|,|\s|$)",  # OCI:user/password@db
        # Every server has its own names for the parts of a signature, so the whole query string is redacted.
        r"((?:\b(?:https?|ftps?):/[^\s?]*|/vsi\w+)\?|\w\?(?=[\w.%-]+=))\S+?" + _VALUE_END,
        rf"(\A\w*{_CREDENTIAL_KEY}=).+",  # an open option, whose value needs no quotes
        rf"({_CREDENTIAL_KEY}=|password\s+=|password=(?=\s))\s*(?:{'|'.join(_VALUE_PATTERNS)})",
        rf"(<\w*{_CREDENTIAL_KEY}>)[^<]+",  # GDAL's XML descriptions of web services
        r"(: )(?!\S*(?:\.[a-z]{2,4}|\*),)\S+(?=, band \d+: )",  # GDAL names a raster by what follows its last slash
    )
]


def redact_text(text: str) -> str:
    """Replace each credential in `text` with `REDACTION_PLACEHOLDER`."""
    for pattern in _CREDENTIAL_PATTERNS:
        text = pattern.sub(rf"\1{REDACTION_PLACEHOLDER}", text)
    return text


def redact_values(value: Any) -> Any:
    """Apply `redact_text` to every string in `value`, recursing into dictionaries and lists."""
    if isinstance(value, dict):
        return {key: redact_values(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_values(item) for item in value]
    return redact_text(value) if isinstance(value, str) else value
