"""Loading of predictors, samples and evidence into a training set: the first step of every job that fits a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..core.alternative_mask import exclude_other_classes
from ..core.arrays import AnyArray
from ..core.constraints import Origin
from ..core.samples import Legend, SampleTable, TrainingSet
from ..io.tables.spreadsheet import read_csv
from ..io.vector.read import check_coordinate_fields
from ..observations.evidence.class_evidence import ClassEvidenceLoader
from ..observations.evidence.features import FeatureReader
from ..observations.evidence.log import EvidenceLog
from ..observations.evidence.status_layers import write_evidence_layers
from ..observations.evidence.structure import add_structural_evidence
from ..observations.gridding import GriddedObservations, aggregate_classes, aggregate_values
from ..observations.label_encoding import LabelEncoding, read_class_labels
from ..observations.observation_set import ObservationSet, create_sample_locator, read_observation_set
from ..observations.position_checks import check_sample_positions
from ..observations.predictor_reader import PredictorReader
from ..observations.status_layers import write_sample_layers
from ..observations.target_checks import check_has_measurements, check_not_constant
from ..predictors.stack import list_predictor_paths, open_predictors
from ..runs.directory import open_run_directory
from ..runs.files import CLASSES_FILENAME
from ..runs.json_records import to_json_value
from ..runs.metadata import EvidenceMetadata, read_run_metadata
from ..runs.samples import read_model_samples
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import MAX_LISTED_NAMES, format_list, tr
from ..settings.composition import PredictCompositionSettings
from ..settings.evidence import EVIDENCE_METHODS, ClassEvidenceInputs
from ..settings.execution import ExecutionOptions
from ..settings.predict import CheckSettings, MapSettings, PredictSettings
from ..settings.samples import ClassOptions, SampleInputs, ValueOptions
from ..settings.sources import VectorSource, get_layer_paths
from ..settings.validate import ComparisonSettings, ValidateSettings, ValidateValuesSettings
from .class_checks import mark_dependent_prior_map, validate_class_counts, validate_class_labels
from .value_scale import apply_target_transform

type InputSettings = MapSettings | ComparisonSettings | CheckSettings


@dataclass(frozen=True)
class ModelInputs:
    settings: InputSettings
    gridded_observations: GriddedObservations  # Its training set has the target in its own units.
    training_set: TrainingSet  # With the target on the modelled scale.
    class_breaks: Sequence[float] = ()  # The bin edges, if a numeric field was binned into classes.
    evidence_log: EvidenceLog = field(default_factory=EvidenceLog)
    edited_samples: SampleTable | None = None  # The samples with the cells that edits fix. None without edits.

    @property
    def legend(self) -> Legend:
        return self.gridded_observations.legend

    @property
    def predictors(self) -> PredictorReader:
        return self.gridded_observations.observation_set.predictors

    @property
    def status_counts(self) -> dict[str, int]:
        """The number of observations by status."""
        return self.gridded_observations.observation_set.count_statuses()

    @property
    def evidence_metadata(self) -> EvidenceMetadata:
        entries = self.evidence_log.build_metadata(self.training_set.evidence)
        return EvidenceMetadata.from_json(to_json_value(entries))

    def crop_to_map(self, samples: TrainingSet) -> TrainingSet:
        """Return the `samples` inside the map, with its cells and shape. Their predictor grid cannot be read."""
        map_area = self.predictors.map_area
        predictor_grid = replace(samples.predictor_grid, shape=map_area.grid.shape)
        return replace(map_area.crop_samples(samples), predictor_grid=predictor_grid)

    def build_transferable_set(self) -> TrainingSet:
        """Return what `apply` learns from: `training_set`, with a few cells of each edit."""
        if self.edited_samples is None:
            return self.training_set
        samples = self.edited_samples.training_samples
        return replace(self.training_set, features=self.predictors.read_cells(samples.cells), **vars(samples))

    def write_status_layers(self, path: Path, sample_columns: Mapping[str, AnyArray], feedback: Feedback) -> None:
        """Write the samples and the evidence with their statuses. `sample_columns` have one value per training row."""
        write_sample_layers(path, self.gridded_observations, sample_columns, feedback)
        write_evidence_layers(path, self.evidence_log, self.legend, self.predictors.grid, feedback)

    def load_test_set(self, source: VectorSource, feedback: Feedback) -> TrainingSet:
        """Read `source`, which has the same target field. Any classes that only it has follow the training classes."""
        target = self.settings.target
        sample_inputs = SampleInputs(
            samples=source,
            table_format=self.settings.observations.table_format,
            coordinate_options=self.settings.observations.coordinate_options,
            value_parsing=self.settings.observations.value_parsing,
        )
        training_observations = self.gridded_observations.observation_set.observations
        observation_set = read_observation_set(
            [source],
            [target.target_field],
            sample_inputs,
            self.predictors,
            feedback,
            training_observations,
            target.extra_fields,
        )
        check_sample_positions(observation_set.observations, self.predictors.grid, feedback)
        if isinstance(target, ValueOptions):
            test_set = aggregate_values(observation_set, sample_inputs, feedback).training_set
            check_has_measurements(test_set, target.target_field)
            if limit_count := np.count_nonzero(test_set.is_limit):
                feedback.info(
                    tr("{count:,} test cells have censored values, and are not scored.").format(count=limit_count)
                )
            return apply_target_transform(test_set.select_rows(~test_set.is_limit), target)

        label_encoding = read_class_labels(
            observation_set, target, sample_inputs, self.legend, feedback, self.class_breaks
        )
        seed = 0
        test_set = aggregate_classes(label_encoding, "", self.legend, seed, feedback).training_set
        if uncertain_count := np.count_nonzero(test_set.is_uncertain):
            feedback.info(
                tr("{count:,} test cells have an uncertain class, and are not scored.").format(count=uncertain_count)
            )
            test_set = test_set.select_rows(~test_set.is_uncertain)
            if not len(test_set):
                raise UserError(tr("No sample has a certain class, so none can be scored."))
        if unseen_class_names := test_set.class_names[len(self.legend.names) :]:
            message = tr(
                "{layer} has classes that the training samples lack, so every method gets them wrong: {names}. "
                "A class table can match the names."
            )
            layer_name = observation_set.observations.layers[0].table.name
            feedback.warn(message.format(layer=layer_name, names=format_list(unseen_class_names, MAX_LISTED_NAMES)))
        return test_set


def list_input_paths(settings: InputSettings) -> list[Path | str]:
    """Return every file that `load_inputs` reads, and the original of each that is a temporary copy."""
    sample_inputs = settings.observations
    paths = [*list_predictor_paths(settings.rasters)]
    paths += get_layer_paths(sample_inputs.samples, *sample_inputs.more_samples)
    if isinstance(settings.target, ClassOptions) and settings.target.class_table:
        paths.append(settings.target.class_table)
    if isinstance(settings, PredictSettings):
        paths += get_layer_paths(*settings.locked)
    return [*paths, *_get_class_evidence_inputs(settings).input_paths, *settings.structure.input_paths]


def load_inputs(
    settings: InputSettings, execution: ExecutionOptions, feedback: Feedback, legend: Legend | None = None
) -> ModelInputs:
    """Read the predictors, the samples and the evidence. The classes in `legend` keep their codes and colours."""
    target = settings.target
    observation_set = load_observation_set(settings, execution.threads, feedback)
    check_sample_positions(observation_set.observations, observation_set.predictors.grid, feedback)
    if isinstance(target, ValueOptions):
        gridded_observations = aggregate_values(observation_set, settings.observations, feedback)
        check_has_measurements(gridded_observations.training_set, target.target_field)
        check_not_constant(gridded_observations.training_set.target, target.target_field)
        evidence_log = EvidenceLog()
        gridded_observations = _load_structural_evidence(gridded_observations, settings, evidence_log, feedback)
        training_set = apply_target_transform(gridded_observations.training_set, target)
        return ModelInputs(settings, gridded_observations, training_set, evidence_log=evidence_log)

    label_encoding = build_label_encoding(observation_set, settings, target, legend, feedback)
    validate_class_labels(label_encoding, target)
    group_field = settings.observations.group_field
    gridded_observations = aggregate_classes(label_encoding, group_field, legend, execution.seed, feedback)
    gridded_observations, evidence_log = load_class_evidence(
        gridded_observations, label_encoding, settings, execution.threads, feedback
    )
    validate_class_counts(gridded_observations, label_encoding, target.target_field, feedback)
    training_set = gridded_observations.training_set
    return ModelInputs(settings, gridded_observations, training_set, label_encoding.breaks, evidence_log)


def load_observation_set(
    settings: InputSettings | PredictCompositionSettings, thread_count: int | None, feedback: Feedback
) -> ObservationSet:
    """Open the predictors, and read all sample layers."""
    sample_inputs = settings.observations
    target_field = settings.target.target_field
    extra_layer_count = len(sample_inputs.more_samples)
    if len(sample_inputs.more_fields) not in (0, extra_layer_count):
        message = tr("“Fields of the further layers” needs one field for each of the {count} further layers.")
        raise UserError(message.format(count=extra_layer_count))
    extra_field_names = sample_inputs.more_fields or [target_field] * extra_layer_count
    sources = [sample_inputs.samples, *sample_inputs.more_samples]
    target_fields = [target_field, *extra_field_names]
    locate_samples = create_sample_locator(sources, target_fields, sample_inputs, feedback)
    model_extent = locate_samples if _uses_samples_beyond_map(settings) else None
    predictors = open_predictors(
        settings.rasters, thread_count, feedback, locate_samples=locate_samples, model_extent=model_extent
    )
    if predictors.map_area.model_window:
        feedback.info(tr("Samples beyond the extent or the mask also inform the map."))
    return read_observation_set(
        sources, target_fields, sample_inputs, predictors, feedback, extra_fields=settings.target.extra_fields
    )


def build_label_encoding(
    observation_set: ObservationSet,
    settings: InputSettings,
    target: ClassOptions,
    legend: Legend | None,
    feedback: Feedback,
) -> LabelEncoding:
    """Encode the class labels. Unless a prior map is given, look for one among the sample layers."""
    detect_prior_map = _uses_evidence(settings) and not _get_class_evidence_inputs(settings).old_map
    breaks: Sequence[float] = ()
    if legend and isinstance(settings, PredictSettings) and settings.previous:  # Quantiles would move with new samples.
        breaks = read_run_metadata(settings.previous).class_breaks or ()
    return read_class_labels(observation_set, target, settings.observations, legend, feedback, breaks, detect_prior_map)


def load_class_evidence(
    gridded_observations: GriddedObservations,
    label_encoding: LabelEncoding,
    settings: InputSettings,
    thread_count: int | None,
    feedback: Feedback,
) -> tuple[GriddedObservations, EvidenceLog]:
    """Add the prior map, contacts, edits, exclusions, column, drill logs and structure to `gridded_observations`."""
    uses_evidence = _uses_evidence(settings)
    if not uses_evidence and any(entry.only_on for entry in label_encoding.class_table):
        message = tr("“only_on” in the class table applies only to {applies}. Empty it, or change the method.")
        raise UserError(message.format(applies=", ".join(EVIDENCE_METHODS)))
    if _get_class_evidence_inputs(settings).drill_intervals and not settings.structure.elevation:
        message = tr("“{option}” needs the ground's heights. Name their predictor under “{elevation}”.")
        raise UserError(message.format(option=tr("Drill intervals"), elevation=tr("Elevation")))
    loader = ClassEvidenceLoader(_get_class_evidence_inputs(settings), label_encoding, EvidenceLog(), feedback)
    grid = gridded_observations.observation_set.predictors.grid
    feature_reader = FeatureReader(grid, settings.observations, feedback)
    loader.read_layers(feature_reader, settings.target.target_field, gridded_observations.legend)
    gridded_observations = loader.add_prior_map(gridded_observations, thread_count)
    gridded_observations = mark_dependent_prior_map(gridded_observations, feedback)
    gridded_observations = loader.add_contacts(gridded_observations)
    gridded_observations = loader.add_strokes(gridded_observations, are_samples=_are_strokes_samples(settings))
    if isinstance(settings, ValidateSettings) and settings.evidence.strokes:
        feedback.warn(tr("Painted units edit a finished map and train no model, so they change no score."))
    gridded_observations = loader.add_exclusions(gridded_observations)
    training_set = exclude_other_classes(gridded_observations.training_set)
    gridded_observations = replace(gridded_observations, training_set=training_set)

    previous_class_rows = []
    if isinstance(settings, PredictSettings) and settings.previous and "class_table" not in settings.drop:
        previous_class_rows = read_csv(settings.previous / CLASSES_FILENAME)
    gridded_observations = loader.add_column(gridded_observations, previous_class_rows, uses_evidence)
    gridded_observations = _load_structural_evidence(gridded_observations, settings, loader.evidence_log, feedback)
    return gridded_observations, loader.evidence_log


def _load_structural_evidence(
    gridded_observations: GriddedObservations, settings: InputSettings, evidence_log: EvidenceLog, feedback: Feedback
) -> GriddedObservations:
    """Add the faults, bedding and elevation, which are the last evidence to be read, and log a summary of all of it."""
    training_set = gridded_observations.training_set
    predictors = gridded_observations.observation_set.predictors
    feature_reader = FeatureReader(predictors.grid, settings.observations, feedback)
    height_unit = settings.rasters.height_unit
    evidence = add_structural_evidence(
        training_set.evidence, settings.structure, height_unit, predictors, feature_reader, evidence_log
    )
    tables = [feature_set.observations for feature_set in evidence_log.feature_sets.values()]
    layers = [layer for table in (gridded_observations.observation_set.observations, *tables) for layer in table.layers]
    check_coordinate_fields(layers, settings.observations.coordinate_options)
    evidence_log.log_summary(feedback)
    return replace(gridded_observations, training_set=replace(training_set, evidence=evidence))


def _get_class_evidence_inputs(settings: InputSettings) -> ClassEvidenceInputs:
    if isinstance(settings, PredictSettings | ValidateSettings | CheckSettings):
        return settings.evidence
    return ClassEvidenceInputs()


def _uses_samples_beyond_map(settings: InputSettings | PredictCompositionSettings) -> bool:
    """A comparison scores the samples inside its area, and the published method holds its whole grid in memory."""
    if isinstance(settings, ValidateSettings | ValidateValuesSettings):
        return False
    return isinstance(settings, CheckSettings | PredictCompositionSettings) or settings.method != "exact-published"


def _are_strokes_samples(settings: InputSettings) -> bool:
    """Release 2.0.0 trained on painted units. The updates of such a run go on doing so, which keeps its map."""
    if not (isinstance(settings, PredictSettings) and settings.previous and settings.evidence.strokes):
        return False
    return Origin.EDIT in read_model_samples(open_run_directory(settings.previous)).origins


def _uses_evidence(settings: InputSettings) -> bool:
    if isinstance(settings, CheckSettings):  # It has no method, and reads the inputs as the default method would.
        return True
    methods = settings.methods if isinstance(settings, ValidateSettings | ValidateValuesSettings) else [settings.method]
    return any(method in EVIDENCE_METHODS for method in methods)
