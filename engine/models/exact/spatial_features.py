"""The slowly varying features of one grid: local means of the predictors, coordinates and local anisotropy."""

from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from scipy import ndimage

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.encoding import FeatureEncoding
from ...core.evidence import Evidence
from ...core.lattice import Lattice, smooth_images
from ...core.samples import PredictorGrid, TrainingSet
from ...core.windows import Window
from ...geostatistics.nonstationary_covariance import KrigingSites
from ...runtime.feedback import Feedback
from ...runtime.threads import run_cancellable
from ..hyperparameters import MethodConstants
from .structural_coordinates import StructuralCoordinates

_MAX_SCALER_CELL_COUNT = 20_000  # Cells from which the predictors' statistics are estimated.


class SpatialFeatures:
    """Computes the inputs of the trees and of kriging that depend on a cell's position in `grid`."""

    _cache: ClassVar[WeakKeyDictionary[PredictorGrid, "SpatialFeatures"]] = WeakKeyDictionary()

    def __init__(
        self, grid: PredictorGrid, evidence: Evidence, sample_spacing_m: float, constants: MethodConstants
    ) -> None:
        self.evidence = evidence
        self.sample_spacing_m = sample_spacing_m
        self.constants = constants
        self._cell_size = np.array(grid.cell_size_m) / sample_spacing_m  # All lengths are in sample spacings.
        angles = np.pi * np.arange(constants.coordinate_axis_count) / constants.coordinate_axis_count
        self._axis_directions = np.array([np.sin(angles), np.cos(angles)]) * self._cell_size[:, np.newaxis]

        valid_mask = np.isfinite(grid.overview[0])
        self._continuous_indices = np.flatnonzero(~np.array(grid.is_categorical))
        self._scaler = _WinsorisingScaler.fit(
            grid.overview[self._continuous_indices][:, valid_mask].T, constants.winsorising_fraction
        )
        standardised_images = self._scaler.transform(grid.overview[self._continuous_indices].T).T

        # The smoothed images are decimated to about one node per standard deviation of the narrow mean.
        overview_cell_size = grid.overview_stride * self._cell_size
        decimation = max(1, int(constants.narrow_mean_sigma / overview_cell_size.max()))
        node_size = overview_cell_size * decimation
        node_mask = ndimage.maximum_filter(valid_mask, size=decimation)[::decimation, ::decimation]
        narrow_means = smooth_images(standardised_images, valid_mask, constants.narrow_mean_sigma / overview_cell_size)
        narrow_means = np.ascontiguousarray(narrow_means[:, ::decimation, ::decimation])
        additional_sigma = (constants.wide_mean_sigma**2 - constants.narrow_mean_sigma**2) ** 0.5
        wide_means = smooth_images(narrow_means, node_mask, additional_sigma / node_size)

        build_lattice = partial(Lattice, step=decimation * grid.overview_stride, offset=grid.overview_stride // 2)
        self._narrow_means = build_lattice(narrow_means)
        self._wide_means = build_lattice(wide_means)
        self._structure_tensor = build_lattice(_compute_structure_tensor(narrow_means, node_mask, node_size, constants))
        self.structural_coordinates = StructuralCoordinates(grid, evidence, sample_spacing_m, decimation, constants)

    @classmethod
    def from_training_set(
        cls, training_set: TrainingSet, sample_spacing_m: float, constants: MethodConstants, feedback: Feedback
    ) -> "SpatialFeatures":
        """Return the features of the grid and the evidence of `training_set`.

        Smoothing is slow, and fitting and conditioning both need the result, so each grid's latest one is cached.
        """
        grid = training_set.predictor_grid
        evidence = training_set.evidence
        spatial_features = cls._cache.get(grid)
        if (
            spatial_features is None
            or spatial_features.evidence is not evidence
            or spatial_features.sample_spacing_m != sample_spacing_m
            or spatial_features.constants != constants
        ):
            spatial_features = run_cancellable(partial(cls, grid, evidence, sample_spacing_m, constants), feedback)
            cls._cache[grid] = spatial_features
        return spatial_features

    def perturb_feature(self, predictor_index: int) -> Self:
        """Return a copy in which the local means of one predictor are shifted cyclically by half the grid."""
        is_perturbed = (self._continuous_indices == predictor_index)[:, np.newaxis, np.newaxis]

        def shift_channel(lattice: Lattice) -> Lattice:
            shifted_images = np.fft.fftshift(lattice.images, axes=(1, 2))
            return replace(lattice, images=np.where(is_perturbed, shifted_images, lattice.images))

        perturbed_features = copy(self)
        perturbed_features._narrow_means = shift_channel(self._narrow_means)
        perturbed_features._wide_means = shift_channel(self._wide_means)
        return perturbed_features

    def compute_point_features(self, cells: IntArray) -> FloatArray:
        """Return the trees' float32 features `(point_count, feature_count)`: the narrow means, then the coordinates."""
        local_means = self._narrow_means.interpolate_points(cells).T
        coordinates = self._project_onto_axes(cells[:, 0], cells[:, 1])
        return np.vstack([local_means, coordinates], dtype=np.float32).T

    def compute_window_features(self, window: Window) -> FloatArray:
        """Return the features of `compute_point_features` as a raster on `window`."""
        rows, columns = np.ogrid[window.slices]
        coordinates = self._project_onto_axes(rows, columns)
        return np.vstack([self._narrow_means.interpolate_window(window), coordinates], dtype=np.float32)

    def build_sites(
        self, features: FloatArray, cells: IntArray, category_encoding: FeatureEncoding, blur: float = 0
    ) -> KrigingSites:
        """Return the kriging sites for `features` `(point_count, predictor_count)` at `cells`.

        `blur` interpolates between the continuous predictors, at 0, and their narrow means, at 1.
        """
        predictors = self._scaler.transform(features[:, self._continuous_indices])
        narrow_means = self._narrow_means.interpolate_points(cells)
        wide_means = self._wide_means.interpolate_points(cells)
        blurred_predictors = predictors + np.float32(blur) * (narrow_means - predictors)
        return KrigingSites(
            coordinates=cells * self._cell_size,
            structure_tensor=self.get_structure_tensor(cells),
            features=np.hstack([blurred_predictors, narrow_means, wide_means, category_encoding(features)]),
            auxiliary_coordinates=self.structural_coordinates.evaluate_points(features, cells),
        )

    def get_structure_tensor(self, cells: IntArray) -> FloatArray:
        return self._structure_tensor.interpolate_points(cells).astype(float)

    def _project_onto_axes(self, rows: IntArray, columns: IntArray) -> FloatArray:
        """Return the coordinates `(axis_count, ...)` of the cells at `rows` and `columns`, which are broadcast."""
        row_components, column_components = self._axis_directions
        return np.multiply.outer(row_components, rows) + np.multiply.outer(column_components, columns)


@dataclass(frozen=True)
class NullSpatialFeatures:
    """Replaces `SpatialFeatures` for trees that use only the predictors: no local means, and constant coordinates."""

    coordinate_axis_count: int
    sample_spacing_m = 0.0

    def compute_point_features(self, cells: IntArray) -> FloatArray:
        return np.zeros((self.coordinate_axis_count, len(cells)), dtype=np.float32).T

    def compute_window_features(self, window: Window) -> FloatArray:
        return np.zeros((self.coordinate_axis_count, *window.shape), dtype=np.float32)


class _WinsorisingScaler(NamedTuple):
    """Clips each predictor to its central range and standardises it. Every field is float32 `(predictor_count,)`."""

    lower: FloatArray
    upper: FloatArray
    mean: FloatArray
    std: FloatArray

    @classmethod
    def fit(cls, features: FloatArray, tail_fraction: float) -> "_WinsorisingScaler":
        """Fit to `features` `(point_count, predictor_count)`, clipping `tail_fraction` of the values at each end."""
        features = features[:: len(features) // _MAX_SCALER_CELL_COUNT + 1].astype(float)
        if features.shape[1] == 0:
            return cls(*np.zeros((4, 0), dtype=np.float32))
        lower, upper = np.quantile(features, (tail_fraction, 1 - tail_fraction), axis=0)
        # Clipping would erase a thin anomaly, such as a dyke, that lies entirely in the tails.
        is_degenerate = lower == upper
        lower = np.where(is_degenerate, -np.inf, lower)
        upper = np.where(is_degenerate, np.inf, upper)
        features = features.clip(lower, upper)
        std = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), 1)
        return cls(*np.array([lower, upper, features.mean(axis=0), std], dtype=np.float32))

    def transform(self, features: FloatArray) -> FloatArray:
        return (features.clip(self.lower, self.upper) - self.mean) / self.std


def _compute_structure_tensor(
    images: FloatArray, valid_mask: BoolArray, node_size: FloatArray, constants: MethodConstants
) -> FloatArray:
    """Return the deviatoric part of the structure tensor of `images`, divided by its trace.

    The result is `(2, row_count, column_count)`, with the diagonal and the off-diagonal component. Each gradient is
    normalised, so that a faint lineament has the same weight as a strong one.
    """
    tensor = np.zeros((3, *valid_mask.shape), dtype=np.float32)
    if min(valid_mask.shape) > 1:  # A gradient needs two nodes along each axis.
        for image in images:
            south_gradient, east_gradient = np.gradient(image, *node_size)
            squared_norm = south_gradient**2 + east_gradient**2
            damping = constants.gradient_damping * squared_norm[valid_mask].mean()
            outer_product = np.array([south_gradient**2, east_gradient**2, south_gradient * east_gradient])
            tensor += outer_product / (squared_norm + damping + 1e-12)
    tensor_ss, tensor_ee, tensor_se = smooth_images(tensor, valid_mask, constants.structure_tensor_sigma / node_size)
    return np.array([(tensor_ss - tensor_ee) / 2, tensor_se]) / (tensor_ss + tensor_ee + 1e-9)
