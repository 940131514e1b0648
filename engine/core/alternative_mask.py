"""The exclusion of all other classes from the cells whose label lists alternatives."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .arrays import BoolArray, FloatArray, IntArray
from .evidence import ExclusionProvider
from .samples import TrainingSet
from .uncertain_labels import UncertainLabels
from .windows import Window


@dataclass(frozen=True)
class AlternativeMask:
    """An `ExclusionProvider` that adds binding alternatives to `other_exclusions`, which yield if they leave none."""

    labels: UncertainLabels
    class_count: int
    other_exclusions: ExclusionProvider | None

    @property
    def control_cells(self) -> IntArray:
        return self.other_exclusions.control_cells if self.other_exclusions else np.zeros((0, 2), np.int64)

    @property
    def control_classes(self) -> IntArray:
        return self.other_exclusions.control_classes if self.other_exclusions else np.zeros(0, np.int64)

    def compute_point_masks(self, features: FloatArray, cells: IntArray) -> dict[int, BoolArray]:
        masks = self.other_exclusions.compute_point_masks(features, cells) if self.other_exclusions else {}
        (indices,) = np.nonzero(self.labels.find_indices(cells) >= 0)
        return self._add_alternatives(masks, (len(cells),), (indices,), cells[indices])

    def compute_window_masks(self, features: FloatArray, window: Window) -> dict[int, BoolArray]:
        masks = self.other_exclusions.compute_window_masks(features, window) if self.other_exclusions else {}
        offsets = self.labels.cells - window.origin
        is_inside = ((offsets >= 0) & (offsets < window.shape)).all(axis=1)
        return self._add_alternatives(masks, window.shape, tuple(offsets[is_inside].T), self.labels.cells[is_inside])

    def with_hard_data(self, cells: IntArray, target: IntArray) -> Self:
        if self.other_exclusions is None:
            return self
        return replace(self, other_exclusions=self.other_exclusions.with_hard_data(cells, target))

    def _add_alternatives(
        self, masks: dict[int, BoolArray], shape: tuple[int, ...], index: tuple[IntArray, ...], cells: IntArray
    ) -> dict[int, BoolArray]:
        """Return `masks`, each of `shape`, with the classes that are ruled out at `cells`, which lie at `index`."""
        if not len(cells):
            return masks
        combined_masks = np.zeros((self.class_count, *shape), bool)
        for class_index, mask in masks.items():
            combined_masks[class_index] = mask
        is_ruled_out = self.labels.compute_ruled_out_mask(cells, self.class_count).T
        flat_masks = combined_masks.reshape(self.class_count, -1)
        flat_indices = np.ravel_multi_index(index, shape)
        is_excluded = flat_masks[:, flat_indices] | is_ruled_out
        flat_masks[:, flat_indices] = np.where(is_excluded.all(axis=0), is_ruled_out, is_excluded)
        return dict(enumerate(combined_masks))


def exclude_other_classes(training_set: TrainingSet) -> TrainingSet:
    """Return `training_set` with its binding alternatives among its exclusions. Call it once the classes are final."""
    evidence = training_set.evidence
    labels = evidence.uncertain_labels
    if labels is None:
        return training_set
    is_binding = labels.is_binding.copy()
    hard_indices = labels.find_indices(training_set.hard_data.cells)
    is_binding[hard_indices[hard_indices >= 0]] = False  # A contact or an edit has settled these cells.
    labels = replace(labels, is_binding=is_binding)
    exclusions = evidence.exclusions
    if (is_binding & labels.is_alternative).any():
        exclusions = AlternativeMask(labels, len(training_set.class_names), exclusions)
    return replace(training_set, evidence=replace(evidence, uncertain_labels=labels, exclusions=exclusions))
