"""The fitted stratigraphic model: the parameters of each series, and its weight in the ensemble."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.storage import StorageKey
from ...core.stratigraphy import NOT_MODELLED, ColumnOrder
from ...geostatistics.potential_covariance import PotentialCovariance
from ...geostatistics.potential_field import PotentialField
from .field import SeriesField, StratigraphicField
from .observations import ColumnEvidence

_MIN_PROBABILITY = 1e-6


@dataclass(frozen=True)
class SeriesParameters:
    name: Annotated[str, StorageKey("name")]
    # (unit_count,) from the bottom. A unit of an older series has layer 0, and any other is `NOT_MODELLED`.
    unit_layers: Annotated[IntArray, StorageKey("layers")]
    is_in_series: Annotated[BoolArray, StorageKey("members")]  # (unit_count,)
    covariance: Annotated[PotentialCovariance, StorageKey("covariance")]
    levels: Annotated[FloatArray, StorageKey("levels")]
    level_covariance: Annotated[FloatArray | None, StorageKey("level_covariance")]  # None without levels.

    @property
    def layer_indices(self) -> IntArray:
        """The layers `(unit_count,)` of the series' own units."""
        return np.where(self.is_in_series, self.unit_layers, NOT_MODELLED)


@dataclass(frozen=True)
class StratigraphicModel:
    series: Annotated[tuple[SeriesParameters, ...], StorageKey("series")]  # Youngest first.
    weight: Annotated[float, StorageKey("share")] = 0.0  # In the geometric mean with the rest of the ensemble.
    order_strength: Annotated[float, StorageKey("order_strength")] = 0.0  # See `ColumnOrder.strength`.

    @property
    def column_order(self) -> ColumnOrder:
        layers_by_series = np.array([series.layer_indices for series in self.series])
        layer_indices = layers_by_series.max(axis=0)
        series_indices = np.where(layer_indices == NOT_MODELLED, NOT_MODELLED, layers_by_series.argmax(axis=0))
        return ColumnOrder(series_indices, layer_indices, self.order_strength)

    def condition(self, evidence: ColumnEvidence) -> StratigraphicField:
        cell_size_m = np.array(evidence.samples.predictor_grid.cell_size_m)
        series_fields = []
        for series in self.series:
            observations = evidence.build_observations(
                series.unit_layers, series.is_in_series, series.covariance.is_tabular
            )
            potential = PotentialField(
                series.covariance, series.levels, observations, evidence.faults, series.level_covariance
            )
            series_fields.append(SeriesField(series.name, series.layer_indices, cell_size_m, potential))
        return StratigraphicField(
            unit_names=np.array(evidence.column.unit_names),
            given_thicknesses_m=evidence.column.thicknesses_m,
            series=tuple(series_fields),
            has_elevation=evidence.samples.evidence.elevation_predictor_index is not None,
            error_scale=evidence.constants.field_error_scale,
        )

    def blend_probabilities(self, probabilities: FloatArray, field_probabilities: FloatArray) -> FloatArray:
        """Return the weighted geometric mean of `probabilities` `(point_count, class_count)` and the field's.

        The classes that the field does not model keep their probabilities.
        """
        class_indices = np.flatnonzero(self.column_order.layer_indices[: probabilities.shape[1]] != NOT_MODELLED)
        modelled = np.maximum(probabilities[:, class_indices], _MIN_PROBABILITY)
        means = (
            modelled * (np.maximum(field_probabilities[:, class_indices], _MIN_PROBABILITY) / modelled) ** self.weight
        )
        blended = probabilities.copy()
        blended[:, class_indices] = means * modelled.sum(axis=1, keepdims=True) / means.sum(axis=1, keepdims=True)
        return blended
