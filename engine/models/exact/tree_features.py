"""The design matrix of the trees: predictors, their local means, coordinates and linear discriminants."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy import linalg

from ...core.arrays import FloatArray, IntArray
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.samples import TrainingSet
from ...core.storage import StorageKey
from ..hyperparameters import FeatureGroup, MethodConstants


@dataclass(frozen=True)
class TreeFeatureTransform:
    """Standardises the encoded predictors and their local means, and appends the coordinates and the discriminants.

    A tree splits on one feature at a time, so it needs many splits to follow a class boundary that is oblique in
    feature space. Linear discriminants let it do so in one.
    """

    encoding: Annotated[FeatureEncoding, StorageKey("encoding")]
    discriminant_axes: Annotated[FloatArray, StorageKey("projections")]  # (discriminant_count, standardised_count)
    centre: Annotated[FloatArray, StorageKey("centre")]  # (standardised_count, 1) float32
    inverse_std: Annotated[FloatArray, StorageKey("scale")]  # (standardised_count, 1) float32

    def __call__(self, features: FloatArray, spatial_columns: FloatArray) -> FloatArray:
        """Return the column-major float32 design matrix `(point_count, column_count)`.

        `features` is `(point_count, predictor_count)`, and `spatial_columns` comes from `compute_point_features`.
        """
        input_count = len(self.encoding.predictor_indices) + spatial_columns.shape[1]
        columns = np.empty((input_count + len(self.discriminant_axes), len(features)), dtype=np.float32)
        np.concatenate([self.encoding(features).T, spatial_columns.T], out=columns[:input_count])
        standardised_columns = columns[: len(self.centre)]
        standardised_columns -= self.centre
        standardised_columns *= self.inverse_std  # scikit-learn treats differences below 1e-7 as ties.
        # The product is in float64, because the rounding of a float32 product depends on the number of points.
        columns[input_count:] = self.discriminant_axes @ standardised_columns
        return columns.T


def fit_feature_transform(
    training_set: TrainingSet, labels: IntArray, spatial_columns: FloatArray, constants: MethodConstants
) -> tuple[TreeFeatureTransform, dict[FeatureGroup, IntArray]]:
    """Return the transform for `training_set`, and the column indices of each group of features.

    The discriminants separate `labels` `(sample_count,)`. `spatial_columns` comes from `compute_point_features`.
    """
    encoding = fit_encoding(training_set)
    encoded_count = len(encoding.predictor_indices)
    local_mean_count = spatial_columns.shape[1] - constants.coordinate_axis_count
    inputs = np.hstack([encoding(training_set.features), spatial_columns[:, :local_mean_count]], dtype=float)
    centre = inputs.mean(axis=0)
    inverse_std = 1 / np.where(np.ptp(inputs, axis=0) > 0, inputs.std(axis=0), 1)
    standardised_inputs = (inputs - centre) * inverse_std

    extended_axes = _fit_discriminants(standardised_inputs, labels, constants)
    predictor_axes = _fit_discriminants(standardised_inputs[:, :encoded_count], labels, constants)
    transform = TreeFeatureTransform(
        encoding=encoding,
        discriminant_axes=np.vstack([extended_axes, np.pad(predictor_axes, ((0, 0), (0, local_mean_count)))]),
        centre=centre.astype(np.float32)[:, np.newaxis],
        inverse_std=inverse_std.astype(np.float32)[:, np.newaxis],
    )

    column_counts = {
        FeatureGroup.PREDICTORS: encoded_count,
        FeatureGroup.LOCAL_MEANS: local_mean_count,
        FeatureGroup.COORDINATES: constants.coordinate_axis_count,
        FeatureGroup.EXTENDED_DISCRIMINANTS: len(extended_axes),
        FeatureGroup.DISCRIMINANTS: len(predictor_axes),
    }
    columns_by_group: dict[FeatureGroup, IntArray] = {}
    start = 0
    for group, column_count in column_counts.items():
        columns_by_group[group] = np.arange(start, start + column_count)
        start += column_count
    return transform, columns_by_group


def _fit_discriminants(features: FloatArray, labels: IntArray, constants: MethodConstants) -> FloatArray:
    """Return the leading axes `(discriminant_count, column_count)` of a regularised linear discriminant analysis.

    `features` is standardised. Axes that separate `labels` only by chance are dropped: a discriminant is the ridge
    regression of its class means on `features`, so its leave-one-out residuals have a closed form.
    """
    sample_count, column_count = features.shape
    _, class_indices, class_sizes = np.unique(labels, return_inverse=True, return_counts=True)
    class_means = np.column_stack([np.bincount(class_indices, weights=column) / class_sizes for column in features.T])
    between_scatter = class_means.T @ (class_means * class_sizes[:, np.newaxis])
    total_scatter = features.T @ features + constants.discriminant_ridge * sample_count * np.eye(column_count)
    _, eigenvectors = linalg.eigh(between_scatter, total_scatter - between_scatter)
    axis_count = min(constants.max_discriminant_count, len(class_sizes) - 1)
    axes = eigenvectors.T[::-1][:axis_count]
    axes *= sample_count**0.5

    scores = (class_means @ axes.T)[class_indices]
    regression_operator = features @ linalg.inv(total_scatter)
    residuals = scores - features @ (regression_operator.T @ scores)
    leverages = np.einsum("ij,ij->i", features, regression_operator)
    leave_one_out_residuals = residuals / (1 - leverages)[:, np.newaxis]
    explained_in_sample = (scores**2 - residuals**2).sum(axis=0)
    explained_held_out = (scores**2 - leave_one_out_residuals**2).sum(axis=0)
    return axes[explained_held_out > constants.min_discriminant_reliability * explained_in_sample]
