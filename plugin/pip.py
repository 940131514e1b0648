"""Execution of pip in a subprocess, with QGIS's interpreter and proxy settings. Runs on Python 3.9."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from qgis.core import QgsNetworkAccessManager
from qgis.PyQt.QtCore import QProcess, QProcessEnvironment
from qgis.PyQt.QtNetwork import QNetworkProxy

from ..engine.runtime.errors import Cancelled, UserError
from ..engine.runtime.messages import tr
from ..engine.runtime.redaction import redact_text

_MIN_PIP_VERSION = (22, 2)  # The first release with `--dry-run --report`.
_POLL_INTERVAL_MS = 200


class _ProcessResult(NamedTuple):
    is_success: bool
    output: str  # The standard output after a success, and the standard error after a failure.


def get_proxy_environment() -> dict[str, str]:
    """Return QGIS's proxy settings as environment variables, or {} for the system proxy, which pip detects itself.

    The proxy URL may contain a password, and a command line would expose it to the other users of the machine.
    """
    network_manager = QgsNetworkAccessManager.instance()
    proxy = network_manager.fallbackProxy()
    if network_manager.useSystemProxy() or not proxy.hostName():
        return {}
    scheme = "socks5h" if proxy.type() == QNetworkProxy.ProxyType.Socks5Proxy else "http"
    user_info = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    proxy_url = f"{scheme}://{user_info}{proxy.hostName()}:{proxy.port()}"
    excluded_urls = [*network_manager.noProxyList(), *network_manager.excludeList()]
    excluded_hosts = [host for url in excluded_urls if (host := urlsplit(url).hostname)]
    return {"http_proxy": proxy_url, "https_proxy": proxy_url, "no_proxy": ",".join(excluded_hosts)}


class PipRunner:
    """Runs pip with `environment_variables` added. Its methods raise `Cancelled` once `is_cancelled()` is true."""

    def __init__(
        self, temporary_directory: Path, environment_variables: Mapping[str, str], is_cancelled: Callable[[], bool]
    ) -> None:
        self._temporary_directory = temporary_directory
        self._environment_variables = environment_variables
        self._is_cancelled = is_cancelled
        self._python_path = list(sys.path)

    def bootstrap(self) -> None:
        """Install a usable pip into the temporary directory if the interpreter's is absent or outdated."""
        if not self._get_pip_version():
            self._install_bundled_pip()
        pip_version = self._get_pip_version()
        if not pip_version:
            message = tr(
                "The Python of QGIS has no pip. Install it with your system's package manager (on Debian and Ubuntu: "
                "sudo apt install python3-pip), and click Install again."
            )
            raise UserError(message)
        if pip_version < _MIN_PIP_VERSION:
            upgrade_directory = str(self._temporary_directory / "upgraded")
            self.install("--target", upgrade_directory, "pip")
            self._python_path.insert(0, upgrade_directory)

    def install(self, *arguments: str) -> None:
        """Run `pip install` with `arguments`, accepting only wheels. Raise `UserError` if it fails."""
        result = self._run_module("pip", "install", "--quiet", "--no-input", "--only-binary=:all:", *arguments)
        if not result.is_success:
            message = tr("The installation failed. Check the connection, or follow the manual steps. pip said: {cause}")
            last_line = result.output.splitlines()[-1]
            raise UserError(message.format(cause=redact_text(last_line)))

    def _install_bundled_pip(self) -> None:
        root_directory = self._temporary_directory / "bundled"
        self._run_module("ensurepip", "--root", str(root_directory))
        site_directories = [str(path.parents[1]) for path in root_directory.glob("**/pip/__main__.py")]
        self._python_path = site_directories + self._python_path

    def _get_pip_version(self) -> tuple[int, ...]:
        """Return (major, minor), or () if pip is not installed."""
        match = re.match(r"pip (\d+)\.(\d+)", self._run_module("pip", "--version").output)
        return tuple(map(int, match.groups())) if match else ()

    def _run_module(self, module_name: str, *arguments: str) -> _ProcessResult:
        """Run `python -m module_name` with `arguments`, and wait until it exits."""
        process = QProcess()
        start_python(process, ["-m", module_name, *arguments], self._python_path, self._environment_variables)
        while not process.waitForFinished(_POLL_INTERVAL_MS) and process.state() != QProcess.ProcessState.NotRunning:
            if self._is_cancelled():
                process.kill()
                process.waitForFinished()
                raise Cancelled

        has_process_error = process.error() in (QProcess.ProcessError.FailedToStart, QProcess.ProcessError.Crashed)
        is_success = process.exitCode() == 0 and not has_process_error
        raw_output = process.readAllStandardOutput() if is_success else process.readAllStandardError()
        output = bytes(raw_output).decode(errors="replace").strip()
        return _ProcessResult(is_success, output or process.errorString())


def start_python(
    process: QProcess, arguments: Sequence[str], python_path: Sequence[str], environment_variables: Mapping[str, str]
) -> None:
    """Start QGIS's interpreter in `process`, with `python_path` as its path and `environment_variables` added."""
    environment = QProcessEnvironment.systemEnvironment()
    for name, value in environment_variables.items():
        environment.insert(name, value)
    environment.insert("PYTHONPATH", os.pathsep.join(python_path))
    process.setProcessEnvironment(environment)
    process.start(_find_python_executable(), list(arguments))


def _find_python_executable() -> str:
    """Return the path of QGIS's Python interpreter. On Windows and macOS, `sys.executable` is QGIS itself."""
    executable_directory = Path(sys.executable).parent
    directories = (Path(sys.prefix, "bin"), sys.prefix, executable_directory, executable_directory / "bin")
    search_path = os.pathsep.join(map(str, directories))
    executable_names = [f"python3.{sys.version_info.minor}", "python3", "python"]
    if sys.platform == "darwin":
        executable_names.reverse()  # In the macOS bundle, only `python` locates its standard library.
    for executable_name in executable_names:
        if executable_path := shutil.which(executable_name, path=search_path):
            return executable_path
    raise UserError(tr("The Python of QGIS was not found. Follow the manual steps."))
