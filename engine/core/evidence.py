"""Geological evidence other than samples.

Positions are fractional (row, column) indices, which are integers at the centre of a cell.
"""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import BoolArray, FloatArray, IntArray
from .drill_intervals import DrillIntervals
from .stratigraphy import StratigraphicColumn
from .uncertain_labels import UncertainLabels
from .windows import Window


@dataclass(frozen=True)
class BeddingMeasurements:
    positions: FloatArray  # (measurement_count, 2)
    poles: FloatArray  # (measurement_count, 3) unit normals toward the younger beds: grid south, grid east and up
    # (measurement_count,) Where False, the sign of the pole means nothing: the beds may young either way along it.
    is_way_up_known: BoolArray
    has_dip: BoolArray  # (measurement_count,) False for a trend, whose pole is horizontal and gives only the strike.


@dataclass(frozen=True)
class Fault:
    """One fault trace, with the attributes that its layer states. A text is empty and an angle NaN if unknown."""

    vertices: FloatArray  # (vertex_count, 2)
    dip: float = math.nan  # In degrees, above 0 and at most 90.
    dip_direction: float = math.nan  # In degrees clockwise from grid north. It may be only a compass point.
    type: str = ""
    name: str = ""
    confidence: str = ""


@dataclass(frozen=True)
class PriorMap:
    """An existing geological map, held as a categorical predictor: 0 where it has no unit, and units from 1."""

    predictor_index: int
    unit_names: tuple[str, ...]  # A unit that matches a class of the run has that class's spelling.
    weight: float | None = None  # From 0 to 1, or None to estimate it from the samples.
    is_dependent: bool = False  # True if it was drawn from the samples, which can then neither test nor weigh it.


class ExclusionProvider(Protocol):
    """The cells from which classes are excluded. No cell excludes the class of its own hard data, or every class."""

    @property
    def control_cells(self) -> IntArray:
        """A subsample `(control_count, 2)` of the excluded cells, spread over every point, line and outline."""

    @property
    def control_classes(self) -> IntArray:
        """The index `(control_count,)` of the class that is excluded from each of `control_cells`."""

    def compute_point_masks(self, features: FloatArray, cells: IntArray, /) -> dict[int, BoolArray]:
        """Return exclusion masks `(point_count,)` by class index, for `features` `(point_count, predictor_count)`."""

    def compute_window_masks(self, features: FloatArray, window: Window, /) -> dict[int, BoolArray]:
        """Return exclusion masks `(row_count, column_count)` by class index, for the raster `features`. Thread-safe."""

    def with_hard_data(self, cells: IntArray, target: IntArray, /) -> "ExclusionProvider":
        """Return the same exclusions with the sorted `cells`, of the classes `target`, as the only hard data."""


@dataclass(frozen=True)
class Evidence:
    """The evidence of one run, except contacts, which are samples with `Origin.CONTACT`."""

    faults: tuple[Fault, ...] = ()
    bedding: BeddingMeasurements | None = None
    elevation_predictor_index: int | None = None
    elevation_unit_m: float = 1.0
    column: StratigraphicColumn | None = None
    drill_intervals: DrillIntervals | None = None  # Its class indices refer to the units of `column`.
    prior_map: PriorMap | None = None
    exclusions: ExclusionProvider | None = None
    uncertain_labels: UncertainLabels | None = None  # Of the samples with `Origin.UNCERTAIN`.

    def compute_ruled_out_mask(self, cells: IntArray, class_count: int) -> BoolArray:
        """Return a mask `(point_count, class_count)` of the classes that binding alternatives rule out at `cells`."""
        if self.uncertain_labels is None:
            return np.zeros((len(cells), class_count), bool)
        return self.uncertain_labels.compute_ruled_out_mask(cells, class_count)

    def get_elevations_m(self, bands: FloatArray) -> FloatArray:
        """Return the elevations from the predictors `bands` `(predictor_count, ...)`. Without a DEM they are 0."""
        if self.elevation_predictor_index is None:
            return np.zeros(bands.shape[1:])
        return bands[self.elevation_predictor_index].astype(float) * self.elevation_unit_m
