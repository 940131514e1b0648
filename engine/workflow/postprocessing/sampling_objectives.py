"""The uncertainty that the next stops should reduce: about the class, or about the exceedance of a cut-off.

An objective gives each cell a probability distribution over outcomes. `describe_stops` returns the attribute columns of
the stops, and a short note on each for a GPS receiver.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import AnyArray, BoolArray, FloatArray, IntArray
from ...core.windows import Window
from ...io.raster.read import read_raster_cells
from ...io.tables.attribute_table import to_object_array
from ...io.tables.numerals import format_number
from ...observations.class_lookup import find_class_index
from ...runs.directory import RunDirectory
from ...runs.maps import (
    ClassMap,
    ExceedanceMap,
    is_regression_run,
    open_class_map,
    open_exceedance_map,
    reject_inapplicable_options,
)
from ...runtime.errors import UserError
from ...runtime.messages import format_list, tr
from ...settings.postprocessing import NextStopsSettings


@dataclass(frozen=True)
class ClassObjective:
    source_map: ClassMap
    target_class_indices: list[int]  # One unit, the two sides of a contact, or empty for all classes.

    def read_valid_mask(self, window: Window) -> BoolArray:
        return self.source_map.read_codes(window) > 0

    def sample_outcome_probabilities(self, cells: IntArray) -> FloatArray:
        """Return (cell_count, outcome_count). The outcomes are the classes, or the target and its complement."""
        probabilities = read_raster_cells(self.source_map.probabilities_path, cells)
        if not self.target_class_indices:
            return probabilities
        return _to_binary_distribution(probabilities[:, self.target_class_indices].min(axis=1))

    def describe_stops(self, cells: IntArray) -> tuple[dict[str, AnyArray], list[str]]:
        probabilities = read_raster_cells(self.source_map.probabilities_path, cells)
        predicted_classes = self.source_map.sample_codes(cells).astype(int) - 1
        is_predicted = np.arange(probabilities.shape[1]) == predicted_classes[:, np.newaxis]
        runner_up_classes = np.where(is_predicted, -1, probabilities).argmax(axis=1)

        class_names = to_object_array(self.source_map.legend.names)
        rounded_probabilities = probabilities.astype(float).round(3)
        stop_indices = np.arange(len(cells))
        runner_up_probabilities = rounded_probabilities[stop_indices, runner_up_classes]
        columns = {
            "class": class_names[predicted_classes],
            "probability": rounded_probabilities[stop_indices, predicted_classes],
            "rival": np.ma.masked_where(runner_up_probabilities == 0, class_names[runner_up_classes]),
            "rival_probability": runner_up_probabilities,
        }
        notes = []
        for stop_index, stop_probabilities in enumerate(rounded_probabilities):
            entries = [
                f"{class_names[class_index]} {stop_probabilities[class_index]:.0%}"
                for class_index in (predicted_classes[stop_index], runner_up_classes[stop_index])
                if stop_probabilities[class_index] != 0
            ]
            notes.append(", ".join(entries))
        return columns, notes


@dataclass(frozen=True)
class ExceedanceObjective:
    """At each cell, the objective is the cut-off whose exceedance probability is nearest to 0.5."""

    source_map: ExceedanceMap

    def read_valid_mask(self, window: Window) -> BoolArray:
        return np.isfinite(self.source_map.read_probabilities(window)[0])

    def sample_outcome_probabilities(self, cells: IntArray) -> FloatArray:
        """Return (cell_count, 2): the probability of exceedance and its complement."""
        _, probabilities = self._find_most_uncertain_cutoffs(cells)
        return _to_binary_distribution(probabilities)

    def describe_stops(self, cells: IntArray) -> tuple[dict[str, AnyArray], list[str]]:
        cutoffs, probabilities = self._find_most_uncertain_cutoffs(cells)
        means = read_raster_cells(self.source_map.mean_path, cells)[:, 0].astype(float)
        notes = [
            f"> {format_number(cutoff)}: {probability:.0%}"
            for cutoff, probability in zip(cutoffs, probabilities, strict=True)
        ]
        return {"expected_grade": means, "cutoff": cutoffs, "chance": probabilities.round(3)}, notes

    def _find_most_uncertain_cutoffs(self, cells: IntArray) -> tuple[FloatArray, FloatArray]:
        """Return that cut-off for each of `cells`, and its exceedance probability."""
        probabilities = self.source_map.sample_probabilities(cells).astype(float)
        cutoff_indices = np.abs(probabilities - 0.5).argmin(axis=1)
        return np.array(self.source_map.cutoffs)[cutoff_indices], probabilities[np.arange(len(cells)), cutoff_indices]


type SamplingObjective = ClassObjective | ExceedanceObjective


def build_sampling_objective(run_directory: RunDirectory, settings: NextStopsSettings) -> SamplingObjective:
    reject_inapplicable_options(
        run_directory, settings, classification_options=["unit", "contact"], regression_options=["cutoff"]
    )
    if is_regression_run(run_directory):
        return ExceedanceObjective(open_exceedance_map(run_directory, settings.cutoff))

    class_map = open_class_map(run_directory)
    if settings.unit and settings.contact:
        raise UserError(tr("Aim at a unit or at a contact, not at both."))
    class_indices = [find_class_index(name, class_map.legend.names) for name in get_target_class_names(settings)]
    if settings.contact and (len(class_indices) != 2 or class_indices[0] == class_indices[1]):
        message = tr("“Aim at a contact” needs two different classes, but has: {names}.")
        raise UserError(message.format(names=format_list(settings.contact)))
    return ClassObjective(class_map, class_indices)


def get_target_class_names(settings: NextStopsSettings) -> tuple[str, ...]:
    return (settings.unit,) if settings.unit else settings.contact


def _to_binary_distribution(probabilities: FloatArray) -> FloatArray:
    return np.column_stack([probabilities, 1 - probabilities])
