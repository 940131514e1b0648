"""Charts of scores and distances."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..core.arrays import FloatArray
from ..runtime.messages import tr
from ..validation.scores import BootstrapScore, PredictionScores
from .elements import ReportFigure
from .page import ACCENT_COLOUR, MUTED_COLOUR, TEXT_COLOUR

_PALETTE = (
    ACCENT_COLOUR,
    "#d9822b",
    "#7b5aa6",
    "#5a9e3f",
    "#c2435b",
    "#3f7fc9",
    "#8c6d46",
    "#d16fb0",
    "#b5a90f",
    "#444444",
)
_MIN_CONNECTED_BIN_SIZE = 5  # A bin with fewer samples has a marker, but the reliability curve skips it.
_MAX_BAR_COUNT = 25
_MAX_LABEL_LENGTH = 36
_LABEL_SUFFIX_LENGTH = 12


def get_series_colour(series_index: int) -> str:
    """Return a colour of the palette, which repeats if there are more series than colours."""
    return _PALETTE[series_index % len(_PALETTE)]


def build_reliability_diagram(method_scores: Mapping[str, PredictionScores]) -> ReportFigure:
    """Plot accuracy against confidence for each method, beside the sample count of each bin."""

    def draw(figure: Figure) -> None:
        accuracy_axes, count_axes = figure.subplots(nrows=1, ncols=2, width_ratios=(1.25, 1))
        accuracy_axes.plot((0, 1), (0, 1), color=MUTED_COLOUR, linewidth=0.8, linestyle="--")
        for method_index, (method, scores) in enumerate(method_scores.items()):
            colour = get_series_colour(method_index)
            confidence, accuracy, bin_sizes = scores.reliability_curve.T
            is_connected = bin_sizes >= _MIN_CONNECTED_BIN_SIZE
            marker_areas = 6 + 150 * bin_sizes / bin_sizes.sum()
            accuracy_axes.plot(confidence[is_connected], accuracy[is_connected], color=colour, linewidth=1.2)
            accuracy_axes.scatter(confidence, accuracy, s=marker_areas, c=colour, clip_on=False, zorder=3)
            count_axes.plot(
                confidence, bin_sizes, "o-", color=colour, markersize=3, linewidth=1.2, label=method, clip_on=False
            )

        accuracy_axes.set(ylim=(0, 1), ylabel=tr("Observed accuracy"))
        accuracy_axes.yaxis.set_major_formatter(PercentFormatter(xmax=1))
        count_axes.set(ylim=(0, None), ylabel=tr("Samples"))
        for axes in (accuracy_axes, count_axes):
            axes.set(xlim=(0, 1), xlabel=tr("Probability of the predicted class"))
            axes.xaxis.set_major_formatter(PercentFormatter(xmax=1))
        if len(method_scores) > 1:
            figure.legend(loc="outside upper center", ncols=4)

    return ReportFigure(tr("Reliability diagram: calibrated probabilities lie on the dashed line"), draw)


def build_distance_chart(held_out_distances_m: FloatArray, map_distances_m: FloatArray) -> ReportFigure:
    """Plot the cumulative distributions of the distance to the nearest training sample."""

    def draw(figure: Figure) -> None:
        figure.set_size_inches(8, 2.6)
        axes = figure.subplots()
        unit, metres_per_unit = ("km", 1000) if np.quantile(map_distances_m, 0.9) > 2000 else ("m", 1)
        levels = np.linspace(0, 0.99, 100)
        map_quantiles = np.quantile(map_distances_m, levels) / metres_per_unit
        held_out_quantiles = np.quantile(held_out_distances_m, levels) / metres_per_unit
        axes.plot(map_quantiles, levels, color=MUTED_COLOUR, label=tr("Cells of the map"))
        axes.plot(held_out_quantiles, levels, color=ACCENT_COLOUR, label=tr("Tested samples"))
        axes.set(xlim=(0, None), ylim=(0, 1), xlabel=unit, ylabel=tr("Share within the distance"))
        axes.yaxis.set_major_formatter(PercentFormatter(xmax=1))
        axes.legend(loc="lower right")

    return ReportFigure(tr("Distance to the nearest training sample"), draw)


def build_bar_chart(
    title: str, axis_label: str, names: Sequence[str], scores: Sequence[BootstrapScore]
) -> ReportFigure:
    """Plot the largest of `scores` as horizontal bars, with their standard errors."""
    values = np.array([score.value for score in scores])
    standard_errors = np.array([score.standard_error for score in scores])
    bar_indices = np.argsort(-values, kind="stable")[:_MAX_BAR_COUNT]

    def draw(figure: Figure) -> None:
        figure.set_size_inches(8, 0.7 + 0.23 * len(bar_indices))
        axes = figure.subplots()
        positions = -np.arange(len(bar_indices))
        axes.barh(
            positions,
            values[bar_indices],
            xerr=standard_errors[bar_indices],
            color=ACCENT_COLOUR,
            error_kw={"ecolor": TEXT_COLOUR, "linewidth": 0.8},
        )
        axes.set_yticks(positions, labels=[shorten_label(names[index]) for index in bar_indices])
        axes.set(xlabel=axis_label, ylim=(positions[-1] - 0.7, 0.7))

    return ReportFigure(title, draw)


def shorten_label(label: str, max_length: int = _MAX_LABEL_LENGTH) -> str:
    """Elide the middle of a long `label`, because the bands of one file differ only at the end."""
    if len(label) <= max_length:
        return label
    prefix_length = max_length - _LABEL_SUFFIX_LENGTH - 1
    return f"{label[:prefix_length]}…{label[-_LABEL_SUFFIX_LENGTH:]}"
