"""The distribution of a cell's value, against SciPy's closed forms."""

import numpy as np
import pytest
from scipy import stats

from exactforest.engine.geostatistics.anamorphosis import Anamorphosis
from exactforest.engine.models.exact.distribution import (
    NORMAL_SCORES,
    CellDistributions,
    CellLimits,
    DistributionFamily,
)

IDENTITY = Anamorphosis(values=np.array([0.0, 1.0]), scores=np.array([0.0, 1.0]))
LEVELS = (0.1, 0.5, 0.9)


def summarise_normal_cell(location, scale, cutoff, interval=None, **family_fields):
    family = DistributionFamily(IDENTITY, NORMAL_SCORES, **{"bounds": (-np.inf, np.inf), **family_fields})
    limits = [] if interval is None else [CellLimits(np.array([0]), np.array([interval]))]
    distributions = CellDistributions(family, np.array([location]), np.array([scale]), *limits)
    return distributions.summarise(LEVELS, (cutoff,))[:, 0]


def summarise_reference(distribution, cutoff):
    return [distribution.mean(), distribution.std(), *distribution.ppf(LEVELS), distribution.sf(cutoff)]


@pytest.mark.parametrize(("location", "scale"), [(0.33, 0.47), (-7.0, 0.2)])
def test_summarise_exponentiated_matches_lognormal(location, scale):
    actual = summarise_normal_cell(location, scale, location + 0.1, is_exponentiated=True)
    expected = summarise_reference(stats.lognorm(scale, scale=np.exp(location)), np.exp(location + 0.1))
    np.testing.assert_allclose(actual, expected, rtol=0.005)


@pytest.mark.parametrize("interval", [(1.5, np.inf), (-np.inf, 2.5), (0.5, 3.0)])
def test_summarise_limit_matches_truncated_normal(interval):
    reference = stats.truncnorm(*(np.array(interval) - 1) / 2, loc=1, scale=2)
    actual = summarise_normal_cell(1.0, 2.0, 2.0, interval)
    np.testing.assert_allclose(actual, summarise_reference(reference, 2.0), rtol=0.005, atol=0.002)


def test_summarise_bound_matches_rectified_normal():
    mean, std, *quantiles, exceedance = summarise_normal_cell(0.0, 1.0, 0.0, bounds=(0, np.inf))
    assert (mean, std) == pytest.approx((stats.norm.pdf(0), (0.5 - stats.norm.pdf(0) ** 2) ** 0.5), rel=0.005)
    assert quantiles == pytest.approx([0, 0, stats.norm.ppf(0.9)])
    assert exceedance == pytest.approx(0.5)


def test_summarise_limit_beyond_distribution_is_honoured():
    mean, _, *quantiles, exceedance = summarise_normal_cell(0.0, 1.0, 40.0, (50.0, np.inf))
    assert [mean, *quantiles, exceedance] == pytest.approx([50, 50, 50, 50, 1])
