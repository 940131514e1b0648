"""Map figures, drawn from downsampled rasters with the samples on top."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from ..core.arrays import AnyArray, FloatArray, IntArray
from ..core.samples import Legend, TrainingSet
from ..runtime.messages import tr
from .elements import LegendElement, ReportFigure, SectionItem, TableCell
from .page import TEXT_COLOUR

MAX_IMAGE_SIZE = 1200  # In cells, along the longer side.

_MAX_MARKER_COUNT = 5000
_MAX_VECTOR_MARKER_COUNT = 2000  # More markers are rasterised, to keep the SVG small.
_EXTRAPOLATION_ALPHA = 80  # Out of 255.
_VALID_AREA_GREY = 0.12  # From 0 (white) to 1 (black).
_MAX_TICK_OFFSET = 0.47  # From the middle of an axis, as a fraction of its length. Labels in the corners would collide.
_VERTICAL_MARGINS_INCHES = 0.85
_BOTTOM_MARGIN_INCHES = 0.55


@dataclass(frozen=True)
class MapFigureBuilder:
    """Builds maps with a common extent and layout. Images have the shape (row_count, column_count)."""

    training_set: TrainingSet
    bounds: tuple[float, float, float, float]  # West, south, east, north.

    def build_class_maps(
        self, class_codes: IntArray, entropy: FloatArray, extrapolation_mask: AnyArray, legend: Legend, crs_name: str
    ) -> list[SectionItem]:
        """Map `class_codes`, where 0 is NoData, and `entropy`. Cells with `extrapolation_mask` above 0 are faded."""
        code_colours = to_rgba_array(["none", *legend.colours])

        def draw(figure: Figure) -> None:
            axes = self._create_axes(figure)
            rgba_image = (255 * code_colours).round().astype(np.uint8)[class_codes]
            rgba_image[extrapolation_mask > 0, 3] = _EXTRAPOLATION_ALPHA
            self._draw_image(axes, rgba_image)
            self._draw_samples(axes, self.training_set, code_colours[self.training_set.target + 1])

        items: list[SectionItem] = [
            ReportFigure(tr("Most probable class, with the samples"), draw),
            _build_legend_element(legend),
            self.build_value_map(tr("Uncertainty"), entropy, tr("Entropy, from 0 (certain) to 1"), "YlOrBr", (0, 1)),
        ]
        if crs_name:
            items.append(tr("Coordinates are in {crs}. Grid north is up.").format(crs=crs_name))
        sample_count = int(self.training_set.is_evaluable.sum())
        if sample_count > _MAX_MARKER_COUNT:
            message = tr("The maps show {shown} of the {count} sampled cells.")
            items.append(message.format(shown=_MAX_MARKER_COUNT, count=sample_count))
        return items

    def build_value_map(
        self,
        title: str,
        image: FloatArray,
        colour_bar_label: str,
        colour_map: str | Colormap = "viridis",
        limits: tuple[float, float] | None = None,
    ) -> ReportFigure:
        """Map `image`, where NaN is NoData. The colour scale spans `limits`, or by default the range of `image`."""
        lower_limit, upper_limit = limits or (None, None)

        def draw(figure: Figure) -> None:
            axes = self._create_axes(figure)
            axes_image = self._draw_image(axes, image, cmap=colour_map, vmin=lower_limit, vmax=upper_limit)
            figure.colorbar(axes_image, cax=axes.inset_axes((1.02, 0.15, 0.025, 0.7)), label=colour_bar_label)
            transparent_colours = np.zeros((len(self.training_set), 4))
            self._draw_samples(axes, self.training_set, transparent_colours, marker_scale=0.5)

        return ReportFigure(title, draw)

    def build_code_map(self, title: str, codes: IntArray, legend: Legend) -> list[SectionItem]:
        """Map the `codes` of `legend`, where 0 is NoData, without the samples."""
        colours = to_rgba_array(["none", *legend.colours])

        def draw(figure: Figure) -> None:
            self._draw_image(self._create_axes(figure), colours[codes])

        return [ReportFigure(title, draw), _build_legend_element(legend)]

    def build_point_map(
        self, title: str, samples: TrainingSet, legend_indices: IntArray, legend: Legend
    ) -> list[SectionItem]:
        """Map `samples` over the valid area in grey. `legend_indices` (sample_count,) select their colours."""

        def draw(figure: Figure) -> None:
            axes = self._create_axes(figure)
            valid_mask = np.isfinite(samples.predictor_grid.overview[0])
            self._draw_image(axes, np.where(valid_mask, _VALID_AREA_GREY, np.nan), cmap="Greys", vmin=0, vmax=1)
            self._draw_samples(axes, samples, to_rgba_array(legend.colours)[legend_indices])

        return [ReportFigure(title, draw), _build_legend_element(legend)]

    def _create_axes(self, figure: Figure) -> Axes:
        """Add axes in the grid's coordinates, with the aspect ratio of its extent in metres and a scale bar."""
        west, south, east, north = self.bounds
        grid = self.training_set.predictor_grid
        height_m, width_m = np.multiply(grid.shape, grid.cell_size_m)

        # Fixed margins, without a layout engine, align all the maps of a report.
        figure_height = np.clip(6.5 * height_m / width_m + _VERTICAL_MARGINS_INCHES, 2, 7.5)
        figure.set_size_inches(8, figure_height)
        axes_bottom = _BOTTOM_MARGIN_INCHES / figure_height
        axes_height = 1 - _VERTICAL_MARGINS_INCHES / figure_height
        axes = figure.add_axes((0.06, axes_bottom, 0.81, axes_height))
        figure.set_layout_engine("none")

        axes.set(xlim=(west, east), ylim=(south, north), box_aspect=height_m / width_m)
        axes.spines[:].set_visible(True)
        axes.ticklabel_format(style="plain", useOffset=False)
        axes.tick_params(labelsize=7.5)
        axes.tick_params(axis="y", labelrotation=90)
        for axis, length_m in ((axes.xaxis, width_m), (axes.yaxis, height_m)):
            _set_round_ticks(axis, max_interval_count=max(2, round(6 * length_m / max(height_m, width_m))))
        for label in axes.get_yticklabels():
            label.set_verticalalignment("center")
        _add_scale_bar(axes, width_m)
        return axes

    def _draw_image(self, axes: Axes, image: AnyArray, **colour_options: Any) -> AxesImage:
        west, south, east, north = self.bounds
        extent = (west, east, south, north)
        return axes.imshow(image, extent=extent, aspect="auto", interpolation="none", **colour_options)

    def _draw_samples(
        self, axes: Axes, samples: TrainingSet, face_colours: FloatArray, marker_scale: float = 1
    ) -> None:
        """Draw a random subset of the evaluable `samples`, with the RGBA `face_colours` (sample_count, 4)."""
        sample_indices = np.random.default_rng(0).permutation(np.flatnonzero(samples.is_evaluable))[:_MAX_MARKER_COUNT]
        west, south, east, north = self.bounds
        row_fractions, column_fractions = ((samples.cells[sample_indices] + 0.5) / samples.predictor_grid.shape).T
        marker_area = marker_scale * np.clip(7000 / max(len(sample_indices), 1), 2, 22)
        axes.scatter(
            west + column_fractions * (east - west),
            north - row_fractions * (north - south),
            s=marker_area,
            c=face_colours[sample_indices],
            edgecolors=TEXT_COLOUR,
            linewidths=marker_area**0.5 / 6,
            rasterized=len(sample_indices) > _MAX_VECTOR_MARKER_COUNT,
        )


def _build_legend_element(legend: Legend) -> LegendElement:
    entries = zip(legend.names, legend.colours, strict=True)
    return LegendElement([TableCell(name, swatch_colour=colour) for name, colour in entries])


def _set_round_ticks(axis: Axis, max_interval_count: int) -> None:
    lower, upper = axis.get_view_interval()
    locator = MaxNLocator(nbins=max_interval_count, steps=(1, 2, 5, 10))
    ticks = np.asarray(locator.tick_values(lower, upper))
    offsets = np.abs(ticks - (lower + upper) / 2)
    axis.set_ticks(ticks[offsets < _MAX_TICK_OFFSET * (upper - lower)])


def _add_scale_bar(axes: Axes, width_m: float) -> None:
    """Add a bar below `axes`, whose length is a round number of up to a quarter of their `width_m`."""
    power_of_ten = 10 ** np.floor(np.log10(width_m / 4))
    max_length_m = width_m / 3.99  # Slightly more than a quarter, to allow for rounding.
    length_m = max(step * power_of_ten for step in (1, 2, 5) if step * power_of_ten <= max_length_m)
    label = f"{length_m / 1000:g} km" if length_m >= 1000 else f"{length_m:g} m"
    downward_shift = ScaledTranslation(0, -0.27, axes.figure.dpi_scale_trans)
    scale_bar = AnchoredSizeBar(
        axes.transAxes,
        size=length_m / width_m,
        label=label,
        loc="upper left",
        pad=0,
        borderpad=0,
        frameon=False,
        bbox_to_anchor=(0, 0),
        bbox_transform=axes.transAxes + downward_shift,
    )
    axes.add_artist(scale_bar)
