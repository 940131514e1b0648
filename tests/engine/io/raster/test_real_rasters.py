"""Tests of raster input on published data sets."""

from pathlib import Path

import numpy as np
import pytest
from predictor_data import read_nodata_mask, read_predictor_values
from rasters import open_test_predictors, read_raster

from exactforest.engine.core.windows import iterate_tiles
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.sources import RasterSource


def read_complete_cells(path):
    """Read the raster at `path` with GDAL, with NaN in all bands where any band is NoData."""
    values = read_raster(path)
    values[:, np.isnan(values).any(axis=0)] = np.nan
    return values


@pytest.mark.parametrize("area", ["diamantina", "ebergotzen", "lapland", "meuse", "simulated"])
def test_real_stack_has_no_false_fill(shared, area):
    path = shared / "data" / area / "predictors.tif"
    np.testing.assert_array_equal(read_predictor_values(RasterSource(str(path))), read_complete_cells(path))


def test_real_stack_only_zero_wedge_is_imputed(shared):
    path = shared / "data/edgeroi/predictors.tif"
    expected = read_complete_cells(path)
    actual = read_predictor_values(RasterSource(str(path)))

    modis_bands = slice(8, 11)  # They have a wedge of zero fill along the northern edge.
    is_wedge = (expected[modis_bands] == 0).all(axis=0)
    assert (np.abs(actual[modis_bands, is_wedge]) > 0).all()
    actual[modis_bands, is_wedge] = 0
    np.testing.assert_array_equal(actual, expected)


@pytest.mark.parametrize(
    "relative_path",
    [
        "ebergotzen_saga/DEMSRT6.sdat",
        "ebergotzen_saga/DEMSRT6_ll.tif",
        "meuse_asc/ahn.asc",
        "meuse_asc/lgn5.asc",
        "pygmi_asc/k.asc",
        "pygmi_asc/mag.asc",
        "grd/surfer-6-ascii.grd",
    ],
)
def test_real_file_matches_gdal(shared, relative_path):
    path = shared / "data" / "raw" / relative_path
    expected = read_raster(path)[0]
    predictors = open_test_predictors(RasterSource(str(path)))
    assert predictors.names == (Path(relative_path).stem,)
    for window in iterate_tiles(predictors.grid.shape, 100):
        np.testing.assert_allclose(predictors.read(window)[0], expected[window.slices], rtol=1e-6)


def test_real_reprojected_dem_zero_corners_are_masked(shared):
    path = shared / "data/raw/yalgoo_holes/dtm_rp.tif"
    np.testing.assert_array_equal(read_nodata_mask(RasterSource(str(path))), read_raster(path)[0] == 0)


def test_real_geosoft_grid_raises(shared):
    with pytest.raises(UserError, match="Geosoft"):
        open_test_predictors(RasterSource(str(shared / "data/raw/grd/om_compress.grd")))


def test_real_dem_on_three_grids_is_aligned(shared):
    values = read_predictor_values(
        RasterSource(str(shared / "data/ebergotzen/predictors.tif"), bands=(1,)),
        RasterSource(str(shared / "data/raw/ebergotzen_saga/DEMSRT6.sdat")),
        RasterSource(str(shared / "data/raw/ebergotzen_saga/DEMSRT6_ll.tif")),
    )
    assert values.shape == (3, 100, 100)
    reference = values[1]
    errors = np.nanmean(np.abs(values - reference), axis=(1, 2))
    errors_if_shifted = np.nanmean(np.abs(values[:, 1:, 1:] - reference[:-1, :-1]), axis=(1, 2))
    assert (errors < 0.8 * errors_if_shifted).all()
