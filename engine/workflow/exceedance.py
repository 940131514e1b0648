"""The area above each cut-off of a map of values, and its range over the realisations."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from ..core.arrays import FloatArray
from ..io.tables.numerals import format_number
from ..runs.metadata import ExceedanceMetadata
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..runtime.units import format_area, select_area_unit
from .realisation_areas import AreaSample

_MIN_PROBABLE_EXCEEDANCE = 0.498  # The lowest probability that is stored as 0.5.
_AREA_QUANTILE_LEVELS = (0.1, 0.5, 0.9)


def sum_exceedance_areas(probabilities: FloatArray, cell_areas_m2: FloatArray) -> FloatArray:
    """Return the probable and the expected area `(2, cutoff_count)` in m² of one tile.

    `probabilities` is `(cutoff_count, row_count, column_count)`, and `cell_areas_m2` is `(row_count,)`.
    """
    probable_counts = (probabilities >= _MIN_PROBABLE_EXCEEDANCE).sum(axis=2)
    return np.array([probable_counts, np.nansum(probabilities, axis=2, dtype=float)]) @ cell_areas_m2


def compute_realisation_areas(
    sample: AreaSample, normal_scores: FloatArray, probabilities: FloatArray, expected_areas_m2: FloatArray
) -> FloatArray:
    """Return `(realisation_count, cutoff_count)` in m², from `probabilities` `(cell_count, cutoff_count)` at `sample`.

    A realisation exceeds a cut-off where its error in `normal_scores` `(realisation_count, cell_count)` does.
    """
    areas_m2 = [(normal_scores > thresholds) @ sample.weights_m2 for thresholds in -ndtri(probabilities.T)]
    return sample.centre_areas(np.transpose(areas_m2), probabilities, expected_areas_m2)


def summarise_exceedance_areas(
    cutoffs: Sequence[float], tile_sums_m2: FloatArray, realisation_areas_m2: FloatArray, feedback: Feedback
) -> list[ExceedanceMetadata]:
    """Log and return the areas above `cutoffs`. `tile_sums_m2` is the total of `sum_exceedance_areas`."""
    message = tr("Above {cutoff}: {expected} expected, P10 to P90 {p10} to {p90}.")
    summaries_m2 = np.vstack([tile_sums_m2, np.quantile(realisation_areas_m2, _AREA_QUANTILE_LEVELS, axis=0)])
    entries = []
    for cutoff, (probable_m2, expected_m2, p10_m2, p50_m2, p90_m2) in zip(
        cutoffs, summaries_m2.T.tolist(), strict=True
    ):
        entry = ExceedanceMetadata(
            cutoff=cutoff,
            probable_area_m2=probable_m2,
            expected_area_m2=expected_m2,
            p10_area_m2=p10_m2,
            p50_area_m2=p50_m2,
            p90_area_m2=p90_m2,
        )
        entries.append(entry)
        unit = select_area_unit(max(expected_m2, p90_m2))
        expected, p10, p90 = (format_area(area_m2, unit) for area_m2 in (expected_m2, p10_m2, p90_m2))
        feedback.info(message.format(cutoff=format_number(cutoff), expected=expected, p10=p10, p90=p90))
    return entries
