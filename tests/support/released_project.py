"""Readers for the results of the stored QGIS project and of the sheet, shared by the tests and their generator."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from released_runs import STORED_DIRECTORY, StepResult, read_layers, read_raster

SHEET_RUN_NAMES = ("format-1", "plain", "updated", "evidence", "kriging", "published", "edited")
PROJECT_FILE_NAME = "map.qgz"
RECORDED_INPUT_DIRECTORY = "/data/exactforest-fixtures/project/inputs"
LATEST_RUN_PATH = Path("runs", "run-2")  # Relative to the project's directory.
NEXT_RUN_PATH = Path("runs", "run-3")
UPDATED_RUN_PATH = Path("runs", "run-4")  # An update first saves the strokes that the latest run lacks.


def copy_project(output_directory, *, replace_paths=True):
    """Copy the stored project and its inputs into `output_directory`, and return the project file's path.

    Release 2.0.0 cannot edit the dock's runs after a move. With `replace_paths`, the latest run's run.json names the
    new input directory.
    """
    shutil.copytree(STORED_DIRECTORY / "format-2" / "inputs", output_directory / "inputs")
    shutil.unpack_archive(STORED_DIRECTORY / "format-2" / "project.zip", output_directory)
    if replace_paths:
        record_path = output_directory / LATEST_RUN_PATH / "run.json"
        text = record_path.read_text(encoding="utf-8")
        text = text.replace(RECORDED_INPUT_DIRECTORY, (output_directory / "inputs").as_posix())
        record_path.write_text(text, encoding="utf-8")
    return output_directory / PROJECT_FILE_NAME


def reduce_paths(value):
    """Replace each absolute path in the JSON `value` with its last component."""
    if isinstance(value, dict):
        return {key: reduce_paths(child) for key, child in value.items()}
    if isinstance(value, list):
        return [reduce_paths(child) for child in value]
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def read_dock_run(run_directory):
    """Return the class map, the settings and the class table of a run that the dock wrote."""
    record = json.loads((run_directory / "run.json").read_bytes())
    summary = {
        "settings": reduce_paths(record["settings"]),
        "predictor_names": [predictor["name"] for predictor in record["inputs"]["predictors"]],
        "full_fit": record.get("update", {}).get("full_fit"),
        "classes": (run_directory / "classes.csv").read_text(encoding="utf-8-sig").splitlines(),
    }
    return StepResult({"prediction": read_raster(run_directory / "prediction.tif")}, summary)


def read_sheet_text(run_directory):
    text = subprocess.check_output(["pdftotext", "-raw", run_directory / "sheet.pdf", "-"], encoding="utf-8")
    return " ".join(text.replace("-\n", "-").split())


def read_sheet(run_directory):
    """Return the vector layers of a run's sheet, and the percentages in its text."""
    layers = {path.name: read_layers(path) for path in sorted((run_directory / "sheet").glob("*.gpkg"))}
    percentages = sorted(re.findall(r"\d+%", read_sheet_text(run_directory)))
    return StepResult(summary={"layers": layers, "percentages": percentages})
