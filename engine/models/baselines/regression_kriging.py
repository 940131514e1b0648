"""Regression-kriging of indicators or memberships: a multinomial logistic trend plus each class's kriged residual.

A quadtree covers the map with overlapping square patches, which are smaller where samples are dense. Each patch is
kriged from the samples nearest to its centre, in the dual form, so that one solve serves all its cells. Those samples
include all that lie in the patch. Every patch is therefore exact, and so is their blend, which is continuous.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, override

import numpy as np
from scipy.spatial import cKDTree
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from ...core.arrays import FloatArray, IntArray, apply_in_chunks
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.model import Classifier
from ...core.samples import TrainingSet
from ...geostatistics.variograms import Variograms, fit_variograms
from ...runtime.feedback import Feedback
from ...settings.methods import MethodOptions

_MAX_NEIGHBOUR_COUNT = 64
_PATCH_WIDTH_RATIO = 1.25  # The width of a patch divided by that of its quadtree square.
_MIN_SEARCH_RADIUS = 1.6  # In half-widths of the patch. It exceeds √2, so the neighbourhood includes the corners.
_MIN_PROBABILITY = 1e-3  # Smaller values, including negative ones and rounding errors, are set to 0.
_MAX_TREND_VALUES = 500_000  # Samples times the sum of columns and classes.


@dataclass(frozen=True)
class LogisticTrend:
    encoding: FeatureEncoding
    coefficients: FloatArray  # (column_count, class_count)
    intercepts: FloatArray  # (class_count,); -inf for a class without samples

    def predict(self, features: FloatArray) -> FloatArray:
        """Return the class probabilities (point_count, class_count)."""
        return softmax(self.encoding(features) @ self.coefficients + self.intercepts, axis=1)

    def compute_residuals(self, features: FloatArray, memberships: FloatArray) -> FloatArray:
        """Return `memberships` (point_count, class_count) minus the predicted probabilities."""
        return memberships - self.predict(features)


class _Patch(NamedTuple):
    point_indices: IntArray  # The query points that lie in the patch.
    centre: FloatArray  # (2,) in metres
    half_width: float  # Of the quadtree square, in metres.
    neighbour_indices: IntArray  # The samples from which the patch is kriged.


class RegressionKriging(Classifier):
    is_exact = True

    def __init__(self, trend: LogisticTrend, variograms: Variograms, samples: TrainingSet) -> None:
        self.trend = trend
        self.variograms = variograms
        self.class_names = samples.class_names
        self.neighbour_count = min(_MAX_NEIGHBOUR_COUNT, len(samples))
        # Only arrays are kept from `samples`: the model is pickled for cluster workers, and the grid holds a reader.
        self._sample_features = samples.features
        self._memberships, self._membership_indices = samples.factorise_labels()
        self._uncertain_labels = labels = samples.evidence.uncertain_labels
        self._is_hard_data = samples.is_hard_data
        if labels is not None:
            is_binding = samples.is_uncertain & labels.is_binding[labels.find_indices(samples.cells)]
            self._is_hard_data = samples.is_hard_data | is_binding
        self._sample_tree = cKDTree(samples.coordinates_m)
        self._cell_size_m = np.array(samples.predictor_grid.cell_size_m)
        self._root_half_width = float((self._cell_size_m * samples.predictor_grid.shape).max()) / 2

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        probabilities = self.trend.predict(features) + self._krige_residuals(cells)
        probabilities[probabilities < _MIN_PROBABILITY] = 0
        if self._uncertain_labels is not None:  # Most cells of a line or polygon with alternatives are not samples.
            is_ruled_out = self._uncertain_labels.compute_ruled_out_mask(cells, len(self.class_names))
            is_restricted = is_ruled_out.any(axis=1, keepdims=True)
            probabilities = (probabilities + _MIN_PROBABILITY * is_restricted) * ~is_ruled_out
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return {
            "variogram_scales": self.variograms.length_scales.tolist(),
            "variogram_sills": self.variograms.sills.tolist(),
        }

    def _krige_residuals(self, cells: IntArray) -> FloatArray:
        """Return the residuals (point_count, class_count) at `cells`, blended between overlapping patches."""
        coordinates_m = cells * self._cell_size_m
        weighted_sums = np.zeros((len(cells), len(self.class_names)), np.float32)
        weight_sums = np.zeros(len(cells))
        root_centre = np.full(2, self._root_half_width)
        south_m, east_m = coordinates_m.T
        for patch in self._iter_patches(root_centre, self._root_half_width, np.arange(len(cells)), south_m, east_m):
            offsets = coordinates_m[patch.point_indices] - patch.centre
            weights = _compute_blend_weights(offsets, patch.half_width)
            residuals = self._krige_patch(patch, offsets)
            weighted_sums[patch.point_indices] += weights[:, np.newaxis].astype(np.float32) * residuals
            weight_sums[patch.point_indices] += weights
        return weighted_sums / weight_sums[:, np.newaxis]

    def _iter_patches(
        self, centre: FloatArray, half_width: float, point_indices: IntArray, south_m: FloatArray, east_m: FloatArray
    ) -> Iterator[_Patch]:
        """Yield the patches below one quadtree square that contain any of the points at (`south_m`, `east_m`)."""
        distances, sample_indices = self._sample_tree.query(centre, k=_MAX_NEIGHBOUR_COUNT + 1)
        if distances[-1] > _MIN_SEARCH_RADIUS * _PATCH_WIDTH_RATIO * half_width:
            # The distance is infinite where the tree has fewer than `k` samples.
            yield _Patch(point_indices, centre, half_width, sample_indices[:-1][np.isfinite(distances[:-1])])
            return

        child_half_width = half_width / 2
        max_offset = _PATCH_WIDTH_RATIO * child_half_width
        for quadrant_signs in product((-1, 1), repeat=2):
            child_centre = centre + child_half_width * np.array(quadrant_signs)
            inside = np.flatnonzero(
                (np.abs(south_m - child_centre[0]) < max_offset) & (np.abs(east_m - child_centre[1]) < max_offset)
            )
            if len(inside) > 0:
                yield from self._iter_patches(
                    child_centre, child_half_width, point_indices[inside], south_m[inside], east_m[inside]
                )

    def _krige_patch(self, patch: _Patch, offsets: FloatArray) -> FloatArray:
        """Return the residuals (point_count, class_count) at `offsets` (point_count, 2) from the centre of `patch`."""
        neighbours = patch.neighbour_indices
        sills = self.variograms.sills
        sample_offsets = self._sample_tree.data[neighbours] - patch.centre
        sample_correlations = self.variograms.compute_correlations(sample_offsets, sample_offsets)
        covariances = np.tensordot(sills.T, sample_correlations, axes=1)
        memberships = self._memberships[self._membership_indices[neighbours]]
        residuals = self.trend.compute_residuals(self._sample_features[neighbours], memberships)
        dual_weights = np.linalg.solve(covariances, residuals.T[:, :, np.newaxis])[:, :, 0]

        # (structure_count, neighbour_count, class_count). The nugget of a training-only sample is measurement error.
        structure_weights = sills[:, np.newaxis] * dual_weights.T
        structure_weights[0] *= self._is_hard_data[neighbours, np.newaxis]
        weight_matrix = structure_weights.reshape(-1, len(self.class_names)).astype(np.float32)
        sample_offsets = sample_offsets.astype(np.float32)

        def krige_chunk(chunk_offsets: FloatArray) -> FloatArray:
            correlations = self.variograms.compute_correlations(sample_offsets, chunk_offsets)
            return correlations.reshape(len(weight_matrix), -1).T @ weight_matrix

        return apply_in_chunks(krige_chunk, offsets.astype(np.float32), len(weight_matrix))


def _compute_blend_weights(offsets: FloatArray, half_width: float) -> FloatArray:
    """Return weights (point_count,) that are constant inside a patch and fall linearly to 0 across its overlap."""
    edge_distances = _PATCH_WIDTH_RATIO - np.abs(offsets) / half_width
    overlap_width = 2 * (_PATCH_WIDTH_RATIO - 1)
    return np.prod(np.minimum(edge_distances, overlap_width), axis=1)


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> RegressionKriging:
    is_alternative = training_set.is_alternative
    if is_alternative.any() and training_set.is_training_sample[~is_alternative].any():
        model = fit(training_set.select_rows(~is_alternative), options, feedback.create_silent())
        probabilities = model.predict(training_set.features[is_alternative], training_set.cells[is_alternative])
        training_set = training_set.resolve_alternatives(probabilities)
    samples = training_set.training_samples
    seed = options.execution.seed
    trend = _fit_logistic_trend(samples, seed)
    feedback.report_progress(0.5)
    residuals = trend.compute_residuals(samples.features, samples.encoded_target)
    variograms = fit_variograms(samples.coordinates_m, residuals, min(samples.predictor_grid.cell_size_m), seed)
    kriging_samples = training_set.select_rows(training_set.is_hard_data | training_set.is_training_sample)
    return RegressionKriging(trend, variograms, kriging_samples)


def _fit_logistic_trend(samples: TrainingSet, seed: int) -> LogisticTrend:
    encoding = fit_encoding(samples, standardise=True)
    column_count = len(encoding.predictor_indices)
    class_count = len(samples.class_names)
    samples = samples.subsample_rows(_MAX_TREND_VALUES // (column_count + class_count), seed)
    design = encoding(samples.features).astype(float)
    return LogisticTrend(encoding, *fit_multinomial_logit(design, samples.encoded_target))


def fit_multinomial_logit(design: FloatArray, memberships: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Regress `memberships` (sample_count, class_count) on `design` (sample_count, column_count), with a unit ridge.

    Return the coefficients (column_count, class_count), and the intercepts, which are -inf for an absent class.
    """
    sample_indices, class_indices = np.nonzero(memberships)
    weights = memberships[sample_indices, class_indices] if len(sample_indices) > len(design) else None
    sampled_classes = np.unique(class_indices)
    class_count = memberships.shape[1]

    coefficients = np.zeros((design.shape[1], class_count))
    intercepts = np.full(class_count, -np.inf)
    intercepts[sampled_classes] = 0
    if len(sampled_classes) > 1:
        estimator = LogisticRegression(tol=1e-3, max_iter=1000).fit(design[sample_indices], class_indices, weights)
        # With two classes, scikit-learn has coefficients for the second only.
        fitted_classes = sampled_classes[-len(estimator.coef_) :]
        coefficients[:, fitted_classes] = estimator.coef_.T
        intercepts[fitted_classes] = estimator.intercept_
    return coefficients, intercepts
