"""The range of the compactly supported covariance."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from exactforest.engine.geostatistics.compact_covariance import find_range_for_neighbour_count


def test_find_range_clustered_samples_gives_requested_neighbour_count():
    rng = np.random.default_rng(0)
    clusters = rng.integers(5000, size=(5, 1, 2)) + rng.normal(0, 20, (5, 300, 2))
    cells = np.unique(clusters.astype(int).reshape(-1, 2), axis=0)
    range_m = find_range_for_neighbour_count(40, cells, cell_size_m=(2, 2), max_range_m=5000)
    neighbour_counts = (cdist(cells * 2, cells * 2) < range_m).sum(axis=1) - 1
    assert neighbour_counts.mean() == pytest.approx(40, rel=0.15)
