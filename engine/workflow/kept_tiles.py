"""The tiles that an update leaves as they are, in copies of the previous run's rasters."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, BoolArray, FloatArray
from ..core.samples import Legend
from ..core.windows import Window
from ..io.grid import Grid
from ..io.raster.read import read_raster_window
from ..io.raster.write import RasterWriter
from ..runs.class_rasters import compute_class_sizes, create_run_raster


@dataclass(frozen=True)
class KeptTiles:
    windows: frozenset[Window]  # Of `grid`.
    raster_paths: Mapping[str, Path]  # The previous run's rasters, by name.
    grid: Grid
    legend: Legend
    cell_areas_m2: FloatArray  # (row_count,) of `grid`
    should_sum_probabilities: bool

    def create_raster(self, raster_name: str, path: Path) -> AbstractContextManager[RasterWriter]:
        """Create the raster `raster_name` at `path`, as a copy of the previous run's if it is in `raster_paths`."""
        return create_run_raster(raster_name, path, self.grid, self.legend, self.raster_paths.get(raster_name))

    def read_statistics(self, window: Window) -> tuple[dict[str, AnyArray], BoolArray]:
        """Return the statistics that `ClassificationWriter` has for the tile at `window`, and its valid cells."""
        codes = read_raster_window(self.raster_paths["prediction"], window)[0]
        cell_areas_m2 = self.cell_areas_m2[window.slices[0]]
        statistics = {"class_sizes": compute_class_sizes(codes, len(self.legend.names), cell_areas_m2)}
        if self.should_sum_probabilities:
            probabilities = read_raster_window(self.raster_paths["probabilities"], window)
            statistics["expected_areas"] = np.nansum(probabilities, axis=2) @ cell_areas_m2
        return statistics, codes > 0
