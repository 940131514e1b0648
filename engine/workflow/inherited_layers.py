"""The layers that a run stores for later steps, and their combination with the layers that an update is given."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import BoolArray
from ..io.vector.opening import get_source_name
from ..io.vector.read import VectorLayer, read_layer
from ..runs.files import INPUT_COPIES_FILENAME
from ..runs.input_copies import InputStore, write_input_copies
from ..runs.options import get_original_path, is_same_file, locate_file
from ..runs.writer import RunWriter
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..settings.options import Option, OptionType
from ..settings.rasters import RasterInputs
from ..settings.samples import CoordinateOptions, TableFormat
from ..settings.sources import VectorSource
from .inputs import ModelInputs

LAYER_TYPES = (OptionType.VECTOR, OptionType.VECTORS)


class MergedLayer(NamedTuple):
    source: VectorSource
    recorded_index: int | None  # Among the previous run's layers of the option; None if the layer is new.
    given_index: int | None  # Among the layers that the user gave; None if the layer is inherited.


def to_source_tuple(value: VectorSource | Sequence[VectorSource] | None) -> tuple[VectorSource, ...]:
    """Return the layers in the `value` of an option that takes either one layer or several."""
    return (value,) if isinstance(value, VectorSource) else tuple(value or ())


def store_inputs(run_writer: RunWriter, inputs: ModelInputs, feedback: Feedback) -> None:
    """Stage copies of the evidence, the further sample layers and the class table, if there are any."""
    values = inputs.settings.to_flat_dict()
    crs = inputs.predictors.grid.crs
    sample_layers = inputs.gridded_observations.observation_set.observations.layers
    layers = {"more_samples": sample_layers[1:]}
    for name, feature_set in inputs.evidence_log.feature_sets.items():
        if values.get(name):  # An old map can also be one of the sample layers.
            layers[name] = feature_set.observations.layers

    for name, option in RasterInputs.get_options().items():
        sources = to_source_tuple(values[name]) if option.kind in LAYER_TYPES else ()
        if any(source.origin or source.name for source in sources):  # QGIS layers, which may differ from their files.
            with suppress(UserError):  # A layer that only its field identifies is inherited by its path.
                layers[name] = [read_layer(source, crs, Feedback(), values["polygon_fields"]) for source in sources]

    options = inputs.settings.get_options()
    files = {name: values[name] for name, option in options.items() if option.kind is OptionType.FILE and values[name]}
    if files or any(layers.values()):
        write_input_copies(run_writer.stage_file(INPUT_COPIES_FILENAME), layers, files, crs, feedback.create_silent())


def make_missing_input_error(option: Option, name: str) -> UserError:
    message = tr(
        "The earlier run used {name} under “{option}”, and it cannot be found. Give it again, or enter {key} under "
        "“Drop”."
    )
    return UserError(message.format(name=name, option=option.label, key=option.name))


@dataclass(frozen=True)
class LayerMerger:
    """Combines the layers of the run in `store` with those in `values`, the options of its update by name."""

    store: InputStore
    values: Mapping[str, Any]
    feedback: Feedback

    def merge_layers(
        self, option: Option, recorded_sources: Sequence[VectorSource], dropped_names: Collection[str]
    ) -> list[MergedLayer]:
        """Return the recorded layers of `option`, then the new layers.

        A layer that is given again replaces its recorded state. The layers called `dropped_names` are not inherited.
        """
        given_sources = to_source_tuple(self.values.get(option.name))
        _check_dropped_names(option, recorded_sources, dropped_names)

        new_sources = dict(enumerate(given_sources))
        layers = []
        for index, source in enumerate(recorded_sources):
            matches = (key for key, given in new_sources.items() if self._is_same_layer(source, given))
            if (given_index := next(matches, None)) is not None:
                layers.append(MergedLayer(new_sources.pop(given_index), index, given_index))
            elif get_source_name(source) not in dropped_names:
                restored_source = self._restore_layer(option, index, source)
                if restored_source and (restored_source := self._remove_given_features(option, restored_source)):
                    layers.append(MergedLayer(restored_source, index, None))
        layers += [MergedLayer(source, None, given_index) for given_index, source in new_sources.items()]
        if all(layer.given_index is not None for layer in layers):
            layers.sort(key=lambda layer: layer.given_index or 0)
        return layers

    def _is_same_layer(self, recorded_source: VectorSource, source: VectorSource) -> bool:
        run_directory = self.store.run_directory
        if not is_same_file(recorded_source, source, run_directory):
            # Only its name identifies a QGIS layer that has moved, or that has no file.
            is_missing = not locate_file(get_original_path(recorded_source), run_directory)
            return is_missing and source.name != "" and source.name == recorded_source.name
        if recorded_source.subset != source.subset:
            return False
        if get_source_name(recorded_source) == get_source_name(source):
            return True
        # A temporary copy does not record which layer of its original it holds.
        return recorded_source.layer == source.layer and not (recorded_source.origin or source.origin)

    def _restore_layer(self, option: Option, index: int, source: VectorSource) -> VectorSource | None:
        """Return the recorded `source`. If it is lost, assume that it has moved if `option` is given, or else raise."""
        if restored_source := self.store.restore_layer(option.name, index, source):
            return restored_source
        if option.name not in self.values:
            raise make_missing_input_error(option, get_source_name(source))
        message = tr("The earlier run's {name} cannot be found, so the layers given under “{option}” replace it.")
        self.feedback.info(message.format(name=get_source_name(source), option=option.label))
        return None

    def _remove_given_features(self, option: Option, source: VectorSource) -> VectorSource | None:
        """Return `source` without the features that a given layer has too, or None if that leaves none."""
        from ..editing.storage import is_stroke_layer  # A run that is no update need not load the editing package.

        given_sources = tuple(filterfalse(is_stroke_layer, to_source_tuple(self.values.get(option.name))))
        if option.name == "more_samples":
            given_sources += (self.values["samples"],)
        layer = self._read_layer(source) if given_sources else None
        if layer is None:
            return source
        is_given = np.zeros(len(layer.table), bool)
        for given_layer in map(self._read_layer, given_sources):
            if given_layer is not None:
                is_given |= _find_shared_features(layer, given_layer)
        if is_given.all():
            return None
        return self.store.select_rows(layer, np.flatnonzero(~is_given)) if is_given.any() else source

    def _read_layer(self, source: VectorSource) -> VectorLayer | None:
        """Read `source` into the previous run's CRS. Return None on an error, which the job itself will report."""
        crs = self.store.run_directory.grid.crs
        table_format = TableFormat.from_flat_dict(self.values)
        coordinate_options = CoordinateOptions.from_flat_dict(self.values)
        with suppress(UserError):
            return read_layer(source, crs, Feedback(), (), table_format, coordinate_options, are_options_shared=True)
        return None


def _check_dropped_names(option: Option, sources: Sequence[VectorSource], dropped_names: Collection[str]) -> None:
    names = [get_source_name(source) for source in sources]
    if unknown_names := set(dropped_names).difference(names):
        message = tr("The earlier run has no layer {name} under “{option}” to drop. It has: {names}.")
        raise UserError(message.format(name=min(unknown_names), option=option.label, names=format_list(names)))


def _find_shared_features(layer: VectorLayer, other_layer: VectorLayer) -> BoolArray:
    """Return (row_count,): the features of `layer` that `other_layer` has too, by geometry and common fields."""
    fields = sorted(layer.table.columns.keys() & other_layer.table.columns.keys())
    other_keys = set(_list_feature_keys(other_layer, fields))
    return np.array([key in other_keys for key in _list_feature_keys(layer, fields)])


def _list_feature_keys(layer: VectorLayer, fields: Sequence[str]) -> list[tuple[object, ...]]:
    geometry_keys = [xy.tobytes() for xy in layer.xy]
    for index, geometry in layer.geometries.items():
        geometry_keys[index] = bytes(geometry.ExportToWkb())
    table = replace(layer.table, duplicate_headings=frozenset())
    return list(zip(geometry_keys, *map(table.get_strings, fields), strict=True))
