"""A finished class run to edit, and helpers that build stroke geometries from cell indices."""

import numpy as np
from arrays import make_random_fields
from osgeo import gdal
from rasters import compute_cell_centres, write_raster
from samples import format_wkt_coordinates, write_sample_csv, write_vector
from scipy import ndimage

from exactforest import api

GRID_SHAPE = (270, 290)  # More than one tile along each axis.
CELL_SIZE = 10
CLASS_NAMES = ("=Gneiss 'banded'", "Granite", "砂岩")
GNEISS, GRANITE, SANDSTONE = CLASS_NAMES


def get_class_code(class_name):
    return CLASS_NAMES.index(class_name) + 1


def get_class_name(class_code):
    return CLASS_NAMES[class_code - 1]


def get_next_class(class_name):
    """Return the class that follows `class_name` in cyclic order."""
    return CLASS_NAMES[(CLASS_NAMES.index(class_name) + 1) % len(CLASS_NAMES)]


def make_point_wkt(row, column):
    """Return the WKT point at the centre of a cell."""
    return f"POINT ({format_wkt_coordinates((row + 0.5, column + 0.5))})"


def make_line_wkt(*cells):
    """Return the WKT line through the centres of `cells`. A half-integer index lies on a cell edge."""
    positions = [(row + 0.5, column + 0.5) for row, column in cells]
    return f"LINESTRING ({format_wkt_coordinates(*positions)})"


def make_station(cell, class_name):
    """Return the (x, y, class name) of a station at the centre of `cell`."""
    ((x, y),) = compute_cell_centres([cell])
    return x, y, class_name


def make_mask(*index_expressions):
    """Return a boolean image of `GRID_SHAPE` that is True at the union of `index_expressions`."""
    mask = np.zeros(GRID_SHAPE, bool)
    for index_expression in index_expressions:
        mask[index_expression] = True
    return mask


def read_unscaled_raster(path):
    with gdal.ExceptionMgr(), gdal.Open(str(path)) as dataset:
        return dataset.ReadAsArray()


def write_layer(path, geometries, columns=None):
    write_vector(path, geometries, columns or {})
    return path


def write_stations(path, stations):
    x, y, class_names = zip(*stations, strict=True)
    return write_sample_csv(path, np.column_stack([x, y]), {"class": class_names})


def render_map(live_map):
    """Return the class codes and the entropy, with -1 for NaN, as (2, row_count, column_count)."""
    return np.array([live_map.prediction(), np.nan_to_num(live_map.entropy(), nan=-1)])


class EditingSurvey:
    """A run with three classes, noisy predictors, a NoData gap, and stations about 16 cells apart.

    `remote_cell` is the interior cell farthest from any station. The run predicts `remote_class` there, and not
    `competing_class`.
    """

    def __init__(self, directory):
        latent_fields = make_random_fields(1, 3, GRID_SHAPE, smoothing_sigma=25)
        predictor_stack = latent_fields + make_random_fields(2, 3, GRID_SHAPE, smoothing_sigma=8)
        predictor_stack[:, 100:112, 100:116] = np.nan
        self.valid_mask = np.isfinite(predictor_stack[0])

        self.station_cells = np.random.default_rng(0).permutation(np.argwhere(self.valid_mask))[:300]
        self.station_index = tuple(self.station_cells.T)  # Selects the stations' cells of an image.
        self.station_codes = latent_fields.argmax(axis=0)[self.station_index] + 1
        self.stations = [
            make_station(cell, get_class_name(class_code))
            for cell, class_code in zip(self.station_cells, self.station_codes, strict=True)
        ]

        self.options = {
            "predictors": write_raster(directory / "predictors.tif", predictor_stack),
            "samples": write_stations(directory / "stations.csv", self.stations),
            "class_field": "class",
            "trees": 8,
        }
        self.run = self.predict(out=directory / "run", runner_up=True)
        assert self.run.class_names == CLASS_NAMES
        self.original_codes = read_unscaled_raster(self.run.prediction)

        self.remote_cell = self._find_remote_cell()
        self.remote_class = get_class_name(self.original_codes[self.remote_cell])
        self.competing_class = get_next_class(self.remote_class)

    def predict(self, **options):
        return api.predict(**(self.options | options))

    def _find_remote_cell(self, margin=50):
        distances = ndimage.distance_transform_edt(self.valid_mask & ~make_mask(self.station_index))
        interior_distances = distances[margin:-margin, margin:-margin]
        row, column = np.unravel_index(interior_distances.argmax(), interior_distances.shape)
        return int(row) + margin, int(column) + margin
