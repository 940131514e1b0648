"""Clean QGIS profiles, and runners for QGIS's executables that are isolated from the checkout."""

import json
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]

_PROCESS_TIMEOUT_SECONDS = 300
_SCENARIO_TIMEOUT_SECONDS = 600
_SHUTDOWN_TIMEOUT_SECONDS = 20
_XVFB_COMMAND = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24 -dpi 96")

# These settings disable every network request at start-up.
_OFFLINE_SETTINGS = """
[qgis]
checkVersion=false
[fonts]
downloadMissingFonts=false
[plugin-manager]
automatically-check-for-updates=false
[app]
news-feed\\items\\httpsfeedqgisorg\\disabled=true
[core]
NewsFeed\\httpsfeedqgisorg\\disabled=true
"""


def make_isolated_environment(**variables):
    """Return `os.environ` plus `variables`, without the search paths that contain the checkout's package or command."""
    environment = dict(os.environ)
    for variable_name, marker_path in (("PYTHONPATH", "exactforest/__init__.py"), ("PATH", "exactforest")):
        directories = environment.get(variable_name, "").split(os.pathsep)
        environment[variable_name] = os.pathsep.join(
            directory for directory in directories if directory and not Path(directory, marker_path).is_file()
        )
    return environment | {name: str(value) for name, value in variables.items()}


def skip_without_git():
    if not (REPOSITORY_ROOT / ".git").exists():
        pytest.skip("this test builds from the last commit, and the checkout is not a Git repository")


def build_plugin_zip(output_directory):
    """Archive the last commit as `./run zip` does, and return the path of the zip."""
    skip_without_git()
    zip_path = output_directory / "exactforest.zip"
    command = ["git", "archive", "--prefix=exactforest/", f"--output={zip_path}", "HEAD"]
    subprocess.run(command, cwd=REPOSITORY_ROOT, check=True)
    return zip_path


class QgisProfile:
    """A new default profile under `root_directory`, with the INI text `extra_settings` in its settings file."""

    def __init__(self, root_directory, extra_settings=""):
        self.root_directory = root_directory
        self.profile_directory = root_directory / "profiles" / "default"
        self.plugins_directory = self.profile_directory / "python" / "plugins"
        self.plugins_directory.mkdir(parents=True)
        settings_path = self.profile_directory / "QGIS" / "QGIS3.ini"
        settings_path.parent.mkdir()
        settings_path.write_text(_OFFLINE_SETTINGS + extra_settings)

    def run_qgis_process(self, *arguments, inputs=None):
        """Run `qgis_process` with `arguments`. The parameter values `inputs` are passed as JSON on standard input."""
        command = ["qgis_process", *map(str, arguments)]
        if inputs is not None:
            command.append("-")
        return subprocess.run(
            command,
            input=json.dumps({"inputs": inputs}, default=str),
            env=make_isolated_environment(QGIS_CUSTOM_CONFIG_PATH=self.root_directory),
            cwd=self.root_directory,
            capture_output=True,
            text=True,
            timeout=_PROCESS_TIMEOUT_SECONDS,
        )


class DesktopRunner:
    """Runs scenarios in the QGIS desktop, on a laptop-sized virtual display. It restarts QGIS after a failure.

    `desktop_runner.serve_scenarios` is its counterpart inside QGIS.
    """

    PASS_MARKER = "The scenario has passed."

    def __init__(self, home_directory):
        if not shutil.which("xvfb-run") and not os.environ.get("CI"):
            pytest.skip("the desktop tests need xvfb-run")
        profile = QgisProfile(home_directory, extra_settings="[PythonPlugins]\nexactforest=true\n")
        self.home_directory = profile.root_directory
        self.qgis_subprocess = None
        self.environment_variables = {
            "HOME": home_directory,
            "PLUGIN_ZIP": build_plugin_zip(home_directory),
            "PASSED": self.PASS_MARKER,
        }
        if screenshot_directory := os.environ.get("SHOTS"):
            self.environment_variables["SHOTS"] = os.path.abspath(screenshot_directory)

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.close()

    def run_scenario(self, module_name, scenario_name, working_directory):
        """Run a scenario of a module in tests/ui or tests/support. Fail the test if QGIS exits before it passes."""
        if self.qgis_subprocess is None or self.qgis_subprocess.poll() is not None:
            self.start()
        process = self.qgis_subprocess
        watchdog = threading.Timer(_SCENARIO_TIMEOUT_SECONDS, os.killpg, args=(process.pid, signal.SIGKILL))
        watchdog.start()
        output_lines = []
        try:
            print(json.dumps([module_name, scenario_name, str(working_directory)]), file=process.stdin, flush=True)
            for line in process.stdout:
                if line.strip() == self.PASS_MARKER:
                    return
                output_lines.append(line)
            self.close()
        finally:
            watchdog.cancel()
        pytest.fail(f"QGIS exited during {scenario_name}:\n{''.join(output_lines)}", pytrace=False)

    def start(self):
        self.close()
        module_directories = [str(REPOSITORY_ROOT / "tests" / name) for name in ("support", "ui")]
        script_lines = [
            "import sys",
            f"sys.path[:0] = {module_directories!r}",
            "import desktop_runner",
            "desktop_runner.serve_scenarios()",
        ]
        script_path = self.home_directory / "start.py"
        script_path.write_text("\n".join(script_lines) + "\n", encoding="utf-8")
        qgis_options = ["--nologo", "--noversioncheck", "--profiles-path", self.home_directory, "--code", script_path]
        self.qgis_subprocess = subprocess.Popen(
            [*_XVFB_COMMAND, "qgis", *qgis_options],
            env=make_isolated_environment(QT_QPA_PLATFORM="xcb", **self.environment_variables),
            cwd=self.home_directory,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            start_new_session=True,  # QGIS and Xvfb form one process group, which one signal terminates.
        )

    def close(self):
        process = self.qgis_subprocess
        if process is None:
            return
        self.qgis_subprocess = None
        try:
            process.communicate(timeout=_SHUTDOWN_TIMEOUT_SECONDS)  # QGIS exits when its standard input closes.
        except subprocess.TimeoutExpired:  # The test was interrupted during a scenario.
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
