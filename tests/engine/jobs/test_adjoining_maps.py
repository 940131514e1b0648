"""Maps of an extent or a mask, whose model is fitted to the samples beyond it as well."""

import numpy as np
import pytest
from field_area import SyntheticSurvey, read_predicted_labels, read_run_json
from rasters import read_raster
from samples import read_features, write_sample_csv, write_vector

from exactforest import api
from exactforest.engine.core.windows import Window
from exactforest.engine.io.grid import Grid
from exactforest.engine.predictors.map_area import select_model_window

SAMPLE_COUNT = 90
WEST = Window(0, 0, 48, 27)
EAST = Window(5, 27, 43, 33)


def get_extent(survey, window):
    corners = [(window.row + window.row_count, window.column), (window.row, window.column + window.column_count)]
    return tuple(survey.to_map_coordinates(corners).ravel().tolist())


def predict(survey, run_name, sample_count=SAMPLE_COUNT, **settings):
    run_directory, _ = survey.predict(run_name, slice(sample_count), trees=16, **settings)
    return run_directory


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("adjoining"))


@pytest.fixture(scope="module")
def whole_run(survey):
    return predict(survey, "whole")


@pytest.fixture(scope="module")
def east_run(survey):
    return predict(survey, "east", extent=get_extent(survey, EAST), report=True)


def test_predict_extent_equals_window_of_whole_map(survey, whole_run, east_run):
    west_run = predict(survey, "west", extent=get_extent(survey, WEST))
    for run_directory, window in ((west_run, WEST), (east_run, EAST)):
        expected = read_raster(whole_run / "probabilities.tif")[:, *window.slices]
        np.testing.assert_allclose(read_raster(run_directory / "probabilities.tif"), expected, atol=1e-6)
        assert api.open_run(run_directory).class_names == api.open_run(whole_run).class_names


def test_predict_mask_without_samples_equals_whole_map_inside(survey):
    ring = survey.format_wkt_coordinates((2, 2), (2, 30), (30, 2), (2, 2))
    mask = write_vector(survey.directory / "mask.gpkg", [f"POLYGON (({ring}))"], {"name": ["sheet"]})
    outside_indices = np.flatnonzero(survey.cells.sum(axis=1) > 33)[:SAMPLE_COUNT]
    reference_run, _ = survey.predict("reference", outside_indices, trees=16)
    masked_run, _ = survey.predict("masked", outside_indices, trees=16, mask=mask)
    labels = read_predicted_labels(masked_run)
    is_mapped = labels.astype(bool)
    assert is_mapped.sum() == pytest.approx(28 * 28 / 2, abs=15)
    assert (labels == read_predicted_labels(reference_run)[2:30, 2:30])[is_mapped].all()


def test_predict_values_extent_equals_window_of_whole_map(survey):
    values = survey.predictor_stack[0][tuple(survey.cells[:40].T)]
    samples = write_sample_csv(survey.directory / "values.csv", survey.xy[:40], {"value": values})
    settings = {"predictors": survey.raster, "samples": samples, "value_field": "value", "trees": 16, "threads": 1}
    whole = api.predict_values(out=survey.directory / "whole_values", **settings)
    east = api.predict_values(out=survey.directory / "east_values", extent=get_extent(survey, EAST), **settings)
    np.testing.assert_allclose(read_raster(east.mean), read_raster(whole.mean)[:, *EAST.slices], atol=1e-5)


def test_polygons_of_extent_cover_only_its_cells(survey, east_run):
    units = read_features(api.polygons(run=east_run, out=survey.directory / "east.gpkg").out, "units")
    mapped_cell_count = np.isfinite(survey.predictor_stack[0][EAST.slices]).sum()
    assert sum(unit["area_m2"] for unit in units) == pytest.approx(100 * mapped_cell_count, rel=0.01)


def test_update_of_extent_reuses_model_and_tests_new_samples_inside(survey, east_run):
    updated_run = predict(survey, "updated", SAMPLE_COUNT + 10, previous=east_run)
    rows, columns = survey.cells[SAMPLE_COUNT : SAMPLE_COUNT + 10].T
    update = api.open_run(updated_run).record["update"]
    assert not update["full_fit"]
    assert update["blind_test"]["samples"] == np.count_nonzero((rows >= EAST.row) & (columns >= EAST.column))
    assert read_run_json(updated_run)["grid"] == read_run_json(east_run)["grid"]


def test_update_first_samples_beyond_extent_refits_and_says_why(survey):
    inside_indices = np.flatnonzero(survey.cells[:, 1] < WEST.column_count)[:30]
    first_run, _ = survey.predict("inside", inside_indices, trees=8, extent=get_extent(survey, WEST))
    _, log = survey.predict("beyond", np.union1d(inside_indices, np.arange(SAMPLE_COUNT)), previous=first_run)
    assert any("beyond the extent have changed the modelled area" in warning for warning in log.warnings)


def test_apply_of_extent_equals_apply_of_whole_map(survey, whole_run, east_run):
    expected, actual = (
        api.apply(run=run_directory, predictors=survey.raster, out=survey.directory / f"{run_directory.name}_applied")
        for run_directory in (whole_run, east_run)
    )
    assert (read_predicted_labels(actual.out) == read_predicted_labels(expected.out)).all()


@pytest.mark.parametrize(
    ("sample_xy", "expected_window"),
    [
        pytest.param([(10, -10), (90, -90)], None, id="all_inside"),
        pytest.param([(10.5, -10.5), (410.5, -90.5)], Window(-90, -90, 281, 601), id="nearby"),
        pytest.param([(10, -10), (90, -90), (9e4, -9e4)], None, id="distant_sample_on_huge_raster"),
        pytest.param([(10, -10), (2e5, 0)], None, id="beyond_predictors"),
    ],
)
def test_select_model_window_encloses_samples_within_limit(sample_xy, expected_window):
    grid = Grid((0.0, 1.0, 0.0, 0.0, 0.0, -1.0), (100, 100), "")
    assert select_model_window(grid, None, (-1e5, -1e5, 1e5, 1e5), np.array(sample_xy)) == expected_window
