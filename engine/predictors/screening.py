"""Screening of predictors: removal of uninformative bands, and validation of category codes."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import FloatArray
from ..core.windows import iterate_tiles
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.limits import MAX_CATEGORIES, MAX_CATEGORY_CODE
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from .source import Predictor
from .source_stack import SourceStack

_MAX_LISTED_PREDICTORS = 10


def select_informative_bands(stack: SourceStack, overview: FloatArray, feedback: Feedback) -> list[int]:
    """Return the indices of the bands of `stack` that are not empty, constant or duplicates of an earlier band.

    `overview` is the result of `stack.read_overview`. Warn about the other bands. Raise `UserError` if none is left.
    """
    empty_indices = []
    constant_values = {}  # By band index.
    original_indices = {}  # By the index of the duplicate.
    first_indices: dict[tuple[bool, int], int] = {}  # By type and hash of the values.
    for index, (band, values) in enumerate(zip(stack.bands, overview, strict=True)):
        finite_values = values[np.isfinite(values)]
        first_index = first_indices.setdefault((band.is_categorical, hash(values.tobytes())), index)
        if len(finite_values) == 0:
            empty_indices.append(index)
        elif finite_values.min() == finite_values.max():
            constant_values[index] = float(finite_values[0])
        elif first_index != index and np.array_equal(values, overview[first_index], equal_nan=True):
            original_indices[index] = first_index

    if stack.overview_stride > 1:
        _check_bands_are_empty(stack, empty_indices, feedback)
        constant_values, original_indices = _confirm_redundancy(stack, constant_values, original_indices, feedback)

    names = [band.name for band in stack.bands]
    excluded_indices: set[int] = set()
    for indices, message in (
        (empty_indices, tr("Left out, with no data in the area: {names}.")),
        (list(constant_values), tr("Left out, with the same value everywhere: {names}.")),
        (list(original_indices), tr("Left out, as copies of other predictors: {names}.")),
    ):
        if indices:
            excluded_indices.update(indices)
            feedback.warn(
                message.format(names=format_list([names[index] for index in indices], _MAX_LISTED_PREDICTORS))
            )
    if len(excluded_indices) == len(names):
        message = tr("No predictor varies within the area: {names}. Check the layers, the extent and the cell size.")
        raise UserError(message.format(names=format_list(names, _MAX_LISTED_PREDICTORS)))
    return [index for index in range(len(names)) if index not in excluded_indices]


def _check_bands_are_empty(stack: SourceStack, band_indices: list[int], feedback: Feedback) -> None:
    """Raise `UserError` if one of `band_indices`, which are empty in the overview, has data in any cell of `stack`."""
    if not band_indices:
        return
    for tile in iterate_tiles(stack.grid.shape, TILE_SIZE):
        feedback.check_cancelled()
        has_data = np.isfinite(stack.read(tile)[band_indices]).any(axis=(1, 2))
        if has_data.any():
            message = tr(
                "{name} has data in too few cells of the area to be mapped from. Give its other cells a value, such as "
                "0, choose a smaller extent, or leave it out."
            )
            raise UserError(message.format(name=stack.bands[band_indices[has_data.argmax()]].name))


def _confirm_redundancy(
    stack: SourceStack, constant_values: dict[int, float], original_indices: dict[int, int], feedback: Feedback
) -> tuple[dict[int, float], dict[int, int]]:
    """Return the entries of `constant_values` and `original_indices` that hold in every cell of `stack`.

    The overview can miss a thin feature, such as a rasterised dyke.
    """
    for tile in iterate_tiles(stack.grid.shape, TILE_SIZE):
        if not constant_values and not original_indices:
            break
        feedback.check_cancelled()
        values = stack.read(tile)
        constant_values = {
            index: constant for index, constant in constant_values.items() if _is_constant(values[index], constant)
        }
        original_indices = {
            index: original_index
            for index, original_index in original_indices.items()
            if np.array_equal(values[index], values[original_index], equal_nan=True)
        }
    return constant_values, original_indices


def _is_constant(values: FloatArray, constant: float) -> bool:
    """Return whether all finite `values` equal `constant`."""
    return not (np.isfinite(values) & (values != constant)).any()


def find_category_codes(values: FloatArray) -> FloatArray:
    """Return the sorted distinct codes in the categorical `values`, without NoData and fill."""
    return np.unique(values[np.isfinite(values)])


def check_category_codes(overview: FloatArray, bands: Sequence[Predictor]) -> None:
    """Raise `UserError` if a categorical band of `overview` (band_count, ...) has too many or too large codes."""
    for band, values in zip(bands, overview, strict=True):
        if not band.is_categorical:
            continue
        codes = find_category_codes(values)
        largest_code = np.abs(codes).max(initial=0)
        if len(codes) > MAX_CATEGORIES or largest_code > MAX_CATEGORY_CODE:
            message = tr(
                "{name} has {count:,} values, up to {largest:,.0f}. A categorical predictor can have {limit:,} codes, "
                "up to {code:,}. Renumber it, or list it under “Continuous predictors” instead."
            )
            raise UserError(
                message.format(
                    name=band.name, count=len(codes), largest=largest_code, limit=MAX_CATEGORIES, code=MAX_CATEGORY_CODE
                )
            )
