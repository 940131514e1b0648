"""The Processing algorithm that writes derived predictors."""

from qgis.core import QgsRasterLayer
from qgis_layers import run_algorithm


def test_derive_algorithm_ratios_writes_named_band(area, tmp_path):
    raster_layer, _ = area
    results = run_algorithm("derive", PREDICTORS=[raster_layer], RATIOS="survey", OUTPUT=str(tmp_path / "ratios.tif"))
    assert "potassium/thorium" in QgsRasterLayer(results["OUTPUT"]).bandName(1)
