"""The differences between the class maps of a run and of its update."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import FloatArray, IntArray
from ..io.raster.write import create_class_raster
from ..io.tables.spreadsheet import write_csv
from ..runs.maps import ClassMap
from ..runtime.feedback import Feedback
from ..runtime.messages import tr


class ChangeTotals(NamedTuple):
    cell_count: int
    fraction: float  # Of the cells that both maps cover.
    area_m2: float


class _Transition(NamedTuple):
    """A row of `changes.csv`."""

    previous_class_name: str
    class_name: str
    cell_count: int
    area_m2: float


def write_class_changes(
    raster_path: Path, table_path: Path, previous_map: ClassMap, current_map: ClassMap, feedback: Feedback
) -> ChangeTotals:
    """Write the new class of each changed cell to `raster_path`, and the size of each transition to `table_path`.

    The maps must have the same grid and class codes. A cell that is NoData in either is not compared.
    """
    grid = current_map.grid
    class_count = len(current_map.legend.names)
    transition_count = class_count**2
    cell_areas_m2 = grid.cell_areas_m2
    cell_counts = np.zeros(transition_count, dtype=int)
    areas_m2 = np.zeros(transition_count)
    compared_count = 0
    with create_class_raster(raster_path, grid, current_map.legend) as raster_writer:
        for window in current_map.get_strips():
            feedback.report_progress(window.row / grid.shape[0])
            previous_codes = previous_map.read_codes(window)
            current_codes = current_map.read_codes(window)
            is_compared = (previous_codes > 0) & (current_codes > 0)
            is_changed = is_compared & (previous_codes != current_codes)
            raster_writer.write(window, current_codes * is_changed)

            rows, columns = np.divmod(np.flatnonzero(is_changed), window.column_count)
            previous_classes = previous_codes[rows, columns].astype(int) - 1
            transition_indices = previous_classes * class_count + current_codes[rows, columns] - 1
            changed_areas_m2 = cell_areas_m2[window.row + rows]
            compared_count += int(np.count_nonzero(is_compared))
            cell_counts += np.bincount(transition_indices, minlength=transition_count)
            areas_m2 += np.bincount(transition_indices, weights=changed_areas_m2, minlength=transition_count)

    transitions = _list_transitions(current_map.legend.names, cell_counts, areas_m2)
    write_csv(table_path, ["earlier_class", "class", "cells", "area_m2"], transitions)
    changed_count = int(cell_counts.sum())
    totals = ChangeTotals(changed_count, changed_count / max(compared_count, 1), float(areas_m2.sum()))
    message = tr("{share:.1%} of the map changed class ({cells:,} cells).")
    feedback.info(message.format(share=totals.fraction, cells=totals.cell_count))
    if transitions:
        message = tr("The largest change is from “{old}” to “{new}”.")
        feedback.info(message.format(old=transitions[0].previous_class_name, new=transitions[0].class_name))
    return totals


def _list_transitions(class_names: tuple[str, ...], cell_counts: IntArray, areas_m2: FloatArray) -> list[_Transition]:
    """Return the transitions that occur, by descending area. Both arrays are flattened (class_count, class_count)."""
    transitions = []
    for index in np.argsort(-areas_m2, kind="stable")[: np.count_nonzero(cell_counts)].tolist():
        previous_class, current_class = divmod(index, len(class_names))
        area_m2 = round(float(areas_m2[index]), 2)
        transitions.append(
            _Transition(class_names[previous_class], class_names[current_class], int(cell_counts[index]), area_m2)
        )
    return transitions
