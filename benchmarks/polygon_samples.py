"""Diamantina's map polygons as samples: clipped to outcrops that are hard data, and unclipped together with stations.

    ./run python benchmarks/polygon_samples.py DATA OUT

DATA contains diamantina/ and raw/diamantina_polygons/. The true map is rasterised from the same polygons, so the last
run's agreement with it shows only that they are used for training, and is not an accuracy.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from exactforest import api
from exactforest.engine.io.raster.read import read_raster_cells
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runs.samples import read_sample_table
from exactforest.engine.settings.class_table import Entry

POLYGON_PATH = "raw/diamantina_polygons/lito_Sirgas.shp"
UNIT_FIELD = "Unidades"
OUTCROP_SPACING_M = 700
OUTCROP_RADIUS_M = 150
POLYGON_INSET_M = 5
STATION_COUNT = 100


def open_polygons(data_directory):
    return gdal.OpenEx(str(data_directory / POLYGON_PATH), open_options=["ENCODING=CP1252"])


def create_point(x, y):
    return ogr.CreateGeometryFromWkt(f"POINT ({x} {y})")


def predict_map(data_directory, output_directory, **options):
    predictor_path = data_directory / "diamantina/predictors.tif"
    api.predict(predictors=predictor_path, out=output_directory, overwrite=True, **options)
    return open_run_directory(output_directory)


def read_predicted_names(run_directory):
    """Return the valid cells of the prediction `(cell_count, 2)`, and the class name at each."""
    cells = np.argwhere(np.ones(run_directory.grid.shape))
    class_codes = read_raster_cells(run_directory.get_raster_path("prediction"), cells).ravel().astype(int)
    is_valid = class_codes > 0
    return cells[is_valid], np.array(run_directory.legend.names)[class_codes[is_valid] - 1]


def write_outcrops(data_directory, outcrop_path):
    """Write the polygons clipped to a square lattice of discs. Return the non-empty ones as (unit name, geometry)."""
    outcrops = []
    with (
        open_polygons(data_directory) as source,
        gdal.VectorTranslate(str(outcrop_path), source, geometryType="MULTIPOLYGON") as dataset,
    ):
        layer = dataset.GetLayer()
        west, east, south, north = layer.GetExtent()
        lattice = ogr.Geometry(ogr.wkbMultiPoint)
        for x, y in np.mgrid[west:east:OUTCROP_SPACING_M, south:north:OUTCROP_SPACING_M].reshape(2, -1).T:
            lattice.AddGeometry(create_point(x, y))
        discs = lattice.Buffer(OUTCROP_RADIUS_M)
        for feature in list(layer):
            outcrop = feature.geometry().Buffer(-POLYGON_INSET_M).Intersection(discs)
            if outcrop.IsEmpty():
                feature.SetGeometry(None)
            else:
                feature.SetGeometry(ogr.ForceToMultiPolygon(outcrop))
                outcrops.append((feature[UNIT_FIELD], outcrop))
            layer.SetFeature(feature)
    return outcrops


def count_outcrop_cells(data_directory, output_directory):
    """Map from the outcrops. Return the number of cell centres inside them, and the number that the map honours."""
    outcrop_path = output_directory / "outcrops.gpkg"
    with gdal.ExceptionMgr(), ogr.ExceptionMgr():
        outcrops = write_outcrops(data_directory, outcrop_path)
        run_directory = predict_map(
            data_directory, output_directory / "outcrops", samples=outcrop_path, class_field=UNIT_FIELD
        )
        cells, predicted_names = read_predicted_names(run_directory)
        is_honoured = []
        for (x, y), predicted_name in zip(run_directory.grid.get_cell_centres(cells), predicted_names, strict=True):
            centre = create_point(x, y)
            is_honoured.extend(name == predicted_name for name, outcrop in outcrops if outcrop.Intersects(centre))
    return len(is_honoured), sum(is_honoured)


def write_random_stations(data_directory, station_path):
    header, *lines = (data_directory / "diamantina/samples.csv").read_text(encoding="utf-8").splitlines()
    selected_lines = np.random.default_rng(0).permutation(lines)[:STATION_COUNT]
    station_path.write_text("\n".join([header, *selected_lines]), encoding="utf-8")


def write_unit_table(data_directory, class_names, table_path):
    """Write a class table that merges each label "UNIT - MEMBER" into its unit, and ignores those of a Suíte."""
    with gdal.ExceptionMgr(), ogr.ExceptionMgr(), open_polygons(data_directory) as dataset:
        polygon_labels = {feature[UNIT_FIELD] for feature in dataset.GetLayer()}
    entries = [
        Entry(label, unit=label.split(" - ")[0], role="ignored" if "Suíte" in label else "binding")
        for label in sorted(polygon_labels.union(class_names))
    ]
    api.write_class_table(table_path, entries)


def benchmark_stations(data_directory, output_directory):
    """Print the sample counts and the agreement with the true map, for the stations without and with the polygons."""
    with (data_directory / "diamantina/classes.csv").open(encoding="utf-8") as file:
        class_names = np.array([row["class"] for row in csv.DictReader(file)])
    station_path = output_directory / "stations.csv"
    table_path = output_directory / "units.csv"
    write_random_stations(data_directory, station_path)
    write_unit_table(data_directory, class_names, table_path)

    station_options = {"samples": station_path, "class_field": "class", "class_table": table_path}
    polygon_options = {"more_samples": [data_directory / POLYGON_PATH], "more_fields": [UNIT_FIELD]}
    for label, options in (("stations", station_options), ("stations and map", station_options | polygon_options)):
        run_directory = predict_map(data_directory, output_directory / label, **options)
        cells, predicted_names = read_predicted_names(run_directory)
        true_codes = read_raster_cells(data_directory / "diamantina/truth.tif", cells).ravel().astype(int)
        agreement = (predicted_names == class_names[true_codes - 1])[true_codes > 0].mean()
        samples = read_sample_table(run_directory)
        print(
            f"{label}: {samples.is_hard_data.sum()} hard data, {samples.is_training_sample.sum()} training samples, "
            f"agreement with the map {agreement:.3f}"
        )


def main():
    data_directory, output_directory = map(Path, sys.argv[1:])
    output_directory.mkdir(parents=True, exist_ok=True)
    cell_count, honoured_count = count_outcrop_cells(data_directory, output_directory)
    print(f"outcrops: {cell_count} cells, {honoured_count} honoured")
    benchmark_stations(data_directory, output_directory)


if __name__ == "__main__":
    main()
