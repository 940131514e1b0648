"""Band metadata of input rasters, and heuristics that recognise alpha bands and thematic bands."""

from dataclasses import dataclass, field

import numpy as np
from osgeo import gdal

from ...core.arrays import AnyArray

_PREVIEW_ROW_COUNT = 9
_PREVIEW_COLUMN_COUNT = 500

_DEFAULT_ALPHA_BAND_NUMBER = 4
_OPAQUE_BYTE_VALUE = 255
_MIN_OPAQUE_FRACTION = 0.5  # Of the cells that are not fully transparent.

# Columns of a raster attribute table that say nothing about classes.
_HISTOGRAM_COLUMN_NAMES = {"value", "count", "histogram", "binvalues", "oid", "oid_", "objectid", "rowid"}
_COLOUR_COLUMN_NAMES = {"red", "green", "blue", "alpha", "opacity"}

_MIN_RAMP_VALUE_COUNT = 21
_MAX_RAMP_COLOUR_STEP = 16  # Median difference between the colours of consecutive values, out of 255.


@dataclass(frozen=True)
class BandMetadata:
    """The metadata of one band. Tiles of a mosaic must have equal `repr`, which omits the fields that can differ."""

    number: int  # From 1.
    description: str
    nodata: float | None
    has_mask_band: bool  # A mask other than an alpha band or a NoData value.
    scale: float
    offset: float
    is_thematic: bool = field(repr=False)  # The values are class codes.
    unit: str = field(default="", repr=False, compare=False)

    @property
    def nodata_float32(self) -> float:
        """The declared NoData value rounded to float32, or NaN if there is none."""
        with np.errstate(over="ignore"):
            return float(np.float32(np.nan if self.nodata is None else self.nodata))


def read_band_metadata(band: gdal.Band) -> BandMetadata:
    mask_flags = band.GetMaskFlags()
    is_all_valid_or_alpha = bool(mask_flags & (gdal.GMF_ALL_VALID | gdal.GMF_ALPHA))
    return BandMetadata(
        number=band.GetBand(),
        # The bindings decode invalid UTF-8 to surrogates, which could not be written later.
        description=band.GetDescription().encode(errors="replace").decode().strip(),
        nodata=band.GetNoDataValue(),
        has_mask_band=not is_all_valid_or_alpha and mask_flags != gdal.GMF_NODATA,
        scale=band.GetScale() or 1,
        offset=band.GetOffset() or 0,
        is_thematic=_is_thematic_band(band),
        unit=band.GetUnitType().strip(),
    )


def is_alpha_band(band: gdal.Band) -> bool:
    """Return whether `band` is labelled as alpha and most of its non-zero cells are opaque.

    The label is not enough: GDAL gives it to any fourth byte band, such as near infrared or a flag.
    """
    if band.GetColorInterpretation() != gdal.GCI_AlphaBand:
        return False
    preview = _read_preview(band)
    if preview.any():
        visible_values = preview[preview > 0]
    else:
        _, band_maximum = band.ComputeRasterMinMax(approx_ok=False)
        visible_values = np.array([band_maximum])
    opaque_value = visible_values.max()
    if band.GetBand() == _DEFAULT_ALPHA_BAND_NUMBER and opaque_value < _OPAQUE_BYTE_VALUE:
        return False
    return bool((visible_values == opaque_value).mean() > _MIN_OPAQUE_FRACTION)


def _read_preview(band: gdal.Band) -> AnyArray:
    """Read a small, regular subsample of `band`."""
    return band.ReadAsArray(
        buf_xsize=min(band.XSize, _PREVIEW_COLUMN_COUNT), buf_ysize=min(band.YSize, _PREVIEW_ROW_COUNT)
    )


def _is_thematic_band(band: gdal.Band) -> bool:
    """Return whether the category names, attribute table, colour table or metadata of `band` indicate class codes."""
    if any(band.GetCategoryNames() or ()) or band.GetMetadataItem("flag_meanings"):
        return True
    colour_table = band.GetColorTable()
    attribute_table = band.GetDefaultRAT()
    if attribute_table and _has_class_attributes(attribute_table, has_colour_table=bool(colour_table)):
        return True
    if colour_table:
        return not _is_colour_ramp(colour_table, band)
    return band.GetMetadataItem("LAYER_TYPE") == "thematic"


def _has_class_attributes(table: gdal.RasterAttributeTable, *, has_colour_table: bool) -> bool:
    """Return whether `table` describes classes. A table of ranges or only of counts describes a continuous band."""
    usages = [table.GetUsageOfCol(column) for column in range(table.GetColumnCount())]
    if gdal.GFU_Min in usages or gdal.GFU_Max in usages:
        return False
    column_names = {
        table.GetNameOfCol(column).lower()
        for column, usage in enumerate(usages)
        if usage not in (gdal.GFU_PixelCount, gdal.GFU_MinMax)
    }
    column_names -= _HISTOGRAM_COLUMN_NAMES
    if has_colour_table:
        column_names -= _COLOUR_COLUMN_NAMES
    return bool(column_names)


def _is_colour_ramp(colour_table: gdal.ColorTable, band: gdal.Band) -> bool:
    """Return whether `band` has many distinct values and `colour_table` varies smoothly across them."""
    values = np.unique(_read_preview(band))
    if len(values) < _MIN_RAMP_VALUE_COUNT:
        return False
    colours = [colour_table.GetColorEntry(int(value)) for value in values if 0 <= value < colour_table.GetCount()]
    if len(colours) < 2:
        return True
    colour_steps = np.abs(np.diff(colours, axis=0)).max(axis=1)
    return bool(np.median(colour_steps) < _MAX_RAMP_COLOUR_STEP)
