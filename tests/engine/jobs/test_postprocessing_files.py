"""The handling of output files and damaged runs that `polygons`, `next-stops` and `disagreement` have in common."""

import shutil

import numpy as np
import pytest
from finished_surveys import get_outlier_survey, write_two_unit_map
from rasters import write_raster
from samples import RecordingFeedback, read_features

from exactforest.engine.runtime.errors import Cancelled, UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.tasks import TASKS

pytestmark = pytest.mark.filterwarnings("ignore:Neither .*Exceptions")

EXISTING_CONTENT = "existing content"


class LateCancellingFeedback(Feedback):
    """Cancels the job when it is 60% complete."""

    def __init__(self):
        super().__init__()
        self._fraction = 0

    def show(self, stage, fraction):
        self._fraction = fraction

    def cancelled(self):
        return self._fraction >= 0.6


@pytest.fixture(params=["polygons", "next-stops", "disagreement"])
def run_task(request, tmp_path_factory, tmp_path):
    """A function that runs the task on a copy of a run in `tmp_path / "run"`, and writes `tmp_path / "out.gpkg"`."""
    survey = get_outlier_survey(tmp_path_factory.getbasetemp())
    default_settings = {"run": shutil.copytree(survey.run, tmp_path / "run"), "out": tmp_path / "out.gpkg"}
    if request.param == "disagreement":
        default_settings |= {"old_map": write_two_unit_map(survey, tmp_path, "Granite", "砂岩"), "old_field": "unit"}

    def run_with_settings(feedback=None, **settings):
        return TASKS[request.param].run(default_settings | settings, feedback or RecordingFeedback())

    return run_with_settings


@pytest.fixture
def existing_output(tmp_path):
    path = tmp_path / "out.gpkg"
    path.write_text(EXISTING_CONTENT)
    return path


def test_task_existing_output_without_overwrite_raises(run_task, existing_output):
    with pytest.raises(UserError, match="--overwrite"):
        run_task()
    assert existing_output.read_text() == EXISTING_CONTENT


def test_task_cancellation_preserves_existing_output(run_task, existing_output):
    with pytest.raises(Cancelled):
        run_task(LateCancellingFeedback(), overwrite=True)
    assert existing_output.read_text() == EXISTING_CONTENT


def test_task_overwrite_replaces_existing_output(run_task, existing_output):
    run_task(overwrite=True)
    assert read_features(existing_output)


def test_task_output_is_run_file_raises(run_task, tmp_path):
    with pytest.raises(UserError, match="is an input"):
        run_task(out=tmp_path / "run" / "samples.gpkg", overwrite=True)


def test_task_wrong_output_suffix_raises(run_task, tmp_path):
    with pytest.raises(UserError, match=r"ends in \.gpkg"):
        run_task(out=tmp_path / "out.shp")


@pytest.mark.parametrize("filename", ["run.json", "classes.csv", "samples.gpkg", "prediction.tif", "probabilities.tif"])
def test_task_truncated_run_file_raises(run_task, tmp_path, filename):
    path = tmp_path / "run" / filename
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])
    with pytest.raises(UserError, match=filename):
        run_task()
    assert not (tmp_path / "out.gpkg").exists()


@pytest.mark.parametrize("filename", ["prediction.tif", "probabilities.tif"])
def test_task_replaced_run_raster_raises(run_task, tmp_path, filename):
    write_raster(tmp_path / "run" / filename, np.ones((5, 5), dtype=np.uint8))
    with pytest.raises(UserError, match=filename):
        run_task()
    assert not (tmp_path / "out.gpkg").exists()
