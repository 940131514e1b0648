"""A sieve filter, which enforces a minimum area by merging small components into their neighbours."""

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..runtime.feedback import Feedback
from .components import ConnectedComponents

# Components up to this size are merged within each strip, so that a noisy map is never in memory in full detail.
MAX_SPECKLE_CELLS = 32
# The area threshold grows geometrically up to the minimum area, so that the smallest components merge first.
_INITIAL_THRESHOLD_CELLS = 2.5
_THRESHOLD_GROWTH_FACTOR = 3


def despeckle_strip(
    codes: IntArray, cell_areas_m2: FloatArray, min_area_m2: float, protected_cells: IntArray, feedback: Feedback
) -> ConnectedComponents:
    """Label one strip `codes` (row_count, column_count) of a map, and sieve it up to `MAX_SPECKLE_CELLS`."""
    threshold_m2 = min(min_area_m2, MAX_SPECKLE_CELLS * float(cell_areas_m2.min()))
    return sieve_components(
        ConnectedComponents.from_codes(codes, cell_areas_m2), threshold_m2, protected_cells, feedback, is_strip=True
    )


def sieve_components(
    components: ConnectedComponents,
    min_area_m2: float,
    protected_cells: IntArray,
    feedback: Feedback,
    *,
    is_strip: bool = False,
) -> ConnectedComponents:
    """Merge each component under `min_area_m2` into the neighbour with which it shares the longest border.

    A component is retained if it contains one of `protected_cells` (cell_count, 2) or borders only on NoData. If
    `is_strip` is True, so is a component in the first or the last row, since its full area is unknown.
    """
    threshold_m2 = _INITIAL_THRESHOLD_CELLS * float(components.cell_areas_m2.min())
    while True:
        feedback.report_progress(threshold_m2 / max(min_area_m2, threshold_m2))
        is_protected = components.count_contained_cells(protected_cells) > 0
        is_mergeable = components.is_smaller_than(min(threshold_m2, min_area_m2)) & ~is_protected
        if is_strip:
            is_mergeable[_find_outer_row_components(components)] = False

        merged_codes = components.codes
        if is_mergeable.any():
            merged_codes = components.codes[_find_merge_targets(components, is_mergeable, is_protected)]
        if (merged_codes != components.codes).any():
            feedback.check_cancelled()
            components = components.with_component_codes(merged_codes)
        elif threshold_m2 >= min_area_m2:
            return components
        threshold_m2 = min(_THRESHOLD_GROWTH_FACTOR * threshold_m2, min_area_m2)


def _find_outer_row_components(components: ConnectedComponents) -> IntArray:
    """Return the components in the first and the last row, with repetitions."""
    row_count, _ = components.shape
    padded_rows = components.run_starts // components.padded_width
    return components.run_components[np.isin(padded_rows, (1, row_count))]


def _find_merge_targets(components: ConnectedComponents, is_mergeable: BoolArray, is_protected: BoolArray) -> IntArray:
    """Return the component whose code each component takes, which is itself if it does not merge.

    A component merges only into one of higher rank, that is, a protected or a larger one. This prevents cycles.
    """
    component_count = len(components)
    components_by_rank = np.lexsort((components.areas_m2, is_protected))
    ranks = np.argsort(components_by_rank)
    borders = components.compute_border_lengths()
    is_allowed = is_mergeable[borders.row] & (ranks[borders.col] > ranks[borders.row])

    # A key packs (border length, rank) into one integer, so the maximum selects the longest border, with ties going to
    # the higher rank. Each component starts with its own rank and a length of 0.
    keys = borders.data[is_allowed] * component_count + ranks[borders.col[is_allowed]]
    best_keys = ranks.copy()
    np.maximum.at(best_keys, borders.row[is_allowed], keys)
    targets = components_by_rank[best_keys % component_count]

    # Pointer jumping, because a target may itself be merged.
    while (targets != targets[targets]).any():
        targets = targets[targets]
    return targets
