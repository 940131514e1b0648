"""Coordinate reference systems (CRSs) and the transformations between them.

A CRS is passed as any string that GDAL accepts, and an empty string means that it is unknown. Coordinates are always
(x east, y north), whatever axis order the CRS defines.
"""

import math
import re
from functools import lru_cache

import numpy as np
from osgeo import gdal, osr

from ..core.arrays import FloatArray
from ..runtime.messages import tr
from ..settings.sources import DatumTransformations
from .errors import translate_crs_errors

WGS84 = "EPSG:4326"

# GDAL ignores trailing characters, so it would read the mistyped EPSG:3263O as EPSG:3263.
_MALFORMED_EPSG_CODE = re.compile(r"(?i)\s*EPSG:(?!:?\s*\d+(\+(EPSG:)?\d+)?\s*$)")
_MAX_ABBREVIATION_LENGTH = 40
_IDENTITY_DATUM_SHIFT = (0.0,) * 7


def parse_crs(crs: str) -> osr.SpatialReference:
    """Parse `crs`, with x east and y north. Call this inside `translate_crs_errors`."""
    if _MALFORMED_EPSG_CODE.match(crs):
        raise RuntimeError(tr("“{crs}” is not an EPSG code").format(crs=crs))
    reference = osr.SpatialReference()
    reference.SetFromUserInput(crs)
    reference.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return reference


def abbreviate_crs(crs: str) -> str:
    """Return the start of `crs`, to identify it in a message where there is no layer name."""
    return crs[:_MAX_ABBREVIATION_LENGTH]


@lru_cache(maxsize=256)
def get_longitude_period(crs: str) -> float:
    """Return the period of x in the units of `crs`: 360 for degrees, and 0 if `crs` is not geographic."""
    if not crs:
        return 0.0
    with translate_crs_errors(abbreviate_crs(crs)):
        reference = parse_crs(crs)
        if not reference.IsGeographic():
            return 0.0
        return round(math.tau / reference.GetAngularUnits(), 6)


def is_undefined_crs(reference: osr.SpatialReference) -> bool:
    """Return whether `reference` is the placeholder that some formats store when a layer has no CRS."""
    is_placeholder = reference.GetName().startswith("Undefined") or reference.GetLinearUnitsName() == "unknown"
    return bool(reference.IsLocal()) and is_placeholder and reference.GetLinearUnits() == 1


@lru_cache(maxsize=256)
def is_same_crs(source_crs: str, target_crs: str) -> bool:
    """Return whether coordinates in `source_crs` are valid in `target_crs` without a transformation.

    An unknown CRS matches any other. A local (engineering) `target_crs` matches any non-local `source_crs`, because no
    transformation to it exists.
    """
    if source_crs == target_crs or not source_crs or not target_crs:
        return True
    with osr.ExceptionMgr():
        source = parse_crs(source_crs)
        target = parse_crs(target_crs)
        if is_undefined_crs(source) or is_undefined_crs(target):
            return True
        if target.IsLocal():
            return not source.IsLocal() or math.isclose(source.GetLinearUnits(), target.GetLinearUnits())
        return bool(source.IsSame(target)) and not _have_different_datum_shifts(source, target)


def _have_different_datum_shifts(source: osr.SpatialReference, target: osr.SpatialReference) -> bool:
    source_shift = _get_datum_shift(source)
    target_shift = _get_datum_shift(target)
    return source_shift is not None and target_shift is not None and source_shift != target_shift


def _get_datum_shift(reference: osr.SpatialReference) -> tuple[float, ...] | None:
    """Return the seven Helmert parameters from `reference` to WGS 84, or None if it does not define them."""
    if reference.HasTOWGS84():
        return tuple(reference.GetTOWGS84())
    if reference.GetAttrValue("DATUM") == "WGS_1984":
        return _IDENTITY_DATUM_SHIFT
    return None


@lru_cache(maxsize=256)
def apply_explicit_datum_shift(source_crs: str, target_crs: str) -> tuple[str, str]:
    """Return both CRSs in a form that makes GDAL use their TOWGS84 parameters.

    GDAL prefers its own datum shift if it recognises an EPSG code or a datum name. A PROJ string contains neither.
    """
    with osr.ExceptionMgr():
        source = parse_crs(source_crs)
        target = parse_crs(target_crs)
        has_same_datum = source.GetAttrValue("DATUM") == target.GetAttrValue("DATUM")
        if has_same_datum and not _have_different_datum_shifts(source, target):
            return source_crs, target_crs
        return (
            source.ExportToProj4() if source.HasTOWGS84() else source_crs,
            target.ExportToProj4() if target.HasTOWGS84() else target_crs,
        )


def find_pipeline_steps(source_crs: str, target_crs: str, transformations: DatumTransformations) -> str:
    """Return the PROJ pipeline steps from `source_crs` to `target_crs`, or "" to let PROJ choose an operation.

    The steps come from the entry of `transformations` that connects the two CRSs in either direction. Between two
    local CRSs they convert the unit. As in QGIS, their input and output are (x east, y north).
    """
    for pipeline_source, pipeline_target, pipeline in transformations:
        steps = _split_pipeline(pipeline)
        if is_same_crs(source_crs, pipeline_source) and is_same_crs(target_crs, pipeline_target):
            return "".join(f" +step {step}" for step in steps)
        if is_same_crs(target_crs, pipeline_source) and is_same_crs(source_crs, pipeline_target):
            return "".join(f" +step {_invert_step(step)}" for step in reversed(steps))

    source = parse_crs(source_crs)
    target = parse_crs(target_crs)
    if source.IsLocal() and target.IsLocal():
        scale = source.GetLinearUnits() / target.GetLinearUnits()
        return f" +step +proj=affine +s11={scale!r} +s22={scale!r}"
    return ""


def _split_pipeline(pipeline: str) -> list[str]:
    steps = pipeline.replace("+proj=pipeline", "").split("+step")
    return [step.strip() for step in steps if step.strip()]


def _invert_step(step: str) -> str:
    return step.removeprefix("+inv ") if step.startswith("+inv ") else f"+inv {step}"


def create_transformation(
    source_crs: str, target_crs: str, transformations: DatumTransformations = ()
) -> osr.CoordinateTransformation:
    """Create the transformation from `source_crs` to `target_crs`. Call this inside `translate_crs_errors`.

    In order of precedence it uses an entry of `transformations`, the CRSs' TOWGS84 parameters, or PROJ's default.
    """
    if steps := find_pipeline_steps(source_crs, target_crs, transformations):
        options = osr.CoordinateTransformationOptions()
        options.SetOperation("+proj=pipeline" + steps)
        return osr.CoordinateTransformation(None, None, options)  # The pipeline replaces both CRSs.

    source, target = map(parse_crs, apply_explicit_datum_shift(source_crs, target_crs))
    if source.IsLocal():
        raise RuntimeError(tr("a local grid has no known place on the Earth"))
    # By default GDAL replaces a CRS with the official definition of its EPSG code, which drops the datum shift.
    has_datum_shift = any("BOUNDCRS" in crs or "TOWGS84" in crs for crs in (source_crs, target_crs))
    with gdal.config_options({"OGR_CT_PREFER_OFFICIAL_SRS_DEF": "NO"} if has_datum_shift else {}):
        return osr.CoordinateTransformation(source, target)


def transform_points(
    xy: FloatArray, source_crs: str, target_crs: str, layer_name: str, transformations: DatumTransformations = ()
) -> FloatArray:
    """Transform `xy` (point_count, 2) from `source_crs` to `target_crs`, with NaN for points where that fails.

    `layer_name` identifies the points in error messages.
    """
    transformed_xy = xy.copy()
    is_finite = np.isfinite(xy).all(axis=1)
    with translate_crs_errors(layer_name):
        if is_finite.any() and not is_same_crs(source_crs, target_crs):
            transformation = create_transformation(source_crs, target_crs, transformations)
            with osr.ExceptionMgr(useExceptions=False):
                transformed_xy[is_finite] = np.array(transformation.TransformPoints(xy[is_finite].tolist()))[:, :2]
    return np.where(np.isfinite(transformed_xy), transformed_xy, np.nan)


def to_geocentric(coordinates: FloatArray, semi_major: float, semi_minor: float) -> FloatArray:
    """Return Earth-centred Cartesian coordinates (point_count, 3) of points on the surface of an ellipsoid.

    `coordinates` (point_count, 2) holds longitude and latitude in radians.
    """
    longitude, latitude = coordinates.T
    squared_axis_ratio = (semi_minor / semi_major) ** 2
    squared_eccentricity = 1 - squared_axis_ratio
    prime_vertical_radius = semi_major / np.sqrt(1 - squared_eccentricity * np.sin(latitude) ** 2)
    parallel_radius = prime_vertical_radius * np.cos(latitude)
    x = parallel_radius * np.cos(longitude)
    y = parallel_radius * np.sin(longitude)
    z = prime_vertical_radius * squared_axis_ratio * np.sin(latitude)
    return np.column_stack([x, y, z])
