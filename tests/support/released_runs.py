"""The runs in tests/stored, and the later steps whose results are recorded for them.

tests/stored/generate_runs.py executes these steps with release 2.0.0, and the tests execute them with the checkout.
This module must therefore use only `exactforest.api`, GDAL and the written files.
"""

import csv
import json
import shutil
from dataclasses import astuple, dataclass, field
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr

from exactforest import api

STORED_DIRECTORY = Path(__file__).resolve().parents[1] / "stored"
EXPECTED_DIRECTORY = STORED_DIRECTORY / "expected"
WEST = 500_000.0
NORTH = 6_000_000.0
CELL_SIZE = 50.0
GRID_SHAPE = (50, 60)
GRANITE = "Granito 花岗岩"
CLASS_TABLE = [
    api.Entry("Alluvium", colour="#fff2ae", title="River gravel", age="Holocene", cover="yes", only_on="landform: 1"),
    api.Entry("Shale", colour="#8c9aa5", order="1", title="Upper Shale", age="Cretaceous", description="Fissile, grey"),
    api.Entry("Sandstone", colour="#e8b84a", order="2", title="Ridge Sandstone", age="Jurassic", cover="no"),
    api.Entry("Arenite", unit="Sandstone"),
    api.Entry("Limestone", colour="#6fa8dc", order="3", title="Lower Limestone", age="Triassic"),
    api.Entry(GRANITE, colour="#e06666", order="4", description="=Basement"),
    api.Entry("Float", unit="Shale", role="training"),
    api.Entry("Unknown", role="ignored"),
]
RASTER_NAMES = (
    "prediction",
    "probabilities",
    "entropy",
    "runner_up",
    "realisations",
    "untested",
    "applicability",
    "change",
    "mean",
    "standard_deviation",
    "quantiles",
    "exceedance",
)

_VECTOR_STEPS = ("polygons", "next_stops", "disagreement")
STEPS_BY_RUN = {
    "format-1": ("open_run", "update", "apply", *_VECTOR_STEPS),
    "plain": ("open_run", "update", "update_corrected", "apply", "live", *_VECTOR_STEPS),
    "updated": ("open_run", "update", "apply", "live", *_VECTOR_STEPS),
    "evidence": ("open_run", "update", "update_corrected", "apply", "live", *_VECTOR_STEPS),
    "kriging": ("open_run", "update", "apply", "live", *_VECTOR_STEPS),
    "published": ("open_run", "update", "update_corrected", "apply", *_VECTOR_STEPS),
    "boosted": ("open_run", "update", "apply", "polygons", "next_stops"),
    "edited": ("open_run", "update", "update_drawn", "apply", "reopen", "live", "remove_strokes", *_VECTOR_STEPS),
    "values": ("open_run", "apply", "polygons", "next_stops"),
    "applied": ("open_run", *_VECTOR_STEPS),
}


@dataclass
class StepResult:
    rasters: dict = field(default_factory=dict)  # Name: unscaled array (band_count, row_count, column_count).
    summary: dict = field(default_factory=dict)  # JSON values.
    warnings: list = field(default_factory=list)  # Not recorded.


def copy_run(run_name, output_directory):
    """Copy a stored run and its inputs into `output_directory`, and return the run's new directory."""
    if run_name == "format-1":
        shutil.copytree(STORED_DIRECTORY / "format-1-inputs", output_directory, dirs_exist_ok=True)
        return shutil.copytree(STORED_DIRECTORY / run_name, output_directory / run_name)
    shutil.copytree(STORED_DIRECTORY / "format-2" / "inputs", output_directory / "inputs")
    shutil.unpack_archive(STORED_DIRECTORY / "format-2" / f"{run_name}.zip", output_directory / run_name)
    return output_directory / run_name


def execute_step(run_name, step_name, output_directory):
    """Execute a step on a copy of a stored run in `output_directory`, and return its `StepResult`."""
    return _STEP_FUNCTIONS[step_name](copy_run(run_name, output_directory))


def load_expected_result(run_name, step_name):
    if (run_name, step_name) == ("edited", "update"):  # Release 2.0.0 dropped the strokes unless they were given again.
        step_name = "update_drawn"
    summaries = json.loads((EXPECTED_DIRECTORY / f"{run_name}.json").read_bytes())
    with np.load(EXPECTED_DIRECTORY / f"{run_name}.npz") as archive:
        prefix = f"{step_name}."
        rasters = {key.removeprefix(prefix): archive[key] for key in archive if key.startswith(prefix)}
    summaries[step_name].pop("reach", None)  # The default radius of a stroke has changed.
    return StepResult(rasters, summaries[step_name])


def flatten_summary(value, path=""):
    """Return {path: scalar} for nested dicts and lists."""
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: scalar for name, child in items for key, scalar in flatten_summary(child, f"{path}/{name}").items()}


def assert_summaries_close(actual, expected):
    """Compare floats with a relative tolerance of 1e-5, and all other values exactly."""
    actual_values = flatten_summary(actual)
    expected_values = {
        path: pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
        for path, value in flatten_summary(expected).items()
    }
    paths = sorted(actual_values.keys() | expected_values.keys())
    pairs = {path: (actual_values.get(path, "absent"), expected_values.get(path, "absent")) for path in paths}
    differences = {path: pair for path, pair in pairs.items() if pair[0] != pair[1]}
    assert not differences, f"(actual, expected) by path: {differences}"


def save_expected_results(run_name, results):
    """Record `results`, which maps step names to `StepResult`s."""
    rasters = {}
    lines = []
    for step_name, result in results.items():
        rasters |= {f"{step_name}.{name}": array for name, array in result.rasters.items()}
        lines.append(f'"{step_name}": {json.dumps(result.summary, ensure_ascii=False)}')
    np.savez_compressed(EXPECTED_DIRECTORY / f"{run_name}.npz", **rasters)
    (EXPECTED_DIRECTORY / f"{run_name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def format_vertices(*positions):
    """Return the WKT coordinates of (row, column) `positions`, measured in cells from the north-west corner."""
    return ", ".join(f"{WEST + CELL_SIZE * column} {NORTH - CELL_SIZE * row}" for row, column in positions)


def format_rectangle(top, left, bottom, right):
    return f"POLYGON (({format_vertices((top, left), (top, right), (bottom, right), (bottom, left), (top, left))}))"


def get_predictor_options(run_name, input_directory, prefix=""):
    """Return the predictor options of a run. The `prefix` "east-" selects the rasters of the adjacent area."""
    options = {
        "predictors": [input_directory / f"{prefix}{name}.tif" for name in ("geophysics", "dem", "landform")],
        "categorical": ["landform"],
    }
    if run_name == "kriging":
        options["predictors"][0] = api.RasterSource(str(options["predictors"][0]), bands=(2,))
        options["terrain"] = ["dem"]
        options["distance_to"] = [input_directory / "faults.geojson"]
        options["polygon_layers"] = [input_directory / "soils.geojson"]
        options["polygon_fields"] = ["soil"]
    return options


def get_predict_options(run_name, input_directory):
    """Return the options of `api.predict` that an update of a format 2 run has to repeat."""
    options = get_predictor_options(run_name, input_directory)
    options |= {"samples": input_directory / "stations.csv", "more_samples": [], "class_field": "unit", "threads": 1}
    if run_name in ("evidence", "edited"):
        options |= {
            "more_samples": [input_directory / "outcrops.geojson"],
            "role_field": "role",
            "class_table": input_directory / "class-table.csv",
            "old_map": input_directory / "old-map.geojson",
            "contacts": [input_directory / "contacts.geojson"],
            "strokes": [input_directory / "strokes.geojson"],
            "exclusions": [input_directory / "exclusions.geojson"],
            "faults": [input_directory / "faults.geojson"],
            "bedding": [input_directory / "bedding.csv"],
            "elevation": "dem",
        }
    elif run_name == "updated":
        options["more_samples"] = [input_directory / "stations-day-2.csv"]
    elif run_name == "kriging":
        options |= {
            "method": "kriging",
            "samples": input_directory / "stations-west.csv",
            "old_map": input_directory / "old-map.geojson",
            "old_map_trust": 0.4,
            "mask": input_directory / "mask.geojson",
            "extent": api.Extent(WEST, NORTH - 48 * CELL_SIZE, WEST + 60 * CELL_SIZE, NORTH),
        }
    elif run_name == "published":
        options["method"] = "exact-published"
    elif run_name == "boosted":
        options |= {"method": "exact-published", "samples": input_directory / "stations-day-2.csv"}
        options |= {"class_field": "copper", "breaks": [40]}
    return options


def read_stations(path):
    """Return (x, y, class name) for each row of the CSV file at `path`."""
    with open(path, encoding="utf-8", newline="") as file:
        return [(float(row["x"]), float(row["y"]), row["unit"]) for row in csv.DictReader(file)]


def read_raster(path):
    with gdal.ExceptionMgr(), gdal.Open(str(path)) as dataset:
        return dataset.ReadAsArray().reshape(-1, dataset.RasterYSize, dataset.RasterXSize)


def read_layers(path):
    """Return {layer name: {field name: values}}. Each geometry is reduced to its centroid and its area or length."""
    layers = {}
    with gdal.ExceptionMgr(), ogr.ExceptionMgr(), gdal.OpenEx(str(path)) as dataset:
        for layer in map(dataset.GetLayer, range(dataset.GetLayerCount())):
            if layer.GetGeomType() != ogr.wkbNone:
                rows = [feature.items() | _measure_geometry(feature.geometry()) for feature in layer]
                field_names = rows[0] if rows else ()
                layers[layer.GetName()] = {name: [row[name] for row in rows] for name in field_names}
    return layers


def _measure_geometry(geometry):
    centroid = geometry.Centroid()
    measures = {"easting": centroid.GetX() - WEST, "northing": centroid.GetY() - NORTH}
    if geometry.GetDimension() == 1:
        measures["geometry_length"] = geometry.Length()
    if geometry.GetDimension() == 2:
        measures["geometry_area"] = geometry.GetArea()
    return {name: round(value, 3) for name, value in measures.items()}


def _read_run(run):
    """Return the rasters and the summary of a run. Warnings are counted, because their text may change."""
    paths = {name: getattr(run, name, None) for name in RASTER_NAMES}
    record = json.loads((run.out / "run.json").read_bytes())
    summary = {
        "class_names": list(getattr(run, "class_names", ())),
        "estimated_accuracy": run.estimated_accuracy,
        "warning_count": len(run.warnings),
        "update": record.get("update"),
    }
    return StepResult({name: read_raster(path) for name, path in paths.items() if path}, summary, run.warnings)


def _open_run(run_directory):
    return _read_run(api.open_run(run_directory))


def _remove_stations_south_of(path, extent):
    """Release 2.0.0 ignored stations beyond the extent, whereas they now enlarge the model's grid."""
    header, *lines = path.read_text("utf-8").splitlines()
    _, south, *_ = astuple(extent)
    path.write_text("\n".join([header, *(line for line in lines if float(line.split(",")[1]) > south)]), "utf-8")


def _update_run(run_directory, **changed_options):
    parent = run_directory.parent
    if run_directory.name == "format-1":
        options = {
            "predictors": parent / "predictors.tif",
            "samples": parent / "samples-day-2.csv",
            "more_samples": [parent / "old-map.geojson"],
            "class_field": "class",
            "threads": 1,
        }
    else:
        options = get_predict_options(run_directory.name, parent / "inputs")
        new_samples_path = parent / "inputs" / "stations-day-3.csv"
        if "extent" in options:
            _remove_stations_south_of(new_samples_path, options["extent"])
        options["more_samples"].append(new_samples_path)
    run = api.predict(**(options | changed_options), previous=run_directory, out=parent / "output")
    result = _read_run(run)
    record = json.loads((run.out / "run.json").read_bytes())
    result.summary["seed"] = record["settings"]["seed"]
    result.summary["tree_count"] = record["choice"]["trees"]
    return result


def _update_with_corrected_samples(run_directory):
    """A relabelled sample makes the update grow new trees from the stored hyperparameters and training rows."""
    return _update_run(run_directory, samples=run_directory.parent / "inputs" / "stations-corrected.csv")


def _update_with_drawn_layers(run_directory):
    options = get_predict_options(run_directory.name, run_directory.parent / "inputs")
    layers = {
        name: [*options[name], f"{run_directory / 'samples.gpkg'}|layername=drawn_{name}"]
        for name in ("strokes", "contacts", "exclusions", "faults", "bedding")
    }
    return _update_run(run_directory, **layers)


def _apply_run(run_directory):
    parent = run_directory.parent
    if run_directory.name == "format-1":
        options = {"predictors": parent / "predictors.tif"}
    else:
        options = get_predictor_options(run_directory.name, parent / "inputs", "east-")
    return _read_run(api.apply(run=run_directory, **options, threads=1, out=parent / "output"))


def _make_polygons(run_directory):
    polygons = api.polygons(run=run_directory, out=run_directory.parent / "output.gpkg")
    return StepResult(summary=read_layers(polygons.out))


def _suggest_stops(run_directory):
    stops = api.next_stops(run=run_directory, count=7, out=run_directory.parent / "output.gpkg")
    return StepResult(summary=read_layers(stops.out))


def _find_disagreement(run_directory):
    parent = run_directory.parent
    if run_directory.name == "format-1":
        options = {"old_map": parent / "old-map.geojson", "old_field": "class"}
    else:
        options = {"old_map": parent / "inputs" / "old-map.geojson", "old_field": "unit"}
    disagreement = api.disagreement(run=run_directory, **options, min_probability=0, out=parent / "output.gpkg")
    return StepResult(summary=read_layers(disagreement.out))


def _read_live_map(live_map):
    field_names = ("kind", "wkt", "name", "left", "right", "dip", "dip_direction", "overturned")
    summary = {
        "strokes": [[getattr(stroke, name) for name in field_names] for stroke in live_map.strokes],
        "conflicts": [[conflict.x, conflict.y, conflict.prevailing] for conflict in live_map.conflicts],
        "problem_count": len(live_map.problems),
    }
    return StepResult({"prediction": live_map.prediction()[np.newaxis]}, summary)


def _reopen_live_map(run_directory):
    return _read_live_map(api.open_run(run_directory).live())


def _remove_strokes(run_directory):
    live_map = api.open_run(run_directory).live()
    live_map.update([], stations=read_stations(run_directory.parent / "inputs" / "stations.csv"))
    return _read_live_map(live_map)


def _edit_and_save(run_directory):
    live_map = api.open_run(run_directory).live()
    live_map.paint(format_rectangle(20.2, 8.2, 27.8, 15.8), GRANITE)
    live_map.paint(f"POINT ({format_vertices((8.5, 24.5))})", "Alluvium")
    live_map.fault(f"LINESTRING ({format_vertices((30.3, 2.1), (36.4, 27.2))})")
    live_map.bedding(f"POINT ({format_vertices((14.5, 18.5))})", 50, 200)
    result = _read_run(live_map.save(run_directory.parent / "output"))
    result.rasters["displayed"] = live_map.prediction()[np.newaxis]
    return result


_STEP_FUNCTIONS = {
    "open_run": _open_run,
    "update": _update_run,
    "update_corrected": _update_with_corrected_samples,
    "update_drawn": _update_with_drawn_layers,
    "apply": _apply_run,
    "polygons": _make_polygons,
    "next_stops": _suggest_stops,
    "disagreement": _find_disagreement,
    "reopen": _reopen_live_map,
    "remove_strokes": _remove_strokes,
    "live": _edit_and_save,
}
