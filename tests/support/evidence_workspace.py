"""A small synthetic area onto which tests load evidence. Geometries are given as (row, column) of cell centres."""

import numpy as np
from rasters import write_raster
from samples import write_vector

from exactforest import api
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.conversion import validate_options
from exactforest.engine.settings.execution import ExecutionOptions
from exactforest.engine.settings.predict import PredictSettings
from exactforest.engine.workflow.inputs import load_inputs

GRID_SHAPE = (40, 60)
CELL_SIZE = 10
# 200 km east of the central meridian at 60° north, so that grid north differs from true north.
WEST = 700_000
NORTH = 6_660_000
STATION_COUNT = 24


class EvidenceWorkspace:
    """Granite in the west and shale in the east, with a station in rows and columns 5, 15, 25, ...

    The predictors are "dem", and the categorical "landform", which is 1 in the north half and 2 in the south half.
    """

    def __init__(self, directory):
        self.directory = directory
        self._layer_count = 0

        rows, columns = np.indices(GRID_SHAPE)
        bands = {"dem": columns + np.random.default_rng(0).normal(0, 3, GRID_SHAPE), "landform": 1 + rows // 20}
        for name, values in bands.items():
            write_raster(directory / f"{name}.tif", values.astype("f4"), origin=(WEST, NORTH))
        stations = [
            (make_point(row, column), "Granite" if column < 30 else "Shale")
            for row in range(5, 40, 10)
            for column in range(5, 60, 10)
        ]
        self.options = {
            "predictors": [directory / f"{name}.tif" for name in bands],
            "categorical": ["landform"],
            "samples": self.write_layer(["unit"], stations),
            "class_field": "unit",
        }

    def write_layer(self, fields, features):
        """Write a GeoPackage of text `fields`. Each of `features` is (WKT or None, *values)."""
        self._layer_count += 1
        path = self.directory / f"layer{self._layer_count}.gpkg"
        geometries, *columns = zip(*features, strict=True)
        texts_by_field = {field: map(str, column) for field, column in zip(fields, columns, strict=True)}
        write_vector(path, geometries, texts_by_field)
        return path

    def write_class_table(self, text):
        path = self.directory / "table.csv"
        path.write_text(text)
        return path

    def load_inputs(self, **options):
        options = self.options | {"out": self.directory / "out"} | options
        settings = PredictSettings.from_flat_dict(validate_options(PredictSettings.get_options(), options))
        return load_inputs(settings, ExecutionOptions(), Feedback())

    def predict(self, run_name, **options):
        return api.predict(**self.options, out=self.directory / run_name, trees=8, **options)


def make_point(row, column):
    return f"POINT ({_format_coordinates([(row, column)])})"


def make_line(*vertices):
    return f"LINESTRING ({_format_coordinates(vertices)})"


def make_box(first_row, first_column, last_row, last_column):
    """Return a polygon around the cells from (`first_row`, `first_column`) to (`last_row`, `last_column`)."""
    top = first_row - 0.5
    left = first_column - 0.5
    bottom = last_row + 0.5
    right = last_column + 0.5
    ring = [(top, left), (top, right), (bottom, right), (bottom, left), (top, left)]
    return f"POLYGON (({_format_coordinates(ring)}))"


def get_statuses(inputs, evidence_name):
    return inputs.evidence_log.feature_sets[evidence_name].status.tolist()


def _format_coordinates(vertices):
    return ", ".join(
        f"{WEST + CELL_SIZE * (column + 0.5)} {NORTH - CELL_SIZE * (row + 0.5)}" for row, column in vertices
    )
