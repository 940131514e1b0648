"""Qt Linguist catalogues of every `tr("...")` literal in the package.

This is a development tool. It is excluded from the plugin's zip, and reads only files of this repository.
"""

import ast
import subprocess  # nosec B404
from html import escape
from pathlib import Path
from xml.etree import ElementTree  # nosec B405

CATALOGUE_DIRECTORY = Path(__file__).resolve().parent
LANGUAGES = ("es", "zh_CN")
_SOURCE_PACKAGES = ("plugin", "ui", "processing_provider", "demo", "engine")
_NOTICE = "Translated by a language model and not reviewed by a native speaker. Corrections are welcome."


def extract_source_texts() -> list[str]:
    """Return the unique translatable texts, in source order."""
    source_texts = []
    for package_name in _SOURCE_PACKAGES:
        for path in sorted((CATALOGUE_DIRECTORY.parent / package_name).rglob("*.py")):
            source_texts += _extract_module_texts(path)
    return list(dict.fromkeys(source_texts))


def get_catalogue_path(language: str) -> Path:
    return CATALOGUE_DIRECTORY / f"exactforest_{language}.ts"


def read_catalogue(language: str) -> dict[str, str]:
    """Return {source text: translation} for `language`. A missing translation is an empty string."""
    messages = ElementTree.parse(get_catalogue_path(language)).iter("message")  # nosec B314
    return {message.findtext("source", ""): message.findtext("translation", "") for message in messages}


def write_catalogue(language: str, translations: dict[str, str]) -> None:
    """Write and compile the catalogue of `language`. It is sorted, so that moving code does not change it."""
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        "<!DOCTYPE TS>",
        f"<!-- {_NOTICE} -->",
        f'<TS version="2.1" language="{language}">',
        "<context><name>exactforest</name>",
    ]
    for source_text, translation in sorted(translations.items()):
        attributes = "" if translation else ' type="unfinished"'
        lines.append(f"<message><source>{escape(source_text, quote=False)}</source>")
        lines.append(f"  <translation{attributes}>{escape(translation, quote=False)}</translation></message>")
    lines += ["</context>", "</TS>"]
    catalogue_path = get_catalogue_path(language)
    catalogue_path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    subprocess.run(["lrelease", "-silent", str(catalogue_path)], check=True)  # nosec


def _extract_module_texts(path: Path) -> list[str]:
    """Return the argument of each `tr` call in the module `path`. Raise `ValueError` if one is not a literal."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    calls = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "tr"
    ]
    source_texts = []
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        argument = call.args[0]
        if not isinstance(argument, ast.Constant):
            raise ValueError(f"{path}:{call.lineno}: tr() needs a string literal, got {ast.unparse(argument)}")
        source_texts.append(str(argument.value))
    return source_texts
