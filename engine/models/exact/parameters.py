"""The fitted parameters of the default method, and the rules that combine kriging with the forest.

The outputs of a classifier are the class probabilities. Those of a regressor are the mean and the error variance
of the score.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, override

import numpy as np

from ...core.arrays import FloatArray
from ...core.encoding import FeatureEncoding
from ...core.samples import TrainingSet
from ...core.storage import StorageKey, to_stored_dict
from ...core.stratigraphy import ColumnOrder
from ...geostatistics.anamorphosis import Anamorphosis
from ...geostatistics.compact_covariance import CompactCovariance
from ...geostatistics.fault_barriers import FaultBarriers
from ...geostatistics.kriging import KrigingEstimates
from ...geostatistics.nonstationary_covariance import NonstationaryCovariance
from ..hyperparameters import DEFAULT_CONSTANTS, MethodConstants, TreeConfiguration
from ..stratigraphy.model import StratigraphicModel
from .calibration import ProbabilityCalibration
from .distribution import DistributionFamily
from .error_model import ErrorCalibration, Extrapolation
from .forest import MixedForest
from .prior_map import PriorMapParameters

MIN_PROBABILITY = 1e-9
DEFAULT_REALISATION_COUNT = 250


@dataclass(frozen=True, kw_only=True)
class SelectedHyperparameters:
    """The hyperparameters of one fit, which the user sets or the method estimates from the samples."""

    seed: Annotated[int, StorageKey("seed")]
    # The mean spacing of the samples of the fit, which is the unit of every length that is not in metres.
    sample_spacing_m: Annotated[float, StorageKey("spacing")]
    tree_count: Annotated[int, StorageKey("trees")] = 128  # 0 for kriging alone.
    spatial_tree_fraction: Annotated[float, StorageKey("spatial_share")] = 0.875  # Of the trees, which use position.
    leaf_size: Annotated[int | None, StorageKey("leaf_size")] = None  # None for that of each `TreeConfiguration`.
    forest_weight: Annotated[float, StorageKey("forest_share")] = 0.0  # At a sample. Kriging has the rest.
    smoothing_sigma_m: Annotated[float, StorageKey("smoothing")] = 0.0  # Of the Gaussian that smooths the ensemble.
    # The fraction of the forest's contribution that is evaluated cell by cell, and not smoothed.
    unsmoothed_fraction: Annotated[float, StorageKey("detail")] = 0.0
    correction_range_m: Annotated[float, StorageKey("correction_range")] = 0.0
    short_range_weight: Annotated[float, StorageKey("short_share")] = 0.3  # In the covariance of the correction.
    margin: Annotated[float, StorageKey("margin")] = 0.8  # The signed distance by which a sample is inside its class.
    realisation_count: Annotated[int, StorageKey("realisations")] = DEFAULT_REALISATION_COUNT

    @property
    def unsmoothed_forest_weight(self) -> float:
        return self.unsmoothed_fraction * self.forest_weight

    def build_tree_configurations(self, constants: MethodConstants) -> list[TreeConfiguration]:
        """Return the configuration of each of the `tree_count` trees."""
        spatial_count = round(self.spatial_tree_fraction * self.tree_count)
        cycle = constants.spatial_tree_configurations
        configurations = [cycle[index % len(cycle)] for index in range(spatial_count)]
        configurations += [constants.nonspatial_tree_configuration] * (self.tree_count - spatial_count)
        if self.leaf_size is None:
            return configurations
        return [configuration._replace(leaf_size=self.leaf_size) for configuration in configurations]

    def build_correction_covariance(self, training_set: TrainingSet, constants: MethodConstants) -> CompactCovariance:
        cell_size_m = training_set.predictor_grid.cell_size_m
        traces = [fault.vertices * cell_size_m for fault in training_set.evidence.faults]
        barriers = FaultBarriers(traces) if traces else None
        return CompactCovariance(
            cell_size_m, self.correction_range_m, self.short_range_weight, constants.short_range_ratio, barriers
        )


@dataclass(frozen=True, kw_only=True)
class FittedParameters:
    """The fitted state that classifiers and regressors share. None of it depends on the extent of the grid."""

    hyperparameters: Annotated[SelectedHyperparameters, StorageKey("setting")]
    covariance: Annotated[NonstationaryCovariance, StorageKey("covariance")]
    category_encoding: Annotated[FeatureEncoding, StorageKey("categories")]  # Only the indicator columns.
    forest: Annotated[MixedForest | None, StorageKey("forest")]  # None for kriging alone.
    constants: MethodConstants = field(default=DEFAULT_CONSTANTS, metadata={"stored": False})

    def get_selected_parameters(self) -> dict[str, Any]:
        """Return the entry `choice` of `run.json`."""
        covariance = {key: np.round(value, 4).tolist() for key, value in to_stored_dict(self.covariance).items()}
        return to_stored_dict(self.hyperparameters) | {"covariance": covariance}


def blend_with_forest(
    outputs: FloatArray,
    forest_outputs: FloatArray | None,
    sample_distances: FloatArray,
    hyperparameters: SelectedHyperparameters,
    constants: MethodConstants,
) -> None:
    """Replace kriging's `outputs` `(point_count, output_count)` by their weighted mean with `forest_outputs`.

    The forest's weight is `forest_weight` at a sample, and increases with `sample_distances` `(point_count,)`.
    """
    if forest_outputs is None:
        return
    forest_weight = hyperparameters.forest_weight
    max_transfer = constants.max_weight_transfer * (1 - forest_weight)
    local_weights = forest_weight + max_transfer * sample_distances / (1 + sample_distances)
    outputs += local_weights[:, np.newaxis] * (forest_outputs - outputs)


@dataclass(frozen=True, kw_only=True)
class ClassifierParameters(FittedParameters):
    calibration: Annotated[ProbabilityCalibration, StorageKey("calibration")]
    stratigraphic_model: Annotated[StratigraphicModel | None, StorageKey("stratigraphy")] = None
    prior_map_parameters: Annotated[PriorMapParameters | None, StorageKey("trust")] = None
    # (class_count,) by how much the samples favour each class. None if that was not estimated.
    log_sampling_intensities: Annotated[FloatArray | None, StorageKey("log_sampling_intensities")] = None

    @property
    def column_order(self) -> ColumnOrder | None:
        return None if self.stratigraphic_model is None else self.stratigraphic_model.column_order

    def calibrate_indicators(self, indicator_estimates: FloatArray) -> FloatArray:
        """Convert the kriged `indicator_estimates` `(point_count, class_count)` to probabilities."""
        return self.calibration.predict_probabilities(indicator_estimates, self.constants.calibration_weight)

    def combine_predictions(
        self, estimates: KrigingEstimates, forest_probabilities: FloatArray | None, class_frequencies: FloatArray
    ) -> FloatArray:
        """Return the probabilities `(point_count, class_count)` from kriging and the forest."""
        probabilities = self.calibrate_indicators(estimates.values)
        blend_with_forest(
            probabilities, forest_probabilities, estimates.nearest_sample_distance, self.hyperparameters, self.constants
        )
        self._correct_class_imbalance(probabilities, class_frequencies)
        self._shrink_toward_prior(probabilities, class_frequencies, estimates.nearest_sample_distance)
        return probabilities

    def sharpen_probabilities(self, bands: FloatArray) -> None:
        """Apply temperature scaling to the probabilities `bands` `(class_count, ...)` in place."""
        np.maximum(bands, MIN_PROBABILITY, out=bands)
        np.power(bands, self.constants.sharpening_exponent, out=bands)
        bands /= bands.sum(axis=0)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        selected_parameters = super().get_selected_parameters()
        if self.stratigraphic_model is not None:
            selected_parameters["column_share"] = self.stratigraphic_model.weight
            selected_parameters["column_order_strength"] = self.stratigraphic_model.order_strength
        if self.prior_map_parameters is not None:
            selected_parameters["old_map_trust"] = self.prior_map_parameters.weight
            selected_parameters["old_linework_share"] = self.prior_map_parameters.unsmoothed_weight
        return selected_parameters

    def _correct_class_imbalance(self, probabilities: FloatArray, class_frequencies: FloatArray) -> None:
        """Reweight `probabilities` in place, because fitting favours frequent classes and would lose thin units."""
        smoothed_frequencies = class_frequencies + self.constants.imbalance_offset / len(class_frequencies)
        probabilities *= smoothed_frequencies**-self.constants.imbalance_exponent
        if self.log_sampling_intensities is not None:
            probabilities *= np.exp(-self.log_sampling_intensities)
        probabilities /= probabilities.sum(axis=1, keepdims=True)

    def _shrink_toward_prior(
        self, probabilities: FloatArray, class_frequencies: FloatArray, sample_distances: FloatArray
    ) -> None:
        """Shrink `probabilities` in place toward the normalised square root of `class_frequencies`.

        The shrinkage is 0 at a sample, and tends to `max_shrinkage` as `sample_distances` `(point_count,)` increase.
        """
        prior = np.sqrt(class_frequencies) / np.sqrt(class_frequencies).sum()
        squared_distances = sample_distances**2
        squared_half_distance = self.constants.half_shrinkage_distance**2
        shrinkage = self.constants.max_shrinkage * squared_distances / (squared_distances + squared_half_distance)
        probabilities += shrinkage[:, np.newaxis] * (prior - probabilities)


@dataclass(frozen=True, kw_only=True)
class RegressorParameters(FittedParameters):
    # (2,) the mean held-out variance of kriging and of the trees. Each is divided by its mean, so they are comparable.
    variance_scales: Annotated[FloatArray, StorageKey("variance_units")]
    anamorphosis: Annotated[Anamorphosis, StorageKey("anamorphosis")]  # From the samples' values to scores.
    output_anamorphosis: Annotated[Anamorphosis, StorageKey("output_anamorphosis")]  # From predicted scores to values.
    calibration: Annotated[ErrorCalibration, StorageKey("calibration")]
    extrapolation: Annotated[Extrapolation, StorageKey("extrapolation")]

    def normalise_forest_variance(self, variances: FloatArray) -> None:
        """Divide the trees' `variances` by their held-out mean, in place."""
        variances /= self.variance_scales[1]

    def combine_predictions(
        self, estimates: KrigingEstimates, forest_outputs: FloatArray | None, mean_score: float
    ) -> FloatArray:
        """Return the mean and the variance `(point_count, 2)`. The variance in `forest_outputs` must be normalised."""
        kriging_variances = estimates.unexplained_variance_fraction / self.variance_scales[0]
        outputs = np.array([estimates.values[:, 0], kriging_variances]).T
        sample_distances = estimates.nearest_sample_distance
        blend_with_forest(outputs, forest_outputs, sample_distances, self.hyperparameters, self.constants)
        self.extrapolation.adjust_outputs(outputs, kriging_variances, sample_distances, mean_score)
        return outputs

    def build_distribution_family(self, bounds: tuple[float, float]) -> DistributionFamily:
        return DistributionFamily(self.output_anamorphosis, self.calibration.error_quantiles, bounds)
