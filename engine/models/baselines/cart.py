"""Fitting of one classification or regression tree (CART), with minimal cost-complexity pruning.

scikit-learn finds the splits. Its tree is then converted to the predictors' own units, and the converted tree
predicts the map, so the map always agrees with the written rules and the raster calculator expression.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ...core.arrays import FloatArray, IntArray
from ...core.encoding import fit_encoding
from ...core.samples import TrainingSet
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.threads import run_cancellable
from ...settings.methods import MethodOptions
from ...validation.folds import FoldSplit, assign_random_folds, build_fold_splits
from ..tuning import select_best_variant
from .binning import choose_split_threshold, compute_bin_edges
from .decision_tree import CartClassifier, CartRegressor, DecisionNode, SplitCondition

_MAX_LEAF_COUNT = 1000
_DEFAULT_BIN_COUNT = 10
_MAX_TUNING_VALUES = 500_000  # Samples times predictors.
# For each leaf, as a fraction of the root's impurity. Descending, so that the smallest tree wins a tie.
_CANDIDATE_PENALTIES = np.geomspace(1e-4, 1, 41)[::-1]


def fit(training_set: TrainingSet, options: MethodOptions, feedback: Feedback) -> CartClassifier | CartRegressor:
    samples = training_set.training_samples
    if options.cart.binning == "mdlp" and samples.is_regression:
        raise UserError(tr("MDLP binning needs classes. Choose bins of equal width or frequency."))
    penalty = 0.0 if options.cart.unpruned else _select_penalty(samples, options, feedback)
    feedback.report_progress(0.8)

    unpruned_root = run_cancellable(partial(fit_unpruned_tree, samples, options), feedback)
    root, _ = prune_tree(unpruned_root, penalty * unpruned_root.impurity)
    if unpruned_root.children and not root.children:
        feedback.warn(
            tr("Cross-validation pruned every rule, so the tree's prediction is constant. Try another method.")
        )

    grid = samples.predictor_grid
    if samples.is_regression:
        return CartRegressor(root, penalty, grid.predictor_names, grid.raster_calculator_names)
    return CartClassifier(root, penalty, grid.predictor_names, grid.raster_calculator_names, samples.class_names)


def fit_unpruned_tree(samples: TrainingSet, options: MethodOptions) -> DecisionNode:
    """Return the root of a tree fitted to `samples`."""
    encoding = fit_encoding(samples)
    design = encoding(samples.features)
    encoded_target = samples.encoded_target

    bin_edges = {}
    if options.cart.binning != "none":
        bin_count = options.cart.bins or _DEFAULT_BIN_COUNT
        for column in np.flatnonzero(~encoding.is_indicator).tolist():
            bin_edges[column] = compute_bin_edges(design[:, column], samples.target, options.cart.binning, bin_count)
    ranks = _compute_ranks(design, bin_edges)
    tree = _fit_estimator(ranks, samples, options).tree_

    def convert_node(node_index: int, sample_indices: IntArray) -> DecisionNode:
        prediction = encoded_target[sample_indices].mean(axis=0)
        impurity = float(np.square(encoded_target[sample_indices] - prediction).sum())
        node = DecisionNode(prediction, len(sample_indices), impurity)
        if tree.children_left[node_index] < 0:
            return node

        column = tree.feature[node_index]
        is_left = ranks[sample_indices, column] <= tree.threshold[node_index]
        left_child = convert_node(tree.children_left[node_index], sample_indices[is_left])
        right_child = convert_node(tree.children_right[node_index], sample_indices[~is_left])

        predictor_index = int(encoding.predictor_indices[column])
        category_code = float(encoding.category_codes[column])
        if not np.isnan(category_code):
            # The category's indicator is 1 in the right child.
            condition = SplitCondition(predictor_index, category_code, is_categorical=True)
            return replace(node, split_condition=condition, children=(right_child, left_child))

        if column in bin_edges:
            threshold = bin_edges[column][int(tree.threshold[node_index])]
        else:
            values = design[sample_indices, column]
            threshold = choose_split_threshold(values[is_left].max(), values[~is_left].min())
        condition = SplitCondition(predictor_index, float(threshold), is_categorical=False)
        return replace(node, split_condition=condition, children=(left_child, right_child))

    return convert_node(0, np.arange(len(samples)))


def _compute_ranks(design: FloatArray, bin_edges: dict[int, FloatArray]) -> IntArray:
    """Replace each value of `design` by its bin index if its column has `bin_edges`, and otherwise by its dense rank.

    The tree is fitted to these because scikit-learn ignores differences below 1e-7.
    """
    rank_columns = []
    for column, values in enumerate(design.T):
        levels = bin_edges[column] if column in bin_edges else np.unique(values)
        rank_columns.append(np.searchsorted(levels, values))
    return np.column_stack(rank_columns)


def _fit_estimator(
    ranks: IntArray, samples: TrainingSet, options: MethodOptions
) -> DecisionTreeClassifier | DecisionTreeRegressor:
    estimator_options: dict[str, Any] = {
        "max_depth": options.cart.tree_depth,
        "min_samples_leaf": options.cart.tree_leaf_size,
        "max_leaf_nodes": _MAX_LEAF_COUNT,
        "random_state": options.execution.seed,
    }
    if samples.is_regression:
        standardised_target = (samples.target - samples.target.mean()) / (samples.target.std() or 1)
        return DecisionTreeRegressor(**estimator_options).fit(ranks, standardised_target)
    return DecisionTreeClassifier(**estimator_options).fit(ranks, samples.target)


def prune_tree(node: DecisionNode, penalty: float) -> tuple[DecisionNode, float]:
    """Return the smallest subtree of `node` that minimises `impurity + penalty * leaf_count`, and that minimum."""
    leaf_cost = node.impurity + penalty
    if node.children:
        children, child_costs = zip(*(prune_tree(child, penalty) for child in node.children), strict=True)
        if sum(child_costs) < leaf_cost:
            return replace(node, children=children), sum(child_costs)
    return replace(node, split_condition=None, children=()), leaf_cost


def _select_penalty(samples: TrainingSet, options: MethodOptions, feedback: Feedback) -> float:
    """Return the candidate penalty with the smallest cross-validated squared error, or 0 if there are no folds."""
    seed = options.execution.seed
    tuning_samples = samples.subsample_rows(_MAX_TUNING_VALUES // len(samples.predictor_grid.predictor_names), seed)
    encoded_target = tuning_samples.encoded_target

    def compute_losses(fold: FoldSplit) -> FloatArray:
        root = fit_unpruned_tree(tuning_samples.select_rows(fold.train_indices), options)
        _, squared_errors = _evaluate_pruning_path(
            root,
            tuning_samples.features[fold.test_indices],
            encoded_target[fold.test_indices],
            _CANDIDATE_PENALTIES * root.impurity,
        )
        return squared_errors

    # The folds are random because holding out whole clusters often prunes the tree to its root.
    folds = build_fold_splits(tuning_samples, seed, assign_random_folds)
    if not folds:
        return 0.0
    best_index = select_best_variant(compute_losses, folds, options.execution.threads, feedback)
    return float(_CANDIDATE_PENALTIES[best_index])


def _evaluate_pruning_path(
    node: DecisionNode, test_features: FloatArray, test_target: FloatArray, penalties: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the cost that `prune_tree` minimises and the squared error on the test samples, for all `penalties`."""
    leaf_costs = node.impurity + penalties
    leaf_errors = np.full(len(penalties), np.square(test_target - node.prediction).sum())
    condition = node.split_condition
    if condition is None:
        return leaf_costs, leaf_errors

    is_satisfied = condition.is_satisfied_by(test_features[:, condition.predictor_index])
    true_child, false_child = node.children
    true_costs, true_errors = _evaluate_pruning_path(
        true_child, test_features[is_satisfied], test_target[is_satisfied], penalties
    )
    false_costs, false_errors = _evaluate_pruning_path(
        false_child, test_features[~is_satisfied], test_target[~is_satisfied], penalties
    )
    split_costs = true_costs + false_costs
    is_split = split_costs < leaf_costs
    return np.where(is_split, split_costs, leaf_costs), np.where(is_split, true_errors + false_errors, leaf_errors)
