"""Conditioning of a continuous target on hard data (after Fouedjio, 2020).

At a measurement, the correction moves the location of the cell's distribution to the sample's score and its variance to
zero. At a limit, it moves the location into the interval, to which the distribution is then truncated. Every quantile
and every realisation therefore honours both.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, override

import numpy as np

from ...conditioning.correction import CorrectionField, solve_value_correction
from ...core.arrays import BoolArray, FloatArray, IntArray, isin_sorted, scatter_to_grid
from ...core.model import INTERVAL_QUANTILES, ProbabilisticRegressor
from ...core.samples import TrainingSet
from ...core.windows import Window
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...runtime.threads import run_cancellable
from .distribution import NO_LIMITS, CellDistributions, CellLimits, DistributionFamily
from .error_simulation import ErrorSimulator
from .parameters import SelectedHyperparameters
from .prior_field import PriorField

MAX_HARD_DATA_CELLS = 250_000  # The sparse factorisation grows faster than the number of cells.

_MIN_VARIANCE_FRACTION = 1e-9  # Less of a cell's variance than this is rounding error.


@dataclass(frozen=True)
class _GridLimits:
    """The limits that bind, by cell."""

    column_count: int
    flat_indices: IntArray  # (limit_count,) ascending
    intervals: FloatArray  # (limit_count, 2) on the modelled scale

    def select_cells(self, cells: IntArray) -> CellLimits:
        flat_indices = cells @ (self.column_count, 1)
        cell_indices = np.flatnonzero(isin_sorted(flat_indices, self.flat_indices))
        return CellLimits(cell_indices, self.intervals[np.searchsorted(self.flat_indices, flat_indices[cell_indices])])

    def select_window(self, window: Window, valid_mask: BoolArray) -> CellLimits:
        return self.select_cells(np.argwhere(valid_mask) + window.origin) if len(self.intervals) else NO_LIMITS


@dataclass
class ConditionedRegressor(ProbabilisticRegressor):
    is_exact = True

    prior_field: PriorField
    correction: CorrectionField  # Its channels are the change in the score and the relative decrease in its variance.
    family: DistributionFamily
    limits: _GridLimits
    error_simulator: ErrorSimulator
    quantile_levels: tuple[float, ...] = INTERVAL_QUANTILES
    cutoffs: tuple[float, ...] = ()

    @property
    def hyperparameters(self) -> SelectedHyperparameters:
        return self.prior_field.parameters.hyperparameters

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return self._build_point_distributions(features, cells).summarise(self.quantile_levels, self.cutoffs).T

    @override
    def predict_tile(self, features: FloatArray, window: Window) -> FloatArray:
        outputs = self.build_window_distributions(features, window).summarise(self.quantile_levels, self.cutoffs)
        return scatter_to_grid(outputs, np.isfinite(features[0]), np.nan)

    def simulate_errors(self, features: FloatArray, cells: IntArray, realisation_count: int) -> FloatArray:
        """Return the normal score `(realisation_count, point_count)` of the quantile that each realisation takes."""
        locations = self._build_point_distributions(features, cells).locations
        return self.error_simulator.simulate(cells, locations, realisation_count)

    def simulate_tile(self, features: FloatArray, window: Window, realisation_count: int) -> FloatArray:
        """Return float32 realisations `(realisation_count, row_count, column_count)`, with NaN at NoData cells."""
        valid_mask = np.isfinite(features[0])
        distributions = self.build_window_distributions(features, window)
        cells = np.argwhere(valid_mask) + window.origin
        realisations = self.error_simulator.simulate(cells, distributions.locations, realisation_count)
        for realisation in realisations[:, np.newaxis]:
            realisation[:] = distributions.compute_outputs(realisation)
        return scatter_to_grid(realisations, valid_mask, np.nan)

    @override
    def with_inverse_transform(self, quantile_levels: tuple[float, ...], is_log_transformed: bool) -> Self:
        family = replace(self.family, is_exponentiated=is_log_transformed)
        return replace(self, family=family, quantile_levels=quantile_levels)

    @override
    def with_cutoffs(self, cutoffs: tuple[float, ...]) -> Self:
        return replace(self, cutoffs=cutoffs)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return self.prior_field.parameters.get_selected_parameters()

    def _build_point_distributions(self, features: FloatArray, cells: IntArray) -> CellDistributions:
        prior_outputs = self.prior_field.predict_points(features, cells)
        corrections = self.correction.evaluate_points(cells)
        return self._build_distributions(prior_outputs.T, corrections.T, self.limits.select_cells(cells))

    def build_window_distributions(self, features: FloatArray, window: Window) -> CellDistributions:
        """Return the distributions of the valid cells of `window`."""
        valid_mask = np.isfinite(features[0])
        prior_outputs = self.prior_field.predict_window(features, window)
        corrections = np.zeros_like(prior_outputs)
        self.correction.add_to_window(corrections, window)
        prior_bands, correction_bands = (
            bands.reshape(2, -1).compress(valid_mask.ravel(), axis=1) for bands in (prior_outputs, corrections)
        )
        return self._build_distributions(prior_bands, correction_bands, self.limits.select_window(window, valid_mask))

    def _build_distributions(
        self, prior_bands: FloatArray, correction_bands: FloatArray, limits: CellLimits
    ) -> CellDistributions:
        """Combine the prior's and the correction's channels, each `(2, cell_count)`."""
        prior_means, prior_variances = prior_bands
        mean_changes, variance_decreases = correction_bands
        # The variance is scaled, because subtracting a sample's own would leave none at a more certain cell beside it.
        variance_fractions = np.abs(1 - variance_decreases)
        scales = np.sqrt(np.where(variance_fractions > _MIN_VARIANCE_FRACTION, prior_variances * variance_fractions, 0))
        return CellDistributions(self.family, prior_means + mean_changes, scales, limits)


def build_conditioned_regressor(
    prior_field: PriorField,
    family: DistributionFamily,
    error_simulator: ErrorSimulator,
    training_set: TrainingSet,
    feedback: Feedback,
) -> ConditionedRegressor:
    """Condition `prior_field`, which predicts the scores of `family`, on the hard data of `training_set`."""
    hard_data = training_set.hard_data
    if len(hard_data) > MAX_HARD_DATA_CELLS:
        message = tr(
            "{count:,} cells have hard data, and the limit is {limit:,}. Use larger cells, or give a layer the role "
            "“training”."
        )
        raise UserError(message.format(count=len(hard_data), limit=MAX_HARD_DATA_CELLS))
    is_limit = hard_data.is_limit
    prior_means = prior_field.predict_points(hard_data.features, hard_data.cells)[:, 0]
    mean_changes = prior_means.clip(*family.anamorphosis.to_scores(hard_data.intervals).T) - prior_means
    is_corrected = ~is_limit | (mean_changes != 0)
    residuals = np.column_stack([mean_changes, ~is_limit])[is_corrected]

    parameters = prior_field.parameters
    grid = training_set.predictor_grid
    covariance = parameters.hyperparameters.build_correction_covariance(training_set, parameters.constants)
    solve_correction = partial(solve_value_correction, hard_data.cells[is_corrected], residuals, covariance)
    limits = _GridLimits(grid.shape[1], hard_data.cells[is_limit] @ (grid.shape[1], 1), hard_data.intervals[is_limit])
    return ConditionedRegressor(
        prior_field, run_cancellable(solve_correction, feedback), family, limits, error_simulator
    )
