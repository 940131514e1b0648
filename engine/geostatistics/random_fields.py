"""Gaussian random fields by discrete process convolution (Higdon, 1998, doi:10.1023/A:1009666805688).

A field is a weighted sum of independent normal variables at knots. The knots lie on several regular grids, each twice
as coarse as the last, and each grid gives one scale of the correlation. The weights decay with the model's own
distance, so a field follows the local anisotropy and the bedding, and decorrelates across faults. They are normalised
at each point, which makes the variance 1 whatever that distance is.

The sum is evaluated at the nodes of a lattice and interpolated from there, which lowers the variance by a few percent,
and by more between two nodes that a fault separates. The noise is seeded by position, so a cell's value does not depend
on which other cells are requested with it. All lengths are in sample spacings.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csr_array

from ..core.arrays import FloatArray, IntArray

MIN_RANGE_FACTOR = 0.5

_KERNEL_STD = 0.9  # In knot spacings.
_SUPPORT_RADIUS = 4  # In knot spacings. It leaves room for a kernel that the anisotropy has stretched.
_MIN_RELATIVE_WEIGHT = 0.03  # Knots below this fraction of a point's largest weight are omitted.
_MAX_SQUARED_DISTANCE = 50  # Greater ones give subnormal weights, on which arithmetic is slow.
_NODES_PER_KNOT = 2  # At least, along each axis of the finest grid of knots.
_NOISE_BLOCK_SIZE = 8  # Knots along the side of a square that has its own seed.
_MIN_NUGGET = 1e-6  # Less is rounding error in the structures' variance fractions.
_NUGGET_LEVEL = 255  # Seeds the noise at the cells, apart from that of any grid of knots.


class FieldSites(NamedTuple):
    anisotropy_tensor: FloatArray  # (point_count, 3), from `compute_anisotropy_tensors`.
    auxiliary_coordinates: FloatArray  # (point_count, coordinate_count), further dimensions of the distance.


class FieldGeometry(Protocol):
    """The distance on one grid. Its methods accept any `cells`, including NoData and cells beyond the grid."""

    @property
    def cell_size(self) -> FloatArray:
        """The height and the width of a cell."""

    def build_field_sites(self, cells: IntArray, /) -> FieldSites: ...

    def compute_range_factors(self, cells: IntArray, /) -> FloatArray:
        """Return the factors `(point_count,)` on the range of a local structure, at least `MIN_RANGE_FACTOR`."""


class NestedStructure(NamedTuple):
    variance_fraction: float
    range_: float  # The distance at which its correlation falls to about 1/e.
    is_local: bool = False  # True if the geometry's range factors apply to it.


class _KnotWeights(NamedTuple):
    """The weights of one grid of knots."""

    level: int
    noise_blocks: IntArray  # (block_count, 2) the squares of knots that have any weight.
    weights: csr_array  # (point_count, block_count * _NOISE_BLOCK_SIZE²)


@dataclass(frozen=True)
class RandomField:
    """Independent fields of unit variance, one for each channel and realisation.

    The variance that `structures` leave is a nugget, which is independent from cell to cell.
    """

    geometry: FieldGeometry
    structures: tuple[NestedStructure, ...]
    seed: int

    @cached_property
    def min_knot_spacing(self) -> float:
        min_range = min(
            structure.range_ * (MIN_RANGE_FACTOR if structure.is_local else 1) for structure in self.structures
        )
        return max(min_range / (2 * _KERNEL_STD), float(self.geometry.cell_size.min()))

    @cached_property
    def node_step(self) -> int:
        """The number of cells between adjacent nodes."""
        return max(1, int(self.min_knot_spacing / (_NODES_PER_KNOT * self.geometry.cell_size.max())))

    def compute_level_fractions(self, cells: IntArray) -> FloatArray:
        """Return the fraction of the variance `(level_count, point_count)` that each grid of knots gives at `cells`.

        A structure is divided between the two grids whose ranges enclose its own.
        """
        range_factors = self.geometry.compute_range_factors(cells)
        ranges = [structure.range_ * range_factors**structure.is_local for structure in self.structures]
        positions = np.log2(np.maximum(np.array(ranges) / (2 * _KERNEL_STD * self.min_knot_spacing), 1))
        levels = np.arange(math.ceil(positions.max()) + 1)
        shares = np.maximum(1 - np.abs(np.subtract.outer(levels, positions)), 0)
        variance_fractions = np.array([[structure.variance_fraction] for structure in self.structures])
        return (shares * variance_fractions).sum(axis=1)


class FieldSampler:
    """The values of `field` at `cells`. Memory grows with their bounding box, so request one tile at a time."""

    def __init__(self, field: RandomField, cells: IntArray, realisation_count: int) -> None:
        self._field = field
        self._cells = cells
        self.realisation_count = realisation_count
        nodes, self._interpolation_weights = _build_bilinear_weights(cells, field.node_step)
        self._knot_weights = [
            _compute_knot_weights(field, nodes, level, fractions)
            for level, fractions in enumerate(field.compute_level_fractions(nodes))
            if fractions.any()
        ]

    def simulate(
        self,
        channel: int = 0,
        point_indices: IntArray | slice = slice(None),
        transform: Callable[[FloatArray], FloatArray] | None = None,
    ) -> FloatArray:
        """Return the float32 values `(point_count, realisation_count)` of one `channel` at the selected cells.

        `transform` is a smooth elementwise function of the values. Without a nugget it is applied before the
        interpolation, where it is cheaper. A realisation is the same for any `realisation_count` that includes it.
        """
        interpolation_weights = self._interpolation_weights[point_indices]
        node_indices = np.unique(interpolation_weights.indices)
        interpolation_weights = interpolation_weights[:, node_indices]
        node_values = np.zeros((len(node_indices), self.realisation_count), dtype=np.float32)
        for knot_weights in self._knot_weights:
            node_values += self._convolve_noise(knot_weights, node_indices, channel)

        transform = transform or np.asarray
        nugget = 1 - sum(structure.variance_fraction for structure in self._field.structures)
        if nugget < _MIN_NUGGET:
            return interpolation_weights @ transform(node_values)
        cells = self._cells[point_indices]
        cell_weights = _index_knots(
            _NUGGET_LEVEL, cells, np.arange(len(cells)), np.full(len(cells), nugget**0.5), len(cells)
        )
        return transform(interpolation_weights @ node_values + self._convolve_noise(cell_weights, slice(None), channel))

    def _convolve_noise(self, knot_weights: _KnotWeights, rows: IntArray | slice, channel: int) -> FloatArray:
        """Return the selected `rows` of the weights times the noise of their knots."""
        weights = knot_weights.weights[rows]
        block_length = _NOISE_BLOCK_SIZE**2
        # Only the knots with a weight are kept, since scattered cells use few of each block.
        is_used = np.bincount(weights.indices, minlength=weights.shape[1]) > 0
        noise_rows = is_used.cumsum() - 1
        noise = np.empty((is_used.sum(), self.realisation_count), dtype=np.float32)
        for block_index in np.unique(np.flatnonzero(is_used) // block_length):
            position = knot_weights.noise_blocks[block_index] + _SUPPORT_RADIUS  # A seed cannot be negative.
            rng = np.random.default_rng([self._field.seed, channel, knot_weights.level, *position])
            block_noise = rng.standard_normal((self.realisation_count, block_length), dtype=np.float32).T
            block = slice(block_index * block_length, (block_index + 1) * block_length)
            noise[noise_rows[block][is_used[block]]] = block_noise[is_used[block]]
        shape = (weights.shape[0], len(noise))
        return csr_array((weights.data, noise_rows[weights.indices], weights.indptr), shape) @ noise


def _build_bilinear_weights(cells: IntArray, step: int) -> tuple[IntArray, csr_array]:
    """Return the cells `(node_count, 2)` of the nodes around `cells`, and their weights `(point_count, node_count)`."""
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    lower_nodes, remainders = np.divmod(cells[:, np.newaxis], step)
    weights = (1 - np.abs(remainders / step - corners)).prod(axis=2)
    point_indices, corner_indices = np.nonzero(weights)
    nodes, node_indices = _find_unique_pairs(lower_nodes[point_indices, 0] + corners[corner_indices])
    values = weights[point_indices, corner_indices].astype(np.float32)
    return nodes * step, csr_array((values, (point_indices, node_indices)), shape=(len(cells), len(nodes)))


def _compute_knot_weights(field: RandomField, cells: IntArray, level: int, fractions: FloatArray) -> _KnotWeights:
    """Return the weights of one grid of knots, whose squares sum to `fractions` `(point_count,)` at `cells`."""
    geometry = field.geometry
    knot_spacing = field.min_knot_spacing * 2**level
    point_indices = np.flatnonzero(fractions)
    positions = (cells[point_indices] * geometry.cell_size / knot_spacing).T
    lower_knots = np.floor(positions).astype(int)
    sites = geometry.build_field_sites(cells[point_indices])

    # These arrays are float32 and broadcast to (knot_row, knot_column, point), since most of the time is spent on them.
    offsets = np.arange(1 - _SUPPORT_RADIUS, 1 + _SUPPORT_RADIUS)
    south, east = (offsets[:, np.newaxis] + (lower_knots - positions)[:, np.newaxis]).astype(np.float32)
    south = south[:, np.newaxis]
    tensor_ss, tensor_ee, tensor_se = sites.anisotropy_tensor.T.astype(np.float32)
    squared_distances = -2 * tensor_se * south * east
    squared_distances += tensor_ee * south**2
    squared_distances += tensor_ss * east**2
    knot_offsets = np.array(np.meshgrid(offsets, offsets, indexing="ij")).reshape(2, -1)
    if sites.auxiliary_coordinates.size:
        all_knots = knot_offsets[:, :, np.newaxis] + lower_knots[:, np.newaxis]
        unique_knots, knot_indices = _find_unique_pairs(all_knots.reshape(2, -1).T)
        knot_cells = np.round(unique_knots * knot_spacing / geometry.cell_size).astype(int)
        knot_coordinates = geometry.build_field_sites(knot_cells).auxiliary_coordinates
        for point_values, knot_values in zip(sites.auxiliary_coordinates.T, knot_coordinates.T, strict=True):
            lags = knot_values[knot_indices].reshape(squared_distances.shape) - point_values
            squared_distances += np.square(lags / knot_spacing)

    # The taper keeps a field continuous where a knot leaves the support.
    taper = (1 - (south / _SUPPORT_RADIUS) ** 2) - (east / _SUPPORT_RADIUS) ** 2
    np.putmask(squared_distances, taper <= 0, np.inf)
    squared_distances -= squared_distances.min(axis=(0, 1))  # Otherwise all weights could underflow.
    squared_distances.clip(0, _MAX_SQUARED_DISTANCE, out=squared_distances)
    squared_distances /= -2 * _KERNEL_STD**2
    weights = np.exp(squared_distances, out=squared_distances)
    weights *= taper
    weights -= _MIN_RELATIVE_WEIGHT * weights.max(axis=(0, 1))

    weights = weights.reshape(-1, len(point_indices))
    rows, columns = np.divmod(np.flatnonzero((weights > 0).T), len(weights))
    weights = weights[columns, rows]
    weights *= np.sqrt(fractions[point_indices] / np.bincount(rows, np.square(weights)))[rows]
    knots = lower_knots.take(rows, axis=1) + knot_offsets.take(columns, axis=1)
    return _index_knots(level, knots.T, point_indices[rows], weights, len(cells))


def _index_knots(
    level: int, knots: IntArray, point_indices: IntArray, weights: FloatArray, point_count: int
) -> _KnotWeights:
    """Arrange the `weights` of `knots` `(entry_count, 2)` at the ascending `point_indices` by block of noise."""
    blocks = knots // _NOISE_BLOCK_SIZE
    remainders = knots - blocks * _NOISE_BLOCK_SIZE
    noise_blocks, block_indices = _find_unique_pairs(blocks)
    columns = (block_indices * _NOISE_BLOCK_SIZE + remainders[:, 0]) * _NOISE_BLOCK_SIZE + remainders[:, 1]
    row_starts = np.searchsorted(point_indices, np.arange(point_count + 1))
    shape = (point_count, len(noise_blocks) * _NOISE_BLOCK_SIZE**2)
    return _KnotWeights(level, noise_blocks, csr_array((weights.astype(np.float32), columns, row_starts), shape))


def _find_unique_pairs(pairs: IntArray) -> tuple[IntArray, IntArray]:
    """Return `np.unique(pairs, axis=0, return_inverse=True)` without sorting, by marking their bounding box."""
    origin = pairs.min(axis=0)
    rows, columns = (pairs - origin).T
    is_present = np.zeros((rows.max() + 1, columns.max() + 1), dtype=bool)
    is_present[rows, columns] = True
    ranks = is_present.cumsum().reshape(is_present.shape) - 1
    return np.argwhere(is_present) + origin, ranks[rows, columns]
