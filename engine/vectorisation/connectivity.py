"""Connectivity of a few cells in a mask that arrives strip by strip."""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from ..core.arrays import BoolArray, IntArray

_BACKGROUND_LABEL = 0


class ConnectivityTracker:
    """Finds which of `cells` (cell_count, 2) share a 4-connected component of a mask with `column_count` columns.

    Unlike `ConnectedComponents`, it keeps only the labels of those cells and of the last row, so its memory does not
    grow with the number of strips.
    """

    def __init__(self, cells: IntArray, column_count: int) -> None:
        self._cells = cells
        self._next_row = 0
        self._label_count = 1
        self._cell_labels = np.full(len(cells), _BACKGROUND_LABEL)
        self._last_row_labels = np.full(column_count, _BACKGROUND_LABEL)

    def add_strip(self, mask: BoolArray) -> None:
        """Append `mask` (row_count, column_count) to the south of the earlier strips."""
        strip_labels, strip_label_count = ndimage.label(mask)
        # The nodes of the graph are the earlier labels, followed by those of the strip. Its edges cross the seam.
        node_count = self._label_count + strip_label_count
        strip_nodes = np.append(_BACKGROUND_LABEL, np.arange(self._label_count, node_count))
        is_linked = mask[0] & (self._last_row_labels != _BACKGROUND_LABEL)
        edges = (self._last_row_labels[is_linked], strip_nodes[strip_labels[0, is_linked]])
        graph = sparse.coo_array((np.ones(len(edges[0]), dtype=bool), edges), shape=(node_count, node_count))
        _, node_components = connected_components(graph, directed=False)

        rows, columns = (self._cells - (self._next_row, 0)).T
        is_in_strip = (rows >= 0) & (rows < len(mask))
        cell_nodes = self._cell_labels.copy()
        cell_nodes[is_in_strip] = strip_nodes[strip_labels[rows[is_in_strip], columns[is_in_strip]]]

        # The background is node 0 and component 0, so it keeps its label when the retained ones are renumbered.
        retained_nodes = np.concatenate([[_BACKGROUND_LABEL], cell_nodes, strip_nodes[strip_labels[-1]]])
        retained_components, labels = np.unique(node_components[retained_nodes], return_inverse=True)
        self._cell_labels, self._last_row_labels = np.split(labels[1:], [len(cell_nodes)])
        self._label_count = len(retained_components)
        self._next_row += len(mask)

    def compute_connections(self) -> BoolArray:
        """Return (cell_count, cell_count): whether two cells are in one component of the strips so far."""
        labels = self._cell_labels
        return (labels[:, np.newaxis] == labels) & (labels != _BACKGROUND_LABEL)
