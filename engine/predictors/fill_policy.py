"""The evidence that decides whether a band's 0, 255 or 999 is a measurement, although it resembles fill."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from osgeo import gdal

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window
from ..io.crs import transform_points
from ..io.grid import Grid
from ..io.raster.file import RasterFile

type SampleLocator = Callable[[Grid], FloatArray]  # Returns the samples' (x, y) (sample_count, 2) in the grid's CRS.


@dataclass
class FillPolicy:
    """Shared by the readers of one stack. `locate_samples` is called only if a band has such values."""

    grid: Grid
    keep_flat_edges: bool
    measured_names: set[str]  # The predictors in which they are measurements. Readers add those with samples on them.
    locate_samples: SampleLocator | None

    def __reduce__(self) -> tuple[type["FillPolicy"], tuple[object, ...]]:
        return FillPolicy, (self.grid, self.keep_flat_edges, self.measured_names, None)  # Fill is detected by then.

    @cached_property
    def _sample_xy(self) -> FloatArray:
        xy = self.locate_samples(self.grid) if self.locate_samples else np.empty((0, 2))
        return xy[self.grid.contains(self.grid.to_cells(xy))]

    def find_sample_cells(self, file: RasterFile, extent: Window) -> IntArray:
        """Return the cells (sample_count, 2) of `file` that are inside `extent` and have a sample on the grid."""
        xy = transform_points(self._sample_xy, self.grid.crs, file.crs, file.name)
        column_coefficients, row_coefficients = np.reshape(gdal.InvGeoTransform(file.transform), (2, 3))
        cells = np.floor(
            np.column_stack([np.ones(len(xy)), xy]) @ np.column_stack([row_coefficients, column_coefficients])
        )
        is_inside = ((cells >= extent.origin) & (cells < np.add(extent.origin, extent.shape))).all(axis=1)
        return cells[is_inside].astype(np.int64)
