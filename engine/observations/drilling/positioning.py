"""The trajectory of a hole on the map, or the reason why it has none."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.arrays import FloatArray
from ...io.crs import get_longitude_period
from ...io.grid import Grid
from ...runtime.errors import UserError
from ...runtime.messages import tr
from ...settings.statuses import HoleStatus
from .dataset import Collar, DrillHole, DrillingDataset
from .log import HoleLog, QualityFlag
from .trajectory import HoleTrajectory, desurvey_valid_part

_COLLAR_TOLERANCE = 1e-9
_UNKNOWN_COLLAR = Collar(math.nan, math.nan, math.nan)
_VERTICAL_TRAJECTORY = HoleTrajectory()
# The scale of a CRS varies slowly, so it is cached on a lattice.
_SCALE_STEPS_PER_CIRCLE = 36_000  # 0.01°
_PROJECTED_SCALE_STEP = 1000  # In CRS units.


class DesurveyedHole(NamedTuple):
    log: HoleLog
    error_status: HoleStatus | None  # Why no part of the log can be located.
    collar: Collar = _UNKNOWN_COLLAR
    quality_flags: tuple[QualityFlag, ...] = ()
    trajectory: HoleTrajectory = _VERTICAL_TRAJECTORY
    valid_depth: float = math.inf  # The measured depth to which `trajectory` holds.

    def compute_positions(self, measured_depths: FloatArray, dataset: DrillingDataset) -> tuple[FloatArray, FloatArray]:
        """Return the map coordinates (depth_count, 2) and the vertical depths (depth_count,) at `measured_depths`."""
        offsets = np.array([self.trajectory.compute_offset(depth) for depth in measured_depths])
        x, y, _ = self.collar
        scale = 0 if self.trajectory.is_vertical else _compute_map_scale(x, y, dataset)
        return offsets[:, :2] * scale + (x, y), offsets[:, 2]


def desurvey_hole(hole: DrillHole, dataset: DrillingDataset, skip_gaps: bool) -> DesurveyedHole:
    log = HoleLog(hole.intervals, skip_gaps)
    if not hole.collars:
        return DesurveyedHole(log, HoleStatus.NO_COLLAR)
    collar = hole.collars[0]
    has_repeated_collar = len(hole.collars) > 1
    if has_repeated_collar and not np.allclose(hole.collars, collar, rtol=0, atol=_COLLAR_TOLERANCE, equal_nan=True):
        return DesurveyedHole(log, HoleStatus.REPEATED_COLLAR)

    flags = tuple(log.quality_flags)
    if dataset.has_surveys and not hole.survey_stations:
        flags += (QualityFlag.NO_SURVEY,)
    if has_repeated_collar:
        flags += (QualityFlag.REPEATED_COLLAR,)
    if math.isnan(collar.x):
        return DesurveyedHole(log, HoleStatus.NO_POSITION, collar, flags)
    if not hole.intervals:
        return DesurveyedHole(log, HoleStatus.NO_LOG, collar, flags)

    survey = desurvey_valid_part(hole.survey_stations) if hole.survey_stations else (_VERTICAL_TRAJECTORY, math.inf)
    if survey is None:
        return DesurveyedHole(log, HoleStatus.BAD_SURVEY, collar, flags)
    trajectory, valid_depth = survey
    if math.isfinite(valid_depth):
        flags += (QualityFlag.BAD_SURVEY,)
    return DesurveyedHole(log, None, collar, flags, trajectory, valid_depth)


def _compute_map_scale(x: float, y: float, dataset: DrillingDataset) -> FloatArray:
    """Return the CRS units per depth unit (2,) at the point (`x`, `y`), eastward and northward."""
    crs = dataset.crs
    depth_unit_m = dataset.get_depth_unit_m()
    resembles_degrees = abs(x) <= 180 and abs(y) <= 90 and x % 1 != 0 and y % 1 != 0
    if not crs and (depth_unit_m != 1 or resembles_degrees):
        message = tr("Inclined holes cannot be placed without the unit of x and y. Set “CRS of the samples”.")
        raise UserError(message)

    longitude_period = get_longitude_period(crs)
    step = longitude_period / _SCALE_STEPS_PER_CIRCLE if longitude_period else _PROJECTED_SCALE_STEP
    lattice_x = round(x / step) * step
    lattice_y = round(y / step) * step
    return depth_unit_m / _compute_metres_per_crs_unit(crs, lattice_x, lattice_y, step)


@lru_cache(maxsize=4096)
def _compute_metres_per_crs_unit(crs: str, x: float, y: float, cell_size: float) -> FloatArray:
    """Return the eastward and northward scale (2,) of `crs`, measured across a cell centred on (`x`, `y`)."""
    transform = (x - cell_size / 2, cell_size, 0, y + cell_size / 2, 0, -cell_size)
    height_m, width_m = Grid(transform, (1, 1), crs).cell_size_m
    return np.array([width_m, height_m]) / cell_size
