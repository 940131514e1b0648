"""Helpers that export a sheet and read its PDF with Poppler, which comes with QGIS. Lengths are in millimetres."""

import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from matplotlib.image import imread
from qgis.core import QgsLayoutItem, QgsLayoutItemPage, QgsProject
from qgis.PyQt.QtCore import QRectF
from qgis_layers import run_algorithm

from exactforest.engine.io.tables.spreadsheet import read_csv, write_csv

FAST_OPTIONS = {"method": "forest", "trees": 8}

_MM_PER_POINT = 25.4 / 72
_PIXELS_PER_MM = 2
_GRID_LABEL_MARGIN_MM = 6
_MIN_PAGE_MARGIN_MM = 9


class NamedBox(NamedTuple):
    name: str  # A word, or the id of a layout item.
    box: QRectF


class Sheet:
    """The content of an exported PDF and the geometry of its layout. It stays valid after the project is cleared."""

    def __init__(self, pdf_path, layout):
        self.pdf_path = pdf_path
        self.layout_name = layout.name()
        self.text = read_pdf_text(pdf_path)
        self.words, self.page_box = _read_pdf_words(pdf_path)
        self.items = [
            NamedBox(item.id(), item.mapRectToScene(item.rect()))
            for item in layout.items()
            if isinstance(item, QgsLayoutItem) and not isinstance(item, QgsLayoutItemPage)
        ]
        self.map_box = dict(self.items)["map"]
        self.map_extent = layout.itemById("map").extent()

    @property
    def printed_scale(self):
        """The denominator of the scale that is printed on the sheet."""
        return int(re.search(r"1:(\d+( \d{3})*)", self.text)[1].replace(" ", ""))

    def get_word_centre(self, word):
        centre = dict(self.words)[word].center()
        return np.array([centre.x(), centre.y()])

    def to_page_coordinates(self, x, y):
        mm_per_map_unit = self.map_box.width() / self.map_extent.width()
        page_x = self.map_box.left() + mm_per_map_unit * (x - self.map_extent.xMinimum())
        page_y = self.map_box.top() + mm_per_map_unit * (self.map_extent.yMaximum() - y)
        return np.array([page_x, page_y])

    def render_lightness(self, pixels_per_mm):
        """Return the page's HSL lightness (row_count, column_count), from 0 to 255."""
        dpi = pixels_per_mm * 25.4
        subprocess.run(["pdftoppm", "-png", "-r", str(dpi), "-singlefile", self.pdf_path, self.pdf_path], check=True)
        colours = 255 * imread(f"{self.pdf_path}.png")[..., :3]
        return (colours.min(axis=2) + colours.max(axis=2)) / 2

    def measure_lightness(self, map_points):
        """Return the median lightness of nine pixels around each of `map_points`."""
        image = self.render_lightness(_PIXELS_PER_MM)
        medians = []
        for x, y in map_points:
            column, row = (_PIXELS_PER_MM * self.to_page_coordinates(x, y)).astype(int).tolist()
            medians.append(np.median(image[row - 2 : row + 3 : 2, column - 2 : column + 3 : 2]))
        return medians


def copy_format_1_run(output_directory):
    return shutil.copytree(Path(__file__).parents[1] / "stored" / "format-1", output_directory / "run")


def set_class_table_columns(run_directory, **columns):
    """Add or replace `columns` in the run's class table. Each has one value for each class."""
    path = run_directory / "classes.csv"
    rows = read_csv(path)
    for column_name, values in columns.items():
        for row, value in zip(rows, values, strict=True):
            row[column_name] = value
    write_csv(path, list(rows[0]), [row.values() for row in rows])


def export_sheet(run_directory, **parameters):
    """Run the algorithm `sheet`, writing sheet.pdf beside `run_directory`, and return the `Sheet`."""
    pdf_path = run_directory.parent / "sheet.pdf"
    results = run_algorithm("sheet", RUN=str(run_directory), OUTPUT=str(pdf_path), **parameters)
    return Sheet(results["OUTPUT"], QgsProject.instance().layoutManager().layoutByName(results["LAYOUT"]))


def read_pdf_text(pdf_path):
    text = subprocess.check_output(["pdftotext", "-raw", pdf_path, "-"], encoding="utf-8")
    return " ".join(text.replace("ﬁ", "fi").split())


def assert_no_collisions(sheet):
    """Assert that no two words or items overlap, that all are clear of the page's edge, and each word is in an item."""
    item_boxes = []
    for item_id, box in sheet.items:
        margin = _GRID_LABEL_MARGIN_MM if item_id == "map" else 0
        item_boxes.append(NamedBox(item_id, _expand_box(box, margin + 0.01)))  # A rule has no area of its own.
    word_boxes = [NamedBox(word, _expand_box(box, -0.25)) for word, box in sheet.words]
    assert len(word_boxes) > 60
    assert len(item_boxes) > 15

    printable_box = _expand_box(sheet.page_box, -_MIN_PAGE_MARGIN_MM)
    for named_boxes in (word_boxes, item_boxes):
        names_in_margin = [name for name, box in named_boxes if not printable_box.contains(box)]
        assert names_in_margin == [], names_in_margin
        overlapping_pairs = [
            (first.name, second.name)
            for first, second in combinations(named_boxes, 2)
            if first.box.intersects(second.box)
        ]
        assert overlapping_pairs == [], overlapping_pairs

    containers = [_expand_box(box, 0.7) for _, box in item_boxes]
    stray_words = [word for word in sheet.words if not any(container.contains(word.box) for container in containers)]
    assert stray_words == [], stray_words


def _read_pdf_words(pdf_path):
    """Return a `NamedBox` for each word of the one-page PDF, and the box of the page."""
    document = ElementTree.fromstring(subprocess.check_output(["pdftotext", "-bbox", pdf_path, "-"]))
    (page,) = document.findall(".//{*}page")
    words = []
    for word in page:
        left, top, right, bottom = (float(word.get(key)) * _MM_PER_POINT for key in ("xMin", "yMin", "xMax", "yMax"))
        words.append(NamedBox(word.text, QRectF(left, top, right - left, bottom - top)))
    page_width, page_height = (float(page.get(key)) * _MM_PER_POINT for key in ("width", "height"))
    return words, QRectF(0, 0, page_width, page_height)


def _expand_box(box, margin):
    return box.adjusted(-margin, -margin, margin, margin)
