"""Later tasks inherit a run's cover classes, domain restrictions, cut-offs and derived predictors."""

import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from field_area import CLASS_NAMES, GRID_SHAPE, SyntheticSurvey, read_predicted_labels
from osgeo import ogr
from rasters import read_raster, write_raster
from samples import read_features, write_sample_csv, write_vector

from exactforest import api
from exactforest.engine.io.tables.spreadsheet import read_csv

# Landform 1, with isolated cells of landform 2.
LANDFORM = np.ones(GRID_SHAPE)
LANDFORM[1::5, 1::5] = 2


@pytest.fixture
def survey(tmp_path):
    return SyntheticSurvey(tmp_path)


def predict_with_cover(survey, run_name="run", **options):
    """Run `predict` with the cover class "Alluvium" in the top 8 rows, and return the run directory."""
    class_table = survey.directory / "units.csv"
    class_table.write_text("name,cover,title\nAlluvium,yes,\nGranite,,Red Hill Granite\n")
    labels = np.where(survey.cells[:, 0] < 8, "Alluvium", survey.sample_labels)
    run_directory, _ = survey.predict(
        run_name, slice(90), classes=labels, class_table=class_table, method="forest", trees=8, **options
    )
    return run_directory


@pytest.fixture
def bedrock_run(survey):
    """The directory of a run with a bedrock map and runner-up rasters."""
    return predict_with_cover(survey, beneath_cover=True, runner_up=True)


def test_overwrite_removes_stale_bedrock_rasters(survey, bedrock_run):
    predict_with_cover(survey, beneath_cover=True, overwrite=True)
    assert (bedrock_run / "bedrock/prediction.tif").exists()
    assert not list(bedrock_run.rglob("runner_up*"))


def test_overwrite_without_bedrock_removes_its_directory(survey, bedrock_run):
    predict_with_cover(survey, overwrite=True)
    assert not (bedrock_run / "bedrock").exists()


def test_overwrite_copied_run_without_bedrock_keeps_user_file(survey, bedrock_run):
    copied_run = shutil.copytree(bedrock_run, survey.directory / "copy")
    (copied_run / "bedrock/notes.txt").write_text("user file")
    predict_with_cover(survey, run_name="copy", overwrite=True)
    assert [path.name for path in (copied_run / "bedrock").iterdir()] == ["notes.txt"]


@pytest.fixture(scope="module")
def cover_survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("cover"))


@pytest.fixture(scope="module")
def moved_run(cover_survey):
    """A run with a bedrock map, which has been moved and whose class table has been deleted."""
    run_directory = predict_with_cover(cover_survey, beneath_cover=True)
    (cover_survey.directory / "units.csv").unlink()
    return run_directory.rename(cover_survey.directory / "moved")


@pytest.fixture(scope="module")
def applied_moved_run(cover_survey, moved_run):
    return api.apply(run=moved_run, predictors=cover_survey.raster, out=cover_survey.directory / "applied")


def test_apply_moved_run_keeps_class_titles(applied_moved_run):
    title_by_class = {row["class"]: row["title"] for row in read_csv(applied_moved_run.classes)}
    assert title_by_class["Granite"] == "Red Hill Granite"


def test_next_stops_needs_no_class_table(applied_moved_run, tmp_path):
    stops = read_features(api.next_stops(run=applied_moved_run, out=tmp_path / "stops.gpkg").out)
    assert stops[0]["class"] is None


def test_disagreement_needs_no_class_table(cover_survey, applied_moved_run, tmp_path):
    full_extent = cover_survey.make_box_wkt(0, 0, *GRID_SHAPE)
    old_map = write_vector(tmp_path / "old.gpkg", [full_extent], {"unit": ["Granite"]})
    result = api.disagreement(
        run=applied_moved_run, old_map=old_map, old_field="unit", min_probability=0, out=tmp_path / "out.gpkg"
    )
    assert read_features(result.out)


def test_apply_with_samples_uses_stored_class_table(cover_survey, moved_run, tmp_path):
    samples_path = cover_survey.directory / "samples.csv"
    run = api.apply(run=moved_run, predictors=cover_survey.raster, samples=samples_path, out=tmp_path / "out")
    assert "Red Hill Granite" in [row["title"] for row in read_csv(run.classes)]


def test_apply_bedrock_run_with_samples_omits_cover_class(cover_survey, moved_run, tmp_path):
    samples_path = cover_survey.directory / "samples.csv"
    result = api.apply(
        run=moved_run / "bedrock", predictors=cover_survey.raster, samples=samples_path, out=tmp_path / "out"
    )
    assert set(result.class_names) == set(CLASS_NAMES)


class RestrictedRuns(NamedTuple):
    survey: SyntheticSurvey
    directory_by_task: dict[str, Path]


@pytest.fixture(scope="module")
def restricted_runs(tmp_path_factory):
    """A run in which "Granite" is restricted to landform 1, and the result of applying it."""
    directory = tmp_path_factory.mktemp("restricted")
    survey = SyntheticSurvey(directory)
    predictors = [survey.raster, write_raster(directory / "landform.tif", LANDFORM)]
    class_table = directory / "units.csv"
    class_table.write_text("name,only_on\nGranite,landform: 1\n")
    sample_indices = np.flatnonzero(LANDFORM[*survey.cells[:80].T] == 1)
    run_directory, _ = survey.predict(
        "run", sample_indices, predictors=predictors, class_table=class_table, categorical=["landform"], trees=16
    )
    applied_run = api.apply(run=run_directory, predictors=predictors, out=directory / "applied")
    return RestrictedRuns(survey, {"predict": run_directory, "apply": applied_run.out})


@pytest.mark.parametrize("task", ["predict", "apply"])
def test_domain_restriction_holds_in_raster(restricted_runs, task):
    labels = read_predicted_labels(restricted_runs.directory_by_task[task])
    assert "Granite" not in labels[LANDFORM == 2]


@pytest.mark.parametrize("task", ["predict", "apply"])
def test_domain_restriction_holds_in_polygons(restricted_runs, tmp_path, task):
    excluded_centres = np.argwhere(LANDFORM == 2) + 0.5
    coordinates = restricted_runs.survey.format_wkt_coordinates(*excluded_centres)
    excluded_points = ogr.CreateGeometryFromWkt(f"MULTIPOINT ({coordinates})")
    result = api.polygons(run=restricted_runs.directory_by_task[task], out=tmp_path / "map.gpkg")
    granite_polygons = [unit["geometry"] for unit in read_features(result.out, "units") if unit["class"] == "Granite"]
    assert granite_polygons
    assert not any(polygon.Intersects(excluded_points) for polygon in granite_polygons)


def test_report_sample_count_excludes_contact_cells(survey, tmp_path):
    line = f"LINESTRING ({survey.format_wkt_coordinates((1, 30), (18, 30))})"
    contacts = write_vector(tmp_path / "contacts.gpkg", [line], {"left_class": ["Granite"], "right_class": ["砂岩"]})
    run_directory, _ = survey.predict("run", slice(60), contacts=[contacts], trees=8, report=True)
    assert "of which 60 are sampled" in (run_directory / "report.html").read_text("utf-8")


def get_true_grades(survey):
    """Return the grade at each sample of `survey`, which equals the first predictor."""
    return survey.predictor_stack[0, *survey.cells.T]


def write_grade_samples(survey, file_name, sample_indices):
    grades = get_true_grades(survey)[sample_indices]
    return write_sample_csv(survey.directory / file_name, survey.xy[sample_indices], {"cu": grades})


@pytest.fixture(scope="module")
def grade_survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("grades"))


@pytest.fixture(scope="module")
def applied_cutoff_runs(grade_survey):
    """The results of applying a regression with a cut-off of 0, without samples and with the survey's last three."""
    directory = grade_survey.directory
    run = api.predict_values(
        predictors=grade_survey.raster,
        samples=write_grade_samples(grade_survey, "source.csv", slice(80)),
        value_field="cu",
        cutoffs=[0],
        method="forest",
        trees=16,
        out=directory / "run",
    )
    target_samples = write_grade_samples(grade_survey, "target.csv", slice(-3, None))
    options = {"run": run, "predictors": grade_survey.raster, "report": True}
    return {
        "without_samples": api.apply(out=directory / "without_samples", **options),
        "with_samples": api.apply(samples=target_samples, out=directory / "with_samples", **options),
    }


@pytest.fixture(params=["without_samples", "with_samples"])
def applied_cutoff_run(request, applied_cutoff_runs):
    return applied_cutoff_runs[request.param]


def test_apply_inherits_cutoffs(grade_survey, applied_cutoff_run):
    probabilities = read_raster(applied_cutoff_run.exceedance)[0, *grade_survey.cells.T]
    is_above_cutoff = get_true_grades(grade_survey) > 0
    assert np.mean((probabilities > 0.5) == is_above_cutoff) > 0.85


def test_apply_exceedance_honours_samples(grade_survey, applied_cutoff_runs):
    actual = read_raster(applied_cutoff_runs["with_samples"].exceedance)[0, *grade_survey.cells[-3:].T]
    expected = (get_true_grades(grade_survey)[-3:] > 0).astype(float)
    assert actual == pytest.approx(expected)


def test_polygons_of_applied_cutoff_run_has_targets(applied_cutoff_run, tmp_path):
    assert read_features(api.polygons(run=applied_cutoff_run, out=tmp_path / "targets.gpkg").out, "targets")


def test_next_stops_of_applied_cutoff_run_has_empty_value_field(applied_cutoff_run, tmp_path):
    stops = read_features(api.next_stops(run=applied_cutoff_run, out=tmp_path / "stops.gpkg").out)
    assert stops[0]["cu"] is None


def write_named_predictors(survey, band_names, layer_name):
    """Write a raster with `band_names` and the polygon layer `layer_name`, and return the options that select them."""
    raster_path = survey.directory / f"{layer_name}.tif"
    positive_stack = survey.predictor_stack + 9  # For band ratios.
    polygons = [survey.make_box_wkt(0, 0, 48, 30), survey.make_box_wkt(0, 30, 48, 60)]
    return {
        "predictors": write_raster(raster_path, positive_stack, band_names=band_names),
        "polygon_layers": [write_vector(raster_path.with_suffix(".gpkg"), polygons, {"kind": [3, 7]})],
        "polygon_fields": ["kind"],
    }


def test_apply_derives_predictors_from_renamed_inputs(survey, tmp_path):
    source_options = write_named_predictors(survey, band_names=("dem", "k", "th"), layer_name="soil") | {
        "categorical": ["kind"],
        "terrain": ["dem"],
        "height_unit": "feet",
        "gradients": ["k"],
        "ratios": ["k", "th"],
    }
    run_directory, _ = survey.predict("run", slice(80), method="forest", trees=8, **source_options)
    expected = api.apply(run=run_directory, out=tmp_path / "explicit", **source_options)

    renamed_inputs = write_named_predictors(survey, band_names=("z", "a", "b"), layer_name="regolith")
    pairs = ["dem=z", "k=a", "th=b", "soil=regolith"]
    actual = api.apply(run=run_directory, out=tmp_path / "inherited", pairs=pairs, **renamed_inputs)

    np.testing.assert_array_equal(read_raster(actual.probabilities), read_raster(expected.probabilities))
    assert actual.record["inputs"]["predictors"][-1]["categorical"]
