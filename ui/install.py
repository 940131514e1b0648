"""The panel that reports missing or broken Python packages, and installs them or shows how to do so manually."""

from collections.abc import Sequence
from contextlib import suppress
from html import escape

from qgis.core import QgsApplication, QgsTask
from qgis.gui import QgsMessageViewer
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QProcess, pyqtSignal
from qgis.PyQt.QtWidgets import QProgressBar, QPushButton, QWidget

from ..engine.runtime import requirements
from ..engine.runtime.errors import Cancelled, UserError
from ..engine.runtime.messages import tr
from ..plugin import PLUGIN_NAME, packages
from ..plugin.pip import get_proxy_environment
from .widgets import (
    ERROR_ICON,
    INFO_ICON,
    STRETCH,
    WARNING_ICON,
    MessageList,
    create_column_layout,
    create_row_layout,
)

_MACOS_PYTHON_PATH = "/Applications/QGIS.app/Contents/MacOS/python"


def format_install_instructions(package_names: list[str], broken_names: Sequence[str] = ()) -> str:
    """Return HTML instructions for installing `package_names` or, if there are none, reinstalling `broken_names`."""
    if package_names:
        # The pins prevent pip from replacing the packages that QGIS bundles.
        pip_arguments = escape(" ".join(["-m pip install --upgrade", *package_names, *packages.get_core_pins()]))
        conda_arguments = " ".join(package_names)
    else:
        conda_arguments = " ".join(["--force-reinstall", *broken_names])
        pip_arguments = f"-m pip install --no-deps {conda_arguments}"
    sections = [
        _format_platform_section(
            "Windows",
            instruction=tr("Open the OSGeo4W Shell from the Start menu and run:"),
            command=f"python {pip_arguments}",
        ),
        _format_platform_section(
            "macOS",
            instruction=tr("Open Terminal and run this, with the name of your QGIS application:"),
            command=f"{_MACOS_PYTHON_PATH} {pip_arguments}",
        ),
        _format_platform_section(
            "Linux",
            instruction=tr("Open a terminal and run this. It writes only to your home folder:"),
            command=f"python3 {pip_arguments} --user --break-system-packages",
        ),
        _format_platform_section(
            "conda",
            instruction=tr("In the environment that holds QGIS, run:"),
            command=f"conda install -c conda-forge {conda_arguments}",
        ),
    ]
    return "".join(sections) + f"<p>{tr('Then restart QGIS.')}</p>"


def _format_platform_section(platform: str, instruction: str, command: str) -> str:
    return f"<h3>{platform}</h3><p>{instruction}</p><p><code>{command}</code></p>"


def _find_packages_to_install() -> list[str]:
    return packages.find_missing_packages() + requirements.find_outdated_libraries()


class InstallerPanel(QWidget):
    """A panel that is hidden unless a required package is missing, outdated or broken."""

    installed = pyqtSignal()
    probe_finished = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._install_task: QgsTask | None = None
        self._broken_names: list[str] = []
        self.message_list = MessageList()
        self.progress_bar = QProgressBar(maximum=0)  # An empty range selects the busy indicator.
        self.install_button = QPushButton(tr("Install"))
        self.install_button.clicked.connect(self._start_installation)
        instructions_button = QPushButton(tr("Manual steps…"))
        instructions_button.clicked.connect(self._show_instructions)

        button_row = create_row_layout(STRETCH, instructions_button, self.install_button)
        self.setLayout(create_column_layout(self.message_list, self.progress_bar, button_row))
        self.layout().setContentsMargins(6, 4, 6, 4)
        self._check_packages()

        self._probe_process = QProcess(self)
        self._probe_process.finished.connect(self._on_probe_finished)
        with suppress(UserError):  # Without an interpreter to start, a run still reports a broken package.
            packages.start_import_probe(self._probe_process)

    def cancel_installation(self) -> None:
        if self._install_task is not None:
            self._install_task.cancel()
        self._probe_process.blockSignals(True)
        self._probe_process.kill()
        self._probe_process.waitForFinished()

    def _on_probe_finished(self) -> None:
        self._broken_names = packages.read_broken_packages(self._probe_process)
        if self._broken_names and self._install_task is None:
            self._check_packages()
            self.show()
        self.probe_finished.emit()

    def _check_packages(self) -> None:
        self.message_list.clear()
        self.progress_bar.hide()
        self.install_button.setEnabled(True)
        if package_names := _find_packages_to_install():
            message = tr(
                "Exact Forest needs these Python packages, or newer versions of them: {names}. "
                "Install downloads them into your QGIS profile and changes no file of QGIS itself."
            )
            self.message_list.add_message(WARNING_ICON, message.format(names=", ".join(package_names)))
        if self._broken_names:
            message = tr(
                "These Python packages are installed, but cannot be imported: {names}. "
                "Repair downloads fresh copies into your QGIS profile and changes no file of QGIS itself."
            )
            self.message_list.add_message(WARNING_ICON, message.format(names=", ".join(self._broken_names)))
            self.install_button.setText(tr("Repair"))
        elif not package_names:
            self.hide()

    def _start_installation(self) -> None:
        self.install_button.setEnabled(False)
        self.progress_bar.show()
        proxy_environment = get_proxy_environment()
        self._install_task = QgsTask.fromFunction(
            tr("Installing Python packages"),
            lambda task: packages.install_packages(task.isCanceled, proxy_environment, self._broken_names),
            on_finished=self._on_installation_finished,
        )
        QgsApplication.taskManager().addTask(self._install_task)

    def _on_installation_finished(self, error: Exception | None, result: None = None) -> None:
        if sip.isdeleted(self):
            return
        self._install_task = None
        self._check_packages()
        if error is not None:
            if not isinstance(error, Cancelled):
                self.message_list.add_message(ERROR_ICON, str(error))
        elif self._broken_names or requirements.find_outdated_libraries():  # The old files may be imported already.
            self.message_list.clear()
            self.message_list.add_message(INFO_ICON, tr("The packages are installed. Restart QGIS to use them."))
            self.install_button.setEnabled(False)
        else:
            self.installed.emit()

    def _show_instructions(self) -> None:
        viewer = QgsMessageViewer(self)
        viewer.setTitle(PLUGIN_NAME)
        viewer.setMessageAsHtml(format_install_instructions(_find_packages_to_install(), self._broken_names))
        viewer.resize(680, 480)
        viewer.show()
