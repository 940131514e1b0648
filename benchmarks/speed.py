"""Wall time and peak memory of whole processes, relative to a plain 100-tree forest on the same inputs and cores.

    ./run python benchmarks/speed.py SHARED WORK [--only WORD...] [--repeats N]

SHARED contains `cases/` and `tools/plain_forest.py`. WORK caches about 4 GB of generated inputs. `--only` selects the
rows whose section or label contains one of the words. `--repeats` reports the fastest of N runs.
"""

from functools import partial
from pathlib import Path

from common import create_parser, print_row
from speed_cases import (
    LAPLAND_X10,
    LARGE,
    PREDICTION_CASES,
    PREREQUISITE_LABELS,
    SMALL,
    UPDATE_CASES,
    UPDATE_SAMPLE_COUNT,
    list_task_calls,
    write_compositions,
    write_drill_holes,
)
from timing import BenchmarkRunner


def matches_keywords(keywords, section, label):
    # The final full stop lets a keyword such as "predict." match the end of a label.
    return any(keyword in f"{section} {label}." for keyword in keywords)


def print_measurement(runner, label, inputs, measurement, *extra_seconds):
    plain_forest_seconds = runner.time_plain_forest(inputs)
    print_row(
        label,
        f"{measurement.seconds:.1f}",
        f"{plain_forest_seconds:.1f}",
        f"{measurement.seconds / plain_forest_seconds:.2f}",
        f"{measurement.peak_memory_mib:.0f}",
        *(f"{seconds:.1f}" for seconds in extra_seconds),
    )


def benchmark_prediction(runner, label, inputs, extra_options):
    options = inputs | extra_options | {"out": runner.output_directory}
    print_measurement(runner, label, inputs, runner.measure_command("predict", options))


def benchmark_processing(runner):
    runner.set_plugin_enabled(is_enabled=False)
    disabled_seconds = runner.time_qgis_start_up()
    runner.set_plugin_enabled(is_enabled=True)
    enabled_seconds = runner.time_qgis_start_up()
    print(f"qgis_process starts in {disabled_seconds:.2f} s without the plugin and {enabled_seconds:.2f} s with it")

    inputs = runner.prepare_inputs(LAPLAND_X10)
    options = inputs | {"out": runner.output_directory}
    processing_seconds = runner.time_processing("predict", options)
    print_measurement(runner, "Lapland × 10", inputs, runner.measure_command("predict", options), processing_seconds)


def benchmark_tasks(runner, size_name, workload, is_selected):
    # Placeholder inputs give the labels, so that `workload` is generated only if a row needs it.
    placeholder_calls = list_task_calls({"predictors": "", "samples": ""}, runner.work_directory)
    selected_labels = [call.label for call in placeholder_calls if is_selected(f"tasks {size_name}", call.label)]
    if not selected_labels:
        return

    inputs = runner.prepare_inputs(workload)
    write_drill_holes(inputs["samples"], runner.work_directory)
    write_compositions(inputs["samples"], runner.work_directory)
    for label, task_name, options in list_task_calls(inputs, runner.work_directory):
        if label in selected_labels or label in PREREQUISITE_LABELS:
            processing_seconds = runner.time_processing(task_name, options)
            api_seconds = runner.time_api(task_name, options)
            measurement = runner.measure_command(task_name, options)
            print_measurement(runner, f"{label}, {size_name}", inputs, measurement, processing_seconds, api_seconds)


def benchmark_update(runner, label, workload):
    """Time a run of `workload` without its last `UPDATE_SAMPLE_COUNT` samples, and then the update that adds them."""
    inputs = runner.prepare_inputs(workload)
    first_run_directory = runner.work_directory / "first"
    subset_path = runner.work_directory / "earlier.csv"
    sample_lines = Path(inputs["samples"]).read_text().splitlines()
    subset_path.write_text("\n".join(sample_lines[:-UPDATE_SAMPLE_COUNT]))

    first_options = inputs | {"samples": subset_path, "out": first_run_directory}
    update_options = inputs | {"previous": first_run_directory, "out": runner.output_directory}
    for interface_name, time_task in (("command", runner.time_command), ("API", runner.time_api)):
        first_seconds = time_task("predict", first_options)
        update_seconds = time_task("predict", update_options)
        print(
            f"{label}, by the {interface_name}: a first run takes {first_seconds:.2f} s "
            f"and its update {update_seconds:.2f} s: {update_seconds / first_seconds:.2f}"
        )


def benchmark_dask(runner):
    import distributed  # Deferred, since it adds to the peak memory of every later child process.

    inputs = runner.prepare_inputs(LAPLAND_X10)
    benchmark_prediction(runner, "Lapland × 10, threads", inputs, {})
    with distributed.LocalCluster(threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for cluster_state in ("just started", "used before"):
            label = f"Lapland × 10, a local cluster {cluster_state}"
            benchmark_prediction(runner, label, inputs, {"scheduler": cluster.scheduler_address})


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", default=[""])
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()
    runner = BenchmarkRunner(arguments.shared, arguments.work, arguments.repeats)
    is_selected = partial(matches_keywords, arguments.only)

    print_row("Run", "Seconds", "Plain forest", "Ratio", "Peak MiB", "Seconds in Processing", "By the API")
    for section, cases in PREDICTION_CASES.items():
        for label, (workload, extra_options) in cases.items():
            if is_selected(section, label):
                benchmark_prediction(runner, label, runner.prepare_inputs(workload), extra_options)
    if is_selected("processing", "start-up"):
        benchmark_processing(runner)
    runner.set_plugin_enabled(is_enabled=True)
    benchmark_tasks(runner, "small", SMALL, is_selected)
    benchmark_tasks(runner, "large", LARGE, is_selected)
    for label, workload in UPDATE_CASES.items():
        if is_selected("update of", label):
            benchmark_update(runner, label, workload)
    if is_selected("dask", "Lapland × 10"):
        benchmark_dask(runner)


if __name__ == "__main__":
    main()
