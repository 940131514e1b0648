"""The stored trees of the published method against scikit-learn's, and the cache of their predictions."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from exactforest.engine.models.published import member_cache
from exactforest.engine.models.published.members import MemberTree, TreeEnsemble
from exactforest.engine.models.trees import TreeNodes

CLASS_COUNT = 3


def convert_estimator(estimator):
    node_labels = estimator.classes_[estimator.tree_.value[:, 0].argmax(axis=1)]
    nodes = TreeNodes.from_estimator(estimator, np.arange(estimator.n_features_in_), node_labels)
    return [MemberTree(nodes, node_scores=np.empty(0))]


@pytest.mark.parametrize("sample_count", [1, 60, 1500], ids=["one_leaf", "small", "deep"])
def test_predict_member_beside_thresholds_matches_scikit_learn(sample_count):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(sample_count, 2)).astype(np.float32)
    estimator = DecisionTreeClassifier(random_state=0).fit(features, rng.integers(CLASS_COUNT, size=sample_count))
    ensemble = TreeEnsemble.from_members([convert_estimator(estimator)] * 2)
    # A threshold is the float64 midpoint of two float32 values, so rounding moves it to either side.
    design = rng.choice(estimator.tree_.threshold.astype(np.float32), size=(5000, 2))
    np.testing.assert_array_equal(ensemble.predict_member(1, design, CLASS_COUNT), estimator.predict(design))


@pytest.mark.parametrize(("class_count", "cached_count"), [(2, 5), (4, 3), (5, 2), (300, 0)])
def test_cache_member_classes_predicts_again_only_members_beyond_capacity(monkeypatch, class_count, cached_count):
    monkeypatch.setattr(member_cache, "MAX_CACHE_BYTES", 80)
    expected = np.random.default_rng(0).integers(class_count, size=(5, 99))  # A bit plane has 13 bytes.
    predicted_members = []

    def predict_member(member_index):
        predicted_members.append(member_index)
        return expected[member_index]

    get_member_classes = member_cache.cache_member_classes(predict_member, 5, class_count, point_count=99)
    for _ in range(2):
        np.testing.assert_array_equal([get_member_classes(index) for index in range(5)], expected)
    assert predicted_members == [*range(5), *range(cached_count, 5)]
