"""Public types for options that refer to rasters, vector layers and extents.

Their field names are part of the API and are keys of run.json.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Each item is (source CRS, target CRS, PROJ operation), as selected in a QGIS project.
type DatumTransformations = tuple[tuple[str, str, str], ...]

_URI_KEY_PATTERN = re.compile(r"\|(layername|subset|x_field|y_field|crs)=")


@dataclass(frozen=True)
class RasterSource:
    """A raster dataset, with overrides of its metadata.

    Any option that takes the path of a raster also takes a `RasterSource`.

    Parameters
    ----------
    path : str
        File path or GDAL connection string.
    name : str, default=""
        Name to use in place of the file's stem, in the names of predictors and in messages.
    bands : tuple of int, default=()
        Numbers of the bands to read, starting at 1. If empty, all bands are read.
    crs : str, default=""
        CRS that overrides the file's, in any form that GDAL accepts.
    nodata : tuple of (int, float, float), default=()
        Additional ranges of NoData values, each as (band number, minimum, maximum).
    own_nodata_off : tuple of int, default=()
        Numbers of the bands in which the file's NoData value is valid data.
    open_options : tuple of str, default=()
        GDAL open options, each as "KEY=VALUE".
    transformations : tuple of (str, str, str), default=()
        Datum transformations to use in place of PROJ's default, each as (source CRS, target CRS, PROJ operation).

    Examples
    --------
    >>> source = RasterSource("stack.tif", bands=(1, 3))
    """

    path: str
    name: str = ""
    bands: tuple[int, ...] = ()
    crs: str = ""
    nodata: tuple[tuple[int, float, float], ...] = ()
    own_nodata_off: tuple[int, ...] = ()
    open_options: tuple[str, ...] = ()
    transformations: DatumTransformations = ()


@dataclass(frozen=True)
class VectorSource:
    """A vector layer, spreadsheet or text table.

    Any option that takes the path of a layer also takes a `VectorSource`.

    Parameters
    ----------
    path : str
        File path or OGR connection string.
    layer : str, default=""
        Name of the layer or sheet. It may be empty if the file has only one, or only one that suits the option.
    name : str, default=""
        Name to use in place of the file's name in messages.
    colours : mapping, default={}
        Colours of the layer's QGIS style, as {field: {value: "#rrggbb"}}. They are the default colours of the classes.
    origin : str, default=""
        Path of the original file, if `path` is a temporary copy. Neither may be overwritten by an output.
    transformations : tuple of (str, str, str), default=()
        Datum transformations to use in place of PROJ's default, each as (source CRS, target CRS, PROJ operation).
    subset : str, default=""
        SQL condition that selects the features to read, such as ``"Type" = 'fault'``.
    x_field, y_field : str, default=""
        Columns that hold the positions of this table, in place of the run's options of the same names.
    crs : str, default=""
        CRS of this layer if it declares none, in place of the run's `samples_crs`.

    Examples
    --------
    >>> source = VectorSource("fieldwork.gpkg", layer="stations")
    """

    path: str
    layer: str = ""
    name: str = ""
    colours: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    origin: str = ""
    transformations: DatumTransformations = ()
    subset: str = ""
    x_field: str = ""
    y_field: str = ""
    crs: str = ""


class LayerCopy(VectorSource):
    """A layer that an earlier run has read and stored. It holds positions, so no position option applies."""


@dataclass(frozen=True)
class Extent:
    """An axis-aligned rectangle in map coordinates.

    Parameters
    ----------
    west, south, east, north : float
        Minimum x, minimum y, maximum x and maximum y, in the units of `crs`.
    crs : str, default=""
        CRS of the coordinates, in any form that GDAL accepts. If empty, the CRS of the output grid.

    Examples
    --------
    >>> extent = Extent(117.0, -23.0, 118.0, -22.0, crs="EPSG:4326")
    """

    west: float
    south: float
    east: float
    north: float
    crs: str = ""


def parse_vector_source(uri: str) -> VectorSource:
    """Parse a path that may be followed by `|layername=`, `|subset=`, `|x_field=`, `|y_field=` and `|crs=`."""
    path, *keys_and_values = _URI_KEY_PATTERN.split(uri)
    values: dict[str, Any] = dict(zip(keys_and_values[::2], keys_and_values[1::2], strict=True))
    return VectorSource(path, values.pop("layername", ""), **values)


def get_layer_paths(*sources: VectorSource | None) -> list[Path | str]:
    """Return the paths and origins of `sources`, which no output may overwrite."""
    return [path for source in sources if source is not None for path in (source.path, source.origin) if path]
