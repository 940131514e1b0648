"""The step of a run that stages the unedited map, applies the strokes to it, and records them."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ..editing.compiler import CompiledEdits
from ..editing.evidence import DRAWN_LAYER_NAME, add_strokes_to_log, assign_statuses, build_edited_samples
from ..editing.rasters import StoredMap
from ..editing.storage import read_run_strokes, write_strokes
from ..editing.stroke import Stroke
from ..editing.unedited import get_final_paths, get_unedited_paths, select_base
from ..io.raster.read import read_raster_cells
from ..models.exact.classifier import ConditionedClassifier
from ..observations.evidence.log import EvidenceLog
from ..runs.directory import RunDirectory
from ..runs.evidence_layers import read_stored_layer
from ..runs.files import CLASS_RASTER_NAMES, SAMPLES_FILENAME, get_unedited_filename
from ..runs.fingerprints import compute_raster_fingerprint
from ..runs.metadata import EditsMetadata
from ..runs.samples import read_model_samples
from ..runs.writer import RunWriter
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from .classification import ClassificationWriter
from .edit_plan import PreparedEdits
from .edited_classifier import EditedClassifier
from .inputs import ModelInputs
from .mapping import write_output_rasters

_UNEDITED_MAP_PROGRESS = 0.9


@dataclass(frozen=True)
class EditOutput:
    """The model and the inputs from which a run with edits writes its rasters and tables."""

    model: EditedClassifier
    inputs: ModelInputs
    _prepared: PreparedEdits
    _compiled: CompiledEdits
    _merged_strokes: list[Stroke]
    _is_from_format_2: bool

    @classmethod
    def build(
        cls,
        prepared: PreparedEdits,
        model: ConditionedClassifier,
        run_writer: RunWriter,
        feedback: Feedback,
        *,
        is_fit_reused: bool,
    ) -> Self:
        inputs = prepared.inputs
        settings = prepared.settings
        strokes = prepared.drawn_strokes
        paths = {name: run_writer.stage_file(get_unedited_filename(name)) for name in CLASS_RASTER_NAMES}
        feedback.start_stage(tr("Mapping"), _UNEDITED_MAP_PROGRESS)
        kept_paths, merged_strokes = _find_kept_map(prepared, is_fit_reused)
        for name, path in kept_paths.items():
            shutil.copyfile(path, paths[name])
        if not kept_paths:
            writer = ClassificationWriter(settings, inputs, model, CLASS_RASTER_NAMES, feedback)
            write_output_rasters(writer, paths, inputs, None, settings, feedback.create_subrange(0, 1))

        new_strokes = [stroke for stroke in strokes if not prepared.is_in_inputs(stroke)]
        inactive_strokes = {*strokes}.difference(new_strokes).union(merged_strokes)
        unedited_map = StoredMap(paths, prepared.context.grid, len(inputs.legend.names))
        compiled = prepared.compile(unedited_map, strokes, inactive_strokes, feedback)
        evidence_log = add_strokes_to_log(inputs.evidence_log, compiled, new_strokes, prepared.input_strokes)
        if not prepared.plan.is_bedrock:
            _log_edits(compiled, evidence_log, feedback)
        inputs = replace(inputs, evidence_log=evidence_log, edited_samples=build_edited_samples(compiled))
        is_from_format_2 = bool(kept_paths) and _has_format_2_map(prepared.plan.previous_run)
        edited_model = EditedClassifier(model, compiled.edited_map)
        return cls(edited_model, inputs, prepared, compiled, merged_strokes, is_from_format_2)

    def write_strokes(self, run_writer: RunWriter, feedback: Feedback) -> EditsMetadata:
        context = self._prepared.context
        samples_path = run_writer.stage_file(SAMPLES_FILENAME)
        statuses = assign_statuses(self._compiled)
        unedited_paths = self._compiled.edited_map.unedited_map.paths
        return EditsMetadata(
            layer_names=write_strokes(samples_path, self._prepared.drawn_strokes, statuses, context.grid.crs, feedback),
            unedited_fingerprints={name: compute_raster_fingerprint(path) for name, path in unedited_paths.items()},
            default_radius_m=context.default_radius_m,
            is_from_format_2=self._is_from_format_2,
            merged_ids=[stroke.id for stroke in self._merged_strokes],
        )


def _log_edits(compiled: CompiledEdits, evidence_log: EvidenceLog, feedback: Feedback) -> None:
    feedback.info(tr("Edits applied to the map: {count:,}.").format(count=len(compiled.shapes)))
    for problem in dict.fromkeys(compiled.problems.values()):
        feedback.warn(tr("An edit is kept, but not applied. {problem}").format(problem=problem))
    if conflict_count := evidence_log.conflict_cell_count:
        message = tr("Cells where evidence was overruled: {count:,}. The results' layer “conflicts” shows them.")
        feedback.warn(message.format(count=conflict_count))


def _find_kept_map(prepared: PreparedEdits, is_fit_reused: bool) -> tuple[Mapping[str, Path], list[Stroke]]:
    """Return the previous run's rasters that serve as the unedited map, if any, and the strokes that they contain.

    A map of release 2.0.0 cannot always be computed again, so it is kept until the evidence changes.
    """
    plan = prepared.plan
    run = plan.previous_run
    if run is None or plan.is_bedrock:
        return {}, []
    stored_strokes = read_run_strokes(run, prepared.context.grid.crs)
    uses_final_map, merged_strokes = select_base(run, stored_strokes, prepared.drawn_strokes)
    if not (plan.keeps_unedited_map or (is_fit_reused and _has_format_2_map(run))):
        return {}, []
    paths = get_final_paths(run) if uses_final_map else get_unedited_paths(run)
    if plan.keeps_unedited_map or _has_same_constraints(run, paths["probabilities"], prepared.inputs):
        return paths, merged_strokes
    return {}, []


def _has_format_2_map(run_directory: RunDirectory | None) -> bool:
    metadata = run_directory.metadata if run_directory else None
    return metadata is not None and (
        metadata.format_version == 2 or bool(metadata.edits and metadata.edits.is_from_format_2)
    )


def _has_same_constraints(run_directory: RunDirectory, probabilities_path: Path, inputs: ModelInputs) -> bool:
    """Return whether `inputs` have the samples and the exclusions of `run_directory`, whose map must honour these."""
    samples = inputs.training_set
    previous_samples = read_model_samples(run_directory)
    has_same_samples = all(
        np.array_equal(getattr(samples, name), getattr(previous_samples, name))
        for name in ("cells", "target", "is_hard_data")
    )
    has_same_domains = inputs.evidence_log.domain_restrictions == run_directory.domain_restrictions
    exclusion_count = sum(inputs.evidence_log.status_counts.get("exclusions", {}).values())
    if not (has_same_samples and has_same_domains) or exclusion_count != _count_input_exclusions(run_directory):
        return False
    exclusions = samples.evidence.exclusions
    if exclusions is None:
        return True
    is_mapped = inputs.predictors.map_area.contains(exclusions.control_cells)
    cells = exclusions.control_cells[is_mapped] - inputs.predictors.map_area.window.origin
    probabilities = read_raster_cells(probabilities_path, cells)
    return not probabilities[np.arange(len(cells)), exclusions.control_classes[is_mapped]].any()


def _count_input_exclusions(run_directory: RunDirectory) -> int:
    layer = read_stored_layer(run_directory.samples_path, "exclusions", run_directory.grid, ("layer",))
    return int(np.count_nonzero(layer.table.get_strings("layer") != DRAWN_LAYER_NAME)) if layer else 0
