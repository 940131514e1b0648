"""Rendering of a report as one self-contained HTML page. All text is escaped, whatever its source."""

import base64
import io
import math
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style
from matplotlib.figure import Figure

from ..runtime.feedback import Feedback
from ..runtime.messages import replace_control_characters
from .elements import ReportFigure, ReportSection, TableCell

TEXT_COLOUR = "#1f2a30"
MUTED_COLOUR = "#6b777e"
ACCENT_COLOUR = "#1f6f78"
MISSING_VALUE = "–"

_TEMPLATE_PATH = Path(__file__).with_name("page.html")
_DEFAULT_FIGURE_SIZE = (8, 3.6)  # In inches.
_MATPLOTLIB_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # Text stays text, so that the browser finds the glyphs of any script in its own fonts.
    "svg.hashsalt": "exactforest",
    "text.parse_math": False,
    "text.color": TEXT_COLOUR,
    "font.size": 9,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9.5,
    "axes.edgecolor": MUTED_COLOUR,
    "axes.labelcolor": TEXT_COLOUR,
    "xtick.color": TEXT_COLOUR,
    "ytick.color": TEXT_COLOUR,
    "legend.frameon": False,
    "savefig.dpi": 160,
}
_MATPLOTLIB_LOCK = threading.Lock()  # The style is global to the process.
_EMPTY_SVG_METADATA = {"Creator": None, "Date": None, "Format": None, "Type": None}


def write_html_report(
    path: Path, title: str, sections: Sequence[ReportSection], feedback: Feedback | None = None
) -> None:
    """Write `sections` to `path`, omitting those without items."""

    def render_figure(report_figure: ReportFigure) -> str:
        if feedback is not None:
            feedback.check_cancelled()
        return _render_data_uri(report_figure)

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["type_name"] = lambda item: type(item).__name__
    environment.filters["to_table_cell"] = _to_table_cell
    environment.filters["render_figure"] = render_figure
    template = environment.from_string(_TEMPLATE_PATH.read_text(encoding="utf-8"))
    non_empty_sections = [section for section in sections if section.items]
    html = template.render(title=title, sections=non_empty_sections, date=date.today().isoformat())
    path.write_text(html, encoding="utf-8")


@contextmanager
def apply_figure_style(overrides: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Apply the reports' style and any `overrides`. Only one thread at a time draws within this context."""
    with _MATPLOTLIB_LOCK, matplotlib.style.context(["default", _MATPLOTLIB_STYLE, dict(overrides or {})]):
        yield


def format_report_number(value: float) -> str:
    """Format `value` to four significant digits or, from 1,000 upwards, as an integer with grouped digits."""
    if math.isnan(value):
        return MISSING_VALUE
    if 1000 <= abs(value) < 1e15:
        return f"{value:,.0f}".replace(",", "\N{NARROW NO-BREAK SPACE}")
    return f"{value:.4g}"


def _to_table_cell(value: TableCell | str | float) -> TableCell:
    if isinstance(value, TableCell):
        return value
    return TableCell(value if isinstance(value, str) else format_report_number(value))


def _render_data_uri(report_figure: ReportFigure) -> str:
    """Draw `report_figure` and return it as the data URI of an SVG image."""
    # Glyphs that matplotlib's fonts lack are harmless, because the browser renders the text.
    warnings.filterwarnings("ignore", message="Glyph .* missing|Matplotlib currently does not support", module=__name__)
    buffer = io.StringIO()
    with apply_figure_style():
        figure = Figure(figsize=_DEFAULT_FIGURE_SIZE, layout="constrained")
        report_figure.draw(figure)
        figure.savefig(buffer, format="svg", metadata=_EMPTY_SVG_METADATA)
    svg = replace_control_characters(buffer.getvalue())
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
