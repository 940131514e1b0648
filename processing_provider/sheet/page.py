"""Page geometry and the selection of a paper size. Lengths are in millimetres.

The title spans the top of the page. Below it, the main column on the left contains the map, the scale row and any
cross-section, and the side panel on the right contains the legend and the inset. The notes go wherever they leave the
most room for the map.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product

from ...engine.runtime.errors import UserError
from ...engine.runtime.messages import tr
from .items import Box
from .legend import LEGEND_COLUMN_WIDTH_MM
from .options import SheetOptions
from .paper import PAPER_SIZES_MM, MapExtent, Size, format_scale
from .text import BODY_STYLE, TextStyle

PAGE_MARGIN_MM = 10.0
GAP_MM = 5.0
GRID_LABEL_MARGIN_MM = 6.0  # Reserved around the map for the grid annotations.
HEADING_HEIGHT_MM = 5.5
AUTHOR_STYLE = TextStyle(10)

_SCALE_ROW_HEIGHT_MM = 21.0
_MIN_INSET_HEIGHT_MM = 45.0
_MIN_MAP_HEIGHT_MM = 60
_MIN_PRINTED_LENGTH_MM = 20  # Of the map's longer side, at a scale that the user has chosen.
_MIN_MAIN_COLUMN_WIDTH_MM = 150.0  # Fits the scale row and three columns of notes.
_TITLE_SIZE_FACTOR = 0.95  # The title's size in points, divided by the square root of the page's longer side.

# The target length of the map's longer side gives each cell the target size, within these limits.
_TARGET_CELL_SIZE_MM = 0.5
_MIN_TARGET_LENGTH_MM = 140.0
_MAX_TARGET_LENGTH_MM = 600.0


class NotesPosition(Enum):
    BELOW_MAP = auto()  # Side by side.
    BELOW_LEGEND = auto()  # Stacked above the inset.
    BESIDE_LEGEND = auto()  # Stacked above the inset, in a further column of the side panel.


@dataclass(frozen=True)
class PageContent:
    """What a page must hold apart from the map and the legend."""

    title: str
    author: str
    notes: dict[str, str]  # Paragraphs by heading.
    measure_sections_height: Callable[[float], float]  # Of a strip below the scale row, given its width.


@dataclass(frozen=True)
class PageLayout:
    """The geometry of a page of `size`, given its content and the size of its legend."""

    size: Size
    content: PageContent
    notes_position: NotesPosition
    legend_column_count: int
    legend_size: Size

    @property
    def title_style(self) -> TextStyle:
        return TextStyle(round(_TITLE_SIZE_FACTOR * max(self.size) ** 0.5), is_bold=True)

    @property
    def title_lines(self) -> list[str]:
        return self.title_style.wrap_text(self.content.title, self.content_width)

    @property
    def author_lines(self) -> list[str]:
        return AUTHOR_STYLE.wrap_text(self.content.author, self.content_width)

    @property
    def author_top(self) -> float:
        return PAGE_MARGIN_MM + self.title_style.measure_height(self.title_lines) + 1

    @cached_property
    def content_top(self) -> float:
        """The top of the main column and of the side panel."""
        return self.author_top + AUTHOR_STYLE.measure_height(self.author_lines) + GAP_MM

    @property
    def content_bottom(self) -> float:
        return self.size.height - PAGE_MARGIN_MM

    @property
    def content_right(self) -> float:
        return self.size.width - PAGE_MARGIN_MM

    @property
    def content_width(self) -> float:
        return self.size.width - 2 * PAGE_MARGIN_MM

    @property
    def panel_width(self) -> float:
        if self.notes_position is NotesPosition.BESIDE_LEGEND:
            return self.legend_size.width + GAP_MM + LEGEND_COLUMN_WIDTH_MM
        return max(LEGEND_COLUMN_WIDTH_MM, self.legend_size.width + 1)

    @property
    def panel_left(self) -> float:
        return self.content_right - self.panel_width

    @property
    def main_column_width(self) -> float:
        return self.content_width - 2 * GAP_MM - self.panel_width

    @property
    def _free_panel_box(self) -> Box:
        """The part of the side panel that the legend leaves."""
        if self.notes_position is NotesPosition.BESIDE_LEGEND:
            top = self.content_top + GAP_MM / 2
            width = LEGEND_COLUMN_WIDTH_MM
        else:
            top = self.content_top + self.legend_size.height + GAP_MM
            width = self.panel_width
        return Box(self.content_right - width, top, width, self.content_bottom - top)

    @cached_property
    def note_boxes(self) -> list[Box]:
        """The box of each note, including its heading."""
        paragraphs = list(self.content.notes.values())
        if self.notes_position is NotesPosition.BELOW_MAP:
            width = (self.main_column_width + GAP_MM) / len(paragraphs) - GAP_MM
            height = max(_measure_note_height(paragraph, width) for paragraph in paragraphs)
            lefts = (PAGE_MARGIN_MM + index * (width + GAP_MM) for index in range(len(paragraphs)))
            return [Box(left, self.content_bottom - height, width, height) for left in lefts]
        left, top, width, _ = self._free_panel_box
        boxes = []
        for paragraph in paragraphs:
            boxes.append(Box(left, top, width, _measure_note_height(paragraph, width)))
            top += boxes[-1].height + GAP_MM / 2
        return boxes

    @property
    def inset_box(self) -> Box:
        """The space for the inset, including its heading and legend."""
        left, top, width, _ = self._free_panel_box
        if self.notes_position is not NotesPosition.BELOW_MAP:
            top = self.note_boxes[-1].top + self.note_boxes[-1].height + GAP_MM / 2
        return Box(left, top, width, self.content_bottom - top)

    @property
    def section_box(self) -> Box:
        bottom = self.content_bottom
        if self.notes_position is NotesPosition.BELOW_MAP:
            bottom = self.note_boxes[0].top - GAP_MM / 2
        height = self.content.measure_sections_height(self.main_column_width)
        return Box(PAGE_MARGIN_MM, bottom - height, self.main_column_width, height)

    @cached_property
    def max_map_size(self) -> Size:
        free_height = self.section_box.top - self.content_top - _SCALE_ROW_HEIGHT_MM
        return Size(self.main_column_width - 2 * GRID_LABEL_MARGIN_MM, free_height - 2 * GRID_LABEL_MARGIN_MM)

    @property
    def is_feasible(self) -> bool:
        """Whether the legend, the inset, the notes and a map of the minimum size all fit."""
        return (
            self.main_column_width >= _MIN_MAIN_COLUMN_WIDTH_MM
            and self.content_top + self.legend_size.height + 1 <= self.content_bottom
            and self.inset_box.height >= HEADING_HEIGHT_MM + _MIN_INSET_HEIGHT_MM
            and self.max_map_size.height >= _MIN_MAP_HEIGHT_MM
        )


def _measure_note_height(paragraph: str, width: float) -> float:
    return HEADING_HEIGHT_MM + BODY_STYLE.measure_height(BODY_STYLE.wrap_text(paragraph, width)) + 1


def select_page_layout(
    options: SheetOptions,
    extent: MapExtent,
    long_side_cell_count: float,
    content: PageContent,
    legend_sizes: dict[int, Size],
) -> tuple[PageLayout, float]:
    """Return the layout that shows `extent` at the largest scale or at that of `options`, and the scale's denominator.

    Unless `options` names a paper, use the smallest on which the map reaches that scale or its target length, or else
    the largest. `legend_sizes` maps each candidate column count to the legend's size. Raise `UserError` if none fits.
    """
    target_length = min(max(_TARGET_CELL_SIZE_MM * long_side_cell_count, _MIN_TARGET_LENGTH_MM), _MAX_TARGET_LENGTH_MM)
    target_scale = options.scale or 1000 * max(extent.size_m) / target_length
    candidate_names = [options.paper_name] if options.paper_name else list(PAPER_SIZES_MM)

    def compute_scale(page: PageLayout) -> float:
        if options.scale:
            return max(options.scale, extent.compute_exact_scale(page.max_map_size))
        return extent.compute_scale(page.max_map_size)

    def rank_page(page: PageLayout) -> tuple[float, int, float]:
        """Among equal scales, prefer few legend columns, and then little blank space around the map."""
        return compute_scale(page), page.legend_column_count, page.max_map_size.width * page.max_map_size.height

    page = None
    for candidate_name in candidate_names:
        pages = _iterate_feasible_layouts(PAPER_SIZES_MM[candidate_name], content, legend_sizes)
        page = min(pages, key=rank_page, default=None)
        if page is not None and compute_scale(page) <= target_scale:
            break
    if page is None:
        message = tr("The legend and the notes do not fit on {paper}. Choose larger paper, or shorten the texts.")
        raise UserError(message.format(paper=candidate_names[-1]))

    scale = compute_scale(page)
    if options.scale and (scale > options.scale or max(extent.compute_size_mm(scale)) < _MIN_PRINTED_LENGTH_MM):
        message = tr(
            "At {scale} the map is {width:,.0f} × {height:,.0f} mm, which does not suit {paper}. Try {fitting}."
        )
        width, height = extent.compute_size_mm(options.scale)
        fitting_scale = format_scale(extent.compute_scale(page.max_map_size))
        raise UserError(
            message.format(
                scale=format_scale(options.scale),
                width=width,
                height=height,
                paper=candidate_name,
                fitting=fitting_scale,
            )
        )
    return page, scale


def _iterate_feasible_layouts(
    landscape_size: Size, content: PageContent, legend_sizes: dict[int, Size]
) -> Iterator[PageLayout]:
    """Yield the feasible combinations of orientation, position of the notes and legend column count."""
    portrait_size = Size(width=landscape_size.height, height=landscape_size.width)
    for page_size, position, column_count in product((landscape_size, portrait_size), NotesPosition, legend_sizes):
        page = PageLayout(page_size, content, position, column_count, legend_sizes[column_count])
        if page.is_feasible:
            yield page
