"""Conversion of exclusion features into an `ExclusionMask`, and detection of the cells where they are overridden."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from osgeo import ogr

from ...core.arrays import BoolArray, FloatArray, IntArray, isin_sorted, subsample_evenly
from ...core.samples import TrainingSet
from ...io.errors import translate_read_errors
from ...io.grid import Grid
from ...io.vector.rasterise import PolygonRasteriser, rasterise_line
from ...predictors.source import Predictor
from ...predictors.vector_sources import PolygonSource
from ...runtime.feedback import Feedback
from ...settings.statuses import Status
from ..observation_table import POLYGON
from .conflicts import ConflictTable, assign_conflict_status, find_sample_indices, get_source_names
from .exclusion_mask import DomainRestrictions, ExclusionMask
from .features import FeatureSet
from .geometry_cells import find_covered_cells

# Control cells are the subsample of excluded cells that represents the exclusions in a model.
_MAX_BOUNDARY_CONTROL_CELLS = 16
_MAX_INTERIOR_CONTROL_CELLS = 8
_MAX_CONTROL_CELLS_PER_ZONE = _MAX_BOUNDARY_CONTROL_CELLS + _MAX_INTERIOR_CONTROL_CELLS
_MAX_CONTROL_CELLS = 2000
_MAX_OUTLINE_CELLS = 48
_VON_NEUMANN_OFFSETS = np.array([[0, 0], [-1, 0], [1, 0], [0, -1], [0, 1]])


@dataclass(frozen=True)
class ExclusionZone:
    """One geometry from which one class is excluded."""

    class_index: int
    flat_indices: IntArray  # All cells of a point, line or sliver; a subsample of a polygon's boundary and interior.
    polygon: ogr.Geometry | None = None

    def contains(self, flat_indices: IntArray, grid: Grid) -> BoolArray:
        """Return whether the zone covers each of the cells `flat_indices`."""
        if self.polygon is None or not len(flat_indices):
            return np.isin(flat_indices, self.flat_indices)
        is_inside = np.zeros(len(flat_indices), bool)
        for strip_indices in PolygonRasteriser(grid).iter_flat_indices(self.polygon):
            is_inside |= np.isin(flat_indices, strip_indices)
        return is_inside


class _OverriddenCells(NamedTuple):
    flat_indices: IntArray  # (cell_count,), sorted.
    features: FloatArray  # (cell_count, predictor_count)


def build_exclusion_zones(
    feature_set: FeatureSet, class_names: Sequence[str], grid: Grid, feedback: Feedback
) -> dict[int, ExclusionZone]:
    """Return the zone of each pending feature that covers a cell of `grid`, by feature index."""
    zones = {}
    with translate_read_errors(feature_set.observations.layer_names[0]):
        for feature_index in np.flatnonzero(feature_set.is_pending).tolist():
            feedback.check_cancelled()
            class_index = class_names.index(feature_set.columns["class"][feature_index])
            zone = _build_zone(feature_set.get_geometry(feature_index), class_index, grid)
            if len(zone.flat_indices):
                zones[feature_index] = zone
    return zones


def build_exclusion_mask(
    zones: Sequence[ExclusionZone],
    domain_restrictions: DomainRestrictions,
    training_set: TrainingSet,
    grid: Grid,
    read_features: Callable[[IntArray], FloatArray],
) -> ExclusionMask:
    """Combine `zones` and `domain_restrictions` into a mask that the hard data of `training_set` overrides.

    `read_features` maps cells `(cell_count, 2)` to predictors `(cell_count, predictor_count)`.
    """
    excluded_flat_indices = {}
    polygon_sources = {}
    for class_index in sorted({zone.class_index for zone in zones}):
        class_zones = [zone for zone in zones if zone.class_index == class_index]
        excluded_flat_indices[class_index] = _merge_zone_cells(class_zones)
        polygons = [zone.polygon for zone in class_zones if zone.polygon is not None]
        if polygons:
            class_name = training_set.class_names[class_index]
            band = Predictor(name=class_name, layer_name=class_name)
            polygon_sources[class_index] = PolygonSource(grid, band, polygons, np.ones(len(polygons)))

    class_count = len(training_set.class_names)
    hard_data = training_set.hard_data
    exclusion_mask = ExclusionMask(grid, class_count, excluded_flat_indices, polygon_sources, domain_restrictions)
    exclusion_mask = exclusion_mask.with_hard_data(hard_data.cells, hard_data.target)
    return _add_control_cells(exclusion_mask, zones, read_features) if zones else exclusion_mask


def evaluate_exclusions(
    feature_set: FeatureSet | None,
    zones: Mapping[int, ExclusionZone],
    exclusion_mask: ExclusionMask,
    training_set: TrainingSet,
    read_features: Callable[[IntArray], FloatArray],
) -> tuple[FeatureSet | None, list[ConflictTable]]:
    """Return `feature_set` with its final statuses, and the conflicts of its `zones` and of the domain restrictions."""
    grid = exclusion_mask.grid
    zone_flat_indices = _merge_zone_cells(zones.values())
    overridden_by_class = _find_overridden_cells(exclusion_mask, zone_flat_indices, training_set, read_features)
    conflicts = []
    for class_index, overridden in overridden_by_class.items():
        if class_index in exclusion_mask.domain_restrictions:
            predictor_index, codes = exclusion_mask.domain_restrictions[class_index]
            flat_indices = overridden.flat_indices[~np.isin(overridden.features[:, predictor_index], codes)]
            conflicts.append(_build_conflict_table("only_on", -1, class_index, flat_indices, training_set))
    if feature_set is None:
        return None, conflicts

    valid_flat_indices = zone_flat_indices
    if len(zone_flat_indices):
        zone_features = read_features(grid.unravel_indices(zone_flat_indices))
        valid_flat_indices = zone_flat_indices[np.isfinite(zone_features[:, 0])]

    feature_count = len(feature_set.status)
    has_retained_cell = np.zeros(feature_count, bool)
    has_overridden_cell = np.zeros(feature_count, bool)
    with translate_read_errors(feature_set.observations.layer_names[0]):
        for feature_index, zone in zones.items():
            overridden_flat_indices = overridden_by_class[zone.class_index].flat_indices
            is_valid = isin_sorted(zone.flat_indices, valid_flat_indices)
            is_overridden = isin_sorted(zone.flat_indices, overridden_flat_indices)
            has_retained_cell[feature_index] = (is_valid & ~is_overridden).any()
            flat_indices = overridden_flat_indices[zone.contains(overridden_flat_indices, grid)]
            if len(flat_indices):
                has_overridden_cell[feature_index] = True
                conflicts.append(
                    _build_conflict_table("exclusions", feature_index, zone.class_index, flat_indices, training_set)
                )
    feature_set = feature_set.assign_status(~np.isin(np.arange(feature_count), list(zones)), Status.OUTSIDE)
    return assign_conflict_status(feature_set, has_retained_cell, has_overridden_cell), conflicts


def _build_zone(geometry: ogr.Geometry, class_index: int, grid: Grid) -> ExclusionZone:
    if geometry.GetDimension() == POLYGON:
        flat_indices = _subsample_polygon_cells(geometry, grid)
        if len(flat_indices):
            return ExclusionZone(class_index, flat_indices, geometry)
    return ExclusionZone(class_index, find_covered_cells(geometry, grid))


def _subsample_polygon_cells(polygon: ogr.Geometry, grid: Grid) -> IntArray:
    """Return the sorted flat indices of a few cells inside `polygon`, along its boundary and across its interior."""
    outline_indices = rasterise_line(ogr.ForceToMultiLineString(polygon.Clone()), grid)
    outline_cells = grid.unravel_indices(subsample_evenly(outline_indices, _MAX_OUTLINE_CELLS))
    # The centre of an outline cell may be outside the polygon, so its neighbours are candidates too.
    candidate_cells = (outline_cells[:, np.newaxis] + _VON_NEUMANN_OFFSETS).reshape(-1, 2)
    candidate_indices = np.unique(grid.ravel_cells(candidate_cells[grid.contains(candidate_cells)]))

    boundary_parts: list[IntArray] = [np.zeros(0, np.int64)]
    interior_parts: list[IntArray] = [np.zeros(0, np.int64)]
    for strip_indices in PolygonRasteriser(grid).iter_flat_indices(polygon):
        boundary_parts.append(candidate_indices[np.isin(candidate_indices, strip_indices)])
        interior_parts.append(subsample_evenly(strip_indices, _MAX_INTERIOR_CONTROL_CELLS))
    return np.union1d(
        subsample_evenly(np.concatenate(boundary_parts), _MAX_BOUNDARY_CONTROL_CELLS),
        subsample_evenly(np.concatenate(interior_parts), _MAX_INTERIOR_CONTROL_CELLS),
    )


def _merge_zone_cells(zones: Iterable[ExclusionZone]) -> IntArray:
    """Return the sorted union of the `flat_indices` of `zones`."""
    return np.unique(np.concatenate([np.zeros(0, np.int64), *(zone.flat_indices for zone in zones)]))


def _add_control_cells(
    exclusion_mask: ExclusionMask, zones: Sequence[ExclusionZone], read_features: Callable[[IntArray], FloatArray]
) -> ExclusionMask:
    """Return `exclusion_mask` with a subsample of the valid cells of `zones` where their class remains excluded."""
    class_count = exclusion_mask.class_count
    max_cell_count = int(np.clip(_MAX_CONTROL_CELLS // len(zones), 1, _MAX_CONTROL_CELLS_PER_ZONE))
    pair_keys = [subsample_evenly(zone.flat_indices, max_cell_count) * class_count + zone.class_index for zone in zones]
    flat_indices, class_indices = np.divmod(np.unique(np.concatenate(pair_keys)), class_count)
    cells = exclusion_mask.grid.unravel_indices(flat_indices)
    features = read_features(cells)

    is_excluded = np.zeros(len(cells), bool)
    for class_index, class_mask in exclusion_mask.compute_point_masks(features, cells).items():
        is_excluded |= class_mask & (class_indices == class_index)
    keep_mask = is_excluded & np.isfinite(features[:, 0])
    return replace(exclusion_mask, control_cells=cells[keep_mask], control_classes=class_indices[keep_mask])


def _find_overridden_cells(
    exclusion_mask: ExclusionMask,
    zone_flat_indices: IntArray,
    training_set: TrainingSet,
    read_features: Callable[[IntArray], FloatArray],
) -> dict[int, _OverriddenCells]:
    """Return, by class index, the valid cells where conflict resolution lifts an exclusion.

    All hard data is tested. Cells that exclude every class are sought only in `zone_flat_indices` and the overview.
    """
    grid = exclusion_mask.grid
    excluded_classes = list(exclusion_mask.hard_data_flat_indices)
    hard_data = training_set.hard_data
    hard_data = hard_data.select_rows(np.isin(hard_data.target, excluded_classes))
    cells = hard_data.cells
    features = hard_data.features
    if len(excluded_classes) == exclusion_mask.class_count:
        overview_flat_indices = grid.ravel_cells(training_set.predictor_grid.sample_valid_cells())
        flat_indices = np.concatenate([overview_flat_indices, zone_flat_indices, grid.ravel_cells(cells)])
        cells = grid.unravel_indices(np.unique(flat_indices))
        features = read_features(cells)

    raw_masks = exclusion_mask.compute_raw_point_masks(features, cells)
    resolved_masks = exclusion_mask.compute_point_masks(features, cells)
    is_valid = np.isfinite(features[:, 0])
    overridden_by_class = {}
    for class_index, raw_mask in raw_masks.items():
        is_lifted = raw_mask & ~resolved_masks[class_index] & is_valid
        overridden_by_class[class_index] = _OverriddenCells(grid.ravel_cells(cells[is_lifted]), features[is_lifted])
    return overridden_by_class


def _build_conflict_table(
    evidence_name: str, feature_index: int, class_index: int, flat_indices: IntArray, training_set: TrainingSet
) -> ConflictTable:
    """Attribute each lifted exclusion to the hard data in its cell or, without any, to the other exclusions."""
    sample_indices = find_sample_indices(training_set, flat_indices)
    is_hard_data = (sample_indices >= 0) & training_set.is_hard_data[sample_indices]
    has_winner = is_hard_data & (training_set.target[sample_indices] == class_index)
    class_names = np.full(len(flat_indices), training_set.class_names[class_index], object)
    return ConflictTable(
        evidence_name=evidence_name,
        flat_indices=flat_indices,
        feature_indices=np.full(len(flat_indices), feature_index),
        class_names=class_names,
        overriding_sources=np.where(has_winner, get_source_names(training_set.origins[sample_indices]), "exclusions"),
        retained_classes=np.where(has_winner, class_names, ""),
    )
