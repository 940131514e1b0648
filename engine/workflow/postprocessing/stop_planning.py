"""Selection of the next stops for a finished run, either as a ranked list or as a round trip."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...core.arrays import FloatArray, IntArray
from ...io.grid import Grid
from ...runs.directory import RunDirectory
from ...runs.samples import read_sample_table
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...sampling.acquisition import CandidatePoints, suggest_stops
from ...sampling.routing import (
    FIRST_CANDIDATE_NODE,
    MAX_ROUTE_CANDIDATES,
    MAX_ROUTE_STOPS,
    START_NODE,
    ShortestPaths,
    plan_tour,
)
from ...sampling.routing_graph import RoutingGraph
from ...sampling.search_region import SearchRegion
from ...settings.postprocessing import NextStopsSettings
from .sampling_objectives import SamplingObjective, get_target_class_names
from .stop_candidates import StopConstraints, subsample_cells

MIN_TARGET_UNCERTAINTY = 0.05  # Required of a candidate if the objective is one unit or contact.
ROUTE_LENGTH_TOLERANCE = 0.001  # The fraction by which a survey projection can understate a true distance.


@dataclass(frozen=True)
class RouteSegment:
    """A part of a leg that is either entirely on roads or entirely off them."""

    leg_number: int  # The number of the stop that the leg leads to, from 1. The last leg returns to the start.
    is_on_road: bool
    xy: FloatArray  # (vertex_count, 2)
    length_m: float


@dataclass(frozen=True)
class StopPlan:
    cells: IntArray  # (stop_count, 2) In the order of `route` or, if that is empty, of descending gain.
    gains: FloatArray  # (stop_count,)
    route: list[RouteSegment]


@dataclass(frozen=True)
class _SelectionProblem:
    points_of_interest: CandidatePoints
    candidates: CandidatePoints
    candidate_cells: IntArray  # (candidate_count, 2)
    sample_coordinates_m: FloatArray  # (sample_count, 2)


def build_search_region(settings: NextStopsSettings, grid: Grid) -> SearchRegion | None:
    """Validate the route options in `settings`, and return the route's region, or None if no route is requested."""
    if not settings.start and settings.distance is None:
        return None
    if len(settings.start) != 2 or settings.distance is None:
        raise UserError(tr("A route needs both a start, as X and Y in the map's CRS, and a length (--distance)."))
    if settings.count > MAX_ROUTE_STOPS:
        message = tr("“Stops” is {count}, but a route takes at most {limit}. Ask for fewer.")
        raise UserError(message.format(count=settings.count, limit=MAX_ROUTE_STOPS))

    start_xy = _wrap_start_longitude(settings.start, grid)
    start_position = grid.to_fractional_cells(start_xy)[0]
    row_offset_m, column_offset_m = (start_position - start_position.clip(0, grid.shape)) * grid.cell_size_m
    if np.hypot(row_offset_m, column_offset_m) > settings.distance / 2:
        message = tr(
            "The start is too far from the map for a round trip of {distance:,.0f} m. Give it in the map's CRS, in "
            "which X runs from {west:.8g} to {east:.8g} and Y from {south:.8g} to {north:.8g}."
        )
        west, south, east, north = grid.bounds
        raise UserError(message.format(distance=settings.distance, west=west, south=south, east=east, north=north))
    return SearchRegion(grid, start_xy, radius_m=(1 - ROUTE_LENGTH_TOLERANCE) * settings.distance / 2)


def _wrap_start_longitude(start_xy: tuple[float, ...], grid: Grid) -> FloatArray:
    """Return `start_xy`, shifted by one longitude period if that brings it nearer to a geographic `grid`."""

    def compute_centre_distance(wrapped_grid: Grid) -> float:
        west, _, east, _ = wrapped_grid.bounds
        return abs((west + east) / 2 - start_xy[0])

    nearest_grid = min(grid.wrapped_grids, key=compute_centre_distance)
    return np.add(start_xy, (grid.transform[0] - nearest_grid.transform[0], 0))


def plan_stops(
    run_directory: RunDirectory,
    objective: SamplingObjective,
    search_region: SearchRegion | None,
    settings: NextStopsSettings,
    feedback: Feedback,
) -> StopPlan:
    """Select up to `settings.count` stops, on a round trip within `search_region` unless that is None."""
    feedback.start_stage(tr("Reading the map"), 0.6 if search_region is None else 0.4)
    constraints = StopConstraints.from_settings(settings, run_directory.grid, search_region, feedback)
    problem = _build_selection_problem(run_directory, objective, constraints, settings, feedback)

    feedback.start_stage(tr("Choosing stops"), 1)
    if search_region is not None:
        return _plan_round_trip(problem, search_region, constraints, settings, feedback)
    stop_indices, gains = suggest_stops(
        problem.points_of_interest, problem.candidates, problem.sample_coordinates_m, settings.count, feedback
    )
    if len(stop_indices) < settings.count:
        feedback.warn(tr("There is room for only {count} stops.").format(count=len(stop_indices)))
    return StopPlan(problem.candidate_cells[stop_indices], gains, route=[])


def format_route_summary(route: list[RouteSegment]) -> str:
    total_length_m = sum(segment.length_m for segment in route)
    off_road_length_m = sum(segment.length_m for segment in route if not segment.is_on_road)
    message = tr(
        "The round trip is {total:,.0f} m. Of that, {straight:,.0f} m are straight lines, which follow no road and "
        "take no account of slopes, water or vegetation."
    )
    return message.format(total=total_length_m, straight=off_road_length_m)


def _build_selection_problem(
    run_directory: RunDirectory,
    objective: SamplingObjective,
    constraints: StopConstraints,
    settings: NextStopsSettings,
    feedback: Feedback,
) -> _SelectionProblem:
    samples = read_sample_table(run_directory)
    sampled_cells = samples.cells[samples.is_field_sample]
    cells_of_interest, candidate_cells = subsample_cells(objective, constraints, sampled_cells, feedback)
    if len(candidate_cells) == 0:
        raise _make_unreachable_error(settings)

    # One call for both sets reads each raster tile only once.
    probabilities = objective.sample_outcome_probabilities(np.concatenate([cells_of_interest, candidate_cells]))
    cell_size_m = run_directory.grid.cell_size_m
    points_of_interest = CandidatePoints(cells_of_interest * cell_size_m, probabilities[: len(cells_of_interest)])
    candidates = CandidatePoints(candidate_cells * cell_size_m, probabilities[len(cells_of_interest) :])

    if target_names := get_target_class_names(settings):
        is_uncertain = candidates.probabilities.min(axis=1) >= MIN_TARGET_UNCERTAINTY
        if not is_uncertain.any():
            message = tr("No accessible cell is uncertain about {names}. Aim at another unit or contact.")
            raise UserError(message.format(names=format_list(target_names)))
        candidates = candidates[is_uncertain]
        candidate_cells = candidate_cells[is_uncertain]
    return _SelectionProblem(points_of_interest, candidates, candidate_cells, sampled_cells * cell_size_m)


def _plan_round_trip(
    problem: _SelectionProblem,
    search_region: SearchRegion,
    constraints: StopConstraints,
    settings: NextStopsSettings,
    feedback: Feedback,
) -> StopPlan:
    candidate_xy = search_region.grid.get_cell_centres(problem.candidate_cells[:MAX_ROUTE_CANDIDATES])
    graph = RoutingGraph(search_region, candidate_xy, constraints.roads, constraints.access, feedback)
    shortest_paths = ShortestPaths(graph.coordinates_m, graph.edges)
    stop_indices, gains = plan_tour(
        problem.points_of_interest,
        problem.candidates[:MAX_ROUTE_CANDIDATES],
        problem.sample_coordinates_m,
        shortest_paths,
        max_stop_count=settings.count,
        max_length_m=2 * search_region.radius_m,
        feedback=feedback,
    )
    if len(stop_indices) == 0:
        raise _make_unreachable_error(settings)

    tour_nodes = np.r_[START_NODE, FIRST_CANDIDATE_NODE + stop_indices, START_NODE]
    route = []
    for leg_number, (source, target) in enumerate(pairwise(tour_nodes), start=1):
        for is_on_road, nodes in graph.split_path(shortest_paths.find_path(source, target), feedback):
            length_m = np.hypot(*np.diff(graph.coordinates_m[nodes], axis=0).T).sum()
            route.append(RouteSegment(leg_number, is_on_road, graph.xy[nodes], length_m))
    feedback.info(format_route_summary(route))
    return StopPlan(problem.candidate_cells[stop_indices], gains, route)


def _make_unreachable_error(settings: NextStopsSettings) -> UserError:
    if settings.start:
        message = tr(
            "No stop is within reach on a round trip of {distance:,.0f} m. Lengthen it, move the start, or check that "
            "the roads and the accessible ground lead from there to the area."
        )
        return UserError(message.format(distance=settings.distance))
    if settings.area:
        return UserError(tr("No unsampled cell of the area aimed at is within reach. Check that it is on the map."))
    return UserError(tr("No unsampled cell of the map is within reach. Check the access and road layers."))
