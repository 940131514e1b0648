"""The default method's scores on the test points of real cases, through the command line and its output rasters.

    ./run python benchmarks/accuracy.py SHARED [--seeds 3] [--fresh]

SHARED contains `cases/`, `data/` and the scoring tools. `--fresh` instead draws new sampling designs from the true
maps, splits the soil surveys again at random, and also scores the reference methods on them.
"""

import json
import subprocess
import tempfile
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, format_numbers, print_row
from speed_cases import LAPLAND_X3
from true_map import read_true_map

SCORE_NAMES = ("accuracy", "brier", "calibration", "estimated", "honoured", "entropy_at_samples", "lone_cells")
MIN_CALIBRATION_POINTS = 500
MAX_TEST_POINTS = 5000
SAMPLE_COUNTS = {"diamantina": 300, "lapland": 500, "simulated": 400}
SOIL_SURVEYS = ("ebergotzen", "edgeroi")
SAMPLES_PER_CLUSTER = 12
SAMPLES_PER_TRAVERSE = 25
# As fractions of the side of a square with the map's area.
CLUSTER_STD = 1 / 35
TRAVERSE_HALF_LENGTH = 0.2


def score_case(case, seed):
    """Run `predict` on `case`. Return {name: score} for `SCORE_NAMES`, and the predicted map."""
    from cases import Raster
    from score import score

    with tempfile.TemporaryDirectory() as directory:
        run_directory = Path(directory)
        command = ["exactforest", "predict", "--predictors", case.predictors, "--samples", case.folder / "train.csv"]
        command += ["--class-field", "class", "--seed", str(seed), "--out", run_directory]
        if case.categorical:
            command += ["--categorical", *case.categorical]
        subprocess.run(command, check=True, capture_output=True)
        scores = score(case, run_directory)
        scores["estimated"] = json.loads((run_directory / "run.json").read_text())["estimated_accuracy"]
        predicted_map = Raster.read(run_directory / "prediction.tif").values[0]
    return {name: np.nan if scores[name] is None else scores[name] for name in SCORE_NAMES}, predicted_map


def score_seeds(case, seeds):
    """Return the mean scores of `case` over `seeds`, and each seed's map."""
    seed_scores, predicted_maps = zip(*(score_case(case, seed) for seed in seeds), strict=True)
    return average_scores(seed_scores), predicted_maps


def average_scores(score_rows):
    return {name: np.mean([scores[name] for scores in score_rows]) for name in score_rows[0]}


def compute_mean_disagreement(predicted_maps):
    """Return the fraction of the valid cells that differ, averaged over all pairs of `predicted_maps`."""
    return np.mean([(first != second)[np.isfinite(first)].mean() for first, second in combinations(predicted_maps, 2)])


def create_case(case_directory, predictor_path, categorical_names):
    """Return the `Case` of the train.csv and test.csv in `case_directory`."""
    from cases import Case

    specification = {"predictors": str(predictor_path), "categorical": categorical_names}
    (case_directory / "case.json").write_text(json.dumps(specification))
    return Case(case_directory)


def resplit_case(source_directory, generator, case_directory):
    """Return the case in `source_directory` with a new random split into training and test points of the same sizes."""
    from cases import Case

    source_case = Case(source_directory)
    header, *training_lines = (source_directory / "train.csv").read_text().splitlines()
    test_lines = (source_directory / "test.csv").read_text().splitlines()[1:]
    shuffled_lines = generator.permutation(training_lines + test_lines)
    training_count = len(training_lines)
    (case_directory / "train.csv").write_text("\n".join([header, *shuffled_lines[:training_count]]))
    (case_directory / "test.csv").write_text("\n".join([header, *shuffled_lines[training_count:]]))
    return create_case(case_directory, source_case.predictors, source_case.categorical)


def draw_sample_positions(design, shuffled_cells, sample_count, generator):
    """Return about `sample_count` (row, column) positions, of which some may be outside `shuffled_cells`."""
    map_side = np.sqrt(len(shuffled_cells))
    if design == "clusters":
        centres = shuffled_cells[: sample_count // SAMPLES_PER_CLUSTER]
        offsets = generator.normal(0, CLUSTER_STD * map_side, (len(centres), SAMPLES_PER_CLUSTER, 2))
    elif design == "traverses":
        centres = shuffled_cells[: sample_count // SAMPLES_PER_TRAVERSE]
        directions = np.exp(1j * np.pi * generator.random((len(centres), 1)))
        steps = np.linspace(-TRAVERSE_HALF_LENGTH, TRAVERSE_HALF_LENGTH, SAMPLES_PER_TRAVERSE)
        complex_offsets = directions * steps * map_side
        offsets = np.stack([complex_offsets.real, complex_offsets.imag], axis=2)
    else:
        return shuffled_cells[:sample_count]
    return (centres[:, np.newaxis] + offsets).reshape(-1, 2)


def draw_case(area_directory, design, sample_count, generator, case_directory):
    """Return a case of about `sample_count` training points, labelled from the true map in `area_directory`."""
    true_map = read_true_map(area_directory)
    order = generator.permutation(len(true_map.cells))
    shuffled_cells = true_map.cells[order]
    positions = draw_sample_positions(design, shuffled_cells, sample_count, generator)
    sampled_cells = set(map(tuple, positions.astype(int).tolist()))
    is_sampled = np.array([tuple(cell) in sampled_cells for cell in shuffled_cells.tolist()])
    true_map.write_samples(case_directory / "train.csv", order[is_sampled])
    true_map.write_samples(case_directory / "test.csv", order[~is_sampled][:MAX_TEST_POINTS])
    return create_case(case_directory, area_directory / "predictors.tif", categorical_names=[])


def print_scores(label, scores):
    print_row(label, *format_numbers(scores.values()))


def benchmark_stored_cases(shared_directory, seeds, work_directory):
    from cases import Case

    print_row("Case", *SCORE_NAMES, "changed by a seed")
    score_rows = []
    calibration_errors = []
    for case_directory in sorted((shared_directory / "cases").iterdir()):
        case = Case(case_directory)
        scores, predicted_maps = score_seeds(case, seeds)
        scores["disagreement"] = compute_mean_disagreement(predicted_maps)
        print_scores(case_directory.name, scores)
        score_rows.append(scores)
        if len(case.test.xy) >= MIN_CALIBRATION_POINTS:
            calibration_errors.append(scores["calibration"])
    print_scores("Mean", average_scores(score_rows))
    print(f"Calibration error, {MIN_CALIBRATION_POINTS} test points or more: {np.mean(calibration_errors):.3f}")
    estimate_errors = [abs(scores["estimated"] - scores["accuracy"]) for scores in score_rows]
    print(f"Mean error of the estimated accuracy: {np.mean(estimate_errors):.3f}")

    enlarged_case = Case(shared_directory / "cases" / "lapland")
    enlarged_case.predictors = LAPLAND_X3.generate_inputs(shared_directory, work_directory)["predictors"]
    enlarged_scores, _ = score_seeds(enlarged_case, seeds)
    print_scores("lapland × 3", enlarged_scores)


def compare_with_references(case, seed):
    from peers import peer_figures

    scores, _ = score_case(case, seed)
    reference_scores = peer_figures(case)
    return {
        "accuracy": scores["accuracy"],
        "brier": scores["brier"],
        "estimated": scores["estimated"],
        "hybrid_accuracy": reference_scores["forest+axes+kriging"]["accuracy"],
        "hybrid_brier": reference_scores["forest+axes+kriging"]["brier"],
        "forest_accuracy": reference_scores["forest"]["accuracy"],
    }


def benchmark_new_designs(shared_directory, seeds, work_directory):
    case_factories = {
        f"{area_name}, {design}": partial(draw_case, shared_directory / "data" / area_name, design, sample_count)
        for area_name, sample_count in SAMPLE_COUNTS.items()
        for design in ("random", "clusters", "traverses")
    }
    for case_name in SOIL_SURVEYS:
        case_factories[f"{case_name}, new split"] = partial(resplit_case, shared_directory / "cases" / case_name)

    print("| Design | accuracy | brier | estimated | forest + axes + kriging: accuracy | brier | forest: accuracy |")
    score_rows = []
    for label, case_factory in case_factories.items():
        seed_scores = []
        for seed in seeds:
            case = case_factory(np.random.default_rng(seed), work_directory)
            seed_scores.append(compare_with_references(case, seed))
        score_rows.append(average_scores(seed_scores))
        print_scores(label, score_rows[-1])
    print_scores("Mean", average_scores(score_rows))


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--fresh", action="store_true")
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)

    run_benchmark = benchmark_new_designs if arguments.fresh else benchmark_stored_cases
    with tempfile.TemporaryDirectory() as work_directory:
        run_benchmark(arguments.shared.resolve(), range(1, arguments.seeds + 1), Path(work_directory))


if __name__ == "__main__":
    main()
