"""The tops of formations in held-out wells at Kimberlina: the potential field, and ordinary kriging of each top.

    ./run python benchmarks/well_tops.py DATA/kimberlina/kim_ready.csv

Each of five folds holds out every fifth well. The data has no DEM, so the ground is interpolated from the collars, and
the collars are the stations. Each top has its own exponential or Matérn 3/2 covariance, by restricted likelihood.
"""

import itertools
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import create_parser, format_numbers, print_header, print_row
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist

from exactforest import api
from exactforest.engine.core.drill_intervals import DrillIntervals
from exactforest.engine.core.evidence import Evidence
from exactforest.engine.core.stratigraphy import StratigraphicColumn

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from arrays import make_training_set
from layered_geology import fit_field
from samples import read_features

FORMATIONS = (
    *("topo", "etchegoin", "macoma", "chanac", "mclure", "santa_margarita", "fruitvale", "round_mountain"),
    *("olcese", "freeman_jewett", "vedder", "eocene", "cretaceous", "basement"),
)
COLUMN = StratigraphicColumn(FORMATIONS, np.arange(14.0), ("",) * 14, np.full(14, np.nan))
CELL_SIZE_M = 1000.0
MARGIN_CELLS = 2
FOLD_COUNT = 5
MIN_KRIGED_TOP_COUNT = 4
SEARCH_ELEVATIONS_M = np.linspace(500, -8000, 341)
RANGES_CELLS = np.geomspace(3, 300, 12)
NUGGETS = np.geomspace(1e-5, 0.1, 5)


def read_intervals(path):
    options = {"hole_fields": ["name"], "elevation_field": "altitude", "depth_unit": "metres", "take": "intervals"}
    with tempfile.TemporaryDirectory() as directory:
        result = api.drill_holes(
            collars=path, intervals=path, log_field="formation", out=Path(directory, "logs.gpkg"), **options
        )
        features = read_features(result.out, "hole_intervals")
    features = [each for each in features if each["status"] == "sampled" and each["unit"] in FORMATIONS]
    features.sort(key=lambda each: (each["hole"], -each["top_elevation_m"], -each["base_elevation_m"]))
    hole_names, hole_indices = np.unique([each["hole"] for each in features], return_inverse=True)
    x, y = np.array([each["geometry"].GetPoint_2D(0) for each in features]).T
    positions = np.column_stack([y.max() - y, x - x.min()]) / CELL_SIZE_M + MARGIN_CELLS
    tops, bases = (
        np.column_stack([positions, [each[field] for each in features]])
        for field in ("top_elevation_m", "base_elevation_m")
    )
    units = np.array([FORMATIONS.index(each["unit"]) for each in features])
    return DrillIntervals(tuple(hole_names), hole_indices, units, tops, bases)


def select_intervals(intervals, mask):
    arrays = {name: value[mask] for name, value in vars(intervals).items() if isinstance(value, np.ndarray)}
    return replace(intervals, **arrays)


def get_collars(intervals):
    return intervals.tops[np.unique(intervals.hole_indices, return_index=True)[1]]


def krige_top(points, positions):
    """Return the ordinary kriging estimates at `positions` of the surface through `points` `(point_count, 3)`."""
    candidates = []
    for order, range_cells, nugget in itertools.product((0, 1), RANGES_CELLS, NUGGETS):
        distances = cdist(np.vstack([points[:, :2], positions]), points[:, :2]) / range_cells
        covariance, cross_covariance = np.split((1 + order * distances) * np.exp(-distances), [len(points)])
        precision = np.linalg.inv(covariance + nugget * np.eye(len(points)))
        mean = precision.sum(axis=0) @ points[:, 2] / precision.sum()
        weights = precision @ (points[:, 2] - mean)
        deviance = (len(points) - 1) * np.log(weights @ (points[:, 2] - mean))
        deviance += np.log(precision.sum()) - np.linalg.slogdet(precision)[1]
        candidates.append((deviance, mean + cross_covariance @ weights))
    return min(candidates, key=lambda candidate: candidate[0])[1]


def locate_top(series, unit_index, position):
    points = np.column_stack([np.tile(position, (len(SEARCH_ELEVATIONS_M), 1)), SEARCH_ELEVATIONS_M])
    depths = np.maximum.accumulate(-series.predict_means(points))
    return np.interp(-series.levels[series.layer_indices[unit_index]], depths, SEARCH_ELEVATIONS_M)


def compute_fold_errors(training, held_out, dem):
    """Yield the unit index, the field's standard deviation and error, and kriging's error for each held-out top."""
    cells = np.unique(get_collars(training)[:, :2].round().astype(int), axis=0)
    stations = make_training_set(dem, cells, np.zeros(len(cells), int), cell_size=(CELL_SIZE_M, CELL_SIZE_M))
    evidence = Evidence(elevation_predictor_index=0, column=COLUMN, drill_intervals=training)
    (series,) = fit_field(replace(stations, evidence=evidence)).series
    for unit_index in range(1, len(FORMATIONS)):
        known_tops = training.tops[training.class_indices == unit_index]
        tops = held_out.tops[held_out.class_indices == unit_index]
        if len(known_tops) >= MIN_KRIGED_TOP_COUNT:
            for top, kriged_m in zip(tops, krige_top(known_tops, tops[:, :2]), strict=True):
                elevation_m = locate_top(series, unit_index, top[:2])
                (std_m,) = series.predict_elevation_stds_m(np.array([[*top[:2], elevation_m]]))
                yield unit_index, std_m, elevation_m - top[2], kriged_m - top[2]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("path", type=Path)
    intervals = read_intervals(parser.parse_args().path)
    collars = get_collars(intervals)
    shape = tuple(collars[:, :2].max(axis=0).astype(int) + 2 * MARGIN_CELLS)
    ground = RBFInterpolator(collars[:, :2], collars[:, 2], kernel="linear", smoothing=1e-3)
    dem = ground(np.indices(shape).reshape(2, -1).T).reshape(1, *shape).astype(np.float32)

    rows = []
    for fold_index in range(FOLD_COUNT):
        is_held_out = intervals.hole_indices % FOLD_COUNT == fold_index
        training, held_out = (select_intervals(intervals, mask) for mask in (~is_held_out, is_held_out))
        rows += compute_fold_errors(training, held_out, dem)
    unit_indices, stds_m, errors_m = np.hsplit(np.array(rows), [1, 2])

    print_header("Top", "Count", "Field RMSE", "Kriging RMSE", "Field MAE", "Kriging MAE")
    subsets = {name: errors_m[unit_indices[:, 0] == index] for index, name in enumerate(FORMATIONS)}
    for name, errors in (subsets | {"All": errors_m}).items():
        if len(errors):
            scores = [*np.sqrt(np.square(errors).mean(axis=0)), *np.abs(errors).mean(axis=0)]
            print_row(name, len(errors), *format_numbers(scores, 0))
    print(f"\nTops within one standard deviation of the field: {np.mean(np.abs(errors_m[:, :1]) < stds_m):.2f}")


if __name__ == "__main__":
    main()
