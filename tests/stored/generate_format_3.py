"""Write the format 3 runs and their expected results. It must be run with release 3.0.0: see README.md."""

import csv
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import exactforest.engine
from exactforest import api

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from format_3_runs import FORMAT_3_DIRECTORY, INPUT_DIRECTORY, STEPS_BY_RUN, execute_step
from released_runs import GRANITE, format_rectangle, format_vertices, get_predict_options, get_predictor_options

# Runs record absolute paths, so they are written here and then moved.
BUILD_DIRECTORY = Path("/data/exactforest-fixtures")


def write_samples(path):
    """Copy the stations, with some alternatives, some detection limits, and three parts that sum to 100."""
    with open(INPUT_DIRECTORY / "stations.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    generator = np.random.default_rng(0)
    for index, row in enumerate(rows):
        grade = float(row["copper"])
        parts = generator.dirichlet([2 + grade / 10, 6, 4]) * 100
        row |= dict(zip(("sand", "silt", "clay"), parts.round(1), strict=True))
        row["copper"] = "<15" if grade < 15 else grade
        if index % 7 == 0 and row["unit"] != "Shale":
            row["unit"] += " or Shale"
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def write_edited_run(output_directory):
    options = get_predict_options("evidence", output_directory / "inputs")
    live_map = api.predict(**options, seed=4, trees=8, out=output_directory / "unedited").live()
    live_map.paint(format_rectangle(16.2, 27.2, 24.8, 36.8), GRANITE, radius=0, observed=True, note="A plug")
    live_map.contact(f"LINESTRING ({format_vertices((36.2, 46.3), (37.7, 57.6))})", "Sandstone", "Shale")
    live_map.bedding(f"POINT ({format_vertices((28.5, 8.5))})", 60, 120)
    live_map.lock(format_rectangle(0, 0, 25, 20))
    live_map.save(output_directory / "edited")


def write_runs(output_directory):
    input_directory = output_directory / "inputs"
    shutil.copytree(INPUT_DIRECTORY, input_directory)
    write_edited_run(output_directory)
    samples_path = output_directory / "samples.csv"
    write_samples(samples_path)
    predictor_options = get_predictor_options("", input_directory) | {"seed": 1}
    options = predictor_options | {"samples": samples_path}
    api.predict(**options, class_field="unit", alternative_separator="or", trees=8, out=output_directory / "uncertain")
    api.predict_values(
        **options,
        value_field="copper",
        log=True,
        cutoffs=[40],
        trees=8,
        out=output_directory / "values",
    )
    api.predict_composition(**options, value_fields=["sand", "silt", "clay"], out=output_directory / "composition")
    occurrences_path = input_directory / "stations-day-3.csv"
    api.prospectivity(**predictor_options, occurrences=occurrences_path, out=output_directory / "prospectivity")


def main():
    if exactforest.engine.VERSION != "3.0.0":
        raise SystemExit(f"This script requires release 3.0.0, got {exactforest.engine.VERSION}.")
    BUILD_DIRECTORY.mkdir(parents=True)
    try:
        write_runs(BUILD_DIRECTORY)
        for run_name in STEPS_BY_RUN:
            shutil.make_archive(FORMAT_3_DIRECTORY / run_name, "zip", BUILD_DIRECTORY / run_name)
    finally:
        shutil.rmtree(BUILD_DIRECTORY)

    rasters = {}
    for run_name, step_names in STEPS_BY_RUN.items():
        for step_name in step_names:
            with tempfile.TemporaryDirectory() as directory:
                rasters[f"{run_name}.{step_name}"] = execute_step(run_name, step_name, Path(directory))
    np.savez_compressed(FORMAT_3_DIRECTORY / "expected.npz", **rasters)


if __name__ == "__main__":
    main()
