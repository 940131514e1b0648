"""The thresholding that confines an update to the area where it matters."""

import numpy as np
import pytest

from exactforest.engine.models.exact.incremental import PROBABILITY_TOLERANCE, threshold_changes


def compute_total_variation(first, second):
    return np.abs(first - second).sum(axis=0) / 2


@pytest.mark.parametrize("seed", range(3))
def test_threshold_changes_long_chain_stays_within_tolerance(seed):
    generator = np.random.default_rng(seed)
    logits = generator.normal(size=(5, 2000))
    trends = generator.normal(scale=0.01, size=logits.shape)
    kept = None
    for _ in range(200):
        logits += trends + generator.normal(scale=0.02, size=logits.shape)
        exact = (np.exp(logits) / np.exp(logits).sum(axis=0)).astype(np.float32)
        kept = exact if kept is None else threshold_changes(kept, exact)
        assert compute_total_variation(kept, exact).max() <= 1.011 * PROBABILITY_TOLERANCE
        np.testing.assert_array_equal(threshold_changes(kept, exact), kept)
    np.testing.assert_allclose(kept.sum(axis=0), 1, atol=1e-5)


def test_threshold_changes_growing_change_has_no_jump():
    changes = np.linspace(0, 5 * PROBABILITY_TOLERANCE, 1001)
    exact = np.array([0.5 + changes, 0.5 - changes])
    applied_changes = threshold_changes(np.full_like(exact, 0.5), exact)[0] - 0.5
    assert not applied_changes[changes < PROBABILITY_TOLERANCE].any()
    is_large = changes > 2 * PROBABILITY_TOLERANCE
    np.testing.assert_allclose(applied_changes[is_large], changes[is_large])
    assert np.abs(np.diff(applied_changes)).max() < 0.1 / 250  # A tenth of a step of the probability raster.
