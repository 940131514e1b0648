"""The prospectivity model: a weighted sum of its members' log densities, averaged over the folds."""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from ...core.arrays import FloatArray, IntArray
from ...core.samples import TrainingSet
from ...runtime.feedback import Feedback
from ...runtime.threads import limit_blas_threads
from ...settings.execution import ExecutionOptions
from .features import EmpiricalDistribution, SiteEncoder, Sites
from .members import DensityMember, LinearMember, PresenceBackground, ProximityMember
from .rules import RuleMember

MEMBER_NAMES = ("linear", "rules", "proximity")
# The normal prior and the lower bound of each member's weight. Proximity counts only if held-out districts support it.
_WEIGHT_PRIOR_MEANS = np.array([0.6, 0.5, 0.0])
_WEIGHT_PRIOR_STDS = np.array([0.3, 0.6, 0.3])
_MIN_WEIGHTS = (0.05, 0.05, 0.0)

_REFERENCE_CELL_COUNT = 20_000  # The sample of the area that defines the percentiles.
_BACKGROUND_CELL_COUNT = 2000  # The part of that sample against which the members are fitted.
_BARREN_SITE_WEIGHT = 0.1  # The share of the background that one barren site for each occurrence has.
_MAX_BARREN_SHARE = 0.5
_MAX_SPREAD = 50  # The largest standard deviation of a value from 0 to 100.
_BATCH_SIZE = 8192
_DRIVER_REPLACEMENT_COUNT = 100


@dataclass(frozen=True)
class MemberSet:
    encoder: SiteEncoder
    members: tuple[DensityMember, ...]  # In the order of `MEMBER_NAMES`.

    def predict_log_densities(self, cells: IntArray, features: FloatArray) -> FloatArray:
        """Return (member_count, fold_count, site_count), given `features` (site_count, predictor_count)."""
        batches = []
        for start in range(0, len(cells), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            sites = self.encoder.encode_sites(cells[batch], features[batch])
            batches.append(np.array([member.predict_log_density(sites) for member in self.members]))
        return np.concatenate(batches, axis=2)


@dataclass(frozen=True)
class ProspectivityModel:
    member_set: MemberSet
    member_weights: FloatArray  # (member_count,)
    score_distribution: EmpiricalDistribution  # Over the area, of the sum of the folds' scores.
    fold_distributions: tuple[EmpiricalDistribution, ...]

    def predict_percentiles(self, cells: IntArray, features: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return each site's percentile of the area and its jackknife standard error, each (site_count,)."""
        fold_scores = self._predict_fold_scores(cells, features)
        fold_ranks = list(map(EmpiricalDistribution.compute_ranks, self.fold_distributions, fold_scores))
        spread = 100 * np.sqrt(len(fold_ranks) - 1) * np.std(fold_ranks, axis=0)
        ranks = self.score_distribution.compute_ranks(reduce(np.add, fold_scores))
        return 100 * ranks, np.minimum(spread, _MAX_SPREAD)

    def compute_drivers(self, cell: IntArray, features: FloatArray, reference: Sites) -> FloatArray:
        """Return (predictor_count + 1,): the mean loss of log density when one input is drawn from `reference`.

        The inputs are the `features` (predictor_count,) of one site, and last the position of its `cell` (2,).
        """
        replacement_cells = reference.cells[:_DRIVER_REPLACEMENT_COUNT]
        replacement_features = reference.features[:_DRIVER_REPLACEMENT_COUNT]
        # One variant for each predictor, one for the position, and one without a replacement.
        variant_count = len(features) + 2
        is_replaced = np.eye(variant_count, dtype=bool)[:, np.newaxis]
        variant_features = np.where(is_replaced[:, :, :-2], replacement_features, features)
        variant_cells = np.where(is_replaced[:, :, -2:-1], replacement_cells, cell)
        fold_scores = self._predict_fold_scores(
            variant_cells.reshape(-1, 2), variant_features.reshape(-1, len(features))
        )
        scores = fold_scores.mean(axis=0).reshape(variant_count, -1).mean(axis=1)
        return scores[-1] - scores[:-1]

    def _predict_fold_scores(self, cells: IntArray, features: FloatArray) -> FloatArray:
        return _combine_members(self.member_weights, self.member_set.predict_log_densities(cells, features))


class ProspectivityFit(NamedTuple):
    model: ProspectivityModel
    reference: Sites  # A sample of the area, in random order.
    held_out_percentiles: FloatArray  # (occurrence_count,), from the members and weights fitted without its fold.


def fit_prospectivity(
    occurrences: TrainingSet,
    weights: FloatArray,
    folds: IntArray,
    barren_sites: TrainingSet,
    execution: ExecutionOptions,
    feedback: Feedback,
) -> ProspectivityFit:
    """Fit to `occurrences`, with their likelihood `weights` and their `folds` from 0, each (occurrence_count,)."""
    grid = occurrences.predictor_grid
    cells = np.random.default_rng(execution.seed).permutation(grid.sample_valid_cells())[:_REFERENCE_CELL_COUNT]
    reference = Sites(cells, grid.get_overview_features(cells), np.ones(len(cells)))
    background = _build_background(reference, barren_sites, len(occurrences), execution.seed)
    encoder = SiteEncoder.fit(occurrences, reference.features)
    fold_indices = np.arange(folds.max() + 1)
    data = PresenceBackground(
        occurrences=encoder.encode_sites(occurrences.cells, occurrences.features),
        fold_weights=weights * (folds != fold_indices[:, np.newaxis]),
        background=encoder.encode_sites(background.cells, background.features),
        background_weights=background.weights,
    )
    with limit_blas_threads():
        linear_member = LinearMember.fit(data)
        rule_member = RuleMember.fit(data, encoder.encoding, execution, feedback)
        proximity_member = ProximityMember.fit(data, grid, area_m2=len(occurrences) * occurrences.sample_spacing_m**2)
        member_set = MemberSet(encoder, (linear_member, rule_member, proximity_member))

        occurrence_densities = member_set.predict_log_densities(occurrences.cells, occurrences.features)
        stacker = _Stacker(
            held_out_densities=occurrence_densities[:, folds, np.arange(len(folds))],
            folds=folds,
            background_densities=member_set.predict_log_densities(background.cells, background.features),
            background_weights=background.weights,
        )
        member_weights = stacker.fit_weights(weights)
        member_weights_by_fold = list(map(stacker.fit_weights, data.fold_weights))

    reference_densities = member_set.predict_log_densities(reference.cells, reference.features)
    held_out_ranks = np.empty(len(folds))
    for fold, nested_weights in enumerate(member_weights_by_fold):
        distribution = EmpiricalDistribution.from_sample(_combine_members(nested_weights, reference_densities[:, fold]))
        scores = _combine_members(nested_weights, stacker.held_out_densities[:, folds == fold])
        held_out_ranks[folds == fold] = distribution.compute_ranks(scores)

    fold_scores = _combine_members(member_weights, reference_densities)
    model = ProspectivityModel(
        member_set,
        member_weights,
        score_distribution=EmpiricalDistribution.from_sample(reduce(np.add, fold_scores)),
        fold_distributions=tuple(map(EmpiricalDistribution.from_sample, fold_scores)),
    )
    return ProspectivityFit(model, reference, 100 * held_out_ranks)


def _build_background(reference: Sites, barren_sites: TrainingSet, occurrence_count: int, seed: int) -> Sites:
    """Return a part of `reference` followed by `barren_sites`, with weights whose sum is 1."""
    barren_share = min(_BARREN_SITE_WEIGHT * len(barren_sites) / occurrence_count, _MAX_BARREN_SHARE)
    barren_sites = barren_sites.subsample_rows(_BACKGROUND_CELL_COUNT, seed)
    area_count = min(len(reference.cells), _BACKGROUND_CELL_COUNT)
    site_weights = [(1 - barren_share) / area_count, barren_share / max(len(barren_sites), 1)]
    return Sites(
        cells=np.vstack([reference.cells[:area_count], barren_sites.cells]),
        features=np.vstack([reference.features[:area_count], barren_sites.features]),
        weights=np.repeat(site_weights, [area_count, len(barren_sites)]),
    )


def _combine_members(member_weights: FloatArray, log_densities: FloatArray) -> FloatArray:
    """Return the weighted sum of `log_densities` (member_count, ...), with the same rounding at every site."""
    return reduce(np.add, map(np.multiply, member_weights, log_densities))


class _Stacker(NamedTuple):
    """Fits the members' weights to the log densities of held-out occurrences."""

    held_out_densities: FloatArray  # (member_count, occurrence_count)
    folds: IntArray  # (occurrence_count,)
    background_densities: FloatArray  # (member_count, fold_count, background_count)
    background_weights: FloatArray  # (background_count,)

    def fit_weights(self, occurrence_weights: FloatArray) -> FloatArray:
        """Return the weights (member_count,) that maximise the posterior of a Poisson point process."""
        fold_totals = np.bincount(self.folds, occurrence_weights)
        observed_totals = self.held_out_densities @ occurrence_weights

        def compute_loss_and_gradient(member_weights: FloatArray) -> tuple[float, FloatArray]:
            log_masses = _combine_members(member_weights, self.background_densities) + np.log(self.background_weights)
            log_normalisers = logsumexp(log_masses, axis=1)
            probabilities = np.exp(log_masses - log_normalisers[:, np.newaxis])
            expected_totals = (self.background_densities * probabilities).sum(axis=2) @ fold_totals
            deviations = (member_weights - _WEIGHT_PRIOR_MEANS) / _WEIGHT_PRIOR_STDS
            loss = fold_totals @ log_normalisers - member_weights @ observed_totals + deviations @ deviations / 2
            return loss, expected_totals - observed_totals + deviations / _WEIGHT_PRIOR_STDS

        bounds = [(min_weight, None) for min_weight in _MIN_WEIGHTS]
        return minimize(compute_loss_and_gradient, _WEIGHT_PRIOR_MEANS, jac=True, bounds=bounds).x
