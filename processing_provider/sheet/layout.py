"""Assembly of the sheet's print layout. Lengths are in millimetres from the top left corner of the page."""

from functools import partial
from typing import TYPE_CHECKING

from qgis.core import QgsLayout, QgsLayoutSize, QgsMapLayer, QgsPrintLayout
from qgis.PyQt.QtCore import QPointF

from ...engine.runtime.messages import replace_control_characters, tr
from .decorations import SCALE_ROW_WIDTH_MM, add_scale_row
from .grids import add_coordinate_grid, add_graticule
from .items import Box, add_label, add_map, add_rule, set_item_box
from .layers import SheetLayers
from .legend import LEGEND_COLUMN_WIDTH_MM, create_inset_legend, create_main_legend, resize_legend
from .notes import format_sheet_notes, get_default_title
from .options import SheetOptions
from .page import (
    AUTHOR_STYLE,
    GAP_MM,
    GRID_LABEL_MARGIN_MM,
    HEADING_HEIGHT_MM,
    PAGE_MARGIN_MM,
    NotesPosition,
    PageContent,
    PageLayout,
    select_page_layout,
)
from .paper import MapExtent
from .sections import add_sections, measure_sections_height
from .text import BODY_STYLE, HEADING_STYLE, SMALL_STYLE

if TYPE_CHECKING:
    from ...engine.sheet.content import SheetContent

_MAX_LEGEND_COLUMNS = 8
_LEGEND_PADDING_MM = 1
_SMALL_GAP_MM = 2
_THICK_RULE_MM = 0.5
_THIN_RULE_MM = 0.15


def build_sheet_layout(
    layout: QgsPrintLayout, content: "SheetContent", layers: SheetLayers, options: SheetOptions
) -> None:
    """Fill the new `layout` with one page that shows `layers`, and name it after its title."""
    title = replace_control_characters(options.title).strip() or get_default_title(content)
    layout.initializeDefaults()
    layout.setName(title)

    extent = MapExtent.from_content(content, layout.project())
    legend = create_main_legend(layout, content, layers)
    legend_sizes = {count: resize_legend(legend, count) for count in range(1, _MAX_LEGEND_COLUMNS + 1)}
    notes = format_sheet_notes(content, options.credits)
    page_content = PageContent(
        title, replace_control_characters(options.author), notes, partial(measure_sections_height, content)
    )
    long_side_cell_count = max(extent.size_m) / min(content.grid.cell_size_m)
    page, scale = select_page_layout(options, extent, long_side_cell_count, page_content, legend_sizes)
    layout.pageCollection().page(0).setPageSize(QgsLayoutSize(page.size.width, page.size.height))

    _add_title(layout, page)
    _add_main_map(layout, page, layers.main_map_layers, extent, scale)
    add_sections(layout, content, page.section_box, scale)
    _add_notes(layout, page)
    _add_rules(layout, page)
    legend.setColumnCount(page.legend_column_count)
    legend_width, legend_height = (length + _LEGEND_PADDING_MM for length in page.legend_size)
    set_item_box(legend, Box(page.panel_left, page.content_top, legend_width, legend_height))
    _add_reliability_inset(layout, page.inset_box, layers.reliability, extent)


def _add_title(layout: QgsLayout, page: PageLayout) -> None:
    width = page.content_width
    add_label(layout, "title", page.title_lines, page.title_style, left=PAGE_MARGIN_MM, top=PAGE_MARGIN_MM, width=width)
    if page.author_lines:
        add_label(
            layout, "author", page.author_lines, AUTHOR_STYLE, left=PAGE_MARGIN_MM, top=page.author_top, width=width
        )


def _add_main_map(
    layout: QgsLayout, page: PageLayout, layers: list[QgsMapLayer], extent: MapExtent, scale: float
) -> None:
    """Add the map at 1:`scale`, centred in its area, with the scale row below it."""
    max_size = page.max_map_size
    width, height = extent.compute_size_mm(scale)
    area_left = PAGE_MARGIN_MM + GRID_LABEL_MARGIN_MM
    area_top = page.content_top + GRID_LABEL_MARGIN_MM
    left = area_left + (max_size.width - width) / 2
    top = area_top + (max_size.height - height) / 2

    map_item = add_map(layout, "map", layers, extent, Box(left, top, width, height))
    layout.setReferenceMap(map_item)
    add_coordinate_grid(map_item, extent, scale)
    add_graticule(map_item, extent, scale)
    row_left = area_left + (max_size.width - SCALE_ROW_WIDTH_MM) / 2
    row_top = top + height + GRID_LABEL_MARGIN_MM + _SMALL_GAP_MM
    add_scale_row(map_item, extent.crs, scale, left=row_left, top=row_top)


def _add_notes(layout: QgsLayout, page: PageLayout) -> None:
    for (heading, paragraph), (left, top, width, _) in zip(page.content.notes.items(), page.note_boxes, strict=True):
        lines = BODY_STYLE.wrap_text(paragraph, width)
        add_label(layout, f"{heading} heading", [heading], HEADING_STYLE, left=left, top=top, width=width)
        add_label(layout, heading, lines, BODY_STYLE, left=left, top=top + HEADING_HEIGHT_MM, width=width)


def _add_rules(layout: QgsLayout, page: PageLayout) -> None:
    """Add the separators below the title, to the left of the side panel and between the map and notes below it."""
    title_y = page.content_top - GAP_MM + 1
    add_rule(layout, QPointF(PAGE_MARGIN_MM, title_y), QPointF(page.content_right, title_y), _THICK_RULE_MM)

    panel_x = page.panel_left - GAP_MM
    add_rule(layout, QPointF(panel_x, page.content_top), QPointF(panel_x, page.content_bottom), _THIN_RULE_MM)

    if page.notes_position is NotesPosition.BELOW_MAP:
        notes_y = page.note_boxes[0].top - _SMALL_GAP_MM
        notes_right = PAGE_MARGIN_MM + page.main_column_width
        add_rule(layout, QPointF(PAGE_MARGIN_MM, notes_y), QPointF(notes_right, notes_y), _THIN_RULE_MM)


def _add_reliability_inset(layout: QgsLayout, box: Box, layer: QgsMapLayer, extent: MapExtent) -> None:
    """Add a small map of `layer` at the bottom of `box`, with its heading, caption and legend."""
    legend = create_inset_legend(layout, layer)
    min_legend_size = resize_legend(legend, column_count=1)
    legend_width = min_legend_size.width + _LEGEND_PADDING_MM
    legend_height = min_legend_size.height + _LEGEND_PADDING_MM
    map_box, legend_box = _arrange_inset(box, extent, legend_width, legend_height)

    caption_top = map_box.top - GAP_MM
    for item_id, text, style, top in (
        ("reliability heading", tr("Reliability"), HEADING_STYLE, caption_top - HEADING_HEIGHT_MM),
        ("reliability caption", tr("Probability of the class shown"), SMALL_STYLE, caption_top),
    ):
        add_label(layout, item_id, [text], style, left=map_box.left, top=top, width=LEGEND_COLUMN_WIDTH_MM)
    add_map(layout, "reliability", [layer], extent, map_box)
    set_item_box(legend, legend_box)


def _arrange_inset(box: Box, extent: MapExtent, legend_width: float, legend_height: float) -> tuple[Box, Box]:
    """Return the boxes of the inset map and its legend. The legend is beside or below, whichever enlarges the map."""
    max_width = LEGEND_COLUMN_WIDTH_MM
    free_height = box.height - HEADING_HEIGHT_MM
    max_height = min(free_height - GAP_MM, max_width + legend_height)  # The gap contains the caption.

    width_m, height_m = extent.size_m
    metres_per_mm_beside = max(width_m / (max_width - legend_width - _SMALL_GAP_MM), height_m / max_height)
    metres_per_mm_below = max(width_m / max_width, height_m / (max_height - legend_height - _SMALL_GAP_MM))
    metres_per_mm = min(metres_per_mm_beside, metres_per_mm_below)
    map_width = width_m / metres_per_mm
    map_height = height_m / metres_per_mm

    left = box.left
    bottom = box.top + box.height
    if metres_per_mm_beside < metres_per_mm_below:
        top = bottom - max(map_height, legend_height)
        legend_box = Box(left + map_width + _SMALL_GAP_MM, top, legend_width, legend_height)
    else:
        top = bottom - (map_height + _SMALL_GAP_MM + legend_height)
        legend_box = Box(left, top + map_height + _SMALL_GAP_MM, legend_width, legend_height)
    return Box(left, top, map_width, map_height), legend_box
