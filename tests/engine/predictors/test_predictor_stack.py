"""Tests that all ways of reading a `PredictorStack` agree."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from osgeo import gdal
from predictor_data import NORTH, WEST, WGS84_CRS, write_plane
from rasters import open_test_predictors, read_full_grid, write_raster

from exactforest.engine.core.windows import Window, iterate_tiles
from exactforest.engine.io.grid import Grid
from exactforest.engine.predictors.grid_layout import GridLayout
from exactforest.engine.predictors.map_area import MapArea
from exactforest.engine.predictors.source import Predictor, PredictorSource
from exactforest.engine.predictors.stack import PredictorSources, PredictorStack, list_predictor_paths
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.rasters import RasterInputs
from exactforest.engine.settings.sources import Extent, RasterSource


@pytest.fixture(scope="module")
def stored_values():
    values = np.random.default_rng(0).normal(size=(2, 700, 800)).astype(np.float32)
    values[1, 300:330, 500:600] = np.nan
    return values


@pytest.fixture(
    scope="module",
    params=[
        pytest.param([], id="strips"),
        pytest.param(["COMPRESS=DEFLATE", "ZLEVEL=1"], id="compressed_strips"),
        pytest.param(["COMPRESS=DEFLATE", "ZLEVEL=1", "BLOCKYSIZE=700"], id="single_strip"),
        pytest.param(["TILED=YES"], id="tiles"),
        pytest.param(
            ["TILED=YES", "COMPRESS=LZW", "BLOCKXSIZE=512", "BLOCKYSIZE=512", "INTERLEAVE=BAND"],
            id="large_compressed_tiles",
        ),
    ],
)
def predictors(request, tmp_path_factory, stored_values):
    """An aligned raster in each block layout, cropped and imputed, together with a warped raster."""
    directory = tmp_path_factory.mktemp("stack")
    aligned_raster = write_raster(directory / "a.tif", stored_values, creation_options=request.param)
    warped_raster = write_plane(directory / "b.tif", (14.98, 0.0005, 0, 54.16, 0, -0.0004), (200, 250), WGS84_CRS)
    extent = Extent(WEST + 330, NORTH - 6990, WEST + 7900, NORTH - 170)
    return open_test_predictors(
        aligned_raster, warped_raster, reference_grid=aligned_raster, extent=extent, fill_gaps=True
    )


@pytest.fixture(scope="module")
def full_values(predictors):
    return read_full_grid(predictors)


def test_read_matches_stored_values(full_values, stored_values):
    np.testing.assert_array_equal(full_values[0], stored_values[0, 17:699, 33:790])


def test_read_tiles_of_pickled_stack_match_full_read(predictors, full_values):
    unpickled_predictors = pickle.loads(pickle.dumps(predictors))
    windows = list(iterate_tiles(predictors.grid.shape, 200))
    with ThreadPoolExecutor(4) as pool:
        for window, actual in zip(windows, pool.map(unpickled_predictors.read, windows), strict=True):
            np.testing.assert_array_equal(actual, full_values[:, *window.slices])


def test_read_cells_matches_full_read(predictors, full_values):
    cells = np.random.default_rng(1).integers(0, predictors.grid.shape, (3000, 2))
    np.testing.assert_array_equal(predictors.read_cells(cells), full_values[:, *cells.T].T)


def test_overview_matches_full_read(predictors, full_values):
    predictor_grid = predictors.predictor_grid
    assert predictor_grid.overview_stride == 2
    rows, columns = predictor_grid.sample_valid_cells().T
    np.testing.assert_allclose(predictor_grid.overview.reshape(3, -1), full_values[:, rows, columns], atol=0.02)


@pytest.mark.parametrize("fill_gaps", [False, True])
@pytest.mark.parametrize(
    "has_constant_band", [pytest.param(False, id="all_bands_used"), pytest.param(True, id="one_band_dropped")]
)
def test_read_valid_mask_matches_read(tmp_path, fill_gaps, has_constant_band):
    generator = np.random.default_rng(0)
    values = 100 + generator.random((3, 70, 90), np.float32)
    if has_constant_band:
        values[2] = 7  # The band is dropped, but its ratio is not.
    values[generator.random(values.shape) < 0.2] = np.nan
    values[generator.random(values.shape) < 0.2] = -9999  # Undeclared fill.
    source = write_raster(tmp_path / "survey.tif", values, band_names=["dem", "k", "th"])
    predictors = open_test_predictors(source, terrain=("dem",), ratios=("k", "th"), fill_gaps=fill_gaps)

    is_valid = predictors.read_valid_mask(predictors.grid.full_window)
    assert 0.2 < is_valid.mean() < 1
    np.testing.assert_array_equal(is_valid, np.isfinite(read_full_grid(predictors)[0]))


@pytest.fixture
def virtual_raster(tmp_path, base_raster):
    path = str(tmp_path / "all.vrt")
    with gdal.ExceptionMgr():
        gdal.BuildVRT(path, [base_raster.path]).Close()
    return RasterSource(path)


def test_read_virtual_raster(virtual_raster, base_values):
    actual = open_test_predictors(virtual_raster).read(Window(3, 4, 5, 6))
    np.testing.assert_array_equal(actual, base_values[:, 3:8, 4:10])


def test_list_predictor_paths_includes_virtual_raster_members(virtual_raster, base_raster):
    assert base_raster.path in list_predictor_paths(RasterInputs(predictors=(virtual_raster,)))


class ColumnIndexSource(PredictorSource):
    """A minimal source, whose value is the column index."""

    def read(self, window):
        columns = np.arange(window.column_count, dtype=np.float32) + window.column
        return np.tile(columns, (1, window.row_count, 1))


def test_source_that_only_implements_read_is_usable():
    grid = Grid((0, 10, 0, 0, 0, -10), (600, 700), "")
    sources = PredictorSources(
        file_sources=[ColumnIndexSource(grid, [Predictor("column")])],
        computed_sources=[],
        layout=GridLayout(grid, mask=None, footprints={}, max_bounds=grid.bounds, map_area=MapArea(grid)),
    )
    predictors = PredictorStack(sources, threads=1, feedback=Feedback(), fill_gaps=False)
    assert predictors.names == ("column",)
    assert (read_full_grid(predictors) == np.arange(700)).all()
    assert predictors.read_cells(np.array([[599, 3], [0, 650]])).tolist() == [[3], [650]]
    np.testing.assert_array_equal(predictors.predictor_grid.overview[0, 0], np.arange(1, 700, 2))
