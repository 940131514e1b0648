"""The worst-case latency of Cancel: each task's longest wall-time interval between two cancellation checks.

    ./run python benchmarks/cancellation.py SHARED WORK [--only WORD...] [--once]

It uses the inputs of speed.py. Each task is then run again and cancelled near its end, when it has the most output to
delete, to measure the clean-up time.
"""

import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import override

from common import create_parser, print_row
from speed_cases import (
    BASELINE_METHODS,
    CLUSTERED,
    LARGE,
    PREDICTION_CASES,
    SIMULATED,
    TaskCall,
    list_task_calls,
    write_drill_holes,
)
from timing import recreate_directory, run_task_with_overwrite

from exactforest import api
from exactforest.engine.settings.methods import REGRESSION_METHODS

CANCEL_AT_FRACTION = 0.95  # Of the number of checks in an uncancelled run.
CALL_STACK_DEPTH = 4
UTILITY_PACKAGES = ("core", "runtime")  # Their frames do not identify a step of the task.


class TimingFeedback(api.Feedback):
    """Times the main thread's cancellation checks, and cancels at check number `cancel_at_check` unless it is None."""

    def __init__(self, cancel_at_check=None):
        super().__init__()
        self.cancel_at_check = cancel_at_check
        self.check_count = 0
        self.last_check_time = time.perf_counter()
        self.longest_interval_seconds = 0.0
        self.longest_interval_stack = ""

    @override
    def cancelled(self):
        if threading.current_thread() is not threading.main_thread():
            return False
        interval_seconds = time.perf_counter() - self.last_check_time
        if interval_seconds > self.longest_interval_seconds:
            self.longest_interval_seconds = interval_seconds
            self.longest_interval_stack = format_call_stack(traceback.extract_stack()[:-1])
        self.check_count += 1
        self.last_check_time = time.perf_counter()
        return self.cancel_at_check is not None and self.check_count >= self.cancel_at_check


def format_call_stack(frames):
    """Return the function names of the last `CALL_STACK_DEPTH` of `frames`, innermost first."""
    names = [frame.name for frame in reversed(frames) if Path(frame.filename).parent.name not in UTILITY_PACKAGES]
    return " < ".join(names[:CALL_STACK_DEPTH])


def list_prediction_cases():
    """Return {label: (workload, extra options)}. A case with the option `value_field` is a regression."""
    cases = PREDICTION_CASES["targets"] | PREDICTION_CASES["growth"]
    cases["200,000 collars with a report"] = (CLUSTERED, {"report": True})
    for method in BASELINE_METHODS:
        method_options = {"target_class": "unit 0"} if method == "fisher" else {}
        cases[f"200,000 collars, {method}"] = (CLUSTERED, {"method": method} | method_options)
    cases["exact-published"] = (SIMULATED, {"method": "exact-published", "trees": 2000})
    for method in REGRESSION_METHODS:
        cases[f"200,000 grades, {method}"] = (CLUSTERED, {"method": method, "value_field": "grade"})
    return cases


def iter_selected_calls(shared_directory, work_directory, keywords):
    """Yield each `TaskCall` whose label contains one of `keywords`, after generating its inputs."""

    def is_selected(label):
        return any(keyword in label for keyword in keywords)

    for label, (workload, extra_options) in list_prediction_cases().items():
        if not is_selected(label):
            continue
        inputs = workload.generate_inputs(shared_directory, work_directory)
        options = inputs | extra_options | {"out": work_directory / "out"}
        if "value_field" in options:
            del options["class_field"]
            yield TaskCall(label, "predict-values", options)
        else:
            yield TaskCall(label, "predict", options)

    inputs = LARGE.generate_inputs(shared_directory, work_directory)
    write_drill_holes(inputs["samples"], work_directory)
    for call in list_task_calls(inputs, work_directory):
        label = f"task {call.label}"
        if is_selected(label):
            yield call._replace(label=label)


def run_timed_task(call, work_directory, cancel_at_check=None):
    """Run `call`. Return its `TimingFeedback`, and the seconds from its last cancellation check until it returned."""
    recreate_directory(work_directory / "out")
    feedback = TimingFeedback(cancel_at_check)
    with suppress(api.Cancelled):
        run_task_with_overwrite(call.task_name, call.options, feedback)
    return feedback, time.perf_counter() - feedback.last_check_time


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", default=[""])
    parser.add_argument("--once", action="store_true", help="skip the cancelled run")
    arguments = parser.parse_args()
    work_directory = arguments.work.resolve()

    print_row("Run", "Longest interval", "Ending in", "After the last check", "Clean-up")
    for call in iter_selected_calls(arguments.shared.resolve(), work_directory, arguments.only):
        feedback, final_interval_seconds = run_timed_task(call, work_directory)
        clean_up_seconds = 0.0
        if not arguments.once:
            _, clean_up_seconds = run_timed_task(call, work_directory, CANCEL_AT_FRACTION * feedback.check_count)
        print_row(
            call.label,
            f"{feedback.longest_interval_seconds:.2f}",
            feedback.longest_interval_stack,
            f"{final_interval_seconds:.2f}",
            f"{clean_up_seconds:.2f}",
        )


if __name__ == "__main__":
    main()
