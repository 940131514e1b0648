"""Each way of installing the last commit gives a program that runs without the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from profiles import REPOSITORY_ROOT, QgisProfile, build_plugin_zip, make_isolated_environment, skip_without_git
from qgis_layers import STATION_CELLS, STATION_LABELS, write_survey_files
from rasters import read_raster
from samples import read_features

STATION_CODES = [sorted(set(STATION_LABELS)).index(label) + 1 for label in STATION_LABELS]


def read_at_stations(raster_path):
    first_band = read_raster(raster_path)[0]
    return first_band[tuple(STATION_CELLS.T)].tolist()


def run_offline_pip(subcommand, *arguments):
    offline_options = ["--no-index", "--no-deps", "--no-build-isolation"]
    command = [sys.executable, "-m", "pip", "--quiet", subcommand, *offline_options, *arguments]
    subprocess.run(command, env=make_isolated_environment(), check=True)


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """A clean profile in which the zip is installed and enabled."""
    qgis_profile = QgisProfile(tmp_path_factory.mktemp("profile"))
    with zipfile.ZipFile(build_plugin_zip(qgis_profile.root_directory)) as archive:
        archive.extractall(qgis_profile.plugins_directory)
    assert qgis_profile.run_qgis_process("plugins", "enable", "exactforest").returncode == 0
    return qgis_profile


@pytest.fixture(scope="module")
def predict_output(profile, tmp_path_factory):
    """The requested path of the prediction, and the results of `predict` in `qgis_process`."""
    output_directory = tmp_path_factory.mktemp("predict")
    raster_path, stations_path = write_survey_files(output_directory)
    prediction_path = output_directory / "map.tif"
    process = profile.run_qgis_process(
        "run",
        "exactforest:predict",
        "--json",
        f"--PREDICTORS={raster_path}",
        f"--SAMPLES={stations_path}",
        "--CLASS_FIELD=rock",
        f"--RUN={output_directory / 'run'}",
        f"--PREDICTION={prediction_path}",
    )
    assert process.returncode == 0, process.stderr
    return prediction_path, json.loads(process.stdout)["results"]


@pytest.fixture(scope="module")
def model_output_directory(profile, tmp_path_factory):
    """The directory that contains the outputs of the example model, run in `qgis_process`."""
    output_directory = tmp_path_factory.mktemp("model")
    raster_path, stations_path = write_survey_files(output_directory)
    inputs = {
        "predictors": [raster_path],
        "samples": stations_path,
        "class_field": "rock",
        "prediction": output_directory / "map.tif",
        "polygons": output_directory / "polygons.gpkg",
        "stops": output_directory / "stops.gpkg",
    }
    model_path = profile.plugins_directory / "exactforest" / "models" / "map-polygons-stops.model3"
    process = profile.run_qgis_process("run", model_path, inputs=inputs)
    assert process.returncode == 0, process.stderr
    return output_directory


@pytest.mark.parametrize("source_type", ["wheel", "git"])
def test_pip_installed_command_honours_stations(tmp_path, source_type):
    skip_without_git()
    requirement = f"git+{REPOSITORY_ROOT.as_uri()}"
    if source_type == "wheel":
        run_offline_pip("wheel", "--wheel-dir", tmp_path, requirement)
        (requirement,) = tmp_path.glob("exactforest-*.whl")
    site_directory = tmp_path / "site"
    run_offline_pip("install", "--target", site_directory, requirement)

    raster_path, stations_path = write_survey_files(tmp_path)
    command = [sys.executable, site_directory / "bin" / "exactforest", "predict"]
    command += ["--predictors", raster_path, "--samples", stations_path, "--class-field", "rock"]
    command += ["--out", "run", "--report"]
    subprocess.run(command, env=make_isolated_environment(PYTHONPATH=site_directory), cwd=tmp_path, check=True)
    assert read_at_stations(tmp_path / "run" / "prediction.tif") == STATION_CODES


def test_qgis_process_predict_returns_requested_path(predict_output):
    prediction_path, results = predict_output
    assert results["PREDICTION"] == str(prediction_path)


def test_qgis_process_predict_honours_stations(predict_output):
    prediction_path, _ = predict_output
    assert read_at_stations(prediction_path) == STATION_CODES


def test_qgis_process_predict_entropy_is_zero_at_stations(predict_output):
    _, results = predict_output
    assert not any(read_at_stations(results["ENTROPY"]))


def test_example_model_prediction_honours_stations(model_output_directory):
    assert read_at_stations(model_output_directory / "map.tif") == STATION_CODES


def test_example_model_writes_ten_stops(model_output_directory):
    assert len(read_features(model_output_directory / "stops.gpkg")) == 10


def test_example_model_polygons_include_every_class(model_output_directory):
    units = read_features(model_output_directory / "polygons.gpkg", "units")
    assert {unit["class"] for unit in units} == set(STATION_LABELS)


def test_example_model_polygons_cover_grid(model_output_directory):
    units = read_features(model_output_directory / "polygons.gpkg", "units")
    assert sum(unit["geometry"].Area() for unit in units) == pytest.approx(400 * 300)


def test_run_script_without_conda_prints_instructions(tmp_path):
    for command_name in ("dirname", "cksum", "cut", "mkdir"):
        (tmp_path / command_name).symlink_to(shutil.which(command_name))
    environment = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    command = [shutil.which("bash"), REPOSITORY_ROOT / "run", "demo"]
    process = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert process.returncode == 1
    assert "Install micromamba" in process.stderr
