"""A small area with every kind of evidence, for chains of `predict`, updates and `apply`."""

import csv

import numpy as np
from osgeo import gdal, osr
from released_runs import read_raster

from exactforest import api

WEST = 400_000.0
NORTH = 5_000_000.0
CELL_SIZE = 100.0
SIZE = 24
SAMPLE_COUNT = 45
BEDDING_OPTIONS = {"dip_field": "angle", "strike_rule": "left-hand", "declination": 12.0}
EVIDENCE_NAMES = ("old_map", "contacts", "exclusions", "strokes", "faults", "bedding")


def format_vertices(*positions):
    """Return the WKT coordinates of (row, column) `positions`."""
    return ", ".join(f"{WEST + CELL_SIZE * column} {NORTH - CELL_SIZE * row}" for row, column in positions)


def format_line(*positions):
    return f"LINESTRING ({format_vertices(*positions)})"


def format_box(top, left, bottom, right):
    return f"POLYGON (({format_vertices((top, left), (top, right), (bottom, right), (bottom, left), (top, left))}))"


def compute_elevation(cell_size=CELL_SIZE):
    """Return the same smooth surface, in metres, at the centres of cells of any size."""
    count = round(SIZE * CELL_SIZE / cell_size)
    south, east = (np.indices((count, count)) + 0.5) * cell_size
    return 300 + 90 * np.sin(east / 350) + 70 * np.cos(south / 270)


def write_band(path, values, cell_size=CELL_SIZE, unit="", epsg=32632):
    driver = gdal.GetDriverByName("GTiff")
    with (
        gdal.ExceptionMgr(),
        osr.ExceptionMgr(),
        driver.Create(str(path), *values.shape[::-1], 1, gdal.GDT_Float32) as dataset,
    ):
        reference = osr.SpatialReference()
        reference.ImportFromEPSG(epsg)
        dataset.SetSpatialRef(reference)
        dataset.SetGeoTransform((WEST, cell_size, 0, NORTH, 0, -cell_size))
        dataset.GetRasterBand(1).WriteArray(values)
        dataset.GetRasterBand(1).SetUnitType(unit)
    return path


def read_class_names(run):
    return np.array(["", *run.class_names])[read_raster(run.prediction)[0].astype(int)]


def count_features(run):
    """Return the number of features of each kind of evidence that `run` has."""
    with gdal.ExceptionMgr(), gdal.OpenEx(str(run.samples)) as dataset:
        layers = {name: dataset.GetLayerByName(name) for name in EVIDENCE_NAMES}
        return {name: layer.GetFeatureCount() for name, layer in layers.items() if layer is not None}


class Scene:
    def __init__(self, directory, seed=0):
        self.directory = directory
        self.evidence_directory = directory / "evidence"
        self.rng = np.random.default_rng(seed)
        self.elevation = compute_elevation()
        self.landform = 1 + (np.indices((SIZE, SIZE))[1] >= 8)
        self.units = np.where(
            (self.elevation > 330) & (self.landform == 2), "Granite", np.where(self.landform == 1, "Basalt", "Shale")
        )
        self.predictors = self.write_predictors(directory)
        self.sample_cells = np.column_stack(np.divmod(self.rng.permutation(SIZE**2)[:SAMPLE_COUNT], SIZE))
        self._layer_count = 0

    def write_predictors(self, directory, epsg=32632):
        bands = {"dem": self.elevation, "landform": self.landform}
        return [write_band(directory / f"{name}.tif", values, epsg=epsg) for name, values in bands.items()]

    def write_table(self, name, headings, rows):
        self.evidence_directory.mkdir(exist_ok=True)
        return _write_csv(self.evidence_directory / name, headings, rows)

    def write_samples(self, count=SAMPLE_COUNT, coordinate_headings=("x", "y")):
        """Write the first `count` samples. The first three have a grade of 0, and every fifth has the origin float."""
        rows = []
        for index, (row, column) in enumerate(self.sample_cells[:count]):
            grade = 0 if index < 3 else round(self.elevation[row, column] / 15, 2)
            position = (WEST + CELL_SIZE * (column + 0.5), NORTH - CELL_SIZE * (row + 0.5))
            rows.append([*position, self.units[row, column], grade, "outcrop" if index % 5 else "float"])
        return _write_csv(self.directory / "samples.csv", [*coordinate_headings, "unit", "grade", "origin"], rows)

    def write_class_table(self):
        rows = [("Basalt", 1, "landform: 1"), ("Shale", 2, ""), ("Granite", 3, "")]
        return self.write_table("classes.csv", ["name", "order", "only_on"], rows)

    def write_evidence(self, name):
        """Write a new layer for the option `name`, and return the options that read it."""
        row, column = self.rng.uniform(2, SIZE - 7, 2).round(2)
        line = format_line((row, column), (row + 1.3, column + 5))
        point = f"POINT ({format_vertices((row, column))})"
        box = format_box(row, column, row + 4, column + 4)
        halves = [[format_box(0, 0, SIZE, column), "Basalt"], [format_box(0, column, SIZE, SIZE), "Shale"]]
        headings, rows, options = {
            "old_map": (["legend"], halves, {"old_field": "legend", "old_map_trust": 0.3}),
            "contacts": (["a", "b"], [[line, "Granite", "Shale"]], {"left_field": "a", "right_field": "b"}),
            "exclusions": (["absent"], [[box, "Shale"]], {"exclusion_field": "absent"}),
            "strokes": (["class"], [[box, "Granite"], [point, "Shale"]], {}),
            "faults": (["code"], [[line, "T"]], {"fault_type_field": "code", "fault_types": ["T"]}),
            "bedding": (["angle", "strike"], [[point, 30, 40]], BEDDING_OPTIONS),
            "more_samples": (["rock", "grade"], [[point, "Shale", 21]], {"more_fields": ["rock"]}),
        }[name]
        path = self.write_table(f"{name}-{self._layer_count}.csv", ["WKT", *headings], rows)
        self._layer_count += 1
        return {name: path, **options}

    def predict(self, out, count=SAMPLE_COUNT, **options):
        defaults = {"predictors": self.predictors, "samples": self.write_samples(count), "class_field": "unit"}
        if not options.get("previous"):
            defaults["trees"] = 8
        return api.predict(**defaults | options, threads=1, out=self.directory / out)


def _write_csv(path, headings, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([headings, *rows])
    return path
