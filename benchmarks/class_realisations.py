"""The likeness of class realisations to the true map, and the calibration of their areas, on fresh sampling designs.

    ./run python benchmarks/class_realisations.py SHARED [--seed 0]

SHARED contains `data/` and the scoring tools, whose `realisations.py` defines the scores.
"""

import tempfile
from pathlib import Path

import numpy as np
from accuracy import draw_case
from common import add_tools_to_path, create_parser, format_numbers, print_header, print_row

from exactforest import api

SAMPLE_COUNTS = {"diamantina": 300, "hamersley": 400, "lapland": 500, "simulated": 400}
DESIGNS = ("random", "clusters", "traverses")
SCORE_NAMES = ("coverage", "interval score", "patches", "contact length")


def score_design(area_directory, design, generator, work_directory):
    from likeness import legend
    from realisations import REALISATION_COUNT, compute_metrics

    case = draw_case(area_directory, design, SAMPLE_COUNTS[area_directory.name], generator, work_directory)
    class_names = {str(code): name for name, code in legend(area_directory).items()}
    case.train.labels = np.array([class_names[code] for code in case.train.labels])
    case.train.write(work_directory / "train.csv")
    api.predict(
        predictors=case.predictors,
        samples=work_directory / "train.csv",
        class_field="class",
        realisation_bands=True,
        realisations=REALISATION_COUNT,
        out=work_directory / "run",
        feedback=api.Feedback(),
    )
    scores = compute_metrics(case, work_directory / "run")
    return [scores[name] for name in SCORE_NAMES]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)
    generator = np.random.default_rng(arguments.seed)

    print_header("Area", "Design", *SCORE_NAMES)
    score_rows = []
    for area_name in SAMPLE_COUNTS:
        for design in DESIGNS:
            with tempfile.TemporaryDirectory() as directory:
                area_directory = arguments.shared.resolve() / "data" / area_name
                score_rows.append(score_design(area_directory, design, generator, Path(directory)))
            print_row(area_name, design, *format_numbers(score_rows[-1], 2))
    print_row("Mean", "", *format_numbers(np.mean(score_rows, axis=0), 2))


if __name__ == "__main__":
    main()
