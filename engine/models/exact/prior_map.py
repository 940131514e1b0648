"""Regression kriging with an existing geological map as the trend.

The trend is a linear combination of the map's class indicators, unsmoothed and smoothed. The samples' residuals are
kriged under a covariance that is highest within one unit of the map, so a sample that contradicts a unit mostly
changes that unit.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import scipy

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.evidence import PriorMap
from ...core.lattice import Lattice, smooth_images
from ...core.samples import PredictorGrid, TrainingSet
from ...core.storage import StorageKey
from ...geostatistics.kriging import PartitionedKriging
from ...geostatistics.likelihood import fit_covariance
from ...geostatistics.nonstationary_covariance import KrigingSites, NonstationaryCovariance
from ...runtime.feedback import Feedback
from ..hyperparameters import MethodConstants

NO_CLASS = -1


@dataclass(frozen=True)
class PriorMapParameters:
    covariance: Annotated[NonstationaryCovariance, StorageKey("covariance")]
    # (component_count,) for the unsmoothed indicators, and then for each level of smoothing.
    trend_coefficients: Annotated[FloatArray, StorageKey("weights")]
    weight: Annotated[float, StorageKey("share")]  # In the ensemble, wherever the map shows a class.

    @property
    def unsmoothed_weight(self) -> float:
        """The weight in the ensemble of the map's own linework, which is evaluated cell by cell."""
        return float(self.weight * self.trend_coefficients[0])


class PriorMapEncoder:
    """Translates the units of `prior_map` to the classes of `samples`, and computes the components of the trend.

    A unit maps to the class of the same name, unless the samples in it clearly indicate another.
    """

    def __init__(
        self, prior_map: PriorMap, samples: TrainingSet, sample_spacing_m: float, constants: MethodConstants
    ) -> None:
        self._predictor_index = prior_map.predictor_index
        self._constants = constants
        self._class_frequencies = samples.encoded_target.mean(axis=0)
        class_count = len(samples.class_names)

        unit_names = [None, *prior_map.unit_names]  # The code 0 means that the map has no unit.
        name_matches = np.array([[unit == name for name in samples.class_names] for unit in unit_names])
        sample_units = samples.features[:, self._predictor_index].astype(int)
        contingency_table = np.zeros((len(unit_names), class_count))
        np.add.at(contingency_table, (sample_units, samples.target), 1)
        self.unit_classes = _vote_for_classes(contingency_table, name_matches, constants)
        self.unit_classes[0] = NO_CLASS
        map_classes = self.unit_classes[sample_units]

        # A sample whose own vote decided the class of its unit would overstate the accuracy of the map.
        leave_one_out_counts = contingency_table[sample_units] - samples.encoded_target
        leave_one_out_classes = _vote_for_classes(leave_one_out_counts, name_matches[sample_units], constants)
        self.evaluable_sample_mask = (leave_one_out_classes == map_classes) & (map_classes != NO_CLASS)
        # No other member of the ensemble can predict these classes, and no sample contradicts them.
        self.unsampled_class_mask = ~np.isin(np.arange(class_count), np.concatenate([samples.target, map_classes]))
        self._smoothed_indicators = self._smooth_indicators(samples.predictor_grid, sample_spacing_m)

    def get_class_indices(self, bands: FloatArray) -> IntArray:
        """Return the class that the map shows, or `NO_CLASS`, for the predictors `bands` `(predictor_count, ...)`."""
        return self.unit_classes[np.nan_to_num(bands[self._predictor_index]).astype(np.intp)]

    def compute_indicators(self, features: FloatArray) -> BoolArray:
        """Return the map's indicators `(point_count, class_count)` for `features` `(point_count, predictor_count)`."""
        return np.equal.outer(self.get_class_indices(features.T), np.arange(len(self._class_frequencies)))

    def compute_trend_components(self, features: FloatArray, cells: IntArray) -> FloatArray:
        """Return the unsmoothed and the smoothed indicators, less the class frequencies, and 0 where the map is blank.

        The result is `(component_count, point_count, class_count)`.
        """
        indicators = self.compute_indicators(features)
        smoothed_indicators = [lattice.interpolate_points(cells) for lattice in self._smoothed_indicators]
        components = np.array([indicators, *smoothed_indicators]) - self._class_frequencies
        return components * indicators.any(axis=1, keepdims=True)

    def build_sites(self, sites: KrigingSites, trend_components: FloatArray) -> KrigingSites:
        """Return `sites` with the least smoothed indicators of `trend_components` as their features."""
        scale = self._constants.prior_map_feature_scale * len(self._class_frequencies) ** 0.5
        return replace(sites, features=(scale * trend_components[1]).astype(np.float32))

    def _smooth_indicators(self, grid: PredictorGrid, sample_spacing_m: float) -> list[Lattice]:
        sigmas = self._constants.prior_map_smoothing_sigmas
        overview_cell_size = grid.overview_stride * np.array(grid.cell_size_m) / sample_spacing_m
        decimation = max(1, int(sigmas[0] / overview_cell_size.max()))
        first_node = decimation // 2
        if min(grid.overview.shape[1:]) > decimation:
            node_classes = self.get_class_indices(grid.overview[:, first_node::decimation, first_node::decimation])
        else:
            node_classes = self.get_class_indices(grid.overview[:, :1, :1])

        step = decimation * grid.overview_stride
        offset = first_node * grid.overview_stride + grid.overview_stride // 2
        images = np.equal.outer(np.arange(len(self._class_frequencies)), node_classes).astype(np.float32)
        lattices = []
        for sigma in sigmas:
            if images.any():
                images = smooth_images(images, node_classes != NO_CLASS, sigma / (decimation * overview_cell_size))
            lattices.append(Lattice(images, step, offset))
        return lattices


def _vote_for_classes(sample_counts: FloatArray, name_matches: BoolArray, constants: MethodConstants) -> IntArray:
    """Return the class of each unit, or `NO_CLASS`. Both arrays are `(unit_count, class_count)`."""
    name_match_votes = constants.name_match_weight * sample_counts + constants.name_match_pseudocount
    votes = np.where(name_matches, name_match_votes, sample_counts)
    return np.where(votes.any(axis=1), votes.argmax(axis=1), NO_CLASS)


class PriorMapKriging:
    """The trend of the prior map plus the kriged residuals of `samples`, which lie at `sites`."""

    def __init__(
        self, encoder: PriorMapEncoder, parameters: PriorMapParameters, samples: TrainingSet, sites: KrigingSites
    ) -> None:
        self.encoder = encoder
        self.parameters = parameters
        self._sample_components = encoder.compute_trend_components(samples.features, samples.cells)
        residuals = samples.encoded_target - self._compute_trend(self._sample_components)
        sample_sites = encoder.build_sites(sites, self._sample_components)
        self._kriging = PartitionedKriging(parameters.covariance, sample_sites, residuals)

    def update_probabilities(
        self, probabilities: FloatArray, features: FloatArray, cells: IntArray, sites: KrigingSites
    ) -> None:
        """Blend this prediction into `probabilities` `(point_count, class_count)` in place, where the map has one."""
        components = self.encoder.compute_trend_components(features, cells)
        residuals = self._kriging.predict_points(self.encoder.build_sites(sites, components)).values
        prediction = self._compute_trend(components) + residuals
        weights = self.parameters.weight * (self.encoder.get_class_indices(features.T) != NO_CLASS)
        probabilities += weights[:, np.newaxis] * (prediction - probabilities)

    def predict_leave_one_out(self, sample_indices: IntArray) -> FloatArray:
        (residuals,) = self._kriging.predict_leave_one_out(sample_indices, self._kriging.sites)
        return self._compute_trend(self._sample_components[:, sample_indices]) + residuals.values

    def _compute_trend(self, components: FloatArray) -> FloatArray:
        return np.tensordot(self.parameters.trend_coefficients, components, axes=1)


def fit_prior_map_parameters(
    encoder: PriorMapEncoder,
    samples: TrainingSet,
    sites: KrigingSites,
    *,
    fixed_weight: float | None,
    anisotropy_strength: float,
    held_out_indices: IntArray,
    held_out_probabilities: FloatArray,
    constants: MethodConstants,
    thread_count: int | None,
    feedback: Feedback,
) -> PriorMapParameters:
    """Fit the trend and the covariance of its residuals, and the map's weight unless `fixed_weight` is given.

    `held_out_probabilities` `(len(held_out_indices), class_count)` are the predictions of the rest of the ensemble.
    The residuals have the `anisotropy_strength` of that ensemble, being too sparse to select their own.
    """
    if fixed_weight is None and samples.has_dependent_prior_map:
        fixed_weight = constants.dependent_prior_map_weight
    indicators = samples.encoded_target
    components = encoder.compute_trend_components(samples.features, samples.cells)
    residuals = indicators - indicators.mean(axis=0)
    is_evaluable = encoder.evaluable_sample_mask
    coefficients = _fit_trend(components[:, is_evaluable], residuals[is_evaluable], constants.linework_prior_strength)
    if fixed_weight is not None:
        # The more weight the user gives the map, the more closely the trend follows its unsmoothed linework.
        linework_coefficients = np.eye(len(coefficients))[0]
        coefficients += fixed_weight * (linework_coefficients - coefficients)

    residuals -= np.tensordot(coefficients, components, axes=1)
    covariance = fit_covariance(
        encoder.build_sites(sites, components),
        residuals - residuals.mean(axis=0),
        replace(constants.covariance_prior, anisotropy_strengths=(anisotropy_strength,)),
        thread_count,
        feedback,
    )
    if fixed_weight is not None:
        return PriorMapParameters(covariance, coefficients, fixed_weight)

    parameters = PriorMapParameters(covariance, coefficients, weight=0.0)
    predictions = PriorMapKriging(encoder, parameters, samples, sites).predict_leave_one_out(held_out_indices)
    is_scored = is_evaluable[held_out_indices]
    differences = (predictions - held_out_probabilities)[is_scored]
    errors = (indicators[held_out_indices] - held_out_probabilities)[is_scored]
    return replace(parameters, weight=_estimate_weight(differences, errors, constants))


def _fit_trend(components: FloatArray, target: FloatArray, prior_strength: float) -> FloatArray:
    """Regress `target` on `components` by non-negative least squares, and scale the coefficients to sum to at most 1.

    One additional equation, of weight `prior_strength`, states that the map's unsmoothed linework is correct.
    """
    component_count = len(components)
    prior_equation = prior_strength * np.eye(component_count)[0]
    design_matrix = np.vstack([components.reshape(component_count, -1).T, prior_equation])
    coefficients, _ = scipy.optimize.nnls(design_matrix, np.append(target, prior_strength))
    return coefficients / max(coefficients.sum(), 1)


def _estimate_weight(differences: FloatArray, errors: FloatArray, constants: MethodConstants) -> float:
    """Return the ridge regression coefficient of the ensemble's `errors` on the map's `differences` from it."""
    strength = constants.prior_map_weight_strength
    numerator = np.vdot(differences, errors) + constants.prior_map_initial_weight * strength
    denominator = np.square(differences).sum() + strength
    effective_count = len(errors) + constants.prior_map_pseudocount
    max_weight = effective_count / (effective_count + 1)  # No number of samples proves that a map is correct.
    return float(np.clip(numerator / denominator, 0, max_weight))
