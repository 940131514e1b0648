"""The accuracy gained by planned round trips on foot, compared with walking to the top-ranked stops.

    ./run python benchmarks/traverses.py DATA/diamantina DATA/lapland DATA/hamersley

The directories and the scoring are those of campaign.py. After 100 random samples, each of five days has a random start
and at most 20 stops, and is followed by a refit. "top-ranked" ranks the reachable stops and visits as many from the top
as fit into half the side of the map, in an order improved by 2-opt. Its distance on each day is the limit for the other
strategies. "skipping" is a stronger baseline, which skips a stop that does not fit and tries the rest.
"""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from campaign import (
    INITIAL_SAMPLE_COUNT,
    INITIAL_SAMPLE_INDICES,
    TEST_CELL_COUNT,
    compute_standard_error,
    fit_and_score,
    load_cell_pool,
)
from common import create_parser, print_header, print_row
from scipy.spatial.distance import cdist

from exactforest.engine.io.grid import Grid
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.sampling.acquisition import suggest_stops
from exactforest.engine.sampling.routing import MAX_ROUTE_CANDIDATES, ShortestPaths, improve_tour_2opt, plan_tour
from exactforest.engine.sampling.routing_graph import RoutingGraph
from exactforest.engine.sampling.search_region import SearchRegion

DAY_COUNT = 5
MAX_STOPS_PER_DAY = 20
REFERENCE_STRATEGY = "top-ranked"
METRIC_GRID = Grid(transform=(0, 1, 0, 0, 0, -1), shape=(1, 1), crs="")  # Its coordinates are already in metres.


class CampaignResult(NamedTuple):
    accuracy_gain: float
    stop_count: int
    # Distance walked divided by the limit: over all days, and on the day with the highest ratio.
    total_length_ratio: float
    max_length_ratio: float


def compute_tour_length(start_m, stop_coordinates_m):
    legs = np.diff([start_m, *stop_coordinates_m, start_m], axis=0)
    return np.hypot(legs[:, 0], legs[:, 1]).sum()


def select_planned_stops(map_points, candidates, sample_coordinates_m, start_m, max_length_m):
    region = SearchRegion(METRIC_GRID, start_m, radius_m=max_length_m / 2)
    candidates = candidates[:MAX_ROUTE_CANDIDATES]
    graph = RoutingGraph(region, candidates.coordinates_m, roads=None, access=None, feedback=Feedback())
    shortest_paths = ShortestPaths(graph.coordinates_m, graph.edges)
    stop_indices, _ = plan_tour(
        map_points, candidates, sample_coordinates_m, shortest_paths, MAX_STOPS_PER_DAY, max_length_m, Feedback()
    )
    return stop_indices


def select_ranked_stops(map_points, candidates, sample_coordinates_m, start_m, max_length_m, *, allow_skipping):
    """Build a tour by cheapest insertion with 2-opt, taking the stops in the order of their rank."""
    ranked_indices, _ = suggest_stops(map_points, candidates, sample_coordinates_m, MAX_STOPS_PER_DAY, Feedback())
    node_coordinates_m = np.vstack([start_m, candidates.coordinates_m[ranked_indices]])
    distances_m = cdist(node_coordinates_m, node_coordinates_m)

    def compute_length(nodes):
        return compute_tour_length(start_m, node_coordinates_m[nodes])

    tour = np.array([0, 0])  # Node 0 is the start.
    for node in range(1, len(node_coordinates_m)):
        extended_tours = (improve_tour_2opt(np.insert(tour, index, node), distances_m) for index in range(1, len(tour)))
        shortest_tour = min(extended_tours, key=compute_length)
        if compute_length(shortest_tour) <= max_length_m:
            tour = shortest_tour
        elif not allow_skipping:
            break
    return ranked_indices[tour[1:-1] - 1]


# Each function returns indices into `candidates`, in visiting order. `REFERENCE_STRATEGY` must be first.
STRATEGIES = {
    REFERENCE_STRATEGY: partial(select_ranked_stops, allow_skipping=False),
    "route": select_planned_stops,
    "skipping": partial(select_ranked_stops, allow_skipping=True),
}


def simulate_campaigns(area_directory, seed, relative_length):
    """Return {strategy name: `CampaignResult`}. `relative_length` limits a day's tour, in sides of the map."""
    pool = load_cell_pool(area_directory, seed)
    coordinates_m = pool.coordinates_m
    map_side_m = np.sqrt(np.ptp(coordinates_m, axis=0).prod())
    max_lengths_m = np.full(DAY_COUNT, relative_length * map_side_m)
    initial_points, initial_accuracy = fit_and_score(pool, INITIAL_SAMPLE_INDICES, seed)

    results = {}
    for strategy_name, select_stops in STRATEGIES.items():
        sample_indices = INITIAL_SAMPLE_INDICES
        map_points = initial_points
        lengths_m = []
        for start_m, max_length_m in zip(coordinates_m[-DAY_COUNT:], max_lengths_m, strict=True):
            reachable_indices = np.flatnonzero(cdist([start_m], coordinates_m)[0] <= max_length_m / 2)
            candidate_indices = np.setdiff1d(reachable_indices[reachable_indices >= TEST_CELL_COUNT], sample_indices)
            candidates = map_points[candidate_indices]
            selection = select_stops(map_points, candidates, coordinates_m[sample_indices], start_m, max_length_m)
            stop_indices = candidate_indices[selection]
            lengths_m.append(compute_tour_length(start_m, coordinates_m[stop_indices]))
            sample_indices = np.concatenate([sample_indices, stop_indices])
            map_points, accuracy = fit_and_score(pool, sample_indices, seed)
        if strategy_name == REFERENCE_STRATEGY:
            max_lengths_m = np.array(lengths_m)
        results[strategy_name] = CampaignResult(
            accuracy_gain=accuracy - initial_accuracy,
            stop_count=len(sample_indices) - INITIAL_SAMPLE_COUNT,
            total_length_ratio=sum(lengths_m) / sum(max_lengths_m),
            max_length_ratio=max(lengths_m / max_lengths_m),
        )
    return results


def main():
    parser = create_parser(__doc__)
    parser.add_argument("area_directories", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--length", type=float, default=0.5, help="maximum length of a trip, in sides of the map")
    arguments = parser.parse_args()

    print_header("Area", "Strategy", "Accuracy gained", "Stops", "Of the distance", "Longest trip")
    for area_directory in arguments.area_directories:
        seed_results = [simulate_campaigns(area_directory, seed, arguments.length) for seed in range(arguments.seeds)]
        for strategy_name in STRATEGIES:
            results = [strategy_results[strategy_name] for strategy_results in seed_results]
            gains = np.array([result.accuracy_gain for result in results])
            print_row(
                area_directory.name,
                strategy_name,
                f"{gains.mean():.4f} ± {compute_standard_error(gains):.4f}",
                f"{np.mean([result.stop_count for result in results]):.0f}",
                f"{np.mean([result.total_length_ratio for result in results]):.1%}",
                f"{np.max([result.max_length_ratio for result in results]):.2%}",
            )


if __name__ == "__main__":
    main()
