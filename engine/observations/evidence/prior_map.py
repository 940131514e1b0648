"""The prior map as an additional categorical predictor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...core.samples import MAX_CLASSES, PredictorGrid
from ...core.windows import Window
from ...io.errors import translate_read_errors
from ...io.raster.block_cache import TILE_SIZE, sample_cells
from ...io.tables.field_names import deduplicate_names
from ...io.vector.rasterise import PolygonRasteriser
from ...predictors.source import Predictor
from ...predictors.vector_sources import PolygonSource
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.class_table import Entry
from ..labels import find_label_indices, sort_naturally
from ..predictor_reader import PredictorReader
from .features import FeatureSet


class PredictorsWithPriorMap:
    """A `PredictorReader` that appends the codes of `prior_map` to `base_predictors` as the last band.

    The codes depend on the samples' spelling of the classes, so they cannot be in the stack that the samples are read
    against. Only `base_predictors` determine which cells are valid, and only they are described in the metadata.
    """

    def __init__(
        self, base_predictors: PredictorReader, prior_map: PolygonSource, thread_count: int | None, feedback: Feedback
    ) -> None:
        self.base_predictors = base_predictors
        self.prior_map = prior_map
        self.grid = base_predictors.grid
        self.map_area = base_predictors.map_area
        self.bands = [*base_predictors.bands, *prior_map.bands]
        self.names = tuple(deduplicate_names([*base_predictors.names, prior_map.bands[0].name]))
        self.is_categorical: tuple[bool, ...] = (*base_predictors.is_categorical, True)
        prior_map_overview = prior_map.read_overview(feedback.create_silent(), thread_count)
        self._overview = _append_band(base_predictors.predictor_grid.overview, prior_map_overview)

    @property
    def predictor_grid(self) -> PredictorGrid:
        return replace(
            self.base_predictors.predictor_grid,
            predictor_names=self.names,
            is_categorical=self.is_categorical,
            overview=self._overview,
            read_window=self.read,
            raster_calculator_names=(),
        )

    def read(self, window: Window) -> FloatArray:
        return _append_band(self.base_predictors.read(window), self.prior_map.read(window))

    def read_valid_mask(self, window: Window) -> BoolArray:
        return self.base_predictors.read_valid_mask(window)

    def read_cells(self, cells: IntArray) -> FloatArray:
        return self.append_prior_map_codes(self.base_predictors.read_cells(cells), cells)

    def append_prior_map_codes(self, base_features: FloatArray, cells: IntArray) -> FloatArray:
        """Append the codes at `cells` `(cell_count, 2)` to `base_features` `(cell_count, base_predictor_count)`."""
        is_valid = np.isfinite(base_features[:, 0])
        codes = np.full(len(cells), np.nan, np.float32)
        codes[is_valid] = sample_cells(self.prior_map.read, cells[is_valid], (TILE_SIZE, TILE_SIZE))[0]
        return np.column_stack([base_features, codes])

    def is_outside_mask(self, cells: IntArray) -> BoolArray:
        return self.base_predictors.is_outside_mask(cells)

    def log_coverage(self, nodata_cells: IntArray, features: FloatArray, feedback: Feedback) -> None:
        self.base_predictors.log_coverage(nodata_cells, features[:, :-1], feedback)

    def compute_format_2_fingerprint(self) -> str:
        return self.base_predictors.compute_format_2_fingerprint()

    def to_metadata(self) -> dict[str, Any]:
        return self.base_predictors.to_metadata()


def add_prior_map_predictor(
    feature_set: FeatureSet, predictors: PredictorReader, thread_count: int | None, feedback: Feedback
) -> tuple[PredictorsWithPriorMap, tuple[str, ...]]:
    """Return `predictors` with the polygons of `feature_set` appended, and the unit names for the codes 1, 2, ..."""
    layer_name = format_list(feature_set.observations.layer_names)
    polygon_indices = np.flatnonzero(feature_set.is_pending)
    polygon_units = feature_set.columns["class"][polygon_indices]
    unit_names = tuple(sort_naturally(set(polygon_units)))
    if not unit_names:
        message = tr("The old map {layer} shows no unit in the area. Check its CRS and its unit field.")
        raise UserError(message.format(layer=layer_name))
    if len(unit_names) > MAX_CLASSES:
        message = tr("The old map {layer} has {count:,} units, and the limit is {limit:,}. Choose another field.")
        raise UserError(message.format(layer=layer_name, count=len(unit_names), limit=MAX_CLASSES))

    polygons = [feature_set.observations.geometries[index] for index in polygon_indices.tolist()]
    codes = find_label_indices(polygon_units, unit_names) + 1
    band = Predictor(name="old_map", is_categorical=True, layer_name=layer_name)
    prior_map = PolygonSource(predictors.grid, band, polygons, codes)
    return PredictorsWithPriorMap(predictors, prior_map, thread_count, feedback), unit_names


def find_covered_polygons(feature_set: FeatureSet, prior_map: PolygonSource, unit_names: tuple[str, ...]) -> BoolArray:
    """Return a mask `(feature_count,)` of the pending polygons all of whose cells have other polygons' units."""
    grid = prior_map.grid
    observations = feature_set.observations
    codes = find_label_indices(feature_set.columns["class"], unit_names) + 1

    def read_codes(cells: IntArray) -> FloatArray:
        return prior_map.read_cells(cells, Feedback(), threads=1)[0]

    # Most polygons prevail at their representative point, and need not be rasterised.
    point_cells = grid.to_cells(observations.xy)
    is_tested = feature_set.is_pending & grid.contains(point_cells)
    is_candidate = feature_set.is_pending
    is_candidate[is_tested] = read_codes(point_cells[is_tested]) != codes[is_tested]

    is_covered = np.zeros(len(codes), bool)
    with translate_read_errors(observations.layer_names[0]):
        rasteriser = PolygonRasteriser(grid)
        for index in np.flatnonzero(is_candidate).tolist():
            strips = rasteriser.iter_flat_indices(observations.geometries[index])
            cell_codes = {code for strip in strips for code in np.unique(read_codes(grid.unravel_indices(strip)))}
            is_covered[index] = bool(cell_codes) and codes[index] not in cell_codes
    return is_covered


def select_prior_map_classes(
    feature_set: FeatureSet,
    predictors: PredictorsWithPriorMap,
    unit_names: tuple[str, ...],
    class_table: Sequence[Entry],
    sampled_classes: set[str],
) -> set[str]:
    """Return those of the `unit_names` that become classes, among the units that occur on valid cells.

    If most `sampled_classes` are units, the two legends are taken to be the same and every unit becomes a class.
    Otherwise only the units in `class_table` do.
    """
    # The overview can miss a small polygon, so each polygon's representative point is tested too.
    polygon_cells = predictors.grid.to_cells(feature_set.observations.xy[feature_set.is_pending])
    polygon_codes = predictors.read_cells(polygon_cells)[:, -1]
    codes = np.union1d(predictors.predictor_grid.overview[-1].ravel(), polygon_codes)
    present_units = {unit_names[int(code) - 1] for code in codes[codes > 0]}
    if len(sampled_classes & present_units) > len(sampled_classes) / 2:
        return present_units
    return present_units & {entry.unit or entry.name for entry in class_table}


def _append_band(block: FloatArray, band: FloatArray) -> FloatArray:
    """Append `band` `(1, row_count, column_count)` to `block`, with NaN wherever `block` has NaN."""
    first_band = block[:1]
    return np.concatenate([block, np.where(np.isnan(first_band), first_band, band)])
