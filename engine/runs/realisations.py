"""Read access to the realisations of a finished run."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from osgeo import gdal

from ..core.arrays import AnyArray, BoolArray, IntArray
from ..core.windows import Window
from ..io.errors import translate_read_errors
from ..io.grid import Grid
from ..io.raster.read import read_raster_cells
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .directory import RunDirectory
from .files import make_corrupt_run_error
from .fingerprints import verify_run_rasters
from .maps import is_regression_run, split_into_strips

_BATCH_BAND_COUNT = 64


@dataclass(frozen=True)
class RealisationStack:
    """One band per realisation: class codes with 0 for NoData, or float32 values with NaN. All share their NoData."""

    path: Path
    grid: Grid
    realisation_count: int
    class_names: tuple[str, ...]  # Empty for a map of values.

    def iter_batches(self, window: Window) -> Iterator[tuple[slice, AnyArray]]:
        """Yield consecutive realisation indices, and their (batch_size, row_count, column_count) in `window`."""
        for start in range(0, self.realisation_count, _BATCH_BAND_COUNT):
            stop = min(start + _BATCH_BAND_COUNT, self.realisation_count)
            yield slice(start, stop), self._read_bands(window, range(start, stop))

    def iter_strips(self, realisation_index: int) -> Iterator[AnyArray]:
        """Yield one realisation from north to south, in strips (row_count, column_count) of the grid's width."""
        for window in split_into_strips(self.grid):
            yield self._read_bands(window, range(realisation_index, realisation_index + 1))[0]

    def sample_cells(self, cells: IntArray) -> AnyArray:
        """Return (cell_count, realisation_count) at `cells` (cell_count, 2), which must be inside the grid."""
        return read_raster_cells(self.path, cells)

    def compute_valid_mask(self, values: AnyArray) -> BoolArray:
        return values > 0 if self.class_names else np.isfinite(values)

    def _read_bands(self, window: Window, band_indices: range) -> AnyArray:
        band_numbers = [band_index + 1 for band_index in band_indices]
        # Closing the dataset after each read empties GDAL's block cache.
        with translate_read_errors(self.path), gdal.Open(str(self.path)) as dataset:
            bands = dataset.ReadAsArray(
                window.column, window.row, window.column_count, window.row_count, band_list=band_numbers
            )
        if self.class_names and (bands.dtype.kind != "u" or bands.max() > len(self.class_names)):
            raise make_corrupt_run_error(self.path)
        return bands.reshape(-1, *window.shape)


def open_realisations(run_directory: RunDirectory) -> RealisationStack:
    """Raise `UserError` if the run wrote no realisations, or if their file has changed."""
    if not run_directory.has_raster("realisations"):
        message = tr(
            "{folder} has no realisations. Make the map again with “Write the realisations” (--realisation-bands)."
        )
        raise UserError(message.format(folder=run_directory.path))
    verify_run_rasters(run_directory, ["realisations"])
    path = run_directory.get_raster_path("realisations")
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:
        realisation_count = dataset.RasterCount
    class_names = () if is_regression_run(run_directory) else run_directory.legend.names
    return RealisationStack(path, run_directory.grid, realisation_count, class_names)


def compute_exceedance_mask(values: AnyArray, cutoff: float) -> BoolArray:
    """Return where the float32 `values` exceed `cutoff`. A sample that equals it does not, however it was rounded."""
    with np.errstate(over="ignore"):
        return values > np.float32(cutoff)
