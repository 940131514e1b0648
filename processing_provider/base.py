"""The base class of the provider's algorithms."""

from typing import Any, override

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext
from qgis.PyQt.QtGui import QIcon

from ..engine.runtime.redaction import redact_text, redact_values
from ..plugin import ICON_PATH
from .keys import ParameterValues


class BaseAlgorithm(QgsProcessingAlgorithm):
    """Provides the plugin's icon, and removes credentials from validation errors and from Processing's history.

    Processing's log is written from the parameter definitions, so a subclass must also declare each layer parameter
    with one of the redacting classes in `parameters`.
    """

    @override
    def icon(self) -> QIcon:
        return QIcon(ICON_PATH)

    @override
    def svgIconPath(self) -> str:
        return ICON_PATH

    @override
    def checkParameterValues(self, parameters: ParameterValues, context: QgsProcessingContext) -> tuple[bool, str]:
        is_valid, message = super().checkParameterValues(parameters, context)
        return is_valid, redact_text(message)

    @override
    def asMap(self, parameters: ParameterValues, context: QgsProcessingContext) -> dict[str, Any]:
        return redact_values(super().asMap(parameters, context))

    @override
    def asQgisProcessCommand(self, parameters: ParameterValues, context: QgsProcessingContext) -> tuple[str, bool]:
        command, is_supported = super().asQgisProcessCommand(parameters, context)
        return redact_text(command), is_supported
