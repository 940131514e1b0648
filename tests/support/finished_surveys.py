"""Synthetic surveys with a finished run in their attribute `run`, and helpers to check post-processing outputs.

Each survey is built once per session, so a test that modifies a run must copy it first.
"""

from functools import cache

import numpy as np
from arrays import make_random_fields
from field_area import CLASS_NAMES, GRID_SHAPE, SyntheticSurvey, run_task_with_log
from osgeo import ogr
from rasters import make_crs_transformation
from samples import read_features, write_sample_csv, write_vector

SAMPLE_INDICES = slice(90)
GRADE_SAMPLE_COUNT = 200
CUTOFFS = (20, 45)
GRID_OPTIONS = {  # The cells are about 10 m high on the ground.
    "metres": {},
    "degrees": {"cell_size": 1e-4, "origin": (20.0, 60.0), "crs": "EPSG:4326"},
    "feet": {"cell_size": 30.0, "origin": (6e6, 2e6), "crs": "EPSG:2227"},
    "mercator": {"cell_size": 20.0, "origin": (2e6, 8.4e6), "crs": "EPSG:3857"},
    "no_crs": {"crs": ""},
}


def _create_survey(base_directory, survey_name, grid_name="metres"):
    directory = base_directory / f"{survey_name}-survey-{grid_name}"
    directory.mkdir()
    return SyntheticSurvey(directory, **GRID_OPTIONS[grid_name])


def _mislabel_samples(survey, sample_count):
    for index in range(sample_count):
        survey.sample_labels[index] = CLASS_NAMES[list(CLASS_NAMES).index(survey.sample_labels[index]) - 1]


@cache
def get_plain_survey(base_directory, grid_name):
    """Return a survey mapped by the default method from `SAMPLE_INDICES`."""
    survey = _create_survey(base_directory, "plain", grid_name)
    survey.run, _ = survey.predict("run", SAMPLE_INDICES, trees=16)
    return survey


@cache
def get_outlier_survey(base_directory):
    """Return a survey in which three stations, an outcrop and a traverse differ from their surroundings."""
    survey = _create_survey(base_directory, "outlier")
    _mislabel_samples(survey, 3)
    geometries = [survey.make_box_wkt(2, 2, 4, 5), make_line_wkt(survey, (40.2, 5.5), (45.7, 14.5))]
    extra_samples = write_vector(survey.directory / "extra.gpkg", geometries, {"class": ["Dyke", "Dyke"]})
    survey.run, _ = survey.predict("run", SAMPLE_INDICES, more_samples=(extra_samples,), trees=32)
    return survey


@cache
def get_knn_survey(base_directory, grid_name):
    """Return a survey mapped by the method knn, in which one station differs from its surroundings."""
    survey = _create_survey(base_directory, "knn", grid_name)
    _mislabel_samples(survey, 1)
    survey.run, _ = survey.predict("run", SAMPLE_INDICES, method="knn")
    return survey


@cache
def get_grade_survey(base_directory):
    """Return a survey of copper grades with `CUTOFFS`. The grades are integers, so that some equal a cut-off."""
    survey = _create_survey(base_directory, "grade")
    predictor = survey.predictor_stack[0]
    signal = np.nan_to_num(predictor) / np.nanstd(predictor) + make_random_fields(7, 1, GRID_SHAPE, 3)[0] / 2
    noise = np.random.default_rng(0).normal(0, 0.25, GRID_SHAPE)
    survey.true_grades = np.ceil(20 * np.exp(0.7 * (signal - np.median(signal)) + noise))
    survey.sample_grades = survey.true_grades[tuple(survey.cells[:GRADE_SAMPLE_COUNT].T)]
    survey.sample_table = write_sample_csv(
        survey.directory / "till.csv", survey.xy[:GRADE_SAMPLE_COUNT], {"Cu": survey.sample_grades}
    )
    result, _ = predict_grades(survey, survey.directory / "run", trees=16, report=True)
    survey.run = result.out
    return survey


def predict_grades(survey, run_directory, **settings):
    """Run `predict-values` on a survey from `get_grade_survey`, and return the result and the log."""
    settings = {"cutoffs": CUTOFFS[::-1], "log": True, "threads": 1} | settings
    return run_task_with_log(
        "predict-values",
        predictors=[survey.raster],
        samples=survey.sample_table,
        value_field="Cu",
        out=run_directory,
        **settings,
    )


def add_evidence_layer(survey, run_directory, layer_name, geometries, columns):
    """Store `geometries` in the run's samples.gpkg as if the run had used them."""
    columns = columns | {"status": ["used"] * len(geometries)}
    write_vector(run_directory / "samples.gpkg", geometries, columns, crs=survey.crs, layer_name=layer_name)


def write_two_unit_map(survey, directory, west_unit, east_unit):
    """Write a prior map whose field "unit" is `west_unit` in the columns 0 to 24 and `east_unit` in 25 to 54."""
    geometries = [survey.make_box_wkt(0, 0, 48, 25), survey.make_box_wkt(0, 25, 48, 55)]
    return write_vector(directory / "old.gpkg", geometries, {"unit": [west_unit, east_unit]})


def run_polygons(run_directory, output_path, **settings):
    """Run `polygons`, and return the features of the layers `units` and `contacts`."""
    run_task_with_log("polygons", run=run_directory, out=output_path, overwrite=True, **settings)
    return read_features(output_path, "units"), read_features(output_path, "contacts")


def make_line_wkt(survey, *positions):
    return f"LINESTRING ({survey.format_wkt_coordinates(*positions)})"


def create_point(xy):
    x, y = xy
    return ogr.CreateGeometryFromWkt(f"POINT ({x} {y})")


def find_containing_features(features, xy):
    point = create_point(xy)
    return [feature for feature in features if feature["geometry"].Contains(point)]


def list_containing_classes(features, xy):
    """Return, for each of `xy` (point_count, 2), the classes of all `features` that contain it."""
    return [[feature["class"] for feature in find_containing_features(features, point_xy)] for point_xy in xy]


def get_feature_cells(survey, point_features):
    """Return the cells (feature_count, 2) that contain `point_features`."""
    xy = np.array([feature["geometry"].GetPoint_2D() for feature in point_features])
    return np.floor((xy - survey.origin)[:, ::-1] / (-survey.cell_size, survey.cell_size)).astype(int)


def project_to_metres(survey, geometry, projection="aeqd"):
    """Return a copy of `geometry` in a projection that is true to scale at the centre of `survey`."""
    centre_xy = survey.to_map_coordinates(np.divide(GRID_SHAPE, 2))
    longitude, latitude, _ = make_crs_transformation(survey.crs, "EPSG:4326").TransformPoint(*centre_xy)
    local_crs = f"+proj={projection} +lon_0={longitude} +lat_0={latitude} +ellps=WGS84"
    projected_geometry = geometry.Clone()
    projected_geometry.Transform(make_crs_transformation(survey.crs, local_crs))
    return projected_geometry
