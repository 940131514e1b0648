"""The accuracy of a model that is trained on one half of an area and applied to the other.

    ./run python benchmarks/transfer.py DATA [--areas lapland diamantina] [--seeds 2]

DATA contains AREA/predictors.tif and AREA/truth.tif. Each of the four halves (west, east, north, south) is the source
of 500 random samples. The opposite half is the target. It is mapped by scikit-learn's default forest, by `apply`, and
by `apply` with 20 samples in the target. The score is the accuracy on all target cells except those 20.
"""

import tempfile
from pathlib import Path

import numpy as np
from common import create_parser, format_numbers, print_header, print_row
from osgeo import gdal
from sklearn.ensemble import RandomForestClassifier

from exactforest import api

gdal.UseExceptions()

SOURCE_SAMPLE_COUNT = 500
TARGET_SAMPLE_COUNT = 20


class Subarea:
    """The part of an area inside `window`, which is GDAL's (column, row, column_count, row_count)."""

    def __init__(self, area_directory, window, predictor_path):
        self.predictor_path = predictor_path
        self.sample_path = predictor_path.with_suffix(".csv")
        with gdal.Translate(str(predictor_path), str(area_directory / "predictors.tif"), srcWin=window) as dataset:
            self.predictors = dataset.ReadAsArray()
            self.transform = dataset.GetGeoTransform()
            nodata = dataset.GetRasterBand(1).GetNoDataValue()
        valid_mask = np.isfinite(self.predictors).all(axis=0) & (self.predictors[0] != nodata)
        with gdal.Open(str(area_directory / "truth.tif")) as dataset:
            self.true_codes = np.where(valid_mask, dataset.ReadAsArray(*window), 0)

    def write_random_samples(self, sample_count, generator):
        """Write `sample_count` random valid cells to `sample_path`, and return their rows and columns."""
        rows, columns = generator.permutation(np.argwhere(self.true_codes > 0))[:sample_count].T
        west, cell_width, _, north, _, cell_height = self.transform
        x = west + (columns + 0.5) * cell_width
        y = north + (rows + 0.5) * cell_height
        table = np.column_stack([x, y, self.true_codes[rows, columns]])
        np.savetxt(self.sample_path, table, fmt="%f,%f,%d", header="x,y,class", comments="")
        return rows, columns


def read_class_codes(run):
    """Return the prediction of `run` in the codes of the true map, with 0 for NoData."""
    code_lookup = np.array([0, *map(int, run.class_names)])
    with gdal.Open(str(run.prediction)) as dataset:
        return code_lookup[dataset.ReadAsArray()]


def score_transfer(area_directory, source_window, target_window, seed, work_directory):
    """Return the three accuracies, and the mean top probabilities of `apply` without and with samples."""
    source = Subarea(area_directory, source_window, work_directory / "source.tif")
    target = Subarea(area_directory, target_window, work_directory / "target.tif")
    generator = np.random.default_rng(seed)
    source_rows, source_columns = source.write_random_samples(SOURCE_SAMPLE_COUNT, generator)
    target_rows, target_columns = target.write_random_samples(TARGET_SAMPLE_COUNT, generator)
    test_mask = target.true_codes > 0
    test_mask[target_rows, target_columns] = False

    forest = RandomForestClassifier(random_state=seed)
    forest.fit(source.predictors[:, source_rows, source_columns].T, source.true_codes[source_rows, source_columns])
    predictions = [forest.predict(target.predictors[:, test_mask].T)]

    source_run = api.predict(
        predictors=source.predictor_path,
        samples=source.sample_path,
        class_field="class",
        method="knn",  # The fastest method suffices, since `apply` reads only the samples of a run.
        seed=seed,
        out=work_directory / "source_run",
        feedback=api.Feedback(),
    )
    confidences = []
    for target_samples in (None, target.sample_path):
        target_run = api.apply(
            run=source_run,
            predictors=target.predictor_path,
            samples=target_samples,
            seed=seed,
            out=work_directory / "target_run",
            overwrite=True,
            feedback=api.Feedback(),
        )
        predictions.append(read_class_codes(target_run)[test_mask])
        confidences.append(np.nanmean(target_run.read("probabilities").max(axis=0)[test_mask]))
    return [*(np.mean(prediction == target.true_codes[test_mask]) for prediction in predictions), *confidences]


def split_into_halves(area_directory):
    """Return {name of the source half: (source window, target window)}."""
    with gdal.Open(str(area_directory / "truth.tif")) as dataset:
        width = dataset.RasterXSize
        height = dataset.RasterYSize
    west = (0, 0, width // 2, height)
    east = (width // 2, 0, width - width // 2, height)
    north = (0, 0, width, height // 2)
    south = (0, height // 2, width, height - height // 2)
    return {"west": (west, east), "east": (east, west), "north": (north, south), "south": (south, north)}


def main():
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--areas", nargs="+", default=["lapland", "diamantina"])
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()

    headings = ("`apply`", f"With {TARGET_SAMPLE_COUNT} samples")
    print_header("Area", "Trained on", "Plain forest", *headings, *(f"Top probability: {text}" for text in headings))
    for area_name in arguments.areas:
        area_directory = arguments.data / area_name
        for half_name, windows in split_into_halves(area_directory).items():
            accuracies = []
            for seed in range(arguments.seeds):
                with tempfile.TemporaryDirectory() as work_directory:
                    accuracies.append(score_transfer(area_directory, *windows, seed, Path(work_directory)))
            print_row(area_name, half_name, *format_numbers(np.mean(accuracies, axis=0)))


if __name__ == "__main__":
    main()
