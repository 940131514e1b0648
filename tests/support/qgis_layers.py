"""A small survey as QGIS layers, and helpers that run algorithms in pytest's own QGIS application."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from qgis.core import (
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProject,
    QgsRasterLayer,
    QgsVectorLayer,
)
from rasters import UTM_CRS, compute_cell_centres, write_raster
from samples import write_vector

from exactforest.processing_provider.provider import ExactForestProvider

STATION_COUNT = 36
PREDICTOR_STACK = make_random_fields(0, 2, (30, 40))
STATION_CELLS = sample_random_cells(0, PREDICTOR_STACK, STATION_COUNT)
STATION_XY = compute_cell_centres(STATION_CELLS)
STATION_LABELS = np.resize(["basalt", "granite", "shale"], STATION_COUNT).tolist()
STATION_CLASS_COUNTS = {"basalt": 12, "granite": 12, "shale": 12}


class SurveyLayers(NamedTuple):
    raster: QgsRasterLayer
    stations: QgsVectorLayer

    @property
    def parameters(self):
        """The required parameters of the algorithms `predict` and `check`."""
        return {"PREDICTORS": [self.raster], "SAMPLES": self.stations, "CLASS_FIELD": "rock"}


def write_survey_files(output_directory):
    """Write a two-band raster and its stations, whose class field is `rock`. Return the two paths."""
    raster = write_raster(output_directory / "survey.tif", PREDICTOR_STACK, band_names=("potassium", "thorium"))
    stations = write_vector(output_directory / "stations.gpkg", STATION_XY.tolist(), {"rock": STATION_LABELS})
    return raster.path, stations.path


def add_to_project(layer):
    assert layer.isValid()
    return QgsProject.instance().addMapLayer(layer)


def add_survey_layers(output_directory):
    raster_path, stations_path = write_survey_files(output_directory)
    raster = add_to_project(QgsRasterLayer(raster_path, "survey"))
    stations = add_to_project(QgsVectorLayer(stations_path, "stations"))
    return SurveyLayers(raster, stations)


def make_point_feature(layer, xy, *attributes):
    feature = QgsFeature(layer.fields())
    feature.setAttributes(list(attributes))
    feature.setGeometry(QgsGeometry.fromPointXY(QgsPointXY(*xy)))
    return feature


def add_memory_station_layer(labels=STATION_LABELS, xy=STATION_XY):
    layer = QgsVectorLayer(f"Point?crs={UTM_CRS}&field=rock:string", "stations", "memory")
    features = [make_point_feature(layer, point, label) for point, label in zip(xy, labels, strict=True)]
    layer.dataProvider().addFeatures(features)
    return add_to_project(layer)


def sample_rendered_classes(layer, xy):
    """Return the (label, colour) that the paletted raster `layer` displays at each point of `xy`."""
    palette = {entry.value: (entry.label, entry.color.name()) for entry in layer.renderer().classes()}
    samples = (layer.dataProvider().sample(QgsPointXY(*point), band=1) for point in xy)
    return [palette[class_code] for class_code, _ in samples]


def sample_rendered_labels(layer, xy):
    return [label for label, _ in sample_rendered_classes(layer, xy)]


@contextmanager
def open_empty_project():
    """Register the provider and yield the global project. On exit, clear the project and remove the provider."""
    provider = ExactForestProvider()
    QgsApplication.processingRegistry().addProvider(provider)
    try:
        yield QgsProject.instance()
    finally:
        QgsProject.instance().clear()
        QgsApplication.processingRegistry().removeProvider(provider)


def create_project_context():
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    return context


def create_algorithm(name):
    return QgsApplication.processingRegistry().createAlgorithmById(f"exactforest:{name}")


def run_algorithm(name, feedback=None, context=None, **parameters):
    """Run `exactforest:name` with `parameters`, by default in the global project, and return its results."""
    from qgis import processing

    context = context or create_project_context()
    feedback = feedback or QgsProcessingFeedback()
    return processing.run(f"exactforest:{name}", parameters, context=context, feedback=feedback)


def run_check(predictor, samples, **parameters):
    """Run the algorithm `check`, by default on the class field `rock`, and return its parsed summary."""
    parameters = {"PREDICTORS": [predictor], "SAMPLES": samples, "CLASS_FIELD": "rock"} | parameters
    return json.loads(run_algorithm("check", **parameters)["SUMMARY"])


def get_class_counts(summary):
    return {row["name"]: row["count"] for row in summary["names"]}


def count_samples(summary):
    return sum(row["count"] for row in summary["names"])


def get_problem_feature_ids(summary):
    """Return {status: feature ids in the first sample layer} for the problems in `summary`."""
    return {problem["status"]: problem["features"]["0"] for problem in summary["problems"]}


def read_categorical_flags(run_directory):
    """Return whether each predictor of the run in `run_directory` is categorical."""
    metadata = json.loads((run_directory / "run.json").read_bytes())
    return [predictor["categorical"] for predictor in metadata["inputs"]["predictors"]]


@pytest.fixture
def project(qgis_app, qgis_processing):
    """An empty project, with the provider registered."""
    with open_empty_project() as empty_project:
        yield empty_project


@pytest.fixture
def area(project, tmp_path):
    """The `SurveyLayers` in `project`, with their files in `tmp_path`."""
    return add_survey_layers(tmp_path)


@pytest.fixture
def served(tmp_path):
    """A function that serves `tmp_path` to the user `ana` with a given password, and returns "host:port".

    The server is a subprocess, because QGIS may hold the GIL while it waits for a response.
    """
    processes = []

    def start_server(password):
        command = [sys.executable, Path(__file__).with_name("file_server.py"), password]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        processes.append(process)
        port = int(process.stdout.readline())
        return f"127.0.0.1:{port}"

    yield start_server
    for process in processes:
        process.kill()
        process.communicate()
