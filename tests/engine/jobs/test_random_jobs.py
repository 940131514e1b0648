"""Property test: for random grids, CRSs, masks and samples, `predict` gives an exact map or raises `UserError`."""

import math
from collections import Counter

import numpy as np
from arrays import make_random_fields
from hypothesis import given, settings
from hypothesis import strategies as st
from osgeo import gdal
from rasters import GRID_ORIGIN, UTM_CRS, read_raster, reproject_xy, write_polygon_mask, write_raster
from samples import read_features, write_vector

from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import Extent
from exactforest.engine.tasks import PREDICT

APPROXIMATE_UNITS_PER_METRE = {
    UTM_CRS: 1,
    "EPSG:32632": 1,
    "EPSG:4326": 1e-5,
    "EPSG:3857": 1.7,
    "+proj=utm +zone=33 +datum=WGS84 +units=ft": 3.3,
}
CRS_CHOICES = list(APPROXIMATE_UNITS_PER_METRE)
CLASS_NAMES = ["granite", "0", "Grès, fin", "=1+1", "<片岩>", "Qa", "QA"]
EXTREME_SHAPES = [(1, 1), (1, 40), (40, 2), (270, 300)]
NODATA_VALUES = [np.nan, np.inf, -9999, 65535, 1e20, 0]


def choose_item(generator, items):
    """Return a random element of `items`, without converting its type. Repeat an element to raise its probability."""
    return items[generator.integers(len(items))]


def draw_geotransform(generator, shape, crs):
    """Return the geotransform of a raster about 1 km wide near `GRID_ORIGIN`, which may be rotated or south-up."""
    cell_height, cell_width = generator.uniform(600, 1500, size=2) / shape * APPROXIMATE_UNITS_PER_METRE[crs]
    angle = choose_item(generator, [0, 0, 0, generator.uniform(0, 2 * math.pi)])
    row_direction = choose_item(generator, [-1, -1, -1, 1])
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    cell_axes = rotation * (cell_width, cell_height * row_direction)

    offset_std = choose_item(generator, [100] * 9 + [3000])
    utm_centre = GRID_ORIGIN + generator.normal(0, offset_std, size=2)
    (centre,) = reproject_xy([utm_centre], UTM_CRS, crs)
    corner = centre - cell_axes @ shape[::-1] / 2
    return np.column_stack([corner, cell_axes]).ravel().tolist()


def draw_bands(generator, shape, *, is_categorical):
    """Return one to three smooth bands (band_count, row_count, column_count)."""
    row_count, column_count = shape
    seed = generator.integers(999)
    band_count = generator.integers(1, 4)
    # A field of one cell has zero variance, and cannot be standardised.
    fields = make_random_fields(seed, band_count, np.maximum(shape, 2), smoothing_sigma=2)
    bands = np.nan_to_num(fields)[:, :row_count, :column_count]
    if is_categorical:
        return (bands * 2).round()
    return bands * choose_item(generator, [1e-9, 1, 1e6])


def write_random_raster(generator, path, *, is_categorical):
    crs = choose_item(generator, CRS_CHOICES)
    shape = generator.integers(8, 60, size=2) if generator.random() < 0.9 else choose_item(generator, EXTREME_SHAPES)
    transform = draw_geotransform(generator, shape, crs)
    bands = draw_bands(generator, shape, is_categorical=is_categorical)

    nodata_value = choose_item(generator, NODATA_VALUES)
    for band in bands:
        is_missing = generator.random(shape) < choose_item(generator, [0, 0, 0.02, 0.3])
        band[is_missing] = nodata_value
        missing_row_count = choose_item(generator, [0] * 6 + [3, 3, len(band)])
        band[:missing_row_count] = nodata_value

    declared_crs = crs if generator.random() < 0.93 else ""
    creation_options = choose_item(generator, [[], ["TILED=YES"], ["COMPRESS=LZW"]])
    declared_nodata = choose_item(generator, [None, nodata_value])
    return write_raster(
        path, bands, transform=transform, crs=declared_crs, nodata=declared_nodata, creation_options=creation_options
    )


def draw_grid_options(generator, directory, mask_crs):
    """Return a random subset of the options `mask`, `extent`, `reference_grid` and `cell_size`."""
    options = {}
    if generator.random() < 0.3:
        vertex_count = generator.integers(3, 6)
        vertices = GRID_ORIGIN + generator.normal(0, 500, size=(vertex_count, 2))  # The ring may self-intersect.
        vertices = reproject_xy(vertices, UTM_CRS, mask_crs)
        options["mask"] = write_polygon_mask(directory / "mask.gpkg", vertices, mask_crs)
    if generator.random() < 0.2:
        west, south = GRID_ORIGIN - generator.uniform(-50, 600, size=2)
        east, north = GRID_ORIGIN + generator.uniform(-50, 600, size=2)
        options["extent"] = Extent(west, south, east, north, crs=UTM_CRS)
    if generator.random() < 0.2:
        options["reference_grid"] = write_random_raster(generator, directory / "grid.tif", is_categorical=False)
    if generator.random() < 0.2:
        options["cell_size"] = choose_item(generator, [1e-8, 15, 40, 5000])
    return options


def write_random_inputs(generator, directory):
    """Write random input files to `directory`, and return the options of `predict` and the samples' labels."""
    raster_count = generator.integers(1, 4)
    is_categorical = generator.random(raster_count) < 0.25
    rasters = tuple(
        write_random_raster(generator, directory / f"p{index}.tif", is_categorical=is_categorical[index])
        for index in range(raster_count)
    )

    sample_count = choose_item(generator, [1, 3, 20, 20, 60, 60, 200])
    utm_xy = GRID_ORIGIN + generator.normal(0, 250, size=(sample_count, 2))
    utm_xy = utm_xy.round(decimals=choose_item(generator, [-2, 0, 3]))
    class_count = generator.integers(2, len(CLASS_NAMES) + 1)
    labels = generator.choice(CLASS_NAMES[:class_count], size=sample_count)
    vector_crs = choose_item(generator, CRS_CHOICES)
    xy = reproject_xy(utm_xy, UTM_CRS, vector_crs).tolist()

    options = draw_grid_options(generator, directory, vector_crs) | {
        "predictors": rasters,
        "categorical": tuple(f"p{index}" for index in np.flatnonzero(is_categorical)),
        "angles": tuple(f"p{index}" for index in np.flatnonzero(~is_categorical) if generator.random() < 0.15),
        "samples": write_vector(directory / "samples.gpkg", xy, {"rock": labels}, crs=vector_crs),
        "class_field": "rock",
        "fill_gaps": generator.random() < 0.3,
        "trees": 8,
        "out": directory / "run",
    }
    return options, labels


def assert_rasters_consistent(run_directory):
    """Check that the rasters have the same NoData cells, and that the probabilities sum to 1 elsewhere."""
    is_nodata = np.isnan(read_raster(run_directory / "prediction.tif")[0])
    entropy = read_raster(run_directory / "entropy.tif")[0]
    probabilities = read_raster(run_directory / "probabilities.tif")
    np.testing.assert_array_equal(np.isnan(entropy), is_nodata)
    quantisation_error = 0.002 * len(probabilities) + 1e-6
    np.testing.assert_allclose(probabilities.sum(axis=0), np.where(is_nodata, np.nan, 1), atol=quantisation_error)


def assert_samples_honoured(run_directory, labels, is_cropped):
    """Check that the cell of each binding sample has that sample's entry of `labels`, and zero entropy.

    Only if the map `is_cropped` may a binding sample lie beyond it.
    """
    class_codes = read_raster(run_directory / "prediction.tif")[0]
    entropy = read_raster(run_directory / "entropy.tif")[0]
    label_by_code = {int(row["code"]): row["class"] for row in read_csv(run_directory / "classes.csv")}
    with gdal.ExceptionMgr(), gdal.Open(str(run_directory / "prediction.tif")) as dataset:
        west, column_step, _, north, _, row_step = dataset.GetGeoTransform()

    samples = zip(read_features(run_directory / "samples.gpkg"), labels, strict=True)
    binding_samples = [(feature, label) for feature, label in samples if feature["status"] == "binding"]
    assert len(binding_samples) >= 2
    for feature, label in binding_samples:
        x, y = feature["geometry"].GetPoint_2D()
        row = math.floor((y - north) / row_step)
        column = math.floor((x - west) / column_step)
        is_on_grid = 0 <= row < class_codes.shape[0] and 0 <= column < class_codes.shape[1]
        if is_cropped and not (is_on_grid and np.isfinite(class_codes[row, column])):
            continue
        assert label_by_code[class_codes[row, column]] == label
        assert entropy[row, column] == 0


def test_predict_random_inputs_gives_exact_map_or_user_error(tmp_path_factory):
    outcome_counts = Counter()

    @settings(max_examples=40)
    @given(seed=st.integers(0, 2**32))
    def check_random_job(seed):
        options, labels = write_random_inputs(np.random.default_rng(seed), tmp_path_factory.mktemp("job"))
        run_directory = options["out"]
        try:
            PREDICT.run(options, Feedback())
        except UserError as error:
            assert "please report it" not in str(error)  # A failed internal check is also a UserError.
            assert not run_directory.exists()
            outcome_counts["error"] += 1
        else:
            assert_rasters_consistent(run_directory)
            assert_samples_honoured(run_directory, labels, bool(options.keys() & {"mask", "extent", "reference_grid"}))
            outcome_counts["map"] += 1

    check_random_job()
    # The generated inputs must exercise both branches.
    assert outcome_counts["map"] >= 10
    assert outcome_counts["error"] >= 3
