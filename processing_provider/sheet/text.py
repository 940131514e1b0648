"""Text styles, line wrapping and escaping for the sheet."""

from dataclasses import dataclass, replace
from typing import Self

from qgis.core import Qgis, QgsTextFormat
from qgis.PyQt.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QTextLayout, QTextOption

FOREGROUND_COLOUR = "#202020"

_MM_PER_INCH = 25.4
_POINTS_PER_INCH = 72
_MIN_LINE_HEIGHT_EM = 1.3
_MEASUREMENT_PIXEL_SIZE = 200  # Large enough that hinting does not affect the glyph widths.
_USABLE_WIDTH_FRACTION = 0.97
_BYTES_PER_CODE_UNIT = 2  # Qt indexes strings by UTF-16 code unit, and Python by code point.


@dataclass(frozen=True)
class TextStyle:
    """A size and a weight of the application's default font."""

    size_pt: float
    is_bold: bool = False
    line_height_em: float = _MIN_LINE_HEIGHT_EM
    # QGIS places the first baseline by the ascent of the default font. A fallback font may need this much more.
    top_margin_em: float = 0

    @property
    def line_height_mm(self) -> float:
        return self._convert_em_to_mm(self.line_height_em)

    @property
    def top_margin_mm(self) -> float:
        return self._convert_em_to_mm(self.top_margin_em)

    def fit_to_text(self, text: str) -> Self:
        """Return a copy whose line height and top margin fit all the fonts that draw `text`, including fallbacks."""
        font = self._create_font()
        text_layout = QTextLayout(text, font)
        text_layout.beginLayout()
        line = text_layout.createLine()
        text_layout.endLayout()  # The only line receives all the text.
        line_height_em = (line.ascent() + line.descent()) / _MEASUREMENT_PIXEL_SIZE
        extra_ascent_em = (line.ascent() - QFontMetricsF(font).ascent()) / _MEASUREMENT_PIXEL_SIZE
        return replace(
            self, line_height_em=max(line_height_em, _MIN_LINE_HEIGHT_EM), top_margin_em=max(extra_ascent_em, 0)
        )

    def measure_height(self, lines: list[str]) -> float:
        """Return the height of `lines` in millimetres, in the fonts that draw them."""
        return len(lines) * self.fit_to_text(" ".join(lines)).line_height_mm

    def to_text_format(self) -> QgsTextFormat:
        text_format = QgsTextFormat()
        text_format.setFont(self._create_font())
        text_format.setForcedBold(self.is_bold)
        text_format.setSize(self.size_pt)
        text_format.setColor(QColor(FOREGROUND_COLOUR))
        text_format.setLineHeightUnit(Qgis.RenderUnit.Millimeters)
        text_format.setLineHeight(self.line_height_mm)
        return text_format

    def wrap_text(self, text: str, width_mm: float) -> list[str]:
        """Collapse the whitespace in `text`, and break it into lines that fit in `width_mm`.

        This uses Qt's line breaking, because QGIS breaks only at spaces, which Chinese text and long codes lack.
        """
        text = " ".join(text.split())
        if not text:
            return []
        width_px = _USABLE_WIDTH_FRACTION * width_mm * _MEASUREMENT_PIXEL_SIZE / self._convert_em_to_mm(1)
        text_option = QTextOption()
        text_option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        text_layout = QTextLayout(text, self._create_font())
        text_layout.setTextOption(text_option)

        encoded_text = text.encode("utf-16-le")
        lines = []
        text_layout.beginLayout()
        while (line := text_layout.createLine()).isValid():
            line.setLineWidth(width_px)
            start = _BYTES_PER_CODE_UNIT * line.textStart()
            end = start + _BYTES_PER_CODE_UNIT * line.textLength()
            lines.append(encoded_text[start:end].decode("utf-16-le").rstrip())
        text_layout.endLayout()
        return lines

    def find_missing_glyphs(self, text: str) -> set[str]:
        """Return the alphanumeric characters in `text` for which no installed font has a glyph."""
        metrics = QFontMetricsF(self._create_font())
        return {character for character in set(text) if character.isalnum() and not metrics.inFontUcs4(ord(character))}

    def _convert_em_to_mm(self, length_em: float) -> float:
        return length_em * self.size_pt * _MM_PER_INCH / _POINTS_PER_INCH

    def _create_font(self) -> QFont:
        font = QFont(QFontInfo(QFont()).family())
        font.setPixelSize(_MEASUREMENT_PIXEL_SIZE)
        font.setBold(self.is_bold)
        return font


BODY_STYLE = TextStyle(7.5)
SMALL_STYLE = TextStyle(6.5)
HEADING_STYLE = TextStyle(9, is_bold=True)


def escape_label_text(text: str) -> str:
    """Escape `text` for a layout label, which would otherwise evaluate [% expressions %] and replace $CURRENT_DATE."""
    return text.replace("[%", "[% '[' %]%").replace("$CURRENT_DATE", "[% '$' %]CURRENT_DATE")
