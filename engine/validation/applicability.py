"""The area of applicability (Meyer and Pebesma, 2021, doi:10.1111/2041-210X.13650)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.metrics import pairwise_distances_argmin_min

from ..core.arrays import BoolArray, FloatArray
from ..core.encoding import FeatureEncoding, fit_encoding
from ..core.samples import TrainingSet
from ..runtime.feedback import Feedback
from .folds import build_fold_splits

_MAX_SAMPLES = 5000  # A point outside the area is compared with every sample.
_MAX_IMPORTANCE_SAMPLES = 2000
_IMPORTANCE_TREE_COUNT = 32
_WHISKER_LENGTH = 1.5  # In interquartile ranges, as in Tukey's box plot.
_FIRST_BATCH_SIZE = 48  # Most points are within the threshold of one of the first few samples.
_BATCH_SIZE = 192
_SQUARED_DISTANCE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class AreaOfApplicability:
    """Detects points whose predictors are unlike those of every sample.

    Predictors are standardised, then weighted by their importance in a forest. A point is outside the area if its
    distance to every sample exceeds the upper whisker of the cross-validated nearest-sample distances, or if it has a
    category that no sample has.
    """

    encoding: FeatureEncoding
    feature_weights: FloatArray  # (column_count,)
    weighted_samples: FloatArray  # (sample_count, column_count), in random order
    distance_threshold: float
    sampled_categories: dict[int, FloatArray]  # The sampled codes of each categorical predictor, by its index.

    @classmethod
    def fit(cls, training_set: TrainingSet, seed: int, feedback: Feedback) -> Self:
        samples = training_set.training_samples.subsample_rows(_MAX_SAMPLES, seed)
        encoding = fit_encoding(samples, standardise=True)
        feature_weights = _compute_feature_weights(
            samples.subsample_rows(_MAX_IMPORTANCE_SAMPLES, seed), encoding, seed
        )
        weighted_samples = encoding(samples.features) * feature_weights

        distances = np.zeros(len(samples))
        for fold in build_fold_splits(samples, seed):
            feedback.check_cancelled()
            _, distances[fold.test_indices] = pairwise_distances_argmin_min(
                weighted_samples[fold.test_indices], weighted_samples[fold.train_indices]
            )
        categorical_indices = np.flatnonzero(samples.predictor_grid.is_categorical).tolist()
        return cls(
            encoding=encoding,
            feature_weights=feature_weights,
            weighted_samples=np.random.default_rng(seed).permutation(weighted_samples),
            distance_threshold=_compute_upper_whisker(distances),
            sampled_categories={index: np.unique(training_set.features[:, index]) for index in categorical_indices},
        )

    def compute_outside_mask(self, features: FloatArray) -> BoolArray:
        """Return whether each row of `features` (point_count, predictor_count) is outside the area."""
        points = self.encoding(features) * self.feature_weights
        distant_indices = np.arange(len(features))
        # Both sides of |point − sample|² > threshold² are reduced by |point|².
        limits = self.distance_threshold**2 + _SQUARED_DISTANCE_TOLERANCE - np.square(points).sum(axis=1)
        batch_starts = range(_FIRST_BATCH_SIZE, len(self.weighted_samples), _BATCH_SIZE)
        for sample_batch in np.split(self.weighted_samples, batch_starts):
            relative_distances = -2 * sample_batch @ points.T
            relative_distances += np.square(sample_batch).sum(axis=1, keepdims=True)
            is_distant = relative_distances.min(axis=0) > limits
            points = points[is_distant]
            limits = limits[is_distant]
            distant_indices = distant_indices[is_distant]
            if len(distant_indices) == 0:
                break

        outside_mask = np.zeros(len(features), bool)
        outside_mask[distant_indices] = True
        for predictor_index, category_codes in self.sampled_categories.items():
            outside_mask |= ~np.isin(features[:, predictor_index], category_codes)
        return outside_mask


def _compute_feature_weights(samples: TrainingSet, encoding: FeatureEncoding, seed: int) -> FloatArray:
    """Return the impurity importance of each column's predictor (column_count,), scaled to a maximum of 1."""
    forest_class = ExtraTreesRegressor if samples.is_regression else ExtraTreesClassifier
    forest = forest_class(
        n_estimators=_IMPORTANCE_TREE_COUNT, max_features="sqrt", min_samples_leaf=2, random_state=seed
    )
    forest.fit(encoding(samples.features), samples.target)
    predictor_importances = np.bincount(encoding.predictor_indices, weights=forest.feature_importances_)
    column_importances = predictor_importances[encoding.predictor_indices]
    if not column_importances.any():
        return np.ones(len(column_importances))
    return column_importances / column_importances.max()


def _compute_upper_whisker(values: FloatArray) -> float:
    lower_quartile, upper_quartile = np.quantile(values, (0.25, 0.75))
    upper_fence = upper_quartile + _WHISKER_LENGTH * (upper_quartile - lower_quartile)
    return float(min(upper_fence, values.max()))
