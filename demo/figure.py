"""The demo's summary figure."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Patch

from ..engine.core.arrays import FloatArray, IntArray
from ..engine.core.samples import Legend
from ..engine.io.raster.styles import ENTROPY_RAMP
from .example import ExampleDataset, ExampleEvidence

# The dimensions of a strike and dip symbol, in cells.
_STRIKE_HALF_LENGTH = 5
_DIP_TICK_LENGTH = 3


class FigureRow(NamedTuple):
    """The inputs and results of one run."""

    title: str
    example: ExampleDataset
    evidence: ExampleEvidence | None  # None if the run used only the stations.
    predicted_classes: IntArray  # (row_count, column_count) indices into `example.legend`.
    entropy: FloatArray  # (row_count, column_count)


def save_figure(path: Path, figure_rows: Sequence[FigureRow]) -> None:
    """Write an image with three maps for each of `figure_rows`: the true or prior map, the prediction and entropy."""
    figure = Figure(figsize=(13, 12), layout="constrained")
    grid_spec = figure.add_gridspec(nrows=len(figure_rows))
    for index, figure_row in enumerate(figure_rows):
        _plot_row(figure.add_subfigure(grid_spec[index]), figure_row)
    figure.savefig(path, dpi=110)


def _plot_row(subfigure: SubFigure, figure_row: FigureRow) -> None:
    example = figure_row.example
    legend = example.legend
    subfigure.suptitle(figure_row.title, fontweight="bold")
    reference_axes, prediction_axes, entropy_axes = subfigure.subplots(nrows=1, ncols=3)

    if figure_row.evidence is None:
        _plot_classes(reference_axes, example.true_classes, legend)
        reference_title = "True map"
    else:
        _plot_classes(reference_axes, figure_row.evidence.prior_map, legend)
        _plot_structures(reference_axes, figure_row.evidence)
        reference_title = "Old map, fault and bedding"
    reference_axes.set(title=reference_title, xticks=[], yticks=[])

    _plot_classes(prediction_axes, figure_row.predicted_classes, legend)
    sample_rows, sample_columns = example.sample_cells.T
    sample_colours = np.array(legend.colours)[example.target]
    prediction_axes.scatter(sample_columns, sample_rows, s=9, c=sample_colours, edgecolors="black", linewidths=0.4)
    prediction_axes.set(title="Prediction and samples", xticks=[], yticks=[])

    entropy_colormap = LinearSegmentedColormap.from_list("entropy", ENTROPY_RAMP)
    entropy_image = entropy_axes.imshow(figure_row.entropy, cmap=entropy_colormap, vmin=0, vmax=1)
    subfigure.colorbar(entropy_image, shrink=0.8)
    entropy_axes.set(title="Entropy", xticks=[], yticks=[])

    handles = [Patch(color=colour, label=name) for name, colour in zip(legend.names, legend.colours, strict=True)]
    subfigure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)


def _plot_classes(axes: Axes, class_indices: IntArray, legend: Legend) -> None:
    colormap = ListedColormap(legend.colours)
    axes.imshow(class_indices, cmap=colormap, vmin=0, vmax=len(legend.names) - 1, interpolation="none")


def _plot_structures(axes: Axes, evidence: ExampleEvidence) -> None:
    """Plot the fault and the strike and dip symbols of `evidence`. In `axes`, x is the column and y is the row."""
    axes.autoscale(enable=False)
    fault_rows, fault_columns = (evidence.fault.vertices - 0.5).T  # `imshow` puts cell centres at integers.
    axes.plot(fault_columns, fault_rows, color="black", linewidth=1.5)
    bedding = evidence.bedding
    for (row, column), azimuth in zip(bedding.cells, np.radians(bedding.dip_direction), strict=True):
        dip_tick = _DIP_TICK_LENGTH * np.array([np.sin(azimuth), -np.cos(azimuth)])
        half_strike = _STRIKE_HALF_LENGTH * np.array([-np.cos(azimuth), -np.sin(azimuth)])
        x_offsets, y_offsets = np.array([-half_strike, half_strike, (0, 0), dip_tick]).T
        axes.plot(x_offsets + column, y_offsets + row, color="black", linewidth=0.7)
