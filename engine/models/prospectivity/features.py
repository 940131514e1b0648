"""Weighted sites, and the transformation of their predictors to ranks within the area."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from ...core.arrays import FloatArray, IntArray
from ...core.encoding import FeatureEncoding, fit_encoding
from ...core.samples import TrainingSet

_MAX_STANDARD_SCORE = 4  # Limits the leverage of a predictor's outliers.
# An indicator has a small variance, so at a scale of 1 the ridge penalty would all but remove it.
_INDICATOR_SCALE = 2


class Sites(NamedTuple):
    cells: IntArray  # (site_count, 2)
    features: FloatArray  # (site_count, predictor_count)
    weights: FloatArray  # (site_count,)


class EncodedSites(NamedTuple):
    """Sites as the members of the ensemble receive them."""

    cells: IntArray  # (site_count, 2)
    ranks: FloatArray  # (column_count, site_count), from 0 to 1. An indicator is 0 or 1.
    linear_terms: FloatArray  # (term_count, site_count)


@dataclass(frozen=True)
class EmpiricalDistribution:
    """The distribution of a reference sample. Equal values share their mid-rank."""

    values: FloatArray  # (value_count,), distinct and ascending.
    mid_ranks: FloatArray  # (value_count,), strictly between 0 and 1.

    @classmethod
    def from_sample(cls, sample: FloatArray) -> Self:
        values, counts = np.unique(sample, return_counts=True)
        return cls(values, (counts.cumsum() - counts / 2) / len(sample))

    def compute_ranks(self, values: FloatArray) -> FloatArray:
        """Return the fraction of the reference sample below each of `values`, by linear interpolation."""
        return np.interp(values, self.values, self.mid_ranks)


@dataclass(frozen=True)
class SiteEncoder:
    encoding: FeatureEncoding
    distributions: tuple[EmpiricalDistribution, ...]  # Of each continuous column.

    @classmethod
    def fit(cls, training_set: TrainingSet, background_features: FloatArray) -> Self:
        """Fit to `background_features` (site_count, predictor_count), a sample of the area of `training_set`."""
        encoding = fit_encoding(replace(training_set, features=background_features), standardise=True)
        continuous_columns = encoding(background_features).T[~encoding.is_indicator]
        return cls(encoding, tuple(map(EmpiricalDistribution.from_sample, continuous_columns)))

    def encode_sites(self, cells: IntArray, features: FloatArray) -> EncodedSites:
        """Encode `features` (site_count, predictor_count).

        A continuous predictor has two linear terms, which share one unit of variance: its standard score, which
        keeps the size of an anomaly, and its normal score, which is robust to skew.
        """
        columns = self.encoding(features).T
        is_continuous = ~self.encoding.is_indicator
        ranks = columns.copy()
        for index, distribution in zip(np.flatnonzero(is_continuous), self.distributions, strict=True):
            ranks[index] = distribution.compute_ranks(columns[index])
        standard_scores = columns[is_continuous].clip(-_MAX_STANDARD_SCORE, _MAX_STANDARD_SCORE)
        continuous_terms = np.vstack([standard_scores, ndtri(ranks[is_continuous])]) / np.sqrt(2)
        return EncodedSites(cells, ranks, np.vstack([continuous_terms, _INDICATOR_SCALE * columns[~is_continuous]]))
