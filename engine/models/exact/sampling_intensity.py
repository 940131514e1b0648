"""Correction for samples that were stratified by class, as when each unit gets the same number of stations.

A model that is fitted to such samples multiplies each class's probability by its sampling intensity, as in a
case-control study, so the intensity is estimated and divided out. Only local contrasts count: a cluster or a traverse
is dense in every class that it covers, which causes no bias.
"""

import numpy as np
from scipy.spatial import KDTree

from ...core.arrays import FloatArray
from ...core.samples import TrainingSet

_DENSITY_NEIGHBOUR_RANK = 3  # The distance to this neighbour gives the density at a sample.
_LOCAL_SAMPLE_COUNT = 31  # A sample is compared with this many, itself included.
_VARIANCE_INFLATION = 4  # Adjacent samples share neighbours, so the errors of their densities are correlated.
_POISSON_VARIANCE = 0.4  # Of the log density among random points: the trigamma function of the neighbour's rank.


def estimate_log_intensities(samples: TrainingSet) -> FloatArray:
    """Return each class's log sampling intensity `(class_count,)` relative to the classes around it.

    This is a ridge regression of the log density on the class, both as deviations from their local means. The ridge
    is estimated by the method of moments, so the result is 0 unless the classes differ by more than chance. A
    density is blurred across contacts, so narrow units are corrected only in part.
    """
    class_count = len(samples.class_names)
    independent_samples = samples.evaluation_samples
    _, first_indices = np.unique(independent_samples.groups, return_index=True)  # An outcrop counts once.
    independent_samples = independent_samples.select_rows(np.sort(first_indices))
    if len(independent_samples) < _LOCAL_SAMPLE_COUNT + class_count:
        return np.zeros(class_count)

    coordinates_m = independent_samples.coordinates_m
    distances, neighbours = KDTree(coordinates_m).query(coordinates_m, k=_LOCAL_SAMPLE_COUNT)
    columns = np.column_stack([-2 * np.log(distances[:, _DENSITY_NEIGHBOUR_RANK]), independent_samples.encoded_target])
    deviations = columns - sum(columns[indices] for indices in neighbours.T) / _LOCAL_SAMPLE_COUNT
    log_densities = deviations[:, 0]
    indicators = deviations[:, 1:]

    gram_matrix = indicators.T @ indicators
    cross_products = indicators.T @ log_densities
    explained_sum = cross_products @ np.linalg.pinv(gram_matrix, hermitian=True) @ cross_products
    residual_variance = (log_densities @ log_densities - explained_sum) / (len(columns) - class_count)
    # Overdispersion shows small clusters, such as a detailed survey, whose samples are far from independent.
    overdispersion = max(residual_variance / _POISSON_VARIANCE, 1)
    noise_variance = _VARIANCE_INFLATION * overdispersion**2 * residual_variance
    excess = cross_products @ cross_products - noise_variance * gram_matrix.trace()
    if excess <= 0 or noise_variance <= 0:
        return np.zeros(class_count)
    prior_variance = excess / np.square(gram_matrix).sum()
    return np.linalg.solve(gram_matrix + noise_variance / prior_variance * np.eye(class_count), cross_products)
