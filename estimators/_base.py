"""The behaviour that the classifier and the regressor share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from ..engine.core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ..engine.core.constraints import Origin
from ..engine.core.model import PredictiveModel
from ..engine.core.samples import PredictorGrid, TrainingSet
from ..engine.core.windows import Window, iterate_tiles
from ..engine.models.registry import fit_and_condition
from ..engine.observations.cell_assignments import NO_INDEX
from ..engine.observations.thinning import compute_training_mask
from ..engine.runtime.feedback import Feedback
from ..engine.runtime.threads import limit_blas_threads, map_parallel
from ..engine.settings.methods import MethodOptions
from ..engine.validation.cross_validation import predict_in_batches
from ._grid import build_array_grid
from ._validation import (
    format_indices,
    get_column_names,
    resolve_n_jobs,
    resolve_seed,
    validate_categorical_features,
    validate_option_range,
    validate_predictors,
    validate_transform,
)

_TILE_SIZE = 256


class BaseExactForest[Model: PredictiveModel](BaseEstimator):
    """Validates the grid and the coordinates, and fits the engine's model."""

    _model: Model

    def __init__(
        self,
        predictors: ArrayLike | None = None,
        transform: Sequence[float] | None = None,
        *,
        categorical_features: Sequence[int] | None = None,
        n_estimators: int | None = None,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.predictors = predictors
        self.transform = transform
        self.categorical_features = categorical_features
        self.n_estimators = n_estimators
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _start_fit(self, X: ArrayLike) -> IntArray:
        """Discard any earlier fit, validate the parameters, and return the cell (sample_count, 2) of each sample."""
        for attribute in ("_model", "feature_names_in_"):
            self.__dict__.pop(attribute, None)
        self._features = validate_predictors(self.predictors)
        self._transform = validate_transform(self.transform)
        self._thread_count = resolve_n_jobs(self.n_jobs)
        self._seed = resolve_seed(self.random_state)
        if self.n_estimators is not None:
            validate_option_range(self.n_estimators, "n_estimators", "trees")

        self.n_features_in_ = 2
        if column_names := get_column_names(X):
            self.feature_names_in_ = np.array(column_names, object)
        return self._find_cells(X)

    def _find_cells(self, X: ArrayLike) -> IntArray:
        """Return the (row, column) of each point of `X`. Raise `ValueError` for points that have no predictors."""
        column_names = get_column_names(X)
        fitted_names = list(getattr(self, "feature_names_in_", ()))
        if column_names and fitted_names and column_names != fitted_names:
            raise ValueError(f"X must have the columns {fitted_names} that it had in fit, got {column_names}.")
        coordinates = check_array(X, dtype=np.float64, input_name="X")
        if coordinates.shape[1] != 2:
            raise ValueError(f"X must have shape (n_samples, 2), with the columns x and y, got {coordinates.shape}.")

        x_origin, cell_width, _, y_origin, _, cell_height = self._transform
        cells = np.floor((coordinates[:, ::-1] - (y_origin, x_origin)) / (cell_height, cell_width))
        row_count, column_count = self._features.shape[1:]
        is_outside = ((cells < 0) | (cells >= (row_count, column_count))).any(axis=1)
        if is_outside.any():
            raise ValueError(
                f"X has points outside the grid, in the rows {format_indices(is_outside)}. The grid spans x from "
                f"{x_origin:.10g} to {x_origin + column_count * cell_width:.10g} and y from {y_origin:.10g} to "
                f"{y_origin + row_count * cell_height:.10g}. Check transform and the order of the columns."
            )
        cells = cells.astype(np.int64)
        is_nodata = np.isnan(self._features[0, cells[:, 0], cells[:, 1]])
        if is_nodata.any():
            raise ValueError(
                f"X has points in cells where predictors is NaN, in the rows {format_indices(is_nodata)}. "
                "Remove those points, or fill the gaps in predictors."
            )
        return cells

    def _fit_model(self, cells: IntArray, target: AnyArray, class_names: tuple[str, ...]) -> Any:
        """Fit and condition the default method on `target` at `cells`, which are distinct and sorted."""
        sample_count = len(cells)
        if sample_count < 2:
            raise ValueError(f"X must have points in at least 2 cells, got n_samples={sample_count}.")
        training_set = TrainingSet(
            cells=cells,
            target=target,
            is_hard_data=np.ones(sample_count, bool),
            is_training_sample=np.ones(sample_count, bool),
            groups=np.arange(sample_count),
            origins=np.full(sample_count, Origin.FIELD),
            features=self._sample_features(cells),
            predictor_grid=self._build_grid(),
            class_names=class_names,
        )
        training_mask = compute_training_mask(training_set, np.full(sample_count, NO_INDEX))
        training_set = replace(training_set, is_training_sample=training_mask)
        method_options = MethodOptions.from_flat_dict(
            {"seed": self._seed, "threads": self._thread_count, "trees": self.n_estimators}
        )
        return fit_and_condition("exact", training_set, method_options, Feedback())

    def _build_grid(self) -> PredictorGrid:
        _, cell_width, _, _, _, cell_height = self._transform
        is_categorical = validate_categorical_features(self.categorical_features, len(self._features))
        return build_array_grid(self._features, (abs(cell_height), abs(cell_width)), is_categorical)

    def _sample_features(self, cells: IntArray) -> FloatArray:
        return np.ascontiguousarray(self._features[:, cells[:, 0], cells[:, 1]].T)

    def _predict_points(self, X: ArrayLike) -> FloatArray:
        check_is_fitted(self)
        cells = self._find_cells(X)
        with limit_blas_threads():
            return predict_in_batches(self._model, self._sample_features(cells), cells, Feedback())

    def _predict_image(
        self, predict_tile: Callable[[FloatArray, Window], AnyArray], band_count: int, dtype: DTypeLike
    ) -> AnyArray:
        """Assemble (band_count, row_count, column_count) from `predict_tile`. NoData cells hold arbitrary values."""
        grid_shape = self._features.shape[1], self._features.shape[2]
        image = np.zeros((band_count, *grid_shape), dtype)

        def fill_window(window: Window) -> None:
            features = self._features[:, *window.slices].copy()
            if np.isfinite(features[0]).any():
                image[:, *window.slices] = predict_tile(features, window)

        list(map_parallel(fill_window, iterate_tiles(grid_shape, _TILE_SIZE), self._thread_count, Feedback()))
        return image

    def _get_nodata_mask(self) -> BoolArray:
        return np.isnan(self._features[0])
