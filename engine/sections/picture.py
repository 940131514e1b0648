"""The picture of a section, drawn to scale from its GeoPackage, so that it shows any edits to the layers.

Lengths on the page are in millimetres.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import patheffects
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path as DrawingPath
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ..core.arrays import FloatArray
from ..report.figures import shorten_label
from ..report.page import apply_figure_style
from ..runtime.messages import replace_control_characters, tr
from .layers import FADING_PER_GRADE, LINE_COLOUR, UNMODELLED_COLOUR, format_contact_std
from .stored import StoredFeature, StoredSection

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
SIDE_MARGIN_MM = 16.0
_TOP_MARGIN_MM = 16.0
_TITLE_MARGIN_MM = 3.5
_AXIS_MARGIN_MM = 10.0
_LEGEND_ROW_HEIGHT_MM = 4.2
_LEGEND_COLUMN_WIDTH_MM = 44.0
_MAX_LEGEND_LABEL_LENGTH = 27
_MM_PER_INCH = 25.4
_DPI = 250
_FONT_SIZE = 7
_FALLBACK_FONTS = ("DejaVu Sans", "Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS")
_CHARACTER_SIZE_MM = (1.7, 3.0)
_MIN_SYMBOL_SPACING_MM = 5.0
_MIN_BEND_DEGREES = 10
_MIN_KILOMETRE_LENGTH_M = 5000
_LABEL_CANDIDATE_COUNT = 15  # Along each axis of a polygon's bounding box.
_HALO = [patheffects.withStroke(linewidth=1.5, foreground="white", alpha=0.7)]
_FAULT_STYLES = {True: "solid", False: (0, (4, 1.5))}


@dataclass(frozen=True)
class SectionPicture:
    section: StoredSection
    scale: float  # The denominator of the horizontal scale.
    width_mm: float
    sheet_labels: Mapping[str, str] = field(default_factory=dict)  # Of the units that a sheet's legend has, by name.
    scale_text: str = ""  # Such as "1:50 000", if the printed size is known.

    @property
    def height_mm(self) -> float:
        return _TOP_MARGIN_MM + self._plot_size_mm[1] + _AXIS_MARGIN_MM + self._legend_height_mm

    def save(self, path: Path) -> None:
        installed_fonts = {font.name for font in fontManager.ttflist}
        font_families = ["sans-serif", *(name for name in _FALLBACK_FONTS if name in installed_fonts)]
        with apply_figure_style({"font.family": font_families, "hatch.linewidth": 0.4}):
            figure = Figure(figsize=(self.width_mm / _MM_PER_INCH, self.height_mm / _MM_PER_INCH))
            axes = self._create_axes(figure)
            self._draw_polygons(axes)
            self._draw_lines(axes)
            self._draw_dips(axes)
            self._draw_holes(axes)
            self._annotate_line(axes)
            self._add_title_and_legend(figure)
            figure.savefig(path, dpi=_DPI)

    @property
    def _mm_per_metre(self) -> FloatArray:
        return np.array([1, self.section.exaggeration]) * 1000 / self.scale

    @property
    def _plot_size_mm(self) -> FloatArray:
        return self.section.size_m * self._mm_per_metre

    @property
    def _legend_column_count(self) -> int:
        return int(self.width_mm // _LEGEND_COLUMN_WIDTH_MM)

    @property
    def _legend_height_mm(self) -> float:
        return math.ceil(len(self._legend_entries) / self._legend_column_count) * _LEGEND_ROW_HEIGHT_MM + 1

    @cached_property
    def _legend_entries(self) -> dict[str, Artist]:
        layers = self.section.layers
        entries: dict[str, Artist] = {}
        for feature in (*layers["units"], *layers["holes"]):
            if feature["class"] not in self.sheet_labels:
                entries.setdefault(feature["class"], Patch(fc=feature["colour"], ec=LINE_COLOUR, lw=0.3))
        if layers["unmodelled"]:
            entries[tr("Not modelled")] = Patch(fc="white", ec=UNMODELLED_COLOUR, hatch="////", lw=0.3)
        for is_dip_known in sorted({bool(fault["dip_known"]) for fault in layers["faults"]}, reverse=True):
            label = tr("Fault") if is_dip_known else tr("Fault, dip unknown")
            entries[label] = Line2D([], [], color="black", lw=1.2, ls=_FAULT_STYLES[is_dip_known])
        if layers["dips"]:
            entries[tr("Apparent dip")] = Line2D([], [], color=LINE_COLOUR, lw=0.8, marker="o", ms=2, markevery=[0])
        for zone in layers["confidence"]:
            grey = 1 - 0.7 * (1 - FADING_PER_GRADE * zone["grade"])
            entries[format_contact_std(zone["std_m"])] = Patch(fc=str(grey), lw=0)
        return entries

    def _create_axes(self, figure: Figure) -> Axes:
        width_mm, height_mm = self._plot_size_mm
        box_mm = ((self.width_mm - width_mm) / 2, self._legend_height_mm + _AXIS_MARGIN_MM, width_mm, height_mm)
        axes = figure.add_axes(tuple(np.divide(box_mm, 2 * (self.width_mm, self.height_mm))))
        left_m, bottom_m, right_m, top_m = self.section.bounds_m
        axes.set(xlim=(left_m, right_m), ylim=(bottom_m, top_m))
        axes.spines["right"].set_visible(True)
        axes.tick_params(right=True, labelright=True, labelsize=_FONT_SIZE, length=2.5)
        axes.yaxis.set_major_locator(MaxNLocator(max(2, int(height_mm // 8)), steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_locator(MaxNLocator(max(2, int(width_mm // 18)), steps=[1, 2, 5, 10]))
        unit, unit_m = ("km", 1000) if right_m - left_m >= _MIN_KILOMETRE_LENGTH_M else ("m", 1)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda distance_m, _: f"{distance_m / unit_m:g}"))
        axes.set_xlabel(tr("Distance ({unit})").format(unit=unit), fontsize=_FONT_SIZE, labelpad=1)
        axes.set_ylabel(tr("Elevation (m)"), fontsize=_FONT_SIZE, labelpad=1)
        return axes

    def _draw_polygons(self, axes: Axes) -> None:
        layers = self.section.layers
        for unit in layers["units"]:
            axes.add_artist(PathPatch(_to_path(unit), fc=unit["colour"], ec=LINE_COLOUR, lw=0.25))
        for zone in layers["confidence"]:
            axes.add_artist(PathPatch(_to_path(zone), fc="white", alpha=FADING_PER_GRADE * zone["grade"], lw=0))
        for zone in layers["unmodelled"]:
            axes.add_artist(PathPatch(_to_path(zone), fc="white", ec=UNMODELLED_COLOUR, hatch="////", lw=0))
        for unit in layers["units"]:
            if not unit["modelled"]:  # Its strip can be thinner than the line of the ground.
                axes.add_artist(PathPatch(_to_path(unit), color=unit["colour"], lw=2.5, joinstyle="bevel"))
            self._label_polygon(axes, unit, self.sheet_labels.get(unit["class"], unit["class"]))

    def _label_polygon(self, axes: Axes, polygon: StoredFeature, label: str) -> None:
        """Write `label` at the most central point at which it fits inside `polygon`, if there is one."""
        half_size_m = np.multiply(_CHARACTER_SIZE_MM, (len(label) + 1, 1)) / self._mm_per_metre / 2
        outline, *holes = (DrawingPath(ring) for ring in polygon.parts)
        lower, upper = outline.get_extents().get_points()
        if (upper - lower < 2 * half_size_m).any():
            return
        x, y = np.linspace(lower + half_size_m, upper - half_size_m, _LABEL_CANDIDATE_COUNT).T
        centres = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        probe_offsets = np.stack(np.meshgrid(np.linspace(-1, 1, 5), (-1, 0, 1)), axis=-1).reshape(-1, 1, 2)
        probes = (centres + probe_offsets * half_size_m).reshape(-1, 2)
        is_inside = outline.contains_points(probes)
        for hole in holes:
            is_inside &= ~hole.contains_points(probes)
        centres = centres[is_inside.reshape(-1, len(centres)).all(axis=0)]
        if len(centres):
            best_index = np.linalg.norm((centres - centres.mean(axis=0)) * self._mm_per_metre, axis=1).argmin()
            _add_text(axes, label, centres[best_index], va="center")

    def _draw_lines(self, axes: Axes) -> None:
        layers = self.section.layers
        ground_lines = [part for feature in layers["ground"] for part in feature.parts]
        axes.add_collection(LineCollection(ground_lines, colors=LINE_COLOUR, linewidths=0.8, zorder=3))
        named_faults = set()
        for fault in layers["faults"]:
            style = _FAULT_STYLES[bool(fault["dip_known"])]
            axes.add_collection(LineCollection(fault.parts, colors="black", linewidths=1.2, linestyles=[style]))
            if fault["name"] and fault["name"] not in named_faults:
                named_faults.add(fault["name"])
                self._label_fault(axes, fault)

    def _label_fault(self, axes: Axes, fault: StoredFeature) -> None:
        """Write the name along the chord of `fault`, if it fits."""
        ends = fault.parts[0][[0, -1]]
        run_mm, rise_mm = (ends[1] - ends[0]) * self._mm_per_metre
        if math.hypot(run_mm, rise_mm) >= _CHARACTER_SIZE_MM[0] * len(fault["name"]):
            angle = (math.degrees(math.atan2(rise_mm, run_mm)) + 89) % 180 - 89
            _add_text(axes, fault["name"], ends.mean(axis=0), rotation=angle, rotation_mode="anchor", va="bottom")

    def _draw_dips(self, axes: Axes) -> None:
        for dip in self._thin_features(self.section.layers["dips"]):
            tick = dip.parts[0]
            axes.plot(*tick.T, color=LINE_COLOUR, lw=0.8, marker="o", ms=2, markevery=[0], zorder=4, clip_on=False)
            _add_text(axes, f"{dip['apparent_dip']:.0f}°", tick[0], offset_pt=(0, 3), fontsize=5.5)

    def _draw_holes(self, axes: Axes) -> None:
        intervals = self.section.layers["holes"]
        lines = [interval.parts[0] for interval in intervals]
        colours = [interval["colour"] for interval in intervals]
        axes.add_collection(LineCollection(lines, colors="black", linewidths=4, capstyle="butt", zorder=5))
        axes.add_collection(LineCollection(lines, colors=colours, linewidths=2.8, capstyle="butt", zorder=5))
        # The highest interval of each hole is the last to be stored.
        collars = {each["hole"]: each for each in sorted(intervals, key=lambda interval: interval["top_elevation_m"])}
        for collar in self._thin_features(list(collars.values()), _MIN_SYMBOL_SPACING_MM * 3):
            _add_text(axes, collar["hole"], collar.parts[0][0], offset_pt=(0, 9), fontsize=6)

    def _thin_features(
        self, features: list[StoredFeature], min_spacing_mm: float = _MIN_SYMBOL_SPACING_MM
    ) -> list[StoredFeature]:
        """Return those of `features` that are nearest to the line and start `min_spacing_mm` apart."""
        selected: dict[float, StoredFeature] = {}
        for feature in sorted(features, key=lambda feature: feature["offset_m"]):
            position_mm = feature.parts[0][0, 0] * self._mm_per_metre[0]
            if all(abs(position_mm - other_mm) >= min_spacing_mm for other_mm in selected):
                selected[position_mm] = feature
        return list(selected.values())

    def _annotate_line(self, axes: Axes) -> None:
        """Letter the ends with their compass directions, and mark the bends."""
        legs = self.section.layers["ground"]
        left_m, _, right_m, top_m = self.section.bounds_m
        label = self.section.label
        for text, distance_m, azimuth in (
            (label, left_m, legs[0]["azimuth"] + 180),
            (f"{label}′", right_m, legs[-1]["azimuth"]),
        ):
            position = np.array([distance_m, top_m])
            _add_text(axes, text, position, offset_pt=(0, 12), fontsize=11, weight="bold")
            _add_text(axes, _format_compass_point(azimuth), position, offset_pt=(0, 4))
        for previous_leg, leg in pairwise(legs):
            turn = (leg["azimuth"] - previous_leg["azimuth"] + 180) % 360 - 180
            if abs(turn) >= _MIN_BEND_DEGREES and leg["start_m"] == previous_leg["end_m"]:
                axes.axvline(leg["start_m"], color=LINE_COLOUR, lw=0.4, ls="dashdot")
                _add_text(axes, tr("Bend"), np.array([leg["start_m"], top_m]), offset_pt=(0, 4))

    def _add_title_and_legend(self, figure: Figure) -> None:
        sentences = [tr("Section {label}–{label}′").format(label=replace_control_characters(self.section.label))]
        if self.scale_text:
            sentences.append(tr("Horizontal scale {scale}").format(scale=self.scale_text))
        if self.section.exaggeration == 1:
            sentences.append(tr("No vertical exaggeration"))
        else:
            sentences.append(tr("Vertical exaggeration ×{factor:g}").format(factor=self.section.exaggeration))
        figure.text(
            0.5, 1 - _TITLE_MARGIN_MM / self.height_mm, "  ·  ".join(sentences), ha="center", va="top", fontsize=8.5
        )
        if self._legend_entries:
            figure.legend(
                list(self._legend_entries.values()),
                [
                    shorten_label(replace_control_characters(label), _MAX_LEGEND_LABEL_LENGTH)
                    for label in self._legend_entries
                ],
                loc="lower center",
                ncols=self._legend_column_count,
                fontsize=_FONT_SIZE,
                borderaxespad=0,
            )


def _to_path(polygon: StoredFeature) -> DrawingPath:
    """Return the rings as one path. matplotlib fills a hole unless it winds in the opposite sense to the outline."""
    paths = []
    for index, ring in enumerate(polygon.parts):
        x, y = (ring - ring[0]).T
        is_anticlockwise = x[:-1] @ y[1:] > x[1:] @ y[:-1]
        paths.append(DrawingPath(ring if is_anticlockwise == (index == 0) else ring[::-1], closed=True))
    return DrawingPath.make_compound_path(*paths)


def _add_text(
    axes: Axes, text: str, position: FloatArray, offset_pt: tuple[float, float] = (0, 0), **style: Any
) -> None:
    style = {
        "fontsize": _FONT_SIZE,
        "ha": "center",
        "path_effects": _HALO,
        "zorder": 6,
        "annotation_clip": False,
        **style,
    }
    axes.annotate(replace_control_characters(text), tuple(position), offset_pt, textcoords="offset points", **style)


def _format_compass_point(azimuth: float) -> str:
    points = tr("N NE E SE S SW W NW").split()
    return points[round(azimuth * len(points) / 360) % len(points)]
