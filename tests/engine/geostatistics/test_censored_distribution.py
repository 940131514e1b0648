"""The distribution of censored values, and the transform to scores."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from exactforest.engine.geostatistics.anamorphosis import Anamorphosis
from exactforest.engine.geostatistics.censored_distribution import estimate_distribution, weaken_remote_limits

UNBOUNDED = (-np.inf, np.inf)


@pytest.mark.parametrize("sign", [pytest.param(1, id="lower_limits"), pytest.param(-1, id="upper_limits")])
def test_estimate_distribution_random_censoring_matches_kaplan_meier(sign):
    rng = np.random.default_rng(0)
    values = rng.normal(size=600)
    limits = rng.uniform(-2, 0.5, size=600)
    is_censored = (rng.random(600) < 0.7) & (limits < values)
    observed = np.where(is_censored, limits, values)
    intervals = np.column_stack([observed, np.where(is_censored, np.inf, observed)])
    support, counts = estimate_distribution(np.sort(sign * intervals, axis=1), UNBOUNDED)

    reference = stats.ecdf(stats.CensoredData.right_censored(observed, is_censored)).cdf
    for threshold in (-1, 0, 0.5, 1):
        actual = counts[sign * support <= threshold].sum() / counts.sum()
        assert actual == pytest.approx(reference.evaluate(threshold), abs=0.01)


def test_estimate_distribution_non_detects_lie_between_bound_and_limit():
    intervals = np.array([[-np.inf, 0.5]] * 30 + [[value, value] for value in np.linspace(0.6, 90, 70)])
    values, counts = estimate_distribution(intervals, (0, np.inf))
    assert counts[(values > 0) & (values < 0.5)].sum() == pytest.approx(30)


@pytest.mark.parametrize("censored_fraction", [0.3, 0.8])
def test_estimate_distribution_censored_normal_recovers_moments(censored_fraction):
    true_values = stats.norm.ppf((np.arange(500) + 0.5) / 500, loc=3, scale=2)
    limit = np.quantile(true_values, censored_fraction)
    intervals = np.where(true_values[:, np.newaxis] < limit, [-np.inf, limit], true_values[:, np.newaxis])
    values, counts = estimate_distribution(intervals, UNBOUNDED)
    mean = np.average(values, weights=counts)
    assert (mean, np.sqrt(np.cov(values, aweights=counts))) == pytest.approx((3, 2), rel=0.05)


def test_weaken_remote_limits_changes_only_remote_limits():
    measurements = np.repeat(np.arange(11.0), 2).reshape(-1, 2)
    intervals = np.array([[500, np.inf], [8, np.inf], [-np.inf, -500], [500, 500]])
    expected = [[13, np.inf], [8, np.inf], [-np.inf, -3], [500, 500]]  # The deciles 1 and 9 are 4 from the median.
    np.testing.assert_allclose(weaken_remote_limits(intervals, measurements), expected)


@settings(max_examples=60)
@given(
    values=st.lists(st.integers(-5, 40), min_size=1, max_size=30),
    limit_fraction=st.sampled_from([0, 0.3, 0.9, 1]),
    seed=st.integers(0, 9),
)
def test_anamorphosis_any_intervals_is_increasing_and_invertible(values, limit_fraction, seed):
    rng = np.random.default_rng(seed)
    intervals = np.column_stack([values, values]).astype(float)
    limit_rows = np.flatnonzero(rng.random(len(values)) < limit_fraction)
    open_ends = rng.integers(2, size=len(limit_rows))
    intervals[limit_rows, open_ends] = np.array(UNBOUNDED)[open_ends]
    anamorphosis = Anamorphosis.fit(intervals, (-5, 40), normal_score_weight=0.5)

    grid = np.linspace(-100, 100, 401)
    scores = anamorphosis.to_scores(grid)
    assert (np.diff(scores) > 0).all()
    np.testing.assert_allclose(anamorphosis.to_values(scores), grid, atol=1e-7)
