"""The unconditioned outputs of a model at any cell of one grid.

The smooth part is interpolated from a lattice. The unsmoothed part, if there is one, is evaluated at each cell.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol, override

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.lattice import Lattice
from ...core.windows import Window
from ..hyperparameters import MethodConstants
from ..stratigraphy.field import StratigraphicField
from .parameters import ClassifierParameters, FittedParameters, RegressorParameters, SelectedHyperparameters
from .prior_map import NO_CLASS, PriorMapEncoder
from .spatial_features import SpatialFeatures


class FitSummary(Protocol):
    """The fitted parameters that conditioning needs."""

    @property
    def hyperparameters(self) -> SelectedHyperparameters: ...
    @property
    def constants(self) -> MethodConstants: ...
    def get_selected_parameters(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class PriorField(ABC):
    """A field of class probabilities, or of the mean and the variance of a continuous target."""

    parameters: FitSummary
    lattice: Lattice

    @property
    def requires_features(self) -> bool:
        """False if the outputs depend only on `lattice`."""
        return True

    @abstractmethod
    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Predict `(point_count, output_count)` from `features` `(point_count, predictor_count)` at `cells`."""

    @abstractmethod
    def predict_window(self, features: FloatArray, window: Window) -> FloatArray:
        """Predict `(output_count, row_count, column_count)` from the raster `features` on `window`."""

    def predict_probable_classes(
        self, features: FloatArray, window: Window, min_probability: float, is_required: BoolArray
    ) -> tuple[IntArray, FloatArray]:
        """Return the indices of the classes that matter on `window`, and the raster of their probabilities.

        A class matters if it exceeds `min_probability` anywhere, or if `is_required` `(class_count,)` is True for it.
        """

        def select_classes(raster: FloatArray) -> IntArray:
            return np.flatnonzero((raster.max(axis=(1, 2)) > min_probability) | is_required)

        if self.requires_features:
            probabilities = self.predict_window(features, window)
            class_indices = select_classes(probabilities)
            return class_indices, probabilities[class_indices]
        # An interpolated value never exceeds those of the nodes, so the other classes need no interpolation.
        class_indices = select_classes(self.lattice.get_node_values(window))
        return class_indices, self.lattice.interpolate_window(window, class_indices)


@dataclass(frozen=True)
class _EnsembleField(PriorField):
    """The prior field of the default method. Its private methods take arrays whose first axis is the band."""

    parameters: FittedParameters
    spatial_features: SpatialFeatures

    @property
    @override
    def requires_features(self) -> bool:
        return self.parameters.hyperparameters.unsmoothed_fraction > 0

    @override
    def predict_points(self, features: FloatArray, cells: IntArray) -> FloatArray:
        outputs = self.lattice.interpolate_points(cells)
        forest = self.parameters.forest
        if forest is not None and self.parameters.hyperparameters.unsmoothed_fraction > 0:
            self._add_forest(outputs.T, forest.predict_points(features, cells, self.spatial_features).T)
        self._finalise_outputs(outputs.T, features.T)
        return outputs

    @override
    def predict_window(self, features: FloatArray, window: Window) -> FloatArray:
        outputs = self.lattice.interpolate_window(window)
        forest = self.parameters.forest
        if forest is not None and self.parameters.hyperparameters.unsmoothed_fraction > 0:
            self._add_forest(outputs, forest.predict_window(features, window, self.spatial_features))
        self._finalise_outputs(outputs, features)
        return outputs

    def _add_forest(self, output_bands: FloatArray, forest_bands: FloatArray) -> None:
        output_bands += self.parameters.hyperparameters.unsmoothed_forest_weight * forest_bands

    def _finalise_outputs(self, output_bands: FloatArray, feature_bands: FloatArray) -> None:
        """Apply any further steps to `output_bands` in place."""


@dataclass(frozen=True)
class ProbabilityField(_EnsembleField):
    """The class probabilities. If it does not require features, `lattice` must hold sharpened probabilities."""

    parameters: ClassifierParameters
    prior_map_encoder: PriorMapEncoder | None
    stratigraphic_field: StratigraphicField | None  # It is already part of `lattice`.

    @property
    @override
    def requires_features(self) -> bool:
        return super().requires_features or self.prior_map_encoder is not None

    @override
    def _finalise_outputs(self, output_bands: FloatArray, feature_bands: FloatArray) -> None:
        self._add_prior_map(output_bands, feature_bands)
        if self.requires_features:
            self.parameters.sharpen_probabilities(output_bands)

    def _add_prior_map(self, probability_bands: FloatArray, feature_bands: FloatArray) -> None:
        encoder = self.prior_map_encoder
        map_parameters = self.parameters.prior_map_parameters
        if encoder is None or map_parameters is None:
            return
        class_weights = np.full(len(probability_bands), map_parameters.unsmoothed_weight)
        if map_parameters.weight > 0:
            class_weights[encoder.unsampled_class_mask] += 1  # These units stay as the map shows them.
        map_classes = encoder.get_class_indices(feature_bands)
        cell_counts = np.bincount(map_classes.ravel() - NO_CLASS)[1:]
        for class_index in np.flatnonzero(cell_counts):
            probability_bands[class_index] += np.float32(class_weights[class_index]) * (map_classes == class_index)


@dataclass(frozen=True)
class MeanVarianceField(_EnsembleField):
    """The mean and the error variance of the score of a continuous target."""

    parameters: RegressorParameters

    @override
    def _add_forest(self, output_bands: FloatArray, forest_bands: FloatArray) -> None:
        self.parameters.normalise_forest_variance(forest_bands[1])
        super()._add_forest(output_bands, forest_bands)

    @override
    def _finalise_outputs(self, output_bands: FloatArray, feature_bands: FloatArray) -> None:
        self.parameters.calibration.calibrate_bands(output_bands)
