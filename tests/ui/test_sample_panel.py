"""The selectors of the sample layer and its field."""

from qgis.core import QgsVectorLayer
from qgis_layers import STATION_LABELS, STATION_XY, add_to_project
from samples import write_sample_csv

from exactforest.ui.sample_panel import SamplePanel


def test_sample_panel_new_layer_skips_unique_and_constant_fields(project, tmp_path):
    station_count = len(STATION_XY)
    columns = {"id": range(station_count), "sheet": ["A"] * station_count, "rock": STATION_LABELS}
    source = write_sample_csv(tmp_path / "stations.csv", STATION_XY, columns)
    panel = SamplePanel()
    add_to_project(QgsVectorLayer(source.path, "stations"))
    assert panel.get_parameters()["CLASS_FIELD"] == "rock"
