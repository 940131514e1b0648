"""Generate and map both example datasets, and write their rasters, a figure, a cross-section and QGIS projects."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from qgis.core import QgsApplication

from .. import api
from ..engine.core.arrays import IntArray
from ..engine.core.windows import Window
from ..engine.io.raster.read import read_raster_window
from ..engine.results import ClassRun
from .example import ELEVATION_NAME, ExampleDataset
from .figure import FigureRow, save_figure
from .files import CLASS_FIELD, ExamplePaths, write_example
from .geology import generate_geology_example
from .project import save_project
from .simulated import generate_paper_example

# The title and the generator of each example, by its directory name.
EXAMPLES = {
    "geology": ("Synthetic geology", generate_geology_example),
    "simulated": ("The paper's simulated example (reconstructed)", generate_paper_example),
}
SECTION_PICTURE_NAME = "section.png"
SECTION_DEPTH_M = 1000


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run demo", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("demo-output"), metavar="DIR", help="Default: demo-output.")
    output_directory = parser.parse_args().out.resolve()
    application = QgsApplication([], GUIenabled=False)
    application.initQgis()

    figure_rows = []
    for name, (title, generate_example) in EXAMPLES.items():
        figure_rows += run_example(generate_example(), title, output_directory / name)
    figure_path = output_directory / "maps.png"
    save_figure(figure_path, figure_rows)
    print(f"\nLook at {figure_path} and {output_directory / SECTION_PICTURE_NAME}, or open the project in QGIS:")
    print(f"  ./run qgis {output_directory / 'geology.qgz'}")


def run_example(example: ExampleDataset, title: str, example_directory: Path) -> list[FigureRow]:
    """Map `example` from its stations and, if it has evidence, again with that. Return a figure row for each run.

    The inputs and runs are written to `example_directory`, and a QGIS project and any cross-section beside it.
    """
    paths = write_example(example, example_directory)

    print(f"{title}...", flush=True)
    run = predict_example(example, paths, example_directory / "run", use_evidence=False)
    runs_by_name = {"From the stations alone": run}
    figure_rows = [evaluate_run(example, run, title, use_evidence=False)]

    if example.evidence is not None:
        evidence_title = f"{title}, with a column, a fault, bedding and an old map"
        print(f"{evidence_title}...", flush=True)
        run = predict_example(example, paths, example_directory / "revision", use_evidence=True)
        runs_by_name["With the evidence"] = run
        figure_rows.append(evaluate_run(example, run, evidence_title, use_evidence=True))
        picture_path = example_directory.with_name(SECTION_PICTURE_NAME)
        api.section(
            run=run.out,
            line=paths.section_line,
            depth=SECTION_DEPTH_M,
            out=example_directory / "section.gpkg",
            picture=picture_path,
            overwrite=True,
        )

    save_project(example_directory.with_suffix(".qgz"), title, paths, runs_by_name)
    return figure_rows


def predict_example(
    example: ExampleDataset, paths: ExamplePaths, run_directory: Path, *, use_evidence: bool
) -> ClassRun:
    class_colours = dict(zip(example.legend.names, example.legend.colours, strict=True))
    evidence_options: dict[str, Any] = {}
    if use_evidence:
        evidence_options = {**paths.evidence, "class_table": paths.class_table, "elevation": ELEVATION_NAME}
    return api.predict(
        predictors=paths.predictors,
        samples=api.VectorSource(str(paths.stations), colours={CLASS_FIELD: class_colours}),
        class_field=CLASS_FIELD,
        out=run_directory,
        report=True,
        overwrite=True,
        **evidence_options,
    )


def evaluate_run(example: ExampleDataset, run: ClassRun, title: str, *, use_evidence: bool) -> FigureRow:
    """Read the rasters of `run`, print its accuracy against the true map, and return its figure row."""
    full_window = Window(0, 0, *example.true_classes.shape)
    (class_codes,) = read_raster_window(run.prediction, full_window)
    (entropy,) = read_raster_window(run.entropy, full_window)
    # Codes count from 1, and the run may order its classes differently from the example's legend.
    legend_indices = np.array([example.legend.names.index(name) for name in run.class_names])
    predicted_classes = legend_indices[class_codes - 1]
    print(format_scores(example, predicted_classes, run.estimated_accuracy))
    return FigureRow(title, example, example.evidence if use_evidence else None, predicted_classes, entropy)


def format_scores(example: ExampleDataset, predicted_classes: IntArray, estimated_accuracy: float | None) -> str:
    is_correct = predicted_classes == example.true_classes
    is_sampled = np.zeros(example.true_classes.shape, dtype=bool)
    is_sampled[tuple(example.sample_cells.T)] = True
    honoured_count = is_correct[is_sampled].sum()
    true_accuracy = is_correct[~is_sampled].mean()
    return (
        f"  {honoured_count} of {is_sampled.sum()} samples honoured. Away from them {true_accuracy:.0%} of the map is "
        f"right; the run estimated {estimated_accuracy:.0%} without seeing the true map."
    )


if __name__ == "__main__":
    main()
