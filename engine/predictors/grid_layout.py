"""Selection of the output grid from the input rasters and the settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.windows import Window
from ..io.bounds import (
    Bounds,
    compute_bounds_area,
    get_bounds_width,
    intersect_bounds,
    merge_bounds,
    reproject_bounds,
    spans_all_longitudes,
    wrap_bounds,
)
from ..io.crs import get_longitude_period, is_same_crs, parse_crs
from ..io.errors import translate_crs_errors
from ..io.grid import Grid
from ..io.raster import limits
from ..io.raster.file import RasterFile
from ..io.vector.geometry import get_layer_polygons
from ..io.vector.rasterise import PolygonMask
from ..io.vector.read import read_layer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.rasters import RasterInputs
from ..settings.sources import Extent, VectorSource
from .fill_policy import SampleLocator
from .map_area import MapArea, select_model_window

# Two rasters have similar extents if they overlap by this fraction of the smaller, and their areas are comparable.
_MIN_OVERLAP_FRACTION = 0.5
_MAX_AREA_RATIO = 1e4

_MAX_UNCLIPPED_AREA_RATIO = 9  # A raster with more times the base raster's area is clipped before reprojection.
_MAX_ADJACENT_GAP_FRACTION = 0.01  # Of a raster's width.

# The fraction of a cell that bounds must cover for the cell to be included.
_ANY_OVERLAP_THRESHOLD = 1e-3
_CENTRE_OVERLAP_THRESHOLD = 0.499


# The samples that the model's grid should cover, or the `MapArea.model_window` that a run has recorded.
type ModelExtent = SampleLocator | Window | None


@dataclass(frozen=True)
class GridLayout:
    grid: Grid  # The model's grid, on which the predictors are read.
    mask: PolygonMask | None
    footprints: dict[str, Bounds]  # The bounds of each input raster in the grid's CRS, by layer name.
    max_bounds: Bounds  # The area that would be mapped with the option `fill_gaps`.
    map_area: MapArea


class _NamedBounds(NamedTuple):
    name: str  # For error messages.
    bounds: Bounds


def build_grid_layout(
    files: Sequence[RasterFile], settings: RasterInputs, feedback: Feedback, model_extent: ModelExtent = None
) -> GridLayout:
    """Select the output grid for the predictor rasters `files`, and set the CRS of those that lack one.

    The base raster, which is the reference grid or else the file with the median cell size, provides the CRS and the
    default cells. The extent is that of the settings, else of the reference grid, else the files' common area.
    `model_extent` enlarges the model's grid beyond that extent and the mask.
    """
    reference = RasterFile(settings.reference_grid) if settings.reference_grid else None
    _infer_missing_crs([*files, reference] if reference else files, feedback)
    base = reference or _select_median_resolution_file(files)
    footprints = [_compute_footprint(file, base) for file in files]
    mask = read_mask(settings.mask, base.crs, feedback) if settings.mask else None
    extent = _reproject_extent(settings.extent, base) if settings.extent else None

    # All longitudes are wrapped toward the narrowest bounds, which in turn are wrapped toward the base raster.
    all_bounds = [base.bounds, *footprints]
    if extent:
        all_bounds.append(extent)
    if mask:
        all_bounds.append(mask.bounds)
    anchor = wrap_bounds(min(all_bounds, key=get_bounds_width), base.bounds, base.crs)
    footprints = [wrap_bounds(footprint, anchor, base.crs) for footprint in footprints]
    layers = [_NamedBounds(file.name, footprint) for file, footprint in zip(files, footprints, strict=True)]

    fixed_bounds = None
    constraints = []
    if extent:
        fixed_bounds = wrap_bounds(extent, anchor, base.crs)
        constraints.append(_NamedBounds(tr("the extent"), fixed_bounds))
    elif reference:
        fixed_bounds = reference.bounds
        constraints.append(_NamedBounds(reference.name, fixed_bounds))
    if mask:
        constraints.append(_NamedBounds(mask.name, wrap_bounds(mask.bounds, anchor, base.crs)))

    max_bounds = _intersect_layers([_NamedBounds(tr("the predictors"), merge_bounds(*footprints))], constraints)
    data_bounds = max_bounds if settings.fill_gaps else _intersect_layers(layers, constraints)
    grid = _create_grid(fixed_bounds, data_bounds, base, settings.cell_size)
    _check_resolution(grid, files, base, settings.cell_size)

    model_window = None
    if isinstance(model_extent, Window):
        model_window = model_extent
    elif model_extent and constraints:
        predictor_bounds = merge_bounds(*footprints) if settings.fill_gaps else intersect_bounds(*footprints)
        model_window = select_model_window(grid, mask, predictor_bounds, model_extent(grid))
    if model_window is None:
        return GridLayout(grid, mask, dict(layers), max_bounds, MapArea(grid))
    map_area = MapArea(grid, model_window, mask)
    return GridLayout(map_area.model_grid, None, dict(layers), max_bounds, map_area)


def _infer_missing_crs(files: Sequence[RasterFile], feedback: Feedback) -> None:
    """Give each file without a CRS that of a file with a similar extent. A local CRS yields to any other."""
    files_with_crs = [file for file in files if file.crs]
    with translate_crs_errors(files[0].name):
        georeferenced_files = [file for file in files_with_crs if not parse_crs(file.crs).IsLocal()]
    donors = georeferenced_files or files_with_crs
    if not donors:
        return

    for file in files:
        if file in donors:
            continue
        donor = next((donor for donor in donors if _have_similar_extents(file, donor)), None)
        if donor is None:
            message = tr("{name} has no CRS, and its extent does not match that of {other}. Give it its CRS.")
            raise UserError(message.format(name=file.name, other=donors[0].name))
        if file.crs and not math.isclose(_get_linear_unit(file), _get_linear_unit(donor), rel_tol=1e-5):
            message = tr("{name} is on a local grid, in another unit than {other}. Give it its CRS.")
            raise UserError(message.format(name=file.name, other=donor.name))
        file.crs = donor.crs
        message = tr("{name} has no CRS, and is taken to be in that of {other}.")
        feedback.info(message.format(name=file.name, other=donor.name))


def _get_linear_unit(file: RasterFile) -> float:
    with translate_crs_errors(file.name):
        return parse_crs(file.crs).GetLinearUnits()


def _have_similar_extents(first: RasterFile, second: RasterFile) -> bool:
    smaller_area, larger_area = sorted([compute_bounds_area(first.bounds), compute_bounds_area(second.bounds)])
    overlap_area = compute_bounds_area(intersect_bounds(first.bounds, second.bounds))
    return overlap_area >= _MIN_OVERLAP_FRACTION * smaller_area and larger_area < _MAX_AREA_RATIO * smaller_area


def _compute_resolution_m(grid: Grid) -> float:
    """Return the geometric mean of the height and width of a cell."""
    return math.sqrt(math.prod(grid.cell_size_m))


def _compute_area_m2(grid: Grid) -> float:
    return _compute_resolution_m(grid) ** 2 * grid.cell_count


def _select_median_resolution_file(files: Sequence[RasterFile]) -> RasterFile:
    """Return the first file with the upper median cell size.

    With the lower median, a drone image and one other layer would give a huge grid.
    """
    resolutions = [_compute_resolution_m(file.grid) for file in files]
    median_resolution = sorted(resolutions)[len(resolutions) // 2]
    return next(
        file
        for file, resolution in zip(files, resolutions, strict=True)
        if math.isclose(resolution, median_resolution, rel_tol=1e-6)
    )


def _compute_footprint(file: RasterFile, base: RasterFile) -> Bounds:
    """Return the bounds of `file` in the CRS of `base`."""
    bounds = file.bounds
    transformations = file.source.transformations
    with translate_crs_errors(file.name):
        if is_same_crs(file.crs, base.crs):
            return bounds
        if spans_all_longitudes(bounds, file.crs) and spans_all_longitudes(bounds, base.crs):
            return bounds
        if _compute_area_m2(file.grid) > _MAX_UNCLIPPED_AREA_RATIO * _compute_area_m2(base.grid):
            # A global raster has no outline in a local projection, so it is clipped to the base's surroundings.
            base_bounds = reproject_bounds(base.bounds, base.crs, file.crs, transformations)
            west, south, east, north = base_bounds
            surroundings = (2 * west - east, 2 * south - north, 2 * east - west, 2 * north - south)
            bounds = intersect_bounds(wrap_bounds(bounds, base_bounds, file.crs), surroundings)
        if compute_bounds_area(bounds) > 0:
            bounds = reproject_bounds(bounds, file.crs, base.crs, transformations)
    if compute_bounds_area(bounds) == 0:
        raise _create_disjoint_error(file.name, base.name)
    return bounds


def read_mask(source: VectorSource, crs: str, feedback: Feedback) -> PolygonMask:
    layer = read_layer(source, crs, feedback, dimension=2)
    return PolygonMask(layer.table.name, get_layer_polygons(layer).values())


def _reproject_extent(extent: Extent, base: RasterFile) -> Bounds:
    """Validate `extent`, and return its bounds in the CRS of `base`."""
    with translate_crs_errors(tr("Extent")):
        if extent.crs:
            reference = parse_crs(extent.crs)
            if reference.IsVertical() and not reference.IsCompound():
                raise RuntimeError(tr("it is a CRS of heights"))

        period = get_longitude_period(extent.crs or base.crs)
        crosses_antimeridian = extent.west - extent.east > period / 2  # For example, from 170° to -170°.
        east = extent.east + period if crosses_antimeridian else extent.east
        bounds = (extent.west, extent.south, east, extent.north)
        if not np.isfinite(bounds).all() or compute_bounds_area(bounds) == 0:
            message = tr("The extent is empty: {extent}. Give west, south, east and north, in that order.")
            coordinates = (extent.west, extent.south, extent.east, extent.north)
            raise UserError(message.format(extent=", ".join(f"{value:.10g}" for value in coordinates)))
        return reproject_bounds(bounds, extent.crs, base.crs, base.source.transformations)


def _intersect_layers(layers: Sequence[_NamedBounds], constraints: Sequence[_NamedBounds]) -> Bounds:
    """Return the intersection of `layers` and `constraints`, or raise `UserError` naming two that are disjoint."""
    named_bounds = [*layers, *constraints]
    # By Helly's theorem, axis-aligned rectangles have a common intersection if every pair of them overlaps.
    for index, (name, bounds) in enumerate(named_bounds):
        for other_name, other_bounds in named_bounds[:index]:
            intersection = intersect_bounds(bounds, other_bounds)
            if compute_bounds_area(intersection) > 0:
                continue
            west, south, east, north = intersection
            gap = max(west - east, south - north)
            if index < len(layers) and gap < _MAX_ADJACENT_GAP_FRACTION * get_bounds_width(bounds):
                message = tr(
                    "{name} and {other} lie side by side. If they are tiles of one image, merge them (Build Virtual "
                    "Raster). If they are different predictors, set “Fill gaps”."
                )
                raise UserError(message.format(name=name, other=other_name))
            raise _create_disjoint_error(name, other_name)
    return intersect_bounds(*(bounds for _, bounds in named_bounds))


def _create_disjoint_error(name: str, other_name: str) -> UserError:
    message = tr("{name} does not overlap {other}. Check the CRS of both.")
    return UserError(message.format(name=name, other=other_name))


def _create_grid(fixed_bounds: Bounds | None, data_bounds: Bounds, base: RasterFile, cell_size: float | None) -> Grid:
    """Create a grid over `fixed_bounds`, or else `data_bounds`, with cells of `cell_size` or else those of `base`."""
    bounds = fixed_bounds or data_bounds
    cell_height, cell_width = (cell_size, cell_size) if cell_size else base.cell_size
    limits.check_cell_count(compute_bounds_area(bounds) / (cell_height * cell_width), cell_width)

    x_origin, _, _, y_origin = fixed_bounds if fixed_bounds and cell_size else base.bounds
    threshold = _ANY_OVERLAP_THRESHOLD if fixed_bounds or cell_size else _CENTRE_OVERLAP_THRESHOLD
    west, south, east, north = bounds
    first_row = math.floor((y_origin - north) / cell_height + threshold)
    first_column = math.floor((west - x_origin) / cell_width + threshold)
    end_row = math.ceil((y_origin - south) / cell_height - threshold)
    end_column = math.ceil((east - x_origin) / cell_width - threshold)

    grid_west = x_origin + first_column * cell_width
    grid_north = y_origin - first_row * cell_height
    shape = (max(1, end_row - first_row), max(1, end_column - first_column))
    return Grid((grid_west, cell_width, 0.0, grid_north, 0.0, -cell_height), shape, base.crs)


def _check_resolution(grid: Grid, files: Sequence[RasterFile], base: RasterFile, cell_size: float | None) -> None:
    """Raise `UserError` if `grid` is so coarse or so fine that `cell_size` is probably in the wrong unit."""
    _, base_cell_width = base.cell_size
    if cell_size and grid.cell_count == 1:
        message = tr(
            "Cells of {size:g} leave a single cell. Use the units of the CRS, in which {name} has {layer_size:.3g}."
        )
        raise UserError(message.format(size=cell_size, name=base.name, layer_size=base_cell_width))
    finest_resolution_m = min(_compute_resolution_m(file.grid) for file in files)
    oversampling = finest_resolution_m / _compute_resolution_m(grid)
    limits.check_cell_count(grid.cell_count, cell_size or base_cell_width, oversampling)
