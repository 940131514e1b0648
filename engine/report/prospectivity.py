"""The maps, the prediction-rate curve and the tables of a prospectivity report."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..core.arrays import AnyArray, FloatArray
from ..io.raster.styles import PERCENTILE_LIMITS, PERCENTILE_RAMP, SPREAD_LIMITS
from ..runtime.messages import tr
from ..runtime.units import format_area, select_area_unit
from .elements import ReportFigure, ReportTable, SectionItem, TableRow
from .figures import get_series_colour
from .maps import MapFigureBuilder
from .page import MUTED_COLOUR, TEXT_COLOUR

_OCCURRENCE_COLOUR = "#00c8ff"
_LABEL_BOX = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": TEXT_COLOUR, "linewidth": 0.5}
_LEADER_LINE = {"arrowstyle": "-", "color": TEXT_COLOUR, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
_LABEL_OFFSET_POINTS = (10, 10)


def build_map_elements(
    figure_builder: MapFigureBuilder, images: Mapping[str, FloatArray], target_columns: Mapping[str, AnyArray]
) -> list[SectionItem]:
    """Map the `images` "prospectivity" and "spread". The first is labelled with the rank of each target."""
    percentile_map = figure_builder.build_value_map(
        tr("Prospectivity, with the occurrences and the ranks of the top targets"),
        images["prospectivity"],
        tr("Percentile of the area"),
        LinearSegmentedColormap.from_list("percentile", PERCENTILE_RAMP),
        PERCENTILE_LIMITS,
    )

    def draw(figure: Figure) -> None:
        percentile_map.draw(figure)
        axes = figure.axes[0]
        axes.collections[0].set(facecolor=_OCCURRENCE_COLOUR, sizes=[18])
        for rank, x, y in zip(target_columns["rank"], target_columns["peak_x"], target_columns["peak_y"], strict=True):
            axes.annotate(
                str(rank),
                (x, y),
                _LABEL_OFFSET_POINTS,
                textcoords="offset points",
                bbox=_LABEL_BOX,
                arrowprops=_LEADER_LINE,
            )

    spread_label = tr("Standard error of the percentile")
    return [
        ReportFigure(percentile_map.title, draw),
        tr("The score is a rank: ground at percentile 95 outranks 95% of the mapped area."),
        figure_builder.build_value_map(tr("Standard error"), images["spread"], spread_label, "Blues", SPREAD_LIMITS),
    ]


def build_prediction_rate_curve(model_percentiles: FloatArray, distance_percentiles: FloatArray) -> ReportFigure:
    """Plot the share of held-out occurrences against the share of the area, from their percentiles."""
    series = {tr("This map"): model_percentiles, tr("Distance to known occurrences"): distance_percentiles}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for series_index, (name, percentiles) in enumerate(series.items()):
            area_shares = [0, *np.sort(100 - percentiles), 100]
            occurrence_shares = [*np.linspace(0, 100, len(percentiles) + 1), 100]
            label = f"{name} ({percentiles.mean() / 100:.2f})"
            colour = get_series_colour(series_index)
            axes.step(area_shares, occurrence_shares, where="post", color=colour, label=label, clip_on=False)
        chance_label = tr("Random ranking") + " (0.50)"
        axes.plot((0, 100), (0, 100), color=MUTED_COLOUR, linewidth=0.8, linestyle="--", label=chance_label)
        axes.set(xlim=(0, 100), xlabel=tr("Share of the area, from the highest score down"))
        axes.set(ylim=(0, 100), ylabel=tr("Held-out occurrences found"))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter())
        axes.legend(loc="lower right", title=tr("Area under the curve"))

    return ReportFigure(tr("Prediction-rate curve"), draw)


def build_target_table(
    columns: Mapping[str, AnyArray],
    drivers: Sequence[Sequence[tuple[str, float]]],
    min_percentile: float,
    clearance_m: float,
) -> ReportTable:
    """Tabulate the targets in `columns`, each with the descriptions and the shares of its `drivers`."""
    area_unit = select_area_unit(columns["area_m2"].max(initial=0))
    rows: list[TableRow] = [
        [
            str(columns["rank"][index]),
            "; ".join(f"{description}: {share:.0%}" for description, share in target_drivers),
            format_area(columns["area_m2"][index], area_unit),
            f"{columns['percentile'][index]:.1f} ± {columns['spread'][index]:.1f}",
            columns["occurrence_distance_m"][index],
        ]
        for index, target_drivers in enumerate(drivers)
    ]
    header = (tr("Rank"), tr("What drives it"), tr("Area"), tr("Percentile"), tr("Nearest occurrence (m)"))
    note = tr(
        "A target is connected ground from percentile {percentile:g}, at least {distance:,.0f} m from a known "
        "occurrence. The drivers are the inputs that raise the score of its highest cell most, each with its share. "
        "Correlated predictors divide their share."
    )
    return ReportTable("", header, rows, note.format(percentile=min_percentile, distance=clearance_m), 2)


def build_method_elements(member_weights: FloatArray) -> list[SectionItem]:
    """`member_weights` are in the order of `MEMBER_NAMES`."""
    labels = (
        tr("Ridge logistic regression"),
        tr("Rules of up to three conditions"),
        tr("Proximity to known occurrences"),
    )
    rows = [(label, f"{weight:.2f}") for label, weight in zip(labels, member_weights, strict=True)]
    description = tr(
        "Three models contrast the occurrences with the whole area, which is unlabelled, and with any barren sites. "
        "Their weights are fitted to held-out districts. Known occurrences also reflect where people have looked, and "
        "the map inherits that bias."
    )
    return [description, ReportTable("", (tr("Model"), tr("Weight")), rows)]
