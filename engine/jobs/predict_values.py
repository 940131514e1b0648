"""The task `predict-values`: a map of a continuous variable from predictors and measurements."""

from ..results import ValueRun, build_run_result
from ..runs.directory import open_run_directory
from ..runtime.feedback import Feedback
from ..settings.predict import PROBABILISTIC_REGRESSION_METHODS, PredictValuesSettings
from ..workflow.prediction import run_prediction
from ..workflow.regression import PROBABILISTIC_RASTER_NAMES
from ..workflow.update import RunUpdater


def run(settings: PredictValuesSettings, feedback: Feedback) -> ValueRun:
    is_probabilistic = settings.method in PROBABILISTIC_REGRESSION_METHODS
    raster_names = list(PROBABILISTIC_RASTER_NAMES) if is_probabilistic else ["mean"]
    if settings.cutoffs:
        raster_names.append("exceedance")
    if settings.realisation_bands:
        raster_names.append("realisations")
    updater = RunUpdater(open_run_directory(settings.previous)) if settings.previous else None
    run_directory = run_prediction("predict-values", settings, dict.fromkeys(raster_names), feedback, updater)
    return build_run_result(ValueRun, run_directory)
