"""Cell-by-cell comparison of a predicted class map with the polygons of a prior map, one strip at a time.

The categories of the prior map are called units, and those of the prediction classes. A unit code or a class code is
the index plus 1, with 0 for NoData. A pair code identifies one combination of a unit and a class.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray, ObjectArray
from ...core.windows import Window
from ...io.tables.attribute_table import factorise_values
from ...io.vector.rasterise import PolygonMask
from ...io.vector.read import VectorLayer
from ...runs.maps import ClassMap
from ...runtime.feedback import Feedback
from ...vectorisation.components import NODATA_CODE, ConnectedComponents

NO_CLASS_INDEX = -1
BACKGROUND_CODE = 1  # Available for valid cells without a difference.
FIRST_PAIR_CODE = 2
MAX_LISTED_UNITS = 40  # In a message.


@dataclass(frozen=True)
class CellDifferences:
    """The cells of one strip whose class is not the equivalent of their unit."""

    cells: IntArray  # (cell_count, 2) Relative to the strip.
    pair_codes: IntArray  # (cell_count,)
    probabilities: FloatArray  # (cell_count,) Of the predicted class.

    def select_cells(self, mask: BoolArray) -> Self:
        return type(self)(self.cells[mask], self.pair_codes[mask], self.probabilities[mask])


@dataclass(frozen=True)
class ComparisonStrip:
    window: Window
    cell_areas_m2: FloatArray  # (row_count,)
    unit_codes: IntArray  # (row_count, column_count) NoData where either map is.
    class_codes: IntArray  # (row_count, column_count)

    def label_differences(self, differences: CellDifferences, background_code: int) -> ConnectedComponents:
        """Return the components of the pair codes in `differences`. Other valid cells get `background_code`."""
        codes = np.where(self.class_codes == NODATA_CODE, np.int32(NODATA_CODE), np.int32(background_code))
        rows, columns = differences.cells.T
        codes[rows, columns] = differences.pair_codes
        return ConnectedComponents.from_codes(codes, self.cell_areas_m2)


@dataclass(frozen=True)
class MapComparison:
    class_map: ClassMap
    prior_map: PolygonMask  # The value of each polygon is its unit code.
    unit_names: list[str]

    @classmethod
    def from_layer(
        cls, class_map: ClassMap, layer: VectorLayer, row_indices: Sequence[int], labels: ObjectArray
    ) -> Self:
        """Compare `class_map` with the polygons at `row_indices` of `layer`, whose unit names are `labels`."""
        unit_names, unit_indices = factorise_values(labels)
        polygons = [layer.geometries[row_index] for row_index in row_indices]
        return cls(class_map, PolygonMask(layer.table.name, polygons, (unit_indices + 1).tolist()), unit_names)

    @property
    def _class_count(self) -> int:
        return len(self.class_map.legend.names)

    def match_units_by_name(self) -> IntArray:
        """Return the index of the class that has the name of each unit, or `NO_CLASS_INDEX`."""
        class_names = self.class_map.legend.names
        class_indices = [class_names.index(name) if name in class_names else NO_CLASS_INDEX for name in self.unit_names]
        return np.array(class_indices, dtype=int)

    def iter_strips(self, feedback: Feedback) -> Iterator[ComparisonStrip]:
        grid = self.class_map.grid
        for window in self.class_map.get_strips():
            class_codes = self.class_map.read_codes(window).astype(np.int32)
            unit_codes = self.prior_map.rasterise(grid.get_subgrid(window), feedback)
            unit_codes[class_codes == NODATA_CODE] = NODATA_CODE
            row_slice, _ = window.slices
            yield ComparisonStrip(window, grid.cell_areas_m2[row_slice], unit_codes, class_codes)

    def create_overlap_table(self) -> FloatArray:
        """Return a contingency table (unit_count, class_count) of zeros, for `add_overlap_areas`."""
        # NumPy's summation order depends on the memory layout, and the sums of this table are stored in run.json.
        return np.zeros((len(self.unit_names) + 1, self._class_count + 1))[1:, 1:]

    def add_overlap_areas(self, overlap_areas_m2: FloatArray, strip: ComparisonStrip) -> None:
        """Add to `overlap_areas_m2` (unit_count, class_count) the area that each pair shares within `strip`."""
        unit_code_count = len(self.unit_names) + 1
        class_code_count = self._class_count + 1
        areas_by_code_m2 = np.bincount(
            (strip.unit_codes * class_code_count + strip.class_codes).ravel(),
            weights=np.repeat(strip.cell_areas_m2, strip.window.column_count),
            minlength=unit_code_count * class_code_count,
        )
        overlap_areas_m2 += areas_by_code_m2.reshape(unit_code_count, class_code_count)[1:, 1:]

    def compute_overlap_areas(self, feedback: Feedback) -> FloatArray:
        """Return the contingency table (unit_count, class_count) of the two maps, in square metres."""
        overlap_areas_m2 = self.create_overlap_table()
        for strip in self.iter_strips(feedback):
            self.add_overlap_areas(overlap_areas_m2, strip)
        return overlap_areas_m2

    def find_differences(self, strip: ComparisonStrip, equivalent_classes: IntArray) -> CellDifferences:
        """Return the cells of `strip` that contradict `equivalent_classes` (unit_count,), each unit's class index.

        Every cell of a unit with `NO_CLASS_INDEX` is a difference.
        """
        expected_codes = np.r_[NODATA_CODE, equivalent_classes + 1]  # By unit code.
        is_different = (strip.unit_codes != NODATA_CODE) & (expected_codes[strip.unit_codes] != strip.class_codes)
        cells = np.argwhere(is_different)
        class_codes = strip.class_codes[is_different]
        pair_codes = FIRST_PAIR_CODE + (strip.unit_codes[is_different] - 1) * self._class_count + (class_codes - 1)
        probabilities = self.class_map.sample_probability(cells + strip.window.origin, class_codes)
        return CellDifferences(cells, pair_codes, probabilities)

    def decode_pairs(self, pair_codes: IntArray) -> tuple[IntArray, IntArray]:
        """Return the unit index and the class index of each of `pair_codes`."""
        return np.divmod(pair_codes - FIRST_PAIR_CODE, self._class_count)
