"""The definitions, errors and life cycle of the algorithms that are generated from tasks."""

import json
import re
from dataclasses import fields

import pytest
from qgis.core import QgsProcessingException, QgsProcessingFeedback, QgsRasterLayer
from qgis_layers import (
    STATION_CLASS_COUNTS,
    add_memory_station_layer,
    add_to_project,
    create_algorithm,
    create_project_context,
    get_class_counts,
    run_algorithm,
    run_check,
)

from exactforest.engine.tasks import TASKS


def assert_predict_error(parameters, expected_message):
    """Assert that `predict` fails with a message that contains `expected_message` and no traceback."""
    with pytest.raises(QgsProcessingException, match=re.escape(expected_message)) as error_info:
        run_algorithm("predict", **parameters)
    assert "Traceback" not in str(error_info.value)


@pytest.mark.parametrize("task_name", TASKS)
def test_algorithm_and_parameters_have_help(project, task_name):
    algorithm = create_algorithm(task_name)
    assert algorithm.shortHelpString()
    assert [definition.name() for definition in algorithm.parameterDefinitions() if not definition.help()] == []


@pytest.mark.parametrize("task_name", TASKS)
def test_algorithm_has_parameter_for_each_option(project, task_name):
    algorithm = create_algorithm(task_name)
    options = TASKS[task_name].settings_class.get_options().values()
    expected_labels = {option.label for option in options if option.name != "overwrite"}
    assert expected_labels <= {definition.description() for definition in algorithm.parameterDefinitions()}


@pytest.mark.parametrize("task_name", TASKS)
def test_algorithm_has_output_for_each_result(project, task_name):
    """QGIS silently drops an output whose key is a duplicate."""
    algorithm = create_algorithm(task_name)
    expected_labels = {field.metadata["label"] for field in fields(TASKS[task_name].result_class) if field.metadata}
    assert expected_labels <= {definition.description() for definition in algorithm.outputDefinitions()}


def test_algorithm_layers_removed_after_prepare_are_read(area, project):
    stations = add_memory_station_layer()
    parameters = {"PREDICTORS": [area.raster.id()], "SAMPLES": stations.id(), "CLASS_FIELD": "rock"}
    context = create_project_context()
    feedback = QgsProcessingFeedback()
    algorithm = create_algorithm("check")
    assert algorithm.prepare(parameters, context, feedback)
    project.removeAllMapLayers()
    summary = json.loads(algorithm.runPrepared(parameters, context, feedback)["SUMMARY"])
    assert get_class_counts(summary) == STATION_CLASS_COUNTS


def test_check_free_text_labels_warn_of_rare_classes(area):
    stations = add_memory_station_layer(["sand"] * 18 + [f"rock {letter}" for letter in "aabbccddeeffgghhii"])
    warnings = run_check(area.raster, stations)["warnings"]
    assert any("9 of 10 classes have under three samples" in warning for warning in warnings)


@pytest.mark.parametrize(
    ("parameters", "expected_message"),
    [
        pytest.param({"METHOD": 3, "TREES": 10}, "applies only to", id="inapplicable_option"),
        pytest.param({"BREAKS": "1,5 2,5"}, "decimal point", id="decimal_comma"),
        pytest.param(
            {"BANDS": [2, 1]},
            "predictor number from 1 to 1 and a band number, but one row is “2, 1”",
            id="predictor_out_of_range",
        ),
        pytest.param({"BANDS": [1, 0]}, "one row is “1, 0”", id="band_zero"),
        pytest.param({"BANDS": [1, "red"]}, "one row is “1, red”", id="band_not_a_number"),
        pytest.param({"BANDS": [1, 1, 1]}, "one row is “1”", id="incomplete_row"),
    ],
)
def test_predict_invalid_parameter_raises(area, parameters, expected_message):
    assert_predict_error(area.parameters | parameters, expected_message)


def test_predict_tile_layer_raises(area, tmp_path):
    uri = f"type=xyz&url={tmp_path.as_uri()}/{{z}}/{{x}}/{{y}}.png"
    basemap = add_to_project(QgsRasterLayer(uri, "Basemap", "wms"))
    assert_predict_error(area.parameters | {"PREDICTORS": [area.raster, basemap]}, "“Basemap” is a web")


def test_predict_unreadable_raster_names_format(area, tmp_path):
    grid_path = tmp_path / "magnetics.grd"
    grid_path.write_bytes(bytes(range(256)) * 4)
    assert_predict_error(area.parameters | {"PREDICTORS": [area.raster, str(grid_path)]}, "Geosoft")


def test_predict_missing_samples_names_file(area, tmp_path):
    assert_predict_error(area.parameters | {"SAMPLES": str(tmp_path / "missing.gpkg")}, "missing.gpkg")


def test_predict_cancelled_writes_nothing(area, tmp_path):
    feedback = QgsProcessingFeedback()

    def cancel_after_start(percent):
        if percent > 5:
            feedback.cancel()

    feedback.progressChanged.connect(cancel_after_start)
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        run_algorithm("predict", feedback, **area.parameters, RUN=str(tmp_path / "run"))
    assert not list(tmp_path.glob("run/*"))
