"""The path in three dimensions of each logged interval."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import FloatArray
from ...settings.statuses import HoleStatus
from .dataset import DrillHole, DrillingDataset
from .log import LogInterval, QualityFlag
from .positioning import DesurveyedHole, desurvey_hole


class LocatedInterval(NamedTuple):
    interval: LogInterval
    status: HoleStatus
    vertices: FloatArray | None  # (vertex_count, 3) x, y and elevation in metres, from the top to the base.
    quality_flags: tuple[QualityFlag, ...]


def locate_intervals(hole: DrillHole, dataset: DrillingDataset) -> list[LocatedInterval]:
    """Return every part of the log of `hole`, or a single item with its status if it has no log."""
    desurveyed = desurvey_hole(hole, dataset, skip_gaps=False)
    flags = desurveyed.quality_flags
    hole_status = desurveyed.error_status
    if hole_status is None and math.isnan(desurveyed.collar.elevation):
        hole_status = HoleStatus.NO_ELEVATION
    if hole_status is not None:
        intervals = hole.intervals or [LogInterval(math.nan, math.nan, "")]
        return [LocatedInterval(interval, hole_status, None, flags) for interval in intervals]

    # One vertex for each depth, so that adjacent intervals share theirs exactly.
    end_depths = [depth for interval in hole.intervals if interval.is_valid for depth in interval[:2]]
    station_depths = [station.measured_depth for station in hole.survey_stations]
    depths = np.unique([0, *end_depths, *station_depths])
    xy, vertical_depths = desurveyed.compute_positions(depths, dataset)
    collar_height = desurveyed.collar.elevation * dataset.elevation_to_depth_factor
    vertices = np.column_stack([xy, (collar_height - vertical_depths) * dataset.get_depth_unit_m()])

    located_intervals = []
    for interval, status in _iter_interval_statuses(hole.intervals, desurveyed):
        path = None
        if status not in (HoleStatus.BAD_DEPTHS, HoleStatus.BAD_SURVEY):
            top_index, base_index = np.searchsorted(depths, [interval.top, interval.base])
            path = vertices[[top_index, *range(top_index + 1, base_index), base_index]]
        located_intervals.append(LocatedInterval(interval, status, path, flags))
    return located_intervals


def _iter_interval_statuses(
    intervals: list[LogInterval], desurveyed: DesurveyedHole
) -> Iterator[tuple[LogInterval, HoleStatus]]:
    """Yield `intervals` with their statuses. One that overlaps another unit is split, and loses only the overlap."""
    # A depth is disputed if an odd number of these limits are at or above it.
    limits = [depth for disputed_range in desurveyed.log.find_disputed_ranges() for depth in disputed_range]
    seen_intervals = set()
    for interval in intervals:
        top, base, unit = interval
        if not interval.is_valid:
            yield interval, HoleStatus.BAD_DEPTHS
        elif base > desurveyed.valid_depth:
            yield interval, HoleStatus.BAD_SURVEY
        elif not unit:
            yield interval, HoleStatus.GAP
        elif interval in seen_intervals:
            yield interval, HoleStatus.REPEATED_INTERVAL
        else:
            inner_limits = limits[bisect_right(limits, top) : bisect_left(limits, base)]
            for part_top, part_base in pairwise([top, *inner_limits, base]):
                is_disputed = bisect_right(limits, part_top) % 2 == 1
                yield LogInterval(part_top, part_base, unit), HoleStatus.OVERLAP if is_disputed else HoleStatus.SAMPLED
        seen_intervals.add(interval)
