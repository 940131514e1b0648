"""The task `polygons` on class maps from real runs."""

from types import SimpleNamespace

import numpy as np
import pytest
from field_area import read_predicted_labels, run_task_with_log
from finished_surveys import (
    SAMPLE_INDICES,
    get_outlier_survey,
    get_plain_survey,
    list_containing_classes,
    project_to_metres,
    run_polygons,
)
from samples import read_features

from exactforest.cli import main
from exactforest.engine.io.tables.spreadsheet import read_csv
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.workflow.postprocessing import outlines

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

CELL_AREA_M2 = 100


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_outlier_survey(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def hard_data_cells(survey):
    features = read_features(survey.run / "samples.gpkg", "training_cells")
    return np.array([(feature["cell_row"], feature["cell_column"]) for feature in features if feature["binds"]])


@pytest.fixture(scope="module", params=[0, 2000, 1e9], ids=lambda min_area: f"min_area_{min_area:g}")
def sieved_map(request, survey, tmp_path_factory):
    output_path = tmp_path_factory.mktemp("sieved") / "map.gpkg"
    assert (
        main(["polygons", "--run", str(survey.run), "--min-area", str(request.param), "--out", str(output_path)]) == 0
    )
    return SimpleNamespace(min_area=request.param, units=read_features(output_path, "units"))


def assert_units_contain_samples(units, survey):
    expected = [[label] for label in survey.sample_labels[SAMPLE_INDICES]]
    assert list_containing_classes(units, survey.xy[SAMPLE_INDICES]) == expected


def assert_units_match_prediction(units, survey, run_directory, cells):
    expected = [[label] for label in read_predicted_labels(run_directory)[tuple(cells.T)]]
    assert list_containing_classes(units, survey.to_map_coordinates(cells + 0.5)) == expected


def test_polygons_samples_lie_in_their_class(survey, sieved_map):
    assert_units_contain_samples(sieved_map.units, survey)


def test_polygons_hard_data_cells_lie_in_their_class(survey, sieved_map, hard_data_cells):
    assert len(hard_data_cells) > 105
    assert_units_match_prediction(sieved_map.units, survey, survey.run, hard_data_cells)


def test_polygons_units_are_valid_and_cover_map(survey, sieved_map):
    geometries = [unit["geometry"] for unit in sieved_map.units]
    assert all(geometry.IsValid() for geometry in geometries)
    assert sum(geometry.Area() for geometry in geometries) == pytest.approx(CELL_AREA_M2 * len(survey.cells))


def test_polygons_area_field_matches_geometry(sieved_map):
    for unit in sieved_map.units:
        assert unit["area_m2"] == pytest.approx(unit["geometry"].Area())


def test_polygons_sampled_cells_sum_to_hard_data(sieved_map, hard_data_cells):
    assert sum(unit["sampled_cells"] for unit in sieved_map.units) == len(hard_data_cells)


def test_polygons_undersized_units_are_flagged(sieved_map):
    assert any(unit["kept_for_sample"] for unit in sieved_map.units) == (sieved_map.min_area > 0)
    for unit in sieved_map.units:
        assert unit["kept_for_sample"] == (unit["area_m2"] < sieved_map.min_area * 0.9999)


@pytest.fixture(scope="module")
def layers_by_tolerance(survey, tmp_path_factory):
    output_path = tmp_path_factory.mktemp("contacts") / "map.gpkg"
    return {tolerance: run_polygons(survey.run, output_path, contact_tolerance=tolerance) for tolerance in (15, 50)}


def test_polygons_contact_tolerance_zero_gives_minimum(survey, tmp_path, monkeypatch):
    monkeypatch.setattr(outlines, "_MAP_WIDTH_IN_DEFAULT_TOLERANCES", 5)  # A default above the minimum.
    _, contacts = run_polygons(survey.run, tmp_path / "map.gpkg", contact_tolerance=0)
    assert {contact["tolerance_m"] for contact in contacts} == {15}


def test_polygons_contacts_name_adjacent_units(layers_by_tolerance):
    for units, contacts in layers_by_tolerance.values():
        for contact in contacts:
            start, end = np.array(contact["geometry"].GetPoints()[:2])
            midpoint = (start + end) / 2
            left_offset = (end - start)[::-1] * (-1e-4, 1e-4)
            actual = list_containing_classes(units, [midpoint + left_offset, midpoint - left_offset])
            assert actual == [[contact["left_class"]], [contact["right_class"]]]


def test_polygons_contact_grade_matches_confidence(layers_by_tolerance):
    for _, contacts in layers_by_tolerance.values():
        for contact in contacts:
            assert contact["grade"] in ("defined", "approximate" if contact["confidence"] >= 0.6 else "inferred")


def test_polygons_contact_confidence_increases_with_tolerance(layers_by_tolerance):
    mean_confidences = {}
    for tolerance, (_, contacts) in layers_by_tolerance.items():
        lengths = [contact["geometry"].Length() for contact in contacts]
        mean_confidences[tolerance] = np.average([contact["confidence"] for contact in contacts], weights=lengths)
    assert 0.4 < mean_confidences[15] < mean_confidences[50] - 0.05 < 1


@pytest.fixture(scope="module")
def default_result(survey, tmp_path_factory):
    result, _ = run_task_with_log("polygons", run=survey.run, out=tmp_path_factory.mktemp("default") / "map.gpkg")
    return result


def test_polygons_units_style_loads_in_qgis(survey, default_result, qgis_app):
    from qgis.core import QgsVectorLayer

    layer = QgsVectorLayer(default_result.units)
    actual = {category.value(): category.symbol().color().name() for category in layer.renderer().categories()}
    assert actual == {class_row["class"]: class_row["colour"] for class_row in read_csv(survey.run / "classes.csv")}
    assert layer.labelsEnabled()


def test_polygons_contacts_style_loads_in_qgis(default_result, qgis_app):
    from qgis.core import QgsVectorLayer

    layer = QgsVectorLayer(default_result.contacts)
    categories = layer.renderer().categories()
    is_dashed = {category.value(): category.symbol()[0].useCustomDashPattern() for category in categories}
    assert is_dashed == {"defined": False, "approximate": True, "inferred": True}


@pytest.mark.parametrize("grid_name", ["degrees", "feet"])
def test_polygons_non_metric_crs_uses_square_metres(tmp_path_factory, tmp_path, grid_name):
    survey = get_plain_survey(tmp_path_factory.getbasetemp(), grid_name)
    units, _ = run_polygons(survey.run, tmp_path / "map.gpkg", min_area=3000)
    assert_units_contain_samples(units, survey)
    for unit in units:
        assert unit["area_m2"] == pytest.approx(project_to_metres(survey, unit["geometry"]).Area(), rel=1e-3)
        assert unit["area_m2"] > 2999 or unit["kept_for_sample"]


def test_polygons_without_crs_contain_samples(tmp_path_factory, tmp_path):
    survey = get_plain_survey(tmp_path_factory.getbasetemp(), "no_crs")
    units, _ = run_polygons(survey.run, tmp_path / "map.gpkg")
    assert_units_contain_samples(units, survey)


def test_polygons_inexact_method_follow_prediction_with_warning(survey, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", SAMPLE_INDICES, method="cart", tree_depth=2)
    _, log = run_task_with_log("polygons", run=run_directory, min_area=0, out=tmp_path / "map.gpkg")
    units = read_features(tmp_path / "map.gpkg", "units")
    assert_units_match_prediction(units, survey, run_directory, survey.cells[:200])
    assert "differs from the samples" in log.warnings[0]


def test_polygons_one_versus_rest_map_follow_prediction(survey, tmp_path):
    run_directory, _ = survey.predict(tmp_path / "run", SAMPLE_INDICES, method="fisher", target_class="Granite")
    units, _ = run_polygons(run_directory, tmp_path / "map.gpkg", min_area=0)
    assert_units_match_prediction(units, survey, run_directory, survey.cells[:200])


def test_polygons_over_corner_limit_raises(survey, tmp_path, monkeypatch):
    monkeypatch.setattr(outlines, "MAX_CORNER_COUNT", 100)
    with pytest.raises(UserError, match="larger minimum area"):
        run_task_with_log("polygons", run=survey.run, out=tmp_path / "map.gpkg")
    assert not list(tmp_path.iterdir())
