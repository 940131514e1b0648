"""Path conflicts, cancellation, crashes and resource limits leave no partial output and damage no existing file."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from arrays import make_random_fields, sample_random_cells
from file_limits import limit_file_size, requires_resource_limits
from rasters import compute_cell_centres, read_raster, write_raster
from samples import write_sample_csv

from exactforest.cli import main
from exactforest.engine.core.windows import iterate_tiles
from exactforest.engine.io.grid import Grid
from exactforest.engine.io.raster.write import create_fraction_raster
from exactforest.engine.runs.transaction import open_output_transaction
from exactforest.engine.runtime.errors import Cancelled, UserError
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.sources import RasterSource, VectorSource
from exactforest.engine.tasks import PREDICT

GRID_SHAPE = (300, 520)
SECONDS_PER_DAY = 86_400

EXIT_ON_FIRST_WRITE_CODE = """
from osgeo import gdal
gdal.Dataset.WriteArray = lambda *_: os._exit(9)
"""

# The job is imported first, so that its libraries do not count toward the 150 MB.
LIMIT_MEMORY_CODE = """
import exactforest.engine.jobs.predict
used_bytes = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
max_bytes = used_bytes + 150_000_000
resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
"""


def read_directory_tree(directory):
    """Return {relative path: content} for everything under `directory`. A subdirectory's content is None."""
    return {path.relative_to(directory): path.read_bytes() if path.is_file() else None for path in directory.rglob("*")}


def build_argv(workspace, *options):
    inputs = ["--predictors", workspace / "predictors.tif", "--samples", workspace / "samples.csv"]
    defaults = ["--class-field", "rock", "--method", "cart", "--threads", 1, "--out", workspace / "run"]
    return [str(argument) for argument in ["predict", *inputs, *defaults, *options]]


def run_cli_in_subprocess(argv, setup_code):
    """Run the command `argv` in a new interpreter, after `setup_code`, which can use `os` and `resource`."""
    script = f"import os, resource, sys\nfrom exactforest.cli import main\n{setup_code}\nsys.exit(main())"
    return subprocess.run([sys.executable, "-c", script, *argv], capture_output=True, text=True, timeout=120)


class CancellingFeedback(Feedback):
    """Cancels the job when its progress reaches `cancel_fraction`."""

    def __init__(self, cancel_fraction):
        super().__init__()
        self._cancel_fraction = cancel_fraction
        self._is_cancelled = False

    def show(self, stage, fraction):
        if fraction >= self._cancel_fraction:
            self._is_cancelled = True

    def cancelled(self):
        return self._is_cancelled


@pytest.fixture(scope="module")
def workspace_template(tmp_path_factory):
    directory = tmp_path_factory.mktemp("template")
    stack = make_random_fields(seed=0, count=2, shape=GRID_SHAPE, smoothing_sigma=2)
    cells = sample_random_cells(seed=0, stack=stack, count=60)
    labels = np.where(stack[0, *cells.T] > 0, "granite", "schist")
    write_raster(directory / "predictors.tif", stack)
    write_sample_csv(directory / "samples.csv", compute_cell_centres(cells), {"rock": labels})
    assert main(build_argv(directory, "--runner-up")) == 0
    (directory / "run/notes.txt").write_text("user file")
    return directory


@pytest.fixture
def workspace(workspace_template, tmp_path):
    """A directory with the inputs, and an earlier run that also contains the user's `notes.txt`."""
    return shutil.copytree(workspace_template, tmp_path / "workspace")


def test_existing_run_without_overwrite_fails(workspace, capsys):
    expected = read_directory_tree(workspace)
    assert main(build_argv(workspace)) == 1
    assert "--overwrite" in capsys.readouterr().err
    assert read_directory_tree(workspace) == expected


@pytest.fixture(scope="module")
def file_names_after_overwrite(workspace_template, tmp_path_factory):
    workspace = shutil.copytree(workspace_template, tmp_path_factory.mktemp("overwrite") / "workspace")
    run_directory = workspace / "run"
    (run_directory / "entropy.tif.ovr").write_text("overviews of the earlier raster")
    (run_directory / "entropy.tif.aux.xml").write_text("<PAMDataset/>")
    (run_directory / "applicability.tif").write_text("user file with the name of an optional output")
    assert main(build_argv(workspace, "--overwrite")) == 0
    return {path.name for path in run_directory.iterdir()}


def test_overwrite_removes_stale_outputs_and_sidecars(file_names_after_overwrite):
    actual = {name for name in file_names_after_overwrite if name.startswith(("runner_up", "entropy", "."))}
    assert actual == {"entropy.tif", "entropy.qml"}


def test_overwrite_keeps_user_files(file_names_after_overwrite):
    assert {"notes.txt", "applicability.tif"} <= file_names_after_overwrite


def test_overwrite_keeps_stale_output_used_as_input(workspace):
    runner_up_path = workspace / "run/runner_up.tif"
    assert main(build_argv(workspace, "--overwrite", "--predictors", runner_up_path)) == 0
    assert read_raster(runner_up_path).shape == (1, *GRID_SHAPE)


def test_output_beside_other_layer_keeps_its_style(workspace):
    output_directory = workspace / "other"
    output_directory.mkdir()
    for name in ("map.shp", "map.qml"):
        (output_directory / name).write_text("user file")
    # The directory holds no run, so --overwrite is not required.
    assert main(build_argv(workspace, "--out", output_directory, "--prediction", output_directory / "map.tif")) == 0
    assert (output_directory / "map.qml").read_text() == "user file"


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        pytest.param(["--prediction", "predictors.tif"], "is an input", id="output_is_predictor"),
        pytest.param(["--entropy", "run/../link.tif"], "is an input", id="output_is_hard_link_to_predictor"),
        pytest.param(["--reference-grid", "run/entropy.tif"], "is an input", id="reference_grid_is_output"),
        pytest.param(["--samples", "run/samples.gpkg"], "is an input", id="samples_are_output"),
        pytest.param(["--prediction", "x.tif", "--entropy", "X.tif"], "another output", id="outputs_differ_by_case"),
        pytest.param(["--prediction", "run"], "a folder", id="output_is_directory"),
        pytest.param(["--out", "."], "not part of a run", id="output_is_user_file"),
        pytest.param(["--out", "samples.csv"], "Cannot write", id="output_directory_is_file"),
        pytest.param(["--prediction", "new/map.png"], ".tif", id="wrong_suffix"),
    ],
)
def test_conflicting_output_path_changes_nothing(workspace, capsys, monkeypatch, options, expected_message):
    monkeypatch.chdir(workspace)
    os.link("predictors.tif", "link.tif")
    Path("samples.gpkg").write_text("user file")
    expected = read_directory_tree(workspace)
    assert main(build_argv(workspace, "--overwrite", *options)) == 1
    assert expected_message in capsys.readouterr().err
    assert read_directory_tree(workspace) == expected


@pytest.mark.parametrize("cancel_fraction", [0, 0.1, 0.8, 0.95])
@pytest.mark.parametrize("run_name", [pytest.param("run", id="existing"), pytest.param("new/run", id="new")])
def test_cancellation_changes_nothing(workspace, cancel_fraction, run_name):
    settings = {
        "predictors": (RasterSource(str(workspace / "predictors.tif")),),
        "samples": VectorSource(str(workspace / "samples.csv")),
        "class_field": "rock",
        "method": "cart",
        "out": workspace / run_name,
        "overwrite": True,
    }
    expected = read_directory_tree(workspace)
    with pytest.raises(Cancelled):
        PREDICT.run(settings, CancellingFeedback(cancel_fraction))
    assert read_directory_tree(workspace) == expected


@pytest.fixture(scope="module")
def crashed_workspace_template(workspace_template, tmp_path_factory):
    """A copy of the workspace in which a second run has exited abruptly at its first raster write."""
    workspace = shutil.copytree(workspace_template, tmp_path_factory.mktemp("crash") / "workspace")
    process = run_cli_in_subprocess(build_argv(workspace, "--overwrite"), EXIT_ON_FIRST_WRITE_CODE)
    assert process.returncode == 9
    return workspace


@pytest.fixture
def crashed_workspace(crashed_workspace_template, tmp_path):
    return shutil.copytree(crashed_workspace_template, tmp_path / "workspace")


def find_staging_directory(workspace):
    (staging_directory,) = (workspace / "run").glob(".exactforest-unfinished-*")
    return staging_directory


def test_crash_leaves_only_staging_directory(workspace_template, crashed_workspace):
    staging_name = find_staging_directory(crashed_workspace).name
    tree = read_directory_tree(crashed_workspace)
    actual = {path: content for path, content in tree.items() if staging_name not in path.parts}
    assert actual == read_directory_tree(workspace_template)


def test_later_run_keeps_recent_staging_directory(crashed_workspace):
    """On a network drive without locks, the job that owns the staging directory may still be running."""
    staging_directory = find_staging_directory(crashed_workspace)
    assert main(build_argv(crashed_workspace, "--overwrite")) == 0
    assert staging_directory.exists()


def test_later_run_removes_old_staging_directory(crashed_workspace):
    staging_directory = find_staging_directory(crashed_workspace)
    timestamp = time.time() - 2 * SECONDS_PER_DAY
    for path in (staging_directory, *staging_directory.rglob("*")):
        os.utime(path, times=(timestamp, timestamp))
    assert main(build_argv(crashed_workspace, "--overwrite")) == 0
    assert not staging_directory.exists()


def commit_minimal_run(directory, content):
    with open_output_transaction(output_paths=[], input_paths=[], overwrite=True) as transaction:
        for name in ("a.tif", "classes.csv"):
            transaction.stage_file(directory / name).write_text(content)
        transaction.stage_file(directory / "run.json").write_text("{}")


@pytest.mark.parametrize("failing_move_index", range(6))
def test_transaction_failed_move_rolls_back(tmp_path, monkeypatch, failing_move_index):
    commit_minimal_run(tmp_path, "old")
    expected = read_directory_tree(tmp_path)
    original_replace = os.replace
    move_indices = itertools.count()

    def replace_or_fail(source, target):
        # A crash can occur at any move, so whenever run.json exists the other files must belong to one run.
        if (tmp_path / "run.json").exists():
            assert (tmp_path / "a.tif").read_text() == (tmp_path / "classes.csv").read_text()
        if source != target and next(move_indices) == failing_move_index:
            raise OSError("device error")
        original_replace(source, target)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    with pytest.raises(UserError, match="device error"):
        commit_minimal_run(tmp_path, "new")
    assert read_directory_tree(tmp_path) == expected


@pytest.mark.parametrize("failing_call_index", range(12))
def test_transaction_brief_sharing_violation_commits(tmp_path, monkeypatch, failing_call_index):
    commit_minimal_run(tmp_path, "old")
    original_replace = os.replace
    call_indices = itertools.count()

    def replace_or_fail(source, target):
        if next(call_indices) == failing_call_index:
            raise PermissionError("in use by another program")
        original_replace(source, target)

    monkeypatch.setattr(os, "replace", replace_or_fail)
    commit_minimal_run(tmp_path, "new")
    assert next(call_indices) > failing_call_index
    assert (tmp_path / "a.tif").read_text() == (tmp_path / "classes.csv").read_text() == "new"


@pytest.mark.parametrize(
    ("has_earlier_run", "move_index"), [*itertools.product([True], range(6)), *itertools.product([False], range(3))]
)
def test_transaction_after_kill_between_moves_commits(tmp_path, monkeypatch, has_earlier_run, move_index):
    run_directory = tmp_path / "run"
    killed_directory = tmp_path / "killed"
    if has_earlier_run:
        commit_minimal_run(run_directory, "old")
    original_replace = os.replace
    move_indices = itertools.count()

    def replace_and_copy_state(source, target):
        original_replace(source, target)
        if source != target and next(move_indices) == move_index:
            shutil.copytree(run_directory, killed_directory)  # The state that a kill here would leave.

    monkeypatch.setattr(os, "replace", replace_and_copy_state)
    commit_minimal_run(run_directory, "killed")
    monkeypatch.undo()

    assert killed_directory.is_dir()
    commit_minimal_run(killed_directory, "new")
    assert (killed_directory / "classes.csv").read_text() == "new"


@requires_resource_limits
@pytest.mark.parametrize("max_bytes", [20_000, 70_000])
def test_full_disk_changes_nothing(workspace, max_bytes):
    expected = read_directory_tree(workspace)
    setup_code = f"resource.setrlimit(resource.RLIMIT_FSIZE, ({max_bytes}, {max_bytes}))"
    process = run_cli_in_subprocess(build_argv(workspace, "--overwrite"), setup_code)
    assert process.returncode == 1
    assert process.stderr.splitlines()[-1].startswith("Error: Cannot write")
    assert read_directory_tree(workspace) == expected


def test_truncated_predictor_changes_nothing(workspace, capsys):
    os.truncate(workspace / "predictors.tif", 900_000)
    expected = read_directory_tree(workspace)
    assert main(build_argv(workspace, "--overwrite")) == 1
    assert "Cannot read predictors.tif" in capsys.readouterr().err
    assert read_directory_tree(workspace) == expected


@requires_resource_limits
def test_memory_limit_fails_with_estimate(workspace):
    expected = read_directory_tree(workspace)
    process = run_cli_in_subprocess(build_argv(workspace, "--overwrite", "--cell-size", 1), LIMIT_MEMORY_CODE)
    assert process.returncode == 1
    assert process.stderr.startswith("Error: This job needs about")
    assert read_directory_tree(workspace) == expected


def write_raster_with_size_limit(path, values, max_bytes, *, is_transient):
    """Write `values` (3, row_count, column_count) in tiles, with files limited to `max_bytes` after their creation.

    If `is_transient` is True, the limit is removed as soon as the file has reached it.
    """
    grid = Grid(transform=(0, 1, 0, 0, 0, -1), shape=values.shape[1:], crs="")
    # The outer stack ends last, so the limit also applies while the raster is flushed and closed.
    with ExitStack() as limit_stack, create_fraction_raster(path, grid, band_names=["a", "b", "c"]) as writer:
        limit_stack.enter_context(limit_file_size(max_bytes))
        for window in iterate_tiles(grid.shape, tile_size=256):
            writer.write(window, values[:, *window.slices])
            if is_transient and path.stat().st_size >= max_bytes:
                limit_stack.close()


@requires_resource_limits
@pytest.mark.parametrize("is_transient", [pytest.param(False, id="permanent"), pytest.param(True, id="transient")])
def test_raster_writer_failed_write_raises(tmp_path, is_transient):
    path = tmp_path / "probabilities.tif"
    values = np.random.default_rng(0).integers(0, 4, size=(3, 600, 700), dtype=np.uint8)
    write_raster_with_size_limit(path, values, max_bytes=10**9, is_transient=is_transient)
    complete_size = path.stat().st_size
    for max_bytes in range(5000, complete_size, 9000):
        with pytest.raises(UserError, match=r"Cannot write probabilities\.tif"):
            write_raster_with_size_limit(path, values, max_bytes, is_transient=is_transient)
