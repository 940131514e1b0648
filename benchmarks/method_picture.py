"""Draw the manual's figure of the default method, from three runs on the generated example.

./run python benchmarks/method_picture.py docs/images/method.png
"""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from common import create_parser
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from osgeo import gdal
from PIL import Image

from exactforest import api
from exactforest.demo.files import CLASS_FIELD, write_example
from exactforest.demo.geology import generate_geology_example
from exactforest.engine.core.arrays import FloatArray, IntArray

gdal.UseExceptions()

BACKGROUND_PREDICTOR = "potassium"
METHOD_TITLES = {"kriging": "2. Kriging alone", "forest": "3. A plain forest alone", "exact": "4. The default method"}


class MethodMaps(NamedTuple):
    class_indices: IntArray  # Into the example's legend.
    entropy: FloatArray


def read_scaled_band(raster_path):
    with gdal.Open(str(raster_path)) as dataset:
        band = dataset.GetRasterBand(1)
        scale = band.GetScale()
        return band.ReadAsArray() if scale is None else band.ReadAsArray() * scale


def predict_maps(example, work_directory):
    """Return {method: `MethodMaps`} for the methods in `METHOD_TITLES`."""
    paths = write_example(example, work_directory)
    method_maps = {}
    for method in METHOD_TITLES:
        run = api.predict(
            predictors=paths.predictors,
            samples=paths.stations,
            class_field=CLASS_FIELD,
            method=method,
            out=work_directory / method,
        )
        legend_indices = np.array([example.legend.names.index(name) for name in run.class_names])
        class_codes = read_scaled_band(run.prediction).astype(int)
        method_maps[method] = MethodMaps(legend_indices[class_codes - 1], read_scaled_band(run.entropy))
    return method_maps


def draw_classes(axes, legend, class_indices):
    colour_map = ListedColormap(legend.colours)
    axes.imshow(class_indices, cmap=colour_map, vmin=0, vmax=len(legend.colours) - 1, interpolation="nearest")


def draw_stations(axes, example, marker_size):
    rows, columns = example.sample_cells.T
    colours = np.array(example.legend.colours)[example.target]
    axes.scatter(columns, rows, s=marker_size, c=colours, edgecolors="black", linewidths=0.5)


def draw_prediction(axes, example, maps, title):
    rows, columns = example.sample_cells.T
    is_correct = maps.class_indices[rows, columns] == example.target
    is_certain = is_correct & (maps.entropy[rows, columns] == 0)
    draw_classes(axes, example.legend, maps.class_indices)
    draw_stations(axes, example, marker_size=9)
    axes.set(title=title, xlabel=f"Agrees with {is_correct.sum()} stations, certain at {is_certain.sum()}")


def create_figure(example, method_maps):
    figure = Figure(figsize=(11, 7.1), layout="constrained")
    axes_grid = figure.subplots(nrows=2, ncols=3, gridspec_kw={"hspace": 0.06})
    input_axes, *method_axes, entropy_axes, true_map_axes = axes_grid.flat

    input_axes.imshow(example.predictors[example.predictor_names.index(BACKGROUND_PREDICTOR)], cmap="gray")
    draw_stations(input_axes, example, marker_size=20)
    input_caption = f"{len(example.sample_cells)} stations, over the {BACKGROUND_PREDICTOR} grid"
    input_axes.set(title="1. What is given", xlabel=input_caption)

    for axes, (method, title) in zip(method_axes, METHOD_TITLES.items(), strict=True):
        draw_prediction(axes, example, method_maps[method], title)

    entropy_axes.imshow(method_maps["exact"].entropy, cmap="magma_r", vmin=0, vmax=1)
    entropy_axes.set(title="5. The default's entropy", xlabel="Pale where it is certain, dark where it is not")
    legend = example.legend
    draw_classes(true_map_axes, legend, example.true_classes)
    true_map_axes.set(title="6. The true map", xlabel="No method sees it")

    row_count, column_count = example.true_classes.shape
    for axes in figure.axes:
        axes.set(xticks=[], yticks=[], xlim=(-0.5, column_count - 0.5), ylim=(row_count - 0.5, -0.5))
    patches = [Patch(color=colour, label=name) for name, colour in zip(legend.names, legend.colours, strict=True)]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(patches), frameon=False)
    return figure


def quantise_image(image_path):
    """Rewrite `image_path` with a colour palette, which makes the file smaller."""
    with Image.open(image_path) as image:
        palette_image = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    palette_image.save(image_path, optimize=True)


def main():
    parser = create_parser(__doc__)
    parser.add_argument("image_path", type=Path)
    image_path = parser.parse_args().image_path

    example = generate_geology_example()
    with tempfile.TemporaryDirectory() as work_directory:
        method_maps = predict_maps(example, Path(work_directory))
    create_figure(example, method_maps).savefig(image_path, dpi=100)
    quantise_image(image_path)


if __name__ == "__main__":
    main()
