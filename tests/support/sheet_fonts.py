"""A generated Chinese font whose lines are taller than those of DejaVu Sans. fontTools comes with matplotlib."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

FALLBACK_FAMILY = "ExactForestTestCJK"
# Droid Sans Fallback has an ascent of 1.04 em and a descent of 0.27 em; DejaVu Sans has 0.93 em and 0.24 em.
FALLBACK_ASCENT_EM = 1.16
FALLBACK_DESCENT_EM = 0.29

_UNITS_PER_EM = 1000
# Qt selects the font for Chinese text only if it covers the language, for which fontconfig requires two tone marks.
_CODE_POINTS = (0x02C7, 0x02C9, *range(0x4E00, 0xA000))


def write_fallback_font(output_directory):
    """Write a TrueType font that draws every CJK ideograph as a square, and return its path."""
    pen = TTGlyphPen(glyphSet=None)
    pen.moveTo((100, 0))
    for corner in ((100, 800), (900, 800), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    square = pen.glyph()
    glyph_names = [".notdef", "square"]
    ascent = round(FALLBACK_ASCENT_EM * _UNITS_PER_EM)
    descent = round(FALLBACK_DESCENT_EM * _UNITS_PER_EM)

    builder = FontBuilder(_UNITS_PER_EM, isTTF=True)
    builder.setupGlyphOrder(glyph_names)
    builder.setupCharacterMap(dict.fromkeys(_CODE_POINTS, "square"))
    builder.setupGlyf(dict.fromkeys(glyph_names, square))
    builder.setupHorizontalMetrics(dict.fromkeys(glyph_names, (_UNITS_PER_EM, 100)))
    builder.setupHorizontalHeader(ascent=ascent, descent=-descent)
    builder.setupNameTable({"familyName": FALLBACK_FAMILY, "styleName": "Regular", "psName": FALLBACK_FAMILY})
    builder.setupOS2(usWinAscent=ascent, usWinDescent=descent, fsType=0)  # `fsType` 0 permits embedding in a PDF.
    builder.setupPost()
    font_path = output_directory / f"{FALLBACK_FAMILY}.ttf"
    builder.save(font_path)
    return font_path
