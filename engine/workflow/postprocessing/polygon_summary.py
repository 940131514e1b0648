"""The layers `summary` and `summary_statistics`: percentiles of areas, means and totals inside polygons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import AnyArray, FloatArray, IntArray, ObjectArray
from ...io.grid import Grid
from ...io.tables.attribute_table import to_object_array
from ...io.tables.field_names import prefix_conflicting_columns
from ...io.tables.numerals import format_number
from ...io.vector.coverage import GridPolygon, get_valid_polygons
from ...io.vector.geometry import create_grid_polygon
from ...io.vector.longitudes import wrap_layer_longitudes
from ...io.vector.read import read_layer
from ...io.vector.symbology import build_summary_style
from ...io.vector.write import write_layer
from ...runs.realisations import RealisationStack
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...runtime.units import SQUARE_KILOMETRE, format_area, format_quantity, select_area_unit
from ...settings.postprocessing import SummariseSettings
from .feature_names import read_feature_names
from .zonal_statistics import PERCENTILES, ZonalSums, compute_percentiles, compute_zonal_sums

POLYGON_LAYER = "summary"
STATISTICS_LAYER = "summary_statistics"
_SHARE_DECIMAL_COUNT = 4


@dataclass(frozen=True)
class NamedPolygons:
    """The features to summarise. Each array has one element per feature."""

    layer_name: str  # Empty for the whole map.
    feature_ids: IntArray
    names: ObjectArray
    attributes: dict[str, AnyArray]
    geometries: dict[int, Any]  # Valid OGR polygons by row index. A feature that encloses no area is absent.


class _Statistic(NamedTuple):
    """A quantity that is computed in each polygon and realisation."""

    kind: str  # "area", "mean" or "total". It is stored in the output and is not translated.
    label: str
    unit: str
    class_name: str | None = None
    cutoff: float = np.nan


def read_named_polygons(settings: SummariseSettings, grid: Grid, feedback: Feedback) -> NamedPolygons:
    """Return the features of `settings.polygons`, or else the outline of `grid`."""
    if settings.polygons is None:
        outline = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * grid.shape
        geometries = {0: create_grid_polygon(grid, [outline])}
        return NamedPolygons("", np.array([1]), to_object_array([tr("Whole map")]), {}, geometries)
    layer = read_layer(settings.polygons, grid.crs, feedback, [settings.name_field], settings.table_format, dimension=2)
    table = layer.table
    names = read_feature_names(table, settings.name_field)
    geometries = get_valid_polygons(wrap_layer_longitudes(layer, grid))
    return NamedPolygons(table.name, table.feature_ids, names, table.to_typed_columns(), geometries)


def write_polygon_summary(
    path: Path,
    stack: RealisationStack,
    features: NamedPolygons,
    cutoffs: Sequence[float],
    value_name: str,
    feedback: Feedback,
) -> Iterator[str]:
    """Write both layers to `path`, and return the lines that describe the statistics."""
    row_indices = np.array(list(features.geometries), dtype=int)
    polygons = [GridPolygon.from_geometry(geometry, stack.grid) for geometry in features.geometries.values()]
    sums = compute_zonal_sums(stack, polygons, cutoffs, feedback)

    mapped_areas_m2 = np.zeros(len(features.names))
    mapped_areas_m2[row_indices] = sums.mapped_areas_m2
    mapped_shares = np.zeros(len(features.names))
    mapped_shares[row_indices] = sums.mapped_cell_counts / [polygon.area_cells for polygon in polygons]
    mapped_shares = mapped_shares.round(_SHARE_DECIMAL_COUNT)
    if features.layer_name:
        _report_unmapped_polygons(features, mapped_areas_m2 > 0, mapped_shares, feedback)
    _write_polygons(path, stack.grid, features, mapped_areas_m2, mapped_shares, feedback)

    statistics = _list_statistics(stack, cutoffs, value_name)
    estimates = {field: np.full((len(features.names), len(statistics)), np.nan) for field in ("expected", *PERCENTILES)}
    for row_index, outcomes in zip(row_indices, _iter_outcomes(stack, sums), strict=True):
        if mapped_areas_m2[row_index] > 0:
            for field, values in ({"expected": outcomes.mean(axis=1)} | compute_percentiles(outcomes)).items():
                estimates[field][row_index] = values
    _write_statistics(path, features, statistics, estimates, feedback)
    return _describe_statistics(features.names, mapped_areas_m2, statistics, estimates)


def _list_statistics(stack: RealisationStack, cutoffs: Sequence[float], value_name: str) -> list[_Statistic]:
    area_unit = SQUARE_KILOMETRE.symbol
    if stack.class_names:
        return [_Statistic("area", name, area_unit, class_name=name) for name in stack.class_names]
    total_unit = f"{value_name} × m²"
    statistics = [
        _Statistic("mean", tr("Mean of {value}").format(value=value_name), value_name),
        _Statistic("total", tr("Total ({unit})").format(unit=total_unit), total_unit),
    ]
    for cutoff in cutoffs:
        label = tr("Area above {cutoff}").format(cutoff=format_number(cutoff))
        statistics.append(_Statistic("area", label, area_unit, cutoff=cutoff))
    return statistics


def _iter_outcomes(stack: RealisationStack, sums: ZonalSums) -> Iterator[FloatArray]:
    """Yield (statistic_count, realisation_count) for each polygon, in the order and units of `_list_statistics`."""
    for means, totals, areas_m2 in zip(sums.means, sums.totals, sums.areas_m2, strict=True):
        areas_km2 = areas_m2 / SQUARE_KILOMETRE.square_metres
        yield areas_km2 if stack.class_names else np.vstack([means, totals, areas_km2])


def _report_unmapped_polygons(
    features: NamedPolygons, is_mapped: AnyArray, mapped_shares: FloatArray, feedback: Feedback
) -> None:
    """Warn about the features that are not wholly mapped. Raise `UserError` if none is mapped at all."""
    if not is_mapped.any():
        message = tr("No polygon of {layer} covers a mapped cell. Check its position and its CRS.")
        raise UserError(message.format(layer=features.layer_name))
    if len(names := features.names[~is_mapped]):
        message = tr("Features of {layer} that cover no mapped cell, and have no statistics: {count} ({names}).")
        feedback.warn(message.format(layer=features.layer_name, count=len(names), names=format_list(names)))
    if len(names := features.names[is_mapped & (mapped_shares < 1)]):
        message = tr("Polygons of {layer} of which only the mapped part is counted: {count} ({names}).")
        feedback.warn(message.format(layer=features.layer_name, count=len(names), names=format_list(names)))


def _write_polygons(
    path: Path,
    grid: Grid,
    features: NamedPolygons,
    mapped_areas_m2: FloatArray,
    mapped_shares: FloatArray,
    feedback: Feedback,
) -> None:
    columns: dict[str, AnyArray] = {
        "polygon_id": features.feature_ids,
        "name": features.names,
        "mapped_km2": mapped_areas_m2 / SQUARE_KILOMETRE.square_metres,
        "mapped_share": mapped_shares,
    }
    attributes = dict(features.attributes)
    if np.array_equal(attributes.get("name", []), features.names):
        del attributes["name"]
    columns |= prefix_conflicting_columns(columns, attributes)
    geometries = map(features.geometries.get, range(len(features.names)))
    geometry_type = "MultiPolygon" if features.layer_name else "Polygon"
    write_layer(path, POLYGON_LAYER, grid.crs, geometry_type, geometries, columns, build_summary_style(), feedback)


def _write_statistics(
    path: Path,
    features: NamedPolygons,
    statistics: list[_Statistic],
    estimates: dict[str, FloatArray],
    feedback: Feedback,
) -> None:
    """Write one row per feature and statistic. Each of `estimates` is (feature_count, statistic_count)."""
    statistic_columns: dict[str, AnyArray] = {
        "statistic": to_object_array([statistic.kind for statistic in statistics]),
        "class": to_object_array([statistic.class_name for statistic in statistics]),
        "cutoff": np.array([statistic.cutoff for statistic in statistics]),
        "unit": to_object_array([statistic.unit for statistic in statistics]),
    }
    columns = {
        "polygon_id": np.repeat(features.feature_ids, len(statistics)),
        "name": np.repeat(features.names, len(statistics)),
        **{field: np.tile(values, len(features.names)) for field, values in statistic_columns.items()},
        **{field: values.ravel() for field, values in estimates.items()},
    }
    write_layer(path, STATISTICS_LAYER, crs="", geometry_type="None", geometries=(), columns=columns, feedback=feedback)


def _describe_statistics(
    names: ObjectArray, mapped_areas_m2: FloatArray, statistics: list[_Statistic], estimates: dict[str, FloatArray]
) -> Iterator[str]:
    """Yield a heading for each mapped polygon, and a line for each statistic except the classes whose P90 is 0."""
    for row_index in np.flatnonzero(mapped_areas_m2):
        area_unit = select_area_unit(mapped_areas_m2[row_index])
        yield tr("{name}, {area} mapped:").format(name=names[row_index], area=format_area(mapped_areas_m2[row_index]))
        for index, statistic in enumerate(statistics):
            if statistic.class_name is not None and estimates["p90"][row_index, index] == 0:
                continue
            is_area = statistic.kind == "area"
            scale = SQUARE_KILOMETRE.square_metres / area_unit.square_metres if is_area else 1
            p10, p50, p90 = (_format_estimate(scale * estimates[field][row_index, index]) for field in PERCENTILES)
            median = f"{p50} {area_unit.symbol}" if is_area else p50
            line = tr("{label}: {p50} ({p10} to {p90})").format(label=statistic.label, p50=median, p10=p10, p90=p90)
            yield f"  {line}"


def _format_estimate(value: float) -> str:
    """Format `value` to three significant digits, even if it is a total of many millions."""
    return format_quantity(float(f"{value:.3g}"))
