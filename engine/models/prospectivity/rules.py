"""The member for interacting controls: a Bayesian mixture of rules, fitted by Gibbs sampling.

A condition is a soft interval of one predictor's rank, and a rule is a product of conditions, such as "high magnetics
and near a fault". The density of occurrences is a mixture of a few rules, each divided by its area, and of a uniform
density. The posterior mean is sharp where the occurrences support one rule, and nearly flat where they support none.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...core.encoding import FeatureEncoding
from ...runtime.feedback import Feedback
from ...runtime.threads import map_parallel
from ...settings.execution import ExecutionOptions
from .features import EncodedSites
from .members import PresenceBackground

_RANK_THRESHOLDS = (0.04, 0.1, 0.25, 0.4, 0.6, 0.75, 0.9, 0.96)
_CONTINUOUS_INTERVALS = (
    *((threshold, np.inf) for threshold in _RANK_THRESHOLDS),
    *((-np.inf, threshold) for threshold in _RANK_THRESHOLDS),
    (0.15, 0.45),
    (0.35, 0.65),
    (0.55, 0.85),
)
_INDICATOR_INTERVALS = ((0.5, np.inf), (-np.inf, 0.5))
_EDGE_WIDTH = 0.05  # In ranks: the scale of the logistic function at each end of an interval.
_MIN_MEMBERSHIP = 0.02  # Above 0, so that ground which meets some of a rule's conditions outranks the rest.
_EMPTY_CONDITION_PRIOR = 0.4  # The empty condition, at index 0, holds everywhere and so shortens a rule.
_AREA_PSEUDOFRACTION = 1e-3  # Added to a rule's area, which the background cannot resolve below that.

_RULE_COUNT = 3
_CONDITIONS_PER_RULE = 3
_CHAIN_COUNT = 16
_BURN_IN_SWEEP_COUNT = 8
_RETAINED_SWEEP_COUNT = 3
_MAX_OCCURRENCE_COUNT = 300  # Of one fold. It bounds the time and memory of a sweep.


class _Conditions(NamedTuple):
    """Each field is (condition_count,)."""

    column_indices: IntArray
    lower_bounds: FloatArray
    upper_bounds: FloatArray

    def compute_memberships(self, sites: EncodedSites) -> FloatArray:
        """Return (condition_count, site_count) float32, from `_MIN_MEMBERSHIP` to 1."""
        memberships = np.ones((len(self.column_indices), len(sites.cells)), np.float32)
        for membership, column_index, lower_bound, upper_bound in zip(memberships, *self, strict=True):
            for bound, sign in ((lower_bound, 1), (upper_bound, -1)):
                if np.isfinite(bound):  # The logistic function, through the much faster `tanh`.
                    margins = sign * (sites.ranks[column_index] - float(bound))
                    membership *= (1 + np.tanh(margins / (2 * _EDGE_WIDTH))) / 2
        return _MIN_MEMBERSHIP + (1 - _MIN_MEMBERSHIP) * memberships


class _RuleMixture(NamedTuple):
    condition_indices: IntArray  # (rule_count, conditions_per_rule)
    coefficients: FloatArray  # (rule_count,)


@dataclass(frozen=True)
class RuleMember:
    conditions: _Conditions
    mixtures: tuple[_RuleMixture, ...]  # The posterior mean of each fold.

    @classmethod
    def fit(
        cls, data: PresenceBackground, encoding: FeatureEncoding, execution: ExecutionOptions, feedback: Feedback
    ) -> Self:
        conditions, prior = _list_conditions(encoding)
        sampler = _GibbsSampler(
            log_prior=np.log(prior),
            occurrence_memberships=conditions.compute_memberships(data.occurrences),
            background_memberships=conditions.compute_memberships(data.background),
            background_weights=data.background_weights.astype(np.float32),
        )
        seeds = np.random.SeedSequence(execution.seed).spawn(len(data.fold_weights))
        fold_tasks = [
            partial(sampler.sample_mixture, weights, np.random.default_rng(seed), feedback.create_silent())
            for weights, seed in zip(data.fold_weights, seeds, strict=True)
        ]
        return cls(conditions, tuple(map_parallel(lambda task: task(), fold_tasks, execution.threads, feedback)))

    def predict_log_density(self, sites: EncodedSites) -> FloatArray:
        memberships = self.conditions.compute_memberships(sites)
        densities = np.zeros((len(self.mixtures), len(sites.cells)), np.float32)
        for density, mixture in zip(densities, self.mixtures, strict=True):
            for condition_indices, coefficient in zip(*mixture, strict=True):
                rule_density = coefficient * memberships[condition_indices[0]]
                for condition_index in condition_indices[1:]:
                    rule_density *= memberships[condition_index]
                density += rule_density
        return np.log(densities)


def _list_conditions(encoding: FeatureEncoding) -> tuple[_Conditions, FloatArray]:
    """Return the conditions and their prior probabilities (condition_count,), whose sum is equal for each predictor."""
    rows = [(0, -np.inf, np.inf)]
    for column_index, is_indicator in enumerate(encoding.is_indicator):
        intervals = _INDICATOR_INTERVALS if is_indicator else _CONTINUOUS_INTERVALS
        rows += [(column_index, *interval) for interval in intervals]
    conditions = _Conditions(*map(np.array, zip(*rows, strict=True)))
    predictor_indices = encoding.predictor_indices[conditions.column_indices[1:]]
    weights = 1 / np.bincount(predictor_indices)[predictor_indices]
    return conditions, np.append(_EMPTY_CONDITION_PRIOR, (1 - _EMPTY_CONDITION_PRIOR) * weights / weights.sum())


@dataclass(frozen=True)
class _GibbsSampler:
    """Runs all chains at once. The arrays are float32."""

    log_prior: FloatArray  # (condition_count,)
    occurrence_memberships: FloatArray  # (condition_count, occurrence_count)
    background_memberships: FloatArray  # (condition_count, background_count)
    background_weights: FloatArray  # (background_count,)

    def sample_mixture(self, weights: FloatArray, rng: np.random.Generator, feedback: Feedback) -> _RuleMixture:
        """Return the posterior mean density, given the occurrences' likelihood `weights` (occurrence_count,)."""
        occurrence_indices = rng.permutation(np.flatnonzero(weights))[:_MAX_OCCURRENCE_COUNT]
        weights = weights[occurrence_indices].astype(np.float32)
        memberships = self.occurrence_memberships.take(occurrence_indices, axis=1)

        # The last rule stays empty, and is the uniform component.
        rules = np.zeros((_RULE_COUNT + 1, _CHAIN_COUNT, _CONDITIONS_PER_RULE), np.int64)
        areas = np.ones(rules.shape[:2], np.float32)
        proportions = np.full_like(areas, 1 / len(rules))

        def compute_component_densities() -> FloatArray:
            return (proportions / areas)[:, :, np.newaxis] * memberships[rules].prod(axis=2)

        retained_rules = []
        retained_coefficients = []
        for sweep_index in range(_BURN_IN_SWEEP_COUNT + _RETAINED_SWEEP_COUNT):
            for rule_index in range(_RULE_COUNT):
                feedback.check_cancelled()
                other_density = np.delete(compute_component_densities(), rule_index, axis=0).sum(axis=0)
                areas[rule_index] = self._resample_rule(
                    rules[rule_index], proportions[rule_index], other_density, memberships, weights, rng
                )
            # A Dirichlet draw, given the expected number of occurrences in each component.
            densities = compute_component_densities()
            gamma_variates = rng.gamma(1 + (densities / densities.sum(axis=0)) @ weights)
            proportions[:] = gamma_variates / gamma_variates.sum(axis=0)
            if sweep_index >= _BURN_IN_SWEEP_COUNT:
                retained_rules.append(np.sort(rules).reshape(-1, _CONDITIONS_PER_RULE))
                retained_coefficients.append((proportions / areas).ravel())

        distinct_rules, rule_indices = np.unique(np.vstack(retained_rules), axis=0, return_inverse=True)
        coefficients = np.bincount(rule_indices.ravel(), np.concatenate(retained_coefficients))
        return _RuleMixture(distinct_rules, (coefficients / (_CHAIN_COUNT * _RETAINED_SWEEP_COUNT)).astype(np.float32))

    def _resample_rule(
        self,
        rule: IntArray,
        proportions: FloatArray,
        other_density: FloatArray,
        memberships: FloatArray,
        weights: FloatArray,
        rng: np.random.Generator,
    ) -> FloatArray:
        """Redraw each condition of `rule` (chain_count, conditions_per_rule) in place, and return its areas.

        `proportions` (chain_count,) are the rule's mixing proportions, and `other_density` (chain_count,
        occurrence_count) is the density of the other components. `memberships` is (condition_count, occurrence_count).
        """
        for position in range(_CONDITIONS_PER_RULE):
            fixed_conditions = np.delete(rule, position, axis=1)
            fixed_mass = self.background_memberships[fixed_conditions].prod(axis=1) * self.background_weights
            areas = fixed_mass @ self.background_memberships.T + _AREA_PSEUDOFRACTION  # (chain_count, condition_count)
            densities = memberships[fixed_conditions].prod(axis=1)[:, np.newaxis] * memberships
            densities *= (proportions[:, np.newaxis] / areas)[:, :, np.newaxis]
            densities += other_density[:, np.newaxis]
            log_posterior = np.log(densities, out=densities) @ weights + self.log_prior
            rule[:, position] = np.argmax(log_posterior + rng.gumbel(size=log_posterior.shape), axis=1)
        return areas[np.arange(len(rule)), rule[:, -1]]
