"""Measurement of a task's wall time and peak memory, through the command line, `qgis_process` or the API."""

import importlib
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from exactforest import api
from exactforest.engine.tasks import TASKS

PLUGIN_DIRECTORY = Path(__file__).resolve().parents[1]
READ_CHUNK_BYTES = 2**24
START_UP_REPEAT_COUNT = 5
PRELOADED_MODULES = ("osgeo.gdal", "sklearn.ensemble", "sklearn.svm", "matplotlib.figure")
# The Processing key of the option `out`, for the tasks in which it is not "OUT".
OUTPUT_PARAMETER_KEYS = {
    "predict": "RUN",
    "predict-values": "RUN",
    "predict-composition": "RUN",
    "prospectivity": "RUN",
    "polygons": "OUTPUT",
    "section": "OUTPUT",
    "summarise": "OUTPUT",
    "next-stops": "OUTPUT",
    "disagreement": "OUTPUT",
    "derive": "OUTPUT",
    "drill-holes": "OUTPUT",
}


class Measurement(NamedTuple):
    seconds: float
    peak_memory_mib: float


class BenchmarkRunner:
    """Runs tasks in child processes, with a QGIS profile of its own in `work_directory`."""

    def __init__(self, shared_directory, work_directory, repeat_count=1):
        self.shared_directory = shared_directory.resolve()
        self.work_directory = work_directory.resolve()
        self.output_directory = self.work_directory / "out"
        self.repeat_count = repeat_count
        self._plain_forest_seconds = {}

        plugin_path = self.work_directory / "plugins"
        recreate_directory(plugin_path)
        (plugin_path / "exactforest").symlink_to(PLUGIN_DIRECTORY)
        self._environment = os.environ | {
            "QGIS_PLUGINPATH": plugin_path,
            "QGIS_CUSTOM_CONFIG_PATH": self.work_directory / "profile",
        }

    def prepare_inputs(self, workload):
        """Return the `predict` options of `workload`, after reading its raster into the page cache for all runs."""
        # Generated in another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(max_workers=1) as executor:
            inputs = executor.submit(workload.generate_inputs, self.shared_directory, self.work_directory).result()
        with open(inputs["predictors"], "rb") as file:
            while file.read(READ_CHUNK_BYTES):
                pass
        return inputs

    def measure_process(self, command, output_path=None, stdin_text=""):
        """Return the fastest `Measurement` of `repeat_count` runs of `command`. Delete `output_path` before each."""
        measurements = []
        for _ in range(self.repeat_count):
            recreate_directory(self.output_directory)
            if output_path is not None:
                delete_path(output_path)
            measurements.append(self._measure_once(command, stdin_text))
        return min(measurements)

    def measure_command(self, task_name, options):
        command = ["exactforest", task_name]
        for name, value in options.items():
            command.append("--" + name.replace("_", "-"))
            if isinstance(value, list):
                command.extend(map(str, value))
            elif value is not True:
                command.append(str(value))
        return self.measure_process(command, options.get("out"))

    def time_command(self, task_name, options):
        return self.measure_command(task_name, options).seconds

    def time_processing(self, task_name, options):
        parameters = {}
        for name, value in options.items():
            key = OUTPUT_PARAMETER_KEYS.get(task_name, "OUT") if name == "out" else name.upper()
            parameters[key] = value
        if "method" in options:
            method_choices = TASKS[task_name].settings_class.get_options()["method"].choices
            parameters["METHOD"] = method_choices.index(options["method"])
        command = ["qgis_process", "run", f"exactforest:{task_name}", "-"]
        stdin_text = json.dumps({"inputs": parameters}, default=str)
        return self.measure_process(command, options.get("out"), stdin_text).seconds

    def time_api(self, task_name, options):
        """Return the task's seconds in a process that has already imported its libraries, like a notebook or QGIS."""
        recreate_directory(self.output_directory)
        with ProcessPoolExecutor(max_workers=1) as executor:
            return executor.submit(time_preloaded_task, task_name, options).result()

    def time_plain_forest(self, inputs):
        """Return the seconds of the reference forest on `inputs`. The result is cached."""
        input_paths = (inputs["predictors"], inputs["samples"])
        if input_paths not in self._plain_forest_seconds:
            script_path = self.shared_directory / "tools" / "plain_forest.py"
            command = [sys.executable, script_path, *input_paths, self.output_directory]
            self._plain_forest_seconds[input_paths] = self.measure_process(command).seconds
        return self._plain_forest_seconds[input_paths]

    def time_qgis_start_up(self):
        """Return the seconds that `qgis_process` takes to load its providers."""
        return min(self.measure_process(["qgis_process", "list"]).seconds for _ in range(START_UP_REPEAT_COUNT))

    def set_plugin_enabled(self, *, is_enabled):
        command = ["qgis_process", "plugins", "enable" if is_enabled else "disable", "exactforest"]
        subprocess.run(command, env=self._environment, capture_output=True)

    def _measure_once(self, command, stdin_text):
        log_path = self.work_directory / "log.txt"
        with log_path.open("w") as log:
            start_time = time.perf_counter()
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=self._environment)
            with process.stdin:
                process.stdin.write(stdin_text.encode())
            _, wait_status, resource_usage = os.wait4(process.pid, 0)
        if wait_status != 0:
            sys.exit(f"{command} failed:\n{log_path.read_text()}")
        return Measurement(time.perf_counter() - start_time, resource_usage.ru_maxrss / 1024)


def recreate_directory(directory):
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)


def delete_path(path):
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def run_task_with_overwrite(task_name, options, feedback):
    if "out" in options:
        options = options | {"overwrite": True}
    api.run_task(task_name, feedback=feedback, **options)


def time_preloaded_task(task_name, options):
    for module_name in PRELOADED_MODULES:
        importlib.import_module(module_name)
    start_time = time.perf_counter()
    run_task_with_overwrite(task_name, options, api.Feedback())
    return time.perf_counter() - start_time
