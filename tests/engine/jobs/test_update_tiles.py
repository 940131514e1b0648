"""The update of a large map, which rewrites only the tiles that change."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from field_area import run_task_with_log
from osgeo import gdal, ogr
from rasters import compute_cell_centres, read_raster
from samples import write_sample_csv, write_vector
from tiled_survey import CLASS_NAMES, TiledSurvey, assert_rasters_equal, read_run_rasters
from update_cases import is_full_fit

from exactforest.engine.io.tables.spreadsheet import read_csv

SHAPE = (260, 2100)
BASE_COUNT = 400
GAP_CENTRE = (120, 256)  # On the edge between two tiles.
GAP_RADIUS = 60
DISTANT_CELL = (100, 2000)  # The predictors' overview has only odd rows and columns.
MASK_ORIGIN = (3, 30)
DAY_COUNT = 3
SAMPLES_PER_DAY = 4
PROBABILITY_STEP = 1 / 250
MAX_DRIFT_STEPS = 8  # The tolerance of 5 steps, and the rounding of three classes.


class Run(NamedTuple):
    directory: Path
    rewritten_count: int | None  # None if the rasters were written whole.


class FieldSeason(TiledSurvey):
    """The first samples avoid the eastern end, which is untested, and a gap in which each day adds a few."""

    def __init__(self, directory):
        super().__init__(directory, SHAPE, sample_count=1500)
        is_in_gap = np.linalg.norm(self.cells - GAP_CENTRE, axis=1) < GAP_RADIUS
        base_indices = np.flatnonzero((self.cells[:, 1] < 1400) & ~is_in_gap)[:BASE_COUNT]
        new_indices = np.flatnonzero(is_in_gap)
        self.sample_indices = np.concatenate([base_indices, new_indices])

    def select_samples(self, day):
        return self.sample_indices[: BASE_COUNT + day * SAMPLES_PER_DAY]

    def run_day(self, day, directory, **settings):
        indices = self.select_samples(day)
        labels = CLASS_NAMES[self.sample_codes[indices] - 1]
        samples = write_sample_csv(self.directory / "samples.csv", self.xy[indices], {"unit": labels})
        settings = {"predictors": (self.predictor_path,), "threads": 1, "trees": 8, "runner_up": True} | settings
        _, log = run_task_with_log("predict", samples=samples, class_field="unit", out=directory, **settings)
        match = re.search(r"rewrites (\d+) of", log.text)
        return Run(directory, int(match[1]) if match else None)

    def write_box(self, path, first_cell, end_cell, **columns):
        (west, north), (east, south) = compute_cell_centres(np.array([first_cell, end_cell]) - 0.5)
        ring = f"{west} {north}, {east} {north}, {east} {south}, {west} {south}, {west} {north}"
        return write_vector(path, [f"POLYGON (({ring}))"], columns or {"id": [1]})


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return FieldSeason(tmp_path_factory.mktemp("update_tiles"))


@pytest.fixture(scope="module")
def base_run(season):
    return season.run_day(0, season.directory / "base").directory


@pytest.fixture(scope="module")
def updated_run(season, base_run):
    return season.run_day(1, season.directory / "updated", previous=base_run)


@pytest.fixture
def base_copy(base_run, tmp_path):
    return shutil.copytree(base_run, tmp_path / "previous")


def read_overviews(path):
    with gdal.ExceptionMgr(), gdal.Open(str(path)) as dataset:
        band = dataset.GetRasterBand(dataset.RasterCount)
        return [band.GetOverview(index).ReadAsArray() for index in range(band.GetOverviewCount())]


def assert_maps_equal(actual_directory, expected_directory):
    rasters = read_run_rasters(expected_directory)
    assert_rasters_equal(read_run_rasters(actual_directory), rasters)
    for name in rasters:
        actual, expected = (read_overviews(path / f"{name}.tif") for path in (actual_directory, expected_directory))
        np.testing.assert_equal(actual, expected)
    for filename in ("classes.csv", "changes.csv", "probabilities.qml", "prediction.qml", "prediction.tif.aux.xml"):
        assert (actual_directory / filename).read_text() == (expected_directory / filename).read_text()


def test_update_nearby_samples_rewrites_few_tiles_and_honours_all(season, base_run, updated_run):
    indices = season.select_samples(1)
    rows, columns = season.cells[indices].T
    rasters = read_run_rasters(updated_run.directory)
    codes = season.sample_codes[indices]
    assert 0 < updated_run.rewritten_count <= 8
    assert rasters["prediction"][0, rows, columns].tolist() == codes.tolist()
    np.testing.assert_allclose(rasters["probabilities"][codes - 1, rows, columns], 1)
    assert read_raster(base_run / "probabilities.tif")[codes - 1, rows, columns].min() < 0.9


def test_update_kept_tiles_count_in_class_sizes(updated_run):
    prediction = read_raster(updated_run.directory / "prediction.tif")
    cell_counts = [int(row["cells"]) for row in read_csv(updated_run.directory / "classes.csv")]
    assert cell_counts == [np.count_nonzero(prediction == code) for code in (1, 2, 3)]


def delete_entropy(run_directory):
    (run_directory / "entropy.tif").unlink()


def overwrite_cell(path, value):
    with gdal.ExceptionMgr(), gdal.Open(str(path), gdal.GA_Update) as dataset:
        row, column = DISTANT_CELL
        dataset.GetRasterBand(1).WriteArray(np.array([[value]]), column, row)


def test_update_modified_raster_writes_same_map_whole(season, base_copy, updated_run, tmp_path):
    overwrite_cell(base_copy / "entropy.tif", 251.0)
    whole_run = season.run_day(1, tmp_path / "whole", previous=base_copy)
    assert whole_run.rewritten_count is None
    assert (whole_run.directory / "untested.tif").exists()
    assert_maps_equal(updated_run.directory, whole_run.directory)


def test_update_in_place_on_threads_gives_same_map(season, base_copy, updated_run):
    run = season.run_day(1, base_copy, previous=base_copy, overwrite=True, threads=3)
    assert run.rewritten_count == updated_run.rewritten_count
    assert_maps_equal(run.directory, updated_run.directory)


def test_update_without_new_samples_changes_no_cell_or_previous_file(season, updated_run, tmp_path):
    previous_files = {path: path.read_bytes() for path in updated_run.directory.iterdir()}
    run = season.run_day(1, tmp_path / "again", previous=updated_run.directory)
    assert run.rewritten_count == 0
    actual, expected = (read_run_rasters(path) for path in (run.directory, updated_run.directory))
    assert not np.nan_to_num(actual.pop("change")).any()
    assert_rasters_equal(actual, {name: expected[name] for name in actual})
    assert {path: path.read_bytes() for path in updated_run.directory.iterdir()} == previous_files


def test_update_chain_stays_near_recomputed_map(season, base_copy, updated_run, tmp_path):
    run = updated_run
    for day in range(2, DAY_COUNT + 1):
        run = season.run_day(day, tmp_path / f"day{day}", previous=run.directory)
        assert run.rewritten_count
    (base_copy / "map_state.npz").write_bytes(b"damaged")
    recomputed_run = season.run_day(DAY_COUNT, tmp_path / "recomputed", previous=base_copy)
    actual, expected = (read_raster(each.directory / "probabilities.tif") for each in (run, recomputed_run))
    assert recomputed_run.rewritten_count is None
    assert 0 < round(np.nanmax(np.abs(actual - expected)) / PROBABILITY_STEP) <= MAX_DRIFT_STEPS


def test_update_report_equals_that_of_whole_map(season, base_copy, tmp_path):
    partial_run = season.run_day(1, tmp_path / "partial", previous=base_copy, report=True)
    delete_entropy(base_copy)
    whole_run = season.run_day(1, tmp_path / "whole", previous=base_copy, report=True)
    actual, expected = (
        re.findall(r"<td.*?</td>", (run.directory / "report.html").read_text()) for run in (partial_run, whole_run)
    )
    assert partial_run.rewritten_count
    assert actual
    assert actual == expected


def test_update_applicability_is_written_whole(season, base_run, tmp_path):
    run = season.run_day(0, tmp_path / "run", previous=base_run, applicability=True)
    assert run.rewritten_count is None
    assert np.nan_to_num(read_raster(run.directory / "applicability.tif")[0, season.valid_mask]).all()


def test_update_predictor_changed_between_overview_cells_reaches_map(season, base_run, tmp_path):
    predictor_path = shutil.copy(season.predictor_path, tmp_path)
    overwrite_cell(predictor_path, np.nan)
    run = season.run_day(0, tmp_path / "run", previous=base_run, predictors=(predictor_path,))
    assert not is_full_fit(run.directory)
    assert not np.nan_to_num(read_raster(run.directory / "prediction.tif")[0, *DISTANT_CELL])


def test_update_exclusion_reaches_distant_tile_and_can_be_dropped(season, base_run, tmp_path):
    base_prediction = read_raster(base_run / "prediction.tif")
    code = int(base_prediction[0, *DISTANT_CELL])
    exclusion = season.write_box(
        tmp_path / "not.gpkg", DISTANT_CELL, np.add(DISTANT_CELL, 2), unit=[CLASS_NAMES[code - 1]]
    )
    run = season.run_day(0, tmp_path / "run", previous=base_run, exclusions=(exclusion,), exclusion_field="unit")
    assert read_raster(run.directory / "probabilities.tif")[code - 1, *DISTANT_CELL] == 0
    run = season.run_day(0, tmp_path / "dropped", previous=run.directory, drop=("exclusions",))
    np.testing.assert_array_equal(read_raster(run.directory / "prediction.tif"), base_prediction)


def test_update_masked_map_keeps_tiles_until_mask_changes(season, tmp_path):
    """Samples lie beyond the mask, so the map is a window of the model's grid, whose fingerprint ignores the mask."""
    mask = season.write_box(tmp_path / "mask.gpkg", MASK_ORIGIN, SHAPE)
    first_run = season.run_day(0, tmp_path / "first", mask=mask)
    run = season.run_day(1, tmp_path / "second", previous=first_run.directory)
    delete_entropy(first_run.directory)
    whole_run = season.run_day(1, tmp_path / "whole", previous=first_run.directory)
    assert run.rewritten_count
    assert_maps_equal(run.directory, whole_run.directory)

    with ogr.ExceptionMgr(), gdal.ExceptionMgr(), gdal.OpenEx(mask.path, gdal.OF_VECTOR | gdal.OF_UPDATE) as dataset:
        layer = dataset.GetLayer()
        feature = layer.GetNextFeature()
        hole = ogr.CreateGeometryFromWkt("POINT ({} {})".format(*compute_cell_centres(np.array([DISTANT_CELL]))[0]))
        feature.SetGeometry(feature.GetGeometryRef().Difference(hole.Buffer(3)))
        layer.SetFeature(feature)
    run = season.run_day(1, tmp_path / "third", previous=run.directory, mask=mask)
    assert not is_full_fit(run.directory)
    assert not np.nan_to_num(read_raster(run.directory / "prediction.tif")[0, *np.subtract(DISTANT_CELL, MASK_ORIGIN)])
