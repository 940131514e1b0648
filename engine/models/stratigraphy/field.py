"""The potential fields of a column's series, conditioned on the evidence of one run.

Points are `(point_count, 3)`: a fractional row and column, which are integers at the centre of a cell, and an elevation
in metres.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import BoolArray, FloatArray, IntArray, subsample_evenly
from ...core.storage import StorageKey
from ...core.stratigraphy import NOT_MODELLED
from ...geostatistics.potential_field import PotentialField

_GRADIENT_STEP_M = 0.5
_MIN_GRADIENT = 1e-9
_MAX_GRADIENT_POINT_COUNT = 50  # In one layer.
_VERTICAL_STEP_M = 0.1


@dataclass(frozen=True)
class SeriesField:
    """One conformable series. Unless it is the oldest, its layer 0 holds no unit and stands for the older series."""

    name: Annotated[str, StorageKey("name")]
    layer_indices: Annotated[IntArray, StorageKey("layers")]  # (unit_count,) from the bottom, or `NOT_MODELLED`.
    cell_size_m: Annotated[FloatArray, StorageKey("cell_size")]
    potential: Annotated[PotentialField, StorageKey("potential")]

    @property
    def levels(self) -> FloatArray:
        """The ascending values `(layer_count − 1,)` of the field on the contacts. Element i is the top of layer i."""
        return self.potential.levels

    def predict(self, points: FloatArray) -> FloatArray:
        """Return the means and the standard deviations `(2, point_count)` of the field."""
        return self.potential.predict(points * [*self.cell_size_m, 1])

    def predict_with_level_errors(self, points: FloatArray) -> FloatArray:
        """Return `predict`, with standard deviations that include the errors of the estimated thicknesses."""
        return self.potential.predict(points * [*self.cell_size_m, 1], include_level_errors=True)

    def predict_elevation_stds_m(self, points: FloatArray) -> FloatArray:
        """Return the standard deviation of the elevation of the contact through each of `points`.

        It is that of the field less its level, over the field's vertical gradient.
        """
        means, stds = self.predict_with_level_errors(points)
        changes = np.abs(self.predict_means(points + np.array([0, 0, _VERTICAL_STEP_M])) - means)
        return stds * _VERTICAL_STEP_M / np.maximum(changes, np.finfo(np.float32).eps)

    def predict_means(self, points: FloatArray) -> FloatArray:
        return self.potential.predict(points * [*self.cell_size_m, 1], include_stds=False)[0]

    def estimate_thicknesses_m(self) -> FloatArray:
        """Return the true thickness `(layer_count,)` of each layer where it is observed, or NaN if it is unbounded.

        It is the difference between two levels, divided by the median length of the field's gradient.
        """
        observations = self.potential.observations.select_rows(self.potential.observations.is_value)
        if len(self.levels) < 2:
            return np.full(len(self.levels) + 1, np.nan)
        points_by_layer = []
        for layer_index in range(1, len(self.levels)):
            # The index of a contact is that of the layer above it.
            points = observations.points[np.isin(observations.upper_indices - layer_index, (0, 1))]
            points = points if len(points) else observations.points
            points_by_layer.append(subsample_evenly(points, _MAX_GRADIENT_POINT_COUNT))
        stencils = np.vstack(points_by_layer) + _GRADIENT_STEP_M * np.eye(4, 3)[:, np.newaxis]
        values = self.potential.predict(stencils.reshape(-1, 3), include_stds=False)[0].reshape(4, -1)
        gradients = (values[:3] - values[3]) / _GRADIENT_STEP_M
        if self.potential.covariance.is_tabular:  # Removes the local stretch, so that the result is a mean.
            gradients /= np.maximum(gradients[2], _MIN_GRADIENT)
        lengths_by_layer = np.split(np.linalg.norm(gradients, axis=0), np.cumsum([*map(len, points_by_layer)])[:-1])
        thicknesses_m = np.diff(self.levels) / [np.median(lengths) for lengths in lengths_by_layer]
        return np.pad(thicknesses_m, 1, constant_values=np.nan)


@dataclass(frozen=True)
class StratigraphicField:
    unit_names: Annotated[NDArray[np.str_], StorageKey("units")]  # The classes, then the units only at depth.
    given_thicknesses_m: Annotated[FloatArray, StorageKey("thicknesses")]  # (unit_count,) NaN if it is not given.
    series: Annotated[tuple[SeriesField, ...], StorageKey("series")]  # Youngest first.
    has_elevation: Annotated[bool, StorageKey("has_elevation")]  # If False, all observations lie at 0 m.
    error_scale: Annotated[float, StorageKey("error_scale")]  # Of the Student t errors, in standard deviations.

    @property
    def is_modelled(self) -> BoolArray:
        """Whether each unit is a layer of a series."""
        return np.any([series.layer_indices != NOT_MODELLED for series in self.series], axis=0)

    def predict_probabilities(self, points: FloatArray) -> FloatArray:
        """Return the probabilities `(point_count, unit_count)`, which sum to 1 over the modelled units."""
        return self.compute_probabilities([series.predict(points) for series in self.series])

    def compute_probabilities(self, moments_by_series: Sequence[FloatArray]) -> FloatArray:
        """Return the probabilities of `predict_probabilities` from the result of `SeriesField.predict` for each."""
        point_count = moments_by_series[0].shape[1]
        probabilities = np.zeros((len(self.unit_names), point_count))
        remainder = np.ones(point_count)  # The probability of lying below all younger series.
        for series, (means, stds) in zip(self.series, moments_by_series, strict=True):
            scores = (series.levels[:, np.newaxis] - means) / (self.error_scale * stds)
            layer_probabilities = remainder * np.diff(_compute_student_cdf(scores), axis=0, prepend=0, append=1)
            unit_indices = np.flatnonzero(series.layer_indices != NOT_MODELLED)
            layers = series.layer_indices[unit_indices]
            probabilities[unit_indices] = layer_probabilities[layers] / np.bincount(layers)[layers, np.newaxis]
            remainder = layer_probabilities[0]
        return np.maximum(probabilities.T, 0)


def _compute_student_cdf(scores: FloatArray) -> FloatArray:
    """Return the distribution function of Student's t with 2 degrees of freedom. Its tails allow for faults."""
    return 0.5 + scores / (2 * np.sqrt(2 + scores**2))
