"""Band ratios, such as K/Th, as predictors."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple, override

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..core.windows import Window
from ..io.grid import Grid
from ..io.raster.limits import MAX_RATIO_BANDS
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from .source import FILL_SENTINEL, PredictorSource


class BandSelection(NamedTuple):
    source: PredictorSource
    band_indices: list[int]


class RatioSource(PredictorSource):
    """The ratio of each pair of bands in `selections`, with the alphabetically first band as the numerator.

    A ratio is fill if its denominator is not positive. The selected sources must read their overview before this one.
    """

    def __init__(self, grid: Grid, selections: Sequence[BandSelection]) -> None:
        operands = [source.bands[index] for source, band_indices in selections for index in band_indices]
        names = [operand.name for operand in operands]
        if not 2 <= len(operands) <= MAX_RATIO_BANDS:
            message = tr("Ratios need from 2 to {limit} bands of one file, or as many files of one band, not: {names}.")
            raise UserError(message.format(limit=MAX_RATIO_BANDS, names=format_list(names)))

        alphabetical_order = sorted(range(len(names)), key=lambda index: names[index].casefold())
        index_pairs = list(combinations(alphabetical_order, 2))
        ratio_bands = [
            replace(operands[numerator], name=f"{names[numerator]}/{names[denominator]}", calculator_reference="")
            for numerator, denominator in index_pairs
        ]
        super().__init__(grid, ratio_bands)
        self._selections = selections
        self._numerator_indices, self._denominator_indices = np.array(index_pairs).T

    @override
    def read(self, window: Window) -> FloatArray:
        return self._compute_ratios([source.read(window)[indices] for source, indices in self._selections])

    @override
    def read_cells(self, cells: IntArray, feedback: Feedback, threads: int | None) -> FloatArray:
        return self._compute_ratios(
            [source.read_cells(cells, feedback, threads)[indices] for source, indices in self._selections]
        )

    def _compute_ratios(self, selected_values: Sequence[FloatArray]) -> FloatArray:
        """Return the ratios (ratio_count, ...), given the values (band_count, ...) of each selection."""
        operands = np.concatenate(selected_values)
        numerators = operands[self._numerator_indices]
        denominators = operands[self._denominator_indices]
        with np.errstate(all="ignore"):
            ratios = numerators / denominators
        ratios[~np.isfinite(ratios) | (denominators <= 0) | (denominators == FILL_SENTINEL)] = FILL_SENTINEL
        ratios[np.isnan(numerators) | np.isnan(denominators)] = np.nan
        return ratios


def create_ratio_sources(sources: Sequence[PredictorSource], grid: Grid) -> list[PredictorSource]:
    """Create the ratios of the bands of `sources` that the option `ratios` lists.

    Bands are paired within each source, which represents one survey. Sources with a single listed band form one group.
    """
    ratio_sources: list[PredictorSource] = []
    single_band_selections = []
    for source in sources:
        band_indices = [index for index, band in enumerate(source.bands) if "ratios" in band.derivations]
        if len(band_indices) > 1:
            ratio_sources.append(RatioSource(grid, [BandSelection(source, band_indices)]))
        elif band_indices:
            single_band_selections.append(BandSelection(source, band_indices))
    if single_band_selections:
        ratio_sources.append(RatioSource(grid, single_band_selections))
    return ratio_sources
