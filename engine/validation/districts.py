"""Districts of occurrences, which are held out whole, and the skill of a prospectivity map on them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.stats import percentileofscore

from ..core.arrays import FloatArray, IntArray
from ..core.samples import TrainingSet
from ..core.spatial_grouping import partition_points

_DISTANCE_FRACTION = 0.05  # Of the square root of the area.
_MAX_SPACING_FRACTION = 0.5  # Of the mean spacing. Scattered occurrences would chain into one district above about 1.
_MAX_FOLD_COUNT = 8
_SKILL_Z_SCORE = 1.96
# The variance of a uniform percentile, doubled because each district is both scored and used to score the others.
_NULL_VARIANCE = 2 * 100**2 / 12


def select_district_distance(occurrences: TrainingSet) -> float:
    """Return the default distance in metres within which two of `occurrences` belong to one district."""
    fraction = min(_DISTANCE_FRACTION * np.sqrt(len(occurrences)), _MAX_SPACING_FRACTION)
    return float(f"{fraction * occurrences.sample_spacing_m:.2g}")


@dataclass(frozen=True)
class Districts:
    """Single-linkage clusters of occurrences. Each array has one row for each occurrence."""

    coordinates_m: FloatArray
    distance_m: float
    labels: IntArray  # From 0.
    folds: IntArray  # From 0.

    @classmethod
    def from_coordinates(cls, coordinates_m: FloatArray, distance_m: float, seed: int) -> Self:
        """Cluster `coordinates_m`, and assign the districts to the folds in turn, from the largest to the smallest.

        A single district is divided into compact folds, which serve the fit but are no test of it.
        """
        pairs = KDTree(coordinates_m).query_pairs(distance_m, output_type="ndarray")
        graph = sparse.coo_array((np.ones(len(pairs), bool), pairs.T), shape=(len(coordinates_m),) * 2)
        district_count, labels = connected_components(graph, directed=False)
        if district_count == 1:
            folds = np.empty_like(labels)
            for fold, indices in enumerate(partition_points(coordinates_m, math.ceil(len(labels) / _MAX_FOLD_COUNT))):
                folds[indices] = fold
            return cls(coordinates_m, distance_m, labels, folds)
        order = np.lexsort((np.random.default_rng(seed).random(district_count), -np.bincount(labels)))
        return cls(coordinates_m, distance_m, labels, np.argsort(order)[labels] % _MAX_FOLD_COUNT)

    def __len__(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def weights(self) -> FloatArray:
        """Declustering weights, with which a district of n occurrences counts as √n independent ones."""
        return 1 / np.sqrt(np.bincount(self.labels))[self.labels]

    def compute_distance_percentiles(self, reference_coordinates_m: FloatArray) -> FloatArray:
        """Return the held-out percentiles of a map that ranks the area by its distance to the nearest occurrence."""
        percentiles = np.empty(len(self.folds))
        for fold in np.unique(self.folds):
            is_held_out = self.folds == fold
            tree = KDTree(self.coordinates_m[~is_held_out])
            reference_distances, _ = tree.query(reference_coordinates_m)
            distances, _ = tree.query(self.coordinates_m[is_held_out])
            percentiles[is_held_out] = 100 - percentileofscore(reference_distances, distances, kind="mean")
        return percentiles

    def has_skill(self, held_out_percentiles: FloatArray) -> bool:
        """Return whether `held_out_percentiles` exceed chance, in a one-sided test with independent districts."""
        district_weights = np.bincount(self.labels, self.weights)
        standard_error = np.sqrt(_NULL_VARIANCE * (district_weights**2).sum()) / district_weights.sum()
        return bool(np.average(held_out_percentiles, weights=self.weights) > 50 + _SKILL_Z_SCORE * standard_error)
