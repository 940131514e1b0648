"""The layer `disagreement`: the large regions in which the prediction confidently contradicts a prior map."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from ...core.arrays import BoolArray, FloatArray, IntArray
from ...io.tables.attribute_table import to_object_array
from ...io.vector.geometry import create_grid_polygon, get_layer_polygons
from ...io.vector.longitudes import wrap_layer_longitudes
from ...io.vector.raw_layer import read_attribute_table
from ...io.vector.read import read_layer
from ...io.vector.symbology import build_disagreement_style
from ...io.vector.write import write_layer
from ...observations.class_table import read_class_table
from ...observations.labels import get_label_key, match_labels
from ...runs.directory import RunDirectory
from ...runs.maps import ClassMap
from ...runtime.errors import UserError
from ...runtime.feedback import Feedback
from ...runtime.messages import format_list, tr
from ...settings.postprocessing import DisagreementSettings
from ...settings.sources import VectorSource
from ...vectorisation.boundaries import SmoothedBoundaries
from ...vectorisation.components import ConnectedComponents
from .map_comparison import BACKGROUND_CODE, FIRST_PAIR_CODE, MAX_LISTED_UNITS, NO_CLASS_INDEX, MapComparison
from .outlines import (
    PROBABILITY_TOLERANCE,
    find_honoured_samples,
    iterate_with_progress,
    resolve_min_area,
    trace_smoothed_boundaries,
)

DISAGREEMENT_LAYERS = {"disagreement": ("old_class", "old_class_known")}


def write_disagreement(
    path: Path, run_directory: RunDirectory, class_map: ClassMap, settings: DisagreementSettings, feedback: Feedback
) -> None:
    """Write the layer to `path`, and log the fraction of the compared area that differs.

    That fraction excludes the prior units that are not classes of `class_map`.
    """
    feedback.start_stage(tr("Comparing the maps"), 0.4)
    min_area_m2 = resolve_min_area(settings.min_area, class_map.grid)
    comparison = _read_comparison(run_directory, class_map, settings, feedback)
    equivalent_classes = comparison.match_units_by_name()
    components, overlap_areas_m2 = _label_confident_differences(
        comparison, equivalent_classes, settings.min_probability, min_area_m2, feedback
    )
    overlapping_units = list(compress(comparison.unit_names, overlap_areas_m2.any(axis=1)))
    _validate_units(overlapping_units, class_map.legend.names, feedback)

    honoured_cells, sample_points = find_honoured_samples(run_directory, class_map, feedback.create_silent())
    boundaries = trace_smoothed_boundaries(components, sample_points, min_area_m2, feedback)
    is_matched = equivalent_classes != NO_CLASS_INDEX
    polygon_areas_m2 = _write_polygons(path, comparison, boundaries, is_matched, honoured_cells, feedback)

    compared_area_m2 = overlap_areas_m2[is_matched].sum()
    overlap_areas_m2[is_matched, equivalent_classes[is_matched]] = 0
    message = tr(
        "The maps differ on {whole:.1%} of the ground compared. Large and confident differences, which are drawn: "
        "{count}, together {share:.1%} of the ground compared."
    )
    feedback.info(
        message.format(
            whole=overlap_areas_m2[is_matched].sum() / compared_area_m2,
            count=len(polygon_areas_m2),
            share=polygon_areas_m2.sum() / compared_area_m2,
        )
    )


def _read_comparison(
    run_directory: RunDirectory, class_map: ClassMap, settings: DisagreementSettings, feedback: Feedback
) -> MapComparison:
    """Read the prior map, and translate its labels to the names of the prediction's classes where possible."""
    grid = class_map.grid
    layer = read_layer(settings.old_map, grid.crs, feedback, [settings.old_field], settings.table_format, dimension=2)
    layer = wrap_layer_longitudes(layer, grid)
    row_indices = list(get_layer_polygons(layer))
    aliases = _build_aliases(run_directory, class_map.legend.names, settings, feedback)
    texts = layer.table.get_strings(settings.old_field)[row_indices]
    aliased_texts = to_object_array([aliases.get(get_label_key(text), text) for text in texts])
    labels = match_labels(aliased_texts, class_map.legend.names)

    has_label = labels != ""
    if not has_label.all():
        message = tr("Polygons of the old map without a unit, left out: {count}.")
        feedback.info(message.format(count=(~has_label).sum()))
    return MapComparison.from_layer(class_map, layer, list(compress(row_indices, has_label)), labels[has_label])


def _build_aliases(
    run_directory: RunDirectory, class_names: Sequence[str], settings: DisagreementSettings, feedback: Feedback
) -> dict[str, str]:
    """Return the unit name for each label key, or "" for an ignored label.

    A label denotes the same class as in the run's samples, unless the class table overrides it.
    """
    label_class_pairs = []
    if run_directory.has_samples:
        table = read_attribute_table(VectorSource(str(run_directory.samples_path), "samples"), ("label", "class"))
        label_class_pairs = sorted(set(zip(table.get_strings("label"), table.get_strings("class"), strict=True)))
    label_class_pairs += [(class_name, class_name) for class_name in class_names]
    aliases = {get_label_key(label): class_name for label, class_name in label_class_pairs if class_name}

    if settings.class_table:
        for entry in read_class_table(settings.class_table, feedback, settings.table_format.encoding):
            unit_name = entry.unit or entry.name
            aliases[get_label_key(entry.name)] = "" if entry.role == "ignored" else unit_name
    return aliases


def _label_confident_differences(
    comparison: MapComparison,
    equivalent_classes: IntArray,
    min_probability: float,
    min_area_m2: float,
    feedback: Feedback,
) -> tuple[ConnectedComponents, FloatArray]:
    """Return the components of the differences that reach both minima, and the contingency table of the whole maps."""
    row_count, _ = comparison.class_map.grid.shape
    overlap_areas_m2 = comparison.create_overlap_table()
    strip_components = []
    for strip in comparison.iter_strips(feedback):
        feedback.report_progress(strip.window.row / row_count)
        comparison.add_overlap_areas(overlap_areas_m2, strip)
        differences = comparison.find_differences(strip, equivalent_classes)
        is_confident = differences.probabilities >= min_probability - PROBABILITY_TOLERANCE
        strip_components.append(strip.label_differences(differences.select_cells(is_confident), BACKGROUND_CODE))

    components = ConnectedComponents.from_strips(strip_components)
    codes = np.where(components.is_smaller_than(min_area_m2), BACKGROUND_CODE, components.codes)
    return components.with_component_codes(codes), overlap_areas_m2


def _validate_units(unit_names: Sequence[str], class_names: Sequence[str], feedback: Feedback) -> None:
    """Raise `UserError` unless one of `unit_names` is in `class_names`, and warn about those that are not."""
    if not unit_names:
        raise UserError(tr("No named polygon of the old map lies on the prediction. Check its CRS and class field."))
    unmatched_names = [name for name in unit_names if name not in class_names]
    if len(unmatched_names) == len(unit_names):
        message = tr(
            "None of the old map's units ({units}) is a class of the prediction ({classes}). "
            "Choose another field, or match the names in a class table."
        )
        raise UserError(message.format(units=format_list(unit_names), classes=format_list(class_names)))
    if unmatched_names:
        message = tr(
            "The prediction has no class {units}, so that ground is marked apart. A class table can match the names."
        )
        feedback.warn(message.format(units=format_list(unmatched_names, MAX_LISTED_UNITS)))


def _write_polygons(
    path: Path,
    comparison: MapComparison,
    boundaries: SmoothedBoundaries,
    is_unit_matched: BoolArray,
    honoured_cells: IntArray,
    feedback: Feedback,
) -> FloatArray:
    """Write the components that have a pair code, and return the areas of those whose unit is in `is_unit_matched`."""
    feedback.start_stage(tr("Writing polygons"), 1)
    class_map = comparison.class_map
    components = boundaries.graph.components
    is_difference = components.codes >= FIRST_PAIR_CODE
    unit_indices, class_indices = comparison.decode_pairs(components.codes[is_difference])
    areas_m2 = boundaries.compute_areas(feedback)[is_difference]
    columns = {
        "class": to_object_array(class_map.legend.names)[class_indices],
        "old_class": to_object_array(comparison.unit_names)[unit_indices],
        "area_m2": areas_m2,
        "sampled_cells": components.count_contained_cells(honoured_cells)[is_difference],
        "old_class_known": is_unit_matched[unit_indices],
    }
    all_rings = iterate_with_progress(boundaries.iter_polygons(), len(components), feedback)
    polygons = (create_grid_polygon(class_map.grid, rings) for rings in compress(all_rings, is_difference[1:]))
    write_layer(path, "disagreement", class_map.grid.crs, "Polygon", polygons, columns, build_disagreement_style())
    return areas_m2[is_unit_matched[unit_indices]]
