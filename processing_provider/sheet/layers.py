"""Loading of the sheet's map layers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from qgis.core import QgsBilinearRasterResampler, QgsFillSymbol, QgsMapLayer, QgsRasterLayer, QgsVectorLayer

from ...engine.report.run_summary import get_target_name
from ...engine.runtime.messages import tr
from . import styles
from .fault_styles import style_fault_layer

if TYPE_CHECKING:
    from ...engine.sheet.content import LegendUnit, SheetContent, Topography


@dataclass(frozen=True)
class SheetLayers:
    polygon_layers: list[QgsVectorLayer]  # The cover, if there is any, and then the units.
    contacts: QgsVectorLayer | None
    observation_layers: list[QgsVectorLayer]  # Bedding, stations and faults.
    section_lines: QgsVectorLayer | None
    mask_overlay: QgsRasterLayer | None
    hillshade: QgsRasterLayer | None
    contours: QgsVectorLayer | None
    reliability: QgsRasterLayer
    unit_labels: dict[str, str]  # The map label of each unit, by unit name.

    @property
    def main_map_layers(self) -> list[QgsMapLayer]:
        """The layers of the main map, top to bottom. The translucent cover dims the contacts that it conceals."""
        *cover_layers, unit_layer = self.polygon_layers
        overlays = (self.section_lines, *self.observation_layers, self.mask_overlay, *cover_layers)
        layers = (*overlays, self.contacts, self.contours, self.hillshade, unit_layer)
        return [layer for layer in layers if layer is not None]

    @property
    def all_layers(self) -> list[QgsMapLayer]:
        return [*self.main_map_layers, self.reliability]


class _PolygonLayer(NamedTuple):
    layer: QgsVectorLayer
    units: list["LegendUnit"]
    create_fill: Callable[[str], QgsFillSymbol]


def load_sheet_layers(content: "SheetContent") -> SheetLayers:
    """Load and style the files in `content`. Empty contact and observation layers are omitted."""
    polygon_layers = _load_polygon_layers(content)
    unit_labels = content.unit_labels
    for layer, units, create_fill in polygon_layers:
        styles.style_unit_layer(layer, units, create_fill, unit_labels)

    overlay_path = content.extrapolation_overlay_path
    lines_path = content.section_lines_path
    return SheetLayers(
        polygon_layers=[polygon_layer.layer for polygon_layer in polygon_layers],
        contacts=_load_contact_layer(content),
        observation_layers=_load_observation_layers(content.observation_paths),
        section_lines=_load_vector_layer(lines_path, "trace", tr("Line of section")) if lines_path else None,
        mask_overlay=_load_raster_layer(overlay_path, tr("Extrapolation zone")) if overlay_path else None,
        hillshade=_load_hillshade_layer(content.topography.relief_path) if content.topography else None,
        contours=_load_contour_layer(content.topography) if content.topography else None,
        reliability=_load_raster_layer(content.reliability_path, tr("Reliability")),
        unit_labels=unit_labels,
    )


def _load_polygon_layers(content: "SheetContent") -> list[_PolygonLayer]:
    """Return the cover and bedrock layers if `content` has a cover overlay, and otherwise one layer of all units."""
    if content.cover_path is None:
        layer_name = get_target_name(content.metadata) if content.has_binned_classes else tr("Units")
        return [_load_polygon_layer(content.polygons_path, layer_name, content.units, styles.create_solid_fill)]
    cover_units = [unit for unit in content.units if unit.is_cover]
    bedrock_units = [unit for unit in content.units if not unit.is_cover]
    return [
        _load_polygon_layer(content.cover_path, tr("Cover"), cover_units, styles.create_stippled_fill),
        _load_polygon_layer(content.polygons_path, tr("Bedrock"), bedrock_units, styles.create_solid_fill),
    ]


def _load_polygon_layer(
    path: Path, layer_name: str, units: list["LegendUnit"], create_fill: Callable[[str], QgsFillSymbol]
) -> _PolygonLayer:
    layer = _load_vector_layer(path, "units", layer_name)
    class_names = styles.get_unique_values(layer, "class")  # A unit of the class table may have no polygons.
    return _PolygonLayer(layer, [unit for unit in units if unit.name in class_names], create_fill)


def _load_contact_layer(content: "SheetContent") -> QgsVectorLayer | None:
    layer_name = tr("Boundary between classes") if content.has_binned_classes else tr("Contacts")
    layer = _load_vector_layer(content.polygons_path, "contacts", layer_name)
    if content.has_binned_classes:
        styles.style_class_boundary_layer(layer)
    else:
        styles.style_contact_layer(layer)
    return layer if layer.featureCount() else None


def _load_observation_layers(paths_by_sublayer: dict[str, Path]) -> list[QgsVectorLayer]:
    layers = []
    for sublayer_name, layer_name, apply_style in (
        ("bedding", tr("Bedding"), styles.style_bedding_layer),
        ("samples", tr("Station"), styles.style_station_layer),
        ("faults", tr("Fault"), style_fault_layer),
    ):
        if sublayer_name in paths_by_sublayer:
            layer = _load_vector_layer(paths_by_sublayer[sublayer_name], sublayer_name, layer_name)
            apply_style(layer)
            layers.append(layer)
    return [layer for layer in layers if layer.featureCount()]


def _load_contour_layer(topography: "Topography") -> QgsVectorLayer | None:
    if topography.contours_path is None:
        return None
    layer_name = tr("Contour, every {interval}").format(interval=topography.contour_interval)
    layer = _load_vector_layer(topography.contours_path, "contours", layer_name)
    styles.style_contour_layer(layer)
    return layer if layer.featureCount() else None


def _load_hillshade_layer(path: Path) -> QgsRasterLayer:
    layer = _load_raster_layer(path, tr("Shaded relief"))
    layer.resampleFilter().setZoomedInResampler(QgsBilinearRasterResampler())
    return layer


def _load_raster_layer(path: Path, layer_name: str) -> QgsRasterLayer:
    options = QgsRasterLayer.LayerOptions()
    options.skipCrsValidation = True
    return QgsRasterLayer(str(path), layer_name, "gdal", options)


def _load_vector_layer(path: Path, sublayer_name: str, layer_name: str) -> QgsVectorLayer:
    options = QgsVectorLayer.LayerOptions()
    options.skipCrsValidation = True
    return QgsVectorLayer(f"{path}|layername={sublayer_name}", layer_name, "ogr", options)
