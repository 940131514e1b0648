"""An area's true map as a source of samples. Call `common.add_tools_to_path` before using this module."""

from dataclasses import dataclass

import numpy as np

from exactforest.engine.core.arrays import BoolArray, FloatArray, IntArray


@dataclass(frozen=True)
class TrueMap:
    """The cells that have a true class and all predictors, in row-major order."""

    valid_mask: BoolArray  # (row_count, column_count)
    cells: IntArray  # (cell_count, 2)
    xy: FloatArray  # (cell_count, 2)
    class_codes: IntArray  # (cell_count,)

    def write_samples(self, path, cell_indices):
        from cases import Points

        Points(self.xy[cell_indices], self.class_codes[cell_indices]).write(path)

    def read_values(self, raster_path):
        """Return the first band of `raster_path` at `cells`, with NaN for NoData."""
        from cases import Raster

        return Raster.read(raster_path).values[0][self.valid_mask]


def read_true_map(area_directory):
    from cases import Raster

    true_raster = Raster.read(area_directory / "truth.tif")
    predictors = Raster.read(area_directory / "predictors.tif").values
    valid_mask = np.isfinite(true_raster.values[0]) & np.isfinite(predictors).all(axis=0)
    cells = np.argwhere(valid_mask)
    west, cell_width, _, north, _, cell_height = true_raster.transform
    xy = (cells[:, ::-1] + 0.5) * (cell_width, cell_height) + (west, north)
    return TrueMap(valid_mask, cells, xy, true_raster.values[0][valid_mask].astype(int))
