"""`exactforest.api`, its correspondence with the command line, and the examples in docs/api.md."""

import inspect
import re

import numpy as np
import pytest
from field_area import SyntheticSurvey
from profiles import REPOSITORY_ROOT
from samples import write_sample_csv

from exactforest import api
from exactforest.cli import main
from exactforest.engine import VERSION
from exactforest.engine.tasks import TASKS

SAMPLE_COUNT = 70
PREDICT_OPTIONS = {"predictors": "predictors.tif", "samples": "stations.csv", "class_field": "unit", "out": "run"}


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """Change to a directory with the predictors.tif and stations.csv that the examples read."""
    survey = SyntheticSurvey(tmp_path)
    rows, columns = survey.cells[:SAMPLE_COUNT].T
    fields = {"unit": survey.sample_labels[:SAMPLE_COUNT], "Cu_ppm": np.exp(survey.predictor_stack[0, rows, columns])}
    write_sample_csv(tmp_path / "stations.csv", survey.xy[:SAMPLE_COUNT], fields)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.usefixtures("working_directory")
def test_api_manual_examples_run(capsys):
    manual_page = (REPOSITORY_ROOT / "docs" / "api.md").read_text("utf-8")
    namespace = {}
    for example in re.findall(r"```python\n(.*?)```", manual_page, flags=re.DOTALL):
        exec(example, namespace)
    assert namespace["run"] == api.open_run("monday")
    assert 0.5 < namespace["run"].estimated_accuracy < 1
    assert namespace["grades"].quantiles.is_file()
    assert "Mapping" in capsys.readouterr().out


@pytest.mark.parametrize("task_name", TASKS)
def test_api_parameters_match_cli_flags(task_name, capsys):
    with pytest.raises(SystemExit):
        main([task_name, "--help"])
    flags = re.findall(r"^  --([\w-]+)", capsys.readouterr().out, flags=re.MULTILINE)
    task_function = getattr(api, task_name.replace("-", "_"))
    actual = {name.replace("_", "-") for name in inspect.signature(task_function).parameters}
    assert actual == {*flags, "feedback"}


@pytest.mark.parametrize(
    ("options", "expected_error", "expected_message"),
    [
        pytest.param({"sead": 1}, TypeError, "sead", id="unknown_option"),
        pytest.param({"seed": 1.5}, api.UserError, "“Random seed” cannot be “1.5”", id="float_for_integer"),
        pytest.param({"report": "no"}, api.UserError, "“Write a report” cannot be “no”", id="string_for_boolean"),
        pytest.param({"extent": (1, 2, 3)}, api.UserError, "“Extent” cannot be", id="wrong_length"),
        pytest.param({"method": "svm", "trees": 9}, api.UserError, "not to svm", id="option_of_other_method"),
        pytest.param({"samples": None}, api.UserError, "“Samples” cannot be", id="required_option_is_none"),
    ],
)
def test_api_invalid_option_raises_without_output(working_directory, options, expected_error, expected_message):
    with pytest.raises(expected_error, match=expected_message):
        api.predict(**(PREDICT_OPTIONS | options))
    assert not (working_directory / "run").exists()


def test_api_warning_is_logged_and_returned(working_directory, caplog):
    duplicate_predictors = [working_directory / "predictors.tif"] * 2
    options = PREDICT_OPTIONS | {"predictors": duplicate_predictors, "method": "cart", "seed": np.int64(3)}
    warning = api.predict(**options).warnings[0]
    assert "copies" in warning
    assert warning in caplog.text


@pytest.mark.usefixtures("working_directory")
def test_cli_error_adds_flag_to_option_label(capsys):
    inputs = ["--predictors", "predictors.tif", "--samples", "stations.csv", "--class-field", "unit"]
    assert main(["predict", *inputs, "--training-values", "float", "--out", "run"]) == 1
    stderr = capsys.readouterr().err
    assert "“Role field”" in stderr
    assert "--role-field" in stderr


def test_cli_version_flag_prints_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"exactforest {VERSION}\n"
