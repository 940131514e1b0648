"""Learning curves of a simulated field campaign with suggested, evenly spread and random stops.

    ./run python benchmarks/campaign.py DATA/diamantina DATA/lapland --figure docs/images/campaign.png

Each directory contains predictors.tif and truth.tif. A campaign starts from 100 random samples and adds rounds of 25,
labelled from the true map. The default method is refitted after each round, and scored on cells that are never sampled.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import create_parser, format_numbers
from scipy.spatial import KDTree

from exactforest.engine.core.arrays import AnyArray, FloatArray, IntArray
from exactforest.engine.core.constraints import Origin
from exactforest.engine.core.samples import PredictorGrid, TrainingSet
from exactforest.engine.io.raster.read import read_raster_cells
from exactforest.engine.models.registry import fit_and_condition
from exactforest.engine.predictors.stack import open_predictors
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.sampling.acquisition import CandidatePoints, suggest_stops
from exactforest.engine.settings.execution import ExecutionOptions
from exactforest.engine.settings.methods import MethodOptions
from exactforest.engine.settings.rasters import RasterInputs
from exactforest.engine.settings.sources import RasterSource

INITIAL_SAMPLE_COUNT = 100
STOPS_PER_ROUND = 25
ROUND_COUNT = 8
TOTAL_STOP_COUNT = STOPS_PER_ROUND * ROUND_COUNT
STOP_COUNTS = STOPS_PER_ROUND * np.arange(ROUND_COUNT + 1)
TEST_CELL_COUNT = 4000
CANDIDATE_CELL_COUNT = 12_000
MAX_CELLS_READ = 100_000
INITIAL_SAMPLE_INDICES = TEST_CELL_COUNT + np.arange(INITIAL_SAMPLE_COUNT)
STRATEGY_COLOURS = {"suggested": "#c2410c", "evenly spread": "#0369a1", "random": "#57534e"}


@dataclass(frozen=True)
class CellPool:
    """Valid cells in random order. The first `TEST_CELL_COUNT` are for scoring, and the rest can be sampled."""

    predictor_grid: PredictorGrid
    cells: IntArray
    coordinates_m: FloatArray
    features: FloatArray
    true_codes: AnyArray


def load_cell_pool(area_directory, seed):
    raster_inputs = RasterInputs(predictors=(RasterSource(str(area_directory / "predictors.tif")),))
    predictors = open_predictors(raster_inputs, threads=None, feedback=Feedback())
    all_cells = np.argwhere(np.ones(predictors.grid.shape, dtype=bool))
    cells = np.random.default_rng(seed).permutation(all_cells)[:MAX_CELLS_READ]
    features = predictors.read_cells(cells)
    true_codes = read_raster_cells(area_directory / "truth.tif", cells)[:, 0]
    is_valid = np.isfinite(features[:, 0]) & (true_codes > 0)
    indices = np.flatnonzero(is_valid)[: TEST_CELL_COUNT + CANDIDATE_CELL_COUNT]
    coordinates_m = predictors.predictor_grid.to_coordinates_m(cells[indices])
    return CellPool(predictors.predictor_grid, cells[indices], coordinates_m, features[indices], true_codes[indices])


def fit_and_score(pool, sample_indices, seed):
    """Fit on `sample_indices` of `pool`. Return all its cells as `CandidatePoints`, and the test accuracy."""
    rows, columns = pool.cells[sample_indices].T
    sorted_indices = sample_indices[np.lexsort((columns, rows))]
    class_codes, target = np.unique(pool.true_codes[sorted_indices], return_inverse=True)
    sample_count = len(sorted_indices)
    training_set = TrainingSet(
        cells=pool.cells[sorted_indices],
        target=target,
        is_hard_data=np.ones(sample_count, dtype=bool),
        is_training_sample=np.ones(sample_count, dtype=bool),
        groups=sorted_indices,
        origins=np.full(sample_count, Origin.FIELD),
        features=pool.features[sorted_indices],
        predictor_grid=pool.predictor_grid,
        class_names=tuple(map(str, class_codes)),
    )
    options = MethodOptions(execution=ExecutionOptions(seed=seed, threads=1))
    model = fit_and_condition("exact", training_set, options, Feedback())
    probabilities = model.predict(pool.features, pool.cells)
    is_correct = class_codes[probabilities.argmax(axis=1)] == pool.true_codes
    return CandidatePoints(pool.coordinates_m, probabilities), float(is_correct[:TEST_CELL_COUNT].mean())


def select_suggested_stops(map_points, candidates, sample_coordinates_m):
    stop_indices, _ = suggest_stops(map_points, candidates, sample_coordinates_m, STOPS_PER_ROUND, Feedback())
    return stop_indices


def select_farthest_stops(map_points, candidates, sample_coordinates_m):
    """Select stops by farthest-point sampling."""
    stop_indices = []
    for _ in range(STOPS_PER_ROUND):
        tree = KDTree(np.vstack([sample_coordinates_m, candidates.coordinates_m[stop_indices]]))
        distances, _ = tree.query(candidates.coordinates_m)
        stop_indices.append(distances.argmax())
    return np.array(stop_indices)


def select_random_stops(map_points, candidates, sample_coordinates_m):
    return np.arange(STOPS_PER_ROUND)  # `candidates` is already in random order.


# Each function returns `STOPS_PER_ROUND` indices into `candidates`.
STRATEGIES = {
    "suggested": select_suggested_stops,
    "evenly spread": select_farthest_stops,
    "random": select_random_stops,
}


def simulate_campaigns(area_directory, seed):
    """Return {strategy name: the accuracy at each of `STOP_COUNTS`}."""
    pool = load_cell_pool(area_directory, seed)
    initial_points, initial_accuracy = fit_and_score(pool, INITIAL_SAMPLE_INDICES, seed)
    curves = {}
    for strategy_name, select_stops in STRATEGIES.items():
        sample_indices = INITIAL_SAMPLE_INDICES
        map_points = initial_points
        curves[strategy_name] = [initial_accuracy]
        for _ in range(ROUND_COUNT):
            candidate_indices = np.setdiff1d(np.arange(TEST_CELL_COUNT, len(pool.cells)), sample_indices)
            stop_indices = select_stops(map_points, map_points[candidate_indices], pool.coordinates_m[sample_indices])
            sample_indices = np.concatenate([sample_indices, candidate_indices[stop_indices]])
            map_points, accuracy = fit_and_score(pool, sample_indices, seed)
            curves[strategy_name].append(accuracy)
    return curves


def compute_standard_error(values):
    """Return the standard error of the mean of `values` over axis 0, or 0 for a single value."""
    return values.std(axis=0) / np.sqrt(max(len(values) - 1, 1))


def format_required_stops(curve, target_accuracy):
    """Return the number of stops at which `curve` first reaches `target_accuracy`, interpolated between rounds."""
    running_maximum = np.maximum.accumulate(curve)
    if running_maximum[-1] < target_accuracy:
        return f"over {TOTAL_STOP_COUNT}"
    return f"{np.interp(target_accuracy, running_maximum, STOP_COUNTS):.0f}"


def compute_final_random_accuracy(strategy_curves):
    return strategy_curves["random"].mean(axis=0)[-1]


def plot_curves(area_curves, figure_path):
    """Plot `area_curves`, which is {area name: {strategy name: accuracies `(seed_count, ROUND_COUNT + 1)`}}."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * len(area_curves), 3.6), layout="constrained")
    axes_row = figure.subplots(ncols=len(area_curves), squeeze=False)[0]
    for axes, (area_name, strategy_curves) in zip(axes_row, area_curves.items(), strict=True):
        for strategy_name, curves in strategy_curves.items():
            colour = STRATEGY_COLOURS[strategy_name]
            mean = curves.mean(axis=0)
            error = compute_standard_error(curves)
            axes.plot(STOP_COUNTS, mean, "o-", color=colour, label=strategy_name, markersize=3)
            axes.fill_between(STOP_COUNTS, mean - error, mean + error, color=colour, alpha=0.15, linewidth=0)
        random_accuracy = compute_final_random_accuracy(strategy_curves)
        axes.axhline(random_accuracy, color=STRATEGY_COLOURS["random"], linestyle=":", linewidth=1)
        x_label = f"Stops after the first {INITIAL_SAMPLE_COUNT} samples"
        axes.set(title=area_name.title(), xlabel=x_label, ylabel="Accuracy")
        axes.legend(frameon=False, loc="lower right")
    figure.savefig(figure_path, dpi=100)


def print_curves(area_name, strategy_curves):
    print(f"{area_name}: accuracy after each round, then the stops that match {TOTAL_STOP_COUNT} random ones")
    random_accuracy = compute_final_random_accuracy(strategy_curves)
    for strategy_name, curves in strategy_curves.items():
        mean_curve = curves.mean(axis=0)
        required_stops = format_required_stops(mean_curve, random_accuracy)
        print(f"  {strategy_name:14}", *format_numbers(mean_curve), required_stops, flush=True)


def main():
    parser = create_parser(__doc__)
    parser.add_argument("area_directories", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--figure", type=Path)
    arguments = parser.parse_args()

    area_curves = {}
    for area_directory in arguments.area_directories:
        seed_curves = [simulate_campaigns(area_directory, seed) for seed in range(arguments.seeds)]
        strategy_curves = {name: np.array([curves[name] for curves in seed_curves]) for name in STRATEGIES}
        print_curves(area_directory.name, strategy_curves)
        area_curves[area_directory.name] = strategy_curves
    if arguments.figure is not None:
        plot_curves(area_curves, arguments.figure)


if __name__ == "__main__":
    main()
