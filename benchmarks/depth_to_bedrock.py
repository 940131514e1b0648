"""The error of depth to bedrock, from well logs to a map, compared with ordinary kriging.

    ./run python benchmarks/depth_to_bedrock.py DATA [--seeds 2] [--units UNIT...]

DATA contains east_st_louis. Cells are assigned to five random folds, so wells in one cell are held out together. A well
that stops above the unit gives a lower limit, and its error is the amount by which the map falls short of it.
`predict-values` maps each fold with and without the limits, and ordinary kriging, fitted by maximum likelihood,
without. Errors are in feet.
"""

import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from common import create_parser, print_header, print_row
from grades import create_ordinary_kriging

from exactforest import api
from exactforest.engine.core.arrays import BoolArray, FloatArray
from exactforest.engine.io.vector.read import read_layer
from exactforest.engine.predictors.stack import open_predictors
from exactforest.engine.runtime.feedback import Feedback
from exactforest.engine.settings.rasters import RasterInputs

FOLD_COUNT = 5
PREDICTOR_FILE_NAME = "surface_ft.tif"


@dataclass(frozen=True)
class Wells:
    xy: FloatArray
    depths_ft: FloatArray
    is_censored: BoolArray

    def select_rows(self, mask):
        return Wells(self.xy[mask], self.depths_ft[mask], self.is_censored[mask])


def load_wells(area_directory, units, work_directory):
    """Return the predictor's `Grid`, and the `Wells` that have a depth to `units` and a predictor value."""
    result = api.drill_holes(
        collars=area_directory / "collars.csv",
        intervals=area_directory / "intervals.csv",
        log_field="lithology",
        take="depth-to-unit",
        units=units,
        skip_gaps=True,
        samples_crs="EPSG:4269",
        out=work_directory / "holes.gpkg",
        feedback=Feedback(),
    )
    raster_inputs = RasterInputs(predictors=(api.RasterSource(str(area_directory / PREDICTOR_FILE_NAME)),))
    predictors = open_predictors(raster_inputs, None, Feedback())
    layer = read_layer(api.VectorSource(str(result.out), "holes"), predictors.grid.crs, Feedback())
    wells = Wells(layer.xy, layer.table.get_numbers("value"), layer.table.get_strings("value_flag") == ">")
    elevations = predictors.read_cells(predictors.grid.to_cells(wells.xy))[:, 0]
    return predictors.grid, wells.select_rows(np.isfinite(wells.depths_ft) & np.isfinite(elevations))


def predict_depths(area_directory, wells, seed, work_directory):
    """Return the mean, P10, P50 and P90 as `(4, row_count, column_count)`."""
    lines = ["x,y,depth"]
    for (x, y), depth, is_censored in zip(wells.xy, wells.depths_ft, wells.is_censored, strict=True):
        lines.append(f"{x},{y},>{depth}" if is_censored else f"{x},{y},{depth}")
    sample_path = work_directory / "fold.csv"
    sample_path.write_text("\n".join(lines))
    run = api.predict_values(
        predictors=area_directory / PREDICTOR_FILE_NAME,
        samples=sample_path,
        value_field="depth",
        seed=seed,
        out=work_directory / "run",
        overwrite=True,
        feedback=Feedback(),
    )
    return np.array([run.read("mean"), *run.read("quantiles")])


def cross_validate(area_directory, grid, wells, seed, work_directory):
    """Return {method label: the predicted depth of each well while it is held out}."""
    cells = grid.to_cells(wells.xy)
    coordinates_km = cells * grid.cell_size_m / 1000
    cell_folds = np.random.default_rng(seed).integers(FOLD_COUNT, size=grid.cell_count)
    well_folds = cell_folds[grid.ravel_cells(cells)]
    predictions = defaultdict(lambda: np.zeros(len(cells)))
    for fold_index in range(FOLD_COUNT):
        is_test = well_folds == fold_index
        is_measurement = ~is_test & ~wells.is_censored
        for label, mask in {"`predict-values`": ~is_test, "The same without the limits": is_measurement}.items():
            depths = predict_depths(area_directory, wells.select_rows(mask), seed, work_directory)
            predictions[label][is_test] = depths[0, *cells[is_test].T]
        kriging = create_ordinary_kriging().fit(coordinates_km[is_measurement], wells.depths_ft[is_measurement])
        predictions["Ordinary kriging"][is_test] = kriging.predict(coordinates_km[is_test])
    return predictions


def print_honoured_limits(area_directory, grid, wells, work_directory):
    """Map all wells, and count the limits that the mean and all quantiles honour, in cells without a measurement."""
    cells = grid.to_cells(wells.xy)
    flat_indices = grid.ravel_cells(cells)
    is_alone = ~np.isin(flat_indices, flat_indices[~wells.is_censored])
    min_depths = predict_depths(area_directory, wells, 0, work_directory)[:, *cells[is_alone].T].min(axis=0)
    honoured_count = np.count_nonzero(min_depths >= wells.depths_ft[is_alone].astype(np.float32))
    print(f"{len(cells)} wells, {wells.is_censored.sum()} limits. Honoured: {honoured_count} of {is_alone.sum()}.\n")


def main():
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--units", nargs="+", default=["BEDROCK"])
    arguments = parser.parse_args()

    area_directory = arguments.data / "east_st_louis"
    with tempfile.TemporaryDirectory() as temporary_directory:
        work_directory = Path(temporary_directory)
        grid, wells = load_wells(area_directory, arguments.units, work_directory)
        print_honoured_limits(area_directory, grid, wells, work_directory)
        runs = [cross_validate(area_directory, grid, wells, seed, work_directory) for seed in range(arguments.seeds)]

    print_header("Method", "RMSE", "Mean absolute error", "RMSE of the measured wells", "Limits violated")
    for label in runs[0]:
        errors = np.array([predictions[label] for predictions in runs]) - wells.depths_ft
        errors = np.where(wells.is_censored, np.minimum(errors, 0), errors)
        scores = [
            np.sqrt(np.mean(errors**2)),
            np.abs(errors).mean(),
            np.sqrt(np.mean(errors[:, ~wells.is_censored] ** 2)),
        ]
        print_row(label, *(f"{score:.1f}" for score in scores), f"{np.mean(errors[:, wells.is_censored] < 0):.0%}")


if __name__ == "__main__":
    main()
