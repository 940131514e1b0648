"""The translation catalogues. `./run python -m exactforest.i18n` lists their missing entries."""

from string import Formatter

import pytest

from exactforest.engine.runtime import messages
from exactforest.i18n.catalogues import LANGUAGES, extract_source_texts, read_catalogue
from exactforest.plugin.plugin import install_translator


@pytest.fixture(autouse=True)
def reset_translator():
    yield
    messages.set_translator(str)


def read_translations(language):
    """Return {source text: translation} for the translated entries of the catalogue of `language`."""
    return {source: translation for source, translation in read_catalogue(language).items() if translation}


def parse_placeholders(text):
    return {(name, format_spec) for _, name, format_spec, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", LANGUAGES)
def test_catalogue_translated_texts_equal_source_texts(language):
    assert set(read_translations(language)) == set(extract_source_texts())


@pytest.mark.parametrize("language", LANGUAGES)
def test_catalogue_translations_keep_placeholders(language):
    mismatched_texts = [
        source
        for source, translation in read_translations(language).items()
        if parse_placeholders(translation) != parse_placeholders(source)
    ]
    assert mismatched_texts == []


@pytest.mark.parametrize(
    ("locale", "language"),
    [
        pytest.param("es", "es", id="es"),
        pytest.param("es_MX", "es", id="es_MX"),
        pytest.param("zh-Hans", "zh_CN", id="zh-Hans"),
        pytest.param("zh_CN", "zh_CN", id="zh_CN"),
    ],
)
def test_install_translator_supported_locale_matches_catalogue(locale, language):
    install_translator(locale)
    expected = {source: translation or source for source, translation in read_catalogue(language).items()}
    actual = {source: messages.tr(source) for source in expected}
    assert actual == expected
    assert messages.tr("Run") != "Run"


@pytest.mark.parametrize("locale", [pytest.param("", id="empty"), "C", "de", "zh-Hant"])
def test_install_translator_unsupported_locale_keeps_english(locale):
    install_translator(locale)
    assert messages.tr("Run") == "Run"
