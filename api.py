"""Exact Forest for scripts, notebooks and the QGIS console. `help(api.predict)` lists a function's options.

Each function takes the options of its command as keyword arguments, and a `feedback` that receives its messages and
can cancel it. Without one, messages go to the logger "exactforest". Invalid input raises `UserError`, and a task that
fails leaves no partial output.
"""

# Python 3.9 must be able to parse this module, in order to reach the version check.

import inspect
import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from .engine.runtime import requirements

if requirements.is_python_outdated():  # The imports below would fail with an obscure error.
    raise ImportError(" ".join(requirements.describe_unmet_requirements()))

from .engine import tasks
from .engine.editing.stroke import Stroke as Stroke
from .engine.results import (
    Applied,
    ClassedTable,
    ClassRun,
    ClassValidation,
    CompositionRun,
    Findings,
    Polygons,
    ProspectivityRun,
    RealisationSummary,
    Section,
    Stops,
    Validation,
    ValueRun,
    Written,
    build_run_result,
)
from .engine.runtime.errors import Cancelled as Cancelled
from .engine.runtime.errors import UserError as UserError
from .engine.runtime.feedback import Feedback
from .engine.settings.class_table import Entry
from .engine.settings.options import ELEMENT_TYPES, REQUIRED, Option, OptionType
from .engine.settings.sources import Extent as Extent
from .engine.settings.sources import RasterSource, VectorSource

PathArgument = str | os.PathLike[str]
RastersArgument = PathArgument | RasterSource | Iterable[PathArgument | RasterSource]
LayerArgument = PathArgument | VectorSource
_Function = TypeVar("_Function", bound=Callable[..., Any])

_DOCSTRING_TEMPLATE = """{summary}

Parameters
----------
{parameters}
feedback : Feedback, optional
    Receives the messages and the progress, and can cancel the task. By default messages are logged.

Returns
-------
{result_class}

Raises
------
UserError
    If an input or an option is invalid, or an output cannot be written.
Cancelled
    If `feedback` cancels the task.
"""
# By the type of a single value. Any other option is a path.
_TYPE_NAMES = {
    OptionType.TEXT: "str",
    OptionType.FIELD: "str",
    OptionType.CRS: "str",
    OptionType.INTEGER: "int",
    OptionType.NUMBER: "float",
    OptionType.FLAG: "bool",
    OptionType.RASTER: "path or RasterSource",
    OptionType.VECTOR: "path or VectorSource",
    OptionType.EXTENT: "Extent or (west, south, east, north)",
}


class _LoggingFeedback(Feedback):
    def say(self, text: str, warning: bool) -> None:
        logging.getLogger("exactforest").log(logging.WARNING if warning else logging.INFO, "%s", text)


def run_task(name: str, /, *, feedback: Feedback | None = None, **options: Any) -> Any:
    """Run a task by the name of its command.

    Parameters
    ----------
    name : str
        The command's name, such as ``"predict-values"``.
    feedback : Feedback, optional
        Receives the messages and the progress, and can cancel the task. By default messages are logged.
    **options
        The options of the task's own function.

    Returns
    -------
    object
        The result of the task's own function.

    Raises
    ------
    TypeError
        If an option is unknown, or a required one is missing.
    UserError
        If an input or an option is invalid, or an output cannot be written.
    """
    task = tasks.TASKS[name]
    _build_signature(task).bind(**options)
    return task.run(options, feedback or _LoggingFeedback())


def _build_signature(task: tasks.Task) -> inspect.Signature:
    defaults = {name: option.default for name, option in task.settings_class.get_options().items()}
    defaults["feedback"] = None
    parameters = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default) for name, default in defaults.items()
    ]
    return inspect.Signature(parameters, return_annotation=task.result_class)


def _format_parameter(option: Option) -> str:
    """Return the entry for `option` in the Parameters section of a NumPy-style docstring."""
    if option.choices:
        type_name = "{" + ", ".join(map(repr, option.choices)) + "}"
    else:
        type_name = _TYPE_NAMES.get(ELEMENT_TYPES.get(option.kind, option.kind), "path")
    if option.kind in ELEMENT_TYPES:
        type_name = f"list of {type_name}"
    if option.default in (None, (), ""):
        type_name += ", optional"
    elif option.default is not REQUIRED:
        type_name += f", default {option.default!r}"
    description = option.help
    if option.methods:
        description += f" For {', '.join(option.methods)}."
    return f"{option.name} : {type_name}\n    {description}"


def _document_task(task: tasks.Task) -> Callable[[_Function], _Function]:
    """Return a decorator that generates a docstring and a signature with all the options of `task`."""

    def decorate(function: _Function) -> _Function:
        parameters = "\n".join(map(_format_parameter, task.settings_class.get_options().values()))
        function.__doc__ = _DOCSTRING_TEMPLATE.format(
            summary=task.help, parameters=parameters, result_class=task.result_class.__name__
        )
        function.__signature__ = _build_signature(task)  # type: ignore[attr-defined]
        return function

    return decorate


@_document_task(tasks.PREDICT)
def predict(
    *, predictors: RastersArgument, samples: LayerArgument, class_field: str, out: PathArgument, **options: Any
) -> ClassRun:
    return run_task("predict", predictors=predictors, samples=samples, class_field=class_field, out=out, **options)


@_document_task(tasks.CHECK)
def check(*, predictors: RastersArgument, samples: LayerArgument, class_field: str, **options: Any) -> Findings:
    return run_task("check", predictors=predictors, samples=samples, class_field=class_field, **options)


@_document_task(tasks.VALIDATE)
def validate(
    *, predictors: RastersArgument, samples: LayerArgument, class_field: str, out: PathArgument, **options: Any
) -> ClassValidation:
    return run_task("validate", predictors=predictors, samples=samples, class_field=class_field, out=out, **options)


@_document_task(tasks.PREDICT_VALUES)
def predict_values(
    *, predictors: RastersArgument, samples: LayerArgument, value_field: str, out: PathArgument, **options: Any
) -> ValueRun:
    return run_task(
        "predict-values", predictors=predictors, samples=samples, value_field=value_field, out=out, **options
    )


@_document_task(tasks.VALIDATE_VALUES)
def validate_values(
    *, predictors: RastersArgument, samples: LayerArgument, value_field: str, out: PathArgument, **options: Any
) -> Validation:
    return run_task(
        "validate-values", predictors=predictors, samples=samples, value_field=value_field, out=out, **options
    )


@_document_task(tasks.PROSPECTIVITY)
def prospectivity(
    *, predictors: RastersArgument, occurrences: LayerArgument, out: PathArgument, **options: Any
) -> ProspectivityRun:
    return run_task("prospectivity", predictors=predictors, occurrences=occurrences, out=out, **options)


@_document_task(tasks.PREDICT_COMPOSITION)
def predict_composition(
    *,
    predictors: RastersArgument,
    samples: LayerArgument,
    value_fields: Iterable[str],
    out: PathArgument,
    **options: Any,
) -> CompositionRun:
    return run_task(
        "predict-composition", predictors=predictors, samples=samples, value_fields=value_fields, out=out, **options
    )


@_document_task(tasks.CLASSIFY_TABLE)
def classify_table(
    *, known: LayerArgument, class_field: str, fields: Iterable[str], out: PathArgument, **options: Any
) -> ClassedTable:
    return run_task("classify-table", known=known, class_field=class_field, fields=fields, out=out, **options)


@_document_task(tasks.POLYGONS)
def polygons(*, run: PathArgument, out: PathArgument, **options: Any) -> Polygons:
    return run_task("polygons", run=run, out=out, **options)


@_document_task(tasks.NEXT_STOPS)
def next_stops(*, run: PathArgument, out: PathArgument, **options: Any) -> Stops:
    return run_task("next-stops", run=run, out=out, **options)


@_document_task(tasks.DISAGREEMENT)
def disagreement(
    *, run: PathArgument, old_map: LayerArgument, old_field: str, out: PathArgument, **options: Any
) -> Written:
    return run_task("disagreement", run=run, old_map=old_map, old_field=old_field, out=out, **options)


@_document_task(tasks.SUMMARISE)
def summarise(*, run: PathArgument, out: PathArgument, **options: Any) -> RealisationSummary:
    return run_task("summarise", run=run, out=out, **options)


@_document_task(tasks.SECTION)
def section(*, run: PathArgument, **options: Any) -> Section:
    return run_task("section", run=run, **options)


@_document_task(tasks.DERIVE)
def derive(*, predictors: RastersArgument, out: PathArgument, **options: Any) -> Written:
    return run_task("derive", predictors=predictors, out=out, **options)


@_document_task(tasks.DRILL_HOLES)
def drill_holes(
    *, collars: LayerArgument, intervals: LayerArgument, log_field: str, out: PathArgument, **options: Any
) -> Written:
    return run_task("drill-holes", collars=collars, intervals=intervals, log_field=log_field, out=out, **options)


@_document_task(tasks.APPLY)
def apply(*, run: PathArgument, predictors: RastersArgument, out: PathArgument, **options: Any) -> Applied:
    return run_task("apply", run=run, predictors=predictors, out=out, **options)


@requirements.translate_errors()
def open_run(folder: PathArgument) -> ClassRun | ValueRun | CompositionRun | ProspectivityRun:
    """Open a finished run.

    Parameters
    ----------
    folder : path
        The run directory, which may have been moved since it was written.

    Returns
    -------
    ClassRun, ValueRun, CompositionRun or ProspectivityRun
        The same result as the task that wrote the run returned.

    Raises
    ------
    UserError
        If `folder` holds no run, or the run is damaged, or one of its rasters has been replaced.
    """
    from .engine.runs.directory import open_run_directory
    from .engine.runs.fingerprints import verify_run_rasters

    run_directory = open_run_directory(Path(folder), allow_composition=True, allow_prospectivity=True)
    verify_run_rasters(run_directory, run_directory.metadata.raster_paths)
    if run_directory.metadata.composition:
        return build_run_result(CompositionRun, run_directory)
    if run_directory.metadata.is_classification:
        return build_run_result(ClassRun, run_directory)
    if run_directory.metadata.prospectivity:
        return build_run_result(ProspectivityRun, run_directory)
    return build_run_result(ValueRun, run_directory)


@requirements.translate_errors()
def read_class_table(path: PathArgument) -> list[Entry]:
    """Read a class table.

    Parameters
    ----------
    path : path
        A file as the option `class_table` takes it.

    Returns
    -------
    list of Entry
        One entry for each row.

    Raises
    ------
    UserError
        If the file cannot be read, or a row is invalid.
    """
    from .engine.observations import class_table

    return class_table.read_class_table(Path(path), _LoggingFeedback())


@requirements.translate_errors()
def write_class_table(path: PathArgument, entries: Iterable[Entry]) -> None:
    """Write a class table as CSV.

    Parameters
    ----------
    path : path
        The file to write. An existing file is replaced.
    entries : iterable of Entry
        One entry for each row.

    Raises
    ------
    UserError
        If the file cannot be written.
    """
    from .engine.observations import class_table

    class_table.write_class_table(Path(path), entries)
