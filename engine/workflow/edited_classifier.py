"""An edited map as a classifier, from which the ordinary writer makes every raster and the report."""

from dataclasses import dataclass
from typing import Any, override

import numpy as np

from ..core.arrays import FloatArray, IntArray, scatter_to_grid
from ..core.model import Classifier, TilePrediction
from ..core.windows import Window
from ..editing.edited_map import EditedMap
from ..editing.rasters import sample_tiles
from ..io.raster.quantisation import FRACTION_STEP_COUNT
from ..models.exact.classifier import ConditionedClassifier


@dataclass
class EditedClassifier(Classifier):
    """The probabilities of `edited_map`, with realisations that `model` draws from them. It reads local files."""

    is_exact = True
    requires_features = False

    model: ConditionedClassifier
    edited_map: EditedMap

    def __post_init__(self) -> None:
        self.realisation_count = self.model.realisation_count
        self._map_origin = self.edited_map.context.predictors.map_area.window.origin

    @override
    def predict(self, features: FloatArray, cells: IntArray) -> FloatArray:
        return self._sample_votes(cells).T / FRACTION_STEP_COUNT

    @override
    def predict_realisations(self, features: FloatArray, cells: IntArray) -> IntArray:
        votes = self._sample_votes(cells)
        return self.model.simulate(votes, np.arange(len(votes)), cells)

    @override
    def predict_tile(
        self, features: FloatArray, window: Window, *, include_realisations: bool = False
    ) -> TilePrediction:
        row_offset, column_offset = self._map_origin
        tile_votes, codes = self._read_tile(window.translate(-row_offset, -column_offset))
        class_indices = np.flatnonzero(tile_votes.any(axis=(1, 2)))
        votes = tile_votes[class_indices].astype(np.float32)
        realisations = None
        if include_realisations:
            valid_mask = codes > 0
            cells = np.argwhere(valid_mask) + window.origin
            realisations = scatter_to_grid(
                self.model.simulate(votes[:, valid_mask], class_indices, cells).T, valid_mask
            )
        return TilePrediction(class_indices, votes / np.float32(FRACTION_STEP_COUNT), realisations, codes)

    @override
    def get_selected_parameters(self) -> dict[str, Any]:
        return self.model.get_selected_parameters()

    def _read_tile(self, tile: Window) -> tuple[IntArray, IntArray]:
        """Return the votes, with 0 for NoData, and the codes."""
        votes, codes = self.edited_map.read_tile(tile)
        return votes * (codes > 0), codes

    def _sample_votes(self, cells: IntArray) -> FloatArray:
        grid = self.edited_map.context.grid
        flat_indices = grid.ravel_cells(cells - self._map_origin)
        return sample_tiles(lambda tile: self._read_tile(tile)[0], flat_indices, grid).astype(np.float32)
