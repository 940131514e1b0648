"""The polygons and the totals of the differences between a prediction and its prior map."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from field_area import CLASS_NAMES, GRID_SHAPE, read_predicted_labels, read_run_json
from finished_surveys import add_evidence_layer, find_containing_features, get_knn_survey, make_line_wkt, run_polygons
from osgeo import gdal, ogr
from rasters import read_raster
from samples import RecordingFeedback, read_features, write_vector
from scipy import ndimage

from exactforest import api
from exactforest.engine.runs.directory import open_run_directory
from exactforest.engine.runs.maps import open_class_map
from exactforest.engine.runs.samples import read_sample_table
from exactforest.engine.workflow.postprocessing import outlines
from exactforest.engine.workflow.revisions import write_revisions

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

COLUMNS = np.indices(GRID_SHAPE)[1]
WEST_MASK = COLUMNS < 25
EAST_MASK = (COLUMNS >= 25) & (COLUMNS < 55)


@pytest.fixture(scope="module", params=["metres", "degrees"])
def survey(request, tmp_path_factory):
    return get_knn_survey(tmp_path_factory.getbasetemp(), request.param)


@pytest.fixture
def run_copy(survey, tmp_path):
    return shutil.copytree(survey.run, tmp_path / "run")


def write_run_revisions(run_path, output_path, previous_paths=()):
    """Return the `RevisionsMetadata` and the log."""
    run_directory = open_run_directory(run_path)
    log = RecordingFeedback()
    class_map = open_class_map(run_directory)
    samples = read_sample_table(run_directory)
    metadata = write_revisions(output_path, run_directory.samples_path, class_map, samples, log, previous_paths)
    return metadata, log


@pytest.fixture(scope="module")
def revisions(survey, tmp_path_factory):
    """The revisions of a prior map with the class Granite in the west and the unknown unit Q in the east.

    `changes` pairs each connected region that SciPy finds with the one feature that contains its first cell.
    `slivers` has the masks of the regions with no sample and no square of 1.5 times a cell's longer side.
    """
    directory = tmp_path_factory.mktemp("revisions")
    run_path = shutil.copytree(survey.run, directory / "run")
    geometries = [survey.make_box_wkt(0, 0, 48, 25), survey.make_box_wkt(0, 25, 48, 55)]
    add_evidence_layer(survey, run_path, "old_map", geometries, {"class": ["Granite", "Q"]})
    metadata, log = write_run_revisions(run_path, directory / "revisions.gpkg")
    features = read_features(directory / "revisions.gpkg")

    predicted_labels = read_predicted_labels(run_path)
    substitute_class = max(CLASS_NAMES, key=lambda name: (predicted_labels[EAST_MASK] == name).sum())
    changes = []
    slivers = []
    cell_size_m = np.array(open_run_directory(run_path).grid.cell_size_m)
    block = np.ones(np.ceil(1.5 * cell_size_m.max() / cell_size_m).astype(int))
    sampled_cells = tuple(read_sample_table(open_run_directory(run_path)).cells.T)
    for unit_name, equivalent_class, unit_mask in (
        ("Granite", "Granite", WEST_MASK),
        ("Q", substitute_class, EAST_MASK),
    ):
        for class_name in set(CLASS_NAMES) - {equivalent_class}:
            labels, label_count = ndimage.label(unit_mask & (predicted_labels == class_name))
            for label in range(1, label_count + 1):
                mask = labels == label
                if not mask[sampled_cells].any() and not ndimage.binary_erosion(mask, block).any():
                    slivers.append(mask)
                    continue
                (feature,) = find_containing_features(features, survey.to_map_coordinates(np.argwhere(mask)[0] + 0.5))
                expected_names = (unit_name, equivalent_class, class_name)
                changes.append(SimpleNamespace(mask=mask, feature=feature, expected_names=expected_names))
    return SimpleNamespace(
        metadata=metadata,
        log=log,
        features=features,
        changes=changes,
        slivers=slivers,
        substitute_class=substitute_class,
    )


def test_write_revisions_unknown_unit_is_compared_as_dominant_class(revisions):
    assert revisions.metadata.substitute_classes == {"Q": revisions.substitute_class}
    assert f"Q → {revisions.substitute_class}" in revisions.log.text


def test_write_revisions_writes_one_polygon_per_change(revisions):
    assert len(revisions.features) == revisions.metadata.polygon_count == len(revisions.changes) > 2


def test_write_revisions_slivers_are_counted_in_log(revisions):
    assert f"are no changes: {len(revisions.slivers)}." in revisions.log.text


def test_write_revisions_polygons_are_largest_first(revisions):
    areas = [feature["area_m2"] for feature in revisions.features]
    assert areas == sorted(areas, reverse=True)


def test_write_revisions_polygons_name_old_and_new_class(revisions):
    for change in revisions.changes:
        actual_names = tuple(change.feature[field] for field in ("old_class", "compared_as", "class"))
        assert actual_names == change.expected_names


def test_write_revisions_polygons_cover_changed_cells(survey, revisions):
    for change in revisions.changes:
        assert change.feature["geometry"].IsValid()
        assert change.feature["geometry"].Area() == pytest.approx(change.mask.sum() * survey.cell_size**2)


def test_write_revisions_confidence_is_mean_probability(survey, revisions):
    max_probabilities = read_raster(survey.run / "probabilities.tif").max(axis=0)
    for change in revisions.changes:
        assert change.feature["confidence"] == pytest.approx(max_probabilities[change.mask].mean(), abs=1e-3)


def test_write_revisions_lists_contained_or_nearest_stations(survey, revisions):
    stations = read_features(survey.run / "samples.gpkg", "samples")
    for change in revisions.changes:
        feature = change.feature
        points_by_id = {
            str(station["source_id"]): station["geometry"]
            for station in stations
            if station["class"] == feature["class"]
        }
        contained_ids = {source_id for source_id, point in points_by_id.items() if feature["geometry"].Contains(point)}
        actual_ids = set(feature["stations"].split(", "))
        if contained_ids:
            assert actual_ids == contained_ids
            assert feature["station_distance_m"] == 0
        else:
            assert len(actual_ids & points_by_id.keys()) == 1
            assert feature["station_distance_m"] != 0


def test_write_revisions_totals_include_slivers(survey, revisions):
    changed_cell_count = sum(change.mask.sum() for change in revisions.changes)
    sliver_cell_count = sum(mask.sum() for mask in revisions.slivers)
    is_compared = np.not_equal(read_predicted_labels(survey.run), None) & (WEST_MASK | EAST_MASK)
    polygon_area_m2 = sum(feature["area_m2"] for feature in revisions.features)
    expected_fraction = (changed_cell_count + sliver_cell_count) / is_compared.sum()
    expected_area_m2 = polygon_area_m2 * (1 + sliver_cell_count / changed_cell_count)
    assert revisions.metadata.changed_fraction == pytest.approx(expected_fraction, rel=1e-3)
    assert revisions.metadata.changed_area_m2 == pytest.approx(expected_area_m2, rel=1e-5)


def test_write_revisions_identical_prior_map_has_no_changes(survey, run_copy, tmp_path):
    units, _ = run_polygons(run_copy, tmp_path / "map.gpkg", min_area=0)
    geometries = [unit["geometry"].ExportToWkt() for unit in units]
    add_evidence_layer(survey, run_copy, "old_map", geometries, {"class": [unit["class"] for unit in units]})
    metadata, _ = write_run_revisions(run_copy, tmp_path / "revisions.gpkg")
    assert metadata.changed_fraction == 0
    assert read_features(tmp_path / "revisions.gpkg") == []


def test_write_revisions_over_corner_limit_omits_polygons_but_not_area(survey, run_copy, tmp_path, monkeypatch):
    add_evidence_layer(survey, run_copy, "old_map", [survey.make_box_wkt(0, 0, 48, 60)], {"class": ["Granite"]})
    unlimited_metadata, _ = write_run_revisions(run_copy, tmp_path / "unlimited.gpkg")
    monkeypatch.setattr(outlines, "MAX_CORNER_COUNT", 100)
    limited_metadata, log = write_run_revisions(run_copy, tmp_path / "limited.gpkg")

    assert limited_metadata.polygon_count < unlimited_metadata.polygon_count
    assert limited_metadata.changed_fraction == unlimited_metadata.changed_fraction
    assert "too many to draw" in log.warnings[0]


def predict_from_southern_samples(survey, run_path, **settings):
    sample_indices = np.flatnonzero(survey.cells[:, 0] > 13)[:60]
    _, log = survey.predict(run_path, sample_indices, trees=8, overwrite=True, **settings)
    return log


@pytest.fixture(scope="module")
def evidence_run(survey, tmp_path_factory):
    """A real run, written over itself once, with a prior map of Granite and an observed contact far from samples."""
    directory = tmp_path_factory.mktemp("evidence")
    prior_map = write_vector(
        directory / "old.gpkg", [survey.make_box_wkt(0, 0, 48, 60)], {"class": ["Granite"]}, crs=survey.crs
    )
    contact_wkt = make_line_wkt(survey, (5.2, 4.1), (9.3, 15.8), (6.4, 27.3))
    side_columns = {"left_class": ["Granite"], "right_class": ["砂岩"]}
    contacts = write_vector(directory / "contacts.gpkg", [contact_wkt], side_columns, crs=survey.crs)
    for _ in range(2):
        log = predict_from_southern_samples(survey, directory / "run", old_map=prior_map, contacts=(contacts,))
    return SimpleNamespace(path=directory / "run", log=log, contact_wkt=contact_wkt)


def test_predict_with_prior_map_writes_revisions(survey, evidence_run):
    predicted_labels = read_predicted_labels(evidence_run.path)[tuple(survey.cells.T)]
    actual_fraction = read_run_json(evidence_run.path)["revisions"]["redrawn_share"]
    assert actual_fraction == pytest.approx((predicted_labels != "Granite").mean(), rel=1e-3)
    assert "of the old map is redrawn" in evidence_run.log.text
    assert read_features(api.open_run(evidence_run.path).revisions)


def accept_first_change(revisions_path):
    with gdal.OpenEx(str(revisions_path), gdal.OF_UPDATE) as dataset:
        dataset.ExecuteSQL("UPDATE revisions SET accepted = 1 WHERE fid = 1")


@pytest.mark.parametrize("is_update", [True, False])
def test_predict_update_or_overwrite_keeps_accepted_change(survey, evidence_run, tmp_path, is_update):
    run_path = shutil.copytree(evidence_run.path, tmp_path / "run")
    accept_first_change(run_path / "revisions.gpkg")
    if is_update:
        predict_from_southern_samples(survey, tmp_path / "update", previous=run_path)
    else:
        predict_from_southern_samples(survey, run_path, old_map=evidence_run.path.with_name("old.gpkg"))
    features = read_features(tmp_path / ("update" if is_update else "run") / "revisions.gpkg")
    assert [bool(feature["accepted"]) for feature in features] == [True] + [False] * (len(features) - 1)


@pytest.mark.parametrize(
    ("old_class", "inset_cells", "expected"),
    [("Granite", 0, True), ("Q", 0, False), ("Granite", 4, False)],
    ids=["same", "other_unit", "much_smaller"],
)
def test_write_revisions_inherits_acceptance_of_same_change(
    survey, evidence_run, tmp_path, old_class, inset_cells, expected
):
    largest = read_features(evidence_run.path / "revisions.gpkg")[0]
    geometry = largest["geometry"].Buffer(-inset_cells * survey.cell_size)
    columns = {"old_class": [old_class], "class": [largest["class"]], "accepted": [1]}
    previous_path = tmp_path / "previous.gpkg"
    write_vector(previous_path, [geometry.ExportToWkt()], columns, crs=survey.crs, layer_name="revisions")
    write_run_revisions(evidence_run.path, tmp_path / "revisions.gpkg", [previous_path])
    assert bool(read_features(tmp_path / "revisions.gpkg")[0]["accepted"]) is expected


def test_write_revisions_named_stations_are_cited_by_name(evidence_run, tmp_path):
    run_path = shutil.copytree(evidence_run.path, tmp_path / "run")
    with gdal.OpenEx(str(run_path / "samples.gpkg"), gdal.OF_UPDATE) as dataset:
        dataset.ExecuteSQL("ALTER TABLE samples ADD COLUMN Station TEXT")
        dataset.ExecuteSQL("UPDATE samples SET Station = 'HM-' || source_id")
    write_run_revisions(run_path, tmp_path / "revisions.gpkg")
    source_ids = read_features(run_path / "revisions.gpkg")[0]["stations"].split(", ")
    expected_names = [f"HM-{source_id}" for source_id in source_ids]
    assert read_features(tmp_path / "revisions.gpkg")[0]["stations"].split(", ") == expected_names


def test_polygons_with_prior_map_follow_observed_contact(evidence_run, tmp_path):
    _, contacts = run_polygons(evidence_run.path, tmp_path / "map.gpkg")
    actual_length = sum(contact["geometry"].Length() for contact in contacts if contact["observed"])
    assert actual_length == pytest.approx(ogr.CreateGeometryFromWkt(evidence_run.contact_wkt).Length(), rel=0.02)


def test_predict_overwrite_without_prior_map_removes_revisions(survey, evidence_run, tmp_path):
    run_path = shutil.copytree(evidence_run.path, tmp_path / "run")
    predict_from_southern_samples(survey, run_path)
    assert not (run_path / "revisions.gpkg").exists()
