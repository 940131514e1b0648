"""The cells from which each class is excluded, evaluated on demand for points or windows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray, isin_sorted
from ...core.windows import Window
from ...io.grid import Grid
from ...io.raster.block_cache import TILE_SIZE, sample_cells
from ...predictors.vector_sources import PolygonSource

# By class index: the index of a categorical predictor, and the codes to which the class is restricted.
type DomainRestrictions = Mapping[int, tuple[int, Sequence[float]]]


@dataclass(frozen=True)
class ExclusionMask:
    """An `ExclusionProvider` made of exclusion features and domain restrictions. Its dicts are keyed by class index.

    It holds no OGR object, so threads can share it and it can be sent to a cluster. Polygons are rasterised on demand,
    so their area costs no memory.
    """

    grid: Grid
    class_count: int
    excluded_flat_indices: dict[int, IntArray]  # Sorted: all cells of points and lines, and a subsample of polygons.
    polygon_sources: dict[int, PolygonSource]
    domain_restrictions: DomainRestrictions
    hard_data_flat_indices: dict[int, IntArray] = field(default_factory=dict)  # Sorted.
    control_cells: IntArray = field(default_factory=lambda: np.zeros((0, 2), np.int64))
    control_classes: IntArray = field(default_factory=lambda: np.zeros(0, np.int64))

    def compute_point_masks(self, features: FloatArray, cells: IntArray) -> dict[int, BoolArray]:
        """Return which `cells` `(cell_count, 2)`, with `features` `(cell_count, predictor_count)`, exclude a class."""
        return self._resolve_conflicts(self.compute_raw_point_masks(features, cells), self.grid.ravel_cells(cells))

    def compute_window_masks(self, block: FloatArray, window: Window) -> dict[int, BoolArray]:
        """Return which cells of `window` exclude a class. `block` is `(predictor_count, row_count, column_count)`."""
        rows, columns = np.ogrid[window.slices]
        flat_indices = rows.astype(np.int64) * self.grid.shape[1] + columns
        raw_masks = self._compute_raw_masks(block, flat_indices, lambda source: source.read(window)[0])
        return self._resolve_conflicts(raw_masks, flat_indices)

    def compute_raw_point_masks(self, features: FloatArray, cells: IntArray) -> dict[int, BoolArray]:
        """Return the masks of `compute_point_masks` before conflicts are resolved."""

        def read_polygons(source: PolygonSource) -> FloatArray:
            return sample_cells(source.read, cells, (TILE_SIZE, TILE_SIZE))[0]

        return self._compute_raw_masks(features.T, self.grid.ravel_cells(cells), read_polygons)

    def with_hard_data(self, cells: IntArray, target: IntArray) -> Self:
        """Return a copy whose only hard data is the sorted `cells` `(sample_count, 2)` with the classes `target`."""
        hard_data_flat_indices = {
            class_index: self.grid.ravel_cells(cells[target == class_index])
            for class_index in {*self.excluded_flat_indices, *self.domain_restrictions}
        }
        return replace(self, hard_data_flat_indices=hard_data_flat_indices)

    def _compute_raw_masks(
        self, bands: FloatArray, flat_indices: IntArray, read_polygons: Callable[[PolygonSource], FloatArray]
    ) -> dict[int, BoolArray]:
        """Return masks with the shape of `flat_indices`. `bands` has one array of that shape per predictor."""
        class_indices = sorted({*self.excluded_flat_indices, *self.polygon_sources, *self.domain_restrictions})
        masks = {class_index: np.zeros(flat_indices.shape, bool) for class_index in class_indices}
        for class_index, excluded_flat_indices in self.excluded_flat_indices.items():
            masks[class_index] |= isin_sorted(flat_indices, excluded_flat_indices)
        for class_index, source in self.polygon_sources.items():
            masks[class_index] |= read_polygons(source) > 0
        for class_index, (predictor_index, codes) in self.domain_restrictions.items():
            band = bands[predictor_index]
            masks[class_index] |= np.isfinite(band) & ~np.isin(band, codes)
        return masks

    def _resolve_conflicts(self, raw_masks: dict[int, BoolArray], flat_indices: IntArray) -> dict[int, BoolArray]:
        """Clear the cells that would exclude every class, and those whose hard data has the excluded class."""
        has_allowed_class: BoolArray | bool = True
        if len(raw_masks) == self.class_count:
            has_allowed_class = ~np.all(list(raw_masks.values()), axis=0)
        masks = {}
        for class_index, raw_mask in raw_masks.items():
            hard_data_flat_indices = self.hard_data_flat_indices.get(class_index, np.zeros(0, np.int64))
            masks[class_index] = raw_mask & has_allowed_class & ~isin_sorted(flat_indices, hard_data_flat_indices)
        return masks
