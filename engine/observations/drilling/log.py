"""Queries on the interval log of one hole. A data error invalidates a result only if it could change that result.

All depths are measured depths, along the hole.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterable
from enum import StrEnum
from itertools import dropwhile
from typing import Any, NamedTuple

from ...settings.statuses import HoleStatus
from ..assays import ABOVE_LIMIT, BELOW_LIMIT

_DEPTH_TOLERANCE = 1e-6


class QualityFlag(StrEnum):
    """A defect in a hole's tables, whether or not it affects the sample. The values are stored in the output."""

    REPEATS = "repeats"
    BAD_DEPTHS = "bad_depths"
    GAPS = "gaps"
    OVERLAPS = "overlaps"
    NO_SURVEY = "no_survey"
    BAD_SURVEY = "bad_survey"
    REPEATED_COLLAR = "repeated_collar"


class Assay(NamedTuple):
    grade: float  # Half the limit if below detection; the limit itself if above.
    censoring: int  # BELOW_LIMIT, UNCENSORED or ABOVE_LIMIT.


class LogInterval(NamedTuple):
    top: float  # NaN if missing, like `base`.
    base: float
    value: str | Assay  # A unit name or an assay; "" if the interval is not logged.

    @property
    def is_valid(self) -> bool:
        return 0 <= self.top <= self.base

    @property
    def length(self) -> float:
        return self.base - self.top

    @property
    def possible_top(self) -> float:
        """The smallest depth that an interval with reversed, negative or missing depths could cover."""
        if self._is_reversed:
            return self.base
        return self.top if self.top >= 0 else 0

    @property
    def possible_base(self) -> float:
        """The largest depth that an interval with reversed, negative or missing depths could cover."""
        if self._is_reversed:
            return self.top
        return self.base if self.base >= 0 else math.inf

    @property
    def _is_reversed(self) -> bool:
        return 0 <= self.base < self.top


class LogQueryResult(NamedTuple):
    status: HoleStatus
    measured_depth: float = math.nan  # NaN if there is no sample.
    value: str | Assay | float | None = None
    censoring_flag: str = ""  # "<" or ">" if `value` is only a bound.


class HoleLog:
    """The intervals of one hole. With `skip_gaps`, queries ignore unlogged depths that could change their result."""

    def __init__(self, intervals: Iterable[LogInterval], skip_gaps: bool) -> None:
        intervals = list(intervals)
        logged_intervals = [interval for interval in set(intervals) if interval.value]
        self.valid_intervals = sorted(interval for interval in logged_intervals if interval.is_valid)
        self._invalid_intervals = [interval for interval in logged_intervals if not interval.is_valid]
        self._skip_gaps = skip_gaps
        self.start_depth = min((interval.top for interval in intervals if interval.is_valid), default=0.0)
        self.end_depth = max((interval.base for interval in intervals if interval.is_valid), default=0.0)
        self.quality_flags = self._find_quality_flags(intervals)

    def find_first_unit(
        self, target_units: Container[str], *, is_bedrock: bool, needs_unit_name: bool
    ) -> LogQueryResult:
        """Return the depth and the name of the first of `target_units` down the hole.

        If `is_bedrock` is True, the targets lie beneath all other units, so a gap above another unit cannot hide one.
        If `needs_unit_name` is True, the sample is the name and not the depth: a gap above it is harmless, and an
        overlap of two targets is not.
        """
        first_target = next((interval for interval in self.valid_intervals if interval.value in target_units), None)
        top = math.inf if first_target is None else first_target.top
        if any(interval.value in target_units and interval.possible_top < top for interval in self._invalid_intervals):
            return LogQueryResult(HoleStatus.BAD_DEPTHS)

        lower_bound = self._find_depth_lower_bound(top, ignore_gaps=is_bedrock or self._skip_gaps)
        if first_target is None:
            if not lower_bound:
                return LogQueryResult(HoleStatus.BAD_DEPTHS if self._invalid_intervals else HoleStatus.GAP)
            if needs_unit_name:
                return LogQueryResult(HoleStatus.IN_COVER)
            return LogQueryResult(HoleStatus.LOWER_LIMIT, lower_bound, censoring_flag=">")

        units_at_top = {
            interval.value
            for interval in self.valid_intervals
            if interval.top <= top < interval.base - _DEPTH_TOLERANCE
        }
        if not units_at_top:  # The target interval has zero thickness.
            units_at_top = {first_target.value}
        if any(unit not in target_units for unit in units_at_top) or (needs_unit_name and len(units_at_top) > 1):
            return LogQueryResult(HoleStatus.OVERLAP)

        has_gap_above = lower_bound < top - _DEPTH_TOLERANCE and not self._skip_gaps
        if has_gap_above and not needs_unit_name:
            return LogQueryResult(HoleStatus.GAP)
        return LogQueryResult(HoleStatus.BELOW_GAP if has_gap_above else HoleStatus.SAMPLED, top, units_at_top.pop())

    def find_unit_at_depth(self, measured_depth: float) -> LogQueryResult:
        """Return the unit at `measured_depth`. On a contact that is the lower unit, except at the end of the hole."""
        if measured_depth > self.end_depth + _DEPTH_TOLERANCE:
            return LogQueryResult(HoleStatus.NOT_REACHED)
        top = min(measured_depth + _DEPTH_TOLERANCE, self.end_depth - 2 * _DEPTH_TOLERANCE)
        intervals, error_status = self._clip_intervals(top, top + _DEPTH_TOLERANCE)
        if error_status is not None:
            return LogQueryResult(error_status)
        if not intervals:
            return LogQueryResult(HoleStatus.GAP)
        return LogQueryResult(HoleStatus.SAMPLED, measured_depth, intervals[0].value)

    def find_dominant_unit(self, top: float, base: float) -> LogQueryResult:
        """Return the unit with the greatest logged length between `top` and `base`."""
        intervals, error_status = self._clip_intervals(top, base)
        if error_status is not None:
            return LogQueryResult(error_status)
        length_by_unit = _sum_lengths(intervals)
        if not length_by_unit:
            return LogQueryResult(self._get_unlogged_status(base))

        lengths = sorted(length_by_unit.values(), reverse=True)
        runner_up_length = lengths[1] if len(lengths) > 1 else 0
        margin = lengths[0] - runner_up_length
        if margin < _DEPTH_TOLERANCE:
            return LogQueryResult(HoleStatus.TIE)
        unlogged_length = base - top - sum(length_by_unit.values())
        if margin - _DEPTH_TOLERANCE < unlogged_length and not self._skip_gaps:
            return LogQueryResult(self._get_unlogged_status(base))
        dominant_unit = max(length_by_unit, key=length_by_unit.__getitem__)
        return LogQueryResult(HoleStatus.SAMPLED, _compute_midpoint(intervals), dominant_unit)

    def compute_mean_grade(self, top: float, base: float) -> LogQueryResult:
        """Return the length-weighted mean grade between `top` and `base`."""
        intervals, error_status = self._clip_intervals(top, base)
        if error_status is not None:
            return LogQueryResult(error_status)
        length_by_assay = _sum_lengths(intervals)
        logged_length = sum(length_by_assay.values())
        has_gap = logged_length < base - top - _DEPTH_TOLERANCE
        if not length_by_assay or (has_gap and not self._skip_gaps):
            return LogQueryResult(self._get_unlogged_status(base))

        mean_grade = sum(assay.grade * length for assay, length in length_by_assay.items()) / logged_length
        midpoint = _compute_midpoint(intervals)
        censoring_codes = {assay.censoring for assay in length_by_assay}
        if censoring_codes == {BELOW_LIMIT}:
            mean_limit = 2 * mean_grade if mean_grade > 0 else mean_grade  # Only positive limits were halved.
            return LogQueryResult(HoleStatus.SAMPLED, midpoint, mean_limit, censoring_flag="<")
        if ABOVE_LIMIT in censoring_codes:
            return LogQueryResult(HoleStatus.LOWER_LIMIT, midpoint, mean_grade, censoring_flag=">")
        return LogQueryResult(HoleStatus.SAMPLED, midpoint, mean_grade)

    def find_disputed_ranges(self) -> list[tuple[float, float]]:
        """Return the sorted, disjoint (top, base) ranges in which intervals with different values overlap."""
        ranges: list[tuple[float, float]] = []
        base_by_value: dict[str | Assay, float] = {}
        for top, base, value in self.valid_intervals:
            other_bases = (other_base for other_value, other_base in base_by_value.items() if other_value != value)
            disputed_base = min(base, max(other_bases, default=top))
            base_by_value[value] = max(base, base_by_value.get(value, base))
            if disputed_base <= top + _DEPTH_TOLERANCE:
                continue
            if ranges and top <= ranges[-1][1]:
                ranges[-1] = (ranges[-1][0], max(ranges[-1][1], disputed_base))
            else:
                ranges.append((top, disputed_base))
        return ranges

    def has_rock_within_cover(self, bedrock_units: Container[str]) -> bool:
        """Return whether, from the first of `bedrock_units` down to some depth, most of the log is cover."""
        excess_rock_length = 0.0
        for interval in dropwhile(lambda interval: interval.value not in bedrock_units, self.valid_intervals):
            excess_rock_length += interval.length if interval.value in bedrock_units else -interval.length
            if excess_rock_length < -_DEPTH_TOLERANCE:
                return True
        return False

    def remove_rock_above_cover(self, bedrock_units: Container[str]) -> "HoleLog":
        """Return a log without the intervals of `bedrock_units` that lie above the deepest cover."""
        cover_tops = [interval.top for interval in self.valid_intervals if interval.value not in bedrock_units]
        deepest_cover_top = max(cover_tops, default=-math.inf)
        intervals = [
            interval
            for interval in self.valid_intervals
            if interval.value not in bedrock_units or interval.base > deepest_cover_top + _DEPTH_TOLERANCE
        ]
        return HoleLog(intervals + self._invalid_intervals, self._skip_gaps)

    def _find_quality_flags(self, intervals: list[LogInterval]) -> list[QualityFlag]:
        flags = []
        if len(set(intervals)) < len(intervals):
            flags.append(QualityFlag.REPEATS)
        if not all(interval.is_valid for interval in intervals):
            flags.append(QualityFlag.BAD_DEPTHS)
        logged_depth = 0.0
        for interval in self.valid_intervals:
            if abs(interval.top - logged_depth) > _DEPTH_TOLERANCE:
                flags.append(QualityFlag.GAPS if interval.top > logged_depth else QualityFlag.OVERLAPS)
            logged_depth = max(logged_depth, interval.base)
        return list(dict.fromkeys(flags))

    def _find_depth_lower_bound(self, target_top: float, ignore_gaps: bool) -> float:
        """Return the depth down to which the intervals that start above `target_top` rule out a target unit."""
        lower_bound = 0.0
        for interval in self.valid_intervals:
            if interval.top < target_top and (ignore_gaps or interval.top <= lower_bound + _DEPTH_TOLERANCE):
                lower_bound = max(lower_bound, interval.base)
        return lower_bound

    def _get_unlogged_status(self, base: float) -> HoleStatus:
        return HoleStatus.NOT_REACHED if base > self.end_depth + _DEPTH_TOLERANCE else HoleStatus.GAP

    def _clip_intervals(self, top: float, base: float) -> tuple[list[LogInterval], HoleStatus | None]:
        """Return the disjoint logged intervals between `top` and `base`, and a status if the data are unusable."""
        clipped_intervals = []
        logged_depth = top
        previous_value = None
        for interval in self.valid_intervals:
            clipped_top = max(interval.top, top)
            clipped_base = min(interval.base, base)
            is_overlapping = clipped_top < min(clipped_base, logged_depth) - _DEPTH_TOLERANCE / 2
            if is_overlapping and interval.value != previous_value:
                return [], HoleStatus.OVERLAP
            uncounted_top = max(clipped_top, logged_depth)
            if clipped_base > uncounted_top:
                clipped_intervals.append(LogInterval(uncounted_top, clipped_base, interval.value))
                logged_depth = clipped_base
                previous_value = interval.value

        # An invalid interval in the range is harmless only if its value is the only one logged there.
        uncertain_values = {
            interval.value
            for interval in self._invalid_intervals
            if interval.possible_top < base and interval.possible_base > top
        }
        logged_values = {interval.value for interval in clipped_intervals}
        if uncertain_values and (not logged_values or len(uncertain_values | logged_values) > 1):
            return [], HoleStatus.BAD_DEPTHS
        return clipped_intervals, None


def _sum_lengths(intervals: list[LogInterval]) -> dict[Any, float]:
    """Return the total length of each unit or assay in `intervals`."""
    length_by_value: dict[Any, float] = defaultdict(float)
    for interval in intervals:
        length_by_value[interval.value] += interval.length
    return length_by_value


def _compute_midpoint(intervals: list[LogInterval]) -> float:
    """Return the depth that halves the total length of the sorted, non-empty `intervals`. It is never in a gap."""
    remaining_length = sum(interval.length for interval in intervals) / 2
    for interval in intervals:
        if remaining_length <= interval.length:
            break
        remaining_length -= interval.length
    return interval.top + remaining_length
