"""Limits on the size of rasters, and a check of free disk space."""

import math
import shutil
from pathlib import Path

from ...runtime.errors import UserError
from ...runtime.messages import tr

MAX_CELLS = 20_000_000_000
MAX_BANDS = 1000
MAX_RATIO_BANDS = 16
MAX_CATEGORIES = 1000
MAX_CATEGORY_CODE = 2**24  # float32 represents every integer up to this exactly.

# A map that exceeds both of these limits almost certainly has its cell size in the wrong unit.
_MAX_OVERSAMPLING = 20
_MAX_OVERSAMPLED_CELLS = 100_000_000

_BYTES_PER_MEGABYTE = 1e6


def check_cell_count(cell_count: float, cell_size: float, oversampling: float = 1) -> None:
    """Raise `UserError` if a map of `cell_count` cells of `cell_size` is too large.

    `oversampling` is the cell size of the finest predictor divided by that of the map.
    """
    limit = _MAX_OVERSAMPLED_CELLS if oversampling > _MAX_OVERSAMPLING else MAX_CELLS
    if cell_count > limit or math.isnan(cell_count):
        message = tr(
            "Cells of {size:g} make a map of {cells:,.0f} cells; the limit for these predictors is {limit:,}. Set a "
            "larger cell size, in the units of the CRS, or a smaller extent."
        )
        raise UserError(message.format(size=cell_size, cells=cell_count, limit=limit))


def check_band_count(band_count: int) -> None:
    if band_count > MAX_BANDS:
        message = tr("The predictors have {bands:,} bands; the limit is {limit:,}. Choose fewer.")
        raise UserError(message.format(bands=band_count, limit=MAX_BANDS))


def require_disk_space(path: Path, required_bytes: float) -> None:
    """Raise `UserError` unless the file system of the new file `path` has `required_bytes` free."""
    free_bytes = shutil.disk_usage(path.parent).free
    if required_bytes > free_bytes:
        message = tr(
            "{name} needs at least {needed:,.0f} MB, and its disk has {free:,.0f} MB free. Make room, or set a larger"
            " cell size."
        )
        required_megabytes = math.ceil(required_bytes / _BYTES_PER_MEGABYTE)
        free_megabytes = free_bytes // _BYTES_PER_MEGABYTE
        raise UserError(message.format(name=path.name, needed=required_megabytes, free=free_megabytes))
