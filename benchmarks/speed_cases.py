"""The workloads and task invocations of the speed benchmarks."""

from pathlib import Path
from typing import NamedTuple

from exactforest.engine.settings.methods import CLASSIFICATION_METHODS

HOLES_PER_SAMPLE = 10
INTERVALS_PER_HOLE = 20
COVER_THICKNESS_M = 5
MIN_OCCURRENCE_GRADE = 10.5
UPDATE_SAMPLE_COUNT = 20


class Workload:
    """A deferred call of the method `method_name` of `workloads.InputGenerator`."""

    def __init__(self, method_name, **parameters):
        self.method_name = method_name
        self.parameters = parameters

    def generate_inputs(self, shared_directory, work_directory):
        """Return the options of a `predict` run, and write any missing input files under `work_directory`."""
        # Deferred, since numpy and GDAL in the parent process would add to the peak memory of its children.
        from workloads import InputGenerator

        input_generator = InputGenerator(shared_directory, work_directory / "inputs")
        return getattr(input_generator, self.method_name)(**self.parameters)


class TaskCall(NamedTuple):
    label: str
    task_name: str
    options: dict


LAPLAND = Workload("load_case", case_name="lapland")
LAPLAND_X3 = Workload("enlarge_case", case_name="lapland", scale=3)
LAPLAND_X10 = Workload("enlarge_case", case_name="lapland", scale=10)
SIMULATED = Workload("load_case", case_name="simulated")
SMALL = Workload("generate_synthetic", size=200, sample_count=200, class_count=4, band_count=6)
LARGE = Workload("generate_synthetic", size=2100, sample_count=2000)
CLUSTERED = Workload("generate_synthetic", sample_count=200_000, cluster_count=30)

BASELINE_METHODS = [method for method in CLASSIFICATION_METHODS if method not in ("exact", "exact-published")]

# {section: {label: (workload, extra options of `predict`)}}
PREDICTION_CASES = {
    "targets": {
        "Lapland × 3": (LAPLAND_X3, {}),
        "Lapland × 10": (LAPLAND_X10, {}),
        "Lapland × 3, noisy": (Workload("add_noise", case_name="lapland", scale=3), {}),
        "Lapland × 3, striped and compressed": (
            Workload("enlarge_case", case_name="lapland", scale=3, creation_options=["COMPRESS=DEFLATE"]),
            {},
        ),
        "Lapland × 10, tiled and compressed": (
            Workload("enlarge_case", case_name="lapland", scale=10, creation_options=["TILED=YES", "COMPRESS=DEFLATE"]),
            {},
        ),
        "Lapland, 20,000 samples": (Workload("resample_case", case_name="lapland", sample_count=20_000), {}),
        "Lapland at its own size": (LAPLAND, {}),
        "Lapland with 100 realisations": (LAPLAND, {"realisation_bands": True, "realisations": 100}),
        "A fine DEM with its slopes": (Workload("generate_terrain"), {}),
        "diamantina": (Workload("load_case", case_name="diamantina"), {}),
        "ebergotzen": (Workload("load_case", case_name="ebergotzen"), {}),
    },
    "growth": {
        "Lapland × 10, one thread": (LAPLAND_X10, {"threads": 1}),
        "Diamantina × 30": (Workload("enlarge_case", case_name="diamantina", scale=30), {}),
        "5,000 samples": (Workload("generate_synthetic", sample_count=5000), {}),
        "50,000 samples": (Workload("generate_synthetic", sample_count=50_000), {}),
        "200,000 clustered collars": (CLUSTERED, {}),
        "60 classes": (Workload("generate_synthetic", sample_count=5000, class_count=60), {}),
        "100 bands": (Workload("generate_synthetic", sample_count=5000, band_count=100), {}),
    },
    "methods": {
        **{method: (LAPLAND_X3, {"method": method}) for method in BASELINE_METHODS},
        "fisher": (LAPLAND_X3, {"method": "fisher", "target_class": "Quartzite"}),
        "exact-published, simulated": (SIMULATED, {"method": "exact-published"}),
    },
}

# {label: workload}. The update adds the workload's last `UPDATE_SAMPLE_COUNT` samples.
UPDATE_CASES = {
    "Lapland": LAPLAND,
    "Lapland × 10, new samples within 5 km": Workload(
        "add_field_day", case_name="lapland", scale=10, sample_count=UPDATE_SAMPLE_COUNT, radius_m=5000
    ),
}

# The labels of the calls in `list_task_calls` whose outputs later calls read.
PREREQUISITE_LABELS = ("predict", "polygons", "predict with 20 realisations")


def list_task_calls(inputs, work_directory):
    """Return a `TaskCall` for every task on the synthetic `inputs`, in dependency order."""
    run_directory = work_directory / "run"
    map_path = work_directory / "map.gpkg"
    unit_layer = f"{map_path}|layername=units"
    output_directory = work_directory / "out"

    run_input = {"run": run_directory}
    raster_input = {"predictors": inputs["predictors"]}
    directory_output = {"out": output_directory}
    file_output = {"out": output_directory / "result.gpkg"}
    classification = inputs | directory_output
    regression = raster_input | {"samples": inputs["samples"], "value_field": "grade"} | directory_output
    postprocessing = run_input | file_output
    table = {"known": inputs["samples"], "class_field": "class", "fields": ["x", "y", "grade"]}
    round_trip = {"start": [503_000, 5_997_000], "distance": 12_000}
    terrain = {"terrain": [f"{Path(inputs['predictors']).stem}@1"]}
    vector_predictors = {
        "polygon_layers": [unit_layer],
        "polygon_fields": ["class"],
        "distance_to": [f"{map_path}|layername=contacts"],
    }
    drill_holes = {
        "collars": work_directory / "collars.csv",
        "intervals": work_directory / "log.csv",
        "log_field": "rock",
        "cover": ["soil"],
    }
    simulation = {"realisation_bands": True, "realisations": 20}
    simulated_run_directory = work_directory / "simulated"
    occurrences = {"occurrences": f"{inputs['samples']}|subset=grade > {MIN_OCCURRENCE_GRADE}"}
    composition = {"samples": work_directory / "parts.csv", "value_fields": ["sand", "silt", "clay"]}
    return [
        TaskCall("predict", "predict", inputs | {"out": run_directory}),
        TaskCall("predict with report", "predict", classification | {"report": True}),
        TaskCall("update", "predict", classification | {"previous": run_directory}),
        TaskCall("check", "check", inputs),
        TaskCall("validate", "validate", classification),
        TaskCall("predict-values", "predict-values", regression),
        TaskCall("predict-values forest", "predict-values", regression | {"method": "forest"}),
        TaskCall("predict-values cart", "predict-values", regression | {"method": "cart"}),
        TaskCall("predict-values knn", "predict-values", regression | {"method": "knn"}),
        TaskCall("validate-values", "validate-values", regression),
        TaskCall("classify-table", "classify-table", table | directory_output),
        TaskCall("polygons", "polygons", run_input | {"out": map_path}),
        TaskCall("next-stops", "next-stops", postprocessing),
        TaskCall("disagreement", "disagreement", postprocessing | {"old_map": unit_layer, "old_field": "class"}),
        TaskCall("next-stops on a round trip", "next-stops", postprocessing | round_trip),
        TaskCall("predict-values with a cut-off", "predict-values", regression | {"cutoffs": [8]}),
        TaskCall("predict with vector predictors", "predict", classification | vector_predictors),
        TaskCall("predict with terrain", "predict", classification | terrain),
        TaskCall("derive", "derive", raster_input | terrain | {"out": output_directory / "derived.tif"}),
        TaskCall("drill-holes", "drill-holes", drill_holes | file_output),
        TaskCall("apply", "apply", run_input | raster_input | directory_output),
        TaskCall("predict with 20 realisations", "predict", inputs | simulation | {"out": simulated_run_directory}),
        TaskCall("summarise", "summarise", {"run": simulated_run_directory} | file_output),
        TaskCall("predict-values with 20 realisations", "predict-values", regression | simulation),
        TaskCall("prospectivity", "prospectivity", raster_input | occurrences | directory_output),
        TaskCall("predict-composition", "predict-composition", raster_input | composition | directory_output),
    ]


def write_compositions(sample_path, work_directory):
    """Write the table that `list_task_calls` refers to, with three parts that follow the grades in `sample_path`."""
    lines = ["x,y,sand,silt,clay"]
    for index, line in enumerate(Path(sample_path).read_text().splitlines()[1:]):
        x, y, _, grade = line.split(",")
        sand = 4 * float(grade)
        clay = 10 + index % 20
        lines.append(f"{x},{y},{sand},{100 - sand - clay},{clay}")
    (work_directory / "parts.csv").write_text("\n".join(lines))


def write_drill_holes(sample_path, work_directory):
    """Write the collars and logs that `list_task_calls` refers to, with the holes at the points of `sample_path`."""
    sample_lines = Path(sample_path).read_text().splitlines()[1:]
    positions = [line.split(",")[:2] for line in sample_lines] * HOLES_PER_SAMPLE
    collar_lines = (f"H{hole_index},{x},{y}" for hole_index, (x, y) in enumerate(positions))
    log_lines = (
        f"H{hole_index},{depth},{depth + 1},{'soil' if depth < COVER_THICKNESS_M else 'shale'}"
        for hole_index in range(len(positions))
        for depth in range(INTERVALS_PER_HOLE)
    )
    (work_directory / "collars.csv").write_text("\n".join(["hole,x,y", *collar_lines]))
    (work_directory / "log.csv").write_text("\n".join(["hole,from,to,rock", *log_lines]))
