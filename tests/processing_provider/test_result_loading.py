"""Loading, styling and reloading of the algorithms' output layers."""

import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest
from layered_geology import FOLDS
from profiles import REPOSITORY_ROOT
from qgis.core import (
    Qgis,
    QgsCategorizedSymbolRenderer,
    QgsField,
    QgsMarkerSymbol,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRendererCategory,
    QgsSingleBandPseudoColorRenderer,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QMetaType
from qgis_layers import (
    STATION_LABELS,
    STATION_XY,
    add_memory_station_layer,
    add_survey_layers,
    add_to_project,
    create_algorithm,
    create_project_context,
    open_empty_project,
    run_algorithm,
    sample_rendered_classes,
    sample_rendered_labels,
)
from realisation_runs import write_realisation_run
from samples import write_vector
from section_runs import get_layered_run, write_line

from exactforest.engine.settings.drilling import TAKE_CHOICES
from exactforest.engine.settings.methods import CLASSIFICATION_METHODS
from exactforest.engine.tasks import TASKS
from exactforest.processing_provider.groups import add_run_group

CLASS_COLOURS = {"basalt": "#112233", "granite": "#ff0000", "shale": "#00aa55"}


class LoadedPrediction(NamedTuple):
    """What `predict` returned, reported and loaded."""

    run_directory: Path
    results: dict
    progress_percentages: list
    renderer_classes: dict  # By layer name.
    rendered_classes: list  # The (label, colour) of the prediction at each station.


def run_and_load(algorithm, parameters, keys_to_load, feedback=None):
    """Run `algorithm` as the toolbox does, and return its results and {name: layer} for the layers that it added."""
    from processing.gui.Postprocessing import handleAlgorithmResults
    from qgis import processing

    project = QgsProject.instance()
    initial_layer_ids = set(project.mapLayers())
    destinations = {key: QgsProcessingOutputLayerDefinition("TEMPORARY_OUTPUT", project) for key in keys_to_load}
    with mock.patch("processing.gui.Postprocessing.iface", None):  # There is no desktop.
        results = processing.run(algorithm, parameters | destinations, handleAlgorithmResults, feedback)
    new_layers = [layer for layer in project.mapLayers().values() if layer.id() not in initial_layer_ids]
    return results, {layer.name(): layer for layer in new_layers}


def run_and_load_all_outputs(algorithm, parameters):
    destinations = algorithm.destinationParameterDefinitions()
    keys_to_load = [definition.name() for definition in destinations if definition.type() != "folderDestination"]
    return run_and_load(algorithm, parameters, keys_to_load)


@pytest.fixture(scope="module")
def loaded_prediction(qgis_app, qgis_processing, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("prediction")
    run_directory = output_directory / "run"
    progress_percentages = []
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(progress_percentages.append)
    with open_empty_project():
        area = add_survey_layers(output_directory)
        categories = [
            QgsRendererCategory(label, QgsMarkerSymbol.createSimple({"color": colour}), label)
            for label, colour in CLASS_COLOURS.items()
        ]
        area.stations.setRenderer(QgsCategorizedSymbolRenderer('"rock"', categories))
        parameters = area.parameters | {"RUN": str(run_directory)}
        results, layers = run_and_load("exactforest:predict", parameters, ("PREDICTION", "ENTROPY"), feedback)
        return LoadedPrediction(
            run_directory,
            results,
            progress_percentages,
            renderer_classes={name: type(layer.renderer()) for name, layer in layers.items()},
            rendered_classes=sample_rendered_classes(layers["Prediction"], STATION_XY),
        )


@pytest.fixture
def parameters_by_task(loaded_prediction, area, tmp_path, tmp_path_factory):
    """Valid parameters for each task except `predict` and `check`."""
    stations = add_memory_station_layer()
    stations.addExpressionField("x(@geometry) % 97", QgsField("grade", QMetaType.Type.Double))
    stations.addExpressionField("y(@geometry) % 89", QgsField("depth", QMetaType.Type.Double))
    prior_map = write_vector(tmp_path / "old.gpkg", [area.raster.extent().asWktPolygon()], {"rock": ["shale"]})
    extent = area.raster.extent()
    realisation_run = write_realisation_run(
        tmp_path / "realisations",
        np.ones((2, area.raster.height(), area.raster.width()), dtype=np.uint8),
        cell_size=area.raster.rasterUnitsPerPixelX(),
        origin=(extent.xMinimum(), extent.yMaximum()),
    )
    collars_path = tmp_path / "collars.csv"
    collars_path.write_text("hole,x,y\nA,500100,7000100\n")
    intervals_path = tmp_path / "intervals.csv"
    intervals_path.write_text("hole,from,to,rock\nA,0,2,soil\nA,2,9,shale\n")

    predictors = {"PREDICTORS": [area.raster]}
    classification = predictors | {"SAMPLES": stations, "CLASS_FIELD": "rock"}
    regression = predictors | {"SAMPLES": stations, "VALUE_FIELD": "grade"}
    run = {"RUN": str(loaded_prediction.run_directory)}
    return {
        "validate": classification | {"METHODS": [CLASSIFICATION_METHODS.index("knn")]},
        "predict-values": regression,
        "validate-values": regression | {"METHODS": [1]},
        "classify-table": {"KNOWN": stations, "UNKNOWN": stations, "CLASS_FIELD": "rock", "FIELDS": ["grade", "depth"]},
        "predict-composition": predictors | {"SAMPLES": stations, "VALUE_FIELDS": ["grade", "depth"], "TOTAL": 100},
        "prospectivity": predictors | {"OCCURRENCES": stations},
        "derive": predictors | {"TERRAIN": "thorium"},
        "drill-holes": {
            "COLLARS": str(collars_path),
            "INTERVALS": str(intervals_path),
            "LOG_FIELD": "rock",
            "COVER": "soil",
        },
        "apply": run | predictors,
        "polygons": run,
        "next-stops": run,
        "section": {
            "RUN": str(get_layered_run(tmp_path_factory.getbasetemp(), FOLDS).out),
            "LINE": str(write_line(tmp_path / "line.gpkg", [(30, 0), (30, 59)])),
        },
        "summarise": {"RUN": str(realisation_run), "POLYGONS": prior_map.path, "POINTS": stations},
        "disagreement": run | {"OLD_MAP": prior_map.path, "OLD_FIELD": "rock"},
    }


@pytest.fixture(scope="module")
def shape_sample_run(qgis_app, qgis_processing, tmp_path_factory):
    """The results of `predict` with a line and a polygon among the samples, and the URIs that it asked to load."""
    output_directory = tmp_path_factory.mktemp("shapes")
    (x, y), (end_x, end_y) = STATION_XY[:2]
    geometries = [f"LINESTRING({x} {y},{end_x} {end_y})", f"POLYGON(({x} {y},{x + 30} {y},{x} {y + 30},{x} {y}))"]
    shapes = write_vector(output_directory / "shapes.gpkg", geometries, {"rock": [STATION_LABELS[0]] * 2})
    with open_empty_project():
        context = create_project_context()
        parameters = add_survey_layers(output_directory).parameters | {"MORE_SAMPLES": [shapes.path], "TREES": 16}
        results = run_algorithm("predict", context=context, **parameters, RUN=str(output_directory / "run"))
        return results, set(context.layersToLoadOnCompletion())


def test_predict_loads_selected_outputs_and_samples(loaded_prediction):
    assert set(loaded_prediction.renderer_classes) == {"Prediction", "Entropy", "Samples"}


def test_predict_palette_uses_sample_colours(loaded_prediction):
    assert loaded_prediction.rendered_classes == [(label, CLASS_COLOURS[label]) for label in STATION_LABELS]


@pytest.mark.parametrize(
    ("layer_name", "expected_class"),
    [("Entropy", QgsSingleBandPseudoColorRenderer), ("Samples", QgsCategorizedSymbolRenderer)],
)
def test_predict_layer_loads_saved_style(loaded_prediction, layer_name, expected_class):
    assert loaded_prediction.renderer_classes[layer_name] is expected_class


def test_predict_temporary_output_is_in_run_directory(loaded_prediction):
    assert Path(loaded_prediction.results["PREDICTION"]).parent == loaded_prediction.run_directory


def test_predict_reports_progress_to_completion(loaded_prediction):
    assert len(set(loaded_prediction.progress_percentages)) > 3
    assert max(loaded_prediction.progress_percentages) == 100


def test_predict_point_samples_have_no_shape_outputs(loaded_prediction):
    assert not {"SAMPLE_LINES", "SAMPLE_POLYGONS"} & set(loaded_prediction.results)


def test_predict_shape_samples_load_on_completion(shape_sample_run):
    results, uris_to_load = shape_sample_run
    assert {results["SAMPLE_LINES"], results["SAMPLE_POLYGONS"]} <= uris_to_load


def test_predict_sample_status_is_plain_path(shape_sample_run):
    results, _ = shape_sample_run
    assert Path(results["SAMPLE_STATUS"]).is_file()


@pytest.mark.parametrize(
    ("layer_name", "expected_type"),
    [("Sample lines", Qgis.GeometryType.Line), ("Sample polygons", Qgis.GeometryType.Polygon)],
)
def test_add_run_group_loads_styled_shape_samples(shape_sample_run, project, layer_name, expected_type):
    results, _ = shape_sample_run
    layers = {node.name(): node.layer() for node in add_run_group(project, "run", results).findLayers()}
    assert layers[layer_name].geometryType() == expected_type
    assert layers[layer_name].featureCount() == 1
    assert layers[layer_name].renderer().categories()


@pytest.mark.parametrize("task_name", [name for name in TASKS if name not in ("predict", "check")])
def test_task_loads_its_declared_layer_outputs(parameters_by_task, task_name):
    algorithm = create_algorithm(task_name)
    results, layers = run_and_load_all_outputs(algorithm, parameters_by_task[task_name])
    definitions = {definition.name(): definition for definition in algorithm.outputDefinitions()}
    assert set(results) <= set(definitions)
    layer_keys = [key for key in results if definitions[key].type() in ("outputRaster", "outputVector")]
    assert set(layers) == {definitions[key].description() for key in layer_keys}
    assert all(layer.isValid() for layer in layers.values())


def test_polygons_layers_load_categorised(parameters_by_task):
    _, layers = run_and_load_all_outputs(create_algorithm("polygons"), parameters_by_task["polygons"])
    assert {type(layer.renderer()) for layer in layers.values()} == {QgsCategorizedSymbolRenderer}


def test_model_loads_only_its_own_outputs_styled(area):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(REPOSITORY_ROOT / "models" / "map-polygons-stops.model3"))
    parameters = {"predictors": [area.raster], "samples": area.stations, "class_field": "rock"}
    _, layers = run_and_load(model, parameters, ("prediction", "polygons", "stops"))
    assert set(layers) == {"Prediction", "Polygons", "Stops"}
    assert sample_rendered_labels(layers["Prediction"], STATION_XY) == STATION_LABELS


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot replace a file that QGIS has open")
def test_overwritten_outputs_are_reloaded(area, tmp_path):
    parameters = area.parameters | {"TREES": 16, "RUN": str(tmp_path / "run")}
    results = run_algorithm("predict", **parameters)
    prediction = add_to_project(QgsRasterLayer(results["PREDICTION"]))
    samples = add_to_project(QgsVectorLayer(results["SAMPLE_STATUS"]))
    assert sample_rendered_labels(prediction, STATION_XY) == STATION_LABELS
    assert [feature["class"] for feature in samples.getFeatures()] == STATION_LABELS

    new_labels = [label.upper() for label in reversed(STATION_LABELS)]
    run_algorithm("predict", **parameters | {"SAMPLES": add_memory_station_layer(new_labels)})
    assert sample_rendered_labels(prediction, STATION_XY) == new_labels
    assert [feature["class"] for feature in samples.getFeatures()] == new_labels


def test_drill_holes_intervals_beside_samples_loads_intervals(qgis_app, qgis_processing, tmp_path):
    (tmp_path / "collars.csv").write_text("hole,x,y,rl_m\nA,500100,6000100,200\n")
    (tmp_path / "log.csv").write_text("hole,from_m,to_m,rock\nA,0,2,soil\nA,2,9,granite\n")
    parameters = {
        "COLLARS": str(tmp_path / "collars.csv"),
        "INTERVALS": str(tmp_path / "log.csv"),
        "LOG_FIELD": "rock",
        "OUTPUT": str(tmp_path / "holes.gpkg"),
    }
    with open_empty_project():
        run_algorithm("drill-holes", **parameters, COVER="soil")
        results = run_algorithm("drill-holes", **parameters, TAKE=TAKE_CHOICES.index("intervals"))
    assert results["OUTPUT"].endswith("|layername=hole_intervals")
