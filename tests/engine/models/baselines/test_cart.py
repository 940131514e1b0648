"""Fitting and pruning of CART."""

from dataclasses import replace

import numpy as np
import pytest
from arrays import make_training_set
from datasets import fit_with_options, make_classification_dataset
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from exactforest.engine.models.baselines.cart import prune_tree
from exactforest.engine.report.models.description import describe_model
from exactforest.engine.runtime.errors import UserError


def make_table_training_set(predictor_columns, target, **options):
    """Return a training set whose samples fill a grid of one row."""
    stack = np.float32(predictor_columns)[:, np.newaxis, :]
    cells = [(0, column) for column in range(len(target))]
    return make_training_set(stack, cells, target, **options)


def get_rule_lines(model):
    return describe_model(model).files["rules.txt"].decode().splitlines()


@pytest.fixture
def noisy_training_set():
    """Class 1 is where p1 is 20 and p0 exceeds 50, except that a tenth of the labels are flipped."""
    rng = np.random.default_rng(0)
    grade = rng.integers(100, size=600) // 10 * 10
    cover = rng.choice([10, 20, 30, 40], size=600)
    is_flipped = rng.random(600) < 0.1
    target = ((cover == 20) & (grade > 50)) ^ is_flipped
    return make_table_training_set([grade, cover], target.astype(int), categorical_indices=[1])


@pytest.fixture
def skewed_training_set():
    return make_table_training_set([[0, 1, 2, 3, 4, 5, 6, 100]], [0, 0, 0, 1, 1, 1, 1, 1])


@pytest.mark.parametrize("is_regression", [pytest.param(False, id="classifier"), pytest.param(True, id="regressor")])
@pytest.mark.parametrize("alpha", [0.003, 0.01, 0.02])
def test_prune_tree_matches_sklearn(alpha, is_regression):
    sample_count = 400
    training_set, *_ = make_classification_dataset(sample_count, noise=0.6)
    features = training_set.features
    if is_regression:
        target = features @ [1.0, 2, 0] + training_set.target
        training_set = replace(training_set, class_names=(), target=target)
    reference_class = DecisionTreeRegressor if is_regression else DecisionTreeClassifier
    reference = reference_class(min_samples_leaf=8, ccp_alpha=alpha, random_state=0).fit(features, training_set.target)
    expected = reference.predict(features)[:, np.newaxis] if is_regression else reference.predict_proba(features)

    unpruned_model = fit_with_options("cart", training_set, unpruned=True, tree_leaf_size=8)
    pruned_root, _ = prune_tree(unpruned_model.root, penalty=alpha * sample_count)
    model = replace(unpruned_model, root=pruned_root)

    assert model.get_selected_parameters()["rules"] == reference.get_n_leaves() > 2
    np.testing.assert_allclose(model.predict(features, training_set.cells), expected, atol=1e-9)


def test_cart_pruning_recovers_true_rules(noisy_training_set):
    model = fit_with_options("cart", noisy_training_set)
    rules_without_counts = {line.partition(" (")[0] for line in get_rule_lines(model)}
    assert rules_without_counts == {
        "IF p1 is not 20 THEN c0",
        "IF p1 is 20 AND p0 ≤ 55 THEN c0",
        "IF p1 is 20 AND p0 > 55 THEN c1",
    }


def test_cart_unpruned_overfits_noise(noisy_training_set):
    model = fit_with_options("cart", noisy_training_set, unpruned=True)
    assert model.get_selected_parameters()["rules"] > 30


def test_cart_tree_depth_limits_rule_count(noisy_training_set):
    model = fit_with_options("cart", noisy_training_set, unpruned=True, tree_depth=2)
    assert model.get_selected_parameters()["rules"] == 4


def test_cart_binning_splits_at_bin_edge(skewed_training_set):
    model = fit_with_options("cart", skewed_training_set, unpruned=True, binning="equal-frequency", bins=2)
    assert "IF p0 ≤ 3.5 THEN c0 (3/4)" in get_rule_lines(model)


def test_cart_bin_count_without_binning_raises(skewed_training_set):
    with pytest.raises(UserError, match="number of bins"):
        fit_with_options("cart", skewed_training_set, bins=3)
