"""Areas in each realisation, from a regular sample of cells, so that no run has to simulate every cell for them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.arrays import FloatArray, IntArray, subsample_evenly
from ..core.samples import TrainingSet
from ..core.spatial_grouping import argsort_spatially

_MIN_CELL_COUNT = 4000
_CELLS_PER_SAMPLE = 4


@dataclass(frozen=True)
class AreaSample:
    cells: IntArray
    features: FloatArray
    weights_m2: FloatArray  # (cell_count,) the area that each cell stands for.

    @classmethod
    def from_training_set(cls, training_set: TrainingSet, cell_areas_m2: FloatArray, total_area_m2: float) -> Self:
        """Sample the mapped cells, which cover `total_area_m2`. `cell_areas_m2` is `(row_count,)`."""
        grid = training_set.predictor_grid
        cells = grid.sample_map_cells()
        cell_count = max(_MIN_CELL_COUNT, _CELLS_PER_SAMPLE * len(training_set.training_samples))
        cells = subsample_evenly(cells[argsort_spatially(cells)], cell_count)
        weights_m2 = cell_areas_m2[cells[:, 0]]
        return cls(cells, grid.get_overview_features(cells), weights_m2 * total_area_m2 / weights_m2.sum())

    def centre_areas(
        self, areas_m2: FloatArray, probabilities: FloatArray, expected_areas_m2: FloatArray
    ) -> FloatArray:
        """Correct the sample's `areas_m2` `(realisation_count, category_count)` by the error in its expected areas.

        `probabilities` is `(cell_count, category_count)`, and `expected_areas_m2` are those of the whole map.
        """
        corrected_areas_m2 = areas_m2 - self.weights_m2 @ probabilities + expected_areas_m2
        return np.clip(corrected_areas_m2, 0, self.weights_m2.sum())
