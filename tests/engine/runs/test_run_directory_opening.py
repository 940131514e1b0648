"""Tests of opening a run directory that is moved, incomplete or corrupt."""

import json

import numpy as np
import pytest
from arrays import make_random_fields
from predictor_data import NORTH, WEST
from rasters import open_test_predictors, write_raster

from exactforest.engine.core.samples import Legend
from exactforest.engine.runs.directory import open_run_directory, write_classes_csv
from exactforest.engine.runs.metadata import write_run_metadata
from exactforest.engine.runs.writer import build_run_metadata
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.settings.rasters import RasterInputs

# The names need escaping in CSV.
LEGEND = Legend(
    ('=HYPERLINK("x")', "<b>Grès & 花岗岩</b>", "-1", "'+a, b\n"), ("#ff0000", "#00ff00", "#0000ff", "#102030")
)


@pytest.fixture
def run_path(tmp_path):
    """A minimal run directory, with one raster inside it and one outside."""
    path = tmp_path / "run"
    path.mkdir()
    raster_paths = {"prediction": path / "prediction.tif", "entropy": tmp_path / "elsewhere.tif"}
    for raster_path in raster_paths.values():
        raster_path.touch()
    source = write_raster(tmp_path / "a.tif", make_random_fields(0, 1, (9, 8)))
    metadata = build_run_metadata(
        "predict",
        RasterInputs(predictors=(source,)),
        open_test_predictors(source),
        raster_paths,
        path,
        class_count=4,
        estimated_accuracy=np.float32("nan"),
    )
    write_run_metadata(path / "run.json", metadata)
    write_classes_csv(path / "classes.csv", LEGEND, {"cells": range(4)})
    return path


@pytest.fixture
def moved_run(run_path):
    return open_run_directory(run_path.rename(run_path.with_name("moved")))


def test_moved_run_keeps_legend_and_grid(moved_run):
    assert moved_run.legend == LEGEND
    assert moved_run.grid.transform == (WEST, 10, 0, NORTH, 0, -10)


def test_moved_run_resolves_raster_paths(moved_run, tmp_path):
    assert moved_run.get_raster_path("prediction") == tmp_path / "moved" / "prediction.tif"
    assert moved_run.get_raster_path("entropy") == tmp_path / "elsewhere.tif"


def test_run_metadata_nan_is_read_as_none(moved_run):
    assert moved_run.metadata.estimated_accuracy is None


@pytest.mark.parametrize(
    ("entries", "expected_message"),
    [
        pytest.param({"format": 4}, "newer", id="newer_format"),
        pytest.param({"format": "1"}, "damaged", id="format_is_text"),
        pytest.param({"grid": {"transform": [0] * 6, "shape": [9, 8], "crs": ""}}, "damaged", id="zero_transform"),
        pytest.param({"grid": {}}, "damaged", id="empty_grid"),
        pytest.param({"rasters": {"prediction": 7}}, "damaged", id="path_is_number"),
        pytest.param({"settings": None}, "damaged", id="null_settings"),
    ],
)
def test_open_run_directory_invalid_entry_raises(run_path, entries, expected_message):
    metadata_path = run_path / "run.json"
    metadata_path.write_text(json.dumps(json.loads(metadata_path.read_bytes()) | entries))
    with pytest.raises(UserError, match=expected_message):
        open_run_directory(run_path)


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(b'{"format": 1, "task": "pre', id="truncated"),
        pytest.param(b"", id="empty"),
        pytest.param(b"[1]", id="not_an_object"),
        pytest.param(b"\xff\x00\xfe", id="binary"),
    ],
)
def test_open_run_directory_corrupt_json_raises(run_path, content):
    (run_path / "run.json").write_bytes(content)
    with pytest.raises(UserError, match="damaged"):
        open_run_directory(run_path)


def test_open_run_directory_without_metadata_raises(run_path):
    with pytest.raises(UserError, match="not a run folder"):
        open_run_directory(run_path.parent)


def test_get_raster_path_missing_file_raises(run_path):
    (run_path / "prediction.tif").unlink()
    with pytest.raises(UserError, match=r"prediction\.tif is missing"):
        open_run_directory(run_path).get_raster_path("prediction")


def test_legend_truncated_class_table_raises(run_path):
    table_path = run_path / "classes.csv"
    table_path.write_bytes(b"\n".join(table_path.read_bytes().splitlines()[:3]))
    with pytest.raises(UserError, match=r"classes\.csv is missing or damaged"):
        _ = open_run_directory(run_path).legend
