"""A forest of random-forest trees and extremely randomised trees, whose errors differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np

from ...core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ...core.samples import TrainingSet
from ...core.spatial_grouping import argsort_spatially
from ...core.storage import StorageKey
from ...core.windows import Window, iterate_tiles
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from ..hyperparameters import FeatureGroup, MethodConstants, TreeConfiguration
from ..trees import TreeNodes, fit_weighted_tree
from .packed_trees import CELLS_PER_BLOCK, PackedForest, from_block_order, to_block_order
from .spatial_features import NullSpatialFeatures, SpatialFeatures
from .tree_features import TreeFeatureTransform, fit_feature_transform

if TYPE_CHECKING:
    from sklearn.tree import BaseDecisionTree

_POINT_BATCH_SIZE = 8 * CELLS_PER_BLOCK
_TILE_SIZE = 128
# Beyond this many samples, a tree is fitted to at most half as many, which bounds its size. Conditioning uses them all.
_MAX_BOOTSTRAP_SIZE = 20_000
_MAX_COORDINATE_THRESHOLD_COUNT = 1000


@dataclass(frozen=True)
class MixedForest:
    """Its outputs are the fraction of the votes for each class, or the mean and the variance of the trees' values.

    Regression trees vote too: the value of each leaf is rounded stochastically to one of `target_levels`.
    """

    feature_transform: Annotated[TreeFeatureTransform, StorageKey("features")]
    trees: Annotated[PackedForest, StorageKey("trees")]
    target_levels: Annotated[AnyArray, StorageKey("rungs")]  # The value of each label: a quantile, or a class index.
    is_regression: Annotated[bool, StorageKey("of_values")]

    @classmethod
    def fit(
        cls,
        samples: TrainingSet,
        spatial_features: SpatialFeatures | NullSpatialFeatures,
        configurations: Sequence[TreeConfiguration],
        seed: tuple[int, ...],
        constants: MethodConstants,
        thread_count: int | None,
        feedback: Feedback,
    ) -> tuple[Self, BoolArray]:
        """Fit one tree for each of `configurations`. Also return the out-of-bag mask `(sample_count, tree_count)`."""
        target = samples.target
        if samples.is_regression:
            target_levels = np.unique(np.quantile(target, np.linspace(0, 1, constants.target_level_count)))
        else:
            target_levels = np.arange(len(samples.class_names))
        spatial_columns = spatial_features.compute_point_features(samples.cells)
        labels = np.searchsorted(target_levels, target)
        transform, columns_by_group = fit_feature_transform(samples, labels, spatial_columns, constants)
        design_matrix = transform(samples.features, spatial_columns)

        def fit_tree(tree_index: int) -> tuple[TreeNodes, BoolArray]:
            configuration = configurations[tree_index]
            rng = np.random.default_rng((*seed, tree_index))
            columns = np.concatenate([columns_by_group[group] for group in configuration.feature_groups])
            weights = _draw_bootstrap_weights(len(samples), rng)
            estimator = create_tree_estimator(
                configuration, len(columns), constants, rng, is_regression=samples.is_regression
            )
            if samples.is_regression:
                tree = fit_regression_tree(estimator, design_matrix, columns, target, weights, target_levels, rng)
            else:
                tree = fit_classification_tree(
                    estimator, design_matrix, columns, samples.draw_classes(rng), weights, rng
                )
            return tree, weights == 0

        results = map_parallel(fit_tree, range(len(configurations)), thread_count, feedback)
        trees, oob_masks = zip(*results, strict=True)

        threshold_counts = np.full(design_matrix.shape[1], constants.threshold_count)
        threshold_counts[np.flatnonzero(transform.encoding.is_indicator)] = 1
        threshold_counts[columns_by_group[FeatureGroup.COORDINATES]] = _get_coordinate_threshold_count(
            len(samples), constants
        )
        forest = cls(transform, PackedForest.from_trees(trees, threshold_counts), target_levels, samples.is_regression)
        return forest, np.array(oob_masks).T

    def predict_points(
        self,
        features: FloatArray,
        cells: IntArray,
        spatial_features: SpatialFeatures | NullSpatialFeatures,
        tree_mask: BoolArray | None = None,
    ) -> FloatArray:
        """Predict `(point_count, output_count)` from all trees, or those in `tree_mask` `(point_count, tree_count)`."""
        vote_counts = np.zeros((len(self.target_levels), len(cells)), dtype=np.float32)
        spatial_order = argsort_spatially(cells)
        for start in range(0, len(cells), _POINT_BATCH_SIZE):
            batch = spatial_order[start : start + _POINT_BATCH_SIZE]
            batch = np.pad(batch, (0, -len(batch) % CELLS_PER_BLOCK), mode="edge")
            spatial_columns = spatial_features.compute_point_features(cells[batch])
            design_matrix = self.feature_transform(features[batch], spatial_columns)
            votes = self.trees.predict_packed(design_matrix, np.ones(len(batch), dtype=bool))
            if tree_mask is not None:
                votes = votes.apply_tree_mask(tree_mask[batch])
            vote_counts[np.ix_(votes.labels, batch)] = votes.count_votes().T
        return self._summarise_votes(vote_counts).T

    def predict_window(
        self, features: FloatArray, window: Window, spatial_features: SpatialFeatures | NullSpatialFeatures
    ) -> FloatArray:
        """Return the outputs of `predict_points` for the raster `features` on `window`. NoData cells are undefined."""
        vote_counts = np.zeros((len(self.target_levels), *window.shape), dtype=np.float32)
        for tile in iterate_tiles(window.shape, _TILE_SIZE):
            tile_features = to_block_order(features[:, *tile.slices])
            valid_mask = np.isfinite(tile_features[:, 0])
            if not valid_mask.any():
                continue
            spatial_columns = to_block_order(spatial_features.compute_window_features(tile.translate(*window.origin)))
            votes = self.trees.predict_packed(self.feature_transform(tile_features, spatial_columns), valid_mask)
            vote_counts[votes.labels, *tile.slices] = from_block_order(votes.count_votes(), tile.shape)
        return self._summarise_votes(vote_counts.reshape(len(vote_counts), -1)).reshape(-1, *window.shape)

    def _summarise_votes(self, vote_counts: FloatArray) -> FloatArray:
        """Return the outputs `(output_count, cell_count)`, overwriting `vote_counts` `(level_count, cell_count)`."""
        vote_counts += vote_counts.sum(axis=0) == 0  # A cell without votes gets a uniform distribution.
        vote_fractions = np.divide(vote_counts, vote_counts.sum(axis=0), out=vote_counts)
        if not self.is_regression:
            return vote_fractions
        centre = self.target_levels.mean()  # Centring avoids cancellation in the variance.
        centred_levels = self.target_levels - centre
        centred_mean = centred_levels @ vote_fractions
        variance = np.maximum(centred_levels**2 @ vote_fractions - centred_mean**2, 0)
        return np.array([centre + centred_mean, variance])


def create_tree_estimator(
    configuration: TreeConfiguration,
    feature_count: int,
    constants: MethodConstants,
    rng: np.random.Generator,
    *,
    is_regression: bool,
) -> "BaseDecisionTree":
    # scikit-learn is slow to import, and neither an update nor a cluster worker fits any tree.
    from sklearn import tree

    max_features: float | str
    if configuration.is_extra_tree:
        estimator_class = tree.ExtraTreeRegressor if is_regression else tree.ExtraTreeClassifier
        max_features = min(feature_count, constants.max_split_feature_count)
    else:
        estimator_class = tree.DecisionTreeRegressor if is_regression else tree.DecisionTreeClassifier
        max_features = constants.regression_split_fraction if is_regression else "sqrt"
    return estimator_class(
        max_features=max_features, min_samples_leaf=configuration.leaf_size, random_state=rng.integers(2**31)
    )


def fit_classification_tree(
    estimator: "BaseDecisionTree",
    design_matrix: FloatArray,
    column_indices: IntArray,
    target: IntArray,
    sample_weights: AnyArray,
    rng: np.random.Generator,
) -> TreeNodes:
    """Fit `estimator`, and label each node with a class drawn from its distribution, so that the vote is unbiased."""
    fit_weighted_tree(estimator, design_matrix, column_indices, target, sample_weights)
    cumulative_weights = estimator.tree_.value[:, 0].cumsum(axis=1)
    uniform_draws = rng.random((len(cumulative_weights), 1)) * cumulative_weights[:, -1:]
    drawn_indices = (cumulative_weights > uniform_draws).argmax(axis=1)
    return TreeNodes.from_estimator(estimator, column_indices, estimator.classes_[drawn_indices])


def fit_regression_tree(
    estimator: "BaseDecisionTree",
    design_matrix: FloatArray,
    column_indices: IntArray,
    target: FloatArray,
    sample_weights: AnyArray,
    target_levels: FloatArray,
    rng: np.random.Generator,
) -> TreeNodes:
    """Fit `estimator`, and label each node with the index of one of `target_levels`, by stochastic rounding."""
    # The target is scaled to [0, 1], because scikit-learn treats a very small variance as zero.
    minimum = target_levels[0]
    scale = np.ptp(target_levels) or 1
    fit_weighted_tree(estimator, design_matrix, column_indices, (target - minimum) / scale, sample_weights)
    node_values = estimator.tree_.value.ravel()
    fractional_indices = np.interp(node_values, (target_levels - minimum) / scale, np.arange(len(target_levels)))
    labels = np.floor(fractional_indices + rng.random(len(node_values))).clip(max=len(target_levels) - 1)
    return TreeNodes.from_estimator(estimator, column_indices, labels)


def _draw_bootstrap_weights(sample_count: int, rng: np.random.Generator) -> IntArray:
    """Return how often each sample is drawn."""
    weights = np.bincount(rng.integers(sample_count, size=sample_count), minlength=sample_count)
    if sample_count > _MAX_BOOTSTRAP_SIZE:
        shuffled_in_bag = rng.permutation(np.flatnonzero(weights))
        weights[shuffled_in_bag[_MAX_BOOTSTRAP_SIZE // 2 :]] = 0
    return weights


def _get_coordinate_threshold_count(sample_count: int, constants: MethodConstants) -> int:
    """Return about eight thresholds per sample spacing, and at least four times as many as a predictor has."""
    count = max(4 * constants.threshold_count, int(8 * sample_count**0.5))
    return min(count, _MAX_COORDINATE_THRESHOLD_COUNT)
