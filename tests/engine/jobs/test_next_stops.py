"""The task `next-stops` without a route, on class maps from real runs."""

from xml.etree import ElementTree

import numpy as np
import pytest
from field_area import read_predicted_labels, run_task_with_log
from finished_surveys import (
    SAMPLE_INDICES,
    get_feature_cells,
    get_outlier_survey,
    get_plain_survey,
    make_line_wkt,
    project_to_metres,
)
from osgeo import ogr, osr
from rasters import make_crs_transformation, read_raster
from samples import read_features, write_vector
from scipy.spatial.distance import cdist, pdist

from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

STOP_COUNT = 12


def run_next_stops(survey, output_path, **settings):
    run_task_with_log("next-stops", run=survey.run, out=output_path, **settings)
    return read_features(output_path)


def run_with_access(survey, directory, access_wkt):
    """Run the task with the accessible area `access_wkt`, and return the log."""
    access = write_vector(directory / "access.gpkg", [access_wkt], {})
    _, log = run_task_with_log("next-stops", run=survey.run, access=access, out=directory / "stops.gpkg")
    return log


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_outlier_survey(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def stops(survey, tmp_path_factory):
    return run_next_stops(survey, tmp_path_factory.mktemp("stops") / "stops.gpkg", count=STOP_COUNT)


def test_next_stops_are_sorted_by_rank(stops):
    assert [stop["rank"] for stop in stops] == list(range(1, STOP_COUNT + 1))


def test_next_stops_avoid_each_other_and_samples(survey, stops):
    cells = get_feature_cells(survey, stops)
    assert pdist(cells).min() > 2
    assert cdist(cells, survey.cells[SAMPLE_INDICES]).min() > 1


def test_next_stops_are_more_uncertain_than_average(survey, stops):
    max_probabilities = read_raster(survey.run / "probabilities.tif").max(axis=0)
    assert np.mean([stop["probability"] for stop in stops]) < np.nanmean(max_probabilities) - 0.15


def test_next_stops_report_predicted_and_runner_up_class(survey, stops):
    probabilities = read_raster(survey.run / "probabilities.tif")
    predicted_labels = read_predicted_labels(survey.run)
    class_names = [class_row["class"] for class_row in read_csv(survey.run / "classes.csv")]
    for stop, (row, column) in zip(stops, get_feature_cells(survey, stops), strict=True):
        cell_probabilities = probabilities[:, row, column]
        expected_probability = pytest.approx(np.sort(cell_probabilities)[-2])
        assert stop["predicted_class"] == predicted_labels[row, column]
        assert stop["rival"] != stop["predicted_class"]
        assert cell_probabilities[class_names.index(stop["rival"])] == expected_probability
        assert stop["rival_probability"] == expected_probability


def test_next_stops_gpx_matches_geopackage(survey, stops, tmp_path):
    run_task_with_log("next-stops", run=survey.run, count=STOP_COUNT, out=tmp_path / "stops.gpx")
    waypoints = ElementTree.parse(tmp_path / "stops.gpx").findall("{*}wpt")
    wgs84 = osr.SpatialReference()
    wgs84.ImportFromEPSG(4326)
    for stop, waypoint in zip(stops, waypoints, strict=True):
        point = stop["geometry"].Clone()
        point.TransformTo(wgs84)
        actual_degrees = (float(waypoint.get("lat")), float(waypoint.get("lon")))
        assert actual_degrees == pytest.approx(point.GetPoint_2D(), abs=1e-7)
        assert waypoint.findtext("{*}name") == f"{stop['rank']:02}"
        assert waypoint.findtext("{*}desc").startswith(stop["predicted_class"])
        assert stop["rival"] in waypoint.findtext("{*}desc")


@pytest.mark.parametrize("grid_name", ["degrees", "feet"])
def test_next_stops_non_metric_crs_respect_access_and_road_distance(tmp_path_factory, tmp_path, grid_name):
    survey = get_plain_survey(tmp_path_factory.getbasetemp(), grid_name)
    road = ogr.CreateGeometryFromWkt(make_line_wkt(survey, (0, 5), (48, 50)))
    roads = write_vector(tmp_path / "roads.gpkg", [road.ExportToWkt(), None], {}, crs=survey.crs)
    accessible_area = ogr.CreateGeometryFromWkt(survey.make_box_wkt(10, 0, 40, 60))
    accessible_area.Transform(make_crs_transformation(survey.crs, "EPSG:3857"))
    access = write_vector(tmp_path / "access.gpkg", [accessible_area.ExportToWkt()], {}, crs="EPSG:3857")
    stops = run_next_stops(survey, tmp_path / "stops.gpkg", count=60, roads=roads, road_distance=40, access=access)

    projected_road = project_to_metres(survey, road)
    distances_m = [project_to_metres(survey, stop["geometry"]).Distance(projected_road) for stop in stops]
    rows = get_feature_cells(survey, stops)[:, 0]
    assert len(stops) == 60
    assert 35 < max(distances_m) < 40.05
    assert ((rows >= 10) & (rows < 40)).all()


def test_next_stops_access_only_on_nodata_raises(survey, tmp_path):
    with pytest.raises(UserError, match="within reach"):
        run_with_access(survey, tmp_path, survey.make_box_wkt(20, 30, 24, 36))


def test_next_stops_access_without_polygons_raises(survey, tmp_path):
    with pytest.raises(UserError, match="no polygons"):
        run_with_access(survey, tmp_path, make_line_wkt(survey, (0, 0), (9, 9)))


def test_next_stops_too_few_candidates_warns(survey, tmp_path):
    log = run_with_access(survey, tmp_path, survey.make_box_wkt(2, 2, 4, 6))  # The outcrop covers 6 of these 8 cells.
    assert log.warnings == ["There is room for only 2 stops."]


def test_next_stops_without_crs_writes_geopackage(tmp_path_factory, tmp_path):
    survey = get_plain_survey(tmp_path_factory.getbasetemp(), "no_crs")
    assert len(run_next_stops(survey, tmp_path / "stops.gpkg")) == 20


def test_next_stops_without_crs_gpx_raises(tmp_path_factory, tmp_path):
    survey = get_plain_survey(tmp_path_factory.getbasetemp(), "no_crs")
    with pytest.raises(UserError, match="no CRS"):
        run_task_with_log("next-stops", run=survey.run, out=tmp_path / "stops.gpx")
