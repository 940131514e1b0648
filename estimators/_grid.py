"""A `PredictorGrid` over an array in memory."""

from functools import partial

import numpy as np

from ..engine.core.arrays import FloatArray
from ..engine.core.overview import compute_overview_stride, get_strided_cells
from ..engine.core.samples import PredictorGrid
from ..engine.core.windows import Window


def build_array_grid(
    predictors: FloatArray, cell_size_m: tuple[float, float], is_categorical: tuple[bool, ...]
) -> PredictorGrid:
    """Wrap `predictors` (band_count, row_count, column_count) float32, in which NoData cells are NaN in every band."""
    band_count, row_count, column_count = predictors.shape
    stride = compute_overview_stride((row_count, column_count))
    overview_cells = get_strided_cells(Window(0, 0, row_count, column_count), stride)
    overview = np.ascontiguousarray(predictors[:, overview_cells[..., 0], overview_cells[..., 1]])
    return PredictorGrid(
        shape=(row_count, column_count),
        cell_size_m=cell_size_m,
        predictor_names=tuple(f"band_{index}" for index in range(band_count)),
        is_categorical=is_categorical,
        overview=overview,
        overview_stride=stride,
        read_window=partial(_read_window, predictors),
    )


def _read_window(predictors: FloatArray, window: Window) -> FloatArray:
    return predictors[:, *window.slices].copy()
