"""Computation of each hole's sample and its position."""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import tr
from ...settings.drilling import DrillHolesSettings
from ...settings.statuses import HoleStatus
from .dataset import DrillHole, DrillingDataset
from .labels import check_bedrock_units, resolve_target_units
from .log import HoleLog, LogQueryResult, QualityFlag
from .positioning import desurvey_hole
from .trajectory import HoleTrajectory

DEPTH_DECIMALS = 6

# The options that apply to each value of `DrillHolesSettings.take`.
_APPLICABLE_OPTIONS = {
    "bedrock": ("cover", "bedrock_top", "unlogged", "skip_gaps"),
    "depth-to-bedrock": ("cover", "bedrock_top", "unlogged", "skip_gaps"),
    "depth-to-unit": ("units", "unlogged", "skip_gaps"),
    "unit-at-depth": ("level", "unlogged", "skip_gaps"),
    "unit-at-elevation": ("level", "unlogged", "skip_gaps"),
    "dominant-unit": ("top", "bottom", "unlogged", "skip_gaps"),
    "grade": ("top", "bottom", "skip_gaps"),
    "intervals": ("unlogged",),
}
_REQUIRED_OPTIONS = ("cover", "units", "level")  # Wherever they apply.
_OPTIONAL_OPTIONS = ("top", "bottom", "bedrock_top", "unlogged", "skip_gaps")


class HoleSample(NamedTuple):
    query_result: LogQueryResult
    xy: tuple[float, float] = (math.nan, math.nan)  # The collar's position if there is no sample.
    vertical_depth: float = math.nan  # Below the collar.
    quality_flags: tuple[QualityFlag, ...] = ()


def validate_take_options(settings: DrillHolesSettings) -> None:
    """Raise `UserError` if an option that `settings.take` requires is unset, or one that does not apply is set."""
    options = settings.get_options()
    for name in _REQUIRED_OPTIONS + _OPTIONAL_OPTIONS:
        is_set = getattr(settings, name) != getattr(DrillHolesSettings, name)
        is_applicable = name in _APPLICABLE_OPTIONS[settings.take]
        if is_set and not is_applicable:
            message = tr("“{option}” does not apply to {take}. Leave it unset, or change “Take”.")
            raise UserError(message.format(option=options[name].label, take=settings.take))
        if is_applicable and not is_set and name in _REQUIRED_OPTIONS:
            message = tr("To take {take}, set “{option}”.")
            raise UserError(message.format(option=options[name].label, take=settings.take))

    column_options = settings.column_options
    if column_options.dips == "from-vertical" and column_options.zero_dips != "auto":
        raise UserError(tr("“Dips of 0” does not apply to dips from the vertical. Leave it unset."))

    top = settings.top or 0
    if settings.bottom is not None and settings.bottom <= top:
        message = tr("“Bottom depth” is {bottom:g}, but must be greater than “Top depth”, which is {top:g}.")
        raise UserError(message.format(bottom=settings.bottom, top=top))


class HoleSampler:
    """Computes the sample that `settings.take` specifies for the holes of `dataset`."""

    def __init__(self, dataset: DrillingDataset, settings: DrillHolesSettings, feedback: Feedback) -> None:
        self._dataset = dataset
        self._settings = settings
        self._target_units: set[str] = set()
        if settings.cover or settings.units:
            self._target_units = resolve_target_units(dataset.logged_units, settings, feedback)
        if settings.cover and settings.bedrock_top == "auto":
            logs = (HoleLog(hole.intervals, settings.skip_gaps) for hole in dataset.holes.values() if hole.collars)
            check_bedrock_units(logs, self._target_units, settings.log_field)

    def sample_hole(self, hole: DrillHole) -> HoleSample:
        desurveyed = desurvey_hole(hole, self._dataset, self._settings.skip_gaps)
        collar = desurveyed.collar

        def create_empty_sample(status: HoleStatus) -> HoleSample:
            return HoleSample(LogQueryResult(status), (collar.x, collar.y), quality_flags=desurveyed.quality_flags)

        if desurveyed.error_status is not None:
            return create_empty_sample(desurveyed.error_status)
        query_result = self._query_log(desurveyed.log, desurveyed.trajectory, collar.elevation)
        valid_depth = desurveyed.valid_depth
        if math.isfinite(valid_depth):
            bottom_depth = desurveyed.trajectory.find_measured_depth(self._settings.bottom or 0)
            if not (query_result.measured_depth <= valid_depth and bottom_depth <= valid_depth):
                return create_empty_sample(HoleStatus.BAD_SURVEY)
        if math.isnan(query_result.measured_depth):
            return create_empty_sample(query_result.status)

        xy, vertical_depths = desurveyed.compute_positions(np.array([query_result.measured_depth]), self._dataset)
        vertical_depth = float(vertical_depths[0])
        if self._settings.take.startswith("depth-to"):
            query_result = query_result._replace(value=round(vertical_depth, DEPTH_DECIMALS))
        return HoleSample(query_result, tuple(xy[0]), vertical_depth, desurveyed.quality_flags)

    def _query_log(self, log: HoleLog, trajectory: HoleTrajectory, collar_elevation: float) -> LogQueryResult:
        settings = self._settings
        level = settings.level or 0
        match settings.take:
            case "unit-at-depth":
                return log.find_unit_at_depth(trajectory.find_measured_depth(level))
            case "unit-at-elevation":
                vertical_depth = (collar_elevation - level) * self._dataset.elevation_to_depth_factor
                if math.isnan(vertical_depth):
                    return LogQueryResult(HoleStatus.NO_ELEVATION)
                return log.find_unit_at_depth(trajectory.find_measured_depth(vertical_depth))
            case "dominant-unit" | "grade":
                top = log.start_depth if settings.top is None else trajectory.find_measured_depth(settings.top)
                base = log.end_depth if settings.bottom is None else trajectory.find_measured_depth(settings.bottom)
                if top >= log.end_depth > 0:
                    return LogQueryResult(HoleStatus.NOT_REACHED)
                if settings.take == "grade":
                    return log.compute_mean_grade(top, base)
                return log.find_dominant_unit(top, base)
            case "depth-to-unit":
                return log.find_first_unit(self._target_units, is_bedrock=False, needs_unit_name=False)
            case _:
                return self._find_bedrock(log)

    def _find_bedrock(self, log: HoleLog) -> LogQueryResult:
        """Return the top of bedrock. Rock with cover below it can be a boulder, or bedrock above a filled cavity."""
        units = self._target_units
        bedrock_top = self._settings.bedrock_top
        needs_unit_name = self._settings.take == "bedrock"
        upper_result = log.find_first_unit(units, is_bedrock=True, needs_unit_name=needs_unit_name)
        if bedrock_top == "first" or (bedrock_top == "auto" and not log.has_rock_within_cover(units)):
            return upper_result

        lower_log = log.remove_rock_above_cover(units)
        lower_result = lower_log.find_first_unit(units, is_bedrock=True, needs_unit_name=needs_unit_name)
        if bedrock_top == "below-cover":
            return lower_result
        is_same_sample = upper_result == lower_result or (needs_unit_name and upper_result.value == lower_result.value)
        return upper_result if is_same_sample else LogQueryResult(HoleStatus.COVER_BELOW)
