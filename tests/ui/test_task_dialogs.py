"""The parameters with which the dock prefills the Processing dialog of each task."""

from pathlib import Path

import pytest

from exactforest.engine.tasks import PREDICT
from exactforest.processing_provider.keys import get_options_by_key
from exactforest.processing_provider.parameters import BANDS_KEY, create_parameter_definitions
from exactforest.ui.task_dialogs import MENU_TASKS, build_dialog_parameters

pytestmark = [
    pytest.mark.usefixtures("qgis_app"),
    pytest.mark.parametrize("task", [pytest.param(task, id=task.name) for task in MENU_TASKS]),
]


def get_prefilled_keys(task):
    """Return the keys that are passed to the dialog of `task` when every option of the form has a value."""
    form_parameters = dict.fromkeys([*get_options_by_key(PREDICT), BANDS_KEY], "x")
    form_parameters["CATEGORICAL"] = ["a@1", "b@2"]
    del form_parameters["RUN"]
    return set(build_dialog_parameters(task, form_parameters, Path("run-1")))


def get_input_keys(task):
    return {definition.name() for definition in create_parameter_definitions(task) if not definition.isDestination()}


def test_build_dialog_parameters_full_form_passes_only_task_inputs(task):
    assert get_prefilled_keys(task) <= get_input_keys(task) - {"METHOD"}


def test_build_dialog_parameters_full_form_passes_main_inputs(task):
    main_keys = {"PREDICTORS", "BANDS", "RUN"}
    if task.name != "apply":  # The samples of `apply` belong to another area.
        main_keys.add("SAMPLES")
    assert get_prefilled_keys(task) & main_keys == get_input_keys(task) & main_keys
