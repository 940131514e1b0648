"""Realisations of a class map, from its conditioned probabilities and correlated random fields.

At each cell a realisation takes the class that maximises log p + G, where every class has its own field G with Gumbel
margins. Whatever the fields' correlation, a class is then drawn with probability p (the Gumbel-max identity), so a cell
whose p is 0 or 1 is honoured. The correlation decides how large and how coherent the bodies are.

Where a stratigraphic column holds, each series competes as one class. A further field then selects a quantile of the
series' probabilities, in the order of its layers, so a realisation passes through adjacent layers in turn.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtr, ndtri

from ...core.arrays import FloatArray, IntArray
from ...core.samples import MAX_CLASSES, TrainingSet
from ...core.spatial_grouping import partition_points
from ...core.stratigraphy import NOT_MODELLED, ColumnOrder
from ...geostatistics.nonstationary_covariance import NonstationaryCovariance, compute_anisotropy_tensors
from ...geostatistics.random_fields import MIN_RANGE_FACTOR, FieldSampler, FieldSites, NestedStructure, RandomField
from ..hyperparameters import MethodConstants
from .spatial_features import SpatialFeatures

_BATCH_ELEMENT_COUNT = 2**22  # Cells times realisations that are simulated together, which bounds the memory.
_MAX_BATCH_SIZE = 2**15
_MAX_NORMAL_SCORE = 5  # Beyond this, the normal distribution function rounds to 1 in float32.


@dataclass(frozen=True)
class ErrorGeometry:
    """The `FieldGeometry` of a model's errors, which are correlated further where the samples are sparser.

    It is isotropic unless it has the `spatial_features` and the `covariance` of a model that uses position.
    """

    cell_size: FloatArray
    sample_cells: IntArray
    constants: MethodConstants
    spatial_features: SpatialFeatures | None = None
    covariance: NonstationaryCovariance | None = None

    @classmethod
    def from_samples(
        cls,
        samples: TrainingSet,
        sample_spacing_m: float,
        constants: MethodConstants,
        spatial_features: SpatialFeatures | None = None,
        covariance: NonstationaryCovariance | None = None,
    ) -> "ErrorGeometry":
        cell_size = np.array(samples.predictor_grid.cell_size_m) / sample_spacing_m
        return cls(cell_size, samples.cells, constants, spatial_features, covariance)

    def build_field_sites(self, cells: IntArray) -> FieldSites:
        no_coordinates = np.zeros((len(cells), 0))
        if self.spatial_features is None or self.covariance is None:
            return FieldSites(np.tile([1.0, 1.0, 0.0], (len(cells), 1)), no_coordinates)
        groups = self.spatial_features.structural_coordinates.evaluate_points(None, cells)
        scaled_groups = [scale * group for scale, group in zip(self.covariance.auxiliary_scales, groups, strict=True)]
        structure_tensor = self.spatial_features.get_structure_tensor(cells)
        tensor = compute_anisotropy_tensors(structure_tensor, self.covariance.anisotropy_strength)
        return FieldSites(tensor, np.hstack([no_coordinates, *scaled_groups]))

    def compute_range_factors(self, cells: IntArray) -> FloatArray:
        """Return a power of the mean distance to the nearest samples, which is about 1 among random samples."""
        constants = self.constants
        if len(self.sample_cells) == 0:
            return np.full(len(cells), constants.max_range_factor)
        ranks = range(1, min(constants.range_neighbour_count, len(self.sample_cells)) + 1)
        distances, _ = self._sample_tree.query(cells * self.cell_size, k=ranks)
        factors = distances.mean(axis=1) ** constants.range_distance_exponent
        return factors.clip(MIN_RANGE_FACTOR, constants.max_range_factor)

    @cached_property
    def _sample_tree(self) -> KDTree:
        return KDTree(self.sample_cells * self.cell_size)


@dataclass(frozen=True)
class ClassSimulator:
    field: RandomField
    column_order: ColumnOrder | None  # None if the classes can meet in any order.

    @classmethod
    def from_geometry(cls, geometry: ErrorGeometry, column_order: ColumnOrder | None, seed: int) -> "ClassSimulator":
        """Return a simulator whose range increases with that of the fitted covariance of the class indicators."""
        constants = geometry.constants
        field_range = constants.class_field_range
        if covariance := geometry.covariance:
            log_ranges = np.log([covariance.spatial_range, covariance.product_range])
            mean_log_range = np.average(log_ranges, weights=[covariance.spatial_sill, covariance.product_sill])
            field_range *= float(np.exp(constants.class_field_range_exponent * mean_log_range))
        field = RandomField(geometry, (NestedStructure(1, field_range, is_local=True),), seed)
        is_ordered = column_order is not None and column_order.strength >= constants.min_simulated_order_strength
        return cls(field, column_order if is_ordered else None)

    def simulate(
        self, probabilities: FloatArray, class_indices: IntArray, cells: IntArray, realisation_count: int
    ) -> IntArray:
        """Draw class indices `(point_count, realisation_count)` at `cells`.

        `probabilities` `(len(class_indices), point_count)` need only be proportional to those of the ascending
        `class_indices`.
        """
        realisations = np.empty((len(cells), realisation_count), dtype=np.uint16)
        realisations[:] = class_indices[probabilities.argmax(axis=0), np.newaxis]
        uncertain_indices = np.flatnonzero(np.count_nonzero(probabilities, axis=0) > 1)
        if len(uncertain_indices) == 0:
            return realisations
        for batch in partition_into_batches(cells[uncertain_indices], realisation_count):
            point_indices = uncertain_indices[batch]
            sampler = FieldSampler(self.field, cells[point_indices], realisation_count)
            realisations[point_indices] = self._draw_classes(sampler, probabilities[:, point_indices], class_indices)
        return realisations

    def _draw_classes(self, sampler: FieldSampler, probabilities: FloatArray, class_indices: IntArray) -> IntArray:
        if self.column_order is None:
            return _draw_gumbel_max(sampler, probabilities, class_indices)

        # A series has two channels after those of the classes: one to compete with, and one to select its layer.
        series_indices = self.column_order.series_indices[class_indices]
        class_channels = np.where(series_indices == NOT_MODELLED, class_indices, MAX_CLASSES + 2 * series_indices)
        channels = np.unique(class_channels)
        channel_probabilities = np.array([probabilities[class_channels == channel].sum(axis=0) for channel in channels])
        realisations = _draw_gumbel_max(sampler, channel_probabilities, channels)
        for channel in channels[channels >= MAX_CLASSES].tolist():
            rows = np.flatnonzero(class_channels == channel)
            rows = rows[np.argsort(self.column_order.layer_indices[class_indices[rows]], kind="stable")]
            if (is_in_series := realisations == channel).any():
                layer_rows = _draw_quantiles(sampler, probabilities[rows], channel + 1)
                realisations[is_in_series] = class_indices[rows][layer_rows[is_in_series]]
        return realisations


def partition_into_batches(cells: IntArray, realisation_count: int) -> list[IntArray]:
    """Split the indices of `cells` into compact batches that a `FieldSampler` simulates in bounded memory."""
    return partition_points(cells, min(_BATCH_ELEMENT_COUNT // realisation_count, _MAX_BATCH_SIZE))


def _draw_quantiles(sampler: FieldSampler, probabilities: FloatArray, channel: int) -> IntArray:
    """Return rows `(point_count, realisation_count)` of `probabilities`, by inverting their cumulative sums."""
    cumulative_sums = probabilities.cumsum(axis=0)
    thresholds = ndtri(cumulative_sums[:-1] / np.maximum(cumulative_sums[-1], np.finfo(np.float32).tiny))
    normal_scores = sampler.simulate(channel)
    rows = np.zeros(normal_scores.shape, dtype=np.uint16)
    for row_thresholds in thresholds.astype(np.float32):
        rows += normal_scores > row_thresholds[:, np.newaxis]
    return rows


def _draw_gumbel_max(sampler: FieldSampler, probabilities: FloatArray, channels: IntArray) -> IntArray:
    """Return `(point_count, realisation_count)` of the ascending `channels`, which have the rows of `probabilities`."""
    shape = (probabilities.shape[1], sampler.realisation_count)
    max_scores = np.full(shape, -np.inf, dtype=np.float32)
    realisations = np.zeros(shape, dtype=np.uint16)
    for channel, channel_probabilities in zip(channels.tolist(), probabilities, strict=True):
        point_indices = np.flatnonzero(channel_probabilities)
        if len(point_indices) == 0:
            continue
        scores = sampler.simulate(channel, point_indices, _transform_to_gumbel)
        scores += np.log(channel_probabilities[point_indices, np.newaxis], dtype=np.float32)
        previous_scores = max_scores[point_indices]
        # The channels ascend, so a maximum replaces the earlier one. That is faster than a masked assignment.
        winners = (scores > previous_scores) * np.uint16(channel)
        realisations[point_indices] = np.maximum(realisations[point_indices], winners)
        max_scores[point_indices] = np.maximum(scores, previous_scores, out=scores)
    return realisations


def _transform_to_gumbel(normal_scores: FloatArray) -> FloatArray:
    return -np.log(-np.log(ndtr(normal_scores.clip(-_MAX_NORMAL_SCORE, _MAX_NORMAL_SCORE))))
