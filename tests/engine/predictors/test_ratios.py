"""Tests of band ratios."""

import numpy as np
import pytest
from predictor_data import derive_bands, read_predictor_values
from rasters import write_raster

POTASSIUM, THORIUM = np.random.default_rng(1).uniform(1, 5, (2, 30, 30))
THORIUM[3, 4] = 0
THORIUM[5, 6] = -0.2


@pytest.fixture
def radiometric_rasters(tmp_path):
    return write_raster(tmp_path / "Th.tif", THORIUM), write_raster(tmp_path / "K.tif", POTASSIUM)


@pytest.fixture
def ratio_bands(tmp_path, radiometric_rasters):
    image = write_raster(tmp_path / "image.tif", [POTASSIUM + 1, POTASSIUM**2], band_names=("red", "nir"))
    return derive_bands(tmp_path, *radiometric_rasters, image, ratios=["Th", "K", "image"])


def test_ratios_pair_bands_alphabetically_within_survey(ratio_bands):
    assert set(ratio_bands) == {"K/Th", "nir/red"}


def test_ratio_is_defined_for_positive_denominator(ratio_bands):
    np.testing.assert_allclose(ratio_bands["K/Th"], POTASSIUM / np.where(THORIUM > 0, THORIUM, np.nan), rtol=1e-5)


def test_undefined_ratio_does_not_exclude_cell(radiometric_rasters):
    assert np.isfinite(read_predictor_values(*radiometric_rasters, ratios=("K", "Th"))).all()
