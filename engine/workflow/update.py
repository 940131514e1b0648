"""The update of a run: a blind test of its map on new samples, then conditioning of its stored model on all samples."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..core.arrays import AnyArray, BoolArray
from ..core.model import SerialisableModel
from ..core.samples import Legend, SampleTable, TrainingSet
from ..editing.unedited import get_unedited_paths
from ..io.grid import Grid
from ..models.registry import get_serialisable_model_class
from ..observations.evidence.prior_map import PredictorsWithPriorMap
from ..runs.directory import RunDirectory
from ..runs.files import (
    CHANGE_RASTER_FILENAME,
    CHANGE_TABLE_FILENAME,
)
from ..runs.json_records import Absent
from ..runs.map_state import PreviousMap, read_previous_map
from ..runs.maps import open_class_map
from ..runs.metadata import BlindTestMetadata, UpdateMetadata
from ..runs.model import read_model
from ..runs.out_of_fold import read_out_of_fold_predictions
from ..runs.predictors import has_same_predictors
from ..runs.samples import read_model_samples
from ..runs.writer import RunWriter
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import format_list, tr
from ..runtime.threads import limit_blas_threads
from ..settings.evidence import EVIDENCE_LAYER_LABELS
from ..settings.methods import MethodOptions
from ..settings.predict import MapSettings, PredictSettings
from ..validation.evaluation import EvaluationResult
from .blind_test import reuse_fold_predictions, run_blind_test
from .change import write_class_changes
from .inputs import ModelInputs
from .sample_matching import (
    compute_new_sample_mask,
    compute_retained_sample_mask,
    has_new_training_only_samples,
    require_previous_samples,
)

_METHOD_OPTIONS = tuple(name for name in MethodOptions.get_options() if name != "threads")
# A change to any of these alters the trees or the hyperparameters, which conditioning alone would not follow.
_REFIT_OPTIONS = ("method", "class_field", "group_field", "height_unit", *_METHOD_OPTIONS)


class ReusableFit(NamedTuple):
    fitted_model: SerialisableModel
    samples: SampleTable  # Those that it was fitted to.
    previous_map: PreviousMap | None  # Set if `fitted_model` drew that map, and the run stored its state.


@dataclass(frozen=True)
class UpdatePlan:
    """The result of comparing the new inputs with the previous run's."""

    reusable_fit: ReusableFit | None  # None for a full fit.
    blind_test: BlindTestMetadata
    evaluation_result: EvaluationResult | None  # None if the folds must be fitted again.
    sample_columns: dict[str, AnyArray]  # Fields for samples.gpkg, with one value per row of the training set.
    withheld_indices: list[int]  # As in `UpdateMetadata`.


@dataclass(frozen=True)
class RunUpdater:
    previous_run: RunDirectory

    @property
    def validated_distance_m(self) -> float | None:
        """The distance from a sample beyond which the previous run marked cells as untested."""
        distance_m = self.previous_run.metadata.validated_distance_m
        return None if isinstance(distance_m, Absent) else distance_m

    def list_protected_paths(self, output_directory: Path) -> list[Path | str]:
        """Return the previous run's files, unless the update is written over that run."""
        if output_directory.exists() and output_directory.samefile(self.previous_run.path):
            return []
        return self.previous_run.file_paths

    def get_legend(self, settings: MapSettings) -> Legend | None:
        """Return the classes that the update keeps: None for values, and for a field that is cut in a new way."""
        metadata = self.previous_run.metadata
        if not isinstance(settings, PredictSettings):
            if metadata.is_classification:
                message = tr("{folder} holds no map of values. Choose the run folder of one.")
                raise UserError(message.format(folder=self.previous_run.path))
            return None
        legend = self.previous_run.legend
        target = settings.target
        previous_cuts = (set(metadata.settings.get("breaks", ())), metadata.settings.get("quantile_classes"))
        has_same_cuts = previous_cuts == (set(target.breaks), target.quantile_classes)
        has_new_quantiles = target.quantile_classes and target.class_field != metadata.settings.get("class_field")
        return legend if has_same_cuts and not has_new_quantiles else None

    def plan_update(
        self, inputs: ModelInputs, all_samples: TrainingSet, settings: MapSettings, feedback: Feedback
    ) -> UpdatePlan | None:
        """Run the blind test, and decide whether the stored model can be reused.

        `inputs` must have been loaded with `get_legend`, so that the class codes agree. If that is None, the two maps
        cannot be compared, and the result is None. `all_samples` includes those that locked ground overrules.
        """
        previous_run = self.previous_run
        if previous_run.metadata.transfer:
            message = tr("{folder} was made by applying a run. Apply that run again, with all the new area's samples.")
            raise UserError(message.format(folder=previous_run.path))
        previous_samples = read_model_samples(previous_run)
        if self.get_legend(settings) is None:
            require_previous_samples(previous_run, previous_samples, inputs)
            if isinstance(settings, PredictSettings):
                feedback.warn(
                    tr("The classes are cut differently, so this is a full fit that replaces the earlier ones.")
                )
            return None
        previous_map = open_class_map(previous_run)
        if previous_run.metadata.edits:  # An edit may have been drawn from the new samples, so it is never scored.
            paths = get_unedited_paths(previous_run)
            previous_map = replace(
                previous_map, prediction_path=paths["prediction"], probabilities_path=paths["probabilities"]
            )
        if previous_samples.target.max() >= len(previous_map.legend.names):
            message = tr("{folder} maps one class against the rest, and cannot be updated. Leave “Previous run” unset.")
            raise UserError(message.format(folder=previous_run.path))
        require_previous_samples(previous_run, previous_samples, inputs)

        training_set = inputs.training_set
        grid = inputs.predictors.grid
        previous_cells = previous_samples.cells[previous_samples.is_field_sample | previous_samples.is_uncertain]
        is_new = compute_new_sample_mask(previous_cells, previous_run.model_grid, all_samples, grid)
        is_untested = is_new & self._compute_not_withheld_mask(all_samples, grid)
        with previous_map.warp_to_grid(grid) as aligned_map:
            blind_test, sample_columns = run_blind_test(aligned_map, all_samples, is_untested, feedback)
        is_used = training_set.contains_cells(all_samples.cells)
        withheld_indices = grid.ravel_cells(all_samples.cells[~is_used & all_samples.is_training_sample]).tolist()
        is_new = is_new[is_used]
        sample_columns = {field: values[is_used] for field, values in sample_columns.items()}

        reusable_fit = None
        if full_fit_reason := self._find_full_fit_reason(previous_samples, inputs, settings):
            feedback.warn(full_fit_reason)
        else:
            reusable_fit = self._load_reusable_fit(inputs, settings, feedback)
        evaluation_result = None
        # The blind test stands in for the folds of new samples, so it must cover the model's grid.
        is_blind_test_complete = previous_run.model_window is None
        if (
            reusable_fit
            and is_blind_test_complete
            and (stored_predictions := read_out_of_fold_predictions(previous_run))
        ):
            evaluation_result = reuse_fold_predictions(stored_predictions, previous_map, training_set, is_new)
        return UpdatePlan(reusable_fit, blind_test, evaluation_result, sample_columns, withheld_indices)

    def write_changes(
        self, run_writer: RunWriter, plan: UpdatePlan, inputs: ModelInputs, feedback: Feedback
    ) -> UpdateMetadata:
        """Compare the prediction staged in `run_writer` with the previous one, and stage the differences."""
        raster_path = run_writer.stage_file(CHANGE_RASTER_FILENAME)
        table_path = run_writer.stage_file(CHANGE_TABLE_FILENAME)
        prediction_path = run_writer.staged_raster_paths["prediction"]
        with open_class_map(self.previous_run).warp_to_grid(inputs.predictors.map_area.grid) as previous_map:
            current_map = replace(previous_map, legend=inputs.legend, prediction_path=prediction_path)
            changes = write_class_changes(raster_path, table_path, previous_map, current_map, feedback)
        return UpdateMetadata(
            is_full_fit=plan.reusable_fit is None,
            blind_test=plan.blind_test,
            changed_cell_count=changes.cell_count,
            changed_fraction=changes.fraction,
            changed_area_m2=changes.area_m2,
            withheld_indices=plan.withheld_indices or None,
        )

    def _compute_not_withheld_mask(self, samples: TrainingSet, grid: Grid) -> BoolArray:
        """Return (sample_count,): the field `samples` on `grid` that no lock withheld from the previous run."""
        update = self.previous_run.metadata.update
        if not (update and update.withheld_indices):
            return samples.is_field_sample
        previous_grid = self.previous_run.model_grid
        withheld_cells = previous_grid.unravel_indices(np.array(update.withheld_indices))
        return compute_new_sample_mask(withheld_cells, previous_grid, samples, grid)

    def _find_full_fit_reason(self, previous_samples: SampleTable, inputs: ModelInputs, settings: MapSettings) -> str:
        """Return a message that says why the stored model cannot be reused, or "" if nothing rules it out."""
        previous_run = self.previous_run
        if previous_run.metadata.format_version == 1:
            return tr("The previous run is from release 1.0.0, which stored no model, so this is a full fit.")
        map_area = inputs.predictors.map_area
        if map_area.grid.matches(previous_run.grid) and not map_area.model_grid.matches(previous_run.model_grid):
            return tr("Samples beyond the extent have changed the modelled area, so this is a full fit.")
        if not has_same_predictors(previous_run, inputs.predictors):
            return tr("The predictors or the grid have changed since the previous run, so this is a full fit.")
        if option_labels := self._list_changed_options(settings):
            message = tr("These differ from the previous run's, so this is a full fit: {options}.")
            return message.format(options=format_list(option_labels))
        if evidence_labels := self._list_changed_evidence(inputs):
            message = tr("This evidence differs from the previous run's, so this is a full fit: {kinds}.")
            return message.format(kinds=format_list(evidence_labels))
        if has_new_training_only_samples(previous_run, previous_samples, inputs):  # They act only through new trees.
            return tr("Some of the new samples are soft data, so this is a full fit.")
        selected_parameters = previous_run.metadata.selected_parameters
        if "column_share" in selected_parameters and "column_order_strength" not in selected_parameters:
            return tr("The previous run modelled the column without a potential field, so this is a full fit.")
        return ""

    def _list_changed_options(self, settings: MapSettings) -> list[str]:
        """Return the labels of the `_REFIT_OPTIONS` that differ from the previous run's."""
        recorded_values = self.previous_run.metadata.settings
        current_values = settings.to_flat_dict()
        options = settings.get_options()
        labels = []
        for name in _REFIT_OPTIONS:
            value = current_values[name]
            json_value = list(value) if isinstance(value, tuple) else value
            if name in recorded_values and recorded_values[name] != json_value:
                labels.append(options[name].label)
        return labels

    def _list_changed_evidence(self, inputs: ModelInputs) -> list[str]:
        """Return the labels of the kinds of evidence that affect the fit and differ from the previous run's."""
        previous_fingerprints = self.previous_run.metadata.evidence.fingerprints
        if self.previous_run.metadata.format_version == 2 and isinstance(inputs.predictors, PredictorsWithPriorMap):
            prior_map_hash = inputs.predictors.prior_map.format_2_fingerprint
            inputs = replace(inputs, evidence_log=replace(inputs.evidence_log, prior_map_hash=prior_map_hash))
        fingerprints = inputs.evidence_metadata.fingerprints
        labels = EVIDENCE_LAYER_LABELS | {"elevation": tr("Elevation"), "order": tr("Stratigraphic column")}
        labels["uncertain_labels"] = tr("Uncertain labels")
        return [label for name, label in labels.items() if previous_fingerprints.get(name) != fingerprints.get(name)]

    def _load_reusable_fit(self, inputs: ModelInputs, settings: MapSettings, feedback: Feedback) -> ReusableFit | None:
        """Return the stored model and its samples, or None if it lacks a class.

        If some of those samples have been withdrawn or corrected, its trees are refitted without them.
        """
        training_set = inputs.training_set
        fitted_model, stored_samples = read_model(self.previous_run, get_serialisable_model_class(settings.method))
        is_retained = compute_retained_sample_mask(stored_samples, inputs)
        retained_samples = stored_samples.select_rows(is_retained)

        added_classes = np.arange(len(self.previous_run.legend.names), len(training_set.class_names))
        new_classes = np.union1d(np.setdiff1d(training_set.target, retained_samples.target), added_classes)
        if len(new_classes):
            message = tr("The earlier model lacks the class {names}, so this is a full fit.")
            feedback.warn(message.format(names=format_list([training_set.class_names[index] for index in new_classes])))
            return None
        if withdrawn_count := np.count_nonzero(~is_retained):
            message = tr("Earlier samples since removed or corrected, without which the forest is refitted: {count}.")
            feedback.info(message.format(count=withdrawn_count))
            features = inputs.predictors.read_cells(retained_samples.cells)
            retained_set = replace(training_set, features=features, **vars(retained_samples))
            thread_count = settings.method_options.execution.threads
            with limit_blas_threads():
                fitted_model = fitted_model.refit_trees(retained_set, thread_count, feedback.create_silent())
        feedback.info(tr("Conditioning the earlier model on all samples, without retuning."))
        previous_map = None if withdrawn_count else read_previous_map(self.previous_run)
        return ReusableFit(fitted_model, retained_samples, previous_map)
