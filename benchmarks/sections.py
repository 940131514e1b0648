"""The accuracy of cross-sections and of contact surfaces, on the generated geology of the tests.

    ./run python benchmarks/sections.py [--seeds 3]

Each seed draws 150 stations and 50 dips on a map 4.8 km square, and three random lines across it. A section is scored
at random points of its top 500 m. The surfaces are scored wherever they exist down to 500 m: a contact counts as
covered if the true one lies within one standard deviation of it.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import create_parser, format_numbers, print_header, print_row

from exactforest import api

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from layered_geology import DIPPING_FAULT, FOLDS, SHAPE, UNCONFORMITY
from rasters import read_raster
from samples import read_features
from section_runs import score_section, write_line, write_survey

GEOLOGIES = {"Folds": FOLDS, "An unconformity on folds": UNCONFORMITY, "A fault that dips at 40°": DIPPING_FAULT}
LINE_COUNT = 3
DEPTH_M = 500


def score_lines(run, geology, directory, generator):
    """Return the accuracy of sections between opposite edges of the map, alternately eastward and southward."""
    accuracies = []
    for index in range(LINE_COUNT):
        line = np.column_stack([generator.uniform(0, SHAPE[0] - 1, 2), (0, SHAPE[1] - 1)])
        line = line[:, ::-1] if index % 2 else line
        line_path = write_line(directory / f"line-{index}.gpkg", line)
        section = api.section(run=run, line=line_path, depth=DEPTH_M, threads=1)
        accuracies.append(score_section(read_features(section.out, "units"), line, geology, DEPTH_M))
    return accuracies


def score_surfaces(run, geology, directory):
    """Return the fraction of the cells of all surfaces at which the true contact is within one standard deviation."""
    bands = read_raster(api.section(run=run, surfaces=directory / "surfaces.tif", depth=DEPTH_M, threads=1).out)
    elevations_m, stds_m = bands[::2], bands[1::2]
    unit_indices, rows, columns = np.nonzero(np.isfinite(elevations_m))
    units_above, units_below = (
        geology.get_units(np.column_stack([rows, columns, (elevations_m + sign * stds_m)[unit_indices, rows, columns]]))
        for sign in (1, -1)
    )
    return np.mean((units_above <= unit_indices) & (units_below > unit_indices))


def main():
    parser = create_parser(__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(1, parser.parse_args().seeds + 1)
    print_header("Geology", "Mean accuracy", "Worst section", "Contacts within one standard deviation")
    for name, geology in GEOLOGIES.items():
        accuracies = []
        coverages = []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as temporary_directory:
                directory = Path(temporary_directory)
                options = write_survey(directory, geology, seed) | {"trees": None}
                run = api.predict(**options, out=directory / "run")
                accuracies += score_lines(run, geology, directory, np.random.default_rng(seed))
                coverages.append(score_surfaces(run, geology, directory))
        print_row(name, *format_numbers([np.mean(accuracies), min(accuracies), np.mean(coverages)], decimal_count=2))


if __name__ == "__main__":
    main()
