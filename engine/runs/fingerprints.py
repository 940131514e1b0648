"""Detection of rasters that were replaced or modified after their run wrote them."""

import hashlib
import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from osgeo import gdal

from ..core.windows import iterate_tiles
from ..io.errors import translate_read_errors
from ..io.raster.block_cache import TILE_SIZE
from ..io.raster.read import get_block_span, read_raster_window
from ..io.tables.spreadsheet import read_csv
from ..runtime.errors import UserError
from ..runtime.messages import tr
from .directory import RunDirectory
from .files import CLASSES_FILENAME, make_corrupt_run_error

_MAX_HASHED_BANDS = 32
_MAX_READ_BLOCKS = 16
_COUNTING_WINDOW_SIZE = 8 * TILE_SIZE


def compute_raster_fingerprint(path: Path) -> str:
    """Hash the compressed size of every block and the cells of the largest blocks.

    Adding statistics or overviews to the raster, as QGIS does, leaves the fingerprint unchanged.
    """
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:
        band_count = min(dataset.RasterCount, _MAX_HASHED_BANDS)
        bands = [dataset.GetRasterBand(band_index + 1) for band_index in range(band_count)]
        windows = list(iterate_tiles((dataset.RasterYSize, dataset.RasterXSize), TILE_SIZE))
        block_sizes = np.array([get_block_span(band, window)[1] for band in bands for window in windows], dtype="<i8")
        digest = hashlib.sha256(block_sizes.tobytes())
        for block_index in np.argsort(-block_sizes, kind="stable")[:_MAX_READ_BLOCKS].tolist():
            band_index, window_index = divmod(block_index, len(windows))
            window = windows[window_index]
            digest.update(
                bands[band_index].ReadRaster(window.column, window.row, window.column_count, window.row_count)
            )
    return digest.hexdigest()


def verify_run_rasters(run_directory: RunDirectory, raster_names: Iterable[str]) -> None:
    """Raise `UserError` if one of `raster_names` has changed, as when a later run has overwritten it."""
    for raster_name in raster_names:
        if not _is_raster_unchanged(run_directory, raster_name):
            message = tr(
                "{path} has been replaced or changed since the run in {folder} wrote it. Restore it, or make the map "
                "again."
            )
            raise UserError(message.format(path=run_directory.get_raster_path(raster_name), folder=run_directory.path))


def _is_raster_unchanged(run_directory: RunDirectory, raster_name: str) -> bool:
    path = run_directory.get_raster_path(raster_name)
    with translate_read_errors(path), gdal.Open(str(path)) as dataset:
        shape = (dataset.RasterYSize, dataset.RasterXSize)
        transform = dataset.GetGeoTransform()
    if shape != run_directory.grid.shape or not np.allclose(transform, run_directory.grid.transform, rtol=1e-12):
        return False
    fingerprints = run_directory.metadata.raster_fingerprints
    if raster_name in fingerprints:
        return compute_raster_fingerprint(path) == fingerprints[raster_name]
    # Format 1 has no fingerprints, so its rasters are checked for consistency instead.
    if raster_name == "prediction":
        return _has_recorded_cell_counts(run_directory)
    if raster_name == "probabilities":
        return _is_predicted_class_most_probable(run_directory)
    return True


def _has_recorded_cell_counts(run_directory: RunDirectory) -> bool:
    """Return whether each class has as many cells in the prediction as `classes.csv` states."""
    class_count = len(run_directory.legend.names)
    classes_path = run_directory.path / CLASSES_FILENAME
    try:
        recorded_counts = {int(row["code"]): int(row["cells"]) for row in read_csv(classes_path)}
    except (KeyError, ValueError, TypeError) as error:
        raise make_corrupt_run_error(classes_path) from error
    cell_counts = np.zeros(class_count + 1, dtype=np.int64)
    for window in iterate_tiles(run_directory.grid.shape, _COUNTING_WINDOW_SIZE):
        codes = read_raster_window(run_directory.get_raster_path("prediction"), window)
        if len(codes) > 1 or codes.dtype.kind != "u" or codes.max() > class_count:
            return False
        cell_counts += np.bincount(codes.ravel().astype(np.intp), minlength=class_count + 1)
    return recorded_counts == dict(enumerate(cell_counts[1:].tolist(), start=1))


def _is_predicted_class_most_probable(run_directory: RunDirectory) -> bool:
    """Compare the prediction with the probabilities in a few blocks spread over the map."""
    class_count = len(run_directory.legend.names)
    windows = list(iterate_tiles(run_directory.grid.shape, TILE_SIZE))
    window_step = math.ceil(len(windows) / _MAX_READ_BLOCKS)
    for window in windows[::window_step]:
        codes = read_raster_window(run_directory.get_raster_path("prediction"), window)[0]
        valid_mask = codes > 0
        probabilities = read_raster_window(run_directory.get_raster_path("probabilities"), window)[:, valid_mask]
        if len(probabilities) != class_count:
            return False
        class_indices = codes[valid_mask] - 1
        predicted_probabilities = probabilities[class_indices, np.arange(len(class_indices))]
        if (predicted_probabilities != probabilities.max(axis=0)).any():
            return False
    return True
