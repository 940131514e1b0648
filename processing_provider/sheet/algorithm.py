"""The algorithm `exactforest:sheet`. It is not a task of the engine, because only QGIS can render a layout."""

from pathlib import Path
from typing import Any, override

from qgis.core import (
    Qgis,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputString,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from ...engine.runtime.errors import Cancelled, UserError
from ...engine.runtime.messages import tr
from ...engine.settings.sources import RasterSource
from ..base import BaseAlgorithm
from ..feedback import ProcessingFeedbackAdapter
from ..keys import ParameterValues, ProcessingResults
from ..parameters import RedactingRasterLayerParameter
from ..rasters import create_raster_source
from ..values import evaluate_parameter
from .export import export_sheet
from .options import SheetOptions
from .paper import PAPER_SIZES_MM
from .project import add_sheet_to_project

SHEET_ALGORITHM_NAME = "sheet"


class SheetAlgorithm(BaseAlgorithm):
    _elevation: RasterSource | None = None
    _preparation_error: UserError | None = None

    @override
    def createInstance(self) -> "SheetAlgorithm":
        return SheetAlgorithm()

    @override
    def name(self) -> str:
        return SHEET_ALGORITHM_NAME

    @override
    def displayName(self) -> str:
        return tr("Make a sheet to print")

    @override
    def shortHelpString(self) -> str:
        return tr(
            "Draws a class map as a PDF, with its legend, scale, reliability and sources. "
            "In a project it also leaves a print layout that you can edit."
        )

    @override
    def initAlgorithm(self, config: dict[str, Any] | None = None) -> None:
        definitions = (
            QgsProcessingParameterFile("RUN", tr("Run folder"), behavior=Qgis.ProcessingFileParameterBehavior.Folder),
            QgsProcessingParameterString("TITLE", tr("Title"), optional=True),
            QgsProcessingParameterString("AUTHOR", tr("Author"), optional=True),
            QgsProcessingParameterNumber("SCALE", tr("Scale, such as 50000 for 1:50 000"), optional=True, minValue=0),
            QgsProcessingParameterString("CREDITS", tr("Credits"), optional=True),
            RedactingRasterLayerParameter("ELEVATION", tr("Elevation model"), optional=True),
            QgsProcessingParameterMultipleLayers(
                "SECTIONS", tr("Cross-sections"), Qgis.ProcessingSourceType.File, optional=True
            ),
            QgsProcessingParameterEnum("PAPER", tr("Paper"), [tr("Automatic"), *PAPER_SIZES_MM], defaultValue=0),
            QgsProcessingParameterFileDestination("OUTPUT", tr("Sheet"), fileFilter="PDF (*.pdf)"),
        )
        for definition in definitions:
            self.addParameter(definition)
        self.addOutput(QgsProcessingOutputString("LAYOUT", tr("Layout")))

    @override
    def prepareAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """Read the elevation layer's state on the main thread."""
        try:
            self._elevation = self._read_elevation(parameters, context)
        except UserError as error:
            # An exception raised here would reach scripts and models without its message, so it is deferred.
            self._preparation_error = error
        return True

    @override
    def processAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> ProcessingResults:
        self._options = SheetOptions(
            title=self.parameterAsString(parameters, "TITLE", context),
            author=self.parameterAsString(parameters, "AUTHOR", context),
            credits=self.parameterAsString(parameters, "CREDITS", context),
            scale=self.parameterAsDouble(parameters, "SCALE", context) or None,
            paper_name=self._read_paper_name(parameters, context),
            elevation=self._elevation,
            section_paths=self._read_section_paths(parameters, context),
        )
        try:
            if self._preparation_error is not None:
                raise self._preparation_error
            self._pdf_path, self._content = export_sheet(
                Path(self.parameterAsFile(parameters, "RUN", context)),
                self._read_output_path(parameters, context),
                self._options,
                context.transformContext(),
                ProcessingFeedbackAdapter(feedback),
                keep_layer_files=context.project() is not None,
            )
        except UserError as error:
            raise QgsProcessingException(str(error)) from None
        except Cancelled:
            raise QgsProcessingException(tr("Cancelled.")) from None
        return {"OUTPUT": str(self._pdf_path), "LAYOUT": ""}

    @override
    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> ProcessingResults:
        project = context.project()
        layout_name = "" if project is None else add_sheet_to_project(project, self._content, self._options).name()
        return {"OUTPUT": str(self._pdf_path), "LAYOUT": layout_name}

    def _read_output_path(self, parameters: ParameterValues, context: QgsProcessingContext) -> Path | None:
        if evaluate_parameter(parameters.get("OUTPUT"), context) in (None, QgsProcessing.TEMPORARY_OUTPUT):
            return None
        return Path(self.parameterAsFileOutput(parameters, "OUTPUT", context))

    def _read_section_paths(self, parameters: ParameterValues, context: QgsProcessingContext) -> tuple[Path, ...]:
        """Return the files, without the layer that the outputs of `section` name."""
        uris = self.parameterAsFileList(parameters, "SECTIONS", context)
        return tuple(Path(uri.partition("|layername=")[0]) for uri in uris if uri)

    def _read_paper_name(self, parameters: ParameterValues, context: QgsProcessingContext) -> str | None:
        paper_names = [None, *PAPER_SIZES_MM]  # The first choice is "Automatic".
        return paper_names[self.parameterAsEnum(parameters, "PAPER", context)]

    def _read_elevation(self, parameters: ParameterValues, context: QgsProcessingContext) -> RasterSource | None:
        layer = self.parameterAsRasterLayer(parameters, "ELEVATION", context)
        return None if layer is None else create_raster_source(layer, context)
