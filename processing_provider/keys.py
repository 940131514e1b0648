"""The Processing keys of options and results. They are public: users' scripts and models depend on them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from ..engine.results import get_output_fields
from ..engine.runtime.messages import tr
from ..engine.settings.options import Option, OptionType
from ..engine.tasks import (
    CHECK,
    POLYGONS,
    PREDICT,
    PREDICT_COMPOSITION,
    PREDICT_VALUES,
    PROSPECTIVITY,
    SECTION,
    SUMMARISE,
    Task,
)

type ParameterValues = dict[str, Any]  # By parameter key.
type ProcessingResults = dict[str, Any]  # By output key.

SUMMARY_KEY = "SUMMARY"
# Output keys by sublayer name in a run's sample GeoPackage.
SAMPLE_SUBLAYER_KEYS = {"lines": "SAMPLE_LINES", "polygons": "SAMPLE_POLYGONS", "conflicts": "CONFLICTS"}
DESTINATION_TYPES = (
    OptionType.OUTPUT_DIRECTORY,
    OptionType.OUTPUT_FILE,
    OptionType.OUTPUT_RASTER,
    OptionType.OUTPUT_VECTOR,
)
# The key of any other result field is its name in upper case. For most of these, that is the key of a parameter.
_RENAMED_RESULT_KEYS = {
    "samples": "SAMPLE_STATUS",
    "report": "REPORT_HTML",
    "realisations": "REALISATIONS_RASTER",
    "runner_up": "RUNNER_UP_RASTER",
    "applicability": "APPLICABILITY_RASTER",
    "score": "SCORE_RASTER",
    "change": "CHANGE_RASTER",
    "quantiles": "QUANTILES_RASTER",
}


class OutputDeclaration(NamedTuple):
    """One output of an algorithm."""

    key: str
    kind: OptionType
    label: str

    @property
    def is_raster(self) -> bool:
        return self.kind in (OptionType.RASTER, OptionType.OUTPUT_RASTER)

    @property
    def is_vector(self) -> bool:
        return self.kind in (OptionType.VECTOR, OptionType.OUTPUT_VECTOR)


def get_options_by_key(task: Task) -> dict[str, Option]:
    """Return {parameter key: option} for `task`, without the option `overwrite`: Processing always overwrites."""
    options = task.settings_class.get_options()
    return {_get_parameter_key(task, option): option for name, option in options.items() if name != "overwrite"}


def get_destination_options(task: Task) -> dict[str, Option]:
    """Return {parameter key: option} for the options of `task` that are output paths."""
    return {key: option for key, option in get_options_by_key(task).items() if option.kind in DESTINATION_TYPES}


def list_extra_outputs(task: Task) -> list[OutputDeclaration]:
    """Return the outputs of `task` that have no destination parameter."""
    if task is CHECK:
        return [OutputDeclaration(SUMMARY_KEY, OptionType.TEXT, tr("Summary"))]
    outputs = []
    for field in get_output_fields(task.result_class):
        outputs.append(OutputDeclaration(_get_result_key(field.name), field.metadata["kind"], field.metadata["label"]))
        if field.name == "samples":
            outputs += [
                OutputDeclaration(SAMPLE_SUBLAYER_KEYS["lines"], OptionType.VECTOR, tr("Sample lines")),
                OutputDeclaration(SAMPLE_SUBLAYER_KEYS["polygons"], OptionType.VECTOR, tr("Sample polygons")),
                OutputDeclaration(
                    SAMPLE_SUBLAYER_KEYS["conflicts"], OptionType.VECTOR, tr("Conflicts in the evidence")
                ),
            ]
    return outputs


def to_processing_results(task: Task, task_result: object) -> ProcessingResults:
    """Convert `task_result` to {output key: value}, omitting the files that `task` did not write."""
    if task is CHECK:
        return {SUMMARY_KEY: json.dumps(vars(task_result), ensure_ascii=False)}

    attribute_names = {key: option.name for key, option in get_destination_options(task).items()}
    attribute_names |= {_get_result_key(field.name): field.name for field in get_output_fields(task.result_class)}
    if task in (POLYGONS, SECTION):
        attribute_names["OUTPUT"] = "units"
    elif task is SUMMARISE:
        attribute_names["OUTPUT"] = "polygons"

    results = {}
    for key, attribute_name in attribute_names.items():
        value = getattr(task_result, attribute_name)
        if value is not None or key == "ESTIMATED_ACCURACY":
            results[key] = str(value) if isinstance(value, Path) else value
    return results


def _get_parameter_key(task: Task, option: Option) -> str:
    if option.name != "out":
        return option.name.upper()
    if task.name in (PREDICT.name, PREDICT_VALUES.name, PREDICT_COMPOSITION.name, PROSPECTIVITY.name):
        return "RUN"
    return "OUT" if option.kind is OptionType.OUTPUT_DIRECTORY else "OUTPUT"


def _get_result_key(field_name: str) -> str:
    return _RENAMED_RESULT_KEYS.get(field_name, field_name.upper())
