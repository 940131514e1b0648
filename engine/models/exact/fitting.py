"""Estimation of the parameters of the default method.

Every weight is estimated from held-out predictions: leave-one-out for kriging, and out-of-bag for the forest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.samples import TrainingSet
from ...geostatistics.compact_covariance import find_range_for_neighbour_count
from ...geostatistics.kriging import KrigingEstimates, PartitionedKriging
from ...geostatistics.likelihood import fit_covariance
from ...geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ...runtime.feedback import Feedback
from ...runtime.threads import prefetch_result
from ..hyperparameters import MethodConstants
from ..stratigraphy.fitting import fit_ensemble_weight, fit_stratigraphic_model
from ..stratigraphy.observations import ColumnEvidence
from .alternatives import estimate_alternatives, fit_observed_covariance
from .calibration import ProbabilityCalibration
from .ensemble import compute_lattice_layout
from .forest import MixedForest
from .parameters import ClassifierParameters, SelectedHyperparameters
from .prior_map import PriorMapEncoder, fit_prior_map_parameters
from .sampling_intensity import estimate_log_intensities
from .spatial_features import SpatialFeatures

_MAX_HELD_OUT_COUNT = 2600
_BLUR_LEVELS = np.linspace(0, 1, 5)  # The values of `blur` in `SpatialFeatures.build_sites` that are evaluated.


@dataclass(frozen=True, kw_only=True)
class MemberFits:
    """Kriging and the forest, each fitted separately, with their predictions of the held-out samples."""

    covariance: NonstationaryCovariance
    category_encoding: FeatureEncoding
    kriging: PartitionedKriging
    forest: MixedForest | None
    held_out_indices: IntArray
    held_out_target: FloatArray  # (held_out_count, output_count)
    kriging_estimates: KrigingEstimates
    lattice_estimates: FloatArray  # The values that kriging gives from the predictors as the lattice resolves them.
    forest_outputs: FloatArray | None
    harmless_blur: float  # From 0, if any blurring of the predictors harms kriging, to 1.
    uses_lattice: bool  # False if every cell is a node.

    @property
    def unsmoothed_fraction(self) -> float:
        """Kriging on a lattice cannot follow single cells, so the forest supplies any detail that matters."""
        return 1 - self.harmless_blur if self.uses_lattice else 0.0


def fit_classifier_parameters(
    samples: TrainingSet,
    hyperparameters: SelectedHyperparameters,
    user_values: Mapping[str, Any],
    constants: MethodConstants,
    thread_count: int | None,
    feedback: Feedback,
) -> ClassifierParameters:
    """Fit a classifier to `samples`. `user_values`, by field of `hyperparameters`, override the estimates."""
    covariance = None
    if samples.is_alternative.any():
        sites = build_sample_sites(samples, hyperparameters.sample_spacing_m, constants, feedback)
        covariance = fit_observed_covariance(samples, sites, constants, thread_count, feedback)
        samples = estimate_alternatives(samples, sites, covariance, feedback)
    members = fit_members(samples, hyperparameters, constants, thread_count, feedback, covariance)
    calibration = ProbabilityCalibration.fit(members.kriging_estimates.values, members.held_out_target, constants)
    hyperparameters = select_length_scales(hyperparameters, samples, members, constants, min_smoothing_fraction=1)
    if members.forest_outputs is not None:
        probabilities = calibration.predict_probabilities(members.lattice_estimates, constants.calibration_weight)
        weight = estimate_forest_weight(probabilities, members.forest_outputs, members.held_out_target, constants)
        has_detail = members.unsmoothed_fraction * weight > constants.min_unsmoothed_weight
        unsmoothed_fraction = members.unsmoothed_fraction if has_detail else 0.0
        hyperparameters = replace(hyperparameters, forest_weight=weight, unsmoothed_fraction=unsmoothed_fraction)
    parameters = ClassifierParameters(
        hyperparameters=replace(hyperparameters, **user_values),
        covariance=members.covariance,
        category_encoding=members.category_encoding,
        forest=members.forest,
        constants=constants,
        calibration=calibration,
        log_sampling_intensities=estimate_log_intensities(samples),
    )
    return _fit_evidence(parameters, samples, members, thread_count, feedback)


def build_sample_sites(
    samples: TrainingSet,
    sample_spacing_m: float,
    constants: MethodConstants,
    feedback: Feedback,
    category_encoding: FeatureEncoding | None = None,
) -> KrigingSites:
    """Return the kriging sites of `samples`. By default, the encoding has the categories that occur among them."""
    spatial_features = SpatialFeatures.from_training_set(samples, sample_spacing_m, constants, feedback)
    return spatial_features.build_sites(
        samples.features, samples.cells, category_encoding or _fit_category_encoding(samples)
    )


def _fit_category_encoding(samples: TrainingSet) -> FeatureEncoding:
    encoding = fit_encoding(samples)
    return encoding.select_columns(encoding.is_indicator)


def fit_members(
    samples: TrainingSet,
    hyperparameters: SelectedHyperparameters,
    constants: MethodConstants,
    thread_count: int | None,
    feedback: Feedback,
    covariance: NonstationaryCovariance | None = None,
) -> MemberFits:
    """Fit kriging and the forest to `samples`. The `covariance` is estimated unless it is given."""
    sample_spacing_m = hyperparameters.sample_spacing_m
    spatial_features = SpatialFeatures.from_training_set(samples, sample_spacing_m, constants, feedback)
    category_encoding = _fit_category_encoding(samples)
    sites = spatial_features.build_sites(samples.features, samples.cells, category_encoding)
    target = samples.encoded_target

    def fit_forest(forest_feedback: Feedback) -> tuple[MixedForest, BoolArray] | tuple[None, None]:
        if hyperparameters.tree_count == 0:
            return None, None
        configurations = hyperparameters.build_tree_configurations(constants)
        seed = (hyperparameters.seed,)
        return MixedForest.fit(
            samples, spatial_features, configurations, seed, constants, thread_count, forest_feedback
        )

    import_module("scipy.optimize")  # Both threads need it, and concurrent imports of one package can fail.
    with prefetch_result(fit_forest, thread_count, feedback) as wait_for_forest:
        covariance = covariance or fit_covariance(
            sites, target - target.mean(axis=0), constants.covariance_prior, thread_count, feedback
        )
        feedback.report_progress(0.5)
        kriging = PartitionedKriging(covariance, sites, target)
        held_out_indices = samples.select_observed_indices(kriging.select_sample_indices(_MAX_HELD_OUT_COUNT))
        blurred_sites = (
            spatial_features.build_sites(samples.features, samples.cells, category_encoding, blur)
            for blur in _BLUR_LEVELS
        )
        estimates_by_blur = kriging.predict_leave_one_out(held_out_indices, *blurred_sites)
        forest, oob_mask = wait_for_forest(feedback.create_subrange(0.5, 1))

    harmless_blur = _find_harmless_blur(estimates_by_blur, target[held_out_indices], constants.blur_tolerance)
    uses_lattice = compute_lattice_layout(samples.predictor_grid, sample_spacing_m, target.shape[1], constants).step > 1
    lattice_loses_detail = uses_lattice and harmless_blur < 1

    forest_outputs = None
    if forest is not None and oob_mask is not None:
        held_out = samples.select_rows(held_out_indices)
        tree_mask = oob_mask[held_out_indices]
        forest_outputs = forest.predict_points(held_out.features, held_out.cells, spatial_features, tree_mask)

    return MemberFits(
        covariance=covariance,
        category_encoding=category_encoding,
        kriging=kriging,
        forest=forest,
        held_out_indices=held_out_indices,
        held_out_target=target[held_out_indices],
        kriging_estimates=estimates_by_blur[0],
        lattice_estimates=estimates_by_blur[-1 if lattice_loses_detail else 0].values,
        forest_outputs=forest_outputs,
        harmless_blur=harmless_blur,
        uses_lattice=uses_lattice,
    )


def _find_harmless_blur(estimates_by_blur: Sequence[KrigingEstimates], target: FloatArray, tolerance: float) -> float:
    """Return the greatest blur at which kriging's loss has risen by at most one standard error plus `tolerance`.

    `estimates_by_blur` holds the leave-one-out estimates of `target` for each of `_BLUR_LEVELS`, and `tolerance` is
    relative to the loss without blurring.
    """
    losses = np.square(np.array([estimates.values for estimates in estimates_by_blur]) - target).sum(axis=2)
    loss_increases = losses - losses[0]
    standard_errors = loss_increases.std(axis=1) / len(target) ** 0.5
    excess = loss_increases.mean(axis=1) - standard_errors - tolerance * losses[0].mean()
    if excess.max() > 0:
        strictly_increasing_excess = np.maximum.accumulate(excess) + 1e-12 * _BLUR_LEVELS
        return float(np.interp(0, strictly_increasing_excess, _BLUR_LEVELS))
    return 1.0


def select_length_scales(
    hyperparameters: SelectedHyperparameters,
    samples: TrainingSet,
    members: MemberFits,
    constants: MethodConstants,
    *,
    min_smoothing_fraction: float,
) -> SelectedHyperparameters:
    """Set the smoothing and the range of the correction. `min_smoothing_fraction` applies only on a lattice."""
    smoothing_fraction = members.harmless_blur
    if members.uses_lattice:
        smoothing_fraction = max(smoothing_fraction, min_smoothing_fraction)
    sample_spacing_m = hyperparameters.sample_spacing_m
    return replace(
        hyperparameters,
        smoothing_sigma_m=constants.max_smoothing_sigma * sample_spacing_m * smoothing_fraction,
        correction_range_m=select_correction_range(samples, sample_spacing_m, constants),
    )


def select_correction_range(samples: TrainingSet, sample_spacing_m: float, constants: MethodConstants) -> float:
    """Return the range of the correction in metres, which is shorter if `samples` are clustered."""
    return find_range_for_neighbour_count(
        constants.correction_neighbour_count,
        samples.cells,
        samples.predictor_grid.cell_size_m,
        constants.max_correction_range * sample_spacing_m,
    )


def estimate_forest_weight(
    kriging_predictions: FloatArray, forest_predictions: FloatArray, target: FloatArray, constants: MethodConstants
) -> float:
    """Return the forest's least-squares stacking weight, less one standard error, within its bounds.

    All arrays are `(held_out_count, output_count)`.
    """
    differences = forest_predictions - kriging_predictions
    cross_products = np.einsum("ij,ij->i", differences, target - kriging_predictions)
    standard_error = cross_products.std() * len(cross_products) ** 0.5
    weight = (cross_products.sum() - standard_error) / (np.square(differences).sum() + 1e-300)
    return float(np.clip(weight, constants.min_forest_weight, constants.max_forest_weight))


def _fit_evidence(
    parameters: ClassifierParameters,
    samples: TrainingSet,
    members: MemberFits,
    thread_count: int | None,
    feedback: Feedback,
) -> ClassifierParameters:
    """Add the stratigraphic model and the prior map, each with the weight that best improves held-out predictions."""
    evidence = samples.evidence
    constants = parameters.constants
    hyperparameters = parameters.hyperparameters
    kriging = members.kriging
    probabilities = parameters.combine_predictions(members.kriging_estimates, members.forest_outputs, kriging.mean)
    encoder = None
    if evidence.prior_map is not None:
        encoder = PriorMapEncoder(evidence.prior_map, samples, hyperparameters.sample_spacing_m, constants)
    if evidence.column is not None:
        read_prior_map = None if encoder is None else encoder.get_class_indices
        column_evidence = ColumnEvidence(
            evidence.column, samples, read_prior_map, hyperparameters.sample_spacing_m, constants
        )
        if model := fit_stratigraphic_model(column_evidence, feedback, thread_count=thread_count):
            model, probabilities = fit_ensemble_weight(model, column_evidence, members.held_out_indices, probabilities)
            unsmoothed_fraction = hyperparameters.unsmoothed_fraction * (1 - model.weight)
            hyperparameters = replace(hyperparameters, unsmoothed_fraction=unsmoothed_fraction)
            parameters = replace(parameters, stratigraphic_model=model, hyperparameters=hyperparameters)
    if evidence.prior_map is not None and encoder is not None:
        map_parameters = fit_prior_map_parameters(
            encoder,
            samples,
            kriging.sites,
            fixed_weight=evidence.prior_map.weight,
            anisotropy_strength=members.covariance.anisotropy_strength,
            held_out_indices=members.held_out_indices,
            held_out_probabilities=probabilities,
            constants=constants,
            thread_count=thread_count,
            feedback=feedback,
        )
        unsmoothed_fraction = hyperparameters.unsmoothed_fraction * (1 - map_parameters.weight)
        hyperparameters = replace(hyperparameters, unsmoothed_fraction=unsmoothed_fraction)
        parameters = replace(parameters, prior_map_parameters=map_parameters, hyperparameters=hyperparameters)
    return parameters
