"""The bias of the estimated accuracy when the samples cover only a part of the map.

    ./run python benchmarks/sampling_bias.py SHARED [--draws 10]

Samples are drawn from the true maps in SHARED/data: in a corner, in one half, along one road, or on three fences of
drill holes. The true accuracy is measured on the unsampled cells of the run's validated region.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, print_header, print_row
from true_map import read_true_map

from exactforest import api

AREA_NAMES = ("diamantina", "hamersley", "lapland")
DESIGNS = ("corner", "half", "road", "fences")
SAMPLE_COUNT = 200
BIAS_TOLERANCE = 0.1
CELLS_PER_CORNER_CELL = 6
CELLS_PER_CORRIDOR_CELL = 200  # The corridor is the cells nearest to the road or the fences.
# In the rank coordinates of `draw_sample_indices`.
ROAD_AMPLITUDE = 0.08
ROAD_WAVENUMBER = 7
FENCE_OFFSETS = np.array([0, 0.1, 0.2])
FENCE_HALF_LENGTH = 0.25


def compute_fractional_ranks(values):
    return values.argsort().argsort() / len(values)


def draw_sample_indices(design, cells, generator):
    """Return `SAMPLE_COUNT` indices into `cells` `(cell_count, 2)`.

    The design is laid out in rank coordinates, which run from 0 to 1 along and across a random direction.
    """
    rotated_cells = (cells @ [1, 1j]) * np.exp(2j * np.pi * generator.random())
    along_rank = compute_fractional_ranks(rotated_cells.real)
    across_rank = compute_fractional_ranks(rotated_cells.imag)
    corridor_size = max(SAMPLE_COUNT, len(cells) // CELLS_PER_CORRIDOR_CELL)
    match design:
        case "corner":
            candidate_indices = np.argsort(along_rank)[: len(cells) // CELLS_PER_CORNER_CELL]
        case "half":
            candidate_indices = np.flatnonzero(along_rank < 0.5)
        case "road":
            road_centre = generator.uniform(0.3, 0.7)
            road_offsets = ROAD_AMPLITUDE * np.sin(ROAD_WAVENUMBER * along_rank + generator.uniform(0, 6))
            candidate_indices = np.argsort(np.abs(across_rank - road_centre - road_offsets))[:corridor_size]
        case "fences":
            fence_positions = generator.uniform(0.2, 0.6) + FENCE_OFFSETS
            distances = np.abs(across_rank[:, np.newaxis] - fence_positions).min(axis=1)
            distances[np.abs(along_rank - 0.5) > FENCE_HALF_LENGTH] += 1  # Sorts the cells beyond the ends last.
            candidate_indices = np.argsort(distances)[:corridor_size]
    return generator.choice(candidate_indices, SAMPLE_COUNT, replace=False)


def measure_bias(area_directory, design, seed, work_directory):
    """Return the estimated minus the true accuracy, and the fraction of the map that the estimate applies to."""
    generator = np.random.default_rng(seed)
    true_map = read_true_map(area_directory)
    sample_indices = draw_sample_indices(design, true_map.cells, generator)
    while len(np.unique(true_map.class_codes[sample_indices])) < 2:
        sample_indices = draw_sample_indices(design, true_map.cells, generator)
    sample_path = work_directory / "samples.csv"
    true_map.write_samples(sample_path, sample_indices)
    run = api.predict(
        predictors=area_directory / "predictors.tif",
        samples=sample_path,
        class_field="class",
        out=work_directory / "run",
        overwrite=True,
        feedback=api.Feedback(),
    )

    predicted_indices = true_map.read_values(run.prediction).astype(int) - 1
    is_correct = np.array(run.class_names, dtype=int)[predicted_indices] == true_map.class_codes
    if run.untested is None:
        is_scored = np.ones(len(true_map.cells), dtype=bool)
    else:
        is_scored = np.isnan(true_map.read_values(run.untested))
    is_scored[sample_indices] = False
    validated_region = run.record.get("vouched", {"accuracy": run.estimated_accuracy, "share": 1})
    return validated_region["accuracy"] - is_correct[is_scored].mean(), validated_region["share"]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--draws", type=int, default=10)
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)

    print_header("Design", "Area", "Mean excess", "Largest", f"Draws within {BIAS_TOLERANCE:.2f}", "Validated fraction")
    with tempfile.TemporaryDirectory() as directory:
        for design in DESIGNS:
            for area_name in AREA_NAMES:
                area_directory = arguments.shared / "data" / area_name
                draws = [measure_bias(area_directory, design, seed, Path(directory)) for seed in range(arguments.draws)]
                biases, area_fractions = np.transpose(draws)
                print_row(
                    design,
                    area_name,
                    f"{biases.mean():+.3f}",
                    f"{biases.max():+.3f}",
                    np.sum(biases <= BIAS_TOLERANCE),
                    f"{area_fractions.mean():.2f}",
                )


if __name__ == "__main__":
    main()
