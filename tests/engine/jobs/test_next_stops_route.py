"""The task `next-stops` with a route: round trips, targeted sampling, and stops that are read back as samples."""

import shutil
from functools import cache
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from field_area import CLASS_NAMES, SyntheticSurvey, read_predicted_labels, read_run_json, run_task_with_log
from finished_surveys import GRID_OPTIONS, create_point, get_feature_cells, make_line_wkt, project_to_metres
from osgeo import gdal, ogr
from rasters import make_crs_transformation, read_raster
from samples import RecordingFeedback, read_features, write_vector

from exactforest.cli import main
from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

START_POSITION = (5.0, 5.0)
SAMPLE_INDICES = slice(60)
# The first two roads cross, the third ends one cell from the second, and the fourth is not connected.
ROAD_POSITIONS = [((4, 0), (4, 30), (10, 58)), ((0, 20), (40, 20)), ((38, 21), (38, 58)), ((20, 40), (25, 55))]


class RoundTrip(NamedTuple):
    stops: list
    segments: list
    log: RecordingFeedback


@pytest.fixture(scope="module")
def get_survey(tmp_path_factory):
    @cache
    def build_survey(grid_name):
        survey = SyntheticSurvey(tmp_path_factory.mktemp(grid_name), **GRID_OPTIONS[grid_name])
        survey.run, _ = survey.predict("run", SAMPLE_INDICES, trees=16)
        return survey

    return build_survey


@pytest.fixture(scope="module")
def survey(get_survey):
    return get_survey("metres")


def plan_round_trip(survey, output_path, distance_m, start_position=START_POSITION, **settings):
    """Run the task, and assert that the route is one closed line within `distance_m` through the stops in order."""
    start_xy = tuple(survey.to_map_coordinates(start_position))
    _, log = run_task_with_log(
        "next-stops", run=survey.run, start=start_xy, distance=distance_m, out=output_path, **settings
    )
    stops = read_features(output_path, "stops")
    segments = read_features(output_path, "route")

    first_points = [segment["geometry"].GetPoints()[0] for segment in segments]
    last_points = [segment["geometry"].GetPoints()[-1] for segment in segments]
    assert first_points == [start_xy, *last_points[:-1]]
    end_points_by_leg = {segment["leg"]: point for segment, point in zip(segments, last_points, strict=True)}
    assert list(end_points_by_leg.values()) == [*(stop["geometry"].GetPoint_2D() for stop in stops), start_xy]
    assert [stop["order"] for stop in stops] == sorted(stop["rank"] for stop in stops) == list(end_points_by_leg)[:-1]
    assert sum(segment["length_m"] for segment in segments) <= distance_m
    return RoundTrip(stops, segments, log)


def write_roads(survey, directory):
    geometries = [make_line_wkt(survey, *positions) for positions in ROAD_POSITIONS]
    return write_vector(directory / "roads.gpkg", geometries, {}, crs=survey.crs)


def sample_class_probabilities(survey, stops, class_name):
    class_names = [class_row["class"] for class_row in read_csv(survey.run / "classes.csv")]
    rows, columns = get_feature_cells(survey, stops).T
    return read_raster(survey.run / "probabilities.tif")[class_names.index(class_name), rows, columns]


@pytest.mark.parametrize("grid_name", ["metres", "degrees", "feet", "mercator"])
@pytest.mark.parametrize(
    ("distance_m", "min_stop_count"), [pytest.param(150, 1, id="short"), pytest.param(900, 11, id="long")]
)
def test_route_open_terrain_uses_true_distance(get_survey, tmp_path, grid_name, distance_m, min_stop_count):
    survey = get_survey(grid_name)
    stops, segments, log = plan_round_trip(survey, tmp_path / "route.gpkg", distance_m)
    true_lengths_m = [project_to_metres(survey, segment["geometry"], "tmerc").Length() for segment in segments]

    assert [segment["length_m"] for segment in segments] == pytest.approx(true_lengths_m, rel=1e-3)
    assert 0.8 * distance_m < sum(true_lengths_m) <= distance_m
    assert min_stop_count <= len(stops) <= 20
    assert [segment["way"] for segment in segments] == ["straight"] * (len(stops) + 1)
    assert "straight lines" in log.text


def test_route_stays_in_connected_accessible_area(survey, tmp_path):
    connected_boxes = [(0, 0, 48, 12), (44, 12, 48, 20), (0, 20, 48, 45)]
    connected_wkts = [survey.make_box_wkt(*box) for box in connected_boxes]
    island_wkt = survey.make_box_wkt(0, 47, 48, 60)
    access = write_vector(tmp_path / "access.gpkg", [*connected_wkts, island_wkt], {})
    stops, segments, _ = plan_round_trip(survey, tmp_path / "route.gpkg", 2000, access=access)

    collection = ogr.CreateGeometryFromWkt(f"GEOMETRYCOLLECTION ({', '.join(connected_wkts)})")
    connected_area = ogr.ForceToMultiPolygon(collection).UnionCascaded()
    assert all(connected_area.Contains(segment["geometry"]) for segment in segments)
    assert 20 <= get_feature_cells(survey, stops)[:, 1].max() < 45


def test_route_start_outside_accessible_area_raises(survey, tmp_path):
    geometries = [survey.make_box_wkt(0, 0, 48, 12), survey.make_box_wkt(0, 20, 48, 45)]
    access = write_vector(tmp_path / "access.gpkg", geometries, {})
    with pytest.raises(UserError, match="start lies outside access"):
        plan_round_trip(survey, tmp_path / "route.gpkg", 2000, start_position=(5, 15), access=access)


def test_route_follows_crossing_and_nearly_touching_roads(survey, tmp_path):
    roads = write_roads(survey, tmp_path)
    stops, segments, _ = plan_round_trip(survey, tmp_path / "route.gpkg", 3000, roads=roads, road_distance=30)

    first_road, second_road, third_road, isolated_road = (
        ogr.CreateGeometryFromWkt(make_line_wkt(survey, *positions)).Buffer(1e-3) for positions in ROAD_POSITIONS
    )
    connected_roads = first_road.Union(second_road).Union(third_road)
    for segment in segments:
        line = segment["geometry"]
        if segment["way"] == "road":
            assert connected_roads.Contains(line)
        else:
            assert np.hypot(*np.diff(line.GetPoints(), axis=0).T).max() < 31
        assert not isolated_road.Intersects(line)
    is_beside_third_road = (get_feature_cells(survey, stops) > (34, 26)).all(axis=1)
    assert is_beside_third_road.any()


@pytest.mark.parametrize("grid_name", ["degrees", "feet", "mercator"])
def test_route_non_metric_crs_follows_roads(get_survey, tmp_path, grid_name):
    survey = get_survey(grid_name)
    roads = write_roads(survey, tmp_path)
    trip = plan_round_trip(survey, tmp_path / "route.gpkg", 1500, roads=roads, road_distance=30, count=5)

    road_lines = [ogr.CreateGeometryFromWkt(make_line_wkt(survey, *positions)) for positions in ROAD_POSITIONS]
    route_points = [
        create_point(xy)
        for segment in trip.segments
        if segment["way"] == "road"
        for xy in segment["geometry"].GetPoints()
    ]
    assert route_points
    for point in route_points:
        assert min(point.Distance(line) for line in road_lines) < 1e-4 * survey.cell_size


def test_route_road_through_inaccessible_area_is_not_used(survey, tmp_path):
    roads = write_roads(survey, tmp_path)
    geometries = [survey.make_box_wkt(0, 0, 15, 60), survey.make_box_wkt(18, 0, 48, 60)]
    access = write_vector(tmp_path / "access.gpkg", geometries, {})
    trip = plan_round_trip(survey, tmp_path / "route.gpkg", 3000, roads=roads, road_distance=30, access=access)
    assert get_feature_cells(survey, trip.stops)[:, 0].max() < 15


def test_route_gpx_matches_geopackage(survey, tmp_path):
    stops, segments, _ = plan_round_trip(survey, tmp_path / "route.gpkg", 600)
    start_xy = survey.to_map_coordinates(START_POSITION)
    argv = ["next-stops", "--run", str(survey.run), "--out", str(tmp_path / "route.gpx")]
    argv += ["--start", *map(str, start_xy), "--distance", "600"]
    assert main(argv) == 0
    document = ElementTree.parse(tmp_path / "route.gpx")
    to_map_crs = make_crs_transformation("EPSG:4326", survey.crs)

    def read_points(tag):
        elements = document.findall(f".//{{*}}{tag}")
        degrees = [(float(element.get("lon")), float(element.get("lat"))) for element in elements]
        return np.array(to_map_crs.TransformPoints(degrees))[:, :2]

    expected_xy = np.array([start_xy, *(segment["geometry"].GetPoints()[-1] for segment in segments)])
    assert read_points("trkpt") == pytest.approx(expected_xy, abs=0.01)
    assert read_points("rtept") == pytest.approx(expected_xy, abs=0.01)
    assert read_points("wpt") == pytest.approx(expected_xy[1:-1], abs=0.01)
    assert [int(name.text) for name in document.findall("{*}wpt/{*}name")] == [stop["order"] for stop in stops]
    assert "straight lines" in document.findtext("{*}trk/{*}desc")


def test_route_contact_option_selects_cells_between_both_classes(survey, tmp_path):
    stops = plan_round_trip(survey, tmp_path / "route.gpkg", 1500, contact=CLASS_NAMES[1:], count=8).stops
    for class_name in CLASS_NAMES[1:]:
        assert sample_class_probabilities(survey, stops, class_name).mean() > 0.3


def test_route_unit_option_selects_cells_uncertain_about_unit(survey, tmp_path):
    stops = plan_round_trip(survey, tmp_path / "route.gpkg", 1500, unit="granite", count=8).stops
    assert np.abs(sample_class_probabilities(survey, stops, "Granite") - 0.5).mean() < 0.15


def test_route_area_option_selects_cells_inside_area(survey, tmp_path):
    area = write_vector(tmp_path / "area.gpkg", [survey.make_box_wkt(30, 40, 48, 60)], {})
    stops = plan_round_trip(survey, tmp_path / "route.gpkg", 1500, area=area).stops
    assert (get_feature_cells(survey, stops) >= (30, 40)).all()


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        pytest.param({"distance": None}, "needs both", id="no_distance"),
        pytest.param({"start": ()}, "needs both", id="no_start"),
        pytest.param({"start": (1, 2, 3)}, "needs both", id="three_coordinates"),
        pytest.param({"start": (15, 45)}, "in the map's CRS, in which X runs", id="start_in_other_crs"),
        pytest.param({"distance": 2}, "No stop is within reach", id="distance_too_short"),
        pytest.param({"count": 500}, "is 500, but a route takes at most 200", id="too_many_stops"),
        pytest.param({"unit": "Basalt"}, "no class “Basalt”", id="unknown_unit"),
        pytest.param({"contact": ["Granite", "Granite"]}, "two different .* Granite, Granite", id="repeated_class"),
        pytest.param({"unit": "Granite", "contact": CLASS_NAMES[:2]}, "not at both", id="unit_and_contact"),
    ],
)
def test_route_invalid_settings_raise(survey, tmp_path, settings, expected_message):
    settings = {"start": survey.to_map_coordinates(START_POSITION), "distance": 500} | settings
    with pytest.raises(UserError, match=expected_message):
        run_task_with_log("next-stops", run=survey.run, out=tmp_path / "route.gpkg", **settings)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def original_stops_path(survey, tmp_path_factory):
    """A route that has replaced an earlier list of stops."""
    path = tmp_path_factory.mktemp("stops") / "route.gpkg"
    run_task_with_log("next-stops", run=survey.run, out=path)
    plan_round_trip(survey, path, 900, overwrite=True)
    return path


@pytest.fixture
def stops_path(original_stops_path, tmp_path):
    return shutil.copy(original_stops_path, tmp_path / "route.gpkg")


def enter_observations(stops_path):
    """Record the runner-up class as observed at the first three stops."""
    with gdal.OpenEx(str(stops_path), gdal.OF_UPDATE) as dataset:
        dataset.ExecuteSQL('UPDATE stops SET class = rival WHERE "order" <= 3')


def test_stops_overwrite_without_route_removes_earlier_route(survey, stops_path):
    run_task_with_log("next-stops", run=survey.run, out=stops_path, overwrite=True)
    with gdal.OpenEx(str(stops_path)) as dataset:
        assert dataset.GetLayerByName("route") is None


def test_stops_observation_fields_are_empty(stops_path):
    assert {(stop["class"], stop["notes"]) for stop in read_features(stops_path, "stops")} == {(None, None)}


def test_stops_without_observations_do_not_change_prediction(survey, stops_path, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", SAMPLE_INDICES, more_samples=[stops_path], trees=16)
    assert np.array_equal(read_predicted_labels(run_directory), read_predicted_labels(survey.run))


def test_stops_with_observations_are_read_as_samples(survey, stops_path, tmp_path):
    stops = read_features(stops_path, "stops")
    enter_observations(stops_path)
    run_directory, _ = survey.predict(tmp_path / "run", SAMPLE_INDICES, more_samples=[stops_path], previous=survey.run)

    rows, columns = get_feature_cells(survey, stops[:3]).T
    assert list(read_predicted_labels(run_directory)[rows, columns]) == [stop["rival"] for stop in stops[:3]]
    assert read_run_json(run_directory)["samples"] == {"binding": 63, "no_class": len(stops) - 3}


def test_stops_with_observations_overwrite_raises(survey, stops_path):
    enter_observations(stops_path)
    with pytest.raises(UserError, match="hold observations"):
        run_task_with_log("next-stops", run=survey.run, out=stops_path, overwrite=True)
