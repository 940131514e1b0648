"""A small data set for command-line tests of validation and reports, and a parser for the HTML reports.

The class and band names contain spreadsheet formulas, HTML, Matplotlib mathtext and a control character.
"""

import base64
import csv
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
from arrays import make_random_fields, sample_random_cells
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv

CLASS_NAMES = np.array(["花岗岩", "=<b>$x_$</b> & co", "Gneiss"])
PRINTABLE_BAND_NAMES = ("磁力 $\\bad{$", "<script>x</script>")
BAND_NAMES = (*PRINTABLE_BAND_NAMES, "bell\x07")
PREDICTOR_STACK = make_random_fields(1, 3, (40, 50), smoothing_sigma=5)
TRUE_LABELS = CLASS_NAMES[np.digitize(PREDICTOR_STACK[0], (-0.4, 0.4))]
SAMPLE_CELLS = sample_random_cells(0, PREDICTOR_STACK, 200)
TRAINING_CELLS = SAMPLE_CELLS[:120]


def get_cell_values(image, cells):
    rows, columns = cells.T
    return image[rows, columns]


def write_samples(path, cells, labels, **columns):
    return write_sample_csv(path, compute_cell_centres(cells), {"rock": labels, **columns}).path


def prepare_command(task, directory, *extra_arguments, cells=TRAINING_CELLS, labels=None, **columns):
    """Write the inputs to `directory`, and return the argument list that runs `task` into `directory / "out"`.

    `labels` defaults to the true classes of `cells`. `columns` are additional fields of the samples.
    """
    if labels is None:
        labels = get_cell_values(TRUE_LABELS, cells)
    raster_path = write_raster(directory / "stack.tif", PREDICTOR_STACK, band_names=BAND_NAMES).path
    sample_path = write_samples(directory / "train.csv", cells, labels, **columns)
    inputs = ["--predictors", raster_path, "--samples", sample_path, "--class-field", "rock"]
    return [task, *inputs, "--out", str(directory / "out"), "--threads", "1", *map(str, extra_arguments)]


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_label_image(run_directory):
    """Return the predicted class name of every cell, without the apostrophe that escapes a formula."""
    rows = read_csv_rows(run_directory / "classes.csv")
    class_names = np.array([row["class"].removeprefix("'") for row in rows])
    class_codes = read_raster(run_directory / "prediction.tif")[0].astype(int)
    return class_names[class_codes - 1]


class ReportPage(HTMLParser):
    """The contents of the HTML report at `path`. Parsing fails unless every embedded figure is well-formed XML."""

    def __init__(self, path):
        super().__init__()
        self.tags = set()
        self.urls = []
        self.text = ""
        self.figure_text = ""
        self.table_rows = []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.urls += [value for name, value in attributes if name in ("src", "href")]
        match tag:
            case "img":
                _, encoded_svg = dict(attributes)["src"].split(",")
                svg = ElementTree.fromstring(base64.b64decode(encoded_svg))
                self.figure_text += "".join(svg.itertext())
            case "tr":
                self.table_rows.append([])
            case "td":
                self.table_rows[-1].append("")

    def handle_data(self, data):
        self.text += data
        if self.table_rows and self.table_rows[-1]:
            self.table_rows[-1][-1] += data.strip()


def assert_self_contained(page):
    assert page.urls
    assert all(url.startswith("data:") for url in page.urls)


def assert_names_are_escaped(page):
    for name in (*CLASS_NAMES, *PRINTABLE_BAND_NAMES):
        assert name in page.text
    assert "script" not in page.tags
