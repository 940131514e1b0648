"""A layer's credentials open its source, and appear in no log, history or output."""

import numpy as np
import pytest
from qgis.core import (
    QgsApplication,
    QgsAuthMethodConfig,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRasterLayer,
    QgsVectorLayer,
)
from qgis_layers import (
    PREDICTOR_STACK,
    STATION_COUNT,
    add_to_project,
    count_samples,
    create_algorithm,
    create_project_context,
    read_categorical_flags,
    run_algorithm,
    run_check,
)
from rasters import write_raster

PASSWORD = "hunter2"
# Processing writes the first to its log, and all three to its history.
SERIALISATION_METHODS = ("asPythonCommand", "asQgisProcessCommand", "asMap")


@pytest.fixture
def base_url(area, served):
    """The URL, including the password, of the directory that contains the survey's files."""
    return f"/vsicurl/http://ana:{PASSWORD}@{served(PASSWORD)}"


@pytest.fixture
def remote_parameters(base_url, tmp_path):
    """Parameters whose layers all have the password in their source. The two rasters have the same name."""
    first_band, second_band = PREDICTOR_STACK
    write_raster(tmp_path / "codes.tif", np.stack([first_band * second_band, second_band > 0], dtype=np.float32))
    survey_raster = add_to_project(QgsRasterLayer(f"{base_url}/survey.tif", "survey"))
    code_raster = add_to_project(QgsRasterLayer(f"{base_url}/codes.tif", "survey"))
    stations_url = f"{base_url}/stations.gpkg"
    stations = add_to_project(QgsVectorLayer(stations_url, baseName=stations_url))
    return {
        "PREDICTORS": [survey_raster.id(), code_raster.id()],
        "SAMPLES": stations.id(),
        "MORE_SAMPLES": [stations.id()],
        "CLASS_FIELD": "rock",
        "REFERENCE_GRID": survey_raster.id(),
        "CATEGORICAL": [f"{code_raster.id()}@2"],
    }


def test_stored_authentication_opens_raster(area, served):
    auth_manager = QgsApplication.authManager()
    assert auth_manager.setMasterPassword("master", verify=True)
    auth_config = QgsAuthMethodConfig("Basic")
    auth_config.setName("survey")
    auth_config.setConfigMap({"username": "ana", "password": PASSWORD})
    is_stored, _ = auth_manager.storeAuthenticationConfig(auth_config)
    assert is_stored
    uri = f"/vsicurl/http://{served(PASSWORD)}/survey.tif authcfg='{auth_config.id()}'"
    raster = add_to_project(QgsRasterLayer(uri, "survey"))
    assert count_samples(run_check(raster, area.stations)) == STATION_COUNT


def test_predict_remote_band_reference_selects_one_band(remote_parameters, tmp_path):
    run_algorithm("predict", **remote_parameters, TREES=2, RUN=str(tmp_path / "run"))
    assert read_categorical_flags(tmp_path / "run") == [False, False, False, True]


def test_predict_log_and_run_files_omit_password(remote_parameters, tmp_path):
    feedback = QgsProcessingFeedback()
    run_algorithm("predict", feedback, **remote_parameters, TREES=2, RUN=str(tmp_path / "run"))
    assert "stations.gpkg" in feedback.textLog()
    assert PASSWORD not in feedback.textLog()
    assert [path.name for path in (tmp_path / "run").iterdir() if PASSWORD.encode() in path.read_bytes()] == []


@pytest.mark.parametrize("method_name", SERIALISATION_METHODS)
def test_task_algorithm_serialisation_omits_password(remote_parameters, method_name):
    serialise = getattr(create_algorithm("check"), method_name)
    text = str(serialise(remote_parameters, create_project_context()))
    assert "survey.tif" in text
    assert PASSWORD not in text


@pytest.mark.parametrize("method_name", SERIALISATION_METHODS)
def test_sheet_algorithm_serialisation_omits_password(base_url, tmp_path, method_name):
    elevation = add_to_project(QgsRasterLayer(f"{base_url}/survey.tif", "elevation"))
    serialise = getattr(create_algorithm("sheet"), method_name)
    text = str(serialise({"RUN": str(tmp_path), "ELEVATION": elevation.id()}, create_project_context()))
    assert "survey.tif" in text
    assert PASSWORD not in text


def test_sheet_algorithm_missing_elevation_error_omits_password(base_url, tmp_path):
    with pytest.raises(QgsProcessingException, match=r"missing\.tif") as error_info:
        run_algorithm("sheet", RUN=str(tmp_path), ELEVATION=f"{base_url}/missing.tif", OUTPUT="TEMPORARY_OUTPUT")
    assert PASSWORD not in str(error_info.value)
