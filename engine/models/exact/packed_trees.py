"""Bit-parallel inference for a forest, on blocks of 512 cells.

The thresholds of each feature are quantised to a few values, so that one comparison, packed into bits, serves all
trees. A block of cells then descends a tree as a bit mask, and a branch that none of its cells takes costs nothing.
This is faster than scikit-learn's `Tree.apply`, and needs no pickle to store the trees.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.storage import StorageKey
from ..trees import TreeNodes, concatenate_trees, validate_tree_nodes

type BitArray = NDArray[np.uint64]  # One bit for each cell, along the last axis.

_BITS_PER_WORD = 64
_WORDS_PER_BLOCK = 8
CELLS_PER_BLOCK = _WORDS_PER_BLOCK * _BITS_PER_WORD
# The shape of a block in a raster. Neighbouring cells mostly take the same branches.
_BLOCK_HEIGHT = 16
_BLOCK_WIDTH = CELLS_PER_BLOCK // _BLOCK_HEIGHT

# The first two comparison masks are constant. They serve all thresholds outside the range of the cells' values.
_EMPTY_MASK_INDEX = 0
_FULL_MASK_INDEX = 1


def pack_bits(flags: BoolArray) -> BitArray:
    """Pack `flags` `(..., 64 * word_count)` into `(..., word_count)`."""
    return np.packbits(flags.ravel()).view(np.uint64).reshape(*flags.shape[:-1], flags.shape[-1] // _BITS_PER_WORD)


def unpack_bits(words: BitArray) -> IntArray:
    """Unpack `words` `(..., word_count)` into uint8 `(..., 64 * word_count)`."""
    return np.unpackbits(words.ravel().view(np.uint8)).reshape(*words.shape[:-1], words.shape[-1] * _BITS_PER_WORD)


def to_block_order(raster: FloatArray) -> FloatArray:
    """Return the cells of `raster` as `(cell_count, band_count)`, block by block, padded with NaN to whole blocks."""
    band_count, row_count, column_count = raster.shape
    row_padding = -row_count % _BLOCK_HEIGHT
    column_padding = -column_count % _BLOCK_WIDTH
    if row_padding or column_padding:
        raster = np.pad(raster, ((0, 0), (0, row_padding), (0, column_padding)), constant_values=np.nan)
    blocks = raster.reshape(band_count, -1, _BLOCK_HEIGHT, raster.shape[2] // _BLOCK_WIDTH, _BLOCK_WIDTH)
    return blocks.swapaxes(2, 3).reshape(band_count, -1).T


def from_block_order[Scalar: np.generic](values: NDArray[Scalar], shape: tuple[int, int]) -> NDArray[Scalar]:
    """Return `values` `(cell_count, band_count)` as a raster of `shape`. This is the inverse of `to_block_order`."""
    row_count, column_count = shape
    band_count = values.shape[1]
    blocks_per_row = math.ceil(column_count / _BLOCK_WIDTH)
    blocks = values.T.reshape(band_count, -1, blocks_per_row, _BLOCK_HEIGHT, _BLOCK_WIDTH)
    padded_raster = blocks.swapaxes(2, 3).reshape(band_count, -1, blocks_per_row * _BLOCK_WIDTH)
    return padded_raster[:, :row_count, :column_count]


@dataclass(frozen=True)
class PackedVotes:
    """The votes of all trees. For each tree, the bit of a cell is set in the plane of the label that it predicts."""

    labels: IntArray  # (label_count,) the labels that have any vote, in ascending order.
    bit_planes: BitArray  # (label_count, tree_count, word_count)

    def apply_tree_mask(self, tree_mask: BoolArray) -> Self:
        """Return only the votes for which `tree_mask` `(cell_count, tree_count)` is True."""
        return replace(self, bit_planes=self.bit_planes & pack_bits(tree_mask.T))

    def count_votes(self) -> IntArray:
        """Return the number of trees `(cell_count, label_count)` that vote for each of `labels`."""
        count_dtype = np.min_scalar_type(self.bit_planes.shape[1])
        # Unpacking is the slow step, so it skips the trees that never vote for the label.
        counts = [unpack_bits(plane[plane.any(axis=1)]).sum(axis=0, dtype=count_dtype) for plane in self.bit_planes]
        return np.array(counts).T


class _NodeVisits(NamedTuple):
    """Triples of a node, a block, and the mask of the block's cells that reach the node."""

    nodes: IntArray  # (visit_count,)
    blocks: IntArray  # (visit_count,)
    masks: BitArray  # (visit_count, _WORDS_PER_BLOCK)


@dataclass(frozen=True)
class PackedForest:
    """The nodes of all trees in flat arrays, with quantised thresholds."""

    roots: Annotated[IntArray, StorageKey("roots")]  # (tree_count,)
    # (2, node_count): for values at most the threshold, and for values above it.
    children: Annotated[IntArray, StorageKey("children")]
    labels: Annotated[IntArray, StorageKey("label")]  # (node_count,)
    threshold_indices: Annotated[IntArray, StorageKey("test")]  # (node_count,) into `thresholds`; −1 for a leaf.
    thresholds: Annotated[FloatArray, StorageKey("levels")]  # Sorted by feature, and then by value.
    threshold_counts: Annotated[IntArray, StorageKey("level_counts")]  # (feature_count,)

    def __post_init__(self) -> None:
        validate_tree_nodes(self.roots, self.children, self.labels)

    @classmethod
    def from_trees(cls, trees: Sequence[TreeNodes], max_threshold_counts: IntArray) -> Self:
        """Pack `trees`, keeping at most `max_threshold_counts` `(feature_count,)` thresholds for each feature."""
        roots, nodes = concatenate_trees(trees)
        threshold_indices = np.full(len(nodes.labels), -1, dtype=np.int32)
        thresholds_by_feature = []
        first_index = 0
        for feature_index, max_count in enumerate(max_threshold_counts):
            split_nodes = np.flatnonzero(nodes.feature_indices == feature_index)
            exact_thresholds = nodes.thresholds[split_nodes].astype(np.float32)
            thresholds = _select_quantiles(exact_thresholds, max_count)
            midpoints = thresholds[1:] / 2 + thresholds[:-1] / 2
            threshold_indices[split_nodes] = first_index + np.searchsorted(midpoints, exact_thresholds)
            thresholds_by_feature.append(thresholds)
            first_index += len(thresholds)
        return cls(
            roots=roots,
            children=nodes.children,
            labels=nodes.labels,
            threshold_indices=threshold_indices,
            thresholds=np.concatenate(thresholds_by_feature),
            threshold_counts=np.array([len(thresholds) for thresholds in thresholds_by_feature]),
        )

    @property
    def tree_count(self) -> int:
        return len(self.roots)

    @cached_property
    def _node_tree_indices(self) -> IntArray:
        node_counts = np.diff(self.roots, append=len(self.labels))
        return np.repeat(np.arange(self.tree_count, dtype=np.int32), node_counts)

    @cached_property
    def _thresholds_by_feature(self) -> list[FloatArray]:
        return np.split(self.thresholds, self.threshold_counts.cumsum()[:-1])

    def predict_packed(self, design_matrix: FloatArray, valid_mask: BoolArray) -> PackedVotes:
        """Return the votes for the rows of `design_matrix` `(cell_count, feature_count)` where `valid_mask` is True.

        `cell_count` must be a multiple of `CELLS_PER_BLOCK`. A column-major `design_matrix` is fastest.
        """
        block_count = len(valid_mask) // CELLS_PER_BLOCK
        comparison_masks, threshold_offsets = self._compare_with_thresholds(design_matrix)
        root_masks = pack_bits(valid_mask).reshape(block_count, -1)
        valid_blocks = np.flatnonzero(root_masks.any(axis=1)).astype(np.int32)

        # All trees descend one level in each iteration. `take` is faster than indexing, and it does not buffer `out`
        # if `mode` is "clip".
        nodes = np.repeat(self.roots, len(valid_blocks))
        blocks = np.tile(valid_blocks, self.tree_count)
        masks = root_masks[blocks]
        leaf_visits = []
        while len(nodes):
            threshold_indices = self.threshold_indices.take(nodes)
            leaves = np.flatnonzero(threshold_indices < 0)
            splits = np.flatnonzero(threshold_indices >= 0)
            leaf_visits.append(_NodeVisits(nodes.take(leaves), blocks.take(leaves), masks.take(leaves, axis=0)))
            nodes = nodes.take(splits)
            blocks = blocks.take(splits)

            child_masks = np.empty((2, len(splits), _WORDS_PER_BLOCK), dtype=np.uint64)
            left_masks, right_masks = child_masks
            comparison_rows = threshold_offsets.take(threshold_indices.take(splits)) + blocks
            masks.take(splits, axis=0, out=left_masks, mode="clip")
            comparison_masks.take(comparison_rows, axis=0, out=right_masks, mode="clip")
            right_masks &= left_masks
            left_masks ^= right_masks

            # A fast `any(axis=2)`: the eight boolean flags of a block are read as one word.
            reached_children = np.flatnonzero((child_masks != 0).view(np.uint64) != 0)
            nodes = self.children.take(nodes, axis=1).take(reached_children)
            blocks = blocks.take(reached_children, mode="wrap")
            masks = child_masks.reshape(-1, _WORDS_PER_BLOCK).take(reached_children, axis=0)
        return self._collect_votes(_NodeVisits(*map(np.concatenate, zip(*leaf_visits, strict=True))), block_count)

    def _compare_with_thresholds(self, design_matrix: FloatArray) -> tuple[BitArray, IntArray]:
        """Return the masks of the cells above each threshold, with one row for each block, and each one's first row."""
        cell_count = len(design_matrix)
        block_count = cell_count // CELLS_PER_BLOCK
        columns = design_matrix.T
        minima = np.fmin.reduce(columns, axis=1)
        maxima = np.fmax.reduce(columns, axis=1)

        masks = [pack_bits(np.repeat([[False], [True]], cell_count, axis=1))]
        mask_count = len(masks[0])
        mask_indices = []
        for column, thresholds, minimum, maximum in zip(
            columns, self._thresholds_by_feature, minima, maxima, strict=True
        ):
            start, stop = thresholds.searchsorted((minimum, maximum)).tolist()
            masks.append(pack_bits(column > thresholds[start:stop, np.newaxis]))
            mask_indices += [_FULL_MASK_INDEX] * start
            mask_indices += range(mask_count, mask_count + stop - start)
            mask_indices += [_EMPTY_MASK_INDEX] * (len(thresholds) - stop)
            mask_count += stop - start
        first_rows = np.array(mask_indices, dtype=np.int32) * block_count
        return np.concatenate(masks).reshape(mask_count * block_count, -1), first_rows

    def _collect_votes(self, leaf_visits: _NodeVisits, block_count: int) -> PackedVotes:
        """Unite the masks of `leaf_visits` that have the same label, tree and block."""
        visit_count = len(leaf_visits.nodes)
        leaf_labels = self.labels.take(leaf_visits.nodes)
        has_votes = np.bincount(leaf_labels) > 0
        labels = np.flatnonzero(has_votes)
        plane_indices = (np.cumsum(has_votes) - 1).take(leaf_labels)
        tree_indices = self._node_tree_indices.take(leaf_visits.nodes)
        output_rows = (plane_indices * self.tree_count + tree_indices) * block_count + leaf_visits.blocks

        # The leaves of a tree are disjoint, so the sum of their masks is their union.
        summation_matrix = sparse.csc_array(
            (np.ones(visit_count, dtype=np.uint64), output_rows, np.arange(visit_count + 1)),
            shape=(len(labels) * self.tree_count * block_count, visit_count),
        )
        return PackedVotes(labels, (summation_matrix @ leaf_visits.masks).reshape(len(labels), self.tree_count, -1))


def _select_quantiles(values: FloatArray, max_count: int) -> FloatArray:
    """Return the distinct elements of `values` at `max_count` equally spaced ranks, in ascending order."""
    if len(values) == 0:
        return values
    ranks = ((np.arange(max_count) + 0.5) * len(values) / max_count).astype(int)
    return np.unique(np.sort(values)[ranks])
