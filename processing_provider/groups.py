"""Layer tree groups that contain the results of runs."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from qgis.core import QgsLayerTreeGroup, QgsMapLayer, QgsProject, QgsRasterLayer, QgsVectorLayer

from ..engine.runtime.messages import tr
from ..engine.settings.evidence import EVIDENCE_LAYER_LABELS
from ..engine.tasks import PREDICT, PREDICT_VALUES, Task
from ..plugin.layer_properties import RESULT_PROPERTY, STROKES_RESULT_KEY
from .keys import ProcessingResults
from .results import list_output_layers, list_sublayer_names

# A Qt property, which is not saved in the project: the path of the run's raster while the layer displays a preview.
ORIGINAL_SOURCE_PROPERTY = "exactforest_own_file"
# Custom properties of a prediction layer, which are saved in the project.
STROKE_DIGESTS_PROPERTY = "exactforest/strokes"  # Digests of the strokes that the run was fitted with.
SAMPLE_LAYERS_PROPERTY = "exactforest/samples"  # Ids of the run's sample layers.
FORM_INPUTS_PROPERTY = "exactforest/inputs"  # The options that the dock set: each as NAME, or as NAME=LAYER_ID.

SECTION_TRACE_KEY = "section/TRACE"  # The `RESULT_PROPERTY` of a line of section.
_PREDICTION_KEYS = ("PREDICTION", "MEAN")
# Polygon layers are initially hidden, because they would cover the prediction.
_VISIBLE_KEYS = ("SAMPLE_STATUS", "SAMPLE_LINES", "CONFLICTS", "CONTACTS", "FAULTS", "UNTESTED", *_PREDICTION_KEYS)


def add_layer_group(project: QgsProject, name: str, layers: Iterable[QgsMapLayer]) -> QgsLayerTreeGroup:
    """Add `layers`, top to bottom and collapsed, as a group above all visible layers except the strokes."""
    root = project.layerTreeRoot()
    group = root.insertGroup(find_insertion_index(root), name)
    for layer in layers:
        if project.addMapLayer(layer, addToLegend=False):
            group.addLayer(layer).setExpanded(False)
    return group


def add_run_group(project: QgsProject, name: str, results: ProcessingResults) -> QgsLayerTreeGroup:
    """Add the `results` of `predict` or `predict-values` as a group. Each layer loads the style saved with its file."""
    task = PREDICT_VALUES if "MEAN" in results else PREDICT
    group = add_layer_group(project, name, _load_result_layers(task, results))
    if evidence_layers := project.addMapLayers(_load_evidence_layers(results["SAMPLE_STATUS"]), addToLegend=False):
        evidence_group = group.insertGroup(1, tr("Evidence"))
        evidence_group.setExpanded(False)
        for layer in evidence_layers:
            evidence_group.addLayer(layer)
    for node in group.findLayers():
        result_key = node.layer().customProperty(RESULT_PROPERTY)
        node.setItemVisibilityChecked(result_key in _VISIBLE_KEYS)
        node.setExpanded(result_key in _PREDICTION_KEYS)
    return group


def add_results_to_group(group: QgsLayerTreeGroup, task: Task, results: ProcessingResults) -> None:
    """Insert the `results` of a post-processing `task` into `group`, in place of its previous ones.

    They go below the samples and any lines of section that follow those. The previous files stay on disk. A previous
    layer with uncommitted edits is only hidden.
    """
    project = QgsProject.instance()
    section_nodes = [group.findLayer(layer) for layer in find_result_layers(group, SECTION_TRACE_KEY)]
    index = 1 + len(list(takewhile(lambda node: node in section_nodes, group.children()[1:])))
    for layer in reversed(_load_result_layers(task, results)):
        result_key = f"{task.name}/{layer.customProperty(RESULT_PROPERTY)}"
        for previous_layer in find_result_layers(group, result_key):
            if previous_layer.isModified():
                group.findLayer(previous_layer).setItemVisibilityChecked(False)
            else:
                project.removeMapLayer(previous_layer)
        layer.setCustomProperty(RESULT_PROPERTY, result_key)
        if project.addMapLayer(layer, addToLegend=False):
            group.insertLayer(min(index, len(group.children())), layer).setExpanded(False)


def find_run_groups(project: QgsProject) -> dict[Path, QgsLayerTreeGroup]:
    """Return the group of each prediction layer in `project`, by run directory."""
    root = project.layerTreeRoot()
    return {get_layer_run_directory(layer): root.findLayer(layer).parent() for layer in find_prediction_layers(root)}


def find_result_group(root: QgsLayerTreeGroup, result_key: str) -> QgsLayerTreeGroup | None:
    """Return the first descendant group of `root` whose `RESULT_PROPERTY` equals `result_key`."""
    for group in root.findGroups(recursive=True):
        if group.customProperty(RESULT_PROPERTY) == result_key:
            return group
    return None


def find_result_layers(group: QgsLayerTreeGroup, *result_keys: str) -> list[QgsMapLayer]:
    """Return the valid layers in `group` whose `RESULT_PROPERTY` is one of `result_keys`, top to bottom."""
    layers = (node.layer() for node in group.findLayers())
    return [
        layer
        for layer in layers
        if layer is not None and layer.isValid() and layer.customProperty(RESULT_PROPERTY) in result_keys
    ]


def find_prediction_layers(group: QgsLayerTreeGroup) -> list[QgsRasterLayer]:
    """Return the prediction raster of each run that `add_run_group` added in `group`."""
    return find_result_layers(group, *_PREDICTION_KEYS)


def get_layer_run_directory(prediction_layer: QgsRasterLayer) -> Path:
    return Path(prediction_layer.property(ORIGINAL_SOURCE_PROPERTY) or prediction_layer.source()).parent


def find_insertion_index(root: QgsLayerTreeGroup) -> int:
    """Return the index after the last strokes group that has no other visible node above it, or 0."""
    insertion_index = 0
    for index, node in enumerate(root.children()):
        if node.customProperty(RESULT_PROPERTY) == STROKES_RESULT_KEY:
            insertion_index = index + 1
        elif node.isVisible():
            break
    return insertion_index


def _load_result_layers(task: Task, results: ProcessingResults) -> list[QgsMapLayer]:
    layers = []
    for output in list_output_layers(task, results):
        layer_class = QgsRasterLayer if output.is_raster else QgsVectorLayer
        layer = layer_class(str(results[output.key]), output.label)
        layer.setCustomProperty(RESULT_PROPERTY, output.key)
        layers.append(layer)
    return layers


def _load_evidence_layers(samples_path: str) -> list[QgsVectorLayer]:
    """Load the evidence sublayers of the GeoPackage `samples_path`, except the prior map."""
    sublayer_names = list_sublayer_names(samples_path) - {"old_map"}
    layers = []
    for sublayer_name, label in EVIDENCE_LAYER_LABELS.items():
        if sublayer_name in sublayer_names:
            layer = QgsVectorLayer(f"{samples_path}|layername={sublayer_name}", label)
            layer.setCustomProperty(RESULT_PROPERTY, sublayer_name.upper())
            layers.append(layer)
    return layers
