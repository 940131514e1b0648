"""Tests of writing output rasters, and of reading them back."""

from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from osgeo import gdal
from predictor_data import NORTH, WEST
from rasters import UTM_CRS, get_crs_wkt, read_raster

from exactforest.engine.core.samples import Legend
from exactforest.engine.core.windows import Window, iterate_tiles
from exactforest.engine.io.grid import Grid
from exactforest.engine.io.raster.quantisation import encode_fractions
from exactforest.engine.io.raster.read import read_raster_cells, read_raster_overview, read_raster_window
from exactforest.engine.io.raster.write import (
    create_class_raster,
    create_entropy_raster,
    create_fraction_raster,
    create_value_raster,
)
from exactforest.engine.runtime.errors import UserError

# The names need escaping in XML.
LEGEND = Legend(
    ('=HYPERLINK("x")', "<b>Grès & 花岗岩</b>", "-1", "'+a, b\n"), ("#ff0000", "#00ff00", "#0000ff", "#102030")
)
CLASS_CODES = np.random.default_rng(0).integers(0, 5, (1031, 523))


def make_grid(shape):
    return Grid((WEST, 10, 0, NORTH, 0, -10), shape, get_crs_wkt(UTM_CRS))


def write_windows(raster_context, values, windows):
    with raster_context as writer:
        for window in windows:
            writer.write(window, values[..., *window.slices])


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(list(iterate_tiles(CLASS_CODES.shape, 256)), id="tiles_in_order"),
        pytest.param(list(iterate_tiles(CLASS_CODES.shape, 171))[::-1], id="unaligned_windows_reversed"),
    ],
)
def class_raster_path(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("classes") / "地图.tif"
    write_windows(create_class_raster(path, make_grid(CLASS_CODES.shape), LEGEND), CLASS_CODES, request.param)
    return path


@pytest.fixture
def class_dataset(class_raster_path):
    with gdal.ExceptionMgr(), gdal.Open(str(class_raster_path)) as dataset:
        yield dataset


def test_class_raster_is_tiled_and_compressed(class_dataset):
    assert class_dataset.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == "DEFLATE"
    assert class_dataset.GetRasterBand(1).GetBlockSize() == [256, 256]


def test_class_raster_stores_crs(class_dataset):
    assert class_dataset.GetSpatialRef().GetAuthorityCode(None) == "32633"


def test_class_raster_stores_codes(class_dataset):
    band = class_dataset.GetRasterBand(1)
    assert band.GetNoDataValue() == 0
    np.testing.assert_array_equal(band.ReadAsArray(), CLASS_CODES)


def test_class_raster_stores_legend(class_dataset):
    band = class_dataset.GetRasterBand(1)
    assert band.GetColorTable().GetColorEntry(4) == (16, 32, 48, 255)
    # The names are in the .aux.xml file, which `GetColorTable` makes GDAL load and `GetCategoryNames` does not.
    assert band.GetCategoryNames()[1:4] == list(LEGEND.names[:3])


def test_class_raster_overviews_are_subsamples(class_dataset):
    band = class_dataset.GetRasterBand(1)
    assert band.GetOverviewCount() == 3
    for level, stride in enumerate((2, 4, 8)):
        np.testing.assert_array_equal(band.GetOverview(level).ReadAsArray(), CLASS_CODES[::stride, ::stride])


def test_class_raster_style_matches_legend(class_raster_path):
    entries = ElementTree.parse(class_raster_path.with_suffix(".qml")).iter("paletteEntry")
    actual = [(entry.get("label"), entry.get("color")) for entry in entries]
    assert actual == list(zip(LEGEND.names, LEGEND.colours, strict=True))


def test_read_raster_cells_returns_codes(class_raster_path):
    cells = np.random.default_rng(1).integers(0, CLASS_CODES.shape, (500, 2))
    np.testing.assert_array_equal(read_raster_cells(class_raster_path, cells)[:, 0], CLASS_CODES[*cells.T])


def test_read_raster_overview_respects_max_size(class_raster_path):
    assert read_raster_overview(class_raster_path, max_size=300).shape == (1, 258, 131)


@pytest.mark.parametrize("band_count", [1, 4])
def test_class_raster_stores_more_than_255_classes(tmp_path, band_count):
    path = tmp_path / "a.tif"
    legend = Legend(tuple(map(str, range(300))), ("#808080",) * 300)
    codes = np.arange(1, 301).reshape(1, 15, 20).repeat(band_count, axis=0)
    write_windows(create_class_raster(path, make_grid((15, 20)), legend, band_count), codes, [Window(0, 0, 15, 20)])
    np.testing.assert_array_equal(read_raster(path), codes)


@pytest.fixture(scope="module")
def fractions():
    """Four bands whose first three rows are 0, 1 and NaN."""
    values = np.random.default_rng(0).random((4, 300, 270))
    values[:, :3] = [[0], [1], [np.nan]]
    return values


@pytest.fixture(
    scope="module", params=[pytest.param(np.asarray, id="floats"), pytest.param(encode_fractions, id="encoded")]
)
def fraction_raster_path(request, tmp_path_factory, fractions):
    encode = request.param
    path = tmp_path_factory.mktemp("fractions") / "probabilities.tif"
    raster_context = create_fraction_raster(path, make_grid((300, 270)), LEGEND.names)
    write_windows(raster_context, encode(fractions), iterate_tiles((300, 270), 256))
    return path


@pytest.mark.parametrize(
    "read_values",
    [
        pytest.param(read_raster, id="gdal"),
        pytest.param(lambda path: read_raster_window(path, Window(0, 0, 300, 270)), id="read_raster_window"),
    ],
)
def test_fraction_raster_round_trips(fraction_raster_path, fractions, read_values):
    actual = read_values(fraction_raster_path)
    np.testing.assert_array_equal(actual[:, :3], fractions[:, :3])
    np.testing.assert_allclose(actual, fractions, atol=0.00201)


def test_fraction_raster_fourth_band_is_not_alpha(fraction_raster_path):
    with gdal.ExceptionMgr(), gdal.Open(str(fraction_raster_path)) as dataset:
        assert dataset.GetRasterBand(4).GetColorInterpretation() != gdal.GCI_AlphaBand


def test_fraction_raster_stores_band_names(fraction_raster_path):
    with gdal.ExceptionMgr(), gdal.Open(str(fraction_raster_path)) as dataset:
        assert tuple(dataset.GetRasterBand(number).GetDescription() for number in (1, 2, 3)) == LEGEND.names[:3]


@pytest.fixture
def value_raster(tmp_path):
    """The path and values of a raster whose first band runs from 0 to 50, except for one NaN and one outlier."""
    path = tmp_path / "values.tif"
    values = np.linspace(0, 100, 2 * 50 * 40, dtype=np.float32).reshape(2, 50, 40)
    values[0, 0, :2] = [np.nan, 1e9]
    write_windows(create_value_raster(path, make_grid((50, 40)), ["mean", "sd"]), values, [Window(0, 0, 50, 40)])
    return path, values


def test_value_raster_round_trips_exactly(value_raster):
    path, expected = value_raster
    np.testing.assert_array_equal(read_raster(path), expected)


def test_value_raster_style_ignores_outliers(value_raster):
    path, _ = value_raster
    renderer = ElementTree.parse(path.with_suffix(".qml")).find("pipe/rasterrenderer")
    assert float(renderer.get("classificationMax")) == pytest.approx(49, abs=0.1)


def test_raster_writer_bounds_gdal_cache(tmp_path):
    shape = (8192, 1024)
    initial_cache_bytes = gdal.GetCacheUsed()
    peak_cache_bytes = initial_cache_bytes
    with create_fraction_raster(tmp_path / "a.tif", make_grid(shape), ["a", "b", "c"]) as writer:
        for window in iterate_tiles(shape, 256):
            writer.write(window, np.zeros((3, 256, 256), np.uint8))
            peak_cache_bytes = max(peak_cache_bytes, gdal.GetCacheUsed())
    # One row of blocks of each overview is 8 blocks per band. The whole raster has 32 MB.
    assert peak_cache_bytes - initial_cache_bytes < 1.1 * 3 * 8 * 256**2


def test_create_raster_wrong_suffix_raises(tmp_path):
    with pytest.raises(UserError, match=r"ends in \.tif"), create_entropy_raster(tmp_path / "a.png", make_grid((9, 9))):
        pass
    assert not any(tmp_path.iterdir())


def test_create_raster_insufficient_disk_space_raises(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=5e6))
    with (
        pytest.raises(UserError, match=r"at least 626 MB.* 5 MB free"),
        create_entropy_raster(tmp_path / "a.tif", make_grid((100_000, 100_000))),
    ):
        pass
    assert not any(tmp_path.iterdir())
