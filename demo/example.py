"""The data classes of a synthetic example, and the random field generator that both examples use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..engine.core.arrays import FloatArray, IntArray
from ..engine.core.samples import Legend
from ..engine.settings.class_table import Entry

ELEVATION_NAME = "elevation"  # Of the predictor that holds the heights, in an example with evidence.


class ExampleFault(NamedTuple):
    vertices: FloatArray  # (vertex_count, 2) fractional row and column.
    dip: int  # In degrees.
    dip_direction: int  # In degrees clockwise from north.


class ExampleBedding(NamedTuple):
    cells: IntArray  # (reading_count, 2) row and column.
    dip: FloatArray  # (reading_count,) in degrees.
    dip_direction: FloatArray  # (reading_count,) in degrees clockwise from north.


@dataclass(frozen=True)
class ExampleEvidence:
    """Geological evidence in addition to the stations."""

    class_table: tuple[Entry, ...]  # With the stratigraphic column.
    fault: ExampleFault
    bedding: ExampleBedding
    prior_map: IntArray  # (row_count, column_count) class indices.
    section_vertices: FloatArray  # (vertex_count, 2) fractional row and column of a line of section.


@dataclass(frozen=True)
class ExampleDataset:
    """Predictors and samples on a grid whose true classes are known."""

    predictors: FloatArray  # (predictor_count, row_count, column_count), float32.
    predictor_names: tuple[str, ...]
    true_classes: IntArray  # (row_count, column_count) class indices.
    legend: Legend
    sample_cells: IntArray  # (sample_count, 2) row and column, without duplicates.
    cell_size_m: float
    evidence: ExampleEvidence | None = None
    second_day_cells: IntArray | None = None  # (station_count, 2) Further stations, for an update.

    @property
    def target(self) -> IntArray:
        """The class index of each sample, `(sample_count,)`."""
        return self.true_classes[self.sample_cells[:, 0], self.sample_cells[:, 1]]


def simulate_gaussian_field(
    generator: np.random.Generator, shape: tuple[int, int], covariance: Callable[[FloatArray], FloatArray]
) -> FloatArray:
    """Simulate a stationary zero-mean Gaussian field of `shape` by circulant embedding on a grid of twice the size.

    `covariance` is a function of the distance in cells. Negative eigenvalues of the embedding are set to zero.
    """
    row_count, column_count = shape
    row_lags = _compute_periodic_lags(2 * row_count)
    column_lags = _compute_periodic_lags(2 * column_count)
    distances = np.hypot(row_lags[:, np.newaxis], column_lags)
    eigenvalues = np.fft.rfft2(covariance(distances)).real.clip(min=0)
    noise_spectrum = np.fft.rfft2(generator.normal(size=distances.shape))
    return np.fft.irfft2(np.sqrt(eigenvalues) * noise_spectrum)[:row_count, :column_count]


def _compute_periodic_lags(period: int) -> IntArray:
    """Return the distance from index 0 to each index of a ring of `period` cells."""
    indices = np.arange(period)
    return np.minimum(indices, period - indices)
