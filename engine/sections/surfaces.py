"""The elevations of contacts, as rasters.

A contact is where a vertical line from the ground first passes from the younger side of its level to the older. The
contacts of one series are found from the same samples of its field, and only below the younger series, so none cross.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import FloatArray, IntArray, scatter_to_grid
from ..core.windows import Window, iterate_tiles
from ..io.grid import Grid
from ..io.raster.write import create_value_raster
from ..models.stratigraphy.field import SeriesField, StratigraphicField
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..runtime.threads import map_parallel
from .subsurface import UNMAPPED, Subsurface

_MAX_RASTER_SIZE = 512  # Cells along the longer side. The field has no detail that a finer raster would show.
_TILE_SIZE = 128
_SCAN_FRACTIONS = np.linspace(0, 1, 9)  # Of the depth that is searched.
_BISECTION_STEP_COUNT = 3


class BasalContact(NamedTuple):
    unit_name: str
    series_index: int
    level_index: int


def select_contacts(field: StratigraphicField, unit_names: Sequence[str]) -> list[BasalContact]:
    """Return the bases of `unit_names`, or of all units, youngest first. Raise `UserError` for a unit without one."""
    contacts = [
        BasalContact(str(field.unit_names[unit_index]), series_index, int(series.layer_indices[unit_index]) - 1)
        for series_index, series in enumerate(field.series)
        for unit_index in np.argsort(-series.layer_indices, kind="stable")
        if series.layer_indices[unit_index] > 0
    ]
    available_names = [contact.unit_name for contact in contacts]
    for name in unit_names:
        if name not in available_names:
            message = tr("The stratigraphic field has no base for “{name}”. Choose from: {names}.")
            raise UserError(message.format(name=name, names=format_list(available_names, MAX_LISTED_NAMES)))
    return [contact for contact in contacts if not unit_names or contact.unit_name in unit_names]


def write_contact_surfaces(
    path: Path,
    subsurface: Subsurface,
    contacts: Sequence[BasalContact],
    depth_m: float,
    thread_count: int | None,
    feedback: Feedback,
) -> None:
    """Write two bands for each of `contacts`: its elevation and its standard deviation, down to `depth_m`."""
    map_grid = subsurface.class_map.grid
    stride = math.ceil(max(map_grid.shape) / _MAX_RASTER_SIZE) // 2 * 2 + 1  # If it is odd, the cell centres coincide.
    west, cell_width, _, north, _, row_step = map_grid.transform
    shape = (math.ceil(map_grid.shape[0] / stride), math.ceil(map_grid.shape[1] / stride))
    grid = Grid((west, stride * cell_width, 0.0, north, 0.0, stride * row_step), shape, map_grid.crs)

    def compute_tile(tile: Window) -> FloatArray:
        cells = np.mgrid[tile.slices].reshape(2, -1).T * stride + stride // 2
        unit_indices = subsurface.read_unit_indices(cells)
        is_mapped = unit_indices != UNMAPPED
        bands = _locate_contacts(subsurface, contacts, cells[is_mapped], unit_indices[is_mapped], depth_m)
        return scatter_to_grid(bands, is_mapped.reshape(tile.shape), np.nan)

    band_names = [f"{contact.unit_name} base{suffix}" for contact in contacts for suffix in ("", " std")]
    tiles = list(iterate_tiles(shape, _TILE_SIZE))
    with create_value_raster(path, grid, band_names) as writer:
        for tile, bands in zip(tiles, map_parallel(compute_tile, tiles, thread_count, feedback), strict=True):
            writer.write(tile, bands)


def _locate_contacts(
    subsurface: Subsurface, contacts: Sequence[BasalContact], cells: IntArray, unit_indices: IntArray, depth_m: float
) -> FloatArray:
    """Return the bands `(2 * len(contacts), cell_count)` at `cells`, where the map has `unit_indices`."""
    bands = np.full((len(contacts), 2, len(cells)), np.nan)
    tops_m = subsurface.read_elevations_m(cells)
    bottoms_m = tops_m - depth_m
    field_cells = subsurface.to_field_positions(cells)
    # Whether beds lie beneath an intrusion is unknown.
    is_cover = subsurface.is_cover[unit_indices]
    cell_indices = np.flatnonzero(subsurface.field.is_modelled[unit_indices] | is_cover)
    last_series_index = max(contact.series_index for contact in contacts)
    for series_index, series in enumerate(subsurface.field.series[: last_series_index + 1]):
        bounds = subsurface.outcrop_bounds[series_index][:, unit_indices[cell_indices]]
        level_indices = [contact.level_index for contact in contacts if contact.series_index == series_index]
        min_level = series.levels[0 if series_index < last_series_index else min(level_indices)]
        limits_m = np.array([tops_m, bottoms_m])[:, cell_indices]
        scan = _VerticalScan(series, field_cells[cell_indices], limits_m, bounds, min_level)
        for contact_bands, contact in zip(bands, contacts, strict=True):
            if contact.series_index == series_index:
                elevations_m = scan.find_level(contact.level_index)
                contact_bands[:, cell_indices] = elevations_m, scan.predict_stds_m(elevations_m)
        if series_index < last_series_index:
            is_covered = scan.values[0] >= series.levels[0]
            tops_m[cell_indices[is_covered]] = scan.find_level(0)[is_covered]
            cell_indices = cell_indices[np.isfinite(tops_m[cell_indices])]
    return bands.reshape(2 * len(contacts), len(cells))


class _VerticalScan:
    """Samples of one field beneath `cells`, between the elevations `limits_m` `(2, cell_count)`, down to `min_level`.

    At the top the field is clipped to `bounds` `(2, cell_count)`, so that it agrees with the map.
    """

    def __init__(
        self, series: SeriesField, cells: IntArray, limits_m: FloatArray, bounds: FloatArray, min_level: float
    ) -> None:
        self._series = series
        self._cells = cells
        tops_m, bottoms_m = limits_m
        self._elevations_m = tops_m + np.outer(_SCAN_FRACTIONS, bottoms_m - tops_m)
        self.values = np.full(self._elevations_m.shape, -np.inf)
        indices = np.flatnonzero(bounds[1] > min_level)
        for row, (values, elevations_m) in enumerate(zip(self.values, self._elevations_m, strict=True)):
            values[indices] = series.predict_means(
                np.column_stack([cells[indices], elevations_m[indices]]).astype(float)
            )
            if row == 0:
                values[indices] = values.clip(bounds[0], np.nextafter(bounds[1], -np.inf))[indices]
            indices = indices[values[indices] >= min_level]

    def find_level(self, level_index: int) -> FloatArray:
        """Return the elevation `(cell_count,)` of a level, or NaN where it is eroded or too deep."""
        level = self._series.levels[level_index]
        first_rows_below = (self.values < level).argmax(axis=0)
        indices = np.flatnonzero(first_rows_below)
        rows = first_rows_below[indices] - np.array([[1], [0]])
        # Each is (2, bracket_count): the end above the level, then the end below it.
        elevations_m = self._elevations_m[rows, indices]
        values = self.values[rows, indices]
        for _ in range(_BISECTION_STEP_COUNT):
            middles_m = elevations_m.mean(axis=0)
            middle_values = self._series.predict_means(np.column_stack([self._cells[indices], middles_m]))
            replaced_ends = ((middle_values < level).astype(int), np.arange(len(indices)))
            elevations_m[replaced_ends] = middles_m
            values[replaced_ends] = middle_values

        fractions = (values[0] - level) / (values[0] - values[1])
        roots_m = np.full(len(self._cells), np.nan)
        roots_m[indices] = elevations_m[0] + fractions * (elevations_m[1] - elevations_m[0])
        return roots_m

    def predict_stds_m(self, elevations_m: FloatArray) -> FloatArray:
        """Return the standard deviation of each of a contact's `elevations_m`, or NaN where that is NaN."""
        is_found = np.isfinite(elevations_m)
        points = np.column_stack([self._cells, elevations_m])[is_found].astype(float)
        stds_m = np.full(len(elevations_m), np.nan)
        stds_m[is_found] = self._series.predict_elevation_stds_m(points)
        return stds_m
