"""Desurveying by the minimum curvature method: a circular arc joins each survey station to the next."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from ...core.arrays import FloatArray

_MAX_DOGLEG_RADIANS = 3  # Close to a reversal, which has no unique arc.
_DIRECTION_TOLERANCE_RADIANS = 1e-6
_MIN_VERTICAL_GRADIENT = 1e-9
_ARC_SUBDIVISIONS = 10  # For bracketing a vertical depth: a near-horizontal hole can descend and rise within one arc.


class SurveyStation(NamedTuple):
    measured_depth: float
    azimuth: float  # Degrees clockwise from north.
    dip: float  # Degrees below the horizontal.


_VERTICAL_STATION = SurveyStation(measured_depth=0.0, azimuth=0.0, dip=90.0)


class HoleTrajectory:
    """The path of a hole: straight above its first station and below its last, and vertical without stations.

    Directions and offsets are (east, north, down). Raises `ValueError` if `stations` do not define a path.
    """

    def __init__(self, stations: Iterable[SurveyStation] = ()) -> None:
        # The azimuth of a vertical station is meaningless, and may be missing.
        unique_stations = {(depth, 0 if abs(dip) == 90 else azimuth, dip) for depth, azimuth, dip in stations}
        sorted_stations = sorted(unique_stations) or [_VERTICAL_STATION]
        measured_depths, azimuths, dips = np.array(sorted_stations).T
        if not ((measured_depths >= 0) & (np.abs(azimuths) <= 360) & (np.abs(dips) <= 90)).all():
            raise ValueError(f"stations need depth >= 0, |azimuth| <= 360 and |dip| <= 90, got {sorted_stations}.")
        self.is_vertical = bool((dips == 90).all())

        # The collar is prepended as a station with the direction of the first one.
        directions = _compute_directions(np.radians(azimuths), np.radians(dips))
        self._directions = np.vstack([directions[:1], directions])
        self._measured_depths = np.concatenate([[0], measured_depths])

        arc_lengths = np.diff(self._measured_depths)
        doglegs = _compute_dogleg_angles(self._directions[:-1], self._directions[1:])
        if (doglegs > np.where(arc_lengths > 0, _MAX_DOGLEG_RADIANS, _DIRECTION_TOLERANCE_RADIANS)).any():
            raise ValueError(f"stations must not reverse or have two directions at one depth, got {sorted_stations}.")
        chords = _compute_chords(self._directions[:-1], self._directions[1:], arc_lengths)
        self._offsets = np.vstack([np.zeros(3), chords.cumsum(axis=0)])

    def compute_offset(self, measured_depth: float) -> FloatArray:
        """Return the offset (east, north, down) from the collar at `measured_depth`."""
        if self.is_vertical:
            return np.array([0, 0, measured_depth])
        index = int(np.searchsorted(self._measured_depths, measured_depth, side="right")) - 1
        start_direction = self._directions[index]
        remaining_length = measured_depth - self._measured_depths[index]
        if index == len(self._measured_depths) - 1:
            return self._offsets[index] + remaining_length * start_direction

        arc_length = self._measured_depths[index + 1] - self._measured_depths[index]
        direction = _slerp_directions(start_direction, self._directions[index + 1], remaining_length / arc_length)
        return self._offsets[index] + _compute_chords(start_direction, direction, remaining_length)

    def find_measured_depth(self, vertical_depth: float) -> float:
        """Return the measured depth at which the hole first reaches `vertical_depth`, or infinity if it never does.

        A negative `vertical_depth` is above the collar.
        """
        if self.is_vertical or vertical_depth == 0:
            return vertical_depth if vertical_depth >= 0 else math.inf
        sign = np.sign(vertical_depth)

        def compute_residual(measured_depth: float) -> float:
            """Return the vertical distance still to go, which is negative beyond `vertical_depth`."""
            return float(sign * (vertical_depth - self.compute_offset(measured_depth)[2]))

        # An arc cannot advance vertically by more than its length.
        upper_bounds = sign * self._offsets[:-1, 2] + np.diff(self._measured_depths)
        for index in np.flatnonzero(upper_bounds >= abs(vertical_depth)):
            arc_start = self._measured_depths[index]
            arc_end = self._measured_depths[index + 1]
            for bracket_end in np.linspace(arc_start, arc_end, _ARC_SUBDIVISIONS + 1)[1:]:
                if compute_residual(bracket_end) <= 0:
                    return float(brentq(compute_residual, arc_start, bracket_end))

        last_depth = self._measured_depths[-1]
        vertical_gradient = sign * self._directions[-1, 2]
        if vertical_gradient > _MIN_VERTICAL_GRADIENT:
            return float(last_depth + compute_residual(last_depth) / vertical_gradient)
        return math.inf


def desurvey_valid_part(stations: Sequence[SurveyStation]) -> tuple[HoleTrajectory, float] | None:
    """Return the trajectory of the `stations` above the first defective one, and the depth to which it is valid.

    That depth is infinite if no station is defective. Return None if no part of the hole can be desurveyed.
    """
    if trajectory := _try_desurvey(stations):
        return trajectory, math.inf
    if not all(station.measured_depth >= 0 for station in stations):  # Such a station could be anywhere in the hole.
        return None

    def desurvey_to_depth(max_depth: float) -> HoleTrajectory | None:
        return _try_desurvey([station for station in stations if station.measured_depth <= max_depth])

    depths = sorted({station.measured_depth for station in stations})
    valid_count = bisect_left(depths, True, key=lambda depth: desurvey_to_depth(depth) is None)
    if valid_count == 0:
        return None
    valid_depth = depths[valid_count - 1]
    return HoleTrajectory(station for station in stations if station.measured_depth <= valid_depth), valid_depth


def _try_desurvey(stations: Sequence[SurveyStation]) -> HoleTrajectory | None:
    try:
        return HoleTrajectory(stations)
    except ValueError:
        return None


def _compute_directions(azimuths: FloatArray, dips: FloatArray) -> FloatArray:
    """Return unit vectors (station_count, 3) for `azimuths` and `dips` (station_count,) in radians."""
    horizontal_component = np.cos(dips)
    east = horizontal_component * np.sin(azimuths)
    north = horizontal_component * np.cos(azimuths)
    return np.column_stack([east, north, np.sin(dips)])


def _compute_dogleg_angles(start_directions: FloatArray, end_directions: FloatArray) -> FloatArray:
    """Return the angles in radians between unit vectors (..., 3)."""
    half_chords = np.linalg.norm(end_directions - start_directions, axis=-1) / 2
    return 2 * np.arcsin(np.minimum(half_chords, 1))


def _slerp_directions(start_direction: FloatArray, end_direction: FloatArray, fraction: float) -> FloatArray:
    """Interpolate spherically between two unit vectors (3,). Written with `sinc`, it is stable for parallel ones."""
    half_turns = _compute_dogleg_angles(start_direction, end_direction) / np.pi
    start_weight = (1 - fraction) * np.sinc((1 - fraction) * half_turns)
    end_weight = fraction * np.sinc(fraction * half_turns)
    return (start_weight * start_direction + end_weight * end_direction) / np.sinc(half_turns)


def _compute_chords(start_directions: FloatArray, end_directions: FloatArray, arc_lengths: FloatArray) -> FloatArray:
    """Return the chords (..., 3) of circular arcs with unit tangents (..., 3) at their ends and `arc_lengths` (...)."""
    half_doglegs = _compute_dogleg_angles(start_directions, end_directions) / 2
    # Length × ratio factor, where the ratio factor is tan(dogleg / 2) / (dogleg / 2).
    scaled_lengths = np.asarray(arc_lengths * np.sinc(half_doglegs / np.pi) / np.cos(half_doglegs))
    return (start_directions + end_directions) / 2 * scaled_lengths[..., np.newaxis]
