"""Conversion of Processing's CRSs, extents and datum transformations to the engine's types."""

import re

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsProcessingContext,
    QgsProcessingParameterDefinition,
    QgsProcessingParameters,
    QgsReadWriteContext,
)
from qgis.PyQt.QtXml import QDomDocument, QDomElement

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.settings.sources import DatumTransformations, Extent

# Matches "west,east,south,north [CRS]".
_EXTENT_WITH_CRS_PATTERN = re.compile(r"[-+\d.,eE\s]+\[\s*(?P<crs>\S.*)\]\s*", re.DOTALL)


def crs_to_wkt(crs: QgsCoordinateReferenceSystem) -> str:
    return crs.toWkt(Qgis.CrsWktVariant.Preferred)


def read_crs_parameter(
    definition: QgsProcessingParameterDefinition, value: object, context: QgsProcessingContext
) -> str:
    """Return the CRS parameter `value` as WKT. Raise `UserError` for a string that does not define a CRS."""
    crs = QgsProcessingParameters.parameterAsCrs(definition, value, context)
    # An empty CRS widget gives an invalid CRS object, which means "unset" and converts to "".
    if crs.isValid() or isinstance(value, QgsCoordinateReferenceSystem):
        return crs_to_wkt(crs)
    return crs_to_wkt(_parse_crs(str(value)))


def read_extent_parameter(
    definition: QgsProcessingParameterDefinition, value: object, context: QgsProcessingContext
) -> Extent:
    """Return the extent parameter `value`. Raise `UserError` if its coordinates or its CRS are invalid."""
    rectangle = QgsProcessingParameters.parameterAsExtent(definition, value, context)
    if rectangle.isNull():
        message = tr("“{value}” is not an extent. Write west,east,south,north and the CRS, such as [EPSG:4326].")
        raise UserError(message.format(value=value))
    if isinstance(value, str) and (match := _EXTENT_WITH_CRS_PATTERN.fullmatch(value)):
        crs = _parse_crs(match["crs"])  # QGIS would silently replace an unknown CRS with the project's.
    else:
        crs = QgsProcessingParameters.parameterAsExtentCrs(definition, value, context)
    return Extent(
        west=rectangle.xMinimum(),
        south=rectangle.yMinimum(),
        east=rectangle.xMaximum(),
        north=rectangle.yMaximum(),
        crs=crs_to_wkt(crs),
    )


def read_datum_transformations(context: QgsProcessingContext) -> DatumTransformations:
    """Return (source WKT, destination WKT, PROJ operation) for each datum transformation in `context`."""
    # `QgsCoordinateTransformContext.coordinateOperations` returns "" for a CRS without an authority code, so the
    # CRSs are read from the context's XML.
    document = QDomDocument()
    root_element = document.createElement("root")
    context.transformContext().writeXml(root_element, QgsReadWriteContext())
    nodes = root_element.elementsByTagName("srcDest")
    transformations = []
    for index in range(nodes.count()):
        element = nodes.item(index).toElement()
        source_wkt = _read_crs_element(element.firstChildElement("src"))
        destination_wkt = _read_crs_element(element.firstChildElement("dest"))
        transformations.append((source_wkt, destination_wkt, element.attribute("coordinateOp")))
    return tuple(transformations)


def _parse_crs(text: str) -> QgsCoordinateReferenceSystem:
    crs = QgsCoordinateReferenceSystem(text)
    if not (crs.isValid() or crs.createFromUserInput(text)):
        raise UserError(tr("“{crs}” is not a CRS. Give a code such as EPSG:4326.").format(crs=text))
    return crs


def _read_crs_element(element: QDomElement) -> str:
    crs = QgsCoordinateReferenceSystem()
    crs.readXml(element)
    return crs_to_wkt(crs)
