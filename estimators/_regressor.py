"""The scikit-learn regressor."""

import warnings
from functools import partial
from typing import Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from ..engine.core.arrays import FloatArray
from ..engine.models.exact.regressor import ConditionedRegressor
from ._base import BaseExactForest
from ._validation import (
    format_indices,
    group_by_cell,
    validate_option_range,
    validate_target,
)


class ExactForestRegressor(RegressorMixin, BaseExactForest[ConditionedRegressor]):
    """A random forest blended with kriging, and conditioned to reproduce every sample.

    This is the method `exact` of the command `exactforest predict-values`. It chooses its own hyperparameters.
    If no sample is negative, no prediction is.

    Parameters
    ----------
    predictors : array-like of shape (n_bands, n_rows, n_columns) or (n_rows, n_columns)
        The predictor rasters. A cell that is NaN or masked in any band is NoData.
    transform : sequence of 6 floats or affine.Affine, default=None
        The GDAL geotransform ``(x_origin, cell_width, 0, y_origin, 0, cell_height)``, in a projected CRS.
        If None, x counts columns and y counts rows from the corner of the first cell.
    categorical_features : sequence of int, default=None
        The indices of the bands that hold category codes.
    n_estimators : int, default=None
        The number of trees. If None, it is chosen from the number of samples.
    n_jobs : int, default=None
        The number of threads. None means 1, and -1 means all cores. It does not affect the result.
    random_state : int, RandomState instance or None, default=None
        Controls the trees and the realisations. An int has the effect of the command's ``--seed``.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns of `X`, which is 2.
    feature_names_in_ : ndarray of shape (2,)
        The column names of `X`. Defined only if `X` was a data frame with string column names.

    Notes
    -----
    The score on the training samples is 1 by construction. Estimate the error on held-out samples, for example with
    `sklearn.model_selection.cross_val_score`.

    Examples
    --------
    >>> import numpy as np
    >>> from exactforest.estimators import ExactForestRegressor
    >>> elevation = np.add.outer(np.arange(20.0), np.arange(30.0))
    >>> model = ExactForestRegressor(predictors=elevation, random_state=0)
    >>> coordinates = [[2.5, 3.5], [8.5, 1.5], [21.5, 15.5], [27.5, 12.5]]
    >>> model.fit(coordinates, [1.0, 2.0, 8.0, 9.0]).predict(coordinates).round(3).tolist()
    [1.0, 2.0, 8.0, 9.0]
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model and condition it on the samples.

        Parameters
        ----------
        X : array-like of shape (n_samples, 2)
            The x and y coordinates of the samples. Each must lie in a cell that has predictors.
        y : array-like of shape (n_samples,)
            The measured values. Different values in the same cell are averaged, with a warning.

        Returns
        -------
        self : ExactForestRegressor
        """
        sample_cells = self._start_fit(X)
        values = validate_target(y, sample_cells, dtype=np.float64)
        groups = group_by_cell(sample_cells)
        is_averaged = groups.find_conflicts(values)
        if is_averaged.any():
            message = f"y has different values within one cell, in the rows {format_indices(is_averaged)}."
            warnings.warn(f"{message} The model reproduces their mean.", UserWarning, stacklevel=2)
        cell_means = np.bincount(groups.cell_indices, values) / np.bincount(groups.cell_indices)
        self._model = self._fit_model(groups.cells, cell_means, class_names=())
        return self

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[False] = False) -> FloatArray: ...
    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True]) -> tuple[FloatArray, FloatArray]: ...
    def predict(self, X: ArrayLike, return_std: bool = False) -> FloatArray | tuple[FloatArray, FloatArray]:
        """Predict the mean, and optionally the standard deviation.

        Parameters
        ----------
        X : array-like of shape (n_points, 2)
            The x and y coordinates. Each point must lie in a cell that has predictors.
        return_std : bool, default=False
            Whether to return the standard deviation too.

        Returns
        -------
        mean : ndarray of shape (n_points,)
        std : ndarray of shape (n_points,)
            Only if `return_std` is True. It is 0 in a sampled cell.
        """
        mean, std = self._predict_points(X)[:, :2].T
        return (mean, std) if return_std else mean

    @overload
    def predict_grid(self, return_std: Literal[False] = False) -> FloatArray: ...
    @overload
    def predict_grid(self, return_std: Literal[True]) -> tuple[FloatArray, FloatArray]: ...
    def predict_grid(self, return_std: bool = False) -> FloatArray | tuple[FloatArray, FloatArray]:
        """Predict the mean of every cell, and optionally the standard deviation.

        Parameters
        ----------
        return_std : bool, default=False
            Whether to return the standard deviation too.

        Returns
        -------
        mean : ndarray of shape (n_rows, n_columns)
            NoData cells are NaN.
        std : ndarray of shape (n_rows, n_columns)
            Only if `return_std` is True.
        """
        check_is_fitted(self)
        image = self._predict_image(lambda *tile: self._model.predict_tile(*tile)[:2], 2, np.float64)
        image[:, self._get_nodata_mask()] = np.nan
        mean, std = image
        return (mean, std) if return_std else mean

    def simulate(self, n_realisations: int = 1) -> FloatArray:
        """Draw maps that each reproduce every sample. Repeated calls return the same maps.

        Parameters
        ----------
        n_realisations : int, default=1
            The number of maps. A greater number adds maps, and leaves the first ones as they were.

        Returns
        -------
        realisations : float32 ndarray of shape (n_realisations, n_rows, n_columns)
            NoData cells are NaN. Their mean and standard deviation tend to those of `predict_grid`.
        """
        check_is_fitted(self)
        validate_option_range(n_realisations, "n_realisations", "realisations")
        simulate_tile = partial(self._model.simulate_tile, realisation_count=n_realisations)
        realisations = self._predict_image(simulate_tile, n_realisations, np.float32)
        realisations[:, self._get_nodata_mask()] = np.nan
        return realisations
