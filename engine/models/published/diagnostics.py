"""The arrays from which the report reproduces the figures of the paper."""

from dataclasses import dataclass

import numpy as np

from ...conditioning.ensemble import ClassMapEnsemble
from ...conditioning.signed_distances import NODATA_CLASS_INDEX, compute_signed_distances
from ...core.arrays import FloatArray

_COMPONENT_COUNT = 4


@dataclass(frozen=True)
class ConditioningDiagnostics:
    """The signed distances and the principal component scores of one class."""

    class_name: str
    signed_distances_m: FloatArray  # (row_count, column_count) in the first member; NaN at NoData cells
    cell_size_m: tuple[float, float]
    prior_scores: FloatArray  # (realisation_count, component_count)
    conditioned_scores: FloatArray  # (realisation_count, component_count)


def compute_diagnostics(
    ensemble: ClassMapEnsemble,
    class_index: int,
    class_name: str,
    member_distances: FloatArray,
    prior_weights: FloatArray,
    conditioned_weights: FloatArray,
) -> ConditioningDiagnostics:
    """Compute the diagnostics of one class.

    `member_distances` (member_count, cell_count) are its signed distances at cells spread over the map.
    `prior_weights` and `conditioned_weights` are (realisation_count, member_count).
    """
    loadings = _compute_member_loadings(member_distances)
    return ConditioningDiagnostics(
        class_name=class_name,
        signed_distances_m=_compute_distance_image(ensemble, class_index),
        cell_size_m=ensemble.cell_size_m,
        prior_scores=prior_weights @ loadings,
        conditioned_scores=conditioned_weights @ loadings,
    )


def _compute_distance_image(ensemble: ClassMapEnsemble, class_index: int) -> FloatArray:
    class_map = ensemble.predict_member(0)
    valid_mask = class_map != NODATA_CLASS_INDEX
    distances = compute_signed_distances(class_map, ensemble.class_count, ensemble.cell_size_m, np.argwhere(valid_mask))
    image = np.full(class_map.shape, np.nan, np.float32)
    image[valid_mask] = distances[class_index]
    return image * min(ensemble.cell_size_m)


def _compute_member_loadings(member_distances: FloatArray) -> FloatArray:
    """Return (member_count, component_count), which maps member weights to the leading principal component scores."""
    member_count, cell_count = member_distances.shape
    anomalies = (member_distances - member_distances.mean(axis=0)) / np.sqrt(member_count * cell_count)
    _, eigenvectors = np.linalg.eigh(anomalies.T @ anomalies)
    leading_eigenvectors = np.flip(eigenvectors, axis=1)[:, :_COMPONENT_COUNT]
    # A map with fewer cells than components leaves the last columns at 0.
    loadings = np.zeros((member_count, _COMPONENT_COUNT))
    loadings[:, : leading_eigenvectors.shape[1]] = anomalies @ leading_eigenvectors
    return loadings
