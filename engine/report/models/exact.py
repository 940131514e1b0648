"""Description of the default method and of the transfer method."""

import numpy as np

from ...models.exact.classifier import ConditionedClassifier
from ...models.exact.parameters import ClassifierParameters, SelectedHyperparameters
from ...models.exact.prior_field import ProbabilityField
from ...models.exact.regressor import ConditionedRegressor
from ...models.transfer.prior_field import TransferParameters
from ...runtime.messages import tr
from ..elements import ModelDescription
from .column import build_thickness_table, describe_column


def describe_exact_model(model: ConditionedClassifier | ConditionedRegressor) -> ModelDescription:
    parameters = model.prior_field.parameters
    if isinstance(parameters, TransferParameters):
        return ModelDescription(_describe_transfer(model.hyperparameters))
    sentences = [_describe_ensemble(model.hyperparameters), _describe_length_scales(model.hyperparameters)]
    if isinstance(parameters, ClassifierParameters):
        sentences += _describe_evidence(parameters)
    elements = []
    if isinstance(model.prior_field, ProbabilityField) and model.prior_field.stratigraphic_field:
        elements.append(build_thickness_table(model.prior_field.stratigraphic_field))
    return ModelDescription(" ".join(sentences), elements)


def _describe_ensemble(hyperparameters: SelectedHyperparameters) -> str:
    if hyperparameters.tree_count == 0:
        return tr("Kriging with a fitted covariance that includes the predictors.")
    text = tr("Kriging with a fitted covariance, blended with {tree_count} trees that have a weight of {weight:.0%}.")
    return text.format(tree_count=hyperparameters.tree_count, weight=hyperparameters.forest_weight)


def _describe_length_scales(hyperparameters: SelectedHyperparameters) -> str:
    text = tr("The result is smoothed over {smoothing} m, and corrected up to {range} m from a sample to honour it.")
    return text.format(
        smoothing=_format_length(hyperparameters.smoothing_sigma_m),
        range=_format_length(hyperparameters.correction_range_m),
    )


def _describe_evidence(parameters: ClassifierParameters) -> list[str]:
    sentences = []
    if parameters.stratigraphic_model is not None:
        sentences.append(describe_column(parameters.stratigraphic_model))
    if parameters.prior_map_parameters is not None:
        text = tr("The old map, as the samples revise it, has a weight of {weight:.0%}.")
        sentences.append(text.format(weight=parameters.prior_map_parameters.weight))
    return sentences


def _describe_transfer(hyperparameters: SelectedHyperparameters) -> str:
    text = tr(
        "Trees that were fitted in another area, and use the predictors but not position. {fraction:.0%} of their "
        "prediction is smoothed over {smoothing:,.0f} m."
    )
    return text.format(fraction=1 - hyperparameters.unsmoothed_fraction, smoothing=hyperparameters.smoothing_sigma_m)


def _format_length(length_m: float) -> str:
    """Format `length_m` with two significant digits and no exponent."""
    return np.format_float_positional(length_m, precision=2, fractional=False, trim="-")
