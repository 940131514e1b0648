"""Paper sizes, and the extent and scale of the map."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

from qgis.core import (
    Qgis,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
    QgsUnitTypes,
)

from ...engine.runtime.units import round_up_to_step

if TYPE_CHECKING:
    from ...engine.sheet.content import SheetContent


class Size(NamedTuple):
    width: float
    height: float


# Landscape sizes. Only append to this table, because Processing models store the index.
PAPER_SIZES_MM = {
    "A4": Size(297, 210),
    "A3": Size(420, 297),
    "A2": Size(594, 420),
    "A1": Size(841, 594),
    "A0": Size(1189, 841),
}

_SCALE_MANTISSAS = (
    1,
    1.1,
    1.2,
    1.25,
    1.4,
    1.5,
    1.6,
    1.8,
    2,
    2.2,
    2.5,
    2.8,
    3,
    3.5,
    4,
    4.5,
    5,
    5.5,
    6,
    6.5,
    7,
    7.5,
    8,
    9,
)
_MAX_ROTATED_AREA_FRACTION = 0.65  # Of the area of the frame that has north up.
_OUTLINE_DENSIFICATION = 20  # The vertices added to each side before reprojection.
_MAX_SCALE_DISTORTION = 0.02
_UTM_NORTH_EPSG_BASE = 32600
_UTM_SOUTH_EPSG_BASE = 32700


@dataclass(frozen=True)
class MapExtent:
    """The frame of the map, in a CRS whose scale is nearly uniform."""

    crs: QgsCoordinateReferenceSystem
    rectangle: QgsRectangle  # The frame's centre and size, before its rotation.
    rotation: float = 0  # Of the map within the frame, in degrees clockwise.

    @classmethod
    def from_content(cls, content: "SheetContent", project: QgsProject) -> Self:
        """Return the smallest frame around the mapped cells, which is rotated only if that saves much paper.

        It is in the UTM zone if the map's CRS is geographic or, like Web Mercator, distorts distances.
        """
        grid = content.grid
        crs = QgsCoordinateReferenceSystem.fromWkt(grid.crs)
        outline = QgsGeometry.fromWkt(content.outline_wkt)
        nominal_width_m = cls(crs, QgsRectangle(*grid.bounds)).size_m.width
        true_width_m = grid.shape[1] * grid.cell_size_m[1]
        if crs.isGeographic() or not math.isclose(nominal_width_m, true_width_m, rel_tol=_MAX_SCALE_DISTORTION):
            to_wgs84 = QgsCoordinateTransform(crs, QgsCoordinateReferenceSystem("EPSG:4326"), project)
            utm_crs = _get_utm_crs(to_wgs84.transform(outline.boundingBox().center()))
            outline = outline.densifyByCount(_OUTLINE_DENSIFICATION)
            outline.transform(QgsCoordinateTransform(crs, utm_crs, project))
            crs = utm_crs

        rectangle = outline.boundingBox()
        _, rotated_area, azimuth, _, _ = outline.orientedMinimumBoundingBox()
        if rotated_area > _MAX_ROTATED_AREA_FRACTION * rectangle.area():
            return cls(crs, rectangle)
        rotation = (45 - azimuth) % 90 - 45
        outline.rotate(rotation, rectangle.center())
        frame = outline.boundingBox()
        centre = QgsGeometry.fromPointXY(frame.center())
        centre.rotate(-rotation, rectangle.center())
        return cls(crs, QgsRectangle.fromCenterAndSize(centre.asPoint(), frame.width(), frame.height()), rotation)

    @property
    def metres_per_unit(self) -> float:
        return QgsUnitTypes.fromUnitToUnitFactor(self.crs.mapUnits(), Qgis.DistanceUnit.Meters)

    @property
    def size_m(self) -> Size:
        return Size(self.rectangle.width() * self.metres_per_unit, self.rectangle.height() * self.metres_per_unit)

    def compute_exact_scale(self, max_size_mm: Size) -> float:
        """Return the denominator of the scale at which the extent just fits in `max_size_mm`."""
        return 1000 * max(self.size_m.width / max_size_mm.width, self.size_m.height / max_size_mm.height)

    def compute_scale(self, max_size_mm: Size) -> float:
        """Return the denominator of the largest round scale at which the extent fits in `max_size_mm`."""
        return round_up_scale(self.compute_exact_scale(max_size_mm))

    def compute_size_mm(self, scale: float) -> Size:
        """Return the printed size of the extent at the scale 1:`scale`."""
        return Size(1000 * self.size_m.width / scale, 1000 * self.size_m.height / scale)


def round_up_scale(scale: float) -> float:
    return round_up_to_step(scale, _SCALE_MANTISSAS)


def format_scale(scale: float) -> str:
    """Return the representative fraction of the denominator `scale`, such as "1:50 000"."""
    return f"1:{scale:,.0f}".replace(",", " ")


def _get_utm_crs(wgs84_point: QgsPointXY) -> QgsCoordinateReferenceSystem:
    zone = int((wgs84_point.x() + 180) % 360 // 6) + 1
    epsg_base = _UTM_NORTH_EPSG_BASE if wgs84_point.y() >= 0 else _UTM_SOUTH_EPSG_BASE
    return QgsCoordinateReferenceSystem.fromEpsgId(epsg_base + zone)
