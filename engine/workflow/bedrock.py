"""The map of the bedrock beneath the cover: a second, ordinary run that ignores the units of cover."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from ..core.samples import Legend
from ..observations.class_table import read_class_table, write_class_table
from ..report.run_summary import format_accuracy
from ..runs.directory import RunDirectory
from ..runs.files import BEDROCK_DIRECTORY_NAME
from ..runs.writer import RunWriter
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.class_table import Entry
from ..settings.predict import PredictSettings
from .inputs import ModelInputs

_CLASS_TABLE_FILENAME = "class_table.csv"
_SURFACE_ONLY_OPTIONS = ("previous", "prediction", "entropy", "probabilities")


def map_bedrock(
    predict_classes: Callable[[PredictSettings, ModelInputs, Feedback], RunDirectory],
    settings: PredictSettings,
    feedback: Feedback,
    run_writer: RunWriter,
    surface_inputs: ModelInputs,
) -> None:
    """Map the bedrock, and stage it in `run_writer`, so that it is committed together with the surface map."""
    class_table = _build_bedrock_class_table(settings, surface_inputs.legend, feedback)
    feedback.start_stage(tr("Mapping the bedrock beneath the cover"), 0.05)
    message_template = tr("Beneath the cover: {message}")
    with tempfile.TemporaryDirectory() as temporary_directory:
        class_table_path = Path(temporary_directory, _CLASS_TABLE_FILENAME)
        write_class_table(class_table_path, class_table)
        overrides = {
            **dict.fromkeys(_SURFACE_ONLY_OPTIONS),
            "class_table": class_table_path,
            "out": Path(temporary_directory, BEDROCK_DIRECTORY_NAME),
            "beneath_cover": False,
        }
        try:
            bedrock_settings = PredictSettings.from_flat_dict(settings.to_flat_dict() | overrides)
            bedrock_run = predict_classes(bedrock_settings, surface_inputs, feedback.create_silent())
        except UserError as error:
            raise UserError(message_template.format(message=error)) from error
        run_writer.copy_bedrock_run(bedrock_run, class_table_path)

    for warning in bedrock_run.metadata.warnings:
        feedback.warn(message_template.format(message=warning))
    if accuracy_text := format_accuracy(bedrock_run.record):
        feedback.info(message_template.format(message=accuracy_text))


def _build_bedrock_class_table(settings: PredictSettings, surface_legend: Legend, feedback: Feedback) -> list[Entry]:
    """Return the class table with the units of cover ignored, and with the colours of `surface_legend`."""
    path = settings.target.class_table
    encoding = settings.observations.table_format.encoding
    entries = read_class_table(path, feedback.create_silent(), encoding) if path else []
    cover_units = {entry.unit or entry.name for entry in entries if entry.cover == "yes"}
    if not cover_units:
        raise UserError(tr("No unit is marked as cover. In a class table, write yes for some in the column “cover”."))

    listed_names = {entry.name for entry in entries}
    entries += [Entry(name) for name in surface_legend.names if name not in listed_names]
    colours = dict(zip(surface_legend.names, surface_legend.colours, strict=True))
    bedrock_entries = []
    for entry in entries:
        unit = entry.unit or entry.name
        role = "ignored" if unit in cover_units else entry.role
        bedrock_entries.append(entry._replace(role=role, colour=colours.get(unit, entry.colour)))
    return bedrock_entries
