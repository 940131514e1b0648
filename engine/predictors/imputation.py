"""Imputation of a cell's missing predictors from its other predictors."""

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray

_RIDGE_PENALTY = 0.01
_MIN_CELLS_PER_PREDICTOR = 10  # With fewer complete cells, every continuous predictor is imputed by its mean.
_MAX_FIT_CELL_COUNT = 50_000


class RegressionImputer:
    """Imputes a continuous predictor by ridge regression on the others, and a categorical one by its mode.

    It is fitted to `sample` (band_count, cell_count), in which NaN is missing and every band has at least one value.
    Estimates are clipped to the range of `sample`.
    """

    def __init__(self, sample: FloatArray, is_categorical: BoolArray) -> None:
        self._minima = np.nanmin(sample, axis=1)
        self._maxima = np.nanmax(sample, axis=1)

        complete_sample = sample[:, np.isfinite(sample).all(axis=0)]
        band_count, complete_count = complete_sample.shape
        can_regress = complete_count >= _MIN_CELLS_PER_PREDICTOR * band_count
        stride = 1 + complete_count // _MAX_FIT_CELL_COUNT
        fit_sample = (complete_sample if can_regress else sample)[:, ::stride].astype(float)

        self._intercepts = np.nanmean(fit_sample, axis=1)
        self._scales = np.nanstd(fit_sample, axis=1)
        self._is_regressor = can_regress & ~is_categorical & (self._scales > 0)
        self._scales[~self._is_regressor] = 1
        # The other bands are set to zero, so they are uncorrelated with all and are imputed by their intercept.
        standardised = np.nan_to_num(fit_sample - self._intercepts[:, np.newaxis]) / self._scales[:, np.newaxis]
        standardised *= self._is_regressor[:, np.newaxis]
        self._correlation = standardised @ standardised.T / fit_sample.shape[1]

        for band_index in np.flatnonzero(is_categorical):
            band_values = sample[band_index]
            codes, counts = np.unique(band_values[np.isfinite(band_values)], return_counts=True)
            self._intercepts[band_index] = codes[counts.argmax()]

    def impute_in_place(self, values: FloatArray) -> None:
        """Replace NaN in `values` (band_count, cell_count), except in cells where every band is NaN."""
        is_missing = np.isnan(values)
        incomplete_indices = np.flatnonzero(is_missing.any(axis=0) & ~is_missing.all(axis=0))
        if len(incomplete_indices) == 0:
            return
        # Cells with the same pattern of missing bands share their regression coefficients.
        patterns = np.packbits(is_missing[:, incomplete_indices], axis=0)
        order = np.lexsort(patterns)
        group_starts = np.flatnonzero(np.diff(patterns[:, order]).any(axis=0)) + 1
        for cell_indices in np.split(incomplete_indices[order], group_starts):
            self._impute_group(values, cell_indices, is_missing[:, cell_indices[0]])

    def _impute_group(self, values: FloatArray, cell_indices: IntArray, is_band_missing: BoolArray) -> None:
        targets = np.flatnonzero(is_band_missing)
        regressors = np.flatnonzero(~is_band_missing & self._is_regressor)
        gram_matrix = self._correlation[np.ix_(regressors, regressors)] + _RIDGE_PENALTY * np.eye(len(regressors))
        cross_correlation = self._correlation[np.ix_(regressors, targets)]
        coefficients = np.linalg.solve(gram_matrix, cross_correlation) * self._scales[targets]

        # Sum term by term. A matrix product's rounding depends on its shape, so a sample would differ from its tile.
        estimates = np.repeat(self._intercepts[targets, np.newaxis], len(cell_indices), axis=1)
        for band_index, band_coefficients in zip(regressors, coefficients, strict=True):
            z_scores = (values[band_index, cell_indices] - self._intercepts[band_index]) / self._scales[band_index]
            estimates += band_coefficients[:, np.newaxis] * z_scores
        minima = self._minima[targets, np.newaxis]
        maxima = self._maxima[targets, np.newaxis]
        values[np.ix_(targets, cell_indices)] = estimates.clip(minima, maxima)
