"""The latency from a click in the dock until the canvas has rendered the result, in the QGIS desktop.

    ./run xvfb-run --auto-servernum python benchmarks/panel.py SHARED WORK

It uses the inputs of speed.py. A freeze is an interval in which the event loop is blocked. The script starts QGIS for
each workload, and QGIS runs this same file to operate the dock.
"""

import os
import subprocess
import sys
import time
import traceback
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from qgis import core, utils
from qgis.PyQt.QtCore import QEventLoop, QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QDialogButtonBox

LABEL_VARIABLE = "BENCHMARK_LABEL"  # An environment variable that is set only inside QGIS.
QGIS_TIMEOUT_SECONDS = 600
START_DELAY_MS = 500
POLL_INTERVAL_MS = 5
MIN_FREEZE_SECONDS = 0.2  # A longer interval between two polls counts as busy time.
MIN_IDLE_SECONDS = 0.4  # The canvas starts to render after a delay, so a shorter idle period does not end a step.
STROKE_COUNT = 10
STROKE_SPACING_X_PX = 23
STROKE_SPACING_Y_PX = 61
# Disables the network requests that QGIS makes at start-up.
OFFLINE_SETTINGS = r"""
[fonts]
downloadMissingFonts=false
[plugin-manager]
automatically-check-for-updates=false
[app]
news-feed\items\httpsfeedqgisorg\disabled=true
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
"""


class Latency(NamedTuple):
    seconds: float
    longest_freeze_seconds: float


def measure_latency(action, is_busy):
    """Call `action`, and run the event loop until `is_busy()` has been False for `MIN_IDLE_SECONDS`."""
    event_loop = QEventLoop()
    timer = QTimer()
    start_time = time.perf_counter()
    poll_times = [start_time]
    last_busy_time = None

    def poll():
        nonlocal last_busy_time
        poll_time = time.perf_counter()
        was_frozen = poll_time - poll_times[-1] > MIN_FREEZE_SECONDS
        poll_times.append(poll_time)
        if last_busy_time is None:  # `action` is processing events and has not returned yet.
            return
        if is_busy() or was_frozen:
            last_busy_time = poll_time
        if poll_time - last_busy_time > MIN_IDLE_SECONDS:
            event_loop.quit()

    timer.timeout.connect(poll)
    timer.start(POLL_INTERVAL_MS)
    action()
    last_busy_time = time.perf_counter()
    event_loop.exec()
    timer.stop()
    longest_freeze_seconds = max(end - start for start, end in pairwise(poll_times))
    return Latency(last_busy_time - start_time, longest_freeze_seconds)


class DockBenchmark:
    def __init__(self, label, raster_path, sample_path):
        self.label = label
        utils.loadPlugin("exactforest")
        utils.startPlugin("exactforest")
        plugin = utils.plugins["exactforest"]
        plugin.action.trigger()
        utils.iface.mainWindow().setGeometry(0, 0, 1366, 728)
        self.dock = plugin.dock
        self.canvas = utils.iface.mapCanvas()

        project = core.QgsProject.instance()
        self.raster_layer = project.addMapLayer(core.QgsRasterLayer(raster_path, "predictors"))
        sample_uri = f"{Path(sample_path).as_uri()}?xField=x&yField=y&crs={self.raster_layer.crs().authid()}"
        self.sample_layer = project.addMapLayer(core.QgsVectorLayer(sample_uri, "samples", "delimitedtext"))
        project.layerTreeRoot().findLayer(self.raster_layer).setItemVisibilityChecked(False)

    def run_steps(self):
        dock = self.dock
        self.canvas.setExtent(self.raster_layer.extent())
        dock.form.sample_panel.set_state(self.sample_layer.id(), "class")
        check_latency = measure_latency(dock.form.predictor_list.toggle_all_rasters, self.is_busy)
        self.print_latency("check the inputs", check_latency)
        self.benchmark_click("Run, with a report", dock.run_button)

        dock.edit_panel.toolbar.tool_buttons["strokes"].click()
        self.wait_until_idle()
        stroke_latencies = sorted(self.measure_stroke(stroke_index) for stroke_index in range(STROKE_COUNT))
        self.print_latency("a stroke, median", stroke_latencies[STROKE_COUNT // 2])
        self.print_latency("a stroke, slowest", stroke_latencies[-1])

        for step_name, button in dock.export_buttons.items():
            if step_name == "sheet":  # It first asks for a title.
                button.click()
                measure_latency(lambda: None, is_busy=lambda: QApplication.activeModalWidget() is None)
                button_box = QApplication.activeModalWidget().findChild(QDialogButtonBox)
                self.benchmark_click(step_name, button_box.button(QDialogButtonBox.StandardButton.Ok))
            else:
                self.benchmark_click(step_name, button)
        self.benchmark_click("Update, with a report", dock.run_button)

        dock.run_button.click()
        measure_latency(lambda: None, is_busy=lambda: False)  # Lets the job run for `MIN_IDLE_SECONDS`.
        self.benchmark_click("Cancel", dock.cancel_button)

        if "grade" in self.sample_layer.fields().names():
            dock.form.sample_panel.set_state(self.sample_layer.id(), "grade", is_regression=True)
            self.wait_until_idle()
            self.benchmark_click("Run for values, with a report", dock.run_button)

    def is_foreground_busy(self):
        has_modal_dialog = QApplication.activeModalWidget() is not None
        return has_modal_dialog or not self.dock.run_button.isEnabled() or self.canvas.isDrawing()

    def is_busy(self):
        return self.is_foreground_busy() or self.dock.form.is_busy() or self.dock.edit_panel.is_busy()

    def wait_until_idle(self):
        measure_latency(lambda: None, self.is_busy)

    def benchmark_click(self, step_name, button):
        """Print the latency of `button`, without the background work that follows, since no user waits for that."""
        self.print_latency(step_name, measure_latency(button.click, self.is_foreground_busy))
        self.wait_until_idle()

    def measure_stroke(self, stroke_index):
        """Return the latency until the canvas has rendered the first preview. Finer previews may follow."""
        previews = []
        rendered_previews = []
        preview_ready = self.dock.edit_panel.worker.preview_ready
        preview_connection = preview_ready.connect(previews.append)
        canvas_connection = self.canvas.mapCanvasRefreshed.connect(lambda: rendered_previews.extend(previews))
        latency = measure_latency(lambda: self.paint_point(stroke_index), is_busy=lambda: not rendered_previews)
        preview_ready.disconnect(preview_connection)
        self.canvas.mapCanvasRefreshed.disconnect(canvas_connection)
        self.wait_until_idle()
        return latency

    def paint_point(self, stroke_index):
        unit_combo = self.dock.edit_panel.toolbar.unit_combo
        unit_combo.setCurrentIndex(stroke_index % unit_combo.count())
        offset_x = STROKE_SPACING_X_PX * (stroke_index - STROKE_COUNT // 2)
        offset_y = STROKE_SPACING_Y_PX * (stroke_index % 3 - 1)
        viewport = self.canvas.viewport()
        QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=viewport.rect().center() + QPoint(offset_x, offset_y))

    def print_latency(self, step_name, latency):
        messages = self.dock.message_list.get_messages() + self.dock.edit_panel.message_list.get_messages()
        timing_cells = f"{latency.seconds:.2f} | {latency.longest_freeze_seconds:.2f}"
        row = f"| {self.label} | {step_name} | {timing_cells} | {' '.join(messages)}"
        print(row, file=sys.__stdout__, flush=True)  # QGIS may redirect `sys.stdout`.


def exit_with_traceback(error_type, error, error_traceback, *_, **__):
    traceback.print_exception(error_type, error, error_traceback, file=sys.__stderr__)
    os._exit(1)


def run_inside_qgis():
    # By default QGIS shows an uncaught exception in a dialog, which would block until the timeout.
    sys.excepthook = exit_with_traceback
    utils.showException = exit_with_traceback
    benchmark = DockBenchmark(
        os.environ[LABEL_VARIABLE], os.environ["BENCHMARK_PREDICTORS"], os.environ["BENCHMARK_SAMPLES"]
    )
    benchmark.run_steps()
    os._exit(0)


def create_profile(profile_directory, plugin_directory):
    plugin_link = profile_directory / "python" / "plugins" / "exactforest"
    plugin_link.parent.mkdir(parents=True)
    plugin_link.symlink_to(plugin_directory)
    settings_path = profile_directory / "QGIS" / "QGIS3.ini"
    settings_path.parent.mkdir()
    settings_path.write_text(OFFLINE_SETTINGS)


def main():
    # Deferred, since this directory is not on `sys.path` inside QGIS.
    from common import create_parser, print_row
    from speed_cases import LAPLAND_X10, LARGE, SMALL
    from timing import PLUGIN_DIRECTORY, recreate_directory

    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    work_directory = arguments.work.resolve()
    home_directory = work_directory / "panel"
    script_path = Path(__file__).resolve()
    command = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", home_directory, "--code", script_path]

    print_row("Inputs", "Step", "Seconds", "Longest freeze")
    for label, workload in (("small", SMALL), ("large", LARGE), ("Lapland × 10", LAPLAND_X10)):
        inputs = workload.generate_inputs(arguments.shared.resolve(), work_directory)
        recreate_directory(home_directory)
        create_profile(home_directory / "profiles" / "default", PLUGIN_DIRECTORY)
        environment = os.environ | {
            LABEL_VARIABLE: label,
            "BENCHMARK_PREDICTORS": inputs["predictors"],
            "BENCHMARK_SAMPLES": inputs["samples"],
            "HOME": home_directory,
            "QT_QPA_PLATFORM": "xcb",
            "PYTHONPATH": "",
        }
        subprocess.run(command, env=environment, check=True, timeout=QGIS_TIMEOUT_SECONDS)


if LABEL_VARIABLE in os.environ:
    QTimer.singleShot(START_DELAY_MS, run_inside_qgis)
elif __name__ == "__main__":
    main()
