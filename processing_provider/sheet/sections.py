"""The cross-sections below the sheet's map. Lengths are in millimetres."""

from typing import TYPE_CHECKING

from qgis.core import QgsLayout, QgsLayoutItemPicture

from .items import Box, set_item_box
from .paper import format_scale, round_up_scale

if TYPE_CHECKING:
    from ...engine.sections.picture import SectionPicture
    from ...engine.sheet.content import SheetContent

_GAP_MM = 1
_MAX_PLOT_ASPECT_RATIO = 0.25  # Of the height of a section to the width of the page's main column.
_MAX_REDUCTION = 3  # A section has the map's scale unless that makes it this many times smaller than it could be.


def measure_sections_height(content: "SheetContent", width: float) -> float:
    """Return the height that the sections need in a column of `width`, whatever the map's scale."""
    return sum(picture.height_mm + _GAP_MM for picture in _create_pictures(content, width, map_scale=0))


def add_sections(layout: QgsLayout, content: "SheetContent", box: Box, map_scale: float) -> None:
    """Draw each section into a file beside the sheet's layers, and stack the pictures from the top of `box`."""
    top = box.top
    for number, picture in enumerate(_create_pictures(content, box.width, map_scale), start=1):
        path = content.polygons_path.with_name(f"section-{number}.png")
        if not path.exists():  # The layout in the project reuses the pictures of the PDF's layout.
            picture.save(path)
        item = QgsLayoutItemPicture(layout)
        item.setId(f"section {number}")
        item.setPicturePath(str(path))
        layout.addLayoutItem(item)
        set_item_box(item, Box(box.left, top, picture.width_mm, picture.height_mm))
        top += picture.height_mm + _GAP_MM


def _create_pictures(content: "SheetContent", width: float, map_scale: float) -> list["SectionPicture"]:
    # The import is deferred, because it loads numpy and matplotlib.
    from ...engine.sections.picture import SIDE_MARGIN_MM, SectionPicture

    pictures = []
    for section in content.sections:
        min_scale = section.compute_min_scale(width - 2 * SIDE_MARGIN_MM, _MAX_PLOT_ASPECT_RATIO * width)
        scale = round_up_scale(min_scale)
        if scale <= map_scale < _MAX_REDUCTION * scale:
            scale = map_scale
        pictures.append(SectionPicture(section, scale, width, content.unit_labels, format_scale(scale)))
    return pictures
