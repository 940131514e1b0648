"""An update through Processing inherits the previous run, although a dialog passes every default."""

import pytest
from inheritance_scene import Scene, count_features, format_box
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer
from qgis_layers import open_empty_project, run_algorithm

from exactforest import api


def create_memory_layer(name, wkt):
    layer = QgsVectorLayer("Polygon?crs=EPSG:32632&field=unit:string", name, "memory")
    feature = QgsFeature(layer.fields())
    feature.setAttributes(["Shale"])
    feature.setGeometry(QgsGeometry.fromWkt(wkt))
    layer.dataProvider().addFeatures([feature])
    return layer


@pytest.fixture(scope="module")
def runs(qgis_app, qgis_processing, tmp_path_factory):
    scene = Scene(tmp_path_factory.mktemp("inheritance"))
    parameters = {"PREDICTORS": list(map(str, scene.predictors)), "SAMPLES": str(scene.write_samples())}
    parameters |= {"CLASS_FIELD": "unit", "THREADS": 1}
    with open_empty_project():
        layers = {
            "MASK": create_memory_layer("mask", format_box(0, 0, 24, 20)),
            "EXCLUSIONS": [create_memory_layer("exclusions", format_box(2, 2, 5, 5))],
        }
        first = run_algorithm(
            "predict", **parameters, **layers, TREES=8, FILL_GAPS=True, NEGATIVES=1, RUN=str(scene.directory / "first")
        )
        second = run_algorithm(
            "predict",
            **parameters,
            FILL_GAPS=False,
            NEGATIVES=0,
            PREVIOUS=first["RUN"],
            RUN=str(scene.directory / "second"),
        )
    return api.open_run(first["RUN"]), api.open_run(second["RUN"])


def test_predict_update_with_defaults_inherits_options(runs):
    _, second = runs
    assert second.record["settings"]["fill_gaps"] is True
    assert second.record["settings"]["negatives"] == "measured"


def test_predict_update_inherits_layers_without_files(runs):
    first, second = runs
    assert count_features(second) == {"exclusions": 1}
    assert second.record["inputs"]["fingerprint"] == first.record["inputs"]["fingerprint"]
