"""Fitting and conditioning of the methods by name.

A method is a module that defines `fit(training_set, options, feedback) -> FittedModel`. It is imported on first use,
because most methods import scikit-learn, which is slow to load.
"""

import importlib
from types import ModuleType

from ..core.model import FittedModel, PredictiveModel, SerialisableModel
from ..core.samples import TrainingSet
from ..runtime.feedback import Feedback
from ..runtime.threads import limit_blas_threads
from ..settings.execution import ExecutionOptions
from ..settings.methods import UNCERTAIN_LABEL_METHODS, MethodOptions
from .limits import impute_limits

METHOD_MODULES = {
    "exact": ".exact.method",
    "exact-published": ".published.method",
    "forest": ".baselines.forest",
    "svm": ".baselines.svm",
    "regression-kriging": ".baselines.regression_kriging",
    "cart": ".baselines.cart",
    "fisher": ".baselines.fisher",
    "knn": ".baselines.knn",
    "kriging": ".baselines.kriging",
    "spatial-logit": ".baselines.spatial_logit",
}
_INTERVAL_METHODS = ("exact", "kriging")  # They treat limits as intervals. The others get an estimate of each value.
FIT_PROGRESS_FRACTION = 0.7  # Of fitting and conditioning together.


def _import_method(method: str) -> ModuleType:
    return importlib.import_module(METHOD_MODULES[method], __package__)


def fit_method(method: str, training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> FittedModel:
    module = _import_method(method)  # First, so that the limit covers any BLAS library that the import loads.
    if method not in UNCERTAIN_LABEL_METHODS and training_set.is_uncertain.any():  # As in a comparison of methods.
        training_set = training_set.select_rows(~training_set.is_uncertain)
    with limit_blas_threads():
        if method not in _INTERVAL_METHODS:
            training_set = impute_limits(training_set, options.execution.threads, feedback)
        return module.fit(training_set, options, feedback)


def condition_model(
    fitted_model: FittedModel, training_set: TrainingSet, thread_count: int | None, feedback: Feedback
) -> PredictiveModel:
    with limit_blas_threads():
        return fitted_model.condition(training_set, thread_count, feedback)


def fit_and_condition(
    method: str, training_set: TrainingSet, options: MethodOptions, feedback: Feedback
) -> PredictiveModel:
    fitted_model = fit_method(method, training_set, options, feedback.create_subrange(0, FIT_PROGRESS_FRACTION))
    conditioning_feedback = feedback.create_subrange(FIT_PROGRESS_FRACTION, 1)
    return condition_model(fitted_model, training_set, options.execution.threads, conditioning_feedback)


def fit_across_areas(
    source_set: TrainingSet, target_set: TrainingSet, execution: ExecutionOptions, feedback: Feedback
) -> PredictiveModel:
    """Fit the samples of both areas, and condition on those of `target_set`."""
    from .transfer.method import fit_transfer_model

    with limit_blas_threads():
        return fit_transfer_model(source_set, target_set, execution.seed, execution.threads, feedback)


def get_serialisable_model_class(method: str) -> type[SerialisableModel]:
    """Return the class that `fit_method` returns for a classification `method` that supports updates."""
    return _import_method(method).STORED_MODEL_CLASS
