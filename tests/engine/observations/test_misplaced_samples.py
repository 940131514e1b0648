"""Diagnosis of samples that lie outside the predictors."""

import pytest
from samples import SampleWorkspace, write_sample_csv, write_vector
from stations import STATION_CLASSES, STATION_DEGREES, STATION_XY

from exactforest.engine.runtime.errors import UserError


@pytest.mark.parametrize(
    ("xy", "crs", "expected_cause"),
    [
        pytest.param(STATION_XY[:, ::-1], "", "swapped", id="swapped_metres"),
        pytest.param(STATION_DEGREES, "", "longitudes and latitudes", id="undeclared_degrees"),
        pytest.param(STATION_DEGREES[:, ::-1], "EPSG:4326", "swapped", id="swapped_degrees"),
        pytest.param(STATION_DEGREES * (1, -1), "EPSG:4326", "minus sign", id="wrong_hemisphere"),
        pytest.param(STATION_XY, "EPSG:4326", "not in their declared one", id="metres_declared_as_degrees"),
        pytest.param(STATION_XY, "EPSG:32632", "not in their declared one", id="wrong_utm_zone"),
        pytest.param(STATION_XY + 1e5, "", "They lie around 6000", id="offset"),
    ],
)
def test_all_samples_outside_raises_with_cause(tmp_path, xy, crs, expected_cause):
    source = write_vector(tmp_path / "samples.gpkg", xy, {"class": STATION_CLASSES}, crs=crs)
    with pytest.raises(UserError, match=f"All samples .* outside .*{expected_cause}"):
        SampleWorkspace(tmp_path).load_inputs(source)


def test_one_swapped_sample_warns(tmp_path):
    workspace = SampleWorkspace(tmp_path)
    swapped_xy = STATION_XY[0, ::-1]
    source = write_sample_csv(tmp_path / "samples.csv", [*STATION_XY, swapped_xy], {"class": [*STATION_CLASSES, "Löß"]})
    workspace.load_inputs(source)
    assert "swapped" in workspace.log.warnings[0]
