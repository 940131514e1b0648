"""Derived polygons do not cover a map that Processing has replaced."""

import sys

import pytest
from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis_layers import add_to_project, run_algorithm


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot replace a file that QGIS has open")
def test_predict_overwrite_hides_only_polygons_above_map(area, tmp_path):
    parameters = area.parameters | {"TREES": 16, "RUN": str(tmp_path / "run")}
    results = run_algorithm("predict", **parameters)
    polygons = run_algorithm("polygons", RUN=results["RUN"])
    upper_layers = [add_to_project(QgsVectorLayer(polygons[key])) for key in ("CONTACTS", "OUTPUT")]
    lower_layers = [add_to_project(QgsRasterLayer(results["PREDICTION"])), add_to_project(upper_layers[1].clone())]
    root = QgsProject.instance().layerTreeRoot()
    root.reorderGroupLayers(upper_layers + lower_layers)

    run_algorithm("predict", **parameters)
    assert [root.findLayer(layer).isVisible() for layer in upper_layers + lower_layers] == [False, False, True, True]
