"""The scenario server that `profiles.DesktopRunner` starts inside the QGIS desktop application.

A scenario is a generator that yields conditions: callables that the server polls until they return a true value. It
starts in its own working directory, with an empty project and a newly loaded plugin. A failure terminates QGIS, so
that it cannot affect the next scenario.

Environment variables:
    PLUGIN_ZIP  The path of the plugin archive to install.
    PASSED      The line to print after each successful scenario.
    SHOTS       The output directory for screenshots. None are taken if it is unset.
"""

import faulthandler
import importlib
import json
import os
import select
import sys
import time
import traceback
from pathlib import Path

import pyplugin_installer
import qgis.utils
from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QDockWidget
from qgis.utils import iface

TIMEOUT_SECONDS = 90
PLUGIN_NAME = "exactforest"

_POLL_INTERVAL_MS = 20
_STARTUP_DELAY_MS = 500
_MAX_REQUEST_BYTES = 4096
# QGIS replaces `sys.stdout` and `sys.stderr`, so the server uses the file descriptors.
_STDIN_FD, _STDOUT_FD, _STDERR_FD = range(3)


def make_delay_condition(seconds):
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def is_task_manager_idle():
    return QgsApplication.taskManager().countActiveTasks() == 0


def find_dock_widget():
    return iface.mainWindow().findChild(QDockWidget, "ExactForestDock")


def save_screenshot(name, widget=None):
    """Save an image of `widget`, by default the main window, as `name`.png in the directory SHOTS, if that is set."""
    output_directory = os.environ.get("SHOTS")
    if not output_directory:
        return
    yield make_delay_condition(0.5)
    yield lambda: not iface.mapCanvas().isDrawing()
    yield make_delay_condition(0.3)
    if widget is None:
        widget = iface.mainWindow()
    widget.grab().save(str(Path(output_directory, f"{name}.png")))


def simulate_crash():
    """Report that the scenario passed, and terminate QGIS without saving or cleaning up."""
    _write_line(os.environ["PASSED"])
    os._exit(0)


def serve_scenarios():
    """Run each scenario that is requested on standard input, until that is closed."""
    # An exception in a Qt slot fails the scenario too, instead of opening the error dialog of QGIS.
    sys.excepthook = _exit_with_traceback
    qgis.utils.showException = _exit_with_traceback
    iface.mainWindow().setGeometry(0, 0, 1366, 728)
    iface.mainWindow().findChild(QDockWidget, "Browser").hide()
    conditions = _run_requested_scenarios()

    def poll(condition, deadline):
        # This watchdog fires if the event loop blocks, or if a modal dialog waits for input.
        faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True, file=_STDERR_FD)
        if condition():
            condition = next(conditions)
            deadline = time.monotonic() + TIMEOUT_SECONDS
        elif time.monotonic() > deadline:
            conditions.throw(TimeoutError(f"The condition was still false after {TIMEOUT_SECONDS} s."))
        QTimer.singleShot(_POLL_INTERVAL_MS, lambda: poll(condition, deadline))

    QTimer.singleShot(_STARTUP_DELAY_MS, lambda: poll(lambda: True, deadline=0))


def _run_requested_scenarios():
    while True:
        while not _is_stdin_readable():
            yield make_delay_condition(0)
        request = os.read(_STDIN_FD, _MAX_REQUEST_BYTES)
        if not request:
            os._exit(0)
        module_name, function_name, working_directory = json.loads(request)
        os.chdir(working_directory)
        _load_plugin()
        scenario = getattr(importlib.import_module(module_name), function_name)
        yield from scenario()
        yield from _reset_application()
        _write_line(os.environ["PASSED"])


def _is_stdin_readable():
    readable_fds, _, _ = select.select([_STDIN_FD], [], [], 0)
    return bool(readable_fds)


def _load_plugin():
    if PLUGIN_NAME not in qgis.utils.available_plugins:
        pyplugin_installer.instance().installFromZipFile(os.environ["PLUGIN_ZIP"])
    elif PLUGIN_NAME not in qgis.utils.plugins:
        assert qgis.utils.loadPlugin(PLUGIN_NAME)
        assert qgis.utils.startPlugin(PLUGIN_NAME)
    iface.messageBar().clearWidgets()


def _reset_application():
    for layer in iface.editableLayers():
        layer.rollBack()
    QgsProject.instance().clear()
    if PLUGIN_NAME in qgis.utils.plugins:
        assert qgis.utils.unloadPlugin(PLUGIN_NAME)
    yield is_task_manager_idle
    yield lambda: find_dock_widget() is None


def _write_line(text):
    os.write(_STDOUT_FD, f"\n{text}\n".encode())


def _exit_with_traceback(error_type, error, error_traceback, *_args, **_kwargs):
    _write_line("".join(traceback.format_exception(error_type, error, error_traceback)))
    os._exit(1)
