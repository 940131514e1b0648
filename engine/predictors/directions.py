"""Bands of circular data, such as aspect, in which 359° is adjacent to 1°."""

import math
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from ..core.arrays import FloatArray

_DIRECTION_NAME = re.compile(r"(?i)(?<![a-z])(aspect|azimuth|bearing|direction|strike)(?![a-z])")
_FLAT_SENTINEL = -1  # The aspect of flat terrain in ArcGIS and other software.
_MAX_RADIANS = math.tau + 0.01  # With a tolerance for rounding.

# Differences between adjacent cells, in degrees.
_MIN_WRAPAROUND_STEP = 270
_REVERSAL_STEP_TOLERANCE = 45  # Around 180.
_MAX_REVERSALS_PER_WRAPAROUND = 5


class AngleComponent(StrEnum):
    """The values appear in predictor names, such as "sin(aspect)"."""

    SINE = "sin"
    COSINE = "cos"


@dataclass(frozen=True)
class AngleConvention:
    """The unit of a band of angles, and whether -1 marks flat terrain in it."""

    is_radians: bool
    has_flat_sentinel: bool

    @classmethod
    def from_sample(cls, sample: FloatArray) -> Self:
        angles = sample[np.isfinite(sample) & (sample != _FLAT_SENTINEL)]
        return cls(is_radians=bool((np.abs(angles) < _MAX_RADIANS).all()), has_flat_sentinel=bool((angles >= 0).all()))

    def compute_component(self, angles: FloatArray, component: AngleComponent) -> FloatArray:
        """Return the sine or cosine of `angles`, or 0 on flat terrain. NoData and fill pass through."""
        is_valid = np.isfinite(angles)
        radians = np.where(is_valid, angles, 0).astype(float)
        if not self.is_radians:
            radians *= math.pi / 180
        values = np.sin(radians) if component is AngleComponent.SINE else np.cos(radians)
        if self.has_flat_sentinel:
            values[angles == _FLAT_SENTINEL] *= 0  # This keeps the sign of zero, which the fingerprint hashes.
        return np.where(is_valid, values, angles)


def is_directional_band(name: str, sample: FloatArray) -> bool:
    """Return whether the band `name` appears to hold directions, given its `sample` (row_count, column_count).

    Its range must fit in 360°. In addition, either `name` denotes a direction, or adjacent cells often wrap around.
    """
    sample = np.where(np.isfinite(sample), sample, np.nan)
    minimum = np.fmin.reduce(sample, axis=None)
    maximum = np.fmax.reduce(sample, axis=None)
    is_unsigned_angle = minimum >= _FLAT_SENTINEL and maximum <= 360
    is_signed_angle = minimum >= -180 and maximum <= 180
    if not (is_unsigned_angle or is_signed_angle):
        return False
    if _DIRECTION_NAME.search(name):
        return True

    steps = np.abs(np.concatenate([np.diff(sample, axis=0).ravel(), np.diff(sample, axis=1).ravel()]))
    wraparound_count = (steps > _MIN_WRAPAROUND_STEP).sum()
    reversal_count = (np.abs(steps - 180) < _REVERSAL_STEP_TOLERANCE).sum()
    return bool(reversal_count < _MAX_REVERSALS_PER_WRAPAROUND * wraparound_count)
