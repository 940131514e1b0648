"""Locked ground: the earlier map that it keeps, and the new evidence that is withheld because it contradicts that."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import BoolArray, IntArray, ObjectArray
from ..core.constraints import Origin
from ..core.windows import Window
from ..editing.edited_map import Lock
from ..editing.rasters import StoredMap, sample_tiles
from ..io.grid import Grid
from ..io.tables.attribute_table import to_object_array
from ..observations.evidence.conflicts import NO_FEATURE, ConflictTable, get_source_names
from ..observations.labels import find_label_indices
from ..observations.observation_table import POINT
from ..runs.directory import RunDirectory
from ..runs.maps import open_class_map
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.statuses import Status
from .inputs import ModelInputs


@dataclass(frozen=True)
class EarlierMap:
    """The map of an earlier run, on the grid and with the classes of a later one."""

    stored_map: StoredMap
    class_indices: IntArray  # The later index of each earlier class.
    class_count: int

    def read_tile(self, tile: Window, stride: int = 1) -> tuple[IntArray, IntArray]:
        """A `TileReader`."""
        earlier_votes, earlier_codes = self.stored_map.read_tile(tile, stride)
        votes = np.zeros((self.class_count, *earlier_codes.shape), earlier_votes.dtype)
        votes[self.class_indices] = earlier_votes
        return votes, np.r_[0, self.class_indices + 1].astype(np.min_scalar_type(self.class_count))[earlier_codes]

    def sample_classes(self, cells: IntArray, locks: Sequence[Lock] | None = None) -> IntArray:
        """Return the class index at each of `cells`, or -1 at NoData, off the grid, and outside any given `locks`."""
        grid = self.stored_map.grid

        def read_codes(tile: Window) -> IntArray:
            is_selected = locks is None or np.any([lock.rasterise(tile, 1, grid) for lock in locks], axis=0)
            return self.stored_map.read("prediction", tile, 1) * is_selected

        is_on_grid = grid.contains(cells)
        codes = np.zeros(len(cells), np.int64)
        codes[is_on_grid] = sample_tiles(read_codes, grid.ravel_cells(cells[is_on_grid]), grid)[0]
        return np.r_[-1, self.class_indices][codes]


@contextmanager
def open_earlier_map(run_directory: RunDirectory, grid: Grid, class_names: Sequence[str]) -> Iterator[EarlierMap]:
    class_map = open_class_map(run_directory)
    earlier_names = class_map.legend.names
    if missing_names := [name for name in earlier_names if name not in class_names]:
        message = tr("Ground is locked on a map with classes that this run lacks: {names}. Unlock it, or keep them.")
        raise UserError(message.format(names=format_list(missing_names, MAX_LISTED_NAMES)))
    with class_map.warp_to_grid(grid) as aligned_map:
        paths = {"prediction": aligned_map.prediction_path, "probabilities": aligned_map.probabilities_path}
        stored_map = StoredMap(paths, grid, len(earlier_names))
        yield EarlierMap(stored_map, find_label_indices(earlier_names, class_names), len(class_names))


def withhold_samples(
    inputs: ModelInputs, is_withheld: BoolArray, earlier_map: EarlierMap, feedback: Feedback
) -> ModelInputs:
    """Return `inputs` without the samples marked by `is_withheld` (sample_count,), which are listed as conflicts."""
    if not is_withheld.any():
        return inputs
    gridded = inputs.gridded_observations
    withheld = inputs.training_set.select_rows(is_withheld)
    class_names = to_object_array([*withheld.class_names, ""])
    locked_classes = earlier_map.sample_classes(withheld.cells - inputs.predictors.map_area.window.origin)
    source_names = get_source_names(withheld.origins)
    conflicts = []
    for source_name in sorted(set(source_names)):
        rows = source_names == source_name
        names = (class_names[withheld.target[rows]], class_names[locked_classes[rows]])
        conflicts.append(_build_conflict_table(inputs, source_name, withheld.cells[rows], *names))

    observation_set = gridded.observation_set
    is_affected = (gridded.sample_indices >= 0) & is_withheld[gridded.sample_indices]
    winner_indices = gridded.observation_indices[is_withheld]
    is_affected[winner_indices[winner_indices >= 0]] = True
    is_affected &= observation_set.status == Status.BINDING
    is_point = observation_set.observations.geometry_types == POINT
    status = observation_set.status.copy()
    status[is_affected & is_point] = Status.LOCKED.value
    status[is_affected & ~is_point] = Status.PARTLY_OVERRULED.value
    observations = observation_set.observations
    affected_indices = np.flatnonzero(is_affected)
    display_names = observations.get_display_names(affected_indices)
    if len(observations.layers) > 1:
        layer_names = map(observations.get_layer_name, affected_indices)
        display_names = [f"{layer_name} {name}" for layer_name, name in zip(layer_names, display_names, strict=True)]
    if (withheld.origins == Origin.CONTACT).any():
        display_names.append(tr("Contacts"))
    message = tr("This evidence contradicts locked ground, and waits for an update after it is unlocked: {names}.")
    feedback.warn(message.format(names=format_list(display_names, MAX_LISTED_NAMES)))

    new_sample_indices = np.r_[np.where(is_withheld, -1, np.cumsum(~is_withheld) - 1), -1]
    gridded = replace(
        gridded,
        observation_set=replace(observation_set, status=status),
        training_set=gridded.training_set.select_rows(~is_withheld),
        sample_indices=new_sample_indices[gridded.sample_indices],
        observation_indices=gridded.observation_indices[~is_withheld],
    )
    evidence_log = replace(inputs.evidence_log, conflicts=[*inputs.evidence_log.conflicts, *conflicts])
    return replace(inputs, gridded_observations=gridded, training_set=gridded.training_set, evidence_log=evidence_log)


def list_exclusion_conflicts(inputs: ModelInputs, earlier_map: EarlierMap, locks: Sequence[Lock]) -> ModelInputs:
    """Return `inputs` with a conflict at each control cell of an exclusion whose class is locked there."""
    exclusions = inputs.training_set.evidence.exclusions
    if exclusions is None:
        return inputs
    cells = exclusions.control_cells
    locked_classes = earlier_map.sample_classes(cells - inputs.predictors.map_area.window.origin, locks)
    is_conflict = locked_classes == exclusions.control_classes
    class_names = to_object_array(inputs.legend.names)[locked_classes[is_conflict]]
    conflicts = _build_conflict_table(inputs, "exclusions", cells[is_conflict], class_names, class_names)
    return replace(
        inputs, evidence_log=replace(inputs.evidence_log, conflicts=[*inputs.evidence_log.conflicts, conflicts])
    )


def _build_conflict_table(
    inputs: ModelInputs, evidence_name: str, cells: IntArray, class_names: ObjectArray, locked_names: ObjectArray
) -> ConflictTable:
    return ConflictTable(
        evidence_name=evidence_name,
        flat_indices=inputs.predictors.grid.ravel_cells(cells),
        feature_indices=np.full(len(cells), NO_FEATURE),
        class_names=class_names,
        overriding_sources=np.full(len(cells), "locked", object),
        retained_classes=locked_names,
    )
