"""The entry point of the default method, and its fitted models."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Self, override

from ...core.model import SerialisableModel
from ...core.samples import TrainingSet
from ...core.storage import StorageKey
from ...runtime.feedback import Feedback
from ...settings.methods import MethodOptions
from ..hyperparameters import DEFAULT_CONSTANTS, MethodConstants
from .alternatives import estimate_alternatives
from .calibration import ProbabilityCalibration
from .classifier import ConditionedClassifier, build_conditioned_classifier
from .ensemble import ClassificationEnsemble, EnsemblePredictor, RegressionEnsemble
from .error_simulation import ErrorSimulator
from .fitting import build_sample_sites, fit_classifier_parameters
from .fold_models import FoldClassifier, FoldRegressor
from .forest import MixedForest
from .parameters import ClassifierParameters, FittedParameters, RegressorParameters, SelectedHyperparameters
from .regressor import ConditionedRegressor, build_conditioned_regressor
from .regressor_fitting import convert_to_scores, fit_regressor_parameters
from .simulation import ErrorGeometry
from .spatial_features import SpatialFeatures

_TREE_COUNT_BOUNDS = (32, 128)
_FOLD_TREE_COUNT_BOUNDS = (8, 24)
_FULL_FOREST_SAMPLE_COUNT = 1500  # Up to this many samples, a forest has the greatest number of trees.
_TREE_COUNT_STEP = 8
_FOLD_CALIBRATION_SAMPLE_COUNT = 1000
_MAX_FOLD_FOREST_SAMPLE_COUNT = 5000


@dataclass(frozen=True)
class _ExactModel(SerialisableModel):
    parameters: FittedParameters

    @override
    def refit_trees(self, samples: TrainingSet, thread_count: int | None, feedback: Feedback) -> Self:
        hyperparameters = self.parameters.hyperparameters
        forest = self._fit_forest(samples, hyperparameters, (hyperparameters.seed,), thread_count, feedback)
        return replace(self, parameters=replace(self.parameters, forest=forest))

    def _fit_fold_forest(
        self, samples: TrainingSet, thread_count: int | None, feedback: Feedback
    ) -> MixedForest | None:
        """Fit a small forest to the `samples` of a fold, unless the model is kriging alone."""
        hyperparameters = self.parameters.hyperparameters
        if hyperparameters.tree_count == 0:
            return None
        tree_count = _select_tree_count(len(samples), _FOLD_TREE_COUNT_BOUNDS)
        seed = (hyperparameters.seed, len(samples))
        samples = samples.subsample_rows(_MAX_FOLD_FOREST_SAMPLE_COUNT, hyperparameters.seed)
        return self._fit_forest(
            samples, replace(hyperparameters, tree_count=tree_count), seed, thread_count, feedback.create_silent()
        )

    def _fit_forest(
        self,
        samples: TrainingSet,
        hyperparameters: SelectedHyperparameters,
        seed: tuple[int, ...],
        thread_count: int | None,
        feedback: Feedback,
    ) -> MixedForest:
        constants = self.parameters.constants
        spatial_features = SpatialFeatures.from_training_set(
            samples, hyperparameters.sample_spacing_m, constants, feedback
        )
        configurations = hyperparameters.build_tree_configurations(constants)
        forest, _ = MixedForest.fit(samples, spatial_features, configurations, seed, constants, thread_count, feedback)
        return forest


@dataclass(frozen=True)
class ExactForest(_ExactModel):
    """The default method, fitted to classes."""

    parameters: Annotated[ClassifierParameters, StorageKey("learnt")]

    @override
    def condition(
        self, training_set: TrainingSet, thread_count: int | None, feedback: Feedback
    ) -> ConditionedClassifier:
        samples = self._resolve_alternatives(training_set.training_samples, feedback)
        ensemble = ClassificationEnsemble.from_samples(self.parameters, samples, feedback)
        prior_field = ensemble.build_prior_field(training_set.predictor_grid, thread_count, feedback)
        return build_conditioned_classifier(
            prior_field, _build_error_geometry(ensemble, training_set), training_set, feedback
        )

    @override
    def refit_trees(self, samples: TrainingSet, thread_count: int | None, feedback: Feedback) -> Self:
        return super().refit_trees(self._resolve_alternatives(samples, feedback), thread_count, feedback)

    @override
    def create_fold_fitter(
        self, thread_count: int | None, feedback: Feedback
    ) -> Callable[[TrainingSet], FoldClassifier]:
        """Return a function that refits the trees, the calibration and the levels of a column, but no covariance."""

        def fit_fold(training_set: TrainingSet) -> FoldClassifier:
            samples = self._resolve_alternatives(training_set.training_samples, feedback)
            ensemble = ClassificationEnsemble.from_samples(self.parameters, samples, feedback).refit_levels(feedback)
            kriging = ensemble.kriging
            held_out_indices = samples.select_observed_indices(
                kriging.select_sample_indices(_FOLD_CALIBRATION_SAMPLE_COUNT)
            )
            (estimates,) = kriging.predict_leave_one_out(held_out_indices, kriging.sites)
            indicators = samples.encoded_target[held_out_indices]
            calibration = ProbabilityCalibration.fit(estimates.values, indicators, self.parameters.constants)
            forest = self._fit_fold_forest(samples, thread_count, feedback)
            parameters = replace(ensemble.parameters, forest=forest, calibration=calibration)
            return FoldClassifier(replace(ensemble, parameters=parameters), thread_count)

        return fit_fold

    def _resolve_alternatives(self, samples: TrainingSet, feedback: Feedback) -> TrainingSet:
        if not samples.is_alternative.any():
            return samples
        parameters = self.parameters
        sample_spacing_m = parameters.hyperparameters.sample_spacing_m
        sites = build_sample_sites(
            samples, sample_spacing_m, parameters.constants, feedback, parameters.category_encoding
        )
        return estimate_alternatives(samples, sites, parameters.covariance, feedback)


@dataclass(frozen=True)
class ExactRegressionForest(_ExactModel):
    """The default method, fitted to a continuous target."""

    parameters: Annotated[RegressorParameters, StorageKey("learnt")]

    @override
    def condition(
        self, training_set: TrainingSet, thread_count: int | None, feedback: Feedback
    ) -> ConditionedRegressor:
        samples = convert_to_scores(training_set.training_samples, self.parameters, feedback)
        ensemble = RegressionEnsemble.from_samples(self.parameters, samples, feedback)
        prior_field = ensemble.build_prior_field(training_set.predictor_grid, thread_count, feedback)
        family = self.parameters.build_distribution_family(training_set.prediction_bounds)
        geometry = _build_error_geometry(ensemble, training_set)
        seed = self.parameters.hyperparameters.seed
        error_simulator = ErrorSimulator.from_geometry(geometry, training_set.predictor_grid, seed, ensemble)
        return build_conditioned_regressor(prior_field, family, error_simulator, training_set, feedback)

    @override
    def refit_trees(self, samples: TrainingSet, thread_count: int | None, feedback: Feedback) -> Self:
        return super().refit_trees(convert_to_scores(samples, self.parameters, feedback), thread_count, feedback)

    @override
    def create_fold_fitter(
        self, thread_count: int | None, feedback: Feedback
    ) -> Callable[[TrainingSet], FoldRegressor]:
        """Return a function that refits the trees and the kriging weights, but not the covariance."""
        build_family = cache(self.parameters.build_distribution_family)  # Most folds have the same bounds.

        def fit_fold(training_set: TrainingSet) -> FoldRegressor:
            samples = convert_to_scores(training_set.training_samples, self.parameters, feedback)
            parameters = replace(self.parameters, forest=self._fit_fold_forest(samples, thread_count, feedback))
            ensemble = RegressionEnsemble.from_samples(parameters, samples, feedback)
            return FoldRegressor(ensemble, build_family(training_set.prediction_bounds), thread_count)

        return fit_fold


STORED_MODEL_CLASS = ExactForest  # Only classifiers are read back from a run directory.


def fit(
    training_set: TrainingSet,
    options: MethodOptions,
    feedback: Feedback,
    *,
    use_forest: bool = True,
    constants: MethodConstants = DEFAULT_CONSTANTS,
) -> ExactForest | ExactRegressionForest:
    """Fit the default method to the training samples of `training_set`, or kriging alone unless `use_forest`."""
    samples = training_set.training_samples
    thread_count = options.execution.threads
    user_values = _get_user_hyperparameters(options)
    if not use_forest:
        user_values["tree_count"] = 0
    default_hyperparameters = SelectedHyperparameters(
        seed=options.execution.seed,
        sample_spacing_m=samples.sample_spacing_m,
        tree_count=_select_tree_count(len(samples), _TREE_COUNT_BOUNDS),
    )
    hyperparameters = replace(default_hyperparameters, **user_values)
    if samples.is_regression:
        return ExactRegressionForest(
            fit_regressor_parameters(samples, hyperparameters, user_values, constants, thread_count, feedback)
        )
    return ExactForest(
        fit_classifier_parameters(samples, hyperparameters, user_values, constants, thread_count, feedback)
    )


def _build_error_geometry(ensemble: EnsemblePredictor, training_set: TrainingSet) -> ErrorGeometry:
    parameters = ensemble.parameters
    return ErrorGeometry.from_samples(
        training_set.training_samples,
        parameters.hyperparameters.sample_spacing_m,
        parameters.constants,
        ensemble.spatial_features,
        parameters.covariance,
    )


def _get_user_hyperparameters(options: MethodOptions) -> dict[str, Any]:
    """Return the values that are set in `options`, by field of `SelectedHyperparameters`."""
    values = {
        "tree_count": options.forest.trees,
        "spatial_tree_fraction": options.exact.spatial_share,
        "leaf_size": options.exact.leaf_size,
        "smoothing_sigma_m": options.exact.smoothing,
        "correction_range_m": options.exact.correction_range,
        "short_range_weight": options.exact.short_share,
        "margin": options.exact.margin,
        "realisation_count": options.simulation.realisations,
    }
    return {name: value for name, value in values.items() if value is not None}


def _select_tree_count(sample_count: int, bounds: tuple[int, int]) -> int:
    """Return a count within `bounds` that is inversely proportional to `sample_count`, which steadies each tree."""
    min_count, max_count = bounds
    ideal_count = max_count * _FULL_FOREST_SAMPLE_COUNT / sample_count
    rounded_count = _TREE_COUNT_STEP * round(ideal_count / _TREE_COUNT_STEP)
    return max(min_count, min(max_count, rounded_count))
