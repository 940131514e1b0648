"""The incremental greedy selection of stops, against a brute-force reference."""

import numpy as np
from scipy.spatial.distance import cdist

from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.sampling.acquisition import CandidatePoints, suggest_stops


def compute_reference_gains(points, sample_coordinates, stop_indices):
    coordinates = points.coordinates_m
    initial_distances = cdist(coordinates, sample_coordinates).min(axis=1)
    observed_coordinates = np.concatenate([sample_coordinates, coordinates[stop_indices]])
    distances = cdist(coordinates, observed_coordinates).min(axis=1) + 1e-300
    uncertainty = (1.01 - points.probabilities.max(axis=1)) * distances / initial_distances
    weights = np.maximum(0, 1 - cdist(coordinates, coordinates) / distances)
    return uncertainty * (weights @ uncertainty)


def test_suggest_stops_selects_highest_gain_at_each_step():
    generator = np.random.default_rng(0)
    points = CandidatePoints(generator.random((900, 2)), generator.dirichlet([1, 1, 1], 900))
    sample_coordinates = generator.random((12, 2))
    stop_indices, _ = suggest_stops(points, points, sample_coordinates, 25, Feedback())

    assert len(stop_indices) == 25
    for rank, stop_index in enumerate(stop_indices):
        expected_gains = compute_reference_gains(points, sample_coordinates, stop_indices[:rank])
        assert expected_gains[stop_index] > 0.999 * expected_gains.max()
