"""Tests of band metadata: masks, alpha bands, scale and offset, and thematic bands."""

from functools import partial

import numpy as np
import pytest
from arrays import make_random_fields
from osgeo import gdal
from predictor_data import read_nodata_mask, read_predictor_values
from rasters import open_test_predictors, write_raster

SHAPE = (60, 80)
ROWS, COLUMNS = np.indices(SHAPE)
FIELD = make_random_fields(0, 1, SHAPE)[0]
IN_HOLE = (ROWS >= 20) & (ROWS < 30) & (COLUMNS >= 30) & (COLUMNS < 50)
OPACITY = np.where(IN_HOLE, 0, 255).astype(np.uint8)


def test_mask_band_is_applied(tmp_path):
    def add_mask_band(dataset):
        dataset.CreateMaskBand(gdal.GMF_PER_DATASET)
        dataset.GetRasterBand(1).GetMaskBand().WriteArray(OPACITY)

    source = write_raster(tmp_path / "a.tif", (FIELD * 20 + 100).astype(np.uint8), edit_dataset=add_mask_band)
    np.testing.assert_array_equal(read_nodata_mask(source), IN_HOLE)


@pytest.mark.parametrize(("data_band_count", "dtype"), [(1, "uint8"), (3, "uint8"), (5, "float32")])
def test_alpha_band_is_applied_and_not_a_predictor(tmp_path, data_band_count, dtype):
    def label_alpha_band(dataset):
        dataset.GetRasterBand(data_band_count + 1).SetColorInterpretation(gdal.GCI_AlphaBand)

    values = np.concatenate([make_random_fields(0, data_band_count, SHAPE) * 20 + 100, [OPACITY]]).astype(dtype)
    source = write_raster(tmp_path / "a.tif", values, edit_dataset=label_alpha_band)
    np.testing.assert_array_equal(read_predictor_values(source), np.where(IN_HOLE, np.nan, values[:-1]))


@pytest.mark.parametrize(
    "fourth_band",
    [
        pytest.param(FIELD * 20 + 100, id="infrared"),
        pytest.param(IN_HOLE, id="sparse_flag"),
        pytest.param(~IN_HOLE, id="dense_flag"),
        pytest.param(ROWS + COLUMNS == 1, id="two_flagged_cells"),
    ],
)
def test_fourth_band_labelled_alpha_by_default_is_a_predictor(tmp_path, fourth_band):
    colour_bands = make_random_fields(1, 3, SHAPE) * 20 + 100
    values = np.uint8([*colour_bands, fourth_band])
    values[3, 5, 5] = 0
    np.testing.assert_array_equal(read_predictor_values(write_raster(tmp_path / "rgbn.tif", values)), values)


def test_scale_and_offset_are_applied(tmp_path):
    def set_scale_and_offset(dataset):
        dataset.GetRasterBand(1).SetScale(0.1)
        dataset.GetRasterBand(1).SetOffset(50_000)

    stored_values = np.where(IN_HOLE, -9999, FIELD * 100).astype(np.int16)
    source = write_raster(tmp_path / "a.tif", stored_values, edit_dataset=set_scale_and_offset)
    expected = np.where(IN_HOLE, np.nan, stored_values * 0.1 + 50_000)
    np.testing.assert_allclose(read_predictor_values(source)[0], expected, rtol=1e-7)


def set_colour_table(band, colours):
    table = gdal.ColorTable()
    for value, colour in enumerate(colours):
        table.SetColorEntry(value, tuple(colour))
    band.SetColorTable(table)


def set_category_names(band):
    band.SetCategoryNames(["", "till"])


def set_attribute_table(band, **usages_by_column):
    table = gdal.RasterAttributeTable()
    for name, usage in usages_by_column.items():
        table.CreateColumn(name, gdal.GFT_String if name == "Unit" else gdal.GFT_Integer, usage)
    table.SetRowCount(256)
    band.SetDefaultRAT(table)


RANDOM_COLOURS = np.random.default_rng(0).integers(0, 256, (256, 3)).tolist()
RAMP_COLOURS = [(value, 255 - value, 0) for value in range(256)]
THEMATIC_ANNOTATIONS = {
    "palette": partial(set_colour_table, colours=RANDOM_COLOURS),
    "category_names": set_category_names,
    "class_table": partial(set_attribute_table, Value=gdal.GFU_MinMax, Unit=gdal.GFU_Generic),
}
CONTINUOUS_ANNOTATIONS = {
    "colour_ramp": partial(set_colour_table, colours=RAMP_COLOURS),
    "histogram": partial(set_attribute_table, Value=gdal.GFU_MinMax, Count=gdal.GFU_PixelCount),
    "range_table": partial(set_attribute_table, Low=gdal.GFU_Min, High=gdal.GFU_Max, Unit=gdal.GFU_Name),
}
ANNOTATIONS = THEMATIC_ANNOTATIONS | CONTINUOUS_ANNOTATIONS


def write_annotated_raster(directory, annotation):
    source = write_raster(directory / "a.tif", np.random.default_rng(0).integers(1, 256, SHAPE).astype(np.uint8))
    with gdal.ExceptionMgr(), gdal.Open(source.path, gdal.GA_Update) as dataset:
        ANNOTATIONS[annotation](dataset.GetRasterBand(1))
    return source


@pytest.mark.parametrize("annotation", THEMATIC_ANNOTATIONS)
def test_thematic_band_is_categorical(tmp_path, annotation):
    assert open_test_predictors(write_annotated_raster(tmp_path, annotation)).is_categorical == (True,)


@pytest.mark.parametrize("annotation", CONTINUOUS_ANNOTATIONS)
def test_styled_measurement_is_continuous(tmp_path, annotation):
    assert open_test_predictors(write_annotated_raster(tmp_path, annotation)).is_categorical == (False,)


@pytest.mark.parametrize(("option", "expected"), [("continuous", False), ("categorical", True)])
@pytest.mark.parametrize("annotation", ANNOTATIONS)
def test_option_overrides_band_annotation(tmp_path, annotation, option, expected):
    source = write_annotated_raster(tmp_path, annotation)
    assert open_test_predictors(source, **{option: ("a",)}).is_categorical == (expected,)
