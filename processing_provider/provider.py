"""The Processing provider `exactforest`."""

from typing import override

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..engine.tasks import TASKS
from ..plugin import ICON_PATH, PLUGIN_NAME
from .algorithm import TaskAlgorithm
from .sheet.algorithm import SheetAlgorithm


class ExactForestProvider(QgsProcessingProvider):
    @override
    def id(self) -> str:
        return "exactforest"

    @override
    def name(self) -> str:
        return PLUGIN_NAME

    @override
    def icon(self) -> QIcon:
        return QIcon(ICON_PATH)

    @override
    def svgIconPath(self) -> str:
        return ICON_PATH

    @override
    def loadAlgorithms(self) -> None:
        for task in TASKS.values():
            self.addAlgorithm(TaskAlgorithm(task))
        self.addAlgorithm(SheetAlgorithm())

    @override
    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    @override
    def supportedOutputRasterLayerFormatAndExtensions(self) -> list[tuple[str, str]]:
        """Return (driver, extension) pairs. QGIS 4 calls this in place of `supportedOutputRasterLayerExtensions`."""
        return [("GTiff", extension) for extension in self.supportedOutputRasterLayerExtensions()]

    @override
    def supportedOutputVectorLayerExtensions(self) -> list[str]:
        return ["gpkg", "gpx"]

    @override
    def defaultVectorFileExtension(self, hasGeometry: bool = True) -> str:
        return "gpkg"

    @override
    def supportsNonFileBasedOutput(self) -> bool:
        return False
