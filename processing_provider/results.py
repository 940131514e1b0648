"""Loading and reloading of an algorithm's output layers."""

from pathlib import Path
from typing import ClassVar, override

from qgis.core import (
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
)
from qgis.PyQt import sip

from ..engine.tasks import DISAGREEMENT, DRILL_HOLES, NEXT_STOPS, PREDICT_COMPOSITION, PROSPECTIVITY, Task
from .derived_polygons import find_covering_unit_layers, hide_derived_layers
from .keys import (
    SAMPLE_SUBLAYER_KEYS,
    OutputDeclaration,
    ParameterValues,
    ProcessingResults,
    get_destination_options,
    get_options_by_key,
    list_extra_outputs,
)
from .layers import get_layer_path

# By task name: the sublayer that the task writes to OUTPUT, which may be a GeoPackage with other sublayers.
_OUTPUT_SUBLAYER_NAMES = {NEXT_STOPS.name: "stops", DISAGREEMENT.name: "disagreement", DRILL_HOLES.name: "holes"}
# Without a group of their own, the layers of these would go above the active layer, which is often inside another run.
_GROUPED_TASKS = (PREDICT_COMPOSITION, PROSPECTIVITY)


def add_sublayer_uris(task: Task, results: ProcessingResults, take: object = None) -> ProcessingResults:
    """Return `results` with a `|layername=` URI for each output that a file path alone would not load.

    `take` is the value of that option of `drill-holes`.
    """
    if samples_path := results.get("SAMPLE_STATUS"):
        sublayer_names = SAMPLE_SUBLAYER_KEYS.keys() & list_sublayer_names(samples_path)
        return results | {SAMPLE_SUBLAYER_KEYS[name]: f"{samples_path}|layername={name}" for name in sublayer_names}
    output_sublayer_name = "hole_intervals" if take == "intervals" else _OUTPUT_SUBLAYER_NAMES.get(task.name)
    if output_sublayer_name:
        output_path = results["OUTPUT"]
        sublayer_names = list_sublayer_names(output_path) - {"layer_styles"}
        if output_sublayer_name in sublayer_names and len(sublayer_names) > 1:
            return results | {"OUTPUT": f"{output_path}|layername={output_sublayer_name}"}
    return results


def list_sublayer_names(path: str) -> set[str]:
    ogr_metadata = QgsProviderRegistry.instance().providerMetadata("ogr")
    return {sublayer.name() for sublayer in ogr_metadata.querySublayers(path)}


def list_output_layers(task: Task, results: ProcessingResults) -> list[OutputDeclaration]:
    """Return the vector and raster outputs of `task` that are present in `results`, in top-to-bottom layer order."""
    destinations = [
        OutputDeclaration(key, option.kind, option.label) for key, option in get_destination_options(task).items()
    ]
    extra_outputs = list_extra_outputs(task)
    vector_outputs = [output for output in extra_outputs + destinations if output.is_vector]
    raster_outputs = [output for output in destinations + extra_outputs if output.is_raster]
    raster_outputs.sort(key=lambda output: output.key != "UNTESTED")  # The extrapolation mask overlays the others.
    return [output for output in vector_outputs + raster_outputs if results.get(output.key)]


def reload_overwritten_layers(task: Task, results: ProcessingResults, project: QgsProject | None) -> None:
    """Reload the layers of `project` whose files `task` overwrote.

    Otherwise they would display the old data, or new class codes with the old legend. Polygons that were derived
    earlier are hidden where they would cover a new raster.
    """
    output_uris = [results[output.key] for output in list_output_layers(task, results)]
    output_paths = {Path(uri.partition("|layername=")[0]).resolve() for uri in output_uris}
    if project is None or not output_paths:
        return
    for layer in project.mapLayers(validOnly=True).values():
        if Path(get_layer_path(layer)).resolve() in output_paths:
            layer.reload()
            if isinstance(layer, QgsRasterLayer):
                layer.loadDefaultStyle()
                for unit_layer in find_covering_unit_layers(project, layer):
                    hide_derived_layers(project, unit_layer)
            layer.triggerRepaint()


def load_on_completion(
    task: Task, parameters: ParameterValues, results: ProcessingResults, context: QgsProcessingContext
) -> None:
    """Register the layers to load: the destinations that the user selected and, outside a model, the extra outputs."""
    is_in_model = context.expressionContext().hasVariable("model_name")
    parameter_keys = get_options_by_key(task).keys()
    for index, output in enumerate(list_output_layers(task, results)):
        value = parameters.get(output.key)
        if isinstance(value, QgsProcessingOutputLayerDefinition):
            project = value.destinationProject
            layer_name = value.destinationName or output.label
        else:
            project = None if is_in_model or output.key in parameter_keys else context.project()
            layer_name = output.label
        if project is None:
            continue
        hint = QgsProcessingUtils.LayerHint.Raster if output.is_raster else QgsProcessingUtils.LayerHint.Vector
        details = QgsProcessingContext.LayerDetails(layer_name, project, output.key, hint)
        details.forceName = True
        details.layerSortKey = -index
        if task in _GROUPED_TASKS:
            details.groupName = Path(results["RUN"]).name
        # Sample polygons are hidden, because they may cover the prediction.
        details.setPostProcessor(_StylePostProcessor(is_hidden=output.key == SAMPLE_SUBLAYER_KEYS["polygons"]))
        context.addLayerToLoadOnCompletion(results[output.key], details)


class _StylePostProcessor(QgsProcessingLayerPostProcessorInterface):
    """Applies the default style that the engine saved with the file, which Processing does not load."""

    # QGIS silently skips a post-processor whose Python wrapper has been garbage-collected.
    _instances: ClassVar[list["_StylePostProcessor"]] = []

    def __init__(self, *, is_hidden: bool) -> None:
        super().__init__()
        self._is_hidden = is_hidden
        self._instances[:] = [instance for instance in self._instances if not sip.isdeleted(instance)]
        self._instances.append(self)

    @override
    def postProcessLayer(
        self, layer: QgsMapLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        if self._is_hidden and layer.project() is not None:
            node = layer.project().layerTreeRoot().findLayer(layer)
            if node is not None:
                node.setItemVisibilityChecked(False)
        layer.loadDefaultStyle()
        layer.triggerRepaint()
