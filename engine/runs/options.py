"""The options that a run recorded, and the location of the input files that they name."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..runtime.errors import UserError
from ..runtime.redaction import redact_text
from ..settings.conversion import validate_options
from ..settings.options import ELEMENT_TYPES, Option, OptionType
from ..settings.rasters import PREDICTOR_LIST_OPTIONS
from ..settings.sources import Extent, RasterSource, VectorSource
from .directory import RunDirectory
from .files import METADATA_FILENAME, make_corrupt_run_error

_CLASS_BY_OPTION_TYPE = {OptionType.RASTER: RasterSource, OptionType.VECTOR: VectorSource, OptionType.EXTENT: Extent}


def read_recorded_options(run_directory: RunDirectory, options: Mapping[str, Option]) -> dict[str, Any]:
    """Return the validated values of those `options` that the run set to other than their defaults.

    Paths are as recorded: see `locate_source`.
    """
    values: dict[str, Any] = {}
    try:
        for name, option in options.items():
            if (json_value := run_directory.metadata.settings.get(name)) is not None:
                values |= validate_options({name: option}, {name: _deserialise_option(option.kind, json_value)})
    except (TypeError, AttributeError, KeyError, UserError) as error:
        raise make_corrupt_run_error(run_directory.path / METADATA_FILENAME) from error
    return {name: value for name, value in values.items() if value != options[name].default}


def _deserialise_option(option_type: OptionType, json_value: Any) -> Any:
    if option_type in ELEMENT_TYPES:
        return [_deserialise_option(ELEMENT_TYPES[option_type], item) for item in json_value]
    if not isinstance(json_value, Mapping):
        return json_value
    return _CLASS_BY_OPTION_TYPE[option_type](**{name: _to_nested_tuples(value) for name, value in json_value.items()})


def _to_nested_tuples(value: Any) -> Any:
    return tuple(map(_to_nested_tuples, value)) if isinstance(value, list) else value


def get_original_path(source: RasterSource | VectorSource) -> str:
    """Return the path of `source`, or of its original if it is a temporary copy."""
    return source.origin if isinstance(source, VectorSource) and source.origin else source.path


def locate_source[Source: RasterSource | VectorSource](source: Source, run_directory: RunDirectory) -> Source:
    """Return the recorded `source` with the current path of its file or of its original, if either exists."""
    located_paths = (locate_file(path, run_directory) for path in (source.path, get_original_path(source)))
    return replace(source, path=next(filter(None, located_paths), source.path))


def locate_file(recorded_path: str, run_directory: RunDirectory) -> str:
    """Return the current path of the input file `recorded_path`, or "" if it cannot be found."""
    candidates = [*list_path_candidates(recorded_path, run_directory), recorded_path]
    return next(filter(os.path.exists, candidates), "")


def is_same_file(
    recorded_source: RasterSource | VectorSource, source: RasterSource | VectorSource, run_directory: RunDirectory
) -> bool:
    """Return whether `source` refers to the file or connection that the run recorded as `recorded_source`."""
    recorded_path = get_original_path(recorded_source)
    path = get_original_path(source)
    if not os.path.exists(path):
        return redact_text(path) == recorded_path
    existing_paths = filter(os.path.exists, list_path_candidates(recorded_path, run_directory))
    return any(os.path.samefile(path, existing_path) for existing_path in existing_paths)


def list_path_candidates(recorded_path: str, run_directory: RunDirectory) -> list[str]:
    """Return the paths that the input file `recorded_path` has if it has stayed, or has moved together with the run."""
    working_directory = run_directory.metadata.working_directory
    original_directory = Path(working_directory, run_directory.metadata.settings.get("out", run_directory.path))
    if working_directory:
        path = Path(working_directory, recorded_path)
    else:
        path = Path(_find_opened_path(recorded_path, run_directory))

    candidates = [path] if path.is_absolute() else []
    if path.anchor == original_directory.anchor:
        candidates.append(run_directory.path / os.path.relpath(path, original_directory))
    elif not path.is_absolute():
        candidates += [parent / path for parent in (*run_directory.path.parents, *original_directory.parents)]
    return [os.path.abspath(candidate) for candidate in candidates]


def _find_opened_path(recorded_path: str, run_directory: RunDirectory) -> str:
    """Return the full path of the predictor that ends with `recorded_path`, or `recorded_path` if none does."""
    if os.path.isabs(recorded_path):
        return recorded_path
    trailing_parts = tuple(part for part in Path(recorded_path).parts if part != "..")
    for predictor in run_directory.metadata.inputs.predictors:
        if Path(predictor.path).parts[-len(trailing_parts) :] == trailing_parts:
            return predictor.path
    return recorded_path


def relocate_predictor_lists(
    recorded_values: Mapping[str, Any], sources: Sequence[RasterSource], run_directory: RunDirectory
) -> dict[str, tuple[str, ...]]:
    """Return the recorded lists of predictors, such as `categorical`, for the run's rasters as given in `sources`.

    An entry can be the path of a raster, with or without "@BAND". It is replaced by the path of the same file in
    `sources`, or else of one with the same file name.
    """
    new_paths = {}
    for recorded_source in recorded_values.get("predictors", ()):
        matches = [source for source in sources if is_same_file(recorded_source, source, run_directory)]
        matches += [source for source in sources if Path(source.path).name == Path(recorded_source.path).name]
        if matches:
            new_paths[recorded_source.path] = matches[0].path

    def relocate_entry(entry: str) -> str:
        path, _, band = entry.rpartition("@")
        return f"{new_paths[path]}@{band}" if path in new_paths else new_paths.get(entry, entry)

    names = recorded_values.keys() & PREDICTOR_LIST_OPTIONS
    return {name: tuple(map(relocate_entry, recorded_values[name])) for name in names}
