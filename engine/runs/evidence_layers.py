"""Read access to the evidence layers in a run's `samples.gpkg`, and to the class descriptions in `classes.csv`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.tables.attribute_table import to_object_array
from ..io.tables.numerals import parse_rank
from ..io.vector.longitudes import iter_simple_geometries, wrap_layer_longitudes
from ..io.vector.rasterise import rasterise_line
from ..io.vector.read import VectorLayer, read_layer
from ..runtime.feedback import Feedback
from ..settings.class_table import DESCRIPTION_COLUMNS
from ..settings.sources import VectorSource
from ..settings.statuses import Status
from .directory import RunDirectory

_ACTIVE_STATUSES = (Status.USED, Status.BINDING, Status.PARTLY_OVERRULED)


def has_nonempty_layer(path: Path, layer_name: str) -> bool:
    with translate_read_errors(path), gdal.OpenEx(str(path), gdal.OF_VECTOR) as dataset:
        layer = dataset.GetLayerByName(layer_name)
        return layer is not None and layer.GetFeatureCount() > 0


def read_stored_layer(
    samples_path: Path, layer_name: str, grid: Grid, field_names: Sequence[str] = ()
) -> VectorLayer | None:
    """Read the status and `field_names` of a layer in `samples_path`. Return None if it is absent or empty."""
    if not has_nonempty_layer(samples_path, layer_name):
        return None
    layer = read_layer(VectorSource(str(samples_path), layer_name), grid.crs, Feedback(), ("status", *field_names))
    return wrap_layer_longitudes(layer, grid)


def select_active_geometries(layer: VectorLayer) -> dict[int, ogr.Geometry]:
    """Return the geometries that the run used at least in part, by row index."""
    is_active = np.isin(layer.table.get_strings("status"), _ACTIVE_STATUSES)
    return {row_index: geometry for row_index, geometry in layer.geometries.items() if is_active[row_index]}


def extract_active_lines(layer: VectorLayer | None, grid: Grid) -> tuple[IntArray, list[FloatArray]]:
    """Return the row index of each line that the run used, and its vertices (vertex_count, 2) as fractional cells."""
    geometries = select_active_geometries(layer) if layer else {}
    row_indices = []
    lines = []
    for row_index, geometry in geometries.items():
        for part in iter_simple_geometries(geometry):
            if part.GetDimension() == 1:
                row_indices.append(row_index)
                lines.append(grid.to_fractional_cells(np.array(part.GetPoints())))
    return np.array(row_indices, dtype=int), lines


def rasterise_outlines(geometries: Sequence[ogr.Geometry], grid: Grid) -> IntArray:
    """Return the cells (cell_count, 2) under the lines and the polygon boundaries in `geometries`."""
    flat_indices = [np.empty(0, dtype=int)]
    for geometry in geometries:
        if geometry.GetDimension() > 0:
            flat_indices.append(rasterise_line(ogr.ForceToMultiLineString(geometry), grid))
    return grid.unravel_indices(np.concatenate(flat_indices))


def to_multilinestring(geometry: ogr.Geometry | None) -> ogr.Geometry | None:
    return None if geometry is None else ogr.ForceToMultiLineString(geometry)


def read_legend_columns(run_directory: RunDirectory) -> dict[str, AnyArray]:
    """Return the descriptive columns of `classes.csv`, each (class_count,) in the order of the class codes."""
    rows = run_directory.class_rows
    columns: dict[str, AnyArray] = {
        name: to_object_array([row.get(name) or None for row in rows])
        for name in DESCRIPTION_COLUMNS
        if name in rows[0]
    }
    if "order" in columns:
        ranks = np.array([parse_rank(text or "") for text in columns["order"]])
        if np.isfinite(ranks).any():  # Otherwise the column has another meaning, such as a soil order.
            columns["order"] = ranks
    return columns
