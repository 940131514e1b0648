"""The plugin class that QGIS instantiates.

This module imports only QGIS and the standard library, so it loads quickly and even when packages are missing. It runs
on Python 3.9, so that it can report an unsupported Python version.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsProject
from qgis.PyQt.QtCore import QLocale, Qt, QTranslator
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QMessageBox

from ..engine.runtime import requirements
from ..engine.runtime.messages import set_translator
from . import ICON_PATH, PLUGIN_DIRECTORY, PLUGIN_NAME, packages
from .layer_properties import RESULT_PROPERTY, STROKES_RESULT_KEY, get_project_strokes_path

if TYPE_CHECKING:
    from qgis.gui import QgisInterface

    from ..processing_provider.provider import ExactForestProvider
    from ..ui.dock import ExactForestDock

_DOCK_WIDTH_IN_CHARACTERS = 60


def install_translator(language: str) -> None:
    """Route `tr` through the compiled catalogue for the locale name `language`, if there is one."""
    translator = QTranslator()
    catalogue_directory = str(PLUGIN_DIRECTORY / "i18n")
    if language and translator.load(QLocale(language), "exactforest", prefix="_", directory=catalogue_directory):
        set_translator(lambda text: translator.translate("exactforest", text.encode()) or text)


class ExactForestPlugin:
    """Registers the Processing provider and the menu action. The dock is created on first use."""

    def __init__(self, iface: QgisInterface) -> None:
        self.iface = iface
        self.action: QAction | None = None
        self.dock: ExactForestDock | None = None
        self.provider: ExactForestProvider | None = None
        install_translator(QgsApplication.instance().translation())
        packages.extend_sys_path()

    def initProcessing(self) -> None:
        if requirements.is_python_outdated():
            message = " ".join(requirements.describe_unmet_requirements())
            QgsMessageLog.logMessage(message, PLUGIN_NAME, Qgis.MessageLevel.Critical)
            return
        # This import must follow `install_translator`, because option labels are translated at import time.
        from ..processing_provider.provider import ExactForestProvider

        self.provider = ExactForestProvider()
        QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        self.action = QAction(QIcon(ICON_PATH), PLUGIN_NAME, self.iface.mainWindow())
        self.action.setCheckable(True)
        self.action.triggered.connect(self._open_dock)
        self.iface.addToolBarIcon(self.action)
        self.iface.rasterMenu().addAction(self.action)
        self.iface.projectRead.connect(self._on_project_read)

    def unload(self) -> None:
        if self.dock is not None:
            self.dock.shut_down()
            self.iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
        if self.action is not None:
            self.iface.projectRead.disconnect(self._on_project_read)
            self.iface.removeToolBarIcon(self.action)
            self.iface.rasterMenu().removeAction(self.action)
            self.action.deleteLater()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)

    def _on_project_read(self) -> None:
        """Open the dock for a project with strokes, because the dock applies them to the displayed prediction."""
        if _has_strokes(QgsProject.instance()):
            self._open_dock()

    def _open_dock(self) -> None:
        """Create the dock unless it exists. From then on the action toggles its visibility."""
        if self.dock is not None:
            return
        if packages.needs_newer_qgis():
            message = "\n\n".join(requirements.describe_unmet_requirements())
            QMessageBox.warning(self.iface.mainWindow(), PLUGIN_NAME, message)
            if self.action is not None:
                self.action.setChecked(False)
            return

        from ..ui.dock import ExactForestDock

        self.dock = ExactForestDock(self.iface)
        self.iface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock, tabifyWith=[], raiseTab=True)
        dock_width = _DOCK_WIDTH_IN_CHARACTERS * self.dock.fontMetrics().averageCharWidth()
        self.iface.mainWindow().resizeDocks([self.dock], [dock_width], Qt.Orientation.Horizontal)
        self.dock.setToggleVisibilityAction(self.action)


def _has_strokes(project: QgsProject) -> bool:
    """Return whether `project` has a stroke layer or a strokes file."""
    for layer in project.mapLayers().values():
        if str(layer.customProperty(RESULT_PROPERTY)).startswith(STROKES_RESULT_KEY):
            return True
    strokes_path = get_project_strokes_path(project)
    return strokes_path is not None and strokes_path.is_file()
