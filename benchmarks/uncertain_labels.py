"""Accuracy and Brier score when a third of the stations are logged as one of two classes.

    ./run python benchmarks/uncertain_labels.py SHARED [--cases NAME...] [--draws 2]

The second class is that of the nearest station of another class in even draws, and that of a random such station in
odd draws. The two names are in random order. The scores are those of the written rasters at the case's test points.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import add_tools_to_path, create_parser, print_header, print_row
from scipy.spatial.distance import cdist

from exactforest import api

CASE_NAMES = ("diamantina", "lapland", "meuse")
TREATMENTS = ("Dropped", "First name", "Alternatives")
SEPARATOR = "|"


def draw_label_pairs(points, draw_index):
    """Return the indices of a third of `points`, and two classes `(index_count, 2)` for each."""
    generator = np.random.default_rng(draw_index)
    indices = generator.permutation(len(points.labels))[: len(points.labels) // 3]
    distances = cdist(points.xy[indices], points.xy)
    if draw_index % 2:
        distances = generator.random(distances.shape)
    distances[points.labels[indices, np.newaxis] == points.labels] = np.inf
    pairs = np.column_stack([points.labels[indices], points.labels[distances.argmin(axis=1)]])
    return indices, generator.permuted(pairs, axis=1)


def score_treatment(case, treatment, draw_index):
    from cases import Points
    from score import score

    indices, pairs = draw_label_pairs(case.train, draw_index)
    labels = case.train.labels.astype(object)
    replacements = {"Dropped": "", "First name": pairs[:, 0], "Alternatives": list(map(SEPARATOR.join, pairs))}
    labels[indices] = replacements[treatment]
    with tempfile.TemporaryDirectory() as directory:
        samples_path = Path(directory, "samples.csv")
        Points(case.train.xy, labels).write(samples_path)
        class_table_path = Path(directory, "classes.csv")  # A rare class may be left only among the alternatives.
        quoted_names = [f'"{name}"' for name in np.unique(case.train.labels)]
        class_table_path.write_text("\n".join(["name", *quoted_names]), "utf-8")
        run = api.predict(
            predictors=case.predictors,
            categorical=case.categorical,
            samples=samples_path,
            class_field="class",
            class_table=class_table_path,
            alternative_separator=SEPARATOR,
            out=Path(directory, "run"),
        )
        scores = score(case, run.out)
    return scores["accuracy"], scores["brier"]


def main():
    parser = create_parser(__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--cases", nargs="+", default=CASE_NAMES)
    parser.add_argument("--draws", type=int, default=2)
    arguments = parser.parse_args()
    add_tools_to_path(arguments.shared)
    from cases import Case

    print_header("Case", "Draw", *TREATMENTS)
    for case_name in arguments.cases:
        case = Case(arguments.shared / "cases" / case_name)
        for draw_index in range(arguments.draws):
            scores = [score_treatment(case, treatment, draw_index) for treatment in TREATMENTS]
            print_row(case_name, draw_index, *(f"{accuracy:.3f} / {brier:.3f}" for accuracy, brier in scores))


if __name__ == "__main__":
    main()
