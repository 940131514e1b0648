"""Fixed fonts for the sheet tests, so that no result depends on the fonts of the machine."""

from pathlib import Path

import matplotlib
import pytest
from qgis.PyQt.QtGui import QFont, QFontDatabase
from qgis.PyQt.QtWidgets import QApplication
from sheet_fonts import FALLBACK_FAMILY, write_fallback_font

DEFAULT_FAMILY = "DejaVu Sans"
DEFAULT_FONT_FILES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSans-Oblique.ttf")


@pytest.fixture(scope="module", autouse=True)
def fixed_fonts(qgis_app, tmp_path_factory):
    """Make the DejaVu Sans that matplotlib bundles the default font, with a generated fallback for Chinese."""
    font_paths = [Path(matplotlib.get_data_path(), "fonts", "ttf", name) for name in DEFAULT_FONT_FILES]
    font_paths.append(write_fallback_font(tmp_path_factory.mktemp("fonts")))
    original_font = QApplication.font()
    QFont.insertSubstitution(DEFAULT_FAMILY, FALLBACK_FAMILY)  # A substitute precedes the system's fallback fonts.
    font_ids = [QFontDatabase.addApplicationFont(str(path)) for path in font_paths]
    assert -1 not in font_ids
    QApplication.setFont(QFont(DEFAULT_FAMILY))
    yield
    QApplication.setFont(original_font)
    QFont.removeSubstitutions(DEFAULT_FAMILY)
    for font_id in font_ids:
        QFontDatabase.removeApplicationFont(font_id)
