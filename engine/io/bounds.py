"""Axis-aligned bounding boxes: intersection, union, reprojection and wrapping of longitudes."""

import numpy as np

from ..runtime.messages import tr
from ..settings.sources import DatumTransformations
from .crs import create_transformation, find_pipeline_steps, get_longitude_period, is_same_crs

type Bounds = tuple[float, float, float, float]  # (west, south, east, north)

_DENSIFICATION_POINT_COUNT = 21  # Per edge, as GDAL recommends for `TransformBounds`.
_MIN_GLOBAL_FRACTION = 0.9999  # Of the longitude period. It allows for a rounded cell size.


def compute_bounds_area(bounds: Bounds) -> float:
    """Return the area of `bounds`, or 0 if they are empty."""
    west, south, east, north = bounds
    return max(0, east - west) * max(0, north - south)


def intersect_bounds(*boxes: Bounds) -> Bounds:
    """Return the intersection of `boxes`. If they are disjoint, its west exceeds its east or its south its north."""
    wests, souths, easts, norths = zip(*boxes, strict=True)
    return max(wests), max(souths), min(easts), min(norths)


def merge_bounds(*boxes: Bounds) -> Bounds:
    """Return the smallest bounds that contain all `boxes`."""
    wests, souths, easts, norths = zip(*boxes, strict=True)
    return min(wests), min(souths), max(easts), max(norths)


def get_bounds_width(bounds: Bounds) -> float:
    west, _, east, _ = bounds
    return east - west


def spans_all_longitudes(bounds: Bounds, crs: str) -> bool:
    period = get_longitude_period(crs)
    return period > 0 and get_bounds_width(bounds) > period * _MIN_GLOBAL_FRACTION


def wrap_bounds(bounds: Bounds, anchor: Bounds, crs: str) -> Bounds:
    """Shift `bounds` by the multiple of the longitude period of `crs` that brings them closest to `anchor`.

    Bounds that span all longitudes are instead centred on `anchor` if they would not contain it otherwise.
    """
    period = get_longitude_period(crs)
    if not period:
        return bounds
    west, south, east, north = bounds
    anchor_west, _, anchor_east, _ = anchor
    centre_offset = ((anchor_west + anchor_east) - (west + east)) / 2
    shift = period * round(centre_offset / period)
    contains_anchor = west + shift <= anchor_west <= anchor_east <= east + shift
    if spans_all_longitudes(bounds, crs) and not contains_anchor:
        shift = centre_offset
    return west + shift, south, east + shift, north


def reproject_bounds(
    bounds: Bounds, source_crs: str, target_crs: str, transformations: DatumTransformations = ()
) -> Bounds:
    """Return the bounding box in `target_crs` of `bounds` in `source_crs`. Call this inside `translate_crs_errors`.

    If the result crosses the antimeridian, its east exceeds 180°.
    """
    if is_same_crs(source_crs, target_crs):
        return bounds
    if find_pipeline_steps(source_crs, target_crs, transformations):
        # `TransformBounds` needs the two CRSs, which a transformation made from a pipeline lacks.
        west, south, east, north = _reproject_bounds_by_sampling(bounds, source_crs, target_crs, transformations)
    else:
        transformation = create_transformation(source_crs, target_crs)
        west, south, east, north = transformation.TransformBounds(*bounds, _DENSIFICATION_POINT_COUNT)
    if not np.isfinite([west, south, east, north]).all():
        raise RuntimeError(tr("its coordinates cannot be transformed to the other CRS"))
    if east < west:
        east += get_longitude_period(target_crs)
    return west, south, east, north


def _reproject_bounds_by_sampling(
    bounds: Bounds, source_crs: str, target_crs: str, transformations: DatumTransformations
) -> Bounds:
    west, south, east, north = bounds
    source_x, source_y = np.meshgrid(
        np.linspace(west, east, _DENSIFICATION_POINT_COUNT), np.linspace(south, north, _DENSIFICATION_POINT_COUNT)
    )
    source_xy = np.column_stack([source_x.ravel(), source_y.ravel()])
    transformation = create_transformation(source_crs, target_crs, transformations)
    x, y, _ = np.array(transformation.TransformPoints(source_xy.tolist())).T
    if period := get_longitude_period(target_crs):
        x = np.unwrap(x, period=period)
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())
