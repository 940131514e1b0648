"""Opening the Processing dialog of a task, prefilled with the form's parameters."""

from pathlib import Path

from qgis.PyQt.QtWidgets import QDialog, QLineEdit

from ..engine.runtime.messages import tr
from ..engine.settings.evidence import EVIDENCE_METHODS
from ..engine.settings.options import OptionType
from ..engine.tasks import CHECK, PREDICT, PREDICT_VALUES, TASKS, Task
from ..processing_provider.keys import DESTINATION_TYPES, get_options_by_key
from ..processing_provider.parameters import BANDS_KEY
from .processing_job import ProcessingParameters, get_algorithm_id

MENU_TASKS = [task for task in TASKS.values() if task not in (PREDICT, CHECK)]


def requires_run(task: Task) -> bool:
    """Return whether `task` takes an existing run as input."""
    run_option = get_options_by_key(task).get("RUN")
    return run_option is not None and run_option.kind not in DESTINATION_TYPES


def build_dialog_parameters(
    task: Task, form_parameters: ProcessingParameters, run_directory: Path | None
) -> ProcessingParameters:
    """Return the `form_parameters` that have the same meaning in `task`, and `run_directory` if `task` needs a run."""
    form_options = get_options_by_key(PREDICT_VALUES) | get_options_by_key(PREDICT)
    shared_options = {
        key: option
        for key, option in get_options_by_key(task).items()
        if key != "RUN" and option == form_options.get(key) and option.methods in ((), EVIDENCE_METHODS)
    }

    parameters = {key: form_parameters[key] for key in shared_options if key in form_parameters}
    for key, value in parameters.items():
        if shared_options[key].kind is OptionType.TEXTS and isinstance(value, list):
            parameters[key] = ";".join(value)  # The dialog edits the list in a single line of text.
    if "PREDICTORS" in shared_options and BANDS_KEY in form_parameters:
        parameters[BANDS_KEY] = form_parameters[BANDS_KEY]
    if "OCCURRENCES" in get_options_by_key(task) and "SAMPLES" in form_parameters:
        parameters["OCCURRENCES"] = form_parameters["SAMPLES"]
    if run_directory is not None and requires_run(task):
        parameters["RUN"] = str(run_directory)
    return parameters


def get_output_directory_keys(task: Task) -> list[str]:
    return [key for key, option in get_options_by_key(task).items() if option.kind is OptionType.OUTPUT_DIRECTORY]


def open_algorithm_dialog(task: Task, parameters: ProcessingParameters) -> QDialog:
    from qgis import processing  # Only the desktop application has the Processing dialogs.

    dialog = processing.createAlgorithmDialog(get_algorithm_id(task), parameters)
    if requires_run(task):
        # The default placeholder announces a temporary file, but the output goes to the run directory.
        for line_edit in dialog.findChildren(QLineEdit):
            if line_edit.parent().inherits("QgsProcessingLayerOutputDestinationWidget"):
                line_edit.setPlaceholderText(tr("[A new file in the run folder]"))
    dialog.show()
    return dialog
