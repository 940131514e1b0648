"""The interfaces of fitted models, classifiers and regressors."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, override

import numpy as np

from ..runtime.feedback import Feedback
from .arrays import FloatArray, IntArray, scatter_to_grid
from .samples import TrainingSet
from .stratigraphy import ColumnOrder
from .windows import Window

INTERVAL_QUANTILES = (0.1, 0.9)  # The prediction interval by which regressors are scored.


class TilePrediction(NamedTuple):
    """A classifier's prediction on one window. Its values at NoData cells are undefined."""

    class_indices: IntArray  # Ascending: the classes whose probability may exceed 0 in the window.
    probabilities: FloatArray  # (len(class_indices), row_count, column_count) float32
    realisations: IntArray | None  # (realisation_count, row_count, column_count) class indices
    predicted_codes: IntArray | None = None  # (row_count, column_count), unless they follow from `probabilities`.


class FittedModel(ABC):
    """The result of fitting. Conditioning is a separate step, which can be repeated with other samples."""

    @abstractmethod
    def condition(self, training_set: TrainingSet, thread_count: int | None, feedback: Feedback) -> "PredictiveModel":
        """Return the model for the grid of `training_set`, conditioned on its hard data."""

    def create_fold_fitter(
        self, thread_count: int | None, feedback: Feedback
    ) -> Callable[[TrainingSet], "PredictiveModel"] | None:
        """Return a function that fits a fold much faster than a full fit, or None if the method has none."""
        return None


class SerialisableModel(FittedModel):
    """A dataclass of arrays, scalars and other such dataclasses, with a `StorageKey` on every field."""

    @abstractmethod
    def refit_trees(self, samples: TrainingSet, thread_count: int | None, feedback: Feedback) -> "SerialisableModel":
        """Return a model with the same hyperparameters, whose trees are fitted to `samples`."""


class PredictiveModel(FittedModel):
    """A model that predicts on one grid. Its methods are called from many threads at once."""

    is_exact = False  # True if it reproduces all hard data without uncertainty.
    requires_features = True  # False if `predict_tile` reads only the NoData mask from `features`.

    @override
    def condition(self, training_set: TrainingSet, thread_count: int | None, feedback: Feedback) -> Self:
        return self

    @abstractmethod
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Predict (point_count, output_count) from finite `features` (point_count, predictor_count) at `cells`."""

    def predict_unconditioned(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Return `predict` without any conditioning that the models of `create_fold_fitter` lack."""
        return self.predict(features, cells)

    def perturb_feature(self, predictor_index: int) -> Self:
        """Return a model whose own neighbourhood means of one predictor, if it has any, are uninformative."""
        return self

    def get_selected_parameters(self) -> dict[str, Any]:
        """Return the tuned and estimated parameters as JSON values, for the entry `choice` of `run.json`."""
        return {}


class Classifier(PredictiveModel):
    """A model whose outputs are the class probabilities."""

    realisation_count = 0
    column_order: ColumnOrder | None = None  # Set if the predicted class is to keep the order of a column.
    extra_raster_names: tuple[str, ...] = ()  # The columns of `predict_extra_rasters`; each is written as NAME.tif.
    output_class_names: tuple[str, ...] | None = None  # Set if they differ from the training set's classes.

    def predict_tile(
        self, features: FloatArray, window: Window, *, include_realisations: bool = False
    ) -> TilePrediction:
        """Predict a `window` that has valid cells from its `features` (predictor_count, row_count, column_count)."""
        valid_mask = np.isfinite(features[0])
        point_features = np.ascontiguousarray(features[:, valid_mask].T)
        cells = np.argwhere(valid_mask) + window.origin
        probabilities = scatter_to_grid(self.predict(point_features, cells).T.astype(np.float32), valid_mask)
        realisations = None
        if include_realisations:
            realisations = scatter_to_grid(self.predict_realisations(point_features, cells).T, valid_mask)
        return TilePrediction(np.arange(len(probabilities)), probabilities, realisations)

    def predict_realisations(self, features: FloatArray, cells: IntArray) -> IntArray:
        """Return class indices (point_count, realisation_count). Required if `realisation_count` is above 0."""
        raise NotImplementedError

    def predict_extra_rasters(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Return (point_count, len(extra_raster_names)). Required if there are any such names."""
        raise NotImplementedError


class Regressor(PredictiveModel):
    """A model of a continuous target, whose first output is the mean."""

    def predict_tile(self, features: FloatArray, window: Window) -> FloatArray:
        """Predict (output_count, row_count, column_count) on `window`, with NaN at NoData cells."""
        valid_mask = np.isfinite(features[0])
        predictions = self.predict(features[:, valid_mask].T, np.argwhere(valid_mask) + window.origin)
        return scatter_to_grid(predictions.T, valid_mask, np.nan)

    def with_inverse_transform(self, quantile_levels: tuple[float, ...], is_log_transformed: bool) -> "Regressor":
        """Return a model that predicts in the target's own units, with `quantile_levels` if it has quantiles."""
        return ExponentiatedRegressor(self) if is_log_transformed else self


class ProbabilisticRegressor(Regressor):
    """A regressor whose outputs are the mean, the standard deviation, quantiles and exceedance probabilities."""

    @abstractmethod
    def with_cutoffs(self, cutoffs: tuple[float, ...]) -> Self:
        """Return a model with the probability of exceeding each of `cutoffs`, given on the modelled scale."""


@dataclass
class ExponentiatedRegressor(Regressor):
    """Back-transforms the predictions of a model of logarithms."""

    log_model: Regressor

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return np.exp(self.log_model.predict(features, cells))

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return self.log_model.get_selected_parameters()


def get_output_class_names(model: PredictiveModel) -> tuple[str, ...] | None:
    """Return the classes that `model` predicts if they differ from its training set's, otherwise None."""
    return model.output_class_names if isinstance(model, Classifier) else None
