"""The steps from a conditioned model to a finished run directory, which predicted and transferred runs share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..core.arrays import AnyArray
from ..core.model import Classifier, PredictiveModel, Regressor
from ..core.samples import TrainingSet
from ..report.elements import ModelDescription, ReportSection
from ..report.models.description import describe_model
from ..report.run_summary import format_lack_of_skill
from ..runs.files import CLASSES_FILENAME, REPORT_FILENAME, SAMPLES_FILENAME
from ..runs.metadata import RunMetadata
from ..runs.samples import write_run_samples
from ..runs.writer import RunWriter, build_run_metadata, open_run_writer
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from ..settings.composition import PredictCompositionSettings
from ..settings.predict import MapSettings, PredictSettings, PredictValuesSettings
from ..settings.prospectivity import ProspectivitySettings
from ..validation.map_accuracy import ExtrapolationMask
from .assessment import AccuracyAssessment
from .classification import ClassificationWriter
from .inputs import ModelInputs
from .kept_tiles import KeptTiles
from .mapping import OutputWriter, TileTotals, write_output_rasters
from .regression import RegressionWriter, get_quantile_levels


@contextmanager
def open_map_run(
    settings: MapSettings | ProspectivitySettings | PredictCompositionSettings,
    raster_paths: Mapping[str, Path | None],
    input_paths: Iterable[Path | str],
    feedback: Feedback,
    extra_filenames: Iterable[str] = (),
) -> Iterator[RunWriter]:
    """Reserve the outputs in `settings.out`, and commit the run when the block ends."""
    filenames = [SAMPLES_FILENAME]
    if isinstance(settings, PredictSettings):
        filenames.append(CLASSES_FILENAME)
    if settings.map_options.report:
        filenames.append(REPORT_FILENAME)
    filenames += extra_filenames
    with open_run_writer(settings.out, raster_paths, filenames, input_paths, settings.overwrite) as run_writer:
        yield run_writer
        feedback.report_progress(1)
    feedback.info(tr("The results are in {folder}.").format(folder=settings.out))


def prepare_output_model(
    model: PredictiveModel, settings: MapSettings, training_set: TrainingSet, feedback: Feedback
) -> tuple[PredictiveModel, ModelDescription]:
    """Return `model` in the target's own units with its description, and log that description."""
    if isinstance(settings, PredictValuesSettings) and isinstance(model, Regressor):
        model = model.with_inverse_transform(get_quantile_levels(settings), training_set.is_log_transformed)
    description = describe_model(model)
    feedback.info(description.text)
    return model, description


def create_output_writer(
    settings: MapSettings,
    inputs: ModelInputs,
    output_model: PredictiveModel,
    raster_names: Sequence[str],
    feedback: Feedback,
    source_set: TrainingSet | None = None,
) -> OutputWriter:
    """Return the writer for `output_model`. `source_set` is the training set of a run that is being transferred."""
    if isinstance(settings, PredictSettings) and isinstance(output_model, Classifier):
        return ClassificationWriter(settings, inputs, output_model, raster_names, feedback)
    if isinstance(settings, PredictValuesSettings) and isinstance(output_model, Regressor):
        return RegressionWriter(settings, inputs, output_model, raster_names, feedback, source_set)
    raise TypeError(f"output_model of type {type(output_model).__name__} does not suit {type(settings).__name__}.")


@dataclass(frozen=True)
class RunOutput:
    """Writes the files that every map has. Call `write_rasters`, `write_tables` and `finish`, in that order."""

    run_writer: RunWriter
    output_writer: OutputWriter
    settings: MapSettings
    inputs: ModelInputs
    description: ModelDescription
    assessment: AccuracyAssessment
    feedback: Feedback

    def write_rasters(
        self, validated_distance_m: float | None = None, kept_tiles: KeptTiles | None = None
    ) -> TileTotals:
        """Predict all rasters. Cells further than `validated_distance_m` from a sample are marked as untested."""
        self.feedback.start_stage(tr("Mapping"), 0.95)
        extrapolation_mask = None
        if validated_distance_m:
            extrapolation_mask = ExtrapolationMask(self.inputs.training_set, validated_distance_m)
        raster_paths = self.run_writer.staged_raster_paths
        return write_output_rasters(
            self.output_writer, raster_paths, self.inputs, extrapolation_mask, self.settings, self.feedback, kept_tiles
        )

    def write_tables(self, task_name: str, totals: TileTotals, sample_columns: Mapping[str, AnyArray]) -> RunMetadata:
        """Write the samples with `sample_columns`, the class table and the model's files. Return partial metadata."""
        self.feedback.start_stage(tr("Writing the results"), 1)
        samples_path = self.run_writer.stage_file(SAMPLES_FILENAME)
        columns = {**self.assessment.build_sample_columns(self.settings.method), **sample_columns}
        self.inputs.write_status_layers(samples_path, columns, self.feedback)
        map_area = self.inputs.predictors.map_area
        samples = self.inputs.gridded_observations.training_set
        write_run_samples(samples_path, samples, map_area, self.feedback, self.inputs.edited_samples)
        for filename, content in self.description.files.items():
            self.run_writer.stage_file(filename).write_bytes(content)
        observations = self.inputs.gridded_observations.observation_set.observations
        target_name = observations.target_name
        metadata = build_run_metadata(
            task_name,
            self.settings,
            self.inputs.predictors,
            self.run_writer.raster_paths,
            self.run_writer.directory,
            quantity_name=None if target_name == observations.target_fields[0] else target_name,
            sample_status_counts=self.inputs.status_counts,
            selected_parameters=self.output_writer.model.get_selected_parameters(),
            evidence=self.inputs.evidence_metadata,
            **vars(self.assessment.to_metadata()),
        )
        return self.output_writer.finalise_outputs(self.run_writer, totals, metadata)

    def finish(self, metadata: RunMetadata, totals: TileTotals) -> None:
        """Write the report, if one is requested, and `metadata` with all the warnings of the run."""
        if self.settings.map_options.report:
            self._write_report(totals)
        self.run_writer.write_metadata(replace(metadata, warnings=self.feedback.warnings))

    def _write_report(self, totals: TileTotals) -> None:
        from ..report import accuracy, method, samples  # They need matplotlib and Jinja2, which are optional.
        from ..report.page import write_html_report

        assessment = self.assessment
        training_set = self.inputs.training_set
        map_sections = self.output_writer.build_report_sections(self.run_writer.staged_raster_paths, totals, assessment)
        is_classification = not training_set.is_regression
        ablation_elements = accuracy.build_ablation_elements(assessment.ablation_scores, is_classification)
        importance_elements = accuracy.build_importance_elements(
            training_set.predictor_grid.predictor_names, assessment.importance_scores, assessment.importance_label
        )
        status_tables = samples.build_status_tables(
            self.inputs.status_counts, self.feedback.warnings, self.inputs.evidence_log.status_counts
        )
        seed = self.settings.method_options.execution.seed
        is_validated = assessment.evaluation_result is not None
        method_elements = method.build_method_elements(
            training_set, self.description, self.settings.method, seed, is_validated
        )
        if assessment.evaluation_result and not assessment.evaluation_result.has_skill:
            lack_of_skill = format_lack_of_skill(is_regression=training_set.is_regression)
            map_sections = [ReportSection("", [lack_of_skill]), *map_sections]
        sections = [
            *map_sections,
            ReportSection(tr("Contribution of the evidence"), ablation_elements),
            ReportSection(tr("Predictors"), importance_elements),
            ReportSection(tr("Samples"), status_tables),
            ReportSection(tr("Method"), method_elements),
        ]
        target_name = self.inputs.gridded_observations.observation_set.observations.target_name
        title = tr("Predicted map of “{field}”").format(field=target_name)
        write_html_report(self.run_writer.stage_file(REPORT_FILENAME), title, sections, self.feedback)
