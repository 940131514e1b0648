"""The tasks `polygons` and `next-stops` on maps of values with cut-offs."""

import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from field_area import GRID_SHAPE, read_run_json, run_task_with_log
from finished_surveys import (
    CUTOFFS,
    GRADE_SAMPLE_COUNT,
    create_point,
    get_feature_cells,
    get_grade_survey,
    get_knn_survey,
    predict_grades,
)
from osgeo import gdal
from rasters import read_raster, write_raster
from samples import read_features
from scipy import ndimage

from exactforest.engine.runtime.errors import UserError

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")
for_both_tasks = pytest.mark.parametrize("task_name", ["polygons", "next-stops"])


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return get_grade_survey(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module", params=[pytest.param(None, id="default"), pytest.param(0.8, id="min_chance_0.8")])
def target_groups(request, survey, tmp_path_factory):
    """For each cut-off: its targets, its exceedance probabilities, and the regions that SciPy labels in those."""
    output_path = tmp_path_factory.mktemp("targets") / "targets.gpkg"
    run_task_with_log("polygons", run=survey.run, min_area=0, min_chance=request.param, out=output_path)
    features = read_features(output_path, "targets")
    min_probability = 0.5 if request.param is None else request.param
    groups = []
    for cutoff, probabilities in zip(CUTOFFS, read_raster(survey.run / "exceedance.tif"), strict=True):
        labels, label_count = ndimage.label(probabilities >= min_probability - 1e-6)
        region_masks = [labels == label for label in range(1, label_count + 1)]
        targets = [feature for feature in features if feature["cutoff"] == cutoff]
        groups.append(SimpleNamespace(targets=targets, probabilities=probabilities, region_masks=region_masks))
    return groups


def test_targets_are_ranked_by_expected_area(target_groups):
    for group in target_groups:
        assert [target["rank"] for target in group.targets] == list(range(1, len(group.region_masks) + 1))
        assert np.diff([target["area_m2"] * target["chance"] for target in group.targets]).max() <= 0


def test_targets_attributes_match_their_regions(survey, target_groups):
    means = read_raster(survey.run / "mean.tif")[0]
    for group in target_groups:
        points = [create_point(survey.to_map_coordinates(np.argwhere(mask)[0] + 0.5)) for mask in group.region_masks]
        for target in group.targets:
            (region_index,) = np.flatnonzero([target["geometry"].Contains(point) for point in points])
            mask = group.region_masks[region_index]
            assert target["area_m2"] == pytest.approx(target["geometry"].Area())
            assert target["expected_grade"] == pytest.approx(means[mask].mean(), rel=1e-4)
            assert target["chance"] == pytest.approx(group.probabilities[mask].mean(), abs=1e-3)


def test_targets_summarise_contained_samples(survey, target_groups):
    sample_points = [create_point(xy) for xy in survey.xy[:GRADE_SAMPLE_COUNT]]
    for group in target_groups:
        for target in group.targets:
            grades = survey.sample_grades[[target["geometry"].Contains(point) for point in sample_points]]
            assert target["samples"] == len(grades)
            assert target["highest_sample"] == max(grades, default=None)


def test_targets_with_realisations_are_ranked_by_median_area(survey, tmp_path):
    """In these realisations, only the target with the least expected area is usually above the cut-off."""
    run_directory = shutil.copytree(survey.run, tmp_path / "run")
    run_task_with_log("polygons", run=run_directory, cutoff=20, out=tmp_path / "expected.gpkg")
    first_target, *_, last_target = read_features(tmp_path / "expected.gpkg", "targets")
    min_x, max_x, min_y, max_y = last_target["geometry"].GetEnvelope()
    centres = survey.to_map_coordinates(np.moveaxis(np.indices(GRID_SHAPE), 0, -1) + 0.5)
    is_near = ((centres > (min_x - 10, min_y - 10)) & (centres < (max_x + 10, max_y + 10))).all(axis=-1)
    realisations = np.float32([np.where(is_near, 30, 10)] * 2 + [np.full(GRID_SHAPE, 30)])
    write_raster(run_directory / "realisations.tif", realisations)
    record = read_run_json(run_directory)
    record["rasters"]["realisations"] = "realisations.tif"
    (run_directory / "run.json").write_text(json.dumps(record))

    run_task_with_log("polygons", run=run_directory, cutoff=20, out=tmp_path / "median.gpkg")
    targets = read_features(tmp_path / "median.gpkg", "targets")
    assert targets[0]["area_m2"] == last_target["area_m2"]
    assert targets[0]["above_p10_km2"] == pytest.approx(last_target["area_m2"] / 1e6)
    assert targets[0]["grade_p50"] == pytest.approx(30)
    (demoted_target,) = [target for target in targets if target["area_m2"] == first_target["area_m2"]]
    assert demoted_target["above_p90_km2"] > targets[0]["above_p90_km2"]


def test_targets_zero_min_chance_raises(survey, tmp_path):
    with pytest.raises(UserError, match=r"“Minimum exceedance probability” is 0.*between 0\.01 and 1"):
        run_task_with_log("polygons", run=survey.run, min_chance=0, out=tmp_path / "targets.gpkg")


def test_targets_unreached_cutoff_writes_empty_layer_with_warning(survey, tmp_path):
    result, _ = predict_grades(survey, tmp_path / "run", cutoffs=(-1, 0, 1e9), method="kriging")
    _, log = run_task_with_log("polygons", run=result, cutoff=1e9, out=tmp_path / "targets.gpkg")
    assert read_features(tmp_path / "targets.gpkg", "targets") == []
    assert log.warnings


@pytest.fixture(scope="module")
def sieved_result(survey, tmp_path_factory):
    output_path = tmp_path_factory.mktemp("sieved") / "targets.gpkg"
    result, _ = run_task_with_log("polygons", run=survey.run, cutoff=45, min_area=1e5, out=output_path)
    return result


def test_targets_result_names_targets_layer(sieved_result):
    assert sieved_result.units.endswith("|layername=targets")


def test_targets_large_min_area_contain_exactly_samples_above_cutoff(survey, sieved_result):
    targets = read_features(sieved_result.out, "targets")
    assert sum(target["samples"] for target in targets) == (survey.sample_grades > 45).sum()


def test_targets_style_renders_every_feature_in_qgis(sieved_result, qgis_app):
    from qgis.core import QgsRenderContext, QgsVectorLayer

    layer = QgsVectorLayer(sieved_result.units)
    context = QgsRenderContext()
    layer.renderer().startRender(context, layer.fields())
    is_rendered = [layer.renderer().willRenderFeature(feature, context) for feature in layer.getFeatures()]
    layer.renderer().stopRender(context)
    assert all(is_rendered)


@pytest.fixture(scope="module")
def infill_path(survey, tmp_path_factory):
    path = tmp_path_factory.mktemp("infill") / "stops.gpkg"
    run_task_with_log("next-stops", run=survey.run, cutoff=45, count=8, out=path)
    return path


def test_infill_stops_have_uncertain_exceedance(survey, infill_path):
    stops = read_features(infill_path)
    probabilities = read_raster(survey.run / "exceedance.tif")[1]
    stop_probabilities = probabilities[tuple(get_feature_cells(survey, stops).T)]
    assert [stop["chance"] for stop in stops] == pytest.approx(stop_probabilities, abs=1e-3)
    assert np.abs(stop_probabilities - 0.5).mean() < 0.15 < np.nanmean(np.abs(probabilities - 0.5)) / 2


def test_infill_stops_with_assays_are_read_as_samples(survey, infill_path, tmp_path):
    stops_path = shutil.copy(infill_path, tmp_path / "stops.gpkg")
    with gdal.OpenEx(str(stops_path), gdal.OF_UPDATE) as dataset:
        dataset.ExecuteSQL("UPDATE stops SET Cu = CASE rank WHEN 1 THEN '61.5' WHEN 2 THEN '<4' END")
    result, _ = predict_grades(survey, tmp_path / "run", more_samples=[stops_path], method="kriging")

    row, column = get_feature_cells(survey, read_features(stops_path))[0]
    assert read_raster(result.mean)[0, row, column] == pytest.approx(61.5)
    assert result.record["samples"] == {"binding": GRADE_SAMPLE_COUNT + 1, "censored": 1, "no_value": 6}


def assert_task_raises(task_name, run, output_directory, expected_message, **settings):
    output_path = output_directory / "out.gpkg"
    with pytest.raises(UserError, match=expected_message):
        run_task_with_log(task_name, run=run, out=output_path, **settings)
    assert not output_path.exists()


@for_both_tasks
def test_task_unknown_cutoff_raises(survey, tmp_path, task_name):
    assert_task_raises(task_name, survey.run, tmp_path, "Choose from: 20, 45", cutoff=30)


@pytest.mark.parametrize(
    ("task_name", "settings"),
    [
        pytest.param("polygons", {"contact_tolerance": 5}, id="polygons"),
        pytest.param("next-stops", {"unit": "Granite"}, id="next-stops"),
    ],
)
def test_task_class_option_on_value_map_raises(survey, tmp_path, task_name, settings):
    assert_task_raises(task_name, survey.run, tmp_path, "is for a class map", **settings)


@for_both_tasks
def test_task_cutoff_on_class_map_raises(tmp_path_factory, tmp_path, task_name):
    class_survey = get_knn_survey(tmp_path_factory.getbasetemp(), "metres")
    assert_task_raises(task_name, class_survey.run, tmp_path, "is for a map of values", cutoff=20)


@for_both_tasks
def test_task_run_without_cutoffs_raises(survey, tmp_path, task_name):
    result, _ = predict_grades(survey, tmp_path / "run", cutoffs=(), method="kriging")
    assert_task_raises(task_name, result, tmp_path, "--cutoffs")


@for_both_tasks
def test_task_damaged_exceedance_metadata_raises(survey, tmp_path, task_name):
    run_directory = shutil.copytree(survey.run, tmp_path / "run")
    record = read_run_json(run_directory) | {"exceedance": [{"cutoff": 20}]}
    (run_directory / "run.json").write_text(json.dumps(record))
    assert_task_raises(task_name, run_directory, tmp_path, "damaged")
