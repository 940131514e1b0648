"""The fingerprint by which a later step detects that a run's predictors have changed.

The fingerprint is saved in `run.json` and compared with those of earlier releases, so the bytes that these functions
hash are part of the stored format. Any change to them, to their order or to the types of the values makes the
predictors of existing runs appear to have changed.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from osgeo import ogr

from ..core.arrays import FloatArray
from ..io.grid import Grid
from .source import Predictor

_NAN_REPLACEMENT = -3e38  # NaN has many bit patterns.


class LayerFingerprints(NamedTuple):
    """Hexadecimal SHA-256 hashes of a vector layer."""

    sorted_rows: str  # It does not depend on the order of the rows.
    file_order: str  # Format 2 stores this one.


def compute_stack_fingerprint(
    grid: Grid, bands: Sequence[Predictor], overview: FloatArray, source_fingerprints: Iterable[str]
) -> str:
    """Return the hexadecimal SHA-256 of the predictors. It depends neither on file paths nor on the CRS.

    The input to the hash is the concatenation of:

    1. The UTF-8 `repr` of the tuple (geotransform, shape, names, categorical flags), whose items are tuples of
       built-in scalars. For example: `((0.0, 10.0, 0.0, 90.0, 0.0, -10.0), (9, 8), ('dem',), (False,))`.
    2. The float32 `overview` (band_count, row_count, column_count) after imputation, in C order, with -3e38 for NaN.
    3. The `source_fingerprints` in ASCII, in the order of the sources, including those whose bands are unused.
    """
    names = tuple(band.name for band in bands)
    categorical_flags = tuple(band.is_categorical for band in bands)
    header = repr((grid.transform, grid.shape, names, categorical_flags))

    digest = hashlib.sha256(header.encode())
    digest.update(np.nan_to_num(overview, nan=_NAN_REPLACEMENT).tobytes())
    digest.update("".join(source_fingerprints).encode())
    return digest.hexdigest()


def compute_polygon_fingerprints(values: FloatArray, polygons: Iterable[ogr.Geometry]) -> LayerFingerprints:
    """Hash the float32 `values`, followed by the WKB of each of `polygons`.

    `values` (polygon_count + 1,) holds the background value and then the value of each polygon.
    """
    wkb_values = [bytes(polygon.ExportToWkb()) for polygon in polygons]
    order = sorted(range(len(wkb_values)), key=lambda index: (wkb_values[index], values[index + 1]))
    sorted_parts = [values[:1].tobytes(), values[1:][order].tobytes(), *(wkb_values[index] for index in order)]
    return LayerFingerprints(_hash_parts(sorted_parts), _hash_parts([values.tobytes(), *wkb_values]))


def compute_segment_fingerprints(segments: FloatArray) -> LayerFingerprints:
    """Hash the float64 `segments` from `extract_segments`, in C order."""
    order = np.lexsort(segments.reshape(-1, 4).T)
    return LayerFingerprints(_hash_parts([segments[order].tobytes()]), _hash_parts([segments.tobytes()]))


def _hash_parts(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()
