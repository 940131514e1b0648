"""Gradient, curvature, relief and texture of a surface.

Missing cells are left out of every neighbourhood, so gaps do not grow and have no edge artefacts.
"""

from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from ..core.arrays import FloatArray, IntArray

# In cells. With this value, no common cell size is near a threshold at which the selected radii change.
_MIN_RADIUS = 1.8
_MAX_RADIUS = 128  # In cells. Only cells near a pole are narrow enough to exceed it.
_ROUND_RADII_M = [mantissa * 10.0**exponent for exponent in range(-9, 12) for mantissa in (1, 3)]
_RELIEF_RADIUS_COUNT = 3
_TEXTURE_RADIUS_COUNT = 2
_PLANE_FIT_RIDGE = 1e-7  # If a window has a single row or column of cells, this makes the plane level across it.

# Horn's gradient is the mean of the six differences between adjacent cells of a 3 × 3 window, weighted 1, 2, 1.
_HORN_ROW_WEIGHTS = np.outer([0, 1, 1], [1, 2, 1])
_HORN_COLUMN_WEIGHTS = np.outer([1, 2, 1], [0, 1, 1])


class MeasureKind(StrEnum):
    """The values appear in predictor names, such as "slope(dem)", so they are part of the stored format."""

    SLOPE = "slope"  # In degrees.
    NORTHNESS = "northness"  # Cosine of the aspect.
    EASTNESS = "eastness"  # Sine of the aspect.
    GRADIENT = "gradient"  # Magnitude, per metre.
    EAST_GRADIENT = "east_gradient"
    NORTH_GRADIENT = "north_gradient"
    CURVATURE = "curvature"  # Negative Laplacian.
    RELIEF = "relief"  # Residual from the least-squares plane of a moving window.
    TEXTURE = "texture"  # Root mean square residual from that plane, over the window.


class SurfaceMeasure(NamedTuple):
    kind: MeasureKind
    radius_m: float = 0  # Half the side of the moving window, or 0 for a measure that has none.
    value_scale: float = 1  # Multiplies the surface's values, to convert heights to metres.

    @property
    def label(self) -> str:
        return f"{self.kind}_{self.radius_m:.10g}m" if self.radius_m else self.kind.value


def list_terrain_measures(cell_size_m: float, height_unit_m: float) -> list[SurfaceMeasure]:
    """Return the measures of an elevation model."""
    local_kinds = (MeasureKind.SLOPE, MeasureKind.NORTHNESS, MeasureKind.EASTNESS, MeasureKind.CURVATURE)
    radii_m = select_radii(cell_size_m, _RELIEF_RADIUS_COUNT)
    return [
        *(SurfaceMeasure(kind, value_scale=height_unit_m) for kind in local_kinds),
        *(SurfaceMeasure(MeasureKind.RELIEF, radius_m, value_scale=height_unit_m) for radius_m in radii_m),
    ]


def list_gradient_measures(cell_size_m: float) -> list[SurfaceMeasure]:
    """Return the measures of a potential field."""
    local_kinds = (MeasureKind.GRADIENT, MeasureKind.EAST_GRADIENT, MeasureKind.NORTH_GRADIENT, MeasureKind.CURVATURE)
    radii_m = select_radii(cell_size_m, _TEXTURE_RADIUS_COUNT)
    return [
        *(SurfaceMeasure(kind) for kind in local_kinds),
        *(SurfaceMeasure(MeasureKind.TEXTURE, radius_m) for radius_m in radii_m),
    ]


def select_radii(cell_size_m: float, radius_count: int) -> list[float]:
    """Return the `radius_count` smallest radii in the series 1, 3, 10, 30, ... m that `cell_size_m` resolves.

    Round radii give a predictor the same name and meaning in another area with a similar cell size.
    """
    resolved_radii_m = [radius_m for radius_m in _ROUND_RADII_M if radius_m >= _MIN_RADIUS * cell_size_m]
    return resolved_radii_m[:radius_count]


def compute_kernel_radii(radius_m: float, cell_size_m: FloatArray) -> IntArray:
    """Convert `radius_m` to numbers of (rows, columns), for cells of `cell_size_m` (height, width)."""
    return np.round(radius_m / cell_size_m).clip(1, _MAX_RADIUS).astype(int)


class SurfaceAnalyser:
    """Computes measures of the surface `values` (row_count, column_count) in the part `output_slices` of it.

    `cell_vectors_m` (row_count, 2, 2) holds, for each row, the (east, north) displacement to the next row and then to
    the next column. `cell_size_m` is the (height, width) that converts radii to cells. A measure is NaN where a cell
    has too few valid neighbours.
    """

    def __init__(
        self, values: FloatArray, cell_vectors_m: FloatArray, cell_size_m: FloatArray, output_slices: tuple[slice, ...]
    ) -> None:
        self._values = values
        self._cell_vectors_m = cell_vectors_m
        self._cell_size_m = cell_size_m
        self._output_slices = output_slices

    def compute_measure(self, measure: SurfaceMeasure) -> FloatArray:
        east_gradient, north_gradient = self._gradient
        match measure.kind:
            case MeasureKind.EAST_GRADIENT:
                values = east_gradient
            case MeasureKind.NORTH_GRADIENT:
                values = north_gradient
            case MeasureKind.GRADIENT:
                values = self._gradient_magnitude
            case MeasureKind.SLOPE:
                values = np.degrees(np.arctan(self._gradient_magnitude))
            case MeasureKind.NORTHNESS:
                values = self._compute_downhill_component(north_gradient)
            case MeasureKind.EASTNESS:
                values = self._compute_downhill_component(east_gradient)
            case MeasureKind.CURVATURE:
                values = -self._compute_second_derivative(axis=0) - self._compute_second_derivative(axis=1)
            case MeasureKind.RELIEF:
                values = self._create_regression(measure.radius_m).compute_residuals(self._output_slices)
            case MeasureKind.TEXTURE:
                values = self._create_regression(measure.radius_m).compute_rms_residuals()
        return values[self._output_slices]

    @cached_property
    def _gradient(self) -> FloatArray:
        """The (east, north) gradient per metre by Horn's method, (2, row_count, column_count)."""
        row_gradient = _average_neighbours(np.diff(self._values, axis=0, prepend=np.nan), _HORN_ROW_WEIGHTS)
        column_gradient = _average_neighbours(np.diff(self._values, axis=1, prepend=np.nan), _HORN_COLUMN_WEIGHTS)
        # Each factor is (2, row_count, 1): the change of the row or column index per metre east and north.
        rows_per_metre, columns_per_metre = np.linalg.inv(self._cell_vectors_m).T[..., np.newaxis]
        return rows_per_metre * row_gradient + columns_per_metre * column_gradient

    @cached_property
    def _gradient_magnitude(self) -> FloatArray:
        east_gradient, north_gradient = self._gradient
        return np.hypot(east_gradient, north_gradient)

    def _compute_downhill_component(self, gradient_component: FloatArray) -> FloatArray:
        """Return the corresponding component of the unit vector that points downhill, or 0 on flat terrain."""
        return -gradient_component / np.where(self._gradient_magnitude == 0, 1, self._gradient_magnitude)

    def _compute_second_derivative(self, axis: int) -> FloatArray:
        """Return the second derivative along `axis`. Next to a gap, it is the mean of that of the neighbours."""
        differences = np.diff(self._values, n=2, axis=axis, prepend=np.nan, append=np.nan)
        differences = np.where(np.isnan(differences), _average_neighbours(differences, np.ones((3, 3))), differences)
        squared_spacing = (self._cell_vectors_m[:, axis] ** 2).sum(axis=1, keepdims=True)
        return differences / squared_spacing

    def _create_regression(self, radius_m: float) -> "_MovingPlaneRegression":
        window_shape = 2 * compute_kernel_radii(radius_m, self._cell_size_m) + 1
        return _MovingPlaneRegression(self._values, window_shape)


class _PlaneFit(NamedTuple):
    """Statistics of the window around each cell, all (row_count, column_count). x is the column and y the row."""

    x_slope: FloatArray
    y_slope: FloatArray
    x_offset: FloatArray  # Of the cell from the centroid of the window's valid cells.
    y_offset: FloatArray
    xz_covariance: FloatArray
    yz_covariance: FloatArray


class _MovingPlaneRegression:
    """Least-squares planes through the valid `values` (row_count, column_count) in a window around each cell.

    A moving average would not do: where a gap cuts the window on a slope, it is biased uphill or downhill.
    """

    def __init__(self, values: FloatArray, window_shape: IntArray) -> None:
        self._window_shape = window_shape
        self._is_valid = ~np.isnan(values)
        valid_fraction = ndimage.uniform_filter(self._is_valid.astype(float), window_shape, mode="constant")
        self._valid_fraction = np.where(self._is_valid, valid_fraction, np.nan)
        self._z = values - values[self._is_valid].mean()  # Centring avoids cancellation in the second moments.
        self._z_mean = self._compute_moving_mean(self._z)

    def compute_residuals(self, output_slices: tuple[slice, ...]) -> FloatArray:
        """Return the height of each cell above its plane. The result is only correct within `output_slices`."""
        has_complete_window = np.isclose(self._valid_fraction[output_slices], 1, rtol=1e-9)
        if (has_complete_window | ~self._is_valid[output_slices]).all():
            return self._z - self._z_mean  # At the centre of a complete window, the plane equals the mean.
        fit = self._fit_planes()
        return self._z - self._z_mean - fit.x_slope * fit.x_offset - fit.y_slope * fit.y_offset

    def compute_rms_residuals(self) -> FloatArray:
        """Return the root mean square deviation of each window from its plane."""
        fit = self._fit_planes()
        z_variance = self._compute_moving_mean(self._z * self._z) - self._z_mean**2
        residual_variance = z_variance - fit.x_slope * fit.xz_covariance - fit.y_slope * fit.yz_covariance
        return np.sqrt(residual_variance.clip(min=0))

    def _fit_planes(self) -> _PlaneFit:
        y, x = np.indices(self._z.shape, dtype=float)
        x_mean = self._compute_moving_mean(x)
        y_mean = self._compute_moving_mean(y)
        x_variance = self._compute_moving_mean(x * x) - x_mean**2 + _PLANE_FIT_RIDGE
        y_variance = self._compute_moving_mean(y * y) - y_mean**2 + _PLANE_FIT_RIDGE
        xy_covariance = self._compute_moving_mean(x * y) - x_mean * y_mean
        xz_covariance = self._compute_moving_mean(x * self._z) - x_mean * self._z_mean
        yz_covariance = self._compute_moving_mean(y * self._z) - y_mean * self._z_mean

        # Cramer's rule for the 2 × 2 normal equations.
        determinant = x_variance * y_variance - xy_covariance**2
        x_slope = (xz_covariance * y_variance - yz_covariance * xy_covariance) / determinant
        y_slope = (yz_covariance * x_variance - xz_covariance * xy_covariance) / determinant
        return _PlaneFit(x_slope, y_slope, x - x_mean, y - y_mean, xz_covariance, yz_covariance)

    def _compute_moving_mean(self, values: FloatArray) -> FloatArray:
        masked_values = np.where(self._is_valid, values, 0.0)
        return ndimage.uniform_filter(masked_values, self._window_shape, mode="constant") / self._valid_fraction


def _average_neighbours(values: FloatArray, weights: FloatArray | IntArray) -> FloatArray:
    """Return the normalised convolution of `values`: the mean of the non-NaN neighbours under the kernel `weights`."""
    is_valid = ~np.isnan(values)
    weighted_sums = ndimage.correlate(np.where(is_valid, values, 0), weights, mode="constant")
    weight_sums = ndimage.correlate(is_valid.astype(float), weights, mode="constant")
    return weighted_sums / np.where(weight_sums > 0, weight_sums, np.nan)
