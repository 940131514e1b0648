"""A finished run's inputs, read again from its own files, for editing it and for saving the result."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..editing.stroke import Stroke
from ..observations.class_table import write_class_table
from ..runs.directory import RunDirectory
from ..runs.input_copies import InputStore
from ..runs.input_reconstruction import read_main_sample_layer, reconstruct_class_table
from ..runs.options import locate_source, read_recorded_options
from ..runs.predictors import has_same_predictors, open_run_predictors
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.evidence import EVIDENCE_METHODS
from ..settings.predict import PredictSettings
from ..workflow.class_prediction import predict_classes
from ..workflow.edit_plan import EditPlan, PreparedEdits
from ..workflow.inheritance import inherit_options
from ..workflow.inputs import load_inputs

_REPEATED_OPTIONS = ("predictors", "samples", "class_field", "threads", "report")  # No update inherits these.


def prepare_editing(run_directory: RunDirectory, predictor_sources: Any, feedback: Feedback) -> PreparedEdits:
    """Raise `UserError` if the run cannot be edited. `predictor_sources` replaces its predictors unless it is None."""
    _check_editable(run_directory)
    feedback = feedback.create_silent()
    try:
        with _restore_settings(run_directory, predictor_sources, feedback, out=run_directory.path) as settings:
            inputs = load_inputs(settings, settings.method_options.execution, feedback, run_directory.legend)
            if not has_same_predictors(run_directory, inputs.predictors):
                message = tr(
                    "The predictors have changed since the run in {folder}. Restore them, or make the map again."
                )
                raise UserError(message.format(folder=run_directory.path))
            if inputs.legend.names != run_directory.legend.names:
                message = tr("The evidence has changed since the run in {folder}. Update the run to edit it.")
                raise UserError(message.format(folder=run_directory.path))
            # On the run's own grid, nothing refers to a temporary file.
            with EditPlan(run_directory, keeps_unedited_map=True).prepare(inputs, feedback) as prepared:
                return prepared  # type: ignore[return-value]
    except UserError:
        open_run_predictors(run_directory, predictor_sources, None, feedback)  # It names the likeliest cause.
        raise


def save_edited_run(
    run_directory: RunDirectory,
    strokes: Sequence[Stroke],
    predictor_sources: Any,
    output_directory: Path,
    overwrite: bool,
    feedback: Feedback,
) -> RunDirectory:
    """Write an update of `run_directory` that differs from it only in its `strokes`."""
    if output_directory.exists() and output_directory.samefile(run_directory.path):
        message = tr("{folder} holds the run that is being edited. Save to another folder.")
        raise UserError(message.format(folder=output_directory))
    open_run_predictors(run_directory, predictor_sources, None, feedback)  # They may have changed during the session.
    plan = EditPlan(run_directory, strokes=tuple(strokes), keeps_unedited_map=True)
    with _restore_settings(
        run_directory, predictor_sources, feedback, out=output_directory, overwrite=overwrite
    ) as settings:
        return predict_classes(settings, feedback, plan)


@contextmanager
def _restore_settings(
    run_directory: RunDirectory, predictor_sources: Any, feedback: Feedback, **output_options: Any
) -> Iterator[PredictSettings]:
    """Yield the settings of an update of `run_directory` that has no new evidence."""
    options = PredictSettings.get_options()
    values = read_recorded_options(run_directory, {name: options[name] for name in _REPEATED_OPTIONS})
    values["predictors"] = predictor_sources or [
        locate_source(source, run_directory) for source in values["predictors"]
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        layer = read_main_sample_layer(run_directory, values["samples"])
        store = InputStore(run_directory, Path(temporary_directory))
        samples = store.select_rows(layer, np.arange(len(layer.table)))
        table_path = run_directory.metadata.settings.get("class_table")
        if table_path and store.restore_file("class_table", Path(table_path)) is None:
            values["class_table"] = store.create_path("class_table.csv")
            write_class_table(values["class_table"], reconstruct_class_table(run_directory))
        values |= output_options | {"samples": samples.path, "previous": run_directory.path}
        with inherit_options(PredictSettings, "previous", values, feedback.create_silent()) as inherited_values:
            yield PredictSettings.from_flat_dict(inherited_values | {"samples": samples})


def _check_editable(run_directory: RunDirectory) -> None:
    metadata = run_directory.metadata
    if metadata.format_version == 1:
        message = tr("The run in {folder} is from release 1.0.0, which stored no model. Make the map again to edit it.")
        raise UserError(message.format(folder=run_directory.path))
    has_model = metadata.settings.get("method") in EVIDENCE_METHODS and metadata.model_checksum is not None
    if not (metadata.is_classification and has_model):
        message = tr("{folder} cannot be edited live. Predict a class map from samples, with the method {methods}.")
        raise UserError(message.format(methods=" / ".join(EVIDENCE_METHODS), folder=run_directory.path))
