"""Adapter from a task of the engine to a Processing algorithm."""

from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import Any, override

from qgis.core import QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback

from .. import api
from ..engine.runtime.errors import Cancelled, UserError
from ..engine.runtime.feedback import Feedback
from ..engine.runtime.messages import tr
from ..engine.runtime.redaction import redact_text
from ..engine.settings.options import OptionType
from ..engine.tasks import Task
from ..plugin import packages
from .base import BaseAlgorithm
from .destinations import resolve_destination
from .feedback import ProcessingFeedbackAdapter
from .keys import (
    DESTINATION_TYPES,
    ParameterValues,
    ProcessingResults,
    get_destination_options,
    get_options_by_key,
    list_extra_outputs,
    to_processing_results,
)
from .layers import LayerSnapshot
from .parameters import BANDS_KEY, create_output_definition, create_parameter_definitions
from .predictors import apply_band_selection, disambiguate_source_names, resolve_predictor_lists, resolve_predictor_name
from .results import add_sublayer_uris, load_on_completion, reload_overwritten_layers
from .values import ParameterReader, evaluate_parameter, resolve_raster_layers

type OptionValues = dict[str, Any]  # By option name, as `api.run_task` takes them.

_LAYER_TYPES = (OptionType.RASTER, OptionType.RASTERS, OptionType.VECTOR, OptionType.VECTORS)


class TaskAlgorithm(BaseAlgorithm):
    """A Processing algorithm whose parameters and outputs are generated from `task`."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.task = task
        self._option_values: OptionValues = {}
        self._results: ProcessingResults = {}
        self._preparation_error: UserError | None = None

    @override
    def createInstance(self) -> "TaskAlgorithm":
        return TaskAlgorithm(self.task)

    @override
    def name(self) -> str:
        return self.task.name

    @override
    def displayName(self) -> str:
        return self.task.label

    @override
    def shortDescription(self) -> str:
        return self.task.help

    @override
    def shortHelpString(self) -> str:
        lines = [escape(self.task.help, quote=False)]
        for option in get_options_by_key(self.task).values():
            if not option.is_advanced:
                lines.append(f"<strong>{escape(option.label)}</strong>: {escape(option.help, quote=False)}")
        return "\n".join(lines)

    @override
    def initAlgorithm(self, config: dict[str, Any] | None = None) -> None:
        for definition in create_parameter_definitions(self.task):
            self.addParameter(definition)
        for output in list_extra_outputs(self.task):
            self.addOutput(create_output_definition(output))

    @override
    def checkParameterValues(self, parameters: ParameterValues, context: QgsProcessingContext) -> tuple[bool, str]:
        """Accept layer sources that QGIS cannot open, because only the engine reports the cause and the remedy."""
        layer_keys = {key for key, option in get_options_by_key(self.task).items() if option.kind in _LAYER_TYPES}
        for definition in self.parameterDefinitions():
            key = definition.name()
            # Without a context, QGIS checks the type of the value and does not open the source.
            validation_context = None if key in layer_keys else context
            if not definition.checkValueIsAcceptable(parameters.get(key), validation_context):
                return super().checkParameterValues(parameters, context)
        return True, ""

    @override
    def prepareAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        """Read all layer state on the main thread. The layers may be deleted before `processAlgorithm` runs."""
        try:
            input_values = self._read_inputs(parameters, context)
            if "predictors" in input_values:
                input_values = self._resolve_predictors(input_values, parameters, context, feedback)
            output_paths = self._resolve_destinations(parameters, input_values.get("run"), context)
            self._option_values = input_values | output_paths
        except UserError as error:
            # An exception raised here would reach scripts and models without its message, so it is deferred.
            self._preparation_error = error
        return True

    @override
    def processAlgorithm(
        self, parameters: ParameterValues, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> ProcessingResults:
        try:
            self._results = self._run_task(ProcessingFeedbackAdapter(feedback))
        except UserError as error:
            raise QgsProcessingException(redact_text(str(error))) from None
        except Cancelled:
            raise QgsProcessingException(tr("Cancelled.")) from None
        except ImportError as error:
            message = tr("Python packages are missing or broken: {names}. The Exact Forest panel can install them.")
            package_names = ", ".join(packages.find_missing_packages())
            raise QgsProcessingException(message.format(names=package_names or error)) from None
        load_on_completion(self.task, parameters, self._results, context)
        return self._results

    @override
    def postProcessAlgorithm(self, context: QgsProcessingContext, feedback: QgsProcessingFeedback) -> ProcessingResults:
        reload_overwritten_layers(self.task, self._results, context.project())
        return self._results

    def _read_inputs(self, parameters: ParameterValues, context: QgsProcessingContext) -> OptionValues:
        """Return the input options that `parameters` sets. An unset option is omitted and keeps its default."""
        input_values = {}
        for key, option in get_options_by_key(self.task).items():
            if option.kind in DESTINATION_TYPES:
                continue
            value = evaluate_parameter(parameters.get(key), context)
            if value is not None:
                input_values[option.name] = ParameterReader(option, self.parameterDefinition(key), context).read(value)
        if self.task.earlier_run_option in input_values:
            # Dialogs and models pass every default, which would override what the earlier run has.
            options = self.task.settings_class.get_options()
            return {name: value for name, value in input_values.items() if value != options[name].default}
        return input_values

    def _resolve_predictors(
        self,
        input_values: OptionValues,
        parameters: ParameterValues,
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
    ) -> OptionValues:
        """Return `input_values` with the band selection applied and each LAYER_ID@BAND reference resolved."""
        band_matrix = self.parameterAsMatrix(parameters, BANDS_KEY, context)
        sources = disambiguate_source_names(apply_band_selection(input_values["predictors"], band_matrix))
        layers = resolve_raster_layers(self.parameterDefinition("PREDICTORS"), parameters["PREDICTORS"], context)
        resolved_values = input_values | {"predictors": sources}
        resolved_values |= resolve_predictor_lists(input_values, sources, layers, feedback)
        if "elevation" in input_values:
            resolved_values["elevation"] = resolve_predictor_name(input_values["elevation"], sources, layers)
        return resolved_values

    def _resolve_destinations(
        self, parameters: ParameterValues, run_directory: Path | None, context: QgsProcessingContext
    ) -> dict[str, Path | None]:
        """Return {option name: output path} for the destination parameters."""
        output_paths = {}
        for key, option in get_destination_options(self.task).items():
            definition = self.parameterDefinition(key)
            value = parameters.get(key)
            output_paths[option.name] = resolve_destination(option, definition, value, run_directory, context)
        return output_paths

    def _run_task(self, feedback: Feedback) -> ProcessingResults:
        if self._preparation_error is not None:
            raise self._preparation_error
        with ExitStack() as temporary_files:
            option_values = {
                name: _write_snapshots(value, temporary_files, feedback) for name, value in self._option_values.items()
            }
            self._option_values = {}  # Release the feature sources of the snapshots.
            if "overwrite" in self.task.settings_class.get_options():
                option_values["overwrite"] = True  # Processing algorithms always overwrite their outputs.
            task_result = api.run_task(self.task.name, feedback=feedback, **option_values)
            return add_sublayer_uris(
                self.task, to_processing_results(self.task, task_result), option_values.get("take")
            )


def _write_snapshots(value: object, temporary_files: ExitStack, feedback: Feedback) -> object:
    """Replace each `LayerSnapshot` in `value` with a `VectorSource` that exists until `temporary_files` exits."""
    if isinstance(value, tuple):
        return tuple(_write_snapshots(element, temporary_files, feedback) for element in value)
    if isinstance(value, LayerSnapshot):
        return temporary_files.enter_context(value.write_temporary_copy(feedback))
    return value
