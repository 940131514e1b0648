"""What an update from the dock drops: the inputs that the form gave to the previous run, and may since have changed.

The engine inherits the rest, such as the evidence of a run made by the command, or of a layer that left the project.
"""

from pathlib import Path

from qgis.core import QgsProject

from ..engine.settings.inheritance import get_inheritable_options, is_cumulative
from ..engine.settings.options import Option, OptionType
from ..engine.settings.predict import PredictSettings
from ..processing_provider.groups import FORM_INPUTS_PROPERTY, SAMPLE_LAYERS_PROPERTY
from .processing_job import ProcessingParameters
from .result_panel import ResultPanel

DROP_KEY = "DROP"
_STROKE_LAYER_NAME = "strokes"  # Under this name, release 2.0.0 gave the strokes to a run as evidence.
# The help of the seed says that an update keeps it if it is blank.
_OPTIONS = {
    name: option for name, option in get_inheritable_options(PredictSettings.get_options()).items() if name != "seed"
}


def list_form_inputs(parameters: ProcessingParameters) -> list[str]:
    """Return the value of `FORM_INPUTS_PROPERTY` for a run with the form's `parameters`."""
    entries = ["predictors"]  # So that the list is never empty, which is how an absent one is read.
    for name, option in _OPTIONS.items():
        value = parameters.get(name.upper())
        if isinstance(value, int) and option.kind is OptionType.CHOICE:
            value = option.choices[value]
        if value in (None, "", [], option.default):
            continue
        if _takes_evidence(option):
            entries += [f"{name}={source}" for source in (value if isinstance(value, list) else [value])]
        else:
            entries.append(name)
    return entries


def list_dropped_inputs(
    result_panel: ResultPanel, parameters: ProcessingParameters, should_drop_strokes: bool
) -> list[str]:
    """Return the entries of the option `drop` for an update of the run in `result_panel` with `parameters`."""
    prediction_layer = result_panel.prediction_layer
    run_metadata = result_panel.run_metadata
    if prediction_layer is None or not prediction_layer.customProperty(SAMPLE_LAYERS_PROPERTY):
        return []  # The dock did not make this run.
    # Release 2.0.0 stored no such list, and its form gave all the inputs.
    form_inputs = prediction_layer.customProperty(FORM_INPUTS_PROPERTY) or _list_possible_inputs()

    entries = []
    for name, option in _OPTIONS.items():
        if not _takes_evidence(option):
            if name in form_inputs and (not option.layer or parameters.get(option.layer.upper())):
                entries.append(name)
            continue
        sources = [entry.removeprefix(f"{name}=") for entry in form_inputs if entry.startswith(f"{name}=")]
        layer_names = set(map(_find_layer_name, sources))
        if should_drop_strokes:
            layer_names.add(_STROKE_LAYER_NAME)
        recorded_sources = run_metadata["settings"].get(name) or []
        for source in recorded_sources if isinstance(recorded_sources, list) else [recorded_sources]:
            if source["name"] in layer_names:
                entries.append(f"{name}={source['name']}" if is_cumulative(option) else name)
    return entries


def _takes_evidence(option: Option) -> bool:
    return is_cumulative(option) or option.kind is OptionType.VECTOR


def _list_possible_inputs() -> list[str]:
    layer_ids = QgsProject.instance().mapLayers()
    return [*_OPTIONS, *(f"{name}={layer_id}" for name in _OPTIONS for layer_id in layer_ids)]


def _find_layer_name(source: str) -> str | None:
    """Return the name under which a run records the layer ID or path `source`, or None if it is no longer available."""
    if (layer := QgsProject.instance().mapLayer(source)) is not None:
        return str(layer.name())
    path = Path(source.partition("|")[0])
    return path.stem if path.exists() else None
