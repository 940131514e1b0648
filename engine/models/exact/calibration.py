"""Calibration of kriged class indicators by multinomial logistic regression (matrix scaling).

Indicator kriging treats each class separately. The regression, which is fitted to leave-one-out estimates, learns which
classes occur together, as adjacent units of a stratigraphic column do.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import scipy
from scipy.special import log_softmax, softmax

from ...core.arrays import FloatArray
from ...core.storage import StorageKey
from ..hyperparameters import MethodConstants

_UNSAMPLED_CLASS_INTERCEPT = -30.0  # Gives a negligible probability.
_MAX_ITER = 50


@dataclass(frozen=True)
class ProbabilityCalibration:
    weights: Annotated[FloatArray, StorageKey("weights")]  # (class_count, class_count)
    intercepts: Annotated[FloatArray, StorageKey("offsets")]  # (class_count,)

    @classmethod
    def fit(cls, estimates: FloatArray, indicators: FloatArray, constants: MethodConstants) -> "ProbabilityCalibration":
        """Regress the true `indicators` on their kriged `estimates`, both `(sample_count, class_count)`.

        The parameter vector holds the deviations from the prior means of a common slope, which is added to the diagonal
        of the weight matrix, of that matrix, and of the intercepts. A class without samples gets no probability.
        """
        class_count = estimates.shape[1]
        prior_variances = np.concatenate(
            [
                [constants.calibration_slope_variance],
                np.full(class_count**2, constants.calibration_weight_variance),
                np.full(class_count, constants.calibration_intercept_variance),
            ]
        )
        prior_intercepts = np.where(indicators.any(axis=0), 0, _UNSAMPLED_CLASS_INTERCEPT)

        def build_calibration(parameters: FloatArray) -> ProbabilityCalibration:
            slope, weights, intercepts = np.split(parameters, [1, 1 + class_count**2])
            diagonal = (constants.calibration_slope_mean + slope) * np.eye(class_count)
            return cls(weights.reshape(class_count, class_count) + diagonal, intercepts + prior_intercepts)

        def compute_negative_log_posterior(parameters: FloatArray) -> tuple[float, FloatArray]:
            log_probabilities = log_softmax(build_calibration(parameters).compute_logits(estimates), axis=1)
            residuals = np.exp(log_probabilities) - indicators
            weight_gradient = estimates.T @ residuals
            gradient = np.concatenate([[weight_gradient.trace()], weight_gradient.ravel(), residuals.sum(axis=0)])
            prior_gradient = parameters / prior_variances
            value = parameters @ prior_gradient / 2 - np.vdot(log_probabilities, indicators)
            return value, gradient + prior_gradient

        result = scipy.optimize.minimize(
            compute_negative_log_posterior,
            np.zeros(len(prior_variances)),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _MAX_ITER},
        )
        return build_calibration(result.x)

    def compute_logits(self, estimates: FloatArray) -> FloatArray:
        return estimates @ self.weights + self.intercepts

    def predict_probabilities(self, estimates: FloatArray, regression_weight: float) -> FloatArray:
        """Return the weighted mean of the regression and of the clipped `estimates` `(point_count, class_count)`."""
        regression_probabilities = softmax(self.compute_logits(estimates), axis=1)
        clipped_estimates = np.maximum(estimates, 0) + 1e-9
        indicator_part = (1 - regression_weight) * clipped_estimates / clipped_estimates.sum(axis=1, keepdims=True)
        return regression_weight * regression_probabilities + indicator_part
