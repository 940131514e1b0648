"""A small run of four parallel units in a column, and of one unit outside it, whose contacts are known."""

import numpy as np
from editing_survey import make_station, write_stations
from rasters import write_raster

from exactforest import api

SHAPE = (64, 80)
UNITS = ("A", "B", "C", "D")  # From west to east, and from young to old.
CONTACT_COLUMNS = (26, 40, 46)  # The first column of B, of C and of D.
SILL = "Sill"  # Only in the north-western corner.


class LayeredScene:
    """One predictor gives the units. Stations lie in every eighth row from row 4."""

    def __init__(self, directory, **options):
        self.directory = directory
        rows, columns = np.indices(SHAPE)
        self.units = np.array([*UNITS, SILL])[np.searchsorted(CONTACT_COLUMNS, columns, side="right")]
        self.units[:14, :14] = SILL
        unit_numbers = np.searchsorted([*UNITS, SILL], self.units)
        predictor_stack = np.array([unit_numbers, columns + 0.1 * np.sin(rows)], dtype=np.float32)
        station_cells = [(row, column) for row in range(4, SHAPE[0], 8) for column in (3, 10, 19, 33, 43, 56, 72)]
        self.stations = [make_station(cell, self.units[cell]) for cell in station_cells]
        self.station_cells = np.array(station_cells)

        entries = [api.Entry(name, order=str(rank)) for rank, name in enumerate(UNITS, start=1)]
        api.write_class_table(directory / "classes.csv", entries)
        self.options = {
            "predictors": write_raster(directory / "predictors.tif", predictor_stack),
            "class_field": "class",
            "threads": 1,
        }
        self.fit_options = {"class_table": directory / "classes.csv", "trees": 8} | options
        self.run = self.predict("run")

    def predict(self, name, new_stations=(), **options):
        samples = write_stations(self.directory / f"{name}.csv", [*self.stations, *new_stations])
        fit_options = {} if "previous" in options else self.fit_options
        return api.predict(**self.options | fit_options | options, samples=samples, out=self.directory / name)


def get_names(source):
    """Return the class name of each cell of a run or of a live map."""
    codes = source.read("prediction") if isinstance(source, api.ClassRun) else source.prediction()
    return np.array(["", *source.class_names])[codes]
