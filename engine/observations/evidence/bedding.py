"""Bedding measurements on the grid: dips, dip directions from grid north, and poles."""

from dataclasses import replace

import numpy as np

from ...core.arrays import BoolArray, FloatArray
from ...core.evidence import BeddingMeasurements
from ...io.crs import abbreviate_crs, parse_crs, transform_points
from ...io.errors import translate_crs_errors
from ...io.grid import Grid
from ...settings.evidence import StructuralInputs
from ...settings.statuses import Status
from ..observation_table import POINT
from .features import FeatureReader, FeatureSet
from .orientations import list_orientation_fields, parse_orientations
from .structure_fields import list_pending_rows, resolve_layer_options
from .structure_types import BEDDING, check_listed_types

_MARGIN_FRACTION = 0.25  # Of the grid's longer side. Measurements this far outside the grid are still used.
_LATITUDE_STEP = 1e-5


def read_bedding(inputs: StructuralInputs, reader: FeatureReader) -> FeatureSet:
    """Return the points of `inputs.bedding` with the columns "dip", "dip_direction" and "overturned".

    The last is masked where the way up is unknown.
    """
    grid = reader.grid
    feature_set = reader.read(inputs.bedding, list_orientation_fields(inputs), POINT)
    observations = feature_set.observations
    tables = [layer.table for layer in observations.layers]
    layer_options = resolve_layer_options(inputs, "bedding", tables)
    check_listed_types(tables, inputs, BEDDING)
    layer_orientations = [
        parse_orientations(layer, is_pending, options, reader.sample_inputs.coordinate_options, reader.feedback)
        for layer, is_pending, options in zip(
            observations.layers, list_pending_rows(feature_set), layer_options, strict=True
        )
    ]
    dip, dip_direction, overturned, status = (
        observations.gather_layer_values(layer_columns) for layer_columns in zip(*layer_orientations, strict=True)
    )
    feature_set = feature_set.assign_status(~_is_near_grid(observations.xy, grid), Status.OUTSIDE)
    is_pending = feature_set.is_pending

    dip_direction += np.array([options.declination or 0 for options in layer_options])[observations.layer_indices]
    layer_norths = np.array([options.bedding_north for options in layer_options])
    is_from_true_north = is_pending & (layer_norths[observations.layer_indices] == "true")
    dip_direction[is_from_true_north] += compute_true_north_azimuth(observations.xy[is_from_true_north], grid)
    columns = {
        "dip": dip,
        "dip_direction": dip_direction.round(3) % 360,
        "overturned": np.ma.array(overturned == 1, mask=np.isnan(overturned)),
    }
    return replace(feature_set, status=np.where(is_pending, status, feature_set.status), columns=columns)


def build_bedding(feature_set: FeatureSet, grid: Grid) -> BeddingMeasurements | None:
    """Return the usable measurements in `feature_set`, sorted so that their input order cannot matter, or None."""
    is_used = (feature_set.status == Status.USED) | (feature_set.status == Status.TREND)
    if not is_used.any():
        return None
    columns = feature_set.columns
    positions = grid.to_fractional_cells(feature_set.observations.xy[is_used]) - 0.5  # Integers at cell centres.
    is_overturned = np.ma.filled(columns["overturned"], False)[is_used]
    poles = compute_bedding_poles(columns["dip"][is_used], columns["dip_direction"][is_used], is_overturned)
    is_way_up_known = ~np.ma.getmaskarray(columns["overturned"])[is_used]
    has_dip = feature_set.status[is_used] != Status.TREND
    order = np.lexsort(np.column_stack([positions, poles, is_way_up_known, has_dip]).T[::-1])
    return BeddingMeasurements(positions[order], poles[order], is_way_up_known[order], has_dip[order])


def compute_bedding_poles(dip: FloatArray, dip_direction: FloatArray, is_overturned: BoolArray) -> FloatArray:
    """Return the unit normals `(point_count, 3)`, as (south, east, up), that point toward the younger beds.

    `dip` and `dip_direction` `(point_count,)` are in degrees, and NaN counts as 0.
    """
    dip_radians, azimuth_radians = np.radians(np.nan_to_num([dip, dip_direction]))
    south = -np.sin(dip_radians) * np.cos(azimuth_radians)
    east = np.sin(dip_radians) * np.sin(azimuth_radians)
    upward_normals = np.column_stack([south, east, np.cos(dip_radians)])
    return np.where(is_overturned[:, np.newaxis], -upward_normals, upward_normals)


def compute_true_north_azimuth(xy: FloatArray, grid: Grid) -> FloatArray:
    """Return the direction of true north at `xy` `(point_count, 2)`, in degrees clockwise from grid north.

    It is 0 unless the CRS of `grid` is projected: a local grid has no other north.
    """
    if not grid.crs or not len(xy):
        return np.zeros(len(xy))
    crs_label = abbreviate_crs(grid.crs)
    with translate_crs_errors(crs_label):
        spatial_reference = parse_crs(grid.crs)
        if not spatial_reference.IsProjected():
            return np.zeros(len(xy))
        geographic_crs = spatial_reference.CloneGeogCS().ExportToWkt()

    geographic_xy = transform_points(xy, grid.crs, geographic_crs, crs_label)
    northward_step = np.array([0, _LATITUDE_STEP])
    southern_xy = transform_points(geographic_xy - northward_step, geographic_crs, grid.crs, crs_label)
    northern_xy = transform_points(geographic_xy + northward_step, geographic_crs, grid.crs, crs_label)
    delta_x, delta_y = (northern_xy - southern_xy).T
    return np.nan_to_num(np.degrees(np.arctan2(delta_x, delta_y)))


def _is_near_grid(xy: FloatArray, grid: Grid) -> BoolArray:
    longer_side_m = np.multiply(grid.shape, grid.cell_size_m).max()
    margin_cells = _MARGIN_FRACTION * longer_side_m / np.array(grid.cell_size_m)
    positions = grid.to_fractional_cells(xy)
    return ((positions >= -margin_cells) & (positions <= margin_cells + grid.shape)).all(axis=1)
