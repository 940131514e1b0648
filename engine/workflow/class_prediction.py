"""A run that maps classes, with its optional rasters, its edits and its bedrock."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..editing.stroke import OPTION_NAMES_BY_KIND
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.files import BEDROCK_DIRECTORY_NAME
from ..runs.metadata import CLASSIFICATION_TASK_NAME
from ..runtime.feedback import Feedback
from ..settings.predict import PredictSettings
from .bedrock import map_bedrock
from .inputs import ModelInputs
from .prediction import run_prediction

if TYPE_CHECKING:
    from .edit_plan import EditPlan


def predict_classes(settings: PredictSettings, feedback: Feedback, edit_plan: "EditPlan | None" = None) -> RunDirectory:
    """Write a run to `settings.out`. By default its edits are those of the previous run and of `settings`."""
    raster_paths: dict[str, Path | None] = {
        "prediction": settings.prediction,
        "entropy": settings.entropy,
        "probabilities": settings.probabilities,
    }
    optional_rasters = {
        "realisations": settings.realisation_bands,
        "runner_up": settings.runner_up,
        "applicability": settings.applicability,
    }
    raster_paths |= {name: None for name, is_requested in optional_rasters.items() if is_requested}

    updater = None
    if settings.previous:
        from .update import RunUpdater

        updater = RunUpdater(open_run_directory(settings.previous))
    values = settings.to_flat_dict()
    if edit_plan is None and (updater or any(values[name] for name in OPTION_NAMES_BY_KIND.values())):
        from .edit_plan import EditPlan

        edit_plan, settings = EditPlan.extract(settings, updater.previous_run if updater else None)
    bedrock_step = None
    if settings.beneath_cover:
        bedrock_step = partial(map_bedrock, partial(_predict_bedrock, edit_plan), settings, feedback)
    return run_prediction(CLASSIFICATION_TASK_NAME, settings, raster_paths, feedback, updater, bedrock_step, edit_plan)


def _predict_bedrock(
    surface_plan: "EditPlan | None", settings: PredictSettings, surface_inputs: ModelInputs, feedback: Feedback
) -> RunDirectory:
    """Apply the surface's strokes to the bedrock. Its locks keep the previous run's bedrock, if that has one."""
    if surface_plan is None:
        return predict_classes(settings, feedback)
    strokes = tuple(surface_plan.list_strokes(settings, surface_inputs.predictors.grid.crs))
    previous_run = surface_plan.previous_run
    previous_bedrock = None
    if previous_run and (previous_run.path / BEDROCK_DIRECTORY_NAME).is_dir():
        previous_bedrock = open_run_directory(previous_run.path / BEDROCK_DIRECTORY_NAME)
    else:
        settings = replace(settings, locked=())
    plan = replace(
        surface_plan, previous_run=previous_bedrock, strokes=strokes, keeps_unedited_map=False, is_bedrock=True
    )
    return predict_classes(settings, feedback, plan)
