"""The parameters and the prior field of a transferred model."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Any, override

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.storage import StorageKey, to_stored_dict
from ...core.windows import Window
from ...geostatistics.anamorphosis import Anamorphosis
from ..exact.parameters import MIN_PROBABILITY, SelectedHyperparameters
from ..exact.prior_field import PriorField
from ..hyperparameters import DEFAULT_CONSTANTS, MethodConstants
from .forest import NonspatialForest

_REPORTED_KEYS = {"seed", "smoothing", "detail", "local_share", "correction_range", "realisations"}


@dataclass(frozen=True, kw_only=True)
class TransferHyperparameters(SelectedHyperparameters):
    # The weight of the forest that is fitted to the target area's samples alone.
    local_forest_weight: Annotated[float, StorageKey("local_share")]


@dataclass(frozen=True)
class TransferParameters:
    hyperparameters: TransferHyperparameters
    constants: MethodConstants = DEFAULT_CONSTANTS

    def get_selected_parameters(self) -> dict[str, Any]:
        return {key: value for key, value in to_stored_dict(self.hyperparameters).items() if key in _REPORTED_KEYS}


class ForestMixture:
    """The weighted sum of the predictions of several forests."""

    def __init__(self, weighted_forests: Sequence[tuple[float, NonspatialForest]]) -> None:
        self._members = [(weight, forest) for weight, forest in weighted_forests if weight > 0]
        _, first_forest = self._members[0]
        self.output_count = first_forest.output_count

    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return reduce(np.add, (weight * forest.predict_points(features, cells) for weight, forest in self._members))

    def predict_window(self, features: FloatArray, window: Window) -> FloatArray:
        return reduce(np.add, (weight * forest.predict_window(features, window) for weight, forest in self._members))


@dataclass(frozen=True)
class _TransferField(PriorField):
    """The sum of `lattice` and of the unsmoothed fraction of `forests`."""

    parameters: TransferParameters
    forests: ForestMixture

    @override
    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        bands = self.lattice.interpolate_points(cells).T
        if len(cells):
            bands = bands + self._scale_forest_outputs(self.forests.predict_points(features, cells).T)
        return self._finalise_outputs(bands).T

    @override
    def predict_window(self, features: FloatArray, window: Window) -> FloatArray:
        unsmoothed_part = self._scale_forest_outputs(self.forests.predict_window(features, window))
        return self._finalise_outputs(self.lattice.interpolate_window(window) + unsmoothed_part)

    def _scale_forest_outputs(self, outputs: FloatArray) -> FloatArray:
        return (self.parameters.hyperparameters.unsmoothed_fraction * outputs).astype(self.lattice.images.dtype)

    @abstractmethod
    def _finalise_outputs(self, bands: FloatArray) -> FloatArray:
        """Convert the sum `bands` `(band_count, ...)` to the outputs of a `PriorField`."""


@dataclass(frozen=True)
class TransferProbabilityField(_TransferField):
    temperature: float

    @override
    def _finalise_outputs(self, bands: FloatArray) -> FloatArray:
        probabilities = np.maximum(bands, MIN_PROBABILITY)  # The kriged residuals can be negative.
        probabilities **= 1 / self.temperature
        return probabilities / probabilities.sum(axis=0)


@dataclass(frozen=True)
class TransferMeanVarianceField(_TransferField):
    """The variance is 1 everywhere, so the quantiles of the errors are those of the scores."""

    anamorphosis: Anamorphosis

    @override
    def _finalise_outputs(self, bands: FloatArray) -> FloatArray:
        return np.concatenate([self.anamorphosis.to_scores(bands), np.ones_like(bands)])
