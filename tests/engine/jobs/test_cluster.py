"""The mapping tasks on a real Dask cluster, which the tests start on the loopback interface."""

import os
import signal
import socket
from contextlib import contextmanager

import numpy as np
import pytest
from samples import RecordingFeedback, write_sample_csv
from tiled_survey import TiledSurvey, assert_rasters_equal, read_run_rasters

from exactforest import api
from exactforest.cli import main
from exactforest.engine.runtime import cluster
from exactforest.engine.runtime.errors import UserError
from exactforest.engine.runtime.feedback import Feedback

distributed = pytest.importorskip("distributed")


@contextmanager
def start_local_cluster(worker_count):
    """Yield the client of a new cluster of `worker_count` single-threaded worker processes."""
    with (
        distributed.LocalCluster(
            n_workers=worker_count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as local_cluster,
        distributed.Client(local_cluster) as client,
    ):
        yield client


def predict_on_cluster(survey, scheduler_address, run_directory, feedback=None, tree_count=2):
    api.predict(
        predictors=survey.predictor_path,
        samples=survey.samples_path,
        class_field="unit",
        trees=tree_count,
        scheduler=scheduler_address,
        out=run_directory,
        feedback=feedback or Feedback(),
    )


class WorkerKillingFeedback(Feedback):
    """Kills the process `worker_pid` at the fourth distinct progress value of the mapping stage."""

    def __init__(self, worker_pid):
        super().__init__()
        self.has_killed_worker = False
        self._worker_pid = worker_pid
        self._mapping_fractions = set()

    def show(self, stage, fraction):
        if stage != "Mapping" or self.has_killed_worker:
            return
        self._mapping_fractions.add(fraction)
        if len(self._mapping_fractions) == 4:
            os.kill(self._worker_pid, signal.SIGKILL)
            self.has_killed_worker = True


class ClusterStoppingFeedback(RecordingFeedback):
    """Calls `stop_cluster` with `local_cluster` after the job has connected, and shortens the job's timeout."""

    def __init__(self, local_cluster, stop_cluster, monkeypatch):
        super().__init__()
        self._local_cluster = local_cluster
        self._stop_cluster = stop_cluster
        self._monkeypatch = monkeypatch

    def show(self, stage, fraction):
        is_connected = "threads of the cluster" in self.text
        if is_connected and self._local_cluster.workers:
            self._monkeypatch.setattr(cluster, "TIMEOUT_SECONDS", 0.3)
            self._stop_cluster(self._local_cluster)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    return TiledSurvey(tmp_path_factory.mktemp("survey"), shape=(1100, 1100))


@pytest.fixture
def client():
    with start_local_cluster(worker_count=1) as client:
        yield client


@pytest.fixture(scope="module")
def small_survey(tmp_path_factory):
    return TiledSurvey(tmp_path_factory.mktemp("small_survey"))


@pytest.fixture(scope="module")
def options_by_task(small_survey):
    """The options of each task that maps tiles, except `predictors` and `out`."""
    directory = small_survey.directory
    codes = small_survey.sample_codes
    sand = 20 * codes + np.random.default_rng(0).uniform(0, 10, len(codes))
    parts = {"sand": sand, "silt": 0.7 * (100 - sand), "clay": 0.3 * (100 - sand)}
    parts_path = write_sample_csv(directory / "parts.csv", small_survey.xy, parts).path
    small_survey.predict("source")
    simulation = {"realisation_bands": True, "realisations": 3}
    return {
        "predict": {"samples": small_survey.samples_path, "class_field": "unit", **simulation},
        "predict-values": {"samples": parts_path, "value_field": "sand", "cutoffs": [40], **simulation},
        "predict-composition": {"samples": parts_path, "value_fields": list(parts), **simulation},
        "prospectivity": {"occurrences": small_survey.write_samples("occurrences.csv", codes == 1)},
        "apply": {"run": directory / "source"},
    }


@pytest.mark.parametrize("task_name", ["predict", "predict-values", "predict-composition", "prospectivity", "apply"])
def test_task_on_cluster_matches_threads(small_survey, options_by_task, client, tmp_path, task_name):
    options = {"predictors": small_survey.predictor_path, **options_by_task[task_name]}
    api.run_task(task_name, out=tmp_path / "threads", **options)
    feedback = RecordingFeedback()
    api.run_task(task_name, out=tmp_path / "cluster", scheduler=client.scheduler.address, feedback=feedback, **options)
    assert "threads of the cluster" in feedback.text
    assert_rasters_equal(read_run_rasters(tmp_path / "cluster"), read_run_rasters(tmp_path / "threads"))


def test_cluster_with_killed_worker_matches_threads(survey, tmp_path):
    expected = survey.predict("threads", "--trees", 8)
    with start_local_cluster(worker_count=2) as client:
        worker_pids = list(client.run(os.getpid).values())
        feedback = WorkerKillingFeedback(worker_pids[-1])
        predict_on_cluster(survey, client.scheduler.address, tmp_path / "run", feedback, tree_count=8)
    assert feedback.has_killed_worker
    assert_rasters_equal(read_run_rasters(tmp_path / "run"), expected)


def test_cluster_losing_all_workers_warns_then_raises(survey, client, tmp_path, monkeypatch):
    feedback = ClusterStoppingFeedback(client.cluster, lambda local_cluster: local_cluster.scale(0), monkeypatch)
    with pytest.raises(UserError, match="no workers left"):
        predict_on_cluster(survey, client.scheduler.address, tmp_path / "run", feedback)
    assert "Waiting" in feedback.warnings[-1]
    assert not (tmp_path / "run").exists()


def test_cluster_losing_scheduler_raises(survey, client, tmp_path, monkeypatch):
    feedback = ClusterStoppingFeedback(client.cluster, lambda local_cluster: local_cluster.close(), monkeypatch)
    with pytest.raises(UserError, match=r"cluster at .* failed"):
        predict_on_cluster(survey, client.scheduler.address, tmp_path / "run", feedback)
    assert not (tmp_path / "run").exists()


def test_worker_with_other_plugin_version_raises(survey, client, tmp_path):
    client.run(exec, "import exactforest.engine as engine; engine.VERSION = '0.9'", {})
    with pytest.raises(UserError, match=r"Exact Forest 0\.9 ≠"):
        predict_on_cluster(survey, client.scheduler.address, tmp_path / "run")


def test_worker_with_other_library_version_raises(survey, client, tmp_path):
    metadata_directory = tmp_path / "scikit_learn-1.3.2.dist-info"
    metadata_directory.mkdir()
    (metadata_directory / "METADATA").write_text("Name: scikit-learn\nVersion: 1.3.2\n")
    client.run(exec, "import sys; sys.path.insert(0, directory)", {"directory": str(tmp_path)})
    with pytest.raises(UserError, match=r"scikit-learn 1\.3\.2 ≠"):
        predict_on_cluster(survey, client.scheduler.address, tmp_path / "run")


def test_scheduler_address_with_password_raises_without_password(survey, client, tmp_path):
    address = client.scheduler.address.replace("//", "//ann:Zq@")
    with pytest.raises(UserError, match="cannot hold a password") as exception_info:
        predict_on_cluster(survey, address, tmp_path / "run")
    assert "Zq" not in str(exception_info.value)


def test_unreachable_scheduler_fails_with_address(survey, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "TIMEOUT_SECONDS", 0.5)
    with socket.socket() as reserved_socket:
        reserved_socket.bind(("127.0.0.1", 0))  # Reserves a port without listening on it.
        _, port = reserved_socket.getsockname()
        address = f"tcp://127.0.0.1:{port}"
        assert main(survey.build_argv("unreachable", "--trees", 2, "--scheduler", address)) == 1
    assert f"cluster at {address} failed" in capsys.readouterr().err
    assert not (survey.directory / "unreachable").exists()
