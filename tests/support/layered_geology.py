"""Generated layered geology whose units are known at every depth. Points are a row, a column and an elevation in m."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from arrays import make_training_set, sample_random_cells

from exactforest.engine.core.drill_intervals import DrillIntervals
from exactforest.engine.core.evidence import BeddingMeasurements, Evidence, Fault
from exactforest.engine.core.stratigraphy import StratigraphicColumn
from exactforest.engine.models.hyperparameters import DEFAULT_CONSTANTS
from exactforest.engine.models.stratigraphy.fitting import fit_stratigraphic_model
from exactforest.engine.models.stratigraphy.observations import ColumnEvidence
from exactforest.engine.runtime.feedback import Feedback

SHAPE = (60, 60)
CELL_SIZE_M = 80.0
THICKNESSES_M = (180, 60, 240, 120)  # Of the units between the youngest and the oldest.
CONTACT_LEVELS_M = 300 - np.cumsum([0, *THICKNESSES_M])
BEDDING_NOISE = 0.05  # In each component of a unit pole: about 3°.
FAULT_COLUMN = 24.3
FAULT_DIP = 40
FAULT_THROW_M = 250


def compute_ground_m(rows, columns):
    return 90 * np.sin(rows / 7 + 1) * np.cos(columns / 9) + 40 * np.sin((rows + columns) / 5)


def compute_folds(rows, columns, elevations_m):
    """Return the stratigraphic height in plunging folds, whose limbs dip at up to 35°."""
    return elevations_m + 380 * np.sin(columns / 7 + rows / 25) + 5 * (rows - 30)


def compute_homocline(rows, columns, elevations_m):
    """Return the true stratigraphic height in beds that dip south at 16°."""
    return 0.96 * elevations_m + 0.28 * CELL_SIZE_M * (rows - 30)


def compute_height_above_fault(rows, columns, elevations_m):
    """Return the height above a plane that dips east."""
    return elevations_m + np.tan(np.radians(FAULT_DIP)) * CELL_SIZE_M * (columns - FAULT_COLUMN)


def compute_height_above_unconformity(rows, columns, elevations_m):
    return elevations_m + 9 * (rows - 33)


@dataclass(frozen=True)
class Geology:
    """Six conformable units. Two more, which form a younger series, come first if `has_unconformity`."""

    compute_height: Callable
    has_fault: bool = False
    has_unconformity: bool = False

    @property
    def unit_count(self):
        return 8 if self.has_unconformity else 6

    def get_units(self, points):
        """Return the unit index at `points` `(..., 3)`, which is 0 for the youngest."""
        coordinates = np.moveaxis(points, -1, 0)
        heights_m = self.compute_height(*coordinates)
        if self.has_fault:
            heights_m = heights_m + FAULT_THROW_M * ((compute_height_above_fault(*coordinates) > 0) - 0.5)
        units = np.digitize(heights_m, CONTACT_LEVELS_M)
        if not self.has_unconformity:
            return units
        cover_units = np.digitize(compute_height_above_unconformity(*coordinates), [120, 0])
        return np.where(cover_units < 2, cover_units, units + 2)

    def build_column(self, thicknesses_m=np.nan):
        count = self.unit_count
        series_names = ("cover",) * (count - 6) + ("basin",) * 6
        names = tuple(f"c{index}" for index in range(count))
        return StratigraphicColumn(names, np.arange(count, dtype=float), series_names, np.full(count, thicknesses_m))

    def measure_bedding(self, positions, seed):
        points = drape(positions)
        step_sizes = np.array([1 / CELL_SIZE_M, 1 / CELL_SIZE_M, 1])

        def compute_gradient(function):
            return np.column_stack([function(*(points + step).T) - function(*points.T) for step in np.diag(step_sizes)])

        poles = compute_gradient(self.compute_height)
        if self.has_unconformity:
            is_cover = self.get_units(points) < 2
            poles[is_cover] = compute_gradient(compute_height_above_unconformity)[is_cover]
        poles /= np.linalg.norm(poles, axis=1, keepdims=True)
        poles += np.random.default_rng(seed).normal(0, BEDDING_NOISE, poles.shape)
        poles /= np.linalg.norm(poles, axis=1, keepdims=True)
        return BeddingMeasurements(positions, poles, *np.ones((2, len(points)), dtype=bool))

    def build_faults(self):
        if not self.has_fault:
            return ()
        rows = np.linspace(-1, SHAPE[0], 60)
        columns = np.linspace(0, SHAPE[1], 1200)
        heights_m = compute_height_above_fault(0, columns, compute_ground_m(rows[:, np.newaxis], columns))
        vertices = np.column_stack([rows, columns[np.abs(heights_m).argmin(axis=1)]])
        return (Fault(vertices, dip=FAULT_DIP, dip_direction=90),)

    def drill_holes(self, cells, row_step=0, depth_m=900):
        """Return the logs, to the nearest metre, of holes at `cells` that move south by `row_step` per metre."""
        rows = []
        for hole_index, collar in enumerate(drape(cells)):
            points = collar - np.outer(np.arange(depth_m + 1), [-row_step, 0, 1])
            units = self.get_units(points)
            boundaries = [0, *np.flatnonzero(np.diff(units[:-1])) + 1, depth_m]
            rows += [(hole_index, units[top], points[top], points[base]) for top, base in pairwise(boundaries)]
        return DrillIntervals(tuple(map(str, range(len(cells)))), *map(np.array, zip(*rows, strict=True)))

    def survey(self, station_count=150, bedding_count=50, seed=0):
        """Return random stations, with bedding at some of them, the faults, the column and a DEM as the predictor."""
        stack = compute_ground_m(*np.indices(SHAPE))[np.newaxis].astype(np.float32)
        cells = sample_random_cells(seed, stack, station_count)
        column = self.build_column()
        training_set = make_training_set(
            stack, cells, self.get_units(drape(cells)), cell_size=(CELL_SIZE_M,) * 2, class_names=column.unit_names
        )
        bedding = self.measure_bedding(cells[:bedding_count].astype(float), seed) if bedding_count else None
        evidence = Evidence(faults=self.build_faults(), bedding=bedding, elevation_predictor_index=0, column=column)
        return replace(training_set, evidence=evidence)

    def score_field(self, field, max_depth_m=500):
        """Return the fraction of the volume down to `max_depth_m` in which the most probable unit is the true one."""
        rng = np.random.default_rng(1)
        points = drape(rng.uniform(0, SHAPE[0] - 1, (2000, 2))) - np.outer(rng.uniform(0, max_depth_m, 2000), [0, 0, 1])
        return (field.predict_probabilities(points).argmax(axis=1) == self.get_units(points)).mean()


FOLDS = Geology(compute_folds)
HOMOCLINE = Geology(compute_homocline)
UNCONFORMITY = Geology(compute_folds, has_unconformity=True)
DIPPING_FAULT = Geology(compute_homocline, has_fault=True)


def drape(positions):
    return np.column_stack([positions, compute_ground_m(*positions.T)])


def replace_evidence(training_set, **changes):
    return replace(training_set, evidence=replace(training_set.evidence, **changes))


def fit_field(training_set):
    """Return the potential field alone, without the rest of the ensemble."""
    column = training_set.evidence.column
    evidence = ColumnEvidence(column, training_set, None, training_set.sample_spacing_m, DEFAULT_CONSTANTS)
    return fit_stratigraphic_model(evidence, Feedback()).condition(evidence)
