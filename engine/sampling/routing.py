"""The round trip of limited length that has the highest total gain.

This is the orienteering problem, with prizes that decrease as nearby stops are selected. A tour is built by cheapest
insertion of the candidate with the highest ratio of gain to cost, with 2-opt after each insertion. The heuristic is
restarted from several first stops and with several fixed costs per stop, and the best tour is returned.
"""

from copy import copy
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..core.arrays import FloatArray, IntArray
from ..runtime.feedback import Feedback
from .acquisition import AcquisitionScores, CandidatePoints, UncertaintyState, build_uncertainty_states

START_NODE = 0
FIRST_CANDIDATE_NODE = 1  # The node of a candidate is its index plus this.
MAX_ROUTE_STOPS = 200
MAX_ROUTE_CANDIDATES = 3000  # In the routing graph.
_MAX_SHORTLIST_SIZE = 500  # Candidates in the distance matrix.
_MAX_SCORED_CELL_COUNT = 4000
_RELATIVE_STOP_COSTS = (0.1, 0.5, 2.0)  # In mean leg lengths of a tour with the maximum length and number of stops.
_FIRST_STOP_COUNT = 8
_MIN_RELATIVE_GAIN = 0.01  # As a fraction of the highest gain on the tour.
_MIN_RELATIVE_SAVING = 1e-9  # As a fraction of the tour's length.
_EDGE_LENGTH_EPSILON_M = 1e-9  # A sparse graph treats a length of 0 as no edge.


class ShortestPaths:
    """Dijkstra's algorithm on an undirected graph with straight edges."""

    def __init__(self, coordinates_m: FloatArray, edges: IntArray) -> None:
        """Build the graph from the nodes' `coordinates_m` (node_count, 2) and distinct `edges` (edge_count, 2)."""
        sources, targets = edges.astype(np.int32).T  # SciPy 1.11's graph routines require 32-bit indices.
        lengths_m = np.hypot(*(coordinates_m[sources] - coordinates_m[targets]).T) + _EDGE_LENGTH_EPSILON_M
        node_count = len(coordinates_m)
        directed_graph = sparse.csr_array((lengths_m, (sources, targets)), shape=(node_count, node_count))
        self._graph = directed_graph.maximum(directed_graph.T)

    def compute_distances(self, source: int, max_distance_m: float) -> FloatArray:
        """Return the distance from `source` to every node, or infinity where it exceeds `max_distance_m`."""
        return dijkstra(self._graph, indices=source, limit=max_distance_m)

    def find_path(self, source: int, target: int) -> IntArray:
        """Return the nodes of the shortest path, including `source` and `target`."""
        _, next_nodes = dijkstra(self._graph, indices=target, return_predecessors=True)
        path = [source]
        while path[-1] != target:
            path.append(next_nodes[path[-1]])
        return np.array(path)


class _Tour(NamedTuple):
    stop_indices: IntArray
    total_gain: float


def plan_tour(
    cells: CandidatePoints,
    candidates: CandidatePoints,
    sample_coordinates_m: FloatArray,
    shortest_paths: ShortestPaths,
    max_stop_count: int,
    max_length_m: float,
    feedback: Feedback,
) -> tuple[IntArray, FloatArray]:
    """Return the indices of the `candidates` on the best tour in visiting order, and their gains.

    The gain of a stop is what it adds to the stops of higher gain. Both arrays are empty if no candidate is reachable.
    """
    candidate_nodes = FIRST_CANDIDATE_NODE + np.arange(len(candidates.coordinates_m))
    start_distances_m = shortest_paths.compute_distances(START_NODE, max_length_m / 2)[candidate_nodes]
    cell_state, candidate_state = build_uncertainty_states(cells, candidates, sample_coordinates_m)
    feasible_indices = np.flatnonzero(np.isfinite(start_distances_m) & (candidate_state.sample_distance_m > 0))
    if len(feasible_indices) == 0:
        return feasible_indices, np.empty(0)

    # The shortlist is a weighted sample instead of the best candidates, since a poor one may cost almost no detour.
    weights = candidates.uncertainty * candidate_state.sample_distance_m
    shortlist = feasible_indices[_sample_without_replacement(weights[feasible_indices], _MAX_SHORTLIST_SIZE)]
    candidate_state = candidate_state[shortlist]
    nodes = np.r_[START_NODE, candidate_nodes[shortlist]]
    distances_m = _compute_distance_matrix(shortest_paths, nodes, max_length_m, feedback)

    cell_state = _select_scored_cells(cell_state, candidate_state.coordinates_m)
    scores = AcquisitionScores(cell_state, candidate_state)
    stop_indices = _search_tours(scores, distances_m, max_stop_count, max_length_m, feedback).stop_indices
    gains_by_position = dict(AcquisitionScores(cell_state, candidate_state[stop_indices]).iter_best_stops())
    return shortlist[stop_indices], np.array([gains_by_position[position] for position in range(len(stop_indices))])


def _sample_without_replacement(weights: FloatArray, max_count: int) -> IntArray:
    """Return the indices of a weighted random sample, by the exponential keys of Efraimidis and Spirakis."""
    keys = np.random.default_rng(0).exponential(size=len(weights)) / weights
    return np.argsort(keys)[:max_count]


def _compute_distance_matrix(
    shortest_paths: ShortestPaths, nodes: IntArray, max_length_m: float, feedback: Feedback
) -> FloatArray:
    """Return the distances between `nodes`. A pair that cannot be on one tour gets a prohibitive but finite one."""
    distances_m = np.empty((len(nodes), len(nodes)))
    for index, node in enumerate(nodes):
        feedback.report_progress(0.5 * index / len(nodes))
        distances_m[index] = shortest_paths.compute_distances(node, max_length_m / 2)[nodes]
    return np.minimum(distances_m, 2 * max_length_m)


def _select_scored_cells(cell_state: UncertaintyState, candidate_coordinates_m: FloatArray) -> UncertaintyState:
    """Subsample the cells, preferring those that are nearer to the candidates' bounding box than to any sample."""
    offsets_below_m = candidate_coordinates_m.min(axis=0) - cell_state.coordinates_m
    offsets_above_m = cell_state.coordinates_m - candidate_coordinates_m.max(axis=0)
    box_offsets_m = np.maximum(offsets_below_m, offsets_above_m).clip(min=0)
    is_out_of_range = np.hypot(*box_offsets_m.T) >= cell_state.sample_distance_m
    return cell_state[np.argsort(is_out_of_range, kind="stable")[:_MAX_SCORED_CELL_COUNT]]


def _search_tours(
    scores: AcquisitionScores, distances_m: FloatArray, max_stop_count: int, max_length_m: float, feedback: Feedback
) -> _Tour:
    """Build one tour for each combination of a first stop and a cost per stop, and return the best."""
    best_stops = [index for index, _ in islice(copy(scores).iter_best_stops(), _FIRST_STOP_COUNT)]
    restarts = list(product([None, *best_stops], _RELATIVE_STOP_COSTS))
    tours = []
    for restart_index, (first_stop, relative_stop_cost) in enumerate(restarts):
        feedback.report_progress(0.5 + 0.5 * restart_index / len(restarts))
        stop_cost_m = relative_stop_cost * max_length_m / max_stop_count
        tours.append(_build_tour(copy(scores), distances_m, max_stop_count, max_length_m, first_stop, stop_cost_m))
    return max(tours, key=lambda tour: tour.total_gain)


def _build_tour(
    scores: AcquisitionScores,
    distances_m: FloatArray,
    max_stop_count: int,
    max_length_m: float,
    first_stop: int | None,
    stop_cost_m: float,
) -> _Tour:
    """Build a tour by cheapest insertion, starting with `first_stop` if it is feasible. This modifies `scores`."""
    nodes: IntArray = np.array([START_NODE, START_NODE])
    candidate_distances_m = distances_m[:, FIRST_CANDIDATE_NODE:]
    total_gain = 0.0
    max_gain = 0.0
    for _ in range(max_stop_count):
        leg_starts = nodes[:-1]
        leg_ends = nodes[1:]
        leg_lengths_m = distances_m[leg_starts, leg_ends]
        # (leg_count, candidate_count)
        detours_m = candidate_distances_m[leg_starts] + candidate_distances_m[leg_ends] - leg_lengths_m[:, np.newaxis]
        min_detours_m = detours_m.min(axis=0)
        gains = scores.compute_gains()
        is_eligible = (leg_lengths_m.sum() + min_detours_m <= max_length_m) & (gains > _MIN_RELATIVE_GAIN * max_gain)
        ratios = np.where(is_eligible, gains / (min_detours_m + stop_cost_m), 0)
        if not ratios.any():
            break

        stop = first_stop if first_stop is not None and ratios[first_stop] != 0 else int(ratios.argmax())
        cheapest_leg = detours_m[:, stop].argmin()
        nodes = improve_tour_2opt(np.insert(nodes, cheapest_leg + 1, FIRST_CANDIDATE_NODE + stop), distances_m)
        total_gain += gains[stop]
        max_gain = max(max_gain, gains[stop])
        scores.select_stop(stop)
    return _Tour(nodes[1:-1] - FIRST_CANDIDATE_NODE, total_gain)


def improve_tour_2opt(tour: IntArray, distances: FloatArray) -> IntArray:
    """Return the closed `tour` after best-improvement 2-opt: reverse a part of it for as long as that shortens it."""
    tour = tour.copy()
    while True:
        leg_starts = tour[:-1]
        leg_ends = tour[1:]
        leg_lengths = distances[leg_starts, leg_ends]
        # A move replaces two legs that are not adjacent by one between their starts and one between their ends.
        removed_lengths = leg_lengths[:, np.newaxis] + leg_lengths
        start_distances = distances[np.ix_(leg_starts, leg_starts)]
        end_distances = distances[np.ix_(leg_ends, leg_ends)]
        savings = np.triu(removed_lengths - start_distances - end_distances, k=2)
        first_leg, second_leg = np.unravel_index(savings.argmax(), savings.shape)
        if savings[first_leg, second_leg] <= _MIN_RELATIVE_SAVING * leg_lengths.sum():
            return tour
        tour[first_leg + 1 : second_leg + 1] = tour[second_leg:first_leg:-1]
