"""Connectivity across strips, against SciPy's labelling of the whole mask."""

import numpy as np
import pytest
from scipy import ndimage

from exactforest.engine.vectorisation.connectivity import ConnectivityTracker


@pytest.mark.parametrize("strip_count", [1, 4, 30])
@pytest.mark.parametrize("seed", range(5))
def test_tracker_random_mask_matches_whole_labelling(seed, strip_count):
    generator = np.random.default_rng(seed)
    mask = generator.random((30, 25)) < 0.6  # Near the percolation threshold, where components are most tortuous.
    cells = generator.integers(0, mask.shape, size=(60, 2))
    tracker = ConnectivityTracker(cells, mask.shape[1])
    for strip in np.array_split(mask, strip_count):
        tracker.add_strip(strip)

    labels = ndimage.label(mask)[0][tuple(cells.T)]
    np.testing.assert_array_equal(tracker.compute_connections(), np.equal.outer(labels, labels) & (labels > 0))
