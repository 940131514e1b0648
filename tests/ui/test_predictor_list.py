"""The predictor list, and the predictors that a run receives from it."""

import json

import numpy as np
import pytest
from qgis.core import QgsPalettedRasterRenderer, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QComboBox
from qgis_layers import PREDICTOR_STACK, add_to_project, run_algorithm
from rasters import GRID_ORIGIN, write_raster
from samples import write_vector

from exactforest.ui.predictor_list import DERIVE_COLUMN, LAYER_COLUMN, PredictorListWidget

FOREST_METHOD_INDEX = 2  # A plain forest is faster than the default method.


@pytest.fixture
def predictor_list(area):
    """The list for a project with the two-band raster "survey" and its stations."""
    return PredictorListWidget()


@pytest.fixture
def run_prediction(area, predictor_list, tmp_path):
    """A function that runs `predict` with the list's parameters, and returns the run's metadata."""
    _, station_layer = area

    def run_with_options(**options):
        run_directory = tmp_path / "run"
        parameters = predictor_list.get_parameters() | options
        run_algorithm("predict", **parameters, SAMPLES=station_layer, CLASS_FIELD="rock", RUN=str(run_directory))
        return json.loads((run_directory / "run.json").read_text())

    return run_with_options


@pytest.fixture
def paletted_layer(predictor_list, tmp_path):
    """A categorical raster with the same name as the two-band raster."""
    class_codes = (PREDICTOR_STACK[0] > 0).astype(np.uint8) + 1
    layer = QgsRasterLayer(write_raster(tmp_path / "cover.tif", class_codes).path, "survey")
    layer.setRenderer(QgsPalettedRasterRenderer(layer.dataProvider(), 1, []))
    return add_to_project(layer)


@pytest.fixture
def band_selection(area, predictor_list, paletted_layer):
    """Check the paletted layer and the second band of the two-band raster, and then rename that raster."""
    raster_layer, _ = area
    predictor_list.toggle_all_rasters()
    layer_items = [predictor_list.topLevelItem(index) for index in range(2)]
    multiband_item = next(item for item in layer_items if item.childCount())
    multiband_item.child(0).setCheckState(LAYER_COLUMN, Qt.CheckState.Unchecked)
    raster_layer.setName("renamed")


@pytest.fixture
def derived_selection(predictor_list, tmp_path):
    """Add and check the layers "mag", "soil" and "faults", and enable derived predictors for both rasters."""
    x, y = GRID_ORIGIN
    soil_triangles = [
        f"POLYGON (({x} {y}, {x + 400} {y}, {x + 400} {y - 300}, {x} {y}))",
        f"POLYGON (({x} {y}, {x} {y - 300}, {x + 400} {y - 300}, {x} {y}))",
    ]
    soil = write_vector(tmp_path / "soil.gpkg", soil_triangles, {"kind": ["clay", "peat"], "depth": [1.5, 4.0]})
    faults = write_vector(tmp_path / "faults.gpkg", [f"LINESTRING ({x} {y}, {x + 90} {y - 300})"], {})
    magnetics = write_raster(tmp_path / "mag.tif", PREDICTOR_STACK[0] * PREDICTOR_STACK[1])
    add_to_project(QgsRasterLayer(magnetics.path, "mag"))
    add_to_project(QgsVectorLayer(soil.path, "soil"))
    add_to_project(QgsVectorLayer(faults.path, "faults"))

    predictor_list.toggle_all_rasters()
    for layer_name in ("soil", "faults"):
        find_item(predictor_list, layer_name).setCheckState(LAYER_COLUMN, Qt.CheckState.Checked)
    for layer_name in ("mag", "survey"):
        find_item(predictor_list, layer_name).setCheckState(DERIVE_COLUMN, Qt.CheckState.Checked)
    select_choice(predictor_list, "mag", "Potential field")


def find_item(predictor_list, layer_name):
    return predictor_list.findItems(layer_name, Qt.MatchFlag.MatchExactly)[0]


def select_choice(predictor_list, layer_name, label):
    combo = predictor_list.itemWidget(find_item(predictor_list, layer_name), DERIVE_COLUMN)
    assert isinstance(combo, QComboBox)
    combo.setCurrentText(label)
    combo.activated.emit(combo.currentIndex())


def get_categorical_flags(run_metadata):
    return {predictor["name"]: predictor["categorical"] for predictor in run_metadata["inputs"]["predictors"]}


@pytest.mark.usefixtures("band_selection")
def test_get_state_renamed_layer_keeps_selection(area, predictor_list, paletted_layer):
    raster_layer, _ = area
    assert predictor_list.get_state() == {raster_layer.id(): [[2], []], paletted_layer.id(): [[1], [1]]}


@pytest.mark.usefixtures("band_selection")
def test_get_parameters_checked_bands_reach_run(run_prediction, paletted_layer):
    settings = run_prediction()["settings"]
    actual_bands = [(predictor["name"], predictor["bands"]) for predictor in settings["predictors"]]
    assert actual_bands == [("renamed", [2]), ("survey", [])]
    assert settings["categorical"] == [f"{paletted_layer.source()}@1"]


def test_get_parameters_unchecked_paletted_band_is_continuous(predictor_list, run_prediction, paletted_layer):
    paletted_layer.setName("cover")
    predictor_list.set_state({paletted_layer.id(): [[1], []]})
    (predictor,) = run_prediction()["inputs"]["predictors"]
    assert not predictor["categorical"]


@pytest.mark.usefixtures("derived_selection")
def test_get_parameters_vector_and_derived_predictors_reach_run(run_prediction):
    categorical_flags = get_categorical_flags(run_prediction(METHOD=FOREST_METHOD_INDEX))
    assert {"gradient(mag)", "potassium/thorium", "distance(faults)"} < categorical_flags.keys()
    assert categorical_flags["soil.kind"]


@pytest.mark.usefixtures("derived_selection")
def test_set_state_json_round_trip_keeps_choices(predictor_list, run_prediction):
    select_choice(predictor_list, "soil", "depth")
    select_choice(predictor_list, "survey", "Elevation")
    state_json = json.dumps(predictor_list.get_state())
    predictor_list.set_state({})
    predictor_list.set_state(json.loads(state_json))

    categorical_flags = get_categorical_flags(run_prediction(METHOD=FOREST_METHOD_INDEX))
    assert {"gradient(mag)", "slope(potassium)", "slope(thorium)"} < categorical_flags.keys()
    assert not categorical_flags["soil.depth"]


def test_get_state_while_checking_multiband_layer_has_raster_form(predictor_list):
    states = []
    predictor_list.changed.connect(lambda: states.append(predictor_list.get_state()))
    predictor_list.toggle_all_rasters()

    layer_state_lengths = {len(layer_state) for state in states for layer_state in state.values()}
    assert layer_state_lengths == {2}  # The state of a vector layer has three elements.
    assert predictor_list.get_parameters()["PREDICTORS"] == list(states[-1])
