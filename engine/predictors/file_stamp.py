"""Detection of changes to the predictors that their fingerprint misses, since it covers only the overview's cells."""

from dataclasses import replace
from pathlib import Path

from ..io.raster.opening import list_dataset_files
from ..runtime.feedback import Feedback
from ..settings.rasters import RasterInputs
from .grid_layout import read_mask


def compute_file_stamp(settings: RasterInputs, crs: str) -> str | None:
    """Return a text that changes with the rasters' files, with the way that they are read, and with the mask.

    A file counts by its size and its modification time, and not by its path. Return None if a raster has no local file.
    """
    parts: list[object] = [settings.fill_gaps, settings.keep_flat_edges]
    for source in settings.predictors:
        file_statuses = [path.stat() for path in map(Path, list_dataset_files(source)) if path.is_file()]
        if not file_statuses:
            return None
        parts.append(replace(source, path=""))
        parts.append([(status.st_size, status.st_mtime_ns) for status in file_statuses])
    if settings.mask:
        parts.append(read_mask(settings.mask, crs, Feedback()).compute_fingerprint())
    return repr(parts)
