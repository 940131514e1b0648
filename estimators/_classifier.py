"""The scikit-learn classifier."""

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..engine.core.arrays import AnyArray, FloatArray, IntArray
from ..engine.core.model import Classifier
from ..engine.core.samples import MAX_CLASSES
from ..engine.core.windows import Window
from ._base import BaseExactForest
from ._validation import format_indices, group_by_cell, validate_option_range, validate_target


class ExactForestClassifier(ClassifierMixin, BaseExactForest[Classifier]):
    """A random forest blended with indicator kriging, and conditioned to reproduce every sample.

    This is the method `exact` of the command `exactforest predict`. It chooses its own hyperparameters.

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
    classes_ : ndarray of shape (n_classes,)
        The sorted class labels.
    n_features_in_ : int
        The number of columns of `X`, which is 2.
    feature_names_in_ : ndarray of shape (2,)
        The column names of `X`. Defined only if `X` was a data frame with string column names.

    Notes
    -----
    The score on the training samples is 1 by construction. Estimate the accuracy on held-out samples, for example
    with `sklearn.model_selection.cross_val_score`.

    Examples
    --------
    >>> import numpy as np
    >>> from exactforest.estimators import ExactForestClassifier
    >>> elevation = np.add.outer(np.arange(20.0), np.arange(30.0))
    >>> model = ExactForestClassifier(predictors=elevation, random_state=0)
    >>> coordinates = [[2.5, 3.5], [8.5, 1.5], [21.5, 15.5], [27.5, 12.5]]
    >>> model.fit(coordinates, ["shale", "shale", "granite", "granite"]).predict([[3.5, 3.5]]).tolist()
    ['shale']
    >>> model.simulate(n_realisations=5).shape
    (5, 20, 30)
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model and condition it on the samples.

        Parameters
        ----------
        X : array-like of shape (n_samples, 2)
            The x and y coordinates of the samples. Each must lie in a cell that has predictors.
        y : array-like of shape (n_samples,)
            The class labels. Samples in the same cell must have the same label.

        Returns
        -------
        self : ExactForestClassifier
        """
        sample_cells = self._start_fit(X)
        labels = validate_target(y, sample_cells, dtype=None)
        check_classification_targets(labels)
        classes, class_indices = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"y must have at least 2 classes, got 1 class: {classes.tolist()}.")
        if len(classes) > MAX_CLASSES:
            raise ValueError(f"y must have at most {MAX_CLASSES} classes, got {len(classes)}.")

        groups = group_by_cell(sample_cells)
        target = class_indices[groups.first_sample_indices]
        is_conflict = groups.find_conflicts(class_indices)
        if is_conflict.any():
            raise ValueError(
                f"y has different labels within one cell, in the rows {format_indices(is_conflict)}, and no map can "
                "honour them all. Keep one label in each cell, or use predictors with smaller cells."
            )
        class_names = tuple(map(str, classes))
        self._model = self._fit_model(groups.cells, target, class_names)
        self.classes_ = classes
        return self

    def predict_proba(self, X: ArrayLike) -> FloatArray:
        """Predict the class probabilities.

        Parameters
        ----------
        X : array-like of shape (n_points, 2)
            The x and y coordinates. Each point must lie in a cell that has predictors.

        Returns
        -------
        probabilities : ndarray of shape (n_points, n_classes)
            The columns follow `classes_`. In a sampled cell the observed class has probability 1.
        """
        probabilities = self._predict_points(X).astype(np.float64)
        return probabilities / probabilities.sum(axis=1, keepdims=True)  # Removes float32's rounding from the sums.

    def predict(self, X: ArrayLike) -> AnyArray:
        """Predict the most probable class.

        Parameters
        ----------
        X : array-like of shape (n_points, 2)
            The x and y coordinates. Each point must lie in a cell that has predictors.

        Returns
        -------
        labels : ndarray of shape (n_points,)
        """
        class_indices = self.predict_proba(X).argmax(axis=1)
        return self.classes_[class_indices]

    def predict_grid(self) -> np.ma.MaskedArray:
        """Predict the most probable class of every cell.

        Returns
        -------
        labels : masked array of shape (n_rows, n_columns)
            NoData cells are masked.
        """
        check_is_fitted(self)

        def predict_tile(features: FloatArray, window: Window) -> IntArray:
            tile = self._model.predict_tile(features, window)
            return tile.class_indices[tile.probabilities.argmax(axis=0)]

        return self._to_labels(self._predict_image(predict_tile, 1, np.uint16)[0])

    def predict_proba_grid(self) -> FloatArray:
        """Predict the class probabilities of every cell.

        Returns
        -------
        probabilities : ndarray of shape (n_classes, n_rows, n_columns)
            The bands follow `classes_`. NoData cells are NaN.
        """
        check_is_fitted(self)

        def predict_tile(features: FloatArray, window: Window) -> FloatArray:
            tile = self._model.predict_tile(features, window)
            probabilities = np.zeros((len(self.classes_), *window.shape), np.float32)
            probabilities[tile.class_indices] = tile.probabilities
            return probabilities

        image = self._predict_image(predict_tile, len(self.classes_), np.float32)
        image[:, self._get_nodata_mask()] = np.nan
        return image

    def simulate(self, n_realisations: int = 1) -> np.ma.MaskedArray:
        """Draw class maps that each honour every sample. Repeated calls return the same maps.

        Parameters
        ----------
        n_realisations : int, default=1
            The number of maps. A greater number adds maps, and leaves the first ones as they were.

        Returns
        -------
        realisations : masked array of shape (n_realisations, n_rows, n_columns)
            The class labels. NoData cells are masked.
        """
        check_is_fitted(self)
        validate_option_range(n_realisations, "n_realisations", "realisations")
        model = copy(self._model)
        model.realisation_count = n_realisations

        def predict_tile(features: FloatArray, window: Window) -> IntArray:
            return np.asarray(model.predict_tile(features, window, include_realisations=True).realisations)

        return self._to_labels(self._predict_image(predict_tile, n_realisations, np.uint16))

    def _to_labels(self, class_indices: IntArray) -> np.ma.MaskedArray:
        nodata_mask = np.broadcast_to(self._get_nodata_mask(), class_indices.shape).copy()
        return np.ma.MaskedArray(self.classes_[class_indices], nodata_mask)
