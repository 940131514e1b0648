"""Indicator kriging with external drift, or kriging of a continuous target: the default method without its forest."""

from ...core.model import FittedModel
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...settings.methods import MethodOptions
from ..exact import method as exact_method

STORED_MODEL_CLASS = exact_method.ExactForest


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> FittedModel:
    return exact_method.fit(training_set, options, feedback, use_forest=False)
