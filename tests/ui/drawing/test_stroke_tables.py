"""The export of strokes as inputs of a run."""

import pytest
from qgis.core import QgsCoordinateReferenceSystem
from qgis_layers import PREDICTOR_STACK, STATION_CELLS, STATION_LABELS, run_algorithm
from rasters import UTM_CRS, compute_cell_centres, write_raster
from samples import read_features, write_sample_csv

from exactforest.ui.drawing.stroke_tables import add_stroke_parameters


@pytest.mark.parametrize("bedding_north", [pytest.param(0, id="true_north"), pytest.param(1, id="grid_north")])
def test_add_stroke_parameters_any_north_option_keeps_true_north(project, tmp_path, bedding_north):
    origin = (700_000, 6_660_000)  # True north is 3.1° west of grid north here.
    station_xy = compute_cell_centres(STATION_CELLS, origin=origin)
    parameters = {
        "PREDICTORS": [write_raster(tmp_path / "predictors.tif", PREDICTOR_STACK, origin=origin).path],
        "SAMPLES": write_sample_csv(tmp_path / "stations.csv", station_xy, {"rock": STATION_LABELS}).path,
        "BEDDING_NORTH": bedding_north,
        "DECLINATION": 12,
    }
    x, y = station_xy[0]
    rows_by_table = {"bedding": [{"fid": 1, "wkt": f"POINT ({x} {y})", "dip": 30, "dip_direction": 90}]}

    parameters = add_stroke_parameters(parameters, rows_by_table, QgsCoordinateReferenceSystem(UTM_CRS))
    results = run_algorithm("predict", **parameters, CLASS_FIELD="rock", TREES=4, RUN=str(tmp_path / "run"))
    (bedding_feature,) = read_features(results["SAMPLE_STATUS"], "bedding")
    assert bedding_feature["dip_direction"] == pytest.approx(86.9, abs=0.1)
