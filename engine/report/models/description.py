"""Selection of the text, tables and files that describe a fitted model."""

from collections.abc import Callable
from typing import Any

from ...core.model import ExponentiatedRegressor, PredictiveModel
from ...models.exact.classifier import ConditionedClassifier
from ...models.exact.regressor import ConditionedRegressor
from ..elements import ModelDescription
from .baselines import (
    describe_forest_classifier,
    describe_forest_regressor,
    describe_nearest_neighbours,
    describe_spatial_logit,
    describe_svm,
)
from .cart import describe_decision_tree
from .exact import describe_exact_model
from .fisher import describe_constant_classifier, describe_discriminant
from .published import describe_published_model
from .regression_kriging import describe_regression_kriging

# Every run describes its model, and must not import scikit-learn or matplotlib for methods that it does not use. The
# keys are therefore class names, and the modules above import those classes and matplotlib only for type checking.
_DESCRIBE_FUNCTIONS: dict[str, Callable[[Any], ModelDescription]] = {
    "BaselineForestClassifier": describe_forest_classifier,
    "BaselineForestRegressor": describe_forest_regressor,
    "CartClassifier": describe_decision_tree,
    "CartRegressor": describe_decision_tree,
    "ConstantClassifier": describe_constant_classifier,
    "FisherDiscriminant": describe_discriminant,
    "NearestNeighboursClassifier": describe_nearest_neighbours,
    "NearestNeighboursRegressor": describe_nearest_neighbours,
    "RealisationModel": describe_published_model,
    "RegressionKriging": describe_regression_kriging,
    "SpatialLogit": describe_spatial_logit,
    "SvmClassifier": describe_svm,
}


def describe_model(model: PredictiveModel) -> ModelDescription:
    """Return the description of `model`, which is empty if its class has none."""
    if isinstance(model, ExponentiatedRegressor):
        return describe_model(model.log_model)
    if isinstance(model, ConditionedClassifier | ConditionedRegressor):
        return describe_exact_model(model)
    describe = _DESCRIBE_FUNCTIONS.get(type(model).__name__)
    return ModelDescription("") if describe is None else describe(model)
