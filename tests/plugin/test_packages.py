"""Installation of missing packages, with the real pip and generated wheels."""

import base64
import os
import sys
import threading
import venv
import zipfile
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsProcessingException, QgsSettings
from qgis.PyQt.QtTest import QSignalSpy
from qgis_layers import add_survey_layers, open_empty_project, run_algorithm

from exactforest.engine.runtime import requirements
from exactforest.engine.runtime.errors import Cancelled, UserError
from exactforest.plugin import packages
from exactforest.plugin.pip import get_proxy_environment
from exactforest.ui.install import InstallerPanel, format_install_instructions

MISSING_PACKAGE = {"absent_learner": "absent-learner"}
PROXY_PASSWORD = "hunter 2@/x"
INSTALL_TIMEOUT_MS = 90_000


def write_wheel(output_directory, name, version, dependencies=()):
    """Write the wheel of an empty package, and return its path."""
    wheel_path = output_directory / f"{name}-{version}-py3-none-any.whl"
    dist_info = f"{name}-{version}.dist-info"
    metadata_lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata_lines += [f"Requires-Dist: {dependency}" for dependency in dependencies]
    with zipfile.ZipFile(wheel_path, "w") as wheel:
        wheel.writestr(f"{dist_info}/METADATA", "\n".join(metadata_lines))
        wheel.writestr(f"{dist_info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{dist_info}/RECORD", "")
        wheel.writestr(f"{name}/__init__.py", "")
    return wheel_path


def install_packages(*, is_cancelled=False, environment_variables=None):
    packages.install_packages(lambda: is_cancelled, environment_variables or {})


@pytest.fixture
def wheel_directory(qgis_app, tmp_path, monkeypatch):
    """pip's only source of wheels. The required package `absent_learner` is missing."""
    monkeypatch.setattr(packages, "REQUIRED_PACKAGES", packages.REQUIRED_PACKAGES | MISSING_PACKAGE)
    monkeypatch.setattr(packages, "get_package_directory", lambda: tmp_path / "packages")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    packages.extend_sys_path()
    return tmp_path


@pytest.fixture
def outdated_package_directory(wheel_directory, monkeypatch):
    """A directory on `sys.path` that contains `absent_learner` 1.0. Version 2.0 is required and available."""
    system_directory = wheel_directory / "system"
    with zipfile.ZipFile(write_wheel(wheel_directory, "absent_learner", "1.0")) as wheel:
        wheel.extractall(system_directory)
    write_wheel(wheel_directory, "absent_learner", "2.0")
    sys.path.insert(0, str(system_directory))
    monkeypatch.setitem(requirements.REQUIRED_LIBRARIES, "absent-learner", ("absent_learner", (2, 0)))
    return system_directory


@pytest.fixture
def prefix_without_pip(wheel_directory, monkeypatch):
    """A virtual environment without pip, which replaces the prefix of QGIS's Python."""
    prefix = wheel_directory / "venv"
    venv.create(prefix, symlinks=True)
    monkeypatch.setattr(sys, "prefix", str(prefix))
    monkeypatch.setattr(packages, "REQUIRED_PACKAGES", MISSING_PACKAGE)
    sys.path[:] = [directory for directory in sys.path if not Path(directory, "pip").is_dir()]
    write_wheel(wheel_directory, "absent_learner", "1.0")
    return prefix


@pytest.fixture
def configure_proxy(wheel_directory, monkeypatch):
    """A function that sets QGIS's proxy to a local mock, with a given password.

    The mock forwards nothing. It is pip's only index, and serves one wheel to a client that has `PROXY_PASSWORD`.
    """
    wheel_path = write_wheel(wheel_directory, "absent_learner", "1.0")
    expected_authorization = "Basic " + base64.b64encode(f"ana:{PROXY_PASSWORD}".encode()).decode()

    class ProxyRequestHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Proxy-Authorization"] != expected_authorization:
                self.send_error(HTTPStatus.PROXY_AUTHENTICATION_REQUIRED)
                return
            index_page = f'<!DOCTYPE html><a href="{wheel_path.name}">wheel</a>'.encode()
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(wheel_path.read_bytes() if self.path.endswith(".whl") else index_page)

    def set_proxy_settings(password):
        proxy_settings = {
            "Enabled": True,
            "Type": "HttpProxy",
            "Host": "127.0.0.1",
            "Port": server.server_port,
            "User": "ana",
            "Password": password,
        }
        for name, value in proxy_settings.items():
            QgsSettings().setValue(f"proxy/proxy{name}", value)
        QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()

    server = ThreadingHTTPServer(("127.0.0.1", 0), ProxyRequestHandler)
    threading.Thread(target=server.serve_forever).start()
    for name in list(os.environ):
        if name.startswith("PIP_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/simple")
    yield set_proxy_settings
    server.shutdown()
    QgsSettings().remove("proxy")
    QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()


def test_find_missing_packages_returns_distribution_name(wheel_directory):
    assert packages.find_missing_packages() == ["absent-learner"]


def test_install_packages_selects_newest_version_compatible_with_numpy(wheel_directory):
    write_wheel(wheel_directory, "numpy", "99.0")
    write_wheel(wheel_directory, "absent_helper", "1.0")
    write_wheel(wheel_directory, "absent_learner", "1.0", dependencies=["numpy", "absent_helper"])
    write_wheel(wheel_directory, "absent_learner", "2.0", dependencies=["numpy>=99"])
    install_packages()

    package_directory = packages.get_package_directory()
    actual = {path.name for path in package_directory.glob("*.dist-info")}
    assert actual == {"absent_helper-1.0.dist-info", "absent_learner-1.0.dist-info"}
    assert packages.find_missing_packages() == []
    assert find_spec("absent_helper")
    assert sys.path[-1] == str(package_directory)


def test_install_packages_unavailable_package_writes_nothing(wheel_directory):
    with pytest.raises(UserError, match=r"manual steps.*absent.learner"):
        install_packages()
    assert not packages.get_package_directory().exists()


def test_install_packages_cancelled_writes_nothing(wheel_directory):
    with pytest.raises(Cancelled):
        install_packages(is_cancelled=True)
    assert not packages.get_package_directory().exists()


def test_install_packages_outdated_package_is_shadowed(outdated_package_directory):
    install_packages()
    assert requirements.get_installed_version("absent-learner") == "2.0"
    assert not requirements.find_outdated_libraries()
    assert (outdated_package_directory / "absent_learner-1.0.dist-info").is_dir()


def test_needs_newer_qgis_upgradable_package_returns_false(outdated_package_directory):
    assert requirements.find_outdated_libraries() == ["absent-learner"]
    assert not packages.needs_newer_qgis()


def test_needs_newer_qgis_outdated_gdal_returns_true(monkeypatch):
    monkeypatch.setitem(requirements.REQUIRED_LIBRARIES, "GDAL", ("osgeo.gdal", (99, 0)))
    assert packages.needs_newer_qgis()


def test_install_packages_without_pip_uses_temporary_pip(prefix_without_pip):
    install_packages()
    assert find_spec("absent_learner")
    assert not list(prefix_without_pip.rglob("pip"))


def test_install_packages_without_ensurepip_names_system_package(prefix_without_pip, tmp_path):
    debian_directory = tmp_path / "debian"  # Debian disables ensurepip.
    debian_directory.mkdir()
    (debian_directory / "ensurepip.py").write_text("raise SystemExit('ensurepip is disabled')")
    sys.path.insert(0, str(debian_directory))
    with pytest.raises(UserError, match="python3-pip"):
        install_packages()


def test_get_proxy_environment_without_proxy_is_empty(qgis_app):
    assert get_proxy_environment() == {}


def test_install_packages_proxy_error_omits_password(configure_proxy):
    configure_proxy("hunter3")
    with pytest.raises(UserError) as error_info:
        install_packages(environment_variables=get_proxy_environment())
    assert "hunter" not in str(error_info.value)


def test_installer_panel_installs_through_proxy(configure_proxy):
    configure_proxy(PROXY_PASSWORD)
    panel = InstallerPanel()
    installed_spy = QSignalSpy(panel.installed)
    panel.install_button.click()
    assert installed_spy.wait(INSTALL_TIMEOUT_MS)
    assert panel.isHidden()
    assert find_spec("absent_learner")


@pytest.mark.parametrize("source", ["raise ValueError('numpy.dtype size changed')", "import os; os._exit(1)"])
def test_installer_panel_broken_package_is_repaired(wheel_directory, monkeypatch, source):
    monkeypatch.setattr(packages, "REQUIRED_PACKAGES", {"jinja2": "jinja2"} | MISSING_PACKAGE)
    system_directory = wheel_directory / "system"
    with zipfile.ZipFile(write_wheel(wheel_directory, "absent_learner", "1.0")) as wheel:
        wheel.extractall(system_directory)
    broken_path = system_directory / "absent_learner" / "__init__.py"
    broken_path.write_text(source)
    sys.path.insert(0, str(system_directory))

    panel = InstallerPanel()
    assert QSignalSpy(panel.probe_finished).wait(INSTALL_TIMEOUT_MS)
    assert not panel.isHidden()
    assert panel.install_button.text() == "Repair"
    finished_spy = QSignalSpy(QgsApplication.taskManager().allTasksFinished)
    panel.install_button.click()
    assert finished_spy.wait(INSTALL_TIMEOUT_MS)
    assert Path(find_spec("absent_learner").origin).read_text() == ""
    assert broken_path.read_text() == source


def test_installer_panel_working_packages_stays_hidden(qgis_app):
    panel = InstallerPanel()
    assert QSignalSpy(panel.probe_finished).wait(INSTALL_TIMEOUT_MS)
    assert panel.isHidden()


def test_install_instructions_pin_numpy_on_each_platform():
    assert format_install_instructions(["daqp"]).count(f"numpy=={np.__version__}") == 3


def test_algorithm_import_error_names_missing_package(wheel_directory, qgis_processing, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "exactforest.engine.jobs.check", None)  # None makes the import fail.
    with open_empty_project(), pytest.raises(QgsProcessingException, match="absent-learner"):
        run_algorithm("check", **add_survey_layers(tmp_path).parameters)
