"""The rasters and class sizes that are derived from class probabilities."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.samples import Legend
from ..core.stratigraphy import ColumnOrder
from ..io.grid import Grid
from ..io.raster.quantisation import encode_fractions
from ..io.raster.write import (
    RasterWriter,
    create_class_raster,
    create_entropy_raster,
    create_fraction_raster,
    create_value_raster,
)
from ..runtime.messages import tr

_UNTESTED_COLOUR = "#ffffffb4"  # Translucent white.
_APPLICABILITY_COLOURS = ("#e8eef0", "#c2185b")
_MIN_PROBABILITY = np.float32(1e-30)  # Keeps the logarithm finite.
_SQUARE_METRES_PER_KM2 = 1e6


def summarise_probabilities(
    probabilities: FloatArray,
    class_codes: IntArray,
    class_count: int,
    column_order: ColumnOrder | None = None,
    *,
    predicted_codes: IntArray | None = None,
    include_runner_up: bool = False,
) -> dict[str, AnyArray]:
    """Return the stored values of the prediction, the normalised Shannon entropy and the runner-up, by raster name.

    `probabilities` (len(class_codes), ...) belong to `class_codes`, an ascending subset of the `class_count` classes.
    The prediction is the most probable class, unless `column_order` selects another or `predicted_codes` are given.
    """
    code_shape = (-1,) + (1,) * (probabilities.ndim - 1)
    codes = class_codes.astype(np.min_scalar_type(class_count)).reshape(code_shape)
    negative_entropy = np.einsum("k...,k...->...", probabilities, np.log(np.maximum(probabilities, _MIN_PROBABILITY)))
    layers = {
        "prediction": _find_most_probable_code(probabilities, codes),
        "entropy": encode_fractions(negative_entropy / np.float32(-np.log(class_count))),
    }
    if predicted_codes is not None:
        layers["prediction"] = predicted_codes
    elif column_order is not None:
        is_undecided = probabilities.max(axis=0) <= 0.5  # A class with a majority is also the median.
        rows = column_order.select_rows(probabilities[:, is_undecided], class_codes - 1)
        layers["prediction"][is_undecided] = class_codes[rows]
    if include_runner_up:
        other_probabilities = probabilities * (codes != layers["prediction"])
        layers["runner_up"] = _find_most_probable_code(other_probabilities, codes) * other_probabilities.any(axis=0)
    return layers


def _find_most_probable_code(probabilities: FloatArray, codes: IntArray) -> IntArray:
    """Return the code with the highest probability in each cell, or the lowest of tied codes.

    This is faster than `argmax` along the first axis.
    """
    is_maximum = probabilities == probabilities.max(axis=0)
    highest_code = codes[-1]
    return highest_code - (is_maximum * (highest_code - codes)).max(axis=0)


def compute_class_sizes(prediction: IntArray, class_count: int, cell_areas_m2: FloatArray) -> FloatArray:
    """Return (2, class_count): the cell count and the area in m² of each class.

    `prediction` (row_count, column_count) holds class codes, and `cell_areas_m2` (row_count,) the cell area by row.
    """
    row_count = len(prediction)
    code_count = class_count + 1  # Code 0 is NoData.
    bin_indices = prediction + code_count * np.arange(row_count)[:, np.newaxis]
    histogram = np.bincount(bin_indices.ravel(), minlength=code_count * row_count)
    counts_by_row = histogram.reshape(row_count, code_count)[:, 1:]
    return np.array([counts_by_row.sum(axis=0), cell_areas_m2 @ counts_by_row])


def build_class_size_columns(class_sizes: FloatArray) -> dict[str, Sequence[float]]:
    """Return the columns of `classes.csv` for `class_sizes`, the sum of `compute_class_sizes` over all tiles."""
    cell_counts, areas_m2 = class_sizes
    areas_km2 = areas_m2 / _SQUARE_METRES_PER_KM2
    return {"cells": cell_counts.astype(int).tolist(), "area_km2": areas_km2.round(6).tolist()}


def create_run_raster(
    raster_name: str, path: Path, grid: Grid, legend: Legend, base_path: Path | None = None
) -> AbstractContextManager[RasterWriter]:
    """Create the raster `raster_name` of a class map, with its data type and style.

    The prediction, the runner-up, the probabilities and the entropy start as a copy of `base_path`, if it is given.
    """
    match raster_name:
        case "prediction" | "runner_up":
            return create_class_raster(path, grid, legend, base_path=base_path)
        case "probabilities":
            return create_fraction_raster(path, grid, legend.names, base_path=base_path)
        case "entropy":
            return create_entropy_raster(path, grid, base_path)
        case "untested":
            return create_untested_raster(path, grid)
        case "applicability":
            return create_applicability_raster(path, grid)
        case _:
            return create_value_raster(path, grid, [raster_name])


def create_untested_raster(path: Path, grid: Grid) -> AbstractContextManager[RasterWriter]:
    return create_class_raster(path, grid, Legend((tr("Extrapolation: not validated"),), (_UNTESTED_COLOUR,)))


def create_applicability_raster(path: Path, grid: Grid) -> AbstractContextManager[RasterWriter]:
    """Create a raster with code 1 inside the area of applicability and code 2 outside it."""
    labels = (tr("Inside the area of applicability"), tr("Outside the area of applicability"))
    return create_class_raster(path, grid, Legend(labels, _APPLICABILITY_COLOURS))
