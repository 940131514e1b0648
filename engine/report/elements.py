"""The elements of a report. They are plain data, which `page.write_html_report` renders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class TableCell:
    text: str
    swatch_colour: str = ""  # Shown as a square before `text`.
    secondary_text: str = ""  # Shown in a fainter type after `text`.
    shade_intensity: float = 0  # Of the background, from 0 to 1.
    is_bold: bool = False


type TableRow = Sequence[TableCell | str | float]


@dataclass(frozen=True)
class ReportTable:
    title: str
    header: Sequence[str]
    rows: Sequence[TableRow]
    note: str = ""
    text_column_count: int = 1  # These first columns are aligned as text, and the others as numbers.
    is_compact: bool = False


@dataclass(frozen=True)
class PreformattedText:
    """Text whose line breaks and indentation are preserved."""

    title: str
    text: str


@dataclass(frozen=True)
class ReportFigure:
    title: str
    draw: Callable[["Figure"], None]  # Called with an empty figure when the page is rendered.


type ReportElement = ReportTable | PreformattedText | ReportFigure


@dataclass(frozen=True)
class LegendElement:
    entries: Sequence[TableCell]


@dataclass(frozen=True)
class SummaryMetrics:
    """A few numbers in large type. The `secondary_text` of each is its caption."""

    metrics: Sequence[TableCell]


type SectionItem = str | ReportElement | LegendElement | SummaryMetrics  # A string is a paragraph.


@dataclass(frozen=True)
class ReportSection:
    title: str
    items: Sequence[SectionItem]


@dataclass(frozen=True)
class ModelDescription:
    text: str  # The method and its settings in a few sentences, for the log and the report.
    elements: Sequence[ReportElement] = ()
    files: Mapping[str, bytes] = field(default_factory=dict)  # Extra files for the run directory, by name.
