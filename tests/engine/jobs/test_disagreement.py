"""The task `disagreement` on class maps from real runs."""

from types import SimpleNamespace

import numpy as np
import pytest
from field_area import CLASS_NAMES, read_predicted_labels, run_task_with_log
from finished_surveys import (
    find_containing_features,
    get_knn_survey,
    get_outlier_survey,
    run_polygons,
    write_two_unit_map,
)
from rasters import read_raster
from samples import read_features, write_vector
from scipy import ndimage

from exactforest.cli import main
from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

CELL_AREA_M2 = 100


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_outlier_survey(tmp_path_factory.getbasetemp())


def run_disagreement(survey, directory, prior_map, **settings):
    """Return the features and the log."""
    output_path = directory / "disagreement.gpkg"
    _, log = run_task_with_log(
        "disagreement", run=survey.run, old_map=prior_map, old_field="unit", out=output_path, **settings
    )
    return read_features(output_path), log


def run_with_class_table(survey, directory, table_text):
    """Run the task on a prior map with the units Gr and Q, neither of which is the name of a class."""
    class_table = directory / "table.csv"
    class_table.write_text(table_text)
    prior_map = write_two_unit_map(survey, directory, "Gr", "Q")
    return run_disagreement(survey, directory, prior_map, class_table=class_table)


def find_expected_regions(survey, min_probability, min_cell_count):
    """Return the confident differences from a prior map of Granite and 砂岩, as SciPy labels them."""
    predicted_labels = read_predicted_labels(survey.run)
    is_confident = read_raster(survey.run / "probabilities.tif").max(axis=0) >= min_probability - 1e-6
    regions = []
    for unit_name, unit_columns in (("Granite", range(25)), ("砂岩", range(25, 55))):
        is_in_unit = np.isin(np.arange(60), unit_columns)
        for class_name in {*CLASS_NAMES, "Dyke"} - {unit_name}:
            labels, label_count = ndimage.label(is_confident & is_in_unit & (predicted_labels == class_name))
            for label in range(1, label_count + 1):
                cells = np.argwhere(labels == label)
                if len(cells) >= min_cell_count:
                    regions.append(SimpleNamespace(unit_name=unit_name, class_name=class_name, cells=cells))
    return regions


@pytest.mark.parametrize("min_probability", [0.5, 0.9])
def test_disagreement_outlines_large_confident_differences(survey, tmp_path, min_probability):
    prior_map = write_two_unit_map(survey, tmp_path, " GRANITE", "砂岩")
    features, _ = run_disagreement(
        survey, tmp_path, prior_map, min_probability=min_probability, min_area=10 * CELL_AREA_M2
    )
    expected_regions = find_expected_regions(survey, min_probability, min_cell_count=10)

    assert len(features) == len(expected_regions) > 1
    for region in expected_regions:
        (feature,) = find_containing_features(features, survey.to_map_coordinates(region.cells[0] + 0.5))
        actual_area_m2 = feature["geometry"].Area()
        assert (feature["old_class"], feature["class"]) == (region.unit_name, region.class_name)
        assert feature["area_m2"] == pytest.approx(actual_area_m2)
        assert actual_area_m2 == pytest.approx(CELL_AREA_M2 * len(region.cells), rel=0.11)


@pytest.mark.parametrize("grid_name", ["metres", "degrees"])
def test_disagreement_logs_total_differing_fraction(tmp_path_factory, tmp_path, grid_name):
    survey = get_knn_survey(tmp_path_factory.getbasetemp(), grid_name)
    prior_map = write_vector(
        tmp_path / "old.gpkg", [survey.make_box_wkt(0, 0, 48, 25)], {"unit": ["Granite"]}, crs=survey.crs
    )
    _, log = run_disagreement(survey, tmp_path, prior_map)
    expected_fraction = (read_predicted_labels(survey.run)[:, :25] != "Granite").mean()
    assert f"differ on {expected_fraction:.1%} of the ground" in log.text


def test_disagreement_no_matching_unit_raises(survey, tmp_path):
    with pytest.raises(UserError, match=r"None of the old map's units \(Gr, Q\)"):
        run_disagreement(survey, tmp_path, write_two_unit_map(survey, tmp_path, "Gr", "Q"))


@pytest.fixture(scope="module")
def partial_match(survey, tmp_path_factory):
    features, log = run_with_class_table(survey, tmp_path_factory.mktemp("partial"), "name,unit\nGr,Granite\n")
    return SimpleNamespace(features=features, log=log)


def test_disagreement_unmatched_unit_is_flagged(partial_match):
    actual = {(feature["old_class"], feature["old_class_known"]) for feature in partial_match.features}
    assert actual == {("Granite", True), ("Q", False)}
    assert "no class Q" in partial_match.log.warnings[0]


def test_disagreement_unmatched_unit_is_excluded_from_fraction(partial_match):
    matched_area_m2 = sum(feature["area_m2"] for feature in partial_match.features if feature["old_class_known"])
    expected_fraction = matched_area_m2 / (48 * 25 * CELL_AREA_M2)
    assert f"{expected_fraction:.1%} of the ground compared" in partial_match.log.text


def test_disagreement_ignored_unit_is_omitted(survey, tmp_path):
    features, _ = run_with_class_table(survey, tmp_path, "name,unit,role\nGr,Granite,\nQ,,ignored\n")
    assert {feature["old_class"] for feature in features} == {"Granite"}


def test_disagreement_with_own_polygons_is_empty(survey, tmp_path):
    run_polygons(survey.run, tmp_path / "map.gpkg", min_area=0)
    output_path = tmp_path / "disagreement.gpkg"
    argv = ["disagreement", "--run", str(survey.run), "--out", str(output_path)]
    argv += ["--old-map", f"{tmp_path}/map.gpkg|layername=units", "--old-field", "class"]
    argv += ["--min-probability", "0", "--min-area", "0"]
    assert main(argv) == 0
    assert read_features(output_path) == []
