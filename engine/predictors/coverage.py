"""Log messages about the predictors' coverage: fill, NoData, extents and categories without samples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import BoolArray, FloatArray, IntArray
from ..io.bounds import Bounds, compute_bounds_area, intersect_bounds
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from .grid_layout import GridLayout
from .screening import find_category_codes
from .source import FILL_SENTINEL, Predictor, PredictorSource

_MAX_LISTED_LABELS = 10
_MAX_LISTED_BANDS_PER_LAYER = 4
_MIN_FULL_COVERAGE = 0.99  # Fraction of the area that could be mapped.
_MAX_MINOR_GAP_FRACTION = 0.01  # Of the grid. Larger gaps give a warning, as do gaps that contain samples.


class _GapImpact(NamedTuple):
    cell_count: int  # Estimated from the overview.
    sample_count: int
    is_major: bool


def compute_partial_nodata_mask(values: FloatArray) -> BoolArray:
    """Return a mask of the NaN in `values` (band_count, ...), except in the cells where every band is NaN."""
    is_nodata = np.isnan(values)
    return is_nodata & ~is_nodata.all(axis=0)


def format_layer_names(bands: Sequence[Predictor], band_indices: Iterable[int]) -> str:
    """List the layers of the `bands` at `band_indices`, naming the bands of any layer that also has others."""
    names_by_layer = defaultdict(list)
    for index in band_indices:
        names_by_layer[bands[index].layer_name].append(bands[index].name)

    indices_by_layer = _group_bands_by_layer(bands)
    labels = []
    for layer_name, band_names in names_by_layer.items():
        if len(band_names) == len(indices_by_layer[layer_name]):
            labels.append(layer_name)
        else:
            labels.append(f"{layer_name} ({format_list(band_names, _MAX_LISTED_BANDS_PER_LAYER)})")
    return format_list(labels, _MAX_LISTED_LABELS)


def _group_bands_by_layer(bands: Sequence[Predictor]) -> dict[str, list[int]]:
    indices_by_layer = defaultdict(list)
    for index, band in enumerate(bands):
        indices_by_layer[band.layer_name].append(index)
    return indices_by_layer


def log_fill_values(
    sources: Sequence[PredictorSource],
    bands: Sequence[Predictor],
    raw_overview: FloatArray,
    is_excluded: BoolArray,
    feedback: Feedback,
    *,
    fill_gaps: bool,
) -> None:
    """Log, in one message, the values that `sources` have classified as fill and the number of cells affected.

    `raw_overview` (band_count, row_count, column_count) holds `bands` before imputation. `is_excluded` (row_count,
    column_count) marks its cells that have no predictors after imputation.
    """
    sources_with_fill = [source for source in sources if source.fill_values]
    if not sources_with_fill:
        return
    layer_names = [source.bands[0].layer_name for source in sources_with_fill]

    # Other layers can contain `FILL_SENTINEL` too, for example where no polygon has a value.
    is_fill = raw_overview == FILL_SENTINEL
    is_fill[[band.layer_name not in layer_names for band in bands]] = False
    if not fill_gaps:
        is_fill &= ~np.isnan(raw_overview).any(axis=0)  # NoData excludes these cells anyway.
    has_fill = is_fill.any(axis=0)
    cell_count = sources[0].grid.cell_count
    imputed_count = round((has_fill & ~is_excluded).mean() * cell_count)
    excluded_count = round((has_fill & is_excluded).mean() * cell_count)

    fill_values = sorted({value for source in sources_with_fill for value in source.fill_values})
    affected_band_indices = np.flatnonzero(is_fill.any(axis=(1, 2)))
    message = tr(
        "Taken for fill, although not declared as NoData: {values} in {layers}. About {cells:,} cells are mapped from "
        "the other predictors, and {excluded:,} that have no other are left out. To keep zeros and positive values, "
        "set “Keep flat edges”."
    )
    log = feedback.warn if has_fill.any() else feedback.info
    log(
        message.format(
            values=format_list([_format_float32(value) for value in fill_values]),
            layers=format_layer_names(bands, affected_band_indices) or format_list(layer_names),
            cells=imputed_count,
            excluded=excluded_count,
        )
    )


def _format_float32(value: float) -> str:
    """Format `value` with the digits that identify it as a float32: -999.9 rather than -999.9000244."""
    shortest_decimal = float(str(np.float32(value)))
    return f"{shortest_decimal:.10g}"


def log_limiting_layers(
    layout: GridLayout, bands: Sequence[Predictor], excluded_sample_cells: IntArray, feedback: Feedback
) -> None:
    """Log the layers whose extents limit the map, and the number of samples that this excludes.

    `excluded_sample_cells` (sample_count, 2) holds the cells, on or off the grid, of the samples without predictors.
    """
    grid = layout.grid
    xy = grid.get_cell_centres(excluded_sample_cells)
    is_in_any_layer = np.any([_contains_points(footprint, xy) for footprint in layout.footprints.values()], axis=0)
    is_cut_off = ~grid.contains(excluded_sample_cells) & _contains_points(layout.max_bounds, xy) & is_in_any_layer

    min_full_area = _MIN_FULL_COVERAGE * compute_bounds_area(layout.max_bounds)
    is_grid_reduced = compute_bounds_area(grid.bounds) < min_full_area
    limiting_indices = []
    for layer_name, band_indices in _group_bands_by_layer(bands).items():
        footprint = layout.footprints.get(layer_name, grid.bounds)
        is_partial = compute_bounds_area(intersect_bounds(layout.max_bounds, footprint)) < min_full_area
        excludes_samples = (is_cut_off & ~_contains_points(footprint, xy)).any()
        if (is_grid_reduced and is_partial) or excludes_samples:
            limiting_indices += band_indices

    if limiting_indices:
        message = tr(
            "The map ends with {layers}, and {samples:,} samples lie beyond. Set “Fill gaps” to map as far as the "
            "other predictors reach."
        )
        log = feedback.warn if is_cut_off.any() else feedback.info
        log(message.format(layers=format_layer_names(bands, limiting_indices), samples=is_cut_off.sum()))


def _contains_points(bounds: Bounds, xy: FloatArray) -> BoolArray:
    west, south, east, north = bounds
    return ((xy >= (west, south)) & (xy < (east, north))).all(axis=1)


def log_nodata_gaps(
    bands: Sequence[Predictor],
    overview_gaps: BoolArray,
    sample_gaps: BoolArray,
    grid_cell_count: int,
    feedback: Feedback,
    *,
    fill_gaps: bool,
) -> None:
    """Log how many cells and samples fall in each layer's NoData. Layers with the same counts share a message.

    `overview_gaps` (band_count, row_count, column_count) and `sample_gaps` (band_count, sample_count) are results of
    `compute_partial_nodata_mask`.
    """
    has_gaps = overview_gaps.any(axis=(1, 2)) | sample_gaps.any(axis=1)
    indices_by_impact: dict[_GapImpact, list[int]] = defaultdict(list)
    for band_indices in _group_bands_by_layer(bands).values():
        gap_fraction = overview_gaps[band_indices].any(axis=0).mean()
        cell_count = round(gap_fraction * grid_cell_count)
        sample_count = int(sample_gaps[band_indices].any(axis=0).sum())
        if cell_count > 0 or sample_count > 0:
            is_major = bool(gap_fraction > _MAX_MINOR_GAP_FRACTION) or sample_count > 0
            impact = _GapImpact(cell_count, sample_count, is_major)
            indices_by_impact[impact] += [index for index in band_indices if has_gaps[index]]

    if fill_gaps:
        message = tr("Gaps in {layers} are filled from the other predictors, in about {cells:,} cells.")
    else:
        message = tr(
            "Gaps in {layers} cost about {cells:,} cells and {samples:,} samples. Set “Fill gaps” to map them "
            "from the other predictors."
        )
    for impact in sorted(indices_by_impact, reverse=True):
        layers = format_layer_names(bands, indices_by_impact[impact])
        log = feedback.warn if impact.is_major and not fill_gaps else feedback.info
        log(message.format(layers=layers, cells=impact.cell_count, samples=impact.sample_count))


def log_unsampled_categories(
    bands: Sequence[Predictor], overview: FloatArray, sample_features: FloatArray, feedback: Feedback
) -> None:
    """Warn of categories that occur in `overview` (band_count, ...) but not in `sample_features`.

    `sample_features` is (sample_count, band_count).
    """
    for band, overview_values, sample_values in zip(bands, overview, sample_features.T, strict=True):
        if not band.is_categorical or not np.isfinite(sample_values).any():
            continue
        unsampled_codes = np.setdiff1d(find_category_codes(overview_values), sample_values)
        if len(unsampled_codes) == 0:
            continue
        area_fraction = np.isin(overview_values, unsampled_codes).sum() / np.isfinite(overview_values).sum()
        labels_by_code = dict(band.category_labels)
        labels = [labels_by_code.get(code, f"{code:.8g}") for code in unsampled_codes.tolist()]
        message = tr("No sample lies on these categories of {name}, which cover {fraction:.2%} of the map: {codes}.")
        feedback.warn(
            message.format(name=band.name, fraction=area_fraction, codes=format_list(labels, _MAX_LISTED_LABELS))
        )
