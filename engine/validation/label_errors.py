"""Ranking of samples by how likely their class label is to be wrong."""

import numpy as np
from scipy.spatial import cKDTree

from ..core.arrays import FloatArray, IntArray
from ..core.samples import TrainingSet

_NEIGHBOUR_COUNT = 12
_SMOOTHING = 0.01  # Added to probabilities, because a few dozen trees or neighbours cannot rule out a class.
_CANDIDATE_VOTE_EXPONENTS = (0, 0.25, 0.5, 0.75, 1)


def rank_label_errors(samples: TrainingSet, held_out_probabilities: FloatArray) -> IntArray:
    """Return ranks (sample_count,), where 1 is the most likely error.

    A fold holds out a sample together with its neighbours, which are the best evidence of its class.
    `held_out_probabilities` (sample_count, class_count) are therefore multiplied by the neighbours' vote, raised to
    the exponent that maximises the likelihood of the labels.
    """
    votes = _compute_neighbour_votes(samples) + _SMOOTHING

    def compute_label_probabilities(vote_exponent: float) -> FloatArray:
        pooled = (held_out_probabilities + _SMOOTHING) * votes**vote_exponent
        return pooled[np.arange(len(samples)), samples.target] / pooled.sum(axis=1)

    candidates = (compute_label_probabilities(exponent) for exponent in _CANDIDATE_VOTE_EXPONENTS)
    label_probabilities = max(candidates, key=lambda probabilities: np.log(probabilities).sum())
    # Every model predicts a rare class badly, so the probabilities are partly corrected for class size.
    class_sizes = np.bincount(samples.target)
    plausibility = label_probabilities / np.sqrt(class_sizes)[samples.target]
    return np.argsort(np.argsort(plausibility, kind="stable")) + 1


def _compute_neighbour_votes(samples: TrainingSet) -> FloatArray:
    """Return the class proportions (sample_count, class_count) of the neighbours, by inverse squared distance."""
    coordinates_m = samples.coordinates_m
    distances, neighbours = cKDTree(coordinates_m).query(coordinates_m, k=min(_NEIGHBOUR_COUNT + 1, len(samples)))
    # Samples of one group, such as a polygon or a drill hole, are not independent evidence for each other.
    is_same_group = samples.groups[neighbours] == samples.groups[:, np.newaxis]
    weights = np.where(is_same_group, np.inf, distances) ** -2.0
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    votes = np.zeros((len(samples), len(samples.class_names)), np.float32)
    np.add.at(votes, (np.arange(len(samples))[:, np.newaxis], samples.target[neighbours]), weights)
    return votes
