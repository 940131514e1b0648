"""The task `predict`: a class map from predictors and observations."""

from ..results import ClassRun, build_run_result
from ..runtime.feedback import Feedback
from ..settings.predict import PredictSettings
from ..workflow.class_prediction import predict_classes


def run(settings: PredictSettings, feedback: Feedback) -> ClassRun:
    return build_run_result(ClassRun, predict_classes(settings, feedback))
