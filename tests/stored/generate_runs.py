"""Write the inputs, the format 2 runs and the expected results. It must be run with release 2.0.0: see README.md."""

import csv
import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array, ogr
from scipy import ndimage

import exactforest.engine
from exactforest import api

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from released_runs import (
    CELL_SIZE,
    CLASS_TABLE,
    EXPECTED_DIRECTORY,
    GRANITE,
    GRID_SHAPE,
    NORTH,
    STEPS_BY_RUN,
    STORED_DIRECTORY,
    WEST,
    execute_step,
    format_rectangle,
    format_vertices,
    get_predict_options,
    get_predictor_options,
    read_stations,
    save_expected_results,
)

# Runs record absolute paths, so they are written here and then moved.
BUILD_DIRECTORY = Path("/data/exactforest-fixtures")
UNIT_NAMES = np.array([GRANITE, "Limestone", "Sandstone", "Shale", "Alluvium"])


def generate_random_fields(seed, field_count, shape, smoothness):
    noise = np.random.default_rng(seed).normal(size=(field_count, *shape))
    fields = ndimage.gaussian_filter(noise, (0, smoothness, smoothness))
    return ((fields - fields.mean()) / fields.std()).astype(np.float32)


def write_raster(path, bands, band_names=(), west=WEST, cell_size=CELL_SIZE, nodata=None):
    data_type = gdal_array.NumericTypeCodeToGDALTypeCode(bands.dtype)
    with gdal.GetDriverByName("GTiff").Create(str(path), *bands.shape[::-1], data_type, ["COMPRESS=DEFLATE"]) as file:
        file.SetGeoTransform((west, cell_size, 0, NORTH, 0, -cell_size))
        file.SetProjection("EPSG:32633")
        for band_number, band_name in enumerate(band_names, 1):
            file.GetRasterBand(band_number).SetDescription(band_name)
            if nodata is not None:
                file.GetRasterBand(band_number).SetNoDataValue(nodata)
        file.WriteArray(bands)


def write_csv(path, header, rows):
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def write_geojson(path, features):
    """Write `features`, which are pairs of WKT and attributes."""
    collection = {
        "type": "FeatureCollection",
        "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32633"}},
        "features": [
            {
                "type": "Feature",
                "properties": attributes,
                "geometry": json.loads(ogr.CreateGeometryFromWkt(wkt).ExportToJson()),
            }
            for wkt, attributes in features
        ],
    }
    path.write_text(json.dumps(collection, ensure_ascii=False) + "\n", encoding="utf-8")


def write_format_1_inputs(output_directory):
    """Reproduce the predictors and the old map of tests/stored/format-1, and its 60 samples with 20 new ones."""
    class_names = np.array(['=Gneiss, "banded" <&>', "Granite", "砂岩"])
    latent_fields = generate_random_fields(1, 3, (48, 60), 6)
    predictors = latent_fields + generate_random_fields(2, 3, (48, 60), 1) / 2
    predictors[:, 20:24, 30:36] = np.nan
    write_raster(output_directory / "predictors.tif", predictors, cell_size=10.0)

    generator = np.random.default_rng(0)
    cells = generator.permutation(np.argwhere(np.isfinite(predictors[0])))
    positions = cells + generator.uniform(0.001, 0.999, cells.shape)
    coordinates = positions[:80, ::-1] * (10.0, -10.0) + (WEST, NORTH)
    labels = class_names[latent_fields.argmax(axis=0)][tuple(cells[:80].T)]
    rows = zip(*coordinates.T.tolist(), labels, strict=True)
    write_csv(output_directory / "samples-day-2.csv", ["x", "y", "class"], rows)

    halves = [
        (format_rectangle(0, 0, 9.6, 6), {"class": "Granite"}),
        (format_rectangle(0, 6, 9.6, 12), {"class": "砂岩"}),
    ]
    write_geojson(output_directory / "old-map.geojson", halves)


def write_rasters(output_directory):
    """Write the predictors of two adjacent areas. Return the first one's unit indices (-1 for NoData) and grades."""
    row_count, column_count = GRID_SHAPE
    shape = (row_count, 2 * column_count)
    rows, columns = np.indices(shape)
    smooth_fields = generate_random_fields(3, 3, shape, 6)
    noise = generate_random_fields(4, 3, shape, 1)
    valley_distance = np.abs(columns % column_count - 22 - 5 * np.sin(rows / 8))
    elevation = 300 + 25 * smooth_fields[0] + 3 * np.minimum(valley_distance, 12)
    landform = 1 + (valley_distance > 3.5) + (valley_distance > 14)
    fault_offset = 8 * (columns > 38 + rows / 8)
    level = (rows + fault_offset + (elevation - 320) / 12 + 2 * smooth_fields[1]) / 14
    bedrock = np.clip(level, 0, 3).astype(int)
    units = np.where(valley_distance < 2.5, 4, bedrock)
    magnetics = 100 * (np.array([1.5, 0, 0.8, 0.2])[bedrock] + 0.6 * noise[0])
    potassium = 100 * (np.array([2, 0.6, 1, 1.8, 1.2])[units] + 0.5 * noise[1])
    geophysics = np.array([magnetics, potassium], np.int16)
    geophysics[:, 42:45, 50:55] = -9999
    units[42:45, 50:55] = -1

    for prefix, first_column in (("", 0), ("east-", column_count)):
        window = np.s_[..., first_column : first_column + column_count]
        west = WEST + first_column * CELL_SIZE
        path = output_directory / f"{prefix}geophysics.tif"
        write_raster(path, geophysics[window], ["magnetics", "potassium"], west, nodata=-9999)
        write_raster(output_directory / f"{prefix}dem.tif", np.array([elevation], np.int16)[window], ["dem"], west)
        path = output_directory / f"{prefix}landform.tif"
        write_raster(path, np.array([landform], np.uint8)[window], ["landform"], west)
    grades = np.exp(3 + magnetics / 150 + 0.7 * smooth_fields[2] + 0.2 * noise[2])
    return units[:, :column_count], grades[:, :column_count]


def write_samples(output_directory, units, grades):
    cells = np.random.default_rng(5).permutation(np.argwhere(units >= 0))[:110].tolist()
    stations = [
        [
            WEST + CELL_SIZE * (column + 0.4),
            NORTH - CELL_SIZE * (row + 0.6),
            UNIT_NAMES[units[row, column]],
            round(float(grades[row, column]), 1),
            "training" if index % 20 == 19 and index < 70 else "binding",
        ]
        for index, (row, column) in enumerate(cells)
    ]
    header = ["x", "y", "unit", "copper", "role"]
    write_csv(output_directory / "stations.csv", header, stations[:70])
    write_csv(output_directory / "stations-day-2.csv", header, stations[70:98])
    write_csv(output_directory / "stations-day-3.csv", header, stations[98:])
    western_stations = [station for station in stations[:98] if station[0] < WEST + 26 * CELL_SIZE]
    write_csv(output_directory / "stations-west.csv", header, western_stations)
    stations[0][2] = "Sandstone" if stations[0][2] != "Sandstone" else "Shale"
    write_csv(output_directory / "stations-corrected.csv", header, stations[:70])


def write_evidence(output_directory):
    def format_line(*positions):
        return f"LINESTRING ({format_vertices(*positions)})"

    old_map = []
    for left, right, boundaries in ((0, 41, (0, 14, 27, 42, 50)), (41, 57, (0, 6, 21, 33, 50))):
        for index, name in enumerate(UNIT_NAMES[:4]):
            old_map.append((format_rectangle(boundaries[index], left, boundaries[index + 1], right), {"unit": name}))
    layers = {
        "old-map": old_map,
        "outcrops": [
            (format_rectangle(32.2, 4.2, 35.8, 9.8), {"unit": "Arenite", "role": "binding"}),
            (format_rectangle(46.2, 30.2, 47.8, 33.8), {"unit": "Float", "role": "training"}),
            (format_rectangle(1.2, 1.2, 2.8, 2.8), {"unit": "Unknown", "role": "binding"}),
        ],
        "contacts": [(format_line((13.8, 3.2), (14.3, 11.7)), {"left_class": GRANITE, "right_class": "Limestone"})],
        "strokes": [(format_rectangle(25.2, 48.2, 27.8, 52.8), {"unit": "Sandstone"})],
        "exclusions": [(format_rectangle(5.2, 44.2, 11.8, 50.8), {"unit": GRANITE})],
        "faults": [(format_line((0, 38.4), (50, 44.6)), {})],
        "soils": [
            (format_rectangle(0, 0, 22, 120), {"soil": "Podzol"}),
            (format_rectangle(22, 0, 50, 120), {"soil": "Rendzina"}),
        ],
        "mask": [(f"POLYGON (({format_vertices((0, 0), (0, 52), (9, 60), (50, 60), (50, 0), (0, 0))}))", {})],
    }
    for name, features in layers.items():
        write_geojson(output_directory / f"{name}.geojson", features)
    readings = [(8, 10, 15, 175, "no"), (22, 30, 12, 185, "no"), (38, 14, 18, 170, "no"), (30, 52, 80, 5, "yes")]
    rows = [[WEST + CELL_SIZE * column + 20, NORTH - CELL_SIZE * row - 20, *rest] for row, column, *rest in readings]
    write_csv(output_directory / "bedding.csv", ["x", "y", "dip", "dip_direction", "overturned"], rows)
    api.write_class_table(output_directory / "class-table.csv", CLASS_TABLE)


def write_edited_run(output_directory):
    """Edit the run "evidence", refitted without `beneath_cover`: with it, release 2.0.0 fails to make the sheet."""
    options = get_predict_options("evidence", output_directory / "inputs")
    live_map = api.predict(**options, seed=4, trees=8, out=output_directory / "unedited").live()
    stations = read_stations(output_directory / "inputs" / "stations.csv")
    del stations[2]
    stations[1] = (*stations[1][:2], "Limestone" if stations[1][2] != "Limestone" else "Shale")
    stations.append((WEST + 33.5 * CELL_SIZE, NORTH - 4.5 * CELL_SIZE, "Sandstone"))
    contact = f"LINESTRING ({format_vertices((36.2, 46.3), (37.7, 57.6))})"
    strokes = [
        api.Stroke("point", "paint", f"POINT ({format_vertices((5.5, 6.5))})", name="Shale"),
        api.Stroke("area", "paint", format_rectangle(16.2, 27.2, 24.8, 36.8), name=GRANITE),
        api.Stroke("contact", "contact", contact, left="Sandstone", right="Shale"),
        api.Stroke("exclusion", "exclude", format_rectangle(43.2, 3.2, 48.8, 11.8), name="Shale"),
        api.Stroke("fault", "fault", f"LINESTRING ({format_vertices((2.3, 12.4), (24.6, 16.1))})"),
        api.Stroke("dip", "bedding", f"POINT ({format_vertices((28.5, 8.5))})", dip=60, dip_direction=120),
        api.Stroke("overturned", "bedding", f"POINT ({format_vertices((9.5, 54.5))})", "", "", "", 70, 40, True),
        api.Stroke("unknown class", "paint", f"POINT ({format_vertices((40.5, 35.5))})", name="Basalt"),
    ]
    live_map.update(strokes, stations=stations)
    live_map.save(output_directory / "edited")


def write_runs(output_directory):
    input_directory = output_directory / "inputs"
    run_options = {
        "plain": {"seed": 3, "trees": 8, "leaf_size": 2, "runner_up": True, "applicability": True},
        "updated": {"previous": output_directory / "plain"},
        "evidence": {"seed": 4, "trees": 8, "beneath_cover": True},
        "kriging": {"seed": 5, "realisations": 5, "realisation_bands": True},
        "published": {"seed": 6, "trees": 120, "realisations": 10},
        "boosted": {"seed": 7, "trees": 60, "realisations": 10, "ensemble": "boosted", "sampler": "gibbs"},
    }
    for run_name, options in run_options.items():
        api.predict(**get_predict_options(run_name, input_directory), **options, out=output_directory / run_name)
    write_edited_run(output_directory)
    api.predict_values(
        **get_predictor_options("values", input_directory),
        samples=input_directory / "stations.csv",
        value_field="copper",
        faults=[input_directory / "faults.geojson"],
        log=True,
        cutoffs=[40, 80],
        quantiles=[0.25, 0.75],
        seed=8,
        trees=8,
        threads=1,
        out=output_directory / "values",
    )
    options = get_predictor_options("applied", input_directory)
    api.apply(run=output_directory / "published", **options, threads=1, out=output_directory / "applied")


def record_expected_results(run_name):
    results = {}
    for step_name in STEPS_BY_RUN[run_name]:
        with tempfile.TemporaryDirectory() as directory:
            results[step_name] = execute_step(run_name, step_name, Path(directory))
    save_expected_results(run_name, results)


def main():
    if exactforest.engine.VERSION != "2.0.0":
        raise SystemExit(f"This script requires release 2.0.0 (commit 72d4fb3), got {exactforest.engine.VERSION}.")
    gdal.UseExceptions()
    input_directory = BUILD_DIRECTORY / "inputs"
    BUILD_DIRECTORY.mkdir(parents=True)
    try:
        input_directory.mkdir()
        write_samples(input_directory, *write_rasters(input_directory))
        write_evidence(input_directory)
        write_runs(BUILD_DIRECTORY)
        shutil.copytree(input_directory, STORED_DIRECTORY / "format-2" / "inputs", dirs_exist_ok=True)
        for run_name in STEPS_BY_RUN.keys() - {"format-1"}:
            shutil.make_archive(STORED_DIRECTORY / "format-2" / run_name, "zip", BUILD_DIRECTORY / run_name)
    finally:
        shutil.rmtree(BUILD_DIRECTORY)

    (STORED_DIRECTORY / "format-1-inputs").mkdir(exist_ok=True)
    write_format_1_inputs(STORED_DIRECTORY / "format-1-inputs")
    EXPECTED_DIRECTORY.mkdir(exist_ok=True)
    for run_name in STEPS_BY_RUN:
        record_expected_results(run_name)


if __name__ == "__main__":
    main()
