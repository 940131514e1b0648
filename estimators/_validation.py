"""Validation of the parameters and arrays that the estimators take."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from sklearn.utils import check_array, check_consistent_length, check_random_state, check_scalar, column_or_1d

from ..engine.core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ..engine.runtime.messages import format_list
from ..engine.runtime.threads import resolve_thread_count
from ..engine.settings.methods import MethodOptions

_PIXEL_TRANSFORM = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)  # x counts columns and y counts rows.


class CellGroups(NamedTuple):
    """Samples grouped by the cell that they lie in."""

    cells: IntArray  # (cell_count, 2) the distinct cells, sorted
    first_sample_indices: IntArray  # (cell_count,)
    cell_indices: IntArray  # (sample_count,) each sample's row in `cells`

    def find_conflicts(self, target: AnyArray) -> BoolArray:
        """Return which samples share their cell with a sample of another `target`."""
        differs_from_first = target != target[self.first_sample_indices][self.cell_indices]
        return np.isin(self.cell_indices, self.cell_indices[differs_from_first])


def group_by_cell(sample_cells: IntArray) -> CellGroups:
    cells, first_indices, cell_indices = np.unique(sample_cells, axis=0, return_index=True, return_inverse=True)
    return CellGroups(cells, first_indices, cell_indices.ravel())


def validate_predictors(predictors: ArrayLike | None) -> FloatArray:
    """Return a float32 copy (band_count, row_count, column_count) in which a NoData cell is NaN in every band."""
    if predictors is None:
        raise ValueError("predictors must be an array of shape (n_bands, n_rows, n_columns), got None.")
    with np.errstate(over="ignore"):
        stack = np.ma.array(predictors, dtype=np.float32, copy=True).filled(np.nan)
    if stack.ndim not in (2, 3) or stack.size == 0:
        raise ValueError(f"predictors must be non-empty, of shape (n_bands, n_rows, n_columns), got {stack.shape}.")
    stack = np.ascontiguousarray(stack).reshape(-1, *stack.shape[-2:])
    has_infinity = np.isinf(stack).any(axis=(1, 2))
    if has_infinity.any():
        raise ValueError(
            f"predictors has values that are infinite or too large for float32, in the bands "
            f"{format_indices(has_infinity)}. Use NaN for NoData."
        )
    stack[:, np.isnan(stack).any(axis=0)] = np.nan
    return stack


def validate_transform(transform: Any) -> tuple[float, ...]:
    """Return `transform`, which is None, a GDAL geotransform or an `affine.Affine`, as a geotransform."""
    if transform is None:
        return _PIXEL_TRANSFORM
    coefficients = np.asarray(transform.to_gdal() if hasattr(transform, "to_gdal") else transform, np.float64)
    if coefficients.shape == (6,) and np.isfinite(coefficients).all():
        _, cell_width, row_rotation, _, column_rotation, cell_height = coefficients
        if cell_width != 0 and cell_height != 0 and row_rotation == 0 and column_rotation == 0:
            return tuple(coefficients.tolist())
    raise ValueError(
        "transform must be a GDAL geotransform without rotation, (x_origin, cell_width, 0, y_origin, 0, cell_height), "
        f"got {transform!r}."
    )


def validate_categorical_features(categorical_features: Sequence[int] | None, band_count: int) -> tuple[bool, ...]:
    """Return whether each band is one of `categorical_features`."""
    band_indices = [] if categorical_features is None else np.atleast_1d(categorical_features).tolist()
    if not all(type(index) is int and 0 <= index < band_count for index in band_indices):
        raise ValueError(
            f"categorical_features must hold band indices from 0 to {band_count - 1}, got {categorical_features!r}."
        )
    return tuple(index in band_indices for index in range(band_count))


def validate_option_range(value: int, parameter_name: str, option_name: str) -> None:
    """Check that the parameter's `value` is an integer within the limits of the command's option `option_name`."""
    min_value, max_value = MethodOptions.get_options()[option_name].limits
    check_scalar(value, parameter_name, Integral, min_val=min_value, max_val=max_value)


def validate_target(y: ArrayLike, sample_cells: IntArray, dtype: DTypeLike | None) -> AnyArray:
    """Return `y` as a finite array (sample_count,). A `dtype` of None keeps its own."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")
    target = column_or_1d(check_array(y, dtype=dtype, ensure_2d=False, input_name="y"), warn=True)
    check_consistent_length(sample_cells, target)
    if target.dtype == object and (is_missing := np.equal(target, np.array(None))).any():
        raise ValueError(f"y has missing labels, in the rows {format_indices(is_missing)}. Remove those samples.")
    return target


def resolve_n_jobs(n_jobs: int | None) -> int:
    """Return the thread count for `n_jobs`, in joblib's convention: None is 1, -1 is all cores, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, got {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(1, resolve_thread_count(None) + 1 + int(n_jobs))


def resolve_seed(random_state: int | np.random.RandomState | None) -> int:
    """Return an integer `random_state` unchanged, and otherwise draw a seed from it."""
    generator = check_random_state(random_state)
    return int(random_state) if isinstance(random_state, Integral) else int(generator.randint(2**31 - 1))


def get_column_names(X: ArrayLike) -> list[str]:
    """Return the column names of a data frame if they are all strings, and otherwise an empty list."""
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []


def format_indices(mask: BoolArray) -> str:
    return f"[{format_list(np.flatnonzero(mask).astype(str))}]"
