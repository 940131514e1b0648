"""The datum shift in the header of a Geosoft GXF grid, which GDAL does not read."""

import csv
import re

from osgeo import gdal

from ...runtime.messages import tr

_MAX_HEADER_BYTES = 100_000
_HELMERT_PARAMETER_COUNT = 7
_DATUM_TRANSFORM_PATTERN = re.compile(r"(?im)^#MAP_DATUM_TRANSFORM[^\n]*\n\s*(?P<record>[^#\n]*)")
_LINE_CONTINUATION_PATTERN = re.compile(r"\\\s*\n")


def read_gxf_datum_shift(path: str) -> list[float]:
    """Return the Helmert parameters to WGS 84 of the grid at `path`, or [] if it states none.

    They are in metres, arc-seconds and parts per million, as TOWGS84 has them. Call it within `translate_read_errors`.
    """
    file = gdal.VSIFOpenL(path, "rb")  # Unlike `open`, it also works inside archives.
    try:
        header = bytes(gdal.VSIFReadL(1, _MAX_HEADER_BYTES, file)).decode("latin-1")
    finally:
        gdal.VSIFCloseL(file)
    match = _DATUM_TRANSFORM_PATTERN.search(_LINE_CONTINUATION_PATTERN.sub("", header))
    if match is None:
        return []

    record = match["record"].strip()
    fields = next(csv.reader([record]), [])
    if len(fields) == 1:
        fields = next(csv.reader([record], delimiter=" ", skipinitialspace=True))
    texts = [text for text in fields[1:] if text.strip()]  # The first field is the transformation's name.
    message = tr("its datum shift “{text}” is not 3 or 7 numbers").format(text=record)
    if len(texts) not in (0, 3, _HELMERT_PARAMETER_COUNT):
        raise RuntimeError(message)
    try:
        return [float(text) for text in texts]
    except ValueError as error:
        raise RuntimeError(message) from error
