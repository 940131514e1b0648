"""Prospectivity on generated deposits, against three peers.

    ./run python benchmarks/generated_deposits.py SHARED [--seeds 6] [--count 40] [--controls NAME ...]

Each seed has six smooth predictors on a square of 60 km, and deposits drawn with a known density. A map is scored by
the mean percentile of further deposits more than 3 km from all those that it saw, which is the area under the
prediction-rate curve. SHARED contains the scoring tools, whose `prospectivity.py` defines the peers.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, format_numbers, print_header, print_row
from osgeo import gdal
from scipy import ndimage, stats
from scipy.spatial import KDTree
from scipy.special import expit

from exactforest import api

GRID_SIZE = 150
CELL_SIZE_M = 400
TEST_DISTANCE_M = 3000
SMOOTHING_CELLS = (2, 3, 4, 2, 3, 4, 12)  # The last field is regional, and is withheld from the predictors.
# The density of deposits, from the standard normal fields.
DENSITIES = {
    "conjunction": lambda z: expit(4 * z[0] - 2) * expit(4 * z[1] - 2) + 0.003,
    "interval": lambda z: expit(4 * z[0] - 1) * np.exp(-3 * z[1] ** 2) * expit(-4 * z[2]) + 0.003,
    "two-types": lambda z: (((z[0] > 0.7) & (z[1] > 0.5)) | ((z[0] < -0.5) & (z[2] > 0.7))) + 0.01,
    "product": lambda z: np.exp(1.5 * np.clip(z[0] * z[1], -2, 2)),
    "weak-linear": lambda z: np.exp(0.3 * z[:5].sum(axis=0) + 0.3 * z[6]),
    "weak-regional": lambda z: np.exp(0.3 * z[:3].sum(axis=0) + 1.2 * z[6]),
    "weak-conjunction": lambda z: (1 + 5 * expit(4 * z[0] - 1) * expit(4 * z[1])) * np.exp(0.6 * z[6]),
    "random": lambda z: np.ones_like(z[0]),
}
PEER_NAMES = ("logistic regression", "balanced trees")


def score_case(control_name, deposit_count, seed, directory):
    """Return the true density's score, the product's, its stated score, the peers', and whether it claims skill."""
    from cases import Raster
    from prospectivity import score_with_classifier

    generator = np.random.default_rng([seed, list(DENSITIES).index(control_name)])
    fields = [ndimage.gaussian_filter(generator.normal(size=(GRID_SIZE,) * 2), sigma) for sigma in SMOOTHING_CELLS]
    fields = np.array([stats.zscore(field, axis=None) for field in fields])
    predictor_path = directory / "predictors.tif"
    with gdal.GetDriverByName("GTiff").Create(predictor_path, GRID_SIZE, GRID_SIZE, 6, gdal.GDT_Float32) as dataset:
        dataset.SetGeoTransform((0, CELL_SIZE_M, 0, GRID_SIZE * CELL_SIZE_M, 0, -CELL_SIZE_M))
        dataset.WriteArray(fields[:-1])

    rows, columns = np.indices((GRID_SIZE, GRID_SIZE)).reshape(2, -1)
    points = CELL_SIZE_M * np.column_stack([columns + 0.5, GRID_SIZE - rows - 0.5])
    density = DENSITIES[control_name](fields).ravel()
    deposits = generator.choice(points, deposit_count, replace=False, p=density / density.sum())
    np.savetxt(directory / "deposits.csv", deposits, "%.0f", ",", header="x,y", comments="")
    run = api.prospectivity(
        predictors=predictor_path,
        occurrences=directory / "deposits.csv",
        out=directory / "run",
        feedback=api.Feedback(),
    )

    distances_m, _ = KDTree(deposits).query(points)
    test_weights = density * (distances_m > TEST_DISTANCE_M)

    def compute_auc(scores):
        return np.average(stats.rankdata(scores) - 0.5, weights=test_weights) / len(points)

    raster = Raster.read(predictor_path)
    background = generator.choice(points, 2000, replace=False)
    peer_aucs = [compute_auc(score_with_classifier(raster, background, name, deposits, points)) for name in PEER_NAMES]
    product_auc = compute_auc(run.read("prospectivity").ravel())
    return [compute_auc(density), product_auc, run.auc, *peer_aucs, compute_auc(-distances_m), run.has_skill]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--controls", nargs="+", choices=DENSITIES, default=list(DENSITIES))
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)

    print_header("Controls", "True density", "Product", "Stated", *PEER_NAMES, "distance", "Runs with skill")
    for control_name in arguments.controls:
        score_rows = []
        for seed in range(arguments.seeds):
            with tempfile.TemporaryDirectory() as directory:
                score_rows.append(score_case(control_name, arguments.count, seed, Path(directory)))
        *aucs, has_skill = np.transpose(score_rows)
        print_row(control_name, *format_numbers(np.mean(aucs, axis=1)), f"{has_skill.sum():.0f} of {len(has_skill)}")


if __name__ == "__main__":
    main()
