"""The stratigraphic column, and the rule by which a predicted map keeps its order."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from .arrays import FloatArray, IntArray
from .storage import StorageKey

NOT_MODELLED = -1


@dataclass(frozen=True)
class StratigraphicColumn:
    """What the class table states of each unit. The units are the classes, then those that occur only at depth."""

    unit_names: tuple[str, ...]
    ranks: FloatArray  # (unit_count,) lowest for the youngest; NaN if the unit is not in the column.
    series_names: tuple[str, ...]  # Of each unit. The ranks of two series do not interleave.
    thicknesses_m: FloatArray  # (unit_count,) NaN if it is not given.

    def list_series(self) -> list[str]:
        """Return the names of the series, youngest first."""
        unit_indices = np.argsort(self.ranks)[: np.isfinite(self.ranks).sum()]
        return list(dict.fromkeys(self.series_names[index] for index in unit_indices))


@dataclass(frozen=True)
class ColumnOrder:
    """The position of each class in the column, and how far the samples show that the column holds."""

    # Both are (class_count,), and `NOT_MODELLED` outside the column.
    series_indices: Annotated[IntArray, StorageKey("series")]  # From the youngest series.
    layer_indices: Annotated[IntArray, StorageKey("layers")]  # From the bottom of the series. Classes can share one.
    strength: Annotated[float, StorageKey("strength")]  # From 0, if units meet in any order, to 1.

    def select_rows(self, probabilities: FloatArray, class_indices: IntArray) -> IntArray:
        """Return the row of `probabilities` `(len(class_indices), point_count)` to predict at each point.

        The median of the most probable class's series replaces that class, if it has at least 1 − `strength` times its
        probability. Unlike the mode, the median of continuous probabilities passes through every layer in turn.
        """
        mode_rows = probabilities.argmax(axis=0)
        selected_rows = mode_rows.copy()
        series_indices = self.series_indices[class_indices]
        for series_index in np.setdiff1d(series_indices, NOT_MODELLED):
            rows = np.flatnonzero(series_indices == series_index)
            rows = rows[np.argsort(self.layer_indices[class_indices[rows]], kind="stable")]
            layer_indices = self.layer_indices[class_indices[rows]]
            point_indices = np.flatnonzero(series_indices[mode_rows] == series_index)
            series_probabilities = probabilities[np.ix_(rows, point_indices)]
            cumulative = series_probabilities.cumsum(axis=0)
            median_layers = layer_indices[np.count_nonzero(cumulative < cumulative[-1] / 2, axis=0)]
            candidates = series_probabilities * (layer_indices[:, np.newaxis] == median_layers)
            is_accepted = candidates.max(axis=0) >= (1 - self.strength) * series_probabilities.max(axis=0)
            selected_rows[point_indices[is_accepted]] = rows[candidates.argmax(axis=0)[is_accepted]]
        return selected_rows
