"""Band selection and predictor names. Call these functions on the main thread.

Wherever an option takes a predictor name, Processing also accepts LAYER_ID@BAND, which stays valid when the layer is
renamed. In this module `layers[i]` is the layer of `sources[i]`, or None if QGIS cannot open that source.
"""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import batched, chain

from qgis.core import QgsProcessingFeedback, QgsRasterLayer, QgsVariantUtils

from ..engine.runtime.errors import UserError
from ..engine.runtime.messages import tr
from ..engine.settings.rasters import DERIVED_PREDICTOR_OPTIONS
from ..engine.settings.sources import RasterSource
from .rasters import find_categorical_bands, get_band_numbers

_PREDICTOR_LIST_OPTIONS = ("categorical", "continuous", "angles", *DERIVED_PREDICTOR_OPTIONS)


def apply_band_selection(sources: Sequence[RasterSource], band_matrix: list[object]) -> tuple[RasterSource, ...]:
    """Set the bands of `sources` from `band_matrix`, the flattened rows (predictor number, band), counted from 1."""
    rows = sorted(set(_parse_band_matrix(band_matrix, len(sources))))
    selected_sources = []
    for source_number, source in enumerate(sources, start=1):
        bands = tuple(band for predictor_number, band in rows if predictor_number == source_number)
        selected_sources.append(replace(source, bands=bands))
    return tuple(selected_sources)


def disambiguate_source_names(sources: Sequence[RasterSource]) -> tuple[RasterSource, ...]:
    """Number the remote `sources` that share a name, because `_format_band_name` identifies them by name alone."""
    name_counts = Counter(source.name for source in sources)
    renamed_sources = []
    for source_number, source in enumerate(sources, start=1):
        if source.name and name_counts[source.name] > 1 and not os.path.exists(source.path):
            renamed_sources.append(replace(source, name=f"{source.name} ({source_number})"))
        else:
            renamed_sources.append(source)
    return tuple(renamed_sources)


def resolve_predictor_lists(
    option_values: Mapping[str, Sequence[str]],
    sources: Sequence[RasterSource],
    layers: Sequence[QgsRasterLayer | None],
    feedback: QgsProcessingFeedback,
) -> dict[str, tuple[str, ...]]:
    """Return the non-empty lists of predictor names in `option_values`, with each LAYER_ID@BAND resolved.

    A band of a project layer that QGIS displays as categorical is appended to "categorical", unless a list names it.
    """
    name_lists = {option_name: list(option_values.get(option_name, ())) for option_name in _PREDICTOR_LIST_OPTIONS}
    for source, layer in zip(sources, layers, strict=True):
        if layer is None or layer.project() is None:
            continue
        categorical_bands = find_categorical_bands(layer)
        for band in source.bands or get_band_numbers(layer):
            reference = _format_band_reference(layer, band)
            band_name = _format_band_name(source, band)
            for names in name_lists.values():
                names[:] = [band_name if name == reference else name for name in names]
            listed_names = chain.from_iterable(name_lists.values())
            if band in categorical_bands and _get_band_aliases(source, layer, band).isdisjoint(listed_names):
                name_lists["categorical"].append(band_name)
                message = tr("“{layer}” is categorical, since it has a palette or an attribute table.")
                feedback.pushInfo(message.format(layer=source.name))
    return {option_name: tuple(names) for option_name, names in name_lists.items() if names}


def resolve_predictor_name(name: str, sources: Sequence[RasterSource], layers: Sequence[QgsRasterLayer | None]) -> str:
    """Return the engine's predictor name if `name` is a LAYER_ID@BAND reference, and `name` itself otherwise.

    The engine's name is the band description if that is unique, and is otherwise derived from the layer name.
    """
    descriptions = {}
    default_names = {}
    for source, layer in zip(sources, layers, strict=True):
        if layer is None:
            continue
        for band in source.bands or get_band_numbers(layer):
            reference = _format_band_reference(layer, band)
            descriptions[reference] = layer.dataProvider().bandDescription(band)
            default_names[reference] = f"{source.name}_{band}" if layer.bandCount() > 1 else source.name

    description = descriptions.get(name)
    if description and list(descriptions.values()).count(description) == 1:
        return description
    return default_names.get(name, name)


def _parse_band_matrix(band_matrix: list[object], source_count: int) -> list[tuple[int, ...]]:
    """Return the rows (predictor number, band) of the flat `band_matrix`, ignoring its empty cells."""
    cells = [str(cell).strip() for cell in band_matrix if not QgsVariantUtils.isNull(cell)]
    rows = list(batched(filter(None, cells), 2))
    for row in rows:
        is_positive_pair = len(row) == 2 and all(cell.isdecimal() and int(cell) >= 1 for cell in row)
        if not is_positive_pair or int(row[0]) > source_count:
            message = tr(
                "Each row of “Bands to use” needs a predictor number from 1 to {count} and a band number, "
                "but one row is “{row}”."
            )
            raise UserError(message.format(count=source_count, row=", ".join(row)))
    return [tuple(map(int, row)) for row in rows]


def _format_band_reference(layer: QgsRasterLayer, band: int) -> str:
    return f"{layer.id()}@{band}"


def _format_band_name(source: RasterSource, band: int) -> str:
    """Return a name by which the engine identifies `band`. It never contains a URL, which may include a password."""
    raster_name = source.path if os.path.exists(source.path) else source.name
    return f"{raster_name}@{band}"


def _get_band_aliases(source: RasterSource, layer: QgsRasterLayer, band: int) -> set[str]:
    """Return all the names by which an option can refer to `band` of `source`."""
    raster_names = {source.name, source.path, os.path.basename(source.path)}
    band_names = {f"{raster_name}@{band}" for raster_name in raster_names}
    return raster_names | band_names | {f"{source.name}_{band}", layer.dataProvider().bandDescription(band)}
