"""Update the catalogues from the source code, compile them, and print each untranslated text with its id.

Translate in Qt Linguist, or pass a file of translations. Each line of that file has a text's id and then one
translation for each language, separated by tabs.
"""

import argparse
import zlib
from pathlib import Path

from .catalogues import LANGUAGES, extract_source_texts, read_catalogue, write_catalogue


def compute_text_id(source_text: str) -> str:
    return f"{zlib.crc32(source_text.encode()):08x}"


def read_translation_batch(path: Path) -> dict[str, dict[str, str]]:
    """Return {text id: {language: translation}} from the tab-separated file `path`."""
    batch = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        if line:
            text_id, *translations = line.split("\t")
            batch[text_id] = dict(zip(LANGUAGES, translations, strict=True))
    return batch


def update_catalogue(language: str, source_texts: list[str], batch: dict[str, dict[str, str]]) -> set[str]:
    """Rewrite the catalogue of `language` with exactly `source_texts`, and return those that have no translation.

    A translation in `batch` replaces the existing one.
    """
    existing_translations = read_catalogue(language)
    translations = {}
    for source_text in source_texts:
        new_translation = batch.get(compute_text_id(source_text), {}).get(language)
        translations[source_text] = new_translation or existing_translations.get(source_text, "")
    write_catalogue(language, translations)
    return {source_text for source_text, translation in translations.items() if not translation}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m exactforest.i18n", description=__doc__)
    parser.add_argument("batch", nargs="?", type=Path, help=f"tab-separated lines of: id, {', '.join(LANGUAGES)}")
    batch_path = parser.parse_args().batch
    batch = read_translation_batch(batch_path) if batch_path else {}

    source_texts = extract_source_texts()
    untranslated_texts = set()
    for language in LANGUAGES:
        untranslated_texts |= update_catalogue(language, source_texts, batch)
    for source_text in source_texts:
        if source_text in untranslated_texts:
            print(compute_text_id(source_text), source_text.replace("\n", "\\n"), sep="\t")


if __name__ == "__main__":
    main()
