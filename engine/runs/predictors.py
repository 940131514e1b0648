"""Reopening of the predictors of a finished run, from the options in its metadata."""

from functools import partial
from typing import Any

from ..observations.predictor_reader import PredictorReader
from ..predictors.stack import PredictorStack, open_predictors
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.conversion import validate_options
from ..settings.rasters import RasterInputs
from ..settings.sources import RasterSource, VectorSource
from .directory import RunDirectory
from .options import locate_source, read_recorded_options, relocate_predictor_lists


def open_run_predictors(
    run_directory: RunDirectory, predictor_sources: Any, thread_count: int | None, feedback: Feedback
) -> PredictorStack:
    """Open the run's predictors on the grid of its map, and raise `UserError` if they have changed.

    `predictor_sources` replaces the recorded value of the option `predictors`, unless it is None or empty.
    """
    options = RasterInputs.get_options()
    recorded_values = read_recorded_options(run_directory, options)
    values = {"predictors": ()} | {
        name: _locate_sources(value, run_directory) for name, value in recorded_values.items()
    }
    records = run_directory.metadata.inputs.predictors
    measured_names = [record.name for record in records if record.has_measured_flat_values]
    try:
        if predictor_sources:
            values |= validate_options(options, {"predictors": predictor_sources})
        values |= relocate_predictor_lists(recorded_values, values["predictors"], run_directory)
        raster_inputs = RasterInputs.from_flat_dict(values)
        open_stack = partial(
            open_predictors, raster_inputs, thread_count, feedback.create_silent(), measured_names=measured_names
        )
        predictors = open_stack(model_extent=run_directory.model_window)
    except UserError as error:
        message = tr("This needs the predictors of the run in {folder}. {reason}")
        raise UserError(message.format(folder=run_directory.path, reason=error)) from error
    if not has_same_predictors(run_directory, predictors):
        message = tr("The predictors have changed since the run in {folder}. Restore them, or make the map again.")
        raise UserError(message.format(folder=run_directory.path))
    if run_directory.model_window:  # The bands were screened on the model's grid.
        return open_stack(lambda bands: [index for index, band in enumerate(bands) if band.name in predictors.names])
    return predictors


def has_same_predictors(run_directory: RunDirectory, predictors: PredictorReader) -> bool:
    """Return whether `predictors` have the run's values and grid. The fingerprint alone would miss another CRS."""
    metadata = run_directory.metadata
    if metadata.format_version <= 2:
        fingerprint = predictors.compute_format_2_fingerprint()
    else:
        fingerprint = predictors.to_metadata()["fingerprint"]
    return fingerprint == metadata.inputs.fingerprint and predictors.grid.matches(run_directory.model_grid)


def _locate_sources(value: Any, run_directory: RunDirectory) -> Any:
    """Apply `locate_source` to each source in the option's `value`. The fingerprint catches a wrong match."""
    if isinstance(value, tuple):
        return tuple(_locate_sources(element, run_directory) for element in value)
    return locate_source(value, run_directory) if isinstance(value, RasterSource | VectorSource) else value
