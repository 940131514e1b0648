"""Estimation of the parameters of the default method for a continuous target, which it models as scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import FloatArray
from ...core.samples import TrainingSet
from ...geostatistics.anamorphosis import Anamorphosis
from ...runtime.feedback import Feedback
from ..hyperparameters import MethodConstants
from ..limits import fit_covariance_with_limits, solve_limits, transform_to_scores
from .error_model import ErrorCalibration, Extrapolation
from .fitting import MemberFits, build_sample_sites, estimate_forest_weight, fit_members, select_length_scales
from .parameters import RegressorParameters, SelectedHyperparameters, blend_with_forest


def fit_regressor_parameters(
    samples: TrainingSet,
    hyperparameters: SelectedHyperparameters,
    user_values: Mapping[str, Any],
    constants: MethodConstants,
    thread_count: int | None,
    feedback: Feedback,
) -> RegressorParameters:
    """Fit a regressor to `samples`. `user_values`, by field of `hyperparameters`, override the estimates."""
    anamorphosis = Anamorphosis.fit(samples.intervals, samples.prediction_bounds, constants.normal_score_weight)
    samples = transform_to_scores(samples, anamorphosis)
    members, scores = _fit_members_to_scores(samples, hyperparameters, constants, thread_count, feedback)
    hyperparameters = select_length_scales(
        hyperparameters, samples, members, constants, min_smoothing_fraction=constants.min_regression_smoothing_fraction
    )
    estimates = members.kriging_estimates
    forest_outputs = members.forest_outputs
    variance_scales = np.array([estimates.unexplained_variance_fraction.mean(), 1])
    if forest_outputs is not None:
        forest_means = forest_outputs[:, :1]
        weight = estimate_forest_weight(members.lattice_estimates, forest_means, members.held_out_target, constants)
        hyperparameters = replace(
            hyperparameters, forest_weight=weight, unsmoothed_fraction=members.unsmoothed_fraction
        )
        variance_scales[1] = forest_outputs[:, 1].mean() or 1
        forest_outputs = forest_outputs / (1, variance_scales[1])
    hyperparameters = replace(hyperparameters, **user_values)

    outputs = np.column_stack([estimates.values, estimates.unexplained_variance_fraction / variance_scales[0]])
    blend_with_forest(outputs, forest_outputs, estimates.nearest_sample_distance, hyperparameters, constants)
    means, variances = outputs.T
    held_out_intervals = samples.intervals[members.held_out_indices]
    calibration = ErrorCalibration.fit(members.held_out_target[:, 0], means, variances, constants)
    extrapolation = Extrapolation.fit(
        scores,
        members.kriging.sites,
        members.covariance,
        estimates.nearest_sample_distance,
        float(calibration.variance_factors.mean()),
        constants,
    )
    return RegressorParameters(
        hyperparameters=hyperparameters,
        covariance=members.covariance,
        category_encoding=members.category_encoding,
        forest=members.forest,
        constants=constants,
        variance_scales=variance_scales,
        anamorphosis=anamorphosis,
        output_anamorphosis=calibration.match_histogram(anamorphosis, held_out_intervals, outputs, constants),
        calibration=calibration,
        extrapolation=extrapolation,
    )


def convert_to_scores(samples: TrainingSet, parameters: RegressorParameters, feedback: Feedback) -> TrainingSet:
    """Return `samples` with their scores as the target. A limit gets its expected score, given these samples alone."""
    samples = transform_to_scores(samples, parameters.anamorphosis)
    if not samples.is_limit.any():
        return samples
    constants = parameters.constants
    spacing_m = parameters.hyperparameters.sample_spacing_m
    sites = build_sample_sites(samples, spacing_m, constants, feedback, parameters.category_encoding)
    solution = solve_limits(samples, sites, parameters.covariance, constants, feedback)
    return replace(samples, target=solution.expected_scores)


def _fit_members_to_scores(
    samples: TrainingSet,
    hyperparameters: SelectedHyperparameters,
    constants: MethodConstants,
    thread_count: int | None,
    feedback: Feedback,
) -> tuple[MemberFits, FloatArray]:
    """Return the members, and the scores `(sample_count,)` against which their errors are measured."""
    if not samples.is_limit.any():
        return fit_members(samples, hyperparameters, constants, thread_count, feedback), samples.target
    sites = build_sample_sites(samples, hyperparameters.sample_spacing_m, constants, feedback)
    covariance, solution = fit_covariance_with_limits(samples, sites, constants, thread_count, feedback)
    imputed_samples = replace(samples, target=solution.expected_scores)
    members = fit_members(imputed_samples, hyperparameters, constants, thread_count, feedback, covariance)

    # The expected scores around a held-out sample depend on it, which would flatter the predictions of it.
    indices = members.held_out_indices
    estimates = members.kriging_estimates
    leakage = np.nan_to_num(estimates.values - solution.held_out_means[indices, np.newaxis])
    forest_outputs = members.forest_outputs
    scores = solution.draw_scores(samples, hyperparameters.seed)
    members = replace(
        members,
        held_out_target=scores[indices, np.newaxis],
        kriging_estimates=estimates._replace(values=estimates.values - leakage),
        lattice_estimates=members.lattice_estimates - leakage,
        forest_outputs=None if forest_outputs is None else forest_outputs - leakage * (1, 0),
    )
    return members, scores
