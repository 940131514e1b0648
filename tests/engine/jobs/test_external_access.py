"""Run directories that other programs or other jobs modify, lock or write at the same time."""

import errno
import os
import shutil

import numpy as np
import pytest
from field_area import SyntheticSurvey
from osgeo import gdal
from profiles import REPOSITORY_ROOT
from samples import read_features, write_vector

from exactforest import api
from exactforest.engine.runtime.feedback import Feedback


class CallbackFeedback(Feedback):
    """Calls `on_progress` with the completed fraction at each progress report."""

    def __init__(self, on_progress):
        super().__init__()
        self._on_progress = on_progress

    def show(self, stage, fraction):
        self._on_progress(fraction)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return SyntheticSurvey(tmp_path_factory.mktemp("survey"))


@pytest.fixture(scope="module")
def run_directory(survey):
    run_directory, _ = survey.predict("run", slice(60), trees=8)
    return run_directory


@pytest.fixture(scope="module")
def other_run_directory(survey):
    run_directory, _ = survey.predict("other", slice(60, 120), trees=8)
    return run_directory


@pytest.fixture(params=["format_1", "current_format"])
def run_copy(request, run_directory, tmp_path):
    source_directory = REPOSITORY_ROOT / "tests/stored/format-1" if request.param == "format_1" else run_directory
    return shutil.copytree(source_directory, tmp_path / "copy")


@pytest.mark.parametrize("file_name", ["prediction.tif", "probabilities.tif"])
def test_open_run_replaced_raster_raises(run_copy, other_run_directory, file_name):
    shutil.copy(other_run_directory / file_name, run_copy)
    with pytest.raises(api.UserError, match=f"{file_name} has been replaced"):
        api.open_run(run_copy)


@pytest.mark.parametrize("file_name", ["prediction.tif", "probabilities.tif"])
def test_next_stops_replaced_raster_raises(run_copy, other_run_directory, tmp_path, file_name):
    shutil.copy(other_run_directory / file_name, run_copy)
    with pytest.raises(api.UserError, match=f"{file_name} has been replaced"):
        api.next_stops(run=run_copy, out=tmp_path / "stops.gpkg")


def test_open_run_one_edited_cell_raises(run_copy):
    with gdal.ExceptionMgr(), gdal.Open(str(run_copy / "prediction.tif"), gdal.GA_Update) as dataset:
        class_code = dataset.ReadAsArray(xoff=5, yoff=5, xsize=1, ysize=1)
        other_class_code = np.array(class_code % 3 + 1)
        dataset.WriteArray(other_class_code, xoff=5, yoff=5)
    with pytest.raises(api.UserError, match="replaced or changed"):
        api.open_run(run_copy)


@pytest.mark.parametrize(
    "access_mode", [pytest.param(gdal.GA_ReadOnly, id="sidecar_files"), pytest.param(gdal.GA_Update, id="internal")]
)
def test_open_run_accepts_added_statistics_and_overviews(run_copy, access_mode):
    for path in run_copy.glob("*.tif"):
        with gdal.ExceptionMgr(), gdal.Open(str(path), access_mode) as dataset:
            dataset.GetRasterBand(1).ComputeStatistics(approx_ok=False)
            dataset.BuildOverviews("AVERAGE", overviewlist=[2, 4])
    assert api.open_run(run_copy).prediction == run_copy / "prediction.tif"


@pytest.mark.parametrize("overwrite", [pytest.param(False, id="default"), pytest.param(True, id="overwrite")])
def test_second_job_in_same_directory_raises(survey, tmp_path, overwrite):
    output_directory = tmp_path / "run"
    rejection_count = 0

    def start_second_job(fraction):
        nonlocal rejection_count
        if fraction == 1:
            with pytest.raises(api.UserError, match="Another job is writing"):
                survey.predict(output_directory, slice(30), method="cart", overwrite=overwrite)
            rejection_count += 1

    first_run = api.predict(
        predictors=survey.raster,
        samples=write_vector(tmp_path / "stations.gpkg", survey.xy[:60], {"class": survey.sample_labels[:60]}),
        class_field="class",
        method="cart",
        out=output_directory,
        feedback=CallbackFeedback(start_second_job),
    )
    assert rejection_count > 0
    assert len(read_features(first_run.samples)) == 60


@pytest.mark.parametrize("file_name", ["prediction.tif", "samples.gpkg", "runner_up.tif"])
def test_locked_output_raises_before_inputs_are_read(survey, tmp_path, monkeypatch, file_name):
    run_directory, _ = survey.predict(tmp_path / "run", slice(40), method="cart", runner_up=True)
    original_replace = os.replace

    def replace_unless_locked(source, target):
        """Simulate Windows, which cannot move or replace an open file."""
        if run_directory / file_name in (source, target):
            raise PermissionError(errno.EACCES, "used by another process")
        original_replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_locked)
    with pytest.raises(api.UserError, match=f"{file_name} is open in QGIS"):
        survey.predict(run_directory, slice(40), predictors="missing.tif", overwrite=True)


def test_staging_directory_has_default_permissions(run_directory, tmp_path):
    reference_directory = tmp_path / "reference"
    reference_directory.mkdir()
    staging_modes = set()

    def record_staging_modes(fraction):
        staging_modes.update(path.stat().st_mode for path in tmp_path.glob(".exactforest-*"))

    api.next_stops(run=run_directory, out=tmp_path / "stops.gpx", feedback=CallbackFeedback(record_staging_modes))
    assert staging_modes == {reference_directory.stat().st_mode}
