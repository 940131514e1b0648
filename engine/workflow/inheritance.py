"""The options that an update or a transfer inherits from the earlier run.

Every declared option is inherited unless a rule here excludes it, so a new option needs no code in this module.
"""

import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..io.vector.raw_layer import read_attribute_table
from ..observations.class_table import read_class_table, write_class_table
from ..runs.directory import RunDirectory, open_run_directory
from ..runs.input_copies import InputStore
from ..runs.options import is_same_file, locate_source, read_recorded_options, relocate_predictor_lists
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..runtime.redaction import REDACTION_PLACEHOLDER
from ..settings.apply import ApplySettings
from ..settings.class_table import Entry
from ..settings.conversion import validate_options
from ..settings.inheritance import EDITS_DROP_NAME, get_inheritable_options, get_transferable_options, is_cumulative
from ..settings.methods import MethodOptions
from ..settings.options import Option, OptionType, Settings
from ..settings.predict import PredictSettings, PredictValuesSettings
from ..settings.samples import TableFormat
from ..settings.sources import RasterSource, VectorSource
from .inherited_layers import LayerMerger, MergedLayer, make_missing_input_error, to_source_tuple

type OptionValues = dict[str, Any]  # By option name.

_CUT_OPTIONS = ("breaks", "quantile_classes")
_MAX_LISTED_OPTIONS = 40


@contextmanager
def inherit_options(
    settings_class: type[Settings], run_option: str, user_options: Mapping[str, Any], feedback: Feedback
) -> Iterator[OptionValues]:
    """Yield the validated `user_options`, completed from the run that the option `run_option` names.

    The values can refer to temporary files, which exist until the block ends.
    """
    options = settings_class.get_options()
    run_path = validate_options({run_option: options[run_option]}, {run_option: user_options[run_option]})[run_option]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory:
        store = InputStore(open_run_directory(run_path), Path(temporary_directory))
        inherit = _inherit_for_transfer if settings_class is ApplySettings else _inherit_for_update
        given_values, values = inherit(options, user_options, store, feedback)
        inherited_names = [name for name in options if values.get(name) != given_values.get(name) and name != "drop"]
        if labels := [options[name].label for name in inherited_names if values.get(name) not in (None, ())]:
            message = tr("Inherited from the earlier run: {options}.")
            feedback.info(message.format(options=format_list(labels, _MAX_LISTED_OPTIONS)))
        yield values


def _inherit_for_update(
    options: Mapping[str, Option], user_options: Mapping[str, Any], store: InputStore, feedback: Feedback
) -> tuple[OptionValues, OptionValues]:
    """Return the validated `user_options`, and the same with all that is inherited."""
    run_directory = store.run_directory
    inheritable_options = get_inheritable_options(options)
    dropped_options, dropped_layers = _parse_drop(user_options.get("drop"), options, inheritable_options)
    previous_method = run_directory.metadata.settings.get("method")
    is_updatable = previous_method in (options["previous"].methods or options["method"].choices)
    method_values = {}
    if is_updatable and user_options.get("method") is None and "method" not in dropped_options:
        method_values["method"] = previous_method
    given_values = validate_options(options, {**user_options, **method_values})

    method = given_values.get("method", options["method"].default)
    dropped_options |= {name for name, value in given_values.items() if value == ()}
    superseded_options = _find_superseded_options(given_values, method, run_directory)
    recorded_values = _read_undropped_options(run_directory, inheritable_options, dropped_options | superseded_options)
    recorded_rasters = read_recorded_options(run_directory, {"predictors": options["predictors"]})
    predictors = given_values["predictors"]
    recorded_values |= relocate_predictor_lists(recorded_values | recorded_rasters, predictors, run_directory)

    values = recorded_values | given_values | {"drop": tuple(sorted(dropped_options))}
    if "predictors" not in dropped_options:
        values["predictors"] = _inherit_overrides(predictors, recorded_rasters.get("predictors", ()), run_directory)
    merger = LayerMerger(store, _select_given_layers(values, given_values, options), feedback)
    for name, option in inheritable_options.items():
        if is_cumulative(option):
            layers = []
            if name not in dropped_options:
                layers = merger.merge_layers(option, recorded_values.get(name, ()), dropped_layers[name])
                values[name] = tuple(layer.source for layer in layers)
            if name == "more_samples":
                values |= _align_sample_lists(layers, recorded_values, given_values)
        elif name in recorded_values and name not in given_values:
            values[name] = _restore_value(option, recorded_values[name], store)
    if "class_table" in recorded_values and "class_table" in given_values:
        values["class_table"] = _inherit_rules(values, recorded_values["class_table"], store, feedback)

    for name in values.keys() - given_values.keys():
        if options[name].layer and not values.get(options[name].layer):
            del values[name]
    _check_method_applies(options, values, method)
    return given_values, values


def _inherit_for_transfer(
    options: Mapping[str, Option], user_options: Mapping[str, Any], store: InputStore, feedback: Feedback
) -> tuple[OptionValues, OptionValues]:
    """Like `_inherit_for_update`, for the options that do not depend on the area."""
    given_values = validate_options(options, user_options)
    transferable_options = _get_run_transferable_options(store.run_directory)
    dropped_options, _ = _parse_drop(given_values.get("drop"), options, transferable_options)
    given_values["drop"] = tuple(sorted(dropped_options))
    recorded_values = read_transferred_options(store.run_directory, given_values)
    values = {name: value for name, value in recorded_values.items() if name in options} | given_values
    if "class_table" in recorded_values and "samples" in given_values and "class_table" not in given_values:
        values["class_table"] = _restore_value(options["class_table"], recorded_values["class_table"], store)
    elif "class_table" not in given_values:
        values.pop("class_table", None)
    return given_values, values


def read_transferred_options(run_directory: RunDirectory, apply_values: Mapping[str, Any]) -> OptionValues:
    """Return the options of `run_directory` that hold in another area, for `apply` with the options `apply_values`.

    An option that names a field is omitted if the new area's samples lack that field.
    """
    options = _get_run_transferable_options(run_directory)
    values = _read_undropped_options(run_directory, options, apply_values["drop"])
    field_options = [name for name in values if name.endswith("_field")]
    if field_options and (samples := apply_values.get("samples")):
        settings = run_directory.metadata.settings
        target_field = apply_values.get("sample_field") or settings.get("class_field") or settings["value_field"]
        table = read_attribute_table(samples, [target_field], TableFormat.from_flat_dict({**values, **apply_values}))
        for name in field_options:
            if table.find_field(values[name]) is None:
                del values[name]
    if "role_field" not in values:
        values.pop("training_values", None)
    return values


def _get_run_transferable_options(run_directory: RunDirectory) -> dict[str, Option]:
    is_classification = run_directory.metadata.is_classification
    return get_transferable_options(PredictSettings if is_classification else PredictValuesSettings)


def _parse_drop(
    drop: Any, options: Mapping[str, Option], inheritable_options: Mapping[str, Option]
) -> tuple[set[str], dict[str, set[str]]]:
    """Return the names of the options in `drop`, and the names of the layers in it by option name."""
    option_names = set()
    layer_names = defaultdict(set)
    for entry in validate_options({"drop": options["drop"]}, {"drop": drop}).get("drop", ()):
        name, separator, layer_name = (part.strip() for part in entry.partition("="))
        name = name.lower().removeprefix("--").replace("-", "_")
        option = inheritable_options.get(name)
        if not separator and (option or name in ("predictors", EDITS_DROP_NAME)):
            option_names.add(name)
        elif option and is_cumulative(option):
            layer_names[name].add(layer_name)
        else:
            message = tr(
                "“Drop” cannot be “{value}”. Give the name of an inherited option, such as missing_values, or in an "
                "update one layer of evidence, such as contacts=monday.gpkg."
            )
            raise UserError(message.format(value=entry))
    return option_names, layer_names


def _find_superseded_options(given_values: OptionValues, method: str, run_directory: RunDirectory) -> set[str]:
    """Return the recorded options that lose their meaning with `given_values` and `method`."""
    settings = run_directory.metadata.settings
    names = {"method"}
    if method != settings.get("method"):
        names.update(MethodOptions.get_options())
    has_new_cuts = any(given_values.get(name) for name in _CUT_OPTIONS)
    if has_new_cuts or given_values.get("class_field") != settings.get("class_field"):
        names.update(_CUT_OPTIONS)
    if given_values.get("value_field") != settings.get("value_field"):  # These are in the units of the earlier field.
        names.update(("log", "cutoffs", "bounds"))
    return names


def _read_undropped_options(
    run_directory: RunDirectory, options: Mapping[str, Option], dropped_options: Collection[str]
) -> OptionValues:
    """Read `options`, except `dropped_options` and those that describe their layers."""
    dropped_options = {*dropped_options, *(["old_map_trust"] if "old_map" in dropped_options else [])}
    kept_options = {
        name: option for name, option in options.items() if dropped_options.isdisjoint((name, option.layer))
    }
    return read_recorded_options(run_directory, kept_options)


def _select_given_layers(
    values: OptionValues, given_values: OptionValues, options: Mapping[str, Option]
) -> OptionValues:
    """Return `values` without the lists of layers that are inherited."""
    return {
        name: value
        for name, value in values.items()
        if name in given_values or options[name].kind is not OptionType.VECTORS
    }


def _restore_value(option: Option, recorded_value: Any, store: InputStore) -> Any:
    """Return `recorded_value` with readable paths. Raise `UserError` if one of its files is lost."""
    if option.kind is OptionType.RASTER:
        return locate_source(recorded_value, store.run_directory)
    if option.kind is OptionType.FILE:
        if path := store.restore_file(option.name, recorded_value):
            return path
        raise make_missing_input_error(option, recorded_value.name)
    if option.kind not in (OptionType.VECTOR, OptionType.VECTORS):
        return recorded_value
    sources: list[VectorSource] = []
    for index, source in enumerate(to_source_tuple(recorded_value)):
        restored_source = store.restore_layer(option.name, index, source)
        if restored_source is None:
            raise make_missing_input_error(option, source.name or source.path)
        sources.append(restored_source)
    return sources[0] if option.kind is OptionType.VECTOR else tuple(sources)


def _inherit_overrides(
    sources: Sequence[RasterSource], recorded_sources: Sequence[RasterSource], run_directory: RunDirectory
) -> tuple[RasterSource, ...]:
    """Give each of `sources` that is only a path the name, bands, CRS and NoData with which the run read that file."""
    inherited_sources: list[RasterSource] = []
    for source in sources:
        matches = [recorded for recorded in recorded_sources if is_same_file(recorded, source, run_directory)]
        if len(matches) == 1 and source == RasterSource(source.path):
            open_options = tuple(option for option in matches[0].open_options if REDACTION_PLACEHOLDER not in option)
            source = replace(matches[0], path=source.path, open_options=open_options)
        inherited_sources.append(source)
    return tuple(inherited_sources)


def _align_sample_lists(
    layers: Sequence[MergedLayer], recorded_values: OptionValues, given_values: OptionValues
) -> OptionValues:
    """Return `more_fields` and `layer_roles` with one entry for each of the further sample `layers`."""
    given_count = len(given_values.get("more_samples", ()))
    layers = layers or [MergedLayer(given_values["more_samples"][index], None, index) for index in range(given_count)]
    target_field = given_values.get("class_field") or given_values["value_field"]
    values = {}
    # `layer_roles` starts with the role of the main layer.
    for name, offset, default in (("more_fields", 0, target_field), ("layer_roles", 1, "auto")):
        given_entries = given_values.get(name, ())
        recorded_entries = recorded_values.get(name, ())
        if not (given_entries or recorded_entries) or (given_entries and len(given_entries) != given_count + offset):
            continue
        given_by_index: dict[int | None, str] = dict(enumerate(given_entries[offset:]))
        recorded_by_index: dict[int | None, str] = dict(enumerate(recorded_entries[offset:]))
        entries = [
            given_by_index.get(layer.given_index) or recorded_by_index.get(layer.recorded_index) or default
            for layer in layers
        ]
        values[name] = (*(given_entries or recorded_entries)[:offset], *entries)
    return values


def _inherit_rules(values: OptionValues, recorded_path: Path, store: InputStore, feedback: Feedback) -> Path:
    """Return the given class table, with the earlier table's column `only_on` if it leaves that column empty."""
    path: Path = values["class_table"]
    if not store.run_directory.domain_restrictions:
        return path
    encoding = values.get("encoding", "")
    entries = {entry.name: entry for entry in read_class_table(path, encoding=encoding)}
    previous_path = store.restore_file("class_table", recorded_path)
    if previous_path is None or any(entry.only_on for entry in entries.values()):
        return path
    read_class_table(path, feedback, encoding)  # The job will read the merged table, and miss this one's warnings.
    for previous_entry in read_class_table(previous_path, encoding=encoding):
        if previous_entry.only_on:
            entry: Entry = entries.get(previous_entry.name, previous_entry)
            entries[entry.name] = entry._replace(only_on=previous_entry.only_on)
    merged_path = store.create_path(f"{path.stem}.csv")
    write_class_table(merged_path, entries.values())
    return merged_path


def _check_method_applies(options: Mapping[str, Option], values: OptionValues, method: str) -> None:
    """Raise `UserError` if `method` cannot use an inherited option."""
    for name, value in values.items():
        option = options[name]
        if option.methods and method not in option.methods and value != option.default:
            message = tr(
                "The earlier run has “{option}”, which {method} cannot use. Change the method, or enter {key} under "
                "“Drop”."
            )
            raise UserError(message.format(option=option.label, method=method, key=name))
