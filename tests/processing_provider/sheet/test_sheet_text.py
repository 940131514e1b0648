"""Measurement of text in the fonts that draw it."""

import pytest
from sheet_fonts import FALLBACK_ASCENT_EM, FALLBACK_DESCENT_EM

from exactforest.processing_provider.sheet.text import BODY_STYLE

DEJAVU_ASCENT_EM = 0.928


@pytest.mark.parametrize("text", [pytest.param("", id="empty"), pytest.param("Granite", id="latin")])
def test_fit_to_text_default_font_keeps_style(text):
    assert BODY_STYLE.fit_to_text(text) == BODY_STYLE


@pytest.mark.parametrize(
    "text", [pytest.param("砂岩", id="chinese"), pytest.param("Granite " * 500 + "岩", id="last_character")]
)
def test_fit_to_text_fallback_font_sets_metrics(text):
    style = BODY_STYLE.fit_to_text(text)
    assert style.line_height_em == pytest.approx(FALLBACK_ASCENT_EM + FALLBACK_DESCENT_EM, abs=0.01)
    assert style.top_margin_em == pytest.approx(FALLBACK_ASCENT_EM - DEJAVU_ASCENT_EM, abs=0.01)
