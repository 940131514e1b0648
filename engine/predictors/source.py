"""The interface of predictor sources, which supply bands on the output grid from a file or a computation.

Sources distinguish two kinds of missing value. NaN is declared NoData, which by default excludes the cell from the
map. `FILL_SENTINEL` is fill, a value that is undefined or only suspected to be missing, which is imputed instead.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.overview import compute_overview_stride, get_strided_cells
from ..core.windows import Window
from ..io.grid import Grid
from ..io.raster.block_cache import TILE_SHAPE, BlockCache, sample_cells
from ..runtime.feedback import Feedback
from .directions import AngleComponent
from .terrain import SurfaceMeasure

FILL_SENTINEL = np.inf
BYTES_PER_VALUE = np.dtype(np.float32).itemsize

_MAX_CACHED_TILES = 36


def get_overview_cells(grid: Grid) -> IntArray:
    """Return the regular subsample of `grid` that forms an overview, (overview_row_count, overview_column_count, 2)."""
    return get_strided_cells(grid.full_window, compute_overview_stride(grid.shape))


@dataclass(frozen=True)
class Predictor:
    """The metadata of one band of a `PredictorSource`."""

    name: str
    is_categorical: bool = False
    layer_name: str = ""  # Identifies the input layer in messages.
    path: str = ""  # Of the input file. It is recorded in `run.json`, with `band_number`.
    band_number: int = 1
    calculator_reference: str = ""  # Its name in the QGIS raster calculator, if it has one.
    angle_component: AngleComponent | None = None  # Set if the input band holds angles.
    derivations: frozenset[str] = frozenset()  # Names of the options that derive other predictors from this one.
    measure: SurfaceMeasure | None = None  # Set if this predictor is derived from a surface.
    category_labels: tuple[tuple[int, str], ...] = ()  # (code, label) pairs.
    unit: str = ""  # As declared by the input file.
    crs: str = ""  # Of the input file.
    unit_factor: float = 1  # Multiplies the file's values, if they are converted to `unit`.
    analysis_cell_size_m: float = 0  # The cell size on which measures of this surface are computed; 0 for the file's.


class PredictorSource(ABC):
    """Supplies the predictors `bands` on `grid`. A subclass only has to implement `read`.

    Sources must be thread-safe, and picklable so that they can be sent to Dask workers.
    """

    cache_bytes = 0  # Upper bound on the memory that its caches use.
    fill_values: Sequence[float] = ()  # The stored values that `read_overview` has classified as fill.
    has_full_coverage = False  # It has a value in every cell, so it does not determine which cells are valid.
    fingerprint = ""  # Hash of any input whose changes the overview could miss. See the module `fingerprint`.
    format_2_fingerprint = ""

    def __init__(self, grid: Grid, bands: Sequence[Predictor]) -> None:
        self.grid = grid
        self.bands = bands

    @abstractmethod
    def read(self, window: Window) -> FloatArray:
        """Read `window` as float32 (band_count, row_count, column_count). No value may depend on `window`."""

    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        """Read the values (band_count, cell_count) at `cells` (cell_count, 2), which must be inside the grid."""
        return sample_cells(self.read, cells, TILE_SHAPE, feedback, threads)

    def read_overview(self, feedback: Feedback, threads: int | None) -> FloatArray:
        """Read the values (band_count, overview_row_count, overview_column_count) at `get_overview_cells`.

        This is called once, before any other read, so a subclass can use it to inspect its data.
        """
        cells = get_overview_cells(self.grid)
        return self.read_cells(cells.reshape(-1, 2), feedback, threads).reshape(-1, *cells.shape[:2])


class TiledSource(PredictorSource):
    """A source that computes and caches whole tiles, so that values do not depend on the window that is read."""

    def __init__(self, grid: Grid, bands: Sequence[Predictor]) -> None:
        super().__init__(grid, bands)
        self._tile_cache = BlockCache(grid.full_window, TILE_SHAPE, _MAX_CACHED_TILES)
        self.cache_bytes = BYTES_PER_VALUE * len(bands) * self._tile_cache.max_cells

    @abstractmethod
    def compute_tile(self, tile: Window) -> FloatArray:
        """Return the values (band_count, row_count, column_count) of `tile`."""

    @override
    def read(self, window: Window) -> FloatArray:
        values = np.empty((len(self.bands), *window.shape), np.float32)
        self._tile_cache.read_into(self.compute_tile, window, values)
        return values
