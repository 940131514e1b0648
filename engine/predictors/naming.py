"""The names of predictors, and their matching with the options that list predictors by name."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

from ..io.raster.bands import BandMetadata
from ..io.raster.file import RasterFile
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.rasters import DERIVED_PREDICTOR_OPTIONS, PREDICTOR_LIST_OPTIONS, RasterInputs
from ..settings.sources import VectorSource
from .directions import AngleComponent
from .source import Predictor, PredictorSource

_POLYGON_FIELD_OPTIONS = ("categorical", "continuous")

_MAX_LISTED_PREDICTORS = 10


class _NameRegistry:
    """Makes names unique by appending " (2)", " (3)" and so on."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def register(self, name: str) -> str:
        unique_name = name
        copy_number = 1
        while unique_name in self.names:
            copy_number += 1
            unique_name = f"{name} ({copy_number})"
        self.names.append(unique_name)
        return unique_name


def define_file_predictors(
    files: Sequence[RasterFile], settings: RasterInputs, feedback: Feedback
) -> list[list[Predictor]]:
    """Return the uniquely named predictors of each of `files`.

    Raise `UserError` if an option of `settings` lists an unknown name, or if a band has conflicting options.
    """
    description_counts = Counter(band.description for file in files for band in file.bands)
    registry = _NameRegistry()
    all_aliases: set[str] = set()
    thematic_names = []
    predictors_by_file = []
    for file in files:
        file_predictors = []
        for band in file.bands:
            name = registry.register(_select_band_name(file, band, description_counts))
            aliases = {name} | _get_band_aliases(file, band, description_counts)
            all_aliases |= aliases
            options = _find_matching_options(name, aliases, PREDICTOR_LIST_OPTIONS, settings)
            if band.is_thematic and not options:
                options = ["categorical"]
                thematic_names.append(name)
            file_predictors += _define_band_predictors(file, band, name, options, registry)
        predictors_by_file.append(file_predictors)

    _check_listed_names(settings, all_aliases, registry.names)
    if thematic_names:
        message = tr("Categorical, as their files say: {names}. List any measurements under “Continuous predictors”.")
        feedback.info(message.format(names=format_list(thematic_names, _MAX_LISTED_PREDICTORS)))
    return predictors_by_file


def _select_band_name(file: RasterFile, band: BandMetadata, description_counts: Mapping[str, int]) -> str:
    """Return the description of `band` if it is unique, and otherwise the file's stem with any band number."""
    if band.description and description_counts[band.description] == 1:
        return band.description
    return file.stem if file.band_count == 1 else f"{file.stem}_{band.number}"


def _get_band_aliases(file: RasterFile, band: BandMetadata, all_descriptions: Collection[str]) -> set[str]:
    """Return the names by which an option can refer to `band`. A name of its file refers to all the file's bands."""
    file_aliases = file.aliases | {file.name}
    aliases = {band.description, f"{file.stem}_{band.number}"}
    aliases |= {f"{file_alias}@{band.number}" for file_alias in file_aliases}
    # A description takes precedence over a file name: "geology" can be just one band of geology.tif.
    return aliases | file_aliases.difference(all_descriptions)


def _define_band_predictors(
    file: RasterFile, band: BandMetadata, name: str, options: Collection[str], registry: _NameRegistry
) -> list[Predictor]:
    """Return the sine and cosine of `band` if `options` include "angles", and otherwise its single predictor."""
    predictor = Predictor(name, layer_name=file.name, path=file.path, band_number=band.number)
    if "angles" in options:
        return [
            replace(predictor, name=registry.register(f"{component}({name})"), angle_component=component)
            for component in (AngleComponent.SINE, AngleComponent.COSINE)
        ]
    return [
        replace(
            predictor,
            is_categorical="categorical" in options,
            calculator_reference=f"{file.stem}@{band.number}",
            derivations=frozenset(options).intersection(DERIVED_PREDICTOR_OPTIONS),
            unit=band.unit,
            crs=file.crs,
        )
    ]


def _find_matching_options(name: str, aliases: set[str], options: Sequence[str], settings: RasterInputs) -> list[str]:
    """Return those `options` of `settings` that list any of the `aliases` of the predictor `name`."""
    matching_options = [option for option in options if aliases.intersection(getattr(settings, option))]
    _check_option_conflicts(name, matching_options)
    return matching_options


def _check_option_conflicts(name: str, options: Sequence[str]) -> None:
    """Raise `UserError` if categories or angles have another option, or a surface is both terrain and a field."""
    for option, other_option in combinations(options, 2):
        if option in ("categorical", "angles") or (option, other_option) == ("terrain", "gradients"):
            message = tr("{name} is under both “{option}” and “{other_option}”. Remove it from one.")
            raise UserError(
                message.format(
                    name=name, option=_get_option_label(option), other_option=_get_option_label(other_option)
                )
            )


def _check_listed_names(settings: RasterInputs, band_aliases: set[str], predictor_names: Sequence[str]) -> None:
    """Raise `UserError` if an option of `settings` lists a name that matches no band and no polygon field."""
    field_aliases: set[str] = set()
    # `create_polygon_sources` reports it if the lengths differ.
    for source, field in zip(settings.polygons.polygon_layers, settings.polygons.polygon_fields, strict=False):
        field_aliases |= _get_field_aliases(source, field)

    for option in PREDICTOR_LIST_OPTIONS:
        unknown_names = set(getattr(settings, option)) - band_aliases
        if option in _POLYGON_FIELD_OPTIONS:
            unknown_names -= field_aliases
        if unknown_names:
            message = tr("No predictor is called “{name}”, as given under “{option}”. Choose from: {names}.")
            choices = format_list(predictor_names, MAX_LISTED_NAMES)
            raise UserError(message.format(name=min(unknown_names), option=_get_option_label(option), names=choices))


def _get_option_label(option: str) -> str:
    return RasterInputs.get_options()[option].label


def find_predictor_indices(name: str, predictor_records: Sequence[Mapping[str, Any]]) -> list[int]:
    """Return the indices of the predictors called `name`, or else of those whose file or band `name` denotes.

    `predictor_records` is the entry "predictors" of `PredictorStack.to_metadata`.
    """
    indices = [index for index, record in enumerate(predictor_records) if record["name"] == name]
    if indices:
        return indices
    for index, record in enumerate(predictor_records):
        stem = Path(record["path"]).stem
        band_number = record["band"]
        if name in (stem, f"{stem}@{band_number}", f"{stem}_{band_number}"):
            indices.append(index)
    return indices


def get_layer_stem(source: VectorSource) -> str:
    """Return the name that stands for the layer `source` in the names of its predictors."""
    return source.name or source.layer or Path(source.path).stem


def _get_field_aliases(source: VectorSource, field: str) -> set[str]:
    stem = get_layer_stem(source)
    return {field, stem, f"{stem}.{field}", source.path, Path(source.path).name}


def is_categorical_field(source: VectorSource, field: str, settings: RasterInputs, *, is_text: bool) -> bool:
    """Return whether `field` of the polygon layer `source` is categorical. Unless `settings` list it, text is."""
    options = _find_matching_options(field, _get_field_aliases(source, field), _POLYGON_FIELD_OPTIONS, settings)
    return "categorical" in options if options else is_text


def deduplicate_predictor_names(sources: Sequence[PredictorSource]) -> None:
    """Number repeated names among the bands of `sources`, in place. The first occurrence keeps its name."""
    registry = _NameRegistry()
    for source in sources:
        source.bands = [replace(band, name=registry.register(band.name)) for band in source.bands]
