"""How often P10 to P90 of a map of values holds the truth, for cells, block means and areas above cut-offs.

    ./run python benchmarks/value_ranges.py DATA [--seeds 0 1] [--realisations 100] [--cases FILE.csv]

One band of a real raster is the truth, and a few others are the predictors. Each is sampled at 120 and at 400 random
cells, and at 200 cells in four clusters that cover 15% of the area. Blocks divide the map 8 by 8, 3 by 3, or not at
all. The cut-offs are percentiles of the truth. With `--realisations 0` the blocks are left out. `--cases` writes the
scores of each map, to compare two versions.
"""

import csv
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import create_parser, format_numbers, print_header, print_row
from osgeo import gdal
from scipy.spatial.distance import cdist

from exactforest import api
from exactforest.engine.runtime.feedback import Feedback

gdal.UseExceptions()


class Case(NamedTuple):
    area: str
    true_band: int
    predictor_bands: tuple[int, ...]
    stride: int


CASES = (
    Case("diamantina", 1, (2, 3, 9, 13), 1),
    Case("diamantina", 2, (1, 9, 10, 13, 14), 1),
    Case("diamantina", 3, (1, 2, 9, 13), 1),
    Case("diamantina", 7, (1, 9, 10, 13), 1),
    Case("diamantina", 9, (1, 2, 3, 13), 1),
    Case("ebergotzen", 1, (3, 6), 3),
    Case("ebergotzen", 2, (1, 3, 6), 3),
    Case("edgeroi", 1, (4, 5, 7, 9), 3),
    Case("edgeroi", 4, (1, 2, 9, 10), 3),
    Case("edgeroi", 7, (1, 2, 5, 9), 3),
    Case("lapland", 7, (1, 3, 4, 6), 5),
    Case("meuse", 3, (1, 2, 8, 9), 1),
)
SAMPLE_COUNTS = {"120 random": 120, "400 random": 400, "200 in clusters": 200}
CLUSTER_COUNT = 4
CLUSTER_AREA_FRACTION = 0.15
CUTOFF_PERCENTILES = (50, 75, 90, 95)
BLOCK_DIVISIONS = (8, 3, 1)
MIN_VALID_FRACTION = 0.25  # Of a block that is scored.
NORTH = 1000  # The grid has cells of 1 m², so a cell count is also an area.


def read_bands(data_directory, case):
    """Return the truth and the predictors as one stack, with NaN wherever any of them is NoData."""
    with gdal.Open(str(data_directory / case.area / "predictors.tif")) as dataset:
        bands = [dataset.GetRasterBand(number) for number in (case.true_band, *case.predictor_bands)]
        stack = np.array([band.ReadAsMaskedArray().astype(np.float32).filled(np.nan) for band in bands])
    stack = stack[:, :: case.stride, :: case.stride]
    stack[:, np.isnan(stack).any(axis=0)] = np.nan
    return stack


def draw_cells(truth, design, generator):
    cells = np.argwhere(np.isfinite(truth))
    if "clusters" in design:
        distances = cdist(cells, generator.choice(cells, CLUSTER_COUNT)).min(axis=1)
        cells = cells[distances <= np.quantile(distances, CLUSTER_AREA_FRACTION)]
    return generator.choice(cells, SAMPLE_COUNTS[design], replace=False)


def predict_values(stack, cells, work_directory, **options):
    raster_path = work_directory / "predictors.tif"
    band_count, row_count, column_count = stack[1:].shape
    driver = gdal.GetDriverByName("GTiff")
    with driver.Create(str(raster_path), column_count, row_count, band_count, gdal.GDT_Float32) as dataset:
        dataset.SetGeoTransform((NORTH, 1, 0, NORTH, 0, -1))
        dataset.WriteArray(np.ascontiguousarray(stack[1:]))
    sample_path = work_directory / "samples.csv"
    table = np.column_stack([NORTH + cells[:, 1] + 0.5, NORTH - cells[:, 0] - 0.5, stack[0, *cells.T]])
    np.savetxt(sample_path, table, delimiter=",", header="x,y,value", comments="")
    return api.predict_values(
        predictors=[raster_path],
        samples=sample_path,
        value_field="value",
        negatives="measured",
        out=work_directory / "run",
        feedback=Feedback(),
        **options,
    )


def compute_block_coverage(realisations, truth, division_count):
    """Return the fraction of the blocks whose true mean lies between P10 and P90 of the realisations' means."""
    is_covered = []
    for rows in np.array_split(np.arange(truth.shape[0]), division_count):
        for columns in np.array_split(np.arange(truth.shape[1]), division_count):
            block = np.ix_(rows, columns)
            if np.isfinite(truth[block]).mean() >= MIN_VALID_FRACTION:
                lower, upper = np.quantile(np.nanmean(realisations[:, *block], axis=(1, 2)), (0.1, 0.9))
                is_covered.append(lower <= np.nanmean(truth[block]) <= upper)
    return np.mean(is_covered)


def select_cutoffs(truth):
    """Return a cut-off just above each percentile. Some rasters are quantised, so none may equal a cell's value."""
    values = np.unique(truth[np.isfinite(truth)]).astype(float)
    indices = np.searchsorted(values, np.nanpercentile(truth, CUTOFF_PERCENTILES), side="right")
    return ((values[indices - 1] + values[indices]) / 2).tolist()


def score_map(stack, cells, seed, realisation_count):
    truth = stack[0]
    cutoffs = select_cutoffs(truth)
    options = {"realisation_bands": True, "realisations": realisation_count} if realisation_count else {}
    is_unsampled = np.isfinite(truth)
    is_unsampled[*cells.T] = False
    true_values = truth[is_unsampled]
    with tempfile.TemporaryDirectory() as work_directory:
        run = predict_values(stack, cells, Path(work_directory), cutoffs=cutoffs, seed=seed, **options)
        lower, _, upper = run.read("quantiles")[:, is_unsampled]
        probabilities = run.read("exceedance")[:, is_unsampled]
        scores = {
            "RMSE / SD": np.sqrt(np.mean((run.read("mean")[is_unsampled] - true_values) ** 2)) / true_values.std(),
            "Brier score": np.mean((probabilities - np.less.outer(cutoffs, true_values)) ** 2),
            "Cells": np.mean((lower <= true_values) & (true_values <= upper)),
        }
        if realisation_count:
            realisations = run.read("realisations")
            for count in BLOCK_DIVISIONS:
                scores[f"Blocks {count} × {count}"] = compute_block_coverage(realisations, truth, count)
    for percentile, area in zip(CUTOFF_PERCENTILES, run.record["exceedance"], strict=True):
        scores[f"Top {100 - percentile}%"] = float(area["p10_m2"] <= (truth > area["cutoff"]).sum() <= area["p90_m2"])
    return scores


def main():
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1])
    parser.add_argument("--realisations", type=int, default=100)
    parser.add_argument("--cases", type=Path)
    arguments = parser.parse_args()

    scores_by_design = defaultdict(list)
    for case_index, case in enumerate(CASES):
        stack = read_bands(arguments.data, case)
        for seed in arguments.seeds:
            for design_index, design in enumerate(SAMPLE_COUNTS):
                cells = draw_cells(stack[0], design, np.random.default_rng([seed, case_index, design_index]))
                scores_by_design[design].append(score_map(stack, cells, seed, arguments.realisations))
    all_scores = [scores for design_scores in scores_by_design.values() for scores in design_scores]

    print_header("Samples", *all_scores[0])
    for design, design_scores in (scores_by_design | {"All": all_scores}).items():
        print_row(design, *format_numbers(np.mean([list(scores.values()) for scores in design_scores], axis=0)))
    if arguments.cases:
        with arguments.cases.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, all_scores[0])
            writer.writeheader()
            writer.writerows(all_scores)


if __name__ == "__main__":
    main()
