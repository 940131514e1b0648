"""Fisher's linear discriminant between a target class A and all other samples B.

With S the pooled within-class scatter matrix and d = mean A − mean B, the coefficients solve S c = d. A point x has
the score cᵀx, and is assigned to A above a threshold. Its probability is that of two normal classes with a common
covariance.
"""

from dataclasses import dataclass
from typing import Any, override

import numpy as np
from scipy.special import expit, fdtrc

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier
from ...core.samples import TrainingSet
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.methods import MethodOptions

_COLLINEARITY_TOLERANCE = 1e-9  # A column is collinear if the others leave less than this fraction of its variance.
_MIN_NULL_SPACE_LOADING = 1e-4  # A column with a smaller loading takes no part in a collinearity.
_MIN_TRAINING_ACCURACY = 0.8


@dataclass
class FisherDiscriminant(Classifier):
    extra_raster_names = ("score",)

    encoding: FeatureEncoding
    column_names: list[str]
    group_labels: tuple[str, str]  # Of A and B.
    target_output_index: int  # The column of A in the result of `predict`: 0 or 1.
    group_sizes: tuple[int, int]
    group_means: FloatArray  # (2, column_count)
    coefficients: FloatArray  # (column_count,)
    threshold: float
    training_accuracy: float

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        scores = self.predict_extra_rasters(features, cells)
        target_log_odds = (sum(self.group_sizes) - 2) * (scores - self.threshold)
        signs = (1, -1) if self.target_output_index == 0 else (-1, 1)
        return expit(target_log_odds * signs)

    @override
    def predict_extra_rasters(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return (self.encoding(features) @ self.coefficients)[:, np.newaxis]

    @property
    def contributions(self) -> FloatArray:
        """The terms (column_count,) of cᵀd, the difference between the mean scores of A and B."""
        return self.coefficients * (self.group_means[0] - self.group_means[1])

    @property
    def degrees_of_freedom(self) -> tuple[int, int]:
        """The numerator and denominator degrees of freedom of `f_statistic`."""
        column_count = len(self.column_names)
        return column_count, sum(self.group_sizes) - column_count - 1

    @property
    def f_statistic(self) -> float:
        """The F statistic of Hotelling's two-sample test that A and B have the same mean."""
        size_a, size_b = self.group_sizes
        numerator_df, denominator_df = self.degrees_of_freedom
        factor = size_a * size_b * denominator_df / ((size_a + size_b) * numerator_df)
        return float(factor * self.contributions.sum())

    @property
    def p_value(self) -> float:
        return float(fdtrc(*self.degrees_of_freedom, self.f_statistic))

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {
            "target_class": self.group_labels[0],
            "coefficients": dict(zip(self.column_names, self.coefficients.tolist(), strict=True)),
            "threshold": self.threshold,
            "share_correct": self.training_accuracy,
            "f": self.f_statistic,
            "degrees_of_freedom": list(self.degrees_of_freedom),
            "p_value": self.p_value,
        }


@dataclass
class ConstantClassifier(Classifier):
    """Replaces the discriminant in a fold whose training samples are all in A or all in B."""

    probabilities: FloatArray  # (2,)

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return np.tile(self.probabilities, (len(features), 1))


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> Classifier:
    samples = training_set.training_samples
    target_class_index = _get_target_class_index(samples, options.fisher.target_class)
    target_name = samples.class_names[target_class_index]
    is_binary = len(samples.class_names) == 2
    if is_binary:
        group_labels = (target_name, samples.class_names[1 - target_class_index])
        target_output_index = target_class_index
    else:
        group_labels = (target_name, tr("not {name}").format(name=target_name))
        target_output_index = 0

    is_target = samples.target == target_class_index
    model: Classifier
    if is_target.all():
        model = ConstantClassifier(np.eye(2)[target_output_index])
    elif not is_target.any():
        model = ConstantClassifier(np.eye(2)[1 - target_output_index])
    else:
        weight_threshold = options.fisher.fisher_threshold == "weighted"
        model = _fit_discriminant(samples, is_target, group_labels, target_output_index, weight_threshold)
        if model.training_accuracy < _MIN_TRAINING_ACCURACY:
            feedback.warn(tr("The discriminant separates under 80% of its own training samples: do not rely on it."))
    model.output_class_names = None if is_binary else group_labels
    return model


def _get_target_class_index(samples: TrainingSet, class_name: str | None) -> int:
    """Return the index of `class_name`, which defaults to the rarer of two classes."""
    if class_name is None and len(samples.class_names) == 2:
        return int(np.argmin(np.bincount(samples.target, minlength=2)))
    if class_name is None or class_name.strip() not in samples.class_names:
        message = tr("Fisher's discriminant tells one class from the rest. Set “Target class” to one of: {classes}.")
        raise UserError(message.format(classes=", ".join(samples.class_names)))
    return samples.class_names.index(class_name.strip())


def _fit_discriminant(
    samples: TrainingSet,
    is_target: BoolArray,
    group_labels: tuple[str, str],
    target_output_index: int,
    weight_threshold: bool,
) -> FisherDiscriminant:
    """Fit the discriminant. The threshold is the mean of the two mean scores, by group size if `weight_threshold`."""
    encoding = _drop_redundant_indicators(fit_encoding(samples), samples.features)
    design = encoding(samples.features).astype(float)
    column_names = encoding.get_column_names(samples.predictor_grid.predictor_names)
    if not 0 < len(column_names) < len(samples) - 1:
        message = tr("Fisher's discriminant needs two more samples ({count}) than varying predictors ({columns}).")
        raise UserError(message.format(count=len(samples), columns=len(column_names)))

    target_mean = design[is_target].mean(axis=0)
    other_mean = design[~is_target].mean(axis=0)
    column_norms = _compute_centred_norms(design)
    scaled_residuals = (design - np.where(is_target[:, np.newaxis], target_mean, other_mean)) / column_norms
    scatter_matrix = scaled_residuals.T @ scaled_residuals
    _check_collinearity(scatter_matrix, column_names)
    coefficients = np.linalg.solve(scatter_matrix, (target_mean - other_mean) / column_norms) / column_norms

    group_means = np.array([target_mean, other_mean])
    group_sizes = (int(is_target.sum()), int((~is_target).sum()))
    threshold = float(np.average(group_means @ coefficients, weights=group_sizes if weight_threshold else None))
    is_predicted_target = design @ coefficients > threshold
    return FisherDiscriminant(
        encoding=encoding,
        column_names=column_names,
        group_labels=group_labels,
        target_output_index=target_output_index,
        group_sizes=group_sizes,
        group_means=group_means,
        coefficients=coefficients,
        threshold=threshold,
        training_accuracy=float(np.mean(is_predicted_target == is_target)),
    )


def _check_collinearity(scatter_matrix: FloatArray, column_names: list[str]) -> None:
    """Raise `UserError` if `scatter_matrix` is singular, and name the columns that span its null space."""
    eigenvalues, eigenvectors = np.linalg.eigh(scatter_matrix)
    null_space = eigenvectors[:, eigenvalues < _COLLINEARITY_TOLERANCE]
    is_collinear = np.abs(null_space).max(axis=1, initial=0) > _MIN_NULL_SPACE_LOADING
    if is_collinear.any():
        message = tr(
            "Fisher's discriminant cannot use {names}: within the classes they are constant or collinear (one follows "
            "from the others). Leave out a constant predictor, and one of each collinear set."
        )
        raise UserError(message.format(names=", ".join(np.array(column_names)[is_collinear])))


def _compute_centred_norms(design: FloatArray) -> FloatArray:
    """Return the Euclidean norm of each column of `design` after centring, or 1 for a constant column."""
    return np.where(np.ptp(design, axis=0) > 0, design.std(axis=0) * np.sqrt(len(design)), 1)


def _drop_redundant_indicators(encoding: FeatureEncoding, features: FloatArray) -> FeatureEncoding:
    """Drop each indicator column that is linear in the earlier ones, such as a predictor's last category."""
    indicator_columns = np.flatnonzero(encoding.is_indicator)
    indicators = encoding(features)[:, indicator_columns].astype(float)
    indicators = (indicators - indicators.mean(axis=0)) / _compute_centred_norms(indicators)

    # Gaussian elimination on the correlation matrix: each pivot is the variance that earlier columns leave.
    residual_covariance = indicators.T @ indicators
    keep_mask = ~encoding.is_indicator
    for index, column in enumerate(indicator_columns):
        pivot = residual_covariance[index, index]
        if pivot > _COLLINEARITY_TOLERANCE:
            keep_mask[column] = True
            residual_covariance -= np.outer(residual_covariance[index], residual_covariance[index]) / pivot
    return encoding.select_columns(keep_mask)
