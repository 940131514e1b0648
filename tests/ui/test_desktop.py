"""End-to-end tests in the QGIS desktop. With SHOTS=docs/images in the environment, they also save the screenshots.

Each function `scenario_NAME` in a module *_scenarios.py is one test, which `-k NAME` selects.
"""

import re
import shutil
from pathlib import Path

import pytest
from profiles import DesktopRunner


def list_scenarios():
    """Return (module name, scenario name) from the source texts, since the modules load only inside the desktop."""
    return [
        (path.stem, name)
        for path in sorted(Path(__file__).parent.glob("*_scenarios.py"))
        for name in re.findall(r"^def scenario_(\w+)", path.read_text("utf-8"), re.MULTILINE)
    ]


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with DesktopRunner(tmp_path_factory.mktemp("desktop")) as runner:
        yield runner


@pytest.fixture(scope="module")
def example_directory(desktop, tmp_path_factory):
    """A directory with the example's project and its first run."""
    directory = tmp_path_factory.mktemp("example")
    desktop.run_scenario("dock_steps", "save_example_project", directory)
    return directory


@pytest.fixture
def working_directory(example_directory, tmp_path):
    return shutil.copytree(example_directory, tmp_path / "work")


def test_plugin_installed_from_zip_creates_first_map(desktop, tmp_path):
    desktop.run_scenario("dock_scenarios", "create_first_map", tmp_path)


@pytest.mark.parametrize(("module_name", "scenario_name"), list_scenarios())
def test_scenario(desktop, working_directory, module_name, scenario_name):
    desktop.run_scenario(module_name, f"scenario_{scenario_name}", working_directory)


def test_plugin_after_reload_creates_editable_run(desktop, working_directory):
    desktop.run_scenario("dock_scenarios", "reload_plugin_between_runs", working_directory)


def test_strokes_after_crash_and_move_are_recovered(tmp_path):
    with DesktopRunner(tmp_path) as desktop:
        desktop.run_scenario("drawing_scenarios", "draw_strokes_and_crash", tmp_path)
        desktop.close()
        new_directory = tmp_path / "moved"
        new_directory.mkdir()
        for path in (*tmp_path.glob("map*"), tmp_path / "Documents", tmp_path / "state.json"):
            path.rename(new_directory / path.name)
        desktop.run_scenario("drawing_scenarios", "recover_strokes_after_crash", new_directory)
