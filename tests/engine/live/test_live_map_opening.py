"""`ClassRun.live` on unsupported runs, and on runs whose files have moved or changed."""

import json
import shutil
import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest
from arrays import make_random_fields
from editing_survey import GNEISS, GRANITE, GRID_SHAPE, SANDSTONE, make_line_wkt, make_point_wkt, write_layer
from profiles import REPOSITORY_ROOT
from rasters import GRID_ORIGIN, write_raster
from samples import make_box_wkt

from exactforest import api

REPLAY_SCRIPT = """
import json
import sys
import numpy as np
from exactforest import api

live_map = api.open_run("moved").live()
live_map.update(api.Stroke(*fields) for fields in json.load(sys.stdin))
np.save("entropy.npy", live_map.entropy())
"""


def test_live_unsupported_method_raises(survey, tmp_path):
    options = {name: value for name, value in survey.options.items() if name != "trees"}
    run = api.predict(**options, method="cart", out=tmp_path / "run")
    with pytest.raises(api.UserError, match="exact / kriging"):
        run.live()


def test_live_format_1_run_raises():
    prediction_path = next((REPOSITORY_ROOT / "tests" / "stored" / "format-1").rglob("prediction.tif"))
    with pytest.raises(api.UserError, match=r"release 1\.0\.0"):
        api.open_run(prediction_path.parent).live()


def test_live_copied_run_in_new_process_gives_same_map(survey, live_map, tmp_path):
    live_map.paint(make_line_wkt((20, 20), (90, 140)), GNEISS)
    live_map.fault(make_line_wkt((10, 90), (130, 60)))
    live_map.bedding(make_point_wkt(150, 150), dip=60, dip_direction=45)
    live_map.contact(make_line_wkt((160, 100), (150, 200)), GRANITE, SANDSTONE)
    live_map.exclude(make_box_wkt(140, 140, 180, 170), GRANITE)

    shutil.copytree(survey.run.out, tmp_path / "moved")
    strokes_json = json.dumps([astuple(stroke) for stroke in live_map.strokes])
    subprocess.run([sys.executable, "-c", REPLAY_SCRIPT], input=strokes_json, text=True, cwd=tmp_path, check=True)
    np.testing.assert_array_equal(np.load(tmp_path / "entropy.npy"), live_map.entropy())


def test_live_relative_paths_resolve_from_other_directory(survey, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(survey.options["predictors"].path, "predictors.tif")
    write_layer(tmp_path / "mask.gpkg", [make_box_wkt(20, 20, 250, 200)])
    west, north = GRID_ORIGIN
    extent = (west, north - 2400, west + 2400, north)
    survey.predict(predictors="predictors.tif", mask="mask.gpkg", extent=extent, cell_size=60, out="runs/first")

    monkeypatch.chdir(tmp_path.parent)
    live_map = api.open_run(tmp_path / "runs" / "first").live()
    live_map.paint(make_box_wkt(-100, -100, 400, 400), GNEISS)
    # The polygon covers the grid, so only the cells of conflicting stations keep another class.
    assert np.count_nonzero(live_map.prediction() > 1) == len(live_map.conflicts) > 0


@pytest.fixture(scope="module")
def moved_case(survey, tmp_path_factory):
    """A project directory with predictors and a run, and a live map opened before the directory was renamed."""
    original_directory = tmp_path_factory.mktemp("project")
    raster_path = shutil.copy(survey.options["predictors"].path, original_directory)
    stale_map = survey.predict(predictors=raster_path, out=original_directory / "run").live()
    return original_directory.rename(original_directory.with_name("moved_project")), stale_map


def test_live_map_run_moved_while_open_raises(moved_case):
    _, stale_map = moved_case
    with pytest.raises(api.UserError, match="Open it again"):
        stale_map.prediction()


def test_live_run_moved_with_predictors_opens(survey, moved_case):
    project_directory, _ = moved_case
    live_map = api.open_run(project_directory / "run").live()
    change = live_map.paint(make_point_wkt(*survey.remote_cell), survey.competing_class)
    assert len(change.cells) > 0


@pytest.fixture
def run_without_predictors(moved_case, tmp_path):
    project_directory, _ = moved_case
    return api.open_run(shutil.copytree(project_directory / "run", tmp_path / "run"))


def test_live_missing_predictors_raises(run_without_predictors):
    with pytest.raises(api.UserError, match="needs the predictors"):
        run_without_predictors.live()


def test_live_explicit_predictors_opens(survey, run_without_predictors):
    live_map = run_without_predictors.live(survey.options["predictors"].path)
    assert live_map.grid.shape == GRID_SHAPE


def test_live_changed_predictors_raises(run_without_predictors, tmp_path):
    raster_path = tmp_path / "predictors.tif"
    write_raster(raster_path, make_random_fields(5, 3, GRID_SHAPE, smoothing_sigma=8))
    with pytest.raises(api.UserError, match="have changed"):
        run_without_predictors.live(raster_path)
