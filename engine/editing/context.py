"""What the edit operator knows of a run: its hard data, faults, column and exclusions."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..core.samples import TrainingSet
from ..core.windows import Window
from ..io.grid import Grid
from ..io.tables.attribute_table import to_object_array
from ..observations.labels import match_labels
from ..observations.predictor_reader import PredictorReader
from ..runtime.errors import UserError
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from .operations import NOT_IN_COLUMN
from .rasters import compute_bounding_window


@dataclass(frozen=True, eq=False)
class EditContext:
    """The fields are on the model's grid. The properties and methods are on the map's, which can be a part of it."""

    training_set: TrainingSet
    predictors: PredictorReader
    units_by_label: Mapping[str, str]  # The class table's grouping.
    default_radius_m: float

    @property
    def grid(self) -> Grid:
        return self.predictors.map_area.grid

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.training_set.class_names

    @cached_property
    def hard_data(self) -> TrainingSet:
        return self.predictors.map_area.crop_samples(self.training_set.hard_data)

    @cached_property
    def fault_traces(self) -> list[tuple[FloatArray, Window]]:
        """The vertices (vertex_count, 2) of each of the run's faults, with their bounding window."""
        traces = [
            fault.vertices - self.predictors.map_area.window.origin for fault in self.training_set.evidence.faults
        ]
        return [(vertices, compute_bounding_window(vertices, 0, self.grid)) for vertices in traces]

    @cached_property
    def column_positions(self) -> IntArray:
        """(class_count,) each class's position in the column, counted without gaps, or `NOT_IN_COLUMN`."""
        positions = np.full(len(self.class_names), NOT_IN_COLUMN)
        if column := self.training_set.evidence.column:
            class_indices = np.flatnonzero(np.isfinite(column.ranks[: len(positions)]))
            _, positions[class_indices] = np.unique(column.ranks[class_indices], return_inverse=True)
        return positions

    def find_class_index(self, label: str) -> int:
        """Match `label` as the samples' labels are matched. Raise `UserError` if it is no class of the map."""
        name = label
        if name not in self.class_names:
            (name,) = match_labels(to_object_array([str(label)]), [*self.class_names, *self.units_by_label])
        name = self.units_by_label.get(name, name) if name not in self.class_names else name
        if name not in self.class_names:
            message = tr(
                "The map has no class “{name}”. Choose from: {names}. To add a class, make the map again with this "
                "shape among its painted units or samples."
            )
            raise UserError(message.format(name=label, names=format_list(self.class_names, MAX_LISTED_NAMES)))
        return self.class_names.index(name)

    def to_model_cells(self, flat_indices: IntArray) -> IntArray:
        return self.grid.unravel_indices(flat_indices) + self.predictors.map_area.window.origin

    def compute_forbidden_mask(self, flat_indices: IntArray) -> BoolArray:
        """Return (class_count, cell_count): where the run's exclusions and domain restrictions forbid each class."""
        is_forbidden = np.zeros((len(self.class_names), len(flat_indices)), bool)
        exclusions = self.training_set.evidence.exclusions
        if exclusions is not None and len(flat_indices):
            cells = self.to_model_cells(flat_indices)
            for class_index, mask in exclusions.compute_point_masks(self.predictors.read_cells(cells), cells).items():
                is_forbidden[class_index] = mask
        return is_forbidden

    def compute_ruled_out_mask(self, flat_indices: IntArray) -> BoolArray:
        """Return (class_count, cell_count): the classes that a sample's alternatives rule out, despite any stroke."""
        cells = self.to_model_cells(flat_indices)
        return self.training_set.evidence.compute_ruled_out_mask(cells, len(self.class_names)).T

    def find_ruled_out_cells(self, flat_indices: IntArray, class_index: int) -> IntArray:
        """Return those of `flat_indices` in which alternatives rule out the class."""
        if self.training_set.evidence.uncertain_labels is None:
            return flat_indices[:0]
        return flat_indices[self.compute_ruled_out_mask(flat_indices)[class_index]]

    def compute_class_distances(self, flat_indices: IntArray) -> FloatArray:
        """Return (class_count, cell_count): the distance in metres to the nearest sample of each class, or infinity."""
        coordinates_m = self.training_set.predictor_grid.to_coordinates_m(self.to_model_cells(flat_indices))
        return np.array([tree.query(coordinates_m)[0] for tree in self._class_trees])

    @cached_property
    def _class_trees(self) -> list[KDTree]:
        samples = self.training_set.training_samples
        return [KDTree(samples.coordinates_m[samples.target == index]) for index in range(len(self.class_names))]
