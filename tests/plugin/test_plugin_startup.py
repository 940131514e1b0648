"""What the plugin imports when QGIS loads it. Each script runs in a new interpreter."""

import ast
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from exactforest.plugin import packages

LOAD_SCRIPT = """
import sys, qgis.core
application = qgis.core.QgsApplication([], False)
initial_modules = set(sys.modules)
import exactforest
plugin = exactforest.classFactory(None)
plugin.initProcessing()
print(len(plugin.provider.algorithms()), *{name.split(".")[0] for name in set(sys.modules) - initial_modules})
"""

OUTDATED_PYTHON_SCRIPT = """
import sys, qgis.core
application = qgis.core.QgsApplication([], False)
application.messageLog().messageReceived.connect(lambda text, *_: print(text))
import exactforest.engine.runtime.requirements
exactforest.engine.runtime.requirements.MIN_PYTHON_VERSION = (99, 0)
plugin = exactforest.classFactory(None)
plugin.initProcessing()
plugin.unload()
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("exactforest")), sep="\\n")
"""


class StartupResult(NamedTuple):
    log_message: str
    module_paths: list[str]
    stderr: str


def run_script(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


@pytest.fixture(scope="module")
def outdated_python_startup():
    process = run_script(OUTDATED_PYTHON_SCRIPT)
    log_message, *module_paths = process.stdout.splitlines()
    return StartupResult(log_message, module_paths, process.stderr)


def test_init_processing_imports_only_qgis_and_standard_library():
    algorithm_count, *package_names = run_script(LOAD_SCRIPT).stdout.split()
    assert int(algorithm_count) > 0
    assert set(package_names) - sys.stdlib_module_names <= {"exactforest", "qgis", "PyQt5", "PyQt6"}


def test_dock_imports_without_required_packages():
    blocked_modules = dict.fromkeys(packages.REQUIRED_PACKAGES)  # None in `sys.modules` makes the import fail.
    process = run_script(f"import sys; sys.modules.update({blocked_modules}); import exactforest.ui.dock")
    assert process.returncode == 0, process.stderr


def test_startup_outdated_python_logs_required_version(outdated_python_startup):
    assert "needs Python 99.0" in outdated_python_startup.log_message
    assert "Traceback" not in outdated_python_startup.stderr


def test_startup_outdated_python_skips_settings_package(outdated_python_startup):
    """The settings package, like the rest of the engine, requires Python 3.12."""
    assert [path for path in outdated_python_startup.module_paths if "settings" in path] == []


def test_startup_modules_parse_on_python_39(outdated_python_startup):
    assert outdated_python_startup.module_paths
    for path in outdated_python_startup.module_paths:
        ast.parse(Path(path).read_text(encoding="utf-8"), filename=path, feature_version=(3, 9))
