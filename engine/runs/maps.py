"""Read access to the rasters of a finished run."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from osgeo import gdal

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.samples import Legend
from ..core.windows import Window
from ..io.errors import close_dataset, translate_read_errors
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SIZE, sample_cells
from ..io.raster.read import read_raster_cells, read_raster_window
from ..io.tables.numerals import format_number
from ..runtime.errors import UserError
from ..runtime.messages import format_list, tr
from ..settings.options import Settings
from .directory import RunDirectory
from .files import CHANGE_RASTER_FILENAME, METADATA_FILENAME, make_corrupt_run_error
from .fingerprints import verify_run_rasters

_BLOCK_SHAPE = (TILE_SIZE, TILE_SIZE)
_MULTIBAND_RASTER_NAMES = ("probabilities", "realisations", "quantiles", "exceedance")


def split_into_strips(grid: Grid) -> list[Window]:
    """Cover `grid` with windows that span its full width and one row of tiles."""
    row_count, column_count = grid.shape
    return [Window(row, 0, min(TILE_SIZE, row_count - row), column_count) for row in range(0, row_count, TILE_SIZE)]


@dataclass(frozen=True)
class ClassMap:
    grid: Grid
    legend: Legend
    prediction_path: Path
    probabilities_path: Path

    def get_strips(self) -> list[Window]:
        return split_into_strips(self.grid)

    def read_codes(self, window: Window) -> IntArray:
        """Return the class codes (row_count, column_count) in `window`, with 0 for NoData."""
        codes: AnyArray = read_raster_window(self.prediction_path, window)[0]
        if codes.dtype.kind != "u" or codes.max() > len(self.legend.names):
            raise make_corrupt_run_error(self.prediction_path)
        return codes

    def sample_codes(self, cells: IntArray) -> IntArray:
        """Return the class codes (cell_count,) at `cells` (cell_count, 2)."""
        return sample_cells(lambda window: self.read_codes(window)[np.newaxis], cells, _BLOCK_SHAPE)[0]

    def sample_probability(self, cells: IntArray, codes: IntArray) -> FloatArray:
        """Return the probability of class `codes[i]` at `cells[i]`, or NaN at NoData and outside the grid."""
        probabilities = np.full(len(cells), np.nan, dtype=np.float32)
        is_inside = self.grid.contains(cells)
        with translate_read_errors(self.probabilities_path), gdal.Open(str(self.probabilities_path)) as dataset:
            for code in np.unique(codes).tolist():
                band = dataset.GetRasterBand(code)
                is_selected = is_inside & (codes == code)
                stored_values = sample_cells(partial(_read_band_window, band), cells[is_selected], _BLOCK_SHAPE)[0]
                is_nodata = stored_values == band.GetNoDataValue()
                probabilities[is_selected] = np.where(is_nodata, np.nan, stored_values * band.GetScale())
        return probabilities

    @contextmanager
    def warp_to_grid(self, grid: Grid) -> Iterator[Self]:
        """Yield a temporary view of this map, resampled to `grid` by nearest neighbour."""
        if grid.matches(self.grid):
            yield self
            return
        target_crs = grid.crs if self.grid.crs and grid.crs else None
        with tempfile.TemporaryDirectory() as temporary_directory:
            prediction_path = Path(temporary_directory, "prediction.vrt")
            probabilities_path = Path(temporary_directory, "probabilities.vrt")
            _write_warped_vrt(prediction_path, self.prediction_path, grid, target_crs)
            _write_warped_vrt(probabilities_path, self.probabilities_path, grid, target_crs)
            yield replace(self, grid=grid, prediction_path=prediction_path, probabilities_path=probabilities_path)


def _read_band_window(band: gdal.Band, window: Window) -> AnyArray:
    band.FlushCache()  # Otherwise GDAL would cache every block that is sampled.
    return band.ReadAsArray(window.column, window.row, window.column_count, window.row_count)[np.newaxis]


def _write_warped_vrt(path: Path, source_path: Path, grid: Grid, target_crs: str | None) -> None:
    with translate_read_errors(source_path):
        dataset = gdal.Warp(
            str(path),
            str(source_path.resolve()),
            outputBounds=grid.bounds,
            height=grid.shape[0],
            width=grid.shape[1],
            dstSRS=target_crs,
            overviewLevel="NONE",
        )
        close_dataset(dataset)


def open_class_map(run_directory: RunDirectory) -> ClassMap:
    verify_run_rasters(run_directory, ("prediction", "probabilities"))
    return ClassMap(
        run_directory.grid,
        run_directory.legend,
        run_directory.get_raster_path("prediction"),
        run_directory.get_raster_path("probabilities"),
    )


@dataclass(frozen=True)
class ExceedanceMap:
    """A map of values, with the probability of exceeding each of `cutoffs`."""

    grid: Grid
    cutoffs: list[float]
    band_indices: list[int]  # The zero-based band of each cut-off in the exceedance raster.
    mean_path: Path
    exceedance_path: Path

    def read_probabilities(self, window: Window) -> FloatArray:
        """Return (cutoff_count, row_count, column_count), with NaN for NoData."""
        return read_raster_window(self.exceedance_path, window)[self.band_indices]

    def sample_probabilities(self, cells: IntArray) -> FloatArray:
        """Return (cell_count, cutoff_count) at `cells` (cell_count, 2)."""
        return read_raster_cells(self.exceedance_path, cells)[:, self.band_indices]


def open_exceedance_map(run_directory: RunDirectory, cutoff: float | None) -> ExceedanceMap:
    """Open the exceedance probabilities for `cutoff`, or for all the run's cut-offs if it is None."""
    if not run_directory.has_raster("exceedance"):
        message = tr("{folder} holds a map of values without cut-offs. Make it again with “Cut-offs” (--cutoffs).")
        raise UserError(message.format(folder=run_directory.path))
    verify_run_rasters(run_directory, ("mean", "exceedance"))
    exceedance_path = run_directory.get_raster_path("exceedance")
    run_cutoffs = [float(entry.cutoff) for entry in run_directory.metadata.exceedance or ()]
    band_count = len(read_raster_window(exceedance_path, Window(0, 0, 1, 1)))
    if len(run_cutoffs) != band_count or np.isnan(run_cutoffs).any():
        raise make_corrupt_run_error(run_directory.path / METADATA_FILENAME)
    if cutoff is not None and cutoff not in run_cutoffs:
        message = tr("{folder} has no cut-off {cutoff}. Choose from: {cutoffs}.")
        choices = format_list([format_number(run_cutoff) for run_cutoff in run_cutoffs])
        raise UserError(message.format(folder=run_directory.path, cutoff=format_number(cutoff), cutoffs=choices))
    band_indices = [index for index, run_cutoff in enumerate(run_cutoffs) if cutoff is None or run_cutoff == cutoff]
    return ExceedanceMap(
        run_directory.grid,
        [run_cutoffs[index] for index in band_indices],
        band_indices,
        run_directory.get_raster_path("mean"),
        exceedance_path,
    )


def read_run_raster(run_directory: RunDirectory, raster_name: str) -> AnyArray:
    """Read a whole raster as class codes or unscaled floats. A raster that always has one band has no band axis."""
    available_names = list(run_directory.metadata.raster_paths)
    if CHANGE_RASTER_FILENAME in run_directory.metadata.filenames:
        available_names.append("change")
    if raster_name not in available_names:
        message = tr("The run in {folder} has no raster “{name}”. Choose from: {names}.")
        raise UserError(message.format(folder=run_directory.path, name=raster_name, names=", ".join(available_names)))

    if run_directory.has_raster(raster_name):
        verify_run_rasters(run_directory, [raster_name])
        path = run_directory.get_raster_path(raster_name)
    else:
        path = run_directory.path / CHANGE_RASTER_FILENAME
    bands = read_raster_window(path, Window(0, 0, *run_directory.grid.shape))
    return bands if raster_name in _MULTIBAND_RASTER_NAMES or len(bands) > 1 else bands[0]


def is_regression_run(run_directory: RunDirectory) -> bool:
    return run_directory.has_raster("mean")


def reject_inapplicable_options(
    run_directory: RunDirectory,
    settings: Settings,
    classification_options: Sequence[str],
    regression_options: Sequence[str],
    prospectivity_options: Sequence[str] = (),
) -> None:
    """Raise `UserError` if `settings` sets an option that applies only to another kind of map."""
    if run_directory.metadata.prospectivity:
        message = tr("“{option}” does not apply to the prospectivity map in {folder}. Leave it unset.")
        _reject_options(run_directory, settings, [*classification_options, *regression_options], message)
        return
    message = tr("“{option}” is for a prospectivity map, and {folder} holds none. Leave it unset.")
    _reject_options(run_directory, settings, prospectivity_options, message)
    if is_regression_run(run_directory):
        message = tr("“{option}” is for a class map, and {folder} holds a map of values. Leave it unset.")
        _reject_options(run_directory, settings, classification_options, message)
    else:
        message = tr("“{option}” is for a map of values, and {folder} holds a class map. Leave it unset.")
        _reject_options(run_directory, settings, regression_options, message)


def _reject_options(run_directory: RunDirectory, settings: Settings, option_names: Sequence[str], message: str) -> None:
    for option_name in option_names:
        option = settings.get_options()[option_name]
        if getattr(settings, option_name) != option.default:
            raise UserError(message.format(option=option.label, folder=run_directory.path))
