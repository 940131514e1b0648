"""Fixtures for the tests of the dock's widgets."""

import pytest
from qgis.core import QgsFeature, QgsVectorLayer
from qgis_layers import add_to_project, area, project, served  # noqa: F401
from rasters import UTM_CRS


@pytest.fixture
def add_prior_map(project):  # noqa: F811
    """A function that adds a polygon layer to the project, with one feature for each (code, era) in `records`."""

    def add_layer(records=()):
        layer = QgsVectorLayer(f"Polygon?crs={UTM_CRS}&field=code:string&field=era:string", "old", "memory")
        for record in records:
            feature = QgsFeature(layer.fields())
            feature.setAttributes(list(record))
            layer.dataProvider().addFeatures([feature])
        return add_to_project(layer)

    return add_layer
