"""Loading of an example's files and runs into a QGIS project."""

from pathlib import Path

from qgis.core import (
    QgsFontMarkerSymbolLayer,
    QgsLayerTreeGroup,
    QgsProject,
    QgsProperty,
    QgsRasterLayer,
    QgsReferencedRectangle,
    QgsSymbolLayer,
    QgsVectorLayer,
)
from qgis.PyQt.QtGui import QColor

from ..engine.results import ClassRun
from ..engine.tasks import PREDICT
from ..plugin.layer_properties import RESULT_PROPERTY
from ..processing_provider.groups import add_layer_group, add_run_group
from ..processing_provider.keys import to_processing_results
from .files import ExamplePaths


def add_input_layers(
    project: QgsProject, group_name: str, paths: ExamplePaths
) -> tuple[list[QgsRasterLayer], QgsVectorLayer]:
    """Add the predictors and the stations to `project` as a group, and return their layers."""
    station_layer = QgsVectorLayer(str(paths.stations), paths.stations.stem)
    predictor_layers = [QgsRasterLayer(str(path), path.stem) for path in paths.predictors]
    add_layer_group(project, group_name, [station_layer, *predictor_layers])
    return predictor_layers, station_layer


def add_evidence_layers(
    project: QgsProject, group_name: str, paths: ExamplePaths
) -> tuple[QgsLayerTreeGroup, dict[str, QgsVectorLayer]]:
    """Add a group with the bedding as strike and dip symbols, the fault and, hidden, the prior map and second day.

    Return the group, and the layers of `paths.evidence` under the same keys.
    """
    layers = {option_name: QgsVectorLayer(str(path), path.stem) for option_name, path in paths.evidence.items()}
    bedding_marker = QgsFontMarkerSymbolLayer("Sans Serif", "⊥", pointSize=4, color=QColor("black"))
    bedding_marker.setDataDefinedProperty(QgsSymbolLayer.Property.Angle, QgsProperty.fromField("dip_direction"))
    layers["bedding"].renderer().symbol().changeSymbolLayer(0, bedding_marker)
    second_day_layer = QgsVectorLayer(str(paths.second_day), "second_day")
    group = add_layer_group(project, group_name, [second_day_layer, *layers.values()])
    for layer in (second_day_layer, layers["old_map"]):
        group.findLayer(layer).setItemVisibilityChecked(False)
    return group, layers


def save_project(project_path: Path, title: str, paths: ExamplePaths, runs_by_name: dict[str, ClassRun]) -> None:
    """Write a project with the example's inputs, its true map, and a group for each of `runs_by_name`."""
    project = QgsProject()
    predictor_layers, _ = add_input_layers(project, title, paths)
    true_map_layer = project.addMapLayer(QgsRasterLayer(str(paths.true_map), "True map"))
    true_map_layer.setCustomProperty(RESULT_PROPERTY, "TRUTH")  # The dock does not offer a result as a predictor.
    for group_name, run in runs_by_name.items():
        add_run_group(project, group_name, to_processing_results(PREDICT, run))
    if paths.evidence:
        add_evidence_layers(project, "Evidence", paths)

    reference_layer = predictor_layers[0]
    project.setCrs(reference_layer.crs())
    project.viewSettings().setDefaultViewExtent(QgsReferencedRectangle(reference_layer.extent(), project.crs()))
    if not project.write(str(project_path)):
        raise SystemExit(project.error())
    project.clear()
