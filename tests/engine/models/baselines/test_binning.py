"""Bin edges and split thresholds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactforest.engine.models.baselines.binning import choose_split_threshold, compute_bin_edges


@pytest.mark.parametrize(
    ("binning", "bin_count", "expected"),
    [
        pytest.param("equal-width", 4, [25, 50, 75], id="equal_width"),
        pytest.param("equal-frequency", 2, [3.5], id="equal_frequency"),
    ],
)
def test_compute_bin_edges_unsupervised_divides_evenly(binning, bin_count, expected):
    values = np.float32([0, 1, 2, 3, 4, 5, 6, 100])
    target = np.array([0, 0, 0, 1, 1, 1, 1, 1])
    assert compute_bin_edges(values, target, binning, bin_count).tolist() == expected


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        # The gain is 1 bit per sample, and the cost (log2 3 + log2 7 − 2) / 4 = 0.60.
        pytest.param([0, 0, 1, 1], [1.5], id="gain_above_cost"),
        # The best gain is 0.31 bits per sample, and the cost (log2 3 + log2 7 − 2 + 2 × 0.918) / 4 = 1.06.
        pytest.param([0, 1, 0, 1], [], id="gain_below_cost"),
        pytest.param([0] * 20 + [2] * 30 + [1] * 25, [19.5, 49.5], id="three_classes"),
    ],
)
def test_compute_bin_edges_mdlp_splits_where_gain_exceeds_cost(target, expected):
    values = np.arange(len(target), dtype=np.float32)
    assert compute_bin_edges(values, np.array(target), "mdlp", bin_count=0).tolist() == expected


@given(values=st.lists(st.floats(-(2.0**100), 2.0**100, width=32), min_size=2, max_size=2, unique=True))
def test_choose_split_threshold_separates_values(values):
    lower, upper = np.float32(sorted(values))
    assert lower <= np.float32(choose_split_threshold(lower, upper)) < upper
