"""Tests of bands that hold angles."""

import numpy as np
import pytest
from arrays import make_random_fields
from predictor_data import read_predictor_values
from rasters import open_test_predictors, read_full_grid, write_raster

# Directions around north, in degrees, so about half of them are just below 360.
AZIMUTHS = np.random.default_rng(0).normal(0, 10, (80, 100)).astype(np.float32) % 360
ELEVATIONS = make_random_fields(0, 1, AZIMUTHS.shape)[0]
FLAT_AREA = np.s_[:2, :2]


@pytest.mark.parametrize("cell_size", [pytest.param(4, id="upsampled"), pytest.param(20, id="downsampled")])
@pytest.mark.parametrize(
    ("name", "period"),
    [pytest.param("layer", 360, id="detected_by_values"), pytest.param("aspect", 2 * np.pi, id="detected_by_name")],
)
def test_undeclared_directions_are_not_averaged(tmp_path, name, period, cell_size):
    source = write_raster(tmp_path / f"{name}.tif", AZIMUTHS / 360 * period)
    radians = read_predictor_values(source, cell_size=cell_size) / period * 2 * np.pi
    assert np.cos(radians).min() > 0.6


@pytest.fixture(params=[pytest.param(360, id="degrees"), pytest.param(2 * np.pi, id="radians")])
def aspect_raster(request, tmp_path):
    aspects = AZIMUTHS / 360 * request.param
    aspects[FLAT_AREA] = -1
    return write_raster(tmp_path / "a.tif", np.float32([aspects, ELEVATIONS]), band_names=["aspect", "dem"])


@pytest.fixture
def expected():
    """The predictors of `aspect_raster`."""
    sines = np.sin(np.radians(AZIMUTHS))
    cosines = np.cos(np.radians(AZIMUTHS))
    sines[FLAT_AREA] = 0
    cosines[FLAT_AREA] = 0
    return np.array([sines, cosines, ELEVATIONS])


def test_angles_are_named_by_component(aspect_raster):
    predictors = open_test_predictors(aspect_raster, angles=("aspect",))
    assert predictors.names == ("sin(aspect)", "cos(aspect)", "dem")
    assert predictors.predictor_grid.raster_calculator_names == ()


def test_angles_are_read_as_sine_and_cosine(aspect_raster, expected):
    predictors = open_test_predictors(aspect_raster, angles=("aspect",))
    np.testing.assert_allclose(read_full_grid(predictors), expected, atol=1e-5)
    np.testing.assert_allclose(predictors.read_cells(np.array([[7, 9]]))[0], expected[:, 7, 9], atol=1e-5)


def test_angles_are_converted_before_resampling(aspect_raster, expected):
    actual = read_predictor_values(aspect_raster, angles=("aspect",), cell_size=20)
    np.testing.assert_allclose(actual, expected.reshape(3, 40, 2, 50, 2).mean(axis=(2, 4)), atol=1e-5)
