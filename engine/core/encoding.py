"""One-hot encoding and standardisation of predictor values."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from .arrays import BoolArray, FloatArray, IntArray
from .samples import TrainingSet
from .storage import StorageKey

MAX_ENCODED_CATEGORIES = 64  # Per predictor. It bounds the width of a tile's design matrix.


@dataclass(frozen=True)
class FeatureEncoding:
    """Maps a continuous predictor to one column, and a categorical one to an indicator for each sampled category.

    A category that is unsampled, or not among the `MAX_ENCODED_CATEGORIES` most frequent, is 0 in all the indicators.
    Every field has the shape `(column_count,)`.
    """

    predictor_indices: Annotated[IntArray, StorageKey("predictors")]
    category_codes: Annotated[FloatArray, StorageKey("categories")]  # float32; NaN for a continuous predictor
    centre: Annotated[FloatArray, StorageKey("centre")]  # float32
    scale: Annotated[FloatArray, StorageKey("scale")]  # float32

    def __call__(self, features: FloatArray) -> FloatArray:
        """Encode `features` `(point_count, predictor_count)` as C-contiguous float32 `(point_count, column_count)`."""
        design_matrix = np.take(np.asarray(features, dtype=np.float32), self.predictor_indices, axis=1)
        indicator_columns = np.flatnonzero(self.is_indicator)
        is_category = design_matrix[:, indicator_columns] == self.category_codes[indicator_columns]
        design_matrix[:, indicator_columns] = is_category
        if self.centre.any() or (self.scale != 1).any():
            design_matrix -= self.centre
            design_matrix /= self.scale
        return design_matrix

    @property
    def is_indicator(self) -> BoolArray:
        return np.isfinite(self.category_codes)

    def select_columns(self, index: IntArray | BoolArray) -> "FeatureEncoding":
        return FeatureEncoding(
            self.predictor_indices[index], self.category_codes[index], self.centre[index], self.scale[index]
        )

    def get_column_names(self, predictor_names: tuple[str, ...]) -> list[str]:
        return [
            predictor_names[index] if np.isnan(code) else f"{predictor_names[index]} = {code:.9g}"
            for index, code in zip(self.predictor_indices, self.category_codes, strict=True)
        ]


def fit_encoding(
    training_set: TrainingSet, *, standardise: bool = False, reference_features: FloatArray | None = None
) -> FeatureEncoding:
    """Fit the encoding to `training_set`.

    `standardise` gives each continuous predictor mean 0 and variance 1. The statistics are those of `training_set`, or
    of `reference_features` `(point_count, predictor_count)` if it has at least as many rows. Indicators stay 0 or 1, so
    that two categories are as far apart as two random values of a continuous predictor.
    """
    features = training_set.features
    codes_by_predictor = [
        _find_frequent_categories(values) if is_categorical else np.array([np.nan], dtype=np.float32)
        for values, is_categorical in zip(features.T, training_set.predictor_grid.is_categorical, strict=True)
    ]
    prior_map = training_set.evidence.prior_map
    if prior_map is not None and prior_map.is_dependent:  # At the samples it copies the target, so it gets no column.
        codes_by_predictor[prior_map.predictor_index] = np.empty(0, dtype=np.float32)
    column_counts = [len(codes) for codes in codes_by_predictor]
    predictor_indices = np.repeat(np.arange(len(column_counts)), column_counts)
    category_codes = np.concatenate(codes_by_predictor)

    centre = np.zeros(len(category_codes), dtype=np.float32)
    scale = np.ones(len(category_codes), dtype=np.float32)
    if standardise:
        if reference_features is not None and len(reference_features) >= len(training_set):
            features = reference_features
        is_continuous = np.isnan(category_codes)
        continuous_features = features[:, predictor_indices[is_continuous]]
        has_variance = np.ptp(continuous_features, axis=0) > 0
        centre[is_continuous] = continuous_features.mean(axis=0, dtype=float)
        scale[is_continuous] = np.where(has_variance, continuous_features.std(axis=0, dtype=float), 1)
    return FeatureEncoding(predictor_indices, category_codes, centre, scale)


def _find_frequent_categories(codes: FloatArray) -> FloatArray:
    """Return the `MAX_ENCODED_CATEGORIES` most frequent of `codes`, in ascending order."""
    categories, counts = np.unique(codes, return_counts=True)
    frequency_order = np.argsort(-counts, kind="stable")
    return np.sort(categories[frequency_order[:MAX_ENCODED_CATEGORIES]])
